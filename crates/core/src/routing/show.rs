//! The table as text for the screen.

use super::table::ANY_AGENT;
use super::{Layer, RowKey, Table};

pub fn show(table: &Table) -> String {
    let mut lines = vec![
        format!("Routing: {}", if table.enabled() { "on" } else { "off" }),
        format!("First-use questions: {}", table.why_not_ask().map_or("on".into(), |why| format!("off ({why})"))),
        format!("This project: {}", table.repo_key.as_deref().unwrap_or("no origin remote, so no rows of its own")),
        match (table.delegates(), table.delegate_edits()) {
            (false, _) => "Delegation: off (delegate under [dispatch] in config.toml turns it on)".to_owned(),
            (true, false) => "Delegation: on, and a delegate returns a diff".to_owned(),
            (true, true) => "Delegation: on, and a delegate edits directly".to_owned(),
        },
        match table.forbidden_models() {
            [] => "Forbidden models: none".to_owned(),
            models => format!("Forbidden models: {}", models.join(", ")),
        },
    ];
    let phases = table.phases.iter().map(|phase| {
        let runs_on = phase.runs_on.as_ref().map_or("own model".into(), ToString::to_string);
        let effort = phase.effort.clone().unwrap_or("own effort".into());
        let state = state(phase.layer, table.phase_decided(&phase.name));
        vec![phase.name.clone(), runs_on, effort, state.into(), phase.about.clone()]
    });
    let tiers = table.tiers.iter().map(|(name, lists)| {
        let lists = lists.iter().map(|(agent, models)| {
            let models = if models.is_empty() { "its own".into() } else { models.join(", ") };
            if agent == ANY_AGENT { models } else { format!("{agent}: {models}") }
        });
        vec![name.clone(), lists.collect::<Vec<_>>().join("; ")]
    });
    let rows = table.rows.iter().map(|(key, (phase, layer))| {
        let decided = table.row(key).is_some_and(|row| row.decided);
        let from = table.file.text(&["changed", key.kind.section(), &key.name, "from"]);
        let state = match from.filter(|_| decided && *layer == Layer::File) {
            Some(from) => format!("changed from {from}"),
            None => state(*layer, decided).to_owned(),
        };
        vec![key.to_string(), phase.clone(), state]
    });
    let natures = table.runtimes.natures.iter().map(|it| vec![it.name.clone(), it.agent.clone(), it.words.join(", ")]);
    let levels = table.runtimes.levels.iter().map(|(complexity, level)| {
        let runtimes: Vec<_> = level.agents.iter().map(|(agent, runtime)| format!("{agent}: {runtime}")).collect();
        vec![complexity.name().to_owned(), runtimes.join("; "), level.words.join(", ")]
    });
    let sections = [
        ("Phases", columns(phases.collect())),
        ("Tiers", columns(tiers.collect())),
        ("Natures", columns(natures.collect())),
        ("Complexity", columns(levels.collect())),
        ("Rows", columns(rows.collect())),
    ];
    for (title, section) in sections.into_iter().filter(|(_, section)| !section.is_empty()) {
        lines.extend([String::new(), title.to_owned()]);
        lines.extend(section);
    }
    lines.join("\n")
}

/// What has yet to be decided, beginning with what was `put_off` in this run.
pub fn show_pending(table: &Table, put_off: &[RowKey]) -> String {
    let line = |key: &RowKey, note: &str| {
        vec![key.to_string(), table.row(key).map_or("no row".into(), |row| row.phase), note.to_owned()]
    };
    let first = put_off.iter().filter(|key| table.row(key).is_none_or(|row| !row.decided));
    let mut rows: Vec<_> = first.map(|key| line(key, "put off in this run")).collect();
    rows.extend(table.pending().iter().filter(|key| !put_off.contains(key)).map(|key| line(key, "")));
    let phases: Vec<_> = table.phases().into_iter().filter(|phase| !table.phase_decided(phase)).collect();

    let mut lines = vec![if rows.is_empty() { "Every row is decided." } else { "Rows not yet decided" }.to_owned()];
    lines.extend(columns(rows));
    if !phases.is_empty() {
        lines.push(format!("Phases not yet confirmed: {}", phases.join(", ")));
    }
    lines.join("\n")
}

fn state(layer: Layer, decided: bool) -> &'static str {
    match layer {
        Layer::Project => "this project",
        Layer::Machine => "this machine",
        _ if decided => "confirmed",
        _ => "pending",
    }
}

fn columns(rows: Vec<Vec<String>>) -> Vec<String> {
    let count = rows.first().map_or(0, Vec::len);
    let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..count).map(widest).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, width)| format!("  {cell:width$}", width = (*width).min(40)));
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}
