//! `sayso tasks`.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use sayso_checkpoints::Checkpoints;
use sayso_core::memory::TaskId;
use sayso_core::side::{SideMemory, TaskState, Worktree};
use sayso_workspace::{Listed, State, Tree, Trees};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::console::print;
use crate::disk::home::Home;
use crate::disk::store::Store;
use crate::protocol::socket;

const NAME_COLUMNS: usize = 14;

#[derive(Serialize)]
struct Listing {
    tasks: Vec<Task>,
    /// What is on disk and is no room's task.
    kept: Vec<Kept>,
    /// Of both together.
    bytes: u64,
}

#[derive(Serialize)]
struct Task {
    id: TaskId,
    name: String,
    state: &'static str,
    directory: Option<String>,
    branch: Option<String>,
    room: String,
    request: String,
    bytes: u64,
}

#[derive(Serialize)]
struct Kept {
    key: String,
    name: String,
    state: &'static str,
    project: String,
    bytes: u64,
}

pub fn run(home: &Home, json: bool, restore: Option<&str>, forget: Option<&str>) -> Result<()> {
    let store = Store::open(home)?;
    let listing = gather(home, &store)?;
    match (restore, forget) {
        (Some(key), _) => {
            let (mut tree, kept) = open(home, &listing, key)?;
            if !matches!(tree.state(), State::Present) {
                tree.restore()?;
            }
            let (directory, branch) = (tree.directory().to_owned(), tree.branch().to_owned());
            let news = format!(
                "It is back in {}, and is offered when sayso next starts in {}.",
                directory.display(),
                kept.project
            );
            let worktree = Some(Worktree { key: key.to_owned(), directory, branch });
            let side =
                SideMemory { name: kept.name.clone(), title: kept.name.clone(), state: TaskState::Done, worktree };
            store.leave_side_task(Path::new(&kept.project), side)?;
            print(news)?;
        }
        (_, Some(key)) => {
            let (tree, _) = open(home, &listing, key)?;
            let is_snapshot = matches!(tree.state(), State::Landed | State::Discarded);
            ensure!(
                is_snapshot,
                "{key} has not been landed or discarded. Take it up with: sayso tasks --restore {key}"
            );
            tree.forget()?;
            print("Deleted.")?;
        }
        _ if json => print(serde_json::to_string(&listing)?)?,
        _ => print(describe(&listing))?,
    }
    Ok(())
}

fn open<'a>(home: &Home, listing: &'a Listing, key: &str) -> Result<(Tree, &'a Kept)> {
    let kept = listing.kept.iter().find(|kept| kept.key == key);
    let kept = kept.with_context(|| format!("nothing is kept as {key:?}. Run sayso tasks to see what is"))?;
    let main = Checkpoints::open(home.data(), Path::new(&kept.project))?;
    let main = main.with_context(|| format!("{} is no longer a git repository", kept.project))?;
    let environment = home.environment().iter().map(|(name, value)| (name.clone(), value.clone()));
    Ok((Trees::new(home.data(), Arc::new(main), environment.collect()).get(key)?, kept))
}

fn gather(home: &Home, store: &Store) -> Result<Listing> {
    let mut on_disk = sayso_workspace::list(home.data());
    let (bytes, mut tasks) = (on_disk.iter().map(|tree| tree.bytes).sum(), Vec::new());
    for room in store.rooms()? {
        let memory = store.load_memory(room.id)?;
        let is_running = memory.tasks.len() > 1 && socket::is_held(home, &room)?;
        for (id, side) in memory.tasks.into_iter().filter_map(|(id, task)| Some((id, task.side?))) {
            let is_its = |tree: &mut Listed| side.worktree.as_ref().is_some_and(|worktree| worktree.key == tree.id);
            let bytes = on_disk.extract_if(.., is_its).map(|tree| tree.bytes).sum();
            let state = if side.state.is_active() && !is_running { "interrupted" } else { side.state.name() };
            let (summary, room) = (side.summary(id), room.key.clone());
            let (name, directory, branch) = (summary.name, summary.directory, summary.branch);
            tasks.push(Task { id, name, state, directory, branch, room, request: side.title, bytes });
        }
    }
    let kept = on_disk.into_iter().map(|Listed { id, name, project, state, bytes, .. }| {
        let state = match state {
            State::Landed => "landed",
            State::Discarded => "discarded",
            State::Present | State::Vanished => "unclaimed",
        };
        Kept { key: id, name, state, project: project.display().to_string(), bytes }
    });
    Ok(Listing { tasks, kept: kept.collect(), bytes })
}

fn describe(Listing { tasks, kept, bytes }: &Listing) -> String {
    let mut lines = Vec::new();
    if tasks.is_empty() {
        lines.push("No side tasks. Start one by saying \"meanwhile…\" or typing /task.".to_owned());
    }
    for of_room in tasks.chunk_by(|one, next| one.room == next.room) {
        lines.push(of_room[0].room.clone());
        for Task { name, state, directory, request, bytes, .. } in of_room {
            lines.push(format!("  {} {state:<12}{:>9}  {request}", padded(name), size(*bytes)));
            lines.extend(directory.iter().map(|directory| format!("  {} {directory}", padded(""))));
        }
    }
    if !kept.is_empty() {
        lines.push("Kept, for sayso tasks --restore KEY or --forget KEY".to_owned());
    }
    for Kept { key, state, project, bytes, .. } in kept {
        lines.push(format!("  {} {state:<12}{:>9}  {project}", padded(key), size(*bytes)));
    }
    lines.push(format!("Disk used: {}", size(*bytes)));
    lines.join("\n")
}

/// A Korean letter takes two columns.
fn padded(name: &str) -> String {
    format!("{name}{}", " ".repeat(NAME_COLUMNS.saturating_sub(name.width())))
}

fn size(bytes: u64) -> String {
    match bytes {
        0..1_000_000 => format!("{} kB", bytes.div_ceil(1_000)),
        1_000_000..1_000_000_000 => format!("{:.1} MB", bytes as f64 / 1e6),
        _ => format!("{:.1} GB", bytes as f64 / 1e9),
    }
}
