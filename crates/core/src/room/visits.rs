//! What other programs ask of the room: to speak, to ask, to change language, or to declare a phase.

use super::Room;
use crate::agent::TurnId;
use crate::dispatch::Assignment;
use crate::effect::Effect;
use crate::language::Sentence;
use crate::memory::{Purpose, Request};
use crate::narrator::Role;
use crate::question::Asker;
use crate::routing::Route;
use crate::speakable::sentences;
use crate::turn::Turn;
use crate::visit::{Answer, Visit, VisitId, Visitor};

/// With this many lines unspoken, a visitor is refused more.
const MOST_UNSPOKEN: usize = 40;
/// How often one request may change phase, so that an agent cannot keep itself running for ever.
const MOST_PHASE_CHANGES: usize = 6;

#[derive(Debug, Default)]
pub(super) struct Declared {
    /// By the agent of this turn, which goes on in that phase once the turn has ended.
    by_turn: Option<(TurnId, String)>,
    /// By a program from outside, for the next request.
    for_next: Option<String>,
    changes: usize,
}

impl Room {
    pub(super) fn visit(&mut self, id: VisitId, visitor: &Visitor, visit: Visit) {
        let is_its_own = |turn: &&Turn| visitor.conversation == Some(turn.conversation.0);
        let turn = self.turn.as_ref().filter(is_its_own).map(|turn| (turn.id, self.label(&turn.agent)));
        let answer = match (visit.check(), visit) {
            (Err(fault), _) => Err(fault),
            (_, Visit::Say(text)) => self.say_for_visitor(&text),
            (_, Visit::Language(language)) => {
                self.set_language(language);
                Ok(format!("The language is now {}.", language.map_or("auto", |language| language.code())))
            }
            (_, Visit::Route(phase)) => self.declare(phase.trim(), visitor, turn.is_some()),
            (_, Visit::Ask(inquiry)) => {
                let (turn, who) = turn.unzip();
                let who = who.unwrap_or_else(|| self.visitor_aloud(visitor));
                return self.inquire(Asker::Visitor { visit: id, turn }, who, vec![inquiry]);
            }
        };
        self.out.push(Effect::AnswerVisit { visit: id, answer });
    }

    pub(super) fn visitor_left(&mut self, id: VisitId) {
        self.withdraw_questions(
            |subject| matches!(subject.asker(), Some(Asker::Visitor { visit, .. }) if *visit == id),
        );
    }

    /// A visitor chooses its own name, so only a known agent's is spoken.
    fn visitor_aloud(&self, visitor: &Visitor) -> String {
        let client = visitor.client.to_lowercase();
        let known = self.real_agents().find(|agent| client.split(['-', '_', ' ']).any(|word| word == agent.name));
        known.map_or_else(|| self.text(Sentence::AnAgent, &[]), |agent| self.label(&agent.name))
    }

    fn say_for_visitor(&mut self, text: &str) -> Answer {
        if self.narrator.unspoken() >= MOST_UNSPOKEN {
            return Err("Too much is still waiting to be spoken. Try again later.".to_owned());
        }
        let sentences = sentences(text, self.language);
        if sentences.is_empty() {
            return Err("Nothing in that can be spoken. Put it in words.".to_owned());
        }
        self.recall.repeatable.clone_from(&sentences);
        sentences.into_iter().for_each(|sentence| self.narrator.queue(self.line(sentence, Role::Notice)));
        let speaks = matches!(self.setup.front, super::Front::Attended { speaks: true, .. });
        Ok(if speaks { "It will be said in its turn." } else { "It is shown as text, since no speaker is on." }
            .to_owned())
    }

    fn declare(&mut self, phase: &str, visitor: &Visitor, is_its_turn: bool) -> Answer {
        let table = &self.gate.table;
        let phase = table.declared_phase(phase)?.to_owned();
        let Some(turn) = self.turn.as_ref().filter(|_| is_its_turn) else {
            if visitor.conversation.is_some() {
                return Err("A phase cannot be declared here. Carry on as you are.".to_owned());
            }
            self.note(Sentence::PhaseDeclared, &[("agent", &self.visitor_aloud(visitor)), ("phase", &phase)]);
            let answer = format!("The next request in sayso runs in the phase {phase}.");
            self.declared.for_next = Some(phase);
            return Ok(answer);
        };
        let request = &turn.request;
        let obstacle = match () {
            () if request.purpose != Purpose::Work || self.team.has_turn() => Some("This turn cannot change its phase"),
            () if request.assignment.model.is_some() => Some("The user named the model for this task"),
            () if self.declared.changes >= MOST_PHASE_CHANGES => Some("This task has changed its phase too often"),
            () => None,
        };
        if let Some(obstacle) = obstacle {
            return Err(format!("{obstacle}. Carry on as you are."));
        }
        let routed = Request { assignment: in_phase(&request.assignment, &phase), ..request.clone() };
        let route = self.standing_route(&routed).map_err(|refusal| format!("{refusal}."))?;
        let runs_on = |route: Route| (route.model, route.effort);
        if self.standing_route(request).is_ok_and(|now| runs_on(now) == runs_on(route)) {
            self.declared.by_turn = None;
            return Ok(format!("You already run as the phase {phase} does. Carry on."));
        }
        let answer =
            format!("End your turn now, in one short sentence. You will be told to go on in the phase {phase}.");
        self.declared.by_turn = Some((turn.id, phase));
        Ok(answer)
    }

    pub(super) fn has_declared(&self) -> bool {
        self.declared.by_turn.as_ref().is_some_and(|(turn, _)| self.turn_id() == Some(*turn))
    }

    /// Model and effort are set between turns, so the task takes a new one, by way of the gate.
    pub(super) fn go_on_in_declared_phase(&mut self, ended: &Turn) {
        let Some((_, phase)) = self.declared.by_turn.take().filter(|(turn, _)| *turn == ended.id) else {
            self.declared.changes = 0;
            return;
        };
        self.declared.changes += 1;
        self.route.asides.push(self.text(Sentence::AsideInPhase, &[("phase", &phase)]));
        let assignment = in_phase(&ended.request.assignment, &phase);
        self.begin_first(Request {
            agent: Some(ended.agent.clone()),
            assignment,
            begun: false,
            ..ended.request.clone()
        });
    }

    /// What the user's own words assign comes first.
    pub(super) fn take_declared_phase(&mut self, assignment: &mut Assignment) {
        if let Some(phase) = self.declared.for_next.take().filter(|_| *assignment == Assignment::default()) {
            assignment.phase = Some(phase);
        }
    }
}

fn in_phase(assignment: &Assignment, phase: &str) -> Assignment {
    Assignment { phase: Some(phase.to_owned()), ..assignment.clone() }
}
