//! Voices that another program makes: a command, a worker that stays warm, or a server.

mod command;
mod engine;
mod environment;
mod presets;
mod process;
mod server;
mod settings;
mod template;
mod worker;

pub use engine::{Engine, Engines};
pub use presets::{Gender, PRESETS, Preset, SampleUse, preset_named};
pub use settings::EngineSettings;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};

use super::trim::Trim;
use super::{Clip, text};
use crate::{Cancel, Error, Language, audio};
use engine::Interface;
use server::Server;
use template::Values;
use worker::Worker;

/// The player's own, so that sound is converted once.
const RATE: u32 = 22_050;
/// Far more than a passage takes in any format.
const MAX_AUDIO: u64 = 32 << 20;
/// An engine may download and load its model before it says its first words.
const FIRST_WORDS: Duration = Duration::from_secs(600);
/// A value that is shorter is no key, and hiding it would garble a message.
const SHORTEST_KEY: usize = 6;
const RECHECK: Duration = Duration::from_millis(10);

/// An engine, set up for one language.
pub(super) struct Outside {
    engines: Engines,
    engine: Engine,
    speaker: Option<String>,
    language: Language,
    keys: Vec<String>,
    link: Link,
    warm: AtomicBool,
}

enum Link {
    Command,
    Worker(Arc<Worker>),
    Server(Box<Server>),
}

/// Why there is no sound.
pub(super) enum Halt {
    Cancelled,
    /// Reads on from the engine's name: "gave no sound".
    Failed(String),
}

impl Outside {
    /// Starts nothing yet. A `sibling` that runs the same worker for another language lends it, and so its memory.
    pub fn new(
        engines: &Engines,
        engine: &Engine,
        speaker: Option<&str>,
        language: Language,
        sibling: Option<&Self>,
    ) -> Result<Self, Error> {
        let refuse = |problem| Error::Voice(format!("{} {problem}", engine.label));
        let values = engine.values(language, speaker, engines.sample.as_deref()).map_err(refuse)?;
        let keys = engines.keys(engine).map_err(refuse)?;
        let mut keyed = engine.clone();
        keyed.environment.extend(keys.clone());
        let keys: Vec<_> = keys.into_values().collect();
        let link = match &engine.interface {
            Interface::Command => Link::Command,
            Interface::Worker => {
                let worker = Worker::new(&keyed, &values).map_err(refuse)?;
                match sibling.map(|sibling| &sibling.link) {
                    Some(Link::Worker(running)) if running.is_like(&worker) => Link::Worker(running.clone()),
                    _ => Link::Worker(Arc::new(worker)),
                }
            }
            Interface::Server(address) => {
                Link::Server(Server::new(address, keys.first().cloned()).map_err(refuse)?.into())
            }
        };
        let warm = AtomicBool::new(!matches!(link, Link::Worker(_)));
        Ok(Self {
            engines: engines.clone(),
            engine: keyed,
            speaker: speaker.map(Into::into),
            language,
            keys,
            link,
            warm,
        })
    }

    pub fn label(&self) -> &str {
        &self.engine.label
    }

    pub fn runs(&self, engine: &Engine) -> bool {
        self.engine.name == engine.name
    }

    /// Whether a line should come here, and not to the built-in voice.
    pub fn takes(&self, hurried: bool) -> bool {
        self.warm.load(Ordering::Relaxed) && (self.engine.says_progress || !hurried)
    }

    pub fn silence() -> Clip {
        Clip { samples: Vec::new(), rate: RATE }
    }

    pub fn say(&self, line: &str, speed: f32, cancel: &Cancel) -> Result<Clip, Halt> {
        let mut clip = Self::silence();
        for passage in text::passages(&(self.engines.redact)(line)) {
            let patience = Patience::new(self.engine.timeout, cancel);
            clip.samples.extend(self.passage(&passage.text, passage.pause, speed, &patience)?);
        }
        Ok(clip)
    }

    /// Only a worker gains by it, so nothing else is sent words that nobody will hear.
    pub fn warm_up(&self) -> Result<(), String> {
        if self.warm.load(Ordering::Relaxed) { Ok(()) } else { self.audition() }
    }

    /// Has the engine say a few words, which nobody hears.
    pub fn audition(&self) -> Result<(), String> {
        let words = match self.language {
            Language::English => "Hello, I am ready.",
            Language::Korean => "안녕하세요, 준비됐어요.",
        };
        let within = |limit| match self.passage(words, Duration::ZERO, 1.0, &Patience::new(limit, &Cancel::new())) {
            Err(Halt::Failed(cause)) => Err(cause),
            Ok(_) | Err(Halt::Cancelled) => Ok(()),
        };
        let (usual, began) = (self.engine.timeout, Instant::now());
        within(if self.engine.may_download { FIRST_WORDS.max(usual) } else { usual })?;
        // That may have been a download, or the engine may be too slow for every sentence.
        if self.engine.may_download && began.elapsed() > usual {
            within(usual)?;
        }
        self.warm.store(true, Ordering::Relaxed);
        Ok(())
    }

    fn passage(&self, text: &str, pause: Duration, speed: f32, patience: &Patience) -> Result<Vec<f32>, Halt> {
        let mut trim = Trim::new(RATE, pause);
        let sound = trim.push(&self.make(text, speed, patience)?);
        if sound.is_empty() {
            return Err(Halt::Failed("gave only silence".to_owned()));
        }
        Ok([sound, trim.finish()].concat())
    }

    fn without_secrets(&self, cause: &str) -> String {
        let keys = self.keys.iter().filter(|key| key.len() >= SHORTEST_KEY);
        keys.fold((self.engines.redact)(cause), |cause, key| cause.replace(key, "[redacted]"))
    }

    fn make(&self, text: &str, speed: f32, patience: &Patience) -> Result<Vec<f32>, Halt> {
        let bytes = self.values(text, speed).and_then(|values| match &self.link {
            Link::Command => command::run(&self.engine, values, patience),
            Link::Worker(worker) => worker.ask(values, patience),
            Link::Server(server) => server.ask(&values, patience),
        });
        let bytes = bytes.map_err(|halt| match halt {
            Halt::Failed(cause) => Halt::Failed(self.without_secrets(&cause)),
            Halt::Cancelled => Halt::Cancelled,
        })?;
        match bytes.len() as u64 {
            0 => Err("gave no sound".to_owned()),
            1..=MAX_AUDIO => match audio::samples_of(bytes, RATE) {
                Ok(samples) if samples.is_empty() => Err("gave no sound".to_owned()),
                result => result.map_err(|_| "gave something other than WAV, FLAC, MP3 or Ogg".to_owned()),
            },
            _ => Err(format!("gave over {} MiB for one sentence", MAX_AUDIO >> 20)),
        }
        .map_err(Halt::Failed)
    }

    /// Made afresh each time, so that a newly recorded sample is used at once.
    fn values(&self, text: &str, speed: f32) -> Result<Values, Halt> {
        let values = self.engine.values(self.language, self.speaker.as_deref(), self.engines.sample.as_deref());
        let mut values = values.map_err(Halt::Failed)?;
        let speed = f64::from(speed.clamp(*self.engine.speeds.start(), *self.engine.speeds.end()));
        values.set("text", text);
        values.set("speed", (speed * 100.0).round() / 100.0);
        values.set("rate", format!("{:+}%", ((speed - 1.0) * 100.0).round() as i32));
        Ok(values)
    }
}

/// How long a passage is waited for.
struct Patience {
    limit: Duration,
    began: Instant,
    cancel: Cancel,
}

impl Patience {
    fn new(limit: Duration, cancel: &Cancel) -> Self {
        Self { limit, began: Instant::now(), cancel: cancel.clone() }
    }

    fn renewed(&self) -> Self {
        Self::new(self.limit, &self.cancel)
    }

    fn check(&self) -> Result<(), Halt> {
        match () {
            () if self.cancel.is_cancelled() => Err(Halt::Cancelled),
            () if self.began.elapsed() < self.limit => Ok(()),
            () => Err(Halt::Failed(format!(
                "took over {} seconds, so it was ended. To wait longer, raise its timeout",
                self.limit.as_secs_f32()
            ))),
        }
    }

    /// `None` once the sender has gone.
    fn receive<T>(&self, receiver: &Receiver<T>) -> Result<Option<T>, Halt> {
        loop {
            match receiver.recv_timeout(RECHECK) {
                Ok(value) => return Ok(Some(value)),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => self.check()?,
            }
        }
    }
}

/// One byte more than is allowed, if there is that much, so that the excess shows.
fn read_audio(source: impl std::io::Read) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(&mut source.take(MAX_AUDIO + 1), &mut bytes).map(|_| bytes)
}
