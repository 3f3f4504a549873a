//! Acts on an answer to one of the gate's questions.

use super::Room;
use super::asking::{NO, YES};
use super::choosing::{ANYWAY, CREATE, EVERYWHERE, KEEP, LATER, SPECIALIST, THIS_PROJECT};
use super::gate::{Gatekeeper, Stated, Waiting, gist};
use crate::dispatch::Assignment;
use crate::effect::{DispatchOrder, Effect};
use crate::language::Sentence;
use crate::question::Topic;
use crate::routing::{Edit, RowKey, Scope};
use crate::specialist::{Lesson, suggested_phase};

impl Room {
    pub(super) fn apply_dispatch(&mut self, topic: Topic, option: &str) {
        self.resume_gate(Waiting::User);
        if let Some(name) = option.strip_prefix(SPECIALIST) {
            return self.reassign(name);
        }
        match (topic, option) {
            (Topic::Draft, YES) => self.save_draft(),
            (Topic::Draft | Topic::Interview, _) => self.drop_interview(),
            (Topic::Route { .. } | Topic::Validate, NO) => self.ask_alternatives(),
            (Topic::Route { row, phase, .. }, KEEP) => {
                if let Some(pending) = &mut self.gate.pending {
                    (pending.keeping, pending.waiting) = (Some(Edit::Keep { row, phase }), Waiting::Host);
                    self.out.push(Effect::Dispatch(DispatchOrder::Reread { roster: false }));
                }
            }
            (Topic::Route { phase, .. }, LATER) => {
                self.put_off();
                // A specialist with no row runs this once on what the question named.
                let Gatekeeper { pending, table, roster, .. } = &mut self.gate;
                let assignments = pending.iter_mut().map(|pending| &mut pending.request.assignment);
                assignments
                    .filter(|it| it.phase_in(table, roster).is_none())
                    .for_each(|it| it.phase = Some(phase.clone()));
            }
            (Topic::Scope { .. } | Topic::Alternatives, LATER) | (Topic::Validate, _) => self.put_off(),
            (Topic::Scope { row, to }, _) => {
                let scope = if option == THIS_PROJECT { Scope::Project } else { Scope::Everywhere };
                // With no row to confirm, every other project would ask again.
                let holder = self.gate.pending.as_ref().and_then(|it| it.request.assignment.holder(&self.gate.roster));
                let base = holder.filter(|_| scope == Scope::Project && self.gate.table.row(&row).is_none());
                let base =
                    base.map(|holder| Edit::Keep { row: Some(row.clone()), phase: suggested_phase(holder).to_owned() });
                self.write_choice(base.into_iter().chain([Edit::Change { row, to, scope }]).collect());
            }
            (_, CREATE) => self.start_interview(),
            (Topic::NoFit, _) | (_, ANYWAY) => {
                if let Some(pending) = &mut self.gate.pending {
                    (pending.request.assignment, pending.settled) = (Default::default(), true);
                }
            }
            (Topic::Route { .. } | Topic::Alternatives, phase) => self.choose_phase(phase.to_owned()),
        }
    }

    /// What the table now says of the waiting request, and of the phase that it is asked about.
    pub(super) fn stated(&self, asked: &str) -> Option<Stated> {
        let Gatekeeper { pending, table, roster, .. } = &self.gate;
        let phase = pending.as_ref()?.request.assignment.phase_in(table, roster);
        Some(Stated { phase: phase.or_else(|| Some(asked.to_owned())), definition: table.definition(asked) })
    }

    /// "Keep" endorses only what was said. If another process has changed that, the gate starts over.
    pub(super) fn reread(&mut self) {
        self.resume_gate(Waiting::Host);
        let Some(pending) = &mut self.gate.pending else { return };
        let Some((Edit::Keep { row, phase }, stated)) = pending.keeping.take().zip(pending.stated.take()) else {
            return;
        };
        if self.stated(&phase) == Some(stated) {
            self.write_choice(vec![Edit::Keep { row, phase }]);
        } else {
            self.reply(Sentence::RouteMoved, &[]);
        }
    }

    fn choose_phase(&mut self, to: String) {
        let Some(pending) = &mut self.gate.pending else { return };
        let assignment = &mut pending.request.assignment;
        match assignment.row_key(&self.gate.roster).cloned().filter(|_| assignment.phase.is_none()) {
            Some(row) if self.gate.table.has_repo_key() => {
                let options = self.choices(&[
                    (LATER, Sentence::OptionLater),
                    (EVERYWHERE, Sentence::OptionEverywhere),
                    (THIS_PROJECT, Sentence::OptionThisProject),
                ]);
                self.ask_dispatch(Topic::Scope { row, to }, self.text(Sentence::WhichScope, &[]), options, None);
            }
            Some(row) => self.write_choice(vec![Edit::Change { row, to, scope: Scope::Everywhere }]),
            // There is no row to change, so it holds for this task.
            None => (assignment.phase, pending.settled) = (Some(to), true),
        }
    }

    /// The default applies, nothing is written, and this run does not ask again.
    pub(super) fn put_off(&mut self) {
        let Some(pending) = &mut self.gate.pending else { return };
        (pending.settled, pending.proposed) = (true, false);
        match &pending.request.assignment {
            Assignment { phase: Some(phase), .. } => _ = self.gate.put_off_phases.insert(phase.clone()),
            assignment => self.gate.put_off.extend(assignment.role.clone()),
        }
    }

    /// The task waits for the write, whose result decides its route.
    fn write_choice(&mut self, edits: Vec<Edit>) {
        if let Some(pending) = &mut self.gate.pending {
            (pending.settled, pending.proposed, pending.waiting) = (true, false, Waiting::Host);
        }
        self.out.push(Effect::Dispatch(DispatchOrder::Write(edits)));
    }

    pub(super) fn written(&mut self, result: Result<(), String>) {
        let is_awaited = self.gate.pending.as_ref().is_some_and(|pending| pending.waiting == Waiting::Host);
        match result {
            Ok(()) => self.reply(Sentence::RoutingChanged, &[]),
            Err(reason) => {
                self.complain(self.text(Sentence::RoutingNotWritten, &[]), &[&reason]);
                if is_awaited {
                    self.put_off();
                }
            }
        }
        self.resume_gate(Waiting::Host);
    }

    /// "No, the tester": the task in hand changes hands, and the matcher learns from it.
    pub(super) fn reassign(&mut self, specialist: &str) {
        if let Some(queued) = self.just_queued() {
            queued.assignment.role = Some(RowKey::specialist(specialist));
            return self.reply(Sentence::QueuedGoesTo, &[("who", &self.specialist_aloud(specialist))]);
        }
        let waiting = self.abandon_pending();
        let Some(mut request) = waiting.or_else(|| self.gate.in_hand.clone()) else {
            return self.reply(Sentence::NothingToReassign, &[]);
        };
        self.cancel_turn();
        let lesson = Lesson { task: gist(&request).to_owned(), specialist: specialist.to_owned() };
        self.out.push(Effect::Dispatch(DispatchOrder::Teach(lesson)));
        (request.assignment.role, request.begun) = (Some(RowKey::specialist(specialist)), false);
        self.reply(Sentence::GoesTo, &[("who", &self.specialist_aloud(specialist))]);
        self.begin_first(request);
    }
}
