//! Everything that waits for the user's answer: one queue, one question open at a time.

use super::Floor;
use super::narrator::{Mark, Role, SpokenLine};
use std::collections::VecDeque;
use std::time::Duration;

use crate::event::Event;
use crate::input::Utterance;
use crate::language::Sentence;
use crate::question::{ANSWER_WINDOW, Owner, Question, QuestionId, Urgency};
use crate::setup::Front;
use crate::time::Time;

/// Whoever begins to type this soon after a question has made way is still answering that one.
const TIME_TO_NOTICE: Duration = Duration::from_secs(1);

/// The first question is the open one.
#[derive(Debug, Default)]
pub(super) struct Questions {
    queue: VecDeque<Queued>,
    last_closed: Option<Time>,
    last_turned_over: Option<Time>,
}

#[derive(Debug)]
struct Queued {
    owner: Owner,
    question: Question,
    asking: Asking,
    /// Front ends have seen it, and must hear of its end even if the asking has started over.
    was_shown: bool,
    /// Another task's question has been open in its place, so no answer to it can have been typed ahead.
    is_contested: bool,
}

/// How far the asking has come.
#[derive(Debug, Default)]
struct Asking {
    shown: Option<Time>,
    begun: Option<Time>,
    stated: Option<Time>,
    last_word: Option<Time>,
    reminded: usize,
}

/// When an utterance began, as against the open question.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Timing {
    /// Before the user could know of the question.
    Before,
    /// While it was being read.
    Early,
    Prompt,
    Late,
}

impl Questions {
    pub fn iter(&self) -> impl Iterator<Item = (Owner, &Question)> {
        self.queue.iter().map(|queued| (queued.owner, &queued.question))
    }

    pub fn is_shown(&self) -> bool {
        self.queue.front().is_some_and(|open| open.asking.shown.is_some())
    }

    pub fn awaits_permission(&self) -> bool {
        self.queue.front().is_some_and(|open| open.question.urgency == Urgency::Permission)
    }

    /// `None` with no question open.
    pub fn timing(&self, utterance: &Utterance) -> Option<Timing> {
        let Queued { question, asking, is_contested, .. } = self.queue.front()?;
        let by = |moment: Option<Time>| moment.is_some_and(|moment| moment <= utterance.began);
        if !utterance.spoken {
            // Other questions follow from the user's own words, so a script may type their answers ahead.
            let is_unforeseen =
                *is_contested || matches!(question.urgency, Urgency::Permission | Urgency::Undo | Urgency::Inquiry);
            let is_noticed = self.last_turned_over.is_none_or(|at| at + TIME_TO_NOTICE <= utterance.began);
            return Some(if (by(asking.shown) && is_noticed) || !is_unforeseen {
                Timing::Prompt
            } else {
                Timing::Before
            });
        }
        Some(match asking.last_word {
            _ if !by(asking.begun) => Timing::Before,
            _ if !by(asking.stated) => Timing::Early,
            Some(last_word) if utterance.began <= last_word + ANSWER_WINDOW => Timing::Prompt,
            _ => Timing::Late,
        })
    }

    pub fn note(&mut self, mark: Mark) {
        let Some(Queued { asking, .. }) = self.queue.front_mut().filter(|open| open.question.id == mark.question)
        else {
            return;
        };
        if !mark.finished {
            asking.begun.get_or_insert(mark.at);
            return;
        }
        let window_had_closed = asking.last_word.is_none_or(|last_word| mark.at > last_word + ANSWER_WINDOW);
        if mark.states_action && (asking.stated.is_none() || window_had_closed) {
            asking.stated = Some(mark.at);
        }
        if mark.states_action || !window_had_closed {
            asking.last_word = Some(mark.at);
        }
    }

    /// The open question stays on screen, but counts as never spoken.
    pub fn forget_reading(&mut self) {
        if let Some(Queued { asking, .. }) = self.queue.front_mut() {
            *asking = Asking { shown: asking.shown, ..Asking::default() };
        }
    }

    /// Whether words that began then may have been meant for a question that is closed.
    pub fn was_just_closed(&self, began: Time) -> bool {
        self.last_closed.is_some_and(|closed| began <= closed + ANSWER_WINDOW)
    }

    pub fn forget_closing(&mut self) {
        self.last_closed = None;
    }

    /// When the open question is asked again, or lapses. After its last reminder it waits quietly.
    pub fn silence_due(&self) -> Option<Time> {
        let Queued { question, asking, .. } = self.queue.front()?;
        let reminder = |seconds: &[u64]| seconds.get(asking.reminded).map(|seconds| Duration::from_secs(*seconds));
        let silence = match question.urgency {
            Urgency::Permission => reminder(&[30, 60, 180]),
            Urgency::Undo | Urgency::Blocking => reminder(&[45]),
            Urgency::Inquiry => reminder(&[45, 120]),
            Urgency::Standing => None,
            Urgency::Lapses(after) => Some(after),
        };
        Some(asking.last_word.or(asking.shown)? + silence?)
    }
}

impl Floor {
    pub fn open_question(&self) -> Option<(Owner, &Question)> {
        self.questions.iter().next()
    }

    /// The open one comes first.
    pub fn question_ids(&self) -> impl Iterator<Item = QuestionId> {
        self.questions.iter().map(|(_, question)| question.id)
    }

    /// A question whose yes acts on the user's files goes ahead of every other kind. Between tasks they keep their
    /// order, so that none starves, unless the user has just brought this one on and waits for it.
    pub fn ask(&mut self, owner: Owner, question: Question, by_user: bool) {
        let queue = &self.questions.queue;
        let is_rival = |queued: &Queued| queued.owner != owner && queued.owner.task().and(owner.task()).is_some();
        let is_permission = |queued: &&Queued| queued.question.urgency == Urgency::Permission;
        let is_urgent = matches!(question.urgency, Urgency::Permission | Urgency::Undo);
        let after_rivals = queue.iter().rposition(is_rival).map(|last| last + 1);
        let is_first = queue.iter().all(|queued| queued.owner != owner);
        let is_awaited = question.urgency == Urgency::Undo || (by_user && is_first && self.questions.is_shown());
        let start = after_rivals.unwrap_or(0);
        let place = match queue.front() {
            Some(open) if is_awaited && is_rival(open) => usize::from(self.is_reading_question()),
            Some(open) if !is_rival(open) && question.urgency == Urgency::Undo => {
                queue.iter().take_while(is_permission).take_while(|queued| !is_rival(queued)).count()
            }
            _ if is_urgent => start + queue.iter().skip(start).take_while(is_permission).count(),
            _ => queue.len(),
        };
        if place == 0 {
            self.suspend_question();
        }
        let is_contested = after_rivals.is_some();
        let queued = Queued { owner, question, asking: Asking::default(), was_shown: false, is_contested };
        self.questions.queue.insert(place, queued);
    }

    /// The open question is about to lose its place, and will be asked from the start.
    fn suspend_question(&mut self) {
        self.stop_reading_question();
        if let Some(suspended) = self.questions.queue.front_mut() {
            suspended.asking = Asking::default();
        }
    }

    /// Puts this owner's questions first, if it has any.
    pub(super) fn bring_forward(&mut self, owner: Owner) {
        if self.questions.iter().any(|(its, _)| its == owner) {
            self.reorder(|queued| queued.owner != owner);
        }
    }

    /// When the open question makes way for another task's, which has never been asked.
    pub(super) fn turn_over_due(&self) -> Option<Time> {
        let Queued { owner, asking, .. } = self.questions.queue.front()?;
        let is_unasked = |it: &Queued| !it.was_shown && it.owner != *owner && it.owner.task().is_some();
        let has_rival = owner.task().is_some() && self.questions.queue.iter().any(is_unasked);
        Some(asking.last_word.or(asking.shown).filter(|_| has_rival)? + ANSWER_WINDOW)
    }

    /// Those that have never been asked come first.
    pub fn turn_question_over(&mut self) {
        let Some((owner, _)) = self.open_question() else { return };
        self.questions.last_turned_over = Some(self.now);
        self.reorder(|queued| (queued.owner == owner, queued.was_shown));
    }

    fn reorder<K: Ord>(&mut self, key: impl Fn(&Queued) -> K) {
        let queue = &self.questions.queue;
        if queue.iter().map(&key).min() < queue.front().map(&key) {
            self.suspend_question();
            self.questions.queue.make_contiguous().sort_by_key(key);
            for queued in &mut self.questions.queue {
                queued.is_contested = true;
            }
        }
    }

    /// Takes a question out, which can happen only once.
    pub fn close(&mut self, id: QuestionId, outcome: String) {
        let queue = &mut self.questions.queue;
        let place = queue.iter().position(|queued| queued.question.id == id);
        let Some(closed) = place.and_then(|place| queue.remove(place)) else { return };
        self.narrator.drop_question(id, self.now, &mut self.effects);
        self.questions.last_closed = Some(self.now);
        if closed.was_shown {
            self.emit(closed.owner, Event::Resolved { id: id.to_string(), outcome });
        }
    }

    /// Shows and reads the first question, if that has not been done.
    pub(super) fn present_question(&mut self) {
        if !self.questions.is_shown() {
            // "Shall Codex take it?" makes sense only after the failure.
            let owner = self.open_question().map(|(owner, _)| owner);
            for line in owner.map(|owner| self.narrator.take_announcements(owner)).unwrap_or_default() {
                self.make_announcement(line);
            }
            self.show_question();
            self.read_question();
        }
    }

    /// A question that is about to be declined is still put on record, where there is a screen.
    pub fn show_unanswerable_question(&mut self) {
        if self.front != Front::Headless && !self.questions.is_shown() {
            self.show_question();
        }
    }

    fn show_question(&mut self) {
        let Some(Queued { owner, question, asking, was_shown, .. }) = self.questions.queue.front_mut() else { return };
        asking.shown.get_or_insert(self.now);
        *was_shown = true;
        let Question { id, kind, action, tail, detail, options, .. } = question.clone();
        let owner = *owner;
        let text = std::iter::once(self.named(owner, &action)).chain(tail).collect::<Vec<_>>().join(" ");
        self.emit(owner, Event::Question { id: id.to_string(), kind, text, options, detail });
    }

    pub(super) fn read_question(&mut self) {
        self.stop_reading_question();
        let Some((owner, Question { id, urgency, action, tail, .. })) = self.questions.iter().next() else { return };
        for (index, text) in std::iter::once(&self.named(owner, action)).chain(tail).enumerate() {
            let role = Role::Question { id: *id, states_action: index == 0 };
            let line = SpokenLine { text: text.clone(), role, author: self.author(owner) };
            if *urgency == Urgency::Permission { self.narrator.queue_next(line) } else { self.narrator.queue(line) }
        }
    }

    /// It stays open and on screen.
    pub(super) fn stop_reading_question(&mut self) {
        if let Some((_, open)) = self.questions.iter().next() {
            self.narrator.drop_question(open.id, self.now, &mut self.effects);
        }
    }

    pub fn is_reading_question(&self) -> bool {
        self.open_question().is_some_and(|(_, open)| self.narrator.is_asking(open.id))
    }

    /// The user's words did not settle the question.
    pub(super) fn ask_again(&mut self) {
        // A permission's command or diff is still on screen, and may be long.
        if !self.questions.awaits_permission() {
            self.show_question();
        }
        self.read_question();
    }

    pub(super) fn remind(&mut self) {
        if let Some(open) = self.questions.queue.front_mut() {
            open.asking.reminded += 1;
        }
        self.reply(Sentence::Reminder, &[]);
        self.read_question();
    }

    /// The machine slept, so no spoken answer counts until the question has been read again.
    pub fn slept(&mut self) {
        if let Some(open) = self.questions.queue.front_mut() {
            open.asking.last_word = None;
        }
    }
}
