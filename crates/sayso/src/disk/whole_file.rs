//! Reads and replaces the small text files that the user also edits.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::disk::home::{create_private_folder, open_private};

/// `None` if there is no such file. A byte order mark is honoured, as Windows editors write one.
pub fn read(path: &Path, max_bytes: usize) -> Result<Option<String>> {
    let Some(bytes) = read_bytes(path, max_bytes)? else { return Ok(None) };
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed, "{} is not UTF-8 text. Save it again as UTF-8", path.display());
    Ok(Some(text.into_owned()))
}

pub fn read_bytes(path: &Path, max_bytes: usize) -> Result<Option<Vec<u8>>> {
    let shown = path.display();
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        // Opening a named pipe would wait for ever.
        found => ensure!(found.with_context(|| format!("cannot read {shown}"))?.is_file(), "{shown} is not a file"),
    }
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(max_bytes as u64 + 1).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {shown}"))?;
    ensure!(bytes.len() <= max_bytes, "{shown} is over {} KiB. Make it smaller", max_bytes / 1024);
    Ok(Some(bytes))
}

/// Replaces the file in one step, keeping its permissions and any link to it. The caller holds a lock.
pub fn replace(path: &Path, text: &str) -> Result<()> {
    let path = real_path(path);
    let (folder, name) = path.parent().zip(path.file_name()).context("it has no folder")?;
    create_private_folder(folder)?;
    let permissions = fs::metadata(&path).ok().map(|old| old.permissions());
    ensure!(!permissions.as_ref().is_some_and(fs::Permissions::readonly), "{} is read-only", path.display());
    // One fixed name, so that the next write clears away what a killed one left.
    let draft = folder.join(format!(".{}.new", name.display()));
    let _ = fs::remove_file(&draft);
    let write = || -> Result<()> {
        let mut file = open_private(&draft)?;
        file.write_all(text.as_bytes())?;
        permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
        file.sync_all()?;
        Ok(fs::rename(&draft, &path)?)
    };
    write().inspect_err(|_| drop(fs::remove_file(&draft))).with_context(|| format!("cannot write {}", path.display()))
}

/// The file may be a link into a dotfiles repository.
pub fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
