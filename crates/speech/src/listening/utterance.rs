//! The utterance that is being spoken: its audio, and which part of it should be heard next.

use std::time::{Duration, Instant};

use super::ending::Manner;
use super::transcript::{Transcript, Window};
use crate::RATE;
use crate::audio::duration_of;
use crate::detector::{FRAME, Verdict, millis};
use crate::recognition::Pace;

/// Lengths and places are in samples.
#[derive(Debug)]
pub(super) struct Utterance {
    pub tape: Vec<f32>,
    pub transcript: Transcript,
    pub pass: Option<Window>,
    /// If the last pass failed, how far it is no use trying again, and why.
    pub failure: Option<(usize, String)>,
    voice: usize,
    voice_end: usize,
    /// For each frame of voice, where it ends and whether it was clear.
    voiced: Vec<(usize, bool)>,
    /// Where each stretch of voice after a silence begins, and how much voice came before it.
    onsets: Vec<(usize, usize)>,
    /// Some of its sound never arrived, or went to another utterance.
    pub is_broken: bool,
    pub silence: usize,
    usual_level: f32,
    longest_pause: usize,
    /// A pause that this speaker made in earlier turns without being done.
    habit: usize,
    pub sound: SoundSays,
    /// The end of the last frame that was much quieter than those before, as between two words.
    dip: usize,
    /// The last frame was louder than those before, so its syllable is not over.
    swelling: bool,
    pub finishing: bool,
    pub began: Instant,
    pub ended: Instant,
    pub recognition: Duration,
}

/// Whether the turn is over, by the sound of the words before this pause.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum SoundSays {
    NotAsked,
    Awaited,
    Finished(Option<f32>),
}

impl Utterance {
    pub fn new(began: Instant, habit: usize) -> Self {
        Self {
            tape: Vec::new(),
            transcript: Transcript::default(),
            pass: None,
            failure: None,
            voice: 0,
            voice_end: 0,
            voiced: Vec::new(),
            onsets: Vec::new(),
            is_broken: false,
            silence: 0,
            usual_level: 0.0,
            longest_pause: 0,
            habit,
            sound: SoundSays::NotAsked,
            dip: 0,
            swelling: false,
            finishing: false,
            began,
            ended: began,
            recognition: Duration::ZERO,
        }
    }

    pub fn add_voice(&mut self, samples: &[f32; FRAME], Verdict { level, is_clear, .. }: Verdict, began: Instant) {
        if self.silence >= TRUE_PAUSE && self.pass.is_none() && self.transcript.heard_to() >= self.voice_end {
            self.transcript.pause();
        }
        self.sound = SoundSays::NotAsked;
        self.longest_pause = self.longest_pause.max(self.silence);
        if self.silence > 0 {
            self.dip = self.tape.len();
            self.onsets.push((self.tape.len(), self.voice));
        }
        self.tape.extend(samples);
        (self.voice, self.voice_end, self.silence) = (self.voice + FRAME, self.tape.len(), 0);
        self.voiced.push((self.tape.len(), is_clear));
        if level < self.usual_level * 0.4 {
            self.dip = self.tape.len();
        }
        self.swelling = level > self.usual_level;
        self.usual_level += (level - self.usual_level) * 0.1;
        self.ended = began + duration_of(FRAME, RATE);
    }

    pub fn manner(&self) -> Manner {
        Manner {
            doubt: self.transcript.doubt(),
            spoken: self.tape.len() / millis(1),
            pause: self.longest_pause.max(self.habit) / millis(1),
            sounds_finished: if let SoundSays::Finished(chance) = self.sound { chance } else { None },
        }
    }

    /// Whether the text can be all that was said. A recogniser that stops early does not say so, but the sound does.
    pub fn is_whole(&self) -> bool {
        let after_last_word = self.onsets.iter().find(|(at, _)| *at >= self.transcript.grew_at());
        let wordless = after_last_word.map_or(0, |(_, before)| self.voice - before);
        let letters = self.transcript.letters();
        let slowest = DRAWL + letters.min(ANSWER) * ANSWER_LETTER + letters.saturating_sub(ANSWER) * SLOWEST_LETTER;
        !self.is_broken && self.transcript.is_whole() && wordless < SHORTEST_WORD && self.voice <= slowest
    }

    pub fn has_paused(&self, pace: Pace) -> bool {
        self.finishing || self.silence >= pace.gap
    }

    /// The pass that should start now, in place of any that is running.
    pub fn next_window(&self, pace: Pace) -> Option<Window> {
        let mut window = self.due_window(pace)?;
        let voiced = &self.voiced[self.voiced.partition_point(|(end, _)| *end <= window.audio.start)..];
        window.clarity = voiced.iter().filter(|(_, is_clear)| *is_clear).count() as f32 / voiced.len().max(1) as f32;
        Some(window)
    }

    fn due_window(&self, pace: Pace) -> Option<Window> {
        let settled = self.failure.as_ref().map_or(self.transcript.heard_to(), |(end, _)| *end);
        let covered = self.pass.as_ref().map_or(settled, |window| window.audio.end);
        if self.voice < LEAST_VOICE || self.voice_end <= covered {
            return None;
        }
        if self.has_paused(pace) {
            // A running pass is left to finish only if it spares the last one a longer window.
            let window = self.transcript.window(self.tape.len(), pace);
            let work = if pace.remembers { window.audio.end - self.transcript.heard_to() } else { window.audio.len() };
            return (self.pass.is_none() || work <= pace.window).then_some(window);
        }
        // The encoder cannot be interrupted, so a pass begun as the voice fades could hold up the one that counts.
        // One begun as a syllable swells is through its encoder by the time that the next gap is certain.
        if self.pass.is_some() || self.silence > 0 || !self.swelling {
            return None;
        }
        let end = if self.dip >= covered + pace.step { self.dip } else { self.tape.len() };
        (self.dip >= covered + pace.step || end >= covered + pace.step * 4 / 3).then(|| {
            let mut window = self.transcript.window(end, pace);
            window.revisited = if end + pace.step * 4 / 3 <= pace.window { usize::MAX } else { CUT_WORDS };
            window
        })
    }
}

/// A window that ends within speech garbles its last words. An early one is heard again whole.
const CUT_WORDS: usize = 2;
/// Less voice than this is a click.
const LEAST_VOICE: usize = millis(96);
const SHORTEST_WORD: usize = millis(192);
/// Words take no longer than this for each letter, and this much more in all. The first letters, which could be an
/// approval that has lost its tail, get less time than those of someone who thinks aloud or spells.
const ANSWER: usize = 12;
const ANSWER_LETTER: usize = millis(90);
const SLOWEST_LETTER: usize = millis(220);
const DRAWL: usize = millis(600);
/// Longer than the closure of a "t".
const TRUE_PAUSE: usize = millis(288);
