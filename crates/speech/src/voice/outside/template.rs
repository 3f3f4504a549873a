//! Fills the `{name}` slots of a command line.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

/// The slots that sayso fills. An engine's options add more.
pub(super) const SLOTS: [&str; 11] =
    ["text", "output", "folder", "speed", "rate", "voice", "language", "model", "sample", "sample_text", "worker"];
/// These read their arguments as shell code, here or on another machine.
const SHELLS: [&str; 9] = ["sh", "bash", "dash", "zsh", "ksh", "fish", "pwsh", "ssh", "eval"];

#[derive(Debug, Clone, Default)]
pub(super) struct Values(pub BTreeMap<String, Value>);

impl Values {
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.0.insert(name.to_owned(), value.into());
    }

    pub fn set_path(&mut self, name: &str, path: &Path) {
        self.set(name, path.to_string_lossy().into_owned());
    }

    /// Empty if there is none.
    pub fn text(&self, name: &str) -> String {
        match self.0.get(name) {
            Some(Value::String(text)) => text.clone(),
            Some(Value::Null) | None => String::new(),
            Some(other) => other.to_string(),
        }
    }

    /// `--name={slot}` is left out while the slot is empty.
    pub fn fill(&self, template: &[String]) -> Vec<String> {
        let is_unset = |argument: &str| option_slot(argument).is_some_and(|slot| self.text(slot).is_empty());
        template.iter().filter(|argument| !is_unset(argument)).map(|argument| self.fill_one(argument)).collect()
    }

    /// Values go in as they are, so braces in one are never taken for a slot.
    fn fill_one(&self, argument: &str) -> String {
        let filled: String = pieces(argument)
            .map(|(literal, slot)| format!("{literal}{}", slot.map(|slot| self.text(slot)).unwrap_or_default()))
            .collect();
        // "-5 degrees" must not pass for an option.
        if argument == "{text}" && filled.starts_with('-') { format!(" {filled}") } else { filled }
    }
}

pub(super) fn slots(template: &[String]) -> impl Iterator<Item = &str> {
    template.iter().flat_map(|argument| pieces(argument)).filter_map(|(_, slot)| slot)
}

/// Refuses a template in which words could become code.
pub(super) fn check(template: &[String]) -> Result<(), String> {
    let is_shell = |argument: &String| SHELLS.contains(&argument.rsplit('/').next().unwrap_or(argument));
    for slot in ["text", "sample_text"] {
        let whole = format!("{{{slot}}}");
        for (index, argument) in template.iter().enumerate().filter(|(_, argument)| argument.contains(&whole)) {
            let stands_alone = *argument == whole || option_slot(argument) == Some(slot);
            if index == 0 || !stands_alone || template[..index].iter().any(is_shell) {
                return Err(format!(
                    "{whole} must be an argument of its own or follow --name=, and must not pass through a shell or \
                     ssh. Without {{text}}, the text comes on standard input"
                ));
            }
        }
    }
    Ok(())
}

fn option_slot(argument: &str) -> Option<&str> {
    let (option, value) = argument.strip_prefix('-')?.split_once('=')?;
    let slot = value.strip_prefix('{')?.strip_suffix('}')?;
    (is_name(slot) && !option.contains(char::is_whitespace)).then_some(slot)
}

/// Stretches of literal text, each with the slot that follows it. Other braces, as in JSON, are literal.
fn pieces(mut rest: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    std::iter::from_fn(move || {
        let text = rest;
        let found = text.match_indices('{').find_map(|(open, _)| {
            let (name, after) = text[open + 1..].split_once('}')?;
            (is_name(name) && !text[..open].ends_with('$')).then_some((&text[..open], name, after))
        });
        match found {
            Some((literal, name, after)) => {
                rest = after;
                Some((literal, Some(name)))
            }
            None => (!rest.is_empty()).then(|| (std::mem::take(&mut rest), None)),
        }
    })
}

fn is_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|letter| letter.is_ascii_lowercase() || letter == '_')
}
