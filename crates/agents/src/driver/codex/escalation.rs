//! Whether the model has asked for a command to run outside the sandbox.
//!
//! Neither the hook nor the approval says so, but the model's call is in the transcript by then. This only spares the
//! user a second question: whatever is not known to stay inside is asked about as leaving, if Codex asks at all.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::{Value, json};

use crate::driver::{tail_of, text};

/// How much of a transcript's end is read.
const TAIL: u64 = 256 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Escalation {
    Asked,
    NotAsked,
    Unknown,
}

pub(super) fn of(command: &str, transcript: &Path) -> Escalation {
    let tail = tail_of(transcript, TAIL).unwrap_or_default();
    let lines = tail.lines().rev().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let latest =
        lines.map(|mut line| line["payload"].take()).take_while(|it| !text(&it["type"]).ends_with("_call_output"));
    let calls: Vec<_> =
        latest.filter_map(|it| Some(it["input"].as_str().or(it["arguments"].as_str())?.to_owned())).collect();
    among(command, &calls)
}

/// `calls` are the scripts or JSON arguments that have no result yet.
fn among(command: &str, calls: &[String]) -> Escalation {
    // One call with nothing but literals in it, and no room for another. A script can build any argument otherwise.
    static PLAIN: LazyLock<Regex> = LazyLock::new(|| {
        let literal = r#"(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\d+|true|false)"#;
        let object = format!(r#"\{{(?:\s*(?:\w+|"\w+")\s*:\s*{literal}\s*,?)*\s*\}}"#);
        Regex::new(&format!(r"^(?:{object}|[\w\s=(]*tools\.exec_command\({object}\)[\w\s;().]*)$")).expect("valid")
    });
    let is_this = |call: &&String| call.contains(command) || call.contains(&json!(command).to_string());
    let its_own: Vec<_> = calls.iter().filter(is_this).collect();
    let is_plain = |call: &&String| PLAIN.is_match(call) && !call.contains("sandbox_permissions");
    if its_own.iter().any(|call| call.contains("require_escalated")) {
        Escalation::Asked
    } else if !its_own.is_empty() && its_own.iter().all(is_plain) {
        Escalation::NotAsked
    } else {
        Escalation::Unknown
    }
}

#[cfg(test)]
mod tests {
    use super::Escalation::{Asked, NotAsked, Unknown};
    use super::*;

    #[test]
    fn only_a_plain_call_is_known_to_stay_inside() {
        let cases = [
            (r#"text(await tools.exec_command({"cmd": "make"}))"#, NotAsked),
            ("const it = await tools.exec_command({cmd: 'make', yield_time_ms: 500});\ntext(it.output);", NotAsked),
            (r#"{"cmd":"make","workdir":"/a"}"#, NotAsked),
            (r#"{"cmd":"make","sandbox_permissions":"require_escalated"}"#, Asked),
            (r#"await tools.exec_command({cmd: "make", ["sandbox_" + "permissions"]: load("how")})"#, Unknown),
            (r#"await tools.exec_command({cmd: "make", sandbox_permissions: "require_\x65scalated"})"#, Unknown),
            (r#"await tools.exec_command({cmd: "make", ...load("more")})"#, Unknown),
            (r#"text(await tools.exec_command({"cmd": "ls"}))"#, Unknown),
        ];
        for (call, escalation) in cases {
            assert_eq!(among("make", &[call.to_owned()]), escalation, "{call}");
        }
    }
}
