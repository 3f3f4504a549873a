//! What the page shows beside the conversation, read from the store and the settings. The page changes none of it
//! except by the room's own commands.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::disk::routing::RoutingFile;
use crate::disk::store::Timing;
use crate::hub::{Hub, RoomHandle};

const TURNS_CHARTED: usize = 20;

/// Blocks.
pub fn read(hub: &Hub, room: &RoomHandle) -> Result<Value> {
    let view = room.view();
    let stored = || {
        let store = hub.store();
        anyhow::Ok((store.load_memory(view.room.id)?.main().plan.clone(), store.projects()?, store.timings()?))
    };
    let (plan, projects, timings) = stored().context("cannot read the store")?;
    let plan = plan.map(|plan| {
        let steps = plan.steps.iter().map(|step| json!({ "number": step.number, "text": step.text }));
        json!({ "reading": plan.reading, "steps": steps.collect::<Vec<_>>() })
    });
    let profiles = hub.settings().roster()?.profiles(&view.room.directory);
    let agents = profiles.iter().map(|it| json!({ "name": it.name, "label": it.label, "installed": it.installed }));
    let rooms = hub.rooms().into_iter().map(|room| json!({ "id": room.id(), "key": room.view().room.key }));
    let routing = RoutingFile::open(hub.home(), hub.settings(), &view.room.directory);
    let stages = |timing: &Timing| [timing.end_of_turn, timing.dispatch, timing.agent, timing.voice];
    Ok(json!({
        "directory": view.room.directory,
        "agents": agents.collect::<Vec<_>>(),
        "projects": projects.iter().map(|project| &project.name).collect::<Vec<_>>(),
        "rooms": rooms.collect::<Vec<_>>(),
        "plan": plan,
        "routing": routing.table().overview(&view.status.menu.agent),
        "routing_problems": routing.problems(),
        "latency": timings[timings.len().saturating_sub(TURNS_CHARTED)..].iter().map(stages).collect::<Vec<_>>(),
    }))
}
