//! One line on its way through an outside engine: a passage at a time, each passed on as its sound arrives.

use std::sync::atomic::Ordering;
use std::time::Instant;

use super::stretch::Stretch;
use super::{Halt, MAX_AUDIO, Outside, Patience, RATE, Reply};
use crate::audio::{Arriving, duration_of};
use crate::voice::text::Phrase;
use crate::voice::trim::Trim;

/// An engine that takes this much longer to send a sound than the sound lasts is next waited for.
const TOO_SLOW: f32 = 1.2;

pub(super) struct Saying<'a> {
    outside: &'a Outside,
    passages: std::vec::IntoIter<Phrase>,
    speed: f32,
    patience: Patience,
    current: Option<Passage>,
}

struct Passage {
    reply: Reply,
    decoder: Arriving,
    stretch: Stretch,
    trim: Trim,
    /// When the first sound came, and how many samples have.
    heard: Option<(Instant, usize)>,
    /// Not yet passed on.
    held: Vec<f32>,
}

impl<'a> Saying<'a> {
    pub fn new(outside: &'a Outside, passages: Vec<Phrase>, speed: f32, patience: Patience) -> Self {
        Self { outside, passages: passages.into_iter(), speed, patience, current: None }
    }

    fn advance(&mut self) -> Result<Option<Vec<f32>>, Halt> {
        let Some(mut passage) = self.current.take().map(Ok).or_else(|| self.begin()).transpose()? else {
            return Ok(None);
        };
        match self.patience.receive(&passage.reply)? {
            Some(Ok(bytes)) => {
                passage.take(bytes)?;
                let is_held = self.outside.is_slow.load(Ordering::Relaxed);
                let sound = if is_held { Vec::new() } else { std::mem::take(&mut passage.held) };
                self.current = Some(passage);
                if self.patience.cancel.is_cancelled() { Err(Halt::Cancelled) } else { Ok(Some(sound)) }
            }
            // If both limits have passed, ours is the one to report.
            Some(Err(cause)) => self.patience.check().and(Err(Halt::Failed(cause))),
            None => {
                self.outside.is_slow.store(passage.is_slow(), Ordering::Relaxed);
                passage.finish().map(Some)
            }
        }
    }

    fn begin(&mut self) -> Option<Result<Passage, Halt>> {
        let Phrase { text, pause } = self.passages.next()?;
        let speeds = &self.outside.engine.speeds;
        let its_speed = self.speed.clamp(*speeds.start(), *speeds.end());
        self.patience = self.patience.renewed();
        Some(self.outside.ask(&text, its_speed, &self.patience).map(|reply| Passage {
            reply,
            decoder: Arriving::new(RATE),
            stretch: Stretch::new(self.speed / its_speed),
            trim: Trim::new(RATE, pause),
            heard: None,
            held: Vec::new(),
        }))
    }
}

impl Iterator for Saying<'_> {
    type Item = Result<Vec<f32>, Halt>;

    fn next(&mut self) -> Option<Self::Item> {
        let step = self.advance().map_err(|halt| match halt {
            Halt::Failed(cause) => Halt::Failed(self.outside.without_secrets(&cause)),
            Halt::Cancelled => Halt::Cancelled,
        });
        step.transpose()
    }
}

impl Passage {
    fn take(&mut self, bytes: Vec<u8>) -> Result<(), Halt> {
        if (self.decoder.received() + bytes.len()) as u64 > MAX_AUDIO {
            return Err(Halt::Failed(format!("gave over {} MiB for one sentence", MAX_AUDIO >> 20)));
        }
        let sound = self.trim.push(&self.stretch.push(&self.decoder.push(&bytes)));
        if !sound.is_empty() {
            self.heard.get_or_insert((Instant::now(), 0)).1 += sound.len();
            self.held.extend(sound);
        }
        Ok(())
    }

    fn is_slow(&self) -> bool {
        self.heard.is_some_and(|(since, samples)| since.elapsed() > duration_of(samples, RATE).mul_f32(TOO_SLOW))
    }

    fn finish(mut self) -> Result<Vec<f32>, Halt> {
        let rest = self.decoder.finish().map_err(|what| Halt::Failed(format!("gave {what}")))?;
        let rest = self.trim.push(&[self.stretch.push(&rest), self.stretch.finish()].concat());
        if rest.is_empty() && self.heard.is_none() {
            return Err(Halt::Failed("gave only silence".to_owned()));
        }
        Ok([self.held, rest, self.trim.finish()].concat())
    }
}
