//! Builds the search index: postings for the first stage of ranking, headings for the second.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use specbake_runtime::archive::{Column, RecordId, RecordWriter, RowId, Source, Span};
use specbake_runtime::model::{FieldName, OperationId};
use specbake_runtime::search::{Class, Effects, Heading, HeadingId, Index, Kind, RARITY_UNIT, Term, TermId, Token};

use super::documents::{Names, Reader};
use super::vocabulary::{Vocabulary, Word};
use super::{lexicon, lookups};
use crate::resolve::Api;

pub(super) fn index<'s>(source: &'s Source, api: &mut Api<'s>, fields: &[FieldName<'_>]) -> Index {
    let mut vocabulary = Vocabulary::default();
    lexicon::add_to(&mut vocabulary);
    let mut reader = Reader::new(source, api, vocabulary);
    let names = [
        post_all(&mut reader, Kind::Operation, &api.operations, Reader::operation),
        post_all(&mut reader, Kind::Schema, &api.named_schemas, Reader::schema),
        post_all(&mut reader, Kind::Field, fields, |reader, field| reader.name(field.name)),
        post_all(&mut reader, Kind::Guide, &api.sections, Reader::section),
    ];
    let mut vocabulary = reader.vocabulary;
    add_acronyms(&mut vocabulary, &names[0]);
    lexicon::relate_derived(&mut vocabulary);
    let rarity = |spread: f32, all: usize| {
        (((1.0 + (all as f32 - spread + 0.5) / (spread + 0.5)).ln() / RARITY_UNIT) as u8).max(4)
    };
    let rarities = |entry: &super::vocabulary::Entry| {
        std::array::from_fn(
            |kind| if entry.spread[kind] > 0.0 { rarity(entry.spread[kind], names[kind].len()) } else { 0 },
        )
    };
    let rarities: Vec<[u8; 4]> = vocabulary.entries.iter().map(rarities).collect();

    let mut lookups = lookups::lookups(source, &api.operations).into_iter();
    let records = &mut api.records;
    let effects: Vec<u8> = names[0].iter().map(|names| names.effects.0).collect();
    let mut families = HashMap::default();
    let headings = std::array::from_fn(|kind| {
        let worth = |word: Word| {
            let entry = &vocabulary[word.term];
            let is_minor = entry.class == Class::Vague
                || (entry.effects != Effects::default() && !entry.effects.has(Effects::ACT));
            f32::from(rarities[word.term.index()][kind])
                * if is_minor && kind == Kind::Operation as usize { 0.4 } else { 1.0 }
        };
        let write =
            |names: &Names| heading(records, names, &worth, lookups.next().unwrap_or_default(), &mut families).offset();
        let offsets: Vec<u32> = names[kind].iter().map(write).collect();
        records.column(offsets)
    });
    let effects = records.bytes(&effects);
    let (spellings, spellings_by_initial) = spellings(records, &vocabulary);
    let is_used = |id: &TermId| rarities[id.index()] != [0; 4];
    let terms = vocabulary.entries.iter().zip(&rarities).map(|(entry, &rarity)| Term {
        text: &entry.text,
        class: entry.class,
        effects: entry.effects,
        rarity,
        postings: std::array::from_fn(|kind| entry.postings[kind].bytes()),
        related: entry.related.iter().copied().filter(|(id, _)| is_used(id)).collect(),
        stands_for: if entry.stands_for.iter().all(is_used) { entry.stands_for.clone() } else { Vec::new() },
    });
    let terms: Vec<Term<'_>> = terms.collect();
    let terms_by_text = records.table(terms.iter().enumerate().map(|(row, term)| (term.text, TermId::new(row))));
    Index { terms: records.rows::<TermId>(&terms), terms_by_text, spellings, spellings_by_initial, effects, headings }
}

fn post_all<'r, 's, T>(
    reader: &mut Reader<'r, 's>,
    kind: Kind,
    documents: &[T],
    read: impl Fn(&mut Reader<'r, 's>, &T) -> Names,
) -> Vec<Names> {
    let post = |(row, document)| {
        let names = read(reader, document);
        reader.vocabulary.post(kind, row);
        names
    };
    documents.iter().enumerate().map(post).collect()
}

/// `families` numbers each distinct pair of a title and the end of a path.
fn heading(
    records: &mut RecordWriter,
    names: &Names,
    worth: &dyn Fn(Word) -> f32,
    lookups: Vec<OperationId>,
    families: &mut HashMap<u64, u32>,
) -> HeadingId {
    let tokens = |words: &mut dyn Iterator<Item = (Word, f32)>| {
        let weighted: Vec<_> = words.map(|(word, nearness)| (word, nearness * worth(word))).collect();
        let total: f32 = weighted.iter().map(|(_, weight)| weight).sum();
        Token::pack(
            &weighted
                .iter()
                .map(|&(word, weight)| Token {
                    term: word.term,
                    form: word.form,
                    share: (255.0 * weight / total).round() as u8,
                })
                .collect::<Vec<_>>(),
        )
    };
    let title = tokens(&mut names.title.iter().zip(0..).map(|(&word, at)| (word, 0.85_f32.powi(at))));
    let path = tokens(&mut names.path.iter().map(|&(word, following)| (word, 0.7_f32.powi(following.into()))));
    let ending: Vec<Word> = names.path.iter().filter(|(_, following)| *following == 0).map(|&(word, _)| word).collect();
    let next = families.len() as u32;
    let family = *families
        .entry(FixedState::default().hash_one((names.title.first(), names.title.last(), ending, names.effects.0)))
        .or_insert(next);
    records.add(&Heading { title: &title, path: &path, placeholders: names.placeholders, family, lookups })
}

/// Lets the initials of a phrase that many titles use stand for it, as `pvc` does for `persistent volume claim`.
fn add_acronyms(vocabulary: &mut Vocabulary, operations: &[Names]) {
    const FEWEST_USES: usize = 4;
    let mut uses = indexmap::IndexMap::<&[Word], usize, foldhash::fast::RandomState>::default();
    let is_noun = |word: &Word| {
        vocabulary[word.term].effects == Effects::default()
            && vocabulary[word.term].text.starts_with(|c: char| c.is_ascii_lowercase())
    };
    for phrase in operations
        .iter()
        .flat_map(|names| names.title.windows(3).chain(names.title.windows(2)))
        .filter(|phrase| phrase.iter().all(is_noun))
    {
        *uses.entry(phrase).or_default() += 1;
    }
    uses.retain(|_, count| *count >= FEWEST_USES);
    uses.sort_by(|_, a, _, b| b.cmp(a));
    for phrase in uses.keys() {
        let initials: String = phrase.iter().map(|word| &vocabulary[word.term].text[..1]).collect();
        let id = vocabulary.term(&initials);
        let entry = &mut vocabulary[id];
        let is_word = entry.spread[Kind::Operation as usize] >= FEWEST_USES as f32
            || entry.class != Class::Content
            || !entry.related.is_empty();
        if !is_word && entry.stands_for.is_empty() && entry.effects == Effects::default() {
            entry.stands_for = phrase.iter().map(|word| word.term).collect();
        }
    }
}

fn spellings(records: &mut RecordWriter, vocabulary: &Vocabulary) -> (Span, Column) {
    let mut words: Vec<&str> = vocabulary.spellings.iter().map(|word| word.as_str()).collect();
    words.sort_unstable();
    words.dedup();
    let start_of = |initial: u8| {
        words.iter().take_while(|word| word.as_bytes()[0] < initial).map(|word| word.len() as u32 + 1).sum()
    };
    (records.bytes((words.join("\n") + "\n").as_bytes()), records.column((b'a'..=b'z' + 1).map(start_of)))
}
