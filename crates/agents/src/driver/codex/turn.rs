//! One Codex turn, from `turn/start` to `turn/completed`.

use std::collections::VecDeque;
use std::path::PathBuf;

use sayso_core::agent::{Failure, FailureKind, Outcome, Usage};
use serde_json::{Value, json};

use super::items as item;
use crate::driver::rpc::Rpc;
use crate::driver::{Outbox, count, inquiries, items, some_text, text};
use crate::failure::{failure, kind_in};

/// How many of a turn's commands are remembered, so that they can be ended.
const COMMAND_LIMIT: usize = 256;

pub(super) struct Turn {
    start_request: u64,
    thread: String,
    project: PathBuf,
    /// Codex takes no steering and no interruption before it has announced the turn.
    id: Option<String>,
    steers: Vec<Steer>,
    interrupted: bool,
    commands: VecDeque<String>,
    /// The request that lists the commands which outlived the interruption.
    list_request: Option<u64>,
    /// The current message has come as deltas.
    streamed: bool,
    /// The thread's token total, which Codex sometimes repeats.
    total: Value,
}

/// Added words that the model has not been given yet.
struct Steer {
    text: String,
    request: Option<u64>,
}

impl Turn {
    pub fn new(start_request: u64, thread: String, project: PathBuf) -> Self {
        Self {
            start_request,
            thread,
            project,
            id: None,
            steers: Vec::new(),
            interrupted: false,
            commands: VecDeque::new(),
            list_request: None,
            streamed: false,
            total: Value::Null,
        }
    }

    pub fn steer(&mut self, text: String, rpc: &mut Rpc) {
        self.steers.push(Steer { text, request: None });
        self.send_steers(rpc);
    }

    fn send_steers(&mut self, rpc: &mut Rpc) {
        let Some(id) = &self.id else { return };
        for steer in self.steers.iter_mut().filter(|steer| steer.request.is_none()) {
            let params = json!({"threadId": self.thread, "expectedTurnId": id, "input": super::input(&steer.text)});
            steer.request = Some(rpc.request("turn/steer", params));
        }
    }

    pub fn interrupt(&mut self, rpc: &mut Rpc) {
        self.interrupted = true;
        if let Some(id) = &self.id {
            rpc.request("turn/interrupt", json!({"threadId": self.thread, "turnId": id}));
        }
    }

    pub fn answered(&mut self, request: u64, result: Result<Value, Failure>, rpc: &mut Rpc, out: &mut Outbox) {
        match result {
            // An interruption leaves commands running. Our own sweep does not reach those on another machine, and
            // "clean" would take the servers of earlier turns too.
            listed if Some(request) == self.list_request => {
                let listed = listed.unwrap_or_default();
                for command in
                    items(&listed["data"]).iter().filter(|it| self.commands.iter().any(|id| it["itemId"] == *id))
                {
                    let which = json!({"threadId": self.thread, "processId": command["processId"]});
                    rpc.request("thread/backgroundTerminals/terminate", which);
                }
                self.end(Outcome::Cancelled, out);
            }
            Err(failure) if request == self.start_request => self.end(Outcome::Failed(failure), out),
            Err(_) => {
                let refused = self.steers.extract_if(.., |steer| steer.request == Some(request));
                refused.for_each(|steer| out.steer_missed(steer.text));
            }
            Ok(_) => {}
        }
    }

    pub fn notified(&mut self, method: &str, params: &Value, rpc: &mut Rpc, out: &mut Outbox) {
        // Another thread is a sub-agent's. Its tools are shown, and its words are not the reply.
        if params["threadId"] != self.thread {
            return self.tool(method, &params["item"], out);
        }
        let turn = params["turnId"].as_str().or(params["turn"]["id"].as_str());
        if method == "turn/started" && self.id.is_none() {
            self.id = turn.map(str::to_owned);
            if self.interrupted { self.interrupt(rpc) } else { self.send_steers(rpc) }
        }
        if turn.is_none() || turn != self.id.as_deref() {
            return;
        }
        match (method, text(&params["item"]["type"])) {
            ("item/agentMessage/delta", _) => {
                self.streamed = true;
                out.text(text(&params["delta"]));
            }
            ("item/started", "agentMessage") => {
                self.streamed = false;
                out.end_message();
            }
            // Its text only spells the questions out.
            ("item/completed", "agentMessage") if !items(&params["item"]["questions"]).is_empty() => {
                out.inquiry(None, inquiries(&params["item"]["questions"]));
            }
            ("item/completed", "agentMessage") if !self.streamed => out.text(text(&params["item"]["text"])),
            ("item/started", "userMessage") => {
                let words = &params["item"]["content"][0]["text"];
                if let Some(index) = self.steers.iter().position(|it| it.request.is_some() && *words == it.text) {
                    self.steers.remove(index);
                }
            }
            ("thread/tokenUsage/updated", _) => self.used(&params["tokenUsage"], out),
            ("error", _) if params["willRetry"] == true => out.retrying(trouble(&params["error"])),
            ("turn/completed", _) if self.interrupted => {
                self.list_request =
                    Some(rpc.request("thread/backgroundTerminals/list", json!({"threadId": self.thread})));
            }
            ("turn/completed", _) => {
                let outcome = match text(&params["turn"]["status"]) {
                    "completed" => Outcome::Completed,
                    "interrupted" => Outcome::Cancelled,
                    _ => Outcome::Failed(trouble(&params["turn"]["error"])),
                };
                self.end(outcome, out);
            }
            _ => self.tool(method, &params["item"], out),
        }
    }

    fn tool(&mut self, method: &str, item: &Value, out: &mut Outbox) {
        let id = text(&item["id"]);
        if method == "item/completed" {
            out.tool_ended(id, item::error(item));
        } else if let Some(action) = item::action(item, &self.project).filter(|_| method == "item/started") {
            self.commands.truncate(COMMAND_LIMIT - 1);
            self.commands.push_front(id.to_owned());
            out.tool_started(id, action);
        }
    }

    fn used(&mut self, usage: &Value, out: &mut Outbox) {
        if std::mem::replace(&mut self.total, usage["total"].clone()) != self.total {
            let last = &usage["last"];
            let (input_tokens, output_tokens) = (count(&last["inputTokens"]), count(&last["outputTokens"]));
            out.used(Usage { input_tokens, output_tokens, cost_usd: None });
        }
    }

    fn end(&mut self, outcome: Outcome, out: &mut Outbox) {
        self.steers.drain(..).for_each(|steer| out.steer_missed(steer.text));
        out.end(outcome);
    }
}

fn trouble(error: &Value) -> Failure {
    let detail = some_text(&error["additionalDetails"]).unwrap_or_else(|| text(&error["message"]).to_owned());
    let kind = kind_in(&error["codexErrorInfo"].to_string()).or_else(|| kind_in(&detail));
    // It words a missing key as a missing environment variable.
    let no_key = detail.starts_with("Missing environment variable").then_some(FailureKind::SignedOut);
    failure(kind.or(no_key).unwrap_or(FailureKind::Other), detail)
}
