//! Every failure is spoken and shown with what to do next, and the request is kept.

use super::dialogue::{spoken, typed};

#[test]
fn every_failure_is_explained_and_the_room_takes_the_next_request() {
    for (kind, said, shown) in [
        ("NotInstalled", "Claude isn't installed", "install-claude"),
        ("SignedOut", "Claude is signed out", "claude login"),
        ("RateLimited", "Claude is rate limited", "switch to another agent"),
        ("OutOfCredit", "Claude's account has run out of credit", "its own words"),
        ("Blocked", "One of Claude's hooks stopped that. Its reason: its own words", ""),
        ("Incomplete", "Claude's answer is incomplete", "its own words"),
        ("TimedOut", "Claude timed out", "try again"),
        ("Crashed", "Claude crashed", "its own words"),
        ("Other", "Claude failed", "its own words"),
    ] {
        typed(&format!(
            "> run the tests
             < fails {kind}
             = error {said}…{shown}
             = say {said}
             = idle
             > update the readme
             = prompt claude: update the readme"
        ));
    }
}

#[test]
fn a_limit_is_said_with_the_time_that_it_lasts() {
    for (seconds, time) in [(40, "40 seconds"), (5_400, "90 minutes"), (17_900, "5 hours"), (259_100, "3 days")] {
        typed(&format!(
            "> run the tests
             < is-limited-for {seconds}
             = say Claude has reached its limit, which ends in {time}."
        ));
    }
}

#[test]
fn an_answer_that_broke_off_is_taken_back() {
    spoken(
        ">> is the folder needed
         < writes I looked.
         < runs ls
         < writes \\n\\nNothing uses that folder at all. You can delete it. It is safe to
         < breaks-off-at 9
         < answers \\n\\nDo not delete the folder.
         listen
         = answer claude: I looked.\\n\\nDo not delete the folder.
         = say That was cut off, so disregard it.
         = say Do not delete the folder.
         ! say You can delete it
         ! say It is safe",
    );
}

#[test]
fn go_on_tries_a_failed_request_again_and_only_then_the_queue() {
    typed(
        "> run the tests
         > update the readme
         < fails Crashed
         = say One request is queued.
         = idle
         ! prompt
         > go on
         = prompt claude: run the tests
         < answers Done.
         = prompt claude: update the readme",
    );
}

#[test]
fn an_unavailable_agent_brings_an_offer_of_the_default_and_keeps_the_request() {
    for kind in ["fails NotInstalled", "fails SignedOut", "fails RateLimited", "retries RateLimited"] {
        typed(&format!(
            "> ask Codex to review the parser
             < {kind}
             = error Codex
             = question Fallback…Claude instead?
             ! idle
             > maybe
             = question Fallback
             ! resolved
             > 네
             = resolved yes
             = prompt claude: review the parser"
        ));
    }
}

#[test]
fn declining_the_offer_sends_nothing() {
    typed(
        "> ask Codex to review the parser
         < fails SignedOut
         > no
         = idle
         ! prompt
         > go on
         = prompt codex: review the parser",
    );
}

#[test]
fn naming_another_agent_answers_the_offer() {
    typed(
        "> ask Codex to review the parser
         < fails SignedOut
         > switch to Gemini
         = resolved withdrawn
         = prompt gemini: review the parser",
    );
}

#[test]
fn accepting_the_offer_ends_a_sticky_route_that_cannot_work() {
    typed(
        "> switch to Codex and review the parser
         < fails SignedOut
         > yes
         < answers Fine.
         > review the lexer
         = prompt claude: review the lexer",
    );
}

#[test]
fn retries_are_announced_once() {
    typed(
        "> run the tests
         < retries RateLimited
         = say Claude is rate limited, and is trying again.
         < retries RateLimited
         ! say
         < answers They pass.
         = say They pass.",
    );
}

#[test]
fn small_talk_has_the_shorter_timeout_until_a_tool_is_used() {
    typed("> hello\nwait 91\n= cancel claude\n= error Claude timed out…`chat`\n= idle");
    typed("> hello\n< runs git status\nwait 91\n! cancel");
}

#[test]
fn an_agent_that_edits_unasked_is_pointed_out_once() {
    typed(
        "> switch to Aider and fix the typo
         = say Note that Aider edits files without asking
         < answers Fixed.
         > fix the other typo
         ! say",
    );
}
