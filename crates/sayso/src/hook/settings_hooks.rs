//! Our settings hooks, and how they join and leave the user's own in `settings.json`.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use crate::whole_file;

const MAX_SETTINGS_BYTES: usize = 4 << 20;
const TIMEOUT_SECONDS: u32 = 5;
/// Whatever becomes of sayso, Claude Code goes on. The comment is how our hooks are told from the user's.
const ENDING: &str = " 2>/dev/null || true # sayso";

/// The event, the tools that it is about, and whether Claude Code must wait for the answer.
const HOOKS: [(&str, Option<&str>, bool); 8] = [
    ("SessionStart", None, false),
    ("UserPromptSubmit", None, true),
    ("PreToolUse", Some("Agent|Task"), true),
    ("PreToolUse", Some("AskUserQuestion"), false),
    ("PostToolUse", Some("Write|Edit|MultiEdit|NotebookEdit|ExitPlanMode"), true),
    ("Stop", None, false),
    ("StopFailure", None, true),
    ("Notification", None, false),
];

/// Each event's groups of hooks.
pub fn all(program: &str, is_recent: bool) -> Result<Map<String, Value>> {
    let flag = if is_recent { "" } else { " --no-effort" };
    let command = format!("{} hook run{flag}{ENDING}", shlex::try_quote(program)?);
    let mut events = Map::new();
    // An old Claude Code may refuse the whole file for one event that it does not know.
    for (event, matcher, waits) in HOOKS.into_iter().filter(|(event, ..)| is_recent || *event != "StopFailure") {
        let mut group = json!({"hooks": [{"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}]});
        if let Some(matcher) = matcher {
            group["matcher"] = matcher.into();
        }
        if !waits {
            group["hooks"][0]["async"] = true.into();
        }
        list_in(&mut events, event)?.push(group);
    }
    Ok(events)
}

/// Leaves `ours`, or none of ours, in the file, and all else as it is. Returns whether the file changed.
pub fn write(path: &Path, ours: Option<&Map<String, Value>>) -> Result<bool> {
    let text = match whole_file::read(path, MAX_SETTINGS_BYTES) {
        Ok(text) if ours.is_some() || text.as_ref().is_some_and(|text| text.contains(ENDING)) => {
            text.unwrap_or_default()
        }
        Err(error) if ours.is_some() => return Err(error),
        _ => return Ok(false),
    };
    let edited =
        edited(&text, ours).with_context(|| format!("nothing was changed. Please correct {}", path.display()))?;
    whole_file::replace(path, &format!("{edited:#}\n")).map(|()| true)
}

fn edited(text: &str, ours: Option<&Map<String, Value>>) -> Result<Value> {
    let mut settings: Map<String, Value> =
        if text.trim().is_empty() { Map::new() } else { serde_json::from_str(text)? };
    let events = settings.entry("hooks").or_insert(json!({})).as_object_mut().context("hooks is not an object")?;
    let is_ours = |hook: &Value| hook["command"].as_str().is_some_and(|command| command.ends_with(ENDING));
    events.retain(|_, groups| !empties(Some(groups), |group| empties(group.get_mut("hooks"), |hook| is_ours(hook))));
    for (event, groups) in ours.into_iter().flatten() {
        list_in(events, event)?.extend(groups.as_array().into_iter().flatten().cloned());
    }
    if events.is_empty() {
        settings.shift_remove("hooks");
    }
    Ok(settings.into())
}

/// Removes items from a list, and says whether those were all that it had.
fn empties(list: Option<&mut Value>, mut goes: impl FnMut(&mut Value) -> bool) -> bool {
    let Some(list) = list.and_then(Value::as_array_mut).filter(|list| !list.is_empty()) else { return false };
    list.retain_mut(|item| !goes(item));
    list.is_empty()
}

fn list_in<'a>(events: &'a mut Map<String, Value>, event: &str) -> Result<&'a mut Vec<Value>> {
    events.entry(event).or_insert(json!([])).as_array_mut().with_context(|| format!("hooks.{event} is not a list"))
}
