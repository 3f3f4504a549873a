//! Work that outlives a prompt belongs to its task.

use super::dialogue::{spoken, typed};

#[test]
fn status_names_sub_agents_and_what_is_left_running() {
    typed(
        "> run the tests
         < delegates Check the parser; Read the logs
         > how's it going
         = say …It has 2 helpers at work: Check the parser, Read the logs.
         1< leaves npm run dev
         < answers Done.
         = idle
         > how's it going
         = say Still running in the background: npm run dev.
         ! say …Nothing",
    );
}

#[test]
fn a_remark_is_stored_at_once_and_waits_for_a_quiet_moment() {
    spoken(
        ">> run the tests
         < answers They are running.
         listen
         >> what is the capital of France
         < writes It is Paris. It lies
         1< remarks The kiwi test failed.
         listen
         = answer claude: The kiwi test failed.
         ! say …kiwi
         < answers  on the Seine.
         listen
         = answer claude: It is Paris. It lies on the Seine.
         = say It lies on the Seine.
         = say About your earlier request: run the tests.
         = say The kiwi test failed.",
    );
}

#[test]
fn an_agent_that_wakes_gets_a_turn_of_its_task_with_its_grants() {
    typed(
        "> run the tests
         < asks cargo test
         > yes, for this task
         < answers They are running.
         1< wakes
         = continue claude 1
         < asks cargo test
         = allow cargo test
         < asks-to-edit src/cart.rs
         = question Permission
         > yes
         < answers Mended.
         = answer claude: Mended.
         = idle
         > run them again
         < asks cargo test
         = question Permission",
    );
}

#[test]
fn it_waits_for_another_agents_turn_and_for_an_open_plan() {
    typed(
        "> run the tests
         < answers They are running.
         > ask Codex to plan the cache, but plan it first
         1< wakes
         ! continue
         < answers PLAN_BEGIN\\n1. Add the cache.\\nPLAN_END
         ! continue
         > cancel the plan
         = continue claude 1
         < answers Mended.
         = say About your earlier request: run the tests.
         = say …Mended.
         1< wakes
         < ends
         ! say",
    );
}

#[test]
fn a_request_waits_for_an_agent_that_is_in_the_middle_of_an_earlier_task() {
    typed(
        "> run the tests
         < answers They are running.
         > add a cache, but plan it first
         < answers PLAN_BEGIN\\n1. Add the cache.\\nPLAN_END
         1< wakes
         > make the cache expire after an hour instead
         = continue claude 1
         ! prompt
         < answers Mended.
         = prompt claude (read-only): …expire after an hour",
    );
}

#[test]
fn stop_ends_what_the_latest_task_left_running_and_an_earlier_ones_only_when_repeated() {
    typed(
        "> start the server
         1< leaves npm run dev
         < answers It is up.
         > ask Codex to run the tests
         2< leaves cargo test
         < answers They are running.
         > stop
         = end-background codex 2
         = say Stopped.
         = say That ends what was running in the background: cargo test.
         ! end-background claude
         > stop
         = say Still running in the background: npm run dev. Say stop again to end that.
         wait 31
         > stop
         ! end-background
         > stop
         = end-background claude 1
         > stop
         = say Nothing is running.",
    );
}

#[test]
fn an_agent_with_live_children_is_not_retired() {
    typed(
        "> ask Codex to start the server
         1< leaves npm run dev
         < answers It is up.
         wait 3000
         ! close codex
         1< leaves
         wait 1
         = close codex",
    );
}

#[test]
fn the_user_hears_what_ends_with_the_room() {
    typed(
        "> start the server
         1< leaves npm run dev
         < answers It is up.
         eof
         = say That ends what was running in the background: npm run dev.
         = effect Exit",
    );
}

#[test]
fn leaving_the_sandbox_is_said_and_no_rule_covers_it() {
    typed(
        "> run the tests
         < asks cargo test
         > always
         < asks-to-leave cargo test
         ! allow
         = question Permission…cargo test. This would run outside its sandbox. …[yes no]",
    );
}
