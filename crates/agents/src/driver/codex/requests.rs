//! What Codex asks of us, through the hook and through its own approvals. No action is put to the user twice.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sayso_core::agent::{Access, Action, ChangeKind, FileChange, Notice, Verdict};
use serde_json::{Value, json};

use super::escalation::Escalation;
use super::hook::Call;
use super::items as item;
use super::rules::Decision;
use crate::action;
use crate::conversation::Open;
use crate::driver::form::{self, Form};
use crate::driver::rpc::{Rpc, name_of};
use crate::driver::{Outbox, OwnRule, Request, inquiries, items, text};
use crate::guard::{self, Ruling};
use crate::process::Caller;

/// How many calls that have passed the hook are remembered.
const PASSED_LIMIT: usize = 128;

pub(super) struct Requests {
    options: Arc<Open>,
    /// As Codex describes it for a turn that may write.
    sandbox: Value,
    /// The user's own approval policy, under which Codex works unasked inside the sandbox.
    own_policy: Option<Value>,
    open: HashMap<String, Waiting>,
    passed: VecDeque<Passed>,
}

enum Waiting {
    Hook(Caller, Passed),
    /// With the response for each answer.
    Approval {
        id: Value,
        allowed: Value,
        denied: Value,
    },
    /// With the ids of its questions.
    Questions {
        id: Value,
        asked: Vec<String>,
    },
    Form {
        id: Value,
        form: Form,
    },
}

/// A call that the hook has let through, which Codex may now ask about itself.
struct Passed {
    id: String,
    action: Action,
    was_asked: bool,
    /// The question said that it leaves the sandbox.
    may_leave: bool,
    is_known_to_stay: bool,
}

impl Requests {
    pub fn new(options: Arc<Open>, sandbox: Value, own_policy: Option<Value>) -> Self {
        Self { options, sandbox, own_policy, open: HashMap::new(), passed: VecDeque::new() }
    }

    pub fn screen(&mut self, Call { input, decision, escalation, caller }: Call, access: Access, out: &mut Outbox) {
        let Some(action) = item::called(&input, &self.options.directory) else { return caller.respond(json!({})) };
        // A sub-agent keeps the sandbox of the turn that started it, which may have allowed writes.
        let is_confined = access.is_read_only() && input["agent_id"].is_null() && input["tool_name"] == "Bash";
        if is_confined || decision == Some(Decision::Forbidden) {
            return caller.respond(json!({}));
        }
        let own_rule = match decision {
            Some(Decision::Prompt) => OwnRule::Asked,
            Some(_) => OwnRule::Allowed,
            // Codex itself asks about those MCP tools that need it.
            None if self.own_policy.is_some() || text(&input["tool_name"]).starts_with("mcp__") => OwnRule::Allowed,
            None => OwnRule::Unset,
        };
        let can_leave = self.sandbox["type"] != "dangerFullAccess" && self.own_policy != Some(json!("never"));
        let leaves_sandbox = can_leave
            && decision != Some(Decision::Allow)
            && match &action {
                Action::Edit { changes } => !changes.iter().all(|change| self.is_writable(change)),
                _ => escalation == Escalation::Asked && !guard::only_reads(&action, &self.options),
            };
        let id = text(&input["tool_use_id"]).to_owned();
        let request = Request { id: id.clone(), action: action.clone(), own_rule, leaves_sandbox };
        let was_asked = guard::rule(&request, access, &self.options) == Ruling::Ask;
        let is_known_to_stay = escalation == Escalation::NotAsked || self.sandbox["type"] == "dangerFullAccess";
        let passed = Passed { id: id.clone(), action, was_asked, may_leave: leaves_sandbox, is_known_to_stay };
        self.open.insert(id, Waiting::Hook(caller, passed));
        out.request(request);
    }

    fn is_writable(&self, change: &FileChange) -> bool {
        let named = items(&self.sandbox["writableRoots"]).iter().map(|root| PathBuf::from(text(root)));
        let temporary = (self.sandbox["excludeSlashTmp"] == false).then(|| PathBuf::from("/tmp"));
        let roots: Vec<_> = named.chain(temporary).chain([self.options.directory.clone()]).collect();
        let is_inside = |path: &Path| self.sandbox["type"] != "readOnly" && roots.iter().any(|it| path.starts_with(it));
        is_inside(&change.path) && !matches!(&change.kind, ChangeKind::Move { to } if !is_inside(to))
    }

    pub fn take(&mut self, id: Value, method: &str, params: &Value, rpc: &mut Rpc, out: &mut Outbox) {
        let decision = |word: &str| json!({"decision": word});
        let (asked, allowed, denied) = match method {
            "item/commandExecution/requestApproval" | "item/fileChange/requestApproval" => {
                (self.approval(params, out), decision("accept"), decision("decline"))
            }
            "item/permissions/requestApproval" => (
                Some((action::other(item::WIDER_ACCESS, &params["permissions"]), OwnRule::Asked, true)),
                json!({"permissions": params["permissions"], "scope": "turn"}),
                json!({"permissions": {}}),
            ),
            // This is also how it asks before an MCP tool.
            "mcpServer/elicitation/request" => match item::mcp_approval(params) {
                Some(action) => {
                    (self.mcp_approval(action), json!({"action": "accept", "content": {}}), form::declined())
                }
                None => return self.form(id, params, rpc, out),
            },
            "item/tool/requestUserInput" => return self.questions(id, &params["questions"], rpc, out),
            _ => return rpc.decline(&id),
        };
        let Some((action, own_rule, leaves_sandbox)) = asked else { return rpc.respond(&id, allowed) };
        out.request(Request { id: name_of(&id), action, own_rule, leaves_sandbox });
        self.open.insert(name_of(&id), Waiting::Approval { id, allowed, denied });
    }

    /// The action, the user's rule for it, and whether it leaves the sandbox. `None` if the user has already said yes to all that.
    fn approval(&mut self, request: &Value, out: &Outbox) -> Option<(Action, OwnRule, bool)> {
        if let Some(action) = item::wider_access(request) {
            return Some((action, OwnRule::Asked, true));
        }
        let action = item::asked_about(request, out, &self.options.directory);
        // Another hook may have rewritten the command since.
        let is_same = |passed: &Passed| match (&passed.action, &action) {
            (Action::Command { command: seen, .. }, Action::Command { command, .. }) => seen == command,
            _ => true,
        };
        let index = self.passed.iter().position(|passed| request["itemId"] == passed.id && is_same(passed));
        match index.and_then(|index| self.passed.remove(index)) {
            Some(passed) if passed.was_asked && (passed.may_leave || passed.is_known_to_stay) => None,
            Some(passed) => Some((action, OwnRule::Asked, !passed.is_known_to_stay)),
            None => {
                let stays = match &action {
                    Action::Edit { changes } => changes.iter().all(|change| self.is_writable(change)),
                    _ => request["kind"] != "writeStdin" && guard::only_reads(&action, &self.options),
                };
                let leaves = self.sandbox["type"] != "dangerFullAccess" && !(stays && request["reason"].is_null());
                Some((action, OwnRule::Unset, leaves))
            }
        }
    }

    fn mcp_approval(&mut self, action: Action) -> Option<(Action, OwnRule, bool)> {
        let is_same = |passed: &Passed| match (&passed.action, &action) {
            (Action::Other { name: full, arguments: seen }, Action::Other { name, arguments }) => {
                passed.was_asked && seen == arguments && *full == format!("mcp__{}", name.replacen(' ', "__", 1))
            }
            _ => false,
        };
        match self.passed.iter().position(is_same) {
            Some(index) => self.passed.remove(index).and(None),
            None => Some((action, OwnRule::Asked, false)),
        }
    }

    /// An answer is spoken, shown and stored, so a secret is never asked for. With no answers, the model asks in its reply.
    fn questions(&mut self, id: Value, questions: &Value, rpc: &mut Rpc, out: &mut Outbox) {
        let asked = items(questions);
        if asked.is_empty() || asked.iter().any(|it| it["isSecret"] == true) {
            return rpc.respond(&id, json!({"answers": {}}));
        }
        out.inquiry(Some(name_of(&id)), inquiries(questions));
        let asked = asked.iter().map(|it| text(&it["id"]).to_owned()).collect();
        self.open.insert(name_of(&id), Waiting::Questions { id, asked });
    }

    fn form(&mut self, id: Value, request: &Value, rpc: &mut Rpc, out: &mut Outbox) {
        let server = text(&request["serverName"]);
        let form = Form::new(server, text(&request["message"]), &request["requestedSchema"], request["url"].as_str());
        let Some(form) = form.filter(|_| request["challenge"].is_null()) else {
            out.notice(Notice::FormDeclined { server: server.to_owned() });
            return rpc.respond(&id, form::declined());
        };
        out.inquiry(Some(name_of(&id)), form.inquiries.clone());
        self.open.insert(name_of(&id), Waiting::Form { id, form });
    }

    /// Returns the words of a refusal, if its response had no room for them.
    pub fn answer<'a>(&mut self, name: &str, verdict: &'a Verdict, rpc: &mut Rpc) -> Option<&'a str> {
        match (self.open.remove(name)?, verdict) {
            (Waiting::Hook(caller, passed), Verdict::Allow) => {
                self.passed.truncate(PASSED_LIMIT - 1);
                self.passed.push_front(passed);
                caller.respond(json!({}));
            }
            (Waiting::Hook(caller, _), Verdict::Deny { instead }) => {
                let instead = instead.as_ref().map(|words| format!(" Instead: {words}")).unwrap_or_default();
                caller.respond(json!({"hookSpecificOutput": {
                    "hookEventName": "PreToolUse",
                    "permissionDecision": "deny",
                    "permissionDecisionReason": format!("The user does not allow this now.{instead}"),
                }}));
            }
            (Waiting::Approval { id, allowed, .. }, Verdict::Allow) => rpc.respond(&id, allowed),
            (Waiting::Approval { id, denied, .. }, Verdict::Deny { instead }) => {
                rpc.respond(&id, denied);
                return instead.as_deref();
            }
            (Waiting::Questions { .. } | Waiting::Form { .. }, _) => {}
        }
        None
    }

    pub fn reply(&mut self, name: &str, answers: &[String], rpc: &mut Rpc) {
        match self.open.remove(name) {
            Some(Waiting::Questions { id, asked }) => {
                let answers: Value = asked.into_iter().zip(answers.iter().map(|it| json!({"answers": [it]}))).collect();
                rpc.respond(&id, json!({"answers": answers}));
            }
            Some(Waiting::Form { id, form }) => rpc.respond(&id, form.response(answers)),
            _ => {}
        }
    }

    pub fn withdraw(&mut self, name: &str) {
        self.open.remove(name);
    }

    /// Codex withdraws its own requests. A hook that gets no response blocks its tool.
    pub fn withdraw_all(&mut self) {
        self.open.clear();
    }
}
