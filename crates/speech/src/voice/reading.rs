//! One text, on its way through a voice a step at a time.

use std::time::Duration;

use super::text::{self, Phrase};
use super::trim::Trim;
use super::{Chunks, Clip, Voice};
use crate::Error;

/// Amplified peaks are rounded off from here up, since cutting them would rasp.
const KNEE: f32 = 0.7;

pub(crate) struct Reading<'a> {
    /// `None` if another program makes the sound.
    voice: Option<&'a dyn Voice>,
    rate: u32,
    speed: f32,
    volume: f32,
    phrases: std::vec::IntoIter<Phrase>,
    current: Option<(Chunks<'a>, Trim)>,
    may_give_way: bool,
}

impl<'a> Reading<'a> {
    pub(super) fn by(voice: &'a dyn Voice, text: &str, speed: f32, volume: f32) -> Self {
        let phrases = if voice.streams() { text::phrases(text) } else { text::short_phrases(text) }.into_iter();
        Self { voice: Some(voice), rate: voice.rate(), speed, volume, phrases, current: None, may_give_way: false }
    }

    /// It fails if its voice falls behind before any of it has sounded. A sentence that has begun is finished.
    pub(super) fn giving_way(self, may_give_way: bool) -> Self {
        Self { may_give_way, ..self }
    }

    pub(super) fn of(chunks: Chunks<'a>, rate: u32, volume: f32) -> Self {
        let current = Some((chunks, Trim::new(rate, Duration::ZERO)));
        Self { voice: None, rate, speed: 1.0, volume, phrases: Vec::new().into_iter(), current, may_give_way: false }
    }

    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// Otherwise its steps only wait, and need no turn on the processor.
    pub fn is_computed(&self) -> bool {
        self.voice.is_some()
    }

    /// Whether there is a step left. May wait for another program.
    pub fn prepare(&mut self) -> Result<bool, Error> {
        if self.current.is_none()
            && let Some((voice, phrase)) = self.voice.zip(self.phrases.next())
        {
            let pause = if self.phrases.len() == 0 { Default::default() } else { phrase.pause.div_f32(self.speed) };
            self.current = Some((voice.speak(&phrase.text, self.speed)?, Trim::new(self.rate, pause)));
        }
        Ok(self.current.is_some())
    }

    /// Computes the next stretch of sound, which may be empty.
    pub fn step(&mut self) -> Result<Vec<f32>, Error> {
        let Some((chunks, trim)) = &mut self.current else { return Ok(Vec::new()) };
        let mut samples = match chunks.next() {
            Some(chunk) => trim.push(&chunk?),
            None => self.current.take().map(|(_, trim)| trim.finish()).unwrap_or_default(),
        };
        self.may_give_way &= samples.is_empty();
        if self.may_give_way && self.voice.is_some_and(Voice::is_behind) {
            return Err(Error::Voice("it fell behind".to_owned()));
        }
        samples.iter_mut().for_each(|sample| *sample = amplified(*sample, self.volume));
        Ok(samples)
    }

    pub(super) fn into_clip(mut self) -> Result<Clip, Error> {
        let mut clip = Clip { samples: Vec::new(), rate: self.rate };
        while self.prepare()? {
            clip.samples.extend(self.step()?);
        }
        Ok(clip)
    }
}

fn amplified(sample: f32, volume: f32) -> f32 {
    let (level, headroom) = (sample.abs() * volume, 1.0 - KNEE);
    if volume <= 1.0 || level <= KNEE {
        return sample * volume;
    }
    (KNEE + headroom * ((level - KNEE) / headroom).tanh()).copysign(sample)
}
