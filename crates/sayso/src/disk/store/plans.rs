//! A task's open plan.

use anyhow::Result;
use rusqlite::params;
use sayso_core::plan::{Decision, Plan, Step};

use super::Store;
use super::memory::{TaskKey, strings};

impl Store {
    pub(super) fn load_plan(&self, task: TaskKey) -> Result<Option<Plan>> {
        let sql = "SELECT request, agent, reading FROM plans WHERE room = ? AND task = ?";
        let Some((request, agent, reading)) = self.all(sql, task, |row| row.try_into())?.pop() else { return Ok(None) };
        let sql = "SELECT heard_as, text FROM plan_steps WHERE room = ? AND task = ? ORDER BY position";
        let steps = self.all(sql, task, |row| {
            Ok(Step { number: row.get::<_, Option<u32>>(0)?.map(|number| number as usize), text: row.get(1)? })
        })?;
        let sql =
            "SELECT slot, question, options, answer FROM plan_decisions WHERE room = ? AND task = ? ORDER BY position";
        let decisions = self.all(sql, task, |row| {
            Ok(Decision { slot: row.get(0)?, question: row.get(1)?, options: strings(row, 2)?, answer: row.get(3)? })
        })?;
        Ok(Some(Plan { request, agent, reading: i64::cast_unsigned(reading), steps, decisions }))
    }

    pub(super) fn save_plan(&self, [room, task]: TaskKey, plan: Option<&Plan>) -> Result<()> {
        self.run("DELETE FROM plans WHERE room = ? AND task = ?", [room, task])?;
        let Some(Plan { request, agent, reading, steps, decisions }) = plan else { return Ok(()) };
        self.run(
            "INSERT INTO plans VALUES (?, ?, ?, ?, ?)",
            params![room, task, request, agent, reading.cast_signed()],
        )?;
        for (step, position) in steps.iter().zip(0..) {
            let number = step.number.map(u32::try_from).transpose()?;
            self.run(
                "INSERT INTO plan_steps VALUES (?, ?, ?, ?, ?)",
                params![room, task, position, number, step.text],
            )?;
        }
        for (Decision { slot, question, options, answer }, position) in decisions.iter().zip(0..) {
            let row = params![room, task, position, slot, question, serde_json::to_string(options)?, answer];
            self.run("INSERT INTO plan_decisions VALUES (?, ?, ?, ?, ?, ?, ?)", row)?;
        }
        Ok(())
    }
}
