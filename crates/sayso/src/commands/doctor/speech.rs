//! The models, tried against each other, and the audio devices.

use std::path::PathBuf;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use sayso_speech::audio::{Devices, Duplex};
use sayso_speech::{Chunks, Error, Language, Models, Playback, RATE, Recognizer, Scheduler, Speaker, Voice, Voices};

use super::{Finding, State};
use crate::disk::settings::Settings;
use crate::host::audio::recognizer_settings;
use crate::outside::downloads::Downloads;

const TEST_SENTENCE: &str = "This is a short test of the voice and of the ear that listens to it.";
/// A wireless headset takes a second or two to open its microphone.
const DEVICE_PATIENCE: Duration = Duration::from_secs(4);
const CHOOSE_ANOTHER: &str = "choose another with: sayso setup";
pub const SILENT_MICROPHONE: &str = if cfg!(target_os = "macos") {
    "allow this terminal under System Settings, Privacy & Security, Microphone, and open the terminal again"
} else {
    "unmute it, or choose another with: sayso setup"
};

/// Downloads nothing.
pub fn models(settings: &Settings) -> Finding {
    let loaded = Downloads::default().models().and_then(|models| Speech::load(settings, models.offline()));
    match loaded {
        Ok(speech) => speech.examine(),
        Err(error) if matches!(error.downcast_ref(), Some(Error::NotDownloaded(_))) => {
            Finding::new("models", State::Warning, error.to_string())
                .with_fix("sayso setup, or the first start, gets it")
        }
        Err(error) => Finding::of("models", Err(error)),
    }
}

pub fn devices(settings: &Settings) -> [Finding; 2] {
    let (inputs, outputs) = Devices::names();
    [
        device("microphone", settings.speech.input.as_deref(), &inputs, microphone),
        device("speaker", settings.speech.output.as_deref(), &outputs, speaker),
    ]
}

/// The models that the settings name, loaded.
pub struct Speech {
    pub voices: Voices,
    pub recognizer: Recognizer,
    model_name: String,
    folder: PathBuf,
}

impl Speech {
    pub fn load(settings: &Settings, models: Models) -> Result<Self> {
        let recognition = recognizer_settings(settings)?;
        Ok(Self {
            voices: crate::outside::voices::load(settings, &models)?,
            recognizer: Recognizer::load(&models, &recognition)?,
            model_name: recognition.model_name().to_string(),
            folder: models.folder().to_owned(),
        })
    }

    pub fn examine(&self) -> Finding {
        Finding::of("models", round_trip(self))
    }
}

/// The voice says a sentence, and the recogniser must find words in it.
fn round_trip(Speech { voices, recognizer, model_name, folder }: &Speech) -> Result<String> {
    voices.wait_until_warm();
    let clip = voices.render(TEST_SENTENCE, Language::English, 1.0)?;
    voices.render("시험입니다.", Language::Korean, 1.0)?;
    voices.take_replaced().into_iter().try_for_each(|replaced| Err(Error::Voice(replaced.cause)))?;
    let samples = clip.samples_at(RATE);
    let heard = recognizer.transcribe(&samples, Some(Language::English))?;
    let folder = folder.display();
    let likeness = strsim::normalized_levenshtein(&heard.to_lowercase(), &TEST_SENTENCE.to_lowercase());
    ensure!(
        likeness > 0.4,
        "a test sentence was heard as {heard:?}. Delete {folder} to have the models downloaded again"
    );
    Ok(format!("the voice spoke and the recogniser ({model_name}) understood it, from {folder}"))
}

/// `probe` says whether sound passes through the device of that name.
fn device(part: &str, name: Option<&str>, present: &[String], probe: fn(Option<&str>) -> Result<bool>) -> Finding {
    let which = name.unwrap_or("the default one");
    let probed = if present.is_empty() && name.is_none() { Err(Error::NoAudioDevice.into()) } else { probe(name) };
    match probed {
        Ok(true) => Finding::new(part, State::Ok, format!("{which} works")),
        Ok(false) => {
            let fix = if part == "microphone" { SILENT_MICROPHONE } else { CHOOSE_ANOTHER };
            Finding::new(part, State::Failed, format!("no sound came through {which}")).with_fix(fix)
        }
        Err(error) if matches!(error.downcast_ref(), Some(Error::NoAudioDevice)) => {
            Finding::new(part, State::Warning, "none was found")
                .with_fix("plug one in, or use a browser's with: sayso talk --web")
        }
        Err(error) => Finding::of(part, Err(error)).with_fix(CHOOSE_ANOTHER),
    }
}

fn microphone(name: Option<&str>) -> Result<bool> {
    let (sender, sound) = mpsc::sync_channel(64);
    let listen = move |samples: &[f32]| {
        let _ = sender.try_send(samples.iter().any(|sample| *sample != 0.0));
    };
    let devices = Devices::open(name, None, Duplex::default(), silent_speaker(drop), listen, drop)?;
    ensure!(devices.has_input(), Error::NoAudioDevice);
    let deadline = Instant::now() + DEVICE_PATIENCE;
    let next = || sound.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok();
    Ok(std::iter::from_fn(next).any(|is_sound| is_sound))
}

/// Plays a moment of silence, which shows that the device takes sound.
fn speaker(name: Option<&str>) -> Result<bool> {
    let (sender, playback) = mpsc::channel();
    let speaker = silent_speaker(move |event| drop(sender.send(event)));
    let _devices = Devices::open_output(name, speaker.clone())?;
    speaker.say(1, "Test.", Language::English);
    loop {
        match playback.recv_timeout(DEVICE_PATIENCE) {
            Ok(Playback::Started { .. }) => {}
            Ok(Playback::Finished { .. }) => return Ok(true),
            Ok(Playback::Failed { message, .. }) => anyhow::bail!(message),
            Err(_) => return Ok(false),
        }
    }
}

fn silent_speaker(on_event: impl Fn(Playback) + Send + Sync + 'static) -> Speaker {
    struct Silence;
    impl Voice for Silence {
        fn rate(&self) -> u32 {
            RATE
        }

        fn speak(&self, _: &str, _: f32) -> Result<Chunks<'_>, Error> {
            Ok(Box::new(std::iter::once(Ok(vec![0.0; RATE as usize / 10]))))
        }
    }
    Speaker::start(Voices::only(Silence), Scheduler::new(), on_event)
}
