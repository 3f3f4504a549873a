//! Which agent gets a request, and what it is told on a change.

use super::dialogue::{play, typed};

#[test]
fn ask_is_for_one_turn_and_the_answer_names_an_agent_only_on_a_change() {
    typed(
        "> ask Codex about the failing integration tests
         = prompt codex: …the failing integration tests
         < answers They are flaky. Rerun them.
         = say Codex says: They are flaky.
         = say Rerun them.
         > ask Codex why
         < answers Timing.
         = say Timing.
         > rerun the tests
         = prompt claude: …rerun the tests
         < answers Green.
         = say Claude says: Green.",
    );
}

#[test]
fn a_bare_switch_is_only_acknowledged_and_sticks_until_back_to_default() {
    typed(
        "> switch to Gemini
         = open gemini
         = say Switched to Gemini.
         = idle
         ! prompt
         > fix the build
         = prompt gemini: fix the build
         < answers Done.
         > set the timeout back to default
         = prompt gemini: set the timeout back to default
         < answers Done.
         > back to default
         ! prompt
         > switch to cursor based pagination
         = prompt claude: …switch to cursor based pagination",
    );
}

#[test]
fn names_work_in_hangul_and_by_sound() {
    for (words, label) in [("클로드로 전환", "Claude"), ("헤르메스로 전환", "Hermes"), ("switch to Ada", "Aider")]
    {
        typed(&format!("> {words}\n= say Switched to {label}."));
    }
}

#[test]
fn a_sticky_route_survives_an_interruption_and_a_one_turn_route_does_not() {
    typed("> switch to Codex and fix it\n> stop\n> fix the lexer\n= prompt codex: ");
    typed("> ask Codex to fix it\n> stop\n> fix the lexer\n= prompt claude: ");
    typed("> ask Codex\n= say What shall I ask Codex?\n> stop\n> fix the lexer\n= prompt claude: ");
    typed(
        "> ask Gemini to fix it\n> no, wait, use the other file\n= prompt gemini\n< ends\n> fix the lexer\n= prompt claude: ",
    );
}

#[test]
fn a_switch_to_a_missing_agent_changes_nothing() {
    typed("> 커서로 전환\n= error Cursor isn't installed…install-cursor\n= idle\n> fix it\n= prompt claude");
}

#[test]
fn letting_another_agent_finish_takes_the_work_along() {
    typed(
        "> switch to Codex and port the parser
         < edits src/parser.rs
         > let Claude finish this
         = cancel codex
         = prompt claude: [Handoff from Codex to Claude…src/parser.rs…interrupted…port the parser
         < answers Ported.
         > let Gemini finish this
         = say Switched to Gemini.
         ! prompt",
    );
}

#[test]
fn a_switch_leaves_queued_requests_with_their_agent() {
    typed(
        "> fix the build
         > update the readme
         > switch to Codex
         > review the change
         < ends
         = prompt claude: update the readme
         < ends
         = prompt codex: …review the change",
    );
}

#[test]
fn a_handoff_gives_the_receiver_what_it_missed_and_only_that() {
    let earlier: String =
        (1..=5).map(|number| format!("> look at module {number}\n< answers Module {number} is fine.\n")).collect();
    typed(&format!(
        "{earlier}
         > cache the lookups
         < edits src/cache.rs
         < answers I used an LRU with token=abc123xyz789.
         > ask Codex what it thinks
         = prompt codex: [Handoff from Claude to Codex…module 3…cache the lookups…src/cache.rs…I used an LRU…what it thinks
         ! prompt…module 2
         ! prompt…abc123xyz789
         < answers Prefer a TTL.
         > ask Codex for how long
         ! prompt…Handoff
         < answers A minute.
         > do what it said
         = prompt claude: [Handoff from Codex to Claude…A minute.
         ! prompt…src/cache.rs"
    ));
}

#[test]
fn a_handoff_keeps_to_its_budget() {
    let (request, answer) = ("Explain 모듈 ".repeat(3_000), format!("First. {} Last?", "긴 답변 ".repeat(9_000)));
    let mut stage = typed(&format!("> {request}\n< answers {answer}\n").repeat(5));
    play(&mut stage, "> ask Codex what it thinks\n= prompt codex: …First.…Last?");
    let prompt = stage.log.iter().find(|line| line.starts_with("prompt")).unwrap();
    assert!(prompt.len() < 6_000, "{}", prompt.len());
}

#[test]
fn an_agent_without_history_gets_the_past_as_a_recap() {
    typed(
        "> fix the build
         < answers It builds.
         > ask Aider to add a test
         = recap aider: [Handoff from Claude to Aider…It builds.
         = prompt aider: add a test",
    );
}

#[test]
fn an_idle_agent_is_shut_down_and_resumed_on_demand() {
    typed(
        "> ask Codex to review it
         < answers Fine.
         wait 400
         = close codex
         ! close claude
         > ask Codex to review it again
         = open codex Session(\"codex-session\")",
    );
}

#[test]
fn a_conversation_from_the_agents_own_terminal_is_picked_up() {
    typed(
        "> continue my last Codex conversation
         = open codex Latest
         = idle
         > where were we
         = prompt codex",
    );
}

#[test]
fn a_new_conversation_forgets_the_old_one() {
    typed(
        "> fix the build
         > new conversation
         = say Claude is still working.
         < answers Fixed.
         > new conversation
         = close claude
         = open claude Fresh
         > ask Codex what it thinks
         = prompt codex: what it thinks
         ! recap",
    );
}

#[test]
fn projects_are_switched_by_name() {
    typed("> switch to project Billing\n= effect SwitchProject(\"billing\")\n! idle");
    typed("> switch to project mars\n= error I don't know a project called mars…billing\n= idle");
}
