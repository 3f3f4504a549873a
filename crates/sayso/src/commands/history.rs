//! `sayso history delete`.

use std::io::{ErrorKind, IsTerminal, stdin};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use sayso_checkpoints::Checkpoints;

use super::print;
use crate::cli::HistoryAction;
use crate::control::Lease;
use crate::home::{CONVERSATIONS, Home, LOG, real_directory};
use crate::store::Store;
use crate::terminal::prompt::confirm;

pub fn run(home: &Home, action: HistoryAction) -> Result<()> {
    let HistoryAction::Delete { room, all, yes } = action;
    let store = Store::open(home)?;
    let mut rooms = store.rooms()?;
    match &room {
        Some(key) => rooms.retain(|room| room.key == *key),
        None if all => {}
        None => real_directory(None).map(|here| rooms.retain(|room| room.directory == here))?,
    }
    ensure!(all || !rooms.is_empty(), "nothing is stored for {}", room.as_deref().unwrap_or("this directory"));
    // Held to the end, so that no sayso starts in a room that is about to go.
    let locks = rooms.iter().map(|room| {
        Lease::lock(home, room)?.with_context(|| format!("sayso is running in {}. End it first", room.key))
    });
    let _locks = locks.collect::<Result<Vec<_>>>()?;
    rooms.iter().try_for_each(|room| print(&room.key))?;
    if !yes {
        ensure!(stdin().is_terminal(), "nothing was deleted. Add --yes to delete the history of these rooms");
        ensure!(confirm("Delete their history and undo checkpoints for good?", false)?, "nothing was deleted");
    }

    for room in &rooms {
        Checkpoints::open(home.data(), &room.directory)?.map_or(Ok(()), |checkpoints| remove(checkpoints.folder()))?;
        remove(&home.conversations(room.id))?;
        store.delete_room(room.id)?;
        if store.rooms()?.iter().all(|other| other.directory != room.directory) {
            sayso_agents::stray_transcripts(&room.directory).iter().try_for_each(|file| remove(file))?;
        }
        store.delete_leftovers(Some(&room.directory))?;
    }
    if all {
        store.delete_leftovers(None)?;
        [sayso_checkpoints::FOLDER, CONVERSATIONS, LOG]
            .into_iter()
            .try_for_each(|name| remove(&home.data_file(name)?))?;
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
