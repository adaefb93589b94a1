//! Chooses what a search lists: filters first, then exact names, ranked hits and the lookups that they need.

use super::suggest;
use super::{Hit, Query, rank};
use crate::api::lookup;
use crate::api::uses::{self, Budget, Use};
use crate::model::index::DocumentKind;
use crate::model::{Archive, Direction, FieldNameId, OperationId, Role, digest};
use crate::prose::Refusal;
use crate::store::RowId;

/// Enough for the right hit to be among them nearly always.
const USUAL_LIMIT: usize = 10;

/// What a caller searches for.
#[derive(Clone, Copy)]
pub(crate) struct Search<'s> {
    pub query: &'s str,
    pub method: Option<&'s str>,
    pub tag: Option<&'s str>,
    pub kind: Option<DocumentKind>,
    pub limit: Option<usize>,
    pub page: usize,
}

impl Search<'_> {
    pub fn kind(&self) -> DocumentKind {
        self.kind.unwrap_or_default()
    }

    pub fn limit(&self) -> usize {
        self.limit.unwrap_or(USUAL_LIMIT)
    }

    /// How many hits there are on the pages before the one that is asked for.
    pub fn skipped(&self) -> usize {
        (self.page - 1).saturating_mul(self.limit())
    }

    /// How many there are up to the end of it.
    pub fn wanted(&self) -> usize {
        self.page.saturating_mul(self.limit())
    }
}

pub(crate) struct Listing<'a> {
    pub query: Query<'a>,
    /// The hits up to the end of the page that was asked for.
    pub hits: Vec<Hit>,
    /// Whether there are hits past those.
    pub goes_on: bool,
}

/// Which operations the `method` and `tag` arguments let through.
pub(crate) struct Filter<'a> {
    archive: &'a Archive,
    method: Option<&'a str>,
    tagged: Option<Vec<OperationId>>,
}

impl<'a> Filter<'a> {
    pub fn new(archive: &'a Archive, search: &Search<'a>) -> Result<Self, Refusal> {
        let tagged = search.tag.map(|tag| suggest::tagged(archive, tag)).transpose()?;
        Ok(Self { archive, method: search.method, tagged })
    }

    pub fn is_open(&self) -> bool {
        self.method.is_none() && self.tagged.is_none()
    }

    pub fn admits(&self, id: OperationId) -> bool {
        let has_method = |method: &str| {
            if method.eq_ignore_ascii_case("webhook") {
                return self.archive.row(id).role != Role::Call;
            }
            self.archive.bytes(self.archive.root().method_digests)[id.index()] == digest::of_method(method)
                && method.eq_ignore_ascii_case(self.archive.row(id).method)
        };
        self.tagged.as_ref().is_none_or(|tagged| tagged.binary_search(&id).is_ok())
            && self.method.is_none_or(has_method)
    }
}

pub(crate) fn list<'a>(archive: &'a Archive, search: &Search<'_>, filter: &Filter<'_>) -> Listing<'a> {
    list_up_to(archive, search, filter, search.wanted())
}

/// How many hits there would be with no `method` and no `tag`.
pub(crate) fn count_unfiltered(archive: &Archive, search: &Search<'_>) -> usize {
    list_up_to(archive, search, &Filter { archive, method: None, tagged: None }, usize::MAX).hits.len()
}

fn list_up_to<'a>(archive: &'a Archive, search: &Search<'_>, filter: &Filter<'_>, wanted: usize) -> Listing<'a> {
    let (kind, text, limit) = (search.kind(), search.query, search.limit());
    let query = Query::parse(archive, text);
    let admits = |document: u32| kind != DocumentKind::Operation || filter.admits(OperationId::new(document as usize));
    let mut hits;
    if text.contains(char::is_alphanumeric) || text.starts_with('/') {
        hits = rank(archive, &query, kind, wanted.saturating_add(1), &admits);
        if kind == DocumentKind::Operation {
            add_lookups(archive, &query, &mut hits, limit, &admits);
            lead_with_field(archive, text, &mut hits, &admits);
        }
        for document in named_outright(archive, kind, text).into_iter().rev().filter(|&document| admits(document)) {
            let score = hits.first().map_or(1.0, |best| best.score);
            move_to(&mut hits, 0, Hit { document, score, coverage: 1.0, ..Hit::default() });
        }
    } else {
        let all = (0..archive.root().search.headings[kind as usize].rows()).filter(|&document| admits(document));
        let listed = all.take(wanted.saturating_add(1));
        hits = listed.map(|document| Hit { document, coverage: 1.0, ..Hit::default() }).collect();
    }
    let goes_on = hits.len() > wanted;
    hits.truncate(wanted);
    Listing { query, hits, goes_on }
}

/// The documents of which `text` is the exact name.
pub(crate) fn named_outright(archive: &Archive, kind: DocumentKind, text: &str) -> Vec<u32> {
    let row = |index: Option<usize>| index.map(|index| index as u32).into_iter().collect();
    match kind {
        DocumentKind::Operation => {
            lookup::named_by_query(archive, text).into_iter().map(|id| id.index() as u32).collect()
        }
        DocumentKind::Schema => row(lookup::schema_named(archive, text).map(RowId::index)),
        DocumentKind::Field => row(lookup::field_named(archive, text).map(RowId::index)),
        DocumentKind::Guide => Vec::new(),
    }
}

/// A query that is little but the identifier of a field asks for the operations that take it.
fn lead_with_field(archive: &Archive, text: &str, hits: &mut Vec<Hit>, admits: &dyn Fn(u32) -> bool) {
    /// How many of its operations lead, and among how many of the nearest those are chosen.
    const MOST: usize = 5;
    const LOOKED_AT: usize = 24;
    /// A longer query asks for something else, and only mentions the field.
    const MOST_WORDS: usize = 3;
    if text.split_whitespace().count() > MOST_WORDS {
        return;
    }
    let is_camel = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
    let is_identifier = |word: &&str| {
        word.contains('_') || word.as_bytes().windows(2).any(is_camel) || (*word == text && word.contains('-'))
    };
    let identifiers = text.split_whitespace().filter(is_identifier);
    let Some(row) = identifiers.flat_map(|word| named_outright(archive, DocumentKind::Field, word)).next() else {
        return;
    };
    let field = archive.row(FieldNameId::new(row as usize));
    let (admits, budget) = (|id: OperationId| admits(id.index() as u32), Budget::default());
    let mut uses: Vec<_> = uses::of_field(archive, &field, &admits, &budget).take(LOOKED_AT).collect();
    let place = |found: &Use| {
        hits.iter().position(|hit| hit.document as usize == found.operation.index()).unwrap_or(usize::MAX)
    };
    uses.sort_by_cached_key(|found| {
        (found.direction != Direction::Request, found.path.matches('.').count(), place(found))
    });
    let score = hits.first().map_or(1.0, |best| best.score);
    let hit = |found: &Use| Hit { document: found.operation.index() as u32, score, coverage: 1.0, ..Hit::default() };
    for found in uses.iter().take(MOST).rev() {
        move_to(hits, 0, hit(found));
    }
}

/// Puts `hit` at `place`, whether or not it was in the list.
fn move_to(hits: &mut Vec<Hit>, place: usize, hit: Hit) {
    hits.retain(|other| other.document != hit.document);
    hits.insert(place.min(hits.len()), hit);
}

/// Ends the first page with the operations that yield the best hits' path parameters.
///
/// A task that names a thing, as in "the cast of Metropolis", has to look up that thing's id first.
fn add_lookups(archive: &Archive, query: &Query<'_>, hits: &mut Vec<Hit>, limit: usize, admits: &dyn Fn(u32) -> bool) {
    let room = if query.names_something() { limit * 3 / 10 } else { limit / 5 };
    let end = (limit - room).min(hits.len());
    let mut lookups = Vec::new();
    for hit in &hits[..end] {
        let traits = archive.root().search.heading(archive, DocumentKind::Operation, hit.document).traits;
        if let Some(id) = traits.and_then(|traits| traits.lookup) {
            let document = id.index() as u32;
            let is_listed = hits[..end].iter().any(|hit| hit.document == document) || lookups.contains(&document);
            if !is_listed && lookups.len() < room && admits(document) {
                lookups.push(document);
            }
        }
    }
    let first = (limit - lookups.len()).min(hits.len());
    for (document, place) in lookups.into_iter().zip(first..) {
        let score = hits[place.min(hits.len()) - 1].score;
        move_to(hits, place, Hit { document, score, ..Hit::default() });
    }
}
