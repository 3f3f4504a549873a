//! Also finds what an agent loads later, from anywhere in the tree. It runs before every prompt, so it remembers the
//! tree, and reads again only the folders that have changed.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use ignore::WalkBuilder;

use super::{SKILLS, examine, project_hooks};
use crate::lookup;

/// Claude loads a subfolder's skills once it has touched a file there.
const NESTED_SKILLS: &str = ".claude/skills";
/// Aider unpickles this cache, which runs code. It writes one in every project, so only a committed one counts.
const AIDER_CACHE: &str = ".aider.tags.cache";
/// Beyond these, only what git tracks is found.
const MOST_FOLDERS: usize = 20_000;
/// So many are checked in a few milliseconds.
const QUICK_FOLDERS: usize = 1000;
/// A file system's clock is coarse, so what changed this lately may change again with no sign of it.
const SETTLING: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(crate) struct TreeScan {
    /// With when each last changed.
    folders: HashMap<PathBuf, Option<SystemTime>>,
    with_claude_folder: BTreeSet<PathBuf>,
    /// A repository can hold files that it also ignores, and the walk passes those by.
    tracked: Vec<PathBuf>,
    index_changed: Option<SystemTime>,
}

impl TreeScan {
    /// Every file with power for an agent in `directory`. Blocks.
    pub fn hooks(&mut self, directory: &Path, is_start: bool) -> Vec<PathBuf> {
        self.list_tracked(directory);
        // What a checkout brings is tracked, so a prompt need not wait for all of a large repository.
        if is_start || self.folders.len() <= QUICK_FOLDERS || self.index_changed.is_none() {
            self.walk(directory);
        }
        let mut skills: BTreeSet<_> = self.with_claude_folder.iter().map(|it| it.join(NESTED_SKILLS)).collect();
        let mut found = project_hooks(directory);
        for file in &self.tracked {
            match file.ancestors().find(|folder| folder.ends_with(NESTED_SKILLS)) {
                Some(folder) => drop(skills.insert(folder.to_owned())),
                None => found.extend(Some(file.clone()).filter(|file| file.exists())),
            }
        }
        skills.remove(&directory.join(NESTED_SKILLS));
        skills.iter().for_each(|folder| examine(folder, SKILLS, &mut found));
        found
    }

    fn walk(&mut self, directory: &Path) {
        self.folders.entry(directory.to_owned()).or_default();
        let changed = self.folders.extract_if(|folder, seen| seen.is_none() || settled_time(folder) != *seen);
        let mut unread: Vec<_> = changed.map(|(folder, _)| folder).collect();
        unread.sort();
        for start in unread {
            if self.folders.contains_key(&start) {
                continue;
            }
            // A folder that is known and unchanged needs no second look, nor do those in it.
            let known: BTreeSet<_> =
                super::entries(&start).into_iter().filter(|it| self.folders.contains_key(it)).collect();
            let is_new_folder = move |entry: &ignore::DirEntry| {
                entry.file_type().is_some_and(|kind| kind.is_dir()) && !known.contains(entry.path())
            };
            let walk = WalkBuilder::new(&start).ignore(false).filter_entry(is_new_folder).build();
            for folder in walk.flatten().take(MOST_FOLDERS.saturating_sub(self.folders.len())) {
                let folder = folder.into_path();
                self.folders.insert(folder.clone(), settled_time(&folder));
                if folder.join(".claude").exists() {
                    self.with_claude_folder.insert(folder);
                }
            }
        }
    }

    fn list_tracked(&mut self, directory: &Path) {
        let Some(git_folder) = sayso_repository::root(directory).and_then(sayso_repository::git_folder) else { return };
        let changed = git_folder.join("index").metadata().and_then(|about| about.modified()).ok();
        if std::mem::replace(&mut self.index_changed, changed) == changed {
            return;
        }
        let Some(git) = lookup::find("git", directory, std::env::var_os("PATH"), None) else { return };
        let listing = Command::new(git)
            // The one program that a repository's settings could have this command run.
            .args(["-c", "core.fsmonitor=false", "ls-files", "-z", "--"])
            .args([format!(":(glob,icase)**/{NESTED_SKILLS}/**"), format!(":(top,glob,icase){AIDER_CACHE}*/**")])
            .args([format!(":(top,glob,icase){AIDER_CACHE}*")])
            .env_clear()
            .env("GIT_NO_LAZY_FETCH", "1")
            .current_dir(directory)
            .stdin(Stdio::null())
            .output();
        let listing = listing.map(|output| output.stdout).unwrap_or_default();
        let names = listing.split(|byte| *byte == 0).filter(|name| !name.is_empty());
        self.tracked = names.map(|name| directory.join(OsStr::from_bytes(name))).collect();
    }
}

fn settled_time(folder: &Path) -> Option<SystemTime> {
    folder.metadata().ok()?.modified().ok().filter(|time| time.elapsed().is_ok_and(|age| age > SETTLING))
}
