//! Files as a checkpoint has them and as they are on disk, in a form that can be compared.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::objects::{Objects, blob_id};
use crate::record::{self, FORMAT, MAX_RESCUED_BYTES, Part, USUAL_FOLDER};
use crate::{Checkpoint, Checkpoints, fields, folders_above, inside, is_inside};

pub const LINK: u32 = 0o120000;

#[derive(Clone, PartialEq)]
pub struct Version {
    /// Its permissions, or [`LINK`].
    pub mode: u32,
    pub blob: String,
}

/// As much of a checkpoint as a restore needs.
#[derive(Default)]
pub struct Contents {
    pub files: BTreeMap<PathBuf, Version>,
    pub folders: HashSet<PathBuf>,
    pub empty_folders: BTreeSet<PathBuf>,
    /// A checkpoint of the first format has none.
    pub folder_modes: BTreeMap<PathBuf, u32>,
}

/// A line of `git ls-tree`.
pub struct Listed<'a> {
    part: Part,
    pub path: &'a Path,
    pub mode: u32,
    pub blob: &'a str,
}

impl Checkpoints {
    /// With all of its folders, and those of its files that are `wanted`.
    pub(crate) fn contents(&self, checkpoint: &Checkpoint, wanted: &BTreeSet<PathBuf>) -> Result<Contents> {
        let listing = self.read_store(&["ls-tree", "-r", "-z", &checkpoint.0])?;
        let (mut contents, mut objects, mut modes) = (Contents::default(), Objects::of(&self.store), HashMap::new());
        let mut mode_in = |blob: &str| -> Result<u32> {
            if !modes.contains_key(blob) {
                let written = objects.read(blob)?.context("the checkpoint is damaged")?;
                modes.insert(blob.to_owned(), u32::from_str_radix(str::from_utf8(&written)?, 8)?);
            }
            Ok(modes[blob])
        };
        let mut skipped = HashSet::new();
        // git lists the files before their modes.
        for Listed { part, path, mode, blob } in listed_files(&listing)? {
            match part {
                Part::Files | Part::Ignored if wanted.contains(path) => {
                    let mode = if mode == LINK { LINK } else { mode & 0o777 };
                    contents.files.insert(path.to_owned(), Version { mode, blob: blob.to_owned() });
                }
                Part::Modes if let Some(file) = contents.files.get_mut(path) => file.mode = mode_in(blob)?,
                Part::Skipped => _ = skipped.insert(path),
                Part::Empty => {
                    contents.empty_folders.insert(path.to_owned());
                    contents.folders.insert(path.to_owned());
                }
                Part::Folders => {
                    contents.folder_modes.insert(record::folder_at(path), mode_in(blob)?);
                    continue;
                }
                _ => {}
            }
            for folder in folders_above(path) {
                if !contents.folders.insert(folder.to_owned()) {
                    break;
                }
            }
        }
        let format = format!("{}\tformat", blob_id(FORMAT));
        if fields(&listing).any(|field| field.ends_with(format.as_bytes())) {
            for folder in contents.folders.iter().filter(|folder| !folder.ancestors().any(|it| skipped.contains(it))) {
                contents.folder_modes.entry(folder.clone()).or_insert(USUAL_FOLDER);
            }
        }
        Ok(contents)
    }
}

pub fn listed_files(listing: &[u8]) -> Result<Vec<Listed<'_>>> {
    let read = |field| {
        let field: &[u8] = field;
        let (head, path) = field.split_at(field.iter().position(|byte| *byte == b'\t')?);
        let (mode, blob) = str::from_utf8(head).ok()?.split_once(" blob ")?;
        let mode = u32::from_str_radix(mode, 8).ok()?;
        Some(Part::split(&path[1..]).map(|(part, path)| Listed { part, path, mode, blob }))
    };
    let listed: Option<Vec<_>> = fields(listing).map(read).collect();
    Ok(listed.context("cannot read git's list of files")?.into_iter().flatten().collect())
}

/// The mode and content of the file or link at `path`. `None` if there is none, as there is none behind a link.
pub fn read_on_disk(top: &Path, path: &Path) -> io::Result<Option<(u32, Vec<u8>)>> {
    let file = top.join(path);
    match file.symlink_metadata() {
        _ if !is_inside(top, path) => Ok(None),
        Ok(found) if found.is_dir() => Ok(None),
        Ok(found) if found.is_symlink() => Ok(Some((LINK, fs::read_link(file)?.into_os_string().into_vec()))),
        Ok(found) if found.is_file() && found.len() <= MAX_RESCUED_BYTES => {
            Ok(Some((found.mode() & 0o7777, record::read(&file, MAX_RESCUED_BYTES)?)))
        }
        Ok(_) => Err(ErrorKind::Unsupported.into()),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Err(error) => Err(error),
    }
}

pub fn version_on_disk(top: &Path, path: &Path) -> io::Result<Option<Version>> {
    Ok(read_on_disk(top, path)?.map(|(mode, content)| Version { mode, blob: blob_id(&content) }))
}

/// The names in each folder. Where a file system ignores case, only they tell `A` from `a`.
#[derive(Default)]
pub struct Names(HashMap<PathBuf, HashSet<OsString>>);

impl Names {
    pub fn has(&mut self, top: &Path, path: &Path) -> bool {
        let mut folder = top.to_owned();
        path.iter().all(|name| {
            let list = || inside(&folder).filter_map(|file| Some(file.file_name()?.to_owned())).collect();
            let is_there = self.0.entry(folder.clone()).or_insert_with(list).contains(name);
            folder.push(name);
            is_there
        })
    }
}
