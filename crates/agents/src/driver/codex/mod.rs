//! Codex, over `codex app-server`.

mod items;
mod thread;
mod turn;

use std::collections::HashMap;
use std::path::PathBuf;

use sayso_core::agent::{Abilities, Failure, Prompt, Verdict};
use serde_json::{Value, json};

use self::thread::Thread;
use self::turn::Turn;
use super::rpc::{Incoming, Rpc, name_of};
use super::{CLIENT, Choices, Context, Driver, Facts, Outbox, inquiries, text};
use crate::action;
use crate::conversation::Resume;
use crate::roster::Agent;

const SUBCOMMAND: &str = "app-server";

const ABILITIES: Abilities =
    Abilities { steer: true, hears_refusal: true, read_only: true, asks_first: true, remembers: true };

pub(crate) struct Codex {
    rpc: Rpc,
    project: PathBuf,
    thread: Thread,
    turn: Option<Turn>,
    questions: HashMap<String, Question>,
    /// Each request for the user's input, with the ids of its questions.
    inquiries: HashMap<String, (Value, Vec<String>)>,
}

/// A request that waits for the user, with the response for each answer.
struct Question {
    id: Value,
    allowed: Value,
    denied: Value,
}

impl Driver for Codex {
    fn abilities(_: &Agent) -> Abilities {
        ABILITIES
    }

    async fn start(context: &Context, resume: &Resume) -> Result<Self, Failure> {
        let given = context.agent.command.iter().any(|word| word == SUBCOMMAND);
        let mut rpc = Rpc::new(context.spawn((!given).then(|| SUBCOMMAND.to_owned())).await?);
        let client = json!({"name": CLIENT, "version": env!("CARGO_PKG_VERSION")});
        rpc.call("initialize", json!({"clientInfo": client, "capabilities": {"experimentalApi": true}})).await?;
        rpc.notify("initialized", json!({}));
        let thread = Thread::open(&mut rpc, &context.options, resume).await?;
        Ok(Self {
            rpc,
            project: context.options.directory.clone(),
            thread,
            turn: None,
            questions: HashMap::new(),
            inquiries: HashMap::new(),
        })
    }

    fn facts(&self) -> Facts {
        Facts {
            session: Some(self.thread.id.clone()),
            resumed: self.thread.resumed,
            model: self.thread.model(),
            own_model: self.thread.own_model.clone(),
            models: self.thread.models(),
            abilities: ABILITIES,
            has_system_prompt: true,
            forgets_cancelled_prompt: false,
        }
    }

    async fn configure(&mut self, choices: &Choices) -> Result<(), Failure> {
        self.thread.configure(choices);
        Ok(())
    }

    async fn begin(&mut self, _: &Prompt, text: String) -> Result<(), Failure> {
        self.rpc.pipes.forget_log();
        self.questions.clear();
        self.inquiries.clear();
        let request = self.rpc.request("turn/start", self.thread.turn(&text));
        self.turn = Some(Turn::new(request, self.thread.id.clone(), self.project.clone()));
        Ok(())
    }

    async fn read(&mut self, out: &mut Outbox) -> Result<(), Failure> {
        match (self.rpc.next().await?, &mut self.turn) {
            (Incoming::Request { id, method, params }, _) => self.requested(id, &method, &params, out),
            (Incoming::Notification { method, params }, _) if method == "serverRequest/resolved" => {
                let name = name_of(&params["requestId"]);
                self.questions.remove(&name);
                self.inquiries.remove(&name);
                out.permission_withdrawn(name);
            }
            (Incoming::Notification { method, params }, Some(turn)) => {
                turn.notified(&method, &params, &mut self.rpc, out)
            }
            (Incoming::Response { id, result }, Some(turn)) => turn.answered(id, result, &mut self.rpc, out),
            _ => {}
        }
        self.turn.take_if(|_| out.outcome().is_some());
        Ok(())
    }

    fn answer(&mut self, id: &str, verdict: &Verdict) {
        let Some(question) = self.questions.remove(id) else { return };
        // A refusal has no room for words, so they are added to the turn.
        if let (Verdict::Deny { instead: Some(words) }, Some(turn)) = (verdict, &mut self.turn) {
            turn.steer(words.clone(), &mut self.rpc);
        }
        self.rpc.respond(&question.id, if *verdict == Verdict::Allow { question.allowed } else { question.denied });
    }

    fn reply(&mut self, id: &str, answers: Vec<String>) {
        let Some((id, asked)) = self.inquiries.remove(id) else { return };
        let answers: Value = asked.into_iter().zip(answers.iter().map(|answer| json!({"answers": [answer]}))).collect();
        self.rpc.respond(&id, json!({"answers": answers}));
    }

    fn steer(&mut self, text: String, out: &mut Outbox) {
        match &mut self.turn {
            Some(turn) => turn.steer(text, &mut self.rpc),
            None => out.steer_missed(text),
        }
    }

    fn interrupt(&mut self, _: &mut Outbox) {
        self.turn.iter_mut().for_each(|turn| turn.interrupt(&mut self.rpc));
    }
}

impl Codex {
    fn requested(&mut self, id: Value, method: &str, params: &Value, out: &mut Outbox) {
        let decision = |word: &str| json!({"decision": word});
        let (action, allowed, denied) = match method {
            "item/commandExecution/requestApproval" | "item/fileChange/requestApproval" => {
                (items::asked_about(params, out, &self.project), decision("accept"), decision("decline"))
            }
            "item/permissions/requestApproval" => (
                action::other("wider sandbox access", &params["permissions"]),
                json!({"permissions": params["permissions"], "scope": "turn"}),
                json!({"permissions": {}}),
            ),
            // This is how it asks before an MCP tool. A server's own form cannot be filled in by a yes.
            "mcpServer/elicitation/request" => match items::mcp_approval(params) {
                Some(action) => (action, json!({"action": "accept", "content": {}}), json!({"action": "decline"})),
                None => return self.rpc.respond(&id, json!({"action": "decline"})),
            },
            "item/tool/requestUserInput" => return self.inquired(id, &params["questions"], out),
            _ => return self.rpc.decline(&id),
        };
        if self.turn.is_none() {
            return self.rpc.respond(&id, denied);
        }
        out.permission(name_of(&id), action);
        self.questions.insert(name_of(&id), Question { id, allowed, denied });
    }

    /// An answer is spoken, shown and stored, so a secret is never asked for. With no answers, the model asks in its reply.
    fn inquired(&mut self, id: Value, questions: &Value, out: &mut Outbox) {
        let asked = super::items(questions);
        if self.turn.is_none() || asked.is_empty() || asked.iter().any(|it| it["isSecret"] == true) {
            return self.rpc.respond(&id, json!({"answers": {}}));
        }
        out.inquiry(Some(name_of(&id)), inquiries(questions));
        self.inquiries.insert(name_of(&id), (id, asked.iter().map(|it| text(&it["id"]).to_owned()).collect()));
    }
}

fn input(text: &str) -> Value {
    json!([{"type": "text", "text": text}])
}
