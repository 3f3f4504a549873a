//! Codex, over `codex app-server`.

mod commands;
mod config;
mod escalation;
mod hook;
mod items;
mod requests;
mod rules;
mod thread;
mod threads;
mod turn;

use std::path::PathBuf;

use sayso_core::agent::{Abilities, Access, BackgroundCommand, Failure, Notice, Outcome, Prompt, TurnId, Verdict};
use serde_json::{Value, json};

use self::commands::Commands;
use self::config::Config;
use self::hook::{Call, Hook};
use self::requests::Requests;
use self::rules::Rules;
use self::thread::Thread;
use self::threads::Threads;
use self::turn::Turn;
use super::ended_commands::EndedCommands;
use super::rpc::{Incoming, Rpc, name_of};
use super::{CLIENT, Choices, Context, Driver, Facts, Outbox, text};
use crate::conversation::Resume;
use crate::process::Relay;
use crate::roster::Agent;

const SUBCOMMAND: &str = "app-server";

/// Its terminal has more, but these are what its server can do.
const COMMANDS: [&str; 2] = ["compact", "review"];

const ABILITIES: Abilities =
    Abilities { steer: true, hears_refusal: true, read_only: true, asks_first: true, remembers: true };

pub(crate) struct Codex {
    rpc: Rpc,
    hook: Option<Hook>,
    project: PathBuf,
    thread: Thread,
    threads: Threads,
    commands: Commands,
    requests: Requests,
    turn: Option<Turn>,
    /// Those of the latest prompt.
    origin: TurnId,
    access: Access,
    ended_commands: EndedCommands,
    /// What came between turns and needs one.
    held: Vec<Message>,
    /// It has MCP servers that a read-only turn cannot confine, and the user has yet to be told.
    owes_warning: bool,
}

enum Message {
    Rpc(Incoming),
    Hook(Call),
}

impl Driver for Codex {
    fn abilities(_: &Agent) -> Abilities {
        ABILITIES
    }

    async fn start(context: &Context, resume: &Resume) -> Result<Self, Failure> {
        let (options, project) = (&context.options, context.options.directory.clone());
        let given = context.agent.command.iter().any(|word| word == SUBCOMMAND);
        let relay = Relay::open().inspect_err(|error| tracing::warn!("Codex runs without our hook: {error}")).ok();
        let flags = (!given).then(|| SUBCOMMAND.to_owned()).into_iter().chain(relay.iter().flat_map(hook::flags));
        let mut rpc = Rpc::new(context.spawn(flags.collect::<Vec<_>>()).await?);
        let client = json!({"name": CLIENT, "version": env!("CARGO_PKG_VERSION")});
        rpc.call("initialize", json!({"clientInfo": client, "capabilities": {"experimentalApi": true}})).await?;
        rpc.notify("initialized", json!({}));
        let config = Config::read(&mut rpc, &project).await?;
        let trust = match &relay {
            Some(relay) => hook::trust(&mut rpc, relay, &project).await?,
            None => None,
        };
        let rules = || Rules::find(&config.folders(), context.agent.clone(), project.clone());
        let hook = relay.filter(|_| trust.is_some()).map(|relay| Hook::listen(relay, rules()));
        let thread = Thread::open(&mut rpc, options, &config, trust, resume).await?;
        Ok(Self {
            rpc,
            owes_warning: hook.is_none() && config.get("mcp_servers").as_object().is_some_and(|it| !it.is_empty()),
            hook,
            project,
            threads: Threads::new(thread.id.clone()),
            commands: Commands::default(),
            requests: Requests::new(options.clone(), thread.sandbox.clone(), config.own_policy().cloned()),
            thread,
            turn: None,
            origin: TurnId(0),
            access: Access::Ask,
            ended_commands: EndedCommands::default(),
            held: Vec::new(),
        })
    }

    fn facts(&self) -> Facts {
        Facts {
            session: Some(self.thread.id.clone()),
            resumed: self.thread.resumed,
            model: self.thread.model(),
            own_model: self.thread.own_model.clone(),
            models: self.thread.models(),
            commands: COMMANDS.map(String::from).into(),
            abilities: ABILITIES,
            has_system_prompt: true,
            forgets_cancelled_prompt: false,
        }
    }

    async fn configure(&mut self, choices: &Choices) -> Result<(), Failure> {
        self.thread.configure(choices);
        Ok(())
    }

    async fn begin(&mut self, prompt: &Prompt, text: String) -> Result<(), Failure> {
        self.rpc.pipes.forget_log();
        (self.origin, self.access) = (prompt.origin(), prompt.access);
        let text = self.ended_commands.before(prompt, text);
        let mut turn = Turn::new(self.thread.turn("", self.access));
        if prompt.is_command {
            let (method, params) = self.thread.command(&text);
            turn.start_with(method, params, &self.threads, &mut self.rpc);
        } else if !text.is_empty() {
            let mut params = self.thread.turn(&text, self.access);
            if let Some(input) = params["input"].as_array_mut() {
                input.extend(
                    prompt.images.iter().map(|path| json!({"type": "localImage", "path": path.to_string_lossy()})),
                );
            }
            turn.start(params, &self.threads, &mut self.rpc);
        }
        self.turn = (!text.is_empty() || self.threads.is_at_work()).then_some(turn);
        self.held.retain(|_| self.turn.is_some());
        Ok(())
    }

    fn is_in_turn(&self) -> bool {
        self.turn.is_some()
    }

    async fn read(&mut self, out: &mut Outbox) -> Result<(), Failure> {
        if self.turn.is_some() && self.access.is_read_only() && std::mem::take(&mut self.owes_warning) {
            out.notice(Notice::ServersUnconfined);
        }
        if self.turn.is_none() && self.held.is_empty() && self.ended_commands.announce(out) {
            return Ok(());
        }
        let words = match self.turn.is_some() && !self.held.is_empty() {
            true => std::mem::take(&mut self.held),
            false => vec![tokio::select! {
                biased;
                incoming = self.rpc.next() => Message::Rpc(incoming?),
                Some(call) = Hook::next(&mut self.hook) => Message::Hook(call),
            }],
        };
        words.into_iter().for_each(|word| self.take(word, out));
        if self.turn.take_if(|_| out.outcome().is_some()).is_some() {
            self.requests.withdraw_all();
            if !self.access.is_read_only() {
                self.commands.await_those_of(self.origin);
            }
        }
        Ok(())
    }

    fn answer(&mut self, id: &str, verdict: &Verdict) {
        if let (Some(words), Some(turn)) = (self.requests.answer(id, verdict, &mut self.rpc), &mut self.turn) {
            turn.steer(words.to_owned(), &self.threads, &mut self.rpc);
        }
    }

    fn reply(&mut self, id: &str, answers: Vec<String>) {
        self.requests.reply(id, &answers, &mut self.rpc);
    }

    fn steer(&mut self, text: String, out: &mut Outbox) {
        match &mut self.turn {
            Some(turn) => turn.steer(text, &self.threads, &mut self.rpc),
            None => out.steer_missed(text),
        }
    }

    fn interrupt(&mut self, _: &mut Outbox) {
        self.threads.interrupt(&mut self.rpc);
        self.requests.withdraw_all();
        if let Some(turn) = &mut self.turn {
            turn.interrupted();
        }
    }

    fn background(&self) -> Vec<BackgroundCommand> {
        self.commands.listed()
    }

    fn end_background(&mut self, origin: TurnId) {
        self.commands.end_those_of(origin, &mut self.rpc);
        if self.turn.is_none() && origin == self.origin {
            self.threads.interrupt(&mut self.rpc);
            self.held.clear();
        }
        self.ended_commands.forget(origin);
    }
}

impl Codex {
    fn take(&mut self, word: Message, out: &mut Outbox) {
        match word {
            Message::Hook(_) | Message::Rpc(Incoming::Request { .. }) if self.turn.is_none() => {
                if self.held.is_empty() {
                    out.woke(self.origin);
                }
                self.held.push(word);
            }
            Message::Hook(call) => self.requests.screen(call, self.access, out),
            Message::Rpc(Incoming::Request { id, method, params }) => {
                self.requests.take(id, &method, &params, &mut self.rpc, out);
            }
            Message::Rpc(Incoming::Notification { method, params }) => self.notified(&method, &params, out),
            Message::Rpc(Incoming::Response { id, result }) => {
                self.commands.answered(id, result.as_ref().unwrap_or(&Value::Null), &mut self.rpc);
                if let (Err(failure), Some(turn)) = (result, &mut self.turn) {
                    turn.refused(id, failure, out);
                }
            }
            Message::Rpc(Incoming::Log(_)) => {}
        }
    }

    fn notified(&mut self, method: &str, params: &Value, out: &mut Outbox) {
        let (item, is_main) = (&params["item"], params["threadId"] == self.thread.id);
        let (id, action) = (text(&item["id"]), items::action(item, &self.project));
        match (method, action) {
            ("serverRequest/resolved", _) => {
                let name = name_of(&params["requestId"]);
                self.requests.withdraw(&name);
                out.permission_withdrawn(name);
            }
            ("item/started", Some(action)) if is_main => out.tool_started(id, action),
            ("item/started", Some(action)) => out.side_tool_started(id, action),
            ("item/completed", _) => {
                let error = items::error(item);
                if error.is_none() {
                    out.tool_printed(id, text(&item["aggregatedOutput"]));
                }
                out.tool_ended(id, error);
            }
            _ => {}
        }
        self.commands.notified(method, params, self.origin, &self.project, &mut self.ended_commands);
        self.threads.notified(method, params);
        match (&mut self.turn, method) {
            (Some(turn), _) => turn.notified(method, params, &mut self.threads, &mut self.rpc, out),
            (None, "item/completed") if is_main && item["type"] == "agentMessage" => {
                out.remark(self.origin, text(&item["text"]));
            }
            (None, "turn/completed") if is_main && params["turn"]["status"] == "failed" => {
                out.end(Outcome::Failed(turn::trouble(&params["turn"]["error"])));
            }
            (None, _) => {}
        }
    }
}

fn input(text: &str) -> Value {
    json!([{"type": "text", "text": text}])
}
