//! Asking a Hugging Face hub for a file.

use std::env;
use std::time::Duration;

use reqwest::Url;
use reqwest::blocking::Response;
use reqwest::header::{CONTENT_RANGE, ETAG, LOCATION, RANGE};
use sayso_http::{Destination, cause};

const MAX_REDIRECTS: usize = 8;
/// A mirror may fetch the whole file before it sends the first byte.
const STALL_SECONDS: u64 = 120;

#[derive(Clone)]
pub(super) struct Hub {
    pub endpoint: String,
    pub token: Option<String>,
    stall: Duration,
}

/// A file on its way, and what the hub said about it.
pub(super) struct Offer {
    pub body: Response,
    /// Where in the file `body` starts.
    pub offset: u64,
    pub size: Option<u64>,
    /// In hex: SHA-256 for a large file, the git blob hash for a small one.
    pub checksum: Option<String>,
    /// Differs between two versions of the file, as far as the hub lets us tell.
    pub version: String,
}

pub(super) enum Refusal {
    Unreachable(String),
    Stalled,
    Status(u16),
}

impl Hub {
    pub fn from_environment() -> Self {
        let variable = |name| env::var(name).ok().filter(|value| !value.trim().is_empty());
        let stall = variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.parse().ok());
        Self {
            endpoint: variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".to_owned()),
            token: variable("HF_TOKEN").map(|token| token.trim().to_owned()),
            stall: Duration::from_secs(stall.unwrap_or(STALL_SECONDS).clamp(1, 3600)),
        }
    }

    /// The hub's name for messages, without any password that its address holds.
    pub fn host(&self) -> String {
        let url = Url::parse(&self.endpoint).ok();
        url.and_then(|url| url.host_str().map(str::to_owned)).unwrap_or_else(|| "the hub".to_owned())
    }

    /// A hub refuses a token that has expired, even for a public model.
    pub fn request(&self, repository: &str, file: &str, from: u64) -> Result<Offer, Refusal> {
        match self.request_with(self.token.as_deref(), repository, file, from) {
            Err(Refusal::Status(401 | 403)) if self.token.is_some() => self.request_with(None, repository, file, from),
            answer => answer,
        }
    }

    /// Redirects are followed by hand, because only the hub's own answer carries the checksum.
    fn request_with(&self, token: Option<&str>, repository: &str, file: &str, from: u64) -> Result<Offer, Refusal> {
        let address = format!("{}/{repository}/resolve/main/{file}", self.endpoint.trim_end_matches('/'));
        let mut url = Url::parse(&address)
            .map_err(|error| Refusal::Unreachable(format!("HF_ENDPOINT is not a web address: {error}")))?;
        let home = url.origin();
        let (mut checksum, mut size) = (None, None);

        for _ in 0..MAX_REDIRECTS {
            let mut request = Destination::of(&url).blocking_client(self.stall)?.get(url.clone());
            if let Some(token) = token.filter(|_| url.origin() == home) {
                request = request.bearer_auth(token);
            }
            if from > 0 {
                request = request.header(RANGE, format!("bytes={from}-"));
            }
            let response = request.send()?;
            checksum = checksum.or_else(|| tag(&response, "x-linked-etag"));
            size = size.or_else(|| header(&response, "x-linked-size")?.parse().ok());

            let status = response.status();
            if status.is_success() {
                return Ok(Offer::new(response, checksum, size));
            }
            let next = header(&response, LOCATION.as_str()).and_then(|location| url.join(location).ok());
            url = next.filter(|_| status.is_redirection()).ok_or(Refusal::Status(status.as_u16()))?;
        }
        Err(Refusal::Unreachable("too many redirects".to_owned()))
    }
}

impl Offer {
    fn new(body: Response, checksum: Option<String>, linked_size: Option<u64>) -> Self {
        let (offset, size) = content_range(&body).unwrap_or((0, body.content_length()));
        let size = linked_size.or(size);
        let identity = checksum.clone().or_else(|| tag(&body, ETAG.as_str())).unwrap_or_default();
        Self { offset, size, checksum, version: format!("{identity} {}", size.unwrap_or(0)), body }
    }
}

impl From<reqwest::Error> for Refusal {
    fn from(error: reqwest::Error) -> Self {
        if error.is_timeout() && !error.is_connect() { Self::Stalled } else { Self::Unreachable(cause(&error)) }
    }
}

fn header<'a>(response: &'a Response, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn tag(response: &Response, name: &str) -> Option<String> {
    Some(header(response, name)?.trim_start_matches("W/").trim_matches('"').to_ascii_lowercase())
}

/// The first byte and the whole size, from "bytes 100-199/200".
fn content_range(response: &Response) -> Option<(u64, Option<u64>)> {
    let (range, size) = header(response, CONTENT_RANGE.as_str())?.strip_prefix("bytes ")?.split_once('/')?;
    Some((range.split_once('-')?.0.parse().ok()?, size.parse().ok()))
}
