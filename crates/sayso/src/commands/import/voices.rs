//! The chosen voice, and the settings of every speech engine.

use std::path::{Path, PathBuf};

use sayso_speech::{Language, preset_named};
use serde_json::Value as Json;
use toml_edit::Value;

use super::engines::{COMMON, ENGINES, Engine, KINDS, Kind, MLX_MODEL, Row, SAMPLE, UNUSED};
use super::general::language_code;
use super::variables::{Converted, Variable, Variables, numeral, path_value};
use super::{MAX_BYTES, Plan};
use crate::disk::whole_file;

const USUAL_VOICE_FILE: &str = "config/tts-voices.json";
const SHARED_SAMPLE: &str = "OPENVOICE_REF_AUDIO";
const SERVER: &str = "speechswift-server";
const MOSS: &str = "moss-tts-nano";
const EDGE_VOICES: [(&str, &str); 5] = [
    ("korean_male", "ko-KR-InJoonNeural"),
    ("korean_female", "ko-KR-SunHiNeural"),
    ("korean_multilingual_male", "ko-KR-HyunsuMultilingualNeural"),
    ("english_male", "en-US-GuyNeural"),
    ("english_female", "en-US-AriaNeural"),
];

pub fn carry(variables: &mut Variables, is_instance: bool, plan: &mut Plan) {
    let file = voice_file(variables, plan);
    let from_file = |field: &str| {
        let (source, file) = file.as_ref()?;
        Some(Variable { name: source.name.clone(), value: file[field].as_str()?.to_owned() })
    };
    let backend = variables.take(&["TTS_BACKEND"]).or_else(|| from_file("currentBackend"));
    // An instance took what it did not set from `.env`.
    let inherited = plan.setting("speech.voices.en").and_then(|voice| voice.as_str()?.split(':').next());
    let inherited = inherited.filter(|engine| is_instance && *engine != "edge").map(str::to_owned);
    // Edge was the default, but it is a cloud voice, so it takes a word from the user.
    let implied = ["TTS_VOICE_TYPE", "TTS_VOICE"].into_iter().find(|name| variables.peek(name).is_some());
    let implied = implied.filter(|_| inherited.is_none());
    let backend = backend.or_else(|| implied.map(|name| Variable { name: name.into(), value: "edge".into() }));
    let named = backend.as_ref().map(|backend| &backend.value).or(inherited.as_ref());
    let named = named.and_then(|name| preset_named(name)).map(|preset| preset.name);

    let kind =
        variables.peek("TTS_VOICE_TYPE").map(str::to_owned).or_else(|| Some(from_file("currentVoiceType")?.value));
    let meant = KINDS.into_iter().find(|(preset, known, ..)| named == Some(preset) && kind.as_deref() == Some(known));
    let speaker = kind.as_deref().filter(|_| named == Some("supertonic"));
    let speaker = speaker.and_then(|kind| supertonic_speaker(kind, file.as_ref().map(|(_, file)| file)));
    let meant = meant.map(|(.., name, value)| (name, value)).or(speaker.as_deref().map(|it| ("SUPERTONIC_VOICE", it)));
    if let Some((name, value)) = meant {
        // A mode was overruled by the kind. A description or a sample is the user's own.
        if name.ends_with("_MODE") || variables.peek(name).is_none() {
            variables.imply(name, value);
        }
        if let Some(kind) = variables.take(&["TTS_VOICE_TYPE"]) {
            plan.mention(&kind, format!("read as {name}"));
        }
    }

    if let Some(shared) = shared_sample(variables) {
        plan.adopt_sample(&shared, variables.path(&shared.value));
    }
    let mut chosen = named;
    for engine in &ENGINES {
        let is_chosen = named == Some(engine.preset);
        let preset = carry_engine(engine, is_chosen, variables, plan);
        chosen = if is_chosen { Some(preset) } else { chosen };
    }
    // A speaker belongs to a model, and the preset's is another.
    if let Some(speaker) = variables.take(&["MLXAUDIO_VOICE"])
        && plan.setting("voices.mlx-audio.voice").is_some()
        && plan.setting("voices.mlx-audio.model").is_none()
    {
        plan.set(&speaker, "voices.mlx-audio.model", Ok(MLX_MODEL.into()));
    }
    speed(chosen, variables, plan);
    let Some(backend) = backend else {
        if variables.is_file && !is_instance && plan.setting("speech.voices").is_none() {
            plan.note("No voice was set. VerbalCoding then used Microsoft's; for that, run: sayso voices use edge");
        }
        return;
    };
    let Some(preset) = chosen.and_then(preset_named) else {
        return plan.leave_out(&backend.name, "It is no engine of VerbalCoding's");
    };
    let key =
        |language: &Language| format!("speech.voices.{}", if *language == Language::Korean { "ko" } else { "en" });
    plan.set_together(&backend, Ok(preset.languages.iter().map(|it| (key(it), preset.name.into())).collect()));
    if preset.name == "edge" {
        plan.note(
            "Edge is a cloud voice: what sayso says goes to Microsoft. To stay on this machine, see: sayso voices",
        );
        let kind = variables.take(&["TTS_VOICE_TYPE"]).or_else(|| from_file("currentVoiceType"));
        edge_voice(kind, file.as_ref().map(|(_, file)| file), variables, plan);
    } else if !preset.languages.contains(&Language::Korean) {
        plan.note(format!("{} speaks no Korean, so Korean keeps its own voice.", preset.label));
    }
}

fn supertonic_speaker(kind: &str, file: Option<&Json>) -> Option<String> {
    let own = file.and_then(|file| file["backends"]["supertonic"]["voices"][kind]["voice"].as_str());
    let speaker = own.unwrap_or(kind).to_uppercase();
    matches!(speaker.as_bytes(), [b'M' | b'F', b'1'..=b'5']).then_some(speaker)
}

/// The recording that VerbalCoding made of the user, which all engines fell back on.
fn shared_sample(variables: &Variables) -> Option<Variable> {
    let named = variables.peek(SHARED_SAMPLE).map(|path| Variable { name: SHARED_SAMPLE.into(), value: path.into() });
    named.or_else(|| variables.usual(SAMPLE))
}

/// Where VerbalCoding noted a change of voice that was asked for aloud.
fn voice_file(variables: &mut Variables, plan: &mut Plan) -> Option<(Variable, Json)> {
    let given = variables.take(&["TTS_VOICE_CONFIG"]);
    let source = given.clone().or_else(|| variables.usual(USUAL_VOICE_FILE))?;
    let path = variables.path(&source.value);
    let text = whole_file::read(&path, MAX_BYTES).ok().flatten();
    let file = text.and_then(|text| serde_json::from_str(&text).ok());
    match (given, &file) {
        (Some(given), Some(_)) => plan.mention(&given, "its choice of voice, where the variables make none"),
        (Some(given), None) => plan.leave_out(&given.name, format!("{} is missing or is not JSON", path.display())),
        (None, _) => {}
    }
    Some((source, file?))
}

/// As in VerbalCoding, a kind of voice wins over a name.
fn edge_voice(kind: Option<Variable>, file: Option<&Json>, variables: &mut Variables, plan: &mut Plan) {
    let named = variables.take(&["TTS_VOICE"]);
    let of_kind = kind.and_then(|kind| {
        let own = file.and_then(|file| file["backends"]["edge"]["voices"][&kind.value]["voice"].as_str());
        let usual = EDGE_VOICES.into_iter().find(|(known, _)| *known == kind.value).map(|(_, voice)| voice);
        let voice = own.or(usual).map(|voice| Variable { name: kind.name.clone(), value: voice.to_owned() });
        if voice.is_none() {
            plan.leave_out(&kind.name, "It is not one of Edge's kinds of voice");
        }
        voice
    });
    for voice in named.iter().chain(&of_kind) {
        // Both can be kept if they are for different languages.
        let code = language_code(&voice.value).unwrap_or("en");
        let winner = of_kind.as_ref().filter(|it| it.value != voice.value && language_code(&it.value) == Some(code));
        let value = winner.map_or(Ok(format!("edge:{}", voice.value).into()), |it| Err(format!("{} wins", it.name)));
        plan.set(voice, &format!("speech.voices.{code}"), value);
    }
}

/// sayso has one pace for all voices, so it is the chosen engine's.
fn speed(chosen: Option<&str>, variables: &mut Variables, plan: &mut Plan) {
    let Some(speed) = variables.take(&[if chosen == Some("supertonic") { "SUPERTONIC_SPEED" } else { "TTS_RATE" }])
    else {
        return;
    };
    let factor = match speed.value.strip_suffix('%') {
        Some(percent) => {
            Variable { value: percent.trim().into(), ..speed.clone() }.number().map(|it| (100.0 + it) / 100.0)
        }
        None => speed.number(),
    };
    plan.set(&speed, "speech.speed", factor.map(numeral));
}

/// Returns the preset that the engine's mode leads to.
fn carry_engine(engine: &Engine, is_chosen: bool, variables: &mut Variables, plan: &mut Plan) -> &'static str {
    let names = |suffixes: &[&str]| -> Vec<String> {
        engine
            .prefixes
            .iter()
            .flat_map(|prefix| suffixes.iter().map(move |suffix| format!("{prefix}{suffix}")))
            .collect()
    };
    let modes: Vec<_> =
        engine.modes.iter().filter_map(|mode| Some((mode, variables.take(&names(&[mode.1]))?))).collect();
    let applies = modes.iter().find(|((.., value), given)| given.value.eq_ignore_ascii_case(value));
    let preset = applies.map_or(engine.preset, |((preset, ..), _)| *preset);
    modes.iter().for_each(|(_, given)| plan.mention(given, format!("the preset {preset}")));
    if preset == SERVER {
        speech_server(variables, plan);
    }
    let mut unused = UNUSED.into_iter().find(|(name, _)| *name == preset).map_or(&[][..], |(_, keys)| keys);
    // In this mode the engine refuses a transcript, also the one beside the sample.
    if preset == MOSS && variables.peek("MOSSTTSNANO_MODE") == Some("voice_clone") {
        unused = &["sample_text"];
        let mode = Variable { name: "MOSSTTSNANO_MODE".into(), value: String::new() };
        plan.set(&mode, &format!("voices.{MOSS}.sample_text"), Ok("".into()));
    }
    // With no setting of its own, an engine follows when the sample is recorded again or deleted.
    let sample_row = engine.rows.iter().find(|(_, _, kind, _)| matches!(kind, Kind::Sample));
    let own_sample = sample_row.and_then(|(suffixes, ..)| names(suffixes).iter().find_map(|it| variables.peek(it)));
    let is_adopted = |(recording, _): &(PathBuf, _)| own_sample.is_none_or(|own| variables.path(own) == *recording);
    let follows_sample = plan.sample.as_ref().is_some_and(is_adopted);
    for row @ (suffixes, key, kind, usual) in engine.rows.iter().chain(&COMMON) {
        let (given, setting) = (variables.take(&names(suffixes)), format!("voices.{preset}.{key}"));
        let is_used = !unused.iter().any(|it| it == key || *it == format!("{key}:{}", suffixes[0]));
        let is_of_sample = follows_sample && key.starts_with("sample");
        match given {
            Some(given) if is_used && is_of_sample => match convert(row, &given, variables) {
                Ok(value) => {
                    let words = plan.sample.as_mut().map(|(_, words)| words).filter(|_| *key == "sample_text");
                    if let Some(words) = words.filter(|words| is_chosen || words.is_empty()) {
                        *words = value.as_str().unwrap_or_default().to_owned();
                    }
                    plan.mention(&given, "your voice sample");
                }
                Err(reason) => plan.leave_out(&given.name, reason),
            },
            Some(given) if is_used => drop(plan.set(&given, &setting, convert(row, &given, variables))),
            Some(given) => plan.leave_out(&given.name, format!("The preset {preset} has no use for it")),
            // What was installed in its usual place is named by no variable.
            None if is_chosen && is_used && !is_of_sample && !usual.is_empty() => {
                let found =
                    if matches!(kind, Kind::Sample) { shared_sample(variables) } else { variables.usual(usual) };
                let Some(found) = found else { continue };
                if let Ok(value) = convert(row, &found, variables) {
                    plan.set(&found, &setting, Ok(value));
                }
            }
            None => {}
        }
    }
    preset
}

fn speech_server(variables: &mut Variables, plan: &mut Plan) {
    let [url, host, port] = ["URL", "HOST", "PORT"].map(|part| variables.take(&[format!("SPEECHSWIFT_SERVER_{part}")]));
    let or = |given: &Option<Variable>, usual: &str| given.as_ref().map_or(usual.to_owned(), |it| it.value.clone());
    let address = or(&url, &format!("http://{}:{}", or(&host, "127.0.0.1"), or(&port, "18080")));
    let mut changes = vec![(format!("voices.{SERVER}.url"), Value::from(address))];
    changes
        .extend(variables.peek("SPEECHSWIFT_ENGINE").map(|engine| (format!("voices.{SERVER}.model"), engine.into())));
    let mode = Variable { name: "SPEECHSWIFT_MODE".into(), value: String::new() };
    for source in [&url, &host, &port].into_iter().flatten().chain([&mode]) {
        plan.set_together(source, Ok(changes.clone()));
    }
}

fn convert((_, _, kind, usual): &Row, given: &Variable, variables: &Variables) -> Converted {
    let path = variables.path(&given.value);
    let is_usual = !usual.is_empty() && path == variables.path(usual);
    let missing = || format!("There is nothing at {}", path.display());
    match *kind {
        Kind::Text | Kind::Flag | Kind::Command if is_usual && !(usual.contains('/') && path.exists()) => {
            Err("It is VerbalCoding's default, so the preset's own is used".into())
        }
        Kind::Within(_) | Kind::Beside(_) if is_usual && !path.exists() => Err(missing()),
        Kind::Text => Ok((&given.value).into()),
        Kind::Language if language_code(&given.value).is_some() => Err("Voices follow the spoken language".into()),
        Kind::Language => Ok((&given.value).into()),
        Kind::Milliseconds => given.seconds(),
        Kind::Flag => given.flag().map(Value::from),
        // VerbalCoding ran the whole value as one program, whose path may hold a space.
        Kind::Command if given.value.contains('/') && path.is_file() => Ok(path_value(&path)),
        Kind::Command => variables.command(&given.value).map(Value::from_iter),
        Kind::Within(rest) => Ok(path_value(&path.join(rest).components().collect::<PathBuf>())),
        Kind::Beside(_) if !given.value.contains('/') => {
            Err("It is no path, so the engine is looked for on PATH".into())
        }
        Kind::Beside(name) => {
            let folder = path.parent().unwrap_or(Path::new("/"));
            match folder.join(name) {
                _ if name.is_empty() => Ok(path_value(folder)),
                program if program.exists() => Ok(path_value(&program)),
                program => Err(format!("There is no {}, so the engine is looked for on PATH", program.display())),
            }
        }
        Kind::Sample if path.is_file() => Ok(path_value(&path)),
        Kind::Sample => Err(missing()),
        Kind::Content => match whole_file::read(&path, MAX_BYTES) {
            Ok(text) => text.map(|text| text.trim().into()).ok_or_else(missing),
            Err(error) => Err(format!("{error:#}")),
        },
    }
}
