//! Takes the messages of front ends and of other processes, and acknowledges each.

use std::time::{Duration, Instant};

use sayso_core::command::Command;
use sayso_core::event::Microphone;
use sayso_core::input::{Input, Trouble, Utterance};
use sayso_core::protocol::{MAX_UTTERANCE, Message, OnScreen, Refusal, Reply, Running};
use sayso_core::time::Time;

use super::{Ending, Host};
use crate::protocol::inbox::{Envelope, Ticket};

impl Host {
    pub(super) fn receive(&mut self, Envelope { message, from, ticket, sent, ack }: Envelope) {
        let before = self.feed().view();
        match ticket {
            Some(ticket) if self.has_receipt(&ticket.id) => return drop(ack.send(Ok(Reply::Done(0..0)))),
            // It can wait out a restart or a change of project, and ids repeat from room to room.
            Some(Ticket { room: Some(key), .. }) if key != before.room.key => {
                return drop(ack.send(Err(Refusal::Misdirected)));
            }
            Some(Ticket { focus: Some(task), .. }) if task != self.room.focused() => {
                return drop(ack.send(Err(Refusal::Misdirected)));
            }
            _ => self.ticket = ticket.map(|ticket| ticket.id),
        }
        match message {
            Message::Typed { text, age_ms, on_screen, files } => {
                let is_unseen = before.question.is_some_and(|open| match on_screen {
                    OnScreen::NoQuestion => true,
                    OnScreen::Question(id) => id != open.id,
                    OnScreen::Current => false,
                });
                // Words that are older than any question answer none.
                let began = if is_unseen { Time::ZERO } else { self.time_before(sent, age_ms) };
                self.words(Utterance { files, ..Utterance::typed(text, began, self.epoch.elapsed()) });
            }
            Message::Typing => self.step(Input::Typing),
            Message::TooLong => self.step(Input::Trouble(Trouble::TooLong(MAX_UTTERANCE))),
            Message::Unheard => self.step(Input::Trouble(Trouble::Unheard)),
            // The stop came behind the words that began this request, though its sender has yet to see it begin.
            Message::Command { command: Command::StopRequest { .. } }
                if self.begun_at.is_some() && self.begun_at == from.zip(before.status.request_id) =>
            {
                self.command(Command::Stop);
            }
            Message::Command { command } => self.command(command),
            Message::Mute { on } if on == Some(before.status.microphone == Microphone::Muted) => {}
            Message::Mute { .. } => self.step(Input::ToggleMute),
            Message::Talk { held } => {
                self.talking = held.unwrap_or(!self.talking);
                self.with.audio.hold(self.talking);
                self.step(Input::Talk);
            }
            Message::Say { text } => self.step(Input::Say(text)),
            Message::Context { chat } => self.step(Input::Context(chat)),
            Message::Visit { visitor, visit } => {
                let id = self.visitors.admit(ack);
                return self.step(Input::Visit { id, visitor, visit });
            }
            Message::Status => {
                let running = Running { pid: std::process::id(), status: before.status, request: self.room.running() };
                return drop(ack.send(Ok(Reply::Status(Box::new(running)))));
            }
            Message::Overview => return drop(ack.send(Ok(Reply::Overview(self.room.overview())))),
            Message::Draft => return drop(ack.send(Ok(Reply::Draft(self.drafts.of(self.room.focused()))))),
            Message::LikelyLanguage { language } => self.step(Input::LikelyLanguage(language)),
            Message::ReloadRouting => {
                self.dispatcher.routing.reload();
                let news = self.dispatcher.news(false);
                self.step(Input::Dispatch { task: None, news });
            }
            Message::Reset => self.reset(),
            // With a microphone the conversation goes on, even if nobody can type.
            Message::EndOfInput if self.with.audio.has_local_microphone() => {}
            Message::EndOfInput => self.step(Input::EndOfInput),
            Message::Quit => self.ending = Some(Ending::Done),
        }
        self.ticket = None;
        self.step_pending();
        let after = self.feed().view();
        if after.status.request_id != before.status.request_id {
            self.begun_at = from.zip(after.status.request_id);
        }
        let _ = ack.send(self.refused.take().map_or(Ok(Reply::Done(before.last_seq + 1..after.last_seq + 1)), Err));
    }

    fn command(&mut self, command: Command) {
        if serde_json::to_vec(&command).is_ok_and(|json| json.len() > MAX_UTTERANCE) {
            return self.step(Input::Trouble(Trouble::TooLong(MAX_UTTERANCE)));
        }
        // These name nothing outside the room, and must not wait for the disk.
        if !matches!(command, Command::Stop | Command::StopRequest { .. } | Command::Choose { .. }) {
            self.refresh();
        }
        self.step(Input::Command(command));
    }

    fn time_before(&self, moment: Instant, milliseconds: u32) -> Time {
        self.time_of(moment).saturating_sub(Duration::from_millis(milliseconds.into()))
    }
}
