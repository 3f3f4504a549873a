//! The part of `sayso setup` that chooses a microphone and a speaker, and tries them with the user.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use sayso_core::language::Language;
use sayso_speech::audio::{Devices, Duplex};
use sayso_speech::{Error, Hearing, ListenSettings, Listener, Playback, Scheduler, Speaker};

use super::{Guide, show};
use crate::commands::doctor::speech::{SILENT_MICROPHONE, Speech};
use crate::commands::doctor::{self, State};
use crate::console::print;
use crate::disk::settings::{self, Settings, speech_language};
use crate::front::terminal::prompt::confirm;
use crate::outside::downloads::Downloads;

const PATIENCE: Duration = Duration::from_secs(20);

pub fn devices(guide: &Guide) -> Result<()> {
    print("\n4. Microphone and speaker")?;
    let (speech, (inputs, outputs)) = (guide.settings()?.speech, Devices::names());
    let kinds = [("Microphone", "input", inputs, speech.input), ("Speaker", "output", outputs, speech.output)];
    for (kind, key, names, current) in kinds {
        if names.is_empty() {
            print(format!("   {kind}: none was found. `sayso talk --web` uses a browser's."))?;
            continue;
        }
        let is_current =
            |name: &String| current.as_ref().is_some_and(|it| name.to_lowercase().contains(&it.to_lowercase()));
        let connected = names.iter().position(is_current).map(|index| index + 1);
        let absent = current.as_ref().filter(|_| connected.is_none()).map(|name| format!("{name} (not connected)"));
        let usual = connected.or(absent.as_ref().map(|_| names.len() + 1)).unwrap_or(0);
        let options = [vec!["The system's default".to_owned()], names, Vec::from_iter(absent)].concat();
        match guide.choose(kind, &options, usual)? {
            0 if current.is_some() => settings::unset(guide.home, "speech", key)?,
            chosen if chosen == usual => {}
            chosen => guide.set(&format!("speech.{key}"), &options[chosen])?,
        }
    }
    Ok(())
}

/// Whether it passed. It downloads the models, so that the first conversation starts at once.
pub fn check(guide: &Guide) -> Result<bool> {
    print("\n5. Sound check")?;
    super::recognizer::offer(guide)?;
    let settings = guide.settings()?;
    let speech = Speech::load(&settings, Downloads::default().models()?)
        .context("your choices are saved, but the speech models could not be had")?;
    if guide.yes {
        let findings = [[speech.examine()].as_slice(), &doctor::speech::devices(&settings)].concat();
        show(&findings)?;
        return Ok(findings.iter().all(|finding| finding.state != State::Failed));
    }
    while !converse(&guide.settings()?, &speech)? {
        if !confirm("Choose the devices and try again?", true)? {
            return Ok(false);
        }
        devices(guide)?;
    }
    Ok(true)
}

/// Whether the user heard us and was heard, as far as there are devices for it.
fn converse(settings: &Settings, Speech { voices, recognizer, .. }: &Speech) -> Result<bool> {
    let spoken = settings.language.fixed().unwrap_or_default();
    let ((played, playback), (heard, hearing), scheduler) = (mpsc::channel(), mpsc::channel(), Scheduler::new());
    let speaker = Speaker::start(voices.clone(), scheduler.clone(), move |event| drop(played.send(event)));
    let listen =
        ListenSettings { language: settings.language.fixed().map(speech_language), ..ListenSettings::default() };
    let listener = Listener::start(recognizer.clone(), scheduler, listen, move |event| drop(heard.send(event)));
    listener.set_muted(true);
    let (input, output, ear) = (settings.speech.input.as_deref(), settings.speech.output.as_deref(), listener.clone());
    let devices = match Devices::open(input, output, Duplex::default(), speaker.clone(), move |it| ear.feed(it), drop) {
        Err(Error::NoAudioDevice) => {
            return Ok(print("   The models are ready. There is no device to try.").map(|()| true)?);
        }
        Err(error) => return Ok(print(format!("   {error}")).map(|()| false)?),
        Ok(devices) => devices,
    };
    if devices.has_output() {
        let greeting = match spoken {
            Language::English => "Hello. This is how I sound when I read an answer to you.",
            Language::Korean => "안녕하세요. 답변을 읽어 드릴 때는 이런 목소리예요.",
        };
        speaker.say(1, greeting, speech_language(spoken));
        while let Ok(Playback::Started { .. }) = playback.recv_timeout(PATIENCE) {}
        if !confirm("Did you hear a greeting?", true)? {
            return Ok(false);
        }
    }
    if !devices.has_input() {
        return Ok(true);
    }
    listener.set_muted(false);
    print("   Now say a sentence, such as \"Run the tests and tell me what fails.\"")?;
    let deadline = Instant::now() + PATIENCE;
    let mut events = std::iter::from_fn(|| hearing.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok());
    match events.find(|event| matches!(event, Hearing::Final { .. } | Hearing::Trouble(_))) {
        Some(Hearing::Final { text, .. }) => {
            print(format!("   I heard: {text}"))?;
            confirm("Is that about right?", true)
        }
        Some(Hearing::Trouble(message)) => Ok(print(format!("   {message}")).map(|()| false)?),
        _ => Ok(print(format!("   Nothing came through the microphone.\n   Fix: {SILENT_MICROPHONE}")).map(|()| false)?),
    }
}
