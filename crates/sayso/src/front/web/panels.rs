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
    let timings = hub.store().timings().context("cannot read the store")?;
    let profiles = hub.settings().roster()?.profiles(&view.room.directory);
    let agents = profiles.iter().map(|it| json!({ "name": it.name, "label": it.label, "installed": it.installed }));
    let routing = RoutingFile::open(hub.home(), hub.settings(), &view.room.directory);
    let stages = |timing: &Timing| [timing.end_of_turn, timing.dispatch, timing.agent, timing.voice];
    Ok(json!({
        "directory": view.room.directory,
        "agents": agents.collect::<Vec<_>>(),
        "routing": routing.table().overview(&view.status.menu.agent),
        "routing_problems": routing.problems(),
        "latency": timings[timings.len().saturating_sub(TURNS_CHARTED)..].iter().map(stages).collect::<Vec<_>>(),
    }))
}
