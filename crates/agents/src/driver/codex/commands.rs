//! Codex's running commands. One can outlive its turn, and Codex does not tell its model when it ends.

use std::collections::VecDeque;
use std::path::Path;

use sayso_core::agent::{Action, BackgroundCommand, TurnId};
use serde_json::{Value, json};

use super::items as item;
use crate::driver::ended_commands::EndedCommands;
use crate::driver::rpc::Rpc;
use crate::driver::{items, text};

/// How many running commands are remembered.
const COMMAND_LIMIT: usize = 256;

#[derive(Default)]
pub(super) struct Commands {
    running: VecDeque<Command>,
    /// The commands to be ended, each with the request that will give its process.
    doomed: Vec<(u64, Command)>,
}

struct Command {
    item: String,
    thread: String,
    origin: TurnId,
    line: String,
    /// Its turn is over, and the model is owed word of its end.
    is_awaited: bool,
}

impl Commands {
    pub fn notified(
        &mut self,
        method: &str,
        params: &Value,
        origin: TurnId,
        project: &Path,
        ended_commands: &mut EndedCommands,
    ) {
        let item = &params["item"];
        if method == "item/started"
            && item["type"] == "commandExecution"
            && let Some(Action::Command { command: line, .. }) = item::action(item, project)
        {
            let (item, thread) = (text(&item["id"]).to_owned(), text(&params["threadId"]).to_owned());
            self.running.truncate(COMMAND_LIMIT - 1);
            self.running.push_front(Command { item, thread, origin, line, is_awaited: false });
        } else if method == "item/completed"
            && let Some(index) = self.running.iter().position(|command| item["id"] == command.item)
            && let Some(Command { origin, line, is_awaited: true, .. }) = self.running.remove(index)
        {
            let (session, code) = (text(&item["processId"]), &item["exitCode"]);
            ended_commands.add(
                origin,
                &line,
                &format!("Its exit code is {code}, and its session {session}, which may be a sub-agent's."),
            );
        }
    }

    /// The model has finished its turn with these still running.
    pub fn await_those_of(&mut self, origin: TurnId) {
        for command in self.running.iter_mut().filter(|command| command.origin == origin) {
            command.is_awaited = true;
        }
    }

    pub fn listed(&self) -> Vec<BackgroundCommand> {
        self.running
            .iter()
            .rev()
            .map(|it| BackgroundCommand { origin: it.origin, command: Some(it.line.clone()) })
            .collect()
    }

    /// Our own sweep does not reach another machine, and Codex's "clean" would take the servers of other requests too.
    pub fn end_those_of(&mut self, origin: TurnId, rpc: &mut Rpc) {
        let (doomed, running) =
            std::mem::take(&mut self.running).into_iter().partition(|command| command.origin == origin);
        self.running = running;
        for command in doomed {
            self.doomed
                .push((rpc.request("thread/backgroundTerminals/list", json!({"threadId": command.thread})), command));
        }
    }

    pub fn answered(&mut self, request: u64, listed: &Value, rpc: &mut Rpc) {
        for (_, command) in self.doomed.extract_if(.., |doomed| doomed.0 == request) {
            for terminal in items(&listed["data"]).iter().filter(|terminal| terminal["itemId"] == command.item) {
                let which = json!({"threadId": command.thread, "processId": terminal["processId"]});
                rpc.request("thread/backgroundTerminals/terminate", which);
            }
        }
    }
}
