//! Ranks in two stages: posting lists score every document, then the best few are weighed with care.

mod comparison;
mod features;
mod network;
mod shortlist;
#[rustfmt::skip]
mod weights;

use self::comparison::Comparer;
#[cfg(feature = "bake")]
pub use self::network::{HIDDEN_UNITS, Network};
use self::shortlist::Strengths;
use super::Query;
use crate::model::Archive;
use crate::model::heading::Heading;
use crate::model::index::DocumentKind;

/// How many documents reach the second stage.
const SHORTLIST: usize = 24;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hit {
    pub document: u32,
    pub score: f32,
    /// The share of the query's words that the document holds anywhere.
    pub coverage: f32,
    /// The share of the document's title that the query says.
    pub title_coverage: f32,
}

/// The best `wanted` or more documents of one kind that `admits` lets through.
pub(crate) fn rank(
    archive: &Archive,
    query: &Query<'_>,
    kind: DocumentKind,
    wanted: usize,
    admits: &dyn Fn(u32) -> bool,
) -> Vec<Hit> {
    let strengths = Strengths::new(archive, query, kind);
    let mut hits = strengths.best(wanted.max(SHORTLIST), admits);
    let listed = hits.len().min(SHORTLIST);
    let (shortlist, rest) = hits.split_at_mut(listed);
    let headings = headings(archive, kind, shortlist);
    if kind == DocumentKind::Operation {
        weigh_operations(&strengths, shortlist, &headings);
    } else {
        weigh_names(&strengths, shortlist, &headings);
    }
    // The sort is stable, so the first stage settles ties.
    shortlist.sort_by(|a, b| b.score.total_cmp(&a.score));
    let floor = shortlist.last().map_or(0.0, |last| last.score);
    for hit in rest.iter_mut() {
        hit.score = hit.score.min(floor);
    }
    hits
}

/// The operations that reach the second stage, each with the numbers that [`Network`] weighs.
#[cfg(feature = "bake")]
pub fn features_for(archive: &Archive, text: &str) -> Vec<(crate::model::OperationId, Vec<f32>)> {
    use crate::store::RowId;

    let query = Query::parse(archive, text);
    let strengths = Strengths::new(archive, &query, DocumentKind::Operation);
    let hits = strengths.best(SHORTLIST, &|_| true);
    let extractor = features::Extractor::new(&strengths, &hits);
    let both = |(hit, heading): (&Hit, Heading<'_>)| {
        let numbers = [&features::of_query(&query)[..], &extractor.of_operation(hit, &heading)].concat();
        (RowId::new(hit.document as usize), numbers)
    };
    hits.iter().zip(headings(archive, DocumentKind::Operation, &hits)).map(both).collect()
}

fn headings<'a>(archive: &'a Archive, kind: DocumentKind, hits: &[Hit]) -> Vec<Heading<'a>> {
    hits.iter().map(|hit| archive.root().search.heading(archive, kind, hit.document)).collect()
}

fn weigh_operations(strengths: &Strengths<'_>, hits: &mut [Hit], headings: &[Heading<'_>]) {
    /// The first two of a family keep their place; more would crowd out other answers.
    const CROWDING: f32 = 0.7;
    let extractor = features::Extractor::new(strengths, hits);
    let weigh = weights::FITTED.given(&features::of_query(strengths.query));
    let logit = |(hit, heading): (&Hit, &Heading<'_>)| {
        (heading.traits.unwrap_or_default().family, weigh(&extractor.of_operation(hit, heading)))
    };
    let logits: Vec<(u32, f32)> = hits.iter().zip(headings).map(logit).collect();
    let best = logits.iter().map(|&(_, logit)| logit).fold(f32::MIN, f32::max);
    for (hit, &(family, logit)) in hits.iter_mut().zip(&logits) {
        let ahead = logits.iter().filter(|other| other.0 == family && other.1 > logit).count();
        hit.score = 1.0 / (1.0 + best - logit + CROWDING * ahead.saturating_sub(1) as f32);
    }
}

/// Schemas, fields and sections have only a name: the more of it the query says, and as it is written, the better.
fn weigh_names(strengths: &Strengths<'_>, hits: &mut [Hit], headings: &[Heading<'_>]) {
    let comparer = Comparer::new(strengths);
    for (hit, heading) in hits.iter_mut().zip(headings) {
        let name = comparer.compare(heading.title, &mut comparison::NOTHING_FOUND.clone());
        hit.title_coverage = name.said;
        hit.score *= 1.0 + 0.3 * name.said + 0.2 * name.exact + 0.15 * (name.in_order + name.opening);
        hit.score += 0.15 * (hit.coverage * hit.coverage * name.said).powi(2);
    }
}
