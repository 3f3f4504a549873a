//! Plays a script on a [`Stage`].
//!
//! | Line | Means |
//! |---|---|
//! | `> words` | The user types. |
//! | `>> words` | The user speaks, starting now. After a closing `✂`, recognition may have dropped some. |
//! | `< writes`, `answers`, `ends`, `asks`, `runs`, `edits`, `fails`... | The agent of the last prompt does that. |
//! | `1< leaves`, `remarks`, `wakes` | The agent of that turn does that, whether or not the turn has ended. |
//! | `2: answers`... | Like `<`, for the agent of that turn. |
//! | `wait 5`, `listen` | Seconds pass; or sayso finishes speaking. |
//! | `= pattern` | The room did this since the last action, after what the previous `=` matched. |
//! | `! pattern` | It did nothing like this since the last action. |
//!
//! A pattern matches the start of a log line, and `…` in it matches anything.

use std::time::Duration;

use sayso_core::agent::{
    Action, BackgroundCommand, ChangeKind, Failure, FailureKind, FileChange, Inquiry, Outcome, Progress, Report,
    ToolStatus, TurnId,
};
use sayso_core::command::Command;
use sayso_core::input::Input;
use sayso_core::memory::Memory;
use sayso_core::room::Setup;

use super::stage::{Stage, TEXT, VOICE, setup};

pub fn typed(script: &str) -> Stage {
    with(setup(TEXT), script)
}

pub fn spoken(script: &str) -> Stage {
    with(setup(VOICE), script)
}

pub fn with(setup: Setup, script: &str) -> Stage {
    let mut stage = Stage::new(setup, Memory::default());
    play(&mut stage, script);
    stage
}

pub fn play(stage: &mut Stage, script: &str) {
    let mut matched = 0;
    for line in script.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (verb, rest) = line.split_once(' ').unwrap_or((line, ""));
        let rest = rest.replace("\\n", "\n");
        let found = |from: usize| stage.log[from..].iter().position(|logged| matches(&rest, logged));
        match verb {
            "=" => matched += 1 + found(matched).unwrap_or_else(|| panic!("expected `{line}` in {:#?}", stage.log)),
            "!" => assert!(found(0).is_none(), "did not expect `{line}` in {:#?}", stage.log),
            _ => {
                // What is said in reply takes time, so listening adds to the last action's log.
                if verb != "listen" {
                    stage.log.clear();
                    matched = 0;
                }
                act(stage, verb, &rest);
            }
        }
    }
}

fn matches(pattern: &str, line: &str) -> bool {
    let mut parts = pattern.split('…');
    let after_first = line.strip_prefix(parts.next().unwrap());
    parts.fold(after_first, |rest, part| Some(rest?.split_once(part)?.1)).is_some()
}

fn act(stage: &mut Stage, verb: &str, rest: &str) {
    match verb {
        ">" => stage.type_in(rest),
        ">>" => stage.speak(rest),
        "<" => agent(stage, rest),
        _ if let Some(origin) = verb.strip_suffix('<') => later(stage, TurnId(origin.parse().unwrap()), rest),
        _ if let Some(turn) = verb.strip_suffix(':') => {
            stage.turn_to(TurnId(turn.parse().unwrap()));
            agent(stage, rest);
        }
        "wait" => stage.wait(Duration::from_secs_f64(rest.parse().unwrap())),
        "listen" => stage.listen(),
        "cough" => {
            stage.give(Input::SpeechStarted);
            stage.wait(Duration::from_millis(400));
            stage.give(Input::SpeechDiscarded);
        }
        "press" => {
            let (option, question) =
                rest.split_once(' ').map_or((rest, stage.question.clone()), |(a, b)| (a, Some(b.into())));
            stage.give(Input::Command(Command::Choose {
                question: question.unwrap_or("none".into()),
                option: option.into(),
            }));
        }
        "escape" => stage.give(Input::Command(Command::Stop)),
        "leave" | "return" => stage.give(Input::Audio { hears: verb == "return", speaks: verb == "return" }),
        "keystroke" => stage.give(Input::Typing),
        "slept" => stage.give(Input::Slept),
        "eof" => stage.give(Input::EndOfInput),
        "restart" => stage.restart(),
        _ => panic!("no such action: {verb}"),
    }
}

pub fn command(command: &str) -> Action {
    Action::Command { command: command.into(), directory: None }
}

fn edit(path: &str) -> Action {
    let path = std::path::Path::new("/home/me/shop").join(path);
    Action::Edit { changes: vec![FileChange { path, kind: ChangeKind::Modify, diff: "-old\n+new\n".into() }] }
}

/// "Which one? | this | that; And why?"
pub fn inquiries(line: &str) -> Vec<Inquiry> {
    let inquiry = |text: &str| {
        let mut parts = text.split(" | ").map(String::from);
        Inquiry { question: parts.next().unwrap(), options: parts.collect(), ..Inquiry::default() }
    };
    line.split("; ").map(inquiry).collect()
}

fn failure(kind: &str) -> Failure {
    use FailureKind::*;
    let kinds =
        [NotInstalled, SignedOut, RateLimited, OutOfCredit, Blocked, Incomplete, TimedOut, Crashed, NoReadOnly, Other];
    Failure::new(kinds.into_iter().find(|it| format!("{it:?}") == kind).unwrap(), "its own words")
}

fn agent(stage: &mut Stage, line: &str) {
    let (verb, rest) = line.split_once(' ').unwrap_or((line, ""));
    let tool = |action: &Action, status| Progress::Tool { id: "tool".into(), action: action.clone(), status };
    let whole_tool = |action, end| vec![tool(&action, ToolStatus::Started), tool(&action, end)];
    let words = || rest.split_inclusive(' ').map(|word| Progress::Text(word.into()));
    let steps = match verb {
        "writes" => words().collect(),
        "answers" => words().chain([Progress::Ended(Outcome::Completed)]).collect(),
        "ends" => vec![Progress::Ended(Outcome::Completed)],
        "asks" => vec![Progress::Permission { id: rest.into(), action: command(rest), leaves_sandbox: false }],
        "asks-to-edit" => vec![Progress::Permission { id: rest.into(), action: edit(rest), leaves_sandbox: false }],
        "asks-to-leave" => vec![Progress::Permission { id: rest.into(), action: command(rest), leaves_sandbox: true }],
        "delegates" => vec![Progress::SubAgents(rest.split_terminator("; ").map(String::from).collect())],
        "breaks-off-at" => vec![Progress::Cut { kept: rest.parse().unwrap() }],
        "is-limited-for" => {
            let ends_in = Some(Duration::from_secs(rest.parse().unwrap()));
            vec![Progress::Ended(Outcome::Failed(Failure { ends_in, ..failure("RateLimited") }))]
        }
        "inquires" => vec![Progress::Inquiry { id: Some("inquiry".into()), inquiries: inquiries(rest) }],
        "wonders" => vec![Progress::Inquiry { id: None, inquiries: inquiries(rest) }],
        "withdraws" => vec![Progress::PermissionWithdrawn { id: rest.into() }],
        "runs" => whole_tool(command(rest), ToolStatus::Done),
        "runs-into" => whole_tool(command("cargo test"), ToolStatus::Failed { output: rest.into() }),
        "fails-at" => whole_tool(command(rest), ToolStatus::Failed { output: String::new() }),
        "starts" => vec![tool(&command(rest), ToolStatus::Started)],
        "gives-up" => vec![tool(&command(rest), ToolStatus::Failed { output: String::new() })],
        "sees-failures-in" => {
            let printed = Progress::PrintedFailure { id: "tool".into() };
            vec![tool(&command(rest), ToolStatus::Started), printed, tool(&command(rest), ToolStatus::Done)]
        }
        "edits" => whole_tool(edit(rest), ToolStatus::Done),
        "retries" => vec![Progress::Retrying(failure(rest))],
        "fails" => vec![Progress::Ended(Outcome::Failed(failure(rest)))],
        "forgot" => vec![Progress::HistoryLost],
        "missed" => vec![Progress::SteerMissed(rest.into())],
        _ => panic!("no such agent action: {verb}"),
    };
    steps.into_iter().for_each(|progress| stage.agent(progress));
}

fn later(stage: &mut Stage, origin: TurnId, line: &str) {
    let (verb, rest) = line.split_once(' ').unwrap_or((line, ""));
    let running = |command: &str| BackgroundCommand { origin, command: Some(command.into()) };
    let report = match verb {
        "leaves" => Report::Background(rest.split_terminator("; ").map(running).collect()),
        "remarks" => Report::Remark { origin, text: rest.into() },
        "wakes" => Report::Woke { origin },
        _ => panic!("no such report: {verb}"),
    };
    stage.between_turns(origin, report);
}

/// About `seconds` of speech, in sentences that each carry their number.
pub fn long_answer(seconds: usize) -> String {
    let sentence = |number| format!("Module {number} was changed and all of its tests now pass without warnings.");
    (1..=seconds / 4).map(sentence).collect::<Vec<_>>().join(" ")
}
