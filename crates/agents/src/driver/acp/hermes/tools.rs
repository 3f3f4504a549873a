//! Works out what a call that the plugin reports really does.

use std::path::Path;

use sayso_core::agent::{Access, Action, ChangeKind, FileChange};
use serde_json::Value;

use crate::action;
use crate::driver::{OwnRule, items, text};

pub(super) fn judge(call: &Value, access: Access, project: &Path) -> (Action, OwnRule) {
    let (tool, arguments) = (text(&call["tool"]), &call["arguments"]);
    let directory = action::resolved(project, text(&call["directory"]));
    let argument = |key: &str| text(&arguments[key]);
    let command = |line: &str| {
        let directory = action::resolved(&directory, argument("workdir"));
        action::command(line, directory.to_str().filter(|_| directory != project), project)
    };
    let edit = |old, new| Action::Edit { changes: vec![action::change(&directory, argument("path"), old, new)] };
    let other = || action::other(tool, arguments);
    let action = match tool {
        "terminal" => command(argument("command")),
        "execute_code" => {
            shlex::try_join(["python", "-c", argument("code")]).map_or_else(|_| other(), |line| command(&line))
        }
        "write_file" => edit(None, argument("content")),
        "patch" if argument("mode") != "patch" => edit(Some(argument("old_string")), argument("new_string")),
        "patch" => Some(patched(argument("patch"), &directory))
            .filter(|it| !it.is_empty())
            .map_or_else(other, |changes| Action::Edit { changes }),
        // Words for a running process may be commands.
        "process" if argument("action") != "kill" => other(),
        // Hermes runs the rest unasked. An address can carry the project's files away, so a read-only turn asks.
        _ if access.is_read_only() => match items(&arguments["urls"]) {
            [url] if tool == "web_extract" => return (Action::Fetch { url: text(url).to_owned() }, OwnRule::Asked),
            _ => other(),
        },
        _ => return (other(), OwnRule::Allowed),
    };
    (action, if call["allowed"] == true { OwnRule::Allowed } else { OwnRule::Unset })
}

/// The files of a patch whose parts open with lines such as `*** Update File: PATH`.
fn patched(patch: &str, directory: &Path) -> Vec<FileChange> {
    let mut changes: Vec<FileChange> = Vec::new();
    for line in patch.lines() {
        let Some(header) = line.strip_prefix("***") else {
            if let Some(change) = changes.last_mut() {
                change.diff.extend([line, "\n"]);
            }
            continue;
        };
        let Some((verb, paths)) = header.split_once("File:") else { continue };
        let (path, to) = paths.split_once("->").filter(|_| verb.trim() == "Move").unwrap_or((paths, ""));
        let mut change = action::touched(directory, path.trim());
        match verb.trim() {
            "Delete" => change.kind = ChangeKind::Delete,
            "Move" => change.kind = ChangeKind::Move { to: action::resolved(directory, to.trim()) },
            _ => {}
        }
        changes.push(change);
    }
    changes
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_patch_names_every_file_from_where_the_shell_stands() {
        let patch =
            "*** Begin Patch\n*** Add File: a\n+kiwi\n***Delete File: ../b\n*** Move File: c -> d\n*** End Patch";
        let call =
            json!({"tool": "patch", "directory": "/nowhere/src", "arguments": {"mode": "patch", "patch": patch}});
        let change = |path: &str, kind, diff: &str| FileChange { path: path.into(), kind, diff: diff.into() };
        let changes = vec![
            change("/nowhere/src/a", ChangeKind::Create, "+kiwi\n"),
            change("/nowhere/b", ChangeKind::Delete, ""),
            change("/nowhere/src/c", ChangeKind::Move { to: "/nowhere/src/d".into() }, ""),
        ];
        assert_eq!(judge(&call, Access::Ask, Path::new("/nowhere")), (Action::Edit { changes }, OwnRule::Unset));
    }
}
