//! `sayso history delete`.

use std::io::{ErrorKind, IsTerminal, stdin};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use sayso_checkpoints::Owners;

use crate::commands::cli::HistoryAction;
use crate::console::print;
use crate::disk::home::{CONVERSATIONS, Home, LOG, real_directory};
use crate::disk::store::Store;
use crate::front::terminal::prompt::confirm;
use crate::protocol::socket::Lease;

pub fn run(home: &Home, action: HistoryAction) -> Result<()> {
    let HistoryAction::Delete { room, all, yes } = action;
    let store = Store::open(home)?;
    let mut rooms = store.rooms()?;
    // What `sayso ask` leaves has no room, and goes with its directory.
    let directory = match &room {
        Some(key) => {
            rooms.retain(|room| room.key == *key);
            rooms.iter().find(|room| room.is_own()).map(|room| room.directory.clone())
        }
        None if all => None,
        None => {
            let here = real_directory(None)?;
            rooms.retain(|room| room.directory == here);
            Some(here)
        }
    };
    let ids: Vec<_> = rooms.iter().map(|room| room.id).collect();
    let owners = Owners { rooms: &ids, directory: directory.as_deref() };
    let is_stored = all || !rooms.is_empty() || owners.have_any(home.data());
    ensure!(is_stored, "nothing is stored for {}", room.as_deref().unwrap_or("this directory"));
    // Held to the end, so that no sayso starts in a room that is about to go.
    let locks = rooms.iter().map(|room| {
        Lease::lock(home, room)?.with_context(|| format!("sayso is running in {}. End it first", room.key))
    });
    let _locks = locks.collect::<Result<Vec<_>>>()?;
    for room in &rooms {
        let has_side_tasks = store.load_memory(room.id)?.tasks.len() > 1;
        ensure!(!has_side_tasks, "{} has side tasks, which sayso tasks lists. Land or discard them first", room.key);
    }
    rooms.iter().try_for_each(|room| print(&room.key))?;
    if !yes {
        ensure!(stdin().is_terminal(), "nothing was deleted. Add --yes to delete the history of these rooms");
        ensure!(confirm("Delete their history and undo checkpoints for good?", false)?, "nothing was deleted");
    }

    if all {
        for name in [sayso_checkpoints::FOLDER, CONVERSATIONS, LOG] {
            remove(&home.data_file(name)?)?;
        }
    }
    // A task's tree has its checkpoints beside it, which `all` has not reached.
    sayso_checkpoints::forget(home.data(), &owners)?;
    for room in &rooms {
        remove(&home.conversations(room.id))?;
        store.delete_room(room.id)?;
        if store.rooms()?.iter().all(|other| other.directory != room.directory) {
            sayso_agents::stray_transcripts(&room.directory).iter().try_for_each(|file| remove(file))?;
        }
    }
    if all || directory.is_some() {
        store.delete_leftovers(directory.as_deref())?;
    }
    store.scrub()?;
    Ok(print("Deleted. The agents keep their own transcripts, in their own folders.")?)
}

fn remove(path: &Path) -> Result<()> {
    match if path.is_dir() { std::fs::remove_dir_all(path) } else { std::fs::remove_file(path) } {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.with_context(|| format!("cannot delete {}", path.display())),
    }
}
