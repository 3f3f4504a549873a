//! Tells the commands that check a project, and whether one has failed.

use std::path::PathBuf;

use super::listed;
use super::place::Workspace;
use super::shell::Connector;
use super::steps::{Step, Steps};
use super::terms::{TEST, TEST_RUNNERS, verb_of};
use crate::agent::Action;

/// A summary comes at the end of what a runner prints.
const LINES_SEARCHED: usize = 12;
const RUNS_NO_CHECK: &str = "--version --help -h --collect-only --co --list --listTests --dry-run --fixtures";
const FAILURE_SIGNS: [&str; 7] = [
    "FAILED",
    "FAIL\t",
    "test result: FAILED",
    "error: could not compile",
    "BUILD FAILED",
    "[INFO] BUILD FAILURE",
    "make: ***",
];
const WHOLE_PROJECT: &str = ". ./... test tests spec";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Check {
    Tests,
    Build,
    Lint,
}

/// One check within a command.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Run {
    pub check: Check,
    /// If the command succeeds, so has this.
    pub must_pass: bool,
    /// Its own status is the command's.
    pub decides: bool,
    /// "pytest", "cargo test".
    runner: String,
    folder: Option<PathBuf>,
    /// The files and names that it is limited to.
    parts: Vec<String>,
}

impl Run {
    /// Whether it checks all that the other did.
    pub fn covers(&self, other: &Self) -> bool {
        let is_covered = |theirs: &String| self.parts.iter().any(|ours| theirs.starts_with(ours));
        // Another path adds to a run, and another name narrows it.
        let narrows = |ours: &String| !ours.contains(['/', '.']) && !other.parts.iter().any(|it| it.starts_with(ours));
        let has_its_parts =
            !other.parts.is_empty() && other.parts.iter().all(is_covered) && !self.parts.iter().any(narrows);
        (&self.runner, &self.folder) == (&other.runner, &other.folder) && (self.parts.is_empty() || has_its_parts)
    }
}

/// The checks that the action runs, in order.
pub(crate) fn checks_in(action: &Action, workspace: Workspace) -> Vec<Run> {
    let Action::Command { command, directory } = action else { return Vec::new() };
    let steps = Steps::new(command, directory.as_deref(), workspace);
    let only_reads = |step: &Step| step.is_reader() || step.name() == "test";
    let main: Vec<_> =
        steps.list.iter().filter(|step| !step.has_script && !step.runs_nothing() && !only_reads(step)).collect();
    let is_searched = steps.list.last().is_some_and(|last| listed("grep rg egrep", &last.name()));
    let run = |(at, step): (usize, &&Step)| {
        let (check, verb) = check_of(step)?;
        let operands = step.arguments().iter().map(|word| &word.text).filter(|word| !word.starts_with('-'));
        let mut parts: Vec<_> = operands.cloned().collect();
        let is_subcommand = parts.iter().position(|part| *part == verb).inspect(|at| _ = parts.drain(..=*at)).is_some();
        parts.retain(|part| !listed(WHOLE_PROJECT, part.trim_end_matches('/')));
        Some(Run {
            check,
            must_pass: main[at + 1..].iter().all(|later| later.connector == Connector::And),
            decides: at + 1 == main.len() && !is_searched,
            runner: if is_subcommand && !listed(TEST_RUNNERS, &verb) {
                format!("{} {verb}", step.name())
            } else {
                verb
            },
            folder: step.folders.first().cloned(),
            parts,
        })
    };
    main.iter().enumerate().filter_map(run).collect()
}

/// With the word that shows it.
fn check_of(step: &Step) -> Option<(Check, String)> {
    let has = |flags| step.arguments().iter().any(|word| listed(flags, &word.text));
    if listed("git gh docker", &step.name()) || has(RUNS_NO_CHECK) {
        return None;
    }
    let mut verbs = verb_of(step);
    if listed("make gradlew gradle mvn mvnw dotnet manage.py", verbs.first()?) {
        let mut operands = step.arguments().iter().map(|word| word.text.clone());
        let target = operands.find(|word| !word.starts_with('-') && *word != verbs[0]);
        verbs = target.map_or_else(|| vec![step.name(), "build".to_owned()], |target| vec![target]);
    }
    let check = verbs.iter().find_map(|verb| match verb.as_str() {
        TEST => Some(if has("--no-run") { Check::Build } else { Check::Tests }),
        verb if listed("build compile tsc", verb) => Some(Check::Build),
        verb if listed("lint check typecheck mypy pyright vet", verb) => Some(Check::Lint),
        _ => None,
    })?;
    Some((check, verbs.swap_remove(0)))
}

/// Whether a runner's summary tells of failures. Through `| tail` it is the only sign of them.
pub fn reports_failure(output: &str) -> bool {
    let counts_some = |line: &str| {
        let words: Vec<_> = line.split([' ', ',', ';', '=']).filter(|word| !word.is_empty()).collect();
        words.windows(2).any(|pair| {
            pair[0].parse::<u32>().is_ok_and(|count| count > 0) && listed("failed failing failure failures", pair[1])
        })
    };
    let fails = |line: &str| FAILURE_SIGNS.iter().any(|sign| line.starts_with(sign));
    output
        .lines()
        .rev()
        .filter(|line| !line.trim().is_empty())
        .take(LINES_SEARCHED)
        .any(|line| fails(line) || counts_some(line))
}
