//! Interruptions, echoes, second halves and the wake word.

use super::dialogue::{long_answer, spoken, with};
use super::stage::{VOICE, setup};

fn mid_answer(script: &str) -> String {
    format!(">> explain yourself\n< writes {}\nwait 6\n{script}", long_answer(16))
}

#[test]
fn a_murmur_or_a_cough_pauses_the_answer_and_lets_it_go_on() {
    for noise in [">> Mm-hmm.", ">> okay", "cough"] {
        spoken(&mid_answer(&format!(
            "{noise}
             = voice Pause
             = voice Resume
             listen
             = say Module 4 was
             ! heard
             ! cancel"
        )));
    }
}

#[test]
fn a_cough_before_the_answer_does_not_lose_the_turn() {
    spoken(">> run the tests\ncough\n< answers They pass.\n= say They pass.\n! prompt");
}

#[test]
fn its_own_words_are_not_a_request_but_a_real_stop_works() {
    spoken(&mid_answer(">> all of its tests now pass\n= voice Resume\n! heard\n>> stop\n= cancel claude"));
}

#[test]
fn a_misheard_scrap_of_its_own_voice_is_no_request() {
    for scrap in ["Whisper.", "The puck.", "Sure."] {
        spoken(&mid_answer(&format!("< ends\n>> {scrap}\nlisten\n= say Module 4 was\n! prompt")));
    }
}

#[test]
fn a_new_request_ends_the_answer_and_the_agent_learns_how_much_was_heard() {
    spoken(&mid_answer(
        "< ends
         >> add a timeout to the connection
         = prompt claude: …heard your last reply only as far as: \"Module 2 was…add a timeout
         listen
         ! say Module",
    ));
}

#[test]
fn an_interruption_can_be_set_to_cancel_the_agent() {
    spoken(&mid_answer(">> add a timeout to the connection\n! cancel\n= say I've queued"));
    let mut setup = setup(VOICE);
    setup.interruption_cancels = true;
    with(setup, &mid_answer(">> add a timeout to the connection\n= cancel claude\n= prompt claude: …add a timeout"));
}

#[test]
fn going_on_just_after_dispatch_makes_one_request() {
    spoken(
        ">> Rename the config loader.
         wait 1
         >> and update its tests
         = cancel claude
         = prompt claude: …Rename the config loader and update its tests
         ! say I've queued
         wait 5
         >> Update the readme.
         >> With an example.
         < ends
         = prompt claude: Update the readme. With an example.",
    );
}

#[test]
fn a_command_just_after_a_request_is_still_a_command() {
    spoken(">> delete the branch\n>> stop\n= cancel claude\n! prompt");
}

#[test]
fn the_wake_word_is_stripped_and_required_except_for_a_prompt_answer() {
    let mut setup = setup(VOICE);
    setup.wake_words = vec!["hermes".into(), "헤르메스".into()];
    with(
        setup,
        ">> pass me the salt
         = note Ignored some speech
         ! heard
         ! note …salt
         >> Hermes, run the tests
         = heard run the tests
         = prompt claude: run the tests
         < asks cargo test
         listen
         >> pass me the salt
         ! heard
         >> yes
         = allow
         < asks cargo clippy
         listen
         wait 21
         >> no
         ! deny
         >> 헤르메스, 헤르메스로 전환
         = open hermes
         listen
         >> Hey Hermes
         = say I'm here.
         listen
         >> stop
         = cancel claude",
    );
}

#[test]
fn after_a_long_idle_spell_it_dozes_until_addressed() {
    spoken(
        "wait 910
         = say I'll doze
         >> order a pizza
         ! heard
         >> Hey say so, run the tests
         = prompt claude: run the tests
         < answers They pass.
         listen
         >> now fix the lint
         = prompt claude: now fix the lint",
    );
}

#[test]
fn stop_listening_holds_until_start_listening() {
    spoken(
        ">> stop listening
         listen
         >> sayso, delete everything
         ! heard
         ! note
         > typing still works
         = prompt claude
         >> start listening
         = say I'm listening.
         listen
         >> stop
         = cancel claude",
    );
}

#[test]
fn sensitivity_changes_by_voice() {
    spoken(">> 감도 낮춰\n= effect Prefer(Sensitivity(Conservative))");
}
