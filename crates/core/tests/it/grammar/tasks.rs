//! Words about side tasks, and what tasks are called.

use sayso_core::grammar::{KnownTask, TaskScene, task_command, task_name};
use sayso_core::memory::TaskId;
use sayso_core::side::TaskCommand;

const TASKS: [(&str, &str); 4] = [
    ("docs", "update the docs and the README"),
    ("login", "fix the login test"),
    ("문서", "문서 고쳐줘"),
    ("server", "profile the server"),
];

/// With those tasks open, and the first just spoken of.
fn scene() -> TaskScene {
    let known =
        |(id, (name, title)): (u64, (&str, &str))| KnownTask { id: TaskId(id), name: name.into(), title: title.into() };
    TaskScene {
        tasks: (1..).zip(TASKS).map(known).collect(),
        it: Some(TaskId(1)),
        are_the_topic: true,
        is_working: true,
        ..TaskScene::default()
    }
}

fn read_in(scene: &TaskScene, said: &str) -> Option<String> {
    Some(match super::with_names(|names| task_command(said, names.agents, scene))? {
        TaskCommand::Start { request, agent: None } => format!("Start({})", request.unwrap_or_default()),
        TaskCommand::Start { request, agent: Some(agent) } => {
            format!("Start({agent}, {})", request.unwrap_or_default())
        }
        TaskCommand::Question { text } => format!("Question({})", text.unwrap_or_default()),
        TaskCommand::On { task, action } => {
            let name = |task: TaskId| task.0.checked_sub(1).map_or("main", |index| TASKS[index as usize].0);
            format!("{action:?} {}", task.map_or("?", name))
        }
        other => format!("{other:?}"),
    })
}

pub fn read(said: &str) -> Option<String> {
    read_in(&scene(), said)
}

#[test]
fn the_corpus_is_understood() {
    let rows = include_str!("../../tasks.tsv").lines().filter(|line| !line.starts_with('#') && !line.is_empty());
    super::check("task", &rows.map(|row| row.split_once('\t').unwrap()).collect::<Vec<_>>());
}

#[test]
fn with_no_side_task_only_words_that_start_or_list_them_are_commands() {
    let none = TaskScene::default();
    let others = "land it|open a pull request|discard it|stop everything|switch to the main task|by the way, what is this?|반영해줘";
    super::sorts(|said| read_in(&none, said).is_some(), "meanwhile, fix it|what's running|/land docs|/btw why", others);
}

#[test]
fn it_is_no_task_while_a_question_is_open_or_after_other_talk() {
    let asking = TaskScene { is_asking: true, ..scene() };
    super::sorts(|said| read_in(&asking, said).is_some(), "land the docs task|/land", "yes, merge it|discard it");
    let moved_on = TaskScene { it: None, ..scene() };
    super::sorts(|said| read_in(&moved_on, said).is_some(), "land it|discard it", "merge it|review it|open a PR");
}

#[test]
fn a_name_is_what_the_request_is_about() {
    let rows = [
        ("update the docs", "docs"),
        ("check the README.md for typos", "readme"),
        ("fix the flaky login test", "login"),
        ("write tests for the parser", "parser"),
        ("translate the user guide into Korean", "guide"),
        ("fix the tests", "tests"),
        ("로그인 버그를 고쳐줘", "로그인"),
        ("문서를 업데이트해줘", "문서"),
        ("do it", "amber"),
        ("", "amber"),
    ];
    assert_eq!(
        rows.map(|(request, _)| (request, task_name(request, &[]))),
        rows.map(|(it, name)| (it, name.to_owned()))
    );
}

#[test]
fn a_name_sounds_unlike_those_that_are_taken() {
    assert_eq!(task_name("add the docks to the harbour map", &["docs".into()]), "map");
    assert_eq!(task_name("add cash to the invoice", &["cache".into(), "cash".into()]), "invoice");
}
