//! Floating-point steps that several layers share.

use std::io;

use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::SimdOp;
use rten_tensor::{Matrix, MatrixLayout};
use rten_vecmath::{Normalize, NormalizeOptions, Sum, SumSquareSub};

use crate::WIDTH;
use crate::weights::Weights;

/// What PyTorch's norms add to a variance.
pub const EPSILON: f32 = 1e-5;
/// Fewer rows than this are not worth waking another thread for.
pub const ROWS_PER_JOB: usize = 8;

pub struct LayerNorm {
    scale: Vec<f32>,
    bias: Vec<f32>,
}

impl LayerNorm {
    pub fn load(weights: &Weights, name: &str) -> io::Result<Self> {
        let part = |part| weights.floats(&format!("{name}.{part}"), WIDTH);
        Ok(Self { scale: part("weight")?, bias: part("bias")? })
    }

    pub fn apply(&self, frames: &[f32]) -> Vec<f32> {
        let mut frames = frames.to_vec();
        frames.par_chunks_mut(WIDTH).with_min_len(4 * ROWS_PER_JOB).for_each(|frame| {
            let mean = Sum::new(frame).dispatch() / WIDTH as f32;
            let variance = SumSquareSub::new(frame, mean).dispatch() / WIDTH as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + EPSILON).sqrt().recip(),
                element_scale: Some(&self.scale),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(frame, options).dispatch();
        });
        frames
    }
}

pub fn matrix<T>(values: &[T], columns: usize) -> Matrix<'_, T> {
    Matrix::from_data([values.len() / columns, columns], values)
}

pub fn product(left: Matrix<f32>, right: Matrix<f32>) -> Vec<f32> {
    let mut out = vec![0.0; left.rows() * right.cols()];
    GemmExecutor::<f32>::new()
        .gemm(&mut out, GemmInputA::Unpacked(left), GemmInputB::Unpacked(right), GemmOptions::default())
        .expect("sizes are checked on loading");
    out
}

/// `rows` times each row of `others`.
pub fn dot_products(rows: Matrix<f32>, others: Matrix<f32>) -> Vec<f32> {
    product(rows, others.transposed())
}

pub fn add_scaled(sums: &mut [f32], values: &[f32], scale: f32) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value * scale;
    }
}

pub fn add_products(sums: &mut [f32], left: &[f32], right: &[f32]) {
    for ((sum, left), right) in sums.iter_mut().zip(left).zip(right) {
        *sum += left * right;
    }
}

pub fn add_to_rows(rows: &mut [f32], bias: &[f32]) {
    for row in rows.chunks_mut(bias.len()) {
        add_scaled(row, bias, 1.0);
    }
}

pub fn relu(values: &mut [f32]) {
    for value in values {
        *value = value.max(0.0);
    }
}

/// The sum of two probabilities, all as logarithms.
pub fn log_sum(a: f32, b: f32) -> f32 {
    let (low, high) = (a.min(b), a.max(b));
    if low == f32::NEG_INFINITY { high } else { high + (low - high).exp().ln_1p() }
}
