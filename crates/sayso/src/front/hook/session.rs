//! What one Claude Code session has been asked and told, in a file that its hooks take turns at.

use std::fs::{self, OpenOptions};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Read;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use sayso_core::plugin::Session;

use crate::disk::home::{Home, create_private_folder};

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);

/// A file that is damaged counts as a new session.
pub fn change<T>(home: &Home, id: &str, change: impl FnOnce(&mut Session) -> T) -> Result<T> {
    let path = folder(home)?.join(format!("session-{:016x}.json", digest(id)));
    let changed = || -> Result<T> {
        let mut file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(&path)?;
        file.lock()?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let before: Session = serde_json::from_slice(&bytes).unwrap_or_default();
        let mut session = before.clone();
        let result = change(&mut session);
        if session != before {
            let bytes = serde_json::to_vec(&session)?;
            file.write_all_at(&bytes, 0)?;
            file.set_len(bytes.len() as u64)?;
        }
        Ok(result)
    };
    changed().with_context(|| format!("cannot write {}", path.display()))
}

pub fn clear_old_files(home: &Home) -> Result<()> {
    for entry in fs::read_dir(folder(home)?)?.flatten() {
        let age = entry.metadata().and_then(|file| file.modified()).ok().and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age > KEPT_FOR) {
            let _ = fs::remove_file(entry.path());
        }
    }
    Ok(())
}

/// Nothing in it is needed: it may be deleted at any time.
pub fn folder(home: &Home) -> Result<PathBuf> {
    let folder = home.data_file("plugin")?;
    create_private_folder(&folder).map(|()| folder)
}

pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
