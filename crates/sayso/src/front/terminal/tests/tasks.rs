use sayso_core::event::ToolState;
use sayso_core::memory::TaskId;
use sayso_core::side::{TaskState, TaskSummary};

use super::*;

fn tasks(states: &[(&str, TaskState)], main_state: Option<TaskState>, focus: Option<u64>) -> Update {
    let summary = |(id, (name, state)): (u64, &(&str, TaskState))| TaskSummary {
        id: TaskId(id),
        name: (*name).into(),
        state: *state,
        directory: None,
        branch: None,
    };
    let (tasks, focus) = ((1..).zip(states).map(summary).collect(), focus.map(TaskId));
    Update::Live(Live::Status(Status { agent: "Claude".into(), tasks, main_state, focus, ..Status::default() }.into()))
}

fn of(task: u64, event: Event) -> Update {
    Update::Event(Arc::new(Record { seq: 0, turn: None, task: Some(TaskId(task)), event, json: String::new() }))
}

#[test]
fn all_tasks_show_beginning_with_who_needs_the_user() {
    use TaskState::{Done, Waiting, Working};
    let all = [("docs", Working), ("login", Done), ("문서", Working), ("parser", Waiting)];
    let rows = |width| {
        let mut desk = Desk::new(width, 20);
        desk.show([tasks(&all, Some(Working), Some(1))]);
        desk.text().lines().skip(1).map(str::to_owned).collect::<Vec<_>>()
    };
    assert_eq!(
        rows(80)[..2],
        [
            "  ready        docs task · Claude",
            "  ? waiting for you: parser   ✓ done: login   ▸ working: main, docs, 문서"
        ]
    );
    assert_eq!(
        rows(28)[1..5],
        ["  ? waiting for you: parser", "  ✓ done: login", "  ▸ working: main, docs,", "    문서"]
    );
}

#[test]
fn another_tasks_lines_are_named_and_do_not_cut_into_a_reply() {
    let mut desk = Desk::new(60, 20);
    let tool = Event::Tool { agent: "Claude".into(), id: "1".into(), summary: "ls".into(), status: ToolState::Done };
    desk.show([tasks(&[("docs", TaskState::Working)], None, None), delta("It is "), of(1, tool), delta("done.")]);
    desk.show([answer("It is done."), of(1, Event::Error { message: "Claude failed.".into() })]);
    assert!(
        desk.text().starts_with("● Claude\n  It is done.\n· docs: ls\n! docs: Claude failed.\n"),
        "{}",
        desk.text()
    );
}

#[test]
fn two_tasks_with_one_agent_each_show_their_own_answer() {
    let mut desk = Desk::new(60, 20);
    desk.show([tasks(&[("docs", TaskState::Working)], None, None), delta("Done.")]);
    desk.show([of(1, Event::Answer { agent: "Claude".into(), text: "Done.".into() }), answer("Done.")]);
    assert!(desk.text().starts_with("● Claude\n  Done.\n● Claude (docs)\n  Done.\n\n›"), "{}", desk.text());
}
