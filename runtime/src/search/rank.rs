//! Ranks in two stages: posting lists score every document, then headings reorder the best few.

use super::index::{Effects, Heading, Kind, Token, postings};
use super::query::{Query, Word};
use crate::archive::Archive;

/// How many documents reach the second stage.
const SHORTLIST: usize = 40;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hit {
    pub document: u32,
    pub score: f32,
    /// The share of the query's words that the document holds anywhere.
    pub coverage: f32,
    /// The share of the document's title that the query says.
    pub title_coverage: f32,
    /// How well it does what the query's verb asks for.
    pub fit: f32,
}

/// What the first stage knows of a document.
#[derive(Clone, Copy, Default)]
struct Tally {
    score: f32,
    /// What the current word has added. A better reading of it replaces that.
    gain: f32,
    /// One bit for each word that matched.
    words: u64,
}

/// The best `wanted` or more documents of one kind that `admits` lets through, and how many matched.
pub(crate) fn rank(
    archive: &Archive,
    query: &Query<'_>,
    kind: Kind,
    wanted: usize,
    admits: &dyn Fn(u32) -> bool,
) -> (Vec<Hit>, usize) {
    let mut hits = candidates(archive, query, kind, admits);
    let matched = hits.len();
    let best_first = |a: &Hit, b: &Hit| b.score.total_cmp(&a.score).then(a.document.cmp(&b.document));
    let kept = wanted.max(SHORTLIST);
    if hits.len() > kept {
        hits.select_nth_unstable_by(kept, best_first);
        hits.truncate(kept);
    }
    hits.sort_unstable_by(best_first);

    let shortlist = &mut hits[..matched.min(SHORTLIST)];
    let mut families = Vec::with_capacity(shortlist.len());
    let judge = Judge::new(query, kind);
    for hit in shortlist.iter_mut() {
        let heading = archive.root().search.heading(archive, kind, hit.document);
        judge.rescore(hit, &heading);
        families.push((heading.family, hit.score));
    }
    if kind == Kind::Operation {
        for (hit, &(family, score)) in shortlist.iter_mut().zip(&families) {
            // The first two of a family keep their place; more would crowd out other answers.
            let ahead = families.iter().filter(|other| other.0 == family && other.1 > score).count();
            hit.score *= 0.85_f32.powi(ahead.saturating_sub(1) as i32);
        }
    }
    shortlist.sort_unstable_by(best_first);
    let floor = shortlist.last().map_or(0.0, |last| last.score);
    hits.iter_mut().skip(SHORTLIST).for_each(|hit| hit.score = hit.score.min(floor));
    (hits, matched)
}

/// The first stage. Scores are shares of what a perfect match would get.
fn candidates(archive: &Archive, query: &Query<'_>, kind: Kind, admits: &dyn Fn(u32) -> bool) -> Vec<Hit> {
    let index = &archive.root().search;
    let mut tallies = vec![Tally::default(); index.headings[kind as usize].rows() as usize];
    let (mut perfect, mut subject) = (0.0, 0u64);
    for (position, word) in query.words.iter().enumerate().take(64) {
        let bit = 1 << position;
        perfect += word.best_worth(kind);
        subject |= if word.is_subject() { bit } else { 0 };
        for reading in &word.readings {
            let worth = word.worth(reading, kind) / 255.0;
            postings(reading.postings[kind as usize], |document, strength| {
                let tally = &mut tallies[document];
                let known = if tally.words & bit == 0 { 0.0 } else { tally.gain };
                tally.gain = known.max(worth * f32::from(strength));
                tally.score += tally.gain - known;
                tally.words |= bit;
            });
        }
    }
    // A verb alone says nothing about whether a document is on the subject.
    let subject = if subject == 0 { u64::MAX } else { subject };
    let subject_words = (subject.count_ones() as usize).min(query.words.len()) as f32;
    let effects = if kind == Kind::Operation { archive.bytes(index.effects) } else { &[] };
    // A common word matches half of the documents, so this loop is much of a search's time.
    let mut fits = [None; 256];
    // Room for every document of a huge spec would cost fresh pages on each search.
    let mut hits = Vec::with_capacity(tallies.len().min(2048));
    for (document, tally) in tallies.iter().enumerate() {
        let words = tally.words & subject;
        if words == 0 || !admits(document as u32) {
            continue;
        }
        let fit = match effects.get(document) {
            Some(&does) => *fits[usize::from(does)].get_or_insert_with(|| agreement(query, Effects(does))),
            None => 1.0,
        };
        let coverage = words.count_ones() as f32 / subject_words;
        let score = fit * (0.85 + 0.15 * coverage) * tally.score / perfect;
        hits.push(Hit { document: document as u32, score, coverage, title_coverage: 0.0, fit });
    }
    hits
}

/// How well what an operation does fits what the query's verb asks for.
fn agreement(query: &Query<'_>, does: Effects) -> f32 {
    let asked = query.effects;
    let same_side = |side| asked.has(side) && does.has(side);
    let fit = if asked == Effects::default() {
        if does.has(Effects::READS) {
            1.0
        } else if does.has(Effects::DELETE) {
            0.8
        } else {
            0.95
        }
    } else if asked.has(does) {
        1.0
    } else if query.has_owner && does.has(Effects::UPDATE | Effects::ACT) && !does.has(Effects::DELETE) {
        0.9
    } else if same_side(Effects::READS) {
        0.77
    } else if same_side(Effects::WRITES) && !(asked | does).has(Effects::DELETE) {
        if asked.has(Effects::ACT) { 0.79 } else { 0.68 }
    } else {
        0.5
    };
    if does.has(Effects::DEPRECATED) { fit * 0.8 } else { fit }
}

/// The second stage: how much of a heading the query says, in which order and in which forms.
struct Judge<'q> {
    words: &'q [Word<'q>],
    /// Each term of the query, with the word that it stands for and how closely.
    terms: Vec<(super::TermId, usize, f32)>,
    /// Each word's share of the query's worth.
    shares: Vec<f32>,
    placeholder_weight: f32,
    has_owner: bool,
}

/// How one heading matches.
#[derive(Default)]
struct Match {
    /// The share of the heading that the query says.
    covered: f32,
    /// Bits for the query's words: found, found as typed, and found right after the word before.
    found: u64,
    exact: u64,
    in_order: u64,
    /// How many of its words the query lacks.
    unsaid: u8,
    /// Whether its last word, but for a plain verb, is part of the query's object or a verb such as `restart`.
    ends_in_object: bool,
    /// Whether it is instead a word of a later phrase.
    ends_in_owner: bool,
}

impl<'q> Judge<'q> {
    fn new(query: &'q Query<'q>, kind: Kind) -> Self {
        let words = &query.words[..query.words.len().min(64)];
        let readings = |(at, word): (usize, &'q Word<'q>)| {
            word.readings.iter().map(move |reading| (reading.term, at, reading.likeness))
        };
        let mut terms: Vec<_> = words.iter().enumerate().flat_map(readings).collect();
        terms.sort_by(|a, b| b.2.total_cmp(&a.2));
        // A query that quotes an id or names an owner has something to put in a placeholder; a bare noun asks for the thing in general.
        let placeholder_weight = match (query.has_values || query.has_owner, query.has_verb()) {
            (true, _) => 0.02,
            (false, true) => -0.02,
            (false, false) => -0.05,
        };
        let total: f32 = words.iter().map(|word| word.best_worth(kind)).sum();
        Self {
            words,
            terms,
            placeholder_weight,
            has_owner: query.has_owner,
            shares: words.iter().map(|word| word.best_worth(kind) / total).collect(),
        }
    }

    fn rescore(&self, hit: &mut Hit, heading: &Heading<'_>) {
        let (title, path) = (self.compare(heading.title), self.compare(heading.path));
        let first_word = self.words.first().and_then(|word| word.readings.first()).map(|own| own.term);
        let opens_alike = Token::unpack(heading.title).next().is_some_and(|token| Some(token.term) == first_word);
        let evidence = [
            (0.275, title.covered),
            (0.35, path.covered),
            (0.09, self.share(title.found | path.found)),
            (0.13, self.share(title.exact | path.exact)),
            (0.15, self.share(title.in_order | path.in_order)),
            (0.17, f32::from(path.ends_in_object)),
            (0.15, f32::from(opens_alike)),
            (-0.25, f32::from(self.has_owner && heading.placeholders == 0 && path.ends_in_owner)),
            (self.placeholder_weight, f32::from(heading.placeholders.min(3))),
            (-0.02, f32::from(path.unsaid.min(8))),
        ];
        hit.title_coverage = title.covered;
        hit.score *= 1.0 + evidence.iter().map(|(weight, amount)| weight * amount).sum::<f32>();
        // The plain operation on the right thing, which has the query's other words somewhere among its inputs.
        hit.score += 0.15 * (hit.fit * hit.coverage).powi(4) * title.covered.max(path.covered).powi(2);
    }

    fn compare(&self, heading: &[u8]) -> Match {
        let mut result = Match::default();
        let mut previous = None;
        for token in Token::unpack(heading) {
            let found = self.terms.iter().find(|(term, ..)| *term == token.term);
            if let Some(&(_, at, likeness)) = found {
                result.covered += (likeness * if self.words[at].is_subject() { 1.0 } else { 0.6 }).sqrt()
                    * f32::from(token.share)
                    / 255.0;
                result.found |= u64::from(likeness > 0.5) << at;
                result.exact |= u64::from(likeness == 1.0 && token.form == self.words[at].form) << at;
                result.in_order |= u64::from(previous.is_some_and(|previous| previous + 1 == at)) << at;
            }
            result.unsaid += u8::from(found.is_none());
            result.ends_in_object = found.is_some_and(|&(_, at, _)| {
                let word = &self.words[at];
                word.is_object || (word.is_verb && (result.ends_in_object || word.is_subject()))
            });
            result.ends_in_owner =
                found.is_some_and(|&(_, at, _)| !self.words[at].is_object && !self.words[at].is_verb);
            previous = found.map(|&(_, at, _)| at);
        }
        result
    }

    fn share(&self, words: u64) -> f32 {
        self.shares.iter().enumerate().filter(|(at, _)| words >> at & 1 == 1).map(|(_, share)| share).sum()
    }
}
