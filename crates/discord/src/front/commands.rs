//! What each command does.

use sayso_core::command::{Command as RoomCommand, Stale};
use sayso_core::event::{Activity, Microphone};
use sayso_core::grammar::Sensitivity;
use sayso_core::language::Language;
use sayso_core::protocol::{self, Message};

use super::{Front, Spot};
use crate::command::{Command, Mistake};
use crate::markup::{block, plain, quote};
use crate::parcel::Parcel;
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
    /// A stop was sent to the rooms of these channels.
    Stopping(Vec<(Id, Receipt)>),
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
    /// What is `enclosed` goes with a request, and with no other command.
    pub(super) async fn run(&mut self, asker: Asker, command: Result<Command, Mistake>, enclosed: Parcel) -> Reply {
        let result = match command.map_err(Mistake::text) {
            Ok(command) => self.try_to_run(asker, command, enclosed).await,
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

    async fn try_to_run(&mut self, asker: Asker, command: Command, mut enclosed: Parcel) -> Result<Reply, Refusal> {
        let spot = asker.spot;
        let text = match command {
            Command::Join { voice } => return self.join(asker, voice.as_deref()).await.map(Reply::Text),
            Command::Leave => self.leave(spot),
            Command::Ask(words) => {
                let (echo, channel) = (Some(quote(&words)), self.open(self.with_call(spot)).await?);
                enclosed.words = words;
                return Ok(Reply::Sent { receipt: channel.take_in(enclosed, asker.message), echo });
            }
            Command::ForRoom { command, shown } => {
                let channel = self.open(self.with_call(spot)).await?;
                return Ok(Reply::Sent {
                    receipt: channel.send(command.into(), asker.message),
                    echo: Some(quote(&shown)),
                });
            }
            Command::Say(text) => {
                let room = self.open(self.with_call(spot)).await?.room.clone();
                if room.status().microphone != Microphone::Absent {
                    return Ok(Reply::Sent { echo: Some(quote(&text)), receipt: room.send(Message::Say { text }) });
                }
                Text::NobodyHears
            }
            Command::Stop => return Ok(self.stop(asker)),
            Command::Status => {
                drop(self.open(self.with_call(spot)).await?.send(RoomCommand::Status.into(), asker.message));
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
    fn stop(&self, Asker { spot, message, .. }: Asker) -> Reply {
        if let Some(channel) = self.channels.get(&self.with_call(spot).channel) {
            return Reply::Sent { receipt: channel.stop(message), echo: Some(quote("/stop")) };
        }
        let busy = self.channels.iter().filter(|(_, channel)| channel.room.status().activity != Activity::Listening);
        Reply::Stopping(busy.map(|(id, channel)| (*id, channel.stop(message))).collect())
    }
}

impl Reply {
    /// What to post, once the room has had its say. Only a slash command `wants_echo`.
    pub async fn text(self, wants_echo: bool, language: Language) -> Option<String> {
        match self {
            Self::Text(text) => Some(text),
            Self::Sent { receipt, echo } => match receipt.await {
                Ok(_) => echo.filter(|_| wants_echo),
                Err(refusal) => Some(refused(refusal, language)),
            },
            Self::Stopping(rooms) => {
                let (mut stopped, mut otherwise) = (Vec::new(), Text::NothingToStop.with(language, &[]));
                for (channel, receipt) in rooms {
                    match receipt.await {
                        Ok(_) => stopped.push(format!("<#{channel}>")),
                        Err(protocol::Refusal::Closed) => {}
                        Err(refusal) => otherwise = refused(refusal, language),
                    }
                }
                Some(if stopped.is_empty() {
                    otherwise
                } else {
                    Text::StoppedIn.with(language, &[("channels", &stopped.join(" "))])
                })
            }
        }
    }
}

fn refused(refusal: protocol::Refusal, language: Language) -> String {
    match refusal {
        protocol::Refusal::Closed => Text::RoomClosed.with(language, &[]),
        protocol::Refusal::Stale(Stale::Request) => Text::StopTooLate.with(language, &[]),
        protocol::Refusal::Stale(Stale::Question) => Text::QuestionClosed.with(language, &[]),
        other => plain(&other.to_string()),
    }
}
