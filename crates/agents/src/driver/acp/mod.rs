//! The Agent Client Protocol, version 1.

mod session;
mod tools;
mod turn;

use std::path::PathBuf;

use sayso_core::agent::{Abilities, Failure, FailureKind, Prompt, Verdict};
use serde_json::{Value, json};
use tempfile::TempPath;

use self::session::Session;
use self::turn::{Totals, Turn};
use super::rpc::{Incoming, Rpc};
use super::{CLIENT, Choices, Context, Driver, Facts, Outbox, items, text};
use crate::catalog::AcpQuirks;
use crate::conversation::Resume;
use crate::failure::failure;
use crate::roster::Agent;

pub(crate) struct Acp {
    rpc: Rpc,
    quirks: &'static AcpQuirks,
    project: PathBuf,
    session: Session,
    totals: Totals,
    turn: Option<Turn>,
    questions: Vec<Question>,
    _policy_file: Option<TempPath>,
}

/// A permission request that waits for its answer.
struct Question {
    id: Value,
    options: Value,
    searches_web: bool,
}

impl Driver for Acp {
    fn abilities(agent: &Agent) -> Abilities {
        let quirks = agent.acp_quirks();
        abilities(quirks, !quirks.read_only_modes.is_empty())
    }

    async fn start(context: &Context, resume: &Resume) -> Result<Self, Failure> {
        let policy = context.agent.acp_quirks().policy_file;
        let policy_file = policy.map(|(_, policy)| write_policy(&policy(&context.options.mcp_servers))).transpose()?;
        let flag = policy.zip(policy_file.as_ref()).map(|((flag, _), file)| format!("{flag}={}", file.display()));
        let mut rpc = Rpc::new(context.spawn(flag).await?);
        let hello = json!({
            "protocolVersion": 1,
            // Cursor offers its effort options only to a client that says this.
            "clientCapabilities": {"_meta": {"parameterizedModelPicker": true}},
            "clientInfo": {"name": CLIENT, "version": env!("CARGO_PKG_VERSION")},
        });
        let hello = rpc.call("initialize", hello).await?;
        let quirks = AcpQuirks::of(text(&hello["agentInfo"]["name"])).unwrap_or(context.agent.acp_quirks());
        if let Some(method) = quirks.sign_in_method {
            rpc.attempt("authenticate", json!({"methodId": method})).await?;
        }
        let session = Session::open(&mut rpc, &hello["agentCapabilities"], quirks, &context.options, resume).await?;
        let totals = Totals::new(session.resumed);
        let project = context.options.directory.clone();
        Ok(Self { rpc, quirks, project, session, totals, turn: None, questions: Vec::new(), _policy_file: policy_file })
    }

    fn facts(&self) -> Facts {
        Facts {
            session: Some(self.session.id.clone()),
            resumed: self.session.resumed,
            model: self.session.model(),
            own_model: self.session.own_model(),
            models: self.session.models(),
            abilities: abilities(self.quirks, self.session.read_only_mode().is_some()),
            has_system_prompt: false,
            forgets_cancelled_prompt: self.quirks.forgets_cancelled_prompt,
        }
    }

    async fn configure(&mut self, choices: &Choices) -> Result<(), Failure> {
        let model = self.session.model();
        self.session.configure(&mut self.rpc, choices).await?;
        if self.session.model() != model {
            self.totals.restart_tokens();
        }
        Ok(())
    }

    async fn begin(&mut self, _: &Prompt, text: String) -> Result<(), Failure> {
        self.rpc.pipes.forget_log();
        let request = self.rpc.request("session/prompt", self.session.prompt(&text));
        self.turn = Some(Turn::new(request, self.quirks, self.project.clone()));
        Ok(())
    }

    async fn read(&mut self, out: &mut Outbox) -> Result<(), Failure> {
        let incoming = match &mut self.turn {
            Some(turn) => tokio::select! {
                incoming = self.rpc.next() => incoming?,
                () = turn.warn_of_silence(out) => return Ok(()),
            },
            None => self.rpc.next().await?,
        };
        match incoming {
            Incoming::Request { id, method, params } => self.requested(id, &method, params, out),
            // Another session is a sub-agent's, whose words are not the reply.
            Incoming::Notification { method, params }
                if method == "session/update" && params["sessionId"] == self.session.id =>
            {
                if !self.session.take_update(&params["update"])
                    && let Some(turn) = &mut self.turn
                {
                    turn.update(&params["update"], out);
                }
            }
            Incoming::Notification { .. } => {}
            Incoming::Log(line) => self.turn.iter().for_each(|turn| turn.logged(&line, out)),
            Incoming::Response { id, result } => {
                if let Some(turn) = self.turn.take_if(|turn| turn.request == id) {
                    self.withdraw_questions();
                    turn.finish(result, &mut self.totals, out);
                }
            }
        }
        Ok(())
    }

    fn answer(&mut self, id: &str, verdict: &Verdict) {
        let Some(index) = self.questions.iter().position(|question| question.name() == id) else { return };
        let question = self.questions.remove(index);
        // The ids differ in every agent. An "always" option is never chosen: it would outlast this answer.
        let kind = if *verdict == Verdict::Allow { "allow_once" } else { "reject_once" };
        let outcome = match items(&question.options).iter().find(|option| option["kind"] == kind) {
            Some(option) => json!({"outcome": "selected", "optionId": option["optionId"]}),
            None => json!({"outcome": "cancelled"}),
        };
        self.rpc.respond(&question.id, json!({"outcome": outcome}));
    }

    fn asks_to_search_web(&self, id: &str) -> bool {
        self.questions.iter().any(|question| question.searches_web && question.name() == id)
    }

    fn interrupt(&mut self, _: &mut Outbox) {
        self.rpc.notify("session/cancel", json!({"sessionId": self.session.id}));
        self.withdraw_questions();
    }
}

impl Acp {
    fn requested(&mut self, id: Value, method: &str, mut params: Value, out: &mut Outbox) {
        match method {
            "session/request_permission" if params.is_object() => {
                let asked = self.turn.as_mut().map(|turn| turn.asked_about(&params["toolCall"]));
                let (action, searches_web) = asked.unzip();
                let question =
                    Question { id, options: params["options"].take(), searches_web: searches_web == Some(true) };
                let name = question.name();
                self.questions.push(question);
                match action {
                    Some(action) => out.permission(name, action),
                    None => self.withdraw_questions(),
                }
            }
            // Declined, these leave the model to put its question or its plan in the reply.
            "cursor/ask_question" => self.rpc.respond(&id, json!({"outcome": {"outcome": "skipped"}})),
            "cursor/create_plan" => self.rpc.respond(&id, json!({"outcome": {"outcome": "rejected"}})),
            _ => self.rpc.decline(&id),
        }
    }

    fn withdraw_questions(&mut self) {
        for question in self.questions.drain(..) {
            self.rpc.respond(&question.id, json!({"outcome": {"outcome": "cancelled"}}));
        }
    }
}

impl Question {
    fn name(&self) -> String {
        super::rpc::name_of(&self.id)
    }
}

fn write_policy(content: &str) -> Result<TempPath, Failure> {
    let file = tempfile::Builder::new().prefix("sayso-policy-").suffix(".toml").tempfile();
    file.and_then(|file| std::fs::write(&file, content).map(|()| file.into_temp_path()))
        .map_err(|error| failure(FailureKind::Other, format!("could not write a temporary file: {error}")))
}

fn abilities(quirks: &AcpQuirks, read_only: bool) -> Abilities {
    Abilities { steer: false, hears_refusal: false, read_only, asks_first: quirks.asks_first, remembers: true }
}
