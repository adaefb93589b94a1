//! A network with one hidden layer, which turns an operation's features into a logit.
//!
//! A linear model cannot say that a plural asks for a list, or that a field matters most to an update. The first hidden
//! unit is linear, and the others are rectified (ReLU).

use wide::bytemuck::cast;
use wide::f32x4;

pub const HIDDEN_UNITS: usize = 16;

pub struct Network<'w> {
    /// The bias of each hidden unit.
    pub biases: [f32; HIDDEN_UNITS],
    /// The weight of each feature in each hidden unit: first the query's, then the operation's.
    pub inputs: &'w [[f32; HIDDEN_UNITS]],
    /// The weight of each hidden unit in the logit.
    pub outputs: [f32; HIDDEN_UNITS],
}

impl Network<'_> {
    /// The hidden units before activation, from the first features or from all.
    pub fn hidden_layer(&self, features: &[f32]) -> [f32; HIDDEN_UNITS] {
        // Written out, `splat` too, since a build for size neither unrolls nor vectorizes a loop.
        let quarters = |row: &[f32; HIDDEN_UNITS]| -> [f32x4; 4] { cast(*row) };
        let [mut a, mut b, mut c, mut d] = quarters(&self.biases);
        for (&number, weights) in features.iter().zip(self.inputs) {
            let (number, weights) = (f32x4::from_array([number, number, number, number]), quarters(weights));
            (a, b, c, d) =
                (a + number * weights[0], b + number * weights[1], c + number * weights[2], d + number * weights[3]);
        }
        cast([a, b, c, d])
    }

    /// Whether a hidden unit adds to the logit.
    pub fn is_active(unit: usize, sum: f32) -> bool {
        unit == 0 || sum > 0.0
    }

    /// An operation is `e` times as likely to be the right one as another whose logit is 1 less.
    pub fn logit(&self, sums: &[f32; HIDDEN_UNITS]) -> f32 {
        (0..HIDDEN_UNITS)
            .map(|unit| if Self::is_active(unit, sums[unit]) { sums[unit] } else { 0.0 } * self.outputs[unit])
            .sum()
    }

    /// The logit of an operation's features, for a query whose own are weighed once.
    pub(super) fn given(&self, query: &[f32]) -> impl Fn(&[f32]) -> f32 + use<'_> {
        let rest =
            Network { biases: self.hidden_layer(query), inputs: &self.inputs[query.len()..], outputs: self.outputs };
        move |operation| rest.logit(&rest.hidden_layer(operation))
    }
}
