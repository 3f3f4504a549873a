//! A room and its audio, as the Discord crate asks for them.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use async_trait::async_trait;
use sayso_core::event::Status;
use sayso_core::language::Language;
use sayso_core::protocol::Message;
use sayso_discord::{self as discord, Outcome, Receipt, Transcript};
use sayso_speech::Sound;

use super::errors::{report, worded};
use super::files;
use super::visit::Visit;
use crate::disk::attachments;
use crate::hub::{self, Hub, RoomHandle};

pub struct Room {
    pub hub: Hub,
    pub room: RoomHandle,
    pub visit: Option<Visit>,
}

#[async_trait]
impl discord::Room for Room {
    fn send(&self, message: Message) -> Receipt {
        Box::pin(self.room.send(message))
    }

    fn status(&self) -> Status {
        self.room.view().status
    }

    fn directory(&self) -> String {
        self.room.view().room.directory.display().to_string()
    }

    fn question(&self) -> Option<String> {
        self.room.view().question.map(|open| open.id)
    }

    fn is_terminals(&self) -> bool {
        self.visit.is_some()
    }

    fn gives_way(&self) -> bool {
        let own = self.room.view();
        let is_at_rest = self.visit.is_none() && !own.has_work && own.question.is_none() && !own.attended;
        is_at_rest && Visit::begin(&self.hub, &own.room.key, &own.room.directory).is_some()
    }

    async fn close(&self) {
        match &self.visit {
            Some(visit) => visit.end(),
            None => self.room.close().await,
        }
    }

    async fn take_audio(&self) -> Outcome<Box<dyn discord::AudioLink>> {
        Ok(Box::new(AudioLink(worded(self.room.take_audio().await)?, self.visit.clone())))
    }

    async fn keep(&self, name: &str, url: &str) -> Option<PathBuf> {
        let kept = self.keep_file(name.to_owned(), url).await;
        let tell =
            |error: &_| report(&self.hub, &format!("an attachment goes to the agent only as its link: {error:#}"));
        kept.inspect_err(tell).ok()
    }

    async fn transcribe(&self, url: &str, language: Language) -> Outcome<Transcript> {
        worded(self.hear_recording(url, language).await)
    }
}

impl Room {
    async fn keep_file(&self, name: String, url: &str) -> Result<PathBuf> {
        let bytes = files::download(&self.hub.settings().discord.api()?, url).await?;
        let folder = self.hub.home().attachments(self.room.view().room.id);
        tokio::task::spawn_blocking(move || attachments::keep(&folder, &name, &bytes)).await?
    }

    async fn hear_recording(&self, url: &str, language: Language) -> Result<Transcript> {
        let bytes = files::download(&self.hub.settings().discord.api()?, url).await?;
        // A room that has changed its language since it opened could be spoken to in either.
        let language = self.room.opener().settings.language.fixed().filter(|fixed| *fixed == language);
        let (text, is_whole) = self.room.transcribe(bytes, language).await?;
        Ok(Transcript { text, is_whole })
    }
}

struct AudioLink(hub::AudioLink, Option<Visit>);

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
        tokio::select! {
            () = self.0.lost() => {}
            () = Visit::ended(self.1.as_ref()) => {}
        }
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
