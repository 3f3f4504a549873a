//! Where a specialist's own file and its row disagree, so that it runs one way in sayso and another outside.

use super::table::{Phase, RunsOn};
use super::{RowKey, Table, effort, models};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Drift {
    /// The user moved the row, and the file still agrees with where it was.
    pub explained: bool,
    pub detail: String,
}

/// Compares the `model` and `effort` in a file written for `agent` with the row that all projects share.
pub fn drift(table: &Table, row: &RowKey, agent: &str, model: Option<&str>, effort: Option<&str>) -> Option<Drift> {
    let model = model.filter(|model| !model.eq_ignore_ascii_case("inherit"));
    let differences = |phase: &Phase| {
        let models = model.zip(first_choice(table, phase, agent)).filter(|(own, first)| !models::mentions(own, first));
        let efforts = effort.zip(phase.effort.as_deref()).filter(|(own, set)| effort::level(own) != effort::level(set));
        let described = [("model", models), ("effort", efforts)].into_iter().filter_map(|(what, pair)| {
            pair.map(|(own, routed)| format!("its {what} is {own}, but {} gives {routed}", phase.name))
        });
        described.collect::<Vec<_>>()
    };
    let phase = table.base_row(row)?;
    let detail = differences(phase).join("; ");
    if detail.is_empty() {
        return None;
    }
    let change = |end| table.file.text(&["changed", row.kind.section(), &row.name, end]);
    let before = change("from").filter(|_| change("to") == Some(&phase.name)).and_then(|from| table.phase(from));
    Some(match before.filter(|before| differences(before).is_empty()) {
        Some(before) => Drift { explained: true, detail: format!("{detail} (you changed it from {})", before.name) },
        None => Drift { explained: false, detail },
    })
}

fn first_choice<'a>(table: &'a Table, phase: &'a Phase, agent: &str) -> Option<&'a str> {
    let runs_on = phase.runs_on.as_ref()?;
    // The shared lists name Claude's models, which say nothing about a file written for Codex.
    if let RunsOn::Tier(tier) = runs_on
        && agent != "claude"
        && !table.tiers.get(tier)?.contains_key(agent)
    {
        return None;
    }
    let allowed = |name: &&String| !table.forbidden_models().iter().any(|banned| models::mentions(name, banned));
    table.preferences(runs_on, agent).iter().find(allowed).map(String::as_str)
}
