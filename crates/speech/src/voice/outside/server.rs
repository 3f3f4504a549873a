//! An engine behind HTTP: an OpenAI-compatible server, or another that takes JSON and returns audio.

use std::io::Read;
use std::thread;
use std::time::Duration;

use reqwest::Url;
use reqwest::blocking::{Client, RequestBuilder, Response};
use reqwest::header::CONTENT_TYPE;
use sayso_http::{Destination, cause};
use serde_json::{Map, Value};

use super::process::last_line;
use super::template::Values;
use super::{Halt, Patience, read_audio};
use crate::{audio, http};

/// The rate of the API's headerless format.
const PCM_RATE: u32 = 24_000;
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

    pub fn ask(&self, values: &Values, patience: &Patience) -> Result<Vec<u8>, Halt> {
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
        let (sender, reply) = crossbeam_channel::bounded(1);
        thread::spawn(move || sender.send(fetch(request)));
        let reply = patience.receive(&reply)?.unwrap_or_else(|| Err("did not answer".to_owned()));
        // If both limits have passed, ours is the one to report.
        reply.as_ref().map_or_else(|_| patience.check(), |_| Ok(()))?;
        reply.map_err(|what| Halt::Failed(format!("at {} {what}", endpoint.origin().ascii_serialization())))
    }
}

fn fetch(request: RequestBuilder) -> Result<Vec<u8>, String> {
    let mut response = request.send().map_err(http::unanswered)?;
    let reason = reason_given(&mut response);
    let response = http::accepted(response).map_err(|refusal| match reason {
        Some(reason) => format!("{refusal}. It says: {reason}"),
        None => refusal,
    })?;
    let kind = response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or_default();
    let is_pcm = kind.starts_with("audio/pcm");
    let bytes = read_audio(response).map_err(|error| format!("broke off ({})", cause(&error)))?;
    if !is_pcm || bytes.starts_with(b"RIFF") {
        return Ok(bytes);
    }
    let samples: Vec<_> = bytes.as_chunks().0.iter().map(|&pair| audio::from_pcm(i16::from_le_bytes(pair))).collect();
    audio::wav_bytes(&samples, PCM_RATE).map_err(|error| error.to_string())
}

/// Only the server knows which field it disliked. What it says of a key is not read, since it may quote a part of it.
fn reason_given(response: &mut Response) -> Option<String> {
    let is_about_request = matches!(response.status().as_u16(), 400 | 402 | 404..600);
    let body: Value = serde_json::from_reader(is_about_request.then(|| response.take(LONGEST_REFUSAL))?).ok()?;
    let places = ["/error/message", "/detail/message", "/detail/0/msg", "/detail", "/error"];
    places.iter().find_map(|place| body.pointer(place)?.as_str()).and_then(last_line)
}
