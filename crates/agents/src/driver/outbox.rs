//! Collects what a driver has to say about one turn or between two, and keeps the promises that [`Progress`] makes.

use std::collections::VecDeque;

use sayso_core::agent::{
    Action, ContextUse, Failure, FailureKind, Inquiry, Notice, Outcome, Progress, Report, ToolStatus, TurnId, Usage,
};
use sayso_core::permission::reports_failure;

use super::thoughts::Thoughts;
use crate::failure::{failure, tail};

/// A reply is cut off beyond this many bytes.
const REPLY_LIMIT: usize = 2 << 20;
/// With more tools than this running, the oldest is taken to have finished unannounced.
const TOOL_LIMIT: usize = 128;

pub(crate) enum News {
    Progress(Progress),
    Request(Request),
    /// It is about no running turn.
    Report(Report),
}

/// The agent waits for leave to do something.
pub(crate) struct Request {
    pub id: String,
    pub action: Action,
    pub own_rule: OwnRule,
    pub leaves_sandbox: bool,
}

/// What the user's own settings in the agent say about an action.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum OwnRule {
    Unset,
    /// It runs unasked, unless it is destructive or the turn is read-only.
    Allowed,
    /// They are asked, even if it only reads.
    Asked,
}

#[derive(Default)]
pub(crate) struct Outbox {
    queue: VecDeque<News>,
    sub_agents: Vec<String>,
    /// The reply's bytes and trailing newlines, up to which it stands if the rest breaks off.
    whole: (usize, usize),
    thoughts: Thoughts,
    reply_bytes: usize,
    trailing_newlines: usize,
    message_ended: bool,
    used_tools: bool,
    running: VecDeque<(String, Action)>,
    usage: Option<Usage>,
    context: Option<ContextUse>,
    outcome: Option<Outcome>,
}

impl Outbox {
    pub fn text(&mut self, text: &str) {
        let answer = self.thoughts.strip(text);
        self.answer(&answer);
    }

    fn answer(&mut self, text: &str) {
        let opens_message = self.reply_bytes == 0 || self.message_ended;
        let text = if opens_message { text.trim_start_matches(['\n', '\r']) } else { text };
        if text.is_empty() || self.overflowed() {
            return;
        }
        let gap = if opens_message && self.reply_bytes > 0 { 2usize.saturating_sub(self.trailing_newlines) } else { 0 };
        let text = "\n".repeat(gap) + &text[..text.floor_char_boundary(REPLY_LIMIT + 4 - self.reply_bytes)];
        let newlines = text.len() - text.trim_end_matches('\n').len();
        self.trailing_newlines = newlines + if newlines == text.len() { self.trailing_newlines } else { 0 };
        self.reply_bytes += text.len();
        self.message_ended = false;
        self.push(Progress::Text(text));
    }

    /// The next text starts a new paragraph.
    pub fn end_message(&mut self) {
        let held = self.thoughts.finish();
        self.answer(&held);
        self.message_ended = true;
        self.keep_text();
    }

    /// The text so far has arrived whole.
    pub fn keep_text(&mut self) {
        self.whole = (self.reply_bytes, self.trailing_newlines);
    }

    /// Takes back the text since the last message or tool, which broke off and is being written again.
    pub fn cut(&mut self) {
        self.thoughts = Thoughts::default();
        if self.reply_bytes > self.whole.0 {
            (self.reply_bytes, self.trailing_newlines) = self.whole;
            self.message_ended = true;
            self.push(Progress::Cut { kept: self.reply_bytes });
        }
    }

    /// Names all the sub-agents that are at work. A turn that has completed stays open while there are any.
    pub fn sub_agents(&mut self, names: Vec<String>) {
        if self.sub_agents != names {
            self.sub_agents.clone_from(&names);
            self.push(Progress::SubAgents(names));
        }
    }

    pub fn has_sub_agents(&self) -> bool {
        !self.sub_agents.is_empty()
    }

    /// A whole message that answers no prompt.
    pub fn remark(&mut self, origin: TurnId, text: &str) {
        let mut thoughts = Thoughts::default();
        let text = thoughts.strip(&text[..text.floor_char_boundary(REPLY_LIMIT)]) + &thoughts.finish();
        let text = text.trim();
        self.queue.extend((!text.is_empty()).then(|| News::Report(Report::Remark { origin, text: text.to_owned() })));
    }

    /// Between turns: the agent wants to act. The driver holds it back until the next [`super::Driver::begin`].
    pub fn woke(&mut self, origin: TurnId) {
        self.queue.push_back(News::Report(Report::Woke { origin }));
    }

    /// It has finished what it woke up for.
    pub fn rested(&mut self) {
        self.queue.push_back(News::Report(Report::Rested));
    }

    pub fn notice(&mut self, notice: Notice) {
        self.push(Progress::Notice(notice));
    }

    pub fn tool_started(&mut self, id: &str, action: Action) {
        self.end_message();
        self.side_tool_started(id, action);
    }

    /// A sub-agent's tool, which may start in the middle of a sentence of the reply.
    pub fn side_tool_started(&mut self, id: &str, action: Action) {
        self.used_tools = true;
        if self.running_tool(id).is_some() {
            return;
        }
        if self.running.len() == TOOL_LIMIT {
            self.end_tool_at(0, ToolStatus::Done);
        }
        self.running.push_back((id.to_owned(), action.clone()));
        self.push(Progress::Tool { id: id.to_owned(), action, status: ToolStatus::Started });
    }

    /// What a tool that is about to end well has printed.
    pub fn tool_printed(&mut self, id: &str, output: &str) {
        if matches!(self.running_tool(id), Some(Action::Command { .. })) && reports_failure(output) {
            self.push(Progress::PrintedFailure { id: id.to_owned() });
        }
    }

    /// `error` is what a failed tool printed.
    pub fn tool_ended(&mut self, id: &str, error: Option<&str>) {
        let status = error.map_or(ToolStatus::Done, |output| ToolStatus::Failed { output: tail(output).to_owned() });
        if let Some(index) = self.running.iter().position(|running| running.0 == id) {
            self.end_tool_at(index, status);
        }
    }

    /// Some agents never close a refused edit, which must not pass for done when the turn ends.
    pub fn refused(&mut self, action: &Action) {
        let same = |running: &Action| match (running, action) {
            (Action::Edit { changes }, Action::Edit { changes: refused }) => {
                changes.iter().map(|change| &change.path).eq(refused.iter().map(|change| &change.path))
            }
            _ => running == action,
        };
        if let Some(index) = self.running.iter().rposition(|running| same(&running.1)) {
            self.end_tool_at(index, ToolStatus::Failed { output: String::new() });
        }
    }

    pub fn running_tool(&self, id: &str) -> Option<&Action> {
        self.running.iter().find(|running| running.0 == id).map(|running| &running.1)
    }

    fn end_tool_at(&mut self, index: usize, status: ToolStatus) {
        if let Some((id, action)) = self.running.remove(index) {
            self.push(Progress::Tool { id, action, status });
        }
    }

    pub fn request(&mut self, request: Request) {
        self.queue.push_back(News::Request(request));
    }

    /// Whether a request with this id has yet to be popped.
    pub fn has_request(&self, id: &str) -> bool {
        self.queue.iter().any(|news| matches!(news, News::Request(request) if request.id == id))
    }

    pub fn inquiry(&mut self, id: Option<String>, inquiries: Vec<Inquiry>) {
        self.push(Progress::Inquiry { id, inquiries });
    }

    pub fn permission_withdrawn(&mut self, id: String) {
        self.push(Progress::PermissionWithdrawn { id });
    }

    pub fn retrying(&mut self, failure: Failure) {
        self.push(Progress::Retrying(failure));
    }

    pub fn steer_missed(&mut self, text: String) {
        self.push(Progress::SteerMissed(text));
    }

    /// Adds to the turn's usage, which is reported once, at its end.
    pub fn used(&mut self, more: Usage) {
        let usage = self.usage.get_or_insert_default();
        usage.input_tokens = usage.input_tokens.saturating_add(more.input_tokens);
        usage.output_tokens = usage.output_tokens.saturating_add(more.output_tokens);
        let total = more.cost_usd.filter(|cost| *cost >= 0.0).map(|cost| cost + usage.cost_usd.unwrap_or(0.0));
        usage.cost_usd = total.filter(|total| total.is_finite()).or(usage.cost_usd);
    }

    /// The latest counts.
    pub fn context_used(&mut self, used: u64, size: Option<u64>) {
        self.context = Some(ContextUse { used, size });
    }

    /// The agent has ended the turn.
    pub fn end(&mut self, outcome: Outcome) {
        if self.outcome().is_none() {
            self.outcome = Some(outcome);
        }
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref().filter(|outcome| **outcome != Outcome::Completed || !self.has_sub_agents())
    }

    /// Whether the model has said or done anything.
    pub fn has_activity(&self) -> bool {
        self.reply_bytes > 0 || self.used_tools
    }

    pub fn used_tools(&self) -> bool {
        self.used_tools
    }

    fn overflowed(&self) -> bool {
        self.reply_bytes > REPLY_LIMIT
    }

    /// Why the turn must be stopped, if it has written too much.
    pub fn overflow(&self) -> Option<Failure> {
        let reason = || format!("the reply was cut off after {} MB", REPLY_LIMIT >> 20);
        self.overflowed().then(|| failure(FailureKind::Other, reason()))
    }

    /// Queues the turn's last reports: the end of every tool still open and its usage.
    pub fn close(&mut self, outcome: &Outcome) {
        self.end_message();
        while !self.running.is_empty() {
            let completed = *outcome == Outcome::Completed;
            self.end_tool_at(
                0,
                if completed { ToolStatus::Done } else { ToolStatus::Failed { output: String::new() } },
            );
        }
        if let Some(usage) = self.usage.take() {
            self.push(Progress::Usage(Usage { context: self.context, ..usage }));
        }
    }

    fn push(&mut self, progress: Progress) {
        self.queue.push_back(News::Progress(progress));
    }

    pub fn pop(&mut self) -> Option<News> {
        self.queue.pop_front()
    }
}
