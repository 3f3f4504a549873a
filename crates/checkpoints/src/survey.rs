//! Looks at every file of the tree without reading any. This is all that a prompt usually waits for.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, ensure};

use crate::ignoring::Ignoring;
use crate::{Checkpoint, Checkpoints, Surveyed, fields, map_in_parallel, path_of};

/// Where the last survey is saved. That of the first format, whose checkpoint lacks the ignored files, does not load.
pub const FILE: &str = "survey";
pub const MAX_FILE_BYTES: u64 = 20 << 20;
pub const MAX_IGNORED_BYTES: u64 = 1 << 20;
const MAX_ENTRIES: usize = 1_000_000;
/// A file may change twice within one tick of its clock, and the coarsest clocks tick every two seconds.
const SETTLES_AFTER: u64 = 2;
const FOLDERS_PER_THREAD: usize = 8;

#[derive(Clone, Default, PartialEq)]
pub struct Survey {
    /// By path from the top, each sorted by name.
    pub folders: BTreeMap<OsString, Vec<Entry>>,
    /// A digest of all that decided what is ignored.
    rules: u64,
}

#[derive(Clone, PartialEq)]
pub struct Entry {
    pub name: OsString,
    pub kind: Kind,
    pub git_status: GitStatus,
    /// Whether any later change is sure to alter the stamp.
    pub is_settled: bool,
    pub mode: u32,
    pub size: u64,
    pub stamp: u64,
    pub inode: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    File,
    Link,
    Folder,
    /// Too large, unreadable, or not a file at all.
    Other,
}

/// What git makes of a path.
#[derive(Clone, Copy, PartialEq)]
pub enum GitStatus {
    Plain,
    Ignored,
    /// Such a folder is entered only for the sake of a tracked file.
    InIgnoredFolder,
}

const KINDS: [Kind; 4] = [Kind::File, Kind::Link, Kind::Folder, Kind::Other];
const GIT_STATUSES: [GitStatus; 3] = [GitStatus::Plain, GitStatus::Ignored, GitStatus::InIgnoredFolder];

impl GitStatus {
    pub fn max_bytes(self) -> u64 {
        if self == Self::Plain { MAX_FILE_BYTES } else { MAX_IGNORED_BYTES }
    }

    /// Whether a file of this size has a copy in a checkpoint.
    pub fn keeps(self, size: u64) -> bool {
        self != Self::InIgnoredFolder && size <= self.max_bytes()
    }
}

/// When it was last written, moved or given other permissions.
pub fn changed(file: &Metadata) -> std::time::SystemTime {
    let (seconds, nanos) = (file.ctime().try_into().unwrap_or(0), file.ctime_nsec().try_into().unwrap_or(0));
    std::time::UNIX_EPOCH + std::time::Duration::new(seconds, nanos)
}

pub fn stamp(file: &Metadata) -> u64 {
    let mut hasher = DefaultHasher::new();
    let times = [file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()];
    (times, file.size(), file.ino(), file.mode()).hash(&mut hasher);
    hasher.finish()
}

impl Checkpoints {
    /// git is asked whether to ignore only those names that `last` does not know, unless the rules have changed.
    pub(crate) fn survey(&self, ignoring: &mut Ignoring, last: Option<&Survey>) -> Result<Survey> {
        let (mut survey, mut level, mut count) = (Survey::default(), vec![PathBuf::new()], 0);
        while !level.is_empty() {
            let mut listed = Vec::new();
            for (folder, entries) in self.list_all(level) {
                match entries {
                    Ok(entries) => listed.push((folder, entries)),
                    // A tree that has been deleted has nothing in it.
                    Err(error) if folder.as_os_str().is_empty() && error.kind() == ErrorKind::NotFound => {
                        listed.push((folder, Vec::new()));
                    }
                    Err(error) if folder.as_os_str().is_empty() => {
                        return Err(error).with_context(|| format!("cannot read {}", self.layout.top.display()));
                    }
                    Err(_) => survey.mark_unreadable(&folder),
                }
            }
            self.judge(&mut listed, ignoring, last)?;
            level = Vec::new();
            for (folder, entries) in listed {
                level.extend(entries.iter().filter(|entry| entry.is_entered()).map(|entry| folder.join(&entry.name)));
                count += entries.len();
                survey.folders.insert(folder.into_os_string(), entries);
            }
            ensure!(count <= MAX_ENTRIES, "the tree has over {MAX_ENTRIES} files. Have git ignore some");
        }
        survey.note_rules(ignoring);
        if last.is_none_or(|last| last.rules == survey.rules) {
            return Ok(survey);
        }
        ignoring.find_forced(&self.layout);
        self.survey(ignoring, None)
    }

    fn judge(&self, listed: &mut [(PathBuf, Vec<Entry>)], ignoring: &Ignoring, last: Option<&Survey>) -> Result<()> {
        let (mut paths, mut unknown) = (Vec::new(), Vec::new());
        for (folder, entries) in listed {
            let earlier = last.map_or(&[][..], |last| last.entries(folder));
            for (index, entry) in entries.iter_mut().enumerate() {
                let known = earlier.get(index).filter(|known| known.name == entry.name);
                match known.or_else(|| find(earlier, &entry.name)).filter(|known| known.kind == entry.kind) {
                    Some(known) => {
                        entry.git_status = known.git_status;
                        entry.is_settled |= known.is_settled && known.stamp == entry.stamp;
                    }
                    None => {
                        paths.push(folder.join(&entry.name));
                        unknown.push(entry);
                    }
                }
            }
        }
        for (entry, git_status) in unknown.into_iter().zip(ignoring.judge(&self.store.git, &self.layout.top, &paths)?) {
            entry.git_status = git_status;
        }
        Ok(())
    }

    /// In the order given.
    fn list_all(&self, folders: Vec<PathBuf>) -> impl Iterator<Item = (PathBuf, std::io::Result<Vec<Entry>>)> {
        let listed = map_in_parallel(&folders, FOLDERS_PER_THREAD, |folder| self.list(folder));
        folders.into_iter().zip(listed)
    }

    fn list(&self, folder: &Path) -> std::io::Result<Vec<Entry>> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let path = self.layout.top.join(folder);
        let mut entries = Vec::new();
        for found in fs::read_dir(&path)? {
            let found = found?;
            let (name, file) = match found.metadata() {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                file => (found.file_name(), file?),
            };
            let is_ours = || [self.own_folder.as_path(), &self.store.git.folder].contains(&path.join(&name).as_path());
            if !(name.eq_ignore_ascii_case(".git") || file.is_dir() && is_ours()) {
                entries.push(Entry::new(name, &file, now));
            }
        }
        entries.sort_unstable_by(|one, other| one.name.cmp(&other.name));
        Ok(entries)
    }
}

impl Entry {
    fn new(name: OsString, file: &Metadata, now: u64) -> Self {
        let (git_status, mode) = (GitStatus::Plain, file.mode() & 0o7777);
        let kind = match file.file_type() {
            // A folder's own times say nothing that its entries do not.
            kind if kind.is_dir() => {
                return Self {
                    name,
                    kind: Kind::Folder,
                    git_status,
                    is_settled: true,
                    mode,
                    size: 0,
                    stamp: 0,
                    inode: 0,
                };
            }
            kind if kind.is_symlink() => Kind::Link,
            kind if kind.is_file() && file.size() <= MAX_FILE_BYTES => Kind::File,
            _ => Kind::Other,
        };
        let is_settled = now.abs_diff(file.ctime().unsigned_abs()) > SETTLES_AFTER;
        Self { name, kind, git_status, is_settled, mode, size: file.size(), stamp: stamp(file), inode: file.ino() }
    }

    pub fn is_folder(&self) -> bool {
        self.kind == Kind::Folder
    }

    pub fn is_entered(&self) -> bool {
        self.is_folder() && self.git_status == GitStatus::Plain
    }

    pub fn is_skipped_folder(&self) -> bool {
        self.is_folder() && !self.is_entered()
    }

    pub fn is_kept(&self) -> bool {
        matches!(self.kind, Kind::File | Kind::Link) && self.git_status.keeps(self.size)
    }
}

pub fn find<'a>(entries: &'a [Entry], name: &std::ffi::OsStr) -> Option<&'a Entry> {
    entries.binary_search_by(|entry| entry.name.as_os_str().cmp(name)).ok().map(|index| &entries[index])
}

impl Survey {
    pub fn entries(&self, folder: &Path) -> &[Entry] {
        self.folders.get(folder.as_os_str()).map_or(&[], Vec::as_slice)
    }

    pub fn entry(&self, path: &Path) -> Option<&Entry> {
        find(self.entries(path.parent()?), path.file_name()?)
    }

    pub fn note_rules(&mut self, ignoring: &Ignoring) {
        let mut rules = DefaultHasher::new();
        ignoring.describe(&mut rules);
        for (folder, entries) in &self.folders {
            if let Some(file) = find(entries, ".gitignore".as_ref()) {
                (folder, file.stamp).hash(&mut rules);
            }
        }
        self.rules = rules.finish();
    }

    /// What it holds is unknown, which is not the same as gone.
    fn mark_unreadable(&mut self, folder: &Path) {
        let siblings = folder.parent().and_then(|parent| self.folders.get_mut(parent.as_os_str()));
        let entry = siblings.into_iter().flatten().find(|entry| Some(entry.name.as_os_str()) == folder.file_name());
        if let Some(entry) = entry {
            entry.kind = Kind::Other;
        }
    }

    /// Fields that end in a zero byte: `/folder`, then `numbers/name` for each entry. The checkpoint comes last, so
    /// that a file which was cut short has none.
    pub fn to_bytes(&self, checkpoint: &Checkpoint) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut push =
            |head: &str, name: &[u8]| bytes.extend_from_slice(&[head.as_bytes(), b"/", name, b"\0"].concat());
        for (folder, entries) in &self.folders {
            push("", folder.as_bytes());
            for Entry { name, kind, git_status, is_settled, mode, size, stamp, inode } in entries {
                let [kind, git_status, settled] = [*kind as u8, *git_status as u8, u8::from(*is_settled)];
                push(&format!("{kind} {git_status} {settled} {mode} {size} {stamp} {inode}"), name.as_bytes());
            }
        }
        push(&self.rules.to_string(), checkpoint.0.as_bytes());
        bytes
    }

    /// `None` if there is no sound file, and then every file of the tree is read again.
    pub fn load(path: &Path) -> Option<Surveyed> {
        let bytes = fs::read(path).ok()?;
        let mut folders: Vec<(OsString, Vec<Entry>)> = Vec::new();
        for field in fields(bytes.strip_suffix(b"\0")?) {
            let (head, name) = field.split_at(field.iter().position(|byte| *byte == b'/')?);
            let name = path_of(&name[1..]).as_os_str().to_owned();
            let numbers = str::from_utf8(head).ok()?.split_terminator(' ').map(|number| number.parse::<u64>().ok());
            match numbers.collect::<Option<Vec<_>>>()?[..] {
                [] => folders.push((name, Vec::new())),
                [kind, git_status, settled, mode, size, stamp, inode] => {
                    let (kind, mode) = (*KINDS.get(usize::try_from(kind).ok()?)?, u32::try_from(mode).ok()?);
                    let git_status = *GIT_STATUSES.get(usize::try_from(git_status).ok()?)?;
                    let entry = Entry { name, kind, git_status, is_settled: settled == 1, mode, size, stamp, inode };
                    folders.last_mut()?.1.push(entry);
                }
                [rules] => {
                    let survey = Self { folders: folders.into_iter().collect(), rules };
                    return Some((Arc::new(survey), Checkpoint(name.into_string().ok()?)));
                }
                _ => return None,
            }
        }
        None
    }
}
