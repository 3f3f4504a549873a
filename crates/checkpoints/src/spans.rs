//! What has changed over more than one turn: since some moment, or on the branch.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use sayso_core::changes::{Account, StepKind};
use sayso_core::event::{ChangedFile, FileStatus};

use crate::diff::{DEFINITIONS, MAX_PATHS, changed_files, start_of};
use crate::git::{Git, output};
use crate::record::Part;
use crate::steps::Step;
use crate::{Checkpoints, Steps, fields, path_of, shown};

/// Where a branch may have started.
const TRUNKS: [&str; 6] = [
    "refs/remotes/origin/HEAD",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
    "refs/heads/main",
    "refs/heads/master",
    "refs/heads/develop",
];

impl Steps<'_> {
    /// From the start of the first step at or after `since`, in seconds since 1970, to the tree as it is now.
    pub fn describe_since(&self, since: u64) -> Result<Account> {
        self.recover()?;
        let checkpoints = self.checkpoints;
        let steps: Vec<_> =
            checkpoints.store.steps()?.into_iter().filter(|it| it.time >= since && !it.is_lost).collect();
        let Some(first) = steps.first() else { return Ok(Account::default()) };
        let now = checkpoints.take()?;
        let changes = checkpoints.changes(&first.before, &now)?;
        let names = changes.files.keys().filter(|path| changes.is_certain(path)).map(|path| shown(path)).collect();
        let mut withheld = checkpoints.withheld([&first.before, &now], &changes, &Step::default())?;
        withheld.extend(checkpoints.withheld_by_turns(&steps, &names)?);
        let diff = checkpoints.diff([&first.before, &now], &changes, &names, &withheld)?;
        Ok(Account { patch: diff.patch, files: diff.files, ..Account::default() })
    }

    /// From where the branch left the trunk to the tree as it is now. On the trunk, that is what has not been pushed.
    pub fn describe_branch(&self) -> Result<Account> {
        let checkpoints = self.checkpoints;
        let (_scratch, git) = checkpoints.layout.history()?;
        let git = git.borrowing(&checkpoints.store.git);
        let (base, now) = (fork_point(&git, checkpoints.branch())?, checkpoints.take()?);
        let tree = format!("{}:{}", now.0, Part::Files.name());
        let diff = |form: &[&str]| {
            let mut command =
                git.command(&["-c", &DEFINITIONS, "--literal-pathspecs", "diff-tree", "-r", "-M", "--no-ext-diff"]);
            command.args(form).args(["--ignore-submodules", "--end-of-options", &base, &tree, "--"]);
            command
        };
        let listed = output(&mut diff(&["-z", "--raw", "--numstat"]), |_| Ok(()))?;
        let mut files = changed_files(&listed).context("cannot read git's list of changes")?;

        // A checkpoint leaves some files out and keeps the others unfiltered, so the index must agree that they differ.
        let mut command =
            git.command_in(&checkpoints.layout.top, &["diff-index", "-z", "--name-only", "--ignore-submodules", &base]);
        let touched = output(command.env("GIT_INDEX_FILE", checkpoints.layout.index()), |_| Ok(()))?;
        let touched: BTreeSet<_> = fields(&touched).map(|path| shown(path_of(path))).collect();
        files.retain(|file| match file.status {
            FileStatus::Added | FileStatus::Renamed => true,
            FileStatus::Modified => touched.contains(&file.path),
            FileStatus::Deleted => touched.contains(&file.path) && !checkpoints.layout.top.join(&file.path).exists(),
        });

        let names = files.iter().map(|file| file.path.clone()).collect();
        let withheld = checkpoints.withheld_by_turns(&checkpoints.store.steps()?, &names)?;
        let is_shown = |file: &&ChangedFile| !withheld.contains(&file.path);
        let paths: Vec<_> =
            files.iter().filter(is_shown).take(MAX_PATHS).flat_map(|it| it.from.iter().chain([&it.path])).collect();
        let patch =
            if paths.is_empty() { String::new() } else { start_of(diff(&["-p", "--ignore-cr-at-eol"]).args(paths))? };
        Ok(Account { patch, files, ..Account::default() })
    }
}

impl Checkpoints {
    /// What the diff of its own turn would not show, no wider diff shows either.
    fn withheld_by_turns(&self, steps: &[Step], names: &BTreeSet<String>) -> Result<BTreeSet<String>> {
        let mut withheld = BTreeSet::new();
        let is_of_note =
            |step: &&Step| step.kind == StepKind::Turn && (step.after.is_none() || !step.files.is_disjoint(names));
        for step in steps.iter().filter(is_of_note).filter(|step| !step.is_lost) {
            let after = step.after.clone().map_or_else(|| self.take(), Ok)?;
            let changes = self.changes(&step.before, &after)?;
            withheld.extend(self.withheld([&step.before, &after], &changes, &self.traced(step, &changes))?);
        }
        Ok(withheld)
    }
}

fn fork_point(git: &Git, branch: Option<String>) -> Result<String> {
    let own = format!("refs/heads/{}", branch.unwrap_or_default());
    let listed = String::from_utf8(git.run(&[&["for-each-ref", "--format=%(refname)"], &TRUNKS[..]].concat())?)?;
    let trunks: Vec<_> = listed.lines().filter(|name| *name != own).collect();
    let found = if trunks.is_empty() { Vec::new() } else { git.run(&[&["merge-base", "HEAD"], &trunks[..]].concat())? };
    let found = if found.is_empty() { git.run(&["rev-parse", "-q", "--verify", "HEAD"])? } else { found };
    // With no commit yet, all of it is new.
    let found = if found.is_empty() { git.run(&["hash-object", "-t", "tree", "--stdin"])? } else { found };
    Ok(String::from_utf8(found)?.trim().to_owned())
}
