//! Work that outlives its turn: commands that run on, and what agents say or want to do when those end.

use std::collections::{BTreeMap, VecDeque};

use crate::agent::{BackgroundCommand, TurnId};
use crate::memory::{Request, clip};
use crate::outside::fit_to_send;
use crate::permission::Rule;

/// How many ended tasks are remembered, in case an agent comes back to one.
const TASKS_KEPT: usize = 32;
/// An agent that says more than this before there is a quiet moment is read out from its latest.
const REMARKS_KEPT: usize = 4;
const NAME_BYTES: usize = 160;

#[derive(Debug, Default)]
pub(crate) struct Background {
    /// By agent.
    commands: BTreeMap<String, Vec<BackgroundCommand>>,
    tasks: VecDeque<PastTask>,
    /// The agents that wait for a turn, each with the task that it is for.
    woken: VecDeque<(String, TurnId)>,
    unspoken: VecDeque<Remark>,
}

#[derive(Debug, Clone)]
pub(crate) struct PastTask {
    pub id: TurnId,
    pub request: Request,
    /// What "yes, for this task" allowed.
    pub granted: Vec<Rule>,
}

#[derive(Debug)]
pub(crate) struct Remark {
    pub agent: String,
    pub task: TurnId,
    pub text: String,
}

/// A command, or a name that an agent chose, as one short line that every front end may show.
pub(crate) fn fit_to_list(name: &str) -> String {
    clip(&fit_to_send(name).split_whitespace().collect::<Vec<_>>().join(" "), NAME_BYTES)
}

impl Background {
    pub fn turn_ended(&mut self, task: PastTask) {
        match self.tasks.iter_mut().find(|known| known.id == task.id) {
            Some(known) => *known = task,
            None => self.tasks.push_front(task),
        }
        self.tasks.truncate(TASKS_KEPT);
    }

    pub fn task(&self, id: TurnId) -> Option<&PastTask> {
        self.tasks.iter().find(|task| task.id == id)
    }

    /// The task that the user asked for last.
    pub fn latest_task(&self) -> Option<TurnId> {
        self.tasks.front().map(|task| task.id)
    }

    pub fn set_commands(&mut self, agent: &str, mut commands: Vec<BackgroundCommand>) {
        for command in commands.iter_mut().filter_map(|it| it.command.as_mut()) {
            *command = fit_to_list(command);
        }
        self.commands.insert(agent.to_owned(), commands);
    }

    pub fn commands(&self) -> impl Iterator<Item = (&str, &BackgroundCommand)> {
        self.commands.iter().flat_map(|(agent, commands)| commands.iter().map(move |it| (agent.as_str(), it)))
    }

    /// Each agent that still has something in hand, with the task that it is for.
    pub fn unfinished(&self) -> impl Iterator<Item = (&str, TurnId)> {
        let woken = self.woken.iter().map(|(agent, task)| (agent.as_str(), *task));
        self.commands().map(|(agent, command)| (agent, command.task)).chain(woken)
    }

    /// Forgets what `ended` picks by agent and task, and returns the commands among it.
    pub fn forget(&mut self, ended: impl Fn(&str, TurnId) -> bool) -> Vec<BackgroundCommand> {
        self.woken.retain(|(agent, task)| !ended(agent, *task));
        let mut forgotten = Vec::new();
        for (agent, commands) in &mut self.commands {
            forgotten.extend(commands.extract_if(.., |command| ended(agent, command.task)));
        }
        forgotten
    }

    pub fn wake(&mut self, agent: &str, task: TurnId) {
        self.stop_waiting(agent);
        self.woken.push_back((agent.to_owned(), task));
    }

    pub fn stop_waiting(&mut self, agent: &str) {
        self.woken.retain(|(woken, _)| woken != agent);
    }

    /// The first agent that waits for a turn and that `wanted` picks.
    pub fn take_woken(&mut self, wanted: impl Fn(&str) -> bool) -> Option<(String, TurnId)> {
        self.woken.remove(self.woken.iter().position(|(agent, _)| wanted(agent))?)
    }

    pub fn add_remark(&mut self, remark: Remark) {
        self.unspoken.push_back(remark);
        if self.unspoken.len() > REMARKS_KEPT {
            self.unspoken.pop_front();
        }
    }

    pub fn next_remark(&mut self) -> Option<Remark> {
        self.unspoken.pop_front()
    }
}
