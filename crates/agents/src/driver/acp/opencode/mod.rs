//! OpenCode on this machine: sessions and prompts over ACP, and all that happens in a turn from its server's events.
//!
//! Its ACP side knows only the main session, so a sub-agent's question would never be asked there. Nor does it tell of
//! a reply that broke off.

mod rules;
mod server;
mod turn;

use std::time::Duration;

use agent_client_protocol_schema::v1::CLIENT_METHOD_NAMES;
use sayso_core::agent::{Abilities, Failure, Prompt, TurnId, Verdict};
use serde_json::json;
use tokio::task::JoinHandle;

use self::rules::Rules;
use self::server::{Events, Server};
use self::turn::Turn;
use super::launch::{Launch, Launched};
use super::{Acp, wire};
use crate::conversation::Resume;
use crate::driver::rpc::Incoming;
use crate::driver::{Choices, Context, Driver, Facts, Outbox, refusal};
use crate::roster::Agent;

const CONFIG_VARIABLE: &str = "OPENCODE_CONFIG_CONTENT";
const ABORT_PATIENCE: Duration = Duration::from_secs(10);

pub(crate) struct OpenCode {
    acp: Acp,
    /// `None` if the server cannot be reached, which leaves plain ACP.
    link: Option<Link>,
}

struct Link {
    server: Server,
    events: Events,
    rules: Rules,
    turn: Option<Turn>,
    /// An abort goes on after the session has fallen idle, and would end a prompt that is sent meanwhile.
    aborts: Vec<JoinHandle<()>>,
}

impl Driver for OpenCode {
    fn abilities(agent: &Agent) -> Abilities {
        Abilities { hears_refusal: true, ..Acp::abilities(agent) }
    }

    async fn start(context: &Context, resume: &Resume) -> Result<Self, Failure> {
        let users = context.agent.variable(CONFIG_VARIABLE).unwrap_or_default();
        let config = rules::first_config(&users.to_string_lossy(), &context.options);
        let (mut launched, mut server) = launch(context, &config).await?;
        let mut link = None;
        if let Ok(agents) = server.get("/agent").await {
            let rules = Rules::new(&agents);
            let settings = server.get("/config").await?;
            let servers = settings["mcp"].as_object().into_iter().flatten().filter(|(_, it)| it["enabled"] != false);
            let servers: Vec<&String> = servers.map(|(name, _)| name).collect();
            // Only OpenCode can say what the user's rules come to, and it reads its configuration once.
            if let Some(config) = rules.amended(&config, &servers) {
                launched.discard(context).await;
                (launched, server) = launch(context, &config).await?;
            }
            link = Some(Link { events: server.events().await?, server, rules, turn: None, aborts: Vec::new() });
        }
        Ok(Self { acp: Acp::open(launched, context, resume).await?, link })
    }

    fn facts(&self) -> Facts {
        let mut facts = self.acp.facts();
        facts.abilities.hears_refusal = self.link.is_some();
        facts
    }

    async fn configure(&mut self, choices: &Choices) -> Result<(), Failure> {
        self.acp.configure(choices).await
    }

    async fn begin(&mut self, prompt: &Prompt, text: String) -> Result<(), Failure> {
        for abort in self.link.iter_mut().flat_map(|link| link.aborts.drain(..)) {
            let _ = tokio::time::timeout(ABORT_PATIENCE, abort).await;
        }
        match (self.acp.send_prompt(prompt, text).await?, &mut self.link) {
            (Some(request), Some(link)) => {
                link.turn =
                    Some(Turn::new(request, prompt, self.acp.session.id.clone(), self.acp.options.directory.clone()));
            }
            (request, _) => self.acp.follow(request, prompt),
        }
        Ok(())
    }

    async fn read(&mut self, out: &mut Outbox) -> Result<(), Failure> {
        let Some(link) = self.link.as_mut().filter(|_| self.acp.turn.is_none()) else {
            return self.acp.read(out).await;
        };
        if link.turn.is_none() && self.acp.ended_commands.announce(out) {
            return Ok(());
        }
        tokio::select! {
            biased;
            incoming = self.acp.rpc.next() => match (incoming?, &mut link.turn) {
                (Incoming::Response { id, result }, Some(turn)) if id == turn.request => turn.returned(result),
                (Incoming::Notification { mut params, .. }, _) => {
                    if let Some(update) = params.get_mut("update").and_then(|update| wire::update(update.take())) {
                        self.acp.session.take_update(&update);
                    }
                }
                // It is asked among the events too, and an answer here could overtake the one there.
                (Incoming::Request { method, .. }, _) if method == CLIENT_METHOD_NAMES.session_request_permission => {}
                (Incoming::Request { id, .. }, _) => self.acp.rpc.decline(&id),
                _ => {}
            },
            event = link.events.next() => match (event?, &mut link.turn) {
                (event, Some(turn)) => turn.take(&event, &link.rules, out),
                (event, None) if event["type"] == "permission.asked" => {
                    link.reply(crate::driver::text(&event["properties"]["id"]), None);
                }
                _ => {}
            },
        }
        let Some(turn) = &mut link.turn else { return Ok(()) };
        if turn.needs_cancel() {
            link.aborts.push(link.server.abort(&self.acp.session.id));
        }
        for (id, verdict) in turn.take_settled() {
            link.reply(&id, Some(&verdict));
        }
        if let Some(mut turn) = link.turn.take_if(|turn| turn.is_over()) {
            self.acp.left_running.started(turn.origin, std::mem::take(&mut turn.left_running));
            turn.finish(out);
        }
        Ok(())
    }

    fn answer(&mut self, id: &str, verdict: &Verdict) {
        match &self.link {
            Some(link) => link.reply(id, Some(verdict)),
            None => self.acp.answer(id, verdict),
        }
    }

    fn asks_to_search_web(&self, id: &str) -> bool {
        let turn = self.link.as_ref().and_then(|link| link.turn.as_ref());
        turn.map_or_else(|| self.acp.asks_to_search_web(id), |turn| turn.asks_to_search_web(id))
    }

    /// OpenCode ends a session's sub-agents with it, and their questions.
    fn interrupt(&mut self, out: &mut Outbox) {
        let Some(Link { turn: Some(turn), server, aborts, .. }) = &mut self.link else {
            return self.acp.interrupt(out);
        };
        aborts.push(server.abort(&self.acp.session.id));
        turn.stop();
    }

    fn process_ended(&mut self, origin: TurnId, command: &str) {
        self.acp.process_ended(origin, command);
    }

    fn end_background(&mut self, origin: TurnId) {
        self.acp.end_background(origin);
    }
}

impl Link {
    /// A refusal that gives a reason lets the model go on. One without a verdict ends its work.
    fn reply(&self, id: &str, verdict: Option<&Verdict>) {
        let reply = match verdict {
            Some(Verdict::Allow) => json!({"reply": "once"}),
            Some(Verdict::Deny { instead }) => json!({"reply": "reject", "message": refusal(instead.as_deref())}),
            None => json!({"reply": "reject"}),
        };
        self.server.post(format!("/permission/{id}/reply"), &reply);
    }
}

async fn launch(context: &Context, config: &serde_json::Value) -> Result<(Launched, Server), Failure> {
    let mut launch = Launch { env: vec![(CONFIG_VARIABLE, config.to_string())], ..Launch::default() };
    let server = Server::plan(&context.agent, &mut launch)?;
    Ok((launch.run(context).await?, server))
}
