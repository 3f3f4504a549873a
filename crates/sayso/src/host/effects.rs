//! Carries out a room's effects.

use sayso_core::agent::TurnId;
use sayso_core::changes::{Span, TreeOrder, Unavailable};
use sayso_core::effect::{Effect, Preference};
use sayso_core::event::{Event, Live};
use sayso_core::input::Input;
use sayso_core::memory::TaskId;

use super::checkpoints::{Released, refusal};
use super::{Ending, Host};
use crate::disk::settings::{self, LanguageSetting};

impl Host {
    pub(super) fn carry_out(&mut self, effect: Effect) {
        let directory = &self.lease.room.directory;
        let (store, audio) = (&self.with.store, &mut self.with.audio);
        match effect {
            Effect::Emit { task, turn, event } => {
                match &event {
                    Event::Ready => {
                        audio.ready();
                        self.consider_parakeet();
                    }
                    Event::Answer { text, .. } if task.unwrap_or(TaskId::MAIN) == self.room.focused() => {
                        audio.answered(text)
                    }
                    _ => {}
                }
                self.record(task, turn, event);
            }
            Effect::Show(live) => {
                if let Live::Status(status) = &live {
                    audio.expect_tasks(status.tasks.iter().map(|task| &task.name));
                }
                self.publisher.live(live);
            }
            Effect::Open { task, conversation, agent, resume, instructions } => {
                self.open_conversation(task, conversation, &agent, (resume, instructions))
            }
            Effect::Send { conversation, order } => {
                if let Some(order) = self.tasks.hold(conversation, order) {
                    self.agents.send(conversation, order);
                }
            }
            Effect::Step { task, order } => {
                if let Some(checkpointer) = self.tasks.checkpointer(task) {
                    checkpointer.mark(order);
                }
            }
            Effect::Tree { task, order } => self.order_tree(task, order),
            Effect::Worktree { task, order } => self.do_worktree_order(task, order),
            Effect::Refuse(refusal) => self.refused = Some(refusal),
            Effect::Close { conversation } => {
                self.tasks.closed(conversation);
                self.agents.close(conversation);
            }
            Effect::Speech(order) => audio.order(&order),
            Effect::Voices(job) => self.do_voice_job(job),
            Effect::Recognizer(job) => self.do_recognizer_job(job),
            Effect::Dispatch { task, order } => {
                let news = self.dispatcher.carry_out(order, &self.with.home, store, directory);
                self.pending.push_back(Input::Dispatch { task, news });
            }
            Effect::Look(lookup) => self.pending.push_back(Input::Found(super::lookups::look_up(lookup, store))),
            Effect::Outside(request) => self.reach_out(request),
            Effect::Team { task, turn, job } => {
                if let Some(checkpointer) = self.tasks.checkpointer(task) {
                    checkpointer.order_team_job(turn, job);
                }
            }
            Effect::AnswerVisit { visit, answer } => self.visitors.answer(visit, answer),
            Effect::ExpectAnswer(expecting) => audio.expect_answer(expecting),
            Effect::Mute(muted) => audio.set_muted(muted),
            Effect::Prefer(preference) => self.prefer(preference),
            Effect::Grant(rules) => self.check_store(store.grant(directory, &rules)),
            Effect::Revoke(rules) => self.check_store(store.revoke(directory, &rules)),
            Effect::Trust => self.check_store(store.set_trusted(directory, true)),
            Effect::Learn(word) => {
                audio.learn(&word);
                self.check_store(self.with.store.add_spelling(directory, &word));
            }
            Effect::SwitchProject(name) => self.switch_project(&name),
            Effect::Exit => self.ending = Some(Ending::Done),
        }
    }

    fn order_tree(&mut self, task: TaskId, order: TreeOrder) {
        if order == TreeOrder::DescribeSince(Span::Branch) && self.describe_worktree(task) {
            return;
        }
        match self.tasks.checkpointer(task) {
            Some(checkpointer) => checkpointer.order(order),
            None => {
                let why = Unavailable::Failed("the task's worktree is not open".to_owned());
                self.pending.extend(refusal(&order, why).map(|news| Input::Tree { task, news }));
            }
        }
    }

    /// What had to wait for the working tree, and no longer does.
    pub(super) fn pass_on_released(&mut self) {
        while let Some((task, released)) = self.tasks.take_released() {
            match released {
                Released::Order(conversation, order) => self.agents.send(conversation, order),
                Released::Job(turn, job) => self.do_team_job(task, turn, job),
                Released::News(news) => self.pending.push_back(Input::Tree { task, news }),
            }
        }
    }

    /// Numbers, stores and shows an event.
    pub(super) fn record(&mut self, task: Option<TaskId>, turn: Option<TurnId>, event: Event) {
        let record = self.with.journal.number(&self.lease.room, task, turn, event);
        let is_stored = self.store_event(record.seq, &record.json);
        self.check(self.with.journal.append(&record.json));
        // A headless room is deleted as it closes, which may be before its events have been read.
        self.publisher.event(record, is_stored && !self.with.is_headless);
    }

    fn prefer(&mut self, preference: Preference) {
        let settings = &mut self.with.settings;
        match preference {
            Preference::Language(language) => settings.language = LanguageSetting::from(language),
            Preference::Speed(speed) => settings.speech.speed = speed,
            Preference::Notify(notify) => settings.push.notify = notify,
            Preference::Sensitivity(sensitivity) => settings.speech.sensitivity = sensitivity,
        }
        self.with.audio.prefer(preference);
        self.check(settings::save(&self.with.home, preference));
    }
}
