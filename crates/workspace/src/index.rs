//! Carries the user's index over to a copy of their files, staged changes and all.
//!
//! git trusts an entry only while its file's `stat` is as noted. Noting those of the copies saves the task's first
//! `git status` from reading and filtering every file. git's `gitformat-index` manual gives the format.

use std::fs;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ring::digest::{self, Algorithm};
use sayso_checkpoints::{Copied, Layout, Stat, hex, inside, path_of};

const HEADER: usize = 12;
const STAT: usize = size_of::<Stat>();
const HAS_MORE_FLAGS: u16 = 0x4000;
/// Places in a [`Stat`].
const WRITTEN: Range<usize> = 2..4;
const DEVICE: usize = 4;
const MODE: usize = 6;

pub struct Index {
    /// Without its checksum, and without what it has cached of the user's folders.
    bytes: Vec<u8>,
    entries: Vec<(PathBuf, usize)>,
    hash: &'static Algorithm,
    stat: Stat,
    folder: PathBuf,
}

impl Index {
    /// `None` if the repository has none.
    pub fn read(layout: &Layout) -> Result<Option<Self>> {
        let file = match layout.index().metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            file => file?,
        };
        let hash = if layout.is_sha256() { &digest::SHA256 } else { &digest::SHA1_FOR_LEGACY_USE_ONLY };
        let stored = if file.is_file() { fs::read(layout.index())? } else { Vec::new() };
        let (bytes, entries) = parse(&stored, hash.output_len())
            .with_context(|| format!("cannot read {}. See what git status says of it", layout.index().display()))?;
        Ok(Some(Self { bytes, entries, hash, stat: Copied::stat(&file), folder: layout.own.clone() }))
    }

    /// The blob of a file, if git knows the file to be as it is staged.
    pub fn staged(&self, path: &Path, file: &Stat) -> Option<String> {
        let (_, at) = self.entries.iter().find(|(name, at)| name == path && self.is_clean(*at, file))?;
        Some(hex(&self.bytes[at + STAT..][..self.hash.output_len()]))
    }

    pub fn write(mut self, git_folder: &Path, copied: impl Fn(&Path) -> Option<Copied>) -> Result<()> {
        for (path, at) in &self.entries {
            // With zeros, git compares the content.
            let clean = copied(path).filter(|copied| self.is_clean(*at, &copied.original));
            let stat = clean.map_or_else(Stat::default, |copied| copied.copy);
            for place in (0..stat.len()).filter(|place| *place != MODE) {
                self.bytes[at + 4 * place..][..4].copy_from_slice(&stat[place].to_be_bytes());
            }
        }
        let checksum = digest::digest(self.hash, &self.bytes);
        self.bytes.extend(checksum.as_ref());
        // The other half of a split index.
        for file in inside(&self.folder).filter(|file| file.is_file()) {
            if let Some(name) = file.file_name().filter(|name| name.as_encoded_bytes().starts_with(b"sharedindex.")) {
                fs::copy(&file, git_folder.join(name))?;
            }
        }
        Ok(fs::write(git_folder.join("index"), self.bytes)?)
    }

    /// A file that was written no earlier than the index may have changed again within that tick.
    fn is_clean(&self, at: usize, file: &Stat) -> bool {
        let is_as_noted = |place: usize| number(&self.bytes, at + 4 * place) == Some(file[place]);
        (0..file.len()).filter(|place| ![DEVICE, MODE].contains(place)).all(is_as_noted)
            && file[WRITTEN] < self.stat[WRITTEN]
    }
}

/// Each entry's path, and its place in the bytes.
type Entries = Vec<(PathBuf, usize)>;

/// The bytes to keep, and the entries in them.
fn parse(stored: &[u8], hash: usize) -> Option<(Vec<u8>, Entries)> {
    let stored = stored.get(..stored.len().checked_sub(hash)?).filter(|it| it.starts_with(b"DIRC"))?;
    let version = number(stored, 4).filter(|version| (2..=4).contains(version))?;
    let (mut entries, mut name, mut at) = (Vec::new(), Vec::new(), HEADER);
    for _ in 0..number(stored, 8)? {
        let start = at;
        at += STAT + hash;
        let flags = u16::from_be_bytes(*stored.get(at..)?.first_chunk()?);
        at += if flags & HAS_MORE_FLAGS == 0 { 2 } else { 4 };
        // In version 4 a name is the one before it, with another ending.
        let dropped = if version == 4 { short_number(stored, &mut at)? } else { name.len() };
        name.truncate(name.len().checked_sub(dropped)?);
        let ending = stored.get(at..)?.split(|byte| *byte == 0).next()?;
        name.extend(ending);
        at += ending.len() + 1;
        if version < 4 {
            at = start + (at - start).next_multiple_of(8);
        }
        entries.push((path_of(&name).to_owned(), start));
    }
    let mut kept = stored.get(..at)?.to_vec();
    while at < stored.len() {
        let extension = stored.get(at..at + 8 + number(stored, at + 4)? as usize)?;
        // One that begins with a capital is optional.
        if !extension[0].is_ascii_uppercase() || extension.starts_with(b"TREE") {
            kept.extend(extension);
        }
        at += extension.len();
    }
    Some((kept, entries))
}

fn number(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn short_number(bytes: &[u8], at: &mut usize) -> Option<usize> {
    let mut value = 0_usize;
    loop {
        let byte = *bytes.get(*at)?;
        *at += 1;
        value |= usize::from(byte & 0x7f);
        if byte & 0x80 == 0 {
            return Some(value);
        }
        value = value.checked_add(1)?.checked_mul(0x80)?;
    }
}
