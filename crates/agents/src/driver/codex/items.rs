//! What the items of a Codex turn do.

use std::path::Path;

use sayso_core::agent::{Action, ChangeKind, FileChange};
use serde_json::{Value, json};

use crate::action;
use crate::driver::{Outbox, items, text};

pub(super) const WIDER_ACCESS: &str = "wider access";

/// `None` for an item that is not a tool.
pub(super) fn action(item: &Value, project: &Path) -> Option<Action> {
    Some(match text(&item["type"]) {
        "commandExecution" => command(item, project)?,
        "fileChange" => {
            Action::Edit { changes: items(&item["changes"]).iter().map(|it| change(it, project)).collect() }
        }
        "webSearch" => Action::Search { query: text(&item["query"]).to_owned() },
        "imageView" => Action::Read { path: action::resolved(project, text(&item["path"])) },
        "mcpToolCall" | "dynamicToolCall" | "collabAgentToolCall" => {
            action::other(text(&item["tool"]), &item["arguments"])
        }
        _ => return None,
    })
}

/// What a finished item printed, if it failed.
pub(super) fn error(item: &Value) -> Option<&str> {
    let failed = matches!(text(&item["status"]), "failed" | "declined");
    failed.then(|| item["aggregatedOutput"].as_str().unwrap_or(text(&item["error"]["message"])))
}

/// The action of a tool call as the hook sees it. `None` for Codex's own tools that change nothing.
pub(super) fn called(call: &Value, project: &Path) -> Option<Action> {
    let (name, input) = (text(&call["tool_name"]), &call["tool_input"]);
    let (command, directory) = (text(&input["command"]), call["cwd"].as_str());
    match name {
        "Bash" => Some(action::command(command, directory, project)),
        "apply_patch" => match patch_changes(command, directory.map_or(project, Path::new)) {
            changes if changes.is_empty() => Some(action::other(name, input)),
            changes => Some(Action::Edit { changes }),
        },
        _ => name.starts_with("mcp__").then(|| action::other(name, input)),
    }
}

/// Codex trims a line before it looks for a header, so this does too.
fn patch_changes(patch: &str, directory: &Path) -> Vec<FileChange> {
    let mut files: Vec<Value> = Vec::new();
    for line in patch.lines() {
        let header = line.trim().strip_prefix("*** ").map(|header| header.split_once(": ").unwrap_or((header, "")));
        match (header, files.last_mut()) {
            (Some((kind @ ("Add File" | "Update File" | "Delete File"), path)), _) => {
                let kind = kind.trim_end_matches(" File").to_lowercase();
                files.push(json!({"path": path, "kind": {"type": kind}, "diff": ""}));
            }
            (Some(("Move to", path)), Some(file)) => file["kind"]["move_path"] = path.into(),
            (Some(("Begin Patch" | "End Patch" | "End of File", _)), _) | (_, None) => {}
            (_, Some(file)) => {
                let line = if file["kind"]["type"] == "add" { line.strip_prefix('+').unwrap_or(line) } else { line };
                if let Value::String(body) = &mut file["diff"] {
                    body.extend([line, "\n"]);
                }
            }
        }
    }
    files.iter().map(|file| change(file, directory)).collect()
}

/// The action of an approval request. That of an edit names no file, which the item's start has given instead.
pub(super) fn asked_about(request: &Value, out: &Outbox, project: &Path) -> Action {
    let started = || out.running_tool(text(&request["itemId"])).cloned();
    command(request, project).or_else(started).unwrap_or_else(|| action::other("an unnamed action", request))
}

/// What a yes would grant beyond the command or the edit, with that command.
pub(super) fn wider_access(request: &Value) -> Option<Action> {
    let grants = ["networkApprovalContext", "additionalPermissions", "grantRoot"];
    grants.iter().any(|key| !request[key].is_null()).then(|| {
        let shown = grants.iter().chain(&["command"]).filter(|key| !request[**key].is_null());
        action::other(WIDER_ACCESS, &shown.map(|&key| (key, request[key].clone())).collect())
    })
}

/// The MCP tool that an elicitation asks permission for, if that is what it does.
pub(super) fn mcp_approval(request: &Value) -> Option<Action> {
    let meta = &request["_meta"];
    (meta["codex_approval_kind"] == "mcp_tool_call").then(|| {
        let tool = text(&request["message"]).split('"').nth(1).unwrap_or("tool");
        action::other(&format!("{} {tool}", text(&request["serverName"])), &meta["tool_params"])
    })
}

fn command(fields: &Value, project: &Path) -> Option<Action> {
    Some(action::command(fields["command"].as_str()?, fields["cwd"].as_str(), project))
}

/// For a new or deleted file, Codex gives the content where the diff should be.
fn change(fields: &Value, project: &Path) -> FileChange {
    let (mut change, body) = (action::touched(project, text(&fields["path"])), text(&fields["diff"]));
    (change.kind, change.diff) = match (text(&fields["kind"]["type"]), fields["kind"]["move_path"].as_str()) {
        ("add", _) => return action::change(project, text(&fields["path"]), None, body),
        ("delete", _) => (ChangeKind::Delete, action::diff(body, "")),
        (_, Some(to)) => (ChangeKind::Move { to: action::resolved(project, to) }, body.to_owned()),
        _ => (ChangeKind::Modify, body.to_owned()),
    };
    change
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_names_every_file_that_it_changes() {
        let patch = "*** Begin Patch\n*** Add File: new.txt\n+kiwi\n*** Update File: a.rs\n*** Move to: ../b.rs\n@@\n-1\n+2\n  *** Delete File: /old\n*** End Patch\n";
        let changes = patch_changes(patch, Path::new("/no/project"));
        let named: Vec<_> = changes.iter().map(|it| (it.path.to_str().unwrap(), it.kind.clone())).collect();
        let moved = ChangeKind::Move { to: "/no/b.rs".into() };
        assert_eq!(
            named,
            [("/no/project/new.txt", ChangeKind::Create), ("/no/project/a.rs", moved), ("/old", ChangeKind::Delete)]
        );
        assert!(changes[0].diff.ends_with("+kiwi\n") && changes[1].diff == "@@\n-1\n+2\n");
    }
}
