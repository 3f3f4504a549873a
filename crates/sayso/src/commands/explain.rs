//! `sayso explain`: what an utterance would lead to, and why.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use sayso_agents::{Open, Roster};
use sayso_core::agent::Report;
use sayso_core::explain::{Explanation, Lookups};
use sayso_core::input::Surroundings;
use sayso_core::protocol::MAX_UTTERANCE;
use sayso_core::room::Setup;
use sayso_core::specialist::Ranking;
use serde_json::json;

use crate::console::print;
use crate::disk::home::{Home, real_directory};
use crate::disk::settings::Settings;
use crate::disk::specialists::Matcher;
use crate::disk::store::Store;
use crate::host::{Dispatcher, default_agent};

const AGENT_PATIENCE: Duration = Duration::from_secs(20);

pub fn run(home: &Home, text: &str, json: bool) -> Result<()> {
    ensure!(!text.trim().is_empty(), "there is nothing to explain. Try: sayso explain \"review my last commit\"");
    ensure!(text.len() <= MAX_UTTERANCE, "the text is over {MAX_UTTERANCE} bytes, which no utterance may be");
    let Explanation { kind, specialist, candidates, phase, agent, model, effort, reasons } =
        explain(home, text.trim())?;
    if json {
        let candidates: Vec<_> =
            candidates.iter().map(|it| json!({ "name": it.name, "score": it.score, "reason": it.reason })).collect();
        let found = json!({
            "kind": kind, "specialist": specialist, "candidates": candidates, "phase": phase,
            "agent": agent, "model": model, "effort": effort, "reasons": reasons,
        });
        return Ok(print(found.to_string())?);
    }
    let rows =
        [("Specialist", specialist), ("Phase", phase), ("Agent", Some(agent)), ("Model", model), ("Effort", effort)];
    print(format!("{:12}{kind}", "Kind"))?;
    rows.iter().filter_map(|(name, value)| Some(format!("{name:12}{}", value.as_ref()?))).try_for_each(print)?;
    reasons.iter().try_for_each(|reason| print(format!("- {reason}")))?;
    Ok(candidates.iter().try_for_each(|it| print(format!("{:6.2}  {}: {}", it.score, it.name, it.reason)))?)
}

fn explain(home: &Home, text: &str) -> Result<Explanation> {
    let (settings, store, directory) = (Settings::load(home)?, Store::open(home)?, real_directory(None)?);
    let roster = settings.roster()?;
    let agents = roster.profiles(&directory);
    let projects = store.projects()?.into_iter().map(|project| project.name).collect();
    let own_room = store.rooms()?.into_iter().find(|room| room.is_own() && room.directory == directory);
    let sticky =
        own_room.map(|room| store.load_memory(room.id)).transpose()?.and_then(|memory| memory.main().sticky.clone());
    let setup = Setup {
        default_agent: default_agent(&settings, &agents),
        surroundings: Surroundings {
            agents,
            projects,
            voices: crate::outside::voices::names(&settings),
            ..Surroundings::default()
        },
        gate: settings.dispatch.gate,
        ..Setup::default()
    };

    let mut dispatcher = Dispatcher::open(home, &settings, &store, &directory)?;
    let news = dispatcher.news(true);
    let may_start = store.is_trusted(&directory)? || sayso_agents::project_hooks(&directory).is_empty();
    let matcher = dispatcher.matcher(&store)?;
    let mut lookups = Outside { agents: may_start.then_some(&roster), directory: &directory, matcher, trouble: None };
    let mut found = sayso_core::explain::explain(text, setup, sticky, news, &mut lookups);
    found.reasons.extend(lookups.trouble);
    found.reasons.extend(dispatcher.routing.problems());
    Ok(found)
}

struct Outside<'a> {
    /// Absent in a folder whose own agent settings are not trusted.
    agents: Option<&'a Roster>,
    directory: &'a Path,
    matcher: &'a mut Matcher,
    trouble: Option<String>,
}

impl Lookups for Outside<'_> {
    /// The agent is started to list its models, and given nothing to do.
    fn session(&mut self, agent: &str) -> Option<Report> {
        let roster = self.agents?;
        tokio::runtime::Builder::new_current_thread().enable_all().build().ok()?.block_on(async {
            let (sender, mut reports) = tokio::sync::mpsc::channel(8);
            let options = Open { directory: self.directory.to_owned(), ..Open::default() };
            let conversation = roster.open(agent, options, sender);
            let first = tokio::time::timeout(AGENT_PATIENCE, reports.recv()).await;
            drop(reports);
            conversation.close().await;
            first.ok().flatten()
        })
    }

    fn rank(&mut self, task: &str) -> Ranking {
        self.matcher.wait_until_warm();
        self.trouble = self.matcher.trouble().map(|trouble| format!("Matching by words alone: {trouble}"));
        self.matcher.rank(task)
    }
}
