//! The user's voice leaves and comes back, as a phone's does.

use sayso_core::input::Input;

use super::dialogue::{play, spoken, typed};

#[test]
fn work_goes_on_in_silence_and_is_summed_up_on_return() {
    spoken(
        ">> Fix the login bug.
         leave
         < answers It is fixed. The token had expired. I added a test. It passes.
         = answer
         ! voice
         return
         listen
         = say While you were away, Claude finished: Fix the login bug.
         = say It is fixed.
         = say The token had expired.
         = say There's more.
         ! say I added a test.
         >> Yes.
         listen
         = say I added a test.",
    );
}

#[test]
fn a_failure_is_reported_on_return_and_nothing_is_said_if_nothing_happened() {
    spoken(
        ">> Fix the login bug.
         leave
         return
         listen
         ! say
         leave
         < fails Other
         return
         listen
         = say Something failed while you were away.
         = say Claude failed.",
    );
}

#[test]
fn someone_who_has_typed_since_needs_no_summary() {
    spoken(
        ">> Fix the login bug.
         leave
         < answers It is fixed.
         > status
         return
         listen
         ! say While you were away",
    );
}

#[test]
fn a_question_asked_to_an_empty_room_cannot_be_answered_aloud_until_it_is_heard() {
    spoken(
        ">> Run the tests.
         leave
         < asks cargo test
         = question
         return
         >> Yes.
         ! resolved
         listen
         = say …cargo test
         wait 1
         >> Yes.
         = resolved",
    );
}

#[test]
fn side_chat_reaches_the_agent_once() {
    let mut stage = typed("");
    stage.give(Input::Context("the old one".into()));
    stage.give(Input::Context("the staging box is down".into()));
    play(
        &mut stage,
        "> Why does the deploy fail?
         = prompt…the staging box is down…Why does the deploy fail?
         ! prompt…the old one
         < answers No idea.
         > Try again.
         ! prompt…staging",
    );
}
