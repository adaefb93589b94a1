//! Turns an operation's evidence into one number.
//!
//! A plain weighted sum cannot say that a plural asks for a list, or that a field matters most to an update. So there
//! are several sums, and all but the first count only where they are above zero.

use wide::bytemuck::cast;
use wide::f32x4;

pub const UNITS: usize = 16;

pub struct Formula<'w> {
    /// What each sum starts from.
    pub start: [f32; UNITS],
    /// What each number of the evidence adds to each sum: first the query's, then the operation's.
    pub inputs: &'w [[f32; UNITS]],
    /// What each sum is worth.
    pub outputs: [f32; UNITS],
}

impl Formula<'_> {
    /// The sums for the first numbers of the evidence, or for all.
    pub fn sums(&self, evidence: &[f32]) -> [f32; UNITS] {
        // Written out, `splat` too, since a build for size neither unrolls nor vectorizes a loop.
        let quarters = |row: &[f32; UNITS]| -> [f32x4; 4] { cast(*row) };
        let [mut a, mut b, mut c, mut d] = quarters(&self.start);
        for (&number, weights) in evidence.iter().zip(self.inputs) {
            let (number, weights) = (f32x4::from_array([number, number, number, number]), quarters(weights));
            (a, b, c, d) =
                (a + number * weights[0], b + number * weights[1], c + number * weights[2], d + number * weights[3]);
        }
        cast([a, b, c, d])
    }

    /// Whether a sum adds to the merit.
    pub fn counts(unit: usize, sum: f32) -> bool {
        unit == 0 || sum > 0.0
    }

    /// An operation is `e` times as likely to be the right one as another whose merit is 1 less.
    pub fn merit(&self, sums: &[f32; UNITS]) -> f32 {
        (0..UNITS).map(|unit| if Self::counts(unit, sums[unit]) { sums[unit] } else { 0.0 } * self.outputs[unit]).sum()
    }

    /// The merit of an operation's evidence, for a query whose own is weighed once.
    pub(super) fn given(&self, query: &[f32]) -> impl Fn(&[f32]) -> f32 + use<'_> {
        let rest = Formula { start: self.sums(query), inputs: &self.inputs[query.len()..], outputs: self.outputs };
        move |operation| rest.merit(&rest.sums(operation))
    }
}
