//! `sayso voices`.

use anyhow::{Context, Result, bail};
use sayso_core::language::Language;
use sayso_core::voices::{Candidate, Terms};
use sayso_speech::{ESPEAK, Engine, SampleUse, Voices};
use serde::Serialize;

use crate::commands::cli::VoicesAction;
use crate::console::print;
use crate::disk::home::Home;
use crate::disk::settings::{LanguageSetting, Settings, speech_language};
use crate::outside::downloads::Downloads;
use crate::outside::voices::{self, sample};

pub fn run(home: &Home, action: Option<VoicesAction>, json: bool) -> Result<()> {
    match action {
        None => list(home, json),
        Some(VoicesAction::Use { name, language }) => choose(home, &name, language),
        Some(VoicesAction::ForgetSample) => {
            Ok(print(if sample::forget(home)? { "Deleted your voice sample." } else { "There is no voice sample." })?)
        }
    }
}

#[derive(Serialize)]
struct Row {
    name: String,
    languages: Vec<Language>,
    /// The languages that it is the voice of.
    chosen: Vec<Language>,
    /// `None` where only trying can tell.
    installed: Option<bool>,
    notes: Vec<String>,
}

fn list(home: &Home, json: bool) -> Result<()> {
    let settings = Settings::load(home)?;
    let chosen = Language::ALL.map(|language| (language, voices::chosen(&settings, language)));
    let engine_name =
        |name: &str| settings.voice_engines.find(name).map_or(name, |(engine, _)| &engine.name).to_owned();
    let row = |name: &str, languages, installed, notes| {
        let chosen = chosen.iter().filter(|(_, voice)| engine_name(voice) == name).map(|(language, _)| *language);
        Row { name: name.to_owned(), languages, chosen: chosen.collect(), installed, notes }
    };
    let local = voices::listed().iter().map(|voice| {
        let notes = voice.restriction.map(|licence| format!("non-commercial use only ({licence})"));
        let languages = if voice.name == ESPEAK { Language::ALL.into() } else { vec![voice.language] };
        row(voice.name, languages, Some(true), notes.into_iter().collect())
    });
    let outside = settings.voice_engines.all().iter().map(|engine| {
        let languages = Language::ALL.into_iter().filter(|language| engine.speaks(speech_language(*language)));
        row(&engine.name, languages.collect(), engine.is_installed(), notes(engine))
    });
    let (rows, seconds): (Vec<_>, _) = (local.chain(outside).collect(), sample::seconds(home));
    if json {
        let chosen: std::collections::BTreeMap<_, _> = chosen.into();
        return Ok(print(
            serde_json::json!({ "chosen": chosen, "voices": rows, "sample_seconds": seconds }).to_string(),
        )?);
    }

    for (language, voice) in chosen {
        print(format!("{:<9}{voice}", format!("{language:?}")))?;
    }
    print(seconds.map_or_else(
        || "Sample   none".to_owned(),
        |it| format!("Sample   {it} s, {}", home.voice_sample().display()),
    ))?;
    print("")?;
    let width = rows.iter().map(|row| row.name.chars().count()).max().unwrap_or_default();
    for Row { name, languages, chosen, notes, .. } in rows {
        let codes: Vec<_> = languages.into_iter().map(Language::code).collect();
        let mark = if chosen.is_empty() { ' ' } else { '*' };
        print(format!("{mark} {name:<width$}  {:<5}  {}", codes.join(" "), notes.join("; ")).trim_end())?;
    }
    print("\nHear one:   sayso say --voice NAME \"All the tests pass.\"")?;
    Ok(print("Choose one: sayso voices use NAME. Any other Piper voice can be named too.")?)
}

fn notes(engine: &Engine) -> Vec<String> {
    let install = Some(engine.preset.install).filter(|it| !it.is_empty() && engine.is_installed() != Some(true));
    let notes = [
        engine.recipient().map(|recipient| format!("sends text to {recipient}")),
        engine.preset.licence.map(|licence| format!("{licence} licence")),
        (engine.sample_use == SampleUse::Needed).then(|| "clones your sample".to_owned()),
        install.map(|install| format!("install: {install}")),
        (install.is_none() && engine.is_installed() == Some(false)).then(|| "its program is missing".to_owned()),
        engine.ignored.clone(),
    ];
    notes.into_iter().flatten().collect()
}

/// Nothing is saved until the voice has spoken in every language that it is wanted for.
fn choose(home: &Home, name: &str, language: Option<LanguageSetting>) -> Result<()> {
    let settings = Settings::load(home)?;
    let engine = settings.voice_engines.find(name).map(|(engine, _)| engine);
    let spoken = Language::ALL.into_iter().filter(|it| engine.is_none_or(|engine| engine.speaks(speech_language(*it))));
    let languages = language.unwrap_or(settings.language).fixed().map_or_else(|| spoken.collect(), |it| vec![it]);
    let (_, candidates) = audition(&settings, name, languages)?;
    for candidate in candidates {
        voices::save(home, &candidate)?;
        print(format!("The {:?} voice is now {}.", candidate.language, candidate.name))?;
        match candidate.terms {
            Some(Terms::Cloud(recipient)) => print(format!("It sends everything that it says to {recipient}."))?,
            Some(Terms::Licence { name, commercial: true }) => print(format!("Its licence is {name}."))?,
            Some(Terms::Licence { name, .. }) => print(format!("It is for non-commercial use only, under {name}."))?,
            None => {}
        }
    }
    Ok(())
}

/// Voices in which the named one speaks these languages, or its own if it has only one.
pub(super) fn audition(settings: &Settings, name: &str, languages: Vec<Language>) -> Result<(Voices, Vec<Candidate>)> {
    let path = name.ends_with(".onnx").then(|| std::path::absolute(name)).transpose()?;
    let name = path.as_deref().map_or(Some(name), |path| path.to_str()).context("that path is not UTF-8")?;
    let (voices, mut candidates) =
        (Voices::unloaded(&Downloads::default().models()?, settings.speech.volume), Vec::new());
    for language in languages {
        let Some(candidate) = voices::candidate(settings, language, name) else {
            bail!("{name:?} is not a voice. `sayso voices` lists them");
        };
        if !candidates.contains(&candidate) {
            voices::take_on(&voices, settings, &candidate)?;
            candidates.push(candidate);
        }
    }
    Ok((voices, candidates))
}
