//! What a task keeps in mind of the last few moments, and "read the error", which reads from it.

use std::collections::BTreeSet;

use super::Task;
use super::backlog::Paused;
use super::questions::{Permission, Subject};
use crate::agent::{Action, TurnId};
use crate::context::Context;
use crate::language::Sentence;
use crate::memory::{History, Request, RequestId};
use crate::output::Output;
use crate::permission::Rule;
use crate::plan::Plan;
use crate::speakable::{LeftOut, spelled, verbatim};
use crate::time::Time;

#[derive(Debug, Default)]
pub(super) struct Recall {
    /// What the latest answer held that was not read out.
    pub left_out: LeftOut,
    /// What "scratch that" would take back.
    pub latest: Option<Latest>,
    /// The request that the user queued last, and when they last spoke of it.
    pub queued: Option<(RequestId, Time)>,
    pub last_begun: Option<RequestId>,
    /// The request of the history's latest exchange.
    pub last_recorded: Option<RequestId>,
    pub last_completed: Option<TurnId>,
    /// The plan as it was last put on record.
    pub steps_read: Vec<String>,
    pub route_asked: Option<Time>,
    /// The user has allowed routine work for a task, and so knows what "like that" is.
    pub knows_routine: bool,
    /// Agents that the user has been told act without asking.
    pub warned: BTreeSet<String>,
}

/// The last thing that the user did.
#[derive(Debug)]
pub(super) enum Latest {
    Request(Box<LastRequest>),
    Remark(String),
    /// A correction was added to a queued request, whose text was this `before`.
    Amendment {
        request: RequestId,
        before: String,
        remark: String,
    },
    /// The plan as it was.
    Plan(Plan),
    /// The agent that had been switched to before.
    Switch(Option<String>),
    Grant(Vec<Rule>),
    /// Files were put back.
    Restore,
}

#[derive(Debug)]
pub(super) struct LastRequest {
    pub request: Request,
    /// The paused work that it took along.
    pub joined: Option<Paused>,
    /// It came with a switch of agent, from this one.
    pub switched_from: Option<Option<String>>,
}

impl Recall {
    pub fn new(history: &History) -> Self {
        let last_answer = history.exchanges.last().map_or("", |last| &last.answer);
        Self { left_out: crate::speakable::left_out(last_answer), ..Self::default() }
    }

    pub fn requested(&mut self, cx: &mut Context, last: LastRequest) {
        cx.output(Output::Requested(last.request.id));
        self.latest = Some(Latest::Request(Box::new(last)));
    }

    /// If making it was the last thing that the user did.
    pub fn last_request(&self) -> Option<RequestId> {
        if let Some(Latest::Request(last)) = &self.latest { Some(last.request.id) } else { None }
    }

    pub fn saw(&mut self, action: &Action) {
        let file = match action {
            Action::Command { command, .. } => return self.left_out.command = Some(command.clone()),
            Action::Edit { changes } => changes.first().map(|change| &change.path),
            Action::Read { path } => Some(path),
            _ => None,
        };
        if let Some(name) = file.and_then(|path| path.file_name()) {
            self.left_out.name = Some(name.to_string_lossy().into_owned());
        }
    }

    pub fn read(&mut self, reply: &str) {
        let (found, known) = (crate::speakable::left_out(reply), &mut self.left_out);
        known.command = found.command.or(known.command.take());
        known.error = found.error.or(known.error.take());
        known.name = found.name.or(known.name.take());
    }
}

impl Task {
    pub fn read_error(&self, cx: &mut Context) {
        read_or(cx, self.recall.left_out.error.as_deref().map(|error| verbatim(error, cx.language)), Sentence::NoError);
    }

    pub fn read_command(&self, cx: &mut Context) {
        let asked = match self.questions.subjects().find(|subject| subject.is_permission()) {
            Some(Subject::Permission(Permission { action: Action::Command { command, .. }, .. })) => Some(command),
            _ => None,
        };
        let command = asked.or(self.recall.left_out.command.as_ref());
        read_or(cx, command.map(|command| verbatim(command, cx.language)), Sentence::NoCommand);
    }

    pub fn spell(&self, cx: &mut Context) {
        read_or(
            cx,
            self.recall.left_out.name.as_deref().map(|name| spelled(name, cx.language)),
            Sentence::NothingToSpell,
        );
    }
}

fn read_or(cx: &mut Context, text: Option<String>, otherwise: Sentence) {
    match text {
        Some(text) => cx.inform(text),
        None => cx.reply(otherwise, &[]),
    }
}
