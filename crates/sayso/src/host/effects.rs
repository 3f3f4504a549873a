//! Carries out a room's effects.

use sayso_core::effect::{Effect, Preference};
use sayso_core::event::{Event, Live, Microphone};
use sayso_core::input::Input;

use super::opening::{self, Place};
use super::{Ending, Host};
use crate::front::Update;
use crate::settings::{self, LanguageSetting};

impl Host {
    pub(super) fn carry_out(&mut self, effect: Effect) {
        let directory = &self.lease.room.directory;
        let (store, audio) = (&self.with.store, &mut self.with.audio);
        match effect {
            Effect::Emit { turn, event } => {
                match (&event, audio) {
                    (Event::Ready, Some(audio)) => audio.ready(),
                    (Event::Answer { text, .. }, Some(audio)) => audio.answered(text),
                    _ => {}
                }
                let (seq, line) = self.with.journal.number(&self.lease.room, turn, &event);
                self.check_store(self.with.store.add_event(self.lease.room.id, seq, &line));
                match self.with.journal.publish(&line) {
                    Ok(true) => {}
                    Ok(false) => self.ending = Some(Ending::Done),
                    Err(error) => self.check(Err(error)),
                }
                self.show(Update::Event(event));
            }
            Effect::Show(live) => {
                if let Live::Status(status) = &live {
                    self.status = status.clone();
                }
                self.show(Update::Live(live));
            }
            Effect::Open { conversation, agent, resume, instructions } => {
                self.agents.open(&self.with.roster, conversation, &agent, directory, resume, instructions);
            }
            Effect::Send { conversation, order } => self.agents.send(conversation, order),
            Effect::Close { conversation } => self.agents.close(conversation),
            Effect::Voice(order) => audio.iter_mut().for_each(|audio| audio.order(&order)),
            Effect::Dispatch(order) => {
                let news = self.dispatcher.carry_out(order, &self.with.home, store, directory);
                self.pending.push_back(Input::Dispatch(news));
            }
            Effect::ExpectAnswer(expecting) => audio.iter().for_each(|audio| audio.expect_answer(expecting)),
            Effect::Mute(muted) => audio.iter().for_each(|audio| audio.set_muted(muted)),
            Effect::Prefer(preference) => self.prefer(preference),
            Effect::Grant(rules) => self.check_store(store.grant(directory, &rules)),
            Effect::Revoke(rules) => self.check_store(store.revoke(directory, &rules)),
            Effect::Trust => self.check_store(store.set_trusted(directory, true)),
            Effect::Learn(word) => {
                audio.iter().for_each(|audio| audio.learn(&word));
                self.check_store(self.with.store.add_spelling(directory, &word));
            }
            Effect::SwitchProject(name) => self.switch_project(name),
            Effect::Exit => self.ending = Some(Ending::Done),
        }
    }

    fn prefer(&mut self, preference: Preference) {
        let settings = &mut self.with.settings;
        match preference {
            Preference::Language(language) => settings.language = LanguageSetting::from(language),
            Preference::Speed(speed) => settings.speech.speed = speed,
            Preference::Sensitivity(sensitivity) => settings.speech.sensitivity = sensitivity,
        }
        self.with.audio.iter_mut().for_each(|audio| audio.prefer(preference));
        self.check(settings::save(&self.with.home, preference));
    }

    /// A room belongs to its directory, so another project is another room.
    fn switch_project(&mut self, name: String) {
        let (serial, now) = (self.rooms_opened, self.epoch.elapsed());
        match opening::open(&mut self.with, Place::Project(name), &self.calls.0, serial, now) {
            Ok(opened) => {
                self.agents.close_every_one();
                self.with.audio.iter_mut().for_each(super::Audio::start_over);
                let left = std::mem::replace(&mut self.room, opened.room);
                self.room.inherit(left);
                (self.lease, self.stored) = (opened.lease, opened.memory);
                self.rooms_opened += 1;
                let entered = self.dispatcher.enter(&self.with.home, &self.with.store, &self.lease.room.directory);
                self.pending.extend([Input::Dispatch(self.dispatcher.news(true)), Input::Start]);
                self.check_store(entered);
                if self.status.microphone == Microphone::Muted {
                    self.pending.push_back(Input::ToggleMute);
                }
            }
            Err(error) => self.pending.push_back(Input::SwitchFailed(format!("{error:#}"))),
        }
    }
}
