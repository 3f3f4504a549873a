//! What each of a task's questions is about. The floor has their wording and their order.

use super::alarm::Doubt;
use super::landing::WorktreeAction;
use super::undo::Proposal;
use crate::inquiry::answer_visitor;
use std::collections::BTreeMap;

use crate::agent::{Action, TurnId};
use crate::command::Command;
use crate::context::Context;
use crate::dispatch::FirstUse;
use crate::effect::ConversationId;
use crate::inquiry::Inquiries;
use crate::memory::Request;
use crate::permission::Rule;
use crate::question::{Question, QuestionId, WITHDRAWN};
use crate::visit::VisitId;

#[derive(Debug)]
pub(super) enum Subject {
    Permission(Permission),
    /// Did the user mean to stop the running turn?
    Doubt(Doubt),
    /// Shall `agent` take this request, which its own agent cannot?
    Fallback {
        request: Request,
        agent: String,
    },
    Plan,
    /// The plan's decision at this index.
    Decision(usize),
    /// The architect asks what only the user can answer.
    Team,
    /// Shall these files be put back?
    Undo(Proposal),
    Inquiry(Inquirer, Inquiries),
    /// Shall routine work always be allowed here?
    Routine,
    /// Shall this be done, as an agent asks?
    Relayed(Command),
    /// May agents load the workspace's own settings?
    Trust,
    /// Shall the work from before a restart go on?
    Unfinished,
    Admission(Topic),
    /// Shall the side task be landed, proposed or discarded?
    Worktree(WorktreeAction),
    /// It could not land. Shall its agent be given this request?
    Repair(String),
}

/// It belongs to the running turn, and is withdrawn when that ends.
#[derive(Debug)]
pub(super) struct Permission {
    pub requester: Requester,
    pub action: Action,
    pub is_destructive: bool,
    pub leaves_sandbox: bool,
    /// A plain yes also allows routine work for the rest of the task.
    pub offers_routine: bool,
    /// The action in the fewest words, if they leave nothing out.
    pub brief: Option<String>,
    /// What "always" or "for this task" would grant.
    pub rules: Vec<Rule>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Requester {
    /// The working agent, by its own id for the request.
    Agent(String),
    /// The team itself, to run the check command or to apply a diff. No member is working meanwhile.
    Team,
}

#[derive(Debug)]
pub(super) enum Inquirer {
    /// An agent that waits for the answers.
    Waiting { turn: TurnId, conversation: ConversationId, key: String },
    /// An agent that works on meanwhile.
    Working { turn: TurnId, agent: String },
    /// The working agent, in a call of its own over MCP.
    Visitor { turn: TurnId, visit: VisitId },
}

/// A question about the request that is being admitted.
#[derive(Debug)]
pub(super) enum Topic {
    /// Keep this route? If it `lapses`, silence is "later".
    Route {
        asked: FirstUse,
        lapses: bool,
    },
    Scope {
        asked: FirstUse,
        to: String,
    },
    /// Shall the proposed specialist take it?
    Validate,
    Alternatives,
    NoFit,
    Interview,
    Draft,
}

impl Topic {
    pub fn lapses(&self) -> bool {
        matches!(self, Self::Route { lapses: true, .. } | Self::Scope { .. })
    }
}

impl Subject {
    pub fn is_permission(&self) -> bool {
        matches!(self, Self::Permission(_))
    }

    pub fn is_doubt(&self) -> bool {
        matches!(self, Self::Doubt(_))
    }

    pub fn is_undo(&self) -> bool {
        matches!(self, Self::Undo(_))
    }

    pub fn is_about_plan(&self) -> bool {
        matches!(self, Self::Plan | Self::Decision(_))
    }

    pub fn is_about_admission(&self) -> bool {
        matches!(self, Self::Admission(_))
    }

    pub fn is_about_worktree(&self) -> bool {
        matches!(self, Self::Worktree(_) | Self::Repair(_))
    }

    pub fn is_fallback(&self) -> bool {
        matches!(self, Self::Fallback { .. })
    }

    pub fn is_trust(&self) -> bool {
        matches!(self, Self::Trust)
    }

    /// Whether the running turn can do nothing until the user answers.
    pub fn holds_turn_up(&self) -> bool {
        use Inquirer::{Visitor, Waiting};
        matches!(
            self,
            Self::Permission(_)
                | Self::Doubt(_)
                | Self::Team
                | Self::Trust
                | Self::Inquiry(Waiting { .. } | Visitor { .. }, _)
        )
    }
}

/// Oldest first.
#[derive(Debug, Default)]
pub(super) struct Questions(BTreeMap<QuestionId, Subject>);

impl Questions {
    pub fn ask(&mut self, cx: &mut Context, subject: Subject, question: Question) {
        self.0.insert(cx.ask(question), subject);
    }

    pub fn get(&self, id: QuestionId) -> Option<&Subject> {
        self.0.get(&id)
    }

    pub fn subjects(&self) -> impl Iterator<Item = &Subject> {
        self.0.values()
    }

    pub fn any(&self, is_meant: impl Fn(&Subject) -> bool) -> bool {
        self.0.values().any(is_meant)
    }

    /// Whether the user is being asked nothing, by this task or from outside.
    pub fn is_none_open(&self, cx: &Context) -> bool {
        self.0.is_empty() && !cx.floor.has_outside_question
    }

    pub fn close(&mut self, cx: &mut Context, id: QuestionId, outcome: &str) -> Option<Subject> {
        let subject = self.0.remove(&id)?;
        cx.close(id, outcome);
        Some(subject)
    }

    pub fn close_first(
        &mut self,
        cx: &mut Context,
        is_meant: impl Fn(&Subject) -> bool,
        outcome: &str,
    ) -> Option<Subject> {
        let id = self.0.iter().find(|(_, subject)| is_meant(subject)).map(|(id, _)| *id)?;
        self.close(cx, id, outcome)
    }

    /// For a turn that is over, or that no longer waits. A visitor must still hear that no answer is coming.
    pub fn withdraw(&mut self, cx: &mut Context, is_meant: impl Fn(&Subject) -> bool) {
        while let Some(subject) = self.close_first(cx, &is_meant, WITHDRAWN) {
            if let Subject::Inquiry(Inquirer::Visitor { visit, .. }, _) = subject {
                answer_visitor(cx, visit, Vec::new());
            }
        }
    }
}
