//! Claude Code, over stream-json on its standard input and output.

mod history;
mod models;
mod tools;
mod turn;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use sayso_core::agent::{Abilities, Action, Failure, FailureKind, Model, Prompt, Verdict};
use serde_json::{Map, Value, json};
use uuid::Uuid;

use self::turn::Turn;
use super::{Choices, Context, Driver, Facts, Outbox, as_words, inquiries, items, some_text, text};
use crate::conversation::{Open, Resume};
use crate::failure::explained;
use crate::process::{Piece, Pipes};
use crate::roster::Agent;

const FLAGS: &[&str] = &[
    "-p",
    "--input-format=stream-json",
    "--output-format=stream-json",
    "--verbose",
    "--include-partial-messages",
    "--replay-user-messages",
    "--permission-prompt-tool=stdio",
    "--permission-mode=default",
    // These wait on a dialog that only its own terminal has. Without them the model plans in its reply.
    "--disallowedTools=EnterPlanMode,ExitPlanMode",
];

const ABILITIES: Abilities =
    Abilities { steer: true, hears_refusal: true, read_only: true, asks_first: true, remembers: true };

pub(crate) struct Claude {
    pipes: Pipes,
    options: Arc<Open>,
    project: PathBuf,
    /// Where its shell is, if an earlier command has left it outside the root of the project.
    directory: Option<PathBuf>,
    session: String,
    resumed: bool,
    model: Option<String>,
    models: Vec<Model>,
    /// Asked for by name to go back to them: a null would give the account's default, not the user's setting.
    own_model: Option<String>,
    own_effort: Option<String>,
    choices: Choices,
    /// `None` until we have set it.
    mode: Option<String>,
    /// Its running total. Unknown after a resume, until it has stated it once.
    cost: Option<f64>,
    requests: u64,
    turn: Option<Turn>,
    /// The input of each tool that waits for permission, by request id.
    questions: HashMap<String, Value>,
}

impl Driver for Claude {
    fn abilities(_: &Agent) -> Abilities {
        ABILITIES
    }

    async fn start(context: &Context, resume: &Resume) -> Result<Self, Failure> {
        let project = context.options.directory.clone();
        let earlier = match resume {
            Resume::Fresh => None,
            Resume::Session(id) => Some(id.clone()),
            Resume::Latest => history::latest(&context.agent, &project).await,
        };
        let resumed = earlier.is_some();
        let session = earlier.unwrap_or_else(history::new_session_id);
        let which = format!("{}={session}", if resumed { "--resume" } else { "--session-id" });
        let mut claude = Self {
            pipes: context.spawn(FLAGS.iter().map(|&flag| flag.to_owned()).chain([which])).await?,
            options: context.options.clone(),
            project,
            directory: None,
            session,
            resumed,
            model: None,
            models: Vec::new(),
            own_model: None,
            own_effort: None,
            choices: Choices::default(),
            mode: None,
            cost: (!resumed).then_some(0.0),
            requests: 0,
            turn: None,
            questions: HashMap::new(),
        };
        // Plan mode still writes, and an allow rule never reaches us as a question. A hook sees every tool first, so
        // it can make one turn read-only without a restart, which would end the servers that Claude has running.
        let hooks = json!({"PreToolUse": [{"hookCallbackIds": ["guard"], "timeout": 86_400}]});
        let mut hello = json!({"subtype": "initialize", "hooks": hooks});
        if !context.options.instructions.is_empty() {
            hello["appendSystemPrompt"] = context.options.instructions.as_str().into();
        }
        claude.models = models::offered(&claude.call(hello).await?);
        claude.learn_own_choices(&context.agent, resume).await?;
        let servers: Map<String, Value> = (context.options.mcp_servers.iter())
            .map(|it| {
                (it.name.clone(), json!({"type": "stdio", "command": it.command, "args": it.args, "env": it.env}))
            })
            .collect();
        if !servers.is_empty() {
            claude.call(json!({"subtype": "mcp_set_servers", "servers": servers})).await?;
        }
        Ok(claude)
    }

    fn facts(&self) -> Facts {
        Facts {
            session: Some(self.session.clone()),
            resumed: self.resumed,
            model: self.model.clone(),
            own_model: self.own_model.clone(),
            models: self.models.clone(),
            abilities: ABILITIES,
            has_system_prompt: true,
            forgets_cancelled_prompt: false,
        }
    }

    async fn configure(&mut self, choices: &Choices) -> Result<(), Failure> {
        if self.mode.as_deref() != Some("default") {
            self.call(json!({"subtype": "set_permission_mode", "mode": "default"})).await?;
            self.mode = Some("default".to_owned());
        }
        if choices.model != self.choices.model {
            self.set_model(choices.model.clone().or_else(|| self.own_model.clone())).await?;
            self.choices.model.clone_from(&choices.model);
        }
        if choices.effort != self.choices.effort {
            let effort = choices.effort.as_ref().or(self.own_effort.as_ref());
            self.call(json!({"subtype": "apply_flag_settings", "settings": {"effortLevel": effort}})).await?;
        }
        self.choices = choices.clone();
        Ok(())
    }

    async fn begin(&mut self, _: &Prompt, text: String) -> Result<(), Failure> {
        self.pipes.forget_log();
        self.questions.clear();
        let id = self.say(&text);
        self.turn = Some(Turn::new(id, self.project.clone()));
        Ok(())
    }

    async fn read(&mut self, out: &mut Outbox) -> Result<(), Failure> {
        if let Piece::Message(message) = self.pipes.next(is_awaited).await? {
            self.take(&message, out);
        }
        Ok(())
    }

    fn answer(&mut self, id: &str, verdict: &Verdict) {
        let Some(input) = self.questions.remove(id) else { return };
        match verdict {
            Verdict::Allow => self.respond(id, json!({"behavior": "allow", "updatedInput": input})),
            Verdict::Deny { instead: None } => self.deny(id, "The user said no."),
            Verdict::Deny { instead: Some(words) } => self.deny(id, &format!("The user said no. Instead: {words}")),
        }
    }

    fn asks_to_search_web(&self, id: &str) -> bool {
        // Its searches of files take a pattern.
        self.questions.get(id).is_some_and(|input| input["query"].is_string() && input["pattern"].is_null())
    }

    fn reply(&mut self, id: &str, answers: Vec<String>) {
        let Some(mut input) = self.questions.remove(id) else { return };
        if answers.is_empty() {
            return self.deny(id, "The user gave no answer. Put the question in your reply if you need one.");
        }
        let asked = items(&input["questions"]).iter().map(|it| text(&it["question"]).to_owned());
        input["answers"] = asked.zip(answers).collect();
        self.respond(id, json!({"behavior": "allow", "updatedInput": input}));
    }

    fn steer(&mut self, text: String, out: &mut Outbox) {
        let Some(mut turn) = self.turn.take() else { return out.steer_missed(text) };
        turn.steered(self.say(&as_words(&text)), text);
        self.turn = Some(turn);
    }

    fn interrupt(&mut self, _: &mut Outbox) {
        self.request(json!({"subtype": "interrupt", "cancel_queued": true}));
        self.turn.iter_mut().for_each(Turn::interrupted);
    }
}

impl Claude {
    async fn learn_own_choices(&mut self, agent: &Agent, resume: &Resume) -> Result<(), Failure> {
        let settings = self.attempt(json!({"subtype": "get_settings"})).await?;
        self.model = some_text(&settings["applied"]["model"]);
        self.own_effort = some_text(&settings["applied"]["effort"]);
        // A resumed conversation comes back on the model of its last turn, which may have been our choice.
        if matches!(resume, Resume::Session(_)) {
            let own = json!({"subtype": "set_model", "model": models::configured(agent, &settings)});
            self.model = some_text(&self.attempt(own).await?["model"]).or(self.model.take());
        }
        self.own_model = self.model.clone();
        Ok(())
    }

    async fn set_model(&mut self, model: Option<String>) -> Result<(), Failure> {
        let reply = self.call(json!({"subtype": "set_model", "model": model})).await?;
        self.model = some_text(&reply["model"]).or(model);
        Ok(())
    }

    fn take(&mut self, message: &Value, out: &mut Outbox) {
        let id = text(&message["request_id"]);
        match text(&message["type"]) {
            "control_request" => self.requested(id, &message["request"], out),
            "control_cancel_request" => {
                self.questions.remove(id);
                out.permission_withdrawn(id.to_owned());
            }
            "system" if message["subtype"] == "init" => {
                self.session = some_text(&message["session_id"]).unwrap_or_else(|| self.session.clone());
                self.model = some_text(&message["model"]);
                self.mode = some_text(&message["permissionMode"]);
            }
            // This is the model that answered, which differs from the one asked for after a fallback.
            "assistant" if message["parent_tool_use_id"].is_null() && message["error"].is_null() => {
                let answered = some_text(&message["message"]["model"]).filter(|model| !model.starts_with('<'));
                self.model = answered.or(self.model.take());
            }
            "result" => {
                let total = message["total_cost_usd"].as_f64();
                out.used(turn::usage(message, total.and_then(|it| Some((it - self.cost.replace(it)?).max(0.0)))));
            }
            _ => {}
        }
        if let Some(turn) = &mut self.turn {
            turn.take(message, out);
            self.turn.take_if(|_| out.outcome().is_some());
        }
    }

    fn requested(&mut self, id: &str, request: &Value, out: &mut Outbox) {
        match text(&request["subtype"]) {
            "hook_callback" => {
                self.directory = request["input"]["cwd"].as_str().map(PathBuf::from).filter(|it| *it != self.project);
                let is_harmless = self.options.is_harmless(text(&request["input"]["tool_name"]));
                let forbidden =
                    !is_harmless && self.choices.access.is_read_only() && !tools::only_looks(&request["input"]);
                let refusal = json!({"hookSpecificOutput": {
                    "hookEventName": "PreToolUse",
                    "permissionDecision": "deny",
                    "permissionDecisionReason": "This turn is read-only. Only reading and searching tools work.",
                }});
                self.respond(id, if forbidden { refusal } else { json!({}) });
            }
            "can_use_tool" => match text(&request["tool_name"]) {
                "AskUserQuestion" if self.turn.is_some() && !items(&request["input"]["questions"]).is_empty() => {
                    self.questions.insert(id.to_owned(), request["input"].clone());
                    out.inquiry(Some(id.to_owned()), inquiries(&request["input"]["questions"]));
                }
                "AskUserQuestion" | "ExitPlanMode" => self.deny(id, "Put this to the user in your reply instead."),
                _ if self.turn.is_none() => self.deny(id, "The user cannot be asked until their next message."),
                name => {
                    self.questions.insert(id.to_owned(), request["input"].clone());
                    let mut action = tools::action(name, &request["input"], &self.project);
                    if let Action::Command { directory, .. } = &mut action {
                        directory.clone_from(&self.directory);
                    }
                    out.permission(id.to_owned(), action);
                }
            },
            _ => {
                let response = json!({"subtype": "error", "request_id": id, "error": "not supported"});
                self.pipes.send(&json!({"type": "control_response", "response": response}));
            }
        }
    }

    /// Returns the id under which Claude will say that it has read the message.
    fn say(&mut self, text: &str) -> String {
        let id = Uuid::new_v4().to_string();
        self.pipes.send(&json!({"type": "user", "uuid": id, "message": {"role": "user", "content": text}}));
        id
    }

    fn request(&mut self, request: Value) -> String {
        self.requests += 1;
        let id = format!("sayso-{}", self.requests);
        self.pipes.send(&json!({"type": "control_request", "request_id": id, "request": request}));
        id
    }

    /// A request between turns.
    async fn call(&mut self, request: Value) -> Result<Value, Failure> {
        let id = self.request(request);
        loop {
            let Piece::Message(message) = self.pipes.next(is_awaited).await? else { continue };
            let response = &message["response"];
            if response["request_id"] != id {
                self.take(&message, &mut Outbox::default());
            } else if response["subtype"] == "success" {
                return Ok(response["response"].clone());
            } else {
                return Err(explained(text(&response["error"]), FailureKind::Other));
            }
        }
    }

    /// A request that an older Claude may refuse, which then gives null.
    async fn attempt(&mut self, request: Value) -> Result<Value, Failure> {
        match self.call(request).await {
            Err(Failure { kind: FailureKind::Other, .. }) => Ok(Value::Null),
            result => result,
        }
    }

    fn deny(&mut self, id: &str, reason: &str) {
        self.respond(id, json!({"behavior": "deny", "message": reason}));
    }

    fn respond(&mut self, id: &str, response: Value) {
        let response = json!({"subtype": "success", "request_id": id, "response": response});
        self.pipes.send(&json!({"type": "control_response", "response": response}));
    }
}

fn is_awaited(opening: &str) -> bool {
    ["control_request", "control_response", "result"]
        .iter()
        .any(|kind| opening.contains(&format!(r#""type":"{kind}""#)))
}
