//! The one resolver: a model that the user names, then the phase, then the runtime table, then the agent's own.

use super::runtime::Runtime;
use super::staffing::{shown_by, staff};
use super::table::{Phase, RunsOn};
use super::{Duty, Table, Terms, Work, effort, models};
use crate::agent::Model;
use crate::language::{Language, Sentence};

#[derive(Debug, Clone, Copy, Default)]
pub struct Want<'a> {
    pub agent: &'a str,
    /// Empty if the agent does not say.
    pub offered: &'a [Model],
    /// What the agent runs on when it is told nothing.
    pub own_model: Option<&'a str>,
    pub named_model: Option<&'a str>,
    pub named_effort: Option<&'a str>,
    pub phase: Option<&'a str>,
    /// Rate-limited models to step past.
    pub down: &'a [String],
    pub work: Work<'a>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Route {
    /// If this is not [`Want::agent`], its models were not known: ask again once it has listed them.
    pub agent: String,
    pub terms: Terms,
    /// `None` leaves the agent on its own.
    pub model: Option<Model>,
    pub effort: Option<String>,
    /// Sentences in English, one for each step of the choice.
    pub reasons: Vec<String>,
}

impl Route {
    /// "Opus at high effort". `own` is the name of the model that `agent` is on when it is told nothing.
    pub(crate) fn aloud(&self, own: Option<&str>, agent: &str, language: Language) -> String {
        let model = match self.model.as_ref().map(|model| model.name.as_str()).or(own).map(nickname) {
            Some(name) => name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect(),
            None => Sentence::OwnModel.with(language, &[("agent", agent)]),
        };
        match &self.effort {
            Some(effort) => Sentence::AtEffort
                .with(language, &[("model", &model), ("effort", &effort.replace("xhigh", "extra high"))]),
            None => model,
        }
    }
}

/// "Astra" for "GPT-6.3-Astra", which takes a voice five times as long.
fn nickname(name: &str) -> &str {
    match name.split('-').collect::<Vec<_>>()[..] {
        [_, version, last] if version.starts_with(char::is_numeric) && last.chars().all(char::is_alphabetic) => last,
        _ => name,
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Refusal {
    Forbidden { model: String },
    NotOffered { model: String },
    NoVerifier,
}

pub fn resolve(table: &Table, want: &Want) -> Result<Route, Refusal> {
    let mut reasons = Vec::new();
    let (agent, terms) = staff(table, want, &mut reasons)?;
    if agent != want.agent {
        return Ok(Route { agent, terms, reasons, ..Route::default() });
    }
    // A model is named for the work itself, not for those who frame and judge it.
    let want =
        &if want.work.duty == Duty::Do { *want } else { Want { named_model: None, named_effort: None, ..*want } };
    let own = want.own_model.map(|own| models::identify(want.offered, own).cloned().unwrap_or_else(|| unlisted(own)));
    let mut choice = Choice { table, want, own, reasons };
    let phase = choice.phase();
    let runtime = if phase.is_none() && want.named_model.is_none() { choice.runtime() } else { None };
    let chosen = match (want.named_model, phase, runtime) {
        (Some(name), ..) => Some(choice.named(name)?),
        _ if want.work.duty == Duty::Frame => None,
        (None, Some(phase), _) => choice.of_phase(phase),
        (None, None, runtime) => runtime.and_then(|runtime| choice.first_usable(runtime.model.as_slice())),
    };
    let model = match chosen {
        Some(model) => Some(model),
        None => choice.own_or_allowed()?,
    };
    let effort = phase.map(|phase| ("phase", &phase.effort)).or(runtime.map(|runtime| ("complexity", &runtime.effort)));
    let effort = choice.effort(model.as_ref(), effort.and_then(|(source, effort)| Some((source, effort.as_deref()?))));
    Ok(Route { agent, terms, model, effort, reasons: choice.reasons })
}

struct Choice<'a> {
    table: &'a Table,
    want: &'a Want<'a>,
    own: Option<Model>,
    reasons: Vec<String>,
}

impl<'a> Choice<'a> {
    fn phase(&mut self) -> Option<&'a Phase> {
        let name = self.want.phase?;
        let reason = match self.table.phase(name) {
            _ if !self.table.enabled() => "Routing is off.".to_owned(),
            None => format!("There is no phase {name}."),
            phase => return phase,
        };
        self.reasons.push(reason);
        None
    }

    fn runtime(&mut self) -> Option<&'a Runtime> {
        let (Want { agent, work, .. }, runtimes) = (*self.want, &self.table.runtimes);
        let task = work.task.filter(|_| work.duty == Duty::Do && self.table.enabled())?;
        let (complexity, word) = runtimes.complexity_of(task);
        let runtime = runtimes.runtime(complexity, agent)?;
        let (level, shown) = (complexity.name(), shown_by(word));
        self.reasons.push(format!("The task's complexity is {level}{shown}, for which {agent} runs on {runtime}."));
        Some(runtime)
    }

    fn named(&mut self, name: &str) -> Result<Model, Refusal> {
        let Want { offered, .. } = self.want;
        let found = models::find(self.allowed(), name, self.own.as_ref())
            .or_else(|| models::find(offered.iter(), name, None))
            .cloned();
        // A full id is taken on trust where the agent lists nothing, or lists only the alias that the id holds.
        let model = found.or_else(|| match models::identify(offered, name).filter(|_| !name.contains(' ')) {
            Some(alias) => Some(Model { efforts: alias.efforts.clone(), ..unlisted(name) }),
            None => offered.is_empty().then(|| unlisted(name)),
        });
        if self.table.forbids(&unlisted(name)) || model.as_ref().is_some_and(|model| self.table.forbids(model)) {
            return Err(Refusal::Forbidden { model: name.to_owned() });
        }
        let model = model.ok_or_else(|| Refusal::NotOffered { model: name.to_owned() })?;
        self.reasons.push(format!("You named {}.", model.name));
        Ok(model)
    }

    fn of_phase(&mut self, phase: &Phase) -> Option<Model> {
        let (runs_on, agent) = (phase.runs_on.as_ref()?, self.want.agent);
        let names = self.table.preferences(runs_on, agent);
        self.reasons.push(match runs_on {
            RunsOn::Tier(_) if !names.is_empty() => {
                format!("The phase {} runs on {runs_on}: {}.", phase.name, names.join(", then "))
            }
            _ => format!("The phase {} runs on {runs_on}.", phase.name),
        });
        self.first_usable(names)
    }

    fn first_usable(&mut self, names: &[String]) -> Option<Model> {
        let agent = self.want.agent;
        if self.want.offered.is_empty() {
            self.reasons.push(format!("{agent} has not listed its models."));
            return None;
        }
        names.iter().find_map(|name| {
            let found = self.usable(name);
            self.reasons.push(match found {
                Ok(model) => format!("{agent} offers {}.", model.name),
                Err(obstacle) => format!("{name} is {obstacle}."),
            });
            found.ok().cloned()
        })
    }

    fn usable(&self, name: &str) -> Result<&'a Model, &'static str> {
        let Want { offered, down, .. } = self.want;
        let among = self.allowed().filter(|model| name.contains(['/', ':']) || self.is_at_home(model));
        let is_down = |model: &Model| {
            let same = |down: &String| models::identify(offered, down) == Some(model);
            down.iter().any(same)
        };
        match models::find(among, name, self.own.as_ref()) {
            Some(model) if is_down(model) => Err("rate-limited"),
            Some(model) => Ok(model),
            None if self.table.forbids(&unlisted(name)) => Err("forbidden"),
            None => Err("not on offer"),
        }
    }

    fn own_or_allowed(&mut self) -> Result<Option<Model>, Refusal> {
        let Want { agent, own_model, .. } = *self.want;
        let is_forbidden = |own: &&str| self.own.iter().chain([&unlisted(own)]).any(|own| self.table.forbids(own));
        let Some(own) = own_model.filter(is_forbidden) else {
            self.reasons.push(format!("{agent} keeps its own model."));
            return Ok(None);
        };
        // The phases begin with the most capable tier, which is the closest stand-in for a model that the user chose.
        let tiers = self.table.phases.iter().filter_map(|phase| phase.runs_on.as_ref());
        let mut names = tiers.flat_map(|runs_on| self.table.preferences(runs_on, agent));
        let is_a_model = |model: &&Model| !["default", "auto"].iter().any(|alias| models::mentions(&model.id, alias));
        let other = names
            .find_map(|name| self.usable(name).ok())
            .or_else(|| self.allowed().filter(is_a_model).find(|model| self.is_at_home(model)))
            .ok_or_else(|| Refusal::Forbidden { model: own.to_owned() })?;
        self.reasons.push(format!("{agent}'s own model, {own}, is forbidden, so {} stands in.", other.name));
        Ok(Some(other.clone()))
    }

    /// `routed` is what set an effort, and that effort.
    fn effort(&mut self, model: Option<&Model>, routed: Option<(&str, &str)>) -> Option<String> {
        let Want { offered, named_effort, .. } = *self.want;
        let (source, wanted) = named_effort.map(|named| ("user", named)).or(routed)?;
        if offered.is_empty() {
            return named_effort.map(str::to_owned);
        }
        let listed = self.own.as_ref().filter(|own| offered.contains(own));
        let efforts = model.or(listed).map_or_else(|| shared_efforts(offered), |model| model.efforts.clone());
        let nearest = effort::nearest(wanted, &efforts);
        self.reasons.push(match (nearest, named_effort) {
            (None, _) => format!("The model has no effort like {wanted}, so none is set."),
            (Some(nearest), _) if nearest != wanted => format!("The model's nearest effort to {wanted} is {nearest}."),
            (Some(_), Some(_)) => format!("You named the effort {wanted}."),
            (Some(_), None) => format!("The {source}'s effort is {wanted}."),
        });
        nearest.cloned()
    }

    fn allowed(&self) -> impl Iterator<Item = &'a Model> {
        self.want.offered.iter().filter(|model| !self.table.forbids(model))
    }

    /// A bare name in a tier must not send the user's code, and the bill, to another provider.
    fn is_at_home(&self, model: &Model) -> bool {
        let providers = (self.own.as_ref().and_then(|own| models::provider(&own.id)), models::provider(&model.id));
        !matches!(providers, (Some(own), Some(other)) if own != other)
    }
}

fn unlisted(name: &str) -> Model {
    Model { id: name.to_owned(), name: name.to_owned(), efforts: Vec::new() }
}

/// The efforts that are safe to ask of a model that is not on the agent's list.
fn shared_efforts(offered: &[Model]) -> Vec<String> {
    let lists = offered.iter().map(|model| model.efforts.clone()).filter(|efforts| !efforts.is_empty());
    let shared = lists.reduce(|shared, efforts| shared.into_iter().filter(|effort| efforts.contains(effort)).collect());
    shared.unwrap_or_default()
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Forbidden { model } => write!(
                formatter,
                "{model} is forbidden. To allow it, take it out of forbidden_models in routing.json or config.toml"
            ),
            Self::NoVerifier => formatter.write_str("no agent is there to verify the work"),
            Self::NotOffered { model } => write!(formatter, "the agent offers no model called {model}"),
        }
    }
}

impl std::error::Error for Refusal {}
