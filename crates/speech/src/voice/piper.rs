//! Piper voices, run by rten.
//!
//! The model has three stages: the text encoder makes frames, the flow reshapes them, and the vocoder turns them into
//! samples. The last two are most of the work and only look a little to each side, so they run a stretch at a time.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use rten::{Model, NodeId, RunOptions, ThreadPool, ValueOrView};
use rten_tensor::prelude::*;
use rten_tensor::{NdTensor, Tensor};

use super::espeak::Phonemizer;
use super::piper_files::{self, Description};
use super::{Chunks, Voice, threads, unusable};
use crate::{Error, Models};

/// Frames on each side of a stretch that make it come out the same as in a whole run.
const FLOW_CONTEXT: usize = 32;
const VOCODER_CONTEXT: usize = 12;
/// Stretches double from the first size, for early sound, to the last, which wastes little on context.
const FIRST_STRETCH: usize = 16;
const LONGEST_STRETCH: usize = 80;

/// Shaped [1, channels, time].
type Frames = NdTensor<f32, 3>;

pub(super) struct Piper {
    path: PathBuf,
    model: Model,
    description: Description,
    phonemizer: Phonemizer,
    threads: Arc<ThreadPool>,
    /// None for a graph that we do not know how to cut: it runs whole.
    cuts: Option<Cuts>,
}

/// The values that pass between the stages.
#[derive(Clone, Copy)]
struct Cuts {
    flow_input: NodeId,
    flow_mask: NodeId,
    vocoder_input: NodeId,
}

impl Cuts {
    fn find(model: &Model) -> Option<Self> {
        Some(Self {
            flow_input: model.find_node("/Add_output_0")?,
            flow_mask: model.find_node("/Cast_2_output_0")?,
            vocoder_input: model.find_node("/Mul_7_output_0")?,
        })
    }
}

impl Piper {
    pub fn load(models: &Models, name: &str) -> Result<Self, Error> {
        let (path, description) = piper_files::find(models, name)?;
        let model = Model::load_file(&path).map_err(|error| unusable(&path, error))?;
        let mut piper = Self {
            phonemizer: Phonemizer::new(&description.espeak.voice),
            threads: Arc::new(ThreadPool::with_num_threads(threads())),
            cuts: Cuts::find(&model),
            path,
            model,
            description,
        };
        if piper.warm_up().is_err() {
            piper.cuts = None;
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

    /// Writes one stretch of `encoded`, after the flow, into `flowed`.
    fn flow(&self, cuts: Cuts, encoded: &Frames, flowed: &mut Frames, stretch: Range<usize>) -> Result<(), Error> {
        let (wide, input) = with_context(encoded, &stretch, FLOW_CONTEXT);
        let (shape, mask) = (input.shape(), Frames::full([1, 1, wide.len()], 1.0));
        let inputs = vec![(cuts.flow_input, input.into()), (cuts.flow_mask, mask.into())];
        let output = self.frames(self.run(inputs, cuts.vocoder_input)?)?;
        if output.shape() != shape {
            return Err(unusable(&self.path, "its stages do not fit"));
        }
        let inner = stretch.start - wide.start..stretch.end - wide.start;
        flowed.slice_mut((.., .., stretch)).copy_from(&output.slice((.., .., inner)));
        Ok(())
    }

    fn vocode(&self, cuts: Cuts, flowed: &Frames, stretch: Range<usize>) -> Result<Vec<f32>, Error> {
        let (wide, input) = with_context(flowed, &stretch, VOCODER_CONTEXT);
        let samples = self.run(vec![(cuts.vocoder_input, input.into())], self.output()?)?.into_data();
        let at = |frame: usize| (frame - wide.start) * (samples.len() / wide.len());
        Ok(samples[at(stretch.start)..at(stretch.end)].to_vec())
    }

    fn frames(&self, tensor: Tensor<f32>) -> Result<Frames, Error> {
        tensor.try_into().map_err(|error| unusable(&self.path, error))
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
        Ok(Box::new(Synthesis { piper: self, ids, speed, progress: None }))
    }
}

struct Synthesis<'a> {
    piper: &'a Piper,
    /// Taken by the first step.
    ids: Vec<i32>,
    speed: f32,
    progress: Option<Progress>,
}

/// How far the frames of one phrase have come.
struct Progress {
    encoded: Frames,
    flowed: Frames,
    flowed_to: usize,
    vocoded_to: usize,
}

impl Synthesis<'_> {
    fn step(&mut self) -> Result<Option<Vec<f32>>, Error> {
        let (piper, ids) = (self.piper, std::mem::take(&mut self.ids));
        if !ids.is_empty() {
            let Some(cuts) = piper.cuts else {
                return Ok(Some(piper.run_text(&ids, self.speed, piper.output()?)?.into_data()));
            };
            let encoded = piper.frames(piper.run_text(&ids, self.speed, cuts.flow_input)?)?;
            self.progress =
                Some(Progress { flowed: Frames::zeros(encoded.shape()), encoded, flowed_to: 0, vocoded_to: 0 });
        }
        piper.cuts.zip(self.progress.as_mut()).map_or(Ok(None), |(cuts, progress)| progress.advance(piper, cuts))
    }
}

impl Progress {
    fn advance(&mut self, piper: &Piper, cuts: Cuts) -> Result<Option<Vec<f32>>, Error> {
        let (start, total) = (self.vocoded_to, self.encoded.size(2));
        let end = (start + (start + FIRST_STRETCH).min(LONGEST_STRETCH)).min(total);
        if start == end {
            return Ok(None);
        }
        if self.flowed_to < (end + VOCODER_CONTEXT).min(total) {
            // Its context is dear, so once there is sound in hand it runs a stretch ahead.
            let flow_end = (end + VOCODER_CONTEXT + start.min(LONGEST_STRETCH)).min(total);
            piper.flow(cuts, &self.encoded, &mut self.flowed, self.flowed_to..flow_end)?;
            self.flowed_to = flow_end;
        }
        self.vocoded_to = end;
        piper.vocode(cuts, &self.flowed, start..end).map(Some)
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

fn with_context(frames: &Frames, stretch: &Range<usize>, context: usize) -> (Range<usize>, Frames) {
    let wide = stretch.start.saturating_sub(context)..(stretch.end + context).min(frames.size(2));
    (wide.clone(), frames.slice((.., .., wide)).to_tensor())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stretches_join_into_the_sound_of_a_whole_run() {
        let models = Models::new(std::env::var_os("SAYSO_MODELS").map(PathBuf::from), |_| {}).unwrap();
        let mut piper = Piper::load(&models, "en_US-ljspeech-medium").unwrap();
        (piper.description.inference.noise_scale, piper.description.inference.noise_w) = (0.0, 0.0);
        let chunks = |piper: &Piper| -> Vec<Vec<f32>> {
            piper.speak("The parser was changed and all of its tests pass.", 1.0).unwrap().map(Result::unwrap).collect()
        };
        let stretches = chunks(&piper);
        piper.cuts = None;
        let whole = chunks(&piper).concat();

        assert!(stretches.len() > 4);
        assert_eq!(stretches.concat().len(), whole.len());
        assert!(stretches.iter().flatten().zip(&whole).all(|(a, b)| (a - b).abs() < 1e-3));
    }
}
