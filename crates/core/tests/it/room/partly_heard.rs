//! Words from which something may be missing.

use sayso_core::input::{Input, Trouble};

use super::dialogue::{play, spoken};

const AGAIN: &str = "listen\n= say I may have missed part of that";

#[test]
fn no_way_of_agreeing_to_a_permission_counts_unless_it_is_whole() {
    for (command, answers) in [
        (
            "cargo test",
            &["Sure, sure.", "Yes.", "Always.", "Yes, for this task.", "Do it now.", "Go ahead.", "네."][..],
        ),
        ("rm -rf build", &["Confirm.", "승인."]),
    ] {
        for words in answers {
            spoken(&format!(
                "> tidy up the project
                 < asks {command}
                 listen
                 >> {words} ✂
                 {AGAIN}
                 = say Claude wants to run
                 ! resolved
                 >> {words}
                 = allow {command}"
            ));
        }
    }
}

#[test]
fn a_refusal_or_a_stop_counts_however_little_of_it_was_heard() {
    let asked = "> tidy up the project\n< asks cargo test\nlisten\n";
    spoken(&format!("{asked}>> No. ✂\n= deny cargo test"));
    spoken(&format!("{asked}>> Yes, but not on production. ✂\n= deny cargo test"));
    spoken(&format!("{asked}>> Stop. ✂\n= cancel claude"));
}

#[test]
fn nor_does_it_approve_a_plan_or_answer_an_agent() {
    let planned = "> plan how to add a cache\n< answers PLAN_BEGIN\\n1. Read it\\nPLAN_END\nlisten\n";
    for words in ["Yes.", "Approve the plan.", "Put the team on it."] {
        spoken(&format!("{planned}>> {words} ✂\n{AGAIN}\n! prompt\n! resolved"));
    }
    for words in ["Yes.", "Drop both of the old tables."] {
        spoken(&format!("> tidy up\n< inquires Shall I drop them?\nlisten\n>> {words} ✂\n{AGAIN}\n! reply"));
    }
    spoken(&format!("> tidy up\n< answers Shall I drop the table?\nlisten\n>> Sure. ✂\n{AGAIN}\n! prompt"));
}

#[test]
fn a_request_goes_on_with_a_word_that_part_may_be_missing() {
    spoken(">> Run all of the tests. ✂\n= note Part of what you said\n= prompt claude: Run all of the tests.");
}

#[test]
fn speech_that_was_cut_for_its_length_is_told_and_joined() {
    let cut = || {
        let mut stage = spoken(">> Rename the loader and its tests.");
        stage.give(Input::Trouble(Trouble::SpokeTooLong { minutes: 5 }));
        stage
    };
    play(&mut cut(), "listen\n= say I take speech 5 minutes at a time");
    play(
        &mut cut(),
        ">> Then update the manual. ✂
         listen
         = prompt…Rename the loader and its tests. Then update the manual.
         = say That was over 5 minutes",
    );
}

#[test]
fn a_refusal_counts_at_any_question_however_little_of_it_was_heard() {
    let planned = "> plan it first\n< answers PLAN_BEGIN\\n1. Read\\nPLAN_END";
    for (asking, words, outcome) in [
        ("< inquires Shall I drop the tables?", "No, don't.", "reply inquiry"),
        ("< inquires Shall I go on? | Yes | No | Stop", "Stop.", "reply inquiry"),
        ("< inquires Shall I go on? | Yes | No | Stop", "No.", "reply inquiry"),
        (planned, "Never mind.", "resolved cancel"),
    ] {
        spoken(&format!("> tidy up the project\n{asking}\nlisten\n>> {words} ✂\n= {outcome}"));
    }
}

#[test]
fn partly_heard_words_do_not_hand_a_plan_to_the_team() {
    spoken(&format!(
        r"> tidy up the project, but plan it first
          < answers PLAN_BEGIN\n1. Read\nPLAN_END
          listen
          >> Put the team on it. ✂
          {AGAIN}
          >> Yes.
          = prompt claude:
          ! board"
    ));
}
