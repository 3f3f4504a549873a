//! Tells the commands that check a project, and whether one has failed.

use super::known::Kind;
use super::listed;
use super::place::Workspace;
use super::steps::{Step, Steps};
use super::terms::{TEST, verb_of};
use crate::agent::Action;

/// A summary comes at the end of what a runner prints.
const LINES_SEARCHED: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Check {
    Tests,
    Build,
    Lint,
}

/// The last check that the action runs, and whether its own status is the command's.
pub(crate) fn checks_in(action: &Action, workspace: Workspace) -> Option<(Check, bool)> {
    let Action::Command { command, directory } = action else { return None };
    let steps = Steps::new(command, directory.as_deref(), workspace);
    let only_reads = |step: &Step| matches!(step.known, Some((Kind::Reader, _))) || step.name() == "test";
    let main: Vec<_> =
        steps.list.iter().filter(|step| !step.has_script && !step.runs_nothing() && !only_reads(step)).collect();
    let (at, check) = main.iter().enumerate().filter_map(|(at, step)| Some((at, check_of(step)?))).next_back()?;
    let is_searched = steps.list.last().is_some_and(|last| listed("grep rg egrep", &last.name()));
    Some((check, at + 1 == main.len() && !is_searched))
}

fn check_of(step: &Step) -> Option<Check> {
    if listed("git gh docker", &step.name()) {
        return None;
    }
    verb_of(step).iter().find_map(|verb| match verb.as_str() {
        TEST => Some(Check::Tests),
        verb if listed("build compile tsc", verb) => Some(Check::Build),
        verb if listed("lint check typecheck mypy pyright vet", verb) => Some(Check::Lint),
        _ => None,
    })
}

/// Whether a test runner's summary tells of failures. Through `| tail` it is the only sign of them.
pub fn reports_failure(output: &str) -> bool {
    let counts_some = |line: &str| {
        let words: Vec<_> = line.split([' ', ',', ';', '=']).filter(|word| !word.is_empty()).collect();
        words.windows(2).any(|pair| {
            pair[0].parse::<u32>().is_ok_and(|count| count > 0) && listed("failed failing failure failures", pair[1])
        })
    };
    let fails = |line: &str| ["FAILED", "FAIL\t", "test result: FAILED"].iter().any(|sign| line.starts_with(sign));
    output
        .lines()
        .rev()
        .filter(|line| !line.trim().is_empty())
        .take(LINES_SEARCHED)
        .any(|line| fails(line) || counts_some(line))
}
