//! A team, from the request to each way in which it can end.

use sayso_core::agent::{Progress, Usage};
use sayso_core::language::Language;
use sayso_core::room::{Front, Setup};
use sayso_core::team::Exit;

use super::{DEVELOPING, VERIFYING, ready, team};
use crate::room::dialogue::play;
use crate::room::stage::{TEXT, setup};

#[test]
fn a_failed_attempt_goes_back_and_the_next_one_passes() {
    let mut stage = ready(setup(TEXT));
    stage.host.tree.exit = Some(Exit::Status(2));
    play(
        &mut stage,
        r"> add a logout button, and put the team on it
        = board user * task: add a logout button
        = open claude Fresh
        = say The architect is framing the change.
        = event Route…architect…model: None, effort: Some(…xhigh
        = prompt claude (read-only): You are the architect…add a logout button…Acceptance check
        < answers Acceptance: it logs out.
        = board architect developer design: Acceptance: it logs out.
        = checkpoint
        = open claude Fresh
        = say Claude is making the change.
        = model sonnet
        = prompt claude: You are the developer…add a logout button…it logs out
        ! say Acceptance
        < answers It works, trust me.
        = check make test
        = board sayso verifier check: $ make test\n12 tests ran\n[exit status 2]
        = open claude Fresh
        = model sonnet xhigh
        = prompt claude (read-only): You are the verifier…it logs out…exit status 2…-old\n+new
        ! prompt…trust me",
    );
    stage.host.tree.exit = Some(Exit::Status(0));
    play(
        &mut stage,
        r"< answers The session is never cleared. See auth.rs.\nVERDICT: FAIL
        = board verifier developer fail
        = prompt claude: …exit status 2…never cleared
        = say The verifier failed it. The session is never cleared.
        = say Claude is trying again, in round 2.
        ! open
        ! idle
        < answers I cleared the session.
        = open claude Fresh
        = prompt claude (read-only): You are the verifier…exit status 0
        ! prompt…never cleared
        ! prompt…exit status 2
        < answers All is met.\n**VERDICT: PASS**
        = answer claude: The work passed verification in round 2.…I cleared the session.…All is met
        = board sayso * ending: passed
        = say The work passed verification in round 2.
        = say I cleared the session.
        = idle
        ! error
        > commit that
        = prompt claude: [Handoff from team…I cleared the session…commit that",
    );
}

#[test]
fn it_runs_out_of_rounds_and_go_on_gives_it_as_many_again() {
    let round = "< answers Tried.\n< answers VERDICT: FAIL\n";
    team(&format!(
        "{DEVELOPING}\n{}= error The work still fails after 4 rounds
        = board sayso * ending: out_of_rounds
        = idle
        ! prompt
        ! answer
        > go on
        = prompt claude: …You are the developer…VERDICT: FAIL
        ! checkpoint
        {}! error
        {round}= board sayso * ending: out_of_rounds",
        round.repeat(4),
        round.repeat(3),
    ));
}

#[test]
fn it_runs_out_of_time_but_not_while_it_waits_for_the_user() {
    team(&format!(
        "{DEVELOPING}
        < answers QUESTION: Where does it go?
        < answers QUESTION: Header or menu?
        wait 5000
        ! error
        > the header
        wait 590
        ! error
        wait 20
        = error The team ran out of time
        = board sayso * ending: out_of_time
        = cancel claude
        = jobs stopped
        = idle"
    ));
}

#[test]
fn it_runs_out_of_cost_between_stages_and_a_pass_still_counts() {
    for (verdict, ending) in [("FAIL", "out_of_cost"), ("PASS", "passed")] {
        let mut stage = ready(setup(TEXT));
        stage.host.tree.limits.cost = Some(1.0);
        for reply in ["> /team add a logout button", "< answers A design.", "< answers Done."] {
            play(&mut stage, reply);
            stage.agent(Progress::Usage(Usage { cost_usd: Some(0.4), ..Usage::default() }));
        }
        play(&mut stage, &format!("< answers VERDICT: {verdict}\n= board sayso * ending: {ending}\n! prompt"));
    }
}

#[test]
fn a_member_that_fails_ends_it_and_go_on_resumes_at_that_member() {
    let endings = [
        ("> /team add a logout button", "architect_failed", "architect"),
        (DEVELOPING, "developer_failed", "developer"),
        (VERIFYING, "unverified", "verifier"),
    ];
    for (script, ending, member) in endings {
        team(&format!(
            "{script}
            < fails Crashed
            = error Claude crashed
            = board sayso * ending: {ending}
            = idle
            ! answer
            ! board verifier
            > go on
            = prompt claude…You are the {member}"
        ));
    }
}

#[test]
fn stop_works_at_every_stage_and_holds_the_queue() {
    for script in ["> /team add a logout button", DEVELOPING, VERIFYING] {
        team(&format!(
            "{script}
            > write the release notes
            = say I've queued
            > stop
            = board sayso * ending: cancelled
            = cancel claude
            = say Stopped.
            = idle
            ! prompt
            < answers VERDICT: PASS
            ! board"
        ));
    }
}

#[test]
fn the_queue_goes_on_after_a_pass_even_at_the_end_of_input() {
    team(&format!(
        "{VERIFYING}\n> write the notes\neof\n< answers PASS\n= prompt claude: …write the notes\n! effect Exit"
    ));
}

#[test]
fn with_nobody_to_allow_an_edit_no_further_round_is_paid_for() {
    let refused = "< asks-to-edit a.rs\n= deny a.rs\n< answers I could not.\n= error The developer asked to edit";
    let script = format!("{DEVELOPING}\n{refused}\n= board sayso * ending: developer_failed\n! prompt");
    play(&mut ready(setup(Front::Headless)), &script);
}

#[test]
fn an_unreadable_verdict_gets_one_more_verifier_and_is_neither_pass_nor_fail() {
    team(&format!(
        r"{VERIFYING}
        < answers It looks fine to me.
        = open claude Fresh
        = prompt claude (read-only): You are the verifier
        < answers VERDICT: PASS\nVERDICT: FAIL
        = error The work has neither passed nor failed
        = board sayso * ending: unverified
        ! prompt
        ! answer"
    ));
}

#[test]
fn it_works_in_korean() {
    play(
        &mut ready(Setup { language: Some(Language::Korean), ..setup(TEXT) }),
        r"> 팀한테 로그아웃 버튼 추가 맡겨줘
        = say 아키텍트가
        < answers 설계입니다.
        = say 클로드가 구현하고 있어요.
        < answers 버튼을 추가했습니다.
        < answers 충족합니다.\nVERDICT: PASS
        = say 1번째 시도에서 검증을 통과했어요.",
    );
}
