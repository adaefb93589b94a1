//! Bakes the word lists into the terms, so that a query's synonyms cost the server no lookups of its own.

use specbake_runtime::model::index::{Class, Cues, DocumentKind, Effects, Form, Link, TermId};
use specbake_runtime::prose::words;
use specbake_runtime::store::RowId;

use super::vocabulary::Vocabulary;

/// How like each other two words are, out of 255.
const ABBREVIATIONS: u8 = 235;
const VERBS: u8 = 165;
const SYNONYMS: u8 = 135;
const POINTERS: u8 = 80;

fn lines(list: &'static str) -> impl Iterator<Item = &'static str> {
    list.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// The lines of a list, each as what stands before its colon and what after.
fn labelled(list: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    lines(list).filter_map(|line| line.split_once(':'))
}

/// Adds what has to be known before the spec is read.
pub(super) fn add_to(vocabulary: &mut Vocabulary) {
    add_small_words(vocabulary);
    add_verbs(vocabulary);
    for line in lines(include_str!("words/synonyms.txt")).chain(lines(include_str!("words/chinese.txt"))) {
        relate(vocabulary, line, SYNONYMS);
    }
    for line in lines(include_str!("words/short.txt")) {
        match line.split(' ').map(|word| vocabulary.term(word)).collect::<Vec<_>>()[..] {
            [_, _] => _ = relate(vocabulary, line, ABBREVIATIONS),
            [short, ref words @ ..] => vocabulary[short].stands_for = words.to_vec(),
            [] => {}
        }
    }
}

fn add_small_words(vocabulary: &mut Vocabulary) {
    for (class, words) in labelled(include_str!("words/fillers.txt")) {
        for word in words.split_whitespace() {
            let id = if class == "vague" { vocabulary.term(word) } else { vocabulary.exact(word) };
            vocabulary[id].class = match class {
                "joint" => Class::Joint,
                "vague" => Class::Vague,
                _ => Class::Filler,
            };
        }
    }
    for (cue, words) in labelled(include_str!("words/cues.txt")) {
        for word in words.split_whitespace() {
            let id = vocabulary.term(word);
            vocabulary[id].cue = match cue {
                "article" => Cues::ARTICLE,
                "question" => Cues::QUESTION,
                "wish" => Cues::WISH,
                "target" => Cues::TARGET,
                "many" => Cues::MANY,
                _ => Cues::DETAIL,
            };
        }
    }
}

fn add_verbs(vocabulary: &mut Vocabulary) {
    let update = vocabulary.term("update");
    for (effects, verbs) in labelled(include_str!("words/verbs.txt")) {
        let effects = effects.split(' ').map(effect).fold(Effects::default(), |all, one| all | one);
        for (id, verb) in relate(vocabulary, verbs, VERBS).into_iter().zip(verbs.split_whitespace()) {
            vocabulary[id].effects |= effects;
            vocabulary[id].verb_form = Form::of(verb);
            // An API often has no operation for `archive` or `rename`, but a field for it in a general update.
            if effects.intersects(Effects::UPDATE) && !effects.intersects(Effects::CREATE) {
                link(vocabulary, id, update, SYNONYMS);
            }
        }
    }
}

/// Lets the words that searchers type lead to those that the spec's operations use.
pub(super) fn add_thesaurus(vocabulary: &mut Vocabulary) {
    for (word, clues) in labelled(include_str!("words/thesaurus.txt")) {
        let is_used = |id: &TermId| vocabulary[*id].spread[DocumentKind::Operation as usize] > 0.0;
        let Some(word) = vocabulary.find(&words::stem(word)).filter(is_used) else { continue };
        for (clues, mut likeness) in clues.split('|').zip([SYNONYMS, POINTERS]) {
            for clue in clues.split_whitespace() {
                let clue = vocabulary.term(clue);
                link(vocabulary, clue, word, likeness);
                likeness -= likeness / 20;
            }
        }
    }
}

/// Relates the spec's words that the stemmer leaves apart, such as `assign` and `assignee`.
pub(super) fn relate_derived(vocabulary: &mut Vocabulary) {
    /// With an ending, a shorter word is mostly another: `off` and `offer`.
    const SHORTEST_BASE: usize = 5;
    const ENDINGS: [&str; 7] = ["e", "er", "or", "ment", "ion", "at", "i"];
    for base in (0..vocabulary.entries.len()).map(TermId::new) {
        let text = vocabulary[base].text.clone();
        if text.len() < SHORTEST_BASE || !text.is_ascii() {
            continue;
        }
        for ending in &ENDINGS {
            if let Some(derived) = vocabulary.find(&[&text, *ending].concat()) {
                link(vocabulary, base, derived, VERBS);
                link(vocabulary, derived, base, VERBS);
            }
        }
    }
}

fn effect(name: &str) -> Effects {
    match name {
        "read" => Effects::READ,
        "list" => Effects::LIST,
        "create" => Effects::CREATE,
        "update" => Effects::UPDATE,
        "delete" => Effects::DELETE,
        _ => Effects::ACT,
    }
}

fn relate(vocabulary: &mut Vocabulary, words: &str, likeness: u8) -> Vec<TermId> {
    let ids: Vec<TermId> = words.split_whitespace().map(|word| vocabulary.term(word)).collect();
    for &id in &ids {
        for &other in &ids {
            link(vocabulary, id, other, likeness);
        }
    }
    ids
}

fn link(vocabulary: &mut Vocabulary, from: TermId, term: TermId, likeness: u8) {
    let related = &mut vocabulary[from].related;
    match related.iter_mut().find(|known| known.term == term) {
        Some(known) => known.likeness = likeness.max(known.likeness),
        None => related.extend((from != term).then_some(Link { term, likeness })),
    }
}
