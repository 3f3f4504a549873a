//! The runtime table, and the rule about who verifies.

use sayso_core::agent::Profile;
use sayso_core::routing::{Duty, Refusal, Route, Table, Terms, Want, Work, resolve, show};
use serde_json::json;

use super::{brief, layered, offer, starter, table};
use crate::table::check;

const BOTH: &[&str] = &["claude", "codex"];

fn delegating() -> Table {
    layered(starter(), json!({ "delegate": true }))
}

fn route(table: &Table, installed: &[&str], want: Want) -> Result<Route, Refusal> {
    let profile =
        |name: &str| Profile { name: name.into(), installed: installed.contains(&name), ..Profile::default() };
    let agents = ["claude", "codex", "gemini"].map(profile);
    let offered = offer(if want.agent == "claude" { &["haiku", "sonnet", "opus"] } else { &["gpt"] });
    resolve(table, &Want { offered: &offered, work: Work { agents: &agents, ..want.work }, ..want })
}

fn task<'a>(agent: &'a str, task: &'a str) -> Want<'a> {
    Want { agent, work: Work { task: Some(task), ..Work::default() }, ..Want::default() }
}

#[test]
fn whole_words_show_a_tasks_nature() {
    let rows = [
        ("Deploy the site to staging", "codex"),
        ("mend the CI pipelines", "codex"),
        ("write a bash script that rotates logs", "codex"),
        ("click through checkout in a browser", "codex"),
        ("스테이징에 배포해줘", "codex"),
        ("docker로 띄워줘", "codex"),
        ("refactor the deploy script", "claude"),
        ("review the Dockerfile", "claude"),
        ("record the decision about precision", "claude"),
        ("add a description to the subscription", "claude"),
        ("drop the deploy_key field", "claude"),
        ("prune the runtime's shellfish", "claude"),
        ("", "claude"),
    ];
    let table = delegating();
    check(rows, |words| route(&table, BOTH, task("claude", words)).unwrap().agent);
}

#[test]
fn complexity_picks_claudes_model_and_codexs_effort() {
    let long = "change the label and ".repeat(25) + "fix a typo";
    let rows = [
        (("claude", "fix the typo in the footer"), "haiku own"),
        (("claude", "add a logout button"), "sonnet own"),
        (("claude", "a simple migration of the orders"), "own own"),
        (("claude", long.as_str()), "own own"),
        (("codex", "오타 고쳐줘"), "own low"),
        (("codex", "add a logout button"), "own medium"),
        (("codex", "find the race conditions in the uploader"), "own high"),
        (("gemini", "fix the typo"), "own own"),
    ];
    check(rows, |(agent, words)| brief(route(&Table::default(), &[agent], task(agent, words)).unwrap()));
}

#[test]
fn a_named_model_and_a_row_come_first() {
    let table = delegating();
    let on = |want| brief(route(&table, BOTH, want).unwrap());
    assert_eq!(on(Want { phase: Some("plan"), ..task("claude", "fix the typo") }), "opus xhigh");
    assert_eq!(on(Want { named_model: Some("opus"), ..task("claude", "deploy the typo fix") }), "opus own");
}

#[test]
fn only_this_machine_turns_delegation_on() {
    let deploy = task("claude", "deploy it");
    let placed = |table: &Table, installed, want| route(table, installed, want).map(|it| (it.agent, it.terms)).unwrap();
    let stays = ("claude".to_owned(), Terms::Edits);
    assert_eq!(placed(&Table::default(), BOTH, deploy), stays);
    assert_eq!(placed(&table(json!({ "delegate": true })), BOTH, deploy), stays);
    assert_eq!(placed(&layered(json!({ "enabled": false }), json!({ "delegate": true })), BOTH, deploy), stays);
    assert_eq!(placed(&delegating(), &["claude"], deploy), stays);
    assert_eq!(placed(&delegating(), BOTH, Want { work: Work { is_placed: true, ..deploy.work }, ..deploy }), stays);

    assert_eq!(placed(&delegating(), BOTH, deploy), ("codex".into(), Terms::Delegate { edits: false }));
    let editing = layered(starter(), json!({ "delegate": true, "delegate_edits": true }));
    assert_eq!(placed(&editing, BOTH, deploy), ("codex".into(), Terms::Delegate { edits: true }));
    let reasons = route(&Table::default(), BOTH, deploy).unwrap().reasons.join(" ");
    assert!(reasons.contains("nature is deploy (\"deploy\")") && reasons.contains("delegation is off"), "{reasons}");
}

#[test]
fn nothing_that_a_caller_asks_for_changes_who_verifies() {
    let file = json!({ "enabled": false, "natures": { "quality": { "agent": "codex" } } });
    for table in [delegating(), layered(file, json!({ "delegate": true }))] {
        let verifier = |installed, agent| {
            let work = Work { duty: Duty::Verify, task: Some("verify it"), is_placed: true, ..Work::default() };
            let want = Want { agent, named_model: Some("gpt"), work, ..Want::default() };
            route(&table, installed, want).map(|route| (route.agent, route.terms, route.model))
        };
        assert_eq!(verifier(BOTH, "codex"), Ok(("claude".into(), Terms::Independent, None)));
        assert_eq!(verifier(BOTH, "claude"), Ok(("claude".into(), Terms::Independent, None)));
        assert_eq!(verifier(&["codex", "gemini"], "gemini"), Ok(("gemini".into(), Terms::Independent, None)));
        assert_eq!(verifier(&["codex"], "claude"), Err(Refusal::NoVerifier));
    }
}

#[test]
fn the_architect_keeps_the_users_own_model_and_takes_its_rows_effort() {
    let work = Work { duty: Duty::Frame, task: Some("deploy the typo fix"), ..Work::default() };
    let want = Want { agent: "claude", own_model: Some("sonnet"), phase: Some("plan"), work, ..Want::default() };
    let route = route(&delegating(), BOTH, want).unwrap();
    assert_eq!((route.agent.as_str(), route.terms), ("claude", Terms::ReadOnly));
    assert_eq!(brief(route), "own xhigh");
}

#[test]
fn the_users_entries_win_and_a_bad_one_costs_only_itself() {
    let file = json!({
        "natures": { "looks": { "agent": "Gemini", "words": ["dark mode"] }, "deploy": null, "odd": { "words": "x" }, "shell": 3 },
        "complexity": { "low": { "agents": { "claude": { "effort": "low" } } }, "huge": {}, "high": { "words": 1 } },
    });
    let table = layered(file, json!({ "delegate": true }));
    let on = |words| route(&table, &["claude", "codex", "gemini"], task("claude", words)).unwrap();
    assert_eq!(on("review the dark mode").agent, "gemini");
    assert_eq!(on("deploy it").agent, "claude");
    assert_eq!(on("mend the script").agent, "codex");
    assert_eq!(brief(on("fix the typo")), "own low");
    assert_eq!(table.problems().len(), 4, "{:?}", table.problems());
    let shown = show(&table);
    assert!(shown.contains("Delegation: on") && shown.contains("dark mode") && shown.contains("codex: high effort"));
}
