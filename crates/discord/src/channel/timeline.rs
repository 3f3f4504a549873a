//! What passed in a channel lately, in the order that Discord gave it.

use std::collections::VecDeque;

use futures_util::future::Shared;
use sayso_core::command::Command;
use sayso_core::memory::RequestId;

use crate::{Id, Receipt};

/// Of each kind.
const REMEMBERED: usize = 64;

#[derive(Default)]
pub(super) struct Timeline {
    /// Messages that may have been followed by new work, each with the request that was the latest until then.
    marks: VecDeque<(Id, Option<RequestId>)>,
    written: VecDeque<Written>,
}

/// Something that a user wrote here and that went to the room.
#[derive(Clone)]
pub(super) struct Written {
    /// Tells which events it caused.
    pub receipt: Shared<Receipt>,
    pub is_command: bool,
}

impl Timeline {
    pub fn mark(&mut self, message: Id, latest: Option<RequestId>) {
        remember(&mut self.marks, (message, latest));
    }

    /// What a stop in `message` means. One that has been overtaken names the work of its own time. Any other takes its
    /// place in the room's queue, behind a request that was written just before it and has no id yet.
    pub fn stop_in(&self, message: Id) -> Command {
        let next = self.marks.iter().filter(|(mark, _)| *mark > message).min_by_key(|(mark, _)| *mark);
        next.map_or(Command::Stop, |(_, request)| Command::StopRequest { request: *request })
    }

    pub fn add(&mut self, written: Written) {
        remember(&mut self.written, written);
    }

    pub fn written(&self) -> Vec<Written> {
        self.written.iter().cloned().collect()
    }
}

fn remember<T>(list: &mut VecDeque<T>, item: T) {
    if list.len() == REMEMBERED {
        list.pop_front();
    }
    list.push_back(item);
}
