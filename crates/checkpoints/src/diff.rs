//! Diffs for people and other agents to read. None holds anything from an ignored file, which is often a secret.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use sayso_core::changes::DEFINING;
use sayso_core::event::{ChangedFile, FileStatus};

use crate::compare::{Change, Changes};
use crate::contents::listed_files;
use crate::git::output;
use crate::objects::blob_id;
use crate::record::Part;
use crate::steps::Step;
use crate::{Checkpoint, Checkpoints, fields, path_of, shown};

/// Room for 5,000 lines of code.
const MAX_PATCH_BYTES: usize = 500_000;
const CUT_SHORT: &str = "[The rest of the diff is left out.]\n";
/// More than this would not fit on a command line.
pub(crate) const MAX_PATHS: usize = 500;
/// What a hunk's header names. git's own choice passes over every method, since those are indented.
pub(crate) static DEFINITIONS: LazyLock<String> = LazyLock::new(|| {
    let defining = DEFINING.replace(' ', "|");
    format!(
        "diff.default.xfuncname=\
         ^([ \t]*([a-z()]+ )*({defining}) .*)$\n\
         !^[ \t]*(if|for|while|switch|catch|else|return)[ (]\n\
         ^([ \t]*[[:alpha:]_$][^;=]*\\([^;]*\\)[^;=]*\\{{)[ \t]*$\n\
         ^([[:alpha:]_$].*)$"
    )
});

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Diff {
    /// Cut short if it is very long. `files` is always whole.
    pub patch: String,
    pub files: Vec<ChangedFile>,
    /// What differs but is not in the patch: files that are ignored, too large or unreadable.
    pub unshown: BTreeSet<String>,
}

impl Checkpoints {
    /// From a checkpoint to the tree as it is now, and the checkpoint of that.
    pub fn diff_since(&self, from: &Checkpoint) -> Result<(Diff, Checkpoint)> {
        self.diff_where(from, |_| true)
    }

    /// The same, for some of its files.
    pub fn diff_where(&self, from: &Checkpoint, is_meant: impl Fn(&Path) -> bool) -> Result<(Diff, Checkpoint)> {
        let (survey, now) = self.take_surveyed()?;
        let changes = self.changes(from, &now)?;
        let certain: BTreeSet<_> = changes
            .files
            .keys()
            .filter(|path| changes.is_certain(path) && is_meant(path))
            .map(|path| shown(path))
            .collect();
        let mut step = Step { files: certain, ..self.store.open_step()?.unwrap_or_default() };
        // Without the inodes that the turn began with, a file that was renamed and rewritten also counts as moved in.
        let is_gone = |path: &PathBuf| survey.entry(path).is_none();
        let mut ignored = changes.files.iter().filter(|(_, change)| change.was_ignored).map(|(path, _)| path);
        if ignored.any(is_gone) || changes.skipped.keys().any(is_gone) {
            self.trace_moves(&mut step, &changes, None);
        }
        let withheld = self.withheld([from, &now], &changes, &step)?;
        let mut diff = self.diff([from, &now], &changes, &step.files, &withheld)?;
        diff.unshown.extend(changes.unkept(&survey).map(shown));
        Ok((diff, now))
    }

    /// Of the files named in `only`. Those that are ignored or `withheld` are listed, and are not in the patch.
    pub(crate) fn diff(
        &self,
        [from, to]: [&Checkpoint; 2],
        changes: &Changes,
        only: &BTreeSet<String>,
        withheld: &BTreeSet<String>,
    ) -> Result<Diff> {
        let (mut diff, mut excluded, mut unlisted) = (Diff::default(), Vec::new(), Vec::new());
        for (path, change) in &changes.files {
            let name = shown(path);
            let is_secret = change.was_ignored || change.is_ignored || withheld.contains(&name);
            let is_in_files =
                (change.old.is_some() && !change.was_ignored) || (change.new.is_some() && !change.is_ignored);
            if is_in_files && (is_secret || !only.contains(&name)) {
                excluded.push(path);
            }
            if only.contains(&name) {
                diff.unshown.extend(is_secret.then(|| name.clone()));
                unlisted.push(ChangedFile { path: name, status: status(change), from: None, added: 0, removed: 0 });
            }
        }
        let wanted: Vec<_> = changes.files.keys().filter(|path| only.contains(&shown(path))).collect();
        let wanted: Vec<_> = wanted.into_iter().filter(|path| !diff.unshown.contains(&shown(path))).collect();
        let paths: Vec<_> = match () {
            () if wanted.is_empty() => return Ok(Diff { files: unlisted, ..diff }),
            () if wanted.len() <= MAX_PATHS => wanted.iter().map(|path| pathspec("literal", path)).collect(),
            // All of them, less those that are excluded.
            () => vec![Part::Files.name().into()],
        };
        let can_exclude = excluded.len() <= MAX_PATHS;
        let command = |form: &[&str]| {
            let mut command =
                self.store.git.command(&["-c", &DEFINITIONS, "diff-tree", "-r", "--relative=files/", "--no-ext-diff"]);
            command.args(form).args(["--end-of-options", &from.0, &to.0, "--"]).args(&paths);
            command.args(excluded.iter().filter(|_| can_exclude).map(|path| pathspec("exclude,literal", path)));
            command
        };
        // A path also stands for all that is in a folder of that name.
        let is_exact = can_exclude
            || (wanted.len() <= MAX_PATHS
                && !excluded.iter().flat_map(|path| path.ancestors()).any(|path| wanted.iter().any(|it| *it == path)));
        let renames = if is_exact { "-M" } else { "--no-renames" };
        let listed = output(&mut command(&[renames, "-z", "--raw", "--numstat"]), |_| Ok(()));
        let listed = listed.inspect_err(|_| self.store.break_seal()).context("the checkpoint is damaged")?;
        diff.files = changed_files(&listed).context("cannot read git's list of changes")?;
        diff.files.retain(|file| only.contains(&file.path) && !diff.unshown.contains(&file.path));
        let names: HashSet<_> = diff.files.iter().flat_map(|it| it.from.iter().chain([&it.path])).cloned().collect();
        diff.files.extend(unlisted.into_iter().filter(|file| !names.contains(&file.path)));
        diff.patch = if is_exact { start_of(&mut command(&["-M", "-p"]))? } else { CUT_SHORT.to_owned() };
        Ok(diff)
    }

    /// The files that a turn filled from ignored ones, or from who knows where.
    pub(crate) fn withheld(
        &self,
        [from, to]: [&Checkpoint; 2],
        changes: &Changes,
        turn: &Step,
    ) -> Result<BTreeSet<String>> {
        let ignored: HashSet<_> = changes.files.iter().filter(|it| it.1.was_ignored).map(|it| shown(it.0)).collect();
        let moved = turn.sources.iter().filter(|(_, source)| ignored.contains(*source)).map(|(name, _)| name);
        let mut withheld = self.copies_of_ignored(from, to, changes)?;
        withheld.extend(moved.chain(&turn.moved_in).cloned());
        Ok(withheld)
    }

    /// The changed files that hold what an ignored file did, or much of it.
    fn copies_of_ignored(&self, from: &Checkpoint, to: &Checkpoint, changes: &Changes) -> Result<BTreeSet<String>> {
        let ignored = Part::Ignored.name();
        let listing = self.read_store(&["ls-tree", "-r", "-z", &from.0, "--", ignored])?;
        let mut secrets: HashSet<_> = listed_files(&listing)?.into_iter().map(|file| file.blob).collect();
        secrets.remove(blob_id(b"").as_str());
        if secrets.is_empty() {
            return Ok(BTreeSet::new());
        }
        let is_copy = |change: &Change| change.new.as_ref().is_some_and(|new| secrets.contains(new.id.as_str()));
        let mut copies: BTreeSet<_> = changes.files.iter().filter(|it| is_copy(it.1)).map(|it| shown(it.0)).collect();

        let is_added = |change: &Change| status(change) == FileStatus::Added && !change.is_ignored;
        let added: Vec<&PathBuf> = changes.files.iter().filter(|it| is_added(it.1)).map(|(path, _)| path).collect();
        for added in added.chunks(MAX_PATHS) {
            let mut command = self.store.git.command(&["diff-tree", "-r", "-z", "--name-status", "-C30%", "-l0"]);
            command.args([
                "--find-copies-harder",
                "--diff-filter=CR",
                "--end-of-options",
                &from.0,
                &to.0,
                "--",
                ignored,
            ]);
            let listed = output(command.args(added.iter().map(|path| pathspec("literal", path))), |_| Ok(()))?;
            for [_, source, copy] in fields(&listed).collect::<Vec<_>>().as_chunks().0 {
                if let (Some((Part::Ignored, _)), Some((Part::Files, copy))) = (Part::split(source), Part::split(copy))
                {
                    copies.insert(shown(copy));
                }
            }
        }
        Ok(copies)
    }
}

fn status(change: &Change) -> FileStatus {
    match (&change.old, &change.new) {
        (None, Some(_)) => FileStatus::Added,
        (Some(_), None) => FileStatus::Deleted,
        _ => FileStatus::Modified,
    }
}

fn pathspec(magic: &str, path: &Path) -> OsString {
    [format!(":({magic})files/").as_ref(), path.as_os_str()].into_iter().collect()
}

/// Reads `--raw --numstat -z`: each file's status and names, and then each one's counts in the same order.
pub(crate) fn changed_files(listed: &[u8]) -> Option<Vec<ChangedFile>> {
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
pub(crate) fn start_of(command: &mut Command) -> Result<String> {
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
