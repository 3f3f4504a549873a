//! What an utterance would lead to, and why. It asks the same admission as a task does.

use serde_json::Value;

use crate::agent::Report;
use crate::command::{Command, Submission};
use crate::context::Context;
use crate::dispatch::Admitted;
use crate::dispatch::{Admission, Assignment, Gate, ModelsOffered, Placement, Situation, Staffing};
use crate::grammar;
use crate::grammar::Scene;
use crate::input::DispatchNews;
use crate::memory::{Counters, History, Purpose, Request, TaskId};
use crate::routing::{Refusal, Route};
use crate::setup::{Front, Setup};
use crate::specialist::Candidate;
use crate::specialist::{Fit, Ranking};
use crate::team::Member;
use crate::time::Time;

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
pub trait Lookups {
    /// The agent's first report, if it may be started.
    fn session(&mut self, agent: &str) -> Option<Report>;
    fn rank(&mut self, task: &str) -> Ranking;
}

/// `sticky` is the agent that the user switched to, and `news` holds the routing table and the roster.
pub fn explain(
    text: &str,
    setup: Setup,
    sticky: Option<String>,
    news: Vec<DispatchNews>,
    lookups: &mut impl Lookups,
) -> Explanation {
    let front = Front::Attended { hears: false, speaks: false };
    let mut cx = Context::new(Setup { front, ..setup }, Counters::default(), Time::ZERO);
    for news in news {
        match news {
            DispatchNews::Table(table) => cx.dispatch.set_table(*table),
            DispatchNews::Roster(roster) => cx.dispatch.set_roster(roster),
            _ => {}
        }
    }
    let placement = Placement { sticky: sticky.filter(|agent| cx.profile(agent).is_some()), ..Placement::default() };
    let agent = placement.agent(&cx.default_agent).to_owned();
    let request = match request_in(&cx, text) {
        Ok(request) => request,
        Err(command) => {
            let name = in_words(&serde_json::to_value(command).unwrap_or_default());
            let reasons = vec![format!("The whole utterance is a command: {name}.")];
            return Explanation { kind: "command", agent, reasons, ..Explanation::default() };
        }
    };
    let reasons = Vec::from_iter(request.agent.iter().map(|agent| format!("You named the agent {agent}.")));
    let agent = request.agent.clone().unwrap_or(agent);
    let found = Explanation { kind: "task", agent, reasons, ..Explanation::default() };
    match cx.situation(&placement, &History::default()).admit(request) {
        Admitted::Team(request) => found.of_team(cx.situation(&placement, &History::default()), &request, lookups),
        Admitted::Agent(mut admission) => {
            let offered = models_of(&found.agent, lookups);
            cx.dispatch.set_models(TaskId::MAIN, &offered.models);
            admission.request.read_assignment(cx.dispatch.cast());
            found.of_agent(cx.situation(&placement, &History::default()), admission, &offered, lookups)
        }
    }
}

/// A command's name and what it is given, as in `task start request "update the docs"`.
fn in_words(command: &Value) -> String {
    let parts: Vec<String> = match command {
        Value::Object(fields) => {
            let given = fields.iter().filter(|(_, value)| !value.is_null());
            given.map(|(name, value)| format!("{} {}", name.replace('_', " "), in_words(value))).collect()
        }
        Value::Array(items) => items.iter().map(in_words).collect(),
        Value::String(name) if !name.contains(' ') => vec![name.replace('_', " ")],
        text_or_number => vec![text_or_number.to_string()],
    };
    parts.join(", ").trim_end().to_owned()
}

/// The request in the words, or else the command that they are.
fn request_in(cx: &Context, text: &str) -> Result<Request, Command> {
    let mut request = match cx
        .command_in(text)
        .or_else(|| cx.own_command_in(text, &Scene::default()))
        .filter(|command| command.is_meant(text, None))
    {
        Some(command) => match command.submission(&|text| cx.command_in(text)) {
            Some(Submission { text: Some(text), agent, purpose, .. }) => {
                Request { text, agent, purpose, ..Request::default() }
            }
            _ => return Err(command),
        },
        None => match grammar::dispatch(text, cx.dispatch.cast()).and_then(Command::of_dispatch) {
            Some(command) => return Err(command),
            None => Request { text: text.to_owned(), ..Request::default() },
        },
    };
    request.read_assignment(cx.dispatch.cast());
    Ok(request)
}

fn models_of(agent: &str, lookups: &mut impl Lookups) -> ModelsOffered {
    match lookups.session(agent) {
        Some(Report::Session { own_model, models, .. }) => ModelsOffered { models, own: own_model },
        _ => ModelsOffered::default(),
    }
}

impl Explanation {
    fn of_agent(
        mut self,
        situation: Situation,
        mut admission: Admission,
        offered: &ModelsOffered,
        lookups: &mut impl Lookups,
    ) -> Self {
        if admission.request.slash_command().is_some() {
            self.reasons
                .push("It gets no specialist, and runs as the agent's own command if the agent lists it.".into());
            return Self { kind: "command", ..self };
        }
        if admission.is_settled {
            self.reasons.push("It is small talk, which gets no specialist.".into());
            return Self { kind: "chat", ..self };
        }
        let (ranking, gate) = (lookups.rank(admission.request.gist()), situation.dispatch.gate());
        if admission.request.purpose == Purpose::Research {
            self.reasons.push("It is research on the web, in a read-only turn.".into());
        } else {
            self.reasons.push(who_and_why(&admission.request.assignment, ranking.fit, gate));
            if admission.is_unassigned() {
                admission.propose(&ranking, situation.dispatch);
                let is_off = gate == Gate::Off;
                self.reasons
                    .extend(is_off.then(|| "The gate is off, so this applies only if you name the specialist.".into()));
            }
        }
        let request = &admission.request;
        Self { candidates: ranking.candidates, phase: situation.dispatch.phase_of(request), ..self }
            .routed(request, situation.route(request, offered))
    }

    fn of_team(mut self, situation: Situation, request: &Request, lookups: &mut impl Lookups) -> Self {
        if request.purpose == Purpose::Team {
            self.reasons.push("The team takes it. This is its developer's route.".into());
        }
        let staffing = Staffing { member: Member::Developer, request, seat: None, absent: &[], has_fallen_back: false };
        let route = situation.member_route(staffing).and_then(|Route { agent, mut reasons, .. }| {
            let seat = Some((agent.as_str(), &models_of(&agent, lookups)));
            let route = situation.member_route(Staffing { seat, ..staffing })?;
            reasons.retain(|reason| agent != self.agent && !route.reasons.contains(reason));
            Ok(Route { reasons: [reasons, route.reasons].concat(), ..route })
        });
        Self { phase: situation.member_phase(Member::Developer, request), ..self }.routed(request, route)
    }

    fn routed(mut self, request: &Request, route: Result<Route, Refusal>) -> Self {
        self.specialist = request.assignment.role.as_ref().map(|role| role.name.clone());
        match route {
            Ok(Route { agent, model, effort, reasons, .. }) => {
                // With the gate off, a route names no agent.
                self.agent = if agent.is_empty() { self.agent } else { agent };
                (self.model, self.effort) = (model.map(|model| model.id), effort);
                self.reasons.extend(reasons);
            }
            Err(refusal) => self.reasons.push(format!("It would be refused: {refusal}.")),
        }
        self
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
