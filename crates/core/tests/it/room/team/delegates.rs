//! Work that the runtime table sends to another agent, inside a team and outside one.

use sayso_core::dispatch::Gate;
use sayso_core::input::Input;
use sayso_core::memory::Memory;
use sayso_core::room::{Front, Setup};
use sayso_core::routing::{Document, Machine, Table};
use sayso_core::team::Setback;
use serde_json::json;

use super::ready;
use crate::room::dialogue::{play, with};
use crate::room::stage::{Stage, TEXT, setup};

const FRAMED: &str = "> /team write a deploy script\n< answers A design.";

pub fn delegating(edits: bool) -> Stage {
    let mut stage = ready(Setup { task_timeout: None, ..setup(TEXT) });
    let machine = json!({ "delegate": true, "delegate_edits": edits }).as_object().unwrap().clone();
    stage.host.table = Table::new(Document::starter(), None, Machine(machine));
    stage.reload_routing();
    stage
}

fn returns(old: &str, new: &str) -> String {
    format!(r"< answers I changed the cart.\n```diff\n--- {old}\n+++ {new}\n@@ -1 +1 @@\n-old\n+new\n```")
}

fn good_diff() -> String {
    returns("a/cart.rs", "b/cart.rs")
}

#[test]
fn nothing_is_delegated_until_the_user_turns_it_on() {
    play(&mut ready(setup(TEXT)), &format!("{FRAMED}\n= prompt claude: You are the developer\n! open codex"));
    play(&mut ready(setup(TEXT)), "> write a deploy script\n= prompt claude: write\n! open codex");
}

#[test]
fn codex_returns_a_diff_from_its_sandbox_and_claude_verifies_it() {
    let script = format!(
        r"{FRAMED}
        = event Route…codex…developer…medium
        = prompt codex (read-only): You are the developer…unified diff
        < answers QUESTION: Which host?
        < answers Staging.
        {}
        = apply --- a/cart.rs\n+++ b/cart.rs\n@@ -1,1 +1,1 @@\n-old\n+new\n
        = board developer verifier result: I changed the cart.\n\nIts diff is applied, to cart.rs.
        = prompt claude (read-only): You are the verifier
        < answers VERDICT: FAIL
        = prompt codex (read-only)",
        good_diff()
    );
    play(&mut delegating(false), &script);
}

#[test]
fn a_setting_lets_it_edit_directly() {
    let script =
        format!("{FRAMED}\n= prompt codex: \n! prompt…unified diff\n< answers Done.\n= prompt claude (read-only)");
    play(&mut delegating(true), &script);
}

#[test]
fn each_failure_is_told_apart_and_falls_back_once() {
    let failures = [
        ("< fails SignedOut".to_owned(), "Codex is unavailable"),
        ("< fails Crashed".to_owned(), "Codex is unavailable"),
        ("wait 901".to_owned(), "Codex timed out"),
        ("< fails RateLimited".to_owned(), "Codex is out of quota"),
        ("< retries RateLimited".to_owned(), "Codex is out of quota"),
        ("< answers I have done it.".to_owned(), "Codex returned no diff"),
        (good_diff(), "Codex's diff doesn't apply"),
        (returns("/dev/null", "b/../outside"), "Codex's diff touches a file that it may not"),
        (returns("a/.git/config", "b/.git/config"), "Codex's diff touches a file that it may not"),
    ];
    for (failure, said) in failures {
        let fallback = format!("{failure}\n= close codex\n= say {said}, so Claude takes over.");
        let mut stage = delegating(false);
        stage.host.tree.applies = Err(Setback::DoesNotApply("cart.rs:1".into()));
        play(&mut stage, &format!("> write a deploy script\n{fallback}"));
        play(&mut stage, "= prompt claude: write a deploy script\n< answers Done.\n= idle");
        play(
            &mut stage,
            &format!(
                "{FRAMED}\n{fallback}\n= prompt claude: …You are the developer…{said}
                < answers Done.\n< answers FAIL\n= prompt claude:
                < fails RateLimited\n= board sayso * ending: developer_failed\n! prompt
                > go on\n= prompt claude:\n! open codex"
            ),
        );
    }
}

#[test]
fn a_diff_that_deletes_or_touches_agent_settings_needs_leave() {
    let settings = returns("/dev/null", "b/.claude/settings.json");
    play(&mut delegating(false), &format!("{FRAMED}\n{settings}\n= question Permission…+new\n! apply\n> yes\n= apply"));
    let deletion = returns("a/cart.rs", "/dev/null");
    let script = format!("{FRAMED}\n{deletion}\n= question…[confirm no]\n> no\n= prompt claude:\n! apply");
    play(&mut delegating(false), &script);
}

#[test]
fn a_diff_that_undo_could_not_take_back_needs_leave() {
    for (answer, outcome) in [("yes", "= apply"), ("no", "= prompt claude:\n! apply")] {
        let mut stage = delegating(false);
        stage.host.tree.unkept = vec!["cart.rs".into()];
        let asked = "= question Permission…Codex…No diff would show that for cart.rs…[yes no]…+new\n! apply";
        play(&mut stage, &format!("{FRAMED}\n{}\n{asked}\n> {answer}\n{outcome}", good_diff()));
    }
}

#[test]
fn a_diff_that_comes_with_a_question_is_never_applied() {
    let unsure = format!(r"{}\nQUESTION: Is it the right cart?", good_diff());
    let script = format!(
        "{FRAMED}\n{unsure}
        = board developer architect question: …the right cart?
        = prompt claude (read-only): …the right cart?
        ! apply
        < answers It is.
        = prompt codex (read-only): …it was not applied…It is.
        {}\n= apply",
        good_diff()
    );
    play(&mut delegating(false), &script);

    let fallback = format!("{unsure}\n= say Codex wasn't sure how to do it, so Claude takes over.\n! apply");
    play(&mut delegating(false), &format!("> write a deploy script\n{fallback}"));
    let all_questions = "< answers QUESTION: Which?\n< answers That.\n".repeat(8);
    play(&mut delegating(false), &format!("{FRAMED}\n{all_questions}{fallback}"));
}

#[test]
fn a_task_outside_a_team_is_delegated_with_no_board() {
    let script = format!(
        "> fix the typo in the deploy script, with the key sk-abcdefghijklmnop1234
        = say Codex is taking that one
        = event Route…codex…low
        = prompt codex (read-only): fix the typo…[redacted]…unified diff
        {}
        = apply
        = answer codex: I changed the cart.
        = idle
        ! board
        > why?
        = prompt claude: [Handoff from Codex…cart.rs
        < ends
        > write a deploy script
        > stop
        = cancel codex
        = idle
        ! board",
        good_diff()
    );
    play(&mut delegating(false), &script);
}

#[test]
fn a_question_or_a_named_agent_is_not_delegated() {
    let mut gated = Stage::new(Setup { gate: Gate::Learn, ..setup(Front::Headless) }, Memory::default());
    gated.give(Input::Dispatch { task: None, news: delegating(false).host.news() });
    play(&mut gated, "> /phase verify why does the deploy fail?\n= model sonnet xhigh\n= prompt claude");
    play(&mut delegating(false), "> why does the deploy fail?\n= prompt claude: why");
    play(&mut delegating(false), "> ask Claude to write a deploy script\n= prompt claude: write");
    play(&mut delegating(false), "> ask Codex to write a deploy script\n= prompt codex: write");
}

#[test]
fn a_task_with_no_row_runs_on_the_model_of_its_complexity_and_so_do_its_follow_ups() {
    let script =
        "> fix the typo on the cake\n> go on anyway\n= model haiku\n< answers Done.\n> try again\n= model haiku";
    with(Setup { gate: Gate::Learn, ..setup(TEXT) }, script);
}
