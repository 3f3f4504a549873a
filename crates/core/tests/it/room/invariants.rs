//! What holds for any order of inputs. `PROPTEST_CASES=20000` searches further than the check does.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};
use sayso_core::dispatch::Gate;
use sayso_core::input::Input;
use sayso_core::memory::Memory;
use sayso_core::room::Setup;
use sayso_core::voices::News;

use super::dialogue::play;
use super::stage::{Stage, TEXT, VOICE, setup};

/// Nothing here approves anything.
const UNAPPROVING: &[&str] = &[
    "> fix module {n}",
    ">> please look at module {n}",
    "> ask Gemini to check module {n}",
    "> switch to Codex",
    "> let Gemini finish this",
    "> tidy module {n}, but plan it first",
    "> /team mend module {n}",
    "> resume the team",
    "< answers QUESTION: Which one?",
    r"< answers Design.\nCHECK_COMMAND: make test",
    "< answers VERDICT: FAIL",
    "> also keep the old API",
    "> no",
    ">> no, try module {n} instead",
    ">> yes, but not there",
    ">> mm-hmm",
    "> maybe",
    "> whoa whoa",
    "> yeah whatever",
    "> yes, push it",
    "> why does it need that?",
    "> no, the tester",
    "> bake cake {n}",
    "> create a specialist",
    "< retries RateLimited",
    "> stop",
    "> stop talking",
    "> go on",
    "> do that now",
    "> scratch that",
    "> undo that",
    ">> undo the one before",
    "> what changed",
    "> research module {n}",
    "> /model sonnet",
    "> /notify always",
    "> record my voice sample",
    "> tell the team to hurry",
    "> skip step 1",
    "> how's it going",
    "> new conversation",
    "< asks touch file{n}",
    "< asks rm -rf folder{n}",
    "< writes Working on it. ",
    "< answers Done.",
    r"< answers PLAN_BEGIN\n1. One\n2. Two\nPLAN_END",
    "< fails SignedOut",
    "< fails Crashed",
    "< withdraws touch file{last}",
    "< inquires Which store? | Redis | In memory",
    "leave",
    "return",
    "slept",
    "press no",
    "cough",
    "escape",
    "listen",
    "wait 1",
    "wait 40",
];
const APPROVING: &[&str] = &[
    "> yes",
    ">> yes",
    ">> go ahead",
    "> always",
    ">> yes, run it please and thanks",
    "> yes, for this task",
    "> confirm",
    ">> confirm",
    "press yes",
    "press yes q1",
    "> approve",
];
/// Several lines each, which chance alone would seldom bring together.
const OPENINGS: &[&str] = &[
    "> fix module {n}\nwait 40\n< asks touch file{n}",
    "> fix module {n}\nwait 40\n< asks touch file{n}\n< asks touch other{n}\nlisten",
    "> fix module {n}\nwait 40\n< asks rm -rf folder{n}\nlisten",
    "> tidy module {n}, but plan it first\nwait 40\n< answers PLAN_BEGIN\\n1. One\\n2. Two\\nPLAN_END\nlisten",
];
/// With these the user drops all that is paused, or turns the next words into something else.
const DISCARDING: &[&str] = &["> new conversation", "> create a specialist", "> record my voice sample"];
/// Requests that begin alike, and ways to cut one short behind another.
const CONFUSABLE: &[&str] = &[
    "> fix module",
    "> fix module\n> scratch that",
    "> fix module {n}\n> stop",
    "> what is in module {n}?\n> stop",
    "> fix the build\nwait 40\n> fix module {n}\n> stop",
    "> fix module {n}\nwait 40\n< fails Crashed",
];

const REFUSALS: &[&str] = &["say Hear me out first.", "say Sorry, I didn't catch an answer."];

const EXIT: &str = "effect Exit";

/// A line that was played, and what the room then did.
type Step = (String, Vec<String>);

/// Log lines for what a line did to the requests, which only the room's memory shows.
fn bookkeeping(line: &str, before: &Memory, after: &Memory) -> Vec<String> {
    let is_new = line.starts_with('>') && after.counters.requests > before.counters.requests;
    let stopped = before.main().unfinished.first().filter(|_| ["> stop", "escape"].contains(&line));
    let stopped = stopped.map(|request| format!("stopped {}", request.text));
    stopped.into_iter().chain(is_new.then(|| "requested".to_owned())).collect()
}

/// Plays the lines, ends the input and lets the agent finish. The last step holds what is remembered.
fn steps((voice, gate): (bool, usize), lines: &[&str]) -> Vec<Step> {
    let gate = [Gate::Off, Gate::Learn, Gate::Always][gate];
    let mut stage = Stage::new(Setup { gate, ..setup(if voice { VOICE } else { TEXT }) }, Memory::default());
    let ending = ["eof"].into_iter().chain(["< ends", "wait 200"].repeat(48));
    let (mut steps, mut last_asked) = (Vec::new(), 0);
    for (number, lines) in lines.iter().copied().chain(ending).enumerate() {
        // Two more steps, in which a second exit would show.
        if steps.iter().rev().skip(2).any(|(_, log): &Step| log.iter().any(|entry| entry == EXIT)) {
            break;
        }
        for line in lines.replace("{n}", &number.to_string()).replace("{last}", &last_asked.to_string()).lines() {
            last_asked = if line.starts_with("< asks touch") { number } else { last_asked };
            let before = stage.room.memory();
            play(&mut stage, line);
            stage.log.extend(bookkeeping(line, &before, &stage.room.memory()));
            for (job, news) in [("Record", News::Recording), ("KeepSample", News::SampleKept)] {
                if stage.log.contains(&format!("effect Voices({job})")) {
                    stage.give(Input::Voices(news));
                }
            }
            steps.push((line.to_owned(), std::mem::take(&mut stage.log)));
        }
    }
    steps.push((String::new(), vec![format!("memory {:?}", stage.room.memory())]));
    steps
}

fn run(room: (bool, usize), lines: &[&str]) -> Vec<String> {
    steps(room, lines).into_iter().flat_map(|(_, log)| log).collect()
}

/// Each command that is allowed must have its own yes, given after its own question, or else a standing one.
fn check_approvals(steps: &[Step]) -> Result<(), TestCaseError> {
    let (mut shown, mut read_out, mut is_standing) = (HashMap::new(), HashSet::new(), false);
    let (mut open, mut offers) = ("", HashSet::new());
    for (line, log) in steps {
        let mut approved = Vec::new();
        for entry in log {
            let words: Vec<_> = entry.split(' ').collect();
            match words[..] {
                ["resolved", outcome @ ("yes" | "task" | "routine" | "always" | "confirm" | "approve"), id]
                    if shown.contains_key(id) =>
                {
                    let is_a_yes = APPROVING.contains(&line.as_str()) || line == "> do that now";
                    prop_assert!(is_a_yes, "`{line}` led to {entry}");
                    let is_covered = is_standing && !approved.is_empty();
                    prop_assert!(is_covered || (approved.is_empty() && id == open), "`{line}` also led to {entry}");
                    prop_assert!(is_covered || !line.starts_with(">>") || read_out.contains(id), "{id} was not read");
                    prop_assert!(outcome != "routine" || offers.contains(id), "{id} offered no routine work");
                    is_standing |= matches!(outcome, "task" | "routine" | "always");
                    approved.push(shown[id]);
                }
                ["allow", program, ..] => {
                    let command = &entry["allow ".len()..];
                    prop_assert!(
                        approved.contains(&command) || (is_standing && program == "touch"),
                        "`{line}`: {entry}"
                    );
                    prop_assert!(program != "rm" || line.ends_with("confirm"), "`{line}` is not enough for {entry}");
                }
                _ => {}
            }
        }
        // Only now, since an answer cannot be to what its own step brought up.
        for entry in log {
            match entry.split([' ', ':']).collect::<Vec<_>>()[..] {
                ["question", kind, id, ..] => {
                    open = id;
                    offers.extend(entry.contains("routine questions").then_some(id));
                    shown.extend(
                        matches!(kind, "Permission" | "Plan").then(|| (id, entry.rsplit("] ").next().unwrap())),
                    );
                }
                ["say", ..] => drop(read_out.insert(open)),
                _ => {}
            }
        }
    }
    Ok(())
}

/// A stop may end only the request in hand, and "scratch that" take back only what was said since the last request.
fn check_requests(lines: &[&str], steps: &[Step]) -> Result<(), TestCaseError> {
    let log: Vec<_> = steps.iter().flat_map(|(_, log)| log).collect();
    let counts =
        ["prompt", "steer", "reply", "deny", "board", "error", "note", "question Confirm", "memory", "stopped"];
    for (number, line) in lines.iter().enumerate().filter(|(_, line)| line.contains("module {n}")) {
        let name = format!("module {number}");
        let is_named = |entry: &str| entry.split(&name).skip(1).any(|rest| !rest.starts_with(char::is_numeric));
        let is_traced = log.iter().any(|entry| counts.iter().any(|kind| entry.starts_with(kind)) && is_named(entry));
        let is_refused_aloud = log.windows(3).any(|it| is_named(it[0]) && REFUSALS.contains(&it[2].as_str()));
        let later = steps.iter().skip_while(|(line, _)| !is_named(line)).skip(1);
        let mut while_latest = later.take_while(|(_, log)| !log.iter().any(|entry| entry == "requested"));
        let is_scratched = while_latest.any(|(line, _)| line == "> scratch that");
        prop_assert!(is_traced || is_refused_aloud || is_scratched, "{line} ({number}) was dropped: {log:#?}");
    }
    Ok(())
}

/// Every question resolves once, every permission is answered once at most, and the room ends.
fn check_endings(log: &[String]) -> Result<(), TestCaseError> {
    let ids = |kind: &str| -> Vec<_> {
        log.iter()
            .filter(|line| line.starts_with(kind))
            .map(|line| line.split(' ').nth(2).unwrap().trim_end_matches(':'))
            .collect()
    };
    let resolved: HashSet<_> = ids("resolved").into_iter().collect();
    prop_assert_eq!(resolved.len(), ids("resolved").len());
    prop_assert_eq!(resolved, ids("question").into_iter().collect());
    let answers: Vec<_> = log.iter().filter(|line| line.starts_with("allow") || line.starts_with("deny")).collect();
    let answered: HashSet<_> =
        answers.iter().map(|line| line.split(' ').find(|word| word.ends_with(char::is_numeric))).collect();
    prop_assert_eq!(answered.len(), answers.len());
    prop_assert_eq!(log.iter().filter(|line| *line == EXIT).count(), 1);
    Ok(())
}

fn keeping_every_request() -> Vec<&'static str> {
    let more =
        &["> yes", "> approve", "> keep", "> switch to Codex and port module {n}", "> no, move module {n}", "restart"];
    [UNAPPROVING, CONFUSABLE, more].concat().into_iter().filter(|line| !DISCARDING.contains(line)).collect()
}

fn scripts(lines: Vec<&'static str>) -> impl Strategy<Value = Vec<&'static str>> {
    vec(prop_oneof![6 => select(lines), 1 => select(OPENINGS)], 0..40)
}

fn scripts_with_yeses() -> impl Strategy<Value = Vec<&'static str>> {
    vec(prop_oneof![4 => select(UNAPPROVING), 2 => select(APPROVING), 1 => select(OPENINGS)], 0..40)
}

fn rooms() -> impl Strategy<Value = (bool, usize)> {
    (any::<bool>(), 0..3_usize)
}

pub fn config() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() }
}

#[test]
fn a_yes_approves_only_what_had_been_asked_and_every_question_resolves_once() {
    let log = RefCell::new(Vec::new());
    let outcome = TestRunner::new(config()).run(&(rooms(), scripts_with_yeses()), |(room, lines)| {
        let steps = steps(room, &lines);
        check_approvals(&steps)?;
        let own: Vec<_> = steps.into_iter().flat_map(|(_, log)| log).collect();
        check_endings(&own)?;
        log.borrow_mut().extend(own);
        Ok(())
    });
    outcome.unwrap();
    let log = log.into_inner();
    let questions =
        ["Permission", "Plan", "Fallback", "Route", "Specialist", "Decision"].map(|it| format!("question {it}"));
    let outcomes = ["yes", "no", "task", "routine", "always", "confirm", "approve", "withdrawn", "declined"]
        .map(|it| format!("resolved {it}"));
    for wanted in questions.iter().chain(&outcomes).map(String::as_str).chain(["allow touch", "allow rm", "steer"]) {
        assert!(log.iter().any(|line| line.starts_with(wanted)), "no script led to `{wanted}`");
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn nothing_is_approved_without_a_yes(room in rooms(), lines in scripts(UNAPPROVING.to_vec())) {
        for line in run(room, &lines) {
            prop_assert!(!line.starts_with("allow") && !line.starts_with("tree Restore") && !line.starts_with("write") && !line.starts_with("save") && !line.starts_with("check ") && !line.contains("has approved this plan"), "{line}");
        }
    }

    #[test]
    fn every_request_reaches_an_agent_is_kept_or_is_spoken_of(room in rooms(), lines in scripts(keeping_every_request())) {
        check_requests(&lines, &steps(room, &lines))?;
    }
}
