//! Where the host is told that an undo step begins and ends.

use sayso_core::agent::{Outcome, Progress, Report, TurnId};
use sayso_core::changes::TreeNews;
use sayso_core::input::Input;
use sayso_core::memory::TaskId;

use super::dialogue::{play, typed};

#[test]
fn a_step_begins_before_the_prompt_and_ends_before_the_next_begins() {
    typed(
        "> fix the build
         = step Begin { step: StepId(TurnId(1)), request: \"fix the build\", resumes: false }
         = prompt claude
         > update the docs
         < answers Fixed.
         = step End { step: StepId(TurnId(1)), pauses: false }
         = step Begin { step: StepId(TurnId(2))
         = prompt claude",
    );
}

#[test]
fn a_turn_that_only_reads_has_no_step() {
    typed("> tidy the parser, but plan it first\n= prompt\n! step");
}

#[test]
fn a_restart_with_a_remark_is_the_same_step() {
    typed("> ask Gemini to fix the build\n> also keep the old API\n= cancel gemini\n= prompt gemini\n! step");
}

#[test]
fn another_request_is_another_step_though_it_begins_with_the_same_words() {
    typed(
        "> run the tests
         > run the tests and fix them
         > do that now
         = cancel claude
         = step Begin { step: StepId(TurnId(2))
         = step End { step: StepId(TurnId(1))",
    );
}

#[test]
fn a_stopped_step_stays_open_until_nothing_can_write_for_it() {
    let turn = TurnId(1);
    for is_sent in [true, false] {
        let mut stage = typed("> fix the build");
        stage.ends_when_cancelled = false;
        play(&mut stage, "> stop\n! step\n! idle");
        stage.give(match is_sent {
            true => Input::Agent {
                conversation: stage.turn.unwrap().0,
                report: Report::Turn(turn, Progress::Ended(Outcome::Cancelled)),
            },
            false => Input::Tree { task: TaskId::MAIN, news: TreeNews::NeverSent(turn) },
        });
        play(&mut stage, "= step End\n= idle");
    }
}

#[test]
fn a_step_that_leaves_a_command_running_pauses_and_is_resumed_when_its_agent_wakes() {
    typed(
        "> start the build
         1< leaves cargo build
         < answers Started.
         = step End { step: StepId(TurnId(1)), pauses: true }
         > what changed
         = step CatchUp
         = tree Describe
         1< wakes
         = step Begin { step: StepId(TurnId(2)), request: \"start the build\", resumes: true }",
    );
}

#[test]
fn a_reset_still_records_what_a_running_command_has_written() {
    let left = typed("> start the build\n1< leaves cargo build\n< answers Started.");
    let mut stage = typed("");
    stage.room.inherit(left.room);
    stage.give(Input::Tick);
    play(&mut stage, "= step CatchUp");
}
