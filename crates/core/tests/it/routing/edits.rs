use sayso_core::routing::{Edit, Scope};

use super::*;

fn base() -> Value {
    json!({ "agents": { "reviewer": "reflect" } })
}

fn written(file: Value, edits: &[Edit]) -> Value {
    let write = |file, edit| serde_json::from_str(&table(file).edited(edit).unwrap().to_text().unwrap()).unwrap();
    edits.iter().fold(file, write)
}

fn keep(phase: &str) -> Edit {
    Edit::Keep { row: Some(reviewer()), phase: phase.into() }
}

fn change(to: &str, scope: Scope) -> Edit {
    Edit::Change { row: reviewer(), to: to.into(), scope }
}

#[test]
fn keep_confirms_the_row_and_its_phase_for_every_project() {
    let file = written(base(), &[keep("reflect")]);
    let confirmed = json!({ "agents": { "reviewer": "reflect" }, "phases": { "reflect": "reflect" } });
    assert_eq!(file, json!({ "agents": { "reviewer": "reflect" }, "confirmed": confirmed }));
    let elsewhere = table(file).in_repository(None);
    assert!(elsewhere.row(&reviewer()).unwrap().decided && elsewhere.phase_decided("reflect"));
}

#[test]
fn keeping_a_declared_phase_confirms_only_the_phase() {
    let file = written(json!({}), &[Edit::Keep { row: None, phase: "verify".into() }]);
    assert_eq!(file, json!({ "confirmed": { "phases": { "verify": "verify" } } }));
}

#[test]
fn keep_creates_a_missing_row_and_mends_a_broken_one() {
    for file in [json!({}), json!({ "agents": { "reviewer": "nonsense" } })] {
        assert_eq!(row(&table(written(file, &[keep("judge")])), &reviewer()), Some(("judge".into(), true)));
    }
}

#[test]
fn a_late_keep_does_not_undo_a_change_made_meanwhile() {
    let file = written(base(), &[change("judge", Scope::Everywhere), keep("reflect")]);
    assert!(!table(file.clone()).phase_decided("reflect"));
    assert_eq!(row(&table(file), &reviewer()), Some(("judge".into(), true)));
}

#[test]
fn everywhere_changes_the_row_and_records_from_and_to() {
    let expected = json!({
        "agents": { "reviewer": "judge" },
        "changed": { "agents": { "reviewer": { "from": "reflect", "to": "judge" } } },
        "confirmed": { "agents": { "reviewer": "judge" } },
    });
    assert_eq!(written(base(), &[change("judge", Scope::Everywhere)]), expected);
}

#[test]
fn from_stays_the_first_value_until_the_row_returns_to_it() {
    let edits = ["judge", "plan", "reflect"].map(|to| change(to, Scope::Everywhere));
    assert_eq!(
        written(base(), &edits[..2])["changed"]["agents"]["reviewer"],
        json!({ "from": "reflect", "to": "plan" })
    );
    assert_eq!(written(base(), &edits)["changed"]["agents"], json!({}));
}

#[test]
fn this_project_writes_a_project_row_and_confirms_the_base_row() {
    let expected = json!({
        "agents": { "reviewer": "reflect" },
        "projects": { REPO: { "agents": { "reviewer": "judge" } } },
        "confirmed": { "agents": { "reviewer": "reflect" } },
    });
    assert_eq!(written(base(), &[change("judge", Scope::Project)]), expected);
}

#[test]
fn either_scope_applies_at_once_even_over_this_projects_own_row() {
    for scope in [Scope::Everywhere, Scope::Project] {
        let table = table(base()).after(&change("apply", Scope::Project)).after(&change("judge", scope));
        assert_eq!(row(&table, &reviewer()), Some(("judge".into(), true)));
    }
}

#[test]
fn with_no_remote_there_is_no_this_project_only() {
    let table = Table::default();
    assert!(!table.has_repo_key());
    assert!(table.edited(&change("judge", Scope::Project)).unwrap_err().to_string().contains("no origin remote"));
}

#[test]
fn an_edit_that_makes_no_sense_is_refused_with_its_cause() {
    let blank = Edit::Keep { row: Some(RowKey::skill(" ")), phase: "plan".into() };
    for (file, edit, named) in [
        (base(), change("ponder", Scope::Everywhere), "The phases are plan, reflect"),
        (base(), blank, "not blank"),
        (base(), Edit::Forget("reviewr".into()), "nothing has been decided"),
        (json!({ "confirmed": { "agents": ["mine"] } }), keep("plan"), "confirmed.agents must be an object"),
    ] {
        let table = table(file);
        assert!(table.edited(&edit).unwrap_err().to_string().contains(named), "{edit:?}");
        assert_eq!(table.after(&edit), table);
    }
}

#[test]
fn forget_takes_back_one_name_every_project_row_or_everything() {
    let tester = RowKey::specialist("tester");
    let decided = [
        change("judge", Scope::Everywhere),
        change("apply", Scope::Project),
        Edit::Keep { row: Some(tester.clone()), phase: "verify".into() },
    ];
    let forgetting = |what: &str| written(written(starter(), &decided), &[Edit::Forget(what.into())]);

    let one = table(forgetting("reviewer"));
    assert_eq!(row(&one, &reviewer()), Some(("reflect".into(), false)));
    assert_eq!(row(&one, &tester), Some(("verify".into(), true)));
    assert!(!table(forgetting("verify")).phase_decided("verify"));
    assert_eq!(row(&table(forgetting("projects")), &reviewer()), Some(("judge".into(), true)));
    assert_eq!(forgetting("all"), starter());
}

#[test]
fn forget_leaves_a_row_that_was_edited_by_hand_since() {
    let mut file = written(base(), &[change("judge", Scope::Everywhere)]);
    file["agents"]["reviewer"] = "apply".into();
    assert_eq!(written(file, &[Edit::Forget("reviewer".into())])["agents"]["reviewer"], "apply");
}

#[test]
fn unknown_keys_and_the_order_of_keys_outlive_a_write() {
    let before = r#"{"z":{"b":1.5,"a":[null,"한"]},"confirmed":{"agents":{"m":"plan","x":"plan","y":"plan","b":"plan"}},"agents":{"reviewer":"reflect","a":"plan"},"$schema":"s"}"#;
    let after = r#"{"z":{"b":1.5,"a":[null,"한"]},"confirmed":{"agents":{"x":"plan","y":"plan","b":"plan","reviewer":"judge"}},"agents":{"reviewer":"judge","a":"plan"},"$schema":"s","changed":{"agents":{"reviewer":{"from":"reflect","to":"judge"}}}}"#;
    let edits = [Edit::Forget("m".into()), change("judge", Scope::Everywhere)];
    assert_eq!(written(serde_json::from_str(before).unwrap(), &edits).to_string(), after);
}
