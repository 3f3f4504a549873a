//! Collects what a driver has to say about one turn, and keeps the promises that [`Progress`] makes.

use std::collections::VecDeque;

use sayso_core::agent::{Action, Failure, FailureKind, Inquiry, Outcome, Progress, ToolStatus, Usage};

use crate::failure::{failure, tail};

/// A reply is cut off beyond this many bytes.
const REPLY_LIMIT: usize = 2 << 20;
/// With more tools than this running, the oldest is taken to have finished unannounced.
const TOOL_LIMIT: usize = 128;

#[derive(Default)]
pub(crate) struct Outbox {
    queue: VecDeque<Progress>,
    reply_bytes: usize,
    trailing_newlines: usize,
    message_ended: bool,
    used_tools: bool,
    running: VecDeque<(String, Action)>,
    usage: Option<Usage>,
    outcome: Option<Outcome>,
}

impl Outbox {
    pub fn text(&mut self, text: &str) {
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
        self.queue.push_back(Progress::Text(text));
    }

    /// The next text starts a new paragraph.
    pub fn end_message(&mut self) {
        self.message_ended = true;
    }

    pub fn tool_started(&mut self, id: &str, action: Action) {
        (self.message_ended, self.used_tools) = (true, true);
        if self.running_tool(id).is_some() {
            return;
        }
        if self.running.len() == TOOL_LIMIT {
            self.end_tool_at(0, ToolStatus::Done);
        }
        self.running.push_back((id.to_owned(), action.clone()));
        self.queue.push_back(Progress::Tool { id: id.to_owned(), action, status: ToolStatus::Started });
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
            self.queue.push_back(Progress::Tool { id, action, status });
        }
    }

    pub fn permission(&mut self, id: String, action: Action) {
        self.queue.push_back(Progress::Permission { id, action });
    }

    pub fn inquiry(&mut self, id: Option<String>, inquiries: Vec<Inquiry>) {
        self.queue.push_back(Progress::Inquiry { id, inquiries });
    }

    pub fn permission_withdrawn(&mut self, id: String) {
        self.queue.push_back(Progress::PermissionWithdrawn { id });
    }

    pub fn retrying(&mut self, failure: Failure) {
        self.queue.push_back(Progress::Retrying(failure));
    }

    pub fn steer_missed(&mut self, text: String) {
        self.queue.push_back(Progress::SteerMissed(text));
    }

    /// Adds to the turn's usage, which is reported once, at its end.
    pub fn used(&mut self, more: Usage) {
        let usage = self.usage.get_or_insert_default();
        usage.input_tokens = usage.input_tokens.saturating_add(more.input_tokens);
        usage.output_tokens = usage.output_tokens.saturating_add(more.output_tokens);
        usage.cost_usd = more.cost_usd.map(|cost| cost + usage.cost_usd.unwrap_or(0.0)).or(usage.cost_usd);
    }

    /// The agent has ended the turn.
    pub fn end(&mut self, outcome: Outcome) {
        self.outcome.get_or_insert(outcome);
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// Whether the model has said or done anything.
    pub fn has_activity(&self) -> bool {
        self.reply_bytes > 0 || self.used_tools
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
        while !self.running.is_empty() {
            let completed = *outcome == Outcome::Completed;
            self.end_tool_at(
                0,
                if completed { ToolStatus::Done } else { ToolStatus::Failed { output: String::new() } },
            );
        }
        self.queue.extend(self.usage.take().map(Progress::Usage));
    }

    pub fn pop(&mut self) -> Option<Progress> {
        self.queue.pop_front()
    }
}
