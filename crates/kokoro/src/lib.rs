//! The Kokoro voice model: phonemes in, sound out.
//!
//! rten runs its ONNX graph, but for the vocoder's eight residual blocks. Those are nine tenths of the arithmetic, and
//! run here with half the multiplications. They normalise over a whole phrase, so its sound comes all at once.

mod frames;
mod graph;
mod layer;
mod phrase;
mod spectrum;
mod winograd;

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use rten::{Model, ThreadPool};

use frames::Frames;
use layer::{Layer, Weights};
pub use phrase::Phrase;

pub const RATE: u32 = 24_000;
/// Numbers in a style. A speaker has one style for each length of phrase.
pub const STYLE: usize = 256;

pub struct Kokoro {
    model: Model,
    /// At 800 frames a second, and then at 4,800.
    stages: [Stage; 2],
    threads: Arc<ThreadPool>,
}

/// The first shapes the pitch's harmonics, which then join the speech. The others' results are averaged.
type Stage = [Block; 4];
/// Each pair of layers adds to what it was given.
type Block = [[Layer; 2]; 3];

impl Kokoro {
    /// `path` is `onnx/model.onnx` of `onnx-community/Kokoro-82M-v1.0-ONNX`.
    pub fn load(path: &Path, threads: usize) -> Result<Self, String> {
        let threads = Arc::new(ThreadPool::with_num_threads(threads));
        let (model, stages) = threads.run(|| graph::load(path))?;
        Ok(Self { model, stages, threads })
    }

    /// `ids` are phonemes, without the zeros that go around them.
    pub fn phrase(&self, ids: &[i32], style: &[f32; STYLE], speed: f32) -> Phrase<'_> {
        Phrase::new(self, ids, style, speed)
    }
}

/// About how many seconds this machine would take for a second of speech. It needs no model: for a twentieth of a
/// second or so, it times a layer like the model's widest.
pub fn likely_pace(threads: usize) -> f32 {
    const CHANNELS: usize = 128;
    let weights = Weights {
        kernel: vec![0.01; CHANNELS * CHANNELS * 11],
        bias: vec![0.0; CHANNELS],
        style: vec![0.0; CHANNELS * STYLE],
        style_bias: vec![1.0; 2 * CHANNELS],
        frequencies: vec![1.0; CHANNELS],
    };
    let layer = Layer::new(weights, 3).expect("the sizes agree");
    let (a_second, threads) = (Frames::silence((4800, CHANNELS)), ThreadPool::with_num_threads(threads));
    let mut output = a_second.clone();
    let times = (0..6).map(|_| {
        let began = Instant::now();
        threads.run(|| layer.add_to(&mut output, &a_second, &[0.0; STYLE / 2]));
        began.elapsed().as_secs_f32()
    });
    times.fold(f32::MAX, f32::min) / phrase::WIDEST_LAYER
}

fn text(error: impl ToString) -> String {
    error.to_string()
}
