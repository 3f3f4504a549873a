//! What each command does.

use sayso_core::event::{Activity, Microphone};
use sayso_core::grammar::Sensitivity;
use sayso_core::language::Language;
use sayso_core::protocol::{self, Message};

use super::{Front, Spot};
use crate::command::{Command, Mistake};
use crate::markup::{block, plain, quote};
use crate::wording::Text;
use crate::{Id, Receipt};

#[derive(Clone, Copy)]
pub(super) struct Asker {
    pub spot: Spot,
    pub user: Id,
    /// The message or the interaction.
    pub message: Id,
}

pub(super) enum Reply {
    Text(String),
    /// The room will answer. A slash command leaves no trace in the channel, so it is replied to with what it was.
    Sent {
        receipt: Receipt,
        echo: Option<String>,
    },
}

pub(super) enum Refusal {
    /// The host's own words.
    Failed(String),
    Worded(String),
}

impl From<String> for Refusal {
    fn from(cause: String) -> Self {
        Self::Failed(cause)
    }
}

impl Front {
    pub(super) async fn run(&mut self, asker: Asker, command: Result<Command, Mistake>) -> Reply {
        let result = match command.map_err(Mistake::text) {
            Ok(command) => self.try_to_run(asker, command).await,
            Err((text, usage)) => Err(self.refusal(asker.spot, text, &[("usage", usage)])),
        };
        result.unwrap_or_else(|refusal| match refusal {
            Refusal::Failed(cause) => Reply::Text(self.failure(asker.spot, &cause)),
            Refusal::Worded(text) => Reply::Text(text),
        })
    }

    pub(super) fn refusal(&self, spot: Spot, text: Text, slots: &[(&str, &str)]) -> Refusal {
        Refusal::Worded(self.text(spot, text, slots))
    }

    async fn try_to_run(&mut self, asker: Asker, command: Command) -> Result<Reply, Refusal> {
        let spot = asker.spot;
        let text = match command {
            Command::Join { voice } => return self.join(asker, voice.as_deref()).await.map(Reply::Text),
            Command::Leave => self.leave(spot),
            Command::Ask(words) | Command::Typed(words) => return self.type_in(asker, words).await,
            Command::Say(text) => {
                let room = self.open(self.with_call(spot)).await?.room.clone();
                if room.status().microphone != Microphone::Absent {
                    return Ok(Reply::Sent { echo: Some(quote(&text)), receipt: room.send(Message::Say { text }) });
                }
                Text::NobodyHears
            }
            Command::Stop => return Ok(self.stop(spot)),
            Command::Status => {
                self.type_in(asker, "/status".to_owned()).await?;
                return Ok(Reply::Text(format!(
                    "{}\n{}",
                    self.describe_session(spot).await?,
                    self.describe_call(spot)
                )));
            }
            Command::ShowVerbose => match self.open(self.with_call(spot)).await?.room.status().verbose {
                true => Text::VerboseOn,
                false => Text::VerboseOff,
            },
            Command::ShowSensitivity => match self.host.sensitivity()? {
                Sensitivity::Normal => Text::SensitivityNormal,
                Sensitivity::Conservative => Text::SensitivityConservative,
            },
            Command::Latency => return Ok(Reply::Text(block("", &self.host.latency()?))),
            Command::Session(action) => return self.session(asker, action).await.map(Reply::Text),
            Command::Help => Text::Help,
            Command::Ping => Text::Pong,
        };
        Ok(Reply::Text(self.text(spot, text, &[])))
    }

    /// In a channel with no room of its own, it can only mean the work that is going on elsewhere.
    fn stop(&self, spot: Spot) -> Reply {
        if let Some(channel) = self.channels.get(&self.with_call(spot).channel) {
            return Reply::Sent { receipt: channel.room.send(Message::Stop), echo: Some(quote("/stop")) };
        }
        let mut stopped = Vec::new();
        for (id, channel) in &self.channels {
            if channel.room.status().activity != Activity::Listening {
                drop(channel.room.send(Message::Stop));
                stopped.push(format!("<#{id}>"));
            }
        }
        let text = if stopped.is_empty() { Text::NothingToStop } else { Text::StoppedIn };
        Reply::Text(self.text(spot, text, &[("channels", &stopped.join(" "))]))
    }

    async fn type_in(&mut self, asker: Asker, words: String) -> Result<Reply, Refusal> {
        let echo = Some(quote(&words));
        Ok(Reply::Sent { receipt: self.open(self.with_call(asker.spot)).await?.type_in(words, asker.message), echo })
    }
}

impl Reply {
    /// What to post, once the room has had its say. Only a slash command `wants_echo`.
    pub async fn text(self, wants_echo: bool, language: Language) -> Option<String> {
        match self {
            Self::Text(text) => Some(text),
            Self::Sent { receipt, echo } => match receipt.await {
                Ok(_) => echo.filter(|_| wants_echo),
                Err(protocol::Refusal::Closed) => Some(Text::RoomClosed.with(language, &[])),
                Err(refusal) => Some(plain(&refusal.to_string())),
            },
        }
    }
}
