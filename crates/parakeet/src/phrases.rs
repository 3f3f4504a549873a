//! The chance that some frames say a given phrase and nothing else, summed over every way to align the two.

use std::collections::HashMap;
use std::sync::Arc;

use crate::Model;
use crate::decoder::{self, CHANCES, Context, DURATIONS};
use crate::math::log_sum;
use crate::tokens::{BLANK, Token};

pub struct Scorer<'a> {
    model: &'a Model,
    frames: &'a [f32],
    /// By the tokens so far, which the spellings of a phrase largely share.
    steps: HashMap<Vec<Token>, Step>,
}

struct Step {
    context: Arc<Context>,
    /// The decoder's, for each frame.
    chances: Vec<f32>,
    /// The log probability of standing at each frame with these tokens written. The last is for past the end.
    reached: Vec<f32>,
}

impl<'a> Scorer<'a> {
    pub fn new(model: &'a Model, frames: &'a [f32]) -> Self {
        Self { model, frames, steps: HashMap::new() }
    }

    /// As a logarithm, with or without a capital and a closing mark. That of no words is the chance of silence.
    pub fn chance(&mut self, phrase: &str) -> f32 {
        let phrase = phrase.trim_end_matches(['.', '?', '!', ',']);
        let Some(first) = phrase.chars().next() else { return self.exactly(&[]) };
        let mut total = f32::NEG_INFINITY;
        for initial in [first.to_ascii_uppercase()]
            .into_iter()
            .chain(first.is_ascii_alphabetic().then(|| first.to_ascii_lowercase()))
        {
            for mark in ["", ".", "?", "!"] {
                if let Some(tokens) = self.model.tokens.of(&format!("{initial}{}{mark}", &phrase[first.len_utf8()..])) {
                    total = log_sum(total, self.exactly(&tokens));
                }
            }
        }
        total
    }

    fn exactly(&mut self, tokens: &[Token]) -> f32 {
        let end = self.frames.len() / decoder::WIDTH;
        for length in 0..=tokens.len() {
            if self.steps.contains_key(&tokens[..length]) {
                continue;
            }
            let mut reached = vec![f32::NEG_INFINITY; end + 1];
            let context = if let Some((&token, earlier)) = tokens[..length].split_last() {
                let before = &self.steps[earlier];
                for (frame, chances) in before.chances.chunks(CHANCES).enumerate() {
                    spread(&mut reached, frame, before.reached[frame], chances, token);
                }
                if reached.iter().all(|chance| *chance < HOPELESS) {
                    return f32::NEG_INFINITY;
                }
                self.model.decoder.advance(&[(&before.context, token)]).remove(0)
            } else {
                reached[0] = 0.0;
                self.model.decoder.start()
            };
            let pairs = self.frames.chunks(decoder::WIDTH).map(|frame| (frame, &*context));
            let chances = self.model.decoder.chances(pairs, &self.model.tokens);
            for (frame, chances) in chances.chunks(CHANCES).enumerate() {
                let so_far = reached[frame];
                spread(&mut reached, frame, so_far, chances, BLANK);
            }
            self.steps.insert(tokens[..length].to_vec(), Step { context, chances, reached });
        }
        self.steps[tokens].reached[end]
    }
}

/// A spelling that has become this unlikely is not followed further.
const HOPELESS: f32 = -16.0;

/// Adds the chance of writing `token` at `frame` to each frame that it may last until.
fn spread(reached: &mut [f32], frame: usize, so_far: f32, chances: &[f32], token: Token) {
    for duration in 0..DURATIONS {
        let next = (frame + duration.max(usize::from(token == BLANK))).min(reached.len() - 1);
        reached[next] = log_sum(reached[next], so_far + chances[token] + chances[BLANK + 1 + duration]);
    }
}
