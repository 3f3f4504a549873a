//! `config.toml`, read once into checked values. Every setting has a default, and no file is needed.

mod discord;
mod dispatch;
mod file;
#[cfg(test)]
mod manual;
mod outside;
mod suggestion;
mod team;
mod values;
mod voices;
mod web;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use sayso_agents::{AgentSettings, Environment, Roster};
use sayso_core::grammar::Sensitivity;
use sayso_core::room::SPEEDS;
use serde::Deserialize;

pub use discord::{Bot, Discord};
pub use dispatch::Dispatch;
pub use file::{is_set, put, read, save, save_pronunciation, set, unset};
pub use outside::{BaseUrl, Progress, Push, PushService, Research, SearchService};
pub use values::{LanguageSetting, Seconds, speech_language};
pub use voices::Voices;
pub use web::{HostName, Listen, ProxyUrl, Web};

use crate::disk::home::Home;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub agent: Option<String>,
    pub language: LanguageSetting,
    pub agents: BTreeMap<String, AgentSettings>,
    pub speech: Speech,
    pub voices: BTreeMap<String, sayso_speech::EngineSettings>,
    /// The presets and `voices`, resolved.
    #[serde(skip)]
    pub voice_engines: sayso_speech::Engines,
    pub web: Web,
    pub discord: Discord,
    pub timeouts: Timeouts,
    pub push: Push,
    pub research: Research,
    pub progress: Progress,
    pub dispatch: Dispatch,
    pub team: team::Team,
    pub plugin: Plugin,
    /// That of the home which they were read from.
    #[serde(skip)]
    pub environment: Environment,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Speech {
    pub input: Option<String>,
    pub output: Option<String>,
    pub cues: bool,
    pub speed: f32,
    pub volume: f32,
    pub voices: Voices,
    /// How each of these is to be said.
    pub say: BTreeMap<String, String>,
    pub model: Option<String>,
    pub server: Option<Server>,
    pub threads: Option<usize>,
    pub patience: f32,
    pub closing_word: Option<String>,
    pub sensitivity: Sensitivity,
    pub echo_cancellation: bool,
    pub half_duplex: bool,
    pub interruption_cancels: bool,
    pub wake_words: Vec<String>,
    pub vocabulary: Vec<String>,
    pub keep_audio: Option<PathBuf>,
}

impl Default for Speech {
    fn default() -> Self {
        Self {
            input: None,
            output: None,
            cues: true,
            speed: 1.0,
            volume: 1.0,
            voices: Voices::default(),
            say: BTreeMap::new(),
            model: None,
            server: None,
            threads: None,
            patience: 1.0,
            closing_word: None,
            sensitivity: Sensitivity::Normal,
            echo_cancellation: true,
            half_duplex: false,
            interruption_cancels: false,
            wake_words: Vec::new(),
            vocabulary: Vec::new(),
            keep_audio: None,
        }
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Server {
    pub url: String,
    pub model: String,
    /// The environment variable that holds the key, so that the settings can be shared.
    pub api_key_env: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Plugin {
    /// Speak Claude Code's finished turns and waiting questions through a running sayso.
    pub speak: bool,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Timeouts {
    pub chat: Seconds,
    pub task: Seconds,
    pub idle_agent: Seconds,
    pub doze: Seconds,
}

impl Default for Timeouts {
    fn default() -> Self {
        Self {
            chat: Seconds::new(90),
            task: Seconds::new(3600),
            idle_agent: Seconds::new(300),
            doze: Seconds::new(900),
        }
    }
}

impl Settings {
    pub fn load(home: &Home) -> Result<Self> {
        let path = home.settings();
        let parsed = Self::parse(&file::read(&path)?, path.parent().unwrap_or(&path));
        parsed
            .map(|settings| Self { environment: home.environment().clone(), ..settings }.settle_voices(home))
            .with_context(|| format!("please correct {}", path.display()))
    }

    /// Paths are taken from `folder`, never from the project, which may not be trusted.
    pub fn parse(text: &str, folder: &Path) -> Result<Self> {
        let mut settings: Self = toml_edit::de::from_str(text).map_err(|error| anyhow!(suggestion::explain(&error)))?;
        settings.team.check()?;
        settings.progress.check()?;
        let speech = &mut settings.speech;
        let (slowest, fastest) = SPEEDS.into_inner();
        ensure!(SPEEDS.contains(&speech.speed), "speech.speed must be from {slowest} to {fastest}");
        ensure!((0.25..=10.0).contains(&speech.patience), "speech.patience must be from 0.25 to 10");
        ensure!(
            speech.threads.is_none_or(|threads| (1..=64).contains(&threads)),
            "speech.threads must be from 1 to 64"
        );
        for (name, words) in [("wake_words", &speech.wake_words[..]), ("closing_word", speech.closing_word.as_slice())]
        {
            let pronounceable = words.iter().all(|word| word.chars().any(char::is_alphanumeric));
            ensure!(pronounceable, "speech.{name} holds a word with no letters. Leave it out instead");
        }
        for name in [&mut speech.model, &mut speech.voices.en, &mut speech.voices.ko].into_iter().flatten() {
            let is_file = name.starts_with(['~', '.']) || name.ends_with(".onnx") || name.ends_with(".bin");
            if is_file && !name.starts_with("kokoro:") {
                *name = resolve(Path::new(name), folder).display().to_string();
            }
        }
        speech.keep_audio = speech.keep_audio.as_deref().map(|path| resolve(path, folder));
        settings.check_voices(folder)?;
        for path in [&mut settings.web.cert, &mut settings.web.key].into_iter().flatten() {
            *path = resolve(path, folder);
        }

        settings.discord.check(folder)?;
        let roster = settings.roster()?;
        if let Some(agent) = &mut settings.agent {
            *agent = agent_named(&roster, agent).context("agent")?;
        }
        Ok(settings)
    }

    pub fn roster(&self) -> Result<Roster> {
        Ok(Roster::new(&self.agents)?.inheriting(&self.agents_environment()))
    }

    /// For agents, and for whatever may run what they wrote. It lacks the tokens that would let them pass for the user.
    pub fn agents_environment(&self) -> Environment {
        let tokens = [self.discord.token_variables(), vec![Web::TOKEN_VARIABLE.to_owned()]].concat();
        self.environment.clone().without(&tokens)
    }
}

/// The roster's own name for an agent.
pub fn agent_named(roster: &Roster, name: &str) -> Result<String> {
    let names: Vec<_> = roster.profiles(Path::new("/")).into_iter().map(|profile| profile.name).collect();
    names.iter().find(|known| known.eq_ignore_ascii_case(name.trim())).cloned().with_context(|| {
        format!(
            "there is no agent called {name:?}. Choose one of {}, or define it as [agents.{name}]",
            names.join(", ")
        )
    })
}

pub fn resolve(path: &Path, folder: &Path) -> PathBuf {
    match (path.strip_prefix("~"), dirs::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder.join(path),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Settings, String> {
        Settings::parse(text, Path::new("/settings")).map_err(|error| format!("{error:#}"))
    }

    #[test]
    fn a_bad_setting_is_named() {
        for (text, named) in [
            ("langauge = 'en'", "langauge"),
            ("language = 'fr'", "language"),
            ("agent = 'clyde'", "clyde"),
            ("[speech]\ncues = 'maybe'", "cues"),
            ("[speech]\nspeed = 9", "speech.speed"),
            ("[speech]\nvolume = 0", "speech.volume"),
            ("[speech]\nvoices.ko = 'alloy'", "speech.voices.ko"),
            ("[voices.edge]\nprogram = 3", "program"),
            ("[speech]\npatience = nan", "speech.patience"),
            ("[speech]\nwake_words = ['']", "speech.wake_words"),
            ("[timeouts]\ntask = -1", "task"),
            ("[team]\nrounds = 0", "team.rounds"),
            ("[team]\nmax_cost = nan", "team.max_cost"),
            ("[push]\nurl = 'ntfy.example.org'", "url"),
            ("[research]\nservice = 'altavista'", "service"),
            ("[progress]\nmodel = 'small'", "progress.url"),
            ("[discord]\nallowed_users = ['me']", "Copy ID"),
            ("[discord]\napi_url = 'http://example.com'", "discord.api_url"),
            ("[discord.bots.x]\ntoken_env = 'a.b.c'", "discord.bots.x.token_env"),
            ("[dispatch]\ngate = 'sometimes'", "gate"),
            ("[agents.mine]\nprotocol = 'smoke'", "protocol"),
            ("[agents.mine]\nprotocol = 'acp'", "mine"),
        ] {
            let error = parse(text).unwrap_err();
            assert!(error.contains(named), "{text}: {error}");
        }
    }

    #[test]
    fn paths_start_from_the_settings_folder() {
        let speech =
            parse("[speech]\nmodel = 'ear.bin'\nkeep_audio = 'heard'\nvoices.en = 'en_US-john-medium'").unwrap().speech;
        assert_eq!(speech.model.unwrap(), "/settings/ear.bin");
        assert_eq!(speech.keep_audio.unwrap(), Path::new("/settings/heard"));
        assert_eq!(speech.voices.en.unwrap(), "en_US-john-medium");
    }
}
