//! The Agent Client Protocol, version 1, and what some agents need beside it.

mod background;
mod gemini;
mod hermes;
mod launch;
mod openclaw;
mod opencode;
mod permissions;
mod session;
mod tools;
mod turn;
mod wire;

use std::sync::Arc;
use std::time::Duration;

use agent_client_protocol_schema::v1::{
    AGENT_METHOD_NAMES, AuthenticateRequest, CLIENT_METHOD_NAMES, CancelNotification, ContentBlock, ImageContent,
    SessionUpdate,
};
use sayso_core::agent::{Abilities, Failure, Notice, Outcome, Prompt, TurnId, Verdict};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until};

use self::background::LeftRunning;
pub(crate) use self::hermes::Hermes;
use self::launch::{Launch, Launched};
pub(crate) use self::opencode::OpenCode;
use self::permissions::Question;
use self::session::Session;
use self::turn::{Totals, Turn};
use super::ended_commands::EndedCommands;
use super::image::Image;
use super::rpc::{Incoming, Rpc};
use super::{Choices, Context, Driver, Facts, Outbox};
use crate::catalog::{AcpQuirks, Extension};
use crate::conversation::{Open, Resume};
use crate::roster::Agent;

/// ACP marks no end to what an agent says or does unprompted, so this much silence stands for one.
const LULL: Duration = Duration::from_secs(2);
/// The most that is kept of one remark, in bytes, and of requests that wait for a turn.
const REMARK_LIMIT: usize = 1 << 20;
const HELD_LIMIT: usize = 64;

pub(crate) struct Acp {
    rpc: Rpc,
    quirks: &'static AcpQuirks,
    options: Arc<Open>,
    session: Session,
    totals: Totals,
    turn: Option<Turn>,
    /// The latest request, unless it was stopped. What the agent does between turns is taken to be for that.
    origin: Option<TurnId>,
    left_running: LeftRunning,
    ended_commands: EndedCommands,
    remark: String,
    last_heard: Instant,
    questions: Vec<Question>,
    /// For the next turn that may change something.
    notices: Vec<Notice>,
    /// Its sub-agents are followed by other means than ACP.
    sees_sub_agents: bool,
    takes_images: bool,
    policy: Option<gemini::Policy>,
}

impl Driver for Acp {
    fn abilities(agent: &Agent) -> Abilities {
        let quirks = agent.acp_quirks();
        abilities(quirks, !quirks.read_only_modes.is_empty())
    }

    async fn start(context: &Context, resume: &Resume) -> Result<Self, Failure> {
        let extension = context.agent.acp_quirks().extension;
        let policy = (extension == Some(Extension::Gemini)).then(|| gemini::Policy::write(context)).transpose()?;
        let launch = Launch { flags: policy.iter().flat_map(gemini::Policy::flags).collect(), ..Launch::default() };
        let mut acp = Self::open(launch.run(context).await?, context, resume).await?;
        if policy.as_ref().is_some_and(gemini::Policy::skips_hooks) {
            acp.notices.push(Notice::HooksSkipped);
        }
        if extension == Some(Extension::OpenClaw) && !openclaw::works_in_project(context) {
            acp.notices.push(Notice::WorksElsewhere);
        }
        Ok(Self { policy, ..acp })
    }

    fn facts(&self) -> Facts {
        Facts {
            session: Some(self.session.id.clone()),
            resumed: self.session.resumed,
            model: self.session.model(),
            own_model: self.session.own_model(),
            models: self.session.models(),
            commands: self.session.commands.clone(),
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

    async fn begin(&mut self, prompt: &Prompt, text: String) -> Result<(), Failure> {
        let request = self.send_prompt(prompt, text).await?;
        self.follow(request, prompt);
        Ok(())
    }

    async fn read(&mut self, out: &mut Outbox) -> Result<(), Failure> {
        if let Some(incoming) = self.next(out).await? {
            self.take(incoming, out);
        }
        Ok(())
    }

    fn answer(&mut self, id: &str, verdict: &Verdict) {
        let Some(index) = self.questions.iter().position(|question| question.name() == id) else { return };
        let question = self.questions.remove(index);
        self.choose(&question.id, &question.options, verdict);
        self.last_heard = Instant::now();
    }

    fn asks_to_search_web(&self, id: &str) -> bool {
        self.questions.iter().any(|question| question.searches_web && question.name() == id)
    }

    fn interrupt(&mut self, out: &mut Outbox) {
        self.cancel();
        if self.turn.take_if(|turn| turn.request.is_none()).is_some() {
            out.end(Outcome::Cancelled);
        }
    }

    fn process_ended(&mut self, origin: TurnId, command: &str) {
        if let Some(line) = self.left_running.process_ended(origin, command) {
            self.ended_commands.add(origin, &line, "");
        }
    }

    fn end_background(&mut self, origin: TurnId) {
        self.left_running.forget(origin);
        self.ended_commands.forget(origin);
        if self.origin.take_if(|latest| *latest == origin).is_some() {
            self.remark.clear();
            if self.turn.is_none() && !self.questions.is_empty() {
                self.cancel();
            }
        }
    }
}

impl Acp {
    async fn open(launched: Launched, context: &Context, resume: &Resume) -> Result<Self, Failure> {
        let Launched { mut rpc, capabilities, quirks } = launched;
        if let Some(method) = quirks.sign_in_method {
            rpc.attempt(AGENT_METHOD_NAMES.authenticate, AuthenticateRequest::new(method)).await?;
        }
        let session = Session::open(&mut rpc, &capabilities, quirks, &context.options, resume).await?;
        Ok(Self {
            rpc,
            quirks,
            options: context.options.clone(),
            totals: Totals::new(session.resumed),
            session,
            turn: None,
            origin: None,
            left_running: LeftRunning::default(),
            ended_commands: EndedCommands::default(),
            remark: String::new(),
            last_heard: Instant::now(),
            questions: Vec::new(),
            notices: Vec::from_iter(quirks.approves_itself.then_some(Notice::ApprovesItself)),
            sees_sub_agents: false,
            takes_images: capabilities.prompt_capabilities.image,
            policy: None,
        })
    }

    /// Every tool call of the agent's and its sub-agents' comes to us, by other means than ACP.
    fn follows_all(&mut self) {
        self.sees_sub_agents = true;
        self.notices.clear();
    }

    /// `None` if there is nothing to send, because the agent has gone on by itself.
    async fn send_prompt(&mut self, prompt: &Prompt, text: String) -> Result<Option<u64>, Failure> {
        let text = self.ended_commands.before(prompt, text);
        if prompt.continues.is_some() {
            if text.is_empty() {
                return Ok(None);
            }
            // A read-only turn may have come in between.
            self.session.set_mode(&mut self.rpc, prompt.access).await?;
        }
        self.rpc.pipes.forget_log();
        let mut request = self.session.prompt(&text);
        let images = prompt.images.iter().filter(|_| self.takes_images).filter_map(|path| Image::read(path));
        request.prompt.extend(images.map(|it| ContentBlock::Image(ImageContent::new(it.base64, it.media_type))));
        Ok(Some(self.rpc.request(AGENT_METHOD_NAMES.session_prompt, request)))
    }

    fn follow(&mut self, request: Option<u64>, prompt: &Prompt) {
        self.turn = Some(Turn::new(request, prompt, self.quirks, self.options.directory.clone(), self.sees_sub_agents));
        self.last_heard = Instant::now();
    }

    /// `result` is that of its prompt, if it had one.
    fn finish(&mut self, mut turn: Turn, result: Option<Result<Value, Failure>>, out: &mut Outbox) {
        self.withdraw_questions();
        self.left_running.started(turn.origin, std::mem::take(&mut turn.left_running));
        turn.finish(result, &mut self.totals, out);
    }

    /// The agent's next message, or `None` after something that was due without one. Cancel safe.
    async fn next(&mut self, out: &mut Outbox) -> Result<Option<Incoming>, Failure> {
        if self.catch_up(out) {
            return Ok(None);
        }
        let awaits_lull = match &self.turn {
            Some(turn) => turn.request.is_none() && !turn.has_tools_running() && self.questions.is_empty(),
            None => !self.remark.is_empty(),
        };
        let silent_until = self.turn.as_ref().and_then(|turn| turn.silent_until);
        tokio::select! {
            biased;
            incoming = self.rpc.next() => return incoming.map(Some),
            () = sleep_until(self.last_heard + LULL), if awaits_lull => match self.turn.take() {
                Some(turn) => self.finish(turn, None, out),
                None => self.pass_on_remark(out),
            },
            () = sleep_until(silent_until.unwrap_or(self.last_heard)), if silent_until.is_some() => {
                self.turn.as_mut().expect("the deadline is a turn's").warn_of_silence(out);
            }
        }
        Ok(None)
    }

    /// Hands a turn what has been waiting for one. False if there was nothing.
    fn catch_up(&mut self, out: &mut Outbox) -> bool {
        let Some(turn) = &mut self.turn else { return self.ended_commands.announce(out) };
        let mut any = false;
        if !std::mem::replace(&mut turn.has_begun, true) {
            if !turn.access.is_read_only() {
                for notice in self.notices.drain(..) {
                    out.notice(notice);
                }
            }
            let origin = turn.origin;
            self.pass_on_remark(out);
            (self.origin, any) = (Some(origin), true);
        }
        for index in 0..self.questions.len() {
            if let Some(call) = self.questions[index].held.take() {
                self.ask(index, call, out);
                any = true;
            }
        }
        any
    }

    fn take(&mut self, incoming: Incoming, out: &mut Outbox) {
        match incoming {
            Incoming::Request { id, method, params } => self.requested(id, &method, params, out),
            // Another session is a sub-agent's, whose words are not the reply.
            Incoming::Notification { method, mut params }
                if method == CLIENT_METHOD_NAMES.session_update && params["sessionId"] == self.session.id =>
            {
                self.last_heard = Instant::now();
                if let Some(update) = wire::update(params["update"].take()) {
                    self.updated(update, out);
                }
            }
            Incoming::Notification { .. } => {}
            Incoming::Log(line) if self.quirks.gives_up_asking.is_some_and(|sign| line.contains(sign)) => {
                for question in std::mem::take(&mut self.questions) {
                    out.permission_withdrawn(question.name());
                    out.notice(Notice::StoppedWaiting);
                }
            }
            Incoming::Log(line) => {
                if let Some(turn) = &self.turn {
                    turn.logged(&line, out);
                }
            }
            Incoming::Response { id, result } => {
                if let Some(turn) = self.turn.take_if(|turn| turn.request == Some(id)) {
                    self.finish(turn, Some(result), out);
                }
            }
        }
    }

    fn updated(&mut self, update: SessionUpdate, out: &mut Outbox) {
        match &mut self.turn {
            _ if self.session.take_update(&update) => {}
            Some(turn) => turn.update(update, out),
            None if self.origin.is_some() && self.remark.len() < REMARK_LIMIT => {
                self.remark.extend(turn::reply_in(&update).map(wire::words_of));
            }
            None => {}
        }
    }

    fn pass_on_remark(&mut self, out: &mut Outbox) {
        let remark = std::mem::take(&mut self.remark);
        if let Some(origin) = self.origin {
            out.remark(origin, &remark);
        }
    }

    fn requested(&mut self, id: Value, method: &str, mut params: Value, out: &mut Outbox) {
        match method {
            _ if method == CLIENT_METHOD_NAMES.session_request_permission && params.is_object() => {
                let (options, held) =
                    (wire::permission_options(&params), Some(wire::tool_call(params["toolCall"].take())));
                self.questions.push(Question { id, options, held, searches_web: false });
                match self.origin {
                    _ if self.turn.is_some() => drop(self.catch_up(out)),
                    Some(origin) if self.questions.len() == 1 => out.woke(origin),
                    Some(_) if self.questions.len() <= HELD_LIMIT => {}
                    _ => self.withdraw_questions(),
                }
            }
            // Declined, these leave the model to put its question or its plan in the reply.
            "cursor/ask_question" => self.rpc.respond(&id, json!({"outcome": {"outcome": "skipped"}})),
            "cursor/create_plan" => self.rpc.respond(&id, json!({"outcome": {"outcome": "rejected"}})),
            _ => self.rpc.decline(&id),
        }
    }

    fn cancel(&mut self) {
        self.rpc.notify(AGENT_METHOD_NAMES.session_cancel, CancelNotification::new(self.session.id.clone()));
        self.withdraw_questions();
        if let Some(turn) = &mut self.turn {
            turn.has_begun = true;
        }
        self.origin = None;
    }
}

fn abilities(quirks: &AcpQuirks, read_only: bool) -> Abilities {
    Abilities { steer: false, hears_refusal: false, read_only, asks_first: quirks.asks_first, remembers: true }
}
