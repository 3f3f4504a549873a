//! `route check`: the table's own faults, and specialist files that have drifted from their rows.

use std::path::Path;

use sayso_core::routing::{RowKey, drift};
use sayso_core::specialist::{Kind, Origin, Specialist};

use super::RoutingFile;

#[derive(Debug, Default)]
pub struct Check {
    pub lines: Vec<String>,
    pub failures: usize,
}

pub fn check(routing: &RoutingFile, specialists: &[Specialist]) -> Check {
    let problems = routing.problems().into_iter().map(|problem| (false, problem));
    // A project's own file never gets the user's row of the same name.
    let drifts = specialists.iter().filter(|it| it.origin != Origin::Project).filter_map(|it| {
        let path = it.path.as_deref()?;
        let row = if it.kind == Kind::Skill { RowKey::skill(&it.name) } else { RowKey::specialist(&it.name) };
        let drift = drift(routing.table(), &row, written_for(path), it.model.as_deref(), it.effort.as_deref())?;
        Some((drift.explained, format!("{row}: {}. See {}", drift.detail, path.display())))
    });
    let mut check = Check::default();
    for (explained, text) in problems.chain(drifts) {
        check.failures += usize::from(!explained);
        check.lines.push(format!("{}: {text}", if explained { "warning" } else { "failure" }));
    }
    if check.lines.is_empty() {
        check.lines.push("No specialist file has drifted from its row.".to_owned());
    }
    check
}

/// The agent whose models a file names.
fn written_for(path: &Path) -> &'static str {
    let within = |folder: &str| path.ancestors().any(|ancestor| ancestor.ends_with(folder));
    match path.extension() {
        Some(extension) if extension == "toml" => "codex",
        _ if within(".gemini/agents") => "gemini",
        _ if within("opencode/agents") || within("opencode/agent") => "opencode",
        _ => "claude",
    }
}
