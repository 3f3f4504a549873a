//! One bot's connection to the gateway. What a stranger sends goes no further than this.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::sleep;
use twilight_gateway::{ConfigBuilder, Intents, Message, MessageSender, Shard, ShardId};

use crate::backoff::Backoff;
use crate::rest::{Acknowledgement, Error, Rest};
use crate::wire::{Application, Dispatch, Interaction};
use crate::wording::Text;
use crate::{Host, Id, slash, voice};

/// At this pace a day has fewer than the 1,000 new sessions after which Discord resets a token.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// With fewer of them left, something is restarting us in a loop.
const SESSIONS_IN_RESERVE: u32 = 20;

pub(crate) enum Incoming {
    /// The bot has a new session.
    Ready {
        user: Id,
        gateway: MessageSender,
    },
    Dispatch(Box<Dispatch>),
    /// It must have been `acknowledged` before it can be replied to.
    Interaction {
        interaction: Arc<Interaction>,
        acknowledged: JoinHandle<()>,
    },
    Voice {
        guild: Id,
        report: voice::Report,
    },
    /// The bot will not connect again, for this reason.
    Stopped(String),
}

pub(crate) struct Gateway {
    pub index: usize,
    pub name: String,
    pub rest: Rest,
    pub allowed: BTreeSet<Id>,
    pub host: Arc<dyn Host>,
    pub front: mpsc::Sender<(usize, Incoming)>,
}

impl Gateway {
    pub async fn run(self, token: String) {
        if let Err(reason) = self.listen(token).await {
            self.pass(Incoming::Stopped(reason)).await;
        }
    }

    async fn listen(&self, token: String) -> Result<(), String> {
        let (application, url) = self.sign_in().await?;
        let mut intents =
            Intents::GUILDS | Intents::GUILD_VOICE_STATES | Intents::GUILD_MESSAGES | Intents::DIRECT_MESSAGES;
        intents.set(Intents::MESSAGE_CONTENT, application.reads_messages());
        if !application.reads_messages() {
            self.report(&format!("only slash commands and mentions will work in text. {TURN_ON_CONTENT}"));
        }
        let mut shard = Shard::with_config(ShardId::ONE, ConfigBuilder::new(token, intents).proxy_url(url).build());
        let (mut backoff, mut has_commands) = (Backoff::up_to(LONGEST_WAIT), HashSet::new());
        while let Some(message) = shard.next().await {
            match message {
                // Most are of types that we have no use for.
                Ok(Message::Text(json)) => match serde_json::from_str(&json) {
                    Ok(Dispatch::Ready { user }) => {
                        self.report(&format!("signed in as {}", user.username));
                        self.pass(Incoming::Ready { user: user.id, gateway: shard.sender() }).await;
                    }
                    Ok(dispatch) => {
                        if let Dispatch::GuildCreate(guild) = &dispatch
                            && has_commands.insert(guild.id)
                        {
                            self.offer_commands(&application, guild.id);
                        }
                        self.admit(dispatch).await;
                    }
                    Err(_) => {}
                },
                Ok(Message::Close(_)) if self.front.is_closed() => break,
                Ok(Message::Close(frame)) => {
                    frame.and_then(|frame| why_final(frame.code)).map_or(Ok(()), Err)?;
                    sleep(backoff.fail(Instant::now())).await;
                }
                // Twilight backs off by itself while it cannot connect.
                Err(error) => tracing::info!(bot = self.name, "the gateway failed: {}", error_kind(&error)),
            }
        }
        Ok(())
    }

    /// Waits for the network, which a service may start before.
    async fn sign_in(&self) -> Result<(Application, String), String> {
        let mut backoff = Backoff::up_to(Duration::from_secs(60));
        let (application, entrance) = loop {
            match async { Ok((self.rest.application().await?, self.rest.entrance().await?)) }.await {
                Ok(found) => break found,
                Err(error @ Error::Unreachable(_)) => {
                    if backoff.failures() == 0 {
                        self.report(&format!("{error}. Trying again until it works"));
                    }
                    sleep(backoff.fail(Instant::now())).await;
                }
                Err(error) => return Err(error.to_string()),
            }
        };
        let limit = entrance.session_start_limit;
        if limit.remaining < SESSIONS_IN_RESERVE {
            let minutes = limit.reset_after.div_ceil(60_000);
            self.report(&format!("waiting {minutes} minutes, since a few more starts today would cost the token"));
            sleep(Duration::from_millis(limit.reset_after)).await;
        }
        Ok((application, entrance.url.trim_end_matches('/').to_owned()))
    }

    fn offer_commands(&self, application: &Application, guild: Id) {
        let (rest, host, id, invitation) =
            (self.rest.clone(), self.host.clone(), application.id, application.invitation());
        tokio::spawn(async move {
            if let Err(error) = rest.set_commands(id, guild, &slash::definitions()).await {
                host.report(&format!("no slash commands in server {guild}: {error}. Invite it again: {invitation}"));
            }
        });
    }

    async fn admit(&self, dispatch: Dispatch) {
        match dispatch {
            Dispatch::MessageCreate(message) if !self.allowed.contains(&message.author.id) || !message.is_written() => {
            }
            Dispatch::InteractionCreate(interaction) => {
                let is_allowed = interaction.user().is_some_and(|user| self.allowed.contains(&user));
                let how = match (is_allowed, &interaction.message) {
                    (false, _) => Acknowledgement::Refused(Text::NotAllowed.with(self.host.language(), &[])),
                    (true, Some(_)) => Acknowledgement::Pressed,
                    (true, None) => Acknowledgement::WillReply,
                };
                let interaction = Arc::new(interaction);
                let (rest, to) = (self.rest.clone(), interaction.clone());
                let acknowledged = tokio::spawn(async move {
                    if let Err(error) = rest.acknowledge(&to, how).await {
                        tracing::info!(%error, "an interaction went unacknowledged");
                    }
                });
                if is_allowed {
                    self.pass(Incoming::Interaction { interaction, acknowledged }).await;
                }
            }
            dispatch => self.pass(Incoming::Dispatch(dispatch.into())).await,
        }
    }

    async fn pass(&self, incoming: Incoming) {
        // The front is gone only while we say goodbye.
        let _ = self.front.send((self.index, incoming)).await;
    }

    fn report(&self, line: &str) {
        self.host.report(&format!("bot {}: {line}", self.name));
    }
}

const TURN_ON_CONTENT: &str = "Turn on Message Content Intent on the Bot page of Discord's developer portal";

/// The close codes after which Discord forbids another try.
fn why_final(code: u16) -> Option<String> {
    match code {
        4004 => Some(Error::Token.to_string()),
        4014 => Some(format!("Discord refused an intent (close code 4014). {TURN_ON_CONTENT}")),
        4010..=4013 => Some(format!("Discord refused the connection (close code {code}). Upgrade sayso")),
        _ => None,
    }
}

/// The error's own text would quote the payload, which may hold someone's words.
fn error_kind(error: &twilight_gateway::error::ReceiveMessageError) -> &'static str {
    match error.kind() {
        twilight_gateway::error::ReceiveMessageErrorType::Reconnect => "it cannot be reached",
        _ => "it sent something unreadable",
    }
}
