use sayso_core::routing::{Drift, Edit, Scope, drift};

use super::*;

fn moved(scope: Scope) -> Table {
    table(starter()).after(&Edit::Change { row: reviewer(), to: "apply".into(), scope })
}

#[test]
fn a_file_that_agrees_with_its_row_or_says_nothing_has_not_drifted() {
    for (agent, model, effort) in [
        ("claude", Some("claude-opus-4-8"), Some("High")),
        ("claude", Some("inherit"), None),
        ("codex", Some("gpt-5.4"), Some("high")),
    ] {
        assert_eq!(drift(&Table::default(), &reviewer(), agent, model, effort), None);
    }
    assert_eq!(drift(&moved(Scope::Project), &reviewer(), "claude", Some("opus"), None), None);
}

#[test]
fn drift_names_both_sides() {
    let detail = "its model is haiku, but reflect gives opus; its effort is low, but reflect gives high".into();
    let found = drift(&Table::default(), &reviewer(), "claude", Some("haiku"), Some("low"));
    assert_eq!(found, Some(Drift { explained: false, detail }));
}

#[test]
fn a_change_explains_only_a_file_that_agrees_with_the_old_row() {
    let explained =
        |model| drift(&moved(Scope::Everywhere), &reviewer(), "claude", Some(model), None).unwrap().explained;
    assert!(explained("opus"));
    assert!(!explained("haiku"));
}
