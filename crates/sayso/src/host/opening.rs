//! Finds, takes and restores a room.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use sayso_core::agent::{ECHO, Profile};
use sayso_core::input::Surroundings;
use sayso_core::memory::{Memory, TaskId, TaskMemory};
use sayso_core::room::{Front, Opening, Project, Room, Setup, Workspace};
use sayso_core::time::Time;

use super::Resources;
use super::address::Address;
use super::audio::Names;
use super::checkpoints::Place;
use crate::disk::home::real_directory;
use crate::disk::settings::Settings;
use crate::disk::store::{RoomRecord, Store};
use crate::protocol::inbox::Sender;
use crate::protocol::socket::Lease;

pub struct Opened {
    pub room: Room,
    pub memory: Memory,
    pub last_seq: i64,
}

/// Where "switch to project" leads from `current`. A channel keeps its room, and takes it along.
pub fn address_of_project(store: &Store, name: &str, current: &Address) -> Result<Address> {
    let project = store.project_named(name)?.with_context(|| format!("project {name} has been removed"))?;
    let advice = || format!("project {name} has moved. Run: sayso project add {name} DIRECTORY");
    let directory = real_directory(Some(&project.directory)).with_context(advice)?;
    Ok(match current {
        Address::Directory(_) => Address::Directory(directory),
        Address::Channel { key, .. } => {
            Address::Channel { key: key.clone(), directory, project: Some(project.name), context: project.context }
        }
    })
}

pub fn lease(with: &mut Resources, address: &Address, messages: &Sender) -> Result<Lease> {
    let (home, store) = (&with.home, &mut with.store);
    match address {
        Address::Channel { key, directory, .. } => {
            let lease = Lease::take(home, store.channel_room(key, directory)?, messages.clone())?;
            let mut lease = lease.with_context(|| format!("another sayso is serving {key}. Stop that one first"))?;
            move_channel(store, &mut lease.room, directory).map(|()| lease)
        }
        Address::Directory(directory) => {
            let take_fresh =
                || Lease::take(home, store.fresh_room(directory)?, messages.clone())?.context("a new room is taken");
            if with.is_headless {
                return take_fresh();
            }
            let lease = Lease::take(home, store.own_room(directory)?, messages.clone())?.map_or_else(take_fresh, Ok)?;
            // No start resumes a second room, so what it left waiting comes to whichever opens next.
            for second in store.second_rooms_with_work(directory)? {
                if let Some(_ended) = Lease::lock(home, &second)? {
                    store.move_work(second.id, lease.room.id)?;
                    store.move_side_tasks(second.id, lease.room.id)?;
                }
            }
            Ok(lease)
        }
    }
}

pub fn checkpoint_place(with: &Resources, room: &RoomRecord) -> Place {
    Place {
        data: with.home.data().to_owned(),
        room: (!with.is_headless).then_some(room.id),
        directory: room.directory.clone(),
    }
}

/// Sessions and requests belong to the directory that they began in.
pub fn move_channel(store: &mut Store, room: &mut RoomRecord, directory: &Path) -> Result<()> {
    if room.directory != directory {
        if store.load_memory(room.id)?.tasks.len() > 1 {
            store.move_side_tasks(room.id, store.fresh_room(&room.directory)?.id)?;
        }
        forget(store, room)?;
        store.move_room(room.id, directory)?;
        directory.clone_into(&mut room.directory);
    }
    Ok(())
}

/// No id is given out again, so that an old button cannot hit new work. Side tasks stay, for their worktrees hold work.
pub fn forget(store: &mut Store, room: &RoomRecord) -> Result<()> {
    let old = store.load_memory(room.id)?;
    let mut new = old.clone();
    new.tasks.insert(TaskId::MAIN, TaskMemory::default());
    store.save_memory(room.id, &new, &old)
}

/// How a host came to open a room.
pub struct Arrival<'a> {
    pub address: &'a Address,
    /// The project that the user asked for.
    pub switched_to: Option<&'a str>,
    /// How many rooms the host has opened before.
    pub serial: u64,
    pub now: Time,
}

pub fn open(with: &mut Resources, record: &RoomRecord, arrival: Arrival) -> Result<Opened> {
    let (store, directory) = (&with.store, record.directory.clone());
    crate::disk::credentials::withhold_of_project(&directory);
    let project = match arrival.switched_to {
        Some(name) => store.project_named(name)?,
        None => store.project_around(&directory)?,
    };
    let (mut name, mut context) = project.map(|project| (Some(project.name), project.context)).unwrap_or_default();
    if let Address::Channel { project, context: own, .. } = arrival.address {
        (name, context) = (project.clone().or(name), own.clone().or(context));
    }
    let is_second = matches!(arrival.address, Address::Directory(_)) && !record.is_own() && !with.is_headless;
    let memory = store.load_memory(record.id)?;
    let last_seq = store.last_seq(record.id)?;
    let spellings = store.spellings(&directory)?;
    let surroundings = surroundings(with, &directory)?;
    let hooks = if surroundings.trusted { Vec::new() } else { sayso_agents::project_hooks(&directory) };
    let untrusted =
        hooks.iter().map(|file| file.strip_prefix(&directory).unwrap_or(file).display().to_string()).collect();

    let settings = &with.settings;
    let default_agent = default_agent(settings, &surroundings.agents);
    let no_agent = settings.agent.is_none() && default_agent == ECHO;
    let switched = arrival.switched_to.is_some();
    let opening = Opening { switched, is_second, no_agent, wanted_audio: with.wanted_audio };
    with.journal.continue_from(last_seq);
    let installed = surroundings.agents.iter().filter(|agent| agent.installed && agent.name != ECHO);
    let missing = surroundings.agents.iter().filter(|agent| !agent.installed);
    let names = installed.chain(missing).map(|agent| agent.label.clone()).chain(surroundings.projects.clone());
    let own = [&settings.speech.wake_words[..], &settings.speech.vocabulary, &spellings].concat();
    with.audio.enter(Names { directory: directory.clone(), agents_and_projects: names.collect(), own });
    let attended = Front::Attended { hears: with.audio.hears(), speaks: with.audio.speaks() };
    let disk = Arc::new(super::undoable::of_project(&with.home, &directory));
    let setup = Setup {
        project: Project { name, context },
        workspace: Workspace { directory, untrusted, disk: Some(disk) },
        surroundings,
        default_agent,
        front: if with.is_headless { Front::Headless } else { attended },
        gate: settings.dispatch.gate,
        language: settings.language.fixed(),
        speed: settings.speech.speed,
        pronunciations: settings.pronunciations(),
        services: super::outside::services(with),
        wake_words: settings.speech.wake_words.clone(),
        doze_after: settings.timeouts.doze.limit(),
        interruption_cancels: settings.speech.interruption_cancels,
        chat_timeout: settings.timeouts.chat.limit(),
        task_timeout: settings.timeouts.task.limit(),
        retire_after: settings.timeouts.idle_agent.limit(),
        first_id: arrival.serial << 32,
        opening,
    };
    Ok(Opened { room: Room::new(setup, memory.clone(), arrival.now), memory, last_seq })
}

pub fn surroundings(with: &Resources, directory: &Path) -> Result<Surroundings> {
    Ok(Surroundings {
        agents: with.roster.profiles(directory),
        projects: with.store.projects()?.into_iter().map(|project| project.name).collect(),
        voices: crate::outside::voices::names(&with.settings),
        rules: with.store.rules(directory)?,
        trusted: with.store.is_trusted(directory)?,
    })
}

/// The user's choice, or else the first agent that is installed. The sound check comes last, and always is.
pub fn default_agent(settings: &Settings, agents: &[Profile]) -> String {
    let first_installed = agents.iter().find(|agent| agent.installed).map_or(ECHO, |agent| &agent.name);
    settings.agent.as_deref().unwrap_or(first_installed).to_owned()
}
