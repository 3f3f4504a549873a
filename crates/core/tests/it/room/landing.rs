//! What becomes of a side task's work.

use sayso_core::side::{Landed, WorktreeNews};
use sayso_core::team::{Check, Exit};

use super::dialogue::{play, spoken, typed};
use super::stage::Stage;

fn done() -> Stage {
    typed("> /task update the docs\n< answers Updated.")
}

#[test]
fn landing_asks_needs_confirm_and_tells_the_main_agent() {
    play(
        &mut done(),
        r#"> land it
        = question Confirm…In the docs task:…check…one file…[confirm no] $ make test
        > yes
        ! worktree
        > confirm
        = worktree 1 Land { step: "land the docs task", check: Some("make test") }
        = close claude
        = worktree 1 Remove
        = task docs landed
        = idle
        > add a cache
        = prompt claude: …landed…README.md…add a cache
        > /land docs
        = say There are no side tasks."#,
    );
}

#[test]
fn what_the_check_changed_is_said_to_be_left_out() {
    let mut stage = done();
    play(&mut stage, "> /land docs");
    let landed = Landed { files: vec!["README.md".into()], remaining: vec!["Cargo.lock".into()] };
    stage.host.worktrees.next = Some(WorktreeNews::Landed(landed));
    play(&mut stage, "> confirm\n= note These changed…snapshot…Cargo.lock\n= task docs landed");
}

#[test]
fn a_confirm_that_began_before_the_question_lands_nothing() {
    spoken("> /task update the docs\n< answers Updated.\nwait 20\n> land it\n>> confirm\n! worktree 1 Land");
}

#[test]
fn a_task_at_work_is_not_landed_and_new_work_withdraws_the_question() {
    typed("> /task update the docs\n> /land docs\n= say In the docs task: Claude is still working\n! question");
    play(
        &mut done(),
        "> /land docs\n> tell the docs task to add an index\n= resolved withdrawn\n> confirm\n! worktree 1 Land",
    );
}

#[test]
fn a_conflict_is_offered_to_the_tasks_agent() {
    let mut stage = done();
    play(&mut stage, "> /land docs");
    stage.host.worktrees.next = Some(WorktreeNews::Conflicted(vec!["docs/guide.md".into()]));
    play(
        &mut stage,
        "> confirm\n= question Confirm…conflicts with your tree in guide.md…Shall Claude resolve that?\n! worktree 1 Remove
        > yes\n= prompt claude: Resolve the merge conflicts…docs/guide.md\n< answers Resolved.\n> land it\n> confirm\n= task docs landed",
    );
}

#[test]
fn a_failed_check_lands_nothing() {
    let mut stage = done();
    play(&mut stage, "> /land docs");
    stage.host.worktrees.next =
        Some(WorktreeNews::CheckFailed(Check { exit: Exit::Status(1), output: "2 failed".into() }));
    play(
        &mut stage,
        "> confirm\n= question Confirm…The check failed…2 failed\n> no\n= task docs failed\n! prompt\n! worktree",
    );
}

#[test]
fn a_landing_can_be_stopped_and_takes_no_requests() {
    let mut stage = done();
    play(&mut stage, "> switch to docs\n> /land docs");
    stage.host.worktrees.is_slow = true;
    play(
        &mut stage,
        "> confirm\n= task docs landing\n> tell the docs task to add an index\n= say Something else is under way
        > add a cache\n= prompt claude: add a cache\n> stop the docs task\n= worktree 1 Abandon\n= task docs done\n! cancel",
    );
}

#[test]
fn discarding_stops_the_work_only_once_it_is_confirmed() {
    typed(
        "> /task update the docs\n> discard the docs task\n> no\n! cancel\n> /discard docs\n> confirm\n= cancel claude
        = worktree 1 Remove\n= note A snapshot is kept…sayso tasks --restore\n= task docs discarded\n= say Discarded the docs task.",
    );
}

#[test]
fn a_pull_request_says_where_it_goes_and_keeps_the_task() {
    play(
        &mut done(),
        r#"> open a pull request
        = question Confirm…to origin
        > confirm
        = worktree 1 PullRequest { title: "update the docs", body: "Updated." }
        = note https://example.com/pull/1
        ! worktree 1 Remove"#,
    );
}

#[test]
fn once_the_talk_has_moved_on_a_pull_request_is_the_agents_to_open() {
    play(&mut done(), "> add a cache\n< answers Added.\n> open a pull request\n= prompt claude: open a pull request");
}

#[test]
fn a_verifier_sees_the_diff_and_the_check_and_its_findings_reach_the_task() {
    play(
        &mut done(),
        "> have it verified\n= worktree 1 Inspect(Check)\n= worktree 2 Share { with: TaskId(1) }
        = prompt claude (read-only): …update the docs…The check passes.…+new\n! prompt …Updated.
        < answers It misses the setup page.\n= say In the docs task: It misses the setup page.
        > tell the docs task to fix that\n= prompt claude: …misses the setup page…fix that",
    );
}

#[test]
fn a_review_is_of_all_the_tasks_work_and_takes_the_focus() {
    let mut stage = done();
    play(&mut stage, "> review it\n= tree DescribeSince(Branch)");
    assert_eq!(stage.status.focus.map(|task| task.0), Some(1));
}

#[test]
fn a_task_whose_worktree_is_lost_runs_no_agent_and_can_be_discarded() {
    let mut stage = done();
    stage.host.worktrees.next = Some(WorktreeNews::Failed("no such tree".into()));
    play(
        &mut stage,
        "restart\n= error Its worktree can't be opened…no such tree\n> tell the docs task to add an index\n= error …add an index
        ! prompt\n> /discard docs\n> confirm\n= task docs discarded",
    );
}
