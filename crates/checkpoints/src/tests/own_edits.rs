//! The user saves a file that the agent also changes, during the turn.

use sayso_core::agent::{Action, ChangeKind, FileChange, ToolStatus};
use sayso_core::changes::Doubt;

use super::{Repository, command};
use crate::Evidence;

const CODE: &str = "let one = 1;\nlet two = 2;\n";

#[derive(Clone, Copy, Debug)]
enum Event {
    Start,
    Answer,
    AgentWrites,
    End,
    UserSaves,
    Failure,
    Glance,
}
use Event::*;

fn doubt_after(events: &[Event], diff: &str) -> Option<Doubt> {
    let repository = Repository::with(&[("a", CODE)]);
    let change = FileChange { path: repository.top.join("a"), kind: ChangeKind::Modify, diff: diff.into() };
    let action = Action::Edit { changes: vec![change] };
    let play = |evidence: &mut Evidence, event: &Event| match event {
        Start => repository.report(evidence, &action, &["a"], &ToolStatus::Started),
        End => repository.report(evidence, &action, &["a"], &ToolStatus::Done),
        Failure => repository.report(evidence, &action, &["a"], &ToolStatus::Failed { output: String::new() }),
        Answer => evidence.resume(),
        Glance => repository.checkpoints.glance().unwrap(),
        AgentWrites => repository.write("a", repository.read("a").unwrap().replace("= 1", "= 100")),
        UserSaves => repository.write("a", repository.read("a").unwrap() + "// mine\n"),
    };
    repository.watched_turn(|evidence| events.iter().for_each(|event| play(evidence, event)));
    repository.doubted().pop().map(|(_, doubt)| doubt)
}

#[test]
fn a_save_before_between_or_after_the_agents_edits_brings_a_question() {
    let orders: [&[Event]; 8] = [
        &[UserSaves, Glance, AgentWrites, End],
        &[UserSaves, Glance, AgentWrites, Start, End],
        &[UserSaves, Start, AgentWrites, End],
        &[Start, AgentWrites, End, UserSaves],
        &[AgentWrites, End, UserSaves],
        &[Start, UserSaves, Answer, AgentWrites, End],
        &[Start, AgentWrites, End, UserSaves, Start, AgentWrites, End],
        &[UserSaves, Start, AgentWrites],
    ];
    for events in orders {
        assert_eq!(doubt_after(events, ""), Some(Doubt::Mixed), "{events:?}");
    }
    assert_eq!(doubt_after(&[Start, UserSaves, Failure], ""), Some(Doubt::Unexplained));
}

#[test]
fn the_agents_edits_alone_bring_none_however_late_they_are_reported() {
    let orders: [&[Event]; 6] = [
        &[Glance, AgentWrites, Glance, End, Glance, AgentWrites, End],
        &[Start, Answer, AgentWrites, End],
        &[AgentWrites, Start, End],
        &[AgentWrites, End],
        &[Start, AgentWrites, End, Start, AgentWrites, End],
        &[Start, AgentWrites],
    ];
    for events in orders {
        assert_eq!(doubt_after(events, ""), None, "{events:?}");
    }
}

#[test]
fn where_an_edit_is_reported_only_afterwards_its_diff_shows_the_users_part() {
    for diff in ["@@ -1 +1 @@\n-let one = 1;\n+let one = 100;\n let two = 2;\n", "@@ -1 +1 @@\n-= 1\n+= 100\n"] {
        assert_eq!(doubt_after(&[AgentWrites, End], diff), None, "{diff}");
        assert_eq!(doubt_after(&[UserSaves, AgentWrites, End], diff), Some(Doubt::Mixed), "{diff}");
    }
}

#[test]
fn naming_a_folder_does_not_explain_what_is_saved_in_it_later() {
    let repository = Repository::with(&[("src/a", "1")]);
    repository.watched_turn(|evidence| {
        repository.call(evidence, &command(), &["src"], || repository.write("src/copied", "2"));
        repository.let_the_clock_tick();
        repository.write("src/a", "mine");
    });
    assert_eq!(repository.doubted(), [("src/a".into(), Doubt::Unexplained)]);
}

#[test]
fn a_move_takes_the_doubt_along() {
    let repository = Repository::with(&[("a", "1")]);
    repository.watched_turn(|evidence| {
        repository.write("a", "mine");
        repository.call(evidence, &command(), &["a", "b"], || repository.rename("a", "b"));
    });
    assert_eq!(repository.doubted(), [("a".into(), Doubt::Mixed), ("b".into(), Doubt::Mixed)]);
}
