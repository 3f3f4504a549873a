//! The checkpoint that a team's change is measured from.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result};

use crate::git::output;
use crate::record::Part;
use crate::{Checkpoint, Checkpoints, fields};

/// A file's mode and object in a checkpoint. The mode of one that is not there is all zeros.
struct Version {
    mode: String,
    object: String,
}

impl Checkpoints {
    /// For the turn that is running. If it takes up a run that had an `earlier` one, all that has changed since that
    /// run last worked is carried into it, so that the diff from it holds the team's work alone.
    pub fn baseline(&self, earlier: Option<Checkpoint>) -> Result<Checkpoint> {
        let now = self.take()?;
        let left = self.edit_steps(|steps| {
            let worked = steps.iter().rev().filter(|step| step.baseline == earlier);
            Ok({ worked }.find_map(|step| step.after.clone()))
        })?;
        let baseline = match (&earlier, left) {
            (None, _) => now,
            (Some(earlier), Some(left)) => self.carry(earlier, &left, &now)?,
            (Some(earlier), None) => earlier.clone(),
        };
        self.edit_steps(|steps| {
            // Unless this turn is on record, the next would take its work for someone else's.
            let open = steps.iter_mut().find(|step| step.after.is_none()).context("the turn has no checkpoint")?;
            open.baseline = Some(baseline.clone());
            Ok(baseline)
        })
    }

    /// Where the team's edits and another's overlap, `baseline` stays as it is, so none of the team's is hidden.
    fn carry(&self, baseline: &Checkpoint, left: &Checkpoint, now: &Checkpoint) -> Result<Checkpoint> {
        let _store = self.lock("store")?;
        let (scratch, by_team) = (tempfile::tempdir_in(&self.git.folder)?, self.versions(baseline, left)?);
        let mut updates = Vec::new();
        for (path, [then, latest]) in self.versions(left, now)? {
            let carried = match by_team.get(&path) {
                None => Some(latest),
                Some([first, _]) if matches!(Part::split(&path), Some((Part::Files, _))) => {
                    self.merge([first, &then, &latest], scratch.path()).ok()
                }
                Some(_) => None,
            };
            if let Some(Version { mode, object }) = carried {
                updates.extend([format!("{mode} {object}\t").as_bytes(), &path, b"\0"].concat());
            }
        }
        let with_index = |arguments: &[&str], input: &[u8]| {
            let mut command = self.git.command(arguments);
            output(command.env("GIT_INDEX_FILE", scratch.path().join("index")), |git| git.write_all(input))
        };
        with_index(&["read-tree", &baseline.0], b"")?;
        with_index(&["update-index", "-z", "--index-info"], &updates)?;
        let carried = Checkpoint(String::from_utf8(with_index(&["write-tree"], b"")?)?.trim().to_owned());
        self.keep(&carried).map(|()| carried)
    }

    /// The first version, with what changed from the second to the third. Fails unless all three are text.
    fn merge(&self, versions: [&Version; 3], scratch: &std::path::Path) -> Result<Version> {
        let mut command = self.git.command(&["merge-file", "--stdout", "--ours"]);
        for (name, version) in ["first", "then", "latest"].into_iter().zip(versions) {
            fs::write(scratch.join(name), self.git.run(&["cat-file", "blob", &version.object])?)?;
            command.arg(scratch.join(name));
        }
        let merged = output(&mut command, |_| Ok(()))?;
        let object = output(&mut self.git.command(&["hash-object", "-w", "--stdin"]), |git| git.write_all(&merged))?;
        Ok(Version { mode: versions[0].mode.clone(), object: String::from_utf8(object)?.trim().to_owned() })
    }

    /// Before and after, by path in the checkpoints, for each that differs.
    fn versions(&self, from: &Checkpoint, to: &Checkpoint) -> Result<BTreeMap<Vec<u8>, [Version; 2]>> {
        let listed = self.git.run(&["diff-tree", "-r", "-z", "--raw", "--end-of-options", &from.0, &to.0])?;
        let read = |&[head, path]: &[&[u8]; 2]| {
            let words: Vec<_> = str::from_utf8(head).ok()?.trim_start_matches(':').split(' ').collect();
            let [old_mode, new_mode, old, new, _status] = words[..] else { return None };
            let version = |(mode, object): (&str, &str)| Version { mode: mode.into(), object: object.into() };
            Some((path.to_vec(), [(old_mode, old), (new_mode, new)].map(version)))
        };
        let fields: Vec<_> = fields(&listed).collect();
        fields.as_chunks().0.iter().map(read).collect::<Option<_>>().context("cannot read git's list of changes")
    }
}
