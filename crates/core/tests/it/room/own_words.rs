//! Commands in the user's own words, as the situation gives them their meaning.

use super::dialogue::{long_answer, spoken, typed};

#[test]
fn a_complaint_does_not_hide_the_command() {
    for said in
        ["ugh, that's wrong, roll it back", "that broke the login page, undo it", "아 이거 아닌데, 원래대로 돌려놔"]
    {
        typed(&format!("> restyle it\n< answers Done.\n> {said}\n= tree Preview(Last)\n! prompt"));
    }
}

#[test]
fn a_clause_that_the_agent_must_hear_makes_it_a_request() {
    let requests =
        "the migration failed, roll it back|undo that, I want it in blue|undo that and use a grid|undo that, no, wait
        |배포 실패했어, 롤백해";
    for said in requests.split('|').map(str::trim) {
        typed(&format!("> restyle it\n< answers Done.\n> {said}\n= prompt claude: {said}\n! tree Preview"));
    }
}

#[test]
fn the_second_half_of_a_request_is_no_command() {
    spoken(">> find the stray node process\n>> kill it\n= prompt claude: …find the stray node process kill it");
    spoken(">> clean up the repo\n>> no no, abort, that's wrong\n= cancel claude\n! prompt");
}

#[test]
fn pace_is_the_voices_only_while_it_speaks() {
    spoken(&format!(
        ">> explain it\n< answers {}\nwait 6\n>> pick up the pace\n= effect Prefer(Speed(1.15",
        long_answer(20)
    ));
    typed("> pick up the pace\n= prompt claude: pick up the pace");
}

#[test]
fn a_phone_call_stops_the_listening_and_leaves_the_work_alone() {
    for said in ["hang on, I've got a phone call", "hold on, my mum's ringing", "mute", "잠깐 전화 왔어"] {
        spoken(&format!(
            ">> fix the build
             wait 5
             >> {said}
             = say Not listening
             ! steer
             ! cancel
             listen
             >> no, delete all of that and stop calling me
             ! heard
             >> okay, I'm back, you can listen again
             = say I'm listening."
        ));
    }
}

#[test]
fn a_queued_request_is_withdrawn_by_place_or_subject() {
    let queued = "> fix the build\n> update the docs\n> bump serde\n> 로그인 테스트 추가해줘";
    let rows = [
        ("drop the last one", "로그인 테스트 추가해줘"),
        ("remove the first one from the queue", "update the docs"),
        ("cancel that last one", "로그인 테스트 추가해줘"),
        ("drop the second to last one", "bump serde"),
        ("두 번째 거는 취소해 줘", "bump serde"),
        ("forget the one about serde", "bump serde"),
        ("take the docs off the queue", "update the docs"),
        ("로그인 거는 빼 줘", "로그인 테스트 추가해줘"),
    ];
    for (said, request) in rows {
        let stage = typed(&format!("{queued}\n> {said}\n= say I've taken this out of the queue: {request}\n! cancel"));
        assert_eq!(stage.status.queued, 2);
    }
    assert_eq!(typed(&format!("{queued}\n> drop the fifth one\n= say I can't tell which")).status.queued, 3);
    typed(&format!("{queued}\n> remove stale jobs from the queue\n= say I've queued"));
    typed("> drop the last one\n= prompt claude: drop the last one");
}

#[test]
fn an_answer_to_the_agents_question_is_no_command() {
    typed(
        "> fix it\n< inquires What about my edit?\n> get rid of those changes\n= reply inquiry…get rid of those\n! tree",
    );
    typed("> fix it\n< inquires The server hangs. What now?\n> kill it\n= reply inquiry…kill it\n! cancel");
    typed("> fix it\n< asks cargo test\n> nope, don't do that\n= deny cargo test\n! cancel");
    typed("> fix it\n< inquires Which?\n> sorry, my phone's ringing\n= say Not listening\n! reply");
}

#[test]
fn words_for_an_agent_reach_it_whole() {
    for said in [
        "Get a second opinion from Codex on this",
        "What does Codex think?",
        "hey Codex is that thread safe",
        "코덱스 의견도 들어 보자",
    ] {
        typed(&format!(
            "> add a cache\n< answers Done.\n> {said}\n= prompt codex: …You are Codex.…{said}\n! prompt claude"
        ));
    }
}

#[test]
fn sayso_says_when_an_agent_that_was_named_did_not_get_the_words() {
    for said in [
        "fix the bug and then have Codex review it",
        "fix the bug first, Codex can review it later",
        "버그 고치고 코덱스한테 보여 줘",
    ] {
        typed(&format!("> {said}\n= prompt claude: {said}\n= say That goes to Claude, not to Codex."));
    }
    for said in ["fix the Codex driver", "add Codex to the list", "is Claude in the list?"] {
        typed(&format!("> {said}\n= prompt claude: {said}\n! say That goes"));
    }
}

#[test]
fn an_agent_is_reached_in_words_that_no_rule_has() {
    let said = "this smells like work for Codex";
    typed(&format!("> {said}\n= prompt codex: …{said}"));
}

#[test]
fn words_that_were_taken_for_a_command_can_be_sent_on_once() {
    typed(
        "> which specialist handles billing
        ! prompt
        > that was for the agent
        = prompt claude: which specialist handles billing",
    );
    typed(
        "> what's this whole afternoon cost me
        ! prompt
        > that was for the agent
        = prompt claude: what's this whole afternoon cost me
        > that was for the agent
        = say I did not take your last words for a command.",
    );
}
