//! `sayso status`.

use std::collections::BTreeMap;

use anyhow::Result;
use sayso_core::event::{Activity, Microphone, Status};
use sayso_core::memory::Request;
use sayso_core::protocol::Running;
use serde::Serialize;

use crate::console::{print, warn};
use crate::disk::home::Home;
use crate::disk::settings::Settings;
use crate::disk::store::Store;
use crate::host::default_agent;
use crate::protocol::socket;

#[derive(Serialize)]
struct RoomStatus {
    room: String,
    directory: String,
    project: Option<String>,
    /// Where the next request goes.
    agent: String,
    /// Whether the user switched to that agent.
    sticky: bool,
    running: Option<Running>,
    unfinished: Option<String>,
    queue: Vec<String>,
    plan_steps: Option<usize>,
    /// For each agent, the command that continues the conversation in its own terminal.
    resume: BTreeMap<String, String>,
}

pub fn run(home: &Home, json: bool) -> Result<()> {
    if json {
        return Ok(print(as_json(home)?)?);
    }
    let rooms = gather(home)?;
    if rooms.is_empty() {
        print("No rooms yet. Start one by running sayso in a project's folder.")?;
    }
    Ok(rooms.iter().try_for_each(|room| print(describe(room)))?)
}

pub fn as_json(home: &Home) -> Result<String> {
    Ok(serde_json::json!({ "rooms": gather(home)? }).to_string())
}

fn gather(home: &Home) -> Result<Vec<RoomStatus>> {
    let (settings, store) = (Settings::load(home)?, Store::open(home)?);
    let roster = settings.roster()?;
    let mut rooms = Vec::new();
    for room in store.rooms()? {
        let running = socket::status(home, &room).unwrap_or_else(|error| {
            warn(format!("sayso: {error}"));
            None
        });
        let memory = store.load_memory(room.id)?;
        let memory = memory.main();
        // A room that is never resumed matters only while it runs, or if it was left with something to do.
        let has_work = !memory.unfinished.is_empty() || !memory.queue.is_empty() || memory.plan.is_some();
        if !room.is_own() && running.is_none() && !has_work {
            continue;
        }
        let resume =
            |(agent, session): (&String, &String)| Some((agent.clone(), roster.native_resume_command(agent, session)?));
        rooms.push(RoomStatus {
            project: store.project_around(&room.directory)?.map(|project| project.name),
            agent: memory.sticky.clone().unwrap_or_else(|| default_agent(&settings, &roster.profiles(&room.directory))),
            sticky: memory.sticky.is_some(),
            unfinished: memory.unfinished.first().map(Request::brief),
            queue: memory.unfinished.iter().skip(1).chain(&memory.queue).map(Request::brief).collect(),
            plan_steps: memory.plan.as_ref().map(|plan| plan.steps.len()),
            resume: memory.sessions.iter().filter_map(resume).collect(),
            directory: room.directory.display().to_string(),
            room: room.key,
            running,
        });
    }
    rooms.sort_by_key(|room| room.running.is_none());
    Ok(rooms)
}

fn describe(room: &RoomStatus) -> String {
    let mut rows = Vec::new();
    rows.extend(room.project.clone().map(|project| ("Project", project)));
    rows.push(("Route", format!("{} ({})", room.agent, if room.sticky { "switched to" } else { "default" })));
    rows.push(("State", room.running.as_ref().map_or("not running".to_owned(), state)));
    match room.running.as_ref().and_then(|running| Some((&running.status.agent, running.request.as_ref()?))) {
        Some((agent, request)) => rows.push(("Working", format!("{agent}: {request}"))),
        None => rows.extend(room.unfinished.clone().map(|request| ("Unfinished", request))),
    }
    if let Some(Running { status, .. }) = &room.running {
        rows.extend(status.tasks.iter().map(|task| ("Side task", format!("{}: {}", task.name, task.state))));
        rows.extend(status.sub_agents.iter().map(|name| ("Sub-agent", name.clone())));
        rows.extend(status.background.iter().map(|command| ("Background", command.clone())));
    }
    rows.extend(room.queue.iter().map(|request| ("Queued", request.clone())));
    rows.extend(room.plan_steps.map(|steps| ("Plan", format!("waiting for approval (steps: {steps})"))));
    rows.extend(room.resume.values().map(|command| ("Resume", command.clone())));
    rows.into_iter().fold(room.room.clone(), |text, (name, value)| format!("{text}\n  {name:<11}{value}"))
}

fn state(running: &Running) -> String {
    let Status { tasks, main_state, .. } = &running.status;
    let is_another_working = main_state.is_some() || tasks.iter().any(|task| task.state.is_active());
    let activity = match running.status.activity {
        Activity::Listening if is_another_working => "working",
        Activity::Listening => "idle",
        Activity::Hearing => "hearing you",
        Activity::Thinking => "thinking",
        Activity::Speaking => "speaking",
        Activity::Asking => "waiting for your answer",
    };
    let microphone = match running.status.microphone {
        Microphone::Absent | Microphone::Open => "",
        Microphone::Dozing => ", dozing",
        Microphone::Muted => ", muted",
    };
    format!("running as process {}: {activity}{microphone}", running.pid)
}
