//! Recognition on an OpenAI-compatible server.

use std::fmt;
use std::io::Read;
use std::time::Duration;

use reqwest::Url;
use reqwest::blocking::Client;
use reqwest::blocking::multipart::{Form, Part};
use sayso_http::{Destination, cause};
use serde::Deserialize;

use super::{Engine, GiveUp, Heard, Pace, Pass, text};
use crate::detector::millis;
use crate::{Error, RATE, audio, http};

#[derive(Clone, PartialEq, Eq)]
pub struct Server {
    /// The API's base, such as `http://localhost:8000/v1`.
    pub url: String,
    pub model: String,
    pub api_key: Option<String>,
}

impl fmt::Debug for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Server").field("model", &self.model).finish_non_exhaustive()
    }
}

pub(super) struct Remote {
    client: Client,
    endpoint: Url,
    server: Server,
}

impl Engine for Remote {
    fn hear(&self, pass: &Pass, _: GiveUp) -> Result<Option<Heard>, Error> {
        Ok(Some(text::unless_stray(self.transcribe(pass)?, pass)))
    }

    /// Each request may be paid for, and a long one takes hardly longer than a short one.
    fn pace(&self) -> Pace {
        Pace { gap: millis(250), step: millis(9000), window: millis(20_000), remembers: false }
    }

    fn is_local(&self) -> bool {
        false
    }
}

impl Remote {
    pub fn new(server: &Server) -> Result<Self, Error> {
        let endpoint = http::endpoint(&server.url, "/v1", PATH).ok_or_else(|| {
            Error::Recognition("the speech server's url must look like http://localhost:8000/v1".into())
        })?;
        let client = Destination::of(&endpoint).blocking_client(TIMEOUT).map_err(|error| {
            Error::Recognition(format!("cannot set up a connection to the speech server: {}", cause(&error)))
        })?;
        Ok(Self { client, endpoint, server: server.clone() })
    }

    /// The API cannot be told how the audio begins, so it hears the whole window afresh.
    fn transcribe(&self, pass: &Pass) -> Result<Heard, Error> {
        let hints = text::hint_list(pass.hints, |list| list.len() <= HINT_BYTES);
        let mut words = self.request(pass, format!("{hints} {}", pass.earlier).trim())?;
        if text::recites(&words, pass.hints) {
            words = self.request(pass, "")?;
        }
        let (words, is_whole) = text::spoken_words(&words, 0.0);
        let language = pass.language.unwrap_or_else(|| text::language_of(&words));
        Ok(Heard { text: words, language, doubt: 0.0, mend: None, is_whole })
    }

    fn request(&self, pass: &Pass, prompt: &str) -> Result<String, Error> {
        let wav = audio::wav_bytes(pass.samples, RATE)
            .map_err(|error| self.failed(&format!("was sent no audio ({error})")))?;
        let file = Part::bytes(wav).file_name("speech.wav").mime_str("audio/wav").expect("a valid media type");
        let mut form = Form::new().text("model", self.server.model.clone()).text("response_format", "json");
        if let Some(language) = pass.language {
            form = form.text("language", language.code());
        }
        if !prompt.is_empty() {
            form = form.text("prompt", prompt.to_owned());
        }
        let mut request = self.client.post(self.endpoint.clone()).multipart(form.part("file", file));
        if let Some(key) = &self.server.api_key {
            request = request.bearer_auth(key);
        }
        let response = request.send().map_err(http::unanswered).and_then(http::accepted);
        let response = response.map_err(|what| self.failed(&what))?;
        let reply: Reply = serde_json::from_reader(response.take(REPLY_BYTES))
            .map_err(|_| self.failed("sent no transcript. Check that its url is that of an OpenAI-compatible API"))?;
        Ok(reply.text)
    }

    fn failed(&self, what: &str) -> Error {
        Error::Recognition(format!("the speech server at {} {what}", self.endpoint.origin().ascii_serialization()))
    }
}

const PATH: &str = "/audio/transcriptions";
const TIMEOUT: Duration = Duration::from_secs(20);
/// Whisper reads 224 tokens of a prompt.
const HINT_BYTES: usize = 400;
const REPLY_BYTES: u64 = 256 * 1024;

#[derive(Deserialize)]
struct Reply {
    text: String,
}
