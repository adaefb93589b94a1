//! Finds the weights under which the right operations are likeliest.
//!
//! One descent ends in a place that depends on its seed. So several are made, and the last learns from their mean
//! opinion as well as from the labels. That gives the steadiness of all of them at the cost of one.

use specbake_runtime::search::{HIDDEN_UNITS, Network};

use crate::cases::Case;
use crate::descent::{Lesson, Weights, chances, descend};

const TEACHERS: u64 = 6;
/// The pull of each weight toward zero, which keeps a network from learning single queries.
const TEACHER_DECAY: f32 = 0.003;
const FINAL_DECAY: f32 = 0.001;
/// How much the teachers count against the labels.
const TRUST: f32 = 0.7;

pub fn fit(cases: &[&Case]) -> Weights {
    let lesson = |case: &&Case| Lesson { candidates: case.candidates.clone(), opinion: Vec::new() };
    let can_be_won = |lesson: &Lesson| lesson.candidates.iter().any(|candidate| candidate.is_right);
    let mut lessons: Vec<Lesson> = cases.iter().map(lesson).filter(can_be_won).collect();
    // On one scale, one rate and one decay suit every number.
    let scales = standardize(&mut lessons);
    let teachers: Vec<Weights> = (1..=TEACHERS).map(|seed| descend(&mut lessons, seed, TEACHER_DECAY)).collect();
    let teachers: Vec<Network<'_>> = teachers.iter().map(Weights::network).collect();
    for lesson in &mut lessons {
        let logit = |features: &[f32]| teachers.iter().map(|one| one.logit(&one.hidden_layer(features))).sum::<f32>();
        let logits: Vec<_> = lesson.candidates.iter().map(|one| logit(&one.features) / TEACHERS as f32).collect();
        lesson.opinion = chances(&logits).into_iter().map(|chance| TRUST * chance).collect();
    }
    let mut weights = descend(&mut lessons, 0, FINAL_DECAY);
    for (input, (mean, spread)) in scales.into_iter().enumerate() {
        for unit in 0..HIDDEN_UNITS {
            weights.inputs()[input][unit] /= spread;
            weights.biases()[unit] -= weights.inputs()[input][unit] * mean;
        }
    }
    weights
}

/// Centres and scales each number of the features, and returns its mean and spread.
fn standardize(lessons: &mut [Lesson]) -> Vec<(f32, f32)> {
    let inputs = lessons.first().map_or(0, |lesson| lesson.candidates[0].features.len());
    let scale = |input: usize| {
        let candidates = lessons.iter_mut().flat_map(|lesson| &mut lesson.candidates);
        let mut numbers: Vec<&mut f32> = candidates.map(|one| &mut one.features[input]).collect();
        let count = numbers.len() as f64;
        let mean = numbers.iter().map(|number| f64::from(**number)).sum::<f64>() / count;
        let variance = numbers.iter().map(|number| (f64::from(**number) - mean).powi(2)).sum::<f64>() / count;
        let (mean, spread) = (mean as f32, variance.sqrt() as f32 + 0.05);
        for number in &mut numbers {
            **number = (**number - mean) / spread;
        }
        (mean, spread)
    };
    (0..inputs).map(scale).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cases::Candidate;

    #[test]
    fn a_fit_learns_that_one_number_changes_what_another_is_worth() {
        // A plural wants the list, and a singular the other one: no plain sum ranks both right.
        let case = |at: usize| {
            let is_plural = at.is_multiple_of(2);
            let candidate = |is_list: bool| Candidate {
                is_right: is_list == is_plural,
                features: vec![is_plural.into(), is_list.into()],
            };
            Case { set: 0, api: 0, candidates: vec![candidate(true), candidate(false)] }
        };
        let cases: Vec<_> = (0..1000).map(case).collect();
        let weights = fit(&cases.iter().collect::<Vec<_>>());
        assert!(cases.iter().all(|case| case.place(&weights.network()) == Some(0)));
    }
}
