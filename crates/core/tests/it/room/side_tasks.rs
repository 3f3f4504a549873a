//! Starting and directing side tasks, and how they share the voice.

use sayso_core::command::Command;
use sayso_core::input::Input;
use sayso_core::memory::TaskId;
use sayso_core::room::Setup;
use sayso_core::side::{MOST_TASKS, TaskAction, TaskCommand, WorktreeNews};

use super::dialogue::{long_answer, play, spoken, typed, with};
use super::stage::{TEXT, setup};

/// The main task has turn 1, and the docs task turn 2.
const BOTH: &str = "> fix the build\n> meanwhile, have Codex update the docs\nlisten\n";

fn both(script: &str) -> String {
    format!("{BOTH}{script}")
}

#[test]
fn a_side_task_runs_beside_the_main_one_and_ends_in_one_sentence() {
    let stage = typed(&both(
        r#"= worktree 1 Create { name: "docs" }
        = prompt codex: …worktree of your own…update the docs
        = task docs working
        = say Started the docs task.
        ! prompt codex: …fix the build
        ! cancel
        2: writes I'll look at the README.
        2: edits README.md
        ! say
        2: answers The README now covers setup. I also tidied the headings.
        = answer codex
        = task docs done
        = say The docs task is done: The README now covers setup.
        ! say I also
        ! idle
        1: answers Fixed.
        = say Fixed.
        = idle
        > tell the docs task to add a licence section
        = prompt codex: add a licence section"#,
    ));
    assert!(stage.room.memory().main().history.exchanges.iter().all(|it| it.request == "fix the build"));
}

#[test]
fn a_plain_request_queues_until_it_is_promoted() {
    let stage = typed(
        "> fix the build\n> update the changelog\n= say I've queued\n> do that in parallel
        = prompt claude: …update the changelog\n= say Started the changelog task.\n1: answers Fixed.\n! prompt",
    );
    assert!(stage.room.memory().main().queue.is_empty());
}

#[test]
fn a_request_that_refers_back_takes_the_conversation_along() {
    typed(
        "> add a cache\n< answers I added an LRU cache.\n> /task write tests for that\n= prompt claude: …LRU cache…write tests",
    );
}

#[test]
fn outside_git_the_request_is_queued_with_the_reason() {
    let mut stage = typed("> fix the build");
    stage.host.worktrees.next = Some(WorktreeNews::NoRepository);
    play(
        &mut stage,
        "> meanwhile, have Codex update the docs\n= say A side task needs a git repository\n= say I've queued\n! task\n! prompt
        1: answers Fixed.\n= prompt codex: …update the docs",
    );
    assert_eq!(stage.room.memory().tasks.len(), 1);
}

#[test]
fn one_task_more_than_the_limit_is_refused_and_all_names_differ() {
    let mut stage = typed(&"> /task fix the tests\n= prompt\n".repeat(MOST_TASKS));
    let names: std::collections::BTreeSet<_> = stage.status.tasks.iter().map(|task| task.name.clone()).collect();
    assert_eq!(names.len(), MOST_TASKS);
    play(&mut stage, "> /task one too many\n= error I keep at most 16…one too many\n! prompt");
}

#[test]
fn the_list_begins_with_who_needs_the_user() {
    typed(&both(
        "> /task speed up the parser\n3: asks touch a\n> what's running?
        = say 2 side tasks. parser: waiting for you. main task, docs: working.\n! resolved
        > how's the docs task?\n= say In the docs task: Codex has been working",
    ));
}

#[test]
fn a_stop_reaches_only_the_task_that_it_names() {
    typed(&both(
        "1: asks touch a\n= question Permission…In the main task:\n> stop the docs task\n= cancel codex\n= task docs stopped
        ! cancel claude\n! resolved\n! deny\n> yes\n= allow touch a
        > resume the docs task\n= prompt codex: …update the docs\n> stop\n= cancel claude\n! cancel codex
        > stop\n= say Nothing is running here. Still at work: docs.\n! cancel",
    ));
}

#[test]
fn a_stop_in_the_users_own_words_never_falls_on_the_focus() {
    for words in ["put the docs task on hold", "stop Codex", "the docs task is going wrong, stop it", "kill docs"] {
        typed(&both(&format!("> {words}\n= cancel codex\n! cancel claude")));
    }
    typed(&both("> /task mend the login\n> stop the second task\n! cancel"));
    typed(&both(
        "> /task mend the login\n> stop the docs and login tasks\n= cancel codex\n= task login stopped
        1: answers Fixed.\n= say Fixed.",
    ));
}

#[test]
fn a_stop_of_what_a_task_is_named_for_asks_about_that_task() {
    let asked = both("> stop the docs\n= question Confirm…In the docs task: Stop?\n! cancel\n");
    typed(&format!("{asked}> yes\n= cancel codex\n! cancel claude"));
    typed(&format!("{asked}> stop the docs\n= cancel codex\n! cancel claude"));
    for otherwise in ["> no", "2: answers Done."] {
        typed(&format!(
            "{asked}{otherwise}\n! cancel\n! steer\n! prompt\n1: answers Fixed.\n= prompt claude: …stop the docs"
        ));
    }
    typed("> /task 문서 고쳐줘\n> 문서 멈춰\n= question Confirm\n> 응\n= cancel claude");
}

#[test]
fn a_stop_of_a_task_that_is_not_there_says_so_and_goes_on_to_the_focus() {
    let told = "= say No side task has that name. Still at work: docs.";
    typed(&both(&format!("> stop the celery task\n{told}\n= question Confirm…In the main task: Stop?\n! cancel")));
    typed(&both(&format!(
        "1: answers Fixed.\n> stop the celery task\n= prompt claude: stop the celery task\n{told}\n! cancel"
    )));
    spoken(&both(
        ">> Stop the celery task.\nlisten\n= say No side task has that name.\n= say …Stop?\n>> yes\n= cancel claude",
    ));
    typed("> stop the celery task\n= prompt claude: stop the celery task\n! say No side task");
}

#[test]
fn which_ones_are_the_tasks_until_an_agent_speaks() {
    typed(&both(
        "> which ones are done?\n= say One side task.\n1: answers I began on three bugs.
        > which ones are done?\n= prompt claude: …which ones are done?\n< answers Two.
        > what's running?\n> which ones are done?\n= say One side task.\n! prompt",
    ));
}

#[test]
fn stop_it_is_about_a_task_only_just_after_asking_after_it() {
    typed(&both("> how's the docs task?\n> stop it\n= cancel codex\n! cancel claude"));
    typed(&both("> how's the docs task?\nwait 30\n> stop it\n= cancel claude\n! cancel codex"));
}

#[test]
fn the_agent_that_is_busy_is_not_taken_for_the_new_tasks() {
    typed(&both("> while Codex is doing that, mend the login\n= prompt claude: …mend the login"));
}

#[test]
fn a_yes_that_names_a_task_only_brings_its_question_up() {
    for words in ["tell the docs task yes", "yes to the docs task"] {
        typed(&both(&format!(
            "1: asks touch a\n2: asks touch b\n> {words}\n= question Permission…touch b\n! allow\n! steer
            > yes\n= allow touch b\n! allow touch a"
        )));
    }
}

#[test]
fn a_yes_that_is_typed_just_as_the_question_makes_way_approves_neither() {
    typed(&both(
        "1: asks touch a\n2: asks touch b\nwait 20.3\n= question Permission…touch b\n> yes\n! allow
        wait 2\n> yes\n= allow touch b",
    ));
}

#[test]
fn stop_everything_ends_all_work_and_starts_no_queue() {
    typed(&both(
        "> add a cache\n> /btw what is the parser for?\n2: asks touch a\n> stop everything
        = cancel claude\n= cancel codex\n= cancel claude\n= say Stopped everything.\n= idle\n! prompt\n! allow",
    ));
}

#[test]
fn a_task_that_is_stopped_before_its_worktree_is_ready_does_not_begin() {
    let mut stage = typed("");
    stage.host.worktrees.is_slow = true;
    play(&mut stage, "> /task update the docs\n> stop the docs task\n= say In the docs task: Stopped.");
    stage.host.worktrees.is_slow = false;
    let create = sayso_core::side::WorktreeOrder::Create { name: "docs".into() };
    let news = stage.host.worktrees.carry_out(TaskId(1), create).unwrap();
    stage.give(Input::Worktree { task: TaskId(1), news });
    play(&mut stage, "= task docs stopped\n! prompt\n> tell the docs task to go on\n= prompt claude: …update the docs");
}

#[test]
fn scratch_that_takes_back_the_new_task_and_not_the_main_work() {
    typed(&both("> scratch that\n= cancel codex\n! cancel claude\n> scratch that\n! cancel"));
}

#[test]
fn the_second_half_of_a_spoken_request_reaches_its_task() {
    spoken(
        ">> Meanwhile, update the docs\n>> and the changelog\n= prompt claude: …update the docs and the changelog\n! say I've queued",
    );
}

#[test]
fn only_the_focus_is_read_out() {
    typed(&both(
        "> switch to the docs task\n= say Now on the docs task.\n2: answers Updated. All of it.\n= say …Updated.\n= say All of it.
        1: answers The build passes. It was a typo.\n= say The main task is done: The build passes.\n! say It was
        > add an index\n= prompt codex: add an index\n> back to the main task\n> add a cache\n= prompt claude: add a cache",
    ));
}

#[test]
fn a_result_waits_for_the_user_and_for_the_answer() {
    let mut stage = spoken(&both(&format!("1: answers {}\n2: answers Updated.\n! say The docs", long_answer(12))));
    play(&mut stage, "listen\n! say The docs");
    stage.give(Input::SpeechStarted);
    play(&mut stage, "wait 5\n! say The docs\ncough\n= say The docs task is done: Updated.\nwait 60\n! say");
}

#[test]
fn a_result_that_was_talked_over_comes_again_unless_it_was_silenced() {
    let begun =
        both("1: answers Fixed.\nwait 9\n2: answers Updated the guide and all of its examples.\n= say The docs task");
    spoken(&format!(
        "{begun}\n> add a cache\n! say The docs\nwait 8\n= say The docs task is done\nwait 60\n! say The docs"
    ));
    spoken(&format!("{begun}\n> stop talking\nwait 60\n! say The docs"));
}

#[test]
fn a_result_that_came_while_the_user_was_away_is_said_on_their_return() {
    spoken(&both(
        "leave\n2: answers Updated.\nreturn\n= say The docs task is done: Updated.\nleave\nreturn\n! say The docs",
    ));
}

#[test]
fn a_result_hides_neither_failing_tests_nor_a_failure_nor_a_question() {
    typed(&both(
        "2: runs-into 1 failed\n2: answers All good!\n= say The docs task has ended, but its last tests\n! say All good",
    ));
    typed(&both("2: fails Crashed\n= task docs failed\n= say In the docs task: Codex"));
    typed(&both(
        "2: answers Half done. Shall I delete the rest?\n= say The docs task has a question\n! say Shall I
        > switch to docs\n= say Shall I delete the rest?\n> yes\n= prompt codex: yes",
    ));
}

#[test]
fn go_on_after_an_announced_failure_is_for_whoever_has_failed() {
    let crashed = "2: fails Crashed\n= say In the docs task: Codex crashed. Tell me to go on";
    typed(&both(&format!("1: answers Fixed.\n{crashed}\n> go on\n= prompt codex: …update the docs\n! prompt claude")));
    typed(&both("> switch to docs\n1: fails Crashed\n> go on\n= prompt claude: …fix the build"));
    typed(&both("> /btw why is it slow?\n3: fails Crashed\n> go on\n= prompt claude (read-only): …why is it slow?"));
    typed(&both("2: answers Updated.\n> /verify docs\n3: fails Crashed\n> go on\n= worktree 1 Inspect(Check)"));
    typed(&both(&format!("{crashed}\n> say that again\n> go on\n= prompt codex: …update the docs")));
    typed(&both(&format!("{crashed}\n1: fails Crashed\n> go on\n= prompt claude: …fix the build\n! prompt codex")));
    // Once the talk has moved on, it is for the focus again.
    typed(&both(&format!("{crashed}\n> stop\n> go on\n= prompt claude: …fix the build\n! prompt codex")));
    typed(&both(&format!("{crashed}\n1: answers Half done.\n> go on\n= prompt claude: Go on.\n! prompt codex")));
}

#[test]
fn a_question_that_is_being_read_keeps_its_place() {
    spoken(&both(
        "1: inquires Which store? | Redis | In memory\n2: asks touch a\n! question Permission\nlisten\n! question Permission
        >> Redis\n= reply inquiry\n= question Permission…In the docs task: Codex",
    ));
}

#[test]
fn an_unanswered_question_makes_way_and_a_late_yes_approves_neither() {
    let mut stage = typed(&both("1: asks touch a\n2: asks touch b\nwait 19\n! question"));
    let began = stage.now;
    play(&mut stage, "wait 2\n= question Permission…In the docs task…touch b");
    stage.give(Input::Words(sayso_core::input::Utterance::typed("yes", began, stage.now)));
    play(&mut stage, "! allow\n> yes\n= allow touch b\n= question Permission…touch a\n! allow touch a");
}

#[test]
fn asking_after_a_task_brings_its_question_up() {
    typed(&both(
        "1: asks touch a\n2: asks touch b\n> how's the docs task?\n= question Permission…touch b
        > read the command\n= say …touch b\n> no, use sed instead\n= deny touch b\n= steer codex\n! steer claude",
    ));
}

#[test]
fn a_side_question_is_read_only_knows_the_conversation_and_leaves_no_trace() {
    let mut stage = typed("> add a cache\n< answers I added an LRU cache.\n> fix the build");
    let before = stage.room.memory().tasks;
    play(
        &mut stage,
        "> quick question, how big is the cache?\n= open claude Fresh
        = prompt claude (read-only): …fix the build…LRU cache…how big is the cache?\n! step\n! cancel\n! steer
        3: answers It holds 100 entries. That is the default.\n= close claude\n= say It holds 100 entries.\n= say That is\n! task",
    );
    assert_eq!(stage.room.memory().tasks, before);
    play(&mut stage, "2: answers Fixed.\n= idle\n> add an index\n! prompt …100 entries\n! recap …100 entries");
}

#[test]
fn tests_that_a_side_question_may_not_run_have_not_failed() {
    typed(
        "> fix the build\n> quick question, do the tests pass?\n2: fails-at cargo test\n2: answers I can't run them.\n! say The last",
    );
}

#[test]
fn a_side_question_may_follow_a_pause() {
    spoken(
        "> fix the build\n>> Quick question.\n= say Go ahead.\nlisten\n>> What does the parser do?\n= prompt claude (read-only)",
    );
}

#[test]
fn a_yes_to_a_side_answer_is_not_taken_for_the_open_permission() {
    spoken(
        "> fix the build\n< asks touch a\nlisten\n>> quick question, what is file a?
        2: answers It is a marker file, which the build looks for. Do you want to hear more?\nwait 3\n>> yes\n! allow",
    );
}

#[test]
fn a_request_that_waits_for_another_agent_is_named_when_its_task_goes() {
    for deed in ["land", "discard"] {
        typed(&both(&format!(
            "2: fails SignedOut\n= question Fallback\n> /{deed} docs\n> confirm
            = note Leaving this unfinished: update the docs"
        )));
    }
}

#[test]
fn after_a_crash_every_task_is_offered_again() {
    typed(&both(
        "> /task speed up the parser\n3: answers Faster.\nrestart\n= worktree 1 Reopen\n= worktree 2 Reopen
        = say There are side tasks from last time. parser: done. docs: stopped.\n= task parser done\n! prompt
        > no\n= question Confirm…In the docs task:…update the docs\n> yes\n= prompt codex: …update the docs
        > /land parser\n> confirm\n= task parser landed\n> /task fix the lexer\n= worktree 3 Create",
    ));
}

#[test]
fn a_button_for_a_task_that_is_gone_is_refused() {
    let mut stage = typed(&both("> /discard docs\n> confirm\n= task docs discarded"));
    stage.give(Input::Command(Command::Task(TaskCommand::On { task: Some(TaskId(1)), action: TaskAction::Stop })));
    play(&mut stage, "= effect Refuse(Stale(Task))");
}

#[test]
fn all_of_it_works_in_korean() {
    with(
        Setup { language: None, ..setup(TEXT) },
        "> 빌드 고쳐줘\n> 그동안 문서를 업데이트해줘\n= say 문서 작업을 시작했어요.\n> 문서 작업 어떻게 돼 가?\n= say 문서 작업:
        > 문서 작업한테 예제도 넣으라고 해\n= steer claude: 예제도\n2: answers 문서를 고쳤어요.\n= say 문서 작업이 끝났어요: 문서를 고쳤어요.
        > 반영해줘\n= question Confirm…문서 작업:\n> 승인\n= say 문서 작업을 반영했어요",
    );
}
