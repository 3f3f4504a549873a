//! Reads and writes a repository's references and its list of worktrees. git does so from a stand-in that has none of
//! the repository's settings or hooks.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sayso_checkpoints::git::{Git, line, output};
use sayso_checkpoints::{Layout, inside};
use tempfile::TempDir;

use crate::included::copy_all;
use crate::remove_folder;

/// What makes a working tree like the user's: its sparse checkout, its own settings, and the keys of git-crypt.
const PER_WORKTREE: [&str; 3] = ["info/sparse-checkout", "config.worktree", "git-crypt"];
const OLDEST_GIT: [u32; 2] = [2, 38];

pub struct Repository {
    pub layout: Layout,
    pub git: Git,
    _stand_in: TempDir,
}

impl Repository {
    pub fn of(layout: &Layout) -> Result<Self> {
        let (stand_in, git) = layout.history()?;
        fs::remove_file(git.folder.join("logs"))?;
        if layout.common.join("logs").is_dir() {
            symlink(layout.common.join("logs"), git.folder.join("logs"))?;
        }
        Ok(Self { layout: layout.clone(), git, _stand_in: stand_in })
    }

    /// The one whose working tree begins just there.
    pub fn at(top: &Path) -> Result<Option<Self>> {
        Layout::around(top).filter(|it| it.top == top && it.has_head()).map(|it| Self::of(&it)).transpose()
    }

    pub fn can_merge(&self) -> Result<bool> {
        let version = line(&mut self.git.command(&["version"]))?;
        let numbers = version.split(|it: char| !it.is_ascii_digit()).filter_map(|number| number.parse::<u32>().ok());
        Ok(numbers.ge(OLDEST_GIT))
    }

    /// The commit that is checked out.
    pub fn head(&self) -> Result<Option<String>> {
        let head = self.layout.head_in_any_format();
        head.split_whitespace().find(|word| *word != "ref:").map_or(Ok(None), |name| self.commit(name))
    }

    /// The branch that is checked out.
    pub fn branch(&self) -> Option<String> {
        let head = self.layout.head_in_any_format();
        head.strip_prefix("ref: refs/heads/")?.split_whitespace().next().map(str::to_owned)
    }

    pub fn commit(&self, name: &str) -> Result<Option<String>> {
        let mut command = self.git.command(&["rev-parse", "-q", "--verify", "--end-of-options"]);
        Ok(Some(line(command.arg(format!("{name}^{{commit}}")))?).filter(|commit| !commit.is_empty()))
    }

    pub fn tip(&self, branch: &str) -> Result<Option<String>> {
        self.commit(&format!("refs/heads/{branch}"))
    }

    /// The first name that no branch has, here or on a remote.
    pub fn free_branch(&self, names: impl Iterator<Item = String>, taken: &[&str]) -> Result<String> {
        let patterns = ["refs/heads/sayso*", "refs/heads/sayso", "refs/remotes/*/sayso*", "refs/remotes/*/sayso/*"];
        let listed = line(self.git.command(&["for-each-ref", "--format=%(refname)"]).args(patterns))?.to_lowercase();
        let has =
            |branch: &str| taken.contains(&branch) || listed.lines().any(|name| name.ends_with(&format!("/{branch}")));
        // A branch cannot also be a folder of branches.
        let separator = if has("sayso") { '-' } else { '/' };
        names.map(|name| format!("sayso{separator}{name}")).find(|branch| !has(branch)).context("no branch is free")
    }

    /// Only if it is still at `old`, or for `None`, is not there.
    pub fn set_branch(&self, branch: &str, old: Option<&str>, new: &str) -> Result<()> {
        let name = format!("refs/heads/{branch}");
        let mut command = self.git.command(&["-c", "user.name=sayso", "-c", "user.email=sayso", "update-ref"]);
        line(command.args(["--create-reflog", "-m", "sayso", &name, new, old.unwrap_or_default()])).map(drop)
    }

    pub fn delete_branch(&self, branch: &str, old: &str) -> Result<()> {
        self.git.run(&["update-ref", "-d", &format!("refs/heads/{branch}"), old]).map(drop)
    }

    /// Whether its files are all as committed. Those of its submodules are left aside.
    pub fn is_clean(&self) -> Result<bool> {
        let status = ["--no-optional-locks", "status", "--porcelain", "--ignore-submodules=all"];
        let mut command = self.git.command_in(&self.layout.top, &status);
        Ok(output(command.env("GIT_INDEX_FILE", self.layout.index()), |_| Ok(()))?.is_empty())
    }

    /// Makes another working tree's index that of a commit. Its files stay as they are.
    pub fn reset_index(&self, of: &Layout, commit: &str) -> Result<()> {
        line(self.git.command_in(&of.top, &["read-tree", "--reset", commit]).env("GIT_INDEX_FILE", of.index()))
            .map(drop)
    }

    /// As `git worktree add --no-checkout` does, for a folder that has its files already. Returns its git folder.
    pub fn add_worktree(&self, id: &str, top: &Path, branch: &str) -> Result<PathBuf> {
        let worktrees = self.layout.common.canonicalize()?.join("worktrees");
        fs::create_dir_all(&worktrees).with_context(|| format!("cannot create {}", worktrees.display()))?;
        let mut names = crate::creating::numbered(id).map(|name| worktrees.join(format!("sayso-{name}")));
        let own = names.find(|own| own.symlink_metadata().is_err()).context("no name is free")?;
        fs::create_dir(&own).with_context(|| format!("cannot create {}", own.display()))?;
        write_path(&own.join("gitdir"), "", &top.join(".git"))?;
        fs::write(own.join("commondir"), "../..\n")?;
        self.furnish(&own, top, &format!("refs/heads/{branch}"))?;
        Ok(own)
    }

    /// Forgets the worktree at `top`, whether or not that is still there.
    pub fn remove_worktree(&self, top: &Path) -> Result<()> {
        let pointer = [top.join(".git").as_os_str().as_bytes(), b"\n"].concat();
        let is_meant = |own: &PathBuf| fs::read(own.join("gitdir")).is_ok_and(|it| it == pointer);
        inside(&self.layout.common.join("worktrees")).filter(is_meant).try_for_each(|own| remove_folder(&own))
    }

    /// Makes `own` the git folder of `top`, with a branch or a commit checked out.
    pub fn furnish(&self, own: &Path, top: &Path, head: &str) -> Result<()> {
        copy_all(&self.layout.own, own, &PER_WORKTREE)?;
        self.detach_settings(&own.join("config.worktree"))?;
        self.set_head(own, head)?;
        write_path(&top.join(".git"), "gitdir: ", own)
    }

    /// A copy of the user's settings must not lead git back to the user's files.
    pub fn detach_settings(&self, file: &Path) -> Result<()> {
        for name in ["core.worktree", "core.bare"].into_iter().filter(|_| file.is_file()) {
            // It fails if there is no such setting.
            self.git.command(&["config", "--file"]).arg(file).args(["--unset-all", name]).output()?;
        }
        Ok(())
    }

    fn set_head(&self, own: &Path, head: &str) -> Result<()> {
        let is_branch = head.starts_with("refs/");
        if !self.layout.common.join("reftable").is_dir() {
            return Ok(fs::write(own.join("HEAD"), format!("{}{head}\n", if is_branch { "ref: " } else { "" }))?);
        }
        fs::write(own.join("HEAD"), "ref: refs/heads/.invalid\n")?;
        for name in ["reftable", "refs"] {
            fs::create_dir_all(own.join(name))?;
        }
        let (_stand_in, git) = self.layout.history()?;
        fs::remove_file(git.folder.join("reftable"))?;
        symlink(own.join("reftable"), git.folder.join("reftable"))?;
        let setting: &[&str] = if is_branch { &["symbolic-ref"] } else { &["update-ref", "--no-deref"] };
        output(git.command(setting).args(["HEAD", head]), |_| Ok(())).map(drop)
    }
}

pub fn write_path(file: &Path, prefix: &str, path: &Path) -> Result<()> {
    Ok(fs::write(file, [prefix.as_bytes(), path.as_os_str().as_bytes(), b"\n"].concat())?)
}
