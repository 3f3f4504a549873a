//! Audio in, words out.

mod brief;
mod captions;
mod catalog;
mod convert;
mod decoding;
mod machine;
pub(crate) mod parakeet;
pub(crate) mod processor;
mod second_look;
mod server;
mod text;
mod whisper;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

pub use machine::suits_parakeet;
use parakeet::{Memory, PARAKEET, Parakeet};
pub use server::Server;

use crate::audio::duration_of;
use crate::detector::{self, millis};
use crate::vocabulary::{Mend, Suspects};
use crate::{Cancel, Error, Intonation, Language, Models, Priority, RATE, Scheduler, Vocabulary};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct RecognizerSettings {
    /// [`PARAKEET`], a Whisper size, a repository or the path of a ggml file. `None` chooses by language and machine.
    pub model: Option<String>,
    /// Used instead of a local model.
    pub server: Option<Server>,
    /// `None` takes the cores that are idle at the time, less one, and at most four.
    pub threads: Option<usize>,
    /// The language that the model is chosen for. `None` stands for either.
    pub language: Option<Language>,
    /// It has been downloaded, which makes it the choice for English. Nobody should wait for that unasked.
    pub has_parakeet: bool,
}

impl RecognizerSettings {
    /// The model that these settings lead to. A change of language needs a new recogniser only if it changes this.
    pub fn model_name(&self) -> &str {
        let is_english = self.language == Some(Language::English);
        match (&self.server, self.model.as_deref()) {
            (Some(server), _) => &server.model,
            (None, Some(model)) if model != PARAKEET && model != parakeet::REPOSITORY => model,
            // It knows no Korean, and so cannot tell which is spoken either.
            (None, model) if is_english && (model.is_some() || self.has_parakeet) => PARAKEET,
            // It halves the errors in Korean, for three times the work.
            _ if !is_english && machine::suits_small(self.threads) => "small",
            _ => "base",
        }
    }

    /// What listens while the larger model that was chosen for Korean cannot be had.
    pub fn stand_in(&self) -> Option<Self> {
        (self.model_name() == "small" && self.model.as_deref() != Some("small") && self.server.is_none())
            .then(|| Self { model: Some("base".to_owned()), ..self.clone() })
    }

    /// Whether downloading it would make it the model that listens.
    pub fn would_gain_by_parakeet(&self) -> bool {
        self.model_name() != PARAKEET && Self { has_parakeet: true, ..self.clone() }.model_name() == PARAKEET
    }
}

/// A loaded model or a server. Clones share it.
#[derive(Clone)]
pub struct Recognizer(Arc<Loaded>);

struct Loaded {
    engine: Box<dyn Engine>,
    intonation: Option<Intonation>,
}

/// Whatever turns sound into words.
trait Engine: Send + Sync {
    /// `None` if `give_up` said so.
    fn hear(&self, pass: &Pass, give_up: GiveUp) -> Result<Option<Heard>, Error>;

    fn pace(&self) -> Pace;

    /// Whether it needs this machine's processor, and so has to wait its turn.
    fn is_local(&self) -> bool {
        true
    }
}

impl Recognizer {
    /// Blocks, for minutes if the model has to be downloaded.
    pub fn load(models: &Models, settings: &RecognizerSettings) -> Result<Self, Error> {
        let engine: Box<dyn Engine> = match (&settings.server, settings.model_name()) {
            (Some(server), _) => Box::new(server::Remote::new(server)?),
            _ if settings.threads.is_some_and(|threads| !(1..=MOST_THREADS).contains(&threads)) => {
                return Err(Error::Model(format!("recognition needs from 1 to {MOST_THREADS} threads")));
            }
            (None, PARAKEET) => Box::new(Parakeet::load(models, settings.threads)?),
            (None, name) => {
                let whisper = whisper::Whisper::load(&catalog::locate(models, name)?, settings.threads)?;
                if settings.language.is_some_and(|language| !whisper.knows(language)) {
                    return Err(Error::Model(format!(
                        "the speech model {name} knows only English. Choose one without \".en\""
                    )));
                }
                Box::new(whisper)
            }
        };
        Ok(Self(Arc::new(Loaded { engine, intonation: Intonation::find(models) })))
    }

    /// Whether any clone of it exists.
    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    /// Takes audio of any length. Gives "" if there is no speech in it.
    pub fn transcribe(&self, samples: &[f32], language: Option<Language>) -> Result<String, Error> {
        self.transcribe_with_hints(samples, language, &[])
    }

    /// `hints` are words to expect, most important first. Those beyond a small budget are left out.
    pub fn transcribe_with_hints(
        &self,
        samples: &[f32],
        language: Option<Language>,
        hints: &[String],
    ) -> Result<String, Error> {
        self.transcribe_with_gaps(samples, language, hints).map(|(text, _)| text)
    }

    /// Also gives the stretches of time in which something was cut or left out.
    pub fn transcribe_with_gaps(
        &self,
        samples: &[f32],
        language: Option<Language>,
        hints: &[String],
    ) -> Result<(String, Vec<Range<Duration>>), Error> {
        let (scheduler, cancel) = (Scheduler::new(), Cancel::new());
        let (mut parts, mut gaps) = (Vec::new(), Vec::new());
        for stretch in detector::stretches_of_speech(samples, LONGEST_PASS) {
            let time = duration_of(stretch.start, RATE)..duration_of(stretch.end, RATE);
            // Whisper invents an opening for a word that begins with the very first sample.
            let lead_in = std::iter::repeat_n(0.0, if stretch.start == 0 { LEAD_IN } else { 0 });
            let samples = &Vec::from_iter(lead_in.chain(samples[stretch].iter().copied().map(detector::sane)));
            let pass = Pass { samples, language, hints, clarity: 1.0, ..Default::default() };
            let heard = self.hear(&pass, &scheduler, &|| Priority::Urgent, &cancel)?;
            gaps.extend(heard.as_ref().is_some_and(|heard| !heard.is_whole).then_some(time));
            parts.extend(heard.map(|heard| heard.text).filter(|text| !text.is_empty()));
        }
        Ok((parts.join(" "), gaps))
    }

    /// `None` if it was cancelled. A pass that has to make way for more pressing work starts over afterwards.
    pub(crate) fn hear(
        &self,
        pass: &Pass,
        scheduler: &Scheduler,
        priority: &(dyn Fn() -> Priority + Sync),
        cancel: &Cancel,
    ) -> Result<Option<Heard>, Error> {
        let engine = &self.0.engine;
        if !engine.is_local() {
            return engine.hear(pass, &|| cancel.is_cancelled());
        }
        while let Some(slot) = scheduler.acquire_as(priority, cancel) {
            let give_up = || cancel.is_cancelled() || (priority() == Priority::Ahead && slot.should_yield());
            if let Some(heard) = engine.hear(pass, &give_up)? {
                return Ok(Some(heard));
            }
        }
        Ok(None)
    }

    pub(crate) fn pace(&self) -> Pace {
        self.0.engine.pace()
    }

    pub(crate) fn intonation(&self) -> Option<&Intonation> {
        self.0.intonation.as_ref()
    }
}

impl fmt::Debug for Recognizer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Recognizer").finish_non_exhaustive()
    }
}

/// Whisper hears 30 s at most, and needs some silence after the words.
pub(crate) const LONGEST_PASS: usize = millis(26_000);
const LEAD_IN: usize = millis(300);
const MOST_THREADS: usize = 64;

/// Asked between the steps of a pass, which ends if it says so.
type GiveUp<'a> = &'a (dyn Fn() -> bool + Sync);

/// One hearing of a stretch of audio.
#[derive(Default)]
pub(crate) struct Pass<'a> {
    pub samples: &'a [f32],
    pub language: Option<Language>,
    pub hints: &'a [String],
    /// Its names are listened for wherever the words are in doubt.
    pub vocabulary: Option<&'a Vocabulary>,
    /// So many closing words will be heard again by a later pass, and need no second look now.
    pub revisited: usize,
    /// The last words before this audio.
    pub earlier: &'a str,
    /// The words that this audio is known to begin with.
    pub known: &'a str,
    /// The same utterance has been heard before, so it is known to be speech.
    pub continues: bool,
    /// From 0 to 1: the share of its sound that was surely a voice.
    pub clarity: f32,
    /// Someone is speaking or waiting, so time counts.
    pub live: bool,
    /// A question is open.
    pub may_answer: bool,
    /// Shared by the passes whose audio begins at the same sample.
    pub memory: Option<&'a Memory>,
}

impl Pass<'_> {
    /// The names worth a second look. For each token of `text`, `surprises` has where it ends and how unlikely it was.
    fn suspects(&self, text: &str, surprises: &[(usize, f32)]) -> Option<Suspects> {
        let mut spaces = text.rmatch_indices(' ').map(|(at, _)| at);
        let settled = self.revisited.checked_sub(1).map_or(text.len(), |last| spaces.nth(last).unwrap_or(0));
        // A token's surprise goes to the word that it ends in.
        self.vocabulary?.suspects(text, &|bytes| {
            let within = surprises.iter().filter(|(end, _)| bytes.start < *end && *end <= bytes.end.min(settled));
            within.map(|(_, surprise)| surprise).sum()
        })
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Heard {
    /// All that the audio holds, the known words included.
    pub text: String,
    pub language: Language,
    /// From 0 to 1: the chance that the sentence goes on, if the text ends as if it did not.
    pub doubt: f32,
    pub mend: Option<Mend>,
    /// Nothing was cut or left out that may have stood for words.
    pub is_whole: bool,
}

/// How a recogniser is best fed while someone speaks. In samples.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pace {
    /// Silence after which the words so far may be the last, and are heard at once.
    pub gap: usize,
    /// Unbroken speech after which it is heard without waiting for a gap.
    pub step: usize,
    /// The most audio that one pass should cover.
    pub window: usize,
    /// It is given the utterance from its start each time, and only what is new counts towards `window`.
    pub remembers: bool,
}
