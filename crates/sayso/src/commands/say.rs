//! `sayso say`.

use std::path::Path;
use std::sync::mpsc;

use anyhow::{Context, Result, bail, ensure};
use sayso_core::language::Language;
use sayso_core::speakable::{aloud, sentences};
use sayso_speech::audio::{Devices, write_wav};
use sayso_speech::{Clip, Error, Playback, Scheduler, Speaker, Voices};

use crate::console::warn;
use crate::disk::home::Home;
use crate::disk::settings::{Settings, speech_language};
use crate::outside::downloads::Downloads;

const PAUSE_SECONDS: f32 = 0.25;

pub fn run(home: &Home, text: &str, output: Option<&Path>, voice: Option<&str>) -> Result<()> {
    let settings = Settings::load(home)?;
    let usual = Language::of(text).or(settings.language.fixed()).unwrap_or_default();
    let lines: Vec<_> = sentences(text, usual).into_iter().map(|it| (Language::of(&it).unwrap_or(usual), it)).collect();
    ensure!(!lines.is_empty(), "there is nothing to pronounce in {text:?}");
    let voices = match voice {
        Some(name) => {
            let spoken = Language::ALL.into_iter().filter(|wanted| lines.iter().any(|(it, _)| it == wanted));
            super::voices::audition(&settings, name, spoken.collect())?.0
        }
        None => crate::outside::voices::load(&settings, &Downloads::default().models()?)?,
    };
    voices.wait_until_warm();
    let own = settings.pronunciations();
    let lines: Vec<_> =
        lines.iter().map(|(spoken, text)| (speech_language(*spoken), aloud(text, *spoken, &own))).collect();
    let said = match output {
        Some(path) => render(&voices, &lines, settings.speech.speed).and_then(|clip| Ok(write_wav(path, &clip)?)),
        None => play(voices.clone(), &lines, &settings),
    };
    for replaced in voices.take_replaced() {
        warn(format!("sayso: {}\nThe built-in voice took over.", replaced.cause));
    }
    said
}

type Sentence = (sayso_speech::Language, String);

/// One clip at the first voice's rate, with a pause around each sentence so that no player clips a word.
fn render(voices: &Voices, lines: &[Sentence], speed: f32) -> Result<Clip> {
    let clips =
        lines.iter().map(|(language, text)| voices.render(text, *language, speed)).collect::<Result<Vec<_>, _>>()?;
    let rate = clips.first().context("there is nothing to pronounce")?.rate;
    let pause = vec![0.0; (PAUSE_SECONDS * rate as f32) as usize];
    let mut samples = pause.clone();
    for clip in clips {
        samples.extend(clip.samples_at(rate));
        samples.extend(&pause);
    }
    Ok(Clip { samples, rate })
}

fn play(voices: Voices, lines: &[Sentence], settings: &Settings) -> Result<()> {
    let (sender, playback) = mpsc::channel();
    let speaker = Speaker::start(voices, Scheduler::new(), move |event| drop(sender.send(event)));
    speaker.set_speed(settings.speech.speed);
    let _devices = match Devices::open_output(settings.speech.output.as_deref(), speaker.clone()) {
        Err(Error::NoAudioDevice) => bail!("no speaker was found. Write a file instead, with -o FILE.wav"),
        opened => opened?,
    };
    for ((language, text), line) in lines.iter().zip(1..) {
        speaker.say(line, text, *language);
    }
    for event in playback {
        match event {
            Playback::Finished { line, .. } if line == lines.len() as u64 => break,
            Playback::Failed { message, .. } => bail!(message),
            Playback::Started { .. } | Playback::Finished { .. } => {}
        }
    }
    Ok(())
}
