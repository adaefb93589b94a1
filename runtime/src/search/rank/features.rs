//! The numbers that decide among the best operations. After a change here, fit the weights again.

use super::Hit;
use super::comparison::{Comparer, Comparison, NOTHING_FOUND};
use super::shortlist::Strengths;
use crate::model::heading::Heading;
use crate::model::index::{Cues, Effects};
use crate::search::Query;

/// A neighbour in the spec is mostly on the same thing, and may have the word that an operation lacks.
const NEIGHBOURS: usize = 3;
/// How many numbers tell of the query, of an operation as a whole, and of each of its title and path.
const PER_QUERY: usize = 18;
const OVERALL: usize = 28;
const PER_NAME: usize = 15;

/// What kind of thing a query asks. These favour no operation; they change what the other numbers are worth.
pub(super) fn of_query(query: &Query<'_>) -> [f32; PER_QUERY] {
    let asks = |effects| f32::from(query.effects.intersects(effects));
    [
        asks(Effects::READ),
        asks(Effects::LIST),
        asks(Effects::CREATE),
        asks(Effects::UPDATE),
        asks(Effects::DELETE),
        asks(Effects::ACT),
        query.has(Cues::QUESTION).into(),
        query.has(Cues::WISH).into(),
        query.has(Cues::TARGET).into(),
        query.has(Cues::DETAIL).into(),
        query.has(Cues::MANY).into(),
        query.has_values.into(),
        query.names_something().into(),
        query.head().is_some_and(|head| query.words[head].form.has_s()).into(),
        query.words.last().is_some_and(|word| word.form.has_s()).into(),
        query.words.first().is_some_and(|word| word.is_verb).into(),
        query.words.first().is_some_and(|word| word.is_unspaced).into(),
        (query.words.len().min(16) as f32).sqrt(),
    ]
}

/// Tells how each operation of a shortlist matches the query.
pub(super) struct Extractor<'q> {
    strengths: &'q Strengths<'q>,
    comparer: Comparer<'q>,
    best_score: f32,
}

/// How an operation holds the query's words. Most are sums over the words, by their shares.
#[derive(Default)]
struct Holdings {
    /// In the title or path, and elsewhere only.
    named: f32,
    unnamed: f32,
    /// In the title or path as themselves, not as synonyms.
    named_outright: f32,
    verb_named: f32,
    /// The strength of the first word, which may be a verb that no list has.
    first: f32,
    /// Of the words but the verb: how many it has at all, the most that one costs it, and its weakest.
    breadth: f32,
    worst_gap: f32,
    weakest: f32,
    nearby: f32,
}

impl<'q> Extractor<'q> {
    pub fn new(strengths: &'q Strengths<'q>, shortlist: &[Hit]) -> Self {
        let best_score = shortlist.first().map_or(1.0, |best| best.score);
        Self { strengths, comparer: Comparer::new(strengths), best_score }
    }

    pub fn of_operation(&self, hit: &Hit, heading: &Heading<'_>) -> [f32; OVERALL + 2 * PER_NAME] {
        let query = self.strengths.query;
        let mut found = NOTHING_FOUND;
        let (title, path) =
            (self.comparer.compare(heading.title, &mut found), self.comparer.compare(heading.path, &mut found));
        let holdings = self.holdings(hit.document as usize, &found);
        let effects = self.strengths.effects(hit.document).unwrap_or_default();
        let does = |effect| f32::from(effects.intersects(effect));
        let traits = heading.traits.unwrap_or_default();
        let own: [f32; OVERALL] = [
            hit.score,
            hit.score / self.best_score,
            hit.coverage,
            holdings.named,
            holdings.unnamed,
            holdings.named_outright,
            holdings.verb_named,
            holdings.first,
            holdings.breadth,
            holdings.worst_gap,
            holdings.weakest,
            holdings.nearby,
            query.fit(effects),
            does(query.effects),
            does(Effects::READ),
            does(Effects::LIST),
            does(Effects::CREATE),
            does(Effects::UPDATE),
            does(Effects::DELETE),
            does(Effects::ACT),
            does(Effects::DEPRECATED),
            traits.is_get.into(),
            traits.has_body.into(),
            traits.placeholders.min(3).into(),
            traits.names_one.into(),
            traits.has_single_twin.into(),
            traits.methods.min(4).into(),
            f32::from(traits.reach) / 255.0,
        ];
        let mut all = [0.0; _];
        all[..OVERALL].copy_from_slice(&own);
        all[OVERALL..].copy_from_slice([numbers(&title), numbers(&path)].as_flattened());
        all
    }

    fn holdings(&self, document: usize, found: &[f32]) -> Holdings {
        let Strengths { query, shares, .. } = self.strengths;
        let mut sum = Holdings { weakest: 1.0, ..Holdings::default() };
        for (at, ((row, word), &share)) in self.strengths.rows().zip(&query.words).zip(shares).enumerate() {
            // The root lifts a passing mention well above none.
            let lifted = |strength: u8| (f32::from(strength) / 255.0).sqrt();
            let strength = lifted(row[document]);
            sum.named += share * found[at];
            sum.unnamed += share * (1.0 - found[at]) * strength;
            sum.named_outright += share * f32::from(found[at] == 1.0);
            if at == 0 {
                sum.first = strength;
            }
            if word.is_verb {
                sum.verb_named = found[at];
            } else if share > 0.0 {
                let around = &row[document.saturating_sub(NEIGHBOURS)..row.len().min(document + NEIGHBOURS + 1)];
                sum.nearby += share * lifted(around.iter().fold(0, |most, &strength| strength.max(most)));
                sum.breadth += strength.sqrt() / shares.len() as f32;
                sum.worst_gap = sum.worst_gap.max(share * (1.0 - strength));
                sum.weakest = sum.weakest.min(if word.is_subject() { strength } else { 1.0 });
            }
        }
        sum
    }
}

fn numbers(heading: &Comparison) -> [f32; PER_NAME] {
    [
        heading.said,
        heading.unsaid.min(8.0),
        heading.unsaid_weight.sqrt(),
        heading.exact,
        heading.in_order,
        heading.other_number,
        heading.other_word,
        heading.opening,
        heading.verb,
        heading.head_in_object,
        heading.head_is_head,
        heading.head_exact,
        heading.has_head,
        heading.owner_in_object,
        heading.owner_is_owner,
    ]
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_weights_were_fitted_to_this_much_evidence() {
        let inputs = crate::search::rank::weights::FITTED.inputs.len();
        assert_eq!(inputs, super::PER_QUERY + super::OVERALL + 2 * super::PER_NAME);
    }
}
