//! Work that was cut short is a list, and a request is known by its id, whatever it says.

use super::dialogue::typed;

const FAILED: &str = "> migrate the orders table\n< runs ls\n< fails Crashed\n";

#[test]
fn a_stopped_question_does_not_take_the_place_of_a_failed_task() {
    typed(&format!(
        "{FAILED}> what does the schema look like?
         > stop
         > go on
         = prompt claude: …migrate the orders table
         = say Taking this up again: migrate the orders table.
         < answers Migrated.
         ! prompt
         > go on
         = prompt claude: …what does the schema look like?"
    ));
}

#[test]
fn a_restart_offers_the_failed_task_beside_the_question_that_was_running() {
    typed(&format!(
        "{FAILED}> what does the schema look like?
         restart
         = question Confirm…One more request waits…migrate the orders table
         > yes
         = prompt claude: …what does the schema look like?
         < answers Three tables.
         = prompt claude: …migrate the orders table"
    ));
}

#[test]
fn a_new_task_names_the_failed_one_that_it_displaces_behind_a_stopped_question() {
    typed(&format!(
        "{FAILED}> what does the schema look like?
         > stop
         > rename the cart module
         = note Leaving this unfinished: migrate the orders table"
    ));
}

#[test]
fn scratching_a_remark_keeps_the_failed_task_that_it_took_along() {
    typed(&format!(
        "{FAILED}> also keep the old columns
         = prompt claude: …migrate the orders table…also keep the old columns
         > scratch that
         = cancel claude
         > go on
         = prompt claude: …migrate the orders table"
    ));
}

const HELD: &str = "> fix the build\n> run the tests and fix them\n> stop\n";

#[test]
fn scratch_that_takes_back_the_last_request_and_not_one_that_begins_alike() {
    typed(&format!(
        "{HELD}> run the tests
         > scratch that
         = cancel claude
         > what's in the queue
         = say One request…run the tests and fix them"
    ));
}

#[test]
fn a_spelling_goes_to_the_last_request_and_not_to_one_that_begins_alike() {
    typed(&format!("{HELD}> run the tests\n> no, it's spelled P Y T E S T\n= steer claude"));
}

#[test]
fn plan_it_first_is_about_the_running_request_though_its_twin_is_queued() {
    typed(
        "> fix the build
         > run the tests
         > stop
         > run the tests
         > plan it first
         = cancel claude
         = prompt claude (read-only): …run the tests",
    );
}

#[test]
fn work_that_has_finished_is_not_paused_again_by_a_late_scratch() {
    typed(&format!("{FAILED}> also keep the old columns\n< answers Done.\n> scratch that\nrestart\n! question"));
}
