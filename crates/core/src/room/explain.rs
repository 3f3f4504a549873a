//! What an utterance would lead to, and why. The room's own steps find that out, with the gate held shut.

use super::gate::{Waiting, gist};
use super::{Front, Room};
use crate::agent::Report;
use crate::dispatch::{Assignment, Gate};
use crate::grammar;
use crate::input::{DispatchNews, Utterance};
use crate::memory::Purpose;
use crate::routing::{Refusal, Route};
use crate::specialist::{Candidate, Fit, Ranking};

#[derive(Debug, Default)]
pub struct Explanation {
    /// `command`, `chat` or `task`.
    pub kind: &'static str,
    pub specialist: Option<String>,
    pub candidates: Vec<Candidate>,
    pub phase: Option<String>,
    pub agent: String,
    pub model: Option<String>,
    pub effort: Option<String>,
    pub reasons: Vec<String>,
}

/// Finds out what a running room would hear from its host.
pub trait Scout {
    /// The agent's first report, if it may be started.
    fn session(&mut self, agent: &str) -> Option<Report>;
    fn rank(&mut self, task: &str) -> Ranking;
}

impl Room {
    /// `news` holds the routing table and the roster. No effect comes of this, and the room is used up.
    pub fn explain(mut self, text: &str, news: Vec<DispatchNews>, scout: &mut impl Scout) -> Explanation {
        self.setup.front = Front::Attended { hears: false, speaks: false };
        (self.gate.is_rehearsing, self.input_ended) = (true, true);
        news.into_iter().for_each(|news| self.dispatch_news(news));
        let mut found = Explanation { kind: "command", agent: self.current_agent(), ..Explanation::default() };

        self.hear(Utterance::typed(text, self.now, self.now));
        let Some(request) = self.backlog.queue.pop_back() else {
            let command = self.command_in(text).map(|command| format!("{command:?}"));
            let command = command.or_else(|| Some(format!("{:?}", grammar::dispatch(text, &self.gate.cast)?)));
            found.reasons.extend(command.map(|command| format!("The whole utterance is the command {command}.")));
            return found;
        };
        found.reasons.extend(request.agent.iter().map(|agent| format!("You named the agent {agent}.")));
        found.agent = self.agent_for(&request);
        let specialist = request.assignment.role.as_ref().map(|role| role.name.clone());
        self.admit(request);
        if self.team.has_turn() {
            found
                .reasons
                .extend(self.team.is_at_work().then(|| "The team takes it. This is its developer's route.".into()));
            let (phase, route) = self.rehearse_developer(|agent| scout.session(agent));
            return Explanation { specialist, phase, ..found }.routed(route);
        }
        self.meet(&found.agent, scout);
        self.gate.pending.iter_mut().for_each(|pending| pending.waiting = Waiting::Agent);
        self.read_pending_again();

        let Some(pending) = self.gate.pending.as_mut().filter(|pending| !pending.settled) else {
            found.reasons.push("It is small talk, which gets no specialist.".into());
            return Explanation { kind: "chat", ..found };
        };
        let (ranking, named) = (scout.rank(gist(&pending.request)), &pending.request.assignment);
        found.reasons.push(match pending.request.purpose {
            Purpose::Research => "It is research on the web, in a read-only turn.".into(),
            _ => who_and_why(named, ranking.fit, self.setup.gate),
        });
        if named.role.is_none() && named.phase.is_none() && pending.request.purpose != Purpose::Research {
            pending.waiting = Waiting::Host;
            self.ranked(&ranking);
            let is_off = self.setup.gate == Gate::Off;
            found
                .reasons
                .extend(is_off.then(|| "The gate is off, so this applies only if you name the specialist.".into()));
        }

        let request = self.abandon_pending().unwrap_or_default();
        found.phase = request.assignment.phase_in(&self.gate.table, &self.gate.roster);
        let route = self.standing_route(&request);
        let specialist = request.assignment.role.map(|role| role.name);
        Explanation { specialist, candidates: ranking.candidates, ..found }.routed(route)
    }

    fn meet(&mut self, agent: &str, scout: &mut impl Scout) {
        let conversation = self.conversation_with(agent, None);
        scout.session(agent).into_iter().for_each(|report| self.report(conversation, report));
    }
}

impl Explanation {
    fn routed(mut self, route: Result<Route, Refusal>) -> Self {
        match route {
            Ok(Route { agent, model, effort, reasons, .. }) => {
                // With the gate off, a route names no agent.
                self.agent = if agent.is_empty() { self.agent } else { agent };
                (self.model, self.effort) = (model.map(|model| model.id), effort);
                self.reasons.extend(reasons);
            }
            Err(refusal) => self.reasons.push(format!("It would be refused: {refusal}.")),
        }
        Self { kind: "task", ..self }
    }
}

fn who_and_why(named: &Assignment, fit: Fit, gate: Gate) -> String {
    match (&named.role, &named.phase, fit) {
        (Some(role), ..) => format!("You named the {role}."),
        (_, Some(phase), _) => format!("You declared the phase {phase}."),
        (.., Fit::Clear) => "One specialist has a wide lead.".into(),
        (.., Fit::Narrow) if gate == Gate::Learn => "The lead is narrow, so it goes to the general developer.".into(),
        (.., Fit::Narrow) => "The lead is narrow.".into(),
        (.., Fit::None) => "No specialist fits.".into(),
    }
}
