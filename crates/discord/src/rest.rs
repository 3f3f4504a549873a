//! Discord's HTTP API. Every message is built here, so none can ping anyone or hold a secret.

use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::{Duration, Instant, SystemTime};

use sayso_core::secrets::redact;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use twilight_http::Client;
use twilight_http::api_error::ApiError;
use twilight_http::error::ErrorType;
use twilight_http::request::{Form, Method, RequestBuilder};

use crate::Id;
use crate::backoff::Backoff;
use crate::markup::clip;
use crate::split::{MAX_MESSAGE, split};
use crate::wire::{Application, ChannelInfo, Entrance, Interaction, Named, Posted};

/// For one attempt, with its wait for the rate limit.
const ATTEMPT: Duration = Duration::from_secs(60);
/// How long a message is tried for. The room's later events wait in the store meanwhile.
const PATIENCE: Duration = Duration::from_secs(15 * 60);
/// A text that needs more messages than this is attached as a file...
const MAX_PARTS: usize = 4;
/// ...or, where the bot may not attach files, cut off after this many.
const MAX_PARTS_WITHOUT_FILE: usize = 25;
const MAX_FILE_BYTES: usize = 8 << 20;
const MAX_LABEL: usize = 80;
const NO_PREVIEWS: u32 = 1 << 2;
const ONLY_FOR_THEM: u32 = 1 << 6;
const SILENT: u32 = 1 << 12;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Discord refused the bot token. Reset it in the developer portal, then run: sayso setup discord")]
    Token,
    #[error("Discord answered {status}: {message}")]
    Refused { status: u16, message: String },
    #[error("cannot reach Discord: {0}")]
    Unreachable(String),
}

/// Where the HTTP API is. The API itself names the gateway, and the gateway the voice servers.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Api {
    authority: String,
    plain: bool,
}

impl Default for Api {
    fn default() -> Self {
        Self { authority: "discord.com".to_owned(), plain: false }
    }
}

impl Api {
    /// `origin` is a scheme and an authority, as a browser writes them.
    pub fn serves_files_at(&self, origin: &str) -> bool {
        let own = format!("{}://{}", if self.plain { "http" } else { "https" }, self.authority);
        let is_discords = [".discordapp.com", ".discordapp.net", ".discord.com"].iter().any(|it| origin.ends_with(it));
        origin == own || (origin.starts_with("https://") && is_discords)
    }
}

impl FromStr for Api {
    type Err = &'static str;

    fn from_str(url: &str) -> Result<Self, Self::Err> {
        let (scheme, authority) = url.trim_end_matches('/').split_once("://").unwrap_or_default();
        let is_authority = authority.chars().all(|it| it.is_ascii_alphanumeric() || ".-:[]".contains(it));
        let is_local = authority.parse::<std::net::SocketAddr>().is_ok_and(|address| address.ip().is_loopback());
        match scheme {
            "https" if is_authority && !authority.is_empty() => Ok(Self { authority: authority.into(), plain: false }),
            "http" if is_local => Ok(Self { authority: authority.into(), plain: true }),
            _ => Err("expected https://HOST, or http://127.0.0.1:PORT, with no path"),
        }
    }
}

#[derive(Default)]
pub(crate) struct Post {
    pub text: String,
    /// Nobody's phone need buzz for it.
    pub silent: bool,
    /// They go under the last message.
    pub buttons: Vec<Button>,
    /// The name of the file that a very long text becomes.
    pub file_name: Option<&'static str>,
}

impl Post {
    pub fn of(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    pub fn silent(text: String) -> Self {
        Self { text, silent: true, ..Self::default() }
    }
}

pub(crate) struct Button {
    pub label: String,
    pub style: Style,
}

#[derive(Clone, Copy)]
pub(crate) enum Style {
    Plain = 2,
    Go = 3,
    Danger = 4,
}

/// The first response to an interaction, which Discord wants within three seconds.
pub(crate) enum Acknowledgement {
    WillReply,
    Pressed,
    Refused(String),
}

#[derive(Clone)]
pub struct Rest(Arc<Client>);

impl Rest {
    /// Needs a tokio runtime, a rustls provider and the system's certificates.
    pub fn new(api: &Api, token: &str) -> Self {
        // Twilight's own ten seconds are too few to upload a file over a slow line.
        let client = Client::builder().proxy(api.authority.clone(), api.plain).timeout(ATTEMPT);
        Self(Arc::new(client.token(token.to_owned()).build()))
    }

    pub async fn application(&self) -> Result<Application, Error> {
        self.get("applications/@me".to_owned()).await
    }

    pub async fn servers(&self) -> Result<Vec<Named>, Error> {
        self.get("users/@me/guilds".to_owned()).await
    }

    pub async fn channels(&self, server: Id) -> Result<Vec<ChannelInfo>, Error> {
        self.get(format!("guilds/{server}/channels")).await
    }

    pub async fn user(&self, user: Id) -> Result<Named, Error> {
        self.get(format!("users/{user}")).await
    }

    pub(crate) async fn entrance(&self) -> Result<Entrance, Error> {
        self.get("gateway/bot".to_owned()).await
    }

    pub(crate) async fn set_commands(&self, application: Id, server: Id, commands: &Value) -> Result<(), Error> {
        let path = format!("applications/{application}/guilds/{server}/commands");
        self.insist(|| RequestBuilder::raw(Method::Put, path.clone()).json(commands)).await.map(drop)
    }

    /// Returns the id and the text of the last message.
    pub(crate) async fn post(&self, channel: Id, post: &Post) -> Result<Option<(Id, String)>, Error> {
        let text = redact(&post.text);
        let text = &text[..text.floor_char_boundary(MAX_FILE_BYTES)];
        let mut parts = split(text);
        if parts.len() > MAX_PARTS {
            let file = (post.file_name.unwrap_or("message.md"), text);
            match self.create(channel, post, &parts[0], true, Some(file)).await {
                Err(Error::Refused { status: 403 | 413, .. }) if parts.len() > MAX_PARTS_WITHOUT_FILE => {
                    parts.truncate(MAX_PARTS_WITHOUT_FILE);
                    parts.push("[…]".to_owned());
                }
                Err(Error::Refused { status: 403 | 413, .. }) => {}
                created => return Ok(Some((created?, parts.swap_remove(0)))),
            }
        }
        let (count, mut last) = (parts.len(), None);
        for (number, part) in (1..).zip(parts) {
            last = Some((self.create(channel, post, &part, number == count, None).await?, part));
        }
        Ok(last)
    }

    async fn create(
        &self,
        channel: Id,
        post: &Post,
        part: &str,
        is_last: bool,
        file: Option<(&str, &str)>,
    ) -> Result<Id, Error> {
        let mut body = message(part, if post.silent || !is_last { SILENT } else { 0 });
        // With these, Discord drops the retry of a message that did arrive.
        (body["nonce"], body["enforce_nonce"]) = (nonce().into(), true.into());
        if is_last && !post.buttons.is_empty() {
            body["components"] = rows(&post.buttons);
        }
        let request = || {
            let request = RequestBuilder::raw(Method::Post, format!("channels/{channel}/messages"));
            let Some((name, text)) = file else { return request.json(&body) };
            let form = Form::new().json_part(b"payload_json", body.to_string().as_bytes());
            request.form(form.file_part(b"files[0]", name.as_bytes(), text.as_bytes()))
        };
        read::<Posted>(&self.insist(request).await?).map(|posted| posted.id)
    }

    /// Takes the message's buttons away too.
    pub(crate) async fn edit(&self, channel: Id, id: Id, text: &str) -> Result<(), Error> {
        let mut body = message(&clip(&redact(text), MAX_MESSAGE), 0);
        body["components"] = json!([]);
        let path = format!("channels/{channel}/messages/{id}");
        self.insist(|| RequestBuilder::raw(Method::Patch, path.clone()).json(&body)).await.map(drop)
    }

    pub(crate) async fn show_typing(&self, channel: Id) -> Result<(), Error> {
        self.attempt(RequestBuilder::raw(Method::Post, format!("channels/{channel}/typing"))).await.map(drop)
    }

    pub(crate) async fn acknowledge(&self, to: &Interaction, how: Acknowledgement) -> Result<(), Error> {
        let body = match how {
            Acknowledgement::Refused(text) => json!({"type": 4, "data": message(&text, ONLY_FOR_THEM)}),
            Acknowledgement::WillReply => json!({"type": 5}),
            Acknowledgement::Pressed => json!({"type": 6}),
        };
        let request = RequestBuilder::raw(Method::Post, format!("interactions/{}/{}/callback", to.id, to.token));
        self.attempt(request.use_authorization_token(false).json(&body)).await.map(drop)
    }

    /// The reply to a command, or a word for whoever pressed a button and nobody else.
    pub(crate) async fn reply(&self, to: &Interaction, text: &str) -> Result<(), Error> {
        let is_press = to.message.is_some();
        let webhook = format!("webhooks/{}/{}", to.application_id, to.token);
        for (index, part) in split(&redact(text)).iter().take(MAX_PARTS).enumerate() {
            let (method, path) = match index == 0 && !is_press {
                true => (Method::Patch, format!("{webhook}/messages/@original")),
                false => (Method::Post, webhook.clone()),
            };
            let body = message(part, if is_press { ONLY_FOR_THEM } else { 0 });
            self.insist(|| RequestBuilder::raw(method, path.clone()).use_authorization_token(false).json(&body))
                .await?;
        }
        Ok(())
    }

    async fn get<T: DeserializeOwned>(&self, path: String) -> Result<T, Error> {
        read(&self.attempt(RequestBuilder::raw(Method::Get, path)).await?)
    }

    async fn insist(&self, request: impl Fn() -> RequestBuilder) -> Result<Vec<u8>, Error> {
        let (began, mut backoff) = (Instant::now(), Backoff::up_to(Duration::from_secs(30)));
        loop {
            match self.attempt(request()).await {
                Err(Error::Unreachable(cause)) if began.elapsed() < PATIENCE => {
                    tracing::info!(cause, "trying a request to Discord again");
                    tokio::time::sleep(backoff.fail(Instant::now())).await;
                }
                result => return result,
            }
        }
    }

    async fn attempt(&self, request: RequestBuilder) -> Result<Vec<u8>, Error> {
        let mut response = self.0.request::<()>(request.build()?);
        // After a 429, twilight waits out a route's limit, but under the global one it would retry at once, for ever.
        let tried = AtomicBool::new(false);
        response.set_pre_flight(move || !tried.swap(true, Ordering::Relaxed));
        let body = async { response.await?.bytes().await.map_err(|error| Error::Unreachable(cause(&error))) };
        tokio::time::timeout(ATTEMPT, body).await.unwrap_or_else(|_| Err(Error::Unreachable("it timed out".into())))
    }
}

impl From<twilight_http::Error> for Error {
    fn from(error: twilight_http::Error) -> Self {
        match error.kind() {
            ErrorType::Unauthorized | ErrorType::CreatingHeader { .. } => Self::Token,
            ErrorType::Response { status, .. } if status.get() == 401 => Self::Token,
            ErrorType::Response { status, error: ApiError::General(general), .. } if status.is_client_error() => {
                Self::Refused { status: status.get(), message: general.message.clone() }
            }
            ErrorType::Response { status, .. } if status.is_client_error() => {
                Self::Refused { status: status.get(), message: "it gave no reason".to_owned() }
            }
            ErrorType::Response { status, .. } => Self::Unreachable(format!("it answered {status}")),
            ErrorType::Parsing { .. } => Self::Unreachable("something else answered in its place".to_owned()),
            ErrorType::RequestCanceled => Self::Unreachable("it asks for fewer requests".to_owned()),
            _ => Self::Unreachable(cause(&error)),
        }
    }
}

fn cause(error: &dyn std::error::Error) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().map(ToString::to_string).unwrap_or_default()
}

fn read<T: DeserializeOwned>(body: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(body).map_err(|error| Error::Unreachable(format!("its answer is unreadable: {error}")))
}

/// Without previews, Discord does not visit a link that an agent wrote.
fn message(text: &str, flags: u32) -> Value {
    json!({"content": text, "allowed_mentions": {"parse": []}, "flags": flags | NO_PREVIEWS})
}

/// A button's id is its index. Discord takes five rows of five.
fn rows(buttons: &[Button]) -> Value {
    let button = |(index, button): (usize, &Button)| {
        let label = clip(&redact(&button.label), MAX_LABEL);
        json!({"type": 2, "style": button.style as u8, "label": label, "custom_id": index.to_string()})
    };
    let buttons: Vec<_> = buttons.iter().enumerate().take(25).map(button).collect();
    buttons.chunks(5).map(|row| json!({"type": 1, "components": row})).collect()
}

fn nonce() -> String {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let micros = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
    format!("{micros:x}-{:x}", COUNT.fetch_add(1, Ordering::Relaxed))
}
