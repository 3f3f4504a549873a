//! How a turn's tests, build and lint last went, whatever the agent goes on to say of them.

use crate::agent::{Action, ToolStatus};
use crate::context::Context;
use crate::language::Sentence;
use crate::permission::{Check, Run, Workspace, checks_in, reports_failure};

#[derive(Debug, Default)]
pub(super) struct Checks {
    failing: Vec<Failure>,
    /// A refused command fails without having run.
    refused: Option<Action>,
    /// The tool whose output tells of failures, though it may end well.
    printed_failure: Option<String>,
}

#[derive(Debug)]
struct Failure {
    run: Run,
    /// It told of failures. Otherwise it may not even have been installed, and any check of its kind makes up for it.
    has_run: bool,
    /// No check of its kind has passed since.
    is_last: bool,
}

impl Checks {
    pub fn note_refusal(&mut self, action: Action) {
        self.refused = Some(action);
    }

    pub fn note_printed_failure(&mut self, tool: String) {
        self.printed_failure = Some(tool);
    }

    pub fn note(&mut self, tool: &str, action: &Action, status: &ToolStatus, workspace: Workspace) {
        let was_refused = self.refused.take_if(|refused| refused == action).is_some();
        if was_refused || *status == ToolStatus::Started {
            return;
        }
        let runs = checks_in(action, workspace);
        let is_told = match status {
            ToolStatus::Failed { output } if reports_failure(output) => true,
            _ => self.printed_failure.take_if(|printer| printer == tool).is_some(),
        };
        if is_told {
            // Of several checks, it is the tests that count their failures.
            let tests = runs.iter().rfind(|run| run.check == Check::Tests);
            self.fail(tests.or(runs.last()), true);
        } else if matches!(status, ToolStatus::Failed { .. }) {
            self.fail(runs.last().filter(|run| run.decides), false);
        } else {
            runs.iter().filter(|run| run.must_pass).for_each(|run| self.pass(run));
        }
    }

    fn fail(&mut self, run: Option<&Run>, has_run: bool) {
        self.failing.retain(|failure| Some(&failure.run) != run);
        self.failing.extend(run.map(|run| Failure { run: run.clone(), has_run, is_last: true }));
    }

    fn pass(&mut self, run: &Run) {
        self.failing.retain_mut(|failure| {
            // Tests that pass have been built.
            let is_alike =
                failure.run.check == run.check || (run.check, failure.run.check) == (Check::Tests, Check::Build);
            failure.is_last &= !is_alike;
            !is_alike || (failure.has_run && failure.run.check == Check::Tests && !run.covers(&failure.run))
        });
    }

    pub fn is_failing(&self) -> bool {
        !self.failing.is_empty()
    }

    pub fn say_if_failing(&self, cx: &mut Context) {
        let Some(failure) = self.failing.iter().min_by_key(|failure| (!failure.is_last, failure.run.check)) else {
            return;
        };
        let sentence = match failure.run.check {
            _ if !failure.is_last => Sentence::EarlierTestsFailed,
            Check::Tests => Sentence::LastTestsFailed,
            Check::Build => Sentence::LastBuildFailed,
            Check::Lint => Sentence::LastCheckFailed,
        };
        cx.tell(sentence, &[]);
    }
}
