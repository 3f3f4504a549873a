//! Voices that another program makes: a command, a worker that stays warm, or a server.

mod command;
mod engine;
mod environment;
mod ignored;
mod presets;
mod process;
mod sample;
mod saying;
mod server;
mod settings;
mod stretch;
mod template;
mod worker;

pub use engine::{Engine, Engines};
pub use presets::{Gender, PRESETS, Preset, SampleUse, preset_named};
pub use settings::EngineSettings;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};

use super::Chunks;
use super::text::{self, Phrase};
use crate::{Cancel, Error, Language};
use engine::Interface;
use saying::Saying;
use server::Server;
use template::Values;
use worker::Worker;

/// The player's own, so that sound is converted once.
pub(super) const RATE: u32 = 22_050;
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
    /// Its last sound came slower than it plays, and would have stuttered.
    is_slow: AtomicBool,
}

/// An engine's sound, in as many parts as it comes in, or what went wrong.
type Reply = Receiver<Result<Vec<u8>, String>>;

enum Link {
    Command,
    Worker(Arc<Worker>),
    Server(Box<Server>),
}

/// Why there is no sound.
enum Halt {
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
            is_slow: AtomicBool::new(false),
        })
    }

    pub fn label(&self) -> &str {
        &self.engine.label
    }

    pub fn runs(&self, engine: &Engine) -> bool {
        self.engine.name == engine.name
    }

    pub fn is_warm(&self) -> bool {
        self.warm.load(Ordering::Relaxed)
    }

    /// Whether a line should come here, and not to the built-in voice.
    pub fn takes(&self, line: &str, hurried: bool) -> bool {
        let reads = &self.engine.preset.reads;
        let can_read = |passage: &Phrase| passage.text.len() >= reads.shortest && passage.text.chars().all(reads.knows);
        self.is_warm() && (self.engine.says_progress || !hurried) && self.passages(line).iter().all(can_read)
    }

    /// Each step waits for the engine. A line that is cancelled just ends.
    pub fn say(&self, line: &str, speed: f32, cancel: &Cancel) -> Chunks<'_> {
        let saying = Saying::new(self, self.passages(line), speed, Patience::new(self.engine.timeout, cancel));
        Box::new(saying.map_while(|sound| match sound {
            Ok(sound) => Some(Ok(sound)),
            Err(Halt::Failed(cause)) => Some(Err(Error::Voice(format!("{} {cause}", self.label())))),
            Err(Halt::Cancelled) => None,
        }))
    }

    fn passages(&self, line: &str) -> Vec<Phrase> {
        let (reads, mut line) = (&self.engine.preset.reads, (self.engines.redact)(line));
        if !reads.parentheses {
            line = text::without_parentheses(&line);
        }
        text::passages(&line, reads.longest)
    }

    /// Only a worker gains by it, so nothing else is sent words that nobody will hear.
    pub fn warm_up(&self) -> Result<(), String> {
        if self.is_warm() { Ok(()) } else { self.audition() }
    }

    /// Has the engine say a few words, which nobody hears.
    pub fn audition(&self) -> Result<(), String> {
        let words = match self.language {
            Language::English => "Hello, I am ready to read your answers.",
            Language::Korean => "안녕하세요, 답변을 읽을 준비가 됐어요.",
        };
        let within = |limit| {
            let mut saying = Saying::new(self, self.passages(words), 1.0, Patience::new(limit, &Cancel::new()));
            match saying.find_map(Result::err) {
                Some(Halt::Failed(cause)) => Err(cause),
                Some(Halt::Cancelled) | None => Ok(()),
            }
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

    fn without_secrets(&self, cause: &str) -> String {
        let keys = self.keys.iter().filter(|key| key.len() >= SHORTEST_KEY);
        keys.fold((self.engines.redact)(cause), |cause, key| cause.replace(key, "[redacted]"))
    }

    /// `speed` is one that the engine makes itself.
    fn ask(&self, text: &str, speed: f32, patience: &Patience) -> Result<Reply, Halt> {
        let values = self.values(text, speed)?;
        let sound = match &self.link {
            Link::Command => command::run(&self.engine, values, patience)?,
            Link::Worker(worker) => worker.ask(values, patience)?,
            Link::Server(server) => return Ok(server.ask(&values, patience)),
        };
        let (sender, reply) = crossbeam_channel::bounded(1);
        drop(sender.send(Ok(sound)));
        Ok(reply)
    }

    /// Made afresh each time, so that a newly recorded sample is used at once.
    fn values(&self, text: &str, speed: f32) -> Result<Values, Halt> {
        let values = self.engine.values(self.language, self.speaker.as_deref(), self.engines.sample.as_deref());
        let mut values = values.map_err(Halt::Failed)?;
        let speed = f64::from(speed);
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
