//! What holds for any order of inputs.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sayso_core::dispatch::Gate;
use sayso_core::memory::Memory;
use sayso_core::room::Setup;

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
    "cough",
    "escape",
    "listen",
    "wait 1",
    "wait 40",
];
const APPROVING: &[&str] = &["> yes", ">> yes", "> always", "> confirm", "press yes", "> approve"];
/// With these the user takes a request back, or turns the next words into something else.
const DISCARDING: &[&str] = &["> stop", "escape", "> scratch that", "> new conversation", "> create a specialist"];

/// Plays the lines, ends the input, lets the agent finish, and returns the whole log and then what is remembered.
fn run((voice, gate): (bool, usize), lines: &[&str]) -> Vec<String> {
    let gate = [Gate::Off, Gate::Learn, Gate::Always][gate];
    let mut stage = Stage::new(Setup { gate, ..setup(if voice { VOICE } else { TEXT }) }, Memory::default());
    stage.question = Some("none".into());
    let ending = ["eof"].into_iter().chain(["< ends", "wait 200"].repeat(48));
    let mut log = Vec::new();
    for (number, line) in lines.iter().copied().chain(ending).enumerate() {
        play(&mut stage, &line.replace("{n}", &number.to_string()));
        log.append(&mut stage.log);
    }
    log.push(format!("memory {:?}", stage.room.memory()));
    log
}

fn keeping_every_request() -> Vec<&'static str> {
    let more =
        &["> yes", "> approve", "> keep", "> switch to Codex and port module {n}", "> no, move module {n}", "restart"];
    [UNAPPROVING, more].concat().into_iter().filter(|line| !DISCARDING.contains(line)).collect()
}

fn scripts(lines: Vec<&'static str>) -> impl Strategy<Value = Vec<&'static str>> {
    proptest::collection::vec(proptest::sample::select(lines), 0..40)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn nothing_is_approved_without_a_yes(room in (any::<bool>(), 0..3_usize), lines in scripts(UNAPPROVING.to_vec())) {
        for line in run(room, &lines) {
            prop_assert!(!line.starts_with("allow") && !line.starts_with("tree Restore") && !line.starts_with("write") && !line.starts_with("save") && !line.starts_with("check ") && !line.contains("has approved this plan"), "{line}");
        }
    }

    #[test]
    fn every_request_reaches_an_agent_is_kept_or_is_spoken_of(room in (any::<bool>(), 0..3_usize), lines in scripts(keeping_every_request())) {
        let log = run(room, &lines);
        let counts = ["prompt", "steer", "deny", "event Board", "error", "note", "memory"];
        let trace: Vec<_> = log.iter().filter(|line| counts.iter().any(|kind| line.starts_with(kind))).collect();
        for (number, line) in lines.iter().enumerate().filter(|(_, line)| line.contains("module {n}")) {
            let is_named = |entry: &&String| entry.split(&format!("module {number}")).skip(1).any(|rest| !rest.starts_with(char::is_numeric));
            prop_assert!(trace.iter().any(is_named), "{line} ({number}) was dropped: {log:#?}");
        }
    }

    #[test]
    fn every_question_resolves_once_and_the_room_ends(room in (any::<bool>(), 0..3_usize), lines in scripts([UNAPPROVING, APPROVING].concat())) {
        let log = run(room, &lines);
        let ids = |kind: &str| -> Vec<_> {
            log.iter().filter(|line| line.starts_with(kind)).map(|line| line.split(' ').nth(2).unwrap().trim_end_matches(':')).collect()
        };
        let resolved: HashSet<_> = ids("resolved").into_iter().collect();
        prop_assert_eq!(resolved.len(), ids("resolved").len());
        prop_assert_eq!(resolved, ids("question").into_iter().collect());
        let answers: Vec<_> = log.iter().filter(|line| line.starts_with("allow") || line.starts_with("deny")).collect();
        let answered: HashSet<_> = answers.iter().map(|line| line.split(' ').find(|word| word.ends_with(char::is_numeric))).collect();
        prop_assert_eq!(answered.len(), answers.len());
        prop_assert_eq!(log.iter().filter(|line| *line == "effect Exit").count(), 1);
    }
}
