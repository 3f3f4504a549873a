//! Finds the user's and the project's specialists and skills on disk, and matches tasks to them.

mod embedder;
mod formats;
mod manifest;
mod matcher;
mod meanings;
mod places;
mod roster;
#[cfg(test)]
mod tests;
mod vectors;
mod word_pieces;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
pub use matcher::Matcher;
pub use places::Places;
pub use roster::Loaded;
use sayso_core::specialist::{Specialist, file_text};

use crate::disk::home::{Home, create_private_folder};

/// The built-in roster, the user's and the project's. A file that cannot be used costs only itself.
pub fn load(home: &Home, project: &Path) -> Loaded {
    Places::from_environment(home, project).load()
}

/// Writes a new specialist into sayso's home, whole or not at all, and never over another.
pub fn save(home: &Home, specialist: &Specialist) -> Result<PathBuf> {
    let (folder, name) = (home.specialists(), &specialist.name);
    let is_plain = name.starts_with(char::is_alphanumeric) && !name.contains(['/', '\\']);
    ensure!(is_plain, "{name:?} cannot be the name of a file. Use letters, digits and dashes");
    create_private_folder(&folder)?;
    let path = folder.join(format!("{name}.md"));
    ensure!(path.symlink_metadata().is_err(), "{} is already there. Choose another name, or edit it", path.display());
    let write = || -> Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&folder)?;
        file.write_all(file_text(specialist).as_bytes())?;
        file.as_file().sync_all()?;
        file.persist_noclobber(&path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))?;
    Ok(path)
}
