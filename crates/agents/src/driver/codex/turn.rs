//! One turn of ours: a turn of Codex's main thread, its sub-agents' turns, and one more to read what they report.

use sayso_core::agent::{Failure, FailureKind, Outcome, Usage};
use serde_json::{Value, json};

use super::threads::Threads;
use crate::driver::rpc::Rpc;
use crate::driver::{Outbox, count, inquiries, items, some_text, text};
use crate::failure::{failure, kind_in};

/// How often a turn has the main thread read reports that came after it had finished.
const READINGS: u8 = 4;

pub(super) struct Turn {
    /// The parameters that start a turn of the main thread with no text.
    again: Value,
    /// The `turn/start` whose turn has not been announced yet.
    starting: Option<u64>,
    /// The same, also if it joins a turn that Codex has begun by itself.
    asked: Option<u64>,
    readings_left: u8,
    steers: Vec<Steer>,
    interrupted: bool,
    /// The current message has come as deltas, and not yet whole.
    streaming: bool,
    /// The main thread's token total, which Codex sometimes repeats.
    total: Value,
    /// Why one of the user's hooks refused the prompt.
    blocked: Option<String>,
    /// How the main thread's latest turn went.
    outcome: Outcome,
}

/// Added words that the model has not been given yet.
struct Steer {
    text: String,
    request: Option<u64>,
}

impl Turn {
    pub fn new(again: Value) -> Self {
        Self {
            again,
            starting: None,
            asked: None,
            readings_left: READINGS,
            steers: Vec::new(),
            interrupted: false,
            streaming: false,
            total: Value::Null,
            blocked: None,
            outcome: Outcome::Completed,
        }
    }

    /// If Codex has begun a turn by itself, the text joins that one.
    pub fn start(&mut self, params: Value, threads: &Threads, rpc: &mut Rpc) {
        self.start_with("turn/start", params, threads, rpc);
    }

    pub fn start_with(&mut self, method: &str, params: Value, threads: &Threads, rpc: &mut Rpc) {
        self.asked = Some(rpc.request(method, params));
        self.starting = self.asked.filter(|_| threads.running.is_none());
    }

    pub fn steer(&mut self, text: String, threads: &Threads, rpc: &mut Rpc) {
        self.steers.push(Steer { text, request: None });
        // The main thread may only be waiting for its sub-agents.
        if threads.running.is_none() && self.starting.is_none() {
            let mut params = self.again.clone();
            params["input"] = self.steers.pop().map(|steer| super::input(&steer.text)).unwrap_or_default();
            self.start(params, threads, rpc);
        }
        self.send_steers(threads, rpc);
    }

    fn send_steers(&mut self, threads: &Threads, rpc: &mut Rpc) {
        let Some(id) = &threads.running else { return };
        for steer in self.steers.iter_mut().filter(|steer| steer.request.is_none()) {
            let params = json!({"threadId": threads.main, "expectedTurnId": id, "input": super::input(&steer.text)});
            steer.request = Some(rpc.request("turn/steer", params));
        }
    }

    pub fn interrupted(&mut self) {
        self.interrupted = true;
    }

    pub fn refused(&mut self, request: u64, failure: Failure, out: &mut Outbox) {
        if self.asked == Some(request) {
            return self.end(Outcome::Failed(failure), out);
        }
        for steer in self.steers.extract_if(.., |steer| steer.request == Some(request)) {
            out.steer_missed(steer.text);
        }
    }

    /// `threads` has already been told.
    pub fn notified(&mut self, method: &str, params: &Value, threads: &mut Threads, rpc: &mut Rpc, out: &mut Outbox) {
        if method == "turn/started" && self.interrupted {
            threads.interrupt(rpc);
        }
        // A sub-agent's words are not the reply.
        if params["threadId"] == threads.main {
            self.main_notified(method, params, threads, rpc, out);
        }
        out.sub_agents(threads.sub_agents());
        let has_failed = matches!(self.outcome, Outcome::Failed(_)) && !self.interrupted;
        if self.starting.is_some() || (threads.is_at_work() && !has_failed) {
            return;
        }
        if self.interrupted {
            self.end(Outcome::Cancelled, out);
        } else if self.outcome == Outcome::Completed && threads.has_unread_reports() && self.readings_left > 0 {
            self.readings_left -= 1;
            self.start(self.again.clone(), threads, rpc);
        } else {
            self.end(self.outcome.clone(), out);
        }
    }

    fn main_notified(&mut self, method: &str, params: &Value, threads: &mut Threads, rpc: &mut Rpc, out: &mut Outbox) {
        let item = &params["item"];
        match (method, text(&item["type"])) {
            ("turn/started", _) => {
                self.starting = None;
                self.send_steers(threads, rpc);
            }
            ("item/agentMessage/delta", _) => {
                self.streaming = true;
                out.text(text(&params["delta"]));
            }
            ("item/started", "agentMessage") => {
                self.take_back_broken_message(out);
                out.end_message();
            }
            ("item/completed", "agentMessage") => {
                match items(&item["questions"]) {
                    [] if !self.streaming => out.text(text(&item["text"])),
                    [] => {}
                    // Its text only spells the questions out.
                    _ => out.inquiry(None, inquiries(&item["questions"])),
                }
                self.streaming = false;
                out.keep_text();
            }
            ("item/started", "userMessage") => {
                let words = &item["content"][0]["text"];
                if let Some(index) = self.steers.iter().position(|it| it.request.is_some() && *words == it.text) {
                    self.steers.remove(index);
                }
            }
            ("thread/tokenUsage/updated", _) if params["turnId"].as_str() == threads.running.as_deref() => {
                let (total, last) = (&params["tokenUsage"]["total"], &params["tokenUsage"]["last"]);
                if std::mem::replace(&mut self.total, total.clone()) != *total {
                    threads.main_responded();
                    let (input_tokens, output_tokens) = (count(&last["inputTokens"]), count(&last["outputTokens"]));
                    out.used(Usage { input_tokens, output_tokens, ..Usage::default() });
                }
                out.context_used(count(&last["totalTokens"]), params["tokenUsage"]["modelContextWindow"].as_u64());
            }
            // A stream that broke in mid-answer is tried again at once, so the cut is all that needs saying.
            ("error", _) if params["willRetry"] == true && self.streaming => self.take_back_broken_message(out),
            ("error", _) if params["willRetry"] == true => out.retrying(trouble(&params["error"])),
            ("hook/completed", _) if params["run"]["eventName"] == "userPromptSubmit" => {
                let entries = items(&params["run"]["entries"]).iter().map(|entry| text(&entry["text"]));
                if matches!(text(&params["run"]["status"]), "blocked" | "stopped") {
                    self.blocked = Some(entries.collect::<Vec<_>>().join("\n"));
                }
            }
            ("turn/completed", _) => {
                self.outcome = match (self.blocked.take(), text(&params["turn"]["status"])) {
                    (Some(reason), _) => Outcome::Failed(failure(FailureKind::Blocked, reason)),
                    (None, "completed") => Outcome::Completed,
                    (None, "interrupted") => Outcome::Cancelled,
                    (None, _) => Outcome::Failed(trouble(&params["turn"]["error"])),
                };
            }
            _ => {}
        }
    }

    fn take_back_broken_message(&mut self, out: &mut Outbox) {
        if std::mem::take(&mut self.streaming) {
            out.cut();
        }
    }

    fn end(&mut self, outcome: Outcome, out: &mut Outbox) {
        self.steers.drain(..).for_each(|steer| out.steer_missed(steer.text));
        out.end(outcome);
    }
}

pub(super) fn trouble(error: &Value) -> Failure {
    let detail = some_text(&error["additionalDetails"]).unwrap_or_else(|| text(&error["message"]).to_owned());
    let kind = kind_in(&format!("{} {detail}", error["codexErrorInfo"]));
    let kind = kind.or(detail.contains("Incomplete response").then_some(FailureKind::Incomplete));
    // It words a missing key as a missing environment variable.
    let no_key = detail.starts_with("Missing environment variable").then_some(FailureKind::SignedOut);
    failure(kind.or(no_key).unwrap_or(FailureKind::Other), detail)
}
