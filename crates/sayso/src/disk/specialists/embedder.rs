//! Turns English text into a vector whose direction is its meaning.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rten::{Model, RunOptions, ThreadPool};
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;
use sayso_speech::Models;

use super::word_pieces::WordPieces;

pub(super) const REPOSITORY: &str = "Xenova/all-MiniLM-L6-v2";
pub(super) const DIMENSIONS: usize = 384;

pub(super) type Vector = [f32; DIMENSIONS];

pub(super) struct Embedder {
    model: Model,
    pieces: WordPieces,
}

impl Embedder {
    pub fn load(models: &Models) -> Result<Self> {
        let vocabulary = models.fetch(REPOSITORY, "vocab.txt")?;
        let weights = models.fetch(REPOSITORY, "onnx/model_quantized.onnx")?;
        let damaged =
            || format!("the matcher's model is damaged. Delete {}", models.folder().join(REPOSITORY).display());
        let pieces =
            WordPieces::new(&std::fs::read_to_string(vocabulary).with_context(damaged)?).with_context(damaged)?;
        Ok(Self { model: Model::load_file(weights).with_context(damaged)?, pieces })
    }

    /// Of length one. Reads no more than `most_pieces` of the text, which bounds the time that it takes.
    pub fn embed(&self, text: &str, most_pieces: usize, thread: &Arc<ThreadPool>) -> Result<Vector> {
        let ids = self.pieces.encode(text, most_pieces);
        let length = ids.len();
        let mut inputs = Vec::new();
        for (name, row) in
            [("input_ids", ids), ("attention_mask", vec![1; length]), ("token_type_ids", vec![0; length])]
        {
            inputs.push((self.model.node_id(name)?, NdTensor::from_data([1, length], row).into()));
        }
        let options = RunOptions::default().with_thread_pool(Some(thread.clone()));
        let [states] = self.model.run_n(inputs, [self.model.node_id("last_hidden_state")?], Some(options))?;
        let states: NdTensor<f32, 3> = states.try_into()?;
        ensure!(states.size(2) == DIMENSIONS, "the matcher's model gives vectors of the wrong size");
        let mut sum = [0.0; DIMENSIONS];
        for state in states.into_data().chunks(DIMENSIONS) {
            sum.iter_mut().zip(state).for_each(|(sum, value)| *sum += value);
        }
        ensure!(sum.iter().all(|value| value.is_finite()), "the matcher's model gives no numbers");
        Ok(unit(sum))
    }
}

pub(super) fn unit(vector: Vector) -> Vector {
    let length = dot(&vector, &vector).sqrt().max(f32::EPSILON);
    vector.map(|value| value / length)
}

pub(super) fn dot(one: &Vector, other: &Vector) -> f32 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

/// A thread to run the model on. It has the priority of the thread that makes it.
pub(super) fn one_thread() -> Arc<ThreadPool> {
    Arc::new(ThreadPool::with_num_threads(1))
}
