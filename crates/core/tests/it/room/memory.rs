//! After a restart the room goes on where it was.

use super::dialogue::typed;

#[test]
fn the_route_and_the_agents_conversation_survive() {
    typed(
        "> switch to Codex and fix the build
         < answers It builds.
         restart
         = open codex Session(\"codex-session\")
         ! question
         > repeat that
         = say It builds.
         > ask Gemini what it thinks
         = prompt gemini: [Handoff from Codex…It builds.",
    );
}

#[test]
fn unfinished_work_is_offered_and_never_rerun_silently() {
    let restarted =
        "> fix the build\n> update the readme\nrestart\n= question Confirm…fix the build…One more\n! prompt\n";
    typed(&format!(
        "{restarted}wait 5000\n! prompt\n> yes\n= prompt claude: …fix the build\n< ends\n= prompt claude: update the readme"
    ));
    typed(&format!(
        "{restarted}> not now\n= say One request is queued.\n= idle\n! prompt\nrestart\n= question…update the readme\n! question…fix the build"
    ));
    typed(&format!("{restarted}eof\n= effect Exit\nrestart\n= question Confirm…fix the build"));
    typed(&format!(
        "{restarted}> bump the version\n= prompt claude: bump the version\n< answers Done.\n= say 2 requests are queued.\n! prompt\n> go on\n= prompt claude: …fix the build"
    ));
}

#[test]
fn work_that_the_user_stopped_is_not_brought_up_again() {
    typed("> fix the build\n> stop\nrestart\n! question");
}

#[test]
fn a_request_behind_an_offer_of_another_agent_is_kept() {
    typed("> ask Codex to review it\n< fails SignedOut\nrestart\n> yes\n= prompt codex: review it");
}

#[test]
fn no_permission_survives() {
    typed(
        "> run the tests
         < asks cargo test
         > yes, for this task
         < asks cargo clippy
         restart
         ! question Permission
         > yes
         ! allow
         < asks cargo test
         = question Permission q4",
    );
}

#[test]
fn an_open_plan_comes_back_with_its_edits_and_decisions() {
    typed(
        r"> add caching, but plan it first
          < answers PLAN_BEGIN\n1. Read\n2. Cache\n3. Test\nPLAN_END\nDECISIONS_BEGIN\n- store | Where? | Redis | SQLite\nDECISIONS_END
          > Redis
          > skip step 1
          eof
          = resolved declined
          restart
          = question Plan
          ! prompt
          > approve
          = prompt claude: add caching…1. Cache\n2. Test…Where? Redis",
    );
}

#[test]
fn an_agent_that_refuses_to_resume_is_caught_up_and_the_user_told() {
    typed(
        "> fix the build
         < answers It builds.
         restart
         > now add a test
         = recap claude: …fix the build…It builds.
         = prompt claude: now add a test
         < forgot
         = say Claude couldn't resume",
    );
}

#[test]
fn unclear_words_do_not_lose_unfinished_work() {
    for words in ["which one?", "maybe", "try again"] {
        typed(&format!("> fix the build\nrestart\n> {words}\n! prompt\n> yes\n= prompt claude: …fix the build"));
    }
}

#[test]
fn a_change_to_the_plan_that_a_restart_cut_off_is_pointed_out() {
    typed(
        r"> add caching, but plan it first
          < answers PLAN_BEGIN\n1. Read\nPLAN_END
          > I want it to use a transaction for safety
          restart
          = say Your last change did not get into it: I want it to use a transaction
          ! prompt",
    );
}

#[test]
fn a_request_behind_an_offer_survives_a_change_of_project() {
    typed(
        "> ask Codex to review it\n< fails SignedOut\n> switch to project billing\nrestart\n> yes\n= prompt codex: review it",
    );
}
