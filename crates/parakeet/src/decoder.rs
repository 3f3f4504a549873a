//! Given a frame and the tokens so far: the chance of each next token, and of how many frames it lasts.

use std::io;
use std::sync::Arc;

use rayon::prelude::*;
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{LogSoftmax, Sigmoid, Tanh};

use crate::linear::Linear;
use crate::math::{ROWS_PER_JOB, add_scaled, add_to_rows, relu};
use crate::tokens::{BLANK, Token, Tokens};
use crate::weights::{Quantised, Weights};

pub const WIDTH: usize = 640;
/// A token lasts from 0 to 4 frames.
pub const DURATIONS: usize = 5;
/// The log probabilities of the tokens, the blank last, and then of the durations.
pub const CHANCES: usize = BLANK + 1 + DURATIONS;

pub struct Decoder {
    embedding: Quantised,
    layers: [Lstm; 2],
    out: (Linear, Vec<f32>),
    joint: (Linear, Vec<f32>),
}

/// What the decoder makes of the tokens so far.
#[derive(Clone)]
pub struct Context {
    hidden: [[f32; WIDTH]; 2],
    cells: [[f32; WIDTH]; 2],
    out: [f32; WIDTH],
}

struct Lstm {
    input: Linear,
    hidden: Linear,
    bias: Vec<f32>,
}

impl Decoder {
    pub fn load(weights: &Weights) -> io::Result<Self> {
        let layer = |number: usize| {
            let name = |part| format!("decoder.lstm.{part}_l{number}");
            let mut bias = weights.floats(&name("bias_ih"), 4 * WIDTH)?;
            add_scaled(&mut bias, &weights.floats(&name("bias_hh"), 4 * WIDTH)?, 1.0);
            let linear = |part| Linear::load(weights, &name(part), WIDTH, 4 * WIDTH);
            io::Result::Ok(Lstm { input: linear("weight_ih")?, hidden: linear("weight_hh")?, bias })
        };
        let biased = |name: &str, outputs| {
            let linear = Linear::load(weights, &format!("{name}.weight"), WIDTH, outputs)?;
            io::Result::Ok((linear, weights.floats(&format!("{name}.bias"), outputs)?))
        };
        Ok(Self {
            embedding: weights.quantised("decoder.embedding.weight", BLANK + 1, WIDTH)?,
            layers: [layer(0)?, layer(1)?],
            out: biased("decoder.decoder_projector", WIDTH)?,
            joint: biased("joint.head", CHANCES)?,
        })
    }

    /// The context before any token.
    pub fn start(&self) -> Arc<Context> {
        let empty = Context { hidden: [[0.0; WIDTH]; 2], cells: [[0.0; WIDTH]; 2], out: [0.0; WIDTH] };
        self.advance(&[(&empty, BLANK)]).remove(0)
    }

    /// Each context after its token. A few at once take no longer than one.
    pub fn advance(&self, steps: &[(&Context, Token)]) -> Vec<Arc<Context>> {
        let mut contexts = Vec::from_iter(steps.iter().map(|(context, _)| Context::clone(context)));
        let mut inputs = Vec::from_iter(steps.iter().flat_map(|&(_, token)| {
            let scale = self.embedding.scales[token];
            self.embedding.rows[token * WIDTH..][..WIDTH].iter().map(move |&weight| f32::from(weight) * scale)
        }));
        for (number, layer) in self.layers.iter().enumerate() {
            let hidden =
                |contexts: &[Context]| Vec::from_iter(contexts.iter().flat_map(|context| context.hidden[number]));
            let mut gates = layer.input.apply(&inputs);
            add_scaled(&mut gates, &layer.hidden.apply(&hidden(&contexts)), 1.0);
            add_to_rows(&mut gates, &layer.bias);
            for (context, gates) in contexts.iter_mut().zip(gates.chunks_mut(4 * WIDTH)) {
                context.hidden[number] = remember(&mut context.cells[number], gates);
            }
            inputs = hidden(&contexts);
        }
        let (linear, bias) = &self.out;
        let mut outs = linear.apply(&inputs);
        add_to_rows(&mut outs, bias);
        contexts
            .into_iter()
            .zip(outs.as_chunks().0)
            .map(|(context, &out)| Arc::new(Context { out, ..context }))
            .collect()
    }

    /// A row of [`CHANCES`] for each pair of a frame and a context.
    pub fn chances<'a>(&self, pairs: impl Iterator<Item = (&'a [f32], &'a Context)>, tokens: &Tokens) -> Vec<f32> {
        let mut sums =
            Vec::from_iter(pairs.flat_map(|(frame, context)| frame.iter().zip(&context.out).map(|(a, b)| a + b)));
        relu(&mut sums);
        let (linear, bias) = &self.joint;
        let mut chances = linear.apply(&sums);
        chances.par_chunks_mut(CHANCES).with_min_len(ROWS_PER_JOB).for_each(|row| {
            add_scaled(row, bias, 1.0);
            for &token in &tokens.unwanted {
                row[token] = NEVER;
            }
            let (tokens, durations) = row.split_at_mut(BLANK + 1);
            LogSoftmax::new_mut(tokens).dispatch();
            LogSoftmax::new_mut(durations).dispatch();
        });
        chances
    }
}

/// Far below any logit, and finite so that the softmax stays so.
const NEVER: f32 = -1e4;

/// Updates an LSTM's cells and gives its output. The gates are input, forget, candidate and output.
fn remember(cells: &mut [f32; WIDTH], gates: &mut [f32]) -> [f32; WIDTH] {
    Sigmoid {}.map_mut(&mut gates[..2 * WIDTH]);
    Tanh {}.map_mut(&mut gates[2 * WIDTH..3 * WIDTH]);
    Sigmoid {}.map_mut(&mut gates[3 * WIDTH..]);
    *cells = std::array::from_fn(|at| gates[WIDTH + at] * cells[at] + gates[at] * gates[2 * WIDTH + at]);
    let mut out = *cells;
    Tanh {}.map_mut(&mut out);
    std::array::from_fn(|at| out[at] * gates[3 * WIDTH + at])
}
