//! Copies what git ignores and `.worktreeinclude` lists, such as `.env` or a folder of dependencies.

use std::fs::{self, DirBuilder};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use sayso_checkpoints::{copy_file, folders_above, map_in_parallel, shown};
use walkdir::{DirEntry, WalkDir};

const FILE: &str = ".worktreeinclude";
const MAX_BYTES: u64 = 1 << 20;
const FILES_PER_THREAD: usize = 64;

pub struct Included {
    listed: Gitignore,
    /// The folders that a pattern names on its way. No other ignored folder is searched, or `.env` would be looked for
    /// among all dependencies.
    leads: Gitignore,
}

impl Included {
    pub fn read(top: &Path) -> Result<Option<Self>> {
        let Some(file) = top.join(FILE).metadata().ok().filter(|file| file.is_file()) else { return Ok(None) };
        ensure!(file.len() <= MAX_BYTES, "{FILE} is over 1 MiB. List folders in it, not each of their files");
        let text = fs::read_to_string(top.join(FILE)).ok().filter(|text| !text.contains('\0'));
        let text = text.with_context(|| format!("cannot read {FILE}. Save it as UTF-8"))?;
        let (mut listed, mut leads) = (GitignoreBuilder::new("."), GitignoreBuilder::new("."));
        for (number, pattern) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            listed.add_line(None, pattern).with_context(|| format!("line {number} of {FILE} is no pattern"))?;
            let way = if pattern.starts_with(['#', '!']) { "" } else { pattern.trim_end().trim_matches('/') };
            for folder in way.match_indices('/').map(|(at, _)| &way[..at]).filter(|folder| *folder != "**") {
                // A slash between brackets ends no folder.
                let _ = leads.add_line(None, &format!("/{folder}"));
            }
        }
        Ok(Some(Self { listed: listed.build()?, leads: leads.build()? }))
    }

    /// `ignored` are paths from the top, each a file or a whole folder. `data` is never copied.
    pub fn copy<'a>(
        &self,
        [from, to]: [&Path; 2],
        ignored: impl Iterator<Item = &'a PathBuf>,
        data: &Path,
    ) -> Result<()> {
        let is_listed = |path: &Path, is_folder| self.listed.matched_path_or_any_parents(path, is_folder).is_ignore();
        let is_wanted = |path: &Path, entry: &DirEntry| match entry.file_type().is_dir() {
            true => entry.path() != data && (is_listed(path, true) || self.leads.matched(path, true).is_ignore()),
            // Such a file would make the copy a second working tree of one git folder.
            false => entry.file_name() != ".git" && is_listed(path, false),
        };
        copy_where([from, to], ignored, is_wanted, |folder| is_listed(folder, true))
    }
}

/// Those of these files and folders that are there.
pub fn copy_all(from: &Path, to: &Path, paths: &[impl AsRef<Path>]) -> Result<()> {
    copy_where([from, to], paths.iter(), |_, _| true, |_| true)
}

/// A folder that is wanted but not `is_made` appears only if something in it is copied.
fn copy_where(
    [from, to]: [&Path; 2],
    paths: impl Iterator<Item = impl AsRef<Path>>,
    is_wanted: impl Fn(&Path, &DirEntry) -> bool,
    is_made: impl Fn(&Path) -> bool,
) -> Result<()> {
    let within = |entry: &DirEntry| entry.path().strip_prefix(from).unwrap_or(entry.path()).to_owned();
    let make = |folder: &Path| {
        fs::create_dir_all(to)?;
        let missing: Vec<_> =
            folders_above(&folder.join("file")).take_while(|it| !to.join(it).exists()).map(Path::to_owned).collect();
        missing.iter().rev().try_for_each(|folder| {
            let mode = from.join(folder).metadata()?.mode() | 0o700;
            DirBuilder::new().recursive(true).mode(mode).create(to.join(folder))
        })
    };
    let (mut files, mut last_folder) = (Vec::new(), None);
    for path in paths {
        let walk = WalkDir::new(from.join(path)).follow_root_links(false).into_iter();
        for entry in walk.filter_entry(|entry| is_wanted(&within(entry), entry)).flatten() {
            let (path, kind) = (within(&entry), entry.file_type());
            let folder = match path.parent() {
                _ if kind.is_dir() && is_made(&path) => &path,
                Some(parent) if kind.is_file() || kind.is_symlink() => parent,
                _ => continue,
            };
            if last_folder.as_deref() != Some(folder) {
                make(folder).with_context(|| format!("cannot copy {}", shown(folder)))?;
                last_folder = Some(folder.to_owned());
            }
            files.extend((!kind.is_dir()).then(|| (path.clone(), kind.is_symlink())));
        }
    }
    let copy = |(path, is_link): &(PathBuf, bool)| {
        let copied = copy_file(&from.join(path), &to.join(path), *is_link);
        copied.map(drop).with_context(|| format!("cannot copy {}", shown(path)))
    };
    map_in_parallel(&files, FILES_PER_THREAD, copy).into_iter().collect()
}
