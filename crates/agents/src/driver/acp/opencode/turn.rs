//! One OpenCode turn as its events tell it: the main session's reply, and the work of every sub-agent under it.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use agent_client_protocol_schema::v1::{ToolCallStatus, ToolCallUpdate, ToolCallUpdateFields, ToolKind};
use sayso_core::agent::{Access, Action, Failure, FailureKind, Outcome, Prompt, TurnId, Usage, Verdict};
use serde_json::{Value, json};

use super::rules::Rules;
use crate::action;
use crate::catalog::OPENCODE;
use crate::driver::acp::tools::ToolCall;
use crate::driver::acp::turn::outcome_of;
use crate::driver::{Outbox, OwnRule, Request, count, items, text};
use crate::failure::{explained, failure, time_until};

pub(super) struct Turn {
    /// The id of the ACP prompt.
    pub request: u64,
    pub origin: TurnId,
    /// The commands that it has put in the background.
    pub left_running: Vec<String>,
    session: String,
    project: PathBuf,
    access: Access,
    result: Option<Result<Value, Failure>>,
    main: Main,
    stopping: Option<Stopping>,
    /// Why the main session's latest step is no whole answer.
    failure: Option<Failure>,
    /// The assistant's message that is being written, unless it is a summary of the history.
    message: Option<String>,
    text_part: String,
    /// The agent that each session runs as.
    agents: HashMap<String, String>,
    /// What each sub-agent's session is called.
    names: HashMap<String, String>,
    sub_agents: BTreeMap<String, SubAgent>,
    calls: HashMap<String, Call>,
    /// Permission requests that wait for their tool's arguments.
    early: Vec<Value>,
    /// Those that are open, each with whether it is for a search of the web.
    asked: HashMap<String, bool>,
    settled: Vec<(String, Verdict)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Main {
    Unstarted,
    Busy,
    Idle,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stopping {
    Cancelled,
    /// The session has started since, so the cancel missed it.
    Missed,
}

#[derive(Default)]
struct SubAgent {
    busy: bool,
    /// It runs in the background, and its result will set the main session going again.
    owes_result: bool,
}

struct Call {
    name: String,
    tool: ToolCall,
    /// It has been let out of the project, on condition that the user is asked about the command or edit itself.
    goes_outside: bool,
}

impl Turn {
    pub fn new(request: u64, prompt: &Prompt, session: String, project: PathBuf) -> Self {
        Self {
            request,
            session,
            project,
            access: prompt.access,
            origin: prompt.origin(),
            left_running: Vec::new(),
            result: None,
            main: Main::Unstarted,
            stopping: None,
            failure: None,
            message: None,
            text_part: String::new(),
            agents: HashMap::new(),
            names: HashMap::new(),
            sub_agents: BTreeMap::new(),
            calls: HashMap::new(),
            early: Vec::new(),
            asked: HashMap::new(),
            settled: Vec::new(),
        }
    }

    pub fn take(&mut self, event: &Value, rules: &Rules, out: &mut Outbox) {
        let fields = &event["properties"];
        let session = text(&fields["sessionID"]);
        let is_main = session == self.session;
        match text(&event["type"]) {
            "session.status" => self.status(session, &fields["status"], out),
            "session.error" if is_main => self.failed(&fields["error"]),
            "message.updated" => self.message(session, &fields["info"], out),
            "message.part.updated" => self.part(session, &fields["part"], out),
            "message.part.delta" if fields["partID"] == self.text_part => out.text(text(&fields["delta"])),
            "permission.asked" => self.early.push(fields.clone()),
            // To refuse one request refuses the session's others.
            "permission.replied" if self.asked.remove(text(&fields["requestID"])).is_some() => {
                out.permission_withdrawn(text(&fields["requestID"]).to_owned());
            }
            _ => return,
        }
        for request in std::mem::take(&mut self.early) {
            match request["tool"]["callID"].as_str() {
                Some(call) if !self.calls.contains_key(call) => self.early.push(request),
                _ => self.ask(&request, rules, out),
            }
        }
        self.sub_agents.retain(|_, agent| agent.busy || agent.owes_result);
        out.sub_agents(self.sub_agents.keys().filter_map(|session| self.names.get(session).cloned()).collect());
    }

    fn status(&mut self, session: &str, status: &Value, out: &mut Outbox) {
        let busy = status["type"] != "idle";
        if session != self.session {
            self.sub_agents.entry(session.to_owned()).or_default().busy = busy;
        } else if busy {
            if self.main != Main::Busy && self.stopping.is_some() {
                self.stopping = Some(Stopping::Missed);
            }
            self.main = Main::Busy;
        } else if self.main == Main::Busy {
            self.main = Main::Idle;
        }
        if status["type"] == "retry" {
            if session == self.session {
                out.cut();
            }
            let mut trouble = explained(text(&status["message"]), FailureKind::Other);
            if status["action"]["reason"].as_str().is_some_and(|reason| reason.ends_with("_limit")) {
                trouble.kind = FailureKind::RateLimited;
            }
            // A short wait is only its own backing off.
            let wait = status["next"].as_i64().and_then(|next| time_until(next / 1000));
            trouble.ends_in = wait.filter(|wait| wait.as_secs() >= 60).or(trouble.ends_in);
            out.retrying(trouble);
        }
    }

    fn failed(&mut self, error: &Value) {
        let detail = error["data"]["message"].as_str().unwrap_or(text(&error["name"]));
        let status = error["data"]["statusCode"].as_u64().map(|status| format!(" (HTTP {status})"));
        self.failure = Some(explained(format!("{detail}{}", status.unwrap_or_default()), FailureKind::Other));
    }

    fn message(&mut self, session: &str, message: &Value, out: &mut Outbox) {
        let is_summary = message["summary"] == true;
        if let Some(agent) = message["agent"].as_str().filter(|_| !is_summary) {
            self.agents.insert(session.to_owned(), agent.to_owned());
        }
        if session == self.session && message["role"] == "assistant" && message["time"]["completed"].is_null() {
            let id = (!is_summary).then(|| text(&message["id"]).to_owned());
            if std::mem::replace(&mut self.message, id) != self.message {
                out.end_message();
            }
        }
    }

    fn part(&mut self, session: &str, part: &Value, out: &mut Outbox) {
        let is_main = session == self.session;
        match text(&part["type"]) {
            "tool" if part["state"]["status"] != "pending" => self.tool(is_main, part, out),
            "text" if part["messageID"].as_str() == self.message.as_deref() => {
                self.text_part = text(&part["id"]).to_owned()
            }
            "text" if part["synthetic"] == true => {
                let finished = text(&part["text"]).strip_prefix("<task id=\"").and_then(|rest| rest.split('"').next());
                if let Some(agent) = finished.and_then(|session| self.sub_agents.get_mut(session)) {
                    agent.owes_result = false;
                    // Its status follows, but the turn must not end in between.
                    if is_main {
                        self.main = Main::Busy;
                    } else {
                        self.sub_agents.entry(session.to_owned()).or_default().busy = true;
                    }
                }
            }
            "step-finish" => {
                out.used(usage(part));
                if is_main {
                    self.failure = (part["reason"] == "length")
                        .then(|| failure(FailureKind::Incomplete, "the model reached its limit for one answer"));
                }
                // The stream ended without a reason, and OpenCode asks again.
                if is_main && part["reason"] == "unknown" {
                    out.cut();
                }
            }
            _ => {}
        }
    }

    fn tool(&mut self, is_main: bool, part: &Value, out: &mut Outbox) {
        let (id, name, state) = (text(&part["callID"]), text(&part["tool"]), &part["state"]);
        let ended = state["status"] != "running";
        // An ended call is sent again when its output is pruned from the history.
        if ended && !self.calls.contains_key(id) {
            return;
        }
        let new = || Call { name: name.to_owned(), tool: ToolCall::new(id), goes_outside: false };
        let tool = &mut self.calls.entry(id.to_owned()).or_insert_with(new).tool;
        tool.merge(as_acp(id, name, state));
        let action = tool.action(&OPENCODE, &self.project).unwrap_or_else(|| tool.unrecognised(&OPENCODE));
        if is_main {
            out.tool_started(id, action)
        } else {
            out.side_tool_started(id, action)
        }
        if ended {
            out.tool_printed(id, &tool.content_text());
            out.tool_ended(id, tool.error().as_deref());
            self.left_running.extend(tool.left_running(&OPENCODE));
            self.calls.remove(id);
        }
        if let Some(session) = state["metadata"]["sessionId"].as_str().filter(|_| name == "task" && !ended) {
            self.names.insert(session.to_owned(), text(&state["input"]["description"]).to_owned());
            if state["metadata"]["background"] == true && self.stopping.is_none() {
                self.sub_agents.entry(session.to_owned()).or_default().owes_result = true;
            }
        }
    }

    fn ask(&mut self, request: &Value, rules: &Rules, out: &mut Outbox) {
        let (id, permission) = (text(&request["id"]).to_owned(), text(&request["permission"]));
        let agent = self.agents.get(text(&request["sessionID"])).map_or("", String::as_str);
        let Some(mut own_rule) = rules.own_rule(agent, permission, items(&request["patterns"])) else {
            return self.settled.push((id, Verdict::Deny { instead: None }));
        };
        let action = match self.calls.get_mut(text(&request["tool"]["callID"])) {
            Some(call)
                if permission == "external_directory"
                    && matches!(kind_of(&call.name), ToolKind::Execute | ToolKind::Edit) =>
            {
                call.goes_outside = own_rule != OwnRule::Allowed;
                return self.settled.push((id, Verdict::Allow));
            }
            Some(call) => {
                if call.goes_outside || (permission == "external_directory" && own_rule == OwnRule::Unset) {
                    own_rule = OwnRule::Asked;
                }
                call.action_asked(request, &self.project)
            }
            None => action::other(permission, &request["metadata"]),
        };
        // An address or a query can carry the project's files away.
        if permission.starts_with("web") && (self.access.is_read_only() || own_rule == OwnRule::Unset) {
            own_rule = OwnRule::Asked;
        }
        self.asked.insert(id.clone(), permission == "websearch");
        out.request(Request { id, action, own_rule, leaves_sandbox: false });
    }

    pub fn asks_to_search_web(&self, id: &str) -> bool {
        self.asked.get(id) == Some(&true)
    }

    /// The requests that need no ruling.
    pub fn take_settled(&mut self) -> Vec<(String, Verdict)> {
        std::mem::take(&mut self.settled)
    }

    /// The ACP prompt has returned. Its last events may be still to come.
    pub fn returned(&mut self, result: Result<Value, Failure>) {
        self.result = Some(result);
    }

    pub fn stop(&mut self) {
        self.stopping = Some(Stopping::Cancelled);
        for agent in self.sub_agents.values_mut() {
            agent.owes_result = false;
        }
    }

    /// Whether something runs on that must not: a session that a cancel missed, or the sub-agents of a failed turn.
    pub fn needs_cancel(&mut self) -> bool {
        let abandoned = self.main == Main::Idle && self.failure.is_some() && !self.sub_agents.is_empty();
        let needed = self.stopping.map_or(abandoned, |stopping| stopping == Stopping::Missed);
        if needed {
            self.stop();
        }
        needed
    }

    pub fn is_over(&self) -> bool {
        match (&self.result, self.main) {
            (Some(Err(_)), Main::Unstarted) => true,
            (Some(_), Main::Idle) => self.sub_agents.is_empty(),
            _ => false,
        }
    }

    pub fn finish(self, out: &mut Outbox) {
        let outcome = match (self.result, self.failure) {
            // The event has the status, and the result knows a missing key.
            (Some(Err(stated)), Some(seen)) if stated.kind == FailureKind::Other => Outcome::Failed(seen),
            (Some(Err(failure)), _) => Outcome::Failed(failure),
            (Some(Ok(result)), failure) => match (outcome_of(&result), failure) {
                (Outcome::Completed, Some(failure)) => Outcome::Failed(failure),
                (outcome, _) => outcome,
            },
            (None, _) => Outcome::Cancelled,
        };
        out.end(outcome);
    }
}

impl Call {
    fn action_asked(&mut self, request: &Value, project: &std::path::Path) -> Action {
        let (details, permission) = (&request["metadata"], text(&request["permission"]));
        if permission == "edit" {
            let patch = json!({"diff": details["diff"], "files": details["files"]});
            self.tool.merge(ToolCallUpdate::new(self.tool.id.clone(), ToolCallUpdateFields::new().raw_input(patch)));
        }
        match details["parentDir"].as_str() {
            Some(folder) if kind_of(&self.name) == ToolKind::Search => {
                Action::Read { path: action::resolved(project, folder) }
            }
            _ => self.tool.action(&OPENCODE, project).unwrap_or_else(|| self.tool.unrecognised(&OPENCODE)),
        }
    }
}

fn kind_of(tool: &str) -> ToolKind {
    match tool {
        "bash" => ToolKind::Execute,
        "edit" | "write" | "apply_patch" => ToolKind::Edit,
        "read" => ToolKind::Read,
        "grep" | "glob" => ToolKind::Search,
        "webfetch" => ToolKind::Fetch,
        _ => ToolKind::Other,
    }
}

/// A tool's state, as ACP would have sent it.
fn as_acp(id: &str, tool: &str, state: &Value) -> ToolCallUpdate {
    let printed = state["error"].as_str().unwrap_or(text(&state["output"]));
    let fields = ToolCallUpdateFields::new()
        .title(tool)
        .kind(kind_of(tool))
        .status((state["status"] == "error").then_some(ToolCallStatus::Failed))
        .raw_input(state.get("input").filter(|input| !input.is_null()).cloned())
        .raw_output(json!({"metadata": {"exit": state["metadata"]["exit"]}}))
        .content(vec![printed.into()]);
    ToolCallUpdate::new(id.to_owned(), fields)
}

fn usage(step: &Value) -> Usage {
    let tokens = &step["tokens"];
    Usage {
        input_tokens: count(&tokens["input"]),
        output_tokens: count(&tokens["output"]),
        cost_usd: step["cost"].as_f64().filter(|cost| *cost > 0.0),
        context: None,
    }
}
