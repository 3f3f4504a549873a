//! Changes the pace of speech and not its pitch, for an engine that has no such setting.
//!
//! Short pieces are faded into each other. Each is taken from near where the new pace puts it, at the spot that best
//! carries on the wave of the last.

/// A piece adds 15 ms, and is looked for 7 ms to each side: together a period of the lowest voice.
const HOP: usize = super::RATE as usize * 15 / 1000;
const REACH: usize = super::RATE as usize * 7 / 1000;

pub(super) struct Stretch {
    speed: f32,
    input: Vec<f32>,
    pieces: usize,
    /// Where the last piece would have gone on.
    sequel: usize,
}

impl Stretch {
    pub fn new(speed: f32) -> Self {
        Self { speed, input: Vec::new(), pieces: 0, sequel: 0 }
    }

    pub fn push(&mut self, samples: &[f32]) -> Vec<f32> {
        if self.speed == 1.0 {
            return samples.to_vec();
        }
        self.input.extend(samples);
        let mut output = Vec::new();
        loop {
            let due = ((self.pieces * HOP) as f32 * self.speed) as usize;
            if (due + REACH).max(self.sequel) + HOP > self.input.len() {
                return output;
            }
            let piece = |start: usize| &self.input[start..start + HOP];
            let likeness = |start: usize| {
                let pairs = piece(start).iter().zip(piece(self.sequel)).step_by(2);
                let (product, power) = pairs.fold((0.0, 1e-9_f32), |sum, (a, b)| (sum.0 + a * b, sum.1 + a * a));
                product / power.sqrt()
            };
            let spots = (due.saturating_sub(REACH)..=due + REACH).map(|start| (likeness(start), start));
            let start = spots.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(due, |(_, start)| start);
            let fading = piece(self.sequel).iter().zip(piece(start)).enumerate();
            output.extend(fading.map(|(at, (old, new))| old + (new - old) * at as f32 / HOP as f32));
            (self.pieces, self.sequel) = (self.pieces + 1, start + HOP);
        }
    }

    pub fn finish(self) -> Vec<f32> {
        self.input[self.sequel..].to_vec()
    }
}
