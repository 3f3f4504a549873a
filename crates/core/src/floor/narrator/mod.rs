//! Decides what is spoken next, and knows what was really heard.

mod announcements;
mod endings;
mod passages;
mod played;

use std::collections::VecDeque;
use std::time::Duration;

use self::played::Played;
use crate::agent::TurnId;
use crate::effect::{Effect, LineId, SpeechOrder};
use crate::event::{Event, Source};
use crate::grammar::is_echo;
use crate::input::Utterance;
use crate::language::Language;
use crate::question::{Owner, QuestionId};
use crate::speakable::{Pronunciations, aloud, without_secrets};
use crate::time::Time;

/// Lines with the voice at once: the one playing, and the next being made.
const AHEAD: usize = 2;

#[derive(Debug, Clone)]
pub(crate) struct SpokenLine {
    pub text: String,
    pub role: Role,
    pub author: Author,
}

/// Whose line it is, and the turn that its event is filed under.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Author {
    pub owner: Owner,
    pub turn: Option<TurnId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Notice,
    /// A notice that nothing waits for.
    Filler,
    /// A remark on how the work is going.
    Progress,
    Error,
    Plan,
    /// A passage is the agent's text between two uses of a tool.
    Answer {
        passage: u64,
    },
    /// How another task than the focus has fared.
    Announcement {
        is_error: bool,
    },
    /// "There is more."
    Offer,
    /// `states_action` marks the line that must have been heard before a spoken answer counts.
    Question {
        id: QuestionId,
        states_action: bool,
    },
}

/// A line of a question began or finished playing.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Mark {
    pub question: QuestionId,
    pub finished: bool,
    pub states_action: bool,
    pub at: Time,
}

#[derive(Debug)]
struct Sent {
    id: LineId,
    line: SpokenLine,
    /// What the voice was given for it.
    words: String,
    urgent: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Narrator {
    /// Without a voice, a line counts as played the moment its turn comes.
    voiced: bool,
    pronunciations: Pronunciations,
    next_id: u64,
    urgent: VecDeque<SpokenLine>,
    waiting: VecDeque<SpokenLine>,
    sent: VecDeque<Sent>,
    /// The unspoken rest of the passage, which "go on" takes up.
    shelf: Vec<SpokenLine>,
    shelving: bool,
    /// The unspoken rest of earlier turns' answers, which "go on" takes up after that.
    earlier: Vec<SpokenLine>,
    /// The user had been offered it, and has not answered.
    earlier_is_owed: bool,
    /// They wait for a quiet moment.
    announcements: VecDeque<SpokenLine>,
    passage: u64,
    passage_open: bool,
    breath_used: Duration,
    /// The last sentence was a heading or the like, after which no breath ends.
    leads_on: bool,
    /// The user has skipped to the end of an answer that is still being written.
    awaits_ending: bool,
    paused: bool,
    played: Played,
    marks: Vec<Mark>,
    offered: bool,
}

impl Narrator {
    pub fn new(voiced: bool, first_id: u64, pronunciations: Pronunciations) -> Self {
        Self { voiced, pronunciations, next_id: first_id, ..Self::default() }
    }

    /// Returns whether the word had a way of its own before.
    pub fn pronounce(&mut self, written: &str, spoken: Option<&str>) -> bool {
        self.pronunciations.set(written, spoken)
    }

    /// Lines that the old voice held begin again with the new one.
    pub fn change_voice(&mut self, voiced: bool, now: Time, out: &mut Vec<Effect>) {
        self.recall(now, out);
        self.played = Played::default();
        (self.voiced, self.paused) = (voiced, false);
    }

    pub fn is_answering(&self) -> bool {
        self.lines().any(endings::is_answer)
    }

    /// Spoken after all that is waiting.
    pub fn queue(&mut self, line: SpokenLine) {
        self.waiting.push_back(line);
    }

    /// Spoken as soon as the sentences under way have ended.
    pub fn queue_next(&mut self, line: SpokenLine) {
        self.urgent.push_back(line);
    }

    /// Spoken now. A sentence that this cuts off starts again afterwards.
    pub fn interject(&mut self, line: SpokenLine, now: Time, out: &mut Vec<Effect>) {
        if self.sent.iter().any(|sent| !sent.urgent) {
            self.recall(now, out);
        }
        self.urgent.push_back(line);
    }

    pub fn drop_question(&mut self, question: QuestionId, now: Time, out: &mut Vec<Effect>) {
        self.drop_lines(|line| matches!(line.role, Role::Question { id, .. } if id == question), now, out);
    }

    /// The owner's questions are still asked.
    pub fn drop_lines_of(&mut self, owner: Owner, now: Time, out: &mut Vec<Effect>) {
        self.drop_lines(
            |line| {
                line.author.owner == owner && !matches!(line.role, Role::Question { .. } | Role::Announcement { .. })
            },
            now,
            out,
        );
    }

    fn drop_lines(&mut self, is_meant: impl Fn(&SpokenLine) -> bool, now: Time, out: &mut Vec<Effect>) {
        if self.sent.iter().any(|sent| is_meant(&sent.line)) {
            self.recall(now, out);
        }
        self.urgent.retain(|line| !is_meant(line));
        self.waiting.retain(|line| !is_meant(line));
    }

    pub fn is_asking(&self, question: QuestionId) -> bool {
        self.lines().any(|line| matches!(line.role, Role::Question { id, .. } if id == question))
    }

    fn lines(&self) -> impl Iterator<Item = &SpokenLine> {
        self.sent.iter().map(|sent| &sent.line).chain(&self.urgent).chain(&self.waiting)
    }

    /// Takes back what the voice holds, to be spoken again from its start.
    fn recall(&mut self, now: Time, out: &mut Vec<Effect>) {
        while let Some(Sent { id, line, urgent, .. }) = self.sent.pop_back() {
            out.push(Effect::Speech(SpeechOrder::Cancel(id)));
            self.played.note_end(id, now);
            if urgent { &mut self.urgent } else { &mut self.waiting }.push_front(line);
        }
    }

    pub fn set_paused(&mut self, paused: bool, out: &mut Vec<Effect>) {
        if self.voiced && std::mem::replace(&mut self.paused, paused) != paused {
            out.push(Effect::Speech(if paused { SpeechOrder::Pause } else { SpeechOrder::Resume }));
        }
    }

    /// Hands lines to the voice. With `urgent_only` the rest wait, so that the user can get a word in.
    pub fn pump(&mut self, urgent_only: bool, language: Language, now: Time, out: &mut Vec<Effect>) {
        if self.sent.iter().any(|sent| sent.line.role == Role::Filler)
            && self.lines().any(|line| line.role != Role::Filler)
        {
            self.drop_lines(|line| line.role == Role::Filler, now, out);
        }
        while self.sent.len() < AHEAD {
            let urgent = !self.urgent.is_empty();
            if !urgent && urgent_only {
                return;
            }
            let Some(mut line) = self.urgent.pop_front().or_else(|| self.waiting.pop_front()) else { return };
            let language = Language::of(&line.text).unwrap_or(language);
            // Our own sentences quote the user, the agents and file names.
            line.text = without_secrets(&line.text, language);
            self.next_id += 1;
            let id = LineId(self.next_id);
            let words = if self.voiced { aloud(&line.text, language, &self.pronunciations) } else { String::new() };
            if self.voiced {
                let hurried = line.role == Role::Progress;
                out.push(Effect::Speech(SpeechOrder::Speak { line: id, text: words.clone(), language, hurried }));
            }
            self.sent.push_back(Sent { id, line, words, urgent });
            if !self.voiced {
                self.started(id, now, out);
                self.finished(id, now);
            }
        }
    }

    pub fn started(&mut self, id: LineId, at: Time, out: &mut Vec<Effect>) {
        let Some(Sent { line, words, .. }) = self.sent.iter().find(|sent| sent.id == id) else { return };
        let source = match line.role {
            Role::Notice | Role::Filler | Role::Progress | Role::Offer => Source::Notice,
            Role::Announcement { is_error: false } => Source::Notice,
            Role::Error | Role::Announcement { is_error: true } => Source::Error,
            Role::Plan => Source::Plan,
            Role::Answer { .. } => Source::Answer,
            Role::Question { id: question, states_action } => {
                self.marks.push(Mark { question, finished: false, states_action, at });
                Source::Question
            }
        };
        let Author { owner, turn } = line.author;
        out.push(Effect::Emit { task: owner.side_task(), turn, event: Event::Say { text: line.text.clone(), source } });
        self.played.note_start(id, line.text.clone(), words.clone(), source == Source::Answer, at);
    }

    pub fn finished(&mut self, id: LineId, at: Time) {
        if let Some(SpokenLine { role: Role::Question { id: question, states_action }, .. }) = self.remove(id, at) {
            self.marks.push(Mark { question, finished: true, states_action, at });
        }
    }

    /// Forgets a line that is over, played or not.
    pub fn remove(&mut self, id: LineId, at: Time) -> Option<SpokenLine> {
        self.played.note_end(id, at);
        let index = self.sent.iter().position(|sent| sent.id == id)?;
        self.sent.remove(index).map(|sent| sent.line)
    }

    pub fn take_marks(&mut self) -> Vec<Mark> {
        std::mem::take(&mut self.marks)
    }

    pub fn spoken_over(&self, began: Time, ended: Time) -> Option<String> {
        self.played.spoken_over(began, ended).filter(|_| self.voiced)
    }

    /// A recogniser writes figures and names as it pleases, so what it heard is worded as the line was.
    pub fn has_said(&self, heard: &Utterance) -> bool {
        self.spoken_over(heard.began, heard.ended).is_some_and(|spoken| {
            let language = Language::of(&spoken).unwrap_or_default();
            is_echo(&heard.text, &spoken) || is_echo(&aloud(&heard.text, language, &self.pronunciations), &spoken)
        })
    }

    pub fn could_be_echo(&self, began: Time, ended: Time) -> bool {
        self.voiced && self.played.could_be_echo(began, ended)
    }

    pub fn answer_played(&self, since: Time, at: Time) -> Duration {
        self.played.answer_played(since, at)
    }

    pub fn is_speaking(&self) -> bool {
        !self.sent.is_empty()
    }

    pub fn unspoken(&self) -> usize {
        self.waiting.len()
    }

    pub fn is_quiet(&self) -> bool {
        self.lines().next().is_none()
    }
}
