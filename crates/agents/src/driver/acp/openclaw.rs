//! Finds out where OpenClaw works. Its gateway decides that, and ignores the directory of an ACP session.

use std::path::PathBuf;

use super::launch::{expanded, flag_value, path_in, read_settings};
use crate::driver::Context;

pub(super) fn works_in_project(context: &Context) -> bool {
    let directory = working_directory(context).and_then(|directory| directory.canonicalize().ok());
    directory.is_some_and(|directory| directory.starts_with(&context.options.directory))
}

/// `None` on another machine, or in a sandbox's own copy.
fn working_directory(context: &Context) -> Option<PathBuf> {
    let agent = &context.agent;
    let profile = flag_value(agent, "--profile").map(PathBuf::from).or_else(|| path_in(agent, "OPENCLAW_PROFILE"));
    let state = path_in(agent, "OPENCLAW_STATE_DIR").unwrap_or_else(|| match profile {
        Some(profile) if profile.as_os_str() != "default" => {
            expanded(agent, &format!("~/.openclaw-{}", profile.display()))
        }
        _ => expanded(agent, "~/.openclaw"),
    });
    let settings = read_settings(&path_in(agent, "OPENCLAW_CONFIG_PATH").unwrap_or(state.join("openclaw.json")));

    // A session key such as `agent:design:main` chooses among several agents.
    let named = flag_value(agent, "--session").and_then(|key| key.strip_prefix("agent:")?.split(':').next());
    let entries = &settings["agents"]["entries"];
    let sole = entries.as_object().filter(|all| all.len() == 1).and_then(|all| all.values().next());
    let layers = [sole.unwrap_or(&entries[named.unwrap_or("main")]), &settings["agents"]["defaults"]];
    let setting = |pointer| layers.iter().find_map(|layer| layer.pointer(pointer)?.as_str());

    let in_copy =
        setting("/sandbox/mode").is_some_and(|mode| mode != "off") && setting("/sandbox/workspaceAccess") != Some("rw");
    if in_copy || agent.runs_elsewhere() || settings["gateway"]["mode"] == "remote" {
        return None;
    }
    let configured = setting("/cwd").or(setting("/workspace")).map(|path| expanded(agent, path));
    Some(configured.or_else(|| path_in(agent, "OPENCLAW_WORKSPACE_DIR")).unwrap_or(state.join("workspace")))
}
