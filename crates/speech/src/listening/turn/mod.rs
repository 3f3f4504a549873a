//! When an utterance begins, when its audio is heard, and when it ends.
//!
//! A state machine: frames and the results of passes go in, effects come out. Its only time is the audio's own.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::Hearing;
use super::ending::EndingRules;
use super::transcript::Window;
use super::utterance::{SoundSays, Utterance};
use crate::detector::{FRAME, Sound, Verdict, millis};
use crate::recognition::{Heard, Pace};
use crate::{Intonation, RATE};

#[derive(Debug)]
pub(super) struct Turn {
    pub ending_rules: EndingRules,
    pub pace: Pace,
    /// There is a model that tells by the sound whether a turn is over.
    pub hears_intonation: bool,
    /// Push-to-talk: no silence ends the utterance.
    pub held: bool,
    /// The last frames that no utterance has taken. The detector is always a little late for a word's first sound.
    lead_in: VecDeque<[f32; FRAME]>,
    open: Option<Utterance>,
    /// The silence since the last word of the last request, while there is no other.
    since_final: Option<usize>,
    /// The last pause at which this speaker was cut off. It fades with each turn since.
    habit: usize,
    /// Speech that begins within this much more audio may be the rest of something that was not heard with it.
    after_break: usize,
    effects: VecDeque<Effect>,
}

#[derive(Debug)]
pub(super) enum Effect {
    Tell(Hearing),
    /// Start a pass, and answer with [`Turn::heard`] or [`Turn::failed`]. One runs at a time.
    Hear {
        samples: Vec<f32>,
        window: Window,
    },
    /// Answer with [`Turn::judged`], unless a pass is started first.
    Judge(Vec<f32>),
    /// Drop the pass, and do not answer for it.
    Abandon,
    /// The audio of the `Final` that follows, with its long pauses shortened.
    Recorded(Vec<f32>),
}

impl Turn {
    pub fn new(ending_rules: EndingRules, pace: Pace) -> Self {
        Self {
            ending_rules,
            pace,
            hears_intonation: false,
            held: false,
            lead_in: VecDeque::new(),
            open: None,
            since_final: None,
            habit: 0,
            after_break: 0,
            effects: VecDeque::new(),
        }
    }

    /// `began` is when the frame's first sample was spoken. It is only copied into events.
    pub fn frame(&mut self, samples: &[f32; FRAME], verdict: Verdict, began: Instant) {
        if self.open.is_none() && verdict.sound == Sound::Voice {
            // Going on so soon shows that the last turn was ended too early. This one must not be.
            self.habit = self.habit.max(self.since_final.take().filter(|&pause| pause < GOING_ON).unwrap_or(0));
            // Whisper mishears a word that begins with the very first sample, as one can after push-to-talk.
            while self.lead_in.len() < LEAD_IN / FRAME {
                self.lead_in.push_front([0.0; FRAME]);
            }
            self.open.insert(Utterance::new(began, self.habit)).is_broken = self.after_break > 0;
            self.effects.push_back(Effect::Tell(Hearing::Started { at: began }));
        }
        self.after_break = self.after_break.saturating_sub(FRAME);
        let Some(open) = &mut self.open else {
            self.since_final = self.since_final.map(|silence| silence.saturating_add(FRAME));
            return self.set_aside(samples);
        };
        if verdict.sound == Sound::Voice || verdict.sound == Sound::Faint && open.silence < PAUSE_KEPT {
            open.tape.extend(self.lead_in.drain(..).flatten());
            open.add_voice(samples, verdict, began);
        } else {
            open.silence += FRAME;
            if open.silence <= PAUSE_KEPT {
                open.tape.extend(samples);
            } else {
                self.set_aside(samples);
            }
        }
        self.advance();
    }

    pub fn heard(&mut self, heard: Heard, took: Duration) {
        let Some(open) = &mut self.open else { return };
        let Some(window) = open.pass.take() else { return };
        let before = open.transcript.text();
        open.transcript.accept(&window, heard);
        (open.recognition, open.failure) = (took, None);
        let text = open.transcript.text();
        if text != before {
            self.effects.push_back(Effect::Tell(Hearing::Partial(text)));
        }
        self.advance();
    }

    pub fn failed(&mut self, message: String) {
        let Some(open) = &mut self.open else { return };
        let Some(window) = open.pass.take() else { return };
        // A window ends only so far past what has been heard, so the same one would be tried for ever.
        let is_repeat = open.failure.as_ref().is_some_and(|(end, _)| *end >= window.audio.end);
        open.failure = Some((if is_repeat { open.tape.len() } else { window.audio.end }, message));
        self.advance();
    }

    /// The chance that the sound has ended the turn.
    pub fn judged(&mut self, finished: Option<f32>) {
        if let Some(open) = self.open.as_mut().filter(|open| open.sound == SoundSays::Awaited) {
            open.sound = SoundSays::Finished(finished);
            self.advance();
        }
    }

    /// Sound is missing at this point.
    pub fn lose_audio(&mut self) {
        self.after_break = AFTER_BREAK;
        if let Some(open) = &mut self.open {
            open.is_broken = true;
        }
    }

    /// Ends the utterance as soon as all of it has been heard.
    pub fn finish(&mut self) {
        self.lead_in.clear();
        if let Some(open) = &mut self.open {
            open.finishing = true;
            self.advance();
        }
    }

    pub fn next_effect(&mut self) -> Option<Effect> {
        self.effects.pop_front()
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Whether the speaker may have finished, so that the running pass is what they wait for.
    pub fn is_awaited(&self) -> bool {
        self.open.as_ref().is_some_and(|open| open.has_paused(self.pace))
    }

    /// Whether the next frame must wait for the running pass, without which it is not known whose frame it is.
    pub fn is_undecided(&self) -> bool {
        self.open.as_ref().is_some_and(|open| open.pass.is_some() && (open.finishing || open.silence >= UNDECIDED))
    }

    fn set_aside(&mut self, samples: &[f32; FRAME]) {
        if self.lead_in.len() == LEAD_IN / FRAME {
            self.lead_in.pop_front();
        }
        self.lead_in.push_back(*samples);
    }

    fn advance(&mut self) {
        let Some(open) = &mut self.open else { return };
        let at_limit = open.tape.len() >= LONGEST + if open.has_paused(self.pace) { 0 } else { LIMIT_GRACE };
        // A sound that passes for a voice but yields no words must not hold the turn open.
        open.finishing |= at_limit || !self.held && open.transcript.wordless() >= WORDLESS;

        if let Some(window) = open.next_window(self.pace) {
            if open.pass.replace(window.clone()).is_some() {
                self.effects.push_back(Effect::Abandon);
            }
            self.effects.push_back(Effect::Hear { samples: open.tape[window.audio.clone()].to_vec(), window });
        }
        if open.pass.is_some() || !open.has_paused(self.pace) {
            return;
        }
        let (text, manner) = (open.transcript.text(), open.manner());
        if open.finishing || !self.held && open.silence >= millis(self.ending_rules.wait_after(&text, manner)) {
            return self.close(at_limit);
        }
        let is_due =
            self.hears_intonation && !self.held && open.sound == SoundSays::NotAsked && open.silence >= JUDGED_AT;
        if is_due && self.ending_rules.heeds_sound(&text, manner) {
            open.sound = SoundSays::Awaited;
            self.effects
                .push_back(Effect::Judge(open.tape[open.tape.len().saturating_sub(Intonation::HEARD)..].to_vec()));
        }
    }

    fn close(&mut self, at_limit: bool) {
        let Some(open) = self.open.take() else { return };
        let is_whole = open.is_whole();
        let Utterance { transcript, tape, failure, silence, began, ended, recognition, .. } = open;
        if at_limit {
            self.lose_audio();
        }
        let text = self.ending_rules.finished(&transcript.text()).to_owned();
        match (failure, transcript.language()) {
            // Half a request can mean the opposite of the whole, so it is shown but not acted on.
            (Some((_, message)), _) => {
                let lost = if text.is_empty() { String::new() } else { format!(". Only this was heard: {text}") };
                self.effects.extend([Hearing::Trouble(message + &lost), Hearing::Discarded].map(Effect::Tell));
            }
            (None, Some(language)) if !text.is_empty() => {
                (self.since_final, self.habit) = (Some(silence), self.habit * 3 / 4);
                self.effects.push_back(Effect::Recorded(tape));
                let mended = transcript.mended(&text);
                self.effects.push_back(Effect::Tell(Hearing::Final {
                    text,
                    mended,
                    is_whole,
                    language,
                    began,
                    ended,
                    recognition,
                }));
                if at_limit {
                    let minutes = LONGEST / RATE as usize / 60;
                    self.effects.push_back(Effect::Tell(Hearing::AtLimit { minutes }));
                }
            }
            (None, _) => self.effects.push_back(Effect::Tell(Hearing::Discarded)),
        }
    }
}

const LEAD_IN: usize = millis(320);
/// The rest of a longer pause is left out, since the encoder would be as slow over it as over speech.
const PAUSE_KEPT: usize = millis(256);
/// Speech that resumes sooner than this, and before its first part has been heard, simply continues it.
const UNDECIDED: usize = millis(1000);
/// Smart Turn was trained with about this much silence after the words.
const JUDGED_AT: usize = millis(192);
/// Speech that begins this soon after a request's last word is the rest of it.
const GOING_ON: usize = millis(1400);
const AFTER_BREAK: usize = millis(500);
const WORDLESS: usize = millis(4000);
const LONGEST: usize = millis(5 * 60 * 1000);
/// How long a gap to cut at is waited for, once the limit is reached.
const LIMIT_GRACE: usize = millis(15_000);

#[cfg(test)]
mod tests;
