//! A room's [`Memory`], in explicit tables so that the core's types can change without changing the format.

use anyhow::Result;
use rusqlite::types::Type;
use rusqlite::{Row, params};
use sayso_core::dispatch::Assignment;
use sayso_core::memory::{Exchange, History, Memory, Purpose, Request, Settled};
use sayso_core::plan::{Decision, Plan, Step};
use sayso_core::routing::{RowKey, RowKind};

use super::Store;

const PURPOSES: [(Purpose, &str); 6] = [
    (Purpose::Work, "work"),
    (Purpose::Team, "team"),
    (Purpose::Plan, "plan"),
    (Purpose::Research, "research"),
    (Purpose::Revise, "revise"),
    (Purpose::Discuss, "discuss"),
];

impl Store {
    pub fn load_memory(&self, room: i64) -> Result<Memory> {
        let sql = "SELECT sticky_agent, turns, questions FROM rooms WHERE id = ?";
        let (sticky, turns, questions): (_, i64, i64) = self.0.query_row(sql, [room], |row| row.try_into())?;
        let requests = |positions: &str| {
            let sql = format!(
                "SELECT text, agent, purpose, begun, specialist, skill, phase, model, effort
                 FROM requests WHERE room = ? AND {positions} ORDER BY position"
            );
            self.all(&sql, [room], read_request)
        };
        let sessions = self.all("SELECT agent, session FROM sessions WHERE room = ?", [room], |row| row.try_into())?;
        Ok(Memory {
            turns: turns.unsigned_abs(),
            questions: questions.unsigned_abs(),
            sticky,
            unfinished: requests("position = 0")?.pop(),
            queue: requests("position > 0")?,
            plan: self.load_plan(room)?,
            team: self.load_team(room)?,
            history: self.load_history(room)?,
            sessions: sessions.into_iter().collect(),
        })
    }

    /// Writes the parts in which `memory` differs from what is `stored`, all or nothing.
    pub fn save_memory(&self, room: i64, memory: &Memory, stored: &Memory) -> Result<()> {
        let transaction = self.0.unchecked_transaction()?;
        self.run(
            "UPDATE rooms SET sticky_agent = ?, turns = ?, questions = ?, used_at = unixepoch() WHERE id = ?",
            params![memory.sticky, i64::try_from(memory.turns)?, i64::try_from(memory.questions)?, room],
        )?;
        if (&memory.unfinished, &memory.queue) != (&stored.unfinished, &stored.queue) {
            self.run("DELETE FROM requests WHERE room = ?", [room])?;
            for (request, position) in memory.unfinished.iter().zip(0..).chain(memory.queue.iter().zip(1..)) {
                let purpose = PURPOSES.iter().find(|(purpose, _)| *purpose == request.purpose).map(|(_, name)| name);
                let Request { text, agent, begun, assignment: Assignment { role, phase, model, effort }, .. } = request;
                let named = |kind| role.as_ref().filter(|role| role.kind == kind).map(|role| &role.name);
                let (specialist, skill) = (named(RowKind::Specialist), named(RowKind::Skill));
                let row = params![room, position, text, agent, purpose, begun, specialist, skill, phase, model, effort];
                self.run("INSERT INTO requests VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)?;
            }
        }
        if memory.plan != stored.plan {
            self.run("DELETE FROM plans WHERE room = ?", [room])?;
            memory.plan.iter().try_for_each(|plan| self.save_plan(room, plan))?;
        }
        if memory.team != stored.team {
            self.save_team(room, memory.team.as_ref(), stored.team.as_ref())?;
        }
        if memory.history != stored.history {
            self.save_history(room, &memory.history)?;
        }
        if memory.sessions != stored.sessions {
            self.run("DELETE FROM sessions WHERE room = ?", [room])?;
            for (agent, session) in &memory.sessions {
                self.run("INSERT INTO sessions VALUES (?, ?, ?)", params![room, agent, session])?;
            }
        }
        Ok(transaction.commit()?)
    }

    fn load_plan(&self, room: i64) -> Result<Option<Plan>> {
        let mut plans = self.all("SELECT request, agent FROM plans WHERE room = ?", [room], |row| row.try_into())?;
        let Some((request, agent)) = plans.pop() else { return Ok(None) };
        let steps =
            self.all("SELECT heard_as, text FROM plan_steps WHERE room = ? ORDER BY position", [room], |row| {
                Ok(Step { number: row.get::<_, Option<u32>>(0)?.map(|number| number as usize), text: row.get(1)? })
            })?;
        let sql = "SELECT slot, question, options, answer FROM plan_decisions WHERE room = ? ORDER BY position";
        let decisions = self.all(sql, [room], |row| {
            Ok(Decision { slot: row.get(0)?, question: row.get(1)?, options: strings(row, 2)?, answer: row.get(3)? })
        })?;
        Ok(Some(Plan { request, agent, steps, decisions }))
    }

    fn save_plan(&self, room: i64, plan: &Plan) -> Result<()> {
        self.run("INSERT INTO plans VALUES (?, ?, ?)", params![room, plan.request, plan.agent])?;
        for (step, position) in plan.steps.iter().zip(0..) {
            let number = step.number.map(u32::try_from).transpose()?;
            self.run("INSERT INTO plan_steps VALUES (?, ?, ?, ?)", params![room, position, number, step.text])?;
        }
        for (Decision { slot, question, options, answer }, position) in plan.decisions.iter().zip(0..) {
            let row = params![room, position, slot, question, serde_json::to_string(options)?, answer];
            self.run("INSERT INTO plan_decisions VALUES (?, ?, ?, ?, ?, ?)", row)?;
        }
        Ok(())
    }

    fn load_history(&self, room: i64) -> Result<History> {
        let sql = "SELECT agent, request, answer, files FROM exchanges WHERE room = ? ORDER BY position";
        let exchanges = self.all(sql, [room], |row| {
            Ok(Exchange { agent: row.get(0)?, request: row.get(1)?, answer: row.get(2)?, files: strings(row, 3)? })
        })?;
        let sql = "SELECT question, answer FROM decisions WHERE room = ? ORDER BY position";
        let decisions = self.all(sql, [room], |row| Ok(Settled { question: row.get(0)?, answer: row.get(1)? }))?;
        Ok(History { exchanges, decisions })
    }

    fn save_history(&self, room: i64, history: &History) -> Result<()> {
        self.run("DELETE FROM exchanges WHERE room = ?", [room])?;
        self.run("DELETE FROM decisions WHERE room = ?", [room])?;
        for (Exchange { agent, request, answer, files }, position) in history.exchanges.iter().zip(0..) {
            let row = params![room, position, agent, request, answer, serde_json::to_string(files)?];
            self.run("INSERT INTO exchanges VALUES (?, ?, ?, ?, ?, ?)", row)?;
        }
        for (Settled { question, answer }, position) in history.decisions.iter().zip(0..) {
            self.run("INSERT INTO decisions VALUES (?, ?, ?, ?)", params![room, position, question, answer])?;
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
    Ok(Request { text: row.get(0)?, agent: row.get(1)?, purpose, assignment, begun: row.get(3)? })
}

fn strings(row: &Row, column: usize) -> rusqlite::Result<Vec<String>> {
    serde_json::from_str(&row.get::<_, String>(column)?)
        .map_err(|error| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into()))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::super::tests::scratch;
    use super::*;

    #[test]
    fn memory_comes_back_whole_and_stays_in_its_room() {
        let step = |number, text: &str| Step { number, text: text.into() };
        let options = vec!["Redis".into(), "a \"file\"".into()];
        let full = Memory {
            turns: 7,
            questions: 3,
            sticky: Some("codex".into()),
            unfinished: Some(Request { begun: true, ..Request::work("fix it'; DROP TABLE rooms; --") }),
            queue: vec![
                Request {
                    assignment: Assignment {
                        role: Some(RowKey::skill("deploy")),
                        phase: Some("apply".into()),
                        model: Some("opus".into()),
                        effort: Some("low".into()),
                    },
                    ..Request::work("둘째")
                },
                Request { purpose: Purpose::Plan, agent: Some("aider".into()), ..Request::work("third") },
            ],
            plan: Some(Plan {
                request: "cache it".into(),
                agent: "claude".into(),
                steps: vec![step(Some(2), "Read"), step(None, "Write")],
                decisions: vec![Decision { slot: "store".into(), question: "Where?".into(), options, answer: None }],
            }),
            team: None,
            history: History {
                exchanges: vec![Exchange {
                    agent: "claude".into(),
                    request: "hi".into(),
                    answer: "a\0b".into(),
                    files: vec!["a.rs".into()],
                }],
                decisions: vec![Settled { question: "Which?".into(), answer: "That".into() }],
            },
            sessions: [("claude".into(), "abc".into())].into(),
        };
        let (_folder, home) = scratch();
        let (writer, reader) = (Store::open(&home).unwrap(), Store::open(&home).unwrap());
        let (room, other) = (writer.own_room(Path::new("/p")).unwrap(), reader.fresh_room(Path::new("/p")).unwrap());

        writer.save_memory(room.id, &full, &Memory::default()).unwrap();
        assert_eq!(reader.own_room(Path::new("/p")).unwrap(), room);
        assert_eq!(reader.load_memory(room.id).unwrap(), full);
        assert_eq!(reader.load_memory(other.id).unwrap(), Memory::default());

        writer.save_memory(room.id, &Memory::default(), &full).unwrap();
        assert_eq!(reader.load_memory(room.id).unwrap(), Memory::default());
        writer.save_memory(room.id, &full, &Memory::default()).unwrap();
        assert_eq!(reader.load_memory(room.id).unwrap(), full);
    }
}
