//! Decides what is spoken next, and knows what was really heard.

use std::collections::VecDeque;
use std::time::Duration;

use crate::agent::TurnId;
use crate::effect::{Effect, LineId, VoiceOrder};
use crate::event::{Event, Source};
use crate::language::{Language, Sentence};
use crate::speakable::speaking_time;
use crate::time::Time;

/// How long an answer runs before it offers to go on.
const BREATH: Duration = Duration::from_secs(25);
/// Lines with the voice at once: the one playing, and the next being made.
const AHEAD: usize = 2;
/// How long after a line has ended its sound may still reach the microphone.
const ECHO_TAIL: Duration = Duration::from_millis(300);
/// How long playback goes on after speech has begun, until it is noticed and paused.
const TIME_TO_PAUSE: Duration = Duration::from_millis(300);
const LINES_REMEMBERED: usize = 32;

#[derive(Debug, Clone)]
pub(crate) struct Line {
    pub text: String,
    pub role: Role,
    pub turn: Option<TurnId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Notice,
    /// A remark on how the work is going.
    Progress,
    Error,
    Plan,
    /// A passage is the agent's text between two uses of a tool.
    Answer {
        passage: u64,
    },
    /// "There is more."
    Offer,
    /// `states_action` marks the line that must have been heard before a spoken answer counts.
    Question {
        id: u64,
        states_action: bool,
    },
}

/// A line of a question began or finished playing.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Mark {
    pub question: u64,
    pub finished: bool,
    pub states_action: bool,
    pub at: Time,
}

#[derive(Debug)]
struct Sent {
    id: LineId,
    line: Line,
    urgent: bool,
}

#[derive(Debug)]
struct Played {
    id: LineId,
    text: String,
    is_answer: bool,
    from: Time,
    to: Option<Time>,
}

#[derive(Debug, Default)]
pub(crate) struct Narrator {
    /// Without a voice, a line counts as played the moment its turn comes.
    voiced: bool,
    next_id: u64,
    urgent: VecDeque<Line>,
    waiting: VecDeque<Line>,
    sent: VecDeque<Sent>,
    /// The unspoken rest of the passage, which "go on" takes up.
    shelf: Vec<Line>,
    shelving: bool,
    /// The unspoken rest of earlier turns' answers, which "go on" takes up after that.
    earlier: Vec<Line>,
    /// The user had been offered it, and has not answered.
    earlier_is_owed: bool,
    passage: u64,
    passage_open: bool,
    breath_used: Duration,
    paused: bool,
    played: VecDeque<Played>,
    marks: Vec<Mark>,
    offered: bool,
}

impl Narrator {
    pub fn new(voiced: bool, first_id: u64) -> Self {
        Self { voiced, next_id: first_id, ..Self::default() }
    }

    /// Lines that the old voice held begin again with the new one.
    pub fn change_voice(&mut self, voiced: bool, now: Time, out: &mut Vec<Effect>) {
        self.recall(now, out);
        self.played.clear();
        (self.voiced, self.paused) = (voiced, false);
    }

    /// Reads the first `count` sentences, and offers the rest.
    pub fn recap(&mut self, sentences: Vec<String>, count: usize, language: Language) {
        self.end_passage();
        for (index, sentence) in sentences.into_iter().enumerate() {
            if index == count {
                self.breath_used = BREATH;
            }
            self.narrate(sentence, None, language);
        }
        self.end_passage();
    }

    pub fn is_answering(&self) -> bool {
        self.lines().any(|line| matches!(line.role, Role::Answer { .. }))
    }

    /// Spoken after all that is waiting.
    pub fn queue(&mut self, line: Line) {
        self.waiting.push_back(line);
    }

    /// Spoken as soon as the sentences under way have ended.
    pub fn queue_next(&mut self, line: Line) {
        self.urgent.push_back(line);
    }

    /// Spoken now. A sentence that this cuts off starts again afterwards.
    pub fn interject(&mut self, line: Line, now: Time, out: &mut Vec<Effect>) {
        if self.sent.iter().any(|sent| !sent.urgent) {
            self.recall(now, out);
        }
        self.urgent.push_back(line);
    }

    /// Adds a sentence to the agent's current passage.
    pub fn narrate(&mut self, text: String, turn: Option<TurnId>, language: Language) {
        if !self.passage_open {
            self.begin_passage(turn);
        }
        self.breathe(Line { text, role: Role::Answer { passage: self.passage }, turn }, language);
    }

    pub fn end_passage(&mut self) {
        self.passage_open = false;
    }

    pub fn in_passage(&self) -> bool {
        self.passage_open
    }

    fn begin_passage(&mut self, turn: Option<TurnId>) {
        // An agent remarks on its work faster than a voice can follow. Remarks two tools ago are no longer news.
        let latest = self.passage;
        self.waiting.retain(|line| match line.role {
            Role::Answer { passage } => line.turn != turn || passage >= latest,
            role => role != Role::Offer,
        });
        self.passage += 1;
        self.passage_open = true;
        // A queued turn begins by itself, which is no sign that the user is done with the last answer.
        if self.shelf.first().is_some_and(|line| line.turn != turn && line.role != Role::Plan) {
            self.earlier.append(&mut self.shelf);
        }
        self.earlier_is_owed |= self.offered && !self.earlier.is_empty();
        self.clear_shelf();
    }

    /// Offers the rest of an earlier answer again, once the answer that cut across it is over.
    pub fn offer_earlier(&mut self, language: Language) {
        if self.earlier_is_owed && self.shelf.is_empty() && !self.shelving && !self.passage_open {
            (self.earlier_is_owed, self.offered) = (false, true);
            self.queue(Line { text: Sentence::OfferEarlier.plain(language), role: Role::Offer, turn: None });
        }
    }

    fn breathe(&mut self, line: Line, language: Language) {
        let length = speaking_time(&line.text);
        if !self.shelving && !self.breath_used.is_zero() && self.breath_used + length > BREATH {
            self.shelving = true;
            self.offered = true;
            self.queue(Line { text: Sentence::OfferMore.plain(language), role: Role::Offer, turn: line.turn });
        }
        if self.shelving {
            self.shelf.push(line);
        } else {
            self.breath_used += length;
            self.waiting.push_back(line);
        }
    }

    /// Falls silent, keeping the rest of the answer for [`Self::go_on`]. A question is still asked.
    pub fn shelve(&mut self, now: Time, out: &mut Vec<Effect>) {
        self.recall(now, out);
        let is_question = |line: &Line| matches!(line.role, Role::Question { .. });
        self.urgent.retain(is_question);
        let (questions, rest): (VecDeque<_>, _) = self.waiting.drain(..).partition(is_question);
        self.waiting = questions;
        self.shelf.splice(..0, rest.into_iter().filter(|line| matches!(line.role, Role::Answer { .. } | Role::Plan)));
        self.shelving = true;
        self.offered = false;
    }

    /// Whether there was anything to go on with.
    pub fn go_on(&mut self, language: Language) -> bool {
        if self.shelf.is_empty() && !(self.shelving && self.passage_open) {
            (self.shelf, self.earlier_is_owed) = (std::mem::take(&mut self.earlier), false);
        }
        let had_more = !self.shelf.is_empty() || (self.shelving && self.passage_open);
        let shelf = std::mem::take(&mut self.shelf);
        self.clear_shelf();
        self.waiting.retain(|line| line.role != Role::Offer);
        for line in shelf {
            self.breathe(line, language);
        }
        self.offer_earlier(language);
        had_more
    }

    pub fn forget_shelf(&mut self) {
        (self.earlier, self.earlier_is_owed) = Default::default();
        self.clear_shelf();
    }

    /// Forgets the rest of the latest answer alone.
    pub fn clear_shelf(&mut self) {
        self.shelf.clear();
        self.shelving = false;
        self.offered = false;
        self.breath_used = Duration::ZERO;
    }

    /// Whether the last thing said was an offer to go on.
    pub fn is_offering(&self) -> bool {
        self.offered
    }

    /// If the user has not heard the whole answer, the last sentence that they did hear.
    pub fn heard_up_to(&self) -> Option<&str> {
        let cut_short = self.voiced && self.shelf.iter().any(|line| matches!(line.role, Role::Answer { .. }));
        self.played.iter().rfind(|played| played.is_answer).filter(|_| cut_short).map(|played| played.text.as_str())
    }

    pub fn drop_question(&mut self, question: u64, now: Time, out: &mut Vec<Effect>) {
        let is_part = |line: &Line| matches!(line.role, Role::Question { id, .. } if id == question);
        if self.sent.iter().any(|sent| is_part(&sent.line)) {
            self.recall(now, out);
        }
        self.urgent.retain(|line| !is_part(line));
        self.waiting.retain(|line| !is_part(line));
    }

    pub fn is_asking(&self, question: u64) -> bool {
        self.lines().any(|line| matches!(line.role, Role::Question { id, .. } if id == question))
    }

    fn lines(&self) -> impl Iterator<Item = &Line> {
        self.sent.iter().map(|sent| &sent.line).chain(&self.urgent).chain(&self.waiting)
    }

    /// Takes back what the voice holds, to be spoken again from its start.
    fn recall(&mut self, now: Time, out: &mut Vec<Effect>) {
        while let Some(Sent { id, line, urgent }) = self.sent.pop_back() {
            out.push(Effect::Voice(VoiceOrder::Cancel(id)));
            self.note_end(id, now);
            if urgent { &mut self.urgent } else { &mut self.waiting }.push_front(line);
        }
    }

    pub fn set_paused(&mut self, paused: bool, out: &mut Vec<Effect>) {
        if self.voiced && std::mem::replace(&mut self.paused, paused) != paused {
            out.push(Effect::Voice(if paused { VoiceOrder::Pause } else { VoiceOrder::Resume }));
        }
    }

    /// Hands lines to the voice. With `urgent_only` the rest wait, so that the user can get a word in.
    pub fn pump(&mut self, urgent_only: bool, language: Language, now: Time, out: &mut Vec<Effect>) {
        while self.sent.len() < AHEAD {
            let urgent = !self.urgent.is_empty();
            if !urgent && urgent_only {
                return;
            }
            let Some(line) = self.urgent.pop_front().or_else(|| self.waiting.pop_front()) else { return };
            self.next_id += 1;
            let id = LineId(self.next_id);
            if self.voiced {
                let language = Language::of(&line.text).unwrap_or(language);
                let hurried = line.role == Role::Progress;
                out.push(Effect::Voice(VoiceOrder::Speak { line: id, text: line.text.clone(), language, hurried }));
            }
            self.sent.push_back(Sent { id, line, urgent });
            if !self.voiced {
                self.started(id, now, out);
                self.finished(id, now);
            }
        }
    }

    pub fn started(&mut self, id: LineId, at: Time, out: &mut Vec<Effect>) {
        let Some(Sent { line, .. }) = self.sent.iter().find(|sent| sent.id == id) else { return };
        let source = match line.role {
            Role::Notice | Role::Progress | Role::Offer => Source::Notice,
            Role::Error => Source::Error,
            Role::Plan => Source::Plan,
            Role::Answer { .. } => Source::Answer,
            Role::Question { id: question, states_action } => {
                self.marks.push(Mark { question, finished: false, states_action, at });
                Source::Question
            }
        };
        out.push(Effect::Emit { turn: line.turn, event: Event::Say { text: line.text.clone(), source } });
        if self.played.len() == LINES_REMEMBERED {
            self.played.pop_front();
        }
        let is_answer = source == Source::Answer;
        self.played.push_back(Played { id, text: line.text.clone(), is_answer, from: at, to: None });
    }

    pub fn finished(&mut self, id: LineId, at: Time) {
        if let Some(Line { role: Role::Question { id: question, states_action }, .. }) = self.remove(id, at) {
            self.marks.push(Mark { question, finished: true, states_action, at });
        }
    }

    /// Forgets a line that is over, played or not.
    pub fn remove(&mut self, id: LineId, at: Time) -> Option<Line> {
        self.note_end(id, at);
        let index = self.sent.iter().position(|sent| sent.id == id)?;
        self.sent.remove(index).map(|sent| sent.line)
    }

    fn note_end(&mut self, id: LineId, at: Time) {
        if let Some(played) = self.played.iter_mut().rfind(|played| played.id == id) {
            played.to.get_or_insert(at);
        }
    }

    pub fn take_marks(&mut self) -> Vec<Mark> {
        std::mem::take(&mut self.marks)
    }

    /// What the loudspeaker was saying as speech began at `began`, and went on to say until `ended`.
    pub fn spoken_over(&self, began: Time, ended: Time) -> Option<String> {
        let overlapping: Vec<_> = self
            .played
            .iter()
            .filter(|played| played.from <= ended && played.to.is_none_or(|to| began < to + ECHO_TAIL))
            .map(|played| played.text.as_str())
            .collect();
        (self.voiced && !overlapping.is_empty()).then(|| overlapping.join(" "))
    }

    /// Whether a sound could be wholly our own. Speech pauses playback, so an echo dies away soon after it is noticed.
    pub fn could_be_echo(&self, began: Time, ended: Time) -> bool {
        let paused = began + TIME_TO_PAUSE;
        let outlasts = |played: &Played| ended <= played.to.map_or(paused, |to| to.min(paused)) + ECHO_TAIL;
        self.voiced && self.played.iter().any(|played| played.from <= paused && outlasts(played))
    }

    /// How long an answer had been playing at `at`, counting from `since`.
    pub fn answer_played(&self, since: Time, at: Time) -> Duration {
        let first = self.played.iter().find(|played| played.is_answer && played.from >= since);
        first.map_or(Duration::ZERO, |played| at.saturating_sub(played.from))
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
