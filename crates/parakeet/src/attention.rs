//! Self-attention with relative positions, over the frames of a pass and those kept from before it.

use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::Softmax;

use crate::WIDTH;
use crate::linear::{Input, Linear};
use crate::math::{add_to_rows, dot_products, matrix, product};
use crate::weights::Weights;

const HEADS: usize = 8;
const HEAD: usize = WIDTH / HEADS;
/// The table of distances grows by at least so many frames at a time.
const GROWTH: usize = 16;

pub struct Attention {
    query: Linear,
    key: Linear,
    value: Linear,
    out: Linear,
    distance: Linear,
    content_bias: Vec<f32>,
    distance_bias: Vec<f32>,
    distances: Mutex<Arc<Distances>>,
}

/// The keys of the distances between two frames, from the furthest back to the furthest ahead.
#[derive(Default)]
struct Distances {
    keys: Vec<f32>,
    /// The first row's distance.
    back: isize,
}

impl Attention {
    pub fn load(weights: &Weights, name: &str) -> io::Result<Self> {
        let linear = |part| Linear::load(weights, &format!("{name}.{part}_proj.weight"), WIDTH, WIDTH);
        Ok(Self {
            query: linear("q")?,
            key: linear("k")?,
            value: linear("v")?,
            out: linear("o")?,
            distance: linear("relative_k")?,
            content_bias: weights.floats(&format!("{name}.bias_u"), WIDTH)?,
            distance_bias: weights.floats(&format!("{name}.bias_v"), WIDTH)?,
            distances: Mutex::default(),
        })
    }

    /// `keys` and `values` are those of the frames just before, and gain those of `frames`.
    pub fn apply(&self, frames: &[f32], keys: &mut Vec<f32>, values: &mut Vec<f32>) -> Vec<f32> {
        let input = Input::new(frames, WIDTH);
        let project = |linear: &Linear| linear.multiply(&input, |_| {});
        let (_, mut by_content) = rayon::join(
            || rayon::join(|| keys.extend(project(&self.key)), || values.extend(project(&self.value))),
            || project(&self.query),
        );
        let mut by_distance = by_content.clone();
        add_to_rows(&mut by_content, &self.content_bias);
        add_to_rows(&mut by_distance, &self.distance_bias);

        let (new, all) = (frames.len() / WIDTH, keys.len() / WIDTH);
        let table = self.distances(all as isize - 1, new as isize - 1);
        let distances = &table.keys[(table.back as usize + 1 - all) * WIDTH..][..(all + new - 1) * WIDTH];
        let heads = (0..HEADS).into_par_iter().map(|number| {
            // The kernel copies its right side, so the short one goes there, and these have a column for each frame.
            let content = dot_products(head(keys, number), head(&by_content, number));
            let distance = dot_products(head(distances, number), head(&by_distance, number));
            let mut shares = vec![0.0; new * all];
            for (frame, shares) in shares.chunks_mut(all).enumerate() {
                for (other, share) in shares.iter_mut().enumerate() {
                    let score = content[other * new + frame] + distance[(new - 1 - frame + other) * new + frame];
                    *share = score / (HEAD as f32).sqrt();
                }
                Softmax::new_mut(shares).dispatch();
            }
            product(matrix(&shares, all), head(values, number))
        });
        let heads: Vec<Vec<f32>> = heads.collect();
        let mut joined = Vec::with_capacity(frames.len());
        for index in 0..new * HEADS {
            joined.extend_from_slice(&heads[index % HEADS][index / HEADS * HEAD..][..HEAD]);
        }
        self.out.apply(&joined)
    }

    /// A table that reaches so far. It is made on demand, since the longest would slow every start.
    fn distances(&self, back: isize, ahead: isize) -> Arc<Distances> {
        // Not held while projecting: a thread that waits for the pool may take up another stream's work meanwhile.
        let shared = || self.distances.lock().unwrap_or_else(PoisonError::into_inner);
        let known = shared().clone();
        let known_ahead = (known.keys.len() / WIDTH) as isize - 1 - known.back;
        if back <= known.back && ahead <= known_ahead {
            return known;
        }
        let grown = |wanted: isize, known| if wanted > known { wanted + GROWTH as isize } else { known };
        let project =
            |from: isize, to: isize| self.distance.apply(&Vec::from_iter((to..=from).rev().flat_map(sinusoids)));
        let (back, ahead) = (grown(back, known.back), grown(ahead, known_ahead));
        let keys = [&project(back, known.back + 1)[..], &known.keys, &project(-known_ahead - 1, -ahead)].concat();
        let table = Arc::new(Distances { keys, back });
        *shared() = table.clone();
        table
    }
}

fn head(rows: &[f32], number: usize) -> Matrix<'_, f32> {
    Matrix::from_slice_with_strides([rows.len() / WIDTH, HEAD], &rows[number * HEAD..], [WIDTH, 1])
        .expect("a head lies within its row")
}

fn sinusoids(distance: isize) -> impl Iterator<Item = f32> {
    let ratio = 10_000_f64.powf(-2.0 / WIDTH as f64);
    let angles = std::iter::successors(Some(distance as f64), move |angle| Some(angle * ratio));
    angles.take(WIDTH / 2).flat_map(|angle| <[f32; 2]>::from((angle as f32).sin_cos()))
}
