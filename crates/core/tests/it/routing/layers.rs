use sayso_core::routing::{Edit, Scope, show, show_pending};

use super::*;

#[test]
fn the_eleven_phases_are_built_in() {
    let table = table(json!({}));
    let routes: Vec<_> = table.phases().iter().map(|phase| format!("{phase}: {}", runs(&table, phase))).collect();
    let expected = [
        "plan: opus xhigh",
        "reflect: opus high",
        "orchestrate: opus medium",
        "escalate: opus max",
        "judge: opus xhigh",
        "implement: sonnet medium",
        "write: sonnet high",
        "verify: sonnet xhigh",
        "explore: sonnet medium",
        "apply: sonnet low",
        "mechanical: haiku low",
    ];
    assert_eq!(routes, expected);
}

#[test]
fn the_first_file_has_undecided_rows_for_the_roster_and_for_claude_codes_own() {
    let table = Table::default();
    let names: Vec<_> = table.pending().into_iter().map(|key| key.name).collect();
    assert_eq!(names.join(" "), "Explore Plan architect debugger developer devops explorer reviewer tester writer");
    assert_eq!(runs(&table, &table.row(&reviewer()).unwrap().phase), "opus high");
    assert_eq!(table.problems(), [""; 0]);
    assert_eq!(Document::starter().to_text().unwrap(), STARTER);
}

#[test]
fn rows_come_from_the_file_alone_so_a_deleted_one_stays_deleted() {
    assert_eq!(table(json!({ "agents": {} })).row(&reviewer()), None);
}

#[test]
fn a_skill_and_a_specialist_of_one_name_have_a_row_each() {
    let table = table(json!({ "agents": { "deploy": "plan" }, "skills": { "deploy": "verify" } }));
    assert_eq!(table.row(&RowKey::specialist("deploy")).unwrap().phase, "plan");
    assert_eq!(table.row(&RowKey::skill("deploy")).unwrap().phase, "verify");
}

#[test]
fn later_layers_win_and_a_project_or_machine_row_is_decided() {
    let file =
        json!({ "agents": { "reviewer": "reflect" }, "projects": { REPO: { "agents": { "reviewer": "judge" } } } });
    let here = table(file.clone());
    assert_eq!(
        row(&here.in_repository(Some("example.com/other".into())), &reviewer()),
        Some(("reflect".into(), false))
    );
    assert_eq!(row(&here.in_repository(None), &reviewer()), Some(("reflect".into(), false)));
    assert_eq!(row(&here, &reviewer()), Some(("judge".into(), true)));
    let machine = layered(file, json!({ "agents": { "reviewer": "apply" } }));
    assert_eq!(row(&machine, &reviewer()), Some(("apply".into(), true)));
}

#[test]
fn a_later_layer_can_remove_a_row() {
    assert_eq!(layered(starter(), json!({ "agents": { "reviewer": false } })).row(&reviewer()), None);
    let file = json!({ "agents": { "reviewer": "plan" }, "projects": { REPO: { "agents": { "reviewer": null } } } });
    assert_eq!(table(file).row(&reviewer()), None);
}

#[test]
fn phases_merge_first_and_rows_are_checked_against_the_result() {
    let file = json!({ "agents": { "reviewer": "audit", "tester": "nonsense" } });
    let table = layered(file, json!({ "phases": { "audit": { "model": "haiku", "effort": "max" } } }));
    assert_eq!(runs(&table, &table.row(&reviewer()).unwrap().phase), "haiku max");
    assert!(table.phase_decided("audit"));
    assert_eq!(table.row(&RowKey::specialist("tester")), None);
    assert!(matches!(table.problems(), [only] if only.starts_with("routing.json: agents.tester is ignored")));
}

#[test]
fn a_phase_keeps_what_a_later_layer_leaves_out() {
    let file = json!({ "phases": { "plan": { "tier": "cheap" } } });
    assert_eq!(runs(&table(file.clone()), "plan"), "haiku xhigh");
    assert_eq!(runs(&layered(file, json!({ "phases": { "plan": { "effort": "low" } } })), "plan"), "haiku low");
}

#[test]
fn an_invalid_phase_falls_back_by_name_and_is_reported() {
    for bad in [
        json!({ "tier": "huge", "effort": "low" }),
        json!({ "tier": "cheap", "effort": "heroic" }),
        json!({ "tier": "cheap", "model": "haiku" }),
        json!({ "model": "" }),
        json!({ "effort": 3 }),
        json!({}),
        json!("cheap"),
        json!(null),
    ] {
        let table =
            table(json!({ "phases": { "plan": bad, "write": { "tier": "cheap" } }, "agents": { "a": "plan" } }));
        assert_eq!([runs(&table, "plan"), runs(&table, "write")], ["opus xhigh", "haiku high"], "{bad}");
        assert!(table.row(&RowKey::specialist("a")).is_some());
        assert!(matches!(table.problems(), [only] if only.contains("phases.plan")), "{bad}");
    }
}

#[test]
fn a_bad_project_entry_leaves_the_row_below_it() {
    for bad in [json!(7), json!({ "agents": [] }), json!({ "agents": { "reviewer": "nonsense" } })] {
        let table = table(json!({ "agents": { "reviewer": "plan" }, "projects": { REPO: bad } }));
        assert_eq!(row(&table, &reviewer()), Some(("plan".into(), false)));
        assert_eq!(table.problems().len(), 1);
    }
}

#[test]
fn a_file_of_the_wrong_outline_is_refused_by_name() {
    for (text, named) in [
        ("", "line 1"),
        ("{\n\"ask\": true,\n}", "line 3"),
        ("[]", "object"),
        (r#"{"agents": []}"#, "\"agents\""),
        (r#"{"ask": "no"}"#, "true or false"),
        (r#"{"forbidden_models": "fable"}"#, "list of names"),
        (&"[".repeat(60_000), "not valid JSON"),
    ] {
        let error = Document::parse(text).unwrap_err().to_string();
        assert!(error.contains(named), "{error}");
    }
}

#[test]
fn a_row_edited_by_hand_is_asked_about_again() {
    let with =
        |phase| table(json!({ "agents": { "reviewer": phase }, "confirmed": { "agents": { "reviewer": "plan" } } }));
    assert_eq!(with("plan").pending(), []);
    assert_eq!(with("judge").pending(), [reviewer()]);
}

#[test]
fn nothing_is_asked_with_ask_false_with_routing_off_or_while_the_file_is_unreadable() {
    assert!(Table::default().may_ask());
    assert!(!table(json!({ "ask": false })).may_ask());
    assert!(!layered(json!({ "ask": false }), json!({ "ask": true })).may_ask());
    assert!(!layered(json!({ "ask": true }), json!({ "ask": false })).may_ask());
    assert!(!table(json!({ "enabled": false })).may_ask());
    assert!(!Table::default().while_unreadable().after(&Edit::Ask(true)).may_ask());
}

#[test]
fn pending_lists_what_was_put_off_first() {
    let file =
        json!({ "agents": { "a": "plan", "b": "write", "c": "apply" }, "confirmed": { "agents": { "c": "apply" } } });
    let put_off = ["b", "c", "new"].map(RowKey::specialist);
    insta::assert_snapshot!(show_pending(&table(file), &put_off), @r"
    Rows not yet decided
      specialist b    write   put off in this run
      specialist new  no row  put off in this run
      specialist a    plan
    Phases not yet confirmed: plan, reflect, orchestrate, escalate, judge, implement, write, verify, explore, apply, mechanical
    ");
}

#[test]
fn show_says_where_each_row_stands() {
    let change = |name, scope| Edit::Change { row: RowKey::specialist(name), to: "judge".into(), scope };
    let table = layered(starter(), json!({ "skills": { "deploy": "apply" } }))
        .after(&change("reviewer", Scope::Everywhere))
        .after(&change("tester", Scope::Project))
        .after(&Edit::Keep { row: Some(RowKey::specialist("writer")), phase: "write".into() });
    let lines: Vec<_> = show(&table).lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect();
    for expected in [
        "This project: example.com/team/app",
        "write tier work high confirmed Prose and careful edits",
        "cheap haiku, sonnet; codex: luna, mini; gemini: flash-lite, flash",
        "skill deploy apply this machine",
        "specialist reviewer judge changed from reflect",
        "specialist tester judge this project",
        "specialist writer write confirmed",
        "specialist developer implement pending",
    ] {
        assert!(lines.iter().any(|line| line == expected), "{expected} is not in {lines:#?}");
    }
}
