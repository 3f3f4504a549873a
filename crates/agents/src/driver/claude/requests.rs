//! What Claude asks of us: a look at each tool call before it runs, permissions, and questions for the user.

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;

use sayso_core::agent::{Access, Action, Notice, Verdict};
use serde_json::{Value, json};

use super::tools;
use crate::conversation::Open;
use crate::driver::form::{self, Form};
use crate::driver::{Outbox, OwnRule, Request, inquiries, items, text};
use crate::guard;

/// How many tool calls are remembered.
const CALL_LIMIT: usize = 128;

pub(super) struct Requests {
    options: Arc<Open>,
    /// The latest tool calls by id, as the hook saw them.
    calls: VecDeque<(String, Action)>,
    /// By request id.
    open: HashMap<String, Waiting>,
}

enum Waiting {
    Tool { input: Value },
    Form(Form),
}

impl Requests {
    pub fn new(options: Arc<Open>) -> Self {
        Self { options, calls: VecDeque::new(), open: HashMap::new() }
    }

    /// The hook's response. An allow rule or a mode never reaches us as a question, and plan mode still writes. A
    /// hook sees every tool first, a sub-agent's too, and needs no restart, which would end Claude's servers.
    pub fn screen(&mut self, call: &Value, access: Access, out: &mut Outbox) -> Value {
        let (name, input, id) = (text(&call["tool_name"]), &call["tool_input"], text(&call["tool_use_id"]));
        let mut action = tools::action(name, input, &self.options.directory);
        if let Action::Command { directory, .. } = &mut action {
            *directory = call["cwd"].as_str().map(PathBuf::from).filter(|it| *it != self.options.directory);
        }
        let decision = if self.options.is_harmless(name) {
            None
        } else if access.is_read_only() {
            let reads = tools::runs_and_ends(name, input) && guard::only_reads(&action, &self.options);
            (!reads && !tools::only_looks(name, input))
                .then_some(("deny", "This turn is read-only. Only reading and searching work."))
        } else if input["isolation"] == "worktree" {
            Some(("deny", "Start it without isolation. The user could neither see nor undo work in another tree."))
        } else {
            let acts = !matches!(action, Action::Other { .. }) || name.starts_with("mcp__");
            let needs_user =
                tools::leaves_sandbox(name, input) || (acts && guard::is_destructive(&action, &self.options));
            needs_user.then_some(("ask", "This needs the user's own word, so call it as a tool."))
        };
        if call["hook_event_name"] == "PreToolUse" {
            out.side_tool_started(id, action.clone());
        }
        self.calls.truncate(CALL_LIMIT - 1);
        self.calls.push_front((id.to_owned(), action));
        decision.map_or_else(|| json!({}), |(decision, reason)| {
            let event = &call["hook_event_name"];
            json!({"hookSpecificOutput": {"hookEventName": event, "permissionDecision": decision, "permissionDecisionReason": reason}})
        })
    }

    /// The command of a tool call, and where it runs.
    pub fn command_of(&self, call: &Value) -> Option<(&str, &Option<PathBuf>)> {
        match self.calls.iter().find(|(id, _)| call == id)? {
            (_, Action::Command { command, directory }) => Some((command, directory)),
            _ => None,
        }
    }

    /// Returns the response, if there is one at once.
    pub fn permission(&mut self, id: &str, request: &Value, access: Access, out: &mut Outbox) -> Option<Value> {
        let (name, input) = (text(&request["tool_name"]), &request["input"]);
        let reason = text(&request["decision_reason_type"]);
        let is_wanted = matches!(reason, "rule" | "hook" | "safetyCheck") || request["matched_ask_rule"].is_object();
        match name {
            "AskUserQuestion" if !items(&input["questions"]).is_empty() => {
                out.inquiry(Some(id.to_owned()), inquiries(&input["questions"]));
            }
            "AskUserQuestion" | "ExitPlanMode" => return Some(denied("Put this to the user in your reply instead.")),
            // Whatever a skill allows, the hook goes on refusing.
            "Skill" if access.is_read_only() && !is_wanted => return Some(allowed(input)),
            _ => {
                let mut action = tools::action(name, input, &self.options.directory);
                if let (Action::Command { directory, .. }, Some((_, seen))) =
                    (&mut action, self.command_of(&request["tool_use_id"]))
                {
                    directory.clone_from(seen);
                }
                let own_rule = if is_wanted { OwnRule::Asked } else { OwnRule::Unset };
                let leaves_sandbox = reason == "sandboxOverride" || tools::leaves_sandbox(name, input);
                out.request(Request { id: id.to_owned(), action, own_rule, leaves_sandbox });
            }
        }
        self.open.insert(id.to_owned(), Waiting::Tool { input: input.clone() });
        None
    }

    /// Returns the response, if there is one at once.
    pub fn form(&mut self, id: &str, request: &Value, out: &mut Outbox) -> Option<Value> {
        let server = text(&request["mcp_server_name"]);
        let Some(form) =
            Form::new(server, text(&request["message"]), &request["requested_schema"], request["url"].as_str())
        else {
            out.notice(Notice::FormDeclined { server: server.to_owned() });
            return Some(form::declined());
        };
        out.inquiry(Some(id.to_owned()), form.inquiries.clone());
        self.open.insert(id.to_owned(), Waiting::Form(form));
        None
    }

    pub fn answer(&mut self, id: &str, verdict: &Verdict) -> Option<Value> {
        let Waiting::Tool { input } = self.open.remove(id)? else { return None };
        Some(match verdict {
            Verdict::Allow => allowed(&input),
            Verdict::Deny { instead } => denied(&crate::driver::refusal(instead.as_deref())),
        })
    }

    pub fn reply(&mut self, id: &str, answers: Vec<String>) -> Option<Value> {
        Some(match self.open.remove(id)? {
            Waiting::Form(form) => form.response(&answers),
            Waiting::Tool { .. } if answers.is_empty() => {
                denied("The user gave no answer. Put the question in your reply if you need one.")
            }
            Waiting::Tool { mut input } => {
                let asked = items(&input["questions"]).iter().map(|it| text(&it["question"]).to_owned());
                input["answers"] = asked.zip(answers).collect();
                allowed(&input)
            }
        })
    }

    /// Its searches of files take a pattern.
    pub fn is_web_search(&self, id: &str) -> bool {
        matches!(self.open.get(id), Some(Waiting::Tool { input }) if input["query"].is_string() && input["pattern"].is_null())
    }

    pub fn withdraw(&mut self, id: &str) {
        self.open.remove(id);
    }
}

fn allowed(input: &Value) -> Value {
    json!({"behavior": "allow", "updatedInput": input})
}

fn denied(reason: &str) -> Value {
    json!({"behavior": "deny", "message": reason})
}
