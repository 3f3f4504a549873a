//! A room with two tasks, on the same agent. What is said to one never touches the other.

use sayso_core::agent::{Progress, Report, TurnId};
use sayso_core::memory::{Counters, Memory, Request, RequestId, TaskId, TaskMemory};

use super::dialogue::{command, play};
use super::stage::{Stage, TEXT, setup};

const SIDE: TaskId = TaskId(1);

/// The main task has turn 1, and the other turn 2.
fn both_running() -> Stage {
    let task = |id, text: &str| TaskMemory {
        unfinished: vec![Request::work(RequestId(id), text)],
        sessions: [("claude".into(), format!("session-{id}"))].into(),
        ..TaskMemory::default()
    };
    let tasks = [(TaskId::MAIN, task(1, "fix the build")), (SIDE, task(2, "update the docs"))].into();
    let memory = Memory { counters: Counters { requests: 2, ..Counters::default() }, tasks, ..Memory::default() };
    let mut stage = Stage::new(setup(TEXT), memory);
    play(
        &mut stage,
        r#"= open claude Session("session-1")
           = open claude Session("session-2")
           > yes
           = prompt claude: fix the build
           > yes
           = prompt claude: update the docs"#,
    );
    stage
}

fn ask(stage: &mut Stage, turn: u64, line: &str) {
    let permission = Progress::Permission { id: line.into(), action: command(line), leaves_sandbox: false };
    stage.between_turns(TurnId(turn), Report::Turn(TurnId(turn), permission));
}

#[test]
fn each_keeps_its_own_history() {
    let mut stage = both_running();
    play(&mut stage, "< answers Updated.\n= answer claude: Updated.\n! idle");
    let memory = stage.room.memory();
    assert_eq!(memory.tasks[&SIDE].history.exchanges[0].request, "update the docs");
    assert_eq!((memory.main().history.exchanges.len(), memory.main().unfinished.len()), (0, 1));
}

#[test]
fn a_grant_for_one_task_approves_nothing_of_the_other() {
    let mut stage = both_running();
    ask(&mut stage, 1, "touch a");
    ask(&mut stage, 2, "touch b");
    ask(&mut stage, 1, "touch c");
    play(
        &mut stage,
        "> yes, for this task\n= allow touch a\n= allow touch c\n= question Permission…touch b\n! allow touch b",
    );
}

#[test]
fn the_end_of_one_turn_leaves_the_other_tasks_question_open() {
    let mut stage = both_running();
    ask(&mut stage, 1, "touch a");
    play(&mut stage, "< answers Updated.\n! resolved\n> yes\n= allow touch a");
}

#[test]
fn a_stop_ends_only_the_task_that_has_the_focus() {
    let mut stage = both_running();
    ask(&mut stage, 2, "touch b");
    play(&mut stage, "> stop\n= cancel claude\n! resolved\n> stop\n! cancel\n! resolved");
    play(&mut stage, "> yes\n= allow touch b\n< answers Updated.\n= answer claude: Updated.");
}
