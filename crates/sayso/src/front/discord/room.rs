//! A room and its audio, as the Discord crate asks for them.

use std::time::{Duration, Instant};

use async_trait::async_trait;
use sayso_core::event::Status;
use sayso_core::protocol::Message;
use sayso_discord::{self as discord, Outcome, Receipt};
use sayso_speech::Sound;

use super::errors::worded;
use crate::hub::{self, RoomHandle};

pub struct Room(pub RoomHandle);

#[async_trait]
impl discord::Room for Room {
    fn send(&self, message: Message) -> Receipt {
        Box::pin(self.0.send(message))
    }

    fn status(&self) -> Status {
        self.0.view().status
    }

    fn directory(&self) -> String {
        self.0.view().room.directory.display().to_string()
    }

    fn question(&self) -> Option<String> {
        self.0.view().question.map(|open| open.id)
    }

    async fn close(&self) {
        self.0.close().await;
    }

    async fn take_audio(&self) -> Outcome<Box<dyn discord::AudioLink>> {
        Ok(Box::new(AudioLink(worded(self.0.take_audio().await)?)))
    }
}

struct AudioLink(hub::AudioLink);

#[async_trait]
impl discord::AudioLink for AudioLink {
    fn outlet(&self, rate: u32) -> Box<dyn discord::Outlet> {
        Box::new(Outlet(self.0.outlet(rate)))
    }

    fn microphone(&self) -> discord::Microphone {
        let microphone = self.0.microphone();
        Box::new(move |samples| match samples {
            Some(samples) => microphone.feed(samples),
            None => microphone.lose_audio(),
        })
    }

    async fn lost(&self) {
        self.0.lost().await;
    }
}

struct Outlet(sayso_speech::Outlet);

impl discord::Outlet for Outlet {
    fn has_sound(&self) -> bool {
        self.0.wait(Duration::ZERO)
    }

    fn fill(&mut self, frame: &mut [f32], at: Instant) -> bool {
        self.0.fill(frame, at) != Sound::Silence
    }
}
