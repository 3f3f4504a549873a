//! Talking while the agent works.

use super::dialogue::{long_answer, spoken, typed};

#[test]
fn status_comes_from_tool_events_and_leaves_the_agent_alone() {
    typed(
        "> fix the build
         < runs cargo check
         < edits src/main.rs
         wait 70
         > How's it going?
         = say Claude has been working for a minute. It has run one command. It has changed one file.…main.rs
         ! prompt
         ! cancel
         ! steer
         < answers Fixed.
         = say Fixed.",
    );
}

#[test]
fn stop_cancels_and_go_on_takes_the_work_up_again() {
    typed(
        "> fix the build
         > stop
         = cancel claude
         = say Stopped.
         = idle
         > go on
         = prompt claude: …interrupted…fix the build",
    );
}

#[test]
fn a_request_that_holds_the_letters_of_stop_is_queued() {
    for request in ["get the tests to pass", "add a stopwatch", "make the verbose flag optional"] {
        typed(&format!(
            "> fix the build\n> {request}\n= say I've queued that\n! cancel\n< ends\n= prompt claude: {request}"
        ));
    }
}

#[test]
fn stop_talking_silences_without_cancelling_and_go_on_resumes() {
    spoken(&format!(
        ">> explain the change
         < writes {}
         wait 6
         >> stop talking
         ! cancel
         < answers  And that is all.
         listen
         ! say
         = idle
         >> go on
         listen
         = say Module 2 was
         = say And that is all.
         ! say Module 1 was
         ! prompt",
        long_answer(12)
    ));
}

#[test]
fn a_result_outlives_stop_talking() {
    typed("> fix the build\n> stop talking\n< answers Fixed.\n= say Fixed.");
}

#[test]
fn a_correction_steers_or_restarts_the_turn() {
    typed("> fix the build\n> no, wait, use the other file\n= steer claude: no, wait, use the other file\n! cancel");
    typed(
        "> switch to Gemini and fix the build
         > also keep the old API
         = cancel gemini
         = prompt gemini: …fix the build…also keep the old API
         ! idle",
    );
}

#[test]
fn a_correction_that_came_too_late_becomes_the_next_request() {
    let steered = "> fix the build\n> also keep the old API\n";
    typed(&format!("{steered}< missed also keep the old API\n< ends\n= prompt claude: also keep the old API"));
    typed(&format!("{steered}< ends\n< missed also keep the old API\n= prompt claude: also keep the old API"));
}

#[test]
fn the_queue_can_be_heard_jumped_and_cleared() {
    typed(
        "> fix the build
         > update the readme
         > bump the version
         > what's queued
         = say 2 requests are queued. update the readme. bump the version.
         > do that now
         = cancel claude
         = prompt claude: bump the version
         < ends
         = prompt claude: …fix the build
         > clear the queue
         < ends
         = idle
         ! prompt",
    );
}

#[test]
fn after_a_stop_the_queue_waits_even_through_a_new_request() {
    typed(
        "> fix the build
         > update the readme
         > stop
         = say One request is queued.
         ! prompt
         > bump the version
         < answers Bumped.
         = idle
         ! prompt
         > go on
         = prompt claude: update the readme",
    );
}

#[test]
fn a_full_queue_refuses_aloud() {
    let requests: String = (0..=20).map(|number| format!("> update module {number}\n")).collect();
    typed(&format!(
        "{requests}= say I've queued\n> update the last module\n= error The queue already holds 20…the last module"
    ));
}

#[test]
fn a_mishearing_can_be_checked_and_scratched() {
    typed(
        "> delete the cash
         > what did you hear
         = say I heard: delete the cash
         > scratch that
         = cancel claude
         = idle
         > delete the cache
         = prompt claude: …Disregard…delete the cash…delete the cache
         > update the read me
         > scratch that
         ! cancel
         < ends
         ! prompt",
    );
}

#[test]
fn a_spelling_is_learned_and_passed_on() {
    typed("> add sir day\n> no, it's spelled S E R D E\n= steer claude: …serde\n= effect Learn(\"serde\")");
}

#[test]
fn what_speech_left_out_can_be_asked_for() {
    typed(
        r"> run the tests
          < runs-into Compiling shop\nerror[E0425]: cannot find value total\nwarning: build failed
          < answers It fails in `cart_total.rs`. Run this:\n\n```sh\ncargo fix --allow-dirty\n```
          ! say …allow
          > read the error
          = say …cannot find value total
          > read the command
          = say cargo fix dash dash allow
          > spell it
          = say C…A…R…T…underscore",
    );
}

#[test]
fn an_interrupted_diff_is_pointed_to_and_never_read() {
    spoken(
        r">> rename the field
          < edits src/user.rs
          < writes Here it is:\n\ndiff --git a/user.rs b/user.rs\n-    name: String,\n+    full
          listen
          >> stop
          listen
          = say The turn was interrupted after changing user.rs. Look at git diff
          ! say …String",
    );
}

#[test]
fn quiet_work_is_reassured_with_growing_gaps() {
    typed(
        "> fix the build
         wait 11
         ! say
         wait 2
         = say Still working.
         wait 22
         ! say
         wait 2
         = say Still working.
         wait 46
         ! say",
    );
}

#[test]
fn verbose_speaks_progress_in_batches() {
    typed(
        "> fix the build
         < runs cargo check
         wait 3
         ! say
         > verbose on
         < runs cargo test
         < edits src/main.rs
         ! say
         wait 3
         = say Running cargo test. Editing main.rs.",
    );
}

#[test]
fn repeat_says_the_answer_again_and_not_the_acknowledgement() {
    typed(
        "> run the tests
         < answers They pass.
         > slower
         = effect Prefer(Speed(0.85))
         > repeat that
         = say They pass.
         = idle",
    );
}

#[test]
fn language_is_changed_and_saved_by_voice() {
    typed(
        "> change language to Korean
         = effect Prefer(Language(Some(Korean)))
         = say 한국어로 말할게요.
         > change voice to Korean female
         ! effect Prefer
         > what can I say
         = note 작업:",
    );
}

#[test]
fn scratch_that_never_cancels_another_request() {
    typed("> fix the parser\n> write the docs page\n> clear the queue\n> scratch that\n! cancel");
}

#[test]
fn a_correction_after_a_stop_takes_the_stopped_work_along() {
    typed(
        "> fix the parser\n> stop\n> no, use the other file\n> stop\n> go on\n= prompt claude: …fix the parser…the other file",
    );
}

#[test]
fn a_question_in_between_leaves_failed_work_for_go_on() {
    typed(
        "> fix the parser\n< fails Crashed\n> what is the time\n< answers Noon.\n> go on\n= prompt claude: fix the parser",
    );
}
