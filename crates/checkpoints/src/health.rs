//! Notices damage to the store before a turn relies on it, and clears the damage away.
//!
//! Reading every object takes too long for each prompt. So whoever writes objects leaves a seal, a digest of their
//! files' stamps, and they are read only when the seal no longer fits. The caller holds the lock on the objects.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::git::{LATEST, output};
use crate::objects::Objects;
use crate::store::{DAMAGED, Store};
use crate::survey::{self, stamp};
use crate::{Checkpoint, inside};

const SEAL: &str = "seal";

impl Store {
    pub fn is_sealed(&self) -> bool {
        fs::read(self.file(SEAL)).is_ok_and(|seal| seal == self.digest())
    }

    pub fn seal(&self) -> Result<()> {
        // In place, since a seal that is half written only brings a check, and replacing a file waits for the disk.
        let mut file = File::options().write(true).create(true).truncate(false).open(self.file(SEAL))?;
        let digest = self.digest();
        std::io::Write::write_all(&mut file, &digest)?;
        Ok(file.set_len(digest.len() as u64)?)
    }

    pub fn break_seal(&self) {
        self.set_mark(SEAL, false);
    }

    /// For work that adds or removes objects. A seal that was broken stays so.
    pub fn resealing<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let was_sealed = self.is_sealed();
        let result = work()?;
        if was_sealed {
            self.seal()?;
        }
        Ok(result)
    }

    /// Whether every checkpoint was whole. Damaged objects are removed, since git never writes one that it has.
    pub fn repair(&self) -> Result<bool> {
        self.git.reset()?;
        self.set_mark(LATEST, false);
        self.remove_damaged_objects().context("cannot repair the checkpoints")?;
        let checkpoints: Vec<_> = self.checkpoints().into_iter().map(|(_, checkpoint)| checkpoint).collect();
        for checkpoint in &checkpoints {
            let reference = self.reference(checkpoint);
            if fs::read(&reference)? != checkpoint.0.as_bytes() {
                fs::write(reference, &checkpoint.0)?;
            }
        }
        let is_sound = checkpoints.is_empty() || self.are_whole(&checkpoints);
        if !is_sound {
            self.set_mark(DAMAGED, true);
            self.set_mark(survey::FILE, false);
        }
        self.seal().map(|()| is_sound)
    }

    pub fn are_whole(&self, checkpoints: &[Checkpoint]) -> bool {
        let mut command = self.git.command(&["rev-list", "--objects", "--quiet", "--stdin"]);
        output(&mut command, |input| checkpoints.iter().try_for_each(|it| writeln!(input, "{}", it.0))).is_ok()
    }

    fn remove_damaged_objects(&self) -> Result<()> {
        let mut to_salvage = Vec::new();
        for pack in self.object_files().filter(|file| file.extension().is_some_and(|it| it == "pack")) {
            if output(self.git.command(&["verify-pack"]).arg(&pack), |_| Ok(())).is_err() {
                to_salvage.push(File::open(&pack));
                for extension in ["idx", "rev", "pack"] {
                    let _ = fs::remove_file(pack.with_extension(extension));
                }
            }
        }
        let mut objects = Objects::of(self);
        for (id, file) in self.loose_objects() {
            if objects.read(&id)?.is_none() {
                fs::remove_file(file)?;
            }
        }
        for pack in to_salvage.into_iter().flatten() {
            // It fails on the damage, and keeps all that it could read.
            self.git.command(&["unpack-objects", "-q", "-r"]).stdin(pack).output()?;
        }
        Ok(())
    }

    /// The id and file of each object that is in no pack.
    pub fn loose_objects(&self) -> Vec<(String, PathBuf)> {
        let id = |file: &PathBuf| {
            let id = format!("{}{}", file.parent()?.file_name()?.to_str()?, file.file_name()?.to_str()?);
            id.bytes().all(|byte| byte.is_ascii_hexdigit()).then_some(id)
        };
        self.object_files().filter_map(|file| Some((id(&file)?, file))).collect()
    }

    fn object_files(&self) -> impl Iterator<Item = PathBuf> {
        inside(&self.file("objects")).flat_map(|folder| inside(&folder))
    }

    fn digest(&self) -> [u8; 8] {
        let of_file = |file: PathBuf| {
            let mut hasher = DefaultHasher::new();
            (file.file_name(), file.metadata().ok().map(|file| stamp(&file))).hash(&mut hasher);
            hasher.finish()
        };
        self.object_files().map(of_file).fold(0, u64::wrapping_add).to_le_bytes()
    }
}
