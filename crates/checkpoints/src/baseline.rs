//! The checkpoint that a team's change is measured from.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result};

use crate::compare::{Difference, Object};
use crate::git::output;
use crate::record::Part;
use crate::store::OBJECTS;
use crate::{Checkpoint, Checkpoints};

/// How `git update-index` is told that a file is gone.
const GONE: &str = "0 0000000000000000000000000000000000000000";

impl Checkpoints {
    /// For the turn that is running. If it takes up a run that had an `earlier` one, all that has changed since that
    /// run last worked is carried into it, so that the diff from it holds the team's work alone.
    pub fn baseline(&self, earlier: Option<Checkpoint>) -> Result<Checkpoint> {
        let now = self.take()?;
        let steps = self.store.steps()?;
        let left = steps.into_iter().rev().filter(|step| step.baseline == earlier).find_map(|step| step.after);
        let baseline = match (&earlier, left) {
            (None, _) => now,
            (Some(earlier), Some(left)) => {
                let _objects = self.store.lock(OBJECTS)?;
                self.store.resealing(|| self.carry(earlier, &left, &now))?
            }
            (Some(earlier), None) => earlier.clone(),
        };
        // A team that an agent started works within that agent's turn, which may have a baseline of its own.
        if self.writer().is_some_and(|writer| writer != std::process::id()) {
            return Ok(baseline);
        }
        self.store.edit_steps(|steps| {
            // Unless this turn is on record, the next would take its work for someone else's.
            let open = steps.iter_mut().find(|step| step.after.is_none()).context("the turn has no checkpoint")?;
            open.baseline = Some(baseline.clone());
            Ok(baseline)
        })?
    }

    /// Where the team's edits and another's overlap, `baseline` stays as it is, so none of the team's is hidden.
    fn carry(&self, baseline: &Checkpoint, left: &Checkpoint, now: &Checkpoint) -> Result<Checkpoint> {
        let scratch = tempfile::tempdir_in(&self.store.git.folder)?;
        let by_team: BTreeMap<_, _> =
            self.differences(baseline, left)?.into_iter().map(|it| (it.path, it.old)).collect();
        let mut updates = Vec::new();
        for Difference { path, old: then, new: latest } in self.differences(left, now)? {
            let carried = match by_team.get(&path) {
                None => Some(latest),
                Some(Some(first)) if matches!(Part::split(&path), Some((Part::Files, _))) => {
                    let merged = |(then, latest)| self.merge([first, &then, &latest], scratch.path()).ok();
                    then.zip(latest).and_then(merged).map(Some)
                }
                Some(_) => None,
            };
            if let Some(carried) = carried {
                let head = carried.map_or_else(|| GONE.to_owned(), |Object { mode, id }| format!("{mode} {id}"));
                updates.extend([head.as_bytes(), b"\t", &path, b"\0"].concat());
            }
        }
        let with_index = |arguments: &[&str], input: &[u8]| {
            let mut command = self.store.git.command(arguments);
            output(command.env("GIT_INDEX_FILE", scratch.path().join("index")), |git| git.write_all(input))
        };
        with_index(&["read-tree", &baseline.0], b"")?;
        with_index(&["update-index", "-z", "--index-info"], &updates)?;
        let carried = Checkpoint(String::from_utf8(with_index(&["write-tree"], b"")?)?.trim().to_owned());
        self.store.keep(&carried).map(|()| carried)
    }

    /// The first version, with what changed from the second to the third. Fails unless all three are text.
    fn merge(&self, versions: [&Object; 3], scratch: &std::path::Path) -> Result<Object> {
        let mut command = self.store.git.command(&["merge-file", "--stdout", "--ours"]);
        for (name, version) in ["first", "then", "latest"].into_iter().zip(versions) {
            fs::write(scratch.join(name), self.store.git.run(&["cat-file", "blob", &version.id])?)?;
            command.arg(scratch.join(name));
        }
        let merged = output(&mut command, |_| Ok(()))?;
        let object =
            output(&mut self.store.git.command(&["hash-object", "-w", "--stdin"]), |git| git.write_all(&merged))?;
        Ok(Object { mode: versions[0].mode.clone(), id: String::from_utf8(object)?.trim().to_owned() })
    }
}
