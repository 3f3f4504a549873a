//! Finds a repository by reading files. git is not asked, as a repository's settings can name programs.

use std::path::{Path, PathBuf};

const MAX_BYTES: u64 = 4 << 20;

pub struct Layout {
    pub top: PathBuf,
    /// Holds this working tree's index and HEAD.
    own: PathBuf,
    /// Holds the settings and references, which all of a repository's working trees share.
    common: PathBuf,
}

impl Layout {
    pub fn around(directory: &Path) -> Option<Self> {
        let top = directory.ancestors().find(|folder| folder.join(".git").exists())?;
        let mut own = top.join(".git");
        // In a worktree or a submodule, `.git` is a file that says where the folder is.
        if !own.is_dir() {
            own = top.join(read(&own)?.strip_prefix("gitdir:")?.trim());
        }
        let common = read(&own.join("commondir")).map_or_else(|| own.clone(), |common| own.join(common.trim()));
        Some(Self { top: top.to_owned(), own, common })
    }

    /// A text file that the working trees share, such as `config`.
    pub fn shared(&self, name: &str) -> Option<String> {
        read(&self.common.join(name))
    }

    /// A stray folder called `.git` is no repository.
    pub(crate) fn has_head(&self) -> bool {
        self.own.join("HEAD").exists()
    }

    pub(crate) fn index(&self) -> PathBuf {
        self.own.join("index")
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

fn read(path: &Path) -> Option<String> {
    // Opening a named pipe would wait for ever.
    path.metadata().ok().filter(|file| file.is_file() && file.len() <= MAX_BYTES)?;
    Some(String::from_utf8_lossy(&std::fs::read(path).ok()?).trim_start_matches('\u{feff}').to_owned())
}
