//! The runtime table: a task's nature picks the agent, and its complexity picks the model or the effort.

use std::collections::BTreeMap;

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::{Invalid, document, effort};
use crate::language::is_hangul;

/// The nature of a task that holds no other nature's words.
const UNKNOWN: &str = "unknown";
/// A task with more words than this has too many parts to be simple, whatever the words are.
const LONG_TASK: usize = 80;
const SHORT_TASK: usize = 20;
const ENDINGS: [&str; 6] = ["", "s", "es", "d", "ed", "ing"];

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Runtimes {
    /// The first that matches is taken.
    pub natures: Vec<Nature>,
    pub levels: BTreeMap<Complexity, Level>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Nature {
    pub name: String,
    pub agent: String,
    pub words: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Complexity {
    Low,
    Medium,
    High,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Level {
    pub words: Vec<String>,
    pub agents: BTreeMap<String, Runtime>,
}

/// What is `None` is left to the agent.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Runtime {
    pub model: Option<String>,
    pub effort: Option<String>,
}

impl Runtimes {
    /// The task's nature, and the word that showed it.
    pub fn nature_of(&self, task: &str) -> Option<(&Nature, Option<&str>)> {
        let said = words(task);
        let shown = self.natures.iter().find_map(|nature| Some((nature, Some(first_said(&nature.words, &said)?))));
        shown.or_else(|| Some((self.natures.iter().find(|nature| nature.name == UNKNOWN)?, None)))
    }

    /// The task's complexity, and the word that showed it.
    pub fn complexity_of(&self, task: &str) -> (Complexity, Option<&str>) {
        let said = words(task);
        let shown = |level| Some((level, Some(first_said(&self.levels.get(&level)?.words, &said)?)));
        let by_length = (said.len() > LONG_TASK).then_some((Complexity::High, None));
        let simple = || shown(Complexity::Low).filter(|_| said.len() <= SHORT_TASK);
        let found = shown(Complexity::High).or(by_length).or_else(|| shown(Complexity::Medium)).or_else(simple);
        found.unwrap_or((Complexity::Medium, None))
    }

    pub fn runtime(&self, complexity: Complexity, agent: &str) -> Option<&Runtime> {
        self.levels.get(&complexity)?.agents.get(agent)
    }

    /// What an entry leaves out stays as the earlier layer has it. A nature of the user's own is tried first.
    pub fn add_nature(&mut self, name: &str, value: &Value, is_built_in: bool) -> Result<(), Invalid> {
        let known = self.natures.iter().position(|nature| nature.name == name);
        if matches!(value, Value::Null | Value::Bool(false)) {
            self.natures.retain(|nature| nature.name != name);
            return Ok(());
        }
        let earlier = known.map(|index| &self.natures[index]);
        let agent = name_in(object(value)?, "agent")?.or_else(|| earlier.map(|nature| nature.agent.clone()));
        let nature = Nature {
            name: name.to_owned(),
            agent: agent.ok_or_else(|| Invalid("it needs an agent".into()))?.to_lowercase(),
            words: words_in(value)?.or_else(|| earlier.map(|nature| nature.words.clone())).unwrap_or_default(),
        };
        match known {
            Some(index) => self.natures[index] = nature,
            None if is_built_in => self.natures.push(nature),
            None => self.natures.insert(0, nature),
        }
        Ok(())
    }

    pub fn add_level(&mut self, name: &str, value: &Value) -> Result<(), Invalid> {
        let complexity = Complexity::ALL.into_iter().find(|complexity| complexity.name() == name);
        let complexity = complexity.ok_or_else(|| Invalid("the levels are low, medium and high".into()))?;
        let words = words_in(object(value)?)?;
        let by_agent = value.get("agents").map(object).transpose()?.and_then(Value::as_object);
        let mut agents = Vec::new();
        for (agent, runtime) in by_agent.into_iter().flatten() {
            let (model, effort) = (name_in(object(runtime)?, "model")?, name_in(runtime, "effort")?);
            if let Some(effort) = effort.as_ref().filter(|effort| effort::level(effort).is_none()) {
                let known = effort::LEVELS.join(", ");
                return Err(Invalid(format!("there is no effort {effort:?}. The efforts are {known}")));
            }
            agents.push((agent.to_lowercase(), Runtime { model, effort }));
        }
        let level = self.levels.entry(complexity).or_default();
        level.words = words.unwrap_or(std::mem::take(&mut level.words));
        level.agents.extend(agents);
        Ok(())
    }
}

impl Complexity {
    const ALL: [Self; 3] = [Self::Low, Self::Medium, Self::High];

    pub fn name(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        }
    }
}

impl std::fmt::Display for Runtime {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match (&self.model, &self.effort) {
            (Some(model), Some(effort)) => write!(formatter, "{model} at {effort} effort"),
            (Some(model), None) => formatter.write_str(model),
            (None, Some(effort)) => write!(formatter, "{effort} effort"),
            (None, None) => formatter.write_str("its own model"),
        }
    }
}

fn object(value: &Value) -> Result<&Value, Invalid> {
    value.is_object().then_some(value).ok_or_else(|| Invalid(format!("{value} must be an object, in {{ }}")))
}

pub(super) fn name_in(value: &Value, key: &str) -> Result<Option<String>, Invalid> {
    let name = |value| document::name(value).ok_or_else(|| Invalid(format!("its {key} must be a name")));
    value.get(key).map(name).transpose()
}

/// A list, or one string with commas, which keeps the file short.
fn words_in(value: &Value) -> Result<Option<Vec<String>>, Invalid> {
    let listed = |value: &Value| match value.as_str() {
        Some(text) => Ok(text.split(',').map(str::trim).filter(|it| !it.is_empty()).map(String::from).collect()),
        None => document::names(value).ok_or_else(|| Invalid("its words must be text, parted by commas".into())),
    };
    value.get("words").map(listed).transpose()
}

/// The first of `phrases` whose words occur, in a row, among `said`.
fn first_said<'a>(phrases: &'a [String], said: &[String]) -> Option<&'a str> {
    let occurs = |phrase: &&String| {
        let wanted = words(phrase);
        let same = |window: &[String]| window.iter().zip(&wanted).all(|(said, wanted)| is_form_of(said, wanted));
        !wanted.is_empty() && said.windows(wanted.len()).any(same)
    };
    phrases.iter().find(occurs).map(String::as_str)
}

/// "Deploys" is "deploy" and 배포해줘 is 배포, but "decision" is not "ci".
fn is_form_of(said: &str, word: &str) -> bool {
    said.strip_prefix(word).is_some_and(|rest| {
        rest.is_empty() || rest.starts_with(is_hangul) || (word.len() > 2 && ENDINGS.contains(&rest))
    })
}

/// An identifier such as `deploy_key` is one word.
fn words(text: &str) -> Vec<String> {
    let text = text.nfc().collect::<String>().to_lowercase();
    let parts = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    parts.filter(|word| !word.is_empty()).map(String::from).collect()
}
