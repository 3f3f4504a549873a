//! What the user and the members say to each other: tasks, questions, remarks and leave.

use sayso_core::agent::Report;
use sayso_core::input::Input;
use sayso_core::room::Front;

use super::{DEVELOPING, ready, team};
use crate::room::dialogue::play;
use crate::room::stage::{VOICE, setup};

#[test]
fn the_developer_asks_the_architect_who_may_ask_the_user_aloud() {
    play(
        &mut ready(setup(VOICE)),
        &format!(
            "{DEVELOPING}
            < answers QUESTION: Which icon?
            = board developer architect question
            = prompt claude (read-only): …Which icon?…Answer the developer
            < answers The door icon.
            = prompt claude: …The door icon.
            < answers QUESTION: Should it log out every device?
            < answers QUESTION: Every device, or only this one?
            = question Decision…The architect asks: Every device, or only this one? [any]
            listen
            = say The architect asks
            >> only this one
            = resolved answered
            = board user * answer: only this one
            = prompt claude: …only this one"
        ),
    );
}

#[test]
fn questions_cannot_go_on_for_ever_or_wait_for_nobody() {
    let mut stage = ready(setup(Front::Headless));
    let asks = "< answers QUESTION: Which?\n= board sayso * answer: The user is not going to choose\n";
    play(
        &mut stage,
        &format!("> /team add it\n{}< answers QUESTION: Which?\n= board architect developer design", asks.repeat(8)),
    );
}

#[test]
fn remarks_reach_the_developer_at_once_and_the_verifier_later() {
    team(&format!(
        "{DEVELOPING}
        > tell the team to keep the old API
        = board user * remark: keep the old API
        = steer claude: keep the old API
        = say That's on the board.
        > also don't touch the tests
        = board user * remark: also don't touch the tests
        < answers Done.
        = prompt claude (read-only): …keep the old API…touch the tests
        > tell the team it must be red
        ! steer
        < answers VERDICT: PASS
        = prompt claude: …it must be red
        ! answer
        > show me the board
        = note user → * (task)…architect → developer (design)…it must be red
        = say The board is on screen. The latest is the verifier's"
    ));
}

#[test]
fn with_no_team_words_about_a_team_are_a_request() {
    team(
        "> tell the team that the release is out\n= prompt claude: tell the team\n< ends\n> /board\n= say No team has",
    );
}

#[test]
fn it_takes_the_work_in_hand_or_asks_what_to_do() {
    team("> add a logout button\n> put the team on it\n= cancel claude\n= board user * task: add a logout button");
    team("> put the team on it\n= say What shall the team do?\n> add a logout button\n= board user * task");
    team("> fix the cart\n> fix the till\n> put the team on it\n! cancel\n< ends\n= board user * task: fix the till");
}

#[test]
fn it_takes_a_plan_only_once_that_is_approved() {
    let plan = r"< answers PLAN_BEGIN\n1. Add the cache\nPLAN_END";
    let taken = "= board user * task: add caching…1. Add the cache";
    team(&format!("> add caching, but plan it first\n{plan}\n> put the team on it\n= resolved approve\n{taken}"));
    team(&format!("> /team add caching, but plan it first\n! board\n{plan}\n! board\n> approve\n{taken}"));
    team(&format!("> /team /plan add caching\n{plan}\n> cancel\n> /plan add caching\n{plan}\n> approve\n! board"));
    play(&mut ready(setup(VOICE)), &format!("> /plan add caching\n{plan}\n>> put the team on it\n! board"));
}

#[test]
fn leave_for_the_task_lasts_through_its_rounds() {
    team(&format!(
        "{DEVELOPING}\n< asks-to-edit a.rs\n> yes, for this task\n= allow a.rs\n< answers Done.\n< answers FAIL
        < asks-to-edit b.rs\n= allow b.rs\n! question"
    ));
}

#[test]
fn a_pass_does_not_stand_if_the_developers_command_has_ended_since_its_report() {
    let mut stage = team(DEVELOPING);
    let (conversation, task) = stage.turn.unwrap();
    play(&mut stage, "< answers The tests are running.");
    stage.give(Input::Agent { conversation, report: Report::Woke { origin: task } });
    play(
        &mut stage,
        "< answers VERDICT: PASS
         = prompt claude: …left running has ended
         ! answer
         < answers They passed.
         < answers VERDICT: PASS
         = answer claude: …They passed.",
    );
}
