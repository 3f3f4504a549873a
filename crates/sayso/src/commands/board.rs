//! `sayso board`.

use std::io::{Write, stdout};

use anyhow::{Context, Result, ensure};
use sayso_core::memory::brief;
use sayso_core::team::{Entry, Run};
use serde::Serialize;

use crate::console::print;
use crate::disk::home::{Home, real_directory};
use crate::disk::store::Store;
use crate::protocol::socket;

#[derive(Serialize)]
struct JsonRow<'a> {
    run: i64,
    seq: usize,
    #[serde(flatten)]
    entry: &'a Entry,
    time: f64,
}

pub fn run(home: &Home, number: Option<i64>, list: bool, json: bool) -> Result<()> {
    let (store, directory) = (Store::open(home)?, real_directory(None)?);
    let runs = store.team_runs(&directory)?;
    let number = chosen(&runs, number)?;
    if list {
        return runs.into_iter().try_for_each(|id| {
            let run = store.team_run(id)?.run;
            Ok(print(match json {
                true => serde_json::json!({ "run": id, "task": run.task(), "ending": run.ending() }).to_string(),
                false => format!("{id:4}  {:16}  {}", state(&run), brief(run.task())),
            })?)
        });
    }
    let stored = store.team_run(number)?;
    if !json {
        print(format!("Run {number}: {}", state(&stored.run)))?;
    }
    for ((entry, time), seq) in stored.run.board.iter().zip(stored.times).zip(1..) {
        match json {
            // An export loses nothing, so it does not go through `print`. JSON escapes control characters itself.
            true => writeln!(stdout(), "{}", serde_json::to_string(&JsonRow { run: number, seq, entry, time })?)?,
            false => print(format!("\n{entry}"))?,
        }
    }
    Ok(())
}

/// The run that `sayso ask --resume` may take over.
pub fn resumable(home: &Home, number: Option<i64>) -> Result<i64> {
    let store = Store::open(home)?;
    let number = chosen(&store.team_runs(&real_directory(None)?)?, number)?;
    let stored = store.team_run(number)?;
    ensure!(stored.run.is_open(), "run {number} has passed, so there is nothing to resume. See: sayso board --list");
    if let Some(room) = store.rooms()?.into_iter().find(|room| Some(room.id) == stored.room) {
        let is_free = !socket::is_held(home, &room)?;
        ensure!(is_free, "run {number} belongs to a sayso that is running. Say \"resume the team\" there");
    }
    Ok(number)
}

fn chosen(runs: &[i64], number: Option<i64>) -> Result<i64> {
    let latest = runs.last().context("no team has worked in this directory. Try: sayso ask --team \"add a test\"")?;
    let number = number.unwrap_or(*latest);
    ensure!(runs.contains(&number), "this directory has no run {number}. See: sayso board --list");
    Ok(number)
}

fn state(run: &Run) -> &'static str {
    run.ending().map_or("unfinished", |ending| ending.name())
}
