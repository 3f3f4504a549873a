//! The one voice channel: what was meant for sayso, what is said next, and whether an answer counts.
//!
//! It knows nothing of the work. Lines and questions come to it as [`Output`]s, each with its owner.

mod answers;
mod attention;
mod commands;
mod ear;
mod narrator;
mod presence;
mod questions;
mod speech;
mod tasks;
mod timers;

pub(crate) use answers::Ruling;
pub use commands::SPEEDS;
pub(crate) use ear::{Heard, Meanings};

use self::attention::{Alertness, Attention};
use self::narrator::{Author, Narrator};
pub use self::presence::Absence;
use self::questions::Questions;
use std::collections::BTreeMap;

use crate::agent::TurnId;
use crate::context::FloorView;
use crate::effect::{Effect, SpeechOrder};
use crate::event::{Activity, Event, Microphone};
use crate::language::Language;
use crate::memory::{Exchange, TaskId};
use crate::question::Owner;
use crate::setup::{Front, Setup};
use crate::time::Time;

#[derive(Debug)]
pub(crate) struct Floor {
    now: Time,
    front: Front,
    has_input_ended: bool,
    language: Language,
    /// Otherwise it follows whichever language the user speaks.
    is_language_fixed: bool,
    speed: f32,
    /// The task that gets words which name no other.
    focus: TaskId,
    /// What each task's events are filed under.
    turns: BTreeMap<TaskId, TurnId>,
    tasks: tasks::Tasks,
    ear: ear::Ear,
    attention: Attention,
    narrator: Narrator,
    questions: Questions,
    said: speech::Said,
    absence: Option<presence::Absence>,
    /// What has ended since the user's last request, heard or not.
    since_request: presence::Absence,
    /// "Text only" is in force, and the front end has a speaker or not.
    text_only: Option<bool>,
    effects: Vec<Effect>,
}

impl Floor {
    /// `last` is the latest exchange before the room opened.
    pub fn new(setup: &Setup, last: Option<&Exchange>, now: Time) -> Self {
        let language = setup.language.unwrap_or_default();
        Self {
            now,
            front: setup.front,
            has_input_ended: false,
            language,
            is_language_fixed: setup.language.is_some(),
            speed: setup.speed,
            focus: TaskId::MAIN,
            turns: BTreeMap::new(),
            tasks: Default::default(),
            ear: ear::Ear::default(),
            attention: Attention::new(&setup.wake_words, setup.doze_after, setup.front.hears(), now),
            narrator: Narrator::new(setup.front.speaks(), setup.first_id, setup.pronunciations.clone()),
            questions: Questions::default(),
            said: speech::Said::new(last, &setup.default_agent, language),
            absence: None,
            since_request: Default::default(),
            text_only: None,
            effects: Vec::new(),
        }
    }

    pub fn set_time(&mut self, now: Time) {
        self.now = now;
    }

    pub fn language(&self) -> Language {
        self.language
    }

    pub fn is_language_fixed(&self) -> bool {
        self.is_language_fixed
    }

    pub fn focus(&self) -> TaskId {
        self.focus
    }

    pub fn view(&self, owner: Owner) -> FloorView {
        FloorView {
            front: self.front,
            has_input_ended: self.has_input_ended,
            has_focus: self.has_focus(owner),
            has_outside_question: self.questions.iter().any(|(owner, _)| !matches!(owner, Owner::Task(_))),
            heard_up_to: self.narrator.heard_up_to().filter(|_| self.has_focus(owner)).map(str::to_owned),
        }
    }

    pub fn end_input(&mut self) {
        self.has_input_ended = true;
        self.set_user_speaking(false);
    }

    /// What it is doing, unless it only listens.
    pub fn activity(&self) -> Option<Activity> {
        match () {
            () if self.ear.is_speaking => Some(Activity::Hearing),
            () if self.narrator.is_speaking() => Some(Activity::Speaking),
            () => self.open_question().map(|_| Activity::Asking),
        }
    }

    pub fn microphone(&self) -> Microphone {
        match () {
            () if !self.front.hears() => Microphone::Absent,
            () if self.ear.is_muted => Microphone::Muted,
            () if self.attention.alertness != Alertness::Awake => Microphone::Dozing,
            () => Microphone::Open,
        }
    }

    pub fn is_quiet(&self) -> bool {
        self.narrator.is_quiet()
    }

    /// An answer is being read, or its rest is on offer.
    pub fn is_answering(&self) -> bool {
        self.narrator.is_answering() || self.narrator.is_offering()
    }

    /// The user is neither speaking nor being asked.
    pub fn is_user_free(&self) -> bool {
        !self.ear.is_speaking && self.open_question().is_none()
    }

    /// A remark must not land between two sentences of an answer that is still being written.
    pub fn has_room_for_remark(&self) -> bool {
        self.is_user_free() && self.is_quiet() && !self.narrator.in_passage()
    }

    /// The user can hear an offer that they did not ask for, and their next "yes" is not owed to the floor.
    pub fn has_room_for_offer(&self) -> bool {
        let is_present = self.front.speaks() && !self.has_input_ended && self.attention.alertness == Alertness::Awake;
        is_present && self.is_user_free() && !self.narrator.is_offering()
    }

    /// Follows from the new state, whichever input led to it: says what is next, and puts the first question.
    pub fn advance(&mut self) {
        // The sentence that led up to a permission goes to the voice before the permission holds the rest back.
        self.speak(self.questions.is_shown() && self.questions.awaits_permission());
        self.present_question();
        self.speak(self.questions.awaits_permission());
        self.make_announcements();
        let user_has_floor = self.ear.is_speaking && self.attention.alertness != Alertness::Asleep;
        self.narrator.set_paused(user_has_floor, &mut self.effects);
        let is_asking = self.open_question().is_some();
        if std::mem::replace(&mut self.ear.expects_answer, is_asking) != is_asking {
            self.effect(Effect::ExpectAnswer(is_asking));
        }
    }

    pub fn set_turn(&mut self, task: TaskId, turn: Option<TurnId>) {
        match turn {
            Some(turn) => {
                self.turns.insert(task, turn);
                self.questions.forget_closing();
            }
            None => {
                self.turns.remove(&task);
                self.attention.note_activity(self.now);
            }
        }
        if task == self.focus {
            self.narrator.end_passage();
        }
    }

    pub fn emit(&mut self, owner: Owner, event: Event) {
        self.emit_under(owner, self.author(owner).turn, event);
    }

    pub fn emit_under(&mut self, owner: Owner, turn: Option<TurnId>, event: Event) {
        if self.has_focus(owner) {
            self.note_for_recaps(&event);
        }
        self.effect(Effect::Emit { task: owner.side_task(), turn, event });
    }

    /// Every effect of a room goes through here, which keeps them in order with the speech.
    pub fn effect(&mut self, effect: Effect) {
        if self.text_only.is_none() || !matches!(effect, Effect::Speech(SpeechOrder::Cue(_))) {
            self.effects.push(effect);
        }
    }

    pub fn effects(&self) -> &[Effect] {
        &self.effects
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    fn author(&self, owner: Owner) -> Author {
        let task = if let Owner::Task(task) = owner { task } else { self.focus };
        Author { owner, turn: self.turns.get(&task).copied() }
    }

    pub fn has_focus(&self, owner: Owner) -> bool {
        !matches!(owner, Owner::Task(task) if task != self.focus)
    }
}
