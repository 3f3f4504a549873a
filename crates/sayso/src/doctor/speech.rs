//! The models, tried against each other, and the audio devices.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use sayso_speech::audio::{Devices, Duplex, Resampler};
use sayso_speech::{Chunks, Error, Language, Playback, RATE, Recognizer, Scheduler, Speaker, Voice, Voices};

use super::{Finding, State};
use crate::downloads::Downloads;
use crate::host::audio::recognizer_settings;
use crate::settings::Settings;

const TEST_SENTENCE: &str = "This is a short test of the voice and of the ear that listens to it.";
/// A wireless headset takes a second or two to open its microphone.
const DEVICE_PATIENCE: Duration = Duration::from_secs(4);

pub fn examine(settings: &Settings, report: &mut impl FnMut(Finding)) {
    report(match round_trip(settings) {
        Err(error) if matches!(error.downcast_ref(), Some(Error::NotDownloaded(_))) => {
            Finding::new("models", State::Warning, error.to_string())
                .with_fix("sayso setup, or the first start, gets it")
        }
        tried => Finding::of("models", tried),
    });
    let (inputs, outputs) = Devices::names();
    let speech = &settings.speech;
    let device = |part: &str, is_wanted: bool, probe: &dyn Fn() -> Result<String>| match is_wanted.then(probe) {
        Some(Err(error)) if !matches!(error.downcast_ref(), Some(Error::NoAudioDevice)) => {
            Finding::of(part, Err(error))
        }
        Some(Ok(detail)) => Finding::of(part, Ok(detail)),
        _ => Finding::new(part, State::Warning, "none was found")
            .with_fix("plug one in, or use a browser's with: sayso talk --web"),
    };
    report(device("microphone", !inputs.is_empty() || speech.input.is_some(), &|| microphone(speech.input.as_deref())));
    report(device("speaker", !outputs.is_empty() || speech.output.is_some(), &|| speaker(speech.output.as_deref())));
}

/// The voice says a sentence, and the recogniser must find words in it.
fn round_trip(settings: &Settings) -> Result<String> {
    let models = Downloads::default().models()?.offline();
    let recognition = recognizer_settings(settings)?;
    let (voices, recognizer) = (crate::voices::load(settings, &models)?, Recognizer::load(&models, &recognition)?);
    voices.wait_until_warm();
    let clip = voices.render(TEST_SENTENCE, Language::English, 1.0)?;
    voices.render("시험입니다.", Language::Korean, 1.0)?;
    voices.take_replaced().into_iter().try_for_each(|replaced| Err(Error::Voice(replaced.cause)))?;
    let mut resampler = Resampler::new(clip.rate, RATE);
    let samples = [resampler.push(&clip.samples), resampler.finish()].concat();
    let heard = recognizer.transcribe(&samples, Some(Language::English))?;
    let folder = models.folder().display();
    let likeness = strsim::normalized_levenshtein(&heard.to_lowercase(), &TEST_SENTENCE.to_lowercase());
    ensure!(
        likeness > 0.4,
        "a test sentence was heard as {heard:?}. Delete {folder} to have the models downloaded again"
    );
    Ok(format!("the voice spoke and {} understood it, from {folder}", recognition.model_name()))
}

fn microphone(name: Option<&str>) -> Result<String> {
    let (sender, sound) = mpsc::sync_channel(64);
    let listen = move |samples: &[f32]| {
        let _ = sender.try_send(samples.iter().any(|sample| *sample != 0.0));
    };
    let devices = Devices::open(name, None, Duplex::default(), silent_speaker(drop), listen, drop)?;
    ensure!(devices.has_input(), Error::NoAudioDevice);
    let deadline = Instant::now() + DEVICE_PATIENCE;
    let next = || sound.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok();
    ensure!(std::iter::from_fn(next).any(|is_sound| is_sound), "it gives only silence. {SILENT_MICROPHONE}");
    Ok(format!("{} gives sound", name.unwrap_or("the default one")))
}

pub const SILENT_MICROPHONE: &str = if cfg!(target_os = "macos") {
    "Allow this terminal under System Settings, Privacy & Security, Microphone, and start it again"
} else {
    "Check that it is not muted, or choose another with: sayso setup"
};

/// Plays a moment of silence, which shows that the device takes sound.
fn speaker(name: Option<&str>) -> Result<String> {
    let (sender, playback) = mpsc::channel();
    let speaker = silent_speaker(move |event| drop(sender.send(event)));
    let _devices = Devices::open_output(name, speaker.clone())?;
    speaker.say(1, "Test.", Language::English);
    loop {
        match playback.recv_timeout(DEVICE_PATIENCE).context("it takes no sound. Choose another with: sayso setup")? {
            Playback::Started { .. } => {}
            Playback::Finished { .. } => return Ok(format!("{} takes sound", name.unwrap_or("the default one"))),
            Playback::Failed { message, .. } => anyhow::bail!(message),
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
