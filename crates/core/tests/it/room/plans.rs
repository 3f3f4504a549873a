//! Plan mode.

use sayso_core::language::Language;

use super::dialogue::{spoken, typed, with};
use super::stage::{TEXT, setup};

const STEPS: &str = r"PLAN_BEGIN\n1. Read the code\n2. Add the cache\n3. Write tests\n4. Update docs\nPLAN_END";

fn planned(script: &str) -> String {
    format!("> add caching, but plan it first\n< answers Here you go.\\n{STEPS}\n{script}")
}

fn with_decisions(rows: &str, script: &str) -> String {
    format!("> add caching, but plan it first\n< answers {STEPS}\\nDECISIONS_BEGIN\\n{rows}\\nDECISIONS_END\n{script}")
}

#[test]
fn the_current_agent_plans_read_only_and_is_taught_the_format() {
    typed(
        "> switch to Codex
         > plan it first
         = say What shall I have planned?
         = idle
         > add caching
         = prompt codex (read-only): …add caching…under 12 words…PLAN_BEGIN…DECISIONS_BEGIN…which_agent…claude, codex, gemini, hermes, aider.",
    );
    typed("> ask Gemini to add caching, but plan it first\n= prompt gemini (read-only): …add caching");
}

#[test]
fn a_remark_that_is_still_waiting_when_the_plan_ends_is_named() {
    for ending in ["> cancel the plan", "restart"] {
        typed(&planned(&format!("> fix the loader\n> rename the parser\n{ending}\n= note Leaving…rename the parser")));
    }
}

#[test]
fn the_prompt_is_in_the_rooms_language() {
    let mut setup = setup(TEXT);
    setup.language = Some(Language::Korean);
    with(
        setup,
        &format!(
            "> 먼저 계획
             > 캐시 추가해줘
             = prompt claude (read-only): 다음 요청의 계획만…캐시 추가해줘…PLAN_BEGIN
             < answers {STEPS}
             = say 2단계: Add the cache.
             > step 2 건너뛰어
             > 실행하지 마
             ! prompt
             > 실행
             = prompt claude: 캐시 추가해줘…1. Read the code\\n2. Write tests"
        ),
    );
}

#[test]
fn plan_it_first_just_after_a_request_plans_that_request() {
    typed("> add caching\n> plan it first\n= cancel claude\n= prompt claude (read-only): …add caching");
}

#[test]
fn steps_are_read_without_the_markers_and_approval_sends_them_with_the_request() {
    typed(&planned(
        "= say The plan has 4 steps.
         = say Step 1: Read the code.
         = say Step 4: Update docs.
         = question Plan
         ! say …PLAN
         ! idle
         > approve
         = resolved approve
         = prompt claude: add caching…1. Read the code…4. Update docs",
    ));
}

#[test]
fn an_edit_reads_only_what_changed_and_numbers_stay_as_last_heard() {
    typed(&planned(
        "> skip step two
         = say Skipped: Add the cache.
         ! say Step
         ! prompt
         > add run the benchmark after step 3
         = say Added: run the benchmark
         > change step four to update the changelog
         = say Changed. Step 4: update the changelog
         > move step 3 before step 1
         = say Moved to the start: Write tests
         > go ahead
         = prompt claude: …\\n1. Write tests\\n2. Read the code\\n3. run the benchmark\\n4. update the changelog
         ! prompt…Add the cache",
    ));
}

#[test]
fn after_hearing_the_list_again_the_new_numbers_hold() {
    typed(&planned(
        "> skip step 2
         > read it again
         = say Step 2: Write tests.
         > skip step 2
         = say Skipped: Write tests.
         > skip step 2
         = say There's no step 2 now
         = say Step 2: Update docs.",
    ));
}

#[test]
fn dont_go_ahead_is_not_approval() {
    for words in ["don't go ahead", "no", "not yet", "do not run it"] {
        typed(&planned(&format!("> {words}\n= say Nothing will run.\n! prompt\n! resolved")));
    }
    typed(&planned("> yes, but keep the old API\n! prompt claude: \n= prompt claude (read-only): …keep the old API"));
}

#[test]
fn a_question_about_the_plan_keeps_it_with_its_edits() {
    typed(&planned(&format!(
        "> skip step 1
         > why do we need step three?
         = prompt claude (read-only): …3. Write tests…why do we need step three?
         > approve
         ! prompt
         < answers To catch stale reads.\\n{STEPS}
         = say To catch stale reads.
         = question Plan
         ! say …PLAN
         > approve
         = prompt claude: …1. Add the cache"
    )));
}

#[test]
fn other_feedback_has_the_plan_revised_and_runs_nothing() {
    typed(&planned(
        r"> use Redis rather than a map
          = prompt claude (read-only): …use Redis rather than a map
          < answers PLAN_BEGIN\n1. Add Redis\nPLAN_END
          = say The plan has one step.
          > approve
          = prompt claude: add caching…use Redis…1. Add Redis",
    ));
}

#[test]
fn cancel_runs_nothing_and_can_be_taken_back() {
    typed(&planned(
        "> cancel
         = resolved cancel
         = idle
         ! prompt
         > scratch that
         = question Plan",
    ));
}

#[test]
fn without_a_plan_nothing_runs() {
    typed(
        "> add caching, but plan it first\n< answers I would rather not.\n= error No plan came back\n= idle\n! prompt",
    );
    typed("> add caching, but plan it first\nwait 100\n! cancel\nwait 600\n= error Claude timed out\n! prompt");
    typed(
        "> add caching, but plan it first
         < answers Which lookups do you mean?
         = say Which lookups do you mean?
         > the user lookups
         = prompt claude (read-only)",
    );
}

#[test]
fn an_agent_that_cannot_be_read_only_is_replaced_by_one_that_can() {
    typed(
        "> switch to Hermes
         > add caching, but plan it first
         < fails NoReadOnly
         = question Fallback…Claude
         > yes
         = prompt claude (read-only): …add caching",
    );
}

#[test]
fn decisions_are_asked_one_at_a_time_by_name_ordinal_or_left_open() {
    typed(&with_decisions(
        r"- store | Which store? | Redis | SQLite\n- ttl | How long? | a minute | an hour\n- keys | Which keys? | ids | names",
        "= question Decision…Which store? Redis, or SQLite?
         ! question…How long
         > approve
         ! prompt
         > SQLite
         = question Decision…How long?
         > the second one
         = question Decision…Which keys?
         > you decide
         = question Plan
         > approve
         = prompt claude: …Which store? SQLite…How long? an hour…Which keys? You decide.
         < answers Done.
         > ask Codex what it thinks
         = prompt codex: …Decisions made:…Which store? SQLite",
    ));
}

#[test]
fn the_agent_slot_sets_a_sticky_route() {
    for slot in ["which_agent", "agent", "who_answers", "router_agent"] {
        typed(&with_decisions(
            &format!("- {slot} | Who builds it? | claude | codex"),
            "> 코덱스
             > approve
             = prompt codex: …add caching
             < answers Done.
             > fix the typo
             = prompt codex",
        ));
    }
}

#[test]
fn a_missing_choice_is_announced_and_a_cancelled_plan_changes_no_route() {
    let row = "- which_agent | Who builds it? | Cursor | Codex";
    typed(&with_decisions(
        row,
        "> Cursor\n= say Cursor isn't installed, so this stays with Claude.\n> approve\n= prompt claude",
    ));
    typed(&with_decisions(row, "> Codex\n> cancel\n> fix the typo\n= prompt claude"));
}

#[test]
fn a_spoken_approval_counts_only_after_the_plan_was_heard() {
    spoken(&planned(
        "wait 5
         >> approve
         ! prompt
         listen
         = say Step 4
         >> approve
         = prompt claude: add caching",
    ));
}

#[test]
fn a_stale_button_cannot_approve_an_edited_plan() {
    typed(&planned("= question Plan q1\n> skip step 1\n= resolved edited q1\npress approve q1\n! prompt"));
}

#[test]
fn queued_work_waits_for_the_plan() {
    typed(&format!(
        "> add caching, but plan it first
         > update the readme
         < answers {STEPS}
         ! prompt
         > approve
         < answers Cached.
         = prompt claude: update the readme"
    ));
}

#[test]
fn a_follow_up_to_planning_that_came_to_nothing_is_still_only_planned() {
    for (ending, words) in [
        ("< answers Which database? Tell me and I will plan.", "use postgres for it please"),
        ("< answers Shall I look at the schema?", "yes"),
        ("< answers I would rather not.", "go ahead"),
        ("< fails Crashed", "try again"),
        ("> stop", "actually use postgres instead"),
    ] {
        typed(&format!(
            "> plan it first: migrate the database\n{ending}\n> {words}\n= prompt claude (read-only): …migrate the database"
        ));
    }
    typed(
        "> plan it first: migrate the cash\n> scratch that\n> migrate the cache\n= prompt claude (read-only): …migrate the cache",
    );
    typed(
        "> plan it first: migrate it\n> stop\n> write the release notes\n= prompt claude: write the\n= say That's a new task",
    );
}

#[test]
fn the_request_outlasts_a_question_from_the_planner() {
    typed(&format!(
        "> plan it first: migrate the database\n< answers Which one?\n> postgres please\n< answers {STEPS}
         > approve
         = prompt claude: migrate the database…postgres please…1. Read the code"
    ));
}

#[test]
fn a_cancelled_plan_is_not_taken_up_by_go_on_and_the_agent_is_told() {
    typed(&planned(
        "> cancel\n> continue\n! prompt\n> fix the typo\n= prompt claude: (The user cancelled your last plan",
    ));
}

#[test]
fn a_question_during_planning_is_answered_read_only_before_anything_runs() {
    typed(&format!(
        "> plan it first: add caching\n> what about the indexes?\n< answers {STEPS}\n= prompt claude (read-only): …the indexes?"
    ));
}

#[test]
fn an_answer_that_is_no_option_goes_to_the_planner() {
    typed(&with_decisions(
        "- store | Which store? | Redis | SQLite",
        "> use MySQL\n= prompt claude (read-only): …use MySQL",
    ));
}

#[test]
fn never_mind_takes_back_a_bare_plan_it_first() {
    typed("> plan it first\n> never mind\n= idle\n! prompt\n> fix the typo\n= prompt claude: fix the typo");
}

#[test]
fn a_long_plan_is_approved_whole_or_not_at_all() {
    let planned = |count| {
        let steps: String = (1..=count).map(|number| format!("{number}. Move table t{number}\\n")).collect();
        format!("> plan how to move the tables\n< answers PLAN_BEGIN\\n{steps}PLAN_END\n")
    };
    typed(&format!("{}= say The plan has 105 steps\n> approve\n= prompt…105. Move table t105", planned(105)));
    typed(&format!("{}= error That plan has over 1000 steps\n! question", planned(1001)));
}

#[test]
fn a_correction_that_just_misses_the_planner_revises_the_plan() {
    typed(&planned("< missed also use Redis\n= prompt claude (read-only): …also use Redis\n! prompt claude:"));
}
