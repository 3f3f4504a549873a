//! Claude's sub-agents, background commands and timers, and which request each belongs to.

use std::collections::VecDeque;

use sayso_core::agent::{BackgroundCommand, TurnId};
use serde_json::Value;

use crate::driver::{items, text};

/// How many of Claude's tasks are remembered.
const TASK_LIMIT: usize = 256;
/// The kinds in which a model works in our tree.
const SUB_AGENTS: [&str; 2] = ["local_agent", "local_workflow"];

pub(super) struct Tasks {
    /// The request that whatever starts now belongs to.
    pub current: TurnId,
    /// The request that Claude has most recently had news of.
    pub news_for: TurnId,
    known: VecDeque<Task>,
    timers: Vec<Timer>,
}

struct Task {
    id: String,
    owner: TurnId,
    is_sub_agent: bool,
    /// A sub-agent's name, or the command.
    name: String,
    place: Place,
}

#[derive(PartialEq, Eq)]
enum Place {
    Foreground,
    Background,
    Ended,
}

/// A prompt that Claude has set to be sent to itself. It has no request to cancel one, so an ended one is blocked.
struct Timer {
    prompt: String,
    owner: TurnId,
    is_ended: bool,
}

impl Tasks {
    pub fn new() -> Self {
        Self { current: TurnId(0), news_for: TurnId(0), known: VecDeque::new(), timers: Vec::new() }
    }

    /// `live` is the whole set, so one whose end was never announced cannot hold a turn open.
    pub fn set_background(&mut self, live: &Value) {
        let live: Vec<_> = items(live).iter().filter(|task| task["ambient"] != true).collect();
        for task in self.known.iter_mut().filter(|task| task.place == Place::Background) {
            task.place = Place::Ended;
        }
        for task in live {
            self.entry(task).place = Place::Background;
        }
    }

    /// `command` is that of the tool call which started it.
    pub fn started(&mut self, message: &Value, command: Option<&str>) {
        let task = self.entry(message);
        if task.place == Place::Ended && message["is_backgrounded"] == false {
            task.place = Place::Foreground;
        }
        if let Some(command) = command {
            command.clone_into(&mut task.name);
        }
        // A monitor brings news without ending.
        self.news_for = task.owner;
    }

    /// Returns whose it was.
    pub fn ended(&mut self, id: &Value) -> Option<TurnId> {
        let task = self.known.iter_mut().find(|task| *id == task.id)?;
        task.place = Place::Ended;
        self.news_for = task.owner;
        Some(task.owner)
    }

    /// A sub-agent that is resumed works for the request that resumed it.
    fn entry(&mut self, fields: &Value) -> &mut Task {
        let id = text(&fields["task_id"]);
        let index = self.known.iter().position(|task| task.id == id).unwrap_or_else(|| {
            self.known.truncate(TASK_LIMIT - 1);
            let is_sub_agent = SUB_AGENTS.contains(&text(&fields["task_type"]));
            let name = fields["workflow_name"].as_str().unwrap_or(text(&fields["description"])).to_owned();
            self.known.push_front(Task {
                id: id.to_owned(),
                owner: self.current,
                is_sub_agent,
                name,
                place: Place::Ended,
            });
            0
        });
        let task = &mut self.known[index];
        if task.is_sub_agent {
            task.owner = self.current;
        }
        task
    }

    /// Nothing is in the foreground once Claude has given its result.
    pub fn end_foreground(&mut self) {
        for task in self.known.iter_mut().filter(|task| task.place == Place::Foreground) {
            task.place = Place::Ended;
        }
    }

    pub fn sub_agents(&self) -> Vec<String> {
        let working = self.known.iter().rev().filter(|task| task.is_sub_agent && task.place != Place::Ended);
        working.map(|task| task.name.clone()).collect()
    }

    pub fn commands(&self) -> Vec<BackgroundCommand> {
        let running = self.known.iter().rev().filter(|task| !task.is_sub_agent && task.place == Place::Background);
        let running = running.map(|task| BackgroundCommand { origin: task.owner, command: Some(task.name.clone()) });
        let timers = self.timers.iter().filter(|timer| !timer.is_ended);
        running.chain(timers.map(|timer| BackgroundCommand { origin: timer.owner, command: None })).collect()
    }

    /// Returns the ids of the commands to stop. Sub-agents end with an interrupt, since stopping one wakes Claude.
    pub fn end_those_of(&mut self, owner: TurnId) -> Vec<String> {
        for timer in self.timers.iter_mut().filter(|timer| timer.owner == owner) {
            timer.is_ended = true;
        }
        let mut ids = Vec::new();
        for task in &mut self.known {
            if task.owner == owner && !task.is_sub_agent && task.place == Place::Background {
                task.place = Place::Ended;
                ids.push(task.id.clone());
            }
        }
        ids
    }

    pub fn set_timer(&mut self, prompt: &str) {
        self.timers.retain(|timer| timer.prompt != prompt);
        self.timers.push(Timer { prompt: prompt.to_owned(), owner: self.current, is_ended: false });
    }

    /// Claude lists its timers at the end of each turn, with long prompts cut short.
    pub fn keep_timers(&mut self, listed: &Value) {
        let opening = |prompt: &str| prompt.chars().take(200).collect::<String>();
        self.timers
            .retain(|timer| items(listed).iter().any(|it| opening(text(&it["prompt"])) == opening(&timer.prompt)));
    }

    /// Whether a prompt that is not the user's may reach the model.
    pub fn admits(&mut self, prompt: &str) -> bool {
        let Some(timer) = self.timers.iter().find(|timer| timer.prompt == prompt) else { return true };
        self.news_for = timer.owner;
        !timer.is_ended
    }
}
