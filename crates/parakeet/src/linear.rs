//! A weight matrix in int8, which is where nearly all of the model's time goes.

use std::io;

use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedAMatrix, PackedBMatrix};
use rten_simd::SimdOp;
use rten_vecmath::MinMax;

use crate::math::matrix;
use crate::weights::{Quantised, Weights};

type Kernel = GemmExecutor<u8, i8, i32>;

/// So many outputs make one job. They are small so that a thread whose core is taken holds up little.
const STRIP: usize = 128;

pub struct Linear {
    strips: Vec<Strip>,
    inputs: usize,
    outputs: usize,
}

struct Strip {
    packed: PackedBMatrix<i8>,
    scales: Vec<f32>,
    sums: Vec<i32>,
}

/// Rows as bytes, ready for any number of matrices.
pub struct Input {
    packed: PackedAMatrix<u8>,
    /// For each row, what one step is worth and which byte stands for zero.
    steps: Vec<(f32, i32)>,
}

impl Linear {
    pub fn load(weights: &Weights, name: &str, inputs: usize, outputs: usize) -> io::Result<Self> {
        let Quantised { scales, sums, rows } = weights.quantised(name, outputs, inputs)?;
        let strips = rows.chunks(STRIP * inputs).zip(scales.chunks(STRIP)).zip(sums.chunks(STRIP));
        let strips = strips.map(|((rows, scales), sums)| Strip {
            packed: Kernel::new().prepack_b(matrix(rows, inputs).transposed()),
            scales: scales.to_vec(),
            sums: sums.to_vec(),
        });
        Ok(Self { strips: strips.collect(), inputs, outputs })
    }

    pub fn apply(&self, rows: &[f32]) -> Vec<f32> {
        self.apply_then(rows, |_| {})
    }

    /// `finish` is given each piece of a row of the result while it is still in the cache.
    pub fn apply_then(&self, rows: &[f32], finish: impl Fn(&mut [f32]) + Sync) -> Vec<f32> {
        if rows.is_empty() { Vec::new() } else { self.multiply(&Input::new(rows, self.inputs), finish) }
    }

    pub fn multiply(&self, input: &Input, finish: impl Fn(&mut [f32]) + Sync) -> Vec<f32> {
        let mut out = vec![0.0; input.steps.len() * self.outputs];
        let mut pieces = Vec::from_iter(self.strips.iter().map(|_| Vec::with_capacity(input.steps.len())));
        for row in out.chunks_mut(self.outputs) {
            pieces.iter_mut().zip(row.chunks_mut(STRIP)).for_each(|(pieces, piece)| pieces.push(piece));
        }
        self.strips.par_iter().zip(pieces).with_max_len(1).for_each(|(strip, pieces)| {
            let mut products = vec![0; pieces.len() * strip.scales.len()];
            let (left, right) = (GemmInputA::Packed(&input.packed), GemmInputB::Packed(&strip.packed));
            Kernel::new()
                .gemm(&mut products, left, right, GemmOptions::default())
                .expect("sizes are checked on loading");
            for ((piece, products), (step, zero)) in
                pieces.into_iter().zip(products.chunks(strip.scales.len())).zip(&input.steps)
            {
                for (((out, product), scale), sum) in piece.iter_mut().zip(products).zip(&strip.scales).zip(&strip.sums)
                {
                    *out = (product - zero * sum) as f32 * step * scale;
                }
                finish(piece);
            }
        });
        out
    }
}

impl Input {
    pub fn new(rows: &[f32], width: usize) -> Self {
        let mut bytes = vec![0; rows.len()];
        let steps = bytes.chunks_mut(width).zip(rows.chunks(width)).map(|(bytes, row)| quantise(row, bytes)).collect();
        Self { packed: Kernel::new().prepack_a(matrix(&bytes, width)), steps }
    }
}

fn quantise(row: &[f32], bytes: &mut [u8]) -> (f32, i32) {
    // Adding this leaves a number's nearest integer in its low bits, which compiles to far quicker code than a cast.
    const ROUNDER: f32 = (1 << 23) as f32;
    let (low, high) = MinMax::new(row).dispatch();
    let (low, high) = (low.min(0.0), high.max(0.0));
    // One step to spare, since zero's own place is rounded.
    let step = ((high - low) / 254.0).max(f32::EPSILON);
    let (zero, scale) = ((-low / step).ceil(), step.recip());
    for (byte, value) in bytes.iter_mut().zip(row) {
        *byte = (value * scale + (zero + ROUNDER)).to_bits() as u8;
    }
    (step, zero as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_comes_back_within_half_a_step() {
        for row in
            [[-3.0, 0.0, 0.013, 7.7], [1.0, 2.0, 3.0, 4.0], [-1e-3, -5.0, -9e4, 0.0], [0.0; 4], [-1e-9, 1.0, 1.0, 1.0]]
        {
            let mut bytes = [0; 4];
            let (step, zero) = quantise(&row, &mut bytes);
            for (byte, value) in bytes.into_iter().zip(row) {
                assert!(((i32::from(byte) - zero) as f32 * step - value).abs() <= step * 0.501, "{row:?} {bytes:?}");
            }
        }
    }
}
