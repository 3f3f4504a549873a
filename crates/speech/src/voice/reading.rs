//! One text, on its way through a voice a step at a time.

use std::time::Duration;

use super::text::{self, Phrase};
use super::trim::Trim;
use super::{Chunks, Clip, Voice};
use crate::Error;

/// Amplified peaks are rounded off from here up, since cutting them would rasp.
const KNEE: f32 = 0.7;
/// Sound in hand that lasts, on a busy machine, for one more step and for the built-in voice's first sound.
const RESERVE: Duration = Duration::from_millis(1000);

/// How much sound is waiting to be played.
pub(crate) type InHand<'a> = &'a dyn Fn() -> Duration;

pub(crate) struct Reading<'a> {
    /// `None` if another program makes the sound.
    voice: Option<&'a dyn Voice>,
    rate: u32,
    speed: f32,
    volume: f32,
    phrases: std::vec::IntoIter<Phrase>,
    current: Option<(Chunks<'a>, Trim)>,
    /// For as long as it may give way: what the listener has in hand, and the sound that is kept back.
    held: Option<(InHand<'a>, Vec<f32>)>,
}

impl<'a> Reading<'a> {
    pub(super) fn by(voice: &'a dyn Voice, text: &str, speed: f32, volume: f32) -> Self {
        let phrases = if voice.streams() { text::phrases(text) } else { text::short_phrases(text) }.into_iter();
        Self { voice: Some(voice), rate: voice.rate(), speed, volume, phrases, current: None, held: None }
    }

    /// A sentence that has begun to sound is finished, so its sound is kept back until it is whole or needed. If it is
    /// needed and its voice is behind, it fails, in time for another voice to say it.
    pub(super) fn giving_way(self, in_hand: Option<InHand<'a>>) -> Self {
        let may_fall_behind = self.voice.is_some_and(|voice| !voice.streams());
        Self { held: in_hand.filter(|_| may_fall_behind).map(|in_hand| (in_hand, Vec::new())), ..self }
    }

    pub(super) fn of(chunks: Chunks<'a>, rate: u32, volume: f32) -> Self {
        let current = Some((chunks, Trim::new(rate, Duration::ZERO)));
        Self { voice: None, rate, speed: 1.0, volume, phrases: Vec::new().into_iter(), current, held: None }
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
        samples.iter_mut().for_each(|sample| *sample = amplified(*sample, self.volume));
        self.released(samples)
    }

    fn released(&mut self, samples: Vec<f32>) -> Result<Vec<f32>, Error> {
        let Some((in_hand, held)) = &mut self.held else { return Ok(samples) };
        let is_whole = self.phrases.len() == 0 && (self.current.is_none() || !samples.is_empty());
        held.extend(samples);
        let is_needed = in_hand() <= RESERVE;
        if !is_whole && is_needed && self.voice.is_some_and(Voice::is_behind) {
            return Err(Error::Voice("it fell behind".to_owned()));
        }
        let released = self.held.take_if(|(_, held)| (is_whole || is_needed) && !held.is_empty());
        Ok(released.map(|(_, held)| held).unwrap_or_default())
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
