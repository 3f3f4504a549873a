//! An engine behind HTTP: an OpenAI-compatible server, or another that takes JSON and returns audio.

use std::io::{self, Read};
use std::thread;
use std::time::Duration;

use reqwest::Url;
use reqwest::blocking::{Client, RequestBuilder, Response};
use reqwest::header::CONTENT_TYPE;
use sayso_http::{Destination, cause};
use serde_json::{Map, Value};

use super::process::last_line;
use super::template::Values;
use super::{Patience, Reply};
use crate::{audio, http};

/// The rate of the API's headerless format.
const PCM_RATE: u32 = 24_000;
const PART: usize = 32 << 10;
const PARTS_AHEAD: usize = 8;
const LONGEST_REFUSAL: u64 = 16 << 10;

/// How a kind of server is asked to speak.
#[derive(Debug, Clone, Copy)]
pub(super) struct Dialect {
    /// Stands in for the path of an address that has none.
    pub base: &'static str,
    pub path: &'static str,
    /// Each field of the request, and the slot that fills it.
    pub fields: &'static [(&'static str, &'static str)],
    pub constants: &'static [(&'static str, &'static str)],
}

pub(super) const OPENAI: Dialect = Dialect {
    base: "/v1",
    path: "/audio/speech",
    fields: &[("model", "model"), ("input", "text"), ("voice", "voice"), ("speed", "speed"), ("language", "language")],
    constants: &[("response_format", "wav")],
};

#[derive(Debug, Clone)]
pub(super) struct Address {
    endpoint: Url,
    dialect: Dialect,
    /// Options, which join the request under their own names.
    extras: Vec<String>,
}

impl Address {
    pub fn new(url: &str, dialect: Dialect, extras: Vec<String>) -> Result<Self, String> {
        let endpoint = http::endpoint(url, dialect.base, dialect.path);
        Ok(Self { endpoint: endpoint.ok_or("url must look like http://localhost:8000/v1")?, dialect, extras })
    }

    pub fn slots(&self) -> impl Iterator<Item = &str> {
        self.dialect.fields.iter().map(|(_, slot)| *slot)
    }

    /// The host, unless it is this machine.
    pub fn remote_host(&self) -> Option<&str> {
        self.endpoint.host_str().filter(|_| Destination::of(&self.endpoint) == Destination::Elsewhere)
    }
}

pub(super) struct Server {
    address: Address,
    client: Client,
    key: Option<String>,
}

impl Server {
    pub fn new(address: &Address, key: Option<String>) -> Result<Self, String> {
        // Each request sets its own time limit.
        let client = Destination::of(&address.endpoint).blocking_client(Duration::from_secs(30));
        let client = client.map_err(|error| format!("cannot be connected to: {}", cause(&error)))?;
        Ok(Self { address: address.clone(), client, key })
    }

    pub fn ask(&self, values: &Values, patience: &Patience) -> Reply {
        let Address { endpoint, dialect, extras, .. } = &self.address;
        let mut body: Map<_, _> =
            dialect.constants.iter().map(|&(field, value)| (field.into(), value.into())).collect();
        let fields = dialect.fields.iter().copied().chain(extras.iter().map(|name| (name.as_str(), name.as_str())));
        for (field, slot) in fields.filter(|(_, slot)| !values.text(slot).is_empty()) {
            body.insert(field.to_owned(), values.0[slot].clone());
        }
        // Later than our own limit, which is the one that the user is told of.
        let timeout = patience.limit.saturating_add(Duration::from_secs(1));
        let mut request = self.client.post(endpoint.clone()).timeout(timeout).json(&Value::Object(body));
        if let Some(key) = &self.key {
            request = request.bearer_auth(key);
        }
        let (sender, parts) = crossbeam_channel::bounded(PARTS_AHEAD);
        let origin = endpoint.origin().ascii_serialization();
        thread::spawn(move || {
            let outcome = fetch(request, |part| sender.send(Ok(part)).is_ok());
            drop(outcome.map_err(|what| sender.send(Err(format!("at {origin} {what}")))));
        });
        parts
    }
}

/// Passes the sound on as it comes, for as long as `wanted` takes it.
fn fetch(request: RequestBuilder, wanted: impl Fn(Vec<u8>) -> bool) -> Result<(), String> {
    let mut response = request.send().map_err(http::unanswered)?;
    let reason = reason_given(&mut response);
    let mut response = http::accepted(response).map_err(|refusal| match reason {
        Some(reason) => format!("{refusal}. It says: {reason}"),
        None => refusal,
    })?;
    let kind = response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or_default();
    let is_pcm = kind.starts_with("audio/pcm");
    let broke_off = |error: io::Error| format!("broke off ({})", cause(&error));
    let mut part = Vec::new();
    response.by_ref().take(4).read_to_end(&mut part).map_err(broke_off)?;
    if is_pcm && !part.is_empty() && part != b"RIFF" {
        part.splice(..0, audio::wav_bytes(&[], PCM_RATE).map_err(|error| error.to_string())?);
    }
    while !part.is_empty() && wanted(std::mem::replace(&mut part, vec![0; PART])) {
        let length = response.read(&mut part).map_err(broke_off)?;
        part.truncate(length);
    }
    Ok(())
}

/// Only the server knows which field it disliked. What it says of a key is not read, since it may quote a part of it.
fn reason_given(response: &mut Response) -> Option<String> {
    let is_about_request = matches!(response.status().as_u16(), 400 | 402 | 404..600);
    let body: Value = serde_json::from_reader(is_about_request.then(|| response.take(LONGEST_REFUSAL))?).ok()?;
    let places = ["/error/message", "/detail/message", "/detail/0/msg", "/detail", "/error"];
    places.iter().find_map(|place| body.pointer(place)?.as_str()).and_then(last_line)
}
