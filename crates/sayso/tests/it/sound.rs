//! The user's mouth and ears: real speech into `talk --pipe`, and real recognition of what comes out.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};

use sayso_speech::{Language, RATE, Recognizer, VoiceSettings, Voices};

use crate::desk::{Desk, Session, eventually};
use crate::models::{ANOTHER_VOICE, models, whisper};

pub const REQUEST: &str = "Please run all of the tests and tell me what you find.";
const FRAME: usize = RATE as usize / 50;
const AUDIBLE: f32 = 0.015;

/// Slower and slower, and then faster, until the words can be made out.
const SPEEDS: [f32; 10] = [0.9, 0.85, 0.8, 0.75, 0.7, 0.65, 0.95, 1.0, 1.05, 1.1];
/// Part of each thing that sayso says when it heard an answer but could not safely take it.
const ASKING_AGAIN: [&str; 3] = ["once more", "hear me out first", "ask that again"];

static MOUTH: LazyLock<Voices> = LazyLock::new(|| {
    let settings = VoiceSettings { by_language: [(Language::English, ANOTHER_VOICE.to_owned())].into() };
    Voices::load(&models(), &settings).unwrap()
});
static EAR: LazyLock<Recognizer> = LazyLock::new(|| whisper(&models()));

/// Tests in real time take turns, so that they do not starve each other. Two processes may be running them.
pub fn floor() -> File {
    let floor = File::create(concat!(env!("CARGO_TARGET_TMPDIR"), "/floor.lock")).unwrap();
    floor.lock().unwrap();
    floor
}

/// The text, spoken clearly at 16 kHz, and the same every time.
pub fn voice(text: &str) -> Vec<f32> {
    renderings(text).next().unwrap_or_else(|| panic!("the voice cannot say {text:?} clearly: choose other words"))
}

fn renderings(text: &str) -> impl Iterator<Item = Vec<f32>> {
    let render = |speed| MOUTH.render(text, Language::English, speed).unwrap().samples_at(RATE);
    SPEEDS.into_iter().map(render).filter(|samples| transcript(samples) == words(text))
}

pub fn transcript(samples: &[f32]) -> String {
    words(&EAR.transcribe(samples, Some(Language::English)).unwrap())
}

/// Checks that it is this utterance and no other: half of its words, in their order. Neither the voice nor the recogniser
/// is exact, and one slip can take two words with it, so a shorter sentence would fail on some processors.
#[track_caller]
pub fn assert_heard(heard: impl ToString, said: &str) {
    let (heard, said) = (words(&heard.to_string()), words(said));
    let (heard_words, said_words): (Vec<_>, Vec<_>) = (heard.split(' ').collect(), said.split(' ').collect());
    assert!(said_words.len() >= 7, "{said:?} is too short to be recognised every time");
    let stretches = (0..heard_words.len()).flat_map(|start| (start..=heard_words.len()).map(move |end| start..end));
    let errors = stretches
        .map(|stretch| strsim::generic_levenshtein::<Vec<_>, Vec<_>, _, _>(&heard_words[stretch].to_vec(), &said_words))
        .min();
    assert!(errors.is_some_and(|errors| errors * 2 <= said_words.len()), "{said:?} was heard as {heard:?}");
}

/// Lower case, without punctuation.
pub fn words(text: &str) -> String {
    let text = text.to_lowercase();
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

pub fn to_bytes(samples: impl IntoIterator<Item = f32>) -> Vec<u8> {
    samples.into_iter().flat_map(|sample| ((sample * 32768.0) as i16).to_le_bytes()).collect()
}

pub fn from_bytes(bytes: &[u8]) -> Vec<f32> {
    bytes.chunks_exact(2).map(|pair| f32::from(i16::from_le_bytes([pair[0], pair[1]])) / 32768.0).collect()
}

/// A running `talk --pipe`, with a microphone that never stops and a loudspeaker that records.
pub struct Call {
    pub session: Session,
    room: Arc<Mutex<Acoustics>>,
    status: Command,
}

#[derive(Default)]
struct Acoustics {
    speech: VecDeque<f32>,
    played: Vec<f32>,
    echo: VecDeque<f32>,
    quiet_samples: usize,
}

impl Call {
    pub fn start(desk: &Desk) -> Self {
        Self::with(desk, desk.command(&["talk", "--pipe"]), 0.0)
    }

    /// `echo` is how loudly the loudspeaker comes back into the microphone, 120 ms late.
    pub fn with(desk: &Desk, command: Command, echo: f32) -> Self {
        let mut session = desk.start(command, Stdio::piped());
        let room = Arc::new(Mutex::new(Acoustics::default()));
        let (mut microphone, mut loudspeaker) =
            (session.child.stdin.take().unwrap(), session.child.stdout.take().unwrap());
        let (fed, filled) = (room.clone(), room.clone());
        std::thread::spawn(move || {
            let started = Instant::now();
            for frame in 1.. {
                std::thread::sleep(
                    (started + Duration::from_millis(20) * frame).saturating_duration_since(Instant::now()),
                );
                let mut room = fed.lock().unwrap();
                let next = |_| room.speech.pop_front().unwrap_or(0.0) + echo * room.echo.pop_front().unwrap_or(0.0);
                let bytes = to_bytes((0..FRAME).map(next));
                room.quiet_samples += FRAME;
                drop(room);
                if microphone.write_all(&bytes).is_err() {
                    return;
                }
            }
        });
        std::thread::spawn(move || {
            let mut bytes = [0; FRAME];
            while loudspeaker.read_exact(&mut bytes).is_ok() {
                let (samples, mut room) = (from_bytes(&bytes), filled.lock().unwrap());
                if samples.iter().any(|sample| sample.abs() > AUDIBLE) {
                    room.quiet_samples = 0;
                }
                if room.echo.is_empty() {
                    room.echo.extend([0.0; FRAME * 6]);
                }
                room.echo.extend(&samples);
                room.played.extend(samples);
            }
        });
        Self { session, room, status: desk.command(&["status", "--json"]) }
    }

    /// Returns when the last of it has gone into the microphone.
    pub fn speak(&self, samples: &[f32]) {
        self.room.lock().unwrap().speech.extend(samples);
        eventually("the microphone to drain", || self.room.lock().unwrap().speech.is_empty().then_some(()));
    }

    /// Says it as a person would: again if it was misheard, or if sayso asks for that, as it does after a stall.
    pub fn insist(&mut self, text: &str, is_understood: impl Fn(&Session) -> bool) {
        for rendering in renderings(text) {
            let before = self.session.events().len();
            self.speak(&rendering);
            let needs_repeating = |event: &serde_json::Value| {
                let its_words = words(event["text"].as_str().unwrap_or_default());
                (event["type"] == "heard" && its_words != words(text))
                    || (event["type"] == "say" && ASKING_AGAIN.iter().any(|part| its_words.contains(part)))
            };
            self.session.until(&format!("{text:?} to be heard"), |events| {
                is_understood(&self.session) || events[before..].iter().any(needs_repeating)
            });
            if !is_understood(&self.session) {
                self.wait_for_silence();
            }
            if is_understood(&self.session) {
                return;
            }
        }
        panic!("{text:?} was never understood: {:#?}", self.session.events());
    }

    /// Answers the open question, and returns the outcome.
    pub fn answer(&mut self, text: &str) -> serde_json::Value {
        let resolved = |session: &Session| session.events().iter().filter(|event| event["type"] == "resolved").count();
        let before = resolved(&self.session);
        self.insist(text, |session| resolved(session) > before);
        self.session.expect("resolved")["outcome"].clone()
    }

    /// Waits until sayso has said `last_words` and fallen silent.
    pub fn hear_out(&mut self, last_words: &str) {
        while !self.session.expect("say")["text"].as_str().unwrap().contains(last_words) {}
        // A stall is a silence too.
        eventually("its last word", || {
            let status: serde_json::Value = serde_json::from_slice(&self.status.output().unwrap().stdout).unwrap();
            status["rooms"][0]["running"]["activity"].as_str().filter(|it| *it != "speaking").map(drop)
        });
        self.wait_for_silence();
    }

    /// A second of it, as the microphone counts time.
    fn wait_for_silence(&self) {
        self.room.lock().unwrap().quiet_samples = 0;
        eventually("silence", || (self.room.lock().unwrap().quiet_samples >= RATE as usize).then_some(()));
    }

    /// The words that were played since the last time.
    pub fn played(&self) -> String {
        let played = std::mem::take(&mut self.room.lock().unwrap().played);
        transcript(&played)
    }
}

#[test]
fn a_voice_says_a_thing_the_same_way_every_time() {
    assert!(voice("Yes.") == voice("Yes."));
    let desk = Desk::bare();
    let say = || {
        desk.output(&["say", "All of the tests pass.", "-o", "said.wav"]);
        std::fs::read(desk.project.join("said.wav")).unwrap()
    };
    assert!(say() == say());
}
