//! Finds, takes and restores the room for a directory.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sayso_core::agent::{ECHO, Profile};
use sayso_core::input::Surroundings;
use sayso_core::memory::Memory;
use sayso_core::room::{Front, Opening, Project, Room, Setup};
use sayso_core::time::Time;
use tokio::sync::mpsc;

use super::Resources;
use crate::control::{Call, Lease};
use crate::home::real_directory;
use crate::settings::Settings;

pub enum Place {
    Directory(PathBuf),
    Project(String),
}

pub struct Opened {
    pub lease: Lease,
    pub room: Room,
    pub memory: Memory,
}

/// `serial` counts the rooms that this process has opened before.
pub fn open(with: &mut Resources, place: Place, calls: &mpsc::Sender<Call>, serial: u64, now: Time) -> Result<Opened> {
    let store = &with.store;
    let switched = matches!(place, Place::Project(_));
    let (directory, project) = match place {
        Place::Directory(directory) => (directory.clone(), store.project_around(&directory)?),
        Place::Project(name) => {
            let project = store.project_named(&name)?.with_context(|| format!("project {name} has been removed"))?;
            let advice = || format!("project {name} has moved. Run: sayso project add {name} DIRECTORY");
            (real_directory(Some(&project.directory)).with_context(advice)?, Some(project))
        }
    };
    let own = match with.front {
        Front::Headless => None,
        Front::Attended { .. } => Lease::take(&with.home, store.own_room(&directory)?, calls.clone())?,
    };
    let is_second = own.is_none() && with.front != Front::Headless;
    let lease = match own {
        Some(lease) => lease,
        None => {
            Lease::take(&with.home, store.fresh_room(&directory)?, calls.clone())?.context("a new room is taken")?
        }
    };
    let memory = store.load_memory(lease.room.id)?;
    let last_seq = store.last_seq(lease.room.id)?;
    let spellings = store.spellings(&directory)?;
    let surroundings = surroundings(with, &directory)?;
    let hooks = if surroundings.trusted { Vec::new() } else { sayso_agents::project_hooks(&directory) };
    let untrusted =
        hooks.iter().map(|file| file.strip_prefix(&directory).unwrap_or(file).display().to_string()).collect();

    let settings = &with.settings;
    let default_agent = default_agent(settings, &surroundings.agents);
    let no_agent = settings.agent.is_none() && default_agent == ECHO;
    let opening = Opening { switched, is_second, no_agent, wanted_audio: with.wanted_audio };
    with.journal.continue_from(last_seq);
    if let Some(audio) = &mut with.audio {
        let installed = surroundings.agents.iter().filter(|agent| agent.installed && agent.name != ECHO);
        let missing = surroundings.agents.iter().filter(|agent| !agent.installed);
        let names = installed.chain(missing).map(|agent| agent.label.clone()).chain(surroundings.projects.clone());
        let own = [&settings.speech.wake_words[..], &settings.speech.vocabulary, &spellings].concat();
        audio.enter(&directory, names.collect(), own);
    }
    let (name, context) = project.map(|project| (Some(project.name), project.context)).unwrap_or_default();
    let setup = Setup {
        project: Project { directory, name, context, untrusted },
        surroundings,
        default_agent,
        front: with.front,
        gate: settings.dispatch.gate,
        language: settings.language.fixed(),
        speed: settings.speech.speed,
        wake_words: settings.speech.wake_words.clone(),
        doze_after: settings.timeouts.doze.limit(),
        interruption_cancels: settings.speech.interruption_cancels,
        chat_timeout: settings.timeouts.chat.limit(),
        task_timeout: settings.timeouts.task.limit(),
        retire_after: settings.timeouts.idle_agent.limit(),
        first_id: serial << 32,
        opening,
    };
    Ok(Opened { lease, room: Room::new(setup, memory.clone(), now), memory })
}

pub fn surroundings(with: &Resources, directory: &Path) -> Result<Surroundings> {
    Ok(Surroundings {
        agents: with.roster.profiles(directory),
        projects: with.store.projects()?.into_iter().map(|project| project.name).collect(),
        rules: with.store.rules(directory)?,
        trusted: with.store.is_trusted(directory)?,
    })
}

/// The user's choice, or else the first agent that is installed. The sound check comes last, and always is.
pub fn default_agent(settings: &Settings, agents: &[Profile]) -> String {
    let first_installed = agents.iter().find(|agent| agent.installed).map_or(ECHO, |agent| &agent.name);
    settings.agent.as_deref().unwrap_or(first_installed).to_owned()
}
