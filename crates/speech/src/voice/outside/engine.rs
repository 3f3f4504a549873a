//! Presets and the user's settings, resolved once into checked engines.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fmt};

use serde_json::{Value, json};

use super::presets::{CUSTOM, Kind, PRESETS, PYTHON, Preset, SampleUse, preset_named};
use super::server::{Address, OPENAI};
use super::settings::EngineSettings;
use super::template::{self, SLOTS, Values};
use super::{ignored, sample};
use crate::voice::{ESPEAK, piper_files};
use crate::{Error, Language};

const TIMEOUTS: RangeInclusive<f64> = 0.1..=3600.0;
const FIRST_REST: Duration = Duration::from_secs(60);

/// Fails if the place where keys are kept cannot be read.
type FindKey = dyn Fn(&str) -> Result<Option<String>, String> + Send + Sync;

/// Every outside engine that can be named.
#[derive(Clone)]
pub struct Engines {
    all: Arc<[Engine]>,
    /// Where the user's recorded voice sample is kept, if there is one. Its transcript is the `.txt` beside it.
    pub sample: Option<PathBuf>,
    /// Applied to all text on its way to an engine, and to what an engine complains of.
    pub redact: fn(&str) -> String,
    /// Gives the key that an `api_key_env` or a `pass_env` names.
    pub find_key: Arc<FindKey>,
    /// How long a voice that has failed is left alone, the first time.
    pub first_rest: Duration,
}

#[derive(Debug, Clone)]
pub struct Engine {
    pub name: String,
    pub label: String,
    /// What it starts from. A voice that is wholly the user's has an empty one.
    pub preset: &'static Preset,
    pub sample_use: SampleUse,
    /// Which of its settings has no effect, and why.
    pub ignored: Option<String>,
    pub(super) interface: Interface,
    pub(super) command: Vec<String>,
    pub(super) environment: BTreeMap<String, String>,
    /// The names of the keys that it is given. A server's is the only one.
    pub(super) key_names: Vec<String>,
    pub(super) timeout: Duration,
    /// Those that it makes itself. Its sound is stretched to any other.
    pub(super) speeds: RangeInclusive<f32>,
    pub(super) says_progress: bool,
    pub(super) may_download: bool,
    /// The slots that reach it. `None` for a worker of the user's own, which is sent them all.
    slots: Option<Vec<String>>,
    values: BTreeMap<String, Value>,
    sample: Option<PathBuf>,
    sample_text: Option<String>,
}

#[derive(Debug, Clone)]
pub(super) enum Interface {
    Command,
    Worker,
    Server(Address),
}

impl Default for Engines {
    fn default() -> Self {
        Self::new(&BTreeMap::new()).expect("the presets are valid")
    }
}

impl fmt::Debug for Engines {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Engines").finish_non_exhaustive()
    }
}

impl Engines {
    pub fn new(settings: &BTreeMap<String, EngineSettings>) -> Result<Self, Error> {
        let own = settings.keys().map(String::as_str).filter(|name| PRESETS.iter().all(|preset| preset.name != *name));
        let unchanged = EngineSettings::default();
        let all = PRESETS.iter().map(|preset| preset.name).chain(own).map(|name| {
            let engine = Engine::new(name, settings.get(name).unwrap_or(&unchanged));
            engine.map_err(|problem| Error::Voice(format!("[voices.{name}]: {problem}")))
        });
        let find_key = Arc::new(|name: &str| Ok(env::var(name).ok()));
        let all = all.collect::<Result<_, _>>()?;
        Ok(Self { all, sample: None, redact: str::to_owned, find_key, first_rest: FIRST_REST })
    }

    pub fn all(&self) -> &[Engine] {
        &self.all
    }

    /// The engine of a voice that is written `ENGINE` or `ENGINE:SPEAKER`, and the speaker.
    pub fn find<'a>(&self, voice: &'a str) -> Option<(&Engine, Option<&'a str>)> {
        let (name, speaker) = voice.split_once(':').map_or((voice, None), |(name, speaker)| (name, Some(speaker)));
        let named = |name: &str| self.all.iter().find(|engine| engine.name.eq_ignore_ascii_case(name));
        let engine = named(name).or_else(|| named(preset_named(name)?.name))?;
        // A speaker can be asked for in conversation, and a template may put it anywhere.
        let is_plain = |speaker: &str| {
            speaker.starts_with(char::is_alphanumeric)
                && speaker.chars().all(|it| it.is_alphanumeric() || "-_.+".contains(it))
        };
        speaker.is_none_or(is_plain).then_some((engine, speaker))
    }

    /// The engine's keys by name, or why it cannot have them.
    pub(super) fn keys(&self, engine: &Engine) -> Result<BTreeMap<String, String>, String> {
        let found = |name: &String| match (self.find_key)(name) {
            Ok(Some(key)) => Ok((name.clone(), key)),
            Ok(None) => Err(format!("needs the key {name}, which is not set")),
            Err(cause) => Err(format!("needs the key {name}, but {cause}")),
        };
        engine.key_names.iter().map(found).collect()
    }

    /// Whether the engine clones a voice, and has none to clone.
    pub fn lacks_sample(&self, engine: &Engine) -> bool {
        engine.sample_use == SampleUse::Needed
            && engine.sample.is_none()
            && !self.sample.as_deref().is_some_and(Path::is_file)
    }
}

impl Engine {
    fn new(name: &str, settings: &EngineSettings) -> Result<Self, String> {
        if name == ESPEAK || piper_files::is_name(name) || name.is_empty() || name.contains([':', '/']) {
            return Err("choose a plain name that is not that of a Piper voice".to_owned());
        }
        let same_name = PRESETS.iter().find(|preset| preset.name == name);
        let preset = match &settings.preset {
            Some(base) => {
                preset_named(base).ok_or_else(|| format!("there is no preset {base:?}. See `sayso voices`"))?
            }
            None => same_name.unwrap_or(&CUSTOM),
        };
        let by_language = |&(slot, en, ko): &(&str, &str, &str)| (slot.to_owned(), json!({ "en": en, "ko": ko }));
        let mut values: BTreeMap<_, _> = preset.values.iter().map(by_language).collect();
        let named = [("model", &settings.model), ("voice", &settings.voice), ("language", &settings.language)];
        let named = named.into_iter().filter_map(|(slot, value)| Some((slot, value.as_ref()?)));
        if let Some(taken) = settings.options.keys().find(|option| SLOTS.contains(&option.as_str())) {
            return Err(format!("{taken} cannot be an option"));
        }
        for (slot, value) in named.chain(settings.options.iter().map(|(slot, value)| (slot.as_str(), value))) {
            match (values.get_mut(slot), value) {
                (Some(Value::Object(old)), Value::Object(new)) if is_by_language(value) => old.extend(new.clone()),
                (_, Value::Object(_)) if SLOTS.contains(&slot) && !is_by_language(value) => {
                    return Err(format!("{slot} must be a string, or a table of en and ko"));
                }
                _ => drop(values.insert(slot.to_owned(), value.clone())),
            }
        }

        let (interface, command) = interface(preset, settings)?;
        check_slots(&interface, &command, &values, preset, settings)?;
        let slots = ignored::slots_read(&interface, &command, preset, settings);
        let ignored = ignored::find(&interface, slots.as_deref(), &values, preset, settings);
        let takes_speed = slots.as_ref().is_none_or(|slots| slots.iter().any(|slot| slot == "speed" || slot == "rate"));
        // OpenAI's API has no such field, and a strict server refuses what it does not know.
        if !matches!(interface, Interface::Server(_)) {
            values.entry("language".to_owned()).or_insert_with(|| json!({ "en": "en", "ko": "ko" }));
        }
        let timeout = settings.timeout.unwrap_or(preset.seconds);
        if !TIMEOUTS.contains(&timeout) {
            return Err(format!("timeout must be from {} to {} seconds", TIMEOUTS.start(), TIMEOUTS.end()));
        }
        let needs_sample = command.iter().any(|argument| argument == "{sample}");
        Ok(Self {
            name: name.to_owned(),
            label: same_name.map_or(name, |preset| preset.label).to_owned(),
            preset,
            sample_use: if needs_sample { SampleUse::Needed } else { preset.sample },
            ignored,
            may_download: matches!(interface, Interface::Worker) || (preset.downloads && settings.timeout.is_none()),
            interface,
            command,
            environment: settings.env.clone(),
            key_names: settings.api_key_env.iter().chain(&settings.pass_env).cloned().collect(),
            timeout: Duration::from_secs_f64(timeout),
            speeds: if takes_speed { preset.speeds.clone() } else { 1.0..=1.0 },
            says_progress: settings.progress.unwrap_or(preset.is_quick),
            slots,
            values,
            sample: settings.sample.clone(),
            sample_text: settings.sample_text.clone(),
        })
    }

    pub fn has_own_sample(&self) -> bool {
        self.sample.is_some()
    }

    pub fn speaks(&self, language: Language) -> bool {
        self.preset.languages.contains(&language)
    }

    /// Who receives the text, if it leaves this machine as far as sayso can tell.
    pub fn recipient(&self) -> Option<&str> {
        match &self.interface {
            Interface::Server(address) => address.remote_host(),
            Interface::Command | Interface::Worker => self.preset.cloud,
        }
    }

    /// Whether its program is there. `None` if only trying can tell: a server, or a library in the system's Python.
    pub fn is_installed(&self) -> Option<bool> {
        let program = self.command.first().filter(|program| *program != PYTHON)?;
        let path = self.environment.get("PATH").map(Into::into).or_else(|| env::var_os("PATH")).unwrap_or_default();
        let is_on_path =
            || env::split_paths(&path).any(|folder| folder.is_absolute() && folder.join(program).is_file());
        Some(if program.contains('/') { Path::new(program).is_file() } else { is_on_path() })
    }

    /// What to do about a missing program.
    pub fn advice(&self) -> String {
        match self.preset.install {
            "" => format!("Check [voices.{}] in the settings", self.name),
            install => format!("Install it ({install}), or set voices.{}.program", self.name),
        }
    }

    /// The slots that are the same for every sentence, or why the engine cannot speak.
    pub(super) fn values(
        &self,
        language: Language,
        speaker: Option<&str>,
        recorded: Option<&Path>,
    ) -> Result<Values, String> {
        if !self.speaks(language) {
            return Err(format!("does not speak {language:?}. Choose another voice for it"));
        }
        let mut values = Values::default();
        for (slot, value) in &self.values {
            values.set(slot, if is_by_language(value) { value[language.code()].clone() } else { value.clone() });
        }
        if let Some(speaker) = speaker {
            if self.slots.as_ref().is_some_and(|slots| slots.iter().all(|slot| slot != "voice")) {
                return Err(format!("has no speakers to choose from, so it would ignore :{speaker}"));
            }
            values.set("voice", speaker);
        }
        let recorded = recorded.filter(|recorded| self.sample_use != SampleUse::OnRequest && recorded.is_file());
        match self.sample.as_deref().or(recorded) {
            Some(sample) if !sample.is_file() => {
                return Err(format!("has no sample at {}. Check voices.{}.sample", sample.display(), self.name));
            }
            Some(sample) => {
                self.preset.longest_sample.map_or(Ok(()), |seconds| sample::check_length(sample, seconds))?;
                let text = self.sample_text.clone().map_or_else(|| sample::transcript_beside(sample), Ok)?;
                let words = text.split(|it: char| it.is_whitespace() || it.is_control()).filter(|it| !it.is_empty());
                values.set_path("sample", sample);
                values.set("sample_text", words.collect::<Vec<_>>().join(" "));
            }
            None if self.sample_use == SampleUse::Needed => {
                return Err("needs a voice to clone. Say \"record my voice sample\"".to_owned());
            }
            None => {}
        }
        Ok(values)
    }
}

fn is_by_language(value: &Value) -> bool {
    value.as_object().is_some_and(|table| table.keys().all(|key| Language::from_code(key).is_some()))
}

fn interface(preset: &Preset, settings: &EngineSettings) -> Result<(Interface, Vec<String>), String> {
    let (line, is_worker) = match preset.kind {
        Kind::Command(line) => (line, false),
        Kind::Worker(line) => (line, true),
        Kind::Server(..) | Kind::Unknown => ("", false),
    };
    let mut command = settings.command.clone().unwrap_or_else(|| line.split_whitespace().map(Into::into).collect());
    let server = match (preset.kind, settings.url.as_deref()) {
        (Kind::Server(usual, dialect), url) => Some((url.unwrap_or(usual), dialect)),
        (_, url) => url.map(|url| (url, OPENAI)),
    };
    match (server, command.is_empty()) {
        (Some(_), true) if !settings.pass_env.is_empty() => {
            Err("pass_env is for a command. A server's key is named by api_key_env".to_owned())
        }
        (Some((url, dialect)), true) => {
            let extras = settings.options.keys().cloned().collect();
            Ok((Interface::Server(Address::new(url, dialect, extras)?), command))
        }
        (Some(_), false) => {
            Err("a voice has a command or a url, not both. Give the server a name of its own".to_owned())
        }
        (None, true) => Err("it is no preset, so it needs a command, a url or a preset. See `sayso voices`".to_owned()),
        (None, false) => {
            let end_of_options = command.iter().position(|argument| argument == "--").unwrap_or(command.len());
            command.splice(end_of_options..end_of_options, settings.arguments.iter().cloned());
            if !settings.program.is_empty() {
                command.splice(..command.len().min(1), settings.program.iter().cloned());
            }
            template::check(&command)?;
            Ok((if settings.worker.unwrap_or(is_worker) { Interface::Worker } else { Interface::Command }, command))
        }
    }
}

/// Catches misspellings: a slot that nothing fills, and an option that nothing reads.
fn check_slots(
    interface: &Interface,
    command: &[String],
    values: &BTreeMap<String, Value>,
    preset: &Preset,
    settings: &EngineSettings,
) -> Result<(), String> {
    let is_presets = |slot: &str| match preset.kind {
        Kind::Command(line) => line.contains(&format!("{{{slot}}}")),
        _ => preset.values.iter().any(|(name, ..)| *name == slot),
    };
    let is_known = |slot: &&str| SLOTS.contains(slot) || values.contains_key(*slot) || is_presets(slot);
    if let Some(slot) = template::slots(command).find(|slot| !is_known(slot)) {
        return Err(format!("nothing fills {{{slot}}}. Add it to options, or use one of {}", SLOTS[..10].join(", ")));
    }
    let varies = |slot: &&str| ["text", "output", "speed", "rate"].contains(slot);
    let read: Vec<_> = match interface {
        Interface::Worker if let Some(slot) = template::slots(command).find(varies) => {
            return Err(format!("a worker gets {{{slot}}} with each request, not on its command line"));
        }
        Interface::Worker if settings.command.is_none() => preset.values.iter().map(|(name, ..)| *name).collect(),
        Interface::Command => template::slots(command).collect(),
        Interface::Worker | Interface::Server(_) => return Ok(()),
    };
    match settings.options.keys().find(|option| !read.contains(&option.as_str())) {
        Some(option) => {
            let options: Vec<_> = read.into_iter().filter(|slot| !SLOTS.contains(slot)).collect();
            Err(format!("it has no option {option}. Its options are: [{}]", options.join(", ")))
        }
        None => Ok(()),
    }
}
