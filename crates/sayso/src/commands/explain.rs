//! `sayso explain`: what an utterance would lead to, and why.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use sayso_agents::{Open, Resume, Roster};
use sayso_core::agent::{Model, Report};
use sayso_core::dispatch::{Assignment, Gate, PLANNING_PHASE, proposal};
use sayso_core::grammar::{self, Cast, Command, Dispatch, Names, UtteranceKind};
use sayso_core::routing::{Want, resolve};
use sayso_core::specialist::Fit;
use serde::Serialize;

use super::print;
use crate::front::MAX_UTTERANCE;
use crate::home::{Home, real_directory};
use crate::host::{Dispatcher, default_agent};
use crate::settings::Settings;
use crate::store::Store;

const AGENT_PATIENCE: Duration = Duration::from_secs(20);

#[derive(Default, Serialize)]
struct Explanation {
    kind: &'static str,
    specialist: Option<String>,
    candidates: Vec<Candidate>,
    phase: Option<String>,
    agent: String,
    model: Option<String>,
    effort: Option<String>,
    reasons: Vec<String>,
}

#[derive(Serialize)]
struct Candidate {
    name: String,
    score: f32,
    reason: String,
}

pub fn run(home: &Home, text: &str, json: bool) -> Result<()> {
    ensure!(!text.trim().is_empty(), "there is nothing to explain. Try: sayso explain \"review my last commit\"");
    ensure!(text.len() <= MAX_UTTERANCE, "the text is over {MAX_UTTERANCE} bytes, which no utterance may be");
    let found = explain(home, text.trim())?;
    if json {
        return Ok(print(serde_json::to_string(&found)?)?);
    }
    let Explanation { kind, specialist, phase, agent, model, effort, .. } = &found;
    let rows = [
        ("Specialist", specialist),
        ("Phase", phase),
        ("Agent", &Some(agent.clone())),
        ("Model", model),
        ("Effort", effort),
    ];
    print(format!("{:12}{kind}", "Kind"))?;
    rows.iter().filter_map(|(name, value)| Some(format!("{name:12}{}", value.as_ref()?))).try_for_each(print)?;
    found.reasons.iter().try_for_each(|reason| print(format!("- {reason}")))?;
    Ok(found.candidates.iter().try_for_each(|it| print(format!("{:6.2}  {}: {}", it.score, it.name, it.reason)))?)
}

fn explain(home: &Home, text: &str) -> Result<Explanation> {
    let (settings, store, directory) = (Settings::load(home)?, Store::open(home)?, real_directory(None)?);
    let roster = settings.roster()?;
    let agents = roster.profiles(&directory);
    let projects: Vec<_> = store.projects()?.into_iter().map(|project| project.name).collect();
    let own_room = store.rooms()?.into_iter().find(|room| room.is_own() && room.directory == directory);
    let sticky = own_room.map(|room| store.load_memory(room.id)).transpose()?.and_then(|memory| memory.sticky);
    let mut found =
        Explanation { agent: sticky.unwrap_or_else(|| default_agent(&settings, &agents)), ..Default::default() };
    let as_command =
        |found: Explanation, reason: String| Ok(Explanation { kind: "command", reasons: vec![reason], ..found });

    let (mut words, mut assignment) = (text.to_owned(), Assignment::default());
    let voices = crate::voices::names(&settings);
    while let Some(command) = grammar::command(&words, &Names { agents: &agents, projects: &projects, voices: &voices })
    {
        match command {
            Command::Ask { agent, request } | Command::Switch { agent, request: Some(request) } => {
                found.reasons.push(format!("You named the agent {agent}."));
                (found.agent, words) = (agent, request);
            }
            Command::Plan { request: Some(request) } => {
                (assignment.phase, words) = (Some(PLANNING_PHASE.into()), request)
            }
            command => return as_command(found, format!("The whole utterance is the command {command:?}.")),
        }
    }

    let mut dispatcher = Dispatcher::open(home, &settings, &store, &directory)?;
    let (table, specialists) = (dispatcher.routing.table().clone(), dispatcher.roster.clone());
    let may_start = store.is_trusted(&directory)? || sayso_agents::project_hooks(&directory).is_empty();
    let (own_model, offered) =
        if may_start { models_of(&roster, &found.agent, &directory)? } else { Default::default() };
    let models = offered.iter().flat_map(|model| [&model.id, &model.name]).chain(table.forbidden_models());
    let cast =
        Cast { specialists: &specialists, phases: &table.phases(), models: &models.cloned().collect::<Vec<_>>() };
    if let Some(
        command
        @ (Dispatch::Reassign { .. } | Dispatch::Which { .. } | Dispatch::Route(_) | Dispatch::CreateSpecialist),
    ) = grammar::dispatch(&words, &cast)
    {
        return as_command(found, format!("The whole utterance is the command {command:?}."));
    }
    let words = assignment.read(&words, &cast);
    if assignment == Assignment::default() && grammar::kind_of(&words, false) != UtteranceKind::Task {
        found.reasons.push("It is small talk, which gets no specialist.".into());
        return Ok(Explanation { kind: "chat", ..found });
    }

    let matcher = dispatcher.matcher(&store)?;
    matcher.wait_until_warm();
    found.reasons.extend(matcher.trouble().map(|trouble| format!("Matching by words alone: {trouble}")));
    let ranking = matcher.rank(&words);
    let gate = settings.dispatch.gate;
    found.reasons.push(match (&assignment.role, &assignment.phase, ranking.fit) {
        (Some(role), ..) => format!("You named the {role}."),
        (_, Some(phase), _) => format!("You declared the phase {phase}."),
        (.., Fit::Clear) => "One specialist has a wide lead.".into(),
        (.., Fit::Narrow) if gate == Gate::Learn => "The lead is narrow, so it goes to the general developer.".into(),
        (.., Fit::Narrow) => "The lead is narrow.".into(),
        (.., Fit::None) => "No specialist fits.".into(),
    });
    if assignment.role.is_none() && assignment.phase.is_none() {
        assignment.role = proposal(&ranking, gate);
        found.reasons.extend(
            (gate == Gate::Off).then(|| "The gate is off, so this applies only if you name the specialist.".into()),
        );
    }
    found.phase = assignment.phase_in(&table, &specialists);
    let want = Want {
        agent: &found.agent,
        offered: &offered,
        own_model: own_model.as_deref(),
        named_model: assignment.model.as_deref(),
        named_effort: assignment.effort.as_deref(),
        phase: found.phase.as_deref(),
        down: &[],
        work: Default::default(),
    };
    match resolve(&table, &want) {
        Ok(route) => {
            (found.model, found.effort) = (route.model.map(|model| model.id), route.effort);
            found.reasons.extend(route.reasons);
        }
        Err(refusal) => found.reasons.push(format!("It would be refused: {refusal}.")),
    }
    found.reasons.extend(dispatcher.routing.problems());
    let candidates =
        ranking.candidates.into_iter().map(|it| Candidate { name: it.name, score: it.score, reason: it.reason });
    Ok(Explanation {
        kind: "task",
        specialist: assignment.role.map(|role| role.name),
        candidates: candidates.collect(),
        ..found
    })
}

/// The agent's own model and those that it offers. It is started to find out, and given nothing to do.
fn models_of(roster: &Roster, agent: &str, directory: &Path) -> Result<(Option<String>, Vec<Model>)> {
    Ok(tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let (sender, mut reports) = tokio::sync::mpsc::channel(8);
        let options = Open {
            directory: directory.to_owned(),
            instructions: String::new(),
            resume: Resume::Fresh,
            mcp_servers: Vec::new(),
        };
        let conversation = roster.open(agent, options, sender);
        let first = tokio::time::timeout(AGENT_PATIENCE, reports.recv()).await;
        drop(reports);
        conversation.close().await;
        match first {
            Ok(Some(Report::Session { own_model, models, .. })) => (own_model, models),
            _ => Default::default(),
        }
    }))
}
