//! The room's conversations with its agents: which are running, and how each is resumed.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::agent::{Abilities, Model};
use crate::effect::{ConversationId, Effect, Resume};
use crate::time::Time;

#[derive(Debug)]
pub(crate) struct Conversation {
    pub id: ConversationId,
    /// What the latest turn really ran on.
    pub model: Option<String>,
    pub own_model: Option<String>,
    pub offered: Vec<Model>,
    failed_to_start: bool,
    /// As the running agent reported them, which overrides its profile.
    pub abilities: Option<Abilities>,
    pub last_used: Time,
    session: Option<String>,
    has_history: bool,
}

impl Conversation {
    pub fn is_starting(&self) -> bool {
        self.abilities.is_none() && !self.failed_to_start
    }

    pub fn own_model_name(&self) -> Option<&str> {
        let own = self.own_model.as_deref()?;
        Some(self.offered.iter().find(|model| model.id == own).map_or(own, |model| &model.name))
    }
}

#[derive(Debug)]
pub(crate) struct Conversations {
    running: BTreeMap<String, Conversation>,
    sessions: BTreeMap<String, String>,
    next_id: u64,
}

impl Conversations {
    pub fn new(sessions: BTreeMap<String, String>, first_id: u64) -> Self {
        Self { running: BTreeMap::new(), sessions, next_id: first_id }
    }

    pub fn get(&self, agent: &str) -> Option<&Conversation> {
        self.running.get(agent)
    }

    pub fn agent_of(&self, id: ConversationId) -> Option<&str> {
        self.running.iter().find(|(_, running)| running.id == id).map(|(agent, _)| agent.as_str())
    }

    pub fn agents(&self) -> Vec<String> {
        self.running.keys().cloned().collect()
    }

    pub fn sessions(&self) -> &BTreeMap<String, String> {
        &self.sessions
    }

    /// Starts the agent, from its stored conversation unless `resume` says otherwise.
    pub fn open(
        &mut self,
        agent: &str,
        resume: Option<Resume>,
        instructions: String,
        now: Time,
        out: &mut Vec<Effect>,
    ) -> ConversationId {
        let resume = resume.or_else(|| self.sessions.get(agent).cloned().map(Resume::Session)).unwrap_or(Resume::Fresh);
        let id = self.new_id();
        let has_history = resume == Resume::Latest;
        let conversation = Conversation {
            id,
            model: None,
            own_model: None,
            offered: Vec::new(),
            failed_to_start: false,
            abilities: None,
            last_used: now,
            session: None,
            has_history,
        };
        self.running.insert(agent.to_owned(), conversation);
        out.push(Effect::Open { conversation: id, agent: agent.to_owned(), resume, instructions });
        id
    }

    pub fn new_id(&mut self) -> ConversationId {
        self.next_id += 1;
        ConversationId(self.next_id)
    }

    pub fn close(&mut self, agent: &str, out: &mut Vec<Effect>) -> Option<ConversationId> {
        let conversation = self.running.remove(agent)?.id;
        out.push(Effect::Close { conversation });
        Some(conversation)
    }

    pub fn forget_sessions(&mut self) {
        self.sessions.clear();
    }

    pub fn describe(&mut self, agent: &str, session: Option<String>, model: Option<String>, abilities: Abilities) {
        let Some(running) = self.running.get_mut(agent) else { return };
        running.session = session.or(running.session.take());
        running.model = model.or(running.model.take());
        running.abilities = Some(abilities);
        self.remember(agent);
    }

    pub fn offers(&mut self, agent: &str, own_model: Option<String>, offered: Vec<Model>) {
        if let Some(running) = self.running.get_mut(agent) {
            (running.own_model, running.offered) = (own_model, offered);
        }
    }

    pub fn offered_models(&self) -> impl Iterator<Item = &Model> {
        self.running.values().flat_map(|running| &running.offered)
    }

    pub fn failed_to_start(&mut self, agent: &str) {
        self.running.get_mut(agent).into_iter().for_each(|running| running.failed_to_start = true);
    }

    /// The agent was given a turn, or ended one.
    pub fn used(&mut self, agent: &str, now: Time) {
        let Some(running) = self.running.get_mut(agent) else { return };
        running.last_used = now;
        running.has_history = true;
        self.remember(agent);
    }

    /// Agents cannot resume a conversation in which nothing was said, so its id is kept only from the first turn.
    fn remember(&mut self, agent: &str) {
        if let Some(Conversation { session: Some(session), has_history: true, .. }) = self.running.get(agent) {
            self.sessions.insert(agent.to_owned(), session.clone());
        }
    }

    /// The agent not in `keep` that has been unused longest, and when it is due to be shut down.
    pub fn next_to_retire(&self, keep: &[&str], after: Duration) -> Option<(&str, Time)> {
        self.running
            .iter()
            .filter(|(agent, _)| !keep.contains(&agent.as_str()))
            .map(|(agent, running)| (agent.as_str(), running.last_used + after))
            .min_by_key(|(_, due)| *due)
    }
}
