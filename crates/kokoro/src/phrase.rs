//! One phrase on its way through the model, in short steps between which other work may run.

use std::collections::HashMap;
use std::mem::take;

use rten::{RunOptions, Value};
use rten_tensor::prelude::*;
use rten_tensor::{NdTensor, Tensor};

use crate::frames::Frames;
use crate::{Kokoro, STYLE, graph, spectrum, text};

// Shares of a phrase's time, as measured on one x86 machine: up to each halt, each stage's blocks, and what follows them.
const HALTS: [f32; 5] = [0.09, 0.05, 0.03, 0.04, 0.06];
const BLOCKS: [[f32; 4]; 2] = [[0.06, 0.035, 0.06, 0.085], [0.14, 0.065, 0.1, 0.135]];
const ENDS: [f32; 2] = [0.03, 0.02];
pub(crate) const WIDEST_LAYER: f32 = BLOCKS[1][3] / 6.0;

pub struct Phrase<'a> {
    kokoro: &'a Kokoro,
    /// The next is the last. Each has its share of the time.
    steps: Vec<(Step, f32)>,
    progress: f32,
    seconds: f32,
    style: Vec<f32>,
    /// What the graph has been given, and what it has worked out.
    values: HashMap<&'static str, Value>,
    speech: Frames,
    /// What the present block has made, and the sum of those before it.
    branch: Frames,
    sum: Frames,
}

#[derive(Clone, Copy)]
enum Step {
    Halt(usize),
    Pair { stage: usize, block: usize, pair: usize },
    End { stage: usize },
}

impl<'a> Phrase<'a> {
    pub(crate) fn new(kokoro: &'a Kokoro, ids: &[i32], style: &[f32; STYLE], speed: f32) -> Self {
        let mut steps = Vec::from_iter((0..).map(Step::Halt).zip(HALTS));
        for (stage, blocks) in BLOCKS.into_iter().enumerate() {
            for (block, share) in blocks.into_iter().enumerate() {
                steps.extend((0..3).map(|pair| (Step::Pair { stage, block, pair }, share / 3.0)));
            }
            steps.push((Step::End { stage }, ENDS[stage]));
        }
        steps.reverse();
        let values = HashMap::from([
            ("input_ids", NdTensor::from_data([1, ids.len() + 2], [&[0], ids, &[0]].concat()).into()),
            ("style", NdTensor::from_data([1, STYLE], style.to_vec()).into()),
            ("speed", NdTensor::from([speed]).into()),
        ]);
        // The other half is for pace and pitch.
        let style = style[..STYLE / 2].to_vec();
        let (speech, branch, sum) = Default::default();
        Self { kokoro, steps, progress: 0.0, seconds: 0.0, style, values, speech, branch, sum }
    }

    /// How many seconds of sound the steps so far are worth.
    pub fn seconds_made(&self) -> f32 {
        self.seconds * self.progress
    }

    /// The last step gives the sound.
    pub fn step(&mut self) -> Result<Option<Vec<f32>>, String> {
        let (step, share) = self.steps.pop().ok_or("its phrase is over")?;
        self.progress += share;
        match step {
            Step::Halt(index) => self.halt(index)?,
            Step::Pair { stage, block, pair } => self.pair(stage, block, pair)?,
            Step::End { stage } => {
                self.values.insert(graph::SHAPED[stage], take(&mut self.sum).into_tensor(1.0 / 3.0).into());
                self.run(&[[graph::SPEECH[1], graph::SOUND][stage]])?;
                self.values.remove(graph::SHAPED[stage]);
            }
        }
        self.steps.is_empty().then(|| self.take(graph::SOUND).map(Tensor::into_data)).transpose()
    }

    fn halt(&mut self, index: usize) -> Result<(), String> {
        self.run(graph::HALTS[index])?;
        if index == 0 {
            self.seconds = self.values[graph::ALIGNMENT].shape().last().map_or(0.0, |frames| *frames as f32 / 40.0);
        }
        if index + 1 == HALTS.len() {
            let harmonics = self.take(graph::HARMONICS)?.into_data();
            self.values.insert(graph::SPECTRUM, spectrum::of(&harmonics).into());
            self.run(&graph::SOURCES)?;
        }
        Ok(())
    }

    fn pair(&mut self, stage: usize, block: usize, pair: usize) -> Result<(), String> {
        match (block, pair) {
            (0, 0) => {
                self.speech = Frames::new(self.take(graph::SPEECH[stage])?)?;
                self.branch = Frames::new(self.take(graph::SOURCES[stage])?)?;
                self.sum = Frames::silence(self.speech.shape());
            }
            (_, 0) => self.branch.values.clone_from(&self.speech.values),
            _ => {}
        }
        let ([first, second], shape) = (&self.kokoro.stages[stage][block][pair], self.speech.shape());
        if self.branch.shape() != shape || [first.channels(), second.channels()] != [shape.1; 2] {
            return Err("its stages do not fit".to_owned());
        }
        self.kokoro.threads.run(|| {
            let mut between = Frames::silence(shape);
            first.add_to(&mut between, &self.branch, &self.style);
            second.add_to(&mut self.branch, &between, &self.style);
        });
        match (block, pair) {
            (0, 2) => self.speech.add(&self.branch),
            (_, 2) => self.sum.add(&self.branch),
            _ => {}
        }
        Ok(())
    }

    /// Takes the graph from the values that are known to `outputs`.
    fn run(&mut self, outputs: &[&'static str]) -> Result<(), String> {
        let Kokoro { model, threads, .. } = self.kokoro;
        let id = |name: &str| model.node_id(name).map_err(text);
        let inputs = self.values.iter().map(|(name, value)| Ok((id(name)?, value.into())));
        let inputs = inputs.collect::<Result<_, String>>()?;
        let ids = outputs.iter().map(|name| id(name)).collect::<Result<Vec<_>, _>>()?;
        let options = RunOptions::default().with_thread_pool(Some(threads.clone()));
        let values = model.run(inputs, &ids, Some(options)).map_err(text)?;
        self.values.extend(outputs.iter().copied().zip(values));
        Ok(())
    }

    fn take(&mut self, name: &str) -> Result<Tensor, String> {
        self.values.remove(name).ok_or("its graph gives too few results")?.try_into().map_err(text)
    }
}
