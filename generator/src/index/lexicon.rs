//! Bakes the word lists into the terms, so that a query's synonyms cost the server no lookups of its own.

use specbake_runtime::search::{Effects, TermId};

use super::vocabulary::Vocabulary;

/// How like each other the words of a line are, out of 255.
const VERBS: u8 = 190;
const SYNONYMS: u8 = 140;
const ABBREVIATIONS: u8 = 235;

fn lines(list: &'static str) -> impl Iterator<Item = &'static str> {
    list.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

pub(super) fn add_to(vocabulary: &mut Vocabulary) {
    for word in lines(include_str!("words/fillers.txt")).flat_map(str::split_whitespace) {
        let id = vocabulary.term(word);
        vocabulary[id].is_filler = true;
    }
    for (effects, words) in lines(include_str!("words/verbs.txt")).filter_map(|line| line.split_once(':')) {
        let effects = effects.split(' ').map(effect).fold(Effects::default(), |all, one| all | one);
        for id in relate(vocabulary, words, VERBS) {
            vocabulary[id].effects = vocabulary[id].effects | effects;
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
    for (&id, &other) in
        ids.iter().flat_map(|id| ids.iter().map(move |other| (id, other))).filter(|(id, other)| id != other)
    {
        let related = &mut vocabulary[id].related;
        match related.iter_mut().find(|(known, _)| *known == other) {
            Some((_, known)) => *known = likeness.max(*known),
            None => related.push((other, likeness)),
        }
    }
    ids
}
