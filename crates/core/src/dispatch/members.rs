//! The route that each member of a team runs on.

use super::{ModelsOffered, Situation};
use crate::memory::{Purpose, Request};
use crate::routing::{Duty, Refusal, Route, RowKey, Want, Work, resolve};
use crate::specialist::GENERALIST;
use crate::team::Member;

/// The verifier's phase, unless the user has given it a row.
const VERIFYING_PHASE: &str = "verify";

/// A member, and what the run so far means for its route.
#[derive(Clone, Copy)]
pub(crate) struct Staffing<'a> {
    pub member: Member,
    pub request: &'a Request,
    /// Its agent and that agent's models, once it has been started.
    pub seat: Option<(&'a str, &'a ModelsOffered)>,
    /// Agents that turned out not to be usable.
    pub absent: &'a [String],
    /// A delegate has failed, so the work stays with the user's own agent.
    pub has_fallen_back: bool,
}

impl Situation<'_> {
    pub fn member_phase(&self, member: Member, request: &Request) -> Option<String> {
        let (table, assignment) = (self.dispatch.table(), &request.assignment);
        let row = |name| table.row(&RowKey::specialist(name)).map(|row| row.phase);
        let is_alone = request.purpose != Purpose::Team;
        match member {
            Member::Developer if assignment.role.is_some() || assignment.phase.is_some() => {
                self.dispatch.phase_of(request)
            }
            // A row outranks the runtime table, which would never have its say if the starter's row counted.
            Member::Developer if is_alone || table.is_untouched(&RowKey::specialist(GENERALIST)) => None,
            Member::Verifier => row(member.name()).or(Some(VERIFYING_PHASE.into())),
            _ => row(member.name()),
        }
    }

    /// Before the member has a seat, only the agent and the terms are known.
    pub fn member_route(&self, staffing: Staffing) -> Result<Route, Refusal> {
        let Staffing { member, request, seat, absent, has_fallen_back } = staffing;
        let (agent, offered) = seat.unwrap_or((self.agent_for(request), ModelsOffered::NONE));
        let agents: Vec<_> = self.agents.iter().filter(|profile| !absent.contains(&profile.name)).cloned().collect();
        let duty = match member {
            Member::Architect => Duty::Frame,
            Member::Verifier => Duty::Verify,
            _ => Duty::Do,
        };
        let (work, phase) = (self.work(request), self.member_phase(member, request));
        let want = Want {
            phase: phase.as_deref(),
            down: &self.dispatch.models_down(self.now),
            work: Work {
                duty,
                agents: &agents,
                is_placed: work.is_placed || seat.is_some() || has_fallen_back,
                ..work
            },
            ..self.want(request, agent, offered)
        };
        resolve(self.dispatch.table(), &want)
    }
}
