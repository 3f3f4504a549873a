//! One turn of ours, which is several of Claude's when added words arrive too late to join the first.

use std::path::PathBuf;

use sayso_core::agent::{Failure, FailureKind, Outcome, Usage};
use serde_json::Value;

use super::tools;
use crate::driver::{Outbox, count, items, text};
use crate::failure::explained;

pub(super) struct Turn {
    project: PathBuf,
    /// The prompt's id, until Claude has read it. It may first have to finish a turn that it began by itself.
    unread_prompt: Option<String>,
    /// The ids and words of the added messages that it has not read.
    unread_steers: Vec<(String, String)>,
    /// The current message has come as deltas, which the whole message then repeats.
    streamed: bool,
    interrupted: bool,
}

impl Turn {
    pub fn new(prompt: String, project: PathBuf) -> Self {
        Self { project, unread_prompt: Some(prompt), unread_steers: Vec::new(), streamed: false, interrupted: false }
    }

    pub fn steered(&mut self, id: String, text: String) {
        self.unread_steers.push((id, text));
    }

    pub fn interrupted(&mut self) {
        self.interrupted = true;
    }

    pub fn take(&mut self, message: &Value, out: &mut Outbox) {
        let from_sub_agent = message["parent_tool_use_id"].is_string();
        match text(&message["type"]) {
            "stream_event" if !from_sub_agent => self.streaming(&message["event"], out),
            "assistant" => self.said(message, from_sub_agent, out),
            "user" => {
                self.was_read(&message["uuid"]);
                for part in items(&message["message"]["content"]).iter().filter(|it| it["type"] == "tool_result") {
                    let error = (part["is_error"] == true).then(|| tools::output(&part["content"]));
                    out.tool_ended(text(&part["tool_use_id"]), error.as_deref());
                }
            }
            "command_lifecycle" if message["state"] == "started" => self.was_read(&message["command_uuid"]),
            // A prompt that is withdrawn before it was read gets no result.
            "command_lifecycle"
                if message["state"] == "cancelled" && self.is_unread_prompt(&message["command_uuid"]) =>
            {
                self.end(Outcome::Cancelled, out);
            }
            "system" if message["subtype"] == "api_retry" => {
                out.retrying(trouble(&message["error_status"], text(&message["error"])));
            }
            "result" => self.result(message, out),
            _ => {}
        }
    }

    fn streaming(&mut self, event: &Value, out: &mut Outbox) {
        if event["type"] == "message_start" {
            self.streamed = false;
            out.end_message();
        } else if event["delta"]["type"] == "text_delta" {
            self.streamed = true;
            out.text(text(&event["delta"]["text"]));
        }
    }

    fn said(&mut self, message: &Value, from_sub_agent: bool, out: &mut Outbox) {
        // An API error is dressed as a message, and comes again in the result.
        let is_reply = !from_sub_agent && !self.streamed && message["error"].is_null();
        for part in items(&message["message"]["content"]) {
            match text(&part["type"]) {
                "text" if is_reply => {
                    out.end_message();
                    out.text(text(&part["text"]));
                }
                "tool_use" => {
                    out.tool_started(
                        text(&part["id"]),
                        tools::action(text(&part["name"]), &part["input"], &self.project),
                    );
                }
                _ => {}
            }
        }
    }

    fn is_unread_prompt(&self, id: &Value) -> bool {
        self.unread_prompt.as_ref().is_some_and(|prompt| id == prompt)
    }

    fn was_read(&mut self, id: &Value) {
        self.unread_prompt.take_if(|prompt| id == prompt);
        self.unread_steers.retain(|(steer, _)| id != steer);
    }

    fn result(&mut self, result: &Value, out: &mut Outbox) {
        let aborted = text(&result["terminal_reason"]).starts_with("aborted");
        // A failure has the subtype "success" too.
        let failed = result["is_error"] == true && !aborted;
        if self.interrupted {
            self.end(Outcome::Cancelled, out);
        } else if failed && self.unread_steers.is_empty() {
            let errors: Vec<&str> = items(&result["errors"]).iter().map(text).collect();
            let detail = result["result"].as_str().map_or_else(|| errors.join("\n"), str::to_owned);
            self.end(Outcome::Failed(trouble(&result["api_error_status"], &detail)), out);
        } else if self.unread_prompt.is_none() && self.unread_steers.is_empty() {
            self.end(if aborted { Outcome::Cancelled } else { Outcome::Completed }, out);
        }
    }

    fn end(&mut self, outcome: Outcome, out: &mut Outbox) {
        self.unread_steers.drain(..).for_each(|(_, text)| out.steer_missed(text));
        out.end(outcome);
    }
}

pub(super) fn usage(result: &Value, cost_usd: Option<f64>) -> Usage {
    let usage = &result["usage"];
    let inputs = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
    let input_tokens = inputs.iter().map(|key| count(&usage[key])).fold(0, u64::saturating_add);
    Usage { input_tokens, output_tokens: count(&usage["output_tokens"]), cost_usd }
}

fn trouble(status: &Value, detail: &str) -> Failure {
    let status = status.as_u64().map(|status| format!(" (HTTP {status})")).unwrap_or_default();
    explained(format!("{detail}{status}"), FailureKind::Other)
}
