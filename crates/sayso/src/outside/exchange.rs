//! One JSON exchange with a service outside the machine, bounded in time and size.

use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use reqwest::{Client, RequestBuilder, StatusCode};
use sayso_core::secrets::redact;
use sayso_http::{Destination, cause};
use serde_json::Value;

use crate::disk::credentials::Secret;

const MAX_REPLY_BYTES: usize = 2 << 20;
const MAX_REASON_CHARS: usize = 200;

/// Built on first use, since it reads the system's certificates.
static CLIENT: LazyLock<reqwest::Result<Client>> = LazyLock::new(|| Destination::Elsewhere.client());
static DIRECT: LazyLock<reqwest::Result<Client>> = LazyLock::new(|| Destination::ThisMachine.client());

pub struct Reply {
    pub status: StatusCode,
    /// Null if it was not JSON.
    pub body: Value,
}

/// For building a request. [`send`] chooses the client that sends it.
pub fn client() -> Result<&'static Client> {
    built(&CLIENT)
}

fn built(client: &reqwest::Result<Client>) -> Result<&Client> {
    client.as_ref().map_err(|error| anyhow!("cannot make web requests: {}", cause(error)))
}

/// An error means that no whole reply came. It never holds the address, which may hold a password or a query.
pub async fn send(request: RequestBuilder, limit: Option<Duration>) -> Result<Reply> {
    let limit = limit.unwrap_or(Duration::MAX);
    let failed = |error: reqwest::Error| anyhow!("no reply: {}", cause(&error.without_url()));
    let request = request.header("Accept", "application/json").build().map_err(failed)?;
    let client = if Destination::of(request.url()) == Destination::ThisMachine { built(&DIRECT)? } else { client()? };
    let whole = async {
        let mut response = client.execute(request).await.map_err(failed)?;
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            bytes.extend_from_slice(&chunk);
            ensure!(bytes.len() <= MAX_REPLY_BYTES, "the reply is over {} MB", MAX_REPLY_BYTES >> 20);
        }
        Ok(Reply { status: response.status(), body: serde_json::from_slice(&bytes).unwrap_or_default() })
    };
    tokio::time::timeout(limit, whole).await.map_err(|_| anyhow!("no reply within {} s", limit.as_secs_f32()))?
}

impl Reply {
    /// The status and the service's own words, without any of `keys`, which services like to quote.
    pub fn refusal<'a>(&self, keys: impl IntoIterator<Item = &'a Secret>) -> String {
        let places = ["/error/message", "/error/detail", "/detail/error", "/errors/0", "/error", "/detail"];
        let words = places.iter().find_map(|place| self.body.pointer(place)?.as_str());
        let words = match words {
            Some(words) => keys.into_iter().fold(redact(words), |words, key| words.replace(key.expose(), "[redacted]")),
            None if self.status.is_success() => "not the reply that was expected. Check the address".to_owned(),
            None if self.status.is_redirection() => "it has moved. Set its new address".to_owned(),
            None => self.status.canonical_reason().unwrap_or("refused").to_owned(),
        };
        let line: String = words.chars().filter(|it| !it.is_control()).take(MAX_REASON_CHARS).collect();
        format!("HTTP {}, {}", self.status.as_u16(), line.trim_end_matches('.'))
    }
}
