//! The ways in which a room says things.

use std::time::Duration;

use super::Room;
use crate::effect::LineId;
use crate::event::Event;
use crate::input::{Playback, Trouble};
use crate::language::Sentence;
use crate::narrator::{Line, Role};
use crate::time::Time;

pub(super) type Slots<'a> = &'a [(&'a str, &'a str)];

impl Room {
    pub(super) fn text(&self, sentence: Sentence, slots: Slots) -> String {
        sentence.with(self.language, slots)
    }

    pub(super) fn line(&self, text: String, role: Role) -> Line {
        Line { text, role, turn: self.turn_id() }
    }

    /// Replies to the user at once, ahead of whatever is being read.
    pub(super) fn reply(&mut self, sentence: Sentence, slots: Slots) {
        self.reply_text(self.text(sentence, slots));
    }

    pub(super) fn reply_text(&mut self, text: String) {
        let line = self.line(text, Role::Notice);
        self.narrator.interject(line, self.now, &mut self.out);
    }

    /// A reply with something in it that the user may want repeated.
    pub(super) fn inform(&mut self, text: String) {
        self.recall.repeatable = vec![text.clone()];
        self.reply_text(text);
    }

    /// Says it in its turn.
    pub(super) fn tell(&mut self, sentence: Sentence, slots: Slots) {
        self.narrator.queue(self.line(self.text(sentence, slots), Role::Notice));
    }

    pub(super) fn read_out(&mut self, markdown: &str) {
        for sentence in crate::speakable::sentences(markdown, self.language) {
            self.narrator.queue(self.line(sentence, Role::Notice));
        }
    }

    pub(super) fn note(&mut self, sentence: Sentence, slots: Slots) {
        self.emit(Event::Note { text: self.text(sentence, slots) });
    }

    /// Speaks a failure, and shows it with details that are no use to the ear.
    pub(super) fn complain(&mut self, spoken: String, details: &[&str]) {
        let shown: Vec<_> =
            std::iter::once(spoken.as_str()).chain(details.iter().map(|detail| detail.trim())).collect();
        let message = shown.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n");
        self.emit(Event::Error { message });
        self.recall.repeatable = vec![spoken.clone()];
        let line = self.line(spoken, Role::Error);
        if self.questions.awaits_permission() { self.narrator.queue_next(line) } else { self.narrator.queue(line) }
    }

    pub(super) fn trouble(&mut self, trouble: Trouble) {
        match trouble {
            Trouble::SilentMicrophone => {
                let how = cfg!(target_os = "macos").then(|| self.text(Sentence::AllowMicrophoneOnMac, &[]));
                self.complain(self.text(Sentence::SilentMicrophone, &[]), &[&how.unwrap_or_default()]);
            }
            Trouble::DeviceLost(device) => self.complain(self.text(Sentence::DeviceLost, &[]), &[&device]),
            Trouble::DeviceRestored(device) => self.note(Sentence::DeviceRestored, &[("device", &device)]),
            Trouble::Unheard => self.reply(Sentence::Unheard, &[]),
            Trouble::TooLong(limit) => {
                self.told.owed_idle = true;
                self.complain(self.text(Sentence::TooLong, &[("limit", &limit.to_string())]), &[]);
            }
            Trouble::SpokeTooLong { minutes } => {
                self.ear.cut_after = Some(minutes);
                self.complain(self.text(Sentence::SpokeTooLong, &[("minutes", &minutes.to_string())]), &[]);
            }
            Trouble::Other(message) => self.complain(self.text(Sentence::SomethingWrong, &[]), &[&message]),
        }
    }

    pub(super) fn speak(&mut self, urgent_only: bool) {
        if !self.narrator.is_quiet() {
            self.note_spoke();
        }
        self.narrator.pump(urgent_only, self.language, self.now, &mut self.out);
        for mark in self.narrator.take_marks() {
            if let Some(open) = self.questions.open_mut().filter(|open| open.id == mark.question) {
                open.note(mark);
            }
        }
    }

    pub(super) fn played(&mut self, line: LineId, progress: Playback, at: Time) {
        self.note_spoke();
        match progress {
            Playback::Started => self.narrator.started(line, at, &mut self.out),
            Playback::Finished => self.narrator.finished(line, at),
            Playback::Failed(cause) => {
                if let Some(Line { text, role: Role::Notice | Role::Progress, .. }) = self.narrator.remove(line, at) {
                    self.emit(Event::Note { text });
                }
                // Shown only, since speaking it would fail in turn.
                if self.recall.voice_failure.replace(cause.clone()).as_ref() != Some(&cause) {
                    self.emit(Event::Error { message: self.text(Sentence::VoiceFailed, &[("cause", &cause)]) });
                }
            }
        }
    }

    fn note_spoke(&mut self) {
        self.attention.note_activity(self.now);
        if let Some(turn) = &mut self.turn {
            turn.quiet_since = self.now;
        }
    }

    /// Falls silent, keeping the rest for "go on".
    pub(super) fn hush(&mut self) {
        self.narrator.shelve(self.now, &mut self.out);
    }

    /// Falls silent, and keeps nothing for "go on".
    pub(super) fn drop_speech(&mut self) {
        self.hush();
        self.narrator.forget_shelf();
    }

    /// "A minute" or "3 days", in the largest unit that is still close to the truth.
    pub(super) fn span(&self, time: Duration) -> String {
        let seconds = time.as_secs() as usize;
        match seconds / 60 {
            0 => self.count(seconds, Sentence::OneSecond, Sentence::Seconds),
            minutes @ ..120 => self.count(minutes, Sentence::OneMinute, Sentence::Minutes),
            minutes @ ..2880 => self.text(Sentence::Hours, &[("count", &((minutes + 30) / 60).to_string())]),
            minutes => self.text(Sentence::Days, &[("count", &((minutes + 720) / 1440).to_string())]),
        }
    }

    /// "One request" or "3 requests".
    pub(super) fn count(&self, count: usize, one: Sentence, many: Sentence) -> String {
        self.text(if count == 1 { one } else { many }, &[("count", &count.to_string())])
    }
}
