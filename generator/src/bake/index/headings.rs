//! Writes what the second stage of ranking reads: each document's heading, and each operation's traits.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use specbake_runtime::model::heading::{Heading, HeadingId, Part, Token, Traits};
use specbake_runtime::model::index::{Class, DocumentKind};
use specbake_runtime::store::{Column, RecordId, RecordWriter, Source};

use super::documents::{Named, Names};
use super::lookups;
use super::vocabulary::Vocabulary;
use crate::bake::resolve::Api;

/// `traits` is empty but for operations.
pub(super) fn write(
    records: &mut RecordWriter,
    vocabulary: &Vocabulary,
    kind: DocumentKind,
    names: &[Names],
    traits: &[Traits],
) -> Column {
    let write = |(row, names): (usize, &Names)| {
        let (title, path) = (tokens(vocabulary, kind, &names.title), tokens(vocabulary, kind, &names.path));
        records.add::<HeadingId>(&Heading { title: &title, path: &path, traits: traits.get(row).copied() }).offset()
    };
    let offsets: Vec<u32> = names.iter().enumerate().map(write).collect();
    records.column(offsets)
}

fn tokens(vocabulary: &Vocabulary, kind: DocumentKind, words: &[Named]) -> Vec<u8> {
    let entry = |at: usize| &vocabulary[words[at].word.term];
    // Past the first word, `records` and `links` are things.
    let is_verb = |at: usize| {
        vocabulary.as_verb(words[at].word).is_some() && (!words[at].word.form.has_s() || at == 0 && words.len() > 1)
    };
    let verb = (0..words.len()).find(|&at| words[at].phrase == 0 && is_verb(at));
    let nouns = (0..words.len()).filter(|&at| Some(at) != verb && entry(at).class == Class::Content);
    let head = nouns.rev().min_by_key(|&at| words[at].phrase);
    let token = |(at, named): (usize, &Named)| {
        let part = match Some(at) {
            at if at == verb => Part::Verb,
            at if at == head => Part::Head,
            _ if head.is_some_and(|head| words[head].phrase < named.phrase) => Part::Owner,
            _ => Part::Other,
        };
        let weight = (entry(at).idf[kind as usize] / 3).clamp(1, Token::HEAVIEST);
        Token { term: named.word.term, form: named.word.form, part, weight }.pack()
    };
    words.iter().enumerate().flat_map(token).collect()
}

pub(super) fn traits(source: &Source, api: &Api<'_>, names: &[Names]) -> Vec<Traits> {
    let paths: Vec<&str> =
        api.operations.iter().map(|operation| source.key(operation.path).trim_end_matches('/')).collect();
    // How many operations are at each path, and how many below it.
    let mut counts = HashMap::<&str, (usize, usize)>::default();
    for same in paths.chunk_by(|a, b| a == b) {
        counts.entry(same[0]).or_default().0 += same.len();
        for (end, _) in same[0].match_indices('/') {
            counts.entry(&same[0][..end]).or_default().1 += same.len();
        }
    }
    let singles = api.operations.iter().zip(&paths).filter_map(|(one, path)| Some((one.method, parent_of_one(path)?)));
    let singles: HashSet<_> = singles.collect();
    let mut families = HashMap::default();
    let lookups = lookups::lookups(source, &api.operations);
    let traits = |(row, names): (usize, &Names)| {
        let (operation, path) = (&api.operations[row], paths[row]);
        let collection = std::iter::successors(Some(path), |path| parent_of_one(path)).last().unwrap_or(path);
        let term = |named: &Named| named.word.term;
        let ending: Vec<_> = names.path.iter().filter(|named| named.phrase == 0).map(term).collect();
        let likeness = (names.title.first().map(term), names.title.last().map(term), ending, names.effects.bits());
        let next = families.len() as u32;
        Traits {
            is_get: operation.method == "GET",
            has_body: api.records.get(operation.details).body.is_some(),
            placeholders: path.matches('{').take(255).count() as u8,
            names_one: collection != path,
            has_single_twin: singles.contains(&(operation.method, path)),
            methods: counts[path].0.min(255) as u8,
            reach: (255.0 * (counts[collection].1 as f32 / paths.len() as f32).sqrt()) as u8,
            family: *families.entry(FixedState::default().hash_one(likeness)).or_insert(next),
            lookup: lookups[row],
        }
    };
    names.iter().enumerate().map(traits).collect()
}

/// What comes before the last segment of `path`, if that is a placeholder.
pub(super) fn parent_of_one(path: &str) -> Option<&str> {
    path.trim_end_matches('/').rsplit_once('/').filter(|(_, last)| last.starts_with('{')).map(|(parent, _)| parent)
}
