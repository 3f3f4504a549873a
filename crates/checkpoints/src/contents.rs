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
use crate::{Checkpoint, Checkpoints, fields, inside, is_inside};

pub const LINK: u32 = 0o120000;
/// For more files than this, git lists them all.
const MAX_NAMED: usize = 100;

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
        let listing = self.listing(checkpoint, wanted)?;
        let listed = listed_files(&listing)?;
        let mut contents = self.read_listed(&listed, wanted)?;
        let trees = self.read_store(&["ls-tree", "-r", "-d", "-z", "--name-only", &checkpoint.0])?;
        let trees = fields(&trees).filter_map(Part::split);
        let folders = trees.filter(|(part, path)| *part != Part::Folders && !path.as_os_str().is_empty());
        contents.folders = folders.map(|(_, path)| path.to_owned()).chain(contents.empty_folders.clone()).collect();
        let format = format!("{}\tformat", blob_id(FORMAT));
        if fields(&listing).any(|field| field.ends_with(format.as_bytes())) {
            let skipped: HashSet<_> = listed.iter().filter(|it| it.part == Part::Skipped).map(|it| it.path).collect();
            for folder in contents.folders.iter().filter(|folder| !folder.ancestors().any(|it| skipped.contains(it))) {
                contents.folder_modes.entry(folder.clone()).or_insert(USUAL_FOLDER);
            }
        }
        Ok(contents)
    }

    /// Those of its files that are `wanted`.
    pub(crate) fn versions(
        &self,
        checkpoint: &Checkpoint,
        wanted: &BTreeSet<PathBuf>,
    ) -> Result<BTreeMap<PathBuf, Version>> {
        Ok(self.read_listed(&listed_files(&self.listing(checkpoint, wanted)?)?, wanted)?.files)
    }

    /// All but the usual folders, which no line is about.
    fn read_listed(&self, listed: &[Listed], wanted: &BTreeSet<PathBuf>) -> Result<Contents> {
        let (mut contents, mut objects, mut modes) = (Contents::default(), Objects::of(&self.store), HashMap::new());
        let mut mode_in = |blob: &str| -> Result<u32> {
            if !modes.contains_key(blob) {
                let written = objects.read(blob)?.context("the checkpoint is damaged")?;
                modes.insert(blob.to_owned(), u32::from_str_radix(str::from_utf8(&written)?, 8)?);
            }
            Ok(modes[blob])
        };
        // git lists the files before their modes.
        for &Listed { part, path, mode, blob } in listed {
            match part {
                Part::Files | Part::Ignored if wanted.contains(path) => {
                    let mode = if mode == LINK { LINK } else { mode & 0o777 };
                    contents.files.insert(path.to_owned(), Version { mode, blob: blob.to_owned() });
                }
                Part::Modes if let Some(file) = contents.files.get_mut(path) => file.mode = mode_in(blob)?,
                Part::Empty => _ = contents.empty_folders.insert(path.to_owned()),
                Part::Folders => _ = contents.folder_modes.insert(record::folder_at(path), mode_in(blob)?),
                _ => {}
            }
        }
        Ok(contents)
    }

    /// It may leave out the files that are not `wanted`, which in a large tree is most of the work.
    fn listing(&self, checkpoint: &Checkpoint, wanted: &BTreeSet<PathBuf>) -> Result<Vec<u8>> {
        let mut arguments = ["--literal-pathspecs", "ls-tree", "-r", "-z", &checkpoint.0].map(PathBuf::from).to_vec();
        if wanted.len() <= MAX_NAMED {
            arguments
                .extend(["format", Part::Skipped.name(), Part::Empty.name(), Part::Folders.name()].map(PathBuf::from));
            for part in [Part::Files, Part::Ignored, Part::Modes] {
                arguments.extend(wanted.iter().map(|path| Path::new(part.name()).join(path)));
            }
        }
        self.read_store(&arguments)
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
