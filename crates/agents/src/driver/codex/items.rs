//! What the items of a Codex turn do.

use std::path::Path;

use sayso_core::agent::{Action, ChangeKind, FileChange};
use serde_json::Value;

use crate::action;
use crate::driver::{Outbox, items, text};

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

/// The action of an approval request. That of an edit names no file, which the item's start has given instead.
pub(super) fn asked_about(request: &Value, out: &Outbox, project: &Path) -> Action {
    // A yes to these grants more than the command or the edit, so it must not be matched by a rule for one.
    let grants = ["networkApprovalContext", "additionalPermissions", "grantRoot"];
    if grants.iter().any(|key| !request[key].is_null()) {
        let shown = grants.iter().chain(&["command"]).filter(|key| !request[**key].is_null());
        return action::other("wider sandbox access", &shown.map(|&key| (key, request[key].clone())).collect());
    }
    let started = || out.running_tool(text(&request["itemId"])).cloned();
    command(request, project).or_else(started).unwrap_or_else(|| action::other("an unnamed action", request))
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
