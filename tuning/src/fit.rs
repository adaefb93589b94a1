//! Finds the weights under which the right operations are likeliest: softmax over each shortlist, descended with Adam.

use specbake_runtime::search::{Formula, UNITS};

use crate::cases::{Candidate, Case};

const PASSES: usize = 24;
const BATCH: usize = 64;
const RATE: f32 = 0.012;
/// The pull of each weight toward zero, which keeps the formula from learning single queries.
const DECAY: f32 = 0.006;

/// The rows of a [`Formula`]: its start, its outputs, then its inputs.
#[derive(Clone)]
pub struct Weights(Vec<[f32; UNITS]>);

impl Weights {
    pub fn formula(&self) -> Formula<'_> {
        Formula { start: self.0[0], outputs: self.0[1], inputs: &self.0[2..] }
    }

    /// Adds the slope of one shortlist's loss under `formula`.
    fn add_slope(&mut self, formula: &Formula<'_>, shortlist: &[Candidate]) {
        let sums: Vec<_> = shortlist.iter().map(|candidate| formula.sums(&candidate.evidence)).collect();
        let merits: Vec<f32> = sums.iter().map(|sums| formula.merit(sums)).collect();
        let best = merits.iter().copied().fold(f32::MIN, f32::max);
        let odds: Vec<f32> = merits.iter().map(|merit| (merit - best).max(-60.0).exp()).collect();
        let all: f32 = odds.iter().sum();
        let right: f32 = odds.iter().zip(shortlist).filter(|(_, one)| one.is_right).map(|(odds, _)| odds).sum();
        for ((candidate, sums), odds) in shortlist.iter().zip(&sums).zip(&odds) {
            let error = odds / all - if candidate.is_right { odds / right } else { 0.0 };
            let mut slopes = [0.0; UNITS];
            for unit in (0..UNITS).filter(|&unit| Formula::counts(unit, sums[unit])) {
                slopes[unit] = error * formula.outputs[unit];
                self.0[0][unit] += slopes[unit];
                self.0[1][unit] += error * sums[unit];
            }
            for (row, number) in self.0[2..].iter_mut().zip(&candidate.evidence) {
                row.iter_mut().zip(slopes).for_each(|(weight, slope)| *weight += number * slope);
            }
        }
    }
}

pub fn fit(cases: &[&Case]) -> Weights {
    let can_be_won = |shortlist: &Vec<Candidate>| shortlist.iter().any(|candidate| candidate.is_right);
    let mut shortlists: Vec<_> = cases.iter().map(|case| case.candidates.clone()).filter(can_be_won).collect();
    // On one scale, one rate and one decay suit every number.
    let scales = standardize(&mut shortlists);
    let mut weights = descend(&mut shortlists, scales.len());
    for (input, (mean, spread)) in scales.into_iter().enumerate() {
        for unit in 0..UNITS {
            weights.0[2 + input][unit] /= spread;
            weights.0[0][unit] -= weights.0[2 + input][unit] * mean;
        }
    }
    weights
}

/// Centres and scales each number of the evidence, and returns its mean and spread.
fn standardize(shortlists: &mut [Vec<Candidate>]) -> Vec<(f32, f32)> {
    let inputs = shortlists.first().map_or(0, |shortlist| shortlist[0].evidence.len());
    let scale = |input: usize| {
        let numbers: Vec<f64> = shortlists.iter().flatten().map(|one| one.evidence[input].into()).collect();
        let mean = numbers.iter().sum::<f64>() / numbers.len() as f64;
        let variance = numbers.iter().map(|number| (number - mean).powi(2)).sum::<f64>() / numbers.len() as f64;
        let (mean, spread) = (mean as f32, variance.sqrt() as f32 + 0.05);
        shortlists.iter_mut().flatten().for_each(|one| one.evidence[input] = (one.evidence[input] - mean) / spread);
        (mean, spread)
    };
    (0..inputs).map(scale).collect()
}

fn descend(shortlists: &mut [Vec<Candidate>], inputs: usize) -> Weights {
    let mut rng = fastrand::Rng::with_seed(1);
    let zero = Weights(vec![[0.0; UNITS]; 2 + inputs]);
    let mut weights = zero.clone();
    weights.0.as_flattened_mut().fill_with(|| (rng.f32() - 0.5) * 0.15);
    weights.0[1] = std::array::from_fn(|unit| if unit % 2 == 0 { 0.3 } else { -0.3 });
    let mut moments = vec![(0.0f32, 0.0f32); UNITS * (2 + inputs)];
    let (mut step, steps) = (0, PASSES * shortlists.len().div_ceil(BATCH));
    for _ in 0..PASSES {
        rng.shuffle(shortlists);
        for batch in shortlists.chunks(BATCH) {
            let mut slopes = zero.clone();
            batch.iter().for_each(|shortlist| slopes.add_slope(&weights.formula(), shortlist));
            step += 1;
            let rate = RATE * (1.0 - step as f32 / steps as f32) * (1.0 - 0.999_f32.powi(step)).sqrt();
            let each = weights.0.as_flattened_mut().iter_mut().zip(slopes.0.as_flattened()).zip(&mut moments);
            for ((weight, slope), (mean, square)) in each {
                let slope = slope / BATCH as f32 + DECAY * *weight;
                *mean += 0.1 * (slope - *mean);
                *square += 0.001 * (slope * slope - *square);
                *weight -= rate * *mean / (square.sqrt() + 1e-8);
            }
        }
    }
    weights
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fit_learns_that_one_number_changes_what_another_is_worth() {
        // A plural wants the list, and a singular the other one: no plain sum ranks both right.
        let case = |at: usize| {
            let is_plural = at.is_multiple_of(2);
            let candidate = |is_list: bool| Candidate {
                is_right: is_list == is_plural,
                evidence: vec![is_plural.into(), is_list.into()],
            };
            Case { set: 0, api: 0, candidates: vec![candidate(true), candidate(false)] }
        };
        let cases: Vec<_> = (0..2000).map(case).collect();
        let weights = fit(&cases.iter().collect::<Vec<_>>());
        assert!(cases.iter().all(|case| case.place(&weights.formula()) == Some(0)));
    }
}
