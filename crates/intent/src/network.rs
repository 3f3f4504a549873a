//! A bag of features, one hidden layer and a softmax.

use std::array;

use crate::intent::Intent;

pub const INTENTS: usize = Intent::ALL.len();
/// One alone is too sure of itself about words unlike any example, so several are averaged.
pub const NETWORKS: usize = 3;
pub const WIDTH: usize = 24;

pub type Row = [f32; WIDTH];

/// From the row of each feature. The first unit is the bias.
pub fn hidden(rows: impl ExactSizeIterator<Item = Row>) -> Row {
    let scale = scale(rows.len());
    let sum = rows.fold([0.0; WIDTH], |sum: Row, row| array::from_fn(|unit| sum[unit] + row[unit]));
    array::from_fn(|unit| if unit == 0 { 1.0 } else { (sum[unit] * scale).max(0.0) })
}

pub fn scale(features: usize) -> f32 {
    1.0 / (features.max(1) as f32).sqrt()
}

pub fn output(hidden: &Row, weights: &[Row; INTENTS]) -> [f32; INTENTS] {
    let logits = weights.map(|row| row.iter().zip(hidden).map(|(weight, unit)| weight * unit).sum::<f32>());
    let most = logits.into_iter().fold(f32::MIN, f32::max);
    // Unlike the system's, this exponential gives the same bits everywhere, and so the same network.
    let odds = logits.map(|logit| libm::expf(logit - most));
    let total: f32 = odds.iter().sum();
    odds.map(|odds| odds / total)
}
