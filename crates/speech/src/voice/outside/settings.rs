//! What a user can say about an engine: `[voices.NAME]` in the settings.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

/// Adjusts the preset of the same name, or describes a new voice.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EngineSettings {
    /// The preset to start from, for a voice with a name of its own.
    pub preset: Option<String>,
    pub command: Option<Vec<String>>,
    pub worker: Option<bool>,
    /// Takes the place of the command's first word.
    #[serde(deserialize_with = "one_or_many")]
    pub program: Vec<String>,
    pub arguments: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// Variables or credentials that the command gets, though it inherits no key.
    pub pass_env: Vec<String>,
    pub url: Option<String>,
    pub api_key_env: Option<String>,
    /// This and the next two, like any option, may be a table by language.
    pub model: Option<Value>,
    pub voice: Option<Value>,
    pub language: Option<Value>,
    pub options: BTreeMap<String, Value>,
    pub sample: Option<PathBuf>,
    pub sample_text: Option<String>,
    /// Seconds for one sentence.
    pub timeout: Option<f64>,
    /// It is quick enough to say progress prompts itself.
    pub progress: Option<bool>,
}

fn one_or_many<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a program, or a list of a program and its first arguments")]
    enum Program {
        One(String),
        Many(Vec<String>),
    }
    Ok(match Program::deserialize(deserializer)? {
        Program::One(program) => vec![program],
        Program::Many(words) => words,
    })
}
