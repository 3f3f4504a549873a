//! Reads a repository's own files. git never opens it, as a repository's settings can name programs.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tempfile::TempDir;

use crate::git::Git;

const MAX_BYTES: u64 = 4 << 20;

#[derive(Clone)]
pub struct Layout {
    pub top: PathBuf,
    /// Holds this working tree's index and HEAD.
    pub own: PathBuf,
    /// Holds the settings and references, which all of a repository's working trees share.
    pub common: PathBuf,
}

impl Layout {
    pub fn around(directory: &Path) -> Option<Self> {
        let top = sayso_repository::root(directory)?;
        let own = sayso_repository::git_folder(top)?;
        let common = read(&own.join("commondir")).map_or_else(|| own.clone(), |common| own.join(common.trim()));
        Some(Self { top: top.to_owned(), own, common })
    }

    /// For a tree whose repository is gone.
    pub(crate) fn at(top: &Path) -> Self {
        Self { top: top.to_owned(), own: top.join(".git"), common: top.join(".git") }
    }

    /// A text file that the working trees share, such as `config`.
    pub fn shared(&self, name: &str) -> Option<String> {
        read(&self.common.join(name))
    }

    /// A stray folder called `.git` is no repository.
    pub fn has_head(&self) -> bool {
        self.own.join("HEAD").exists()
    }

    pub fn index(&self) -> PathBuf {
        self.own.join("index")
    }

    /// An empty repository with these settings, in which git can read the files of this one.
    pub(crate) fn stand_in(&self, settings: &str) -> Result<(TempDir, Git)> {
        let format = if self.is_sha256() { "[extensions]\nobjectFormat = sha256\n" } else { "" };
        let (scratch, git) = Git::scratch()?;
        std::fs::write(git.folder.join("config"), format!("[core]\nrepositoryFormatVersion = 1\n{format}{settings}"))?;
        Ok((scratch, git))
    }

    /// A repository that has this one's objects and references, and none of its settings.
    pub fn history(&self) -> Result<(TempDir, Git)> {
        let has_tables = self.common.join("reftable").is_dir();
        let (scratch, git) = self.stand_in(if has_tables { "[extensions]\nrefStorage = reftable\n" } else { "" })?;
        for name in ["objects", "refs"] {
            std::fs::remove_dir_all(git.folder.join(name))?;
        }
        for name in ["objects", "refs", "packed-refs", "reftable", "shallow"] {
            symlink(self.common.join(name), git.folder.join(name))?;
        }
        for name in ["logs", "FETCH_HEAD", "ORIG_HEAD"] {
            symlink(self.own.join(name), git.folder.join(name))?;
        }
        std::fs::write(git.folder.join("HEAD"), read(&self.own.join("HEAD")).unwrap_or_default())?;
        Ok((scratch, git))
    }

    /// Begins with `ref: ` and the branch, or else with the commit.
    pub fn head_in_any_format(&self) -> String {
        self.head_in_reftable().unwrap_or_else(|| self.head())
    }

    pub fn is_sha256(&self) -> bool {
        let settings = self.shared("config").unwrap_or_default().to_ascii_lowercase();
        settings.lines().any(|line| line.trim().starts_with("objectformat") && line.contains("sha256"))
    }

    /// As [`Self::head`] begins, for a repository whose references only git can read.
    fn head_in_reftable(&self) -> Option<String> {
        let tables = Some(self.own.join("reftable")).filter(|tables| tables.is_dir())?;
        let (_scratch, git) = self.stand_in("[extensions]\nrefStorage = reftable\n").ok()?;
        symlink(tables, git.folder.join("reftable")).ok()?;
        let read = |arguments| String::from_utf8(git.run(arguments).ok()?).ok().filter(|line| !line.is_empty());
        read(&["symbolic-ref", "-q", "HEAD"])
            .map(|name| format!("ref: {name}"))
            .or_else(|| read(&["rev-parse", "HEAD"]))
    }

    pub(crate) fn sparse_patterns(&self) -> Option<String> {
        read(&self.own.join("info/sparse-checkout"))
    }

    /// Text that changes with a commit, a reset or a change of branch.
    pub(crate) fn head(&self) -> String {
        let head = read(&self.own.join("HEAD")).unwrap_or_default();
        let branch = head.strip_prefix("ref:").map(str::trim).filter(|branch| !branch.contains(".."));
        let commit = branch.filter(|branch| branch.starts_with("refs/")).and_then(|branch| {
            let packed = || {
                let suffix = format!(" {branch}");
                self.shared("packed-refs")?.lines().find_map(|line| line.strip_suffix(&suffix)).map(str::to_owned)
            };
            self.shared(branch).or_else(packed).or_else(|| self.shared("reftable/tables.list"))
        });
        format!("{} {}", head.trim(), commit.unwrap_or_default().trim())
    }
}

/// The branch that [`Layout::head`] names, or else the start of its commit.
pub(crate) fn branch_of(head: &str) -> Option<String> {
    let mut words = head.split_whitespace();
    match words.next()? {
        "ref:" => words.next().map(|name| name.strip_prefix("refs/heads/").unwrap_or(name).to_owned()),
        commit => Some(commit.chars().take(7).collect()),
    }
}

pub(crate) fn read(path: &Path) -> Option<String> {
    // Opening a named pipe would wait for ever.
    path.metadata().ok().filter(|file| file.is_file() && file.len() <= MAX_BYTES)?;
    Some(String::from_utf8_lossy(&std::fs::read(path).ok()?).trim_start_matches('\u{feff}').to_owned())
}
