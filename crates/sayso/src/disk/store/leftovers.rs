//! What a second room left waiting when it ended, and how it comes to another room.

use std::path::Path;

use anyhow::Result;
use sayso_core::memory::{RequestId, TaskId, TaskMemory};

use super::memory::key;
use super::{RoomRecord, Store};

impl Store {
    /// The directory's rooms that no start resumes, and that have a request, a plan or a side task. Oldest first.
    pub fn second_rooms_with_work(&self, directory: &Path) -> Result<Vec<RoomRecord>> {
        let sql = "SELECT id, key, directory FROM rooms WHERE directory = ? AND key = directory || '#' || id
                   AND id IN (SELECT room FROM requests UNION SELECT room FROM plans UNION SELECT room FROM side_tasks) ORDER BY id";
        self.all(sql, [directory.to_string_lossy()], RoomRecord::read)
    }

    /// Moves the main task's waiting requests, open plan and team run to another room's, all or nothing.
    pub fn move_work(&self, from: i64, to: i64) -> Result<()> {
        let transaction = self.0.unchecked_transaction()?;
        let (old_left, old_taken) = (self.load_memory(from)?, self.load_memory(to)?);
        let (mut left, mut taken) = (old_left.clone(), old_taken.clone());
        let (giver, taker) =
            (left.tasks.entry(TaskId::MAIN).or_default(), taken.tasks.entry(TaskId::MAIN).or_default());
        if would_displace_work(giver, taker) {
            return Ok(());
        }
        taker.plan = giver.plan.take();
        let run_request = waiting_run_request(giver);
        let mut moved_run = None;
        for (waiting, kept) in [(&mut giver.unfinished, &mut taker.unfinished), (&mut giver.queue, &mut taker.queue)] {
            for mut request in waiting.drain(..) {
                taken.counters.requests += 1;
                moved_run = moved_run.or((run_request == Some(request.id)).then_some(taken.counters.requests));
                request.id.0 = taken.counters.requests;
                request.agent = request.agent.or_else(|| giver.sticky.clone());
                kept.push(request);
            }
        }
        self.write_memory(from, &left, &old_left)?;
        self.write_memory(to, &taken, &old_taken)?;
        if let Some(request) = moved_run {
            self.hand_team_run_over(key(from, TaskId::MAIN), key(to, TaskId::MAIN), request)?;
        }
        Ok(transaction.commit()?)
    }
}

/// Nothing is offered beside an open plan, whose approval drops what is unfinished. A task holds only one run.
fn would_displace_work(giver: &TaskMemory, taker: &TaskMemory) -> bool {
    let has_requests = !(taker.unfinished.is_empty() && taker.queue.is_empty());
    taker.plan.is_some()
        || (giver.plan.is_some() && has_requests)
        || (waiting_run_request(giver).is_some() && waiting_run_request(taker).is_some())
}

/// The waiting request that would go on from the task's board.
fn waiting_run_request(task: &TaskMemory) -> Option<RequestId> {
    let id = task.team.as_ref().filter(|run| run.is_open())?.request?;
    task.unfinished.iter().chain(&task.queue).any(|request| request.id == id).then_some(id)
}
