//! Turns a wish, such as "Korean female", into a voice and the terms that come with it.

use std::path::Path;

use sayso_core::language::Language::{self, English, Korean};
use sayso_core::voices::Gender::{self, Female, Male};
use sayso_core::voices::{Candidate, DEFAULT_VOICE, News, Terms, VoiceName, Wish};
use sayso_speech::{self as speech, ESPEAK, Engine, KOKORO, built_in_voice, is_local_voice, try_kokoro};

use crate::disk::settings::{Settings, speech_language};

/// A voice that sayso runs itself, and knows by a short name.
pub struct Local {
    pub name: &'static str,
    label: &'static str,
    aliases: &'static [&'static str],
    pub language: Language,
    gender: Gender,
    /// A licence that rules out commercial use.
    pub restriction: Option<&'static str>,
}

/// The first of each language and gender is the one that a wish gets.
const LOCAL: &[Local] = &[
    local("en_US-ljspeech-medium", "LJ Speech", &["엘제이 스피치"], English, Female),
    local("en_US-john-medium", "John", &["존"], English, Male),
    local("en_GB-cori-high", "Cori", &["cory", "코리"], English, Female),
    local(KOKORO, "Kokoro", &["코코로"], English, Female),
    local(KOKORO_MALE, "Kokoro Michael", &["michael", "마이클"], English, Male),
    Local {
        restriction: Some("CC BY-NC-SA 4.0"), ..local(NEURAL_KOREAN, "KSS", &["케이에스에스"], Korean, Female)
    },
    local(ESPEAK, "eSpeak", &["이스피크"], Korean, Male),
];
const NEURAL_KOREAN: &str = "ko_KR-kss-medium";
const KOKORO_MALE: &str = "kokoro:am_michael";
/// Better at Korean than Piper, and free for commercial use, but it has to be installed.
const PREFERRED: &str = "supertonic";

const fn local(
    name: &'static str,
    label: &'static str,
    aliases: &'static [&'static str],
    language: Language,
    gender: Gender,
) -> Local {
    Local { name, label, aliases, language, gender, restriction: None }
}

pub fn listed() -> &'static [Local] {
    LOCAL
}

/// Every voice that can be asked for aloud.
pub fn names(settings: &Settings) -> Vec<VoiceName> {
    let name = |name: &str, label: &str, aliases: &[&str]| VoiceName {
        name: name.to_owned(),
        aliases: aliases.iter().chain([&label]).map(|&alias| alias.to_owned()).collect(),
    };
    let engines = settings.voice_engines.all().iter().map(|engine| {
        let aliases = if engine.name == engine.preset.name { engine.preset.aliases } else { &[] };
        name(&engine.name, &engine.label, aliases)
    });
    // A server of the user's own may be called kokoro.
    let local = LOCAL.iter().filter(|voice| settings.voice_engines.find(voice.name).is_none());
    local.map(|voice| name(voice.name, voice.label, voice.aliases)).chain(engines).collect()
}

/// `speaking` is the language's present voice. A gender alone never moves the user to a cloud engine.
pub fn find(settings: &Settings, language: Language, wish: &Wish, speaking: &str) -> News {
    let engines = &settings.voice_engines;
    let engine_of = |name: &str| engines.find(name).map(|(engine, _)| engine);
    let name = match (&wish.name, wish.gender) {
        (Some(name), None) => {
            // Asking for the chosen engine again, as after a failure, keeps its speaker.
            let chosen = super::chosen(settings, language);
            Some(if engine_of(chosen).is_some_and(|engine| engine.name == *name) { chosen } else { name }.to_owned())
        }
        (Some(name), Some(gender)) => match engine_of(name) {
            Some(engine) => speaker(engine, language, gender),
            None if name == KOKORO && gender == Male => Some(KOKORO_MALE.to_owned()),
            None => Some(name.clone()),
        },
        (None, Some(gender)) => {
            let engines = engine_of(speaking).into_iter().chain(preferred(settings, language));
            let fitting = LOCAL.iter().filter(|voice| (voice.language, voice.gender) == (language, gender));
            let local = fitting.min_by_key(|voice| voice.name.starts_with(KOKORO) != speaking.starts_with(KOKORO));
            let mut speakers = engines.filter_map(|engine| speaker(engine, language, gender));
            speakers.next().or_else(|| local.map(|voice| voice.name.to_owned()))
        }
        (None, None) => Some(most_natural(settings, language).to_owned()),
    };
    let Some(found) = name.and_then(|name| candidate(settings, language, &name)) else { return News::NotFound };
    match engine_of(&found.name) {
        Some(engine) if !engine.speaks(speech_language(language)) => {
            News::NotChanged(format!("{} does not speak {language:?}", engine.label))
        }
        Some(engine) if engine.is_installed() == Some(false) => {
            News::NotChanged(format!("{} is not installed. {}", engine.label, engine.advice()))
        }
        Some(engine) if engines.lacks_sample(engine) => News::NeedsSample(engine.label.clone()),
        // Nobody asked for it by name, so a slow machine is spared its download.
        None if found.name == KOKORO && wish.name.is_none() && !speaking.starts_with(KOKORO) => {
            try_kokoro().map_or_else(|error| News::NotChanged(error.to_string()), |()| News::Found(found))
        }
        _ => News::Found(found),
    }
}

/// The neural voice for a language that would otherwise be spoken by espeak-ng, unless the user has chosen one.
pub fn offer(settings: &Settings, language: Language) -> Option<Candidate> {
    let is_robotic = settings.speech.voices.of(language).is_none() && super::chosen(settings, language) == ESPEAK;
    candidate(settings, language, most_natural(settings, language)).filter(|_| is_robotic)
}

/// The voice of this name. A Piper voice is for the language in its name.
pub fn candidate(settings: &Settings, language: Language, name: &str) -> Option<Candidate> {
    let known = LOCAL.iter().find(|voice| voice.name == name || voice.label.eq_ignore_ascii_case(name));
    let name = match name {
        DEFAULT_VOICE => built_in_voice(speech_language(language)),
        _ => known.map_or(name, |voice| voice.name),
    };
    let (name, language, terms) = match settings.voice_engines.find(name) {
        Some((engine, speaker)) => {
            let licence = engine.preset.licence.map(|name| Terms::Licence { name: name.into(), commercial: true });
            let name = speaker.map_or_else(|| engine.name.clone(), |speaker| format!("{}:{speaker}", engine.name));
            (name, language, engine.recipient().map(|recipient| Terms::Cloud(recipient.into())).or(licence))
        }
        // A relative path would be the project's, which is not trusted.
        None if !is_local_voice(name) || (name.ends_with(".onnx") && Path::new(name).is_relative()) => return None,
        None => {
            let own = name.split_once('_').and_then(|(code, _)| Language::from_code(code));
            let own = own.or(name.starts_with(KOKORO).then_some(English));
            let restriction = known.and_then(|voice| voice.restriction);
            let terms = restriction.map(|name| Terms::Licence { name: name.into(), commercial: false });
            (name.to_owned(), own.unwrap_or(language), terms)
        }
    };
    let label = label(settings, &name);
    let is_agreed = Language::ALL.into_iter().any(|any| self::label(settings, super::chosen(settings, any)) == label);
    Some(Candidate { language, name, label, terms: terms.filter(|_| !is_agreed) })
}

/// What a voice is called aloud.
pub fn label(settings: &Settings, name: &str) -> String {
    let engine = settings.voice_engines.find(name).map(|(engine, _)| engine.label.as_str());
    let local = LOCAL.iter().find(|voice| voice.name == name).map(|voice| voice.label);
    engine.or(local).unwrap_or_else(|| name.rsplit('/').next().unwrap_or(name).trim_end_matches(".onnx")).to_owned()
}

fn most_natural(settings: &Settings, language: Language) -> &str {
    match (preferred(settings, language), language) {
        (Some(engine), _) => &engine.name,
        (None, Korean) => NEURAL_KOREAN,
        (None, English) => KOKORO,
    }
}

fn preferred(settings: &Settings, language: Language) -> Option<&Engine> {
    let (engine, _) = settings.voice_engines.find(PREFERRED)?;
    (language == Korean && engine.is_installed() == Some(true)).then_some(engine)
}

fn speaker(engine: &Engine, language: Language, gender: Gender) -> Option<String> {
    let gender = if gender == Female { speech::Gender::Female } else { speech::Gender::Male };
    let wanted = (speech_language(language), gender);
    let (.., speaker) = engine.preset.speakers.iter().find(|(language, gender, _)| (*language, *gender) == wanted)?;
    Some(format!("{}:{speaker}", engine.name))
}
