//! Turns a stream of audio into utterances.

mod driver;
mod ending;
mod passes;
mod transcript;
mod turn;
mod utterance;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;

use crate::detector::millis;
use crate::{Language, Recognizer, Scheduler, Sensitivity, Vocabulary};

#[derive(Debug, Clone, PartialEq)]
pub struct ListenSettings {
    /// `None` detects it for each utterance.
    pub language: Option<Language>,
    /// Scales the silences that end a turn. Taken as at least 0.25 and at most 10.
    pub patience: f32,
    /// Ends the turn at once and is left out of the text. With one set, a pause alone takes seconds to end it.
    pub closing_word: Option<String>,
    pub sensitivity: Sensitivity,
    /// A folder for one WAV file per utterance. Without it no audio is stored.
    pub keep_audio: Option<PathBuf>,
}

impl Default for ListenSettings {
    fn default() -> Self {
        Self { language: None, patience: 1.0, closing_word: None, sensitivity: Sensitivity::Normal, keep_audio: None }
    }
}

/// Every `Started` is closed by exactly one `Final` or `Discarded`, before the next `Started`.
#[derive(Debug, Clone, PartialEq)]
pub enum Hearing {
    /// From 0 to 1, about 15 times a second, and only when it changes.
    Level(f32),
    /// `at` is when the speech began.
    Started {
        at: Instant,
    },
    /// The whole utterance so far. Its last words may still change.
    Partial(String),
    /// `ended` is when the last word did, and `recognition` is how long the last pass took.
    Final {
        text: String,
        /// `text` with the vocabulary's names that a second look found in it.
        mended: String,
        /// False if some of what was said may be missing from the text.
        is_whole: bool,
        language: Language,
        began: Instant,
        ended: Instant,
        recognition: Duration,
    },
    /// The sound of the `Final` that follows, while [`Listener::set_recording`] is on.
    Recorded(Vec<f32>),
    Discarded,
    /// The `Final` before this was ended because it had lasted so long.
    AtLimit {
        minutes: usize,
    },
    /// Something failed. For the user.
    Trouble(String),
    Ended,
}

/// Listens to one speaker. Calls take effect in order, after the audio fed before them. Ends with its last clone.
#[derive(Debug, Clone)]
pub struct Listener {
    inputs: Sender<Input>,
    backlog: Arc<AtomicUsize>,
}

impl Listener {
    pub fn start(
        recognizer: Recognizer,
        scheduler: Scheduler,
        settings: ListenSettings,
        on_event: impl Fn(Hearing) + Send + 'static,
    ) -> Self {
        let (inputs, received) = crossbeam_channel::unbounded();
        let backlog = Arc::new(AtomicUsize::new(0));
        let driver = driver::Driver::new(recognizer, scheduler, settings, backlog.clone(), Box::new(on_event));
        thread::spawn(move || driver.run(&received));
        Self { inputs, backlog }
    }

    /// Takes any amount, also faster than real time. Blocks only while two minutes of audio are waiting.
    pub fn feed(&self, samples: &[f32]) {
        while self.backlog.load(Ordering::Relaxed) > MOST_BACKLOG && self.inputs.send(Input::Nothing).is_ok() {
            thread::sleep(Duration::from_millis(100));
        }
        self.backlog.fetch_add(samples.len(), Ordering::Relaxed);
        self.send(Input::Audio { samples: samples.to_vec(), arrived: Instant::now() });
    }

    /// Sound is missing between what was fed last and what is fed next.
    pub fn lose_audio(&self) {
        self.send(Input::Lost);
    }

    /// The source sends nothing when it has nothing to say. From any other, no sound means that sound is being lost.
    pub fn allow_stalls(&self) {
        self.send(Input::AllowStalls);
    }

    /// The source's sound can be held up on its way, and then still comes. So no sound is no pause, and ends no turn.
    pub fn wait_out_stalls(&self) {
        self.send(Input::WaitOutStalls);
    }

    /// Settles what is pending, then sends [`Hearing::Ended`].
    pub fn end_of_input(&self) {
        self.send(Input::End);
    }

    /// Muting discards nothing that was already said: it ends the utterance.
    pub fn set_muted(&self, muted: bool) {
        self.send(Input::Muted(muted));
    }

    /// Push-to-talk. While held it hears even if muted and no pause ends the turn; release ends it.
    pub fn hold(&self, held: bool) {
        self.send(Input::Held(held));
    }

    /// While a question is open, answer words are expected, and all but a refusal wait a moment for a "but".
    pub fn expect_answer(&self, expecting: bool) {
        self.send(Input::Expecting(expecting));
    }

    /// Hands over each utterance's sound, and waits out longer pauses, since the speaker is reading aloud.
    pub fn set_recording(&self, recording: bool) {
        self.send(Input::Recording(recording));
    }

    pub fn set_language(&self, language: Option<Language>) {
        self.send(Input::Language(language));
    }

    pub fn set_sensitivity(&self, sensitivity: Sensitivity) {
        self.send(Input::Sensitivity(sensitivity));
    }

    pub fn set_recognizer(&self, recognizer: Recognizer) {
        self.send(Input::Recognizer(recognizer));
    }

    /// Words to expect, most important first. Those beyond a small budget are left out.
    pub fn set_hints(&self, words: Vec<String>) {
        self.send(Input::Hints(words));
    }

    /// Where a local model doubts its words, it listens again for the names that they sound like.
    pub fn set_vocabulary(&self, vocabulary: Option<Vocabulary>) {
        self.send(Input::Vocabulary(vocabulary));
    }

    fn send(&self, input: Input) {
        // The driver outlives every listener unless the callback panicked, and then there is nobody to tell.
        let _ = self.inputs.send(input);
    }
}

const MOST_BACKLOG: usize = millis(120_000);

#[derive(Debug)]
enum Input {
    Audio {
        samples: Vec<f32>,
        arrived: Instant,
    },
    Lost,
    AllowStalls,
    WaitOutStalls,
    End,
    Muted(bool),
    Held(bool),
    Expecting(bool),
    Recording(bool),
    Language(Option<Language>),
    Sensitivity(Sensitivity),
    Recognizer(Recognizer),
    Hints(Vec<String>),
    Vocabulary(Option<Vocabulary>),
    /// Sent to learn whether the driver is still there.
    Nothing,
}
