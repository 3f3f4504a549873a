//! An explanation agrees with what the room then does.

use sayso_core::agent::Report;
use sayso_core::dispatch::Gate;
use sayso_core::explain::{Explanation, Lookups, explain};
use sayso_core::memory::Memory;
use sayso_core::room::{Front, Setup};
use sayso_core::specialist::Ranking;

use super::stage::{Stage, setup};

impl Lookups for Stage {
    fn session(&mut self, agent: &str) -> Option<Report> {
        Some(Stage::session(self, agent))
    }

    fn rank(&mut self, task: &str) -> Ranking {
        self.host.rank(task)
    }
}

/// And the log of a room that really gets the words.
fn explained(text: &str) -> (Explanation, Vec<String>) {
    let setup = Setup { gate: Gate::Learn, ..setup(Front::Headless) };
    let mut stage = Stage::new(setup.clone(), Memory::default());
    let found = explain(text, setup, None, stage.host.news(), &mut stage);
    stage.type_in(text);
    (found, stage.log)
}

#[test]
fn a_task_is_explained_as_it_is_routed() {
    for text in [
        "review the last commit",
        "fix the build",
        "ask Codex to have the tester look at it",
        "switch to Gemini and review the parser",
        "tidy the parser, but plan it first",
        "have the reviewer look at the parser, but plan it first",
        "fix the build on haiku at low effort",
        "/phase verify the parser",
    ] {
        let (Explanation { kind, agent, specialist, phase, model, effort, .. }, log) = explained(text);
        let route = sayso_core::event::Event::Route { agent, specialist, phase, model, effort };
        assert!(kind == "task" && log.contains(&format!("event {route:?}")), "{text}: {route:?} is not in {log:#?}");
    }
}

#[test]
fn a_task_that_stays_is_told_where_its_nature_would_send_it() {
    let (found, _) = explained("deploy the site");
    assert_eq!(found.agent, "claude");
    assert!(found.reasons.iter().any(|it| it.contains("goes to codex, but delegation is off")), "{found:?}");
}

#[test]
fn a_model_family_that_the_agent_lacks_is_refused_by_both() {
    let (found, log) = explained("use fable to fix the build");
    assert!(found.reasons.iter().any(|reason| reason.starts_with("It would be refused")), "{found:?}");
    assert!(log.iter().any(|line| line.starts_with("error")) && !log.iter().any(|line| line.starts_with("prompt")));
}

#[test]
fn commands_and_small_talk_are_not_tasks() {
    for (text, kind) in [("stop", "command"), ("undo that", "command"), ("/route show", "command"), ("hello", "chat")] {
        let (found, _) = explained(text);
        assert_eq!((found.kind, found.specialist, found.reasons.len()), (kind, None, 1), "{text}");
    }
}

#[test]
fn a_command_is_named_in_words() {
    for (text, name) in
        [("stop talking", "stop talking"), ("meanwhile, update the docs", "task start request \"update the docs\"")]
    {
        assert_eq!(explained(text).0.reasons, [format!("The whole utterance is a command: {name}.")]);
    }
}

#[test]
fn a_delegates_task_and_a_teams_are_explained_by_the_developers_route() {
    for text in ["write a deploy script", "/team write a deploy script"] {
        let mut stage = super::team::delegates::delegating(false);
        let found = explain(text, setup(Front::Headless), None, stage.host.news(), &mut stage);
        assert_eq!((found.kind, found.agent.as_str(), found.effort.is_some()), ("task", "codex", true), "{found:?}");
    }
}
