//! Hermes on this machine: ACP, with a plugin that asks before each tool.
//!
//! By itself Hermes asks only about the commands that it thinks dangerous, lets its own model answer for the user, and
//! takes 60 seconds of silence for a no. Its scripts and its sub-agents never ask.

mod plugin;
mod tools;

use std::collections::{BTreeMap, HashMap};

use sayso_core::agent::{Abilities, Access, Failure, FailureKind, Prompt, TurnId, Verdict};
use serde_json::Value;

use self::plugin::{Caller, Plugin};
use super::launch::Launch;
use super::{Acp, wire};
use crate::conversation::Resume;
use crate::driver::rpc::Incoming;
use crate::driver::{Choices, Context, Driver, Facts, Outbox, Request, refusal, some_text, text};
use crate::roster::Agent;

/// A sub-agent has no name, so it goes by this many words of its goal.
const NAME_WORDS: usize = 6;

pub(crate) struct Hermes {
    acp: Acp,
    /// `None` if Hermes has not loaded it, which leaves plain ACP.
    plugin: Option<Plugin>,
    access: Access,
    calls: u64,
    waiting: HashMap<String, (Value, Caller)>,
    /// The arguments of the calls that have been allowed in this turn, which Hermes may ask about once more.
    allowed: Vec<Value>,
    sub_agents: BTreeMap<String, String>,
}

impl Driver for Hermes {
    fn abilities(agent: &Agent) -> Abilities {
        with_plugin(Acp::abilities(agent))
    }

    async fn start(context: &Context, resume: &Resume) -> Result<Self, Failure> {
        let plugin = Plugin::write(context)?;
        let (launched, plugin) = match plugin.launch(&context.options.directory).run(context).await {
            Ok(launched) if plugin.is_loaded() => (launched, Some(plugin)),
            Err(failure) if failure.kind != FailureKind::Crashed || plugin.is_loaded() => return Err(failure),
            // It has to be started again, this time in the project.
            _ => {
                context.processes.end_agent().await;
                (Launch::default().run(context).await?, None)
            }
        };
        let mut acp = Acp::open(launched, context, resume).await?;
        if plugin.is_some() {
            acp.follows_all();
        }
        let (waiting, allowed, sub_agents) = Default::default();
        Ok(Self { acp, plugin, access: Access::Ask, calls: 0, waiting, allowed, sub_agents })
    }

    fn facts(&self) -> Facts {
        let facts = self.acp.facts();
        if self.plugin.is_some() { Facts { abilities: with_plugin(facts.abilities), ..facts } } else { facts }
    }

    async fn configure(&mut self, choices: &Choices) -> Result<(), Failure> {
        self.acp.configure(choices).await
    }

    async fn begin(&mut self, prompt: &Prompt, text: String) -> Result<(), Failure> {
        self.access = prompt.access;
        self.acp.begin(prompt, text).await
    }

    async fn read(&mut self, out: &mut Outbox) -> Result<(), Failure> {
        let Some(plugin) = &mut self.plugin else { return self.acp.read(out).await };
        tokio::select! {
            biased;
            incoming = self.acp.next(out) => match incoming? {
                Some(Incoming::Request { id, params, .. }) if self.was_allowed(&params["toolCall"]["rawInput"]) => {
                    self.acp.choose(&id, &wire::permission_options(&params), &Verdict::Allow);
                }
                Some(incoming) => self.acp.take(incoming, out),
                None => {}
            },
            (message, caller) = plugin.next() => self.take(message, caller, out),
        }
        if self.acp.turn.is_none() {
            (self.waiting, self.allowed, self.sub_agents) = Default::default();
        }
        out.sub_agents(self.sub_agents.values().cloned().collect());
        Ok(())
    }

    fn answer(&mut self, id: &str, verdict: &Verdict) {
        match (self.waiting.remove(id), verdict) {
            (Some((arguments, caller)), Verdict::Allow) => {
                self.allowed.push(arguments);
                caller.answer(None);
            }
            (Some((_, caller)), Verdict::Deny { instead }) => caller.answer(Some(refusal(instead.as_deref()))),
            (None, _) => self.acp.answer(id, verdict),
        }
    }

    fn interrupt(&mut self, out: &mut Outbox) {
        self.acp.interrupt(out);
        self.waiting.clear();
    }

    fn process_ended(&mut self, origin: TurnId, command: &str) {
        self.acp.process_ended(origin, command);
    }

    fn end_background(&mut self, origin: TurnId) {
        self.acp.end_background(origin);
    }
}

impl Hermes {
    fn take(&mut self, mut message: Value, caller: Caller, out: &mut Outbox) {
        if let Some(session) = some_text(&message["started"]) {
            let words: Vec<&str> = text(&message["goal"]).split_whitespace().take(NAME_WORDS).collect();
            self.sub_agents.insert(session, words.join(" "));
        } else if let Some(session) = message["stopped"].as_str() {
            self.sub_agents.remove(session);
        } else if message["cut"] == true {
            out.cut();
        } else if self.acp.turn.is_none() {
            // After a turn it may write down what it has learnt.
            caller.answer((message["tool"] != "skill_manage").then(|| refusal(None)));
        } else if message["tool"].is_string() {
            self.calls += 1;
            let id = format!("tool-{}", self.calls);
            let (action, own_rule) = tools::judge(&message, self.access, &self.acp.options.directory);
            out.request(Request { id: id.clone(), action, own_rule, leaves_sandbox: false });
            self.waiting.insert(id, (message["arguments"].take(), caller));
        }
    }

    fn was_allowed(&self, asked: &Value) -> bool {
        let same_command = |arguments: &Value| asked["command"].is_string() && arguments["command"] == asked["command"];
        self.allowed.iter().any(|arguments| *arguments == asked["arguments"] || same_command(arguments))
    }
}

fn with_plugin(abilities: Abilities) -> Abilities {
    Abilities { read_only: true, hears_refusal: true, ..abilities }
}
