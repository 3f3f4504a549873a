//! A weight matrix in int8, which is where nearly all of the model's time goes.

use std::io;

use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::SimdOp;
use rten_vecmath::{MinMax, Quantize};

use crate::math::{ROWS_PER_JOB, matrix};
use crate::weights::{Quantised, Weights};

type Kernel = GemmExecutor<u8, i8, i32>;

pub struct Linear {
    packed: PackedBMatrix<i8>,
    scales: Vec<f32>,
    sums: Vec<i32>,
}

impl Linear {
    pub fn load(weights: &Weights, name: &str, inputs: usize, outputs: usize) -> io::Result<Self> {
        let Quantised { scales, sums, rows } = weights.quantised(name, outputs, inputs)?;
        Ok(Self { packed: Kernel::new().prepack_b(matrix(&rows, inputs).transposed()), scales, sums })
    }

    pub fn apply(&self, rows: &[f32]) -> Vec<f32> {
        self.apply_then(rows, |_| {})
    }

    /// `finish` is given each row of the result while it is still in the cache.
    pub fn apply_then(&self, rows: &[f32], finish: impl Fn(&mut [f32]) + Sync) -> Vec<f32> {
        let (inputs, outputs) = (self.packed.rows(), self.packed.cols());
        let (bytes, steps) = quantise(rows, inputs);
        let mut products = vec![0; steps.len() * outputs];
        let (left, right) = (GemmInputA::Unpacked(matrix(&bytes, inputs)), GemmInputB::Packed(&self.packed));
        Kernel::new().gemm(&mut products, left, right, GemmOptions::default()).expect("sizes are checked on loading");

        let mut out = vec![0.0; products.len()];
        let rows = out.par_chunks_mut(outputs).zip(products.par_chunks(outputs)).zip(steps);
        rows.with_min_len(ROWS_PER_JOB).for_each(|((out, products), (step, zero))| {
            for (((out, product), scale), sum) in out.iter_mut().zip(products).zip(&self.scales).zip(&self.sums) {
                *out = (product - i32::from(zero) * sum) as f32 * step * scale;
            }
            finish(out);
        });
        out
    }
}

/// The rows as bytes, and for each what one step is worth and which byte stands for zero.
fn quantise(rows: &[f32], width: usize) -> (Vec<u8>, Vec<(f32, u8)>) {
    let mut bytes = Vec::with_capacity(rows.len());
    let pairs = bytes.spare_capacity_mut()[..rows.len()].par_chunks_mut(width).zip(rows.par_chunks(width));
    let steps = pairs.with_min_len(2 * ROWS_PER_JOB).map(|(bytes, row)| {
        let (low, high) = MinMax::new(row).dispatch();
        let (low, high) = (low.min(0.0), high.max(0.0));
        let step = ((high - low) / 255.0).max(f32::EPSILON);
        let zero = (-low / step).round() as u8;
        Quantize::new(row, bytes, step.recip(), zero).dispatch();
        (step, zero)
    });
    let steps = steps.collect();
    // SAFETY: the chunks cover this length, and `Quantize` writes all of each.
    unsafe { bytes.set_len(rows.len()) };
    (bytes, steps)
}
