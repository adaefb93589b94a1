//! One gradient descent, with Adam, on the softmax loss of each shortlist.

use specbake_runtime::search::{HIDDEN_UNITS, Network};

use crate::cases::Candidate;

const PASSES: usize = 24;
const BATCH: usize = 64;
const RATE: f32 = 0.012;

/// A shortlist with a right operation on it.
pub struct Lesson {
    pub candidates: Vec<Candidate>,
    /// The chance that each candidate should get whatever its label. What is left goes to the right ones.
    pub opinion: Vec<f32>,
}

/// The rows of a [`Network`]: its start, its outputs, then its inputs.
#[derive(Clone)]
pub struct Weights(Vec<[f32; HIDDEN_UNITS]>);

impl Weights {
    pub fn network(&self) -> Network<'_> {
        Network { biases: self.0[0], outputs: self.0[1], inputs: &self.0[2..] }
    }

    pub fn biases(&mut self) -> &mut [f32; HIDDEN_UNITS] {
        &mut self.0[0]
    }

    fn outputs(&mut self) -> &mut [f32; HIDDEN_UNITS] {
        &mut self.0[1]
    }

    pub fn inputs(&mut self) -> &mut [[f32; HIDDEN_UNITS]] {
        &mut self.0[2..]
    }

    /// Adds the slope of one lesson's loss under `network`.
    fn add_slope(&mut self, network: &Network<'_>, Lesson { candidates, opinion }: &Lesson) {
        let sums: Vec<_> = candidates.iter().map(|candidate| network.hidden_layer(&candidate.features)).collect();
        let chances = chances(&sums.iter().map(|sums| network.logit(sums)).collect::<Vec<_>>());
        let if_right = |at: usize| if candidates[at].is_right { chances[at] } else { 0.0 };
        let labelled = (1.0 - opinion.iter().sum::<f32>()) / (0..candidates.len()).map(if_right).sum::<f32>();
        for (at, (candidate, sums)) in candidates.iter().zip(&sums).enumerate() {
            let error = chances[at] - opinion.get(at).unwrap_or(&0.0) - labelled * if_right(at);
            let mut slopes = [0.0; HIDDEN_UNITS];
            for unit in (0..HIDDEN_UNITS).filter(|&unit| Network::is_active(unit, sums[unit])) {
                slopes[unit] = error * network.outputs[unit];
                self.biases()[unit] += slopes[unit];
                self.outputs()[unit] += error * sums[unit];
            }
            for (row, number) in self.inputs().iter_mut().zip(&candidate.features) {
                for (weight, slope) in row.iter_mut().zip(slopes) {
                    *weight += number * slope;
                }
            }
        }
    }
}

/// How likely each candidate is to be the right one. None is quite zero.
pub fn chances(logits: &[f32]) -> Vec<f32> {
    let best = logits.iter().copied().fold(f32::MIN, f32::max);
    let odds = logits.iter().map(|logit| (logit - best).max(-60.0).exp());
    let all: f32 = odds.clone().sum();
    odds.map(|odds| odds / all).collect()
}

pub fn descend(lessons: &mut [Lesson], seed: u64, decay: f32) -> Weights {
    let mut rng = fastrand::Rng::with_seed(seed);
    let inputs = lessons.first().map_or(0, |lesson| lesson.candidates[0].features.len());
    let zero = Weights(vec![[0.0; HIDDEN_UNITS]; 2 + inputs]);
    let mut weights = zero.clone();
    weights.0.as_flattened_mut().fill_with(|| (rng.f32() - 0.5) * 0.15);
    *weights.outputs() = std::array::from_fn(|unit| if unit % 2 == 0 { 0.3 } else { -0.3 });
    let mut moments = vec![(0.0f32, 0.0f32); HIDDEN_UNITS * (2 + inputs)];
    let (mut step, steps) = (0, PASSES * lessons.len().div_ceil(BATCH));
    for _ in 0..PASSES {
        rng.shuffle(lessons);
        for batch in lessons.chunks(BATCH) {
            let mut slopes = zero.clone();
            for lesson in batch {
                slopes.add_slope(&weights.network(), lesson);
            }
            step += 1;
            let rate = RATE * (1.0 - step as f32 / steps as f32) * (1.0 - 0.999_f32.powi(step)).sqrt();
            let each = weights.0.as_flattened_mut().iter_mut().zip(slopes.0.as_flattened()).zip(&mut moments);
            for ((weight, slope), (mean, square)) in each {
                let slope = slope / BATCH as f32 + decay * *weight;
                *mean += 0.1 * (slope - *mean);
                *square += 0.001 * (slope * slope - *square);
                *weight -= rate * *mean / (square.sqrt() + 1e-8);
            }
        }
    }
    weights
}
