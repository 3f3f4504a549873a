//! A task's conversations with agents: which are running, and how each is resumed. One agent can have several.

use std::collections::BTreeMap;

use crate::agent::{Abilities, BackgroundCommand, ContextUse, Order, Progress, Report, TurnId};
use crate::context::Context;
use crate::dispatch::ModelsOffered;
use crate::effect::{ConversationId, Effect, Resume};
use crate::language::Sentence;
use crate::output::Output;
use crate::team::Member;
use crate::time::Time;

#[derive(Debug)]
pub(super) struct Conversation {
    pub agent: String,
    /// The member of a team that it is for. `None` is the user's own conversation with that agent.
    pub member: Option<Member>,
    /// What the latest turn really ran on.
    pub model: Option<String>,
    pub offered: ModelsOffered,
    slash_commands: Vec<String>,
    pub context: Option<ContextUse>,
    /// As the running agent reported them, which overrides its profile. `None` while it starts.
    pub abilities: Option<Abilities>,
    /// What ended turns have left running.
    pub commands: Vec<BackgroundCommand>,
    /// Turns whose end the agent has yet to report.
    cancelled: Vec<TurnId>,
    has_failed_to_start: bool,
    last_used: Time,
    session: Option<String>,
    has_history: bool,
}

impl Conversation {
    pub fn is_starting(&self) -> bool {
        self.abilities.is_none() && !self.has_failed_to_start
    }
}

#[derive(Debug)]
pub(super) struct Conversations {
    running: BTreeMap<ConversationId, Conversation>,
    /// By agent, for the user's own conversations. A team's begin afresh.
    sessions: BTreeMap<String, String>,
}

impl Conversations {
    pub fn new(sessions: BTreeMap<String, String>) -> Self {
        Self { running: BTreeMap::new(), sessions }
    }

    pub fn get(&self, id: ConversationId) -> Option<&Conversation> {
        self.running.get(&id)
    }

    /// The user's own.
    pub fn own(&self) -> impl Iterator<Item = (ConversationId, &Conversation)> {
        self.running.iter().filter(|(_, running)| running.member.is_none()).map(|(id, running)| (*id, running))
    }

    pub fn own_with(&self, agent: &str) -> Option<(ConversationId, &Conversation)> {
        self.own().find(|(_, running)| running.agent == agent)
    }

    pub fn of_member(&self, member: Member) -> Option<(ConversationId, &Conversation)> {
        self.running.iter().find(|(_, running)| running.member == Some(member)).map(|(id, running)| (*id, running))
    }

    pub fn offered_by(&self, agent: &str) -> &ModelsOffered {
        self.own_with(agent).map_or(ModelsOffered::NONE, |(_, running)| &running.offered)
    }

    pub fn has_command(&self, agent: &str, name: &str) -> bool {
        self.own_with(agent).is_some_and(|(_, running)| running.slash_commands.iter().any(|known| known == name))
    }

    pub fn model_of(&self, agent: &str) -> Option<String> {
        self.own_with(agent)?.1.model.clone()
    }

    pub fn abilities(&self, cx: &Context, agent: &str) -> Abilities {
        let reported = self.own_with(agent).and_then(|(_, running)| running.abilities);
        reported.or_else(|| cx.profile(agent).map(|profile| profile.abilities)).unwrap_or_default()
    }

    pub fn sessions(&self) -> &BTreeMap<String, String> {
        &self.sessions
    }

    pub fn forget_sessions(&mut self) {
        self.sessions.clear();
    }

    /// The user's own conversation with the agent, which is started from its stored session if need be.
    pub fn with(&mut self, cx: &mut Context, agent: &str) -> ConversationId {
        match self.own_with(agent) {
            Some((id, _)) => id,
            None => {
                self.open(cx, agent, None, self.sessions.get(agent).cloned().map_or(Resume::Fresh, Resume::Session))
            }
        }
    }

    pub fn open(&mut self, cx: &mut Context, agent: &str, member: Option<Member>, resume: Resume) -> ConversationId {
        let audience = match member {
            Some(_) => Sentence::PromptWaitForResults,
            None if cx.is_headless() => Sentence::PromptNoLaterMessage,
            None => Sentence::PromptListening,
        };
        let context =
            cx.project.context.iter().map(|context| cx.text(Sentence::PromptContext, &[("context", context)]));
        let instructions = [cx.text(audience, &[])].into_iter().chain(context).collect::<Vec<_>>().join("\n\n");
        let conversation = Conversation {
            agent: agent.to_owned(),
            member,
            model: None,
            offered: ModelsOffered::default(),
            slash_commands: Vec::new(),
            context: None,
            abilities: None,
            commands: Vec::new(),
            cancelled: Vec::new(),
            has_failed_to_start: false,
            last_used: cx.now,
            session: None,
            has_history: resume == Resume::Latest,
        };
        let id = cx.ids.conversation();
        self.running.insert(id, conversation);
        cx.output(Output::Open { conversation: id, agent: agent.to_owned(), resume, instructions });
        id
    }

    /// Its commands end with it, which is said.
    pub fn close(&mut self, cx: &mut Context, id: ConversationId) {
        if let Some(closed) = self.running.remove(&id) {
            cx.effect(Effect::Close { conversation: id });
            super::background::say_ended(cx, &closed.commands);
        }
    }

    /// Takes in what a report says of the conversation itself.
    pub fn note(&mut self, id: ConversationId, report: &Report) {
        let Some(running) = self.running.get_mut(&id) else { return };
        match report {
            Report::Session { session, model, own_model, models, commands, abilities } => {
                running.slash_commands.clone_from(commands);
                running.session = session.clone().or(running.session.take());
                running.model = model.clone().or(running.model.take());
                running.offered = ModelsOffered { models: models.clone(), own: own_model.clone() };
                running.abilities = Some(*abilities);
                self.remember(id);
            }
            Report::Unavailable(_) => running.has_failed_to_start = true,
            Report::Background(commands) => {
                let listed = |it: &BackgroundCommand| BackgroundCommand {
                    command: it.command.as_deref().map(super::background::fit_to_list),
                    ..*it
                };
                running.commands = commands.iter().map(listed).collect();
            }
            Report::Turn(_, Progress::Usage(usage)) => running.context = usage.context,
            Report::Turn(turn, Progress::Ended(_)) => self.wound_down(*turn),
            _ => {}
        }
    }

    /// The agent was given a turn, or ended one.
    pub fn used(&mut self, id: ConversationId, now: Time) {
        if let Some(running) = self.running.get_mut(&id) {
            (running.last_used, running.has_history) = (now, true);
            self.remember(id);
        }
    }

    /// Agents cannot resume a conversation in which nothing was said, so its id is kept only from the first turn.
    fn remember(&mut self, id: ConversationId) {
        if let Some(Conversation { agent, member: None, session: Some(session), has_history: true, .. }) =
            self.running.get(&id)
        {
            self.sessions.insert(agent.clone(), session.clone());
        }
    }

    pub fn cancel(&mut self, cx: &mut Context, id: ConversationId, turn: TurnId) {
        cx.send(id, Order::Cancel { turn });
        if let Some(running) = self.running.get_mut(&id) {
            running.cancelled.push(turn);
        }
    }

    pub fn wound_down(&mut self, turn: TurnId) {
        for running in self.running.values_mut() {
            running.cancelled.retain(|cancelled| *cancelled != turn);
        }
    }

    /// Whether an agent that was stopped may still be writing.
    pub fn is_winding_down(&self) -> bool {
        self.running.values().any(|running| !running.cancelled.is_empty())
    }

    /// What the user's own conversations have left running.
    pub fn commands(&self) -> impl Iterator<Item = (ConversationId, &BackgroundCommand)> {
        self.own().flat_map(|(id, running)| running.commands.iter().map(move |command| (id, command)))
    }

    pub fn take_commands(&mut self, is_meant: impl Fn(TurnId) -> bool) -> Vec<BackgroundCommand> {
        let own = self.running.values_mut().filter(|running| running.member.is_none());
        own.flat_map(|running| Vec::from_iter(running.commands.extract_if(.., |it| is_meant(it.origin)))).collect()
    }

    /// The one not `in_use` that has been unused longest, and since when.
    pub fn most_idle(&self, in_use: impl Fn(ConversationId, &str) -> bool) -> Option<(ConversationId, Time)> {
        let unused = self.own().filter(|(id, running)| !in_use(*id, &running.agent));
        unused.map(|(id, running)| (id, running.last_used)).min_by_key(|(_, since)| *since)
    }
}
