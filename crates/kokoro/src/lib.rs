//! The Kokoro voice model: phonemes in, sound out.
//!
//! rten runs its ONNX graph, but for the vocoder's eight residual blocks. Those are nine tenths of the arithmetic, and
//! run here with their many small steps joined. They normalise over a whole phrase, so its sound comes all at once.

mod block;
mod graph;
mod spectrum;

use std::path::Path;
use std::sync::Arc;

use rten::{Model, RunOptions, ThreadPool, Value, ValueOrView};
use rten_tensor::prelude::*;
use rten_tensor::{NdTensor, Tensor};

use block::{Block, Frames};

pub const RATE: u32 = 24_000;
/// Numbers in a style. A speaker has one style for each length of phrase.
pub const STYLE: usize = 256;
/// The share of a phrase's time that has passed after each step, as measured on one x86 machine.
const PROGRESS: [f32; 4] = [0.2, 0.5, 0.65, 1.0];

pub struct Kokoro {
    model: Model,
    /// At 800 frames a second, and then at 4,800.
    stages: [Stage; 2],
    threads: Arc<ThreadPool>,
}

struct Stage {
    /// Shapes the pitch's harmonics, before they join the speech.
    source: Block,
    /// Their results are averaged.
    blocks: [Block; 3],
}

/// One phrase on its way through the model, in steps between which other work may run.
pub struct Phrase<'a> {
    kokoro: &'a Kokoro,
    style: Vec<f32>,
    steps: usize,
    seconds: f32,
    speech: Frames,
    /// For the stage that is yet to run.
    sources: Vec<Frames>,
}

impl Kokoro {
    /// `path` is `onnx/model.onnx` of `onnx-community/Kokoro-82M-v1.0-ONNX`.
    pub fn load(path: &Path, threads: usize) -> Result<Self, String> {
        let threads = Arc::new(ThreadPool::with_num_threads(threads));
        let (model, stages) = threads.run(|| graph::load(path))?;
        Ok(Self { model, stages, threads })
    }

    /// Takes the first step. `ids` are phonemes, without the zeros that go around them.
    pub fn begin(&self, ids: &[i32], style: &[f32; STYLE], speed: f32) -> Result<Phrase<'_>, String> {
        let inputs = vec![
            ("input_ids", NdTensor::from_data([1, ids.len() + 2], [&[0], ids, &[0]].concat()).into()),
            ("style", NdTensor::from_data([1, STYLE], style.to_vec()).into()),
            ("speed", NdTensor::from([speed]).into()),
        ];
        let [speech, harmonics] = self.run(inputs, [graph::SPEECH[0], graph::HARMONICS])?;
        let seconds = harmonics.len() as f32 / RATE as f32;
        let spectrum = spectrum::of(&harmonics.into_data());
        let sources = self.run(vec![(graph::SPECTRUM, spectrum.into())], graph::SOURCES)?;
        let sources = sources.into_iter().map(Frames::new).collect::<Result<_, _>>()?;
        // The other half is for pace and pitch.
        let style = style[..STYLE / 2].to_vec();
        Ok(Phrase { kokoro: self, style, steps: 0, seconds, speech: Frames::new(speech)?, sources })
    }

    fn run<const N: usize>(&self, inputs: Vec<(&str, ValueOrView)>, outputs: [&str; N]) -> Result<[Tensor; N], String> {
        let id = |name: &str| self.model.node_id(name).map_err(text);
        let inputs = inputs.into_iter().map(|(name, value)| Ok((id(name)?, value))).collect::<Result<_, String>>()?;
        let outputs = outputs.into_iter().map(id).collect::<Result<Vec<_>, _>>()?;
        let options = RunOptions::default().with_thread_pool(Some(self.threads.clone()));
        let values = self.model.run(inputs, &outputs, Some(options)).map_err(text)?;
        let tensors = values.into_iter().map(Value::try_into).collect::<Result<Vec<Tensor>, _>>().map_err(text)?;
        tensors.try_into().map_err(|_| "its graph gives too few results".to_owned())
    }
}

impl Phrase<'_> {
    /// How long it will sound.
    pub fn seconds(&self) -> f32 {
        self.seconds
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        PROGRESS[self.steps.min(PROGRESS.len() - 1)]
    }

    /// The last step gives the sound.
    pub fn step(&mut self) -> Result<Option<Vec<f32>>, String> {
        let (kokoro, [coarse, fine]) = (self.kokoro, &self.kokoro.stages);
        self.steps += 1;
        match self.steps {
            1 => {
                self.add_source(coarse)?;
                let [speech] = kokoro.run(vec![(graph::SHAPED[0], self.shaped(coarse).into())], [graph::SPEECH[1]])?;
                self.speech = Frames::new(speech)?;
            }
            2 => self.add_source(fine)?,
            _ => {
                let [sound] = kokoro.run(vec![(graph::SHAPED[1], self.shaped(fine).into())], [graph::SOUND])?;
                return Ok(Some(sound.into_data()));
            }
        }
        Ok(None)
    }

    fn add_source(&mut self, stage: &Stage) -> Result<(), String> {
        let source = self.sources.remove(0);
        if !stage.source.fits(&source) || source.shape() != self.speech.shape() {
            return Err("its stages do not fit".to_owned());
        }
        self.speech.add(&self.kokoro.threads.run(|| stage.source.apply(source, &self.style)));
        Ok(())
    }

    fn shaped(&self, stage: &Stage) -> NdTensor<f32, 3> {
        let apply = |block: &Block| self.kokoro.threads.run(|| block.apply(self.speech.clone(), &self.style));
        let mut sum = apply(&stage.blocks[0]);
        for block in &stage.blocks[1..] {
            sum.add(&apply(block));
        }
        sum.into_tensor(1.0 / stage.blocks.len() as f32)
    }
}

fn text(error: impl ToString) -> String {
    error.to_string()
}
