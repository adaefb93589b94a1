//! Bakes the word lists into the terms, so that a query's synonyms cost the server no lookups of its own.

use specbake_runtime::archive::RowId;
use specbake_runtime::search::{Class, Effects, TermId};

use super::vocabulary::Vocabulary;

/// How like each other the words of a line are, out of 255.
const VERBS: u8 = 190;
const SYNONYMS: u8 = 140;
const ABBREVIATIONS: u8 = 235;

fn lines(list: &'static str) -> impl Iterator<Item = &'static str> {
    list.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

pub(super) fn add_to(vocabulary: &mut Vocabulary) {
    for (class, words) in lines(include_str!("words/fillers.txt")).filter_map(|line| line.split_once(':')) {
        for word in words.split_whitespace() {
            let id = if class == "vague" { vocabulary.term(word) } else { vocabulary.exact(word) };
            vocabulary[id].class = match class {
                "joint" => Class::Joint,
                "vague" => Class::Vague,
                _ => Class::Filler,
            };
        }
    }
    let update = vocabulary.term("update");
    for (effects, words) in lines(include_str!("words/verbs.txt")).filter_map(|line| line.split_once(':')) {
        let effects = effects.split(' ').map(effect).fold(Effects::default(), |all, one| all | one);
        for id in relate(vocabulary, words, VERBS) {
            vocabulary[id].effects = vocabulary[id].effects | effects;
            // An API often has no operation for `archive` or `rename`, but a field for it in a general update.
            if effects.has(Effects::UPDATE) && !effects.has(Effects::CREATE) {
                link(vocabulary, id, update, SYNONYMS);
            }
        }
    }
    lines(include_str!("words/synonyms.txt")).for_each(|line| _ = relate(vocabulary, line, SYNONYMS));
    for line in lines(include_str!("words/short.txt")) {
        match line.split(' ').map(|word| vocabulary.term(word)).collect::<Vec<_>>()[..] {
            [_, _] => _ = relate(vocabulary, line, ABBREVIATIONS),
            [short, ref words @ ..] => vocabulary[short].stands_for = words.to_vec(),
            [] => {}
        }
    }
}

/// Relates the spec's words that the stemmer leaves apart, such as `assign` and `assignee`.
pub(super) fn relate_derived(vocabulary: &mut Vocabulary) {
    const ENDINGS: [&str; 7] = ["e", "er", "or", "ment", "ion", "at", "i"];
    for base in (0..vocabulary.entries.len()).map(TermId::new) {
        let text = vocabulary[base].text.clone();
        for ending in ENDINGS.iter().filter(|_| text.len() >= 5 && text.is_ascii()) {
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
        ids.iter().for_each(|&other| link(vocabulary, id, other, likeness));
    }
    ids
}

fn link(vocabulary: &mut Vocabulary, from: TermId, to: TermId, likeness: u8) {
    let related = &mut vocabulary[from].related;
    match related.iter_mut().find(|(known, _)| *known == to) {
        Some((_, known)) => *known = likeness.max(*known),
        None => related.extend((from != to).then_some((to, likeness))),
    }
}
