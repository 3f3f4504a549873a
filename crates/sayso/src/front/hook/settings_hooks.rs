//! The plugin's settings hooks: the events for which Claude Code runs `sayso hook run`.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value, json};

const TIMEOUT_SECONDS: u32 = 5;
/// Whatever becomes of sayso, Claude Code goes on.
const ENDING: &str = "2>/dev/null || true";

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

/// The groups of hooks for each event.
pub fn by_event(program: &str) -> Result<Value> {
    let command = format!("{} hook run {ENDING}", shlex::try_quote(program)?);
    let mut events = BTreeMap::<&str, Vec<Value>>::new();
    for (event, matcher, waits) in HOOKS {
        let mut group = json!({"hooks": [{"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}]});
        if let Some(matcher) = matcher {
            group["matcher"] = matcher.into();
        }
        if !waits {
            group["hooks"][0]["async"] = true.into();
        }
        events.entry(event).or_default().push(group);
    }
    Ok(json!(events))
}
