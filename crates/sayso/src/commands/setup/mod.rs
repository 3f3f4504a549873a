//! `sayso setup`: from nothing to a first conversation.

pub mod discord;
mod hearing;
mod recognizer;

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use sayso_core::agent::ECHO;
use sayso_core::language::Language;
use sayso_speech::audio::Devices;
use sayso_speech::{KOKORO, try_kokoro};
use toml_edit::Value;

use crate::commands::doctor::agents::{self, Depth};
use crate::commands::doctor::{Finding, State};
use crate::console::print;
use crate::disk::home::{Home, real_directory};
use crate::disk::settings::{self, LanguageSetting, Settings};
use crate::front::terminal::prompt::ask_or;
use crate::host::default_agent;
use crate::outside::voices;

/// Each answer is saved as it is given, and an empty one keeps what is set, if that can be used. With `yes`, nothing is asked.
pub fn run(home: &Home, yes: bool) -> Result<()> {
    let guide = Guide { home, yes };
    let agent = guide.agent()?;
    guide.language()?;
    guide.voice()?;
    hearing::devices(&guide)?;
    let has_sound = hearing::check(&guide)?;
    print(format!("\nThe settings are in {}.", home.settings().display()))?;
    if !has_sound {
        print("The sound check failed. Until that is mended you can type, or use a browser: `sayso talk --web`.")?;
    }
    print(match agent {
        Readiness::Ready if Devices::names().0.is_empty() => "Go to a project's folder, and run `sayso talk --web`.",
        Readiness::Ready => "Go to a project's folder, run `sayso`, and talk after the tone.",
        Readiness::Failing => "Mend your agent as step 1 says. `sayso doctor` tries it again.",
        Readiness::Missing => {
            "Install an agent, then run `sayso` in a project's folder. Until then it only repeats what it hears."
        }
    })?;
    Ok(print("For a phone: `sayso serve`, `sayso setup discord` or `sayso push setup`.")?)
}

fn show(findings: &[Finding]) -> Result<()> {
    Ok(findings.iter().try_for_each(|finding| print(format!("   {finding}").replace('\n', "\n   ")))?)
}

/// Of the default agent.
enum Readiness {
    Ready,
    Failing,
    Missing,
}

struct Guide<'a> {
    home: &'a Home,
    yes: bool,
}

impl Guide<'_> {
    fn settings(&self) -> Result<Settings> {
        Settings::load(self.home)
    }

    fn set(&self, key: &str, value: impl Into<Value>) -> Result<()> {
        settings::set(self.home, &[(key, value.into())])
    }

    /// One of `options`, by its number or its name.
    fn choose(&self, question: &str, options: &[String], usual: usize) -> Result<usize> {
        if self.yes || options.len() == 1 {
            return print(format!("   {question}: {}", options[usual])).map(|()| usual).map_err(Into::into);
        }
        print(format!("   {question}"))?;
        for (number, option) in (1..).zip(options) {
            print(format!("{number:6}  {option}"))?;
        }
        loop {
            let typed = ask_or("Your choice", &(usual + 1).to_string());
            let typed =
                typed.map_err(|error| anyhow!("{error}. To take the defaults, run: sayso setup --yes"))?.to_lowercase();
            let by_number = typed.parse::<usize>().ok().map(|number| number.wrapping_sub(1));
            let by_name = || options.iter().position(|option| option.to_lowercase().contains(&typed));
            match by_number.or_else(by_name).filter(|index| *index < options.len()) {
                Some(index) => return Ok(index),
                None => print(format!("   Choose a number from 1 to {}.", options.len()))?,
            }
        }
    }

    fn agent(&self) -> Result<Readiness> {
        print("1. Agent")?;
        let settings = self.settings()?;
        let findings = agents::examine(&settings, Depth::Start);
        show(&findings)?;
        let mut profiles = settings.roster()?.profiles(&real_directory(None)?);
        profiles.retain(|agent| agent.installed && agent.name != ECHO);
        if profiles.is_empty() {
            return Ok(Readiness::Missing);
        }
        let works = |name: &str| findings.iter().any(|it| it.part == agents::part(name) && it.state == State::Ok);
        let working = profiles.iter().find(|agent| works(&agent.name)).map(|agent| agent.name.clone());
        let usual = settings.agent.clone().or(working).unwrap_or_else(|| default_agent(&settings, &profiles));
        let position = profiles.iter().position(|agent| agent.name == usual);
        if position.is_none() && settings.agent.is_some() {
            print(format!("   {usual}, the default agent in the settings, is not installed."))?;
            if self.yes {
                return Ok(Readiness::Failing);
            }
        }
        let usual = position.unwrap_or(0);
        let labels: Vec<_> = profiles.iter().map(|agent| agent.label.clone()).collect();
        let chosen = &profiles[self.choose("Default agent", &labels, usual)?].name;
        self.set("agent", chosen)?;
        Ok(if works(chosen) { Readiness::Ready } else { Readiness::Failing })
    }

    fn language(&self) -> Result<()> {
        print("\n2. Language")?;
        let options = [("en", "English"), ("ko", "한국어 (Korean)"), ("auto", "Whichever I speak")];
        let locale =
            ["LC_ALL", "LANG"].into_iter().filter_map(|name| std::env::var(name).ok()).find(|it| !it.is_empty());
        let is_set = settings::is_set(self.home, "language")?;
        let current = self.settings()?.language;
        let usual = match locale {
            Some(locale) if !is_set && locale.starts_with("ko") => 1,
            _ => options.iter().position(|(code, _)| LanguageSetting::from_str(code, true) == Ok(current)).unwrap_or(0),
        };
        let labels = options.map(|(_, label)| label.to_owned());
        self.set("language", options[self.choose("Language", &labels, usual)?].0)
    }

    fn voice(&self) -> Result<()> {
        print("\n3. Voice. `sayso voices` lists more")?;
        let settings = self.settings()?;
        for language in settings.language.fixed().map_or(Language::ALL.into(), |only| vec![only]) {
            let current = voices::chosen(&settings, language);
            let listed = voices::listed().iter().filter(|voice| voice.language == language);
            let mut options: Vec<_> = listed.map(|voice| (voice.name, voice.restriction)).collect();
            if language == Language::English
                && !self.yes
                && let Err(error) = try_kokoro()
            {
                print(format!("   The most natural voice is not offered. {error}."))?;
                options.retain(|(name, _)| !name.starts_with(KOKORO));
            }
            let usual = options.iter().position(|(name, _)| *name == current).unwrap_or_else(|| {
                options.push((current, None));
                options.len() - 1
            });
            let label = |(name, restriction): &(&str, Option<&str>)| match restriction {
                Some(licence) => format!("{name}, for non-commercial use only ({licence})"),
                None if name.starts_with(KOKORO) => format!("{name}, the most natural (326 MB)"),
                None => (*name).to_owned(),
            };
            let labels: Vec<_> = options.iter().map(label).collect();
            let chosen = self.choose(&format!("{language:?} voice"), &labels, usual)?;
            if chosen != usual {
                match super::voices::audition(&settings, options[chosen].0, vec![language]) {
                    Ok((_, candidates)) => candidates.iter().try_for_each(|it| voices::save(self.home, it))?,
                    Err(error) => print(format!("   Keeping {current}: {error:#}"))?,
                }
            }
        }
        Ok(())
    }
}
