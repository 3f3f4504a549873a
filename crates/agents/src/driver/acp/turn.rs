//! One ACP prompt, from its first update to its result.

use std::collections::VecDeque;
use std::path::PathBuf;

use agent_client_protocol_schema::v1::{
    self as acp, ContentChunk, MessageId, SessionUpdate, StopReason, ToolCallStatus, ToolCallUpdate,
};
use sayso_core::agent::{Access, Action, Failure, FailureKind, Notice, Outcome, Prompt, TurnId, Usage};
use serde_json::Value;
use tokio::time::Instant;

use super::tools::ToolCall;
use super::wire;
use crate::catalog::{AcpQuirks, Delegation, HiddenFailure, RetrySign};
use crate::driver::Outbox;
use crate::failure::{DETAIL_LIMIT, explained, failure, kind_in, tail};

/// How many unfinished tool calls are remembered.
const CALL_LIMIT: usize = 128;

pub(super) struct Turn {
    /// `None` if the agent has begun this turn by itself.
    pub request: Option<u64>,
    pub origin: TurnId,
    pub access: Access,
    /// It has been given what was waiting for a turn.
    pub has_begun: bool,
    /// The commands that it has put in the background.
    pub left_running: Vec<String>,
    pub silent_until: Option<Instant>,
    /// Whether a sub-agent that ACP does not show is worth a word.
    warns_of_sub_agents: bool,
    /// The stream broke, and no step has ended well since.
    broken: bool,
    quirks: &'static AcpQuirks,
    project: PathBuf,
    calls: VecDeque<ToolCall>,
    message: Option<MessageId>,
    /// Text that may turn out to be an error message, which must not be spoken as the reply.
    held: String,
    last_text: String,
    cost: Option<f64>,
}

/// The running totals from which one turn's usage is worked out.
pub(super) struct Totals {
    tokens: (u64, u64),
    /// Unknown after a resume, until the agent has stated it once.
    cost: Option<f64>,
}

impl Totals {
    pub fn new(resumed: bool) -> Self {
        Self { tokens: (0, 0), cost: (!resumed).then_some(0.0) }
    }

    pub fn restart_tokens(&mut self) {
        self.tokens = (0, 0);
    }
}

impl Turn {
    pub fn new(
        request: Option<u64>,
        prompt: &Prompt,
        quirks: &'static AcpQuirks,
        project: PathBuf,
        sees_sub_agents: bool,
    ) -> Self {
        let silent_until = match quirks.retry_sign {
            Some(RetrySign::Silence(wait)) => Some(Instant::now() + wait),
            _ => None,
        };
        Self {
            request,
            origin: prompt.origin(),
            access: prompt.access,
            has_begun: false,
            left_running: Vec::new(),
            warns_of_sub_agents: !sees_sub_agents,
            broken: false,
            quirks,
            project,
            calls: VecDeque::new(),
            message: None,
            held: String::new(),
            last_text: String::new(),
            cost: None,
            silent_until,
        }
    }

    pub fn update(&mut self, update: SessionUpdate, out: &mut Outbox) {
        match update {
            _ if let Some(chunk) = reply_in(&update) => self.said(chunk, out),
            SessionUpdate::AgentThoughtChunk(chunk) if wire::meta(&chunk.meta, "retry") == true => {
                self.broken = true;
                out.cut();
            }
            SessionUpdate::AgentThoughtChunk(chunk) => {
                let words = wire::words_of(&chunk);
                if matches!(self.quirks.retry_sign, Some(RetrySign::Thought(start)) if words.starts_with(start)) {
                    out.retrying(explained(words, FailureKind::Other));
                }
            }
            SessionUpdate::ToolCallUpdate(call) => self.tool(call, out),
            SessionUpdate::UsageUpdate(usage) => {
                self.broken = false;
                out.context_used(usage.used, Some(usage.size));
                if let Some(cost) = usage.cost.filter(|cost| cost.currency == "USD") {
                    self.cost = Some(cost.amount);
                }
                return;
            }
            _ => return,
        }
        self.silent_until = None;
    }

    fn said(&mut self, chunk: &ContentChunk, out: &mut Outbox) {
        let words = wire::words_of(chunk);
        self.release(out);
        if chunk.message_id.is_some() && chunk.message_id != self.message {
            self.message.clone_from(&chunk.message_id);
            out.end_message();
        }
        tail(words).clone_into(&mut self.last_text);
        // An error arrives as one piece, so a piece that is followed by another was part of the reply.
        let may_hide = self.quirks.hidden_failure == Some(HiddenFailure::NoUsage) && words.len() <= DETAIL_LIMIT;
        if may_hide && (kind_in(words).is_some() || words.starts_with("API call failed")) {
            words.clone_into(&mut self.held);
        } else {
            out.text(words);
        }
    }

    fn release(&mut self, out: &mut Outbox) {
        out.text(&std::mem::take(&mut self.held));
    }

    fn tool(&mut self, update: ToolCallUpdate, out: &mut Outbox) {
        self.release(out);
        let status = update.fields.status;
        let mut call = self.take_call(update);
        let ended = matches!(status, Some(ToolCallStatus::Completed | ToolCallStatus::Failed));
        // The first word of a call often comes before its arguments.
        if !call.announced {
            let under_way = ended || status == Some(ToolCallStatus::InProgress);
            if let Some(action) =
                call.action(self.quirks, &self.project).or(under_way.then(|| call.unrecognised(self.quirks)))
            {
                call.announced = true;
                out.tool_started(&call.id, action);
            }
        }
        if matches!(self.quirks.delegation, Some(Delegation::Unseen(tool)) if call.name(self.quirks) == Some(tool))
            && std::mem::take(&mut self.warns_of_sub_agents)
        {
            out.notice(Notice::SubAgentUnseen);
        }
        if ended {
            out.tool_printed(&call.id, &call.content_text());
            out.tool_ended(&call.id, call.error().as_deref());
            self.left_running.extend(call.left_running(self.quirks));
        } else {
            self.keep_call(call);
        }
        if let Some(Delegation::Awaited(tool)) = self.quirks.delegation {
            let calls = self.calls.iter().filter(|call| call.name(self.quirks) == Some(tool));
            out.sub_agents(calls.filter_map(|call| call.title().split('\'').nth(1)).map(str::to_owned).collect());
        }
    }

    pub fn has_tools_running(&self) -> bool {
        self.calls.iter().any(|call| call.announced)
    }

    /// The tool and action of a permission request, which may leave out what earlier updates have said, and whether
    /// it is a search of the web.
    pub fn asked_about(&mut self, update: ToolCallUpdate) -> (String, Action, bool) {
        self.silent_until = None;
        // A request with no id must not pass for an earlier call that had none, which may have been harmless.
        self.calls.retain(|call| !call.id.is_empty());
        let call = self.take_call(update);
        let action = call.action(self.quirks, &self.project).unwrap_or_else(|| call.unrecognised(self.quirks));
        let searches_web = call.web_query(self.quirks).is_some();
        let tool = call.name(self.quirks).unwrap_or_default().to_owned();
        self.keep_call(call);
        (tool, action, searches_web)
    }

    fn take_call(&mut self, update: ToolCallUpdate) -> ToolCall {
        let id = &*update.tool_call_id.0;
        let known = self.calls.iter().position(|call| call.id == id).and_then(|index| self.calls.remove(index));
        let mut call = known.unwrap_or_else(|| ToolCall::new(id));
        call.merge(update);
        call
    }

    fn keep_call(&mut self, call: ToolCall) {
        self.calls.truncate(CALL_LIMIT - 1);
        self.calls.push_front(call);
    }

    pub fn logged(&self, line: &str, out: &mut Outbox) {
        if matches!(self.quirks.retry_sign, Some(RetrySign::Log(marks)) if marks.iter().all(|it| line.contains(it))) {
            let trouble = explained(line, FailureKind::Other);
            // These agents give up on a bad key by themselves, unless they have another to try.
            if trouble.kind != FailureKind::SignedOut {
                out.retrying(trouble);
            }
        }
    }

    /// For an agent that retries without a word.
    pub fn warn_of_silence(&mut self, out: &mut Outbox) {
        self.silent_until = None;
        out.retrying(failure(FailureKind::Other, "nothing has come from the model yet; it may be rate limited"));
    }

    /// `result` is that of the prompt, if there was one.
    pub fn finish(mut self, result: Option<Result<Value, Failure>>, totals: &mut Totals, out: &mut Outbox) {
        out.sub_agents(Vec::new());
        let result = match result {
            Some(Ok(result)) => result,
            Some(Err(failure)) => return out.end(Outcome::Failed(failure)),
            None => {
                self.release(out);
                return out.end(Outcome::Completed);
            }
        };
        let usage = wire::usage(&result);
        if let Some(usage) = &usage {
            self.release(out);
            out.used(self.usage(usage, totals));
        }
        let outcome = match (outcome_of(&result), self.quirks.hidden_failure) {
            (outcome @ (Outcome::Cancelled | Outcome::Failed(_)), _) => outcome,
            _ if self.broken => {
                Outcome::Failed(failure(FailureKind::Incomplete, "the model's stream kept breaking off"))
            }
            (_, Some(HiddenFailure::NoUsage)) if usage.is_none() => {
                let detail = if self.last_text.is_empty() { NO_ANSWER } else { &self.last_text };
                Outcome::Failed(explained(detail, FailureKind::Other))
            }
            (_, Some(HiddenFailure::Silence)) if !out.has_activity() => {
                Outcome::Failed(failure(FailureKind::Other, NO_ANSWER))
            }
            _ => Outcome::Completed,
        };
        out.end(outcome);
    }

    fn usage(&self, usage: &acp::Usage, totals: &mut Totals) -> Usage {
        let stated = (usage.input_tokens, usage.output_tokens);
        let before = std::mem::replace(&mut totals.tokens, stated);
        let before = if self.quirks.usage_is_running_total && before.0 <= stated.0 { before } else { (0, 0) };
        let cost_usd = self.cost.and_then(|total| Some((total - totals.cost.replace(total)?).max(0.0)));
        Usage {
            input_tokens: stated.0 - before.0,
            output_tokens: stated.1.saturating_sub(before.1),
            cost_usd,
            context: None,
        }
    }
}

const NO_ANSWER: &str = "the agent gave no answer and no reason; check its key, its limits and its own log";

/// How a prompt says that it ended.
pub(super) fn outcome_of(result: &Value) -> Outcome {
    let stopped_short = |reason| Outcome::Failed(failure(FailureKind::Incomplete, reason));
    match wire::stop_reason(result) {
        Some(StopReason::Cancelled) => Outcome::Cancelled,
        Some(StopReason::Refusal) => stopped_short("the model refused to go on"),
        Some(StopReason::MaxTokens | StopReason::MaxTurnRequests) => {
            stopped_short("the agent reached its limit for one turn")
        }
        _ => Outcome::Completed,
    }
}

/// The adapter for Claude Code passes on what a sub-agent writes too, and marks it so.
pub(super) fn reply_in(update: &SessionUpdate) -> Option<&ContentChunk> {
    let SessionUpdate::AgentMessageChunk(chunk) = update else { return None };
    (!wire::meta(&chunk.meta, "claudeCode")["parentToolUseId"].is_string()).then_some(chunk)
}
