//! Calls on the parts that own questions and lines, and passes on what they put out.

use std::collections::BTreeMap;

use super::Room;
use crate::command::Command;
use crate::context::Context;
use crate::effect::Effect;
use crate::event::{Event, Live};
use crate::lookup::Lookup;
use crate::memory::TaskId;
use crate::output::Output;
use crate::question::{Asker, Given, Owner, Question};
use crate::recognizer_offer::RecognizerOffer;
use crate::side::WorktreeOrder;
use crate::task::Task;
use crate::visitors::Visitors;
use crate::voice_choice::VoiceChoice;

#[derive(Debug)]
pub(super) struct Owners {
    pub tasks: BTreeMap<TaskId, Task>,
    pub voices: VoiceChoice,
    pub recognizer: RecognizerOffer,
    pub visitors: Visitors,
}

impl Owners {
    pub fn new(tasks: BTreeMap<TaskId, Task>) -> Self {
        Self {
            tasks,
            voices: VoiceChoice::default(),
            recognizer: RecognizerOffer::default(),
            visitors: Visitors::default(),
        }
    }

    pub fn asker(&self, owner: Owner) -> Option<&dyn Asker> {
        match owner {
            // It asks only when nothing else is asked, so its question is the room's first.
            Owner::Room if self.recognizer.is_asking() => Some(&self.recognizer),
            Owner::Room => Some(&self.voices),
            Owner::Task(task) => Some(self.tasks.get(&task)?),
            Owner::Visitor(_) => Some(&self.visitors),
        }
    }

    fn asker_mut(&mut self, owner: Owner) -> Option<&mut dyn Asker> {
        match owner {
            Owner::Room if self.recognizer.is_asking() => Some(&mut self.recognizer),
            Owner::Room => Some(&mut self.voices),
            Owner::Task(task) => Some(self.tasks.get_mut(&task)?),
            Owner::Visitor(_) => Some(&mut self.visitors),
        }
    }
}

impl Room {
    pub(super) fn focus(&self) -> &Task {
        &self.owners.tasks[&self.addressee.unwrap_or(self.floor.focus())]
    }

    pub(super) fn act_as<T>(&mut self, owner: Owner, act: impl FnOnce(&mut Owners, &mut Context) -> T) -> T {
        self.look_at_floor(owner);
        let result = act(&mut self.owners, &mut self.cx);
        self.relay(owner);
        result
    }

    pub(super) fn act<T>(&mut self, act: impl FnOnce(&mut Owners, &mut Context) -> T) -> T {
        self.act_as(Owner::Room, act)
    }

    /// `None` if there is no such task.
    pub(super) fn with_task<T>(&mut self, id: TaskId, act: impl FnOnce(&mut Task, &mut Context) -> T) -> Option<T> {
        self.act_as(Owner::Task(id), |owners, cx| Some(act(owners.tasks.get_mut(&id)?, cx)))
    }

    pub(super) fn with_focus<T>(&mut self, act: impl FnOnce(&mut Task, &mut Context) -> T) -> T {
        self.with_task(self.focus().id(), act).expect("the focus is always on a task")
    }

    /// Carries out a command as if this task had the focus.
    pub(super) fn command_for(&mut self, task: TaskId, command: Command) {
        let before = self.addressee.replace(task);
        self.command(command);
        self.addressee = before;
    }

    /// The task whose question is open, or else the focus.
    pub(super) fn asking_task(&self) -> TaskId {
        self.floor.open_question().and_then(|(owner, _)| owner.task()).unwrap_or(self.floor.focus())
    }

    pub(super) fn task_that(&self, is_meant: impl Fn(&Task) -> bool) -> Option<TaskId> {
        self.owners.tasks.iter().find(|(_, task)| is_meant(task)).map(|(id, _)| *id)
    }

    pub(super) fn with_task_that(
        &mut self,
        is_meant: impl Fn(&Task) -> bool,
        act: impl FnOnce(&mut Task, &mut Context),
    ) {
        if let Some(id) = self.task_that(is_meant) {
            self.with_task(id, act);
        }
    }

    pub(super) fn task_ids(&self) -> Vec<TaskId> {
        self.owners.tasks.keys().copied().collect()
    }

    pub(super) fn with_each_task(&mut self, act: impl Fn(&mut Task, &mut Context)) {
        for id in self.task_ids() {
            self.with_task(id, &act);
        }
    }

    /// Calls on whoever asked the open question. `None` if there is none.
    pub(super) fn with_asker<T>(
        &mut self,
        act: impl FnOnce(&mut dyn Asker, &mut Context, &Question) -> T,
    ) -> Option<T> {
        let (owner, open) = self.floor.open_question().map(|(owner, open)| (owner, open.clone()))?;
        if let Some(task) = owner.task().filter(|_| self.by_user) {
            self.attend_to(task);
        }
        self.act_as(owner, |owners, cx| Some(act(owners.asker_mut(owner)?, cx, &open)))
    }

    pub(super) fn answer_with(&mut self, option: &str) {
        self.with_asker(|asker, cx, open| asker.answered(cx, open, Given::Option(option.to_owned())));
    }

    /// Closes the questions that are no task's.
    pub(super) fn withdraw_outside_questions(&mut self) {
        self.act(|owners, cx| {
            owners.voices.withdraw(cx);
            owners.recognizer.withdraw(cx);
            owners.visitors.withdraw(cx, |_| true);
        });
    }

    pub(super) fn look_at_floor(&mut self, owner: Owner) {
        (self.cx.language, self.cx.floor) = (self.floor.language(), self.floor.view(owner));
    }

    pub(super) fn relay(&mut self, owner: Owner) {
        let task = owner.task();
        for output in self.cx.take_outputs() {
            match (output, task) {
                (Output::Say(text, manner), _) => self.floor.say(owner, text, manner),
                (Output::Narrate { agent, sentences, is_aside }, _) => {
                    self.floor.narrate(owner, agent, sentences, is_aside)
                }
                (Output::Speaker(agent), _) => self.floor.set_speaker(agent),
                (Output::Announce(text), _) => self.floor.announce(owner, text),
                (Output::AnswerAside(sentences), _) => self.floor.answer_aside(owner, sentences),
                (Output::Ask(question), _) => self.floor.ask(owner, question, self.by_user),
                (Output::Close(question, outcome), _) => self.floor.close(question, outcome),
                (Output::Direct(direction), _) => self.floor.direct(owner, direction),
                (Output::Requested(request), _) => {
                    self.floor.note_request(request);
                    if let Some(task) = task {
                        self.floor.mention(task);
                        self.attend_to(task);
                    }
                }
                (Output::Emit(event), _) => self.floor.emit(owner, event),
                (Output::Do(Effect::Show(Live::Reply { .. })), _) if !self.floor.has_focus(owner) => {}
                (Output::Do(effect), _) => self.floor.effect(effect),
                (Output::Remark { agent, text }, _) => {
                    let name = task.and_then(|task| self.owners.tasks.get(&task)?.name());
                    let push = self.pusher.push_answer(&self.cx, (&agent, name), &text);
                    self.floor.emit_under(owner, None, Event::Answer { agent, text });
                    self.push(push);
                }
                (Output::Dispatch(order), task) => {
                    self.told.awaits_host |= task.is_none();
                    self.floor.effect(Effect::Dispatch { task, order });
                }
                (Output::ForFocus(words), _) => self.with_focus(|task, cx| task.take_words(cx, &words, false)),
                (Output::Obey(command), _) => self.command_for(task.unwrap_or(self.floor.focus()), command),
                (Output::Look(lookup), _) => {
                    self.told.awaits_host |= lookup == Lookup::Spending;
                    self.floor.effect(Effect::Look(lookup));
                }
                (Output::Turn(turn), Some(task)) => {
                    self.told.owes_idle |= turn.is_some();
                    self.floor.set_turn(task, turn);
                }
                (Output::Step(order), Some(task)) => self.floor.effect(Effect::Step { task, order }),
                (Output::Tree(order), Some(task)) => self.floor.effect(Effect::Tree { task, order }),
                (Output::Worktree(order), Some(task)) => {
                    self.told.owes_idle |= !matches!(order, WorktreeOrder::Reopen(_));
                    self.floor.effect(Effect::Worktree { task, order });
                }
                (Output::Team(turn, job), Some(task)) => self.floor.effect(Effect::Team { task, turn, job }),
                (Output::Open { conversation, agent, resume, instructions }, Some(task)) => {
                    self.floor.effect(Effect::Open { task, conversation, agent, resume, instructions })
                }
                (
                    Output::Turn(_)
                    | Output::Step(_)
                    | Output::Tree(_)
                    | Output::Worktree(_)
                    | Output::Team(..)
                    | Output::Open { .. },
                    None,
                ) => {
                    unreachable!("only a task has turns and a tree")
                }
            }
        }
    }

    pub(super) fn push(&mut self, push: Option<Effect>) {
        if let Some(push) = push {
            self.floor.effect(push);
        }
    }
}
