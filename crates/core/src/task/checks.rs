//! How a turn's tests, build and lint last went, whatever the agent goes on to say of them.

use std::collections::BTreeSet;

use crate::agent::{Action, ToolStatus};
use crate::context::Context;
use crate::language::Sentence;
use crate::permission::{Check, Workspace, checks_in, reports_failure};

#[derive(Debug, Default)]
pub(super) struct Checks {
    failing: BTreeSet<Check>,
    /// A refused command fails without having run.
    refused: Option<Action>,
    /// The tool whose output tells of failures, though it may end well.
    printed_failure: Option<String>,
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
        let Some((check, decides)) = checks_in(action, workspace) else { return };
        match status {
            ToolStatus::Failed { output } if decides || reports_failure(output) => _ = self.failing.insert(check),
            ToolStatus::Failed { .. } => {}
            _ if self.printed_failure.as_deref() == Some(tool) => _ = self.failing.insert(check),
            // Tests that pass have been built.
            _ => self.failing.retain(|failed| *failed != check && (check, *failed) != (Check::Tests, Check::Build)),
        }
    }

    pub fn is_failing(&self) -> bool {
        !self.failing.is_empty()
    }

    pub fn say_if_failing(&self, cx: &mut Context) {
        match self.failing.first() {
            Some(Check::Tests) => cx.tell(Sentence::LastTestsFailed, &[]),
            Some(Check::Build) => cx.tell(Sentence::LastBuildFailed, &[]),
            Some(Check::Lint) => cx.tell(Sentence::LastCheckFailed, &[]),
            None => {}
        }
    }
}
