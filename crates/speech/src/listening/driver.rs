//! The listener's thread: gives the turn its frames and a clock, and carries out its effects.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant, SystemTime};

use crossbeam_channel::{Receiver, RecvError, never, select_biased};

use super::ending::EndingRules;
use super::passes::{Job, Outcome, Passes, Wanted};
use super::transcript::Window;
use super::turn::{Effect, Turn};
use super::{Hearing, Input, ListenSettings};
use crate::audio::{self, duration_of};
use crate::detector::{self, Detector, FRAME};
use crate::recognition::parakeet::Memory;
use crate::{Clip, Error, Language, RATE, Recognizer, Scheduler, Vocabulary, lexicon};

pub(super) struct Driver {
    turn: Turn,
    detector: Detector,
    passes: Passes,
    recognizer: Recognizer,
    /// Takes over between two utterances.
    next_recognizer: Option<Recognizer>,
    /// The open utterance's, and the sample at which its windows start.
    memory: Option<(usize, Memory)>,
    settings: ListenSettings,
    hints: Vec<String>,
    vocabulary: Option<Vocabulary>,
    muted: bool,
    recording: bool,
    allows_stalls: bool,
    waits_out_stalls: bool,
    /// Less than a frame, waiting for the rest.
    spare: Vec<f32>,
    /// How far the audio has run ahead of the clock.
    lead: Duration,
    last_arrival: Instant,
    /// When a frame of silence is made up, unless audio comes first.
    next_tick: Instant,
    meter: Meter,
    backlog: Arc<AtomicUsize>,
    tell: Box<dyn Fn(Hearing) + Send>,
}

impl Driver {
    pub fn new(
        recognizer: Recognizer,
        scheduler: Scheduler,
        settings: ListenSettings,
        backlog: Arc<AtomicUsize>,
        tell: Box<dyn Fn(Hearing) + Send>,
    ) -> Self {
        let closing_word = settings.closing_word.clone().filter(|word| !lexicon::plain(word).is_empty());
        let ending_rules = EndingRules { patience: settings.patience, closing_word, expecting_answer: false };
        let mut turn = Turn::new(ending_rules, recognizer.pace());
        turn.hears_intonation = recognizer.intonation().is_some();
        Self {
            turn,
            detector: Detector::new(settings.sensitivity),
            passes: Passes::new(scheduler),
            recognizer,
            next_recognizer: None,
            memory: None,
            settings,
            hints: Vec::new(),
            vocabulary: None,
            muted: false,
            recording: false,
            allows_stalls: false,
            waits_out_stalls: false,
            spare: Vec::new(),
            lead: Duration::ZERO,
            last_arrival: Instant::now(),
            next_tick: Instant::now(),
            meter: Meter::default(),
            backlog,
            tell,
        }
    }

    pub fn run(mut self, inputs: &Receiver<Input>) {
        loop {
            let outcome = self.passes.outcome().unwrap_or_else(never);
            let tick = if self.turn.is_open() { crossbeam_channel::at(self.next_tick) } else { never() };
            select_biased! {
                recv(outcome) -> outcome => self.take_outcome(outcome),
                recv(inputs) -> input => match input {
                    Ok(input) => self.take_input(input),
                    Err(RecvError) => return,
                },
                recv(tick) -> _ => {
                    self.next_tick += duration_of(FRAME, RATE);
                    if !self.allows_stalls {
                        self.turn.lose_audio();
                    }
                    if !self.waits_out_stalls {
                        self.step(&[], Instant::now());
                    }
                }
            }
        }
    }

    fn take_input(&mut self, input: Input) {
        match input {
            Input::Audio { samples, arrived } => self.take_audio(&samples, arrived),
            Input::Lost => self.turn.lose_audio(),
            Input::AllowStalls => self.allows_stalls = true,
            Input::WaitOutStalls => self.waits_out_stalls = true,
            Input::End => {
                self.finish();
                (self.tell)(Hearing::Ended);
            }
            Input::Muted(muted) => {
                self.muted = muted;
                if self.is_deaf() {
                    self.finish();
                }
            }
            Input::Held(held) => {
                if std::mem::replace(&mut self.turn.held, held) && !held {
                    self.finish();
                }
            }
            Input::Expecting(expecting) => self.turn.ending_rules.expecting_answer = expecting,
            Input::Recording(recording) => {
                self.recording = recording;
                self.turn.ending_rules.patience =
                    self.settings.patience.max(if recording { READING_PATIENCE } else { 0.0 });
            }
            Input::Language(language) => self.settings.language = language,
            Input::Sensitivity(sensitivity) => self.detector.sensitivity = sensitivity,
            Input::Recognizer(recognizer) => {
                self.next_recognizer = Some(recognizer);
                self.carry_out();
            }
            Input::Hints(hints) => self.hints = hints,
            Input::Vocabulary(vocabulary) => self.vocabulary = vocabulary,
            Input::Nothing => {}
        }
    }

    fn take_audio(&mut self, samples: &[f32], arrived: Instant) {
        if samples.is_empty() {
            return;
        }
        // Time is counted generously, so that neither a fast sound card nor one burst makes live audio seem recorded.
        let passed = arrived.saturating_duration_since(self.last_arrival).mul_f32(1.5);
        self.lead = (self.lead.saturating_sub(passed) + duration_of(samples.len(), RATE)).min(RECORDED * 2);
        self.last_arrival = arrived;
        if !self.is_deaf() {
            let mut pending = std::mem::take(&mut self.spare);
            pending.extend(samples);
            let (frames, spare) = pending.as_chunks::<FRAME>();
            for (index, frame) in frames.iter().enumerate() {
                let age = duration_of(pending.len() - index * FRAME, RATE).min(OLDEST);
                self.step(frame, arrived.checked_sub(age).unwrap_or(arrived));
            }
            self.spare = spare.to_vec();
        }
        self.backlog.fetch_sub(samples.len(), Ordering::Relaxed);
        self.next_tick = Instant::now() + STALL;
    }

    fn step(&mut self, samples: &[f32], began: Instant) {
        // A recording's pauses fly by. Its passes are waited for, as if they took no time, or its turns would merge.
        self.wait_while(|driver| driver.lead >= RECORDED || driver.turn.is_undecided());
        let frame = detector::padded(samples);
        let verdict = self.detector.judge(&frame);
        self.turn.frame(&frame, verdict, began);
        self.carry_out();
        if let Some(level) = self.meter.add(verdict.level) {
            (self.tell)(Hearing::Level(level));
        }
    }

    fn finish(&mut self) {
        let spare = std::mem::take(&mut self.spare);
        if !spare.is_empty() {
            self.step(&spare, self.last_arrival);
        }
        self.turn.finish();
        self.carry_out();
        self.wait_while(|driver| driver.turn.is_open());
        if std::mem::take(&mut self.meter).shown > 0.0 {
            (self.tell)(Hearing::Level(0.0));
        }
    }

    fn is_deaf(&self) -> bool {
        self.muted && !self.turn.held
    }

    fn wait_while(&mut self, condition: impl Fn(&Self) -> bool) {
        while let Some(outcome) = self.passes.outcome().filter(|_| condition(self)) {
            self.take_outcome(outcome.recv());
        }
    }

    fn take_outcome(&mut self, outcome: Result<Outcome, RecvError>) {
        self.passes.stop();
        match outcome {
            Ok(Outcome::Heard(heard, took)) => self.turn.heard(heard, took),
            Ok(Outcome::Judged(finished)) => self.turn.judged(finished),
            Ok(Outcome::Failed(error)) => self.turn.failed(error.to_string()),
            Err(RecvError) => self.turn.failed("recognition has stopped working. Restart sayso".to_owned()),
        }
        self.carry_out();
    }

    fn carry_out(&mut self) {
        self.passes.set_awaited(self.turn.is_awaited());
        while let Some(effect) = self.turn.next_effect() {
            match effect {
                Effect::Tell(hearing) => (self.tell)(hearing),
                Effect::Hear { samples, window } => self.start_pass(samples, window),
                Effect::Judge(samples) => {
                    self.passes.start(Job { recognizer: self.recognizer.clone(), samples, words: None })
                }
                Effect::Abandon => self.passes.stop(),
                Effect::Recorded(samples) => {
                    if self.recording {
                        (self.tell)(Hearing::Recorded(samples.clone()));
                    }
                    if let Some(Err(error)) = self.settings.keep_audio.as_deref().map(|folder| keep(folder, samples)) {
                        (self.tell)(Hearing::Trouble(error.to_string()));
                    }
                }
            }
        }
        if !self.turn.is_open() {
            self.memory = None;
            if let Some(next) = self.next_recognizer.take() {
                (self.turn.pace, self.turn.hears_intonation) = (next.pace(), next.intonation().is_some());
                self.recognizer = next;
            }
        }
    }

    fn start_pass(&mut self, samples: Vec<f32>, window: Window) {
        let memory = (self.turn.pace.remembers && !window.afresh).then(|| {
            self.memory.take_if(|(start, _)| *start != window.audio.start);
            self.memory.get_or_insert_with(|| (window.audio.start, Memory::default())).1.clone()
        });
        let words = Some(Wanted {
            window,
            language: self.settings.language,
            hints: self.all_hints(),
            vocabulary: self.vocabulary.clone(),
            may_answer: self.turn.ending_rules.expecting_answer,
            memory,
            asked: Instant::now(),
        });
        self.passes.start(Job { recognizer: self.recognizer.clone(), samples, words });
    }

    fn all_hints(&self) -> Vec<String> {
        let spoken = |language: &Language| self.settings.language.is_none_or(|chosen| chosen == *language);
        let languages = Language::ALL.into_iter().filter(spoken).filter(|_| self.turn.ending_rules.expecting_answer);
        let answers = languages.flat_map(|language| lexicon::of(language).answers).map(|&word| word.to_owned());
        answers.chain(self.settings.closing_word.clone()).chain(self.hints.iter().cloned()).collect()
    }
}

/// Enough for the breath between two sentences.
const READING_PATIENCE: f32 = 5.0;
/// Without audio for this long, the stream has stopped, and counts as silence.
const STALL: Duration = Duration::from_millis(400);
/// Audio this far ahead of the clock is a recording.
const RECORDED: Duration = Duration::from_secs(1);
/// A large chunk was not spoken over the time that it would take to play, but handed over at once.
const OLDEST: Duration = Duration::from_millis(250);

fn keep(folder: &Path, samples: Vec<f32>) -> Result<(), Error> {
    std::fs::create_dir_all(folder).map_err(|error| {
        Error::File(format!("cannot keep audio in {}: {error}. Choose another folder", folder.display()))
    })?;
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
    audio::write_wav(&folder.join(format!("{now}.wav")), &Clip { samples, rate: RATE })
}

/// The louder of every two frames, in twentieths of a scale from -60 dB to full.
#[derive(Default)]
struct Meter {
    first: Option<f32>,
    shown: f32,
}

impl Meter {
    fn add(&mut self, level: f32) -> Option<f32> {
        let Some(first) = self.first.take() else {
            self.first = Some(level);
            return None;
        };
        let scaled = ((1.0 + level.max(first).log10() / 3.0).clamp(0.0, 1.0) * 20.0).round() / 20.0;
        (std::mem::replace(&mut self.shown, scaled) != scaled).then_some(scaled)
    }
}
