//! The requests that wait in a task.

use anyhow::Result;
use rusqlite::types::Type;
use rusqlite::{Row, params};
use sayso_core::dispatch::Assignment;
use sayso_core::memory::{Purpose, Request, RequestId};
use sayso_core::routing::{RowKey, RowKind};

use super::Store;
use super::memory::TaskKey;

const PURPOSES: [(Purpose, &str); 6] = [
    (Purpose::Work, "work"),
    (Purpose::Team, "team"),
    (Purpose::Plan, "plan"),
    (Purpose::Research, "research"),
    (Purpose::Revise, "revise"),
    (Purpose::Discuss, "discuss"),
];

impl Store {
    pub(super) fn load_requests(&self, [room, task]: TaskKey, is_queued: bool) -> Result<Vec<Request>> {
        let sql = "SELECT text, agent, purpose, begun, specialist, skill, phase, model, effort, id
                   FROM requests WHERE room = ? AND task = ? AND is_queued = ? ORDER BY position";
        self.all(sql, params![room, task, is_queued], read_request)
    }

    pub(super) fn save_requests(&self, [room, task]: TaskKey, unfinished: &[Request], queue: &[Request]) -> Result<()> {
        self.run("DELETE FROM requests WHERE room = ? AND task = ?", [room, task])?;
        for (request, position) in unfinished.iter().chain(queue).zip(0_u32..) {
            let Request { id, text, agent, purpose, begun, assignment: Assignment { role, phase, model, effort } } =
                request;
            let (id, is_queued) = (id.0.cast_signed(), position as usize >= unfinished.len());
            let purpose = PURPOSES.iter().find(|(known, _)| known == purpose).map(|(_, name)| name);
            let named = |kind| role.as_ref().filter(|role| role.kind == kind).map(|role| &role.name);
            let (specialist, skill) = (named(RowKind::Specialist), named(RowKind::Skill));
            let row = params![
                room, task, position, is_queued, id, text, agent, purpose, begun, specialist, skill, phase, model,
                effort
            ];
            self.run("INSERT INTO requests VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)?;
        }
        Ok(())
    }
}

fn read_request(row: &Row) -> rusqlite::Result<Request> {
    let name: String = row.get(2)?;
    let (purpose, _) = PURPOSES.into_iter().find(|(_, known)| *known == name).ok_or_else(|| {
        rusqlite::Error::FromSqlConversionFailure(2, Type::Text, format!("unknown purpose {name:?}").into())
    })?;
    let (specialist, skill): (Option<String>, Option<String>) = (row.get(4)?, row.get(5)?);
    let role = specialist.as_deref().map(RowKey::specialist).or(skill.as_deref().map(RowKey::skill));
    let assignment = Assignment { role, phase: row.get(6)?, model: row.get(7)?, effort: row.get(8)? };
    let id = RequestId(row.get::<_, i64>(9)?.cast_unsigned());
    Ok(Request { id, text: row.get(0)?, agent: row.get(1)?, purpose, assignment, begun: row.get(3)? })
}
