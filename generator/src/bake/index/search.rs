//! Builds the search index: postings for the first stage of ranking, headings for the second.

use specbake_runtime::model::FieldName;
use specbake_runtime::model::index::{Class, DocumentKind, Effects, Index, Link, Postings, Term, TermId};
use specbake_runtime::store::{Column, RecordWriter, RowId, Source, Span};

use super::documents::{Named, Names, Reader};
use super::vocabulary::{TermStats, Vocabulary};
use super::{headings, lexicon};
use crate::bake::resolve::Api;

/// A word's farther relatives cost time and find little.
const MOST_RELATED: usize = 10;

pub(super) fn index<'s>(source: &'s Source, api: &mut Api<'s>, fields: &[FieldName<'_>]) -> Index {
    let mut vocabulary = Vocabulary::default();
    lexicon::add_to(&mut vocabulary);
    let mut reader = Reader::new(source, api, vocabulary);
    let names = [
        post_all(&mut reader, DocumentKind::Operation, &api.operations, Reader::operation),
        post_all(&mut reader, DocumentKind::Schema, &api.named_schemas, Reader::schema),
        post_all(&mut reader, DocumentKind::Field, fields, |reader, field| reader.name(field.name)),
        post_all(&mut reader, DocumentKind::Guide, &api.sections, Reader::section),
    ];
    let mut vocabulary = reader.vocabulary;
    add_acronyms(&mut vocabulary, &names[0]);
    lexicon::relate_derived(&mut vocabulary);
    lexicon::add_thesaurus(&mut vocabulary);

    let traits = headings::traits(source, api, &names[0]);
    let records = &mut api.records;
    let headings =
        [DocumentKind::Operation, DocumentKind::Schema, DocumentKind::Field, DocumentKind::Guide].map(|kind| {
            let traits = if kind == DocumentKind::Operation { &traits[..] } else { &[] };
            headings::write(records, &vocabulary, kind, &names[kind as usize], traits)
        });
    let effects = records.bytes(&names[0].iter().map(|names| names.effects.bits()).collect::<Vec<_>>());
    let (spellings, spellings_by_initial) = spellings(records, &vocabulary);
    let idfs = records.bytes(&vocabulary.entries.iter().flat_map(|entry| entry.idf).collect::<Vec<_>>());
    let postings = std::array::from_fn(|kind| postings(records, &vocabulary, kind));
    let related: Vec<_> = vocabulary.entries.iter().map(|entry| related(&vocabulary, entry)).collect();
    let terms = vocabulary.entries.iter().zip(&related).map(|(entry, related)| Term {
        text: &entry.text,
        class: entry.class,
        cue: entry.cue,
        effects: entry.effects,
        verb_form: entry.verb_form,
        related,
        stands_for: Some(entry.stands_for.clone())
            .filter(|words| words.iter().all(|&word| is_used(&vocabulary, word)))
            .unwrap_or_default(),
    });
    let terms: Vec<Term<'_>> = terms.collect();
    let terms_by_text = records.table(terms.iter().enumerate().map(|(row, term)| (term.text, TermId::new(row))));
    Index {
        terms: records.rows::<TermId>(&terms),
        terms_by_text,
        idfs,
        postings,
        spellings,
        spellings_by_initial,
        effects,
        headings,
    }
}

fn postings(records: &mut RecordWriter, vocabulary: &Vocabulary, kind: usize) -> Postings {
    let (mut lists, mut starts) = (Vec::new(), vec![0]);
    for entry in &vocabulary.entries {
        lists.extend_from_slice(entry.postings[kind].bytes());
        starts.push(lists.len() as u32);
    }
    Postings { lists: records.bytes(&lists), starts: records.column(starts) }
}

fn is_used(vocabulary: &Vocabulary, term: TermId) -> bool {
    vocabulary[term].idf != [0; 4]
}

/// The packed links from `entry` to the likest terms that the spec uses.
fn related(vocabulary: &Vocabulary, entry: &TermStats) -> Vec<u8> {
    let mut links: Vec<Link> = entry.related.iter().copied().filter(|link| is_used(vocabulary, link.term)).collect();
    links.sort_by_key(|link| std::cmp::Reverse(link.likeness));
    links.into_iter().take(MOST_RELATED).flat_map(Link::pack).collect()
}

fn post_all<'r, 's, T>(
    reader: &mut Reader<'r, 's>,
    kind: DocumentKind,
    documents: &[T],
    read: impl Fn(&mut Reader<'r, 's>, &T) -> Names,
) -> Vec<Names> {
    let post = |(row, document)| {
        let names = read(reader, document);
        reader.vocabulary.post(kind, row);
        names
    };
    let names = documents.iter().enumerate().map(post).collect();
    reader.vocabulary.settle(kind, documents.len());
    names
}

/// Lets the initials of a phrase that many titles use stand for it, as `pvc` does for `persistent volume claim`.
fn add_acronyms(vocabulary: &mut Vocabulary, operations: &[Names]) {
    const FEWEST_USES: usize = 4;
    let mut uses = indexmap::IndexMap::<&[TermId], usize, foldhash::fast::RandomState>::default();
    let is_noun = |named: &Named| {
        vocabulary.as_verb(named.word).is_none()
            && vocabulary[named.word.term].text.starts_with(|c: char| c.is_ascii_lowercase())
    };
    let runs = operations.iter().flat_map(|names| names.title.split(|named| !is_noun(named)));
    let runs: Vec<Vec<TermId>> = runs.map(|run| run.iter().map(|named| named.word.term).collect()).collect();
    for phrase in runs.iter().flat_map(|run| run.windows(3).chain(run.windows(2))) {
        *uses.entry(phrase).or_default() += 1;
    }
    uses.retain(|_, count| *count >= FEWEST_USES);
    uses.sort_by(|_, a, _, b| b.cmp(a));
    for phrase in uses.keys() {
        let initials: String = phrase.iter().map(|&term| &vocabulary[term].text[..1]).collect();
        let id = vocabulary.term(&initials);
        let entry = &mut vocabulary[id];
        let is_word = entry.spread[DocumentKind::Operation as usize] >= FEWEST_USES as f32
            || entry.class != Class::Content
            || !entry.related.is_empty();
        if !is_word && entry.stands_for.is_empty() && entry.effects == Effects::default() {
            entry.stands_for = phrase.to_vec();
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
