//! Piper voices, run by rten.
//!
//! Most of the work is the vocoder, which turns frames into samples and only looks a few frames to each side. So the
//! graph is run up to the vocoder's input, and the vocoder on a stretch of frames at a time.

use std::fmt::Display;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use rten::{Model, NodeId, RunOptions, ThreadPool, ValueOrView};
use rten_tensor::prelude::*;
use rten_tensor::{NdTensor, Tensor};

use super::espeak::Phonemizer;
use super::piper_files::{self, Description};
use super::{Chunks, Voice};
use crate::{Error, Models};

const VOCODER_INPUT: &str = "/Mul_7_output_0";
/// Frames on each side of a stretch that make its samples the same as in a whole run.
const CONTEXT: usize = 12;
/// Stretches double from the first size, for early sound, to the last, which wastes little on context.
const FIRST_STRETCH: usize = 20;
const LONGEST_STRETCH: usize = 80;

pub(super) struct Piper {
    path: PathBuf,
    model: Model,
    description: Description,
    phonemizer: Phonemizer,
    threads: Arc<ThreadPool>,
    /// None for a graph that we do not know how to cut: it runs whole.
    vocoder_input: Option<NodeId>,
}

impl Piper {
    pub fn load(models: &Models, name: &str) -> Result<Self, Error> {
        let (path, description) = piper_files::find(models, name)?;
        let model = Model::load_file(&path).map_err(|error| unusable(&path, error))?;
        // Half the cores at most: the rest belong to the agent's builds.
        let threads = thread::available_parallelism().map_or(1, |cores| (cores.get() / 2).clamp(1, 4));
        let mut piper = Self {
            phonemizer: Phonemizer::new(&description.espeak.voice),
            threads: Arc::new(ThreadPool::with_num_threads(threads)),
            vocoder_input: model.find_node(VOCODER_INPUT),
            path,
            model,
            description,
        };
        if piper.warm_up().is_err() {
            piper.vocoder_input = None;
            piper.warm_up()?;
        }
        Ok(piper)
    }

    fn warm_up(&self) -> Result<(), Error> {
        self.speak("a", 1.0)?.next().transpose().map(drop)
    }

    /// Runs the graph from the text up to `output`.
    fn run_text(&self, ids: &[i32], speed: f32, output: NodeId) -> Result<Tensor<f32>, Error> {
        let tuning = &self.description.inference;
        let scales = [tuning.noise_scale, tuning.length_scale / speed, tuning.noise_w];
        let inputs = [
            ("input", NdTensor::from_data([1, ids.len()], ids.to_vec()).into()),
            ("input_lengths", NdTensor::from([ids.len() as i32]).into()),
            ("scales", NdTensor::from(scales).into()),
        ];
        self.run(inputs.into_iter().filter_map(|(name, value)| self.named(name, value)).collect(), output)
    }

    fn vocode(&self, input: NodeId, frames: &NdTensor<f32, 3>, stretch: Range<usize>) -> Result<Vec<f32>, Error> {
        let wide = stretch.start.saturating_sub(CONTEXT)..(stretch.end + CONTEXT).min(frames.size(2));
        let slice = frames.slice((.., .., wide.clone())).to_tensor();
        let samples = self.run(vec![(input, slice.into())], self.output()?)?.into_data();
        let at = |frame: usize| (frame - wide.start) * (samples.len() / wide.len());
        Ok(samples[at(stretch.start)..at(stretch.end)].to_vec())
    }

    fn run(&self, mut inputs: Vec<(NodeId, ValueOrView)>, output: NodeId) -> Result<Tensor<f32>, Error> {
        // A model of several speakers uses its first.
        inputs.extend(self.named("sid", NdTensor::from([0]).into()));
        let options = RunOptions::default().with_thread_pool(Some(self.threads.clone()));
        let [value] = self.model.run_n(inputs, [output], Some(options)).map_err(|error| unusable(&self.path, error))?;
        value.try_into().map_err(|error| unusable(&self.path, error))
    }

    fn named<'a>(&self, name: &str, value: ValueOrView<'a>) -> Option<(NodeId, ValueOrView<'a>)> {
        Some((self.model.find_node(name)?, value))
    }

    fn output(&self) -> Result<NodeId, Error> {
        self.model.output_ids().first().copied().ok_or_else(|| unusable(&self.path, "it has no output"))
    }
}

impl Voice for Piper {
    fn rate(&self) -> u32 {
        self.description.audio.sample_rate
    }

    fn speak(&self, phrase: &str, speed: f32) -> Result<Chunks<'_>, Error> {
        let symbols =
            if self.description.reads_letters() { phrase.to_lowercase() } else { self.phonemizer.phonemes(phrase)? };
        let ids = self.description.ids(&symbols);
        Ok(Box::new(Synthesis { piper: self, ids, speed, frames: None, done: 0, stretch: FIRST_STRETCH }))
    }
}

struct Synthesis<'a> {
    piper: &'a Piper,
    /// Taken by the first step.
    ids: Vec<i32>,
    speed: f32,
    frames: Option<NdTensor<f32, 3>>,
    done: usize,
    stretch: usize,
}

impl Synthesis<'_> {
    fn step(&mut self) -> Result<Option<Vec<f32>>, Error> {
        let (piper, ids) = (self.piper, std::mem::take(&mut self.ids));
        if !ids.is_empty() {
            let Some(vocoder_input) = piper.vocoder_input else {
                return Ok(Some(piper.run_text(&ids, self.speed, piper.output()?)?.into_data()));
            };
            let frames = piper.run_text(&ids, self.speed, vocoder_input)?;
            self.frames = Some(frames.try_into().map_err(|error| unusable(&piper.path, error))?);
        }
        let (Some(input), Some(frames)) = (piper.vocoder_input, &self.frames) else { return Ok(None) };
        let stretch = self.done..(self.done + self.stretch).min(frames.size(2));
        (self.done, self.stretch) = (stretch.end, (self.stretch * 2).min(LONGEST_STRETCH));
        if stretch.is_empty() { Ok(None) } else { piper.vocode(input, frames, stretch).map(Some) }
    }
}

impl Iterator for Synthesis<'_> {
    type Item = Result<Vec<f32>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.step().transpose()
    }
}

impl Drop for Synthesis<'_> {
    fn drop(&mut self) {
        self.piper.phonemizer.restock();
    }
}

fn unusable(path: &std::path::Path, problem: impl Display) -> Error {
    Error::Voice(format!(
        "cannot run the voice {}: {problem}. Choose another voice, or delete the file if it is damaged",
        path.display()
    ))
}
