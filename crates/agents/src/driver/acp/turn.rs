//! One ACP prompt, from its first update to its result.

use std::collections::VecDeque;
use std::path::PathBuf;

use sayso_core::agent::{Action, Failure, FailureKind, Outcome, Usage};
use serde_json::Value;
use tokio::time::Instant;

use super::tools::ToolCall;
use crate::catalog::{AcpQuirks, HiddenFailure, RetrySign};
use crate::driver::{Outbox, count, text};
use crate::failure::{DETAIL_LIMIT, explained, failure, kind_in, tail};

/// How many unfinished tool calls are remembered.
const CALL_LIMIT: usize = 128;

pub(super) struct Turn {
    pub request: u64,
    quirks: &'static AcpQuirks,
    project: PathBuf,
    calls: VecDeque<ToolCall>,
    message: Value,
    /// Text that may turn out to be an error message, which must not be spoken as the reply.
    held: String,
    last_text: String,
    cost: Option<f64>,
    silent_until: Option<Instant>,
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
    pub fn new(request: u64, quirks: &'static AcpQuirks, project: PathBuf) -> Self {
        let silent_until = match quirks.retry_sign {
            Some(RetrySign::Silence(wait)) => Some(Instant::now() + wait),
            _ => None,
        };
        Self {
            request,
            quirks,
            project,
            calls: VecDeque::new(),
            message: Value::Null,
            held: String::new(),
            last_text: String::new(),
            cost: None,
            silent_until,
        }
    }

    pub fn update(&mut self, update: &Value, out: &mut Outbox) {
        let words = text(&update["content"]["text"]);
        match text(&update["sessionUpdate"]) {
            "agent_message_chunk" if is_from_sub_agent(update) => {}
            "agent_message_chunk" => self.said(words, &update["messageId"], out),
            "agent_thought_chunk" => {
                if matches!(self.quirks.retry_sign, Some(RetrySign::Thought(start)) if words.starts_with(start)) {
                    out.retrying(explained(words, FailureKind::Other));
                }
            }
            "tool_call" | "tool_call_update" => self.tool(update, out),
            "usage_update" if update["cost"]["currency"] == "USD" => {
                return self.cost = update["cost"]["amount"].as_f64();
            }
            _ => return,
        }
        self.silent_until = None;
    }

    fn said(&mut self, words: &str, message: &Value, out: &mut Outbox) {
        self.release(out);
        if !message.is_null() && *message != self.message {
            self.message = message.clone();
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

    fn tool(&mut self, update: &Value, out: &mut Outbox) {
        self.release(out);
        let mut call = self.take_call(update);
        let status = text(&update["status"]);
        let ended = matches!(status, "completed" | "failed");
        // The first word of a call often comes before its arguments.
        if !call.announced {
            let under_way = ended || status == "in_progress";
            if let Some(action) = call.action(self.quirks, &self.project).or(under_way.then(|| call.unrecognised())) {
                call.announced = true;
                out.tool_started(&call.id, action);
            }
        }
        if ended {
            out.tool_ended(&call.id, call.error().as_deref());
        } else {
            self.keep_call(call);
        }
    }

    /// The action of a permission request, which may leave out what earlier updates have said, and whether
    /// it is a search of the web.
    pub fn asked_about(&mut self, fields: &Value) -> (Action, bool) {
        self.silent_until = None;
        let call = self.take_call(fields);
        let action = call.action(self.quirks, &self.project).unwrap_or_else(|| call.unrecognised());
        let searches_web = call.web_query(self.quirks).is_some();
        self.keep_call(call);
        (action, searches_web)
    }

    fn take_call(&mut self, fields: &Value) -> ToolCall {
        let id = text(&fields["toolCallId"]);
        let known = self.calls.iter().position(|call| call.id == id).and_then(|index| self.calls.remove(index));
        let mut call = known.unwrap_or_else(|| ToolCall::new(id));
        call.merge(fields);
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

    /// Completes only for an agent that retries without a word, once it has been silent for too long. Cancel safe.
    pub async fn warn_of_silence(&mut self, out: &mut Outbox) {
        let Some(deadline) = self.silent_until else { return std::future::pending().await };
        tokio::time::sleep_until(deadline).await;
        self.silent_until = None;
        out.retrying(failure(FailureKind::Other, "nothing has come from the model yet; it may be rate limited"));
    }

    pub fn finish(mut self, result: Result<Value, Failure>, totals: &mut Totals, out: &mut Outbox) {
        let result = match result {
            Ok(result) => result,
            Err(failure) => return out.end(Outcome::Failed(failure)),
        };
        let usage = &result["usage"];
        if usage.is_object() {
            self.release(out);
            out.used(self.usage(usage, totals));
        }
        let outcome = match (text(&result["stopReason"]), self.quirks.hidden_failure) {
            ("cancelled", _) => Outcome::Cancelled,
            ("refusal", _) if !out.has_activity() => {
                Outcome::Failed(failure(FailureKind::Other, "the model refused the request"))
            }
            ("max_tokens" | "max_turn_requests", _) => {
                Outcome::Failed(failure(FailureKind::Other, "the agent reached its limit for one turn"))
            }
            (_, Some(HiddenFailure::NoUsage)) if !usage.is_object() => {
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

    fn usage(&self, usage: &Value, totals: &mut Totals) -> Usage {
        let stated = (count(&usage["inputTokens"]), count(&usage["outputTokens"]));
        let before = std::mem::replace(&mut totals.tokens, stated);
        let before = if self.quirks.usage_is_running_total && before.0 <= stated.0 { before } else { (0, 0) };
        let cost_usd = self.cost.and_then(|total| Some((total - totals.cost.replace(total)?).max(0.0)));
        Usage { input_tokens: stated.0 - before.0, output_tokens: stated.1.saturating_sub(before.1), cost_usd }
    }
}

const NO_ANSWER: &str = "the agent gave no answer and no reason; check its key, its limits and its own log";

/// The adapter for Claude Code passes on what a sub-agent writes, and marks it so.
fn is_from_sub_agent(update: &Value) -> bool {
    update["_meta"]["claudeCode"]["parentToolUseId"].is_string()
}
