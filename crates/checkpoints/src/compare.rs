//! What differs between two checkpoints.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use sayso_core::event::{ChangedFile, FileStatus};

use crate::git::output;
use crate::record::Part;
use crate::{Checkpoint, Checkpoints, Diff, fields, path_of, shown};

const MAX_PATCH_BYTES: usize = 200_000;
const CUT_SHORT: &str = "[The rest of the diff is left out.]\n";
/// More exclusions than this would not fit on a command line.
const MAX_EXCLUDED: usize = 500;

#[derive(Default)]
pub struct Changes {
    /// Files whose content, kind or permissions differ, and that both checkpoints can speak for.
    pub files: BTreeSet<PathBuf>,
    /// What differs, but is ignored, too large or unreadable in either.
    pub skipped: BTreeSet<PathBuf>,
    /// Those of `skipped` that the other checkpoint does keep.
    half_kept: BTreeSet<PathBuf>,
}

impl Changes {
    pub fn touch(&self, path: &Path) -> bool {
        self.files.contains(path) || path.ancestors().any(|path| self.skipped.contains(path))
    }
}

impl Checkpoints {
    pub fn diff(&self, from: &Checkpoint, to: &Checkpoint) -> Result<Diff> {
        self.diff_of(from, to, &self.changes(from, to)?, None)
    }

    /// What differs but is in no diff: files that are ignored, too large or unreadable.
    pub fn unshown(&self, from: &Checkpoint, to: &Checkpoint) -> Result<Vec<String>> {
        Ok(self.changes(from, to)?.skipped.iter().map(|path| crate::shown(path)).collect())
    }

    pub(crate) fn changes(&self, from: &Checkpoint, to: &Checkpoint) -> Result<Changes> {
        let mut changes = Changes::default();
        if from == to {
            return Ok(changes);
        }
        let mut files = BTreeSet::new();
        let listed = self.git.run(&["diff-tree", "-r", "-z", "--name-only", "--end-of-options", &from.0, &to.0])?;
        for (part, path) in fields(&listed).filter_map(Part::split) {
            match part {
                Part::Files | Part::Modes => _ = files.insert(path),
                Part::Skipped => _ = changes.skipped.insert(path.to_owned()),
                Part::Empty => {}
            }
        }
        for path in files {
            match path.ancestors().find(|path| changes.skipped.contains(*path)) {
                Some(skipped) => changes.half_kept.insert(skipped.to_owned()),
                None => changes.files.insert(path.to_owned()),
            };
        }
        Ok(changes)
    }

    /// `only` narrows it to the files of these names.
    pub(crate) fn diff_of(
        &self,
        from: &Checkpoint,
        to: &Checkpoint,
        changes: &Changes,
        only: Option<&BTreeSet<String>>,
    ) -> Result<Diff> {
        let (wanted, unwanted): (BTreeSet<_>, BTreeSet<_>) =
            changes.files.iter().partition(|path| only.is_none_or(|only| only.contains(&shown(path))));
        if wanted.is_empty() {
            return Ok(Diff::default());
        }
        // A file that has only stopped being ignored is not new, and may well hold secrets.
        let excluded: Vec<_> = changes.half_kept.iter().chain(unwanted).collect();
        let can_exclude = excluded.len() <= MAX_EXCLUDED;
        let command = |form: &[&str]| {
            let mut command = self.git.command(&["diff-tree", "-r", "--relative=files/", "--no-ext-diff"]);
            command.arg(if can_exclude { "-M" } else { "--no-renames" });
            command.args(form).args(["--end-of-options", &from.0, &to.0, "--", Part::Files.name()]);
            for path in excluded.iter().filter(|_| can_exclude) {
                command.arg([":(exclude,literal)files/".as_ref(), path.as_os_str()].into_iter().collect::<OsString>());
            }
            command
        };
        let listed = output(&mut command(&["-z", "--raw", "--numstat"]), |_| Ok(()))?;
        let mut files = changed_files(&listed).context("cannot read git's list of changes")?;
        let mut unlisted: BTreeSet<_> = wanted.into_iter().map(|path| shown(path)).collect();
        files.retain(|file| {
            file.from.iter().for_each(|from| _ = unlisted.remove(from));
            unlisted.remove(&file.path)
        });
        // All that is left has changed only in permissions that git does not know.
        let modified = |path| ChangedFile { path, status: FileStatus::Modified, from: None, added: 0, removed: 0 };
        files.extend(unlisted.into_iter().map(modified));
        let patch = if can_exclude { start_of(&mut command(&["-p"]))? } else { CUT_SHORT.to_owned() };
        Ok(Diff { patch, files })
    }
}

/// Reads `--raw --numstat -z`: each file's status and names, and then each one's counts in the same order.
fn changed_files(listed: &[u8]) -> Option<Vec<ChangedFile>> {
    let (mut fields, mut files) = (fields(listed).peekable(), Vec::new());
    while let Some(head) = fields.next_if(|field| field.starts_with(b":")) {
        let status = match head.rsplit(|byte| *byte == b' ').next()?.first()? {
            b'A' => FileStatus::Added,
            b'D' => FileStatus::Deleted,
            b'R' => FileStatus::Renamed,
            _ => FileStatus::Modified,
        };
        let from = if status == FileStatus::Renamed { Some(shown(path_of(fields.next()?))) } else { None };
        files.push(ChangedFile { path: shown(path_of(fields.next()?)), status, from, added: 0, removed: 0 });
    }
    for file in &mut files {
        let counts = String::from_utf8_lossy(fields.next()?);
        let mut counts = counts.split('\t').map(|count| count.parse().unwrap_or(0));
        (file.added, file.removed) = (counts.next()?, counts.next()?);
        if file.from.is_some() {
            fields.nth(1)?;
        }
    }
    Some(files)
}

/// The patch that the command prints, up to the limit.
fn start_of(command: &mut Command) -> Result<String> {
    let mut child = command.stdin(Stdio::null()).stderr(Stdio::null()).spawn().context("cannot run git")?;
    let mut patch = Vec::new();
    let read = child.stdout.take().map(|printed| printed.take(MAX_PATCH_BYTES as u64 + 1).read_to_end(&mut patch));
    // If there is more, git ends on the closed pipe.
    child.wait()?;
    read.transpose()?;
    if patch.len() > MAX_PATCH_BYTES {
        patch.truncate(patch.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1));
        patch.extend(CUT_SHORT.bytes());
    }
    Ok(String::from_utf8_lossy(&patch).into_owned())
}
