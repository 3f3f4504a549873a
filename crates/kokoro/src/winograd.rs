//! Winograd's F(4, 4): four frames of a convolution with four taps, from seven products instead of sixteen.
//!
//! The taps are taken as a polynomial, and multiplied with the signal at 0, ±1, ±2, ½ and infinity. A wider kernel is
//! several spans of taps, whose products are summed before they are turned back into frames.

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};

pub(crate) const SPAN: usize = 4;
pub(crate) const POINTS: usize = 2 * SPAN - 1;
const FINITE: [f32; POINTS - 1] = [0.0, 1.0, -1.0, 2.0, -2.0, 0.5];

/// From seven frames to their factor at each point: the coefficients of the points' Lagrange polynomials.
pub(crate) static INPUTS: [[f32; POINTS]; POINTS] = {
    let mut rows = [[0.0; POINTS]; POINTS];
    let mut point = 0;
    while point < POINTS {
        rows[point] = lagrange(point);
        point += 1;
    }
    rows
};

/// From the products at each point to four frames: the powers of the points.
pub(crate) static OUTPUTS: [[f32; POINTS]; SPAN] = [
    [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0],
    [0.0, 1.0, -1.0, 2.0, -2.0, 0.5, 0.0],
    [0.0, 1.0, 1.0, 4.0, 4.0, 0.25, 0.0],
    [0.0, 1.0, -1.0, 8.0, -8.0, 0.125, 1.0],
];

/// It is zero at every other finite point. At its own it is one, and infinity's has one as its highest coefficient.
const fn lagrange(point: usize) -> [f32; POINTS] {
    let mut coefficients = [0.0; POINTS];
    coefficients[0] = 1.0;
    let mut other = 0;
    while other < FINITE.len() {
        let distance = if point < FINITE.len() { FINITE[point] - FINITE[other] } else { 1.0 };
        let mut power = POINTS;
        while other != point && power > 0 {
            power -= 1;
            let lower = if power > 0 { coefficients[power - 1] } else { 0.0 };
            coefficients[power] = (lower - FINITE[other] * coefficients[power]) / distance;
        }
        other += 1;
    }
    coefficients
}

/// The value of the first four taps at a point. Those that are missing are zero.
pub(crate) fn taps_at(point: usize, taps: &[f32]) -> f32 {
    taps.iter().zip(&OUTPUTS).map(|(tap, powers)| tap * powers[point]).sum()
}

/// Multiplies seven rows by one of the matrices above. Each slice comes with the step from one of its rows to the next.
pub(crate) struct Mix<'a, const ROWS: usize> {
    pub weights: &'a [[f32; POINTS]; ROWS],
    pub from: (&'a [f32], usize),
    pub to: (&'a mut [f32], usize),
    pub channels: usize,
}

impl<const ROWS: usize> SimdOp for Mix<'_, ROWS> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let (ops, (from, from_step), (to, to_step)) = (isa.f32(), self.from, self.to);
        for at in (0..self.channels).step_by(ops.len()) {
            let mut values = [ops.zero(); POINTS];
            for (row, value) in values.iter_mut().enumerate() {
                *value = ops.load(&from[row * from_step + at..]);
            }
            for (row, weights) in self.weights.iter().enumerate() {
                let mut sum = ops.zero();
                for (weight, value) in weights.iter().zip(values) {
                    sum = ops.mul_add(ops.splat(*weight), value, sum);
                }
                ops.store(sum, &mut to[row * to_step + at..]);
            }
        }
    }
}
