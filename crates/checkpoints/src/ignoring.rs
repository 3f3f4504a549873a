//! Which paths git would ignore. git itself reads the patterns, since no copy of its rules would agree with it.

use std::collections::{BTreeSet, HashSet};
use std::hash::{Hash, Hasher};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::git::{Git, output};
use crate::survey::stamp;
use crate::{Layout, fields, folders_above, path_of};

#[derive(Default)]
pub struct Ignoring {
    /// The user's own list, once it has been looked for.
    users_file: Option<PathBuf>,
    /// The patterns from outside the tree: the user's, then the repository's.
    patterns: Option<Vec<u8>>,
    index_stamp: Option<u64>,
    /// Files that are tracked although a pattern matches them, and the folders that lead to them.
    forced: BTreeSet<PathBuf>,
}

impl Ignoring {
    pub fn refresh(&mut self, git: &Git, layout: &Layout) -> Result<()> {
        let users_file = self.users_file.get_or_insert_with(|| users_file(git).unwrap_or_default());
        let mut patterns = std::fs::read(users_file).unwrap_or_default();
        patterns.push(b'\n');
        patterns.extend(layout.shared("info/exclude").unwrap_or_default().bytes());
        let exclude = git.folder.join("info/exclude");
        if std::fs::read(&exclude).ok().as_ref() != Some(&patterns) {
            std::fs::write(exclude, &patterns)?;
        }
        let index_stamp = layout.index().metadata().ok().filter(|index| index.is_file()).map(|index| stamp(&index));
        if self.patterns.as_ref() != Some(&patterns) || self.index_stamp != index_stamp {
            self.forced = index_stamp.map(|_| forced(git, layout)).unwrap_or_default();
            (self.patterns, self.index_stamp) = (Some(patterns), index_stamp);
        }
        Ok(())
    }

    /// Adds all that decides what is ignored, apart from the `.gitignore` files.
    pub fn describe(&self, hasher: &mut impl Hasher) {
        (&self.patterns, &self.forced).hash(hasher);
    }

    pub fn among(&self, git: &Git, top: &Path, paths: &[PathBuf]) -> Result<HashSet<PathBuf>> {
        if paths.is_empty() {
            return Ok(HashSet::new());
        }
        let mut command = git.command_in(top, &["check-ignore", "--no-index", "--stdin", "-z"]);
        // The dot keeps a name that begins with a colon from being read as an option.
        let ignored = output(&mut command, |input| {
            paths.iter().try_for_each(|path| input.write_all(&[b"./", path.as_os_str().as_bytes(), b"\0"].concat()))
        })?;
        let ignored = fields(&ignored).map(|path| path_of(path.strip_prefix(b"./").unwrap_or(path)));
        Ok(ignored.filter(|path| !self.forced.contains(*path)).map(Path::to_owned).collect())
    }
}

fn users_file(git: &Git) -> Option<PathBuf> {
    let mut command = git.command(&["config", "--global", "--includes", "--path", "-z", "core.excludesFile"]);
    let places = ["HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"];
    command.envs(places.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
    let named = output(&mut command, |_| Ok(())).unwrap_or_default();
    let usual = || {
        let config = std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
        Some(config.or_else(|| Some(std::env::home_dir()?.join(".config")))?.join("git/ignore"))
    };
    fields(&named).next().map(|path| path_of(path).to_owned()).or_else(usual)
}

/// The user's index is only read. One in a form that needs its own repository yields nothing.
fn forced(git: &Git, layout: &Layout) -> BTreeSet<PathBuf> {
    let mut command = git.command_in(&layout.top, &["ls-files", "--cached", "--ignored", "--exclude-standard", "-z"]);
    let listed = output(command.env("GIT_INDEX_FILE", layout.index()), |_| Ok(())).unwrap_or_default();
    fields(&listed).map(path_of).flat_map(|path| folders_above(path).chain([path])).map(Path::to_owned).collect()
}
