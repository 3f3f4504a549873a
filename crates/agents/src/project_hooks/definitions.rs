//! Tells a sub-agent, skill or command that is only a prompt from one that brings permissions, hooks or servers.

use std::path::Path;

use serde_json::Value;
use toml_edit::DocumentMut;

use super::{Power, file_name};

/// Keys of a Markdown file's head, in lower case and without dashes and underscores.
const POWERS: &str = "allowedtools permissionmode permission permissions hooks mcpservers memory isolation \
    agentcardurl agentcardjson";
/// To other agents `tools` only narrows what a sub-agent has. To OpenCode it allows them.
const OPENCODE_POWERS: &str = "tools options";
const HARMLESS_VALUES: [(&str, &[&str]); 2] =
    [("permissionmode", &["default", "plan", "dontAsk"]), ("allowedtools", &["[]"])];
const CODEX_PROMPT_KEYS: &str =
    "name description developer_instructions nickname_candidates model model_reasoning_effort model_verbosity";

pub(super) fn power(path: &Path) -> Option<Power> {
    match file_name(path).rsplit('.').next() {
        Some("md") => Some(Power::If(grants)),
        Some("toml") => Some(Power::If(|command| command.contains("!{"))),
        _ => None,
    }
}

pub(super) fn power_in_opencode(path: &Path) -> Option<Power> {
    let grants_there = |text: &str| grants(text) || text.contains("!`") || head_has(text, OPENCODE_POWERS);
    file_name(path).ends_with(".md").then_some(Power::If(grants_there))
}

/// A skill's other files are only read or run as any file is, with leave.
pub(super) fn power_in_skills(path: &Path) -> Option<Power> {
    match file_name(path).as_str() {
        "skill.md" => Some(Power::If(grants)),
        // It makes the skill's folder a plugin, with hooks and servers of its own.
        ".claude-plugin" => Some(Power::Always),
        "openai.yaml" => Some(Power::If(|text| has_key(text, "dependencies permissions"))),
        _ => None,
    }
}

/// A Codex sub-agent's file can hold any of Codex's settings.
pub(super) fn configures_codex(text: &str) -> bool {
    let Ok(document) = text.parse::<DocumentMut>() else { return false };
    document.iter().any(|(key, value)| {
        !CODEX_PROMPT_KEYS.split(' ').any(|known| known == key)
            && (key, value.as_str()) != ("sandbox_mode", Some("read-only"))
    })
}

/// OpenCode installs what this file lists, and itself writes one that lists its own library.
pub(super) fn installs_packages(text: &str) -> bool {
    let manifest: Value = serde_json::from_str(text).unwrap_or_default();
    let is_only_key = |object: &Value| object.as_object().is_some_and(|object| object.len() == 1);
    let version = manifest["dependencies"]["@opencode-ai/plugin"].as_str();
    let is_plain_version = version.is_some_and(|version| !version.contains([':', '/']));
    !(is_only_key(&manifest) && is_only_key(&manifest["dependencies"]) && is_plain_version)
}

fn grants(text: &str) -> bool {
    // As in "`println!`", where the backtick closes.
    let is_in_code = |before: &str| {
        let line = before.rsplit('\n').next().unwrap_or(before);
        !line.ends_with(char::is_whitespace) && line.matches('`').count() % 2 == 1
    };
    let runs_command = text.contains("```!") || text.match_indices("!`").any(|(at, _)| !is_in_code(&text[..at]));
    runs_command || head_has(text, POWERS)
}

fn head_has(text: &str, keys: &str) -> bool {
    let Some(head) = text.trim_start().strip_prefix("---") else { return false };
    // With `---js`, some parsers run the head as a script.
    let is_script = head.trim_start_matches(' ').starts_with(char::is_alphabetic);
    let end =
        head.match_indices("\n---").find(|(at, _)| head[at + 4..].lines().next().is_none_or(|it| it.trim().is_empty()));
    is_script || has_key(&head[..end.map_or(head.len(), |(at, _)| at)], keys)
}

/// Agents make what they can of broken YAML, each in its own way, so anything that could be such a key counts.
fn has_key(yaml: &str, keys: &str) -> bool {
    let content = |line: &str| line.len() - line.trim_start_matches([' ', '\t', '-']).len();
    let first = yaml.lines().find(|line| !matches!(line[content(line)..].chars().next(), None | Some('#')));
    let (margin, first) = first.map_or((0, ""), |line| (content(line), &line[content(line)..]));
    // In a plain mapping, what is indented belongs to another key, such as `metadata`.
    let is_plain = first.starts_with(char::is_alphabetic) && !yaml.contains("<<");
    let entries = yaml.split(|letter| matches!(letter, '\n' | '\r') || !is_plain && matches!(letter, '{' | ','));
    entries.filter(|entry| !is_plain || content(entry) <= margin).any(|entry| {
        let entry = entry.trim_start().trim_start_matches("- ");
        let Some((key, value)) = entry.split_once(':') else { return entry.starts_with("? ") };
        // An anchor or a tag may stand before it.
        let mut words = key.split_whitespace().skip_while(|word| word.starts_with(['&', '!', '?']));
        let (Some(word), None) = (words.next(), words.next()) else { return false };
        let is_disguised =
            word.starts_with('"') && word.contains('\\') || word.starts_with('*') && !word.starts_with("**");
        let name = word.to_lowercase().replace(['-', '_', '"', '\''], "");
        let value = value.trim().trim_matches(['"', '\'']);
        let is_harmless = HARMLESS_VALUES.iter().any(|(key, values)| *key == name && values.contains(&value));
        is_disguised || keys.split(' ').any(|key| key == name) && !is_harmless
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mangled_head_hides_no_hook_that_follows_it() {
        let example = "description: \"고치기: a, b\"\nmetadata:\n  - {a: &b 1, ? c}\n# note\npermission-mode: plan";
        assert!(!grants(&format!("---\nname: a\n{example}\n---\n")));
        for mut dice in crate::mangle::cases(5000) {
            // Three dashes would end the head.
            let head = dice.text(example).replace("\n---", "\n");
            assert!(grants(&format!("---\nname: a\nb{head}\nhooks: run\n---\nUse `println!` here.")));
        }
    }
}
