//! Lets input through only around the user's voice.
//!
//! While closed it holds the latest input back. On opening it hands all of that over at once, so the soft start of a
//! word is kept and the word is no later for it.

use std::collections::VecDeque;

use super::blocks;
use super::canceller::BLOCK;

const LOOK_BACK: usize = blocks(200);
/// Keeps the soft end of a word.
const HOLD: usize = blocks(160);

#[derive(Default)]
pub(super) struct Gate {
    /// Each block, and whether it may pass even if the gate stays closed.
    held: VecDeque<([f32; BLOCK], bool)>,
    open_left: usize,
}

impl Gate {
    pub fn is_open(&self) -> bool {
        self.open_left > 0
    }

    pub fn open(&mut self) {
        self.open_left = HOLD;
    }

    /// What is held has turned out to be our own voice.
    pub fn silence_held(&mut self) {
        self.held.iter_mut().for_each(|(block, _)| block.fill(0.0));
    }

    pub fn pass(&mut self, block: [f32; BLOCK], harmless: bool, output: &mut Vec<f32>) {
        self.held.push_back((block, harmless));
        if self.is_open() {
            self.open_left -= 1;
            self.flush(output);
        }
        while let Some(&(block, harmless)) = self.held.front()
            && (harmless || self.held.len() > LOOK_BACK)
        {
            output.extend(if harmless { block } else { [0.0; BLOCK] });
            self.held.pop_front();
        }
    }

    pub fn flush(&mut self, output: &mut Vec<f32>) {
        output.extend(self.held.drain(..).flat_map(|(block, _)| block));
    }
}
