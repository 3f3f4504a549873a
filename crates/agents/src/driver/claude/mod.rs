//! Claude Code, over stream-json on its standard input and output.

mod history;
mod models;
mod requests;
mod settings;
mod tasks;
mod tools;
mod turn;
mod unprompted;
mod wire;

use std::collections::VecDeque;
use std::sync::Arc;

use sayso_core::agent::{
    Abilities, Access, BackgroundCommand, Failure, FailureKind, Outcome, Prompt, TurnId, Usage, Verdict,
};
use serde_json::{Map, Value, json};

use self::requests::Requests;
use self::settings::Settings;
use self::tasks::Tasks;
use self::turn::Turn;
use self::unprompted::Unprompted;
use self::wire::Wire;
use super::{Choices, Context, Driver, Facts, Outbox, as_words, items, some_text, text};
use crate::conversation::{Open, Resume};
use crate::failure::time_until;
use crate::roster::Agent;

const FLAGS: &[&str] = &[
    "-p",
    "--input-format=stream-json",
    "--output-format=stream-json",
    "--verbose",
    "--include-partial-messages",
    "--replay-user-messages",
    "--permission-prompt-tool=stdio",
    // It has these tools only if they are named. With no pattern they would also read outside the project unasked.
    "--allowedTools=Grep(./**),Glob(./**)",
    // The first two wait on a dialog that only its own terminal has. The last would take its work out of undo's sight.
    "--disallowedTools=EnterPlanMode,ExitPlanMode,EnterWorktree",
];

const MESSAGES_REMEMBERED: usize = 64;

const ABILITIES: Abilities =
    Abilities { steer: true, hears_refusal: true, read_only: true, asks_first: true, remembers: true };

pub(crate) struct Claude {
    wire: Wire,
    options: Arc<Open>,
    session: String,
    resumed: bool,
    settings: Settings,
    commands: Vec<String>,
    /// By id. After it has compacted, it sends those that it has kept once more.
    recent_messages: VecDeque<String>,
    /// The tokens of its latest exchange with the model, which is all that its context holds.
    context_tokens: Option<u64>,
    requests: Requests,
    tasks: Tasks,
    turn: Option<Turn>,
    access: Access,
    /// The user's latest prompt.
    prompt: String,
    unprompted: Unprompted,
    /// It says when it has nothing left to do, which an older one does not.
    tells_idle: bool,
    /// When the limit that it has reached ends, in seconds of the Unix epoch.
    limit_ends: Option<i64>,
    /// Its running total. Unknown after a resume, until it has stated it once.
    cost: Option<f64>,
}

impl Driver for Claude {
    fn abilities(_: &Agent) -> Abilities {
        ABILITIES
    }

    async fn start(context: &Context, resume: &Resume) -> Result<Self, Failure> {
        let options = context.options.clone();
        let earlier = match resume {
            Resume::Fresh => None,
            Resume::Session(id) => Some(id.clone()),
            Resume::Latest => history::latest(&context.agent, &options.directory).await,
        };
        let resumed = earlier.is_some();
        let session = earlier.unwrap_or_else(history::new_session_id);
        let which = format!("{}={session}", if resumed { "--resume" } else { "--session-id" });
        let mut wire = Wire::new(context.spawn(FLAGS.iter().map(|&flag| flag.to_owned()).chain([which])).await?);
        let events = ["PreToolUse", "PreSkillShellCommand", "UserPromptSubmit", "Stop"];
        let hooks: Value =
            events.iter().map(|&it| (it, json!([{"hookCallbackIds": [it], "timeout": 86_400}]))).collect();
        let mut hello = json!({"subtype": "initialize", "hooks": hooks});
        if !options.instructions.is_empty() {
            hello["appendSystemPrompt"] = options.instructions.as_str().into();
        }
        let hello = wire.call(hello).await?;
        let settings = Settings::learn(&mut wire, &hello, &context.agent, resume).await?;
        // Set this way, it also reaches a Claude on another machine.
        let variables = json!({"env": {"CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS": "1"}});
        wire.attempt(json!({"subtype": "apply_flag_settings", "settings": variables})).await?;
        let servers: Map<String, Value> = (options.mcp_servers.iter())
            .map(|it| {
                (it.name.clone(), json!({"type": "stdio", "command": it.command, "args": it.args, "env": it.env}))
            })
            .collect();
        if !servers.is_empty() {
            wire.call(json!({"subtype": "mcp_set_servers", "servers": servers})).await?;
        }
        Ok(Self {
            wire,
            requests: Requests::new(options.clone()),
            options,
            session,
            resumed,
            settings,
            commands: items(&hello["commands"]).iter().flat_map(names_of_command).collect(),
            recent_messages: VecDeque::new(),
            context_tokens: None,
            tasks: Tasks::new(),
            turn: None,
            access: Access::Ask,
            prompt: String::new(),
            unprompted: Unprompted::default(),
            tells_idle: false,
            limit_ends: None,
            cost: (!resumed).then_some(0.0),
        })
    }

    fn facts(&self) -> Facts {
        Facts {
            session: Some(self.session.clone()),
            resumed: self.resumed,
            model: self.settings.model.clone(),
            own_model: self.settings.own_model.clone(),
            models: self.settings.models.clone(),
            commands: self.commands.clone(),
            abilities: ABILITIES,
            has_system_prompt: true,
            forgets_cancelled_prompt: false,
        }
    }

    async fn configure(&mut self, choices: &Choices) -> Result<(), Failure> {
        self.settings.configure(&mut self.wire, choices).await
    }

    async fn begin(&mut self, prompt: &Prompt, text: String) -> Result<(), Failure> {
        self.wire.pipes.forget_log();
        (self.access, self.tasks.current) = (prompt.access, prompt.origin());
        let held = self.unprompted.take_over();
        self.turn = if text.is_empty() {
            held.is_some().then(|| Turn::adopted(self.unprompted.take_words()))
        } else {
            Some(Turn::prompted(self.wire.say(&text, &prompt.images)))
        };
        self.prompt = text;
        self.wire.put_back(held.unwrap_or_default());
        Ok(())
    }

    fn is_in_turn(&self) -> bool {
        self.turn.is_some()
    }

    async fn read(&mut self, out: &mut Outbox) -> Result<(), Failure> {
        let message = self.wire.next().await?;
        if let Some(turn) = &mut self.turn {
            turn.take(&message, out);
            if turn.is_addressed() {
                self.unprompted.pass_on(self.tasks.news_for, out);
            }
        }
        match text(&message["type"]) {
            "control_request" => self.requested(message, out),
            "control_cancel_request" => {
                let id = text(&message["request_id"]);
                self.unprompted.withdraw(id);
                self.requests.withdraw(id);
                out.permission_withdrawn(id.to_owned());
            }
            "system" => self.system(&message, out),
            "stream_event" if message["parent_tool_use_id"].is_null() => {
                if let Some(turn) = self.turn.as_mut().filter(|turn| turn.is_addressed()) {
                    turn.streamed(&message["event"], &message, out);
                }
            }
            "assistant" => self.said(&message, out),
            "user" => {
                for part in items(&message["message"]["content"]).iter().filter(|it| it["type"] == "tool_result") {
                    let (id, output) = (text(&part["tool_use_id"]), tools::output(&part["content"]));
                    if part["is_error"] != true {
                        out.tool_printed(id, &output);
                    }
                    out.tool_ended(id, (part["is_error"] == true).then_some(&output));
                }
            }
            "rate_limit_event" => {
                let limit = &message["rate_limit_info"];
                self.limit_ends = limit["resetsAt"].as_i64().filter(|_| limit["status"] == "rejected");
            }
            "result" => self.result(&message, out),
            _ => {}
        }
        self.turn.take_if(|_| out.outcome().is_some());
        Ok(())
    }

    fn answer(&mut self, id: &str, verdict: &Verdict) {
        if let Some(response) = self.requests.answer(id, verdict) {
            self.wire.respond(id, response);
        }
    }

    fn asks_to_search_web(&self, id: &str) -> bool {
        self.requests.is_web_search(id)
    }

    fn reply(&mut self, id: &str, answers: Vec<String>) {
        if let Some(response) = self.requests.reply(id, answers) {
            self.wire.respond(id, response);
        }
    }

    fn steer(&mut self, text: String, out: &mut Outbox) {
        let Some(turn) = &mut self.turn else { return out.steer_missed(text) };
        turn.steered(self.wire.say(&as_words(&text), &[]), text);
    }

    fn interrupt(&mut self, _: &mut Outbox) {
        self.wire.request(json!({"subtype": "interrupt", "cancel_queued": true}));
        self.unprompted = Unprompted::default();
        if let Some(turn) = &mut self.turn {
            turn.interrupted();
        }
    }

    fn background(&self) -> Vec<BackgroundCommand> {
        self.tasks.commands()
    }

    fn end_background(&mut self, origin: TurnId) {
        for id in self.tasks.end_those_of(origin) {
            self.wire.request(json!({"subtype": "stop_task", "task_id": id}));
        }
        if self.turn.is_none() && self.tasks.news_for == origin {
            self.interrupt(&mut Outbox::default());
        }
    }
}

impl Claude {
    fn requested(&mut self, message: Value, out: &mut Outbox) {
        let (id, request) = (text(&message["request_id"]), &message["request"]);
        let input = &request["input"];
        let response = match (text(&request["subtype"]), text(&input["hook_event_name"])) {
            ("hook_callback", "Stop") => {
                self.tasks.keep_timers(&input["session_crons"]);
                Some(json!({}))
            }
            ("hook_callback", "UserPromptSubmit") => {
                let is_admitted = input["prompt"] == self.prompt || self.tasks.admits(text(&input["prompt"]));
                Some(if is_admitted {
                    json!({})
                } else {
                    json!({"decision": "block", "reason": "The user stopped this."})
                })
            }
            ("hook_callback" | "can_use_tool" | "elicitation", _) if self.turn.is_none() => {
                self.unprompted.wake(self.tasks.news_for, out);
                return self.unprompted.hold(message);
            }
            ("hook_callback", _) => {
                let sets_timer = matches!(text(&input["tool_name"]), "CronCreate" | "ScheduleWakeup");
                if let Some(prompt) = input["tool_input"]["prompt"].as_str().filter(|_| sets_timer) {
                    self.tasks.set_timer(prompt);
                }
                Some(self.requests.screen(input, self.access, out))
            }
            ("can_use_tool", _) => self.requests.permission(id, request, self.access, out),
            ("elicitation", _) => self.requests.form(id, request, out),
            _ => return self.wire.decline(id),
        };
        if let Some(response) = response {
            self.wire.respond(id, response);
        }
    }

    fn system(&mut self, message: &Value, out: &mut Outbox) {
        match text(&message["subtype"]) {
            "init" => {
                self.session = some_text(&message["session_id"]).unwrap_or_else(|| self.session.clone());
                self.settings.began(message);
            }
            "compact_boundary" => self.context_tokens = message["compact_metadata"]["post_tokens"].as_u64(),
            "background_tasks_changed" => self.tasks.set_background(&message["tasks"]),
            "task_started" => {
                let command = self.requests.command_of(&message["tool_use_id"]);
                self.tasks.started(message, command.map(|(command, _)| command));
            }
            "task_notification" => {
                if let Some((owner, turn)) = self.tasks.ended(&message["task_id"]).zip(self.turn.as_mut()) {
                    turn.got_news(owner == self.tasks.current);
                }
            }
            "status" if message["status"] == "requesting" => {
                if self.turn.as_mut().is_none_or(|turn| turn.gives_way(out)) {
                    self.unprompted.wake(self.tasks.news_for, out);
                }
                return;
            }
            "session_state_changed" => {
                self.tells_idle = true;
                match &mut self.turn {
                    Some(turn) if message["state"] == "idle" => return turn.idle(out),
                    None if message["state"] == "idle" => self.unprompted.rest(out),
                    _ => {}
                }
            }
            _ => return,
        }
        out.sub_agents(self.tasks.sub_agents());
    }

    fn said(&mut self, message: &Value, out: &mut Outbox) {
        if let Some(id) = some_text(&message["uuid"]) {
            if self.recent_messages.contains(&id) {
                return;
            }
            self.recent_messages.push_front(id);
            self.recent_messages.truncate(MESSAGES_REMEMBERED);
        }
        // An API error is dressed as a message, and comes again in the result.
        let is_reply = message["parent_tool_use_id"].is_null() && message["error"].is_null();
        if is_reply {
            self.settings.answered_by(text(&message["message"]["model"]));
            let Usage { input_tokens, output_tokens, .. } = turn::usage(&message["message"], None);
            self.context_tokens =
                Some(input_tokens.saturating_add(output_tokens)).filter(|tokens| *tokens > 0).or(self.context_tokens);
        }
        for part in items(&message["message"]["content"]) {
            let (id, words) = (text(&part["id"]), text(&part["text"]));
            let action = || tools::action(text(&part["name"]), &part["input"], &self.options.directory);
            match (text(&part["type"]), self.turn.as_mut().filter(|turn| turn.is_addressed())) {
                ("text", Some(turn)) if is_reply => turn.said(words, text(&message["message"]["id"]), out),
                ("text", None) if is_reply => self.unprompted.add_words(words),
                ("tool_use", _) if is_reply => out.tool_started(id, action()),
                ("tool_use", _) => out.side_tool_started(id, action()),
                _ => {}
            }
        }
    }

    fn result(&mut self, result: &Value, out: &mut Outbox) {
        self.tasks.end_foreground();
        let mut fault = turn::fault(result);
        if let Some(limit) = fault.as_mut().filter(|fault| fault.kind == FailureKind::RateLimited) {
            limit.ends_in = self.limit_ends.and_then(time_until).or(limit.ends_in);
        }
        if fault.is_some() || result["is_error"] == true {
            self.unprompted.take_words();
        }
        self.unprompted.pass_on(self.tasks.news_for, out);
        if self.turn.is_none() && !self.tells_idle {
            self.unprompted.rest(out);
        }
        match (&mut self.turn, fault) {
            (Some(turn), fault) => {
                // What it spent between turns is counted with the next.
                let total = result["total_cost_usd"].as_f64();
                out.used(turn::usage(result, total.and_then(|it| Some((it - self.cost.replace(it)?).max(0.0)))));
                if let Some(tokens) = self.context_tokens {
                    out.context_used(tokens, turn::context_size(result, self.settings.model.as_deref()));
                }
                out.sub_agents(self.tasks.sub_agents());
                turn.result(result, fault, self.tells_idle, out);
            }
            (None, Some(fault)) => out.end(Outcome::Failed(fault)),
            (None, None) => {}
        }
    }
}

fn names_of_command(command: &Value) -> impl Iterator<Item = String> {
    std::iter::once(&command["name"]).chain(items(&command["aliases"])).filter_map(some_text)
}
