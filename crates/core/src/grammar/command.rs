//! Commands that hold whenever they are said.

use serde::{Deserialize, Serialize};

use super::lexicon::Lexicon;
use super::matcher::Matcher;
use super::phrasebook::Meaning::{self, Built};
use super::phrasebook::PHRASEBOOK;
use super::spelling::spelled_word;
use super::utterance::Utterance;
use crate::agent::Profile;
use crate::command::Command;
use crate::voices::VoiceName;

/// The command that the whole utterance is. `None` is an ordinary request.
pub fn command(utterance: &str, names: &Names) -> Option<Command> {
    let utterance = Utterance::new(utterance);
    let mut voices = Lexicon::default();
    for voice in names.voices {
        voices.add(voice.name.as_str(), [&voice.name].into_iter().chain(&voice.aliases).map(String::as_str));
    }
    let matcher =
        Matcher::new(&utterance).with_names(lexicon_of(names.agents)).with_projects(Lexicon::of(names.projects));
    let matcher = matcher.with_voices(voices);
    matcher.look_up(&PHRASEBOOK.commands).or_else(|| {
        let found = matcher.whole("for-an-agent")?;
        Some(Command::Ask { agent: found.name()?, request: found.text()? })
    })
}

/// An agent that the words name and may be meant for, though they are not clear enough to be sent to it.
pub fn agent_named(utterance: &str, agents: &[Profile]) -> Option<String> {
    let utterance = Utterance::new(utterance);
    Matcher::new(&utterance).with_names(lexicon_of(agents)).anywhere("agent-as-a-party")?.name()
}

/// The agent that the words name, unless they name several.
pub(super) fn sole_agent_in(utterance: &str, agents: &[Profile]) -> Option<String> {
    let utterance = Utterance::new(utterance);
    let named = |agent| Matcher::new(&utterance).with_names(lexicon_of(agent)).anywhere("named-agent")?.name();
    let mut named = agents.chunks(1).filter_map(named);
    named.next().filter(|_| named.next().is_none())
}

pub(super) fn lexicon_of(agents: &[Profile]) -> Lexicon<&str> {
    let mut lexicon = Lexicon::default();
    for agent in agents {
        lexicon.add(agent.name.as_str(), spellings_of(agent));
    }
    lexicon
}

pub(super) fn spellings_of(agent: &Profile) -> impl Iterator<Item = &str> {
    [&agent.name, &agent.label].into_iter().chain(agent.local_labels.values()).chain(&agent.aliases).map(String::as_str)
}

/// What a command may name.
#[derive(Debug, Clone, Copy, Default)]
pub struct Names<'a> {
    pub agents: &'a [Profile],
    pub projects: &'a [String],
    pub voices: &'a [VoiceName],
}

/// How readily a sound counts as the user speaking.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sensitivity {
    #[default]
    Normal,
    Conservative,
}

pub(crate) const ASK: Meaning<Command> = Built(|found| {
    let agent = found.name()?;
    Some(match found.request() {
        Some(request) => Command::Ask { agent, request },
        None => Command::AskBare { agent },
    })
});
pub(crate) const SWITCH: Meaning<Command> =
    Built(|found| Some(Command::Switch { agent: found.name()?, request: found.text() }));
pub(crate) const AGENT_COMMAND: Meaning<Command> = Built(|found| {
    let said = found.text().unwrap_or_default();
    let (name, rest) = match ["compact", "context", "review"].into_iter().find(|name| found.has(name)) {
        Some(name) => (name, said.as_str()),
        None => said.split_once(' ').unwrap_or((&said, "")),
    };
    let name = name.trim_end_matches(['.', ',']).to_lowercase();
    Some(Command::AgentCommand { line: format!("{name} {rest}").trim().to_owned() })
});
pub(crate) const TEAM: Meaning<Command> = Built(|found| Some(Command::Team { request: found.text() }));
pub(crate) const TELL_TEAM: Meaning<Command> = Built(|found| Some(Command::TellTeam { remark: found.text()? }));
pub(crate) const HAND_OVER: Meaning<Command> = Built(|found| Some(Command::HandOver { agent: found.name()? }));
pub(crate) const CONTINUE_NATIVE: Meaning<Command> =
    Built(|found| Some(Command::ContinueNative { agent: found.name() }));
pub(crate) const SWITCH_PROJECT: Meaning<Command> =
    Built(|found| Some(Command::SwitchProject { name: found.name().or_else(|| found.text())? }));
pub(crate) const PLAN: Meaning<Command> = Built(|found| Some(Command::Plan { request: found.text() }));
pub(crate) const SPELLING: Meaning<Command> =
    Built(|found| Some(Command::Spelling { word: spelled_word(&found.text()?)? }));
