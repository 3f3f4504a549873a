//! Several tasks share the one voice: one has the focus, and the others are named and wait for a quiet moment.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use super::Floor;
use super::narrator::{Author, Role, SpokenLine};
use crate::event::Event;
use crate::language::Sentence;
use crate::memory::{Exchange, TaskId};
use crate::output::Manner;
use crate::plan::without_blocks;
use crate::question::Owner;
use crate::side::called;
use crate::speakable::sentences;
use crate::time::Time;

/// The silence in which the user can reply to what was last said.
const QUIET: Duration = Duration::from_secs(2);
/// How long the first words of an answer are left room for.
const ANSWER_AWAITED: Duration = Duration::from_secs(6);
/// Of an answer that was missed, or that comes while a question is open.
const SENTENCES_UNASKED: usize = 3;

#[derive(Debug, Default)]
pub(super) struct Tasks {
    /// Of all but the main task. A side question has none.
    names: BTreeMap<TaskId, Option<String>>,
    /// The answers to side questions.
    answers: VecDeque<(Owner, Vec<String>)>,
    /// Announced while nobody could hear.
    pub missed: Vec<SpokenLine>,
    /// The task that "it" would mean.
    pub spoken_of: Option<TaskId>,
    /// They have been named or listed since an agent last spoke.
    pub are_the_topic: bool,
    /// Its failure was announced last, with the advice to go on, and the talk has not moved on.
    just_failed: Option<TaskId>,
    pub requested_at: Option<Time>,
    /// Lines of one moment are named once.
    last_named: Option<(Owner, Time)>,
}

impl Floor {
    pub fn add_task(&mut self, task: TaskId, name: Option<String>) {
        self.tasks.names.insert(task, name);
    }

    pub fn remove_task(&mut self, task: TaskId) {
        self.tasks.names.remove(&task);
        self.tasks.spoken_of.take_if(|it| *it == task);
        self.leave_task(task);
    }

    /// Words that name no task go to the main one again.
    pub fn leave_task(&mut self, task: TaskId) {
        if self.focus == task {
            self.narrator.end_passage();
            self.focus = TaskId::MAIN;
        }
    }

    pub fn set_focus(&mut self, task: TaskId) {
        if self.focus != task {
            self.hush();
            self.narrator.forget_shelf();
            self.narrator.end_passage();
            self.focus = task;
        }
        self.turn_to(task);
    }

    /// The user has asked after this task, and hears how it stands. Its question comes first, if it has one.
    pub fn turn_to(&mut self, task: TaskId) {
        self.mention(task);
        self.narrator.take_announcements(Owner::Task(task));
        self.bring_forward(Owner::Task(task));
    }

    pub fn mention(&mut self, task: TaskId) {
        self.tasks.spoken_of = task.if_side();
        self.tasks.are_the_topic = task != TaskId::MAIN;
    }

    pub fn mention_all(&mut self) {
        self.tasks.are_the_topic = true;
    }

    pub fn are_tasks_the_topic(&self) -> bool {
        self.tasks.are_the_topic
    }

    pub fn spoken_of(&self) -> Option<TaskId> {
        self.tasks.spoken_of.filter(|task| self.tasks.names.contains_key(task)).or(self.focus.if_side())
    }

    /// The talk moves on.
    pub fn take_just_failed(&mut self) -> Option<TaskId> {
        self.tasks.just_failed.take()
    }

    /// Reads the beginning of the focus's last answer, and its end if that asks something.
    pub fn read_last_answer(&mut self, last: &Exchange) {
        self.said.repeatable = sentences(&without_blocks(&last.answer), self.language);
        let author = Author { owner: Owner::Task(self.focus), turn: None };
        self.narrator.recap(self.said.repeatable.clone(), SENTENCES_UNASKED, author, self.language);
        self.narrator.end_answer(self.language);
    }

    /// The words with their task's name, if there is more than one task.
    pub fn named(&self, owner: Owner, words: &str) -> String {
        let task = match (owner, &self.tasks.names) {
            (Owner::Task(TaskId::MAIN), names) if names.values().any(Option::is_some) => called(None, self.language),
            (Owner::Task(task), names) if let Some(name) = names.get(&task) => match name {
                Some(name) => called(Some(name), self.language),
                None => Sentence::SideQuestion.plain(self.language),
            },
            _ => return words.to_owned(),
        };
        Sentence::OfTask.with(self.language, &[("task", &task), ("words", words)])
    }

    /// For a task without the focus. Returns what is to be said as the focus would say it.
    pub(super) fn say_from_afar(&mut self, owner: Owner, text: String, manner: Manner) -> Option<String> {
        match manner {
            Manner::Named => return Some(text),
            Manner::Reply | Manner::Inform | Manner::Plan => {
                let is_named = self.tasks.last_named.replace((owner, self.now)) == Some((owner, self.now));
                return Some(if is_named { text } else { self.named(owner, &text) });
            }
            Manner::Error => self.keep_for_quiet(owner, self.named(owner, &text), true),
            Manner::Notice => self.emit(owner, Event::Note { text }),
            Manner::Filler | Manner::Progress => {}
        }
        None
    }

    /// Whatever comes of the user's next words is named anew.
    pub(super) fn forget_naming(&mut self) {
        self.tasks.last_named = None;
    }

    pub fn announce(&mut self, owner: Owner, text: String) {
        self.keep_for_quiet(owner, text, false);
    }

    fn keep_for_quiet(&mut self, owner: Owner, text: String, is_error: bool) {
        let author = self.author(owner);
        self.narrator.keep_announcement(SpokenLine { text, role: Role::Announcement { is_error }, author });
    }

    pub(super) fn announce_missed(&mut self) {
        for line in std::mem::take(&mut self.tasks.missed) {
            self.narrator.queue(line);
        }
    }

    pub fn answer_aside(&mut self, owner: Owner, sentences: Vec<String>) {
        self.tasks.answers.push_back((owner, sentences));
    }

    /// A stop in the middle of an announcement means that the user has heard enough of it.
    pub fn dismiss_announcement(&mut self) {
        self.tasks.answers.clear();
        self.narrator.dismiss_announcement(self.now, &mut self.effects);
    }

    pub fn has_announcements(&self) -> bool {
        self.narrator.has_announcements() || !self.tasks.answers.is_empty()
    }

    /// When the next announcement can be made, if nothing else happens.
    pub fn announcement_due(&self) -> Option<Time> {
        let is_in_turn = self.turns.contains_key(&self.focus);
        let has_room = self.is_user_free() && self.is_quiet() && !(is_in_turn && self.narrator.in_passage());
        let awaited = self.tasks.requested_at.filter(|_| is_in_turn).map_or(Time::ZERO, |at| at + ANSWER_AWAITED);
        let due = if self.front.speaks() { awaited.max(self.said.last_at + QUIET) } else { Time::ZERO };
        (has_room && self.narrator.has_announcements()).then_some(due)
    }

    pub(super) fn make_announcements(&mut self) {
        while self.is_quiet()
            && !self.ear.is_speaking
            && let Some((owner, sentences)) = self.tasks.answers.pop_front()
        {
            self.say_answer_aside(owner, sentences);
            self.speak(false);
        }
        while self.announcement_due().is_some_and(|due| due <= self.now)
            && let Some(line) = self.narrator.next_announcement()
        {
            self.make_announcement(line);
            self.speak(false);
        }
    }

    pub(super) fn make_announcement(&mut self, line: SpokenLine) {
        if let Owner::Task(task) = line.author.owner {
            self.mention(task);
            self.tasks.just_failed = (line.role == Role::Announcement { is_error: true }).then_some(task);
        }
        self.tasks.missed.extend(self.absence.is_some().then(|| line.clone()));
        self.said.repeatable = vec![line.text.clone()];
        self.narrator.queue(line);
    }

    fn say_answer_aside(&mut self, owner: Owner, mut sentences: Vec<String>) {
        let author = Author { owner, turn: None };
        self.said.repeatable.clone_from(&sentences);
        if self.open_question().is_none() {
            return self.narrator.recap(sentences, usize::MAX, author, self.language);
        }
        if sentences.len() > SENTENCES_UNASKED {
            sentences.truncate(SENTENCES_UNASKED);
            sentences.push(Sentence::RestOnScreen.plain(self.language));
        }
        for text in sentences {
            self.narrator.queue_next(SpokenLine { text, role: Role::Answer { passage: 0 }, author });
        }
        // A yes to something in the answer must not pass for one to the question.
        self.questions.forget_reading();
        self.read_question();
    }
}
