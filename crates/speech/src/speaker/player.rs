//! The queue of lines and the place in it, with no threads.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::{Cue, PLAYER_RATE, Playback, Sound};
use crate::audio::{duration_of, energy, samples_in};
use crate::voice::SENTENCE_PAUSE;
use crate::{Cancel, Language, Priority};

const MAX_LINES: usize = 1000;
const MAX_CUES: usize = 2;
const FADE: usize = milliseconds(5);
/// Resuming goes back to the quietest moment between these, which is most likely a gap between words.
const BACK_UP_LEAST: usize = milliseconds(300);
const BACK_UP_MOST: usize = milliseconds(700);
/// Sound in hand below which more is needed at once, below which it is needed soon, and at which synthesis rests.
const STARVING: usize = milliseconds(400);
const LOW: usize = milliseconds(2000);
const PLENTY: usize = milliseconds(8000);

const fn milliseconds(count: u64) -> usize {
    samples_in(Duration::from_millis(count), PLAYER_RATE)
}

pub(super) struct Player {
    lines: VecDeque<QueuedLine>,
    cues: VecDeque<Cue>,
    /// Mixed over the lines: a cue, or the fading end of a line that was cut off.
    overlay: VecDeque<f32>,
    /// Each is sent once its time has come.
    events: VecDeque<(Instant, Playback)>,
    /// Samples of silence still owed before the next line.
    gap: usize,
    speed: f32,
    paused: bool,
    closed: bool,
}

/// A line to be synthesised. Once it is cancelled, its sound is no longer wanted.
#[derive(Clone)]
pub(super) struct Order {
    pub text: String,
    pub language: Language,
    pub speed: f32,
    /// A remark on progress, which is not worth a slow voice's time.
    pub hurried: bool,
    pub cancel: Cancel,
}

struct QueuedLine {
    id: u64,
    order: Order,
    /// Sound that is yet to play, after as much played sound as resuming may go back to.
    samples: VecDeque<f32>,
    position: usize,
    fade_in: usize,
    started: bool,
    complete: bool,
    failure: Option<String>,
}

impl Default for Player {
    fn default() -> Self {
        let (lines, cues, overlay, events) = Default::default();
        Self { lines, cues, overlay, events, gap: 0, speed: 1.0, paused: false, closed: false }
    }
}

/// What the speaker's owner asks for.
impl Player {
    pub fn add(&mut self, id: u64, text: &str, language: Language, hurried: bool) {
        if self.lines.len() >= MAX_LINES {
            return self.fail(id, format!("{MAX_LINES} sentences are already waiting to be spoken"));
        }
        let order = Order { text: text.to_owned(), language, speed: self.speed, hurried, cancel: Cancel::new() };
        self.lines.push_back(QueuedLine::new(id, order));
    }

    pub fn cancel(&mut self, id: u64) {
        if self.lines.front().is_some_and(|line| line.id == id) {
            self.fade_out();
        }
        self.lines.retain(|line| line.id != id);
        self.events.retain(|(_, event)| {
            let (Playback::Started { line, .. } | Playback::Finished { line, .. } | Playback::Failed { line, .. }) =
                event;
            *line != id
        });
    }

    pub fn pause(&mut self) {
        self.fade_out();
        (self.paused, self.gap) = (true, 0);
    }

    pub fn resume(&mut self) {
        if std::mem::take(&mut self.paused)
            && let Some(line) = self.lines.front_mut().filter(|line| line.started)
        {
            line.back_up();
        }
    }

    pub fn set_speed(&mut self, speed: f32) {
        self.speed = speed;
        for line in self.lines.iter_mut().filter(|line| !line.started && line.order.speed != speed) {
            *line = QueuedLine::new(line.id, Order { speed, cancel: Cancel::new(), ..line.order.clone() });
        }
    }

    pub fn cue(&mut self, cue: Cue) {
        if self.cues.len() < MAX_CUES && !self.cues.contains(&cue) {
            self.cues.push_back(cue);
        }
    }

    pub fn close(&mut self) {
        self.lines.clear();
        self.closed = true;
    }

    fn fade_out(&mut self) {
        let Some(line) = self.lines.front().filter(|line| line.started && !self.paused) else { return };
        self.overlay.resize(self.overlay.len().max(FADE), 0.0);
        let tail = line.samples.range(line.position..).zip((0..FADE).rev());
        for (mixed, (sample, left)) in self.overlay.iter_mut().zip(tail) {
            *mixed += sample * left as f32 / FADE as f32;
        }
    }

    fn fail(&mut self, line: u64, message: String) {
        self.events.push_back((Instant::now(), Playback::Failed { line, message }));
    }
}

/// What the synthesis thread asks for. It makes lines in order, so it is always at the first incomplete one.
impl Player {
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    pub fn order(&self) -> Option<Order> {
        self.lines.iter().find(|line| !line.complete).map(|line| line.order.clone())
    }

    pub fn append(&mut self, order: &Order, samples: &[f32]) {
        if let Some(line) = self.line_for(order) {
            line.samples.extend(samples);
        }
    }

    pub fn complete(&mut self, order: &Order, failure: Option<String>) {
        if let Some(line) = self.line_for(order) {
            (line.complete, line.failure) = (true, failure);
        }
    }

    /// A pause means that the user is speaking, and recognition needs the processor more.
    pub fn has_enough(&self) -> bool {
        self.in_hand() >= if self.paused { STARVING } else { PLENTY }
    }

    pub fn priority(&self) -> Priority {
        match self.in_hand() {
            _ if self.paused => Priority::Ahead,
            ..STARVING => Priority::Urgent,
            STARVING..LOW => Priority::Soon,
            _ => Priority::Ahead,
        }
    }

    fn line_for(&mut self, order: &Order) -> Option<&mut QueuedLine> {
        self.lines.iter_mut().find(|line| !line.complete).filter(|_| !order.cancel.is_cancelled())
    }

    pub fn in_hand(&self) -> usize {
        self.lines.iter().map(QueuedLine::unplayed).sum()
    }
}

/// What the outlet asks for.
impl Player {
    /// Whether playing would give a sound or an event.
    pub fn has_work(&self) -> bool {
        let line_is_ready = self.lines.front().is_some_and(|line| line.complete || line.unplayed() > 0);
        (line_is_ready && !self.paused) || !self.overlay.is_empty() || !self.cues.is_empty() || !self.events.is_empty()
    }

    /// Fills `frame`, whose first sample will be heard at `at`.
    pub fn play(&mut self, frame: &mut [f32], at: Instant, hold_ready_cue: bool) -> Sound {
        frame.fill(0.0);
        let spoke = !self.paused && self.play_lines(frame, at);
        if self.overlay.is_empty()
            && let Some(next) = self.cues.iter().position(|cue| !(hold_ready_cue && *cue == Cue::Ready))
        {
            self.overlay.extend(self.cues.remove(next).into_iter().flat_map(Cue::samples));
        }
        let mixed = self.overlay.len().min(frame.len());
        frame.iter_mut().zip(self.overlay.drain(..mixed)).for_each(|(sample, over)| *sample += over);
        match (spoke, mixed) {
            (true, _) => Sound::Speech,
            (false, 0) => Sound::Silence,
            (false, _) => Sound::Cue,
        }
    }

    pub fn next_event(&mut self, now: Instant) -> Option<Playback> {
        self.events.pop_front_if(|(due, _)| *due <= now).map(|(_, event)| event)
    }

    pub fn fail_all(&mut self, message: &str) {
        for line in std::mem::take(&mut self.lines) {
            self.fail(line.id, message.to_owned());
        }
        self.cues.clear();
        self.overlay.clear();
    }

    fn play_lines(&mut self, frame: &mut [f32], start: Instant) -> bool {
        let time = |offset| start + duration_of(offset, PLAYER_RATE);
        let (mut filled, mut spoke) = (0, false);
        loop {
            let silence = self.gap.min(frame.len() - filled);
            self.gap -= silence;
            filled += silence;
            let Some(line) = self.lines.front_mut().filter(|_| filled < frame.len()) else { return spoke };

            let count = line.play(&mut frame[filled..]);
            let finished = line.complete && line.unplayed() == 0;
            if !line.started && (count > 0 || (finished && line.failure.is_none())) {
                line.started = true;
                self.events.push_back((time(filled), Playback::Started { line: line.id, at: time(filled) }));
            }
            filled += count;
            spoke |= count > 0;
            if !finished {
                return spoke;
            }
            let end = match line.failure.take() {
                Some(message) => Playback::Failed { line: line.id, message },
                None => Playback::Finished { line: line.id, at: time(filled) },
            };
            self.events.push_back((time(filled), end));
            if !line.samples.is_empty() {
                self.gap = samples_in(SENTENCE_PAUSE, PLAYER_RATE);
            }
            self.lines.pop_front();
        }
    }
}

impl QueuedLine {
    fn new(id: u64, order: Order) -> Self {
        let samples = VecDeque::new();
        Self { id, order, samples, position: 0, fade_in: 0, started: false, complete: false, failure: None }
    }

    fn unplayed(&self) -> usize {
        self.samples.len() - self.position
    }

    fn play(&mut self, frame: &mut [f32]) -> usize {
        let count = self.unplayed().min(frame.len());
        for (out, sample) in frame.iter_mut().zip(self.samples.range(self.position..)) {
            *out = sample * (1.0 - self.fade_in as f32 / FADE as f32);
            self.fade_in = self.fade_in.saturating_sub(1);
        }
        self.position += count;
        self.forget(self.position.saturating_sub(BACK_UP_MOST));
        count
    }

    /// Never goes back past the last place it resumed from, so a noisy room cannot make a line run backwards.
    fn back_up(&mut self) {
        let candidates = &self.samples.make_contiguous()[..self.position.saturating_sub(BACK_UP_LEAST)];
        let window = milliseconds(20);
        let loudness = candidates.chunks_exact(window).map(energy).enumerate();
        let quietest = loudness.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index * window);
        self.forget(quietest);
        (self.position, self.fade_in) = (0, FADE);
    }

    fn forget(&mut self, played: usize) {
        self.samples.drain(..played);
        self.position -= played;
    }
}

impl Drop for QueuedLine {
    fn drop(&mut self) {
        self.order.cancel.cancel();
    }
}
