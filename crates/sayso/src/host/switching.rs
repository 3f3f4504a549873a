//! Puts another room, or a blank one, in the place of the one that is running.

use anyhow::Result;
use sayso_core::event::{Event, Microphone};
use sayso_core::input::Input;

use super::Address;
use super::Host;
use super::opening::{self, Arrival, Opened};

impl Host {
    /// A room belongs to its directory, so another project is another room.
    pub(super) fn switch_project(&mut self, name: &str) {
        match self.open_project(name) {
            Ok(opened) => {
                self.settle_in(opened);
                self.recover_drafts();
            }
            Err(error) => self.pending.push_back(Input::SwitchFailed(format!("{error:#}"))),
        }
    }

    fn open_project(&mut self, name: &str) -> Result<Opened> {
        let address = opening::address_of_project(&self.with.store, name, &self.address)?;
        address.admit(&self.with.settings, self.feed().view().guest_channel.strong_count() > 0)?;
        let lease = match &address {
            Address::Directory(_) => Some(opening::lease(&mut self.with, &address, &self.from_socket.0)?),
            Address::Channel { directory, .. } => {
                opening::move_channel(&mut self.with.store, &mut self.lease.room, directory).map(|()| None)?
            }
        };
        let arrival = Arrival {
            address: &address,
            switched_to: Some(name),
            serial: self.rooms_opened,
            now: self.epoch.elapsed(),
        };
        let opened = opening::open(&mut self.with, &lease.as_ref().unwrap_or(&self.lease).room, arrival)?;
        self.address = address;
        if let Some(lease) = lease {
            self.lease = lease;
        }
        Ok(opened)
    }

    pub(super) fn reset(&mut self) {
        if let Some(open) = self.feed().view().question {
            self.record(None, None, Event::Resolved { id: open.id, outcome: "withdrawn".to_owned() });
        }
        let arrival =
            Arrival { address: &self.address, switched_to: None, serial: self.rooms_opened, now: self.epoch.elapsed() };
        let forgotten = opening::forget(&mut self.with.store, &self.lease.room);
        match forgotten.and_then(|()| opening::open(&mut self.with, &self.lease.room, arrival)) {
            Ok(opened) => self.settle_in(opened),
            Err(error) => self.check_store(Err(error)),
        }
    }

    fn settle_in(&mut self, opened: Opened) {
        self.agents.close_every_one();
        self.errands.start_over();
        self.tasks.start_over(opening::checkpoint_place(&self.with, &self.lease.room));
        self.visitors.send_away();
        self.with.audio.start_over();
        let left = std::mem::replace(&mut self.room, opened.room);
        self.room.inherit(left);
        self.stored = opened.memory;
        (self.rooms_opened, self.begun_at) = (self.rooms_opened + 1, None);
        self.publisher.moved(self.lease.room.clone(), opened.last_seq);
        let entered = self.dispatcher.enter(&self.with.home, &self.with.store, &self.lease.room.directory);
        self.pending.extend([Input::Dispatch { task: None, news: self.dispatcher.news(true) }, Input::Start]);
        self.check_store(entered);
        if self.feed().view().status.microphone == Microphone::Muted {
            self.pending.push_back(Input::ToggleMute);
        }
    }
}
