//! Our settings hooks, and how they join and leave the user's own in `settings.json`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstRootNode};
use serde_json::{Map, Value, json};

use crate::disk::whole_file;

const MAX_SETTINGS_BYTES: usize = 4 << 20;
const TIMEOUT_SECONDS: u32 = 5;
/// Whatever becomes of sayso, Claude Code goes on. The comment is how our hooks are told from the user's.
const ENDING: &str = " 2>/dev/null || true # sayso";

/// The event, the tools that it is about, and whether Claude Code must wait for the answer.
const HOOKS: [(&str, Option<&str>, bool); 9] = [
    ("SessionStart", None, false),
    ("UserPromptSubmit", None, true),
    ("PreToolUse", Some("Agent|Task"), true),
    ("PreToolUse", Some("AskUserQuestion"), false),
    ("PostToolUse", Some("Write|Edit|MultiEdit|NotebookEdit|Bash|ExitPlanMode"), true),
    ("PostToolUseFailure", Some("Bash"), true),
    ("Stop", None, false),
    ("StopFailure", None, true),
    ("Notification", None, false),
];

/// An event, and a group of hooks for it.
pub type Group = (&'static str, Value);

pub fn all(program: &str, is_recent: bool) -> Result<Vec<Group>> {
    let flag = if is_recent { "" } else { " --no-effort" };
    let command = format!("{} hook run{flag}{ENDING}", shlex::try_quote(program)?);
    let mut events = Vec::new();
    // An old Claude Code may refuse the whole file for one event that it does not know.
    for (event, matcher, waits) in HOOKS.into_iter().filter(|(event, ..)| is_recent || !event.ends_with("Failure")) {
        let mut group = json!({"hooks": [{"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}]});
        if let Some(matcher) = matcher {
            group["matcher"] = matcher.into();
        }
        if !waits {
            group["hooks"][0]["async"] = true.into();
        }
        events.push((event, group));
    }
    Ok(events)
}

/// Leaves `ours`, which may be none, in the file, and all else as it was written. Returns whether the file changed.
pub fn write(path: &Path, ours: &[Group]) -> Result<bool> {
    let text = match whole_file::read(path, MAX_SETTINGS_BYTES) {
        Ok(Some(text)) if text.contains(ENDING) => text,
        _ if ours.is_empty() => return Ok(false),
        read => read?.unwrap_or_default(),
    };
    ensure!(path.exists() || !path.is_symlink(), "{} links to a file that is gone. Put it back", path.display());
    let edited =
        edited(&text, ours).with_context(|| format!("nothing was changed. Please correct {}", path.display()))?;
    if edited != text {
        whole_file::replace(path, &edited)?;
    }
    Ok(edited != text)
}

/// Whether the user has turned every hook off, ours with them.
pub fn are_disabled(path: &Path) -> bool {
    let text = whole_file::read(path, MAX_SETTINGS_BYTES).ok().flatten().unwrap_or_default();
    serde_json::from_str::<Value>(&text).is_ok_and(|settings| settings["disableAllHooks"] == true)
}

/// `settings` with `ours` as its only hooks of ours.
pub fn edited(settings: &str, ours: &[Group]) -> Result<String> {
    let text = if settings.trim().is_empty() { "{}\n" } else { settings };
    // The editing parser takes more than Claude Code does.
    serde_json::from_str::<Map<String, Value>>(text)?;
    let root = CstRootNode::parse(text, &Default::default())?;
    let settings = root.object_value_or_set();
    let events = settings.object_value_or_create("hooks").context("hooks is not an object")?;
    for event in events.properties() {
        if empties(event.array_value(), |group| {
            empties(group.as_object().and_then(|it| it.array_value("hooks")), is_ours)
        }) {
            event.remove();
        }
    }
    for (event, group) in ours {
        let groups = events.array_value_or_create(event).with_context(|| format!("hooks.{event} is not a list"))?;
        groups.append(to_insert(group));
    }
    if let Some(hooks) = settings.get("hooks").filter(|_| events.properties().is_empty()) {
        hooks.remove();
    }
    Ok(root.to_string())
}

fn is_ours(hook: &CstNode) -> bool {
    let command = || hook.as_object()?.get("command")?.value()?.as_string_lit()?.decoded_value().ok();
    command().is_some_and(|command| command.ends_with(ENDING))
}

/// Removes items from a list, and says whether those were all that it had.
fn empties(list: Option<CstArray>, goes: impl Fn(&CstNode) -> bool) -> bool {
    let Some(list) = list.filter(|list| !list.elements().is_empty()) else { return false };
    list.elements().into_iter().filter(goes).for_each(CstNode::remove);
    list.elements().is_empty()
}

fn to_insert(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => CstInputValue::Bool(*value),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(to_insert).collect()),
        Value::Object(all) => CstInputValue::Object(all.iter().map(|(key, it)| (key.clone(), to_insert(it))).collect()),
    }
}
