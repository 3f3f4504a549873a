//! Carries out a room's effects.

use std::sync::Arc;

use sayso_core::agent::TurnId;
use sayso_core::effect::{Effect, Preference};
use sayso_core::event::{Event, Live};
use sayso_core::input::Input;

use super::{Ending, Host};
use crate::disk::settings::{self, LanguageSetting};
use crate::protocol::Update;
use crate::protocol::feed::{Feed, Record};

impl Host {
    pub(super) fn carry_out(&mut self, effect: Effect) {
        let directory = &self.lease.room.directory;
        let (store, audio) = (&self.with.store, &mut self.with.audio);
        match effect {
            Effect::Emit { turn, event } => {
                match &event {
                    Event::Ready => audio.ready(),
                    Event::Answer { text, .. } => audio.answered(text),
                    _ => {}
                }
                self.record(turn, event);
            }
            Effect::Show(live) => {
                if let Live::Status(status) = &live {
                    self.status = status.clone();
                }
                self.show(live);
            }
            Effect::Open { conversation, agent, resume, instructions } => {
                let options = self.agent_options(conversation, resume, instructions);
                self.agents.open(&self.with.roster, conversation, &agent, options);
            }
            Effect::Send { conversation, order } => self.send_to_agent(conversation, order),
            Effect::Tree(order) => self.tree_order(order),
            Effect::Close { conversation } => self.agents.close(conversation),
            Effect::Voice(order) => audio.order(&order),
            Effect::Voices(errand) => self.voice_errand(errand),
            Effect::Dispatch(order) => {
                let news = self.dispatcher.carry_out(order, &self.with.home, store, directory);
                self.pending.push_back(Input::Dispatch(news));
            }
            Effect::Outside(request) => self.reach_out(request),
            Effect::Team { turn, job } => self.order_team_job(turn, job),
            Effect::AnswerVisit { visit, answer } => self.answer_visit(visit, answer),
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

    /// Numbers, stores and shows an event.
    pub(super) fn record(&mut self, turn: Option<TurnId>, event: Event) {
        let (seq, line) = self.with.journal.number(&self.lease.room, turn, &event);
        self.store_event(seq, &line);
        match self.with.journal.publish(&line) {
            Ok(true) => {}
            Ok(false) => self.ending = Some(Ending::Done),
            Err(error) => self.check(Err(error)),
        }
        self.put_on_screen(|| Update::Event(event.clone()));
        self.window.publish(Feed::Event(Arc::new(Record { seq, turn, event, line })));
    }

    pub(super) fn show(&mut self, live: Live) {
        self.put_on_screen(|| Update::Live(live.clone()));
        self.window.publish(Feed::Live(live));
    }

    fn put_on_screen(&mut self, update: impl FnOnce() -> Update) {
        if self.with.screen.as_ref().is_some_and(|screen| screen.send(update()).is_err()) {
            self.ending.get_or_insert(Ending::Done);
        }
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
