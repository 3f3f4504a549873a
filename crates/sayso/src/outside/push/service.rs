//! How ntfy and Pushover are spoken to.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use reqwest::RequestBuilder;
use sayso_core::outside::{Occasion, Push};
use sayso_core::secrets::redact;
use serde_json::json;

use crate::disk::credentials::{self, Secret};
use crate::disk::home::Home;
use crate::disk::settings::{self, PushService};
use crate::outside::exchange::{self, Reply};

pub const NTFY_TOPIC: &str = "NTFY_TOPIC";
const NTFY_DAILY_QUOTA: u64 = 42908;
const TIMEOUT: Duration = Duration::from_secs(10);
// Pushover's limits. With the room's own on the body, they also keep a request well within ntfy's.
const TITLE_CHARS: usize = 250;
const LINK_BYTES: usize = 512;

pub enum Service {
    /// `login` is `name:password`.
    Ntfy {
        url: String,
        topic: Secret,
        token: Option<Secret>,
        login: Option<Secret>,
    },
    Pushover {
        url: String,
        user: Secret,
        token: Secret,
    },
}

pub(super) enum Refusal {
    /// Worth another attempt.
    ForNow(String),
    ThisOne(String),
    /// More requests would fail too, and Pushover blocks an address that goes on sending them.
    ForLong(String),
}

impl Service {
    pub fn find(home: &Home, settings: &settings::Push) -> Result<Self> {
        let find = |name| credentials::find(home, name);
        let needed = |name| {
            let file = home.credentials();
            find(name)?.with_context(|| format!("{name} is not set. Put it in the environment or {}", file.display()))
        };
        let url = |usual: &str| settings.url.as_ref().map_or(usual.to_owned(), ToString::to_string);
        Ok(match settings.service.context("pushes are not set up. Run: sayso push setup")? {
            PushService::Ntfy => {
                let topic = find(NTFY_TOPIC)?.context("NTFY_TOPIC is not set. Run: sayso push setup")?;
                let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
                ensure!(
                    topic.expose().len() <= 64 && topic.expose().chars().all(is_allowed),
                    "NTFY_TOPIC must be up to 64 letters, digits, - and _. The server's address goes in push.url"
                );
                Self::Ntfy { url: url("https://ntfy.sh"), topic, token: find("NTFY_TOKEN")?, login: find("NTFY_USER")? }
            }
            PushService::Pushover => Self::Pushover {
                url: url("https://api.pushover.net"),
                user: needed("PUSHOVER_USER")?,
                token: needed("PUSHOVER_TOKEN")?,
            },
        })
    }

    pub(super) fn keys(&self) -> Vec<Secret> {
        match self {
            Self::Ntfy { topic, token, login, .. } => [topic].into_iter().chain(token).chain(login).cloned().collect(),
            Self::Pushover { user, token, .. } => vec![user.clone(), token.clone()],
        }
    }

    pub(super) async fn post(&self, push: &Push, link: Option<&str>) -> Result<(), Refusal> {
        let request = self.request(push, link).map_err(|error| Refusal::ThisOne(error.to_string()))?;
        let reply = exchange::send(request, Some(TIMEOUT)).await;
        self.judge(&reply.map_err(|error| Refusal::ForNow(format!("{}: {error}", self.name())))?)
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Ntfy { .. } => "ntfy",
            Self::Pushover { .. } => "Pushover",
        }
    }

    fn request(&self, push: &Push, link: Option<&str>) -> Result<RequestBuilder> {
        let (client, title) = (exchange::client()?, push.title.chars().take(TITLE_CHARS).collect::<String>());
        let link = link.filter(|link| link.len() <= LINK_BYTES && redact(link) == *link);
        Ok(match self {
            Self::Ntfy { url, topic, token, login } => {
                let (priority, tag) = match push.occasion {
                    Occasion::Finished => (3, "white_check_mark"),
                    Occasion::Failed => (4, "warning"),
                    Occasion::Question => (4, "question"),
                };
                // As JSON to the root, because a title in a header must be ASCII.
                let mut message = json!({
                    "topic": topic.expose(), "title": title, "message": push.body, "priority": priority, "tags": [tag],
                });
                if let Some(link) = link {
                    message["click"] = link.into();
                }
                let request = client.post(format!("{url}/")).json(&message);
                match (token, login.as_ref().and_then(|login| login.expose().split_once(':'))) {
                    (Some(token), _) => request.bearer_auth(token.expose()),
                    (None, Some((name, password))) => request.basic_auth(name, Some(password)),
                    (None, None) => request,
                }
            }
            Self::Pushover { url, user, token } => {
                let mut form = vec![
                    ("token", token.expose()),
                    ("user", user.expose()),
                    ("title", &title),
                    ("message", &push.body),
                ];
                form.extend(link.map(|link| ("url", link)));
                client.post(format!("{url}/1/messages.json")).form(&form)
            }
        })
    }

    fn judge(&self, reply: &Reply) -> Result<(), Refusal> {
        let cause = |advice: &str| format!("{}: {}{advice}", self.name(), reply.refusal(&self.keys()));
        Err(match (self, reply.status.as_u16()) {
            (Self::Ntfy { .. }, 200) if reply.body["id"].is_string() => return Ok(()),
            (Self::Pushover { .. }, 200) if reply.body["status"] == 1 => return Ok(()),
            (_, 500..) => Refusal::ForNow(cause("")),
            (Self::Ntfy { .. }, 429) if reply.body["code"] == NTFY_DAILY_QUOTA => Refusal::ForLong(cause("")),
            (Self::Ntfy { .. }, 429) => Refusal::ForNow(cause("")),
            (Self::Ntfy { .. }, 401 | 403) => {
                Refusal::ThisOne(cause(". Set NTFY_TOKEN, or NTFY_USER to name:password"))
            }
            (Self::Pushover { .. }, 429) => Refusal::ForLong(cause(". This month's messages are used up")),
            (Self::Pushover { .. }, 400..) => Refusal::ForLong(cause(". Check PUSHOVER_USER and PUSHOVER_TOKEN")),
            _ => Refusal::ThisOne(cause("")),
        })
    }
}
