//! One turn of ours. It is several of Claude's when sub-agents report back, or added words come too late for the first.

use sayso_core::agent::{Failure, FailureKind, Outcome, Usage};
use serde_json::Value;

use super::unprompted::ends_sentence;
use crate::driver::{Outbox, count, items, some_text, text};
use crate::failure::{explained, failure};

#[derive(Default)]
pub(super) struct Turn {
    /// The prompt's id, until Claude has read it. It may first have to finish a turn that it began by itself.
    unread_prompt: Option<String>,
    /// The ids and words of the added messages that it has not read.
    unread_steers: Vec<(String, String)>,
    /// What Claude is writing now answers this turn, and not news of an earlier request.
    is_addressed: bool,
    /// Claude has yet to act on something that is this turn's.
    has_news: bool,
    /// It has yet to read news of an earlier request.
    has_other_news: bool,
    /// Claude has given a result since it read the prompt.
    is_answered: bool,
    /// It has had sub-agents in the background, whose reports may still be waiting to be read.
    has_delegated: bool,
    /// The id of the message whose latest text has come as deltas, and not yet whole.
    streaming: Option<String>,
    /// What Claude had said before this turn took over, until that is passed on.
    opening: String,
    /// A message was under way when this turn took over, so it is taken whole.
    has_missed_deltas: bool,
    /// The last message stopped at the model's limit, and the next goes on with its sentence.
    is_in_mid_sentence: bool,
    /// Why one of the user's hooks ended it.
    blocked: Option<String>,
    interrupted: bool,
}

impl Turn {
    pub fn prompted(id: String) -> Self {
        Self { unread_prompt: Some(id), ..Self::default() }
    }

    /// Takes over what Claude has begun by itself, with what it has said so far.
    pub fn adopted(opening: String) -> Self {
        Self { opening, is_addressed: true, is_answered: true, has_missed_deltas: true, ..Self::default() }
    }

    pub fn steered(&mut self, id: String, text: String) {
        self.unread_steers.push((id, text));
    }

    pub fn interrupted(&mut self) {
        self.interrupted = true;
    }

    pub fn got_news(&mut self, is_its_own: bool) {
        *if is_its_own { &mut self.has_news } else { &mut self.has_other_news } = true;
    }

    /// Claude is asking its model. If that is for an earlier request and this turn is done, it ends to make room.
    pub fn gives_way(&mut self, out: &mut Outbox) -> bool {
        self.has_other_news = false;
        if !self.is_addressed && !self.has_news && !out.has_sub_agents() {
            self.idle(out);
        }
        out.outcome().is_some()
    }

    pub fn is_addressed(&self) -> bool {
        self.is_addressed
    }

    pub fn streamed(&mut self, event: &Value, message: &Value, out: &mut Outbox) {
        if event["type"] == "message_start" {
            // A message that has an id and never came whole is being written again.
            if self.streaming.take().is_some_and(|id| !id.is_empty()) {
                out.cut();
            }
            self.has_missed_deltas = false;
            self.begin_message(out);
        } else if event["delta"]["stop_reason"] == "max_tokens" {
            self.is_in_mid_sentence = true;
        } else if event["delta"]["type"] == "text_delta" && !self.has_missed_deltas {
            self.streaming = Some(text(&message["api_message_id"]).to_owned());
            out.text(text(&event["delta"]["text"]));
        }
    }

    fn begin_message(&mut self, out: &mut Outbox) {
        if std::mem::take(&mut self.is_in_mid_sentence) { out.text(" ") } else { out.end_message() }
    }

    /// A whole block of text. It repeats its deltas, unless it came by a retry that was not streamed.
    pub fn said(&mut self, words: &str, id: &str, out: &mut Outbox) {
        match self.streaming.take() {
            Some(streamed) if streamed == id || streamed.is_empty() => {}
            broken => {
                if broken.is_some() {
                    out.cut();
                }
                self.begin_message(out);
                out.text(words);
            }
        }
        out.keep_text();
    }

    /// Follows what Claude has read, and why it may have stopped.
    pub fn take(&mut self, message: &Value, out: &mut Outbox) {
        if !self.opening.is_empty() {
            self.is_in_mid_sentence = !ends_sentence(&self.opening);
            out.text(std::mem::take(&mut self.opening).trim_start());
            out.keep_text();
        }
        match (text(&message["type"]), text(&message["subtype"])) {
            ("user", _) => self.was_read(&message["uuid"]),
            ("command_lifecycle", _) if message["state"] == "started" => self.was_read(&message["command_uuid"]),
            // A prompt that is withdrawn before it was read gets no result.
            ("command_lifecycle", _)
                if message["state"] == "cancelled"
                    && self.unread_prompt.as_ref().is_some_and(|prompt| message["command_uuid"] == *prompt) =>
            {
                self.end(Outcome::Cancelled, out);
            }
            ("system", "init") => self.is_addressed |= std::mem::take(&mut self.has_news),
            ("system", "api_retry") => out.retrying(trouble(&message["error_status"], text(&message["error"]))),
            ("system", "informational") if message["prevent_continuation"] == true && self.is_addressed => {
                let reason = some_text(&message["prompt_submit_outcome"]["reason"]);
                self.blocked = reason.or_else(|| some_text(&message["content"]));
            }
            _ => {}
        }
    }

    fn was_read(&mut self, id: &Value) {
        let was_prompt = self.unread_prompt.take_if(|prompt| id == prompt).is_some();
        if self.unread_steers.extract_if(.., |(steer, _)| id == steer).count() > 0 || was_prompt {
            self.is_addressed = true;
        }
    }

    /// `tells_idle` is whether Claude says when it has nothing left to read.
    pub fn result(&mut self, result: &Value, fault: Option<Failure>, tells_idle: bool, out: &mut Outbox) {
        let was_addressed = std::mem::take(&mut self.is_addressed);
        self.is_answered |= self.unread_prompt.is_none();
        self.has_delegated |= out.has_sub_agents();
        let fault = self.blocked.take().map(|reason| failure(FailureKind::Blocked, reason)).or(fault);
        let aborted = text(&result["terminal_reason"]).starts_with("aborted");
        if self.interrupted || (aborted && self.is_answered && self.unread_steers.is_empty()) {
            self.end(Outcome::Cancelled, out);
        } else if let Some(fault) = fault.filter(|_| self.unread_steers.is_empty() && (was_addressed || !tells_idle)) {
            self.end(Outcome::Failed(fault), out);
        } else if !out.has_sub_agents() && !(tells_idle && (self.has_delegated || self.has_news || self.has_other_news))
        {
            self.idle(out);
        }
    }

    /// Claude has nothing more to do.
    pub fn idle(&mut self, out: &mut Outbox) {
        if self.is_answered && (self.interrupted || self.unread_steers.is_empty()) {
            out.sub_agents(Vec::new());
            self.end(if self.interrupted { Outcome::Cancelled } else { Outcome::Completed }, out);
        }
    }

    fn end(&mut self, outcome: Outcome, out: &mut Outbox) {
        self.unread_steers.drain(..).for_each(|(_, text)| out.steer_missed(text));
        out.end(outcome);
    }
}

/// What went wrong, if anything did. A failure has the subtype "success" too.
pub(super) fn fault(result: &Value) -> Option<Failure> {
    let errors: Vec<&str> = items(&result["errors"]).iter().map(text).collect();
    let detail = result["result"].as_str().map_or_else(|| errors.join("\n"), str::to_owned);
    let is_error = result["is_error"] == true;
    match (text(&result["terminal_reason"]), text(&result["stop_reason"])) {
        (reason, _) if reason.starts_with("aborted") => None,
        (_, "refusal") => Some(failure(FailureKind::Incomplete, "the model refused to go on")),
        _ if result["api_error"] == "max_output_tokens" => Some(failure(FailureKind::Incomplete, detail)),
        _ if is_error => Some(trouble(&result["api_error_status"], &detail)),
        (_, "max_tokens") => Some(failure(FailureKind::Incomplete, "the model reached its limit for one reply")),
        ("hook_stopped", _) => Some(failure(FailureKind::Blocked, "it told Claude not to go on")),
        _ => None,
    }
}

pub(super) fn usage(result: &Value, cost_usd: Option<f64>) -> Usage {
    let usage = &result["usage"];
    let inputs = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
    let input_tokens = inputs.iter().map(|key| count(&usage[key])).fold(0, u64::saturating_add);
    Usage { input_tokens, output_tokens: count(&usage["output_tokens"]), cost_usd, context: None }
}

/// Its sub-agents and chores may have run on other models.
pub(super) fn context_size(result: &Value, model: Option<&str>) -> Option<u64> {
    let used = result["modelUsage"].as_object()?;
    let own = used.iter().find(|(name, _)| model.is_some_and(|model| name.starts_with(model)));
    own.or(used.iter().next().filter(|_| used.len() == 1))?.1["contextWindow"].as_u64()
}

fn trouble(status: &Value, detail: &str) -> Failure {
    let status = status.as_u64().map(|status| format!(" (HTTP {status})")).unwrap_or_default();
    explained(format!("{detail}{status}"), FailureKind::Other)
}
