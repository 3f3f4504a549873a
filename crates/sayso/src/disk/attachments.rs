//! Keeps the files that are sent with requests, beside their room's conversation. They go when its history is deleted.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::home::{create_private_folder, open_private};

const KEPT_FOR_A_ROOM: usize = 100;
const LONGEST_NAME: usize = 60;

/// Each file has a folder of its own, named for its time, so that it keeps its name.
pub fn keep(folder: &Path, name: &str, bytes: &[u8]) -> Result<PathBuf> {
    create_private_folder(folder)?;
    let mut earlier: Vec<_> = fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
    earlier.sort();
    for old in &earlier[..earlier.len().saturating_sub(KEPT_FOR_A_ROOM - 1)] {
        let _ = fs::remove_dir_all(old);
    }
    let now = format!("{}-", jiff::Timestamp::now().as_millisecond());
    let own = tempfile::Builder::new().prefix(&now).tempdir_in(folder)?;
    let path = own.path().join(plain_name(name));
    open_private(&path)?.write_all(bytes).with_context(|| format!("cannot write {}", path.display()))?;
    let _ = own.keep();
    Ok(path)
}

/// The end of the name, with nothing that a path or a shell would read.
fn plain_name(name: &str) -> String {
    let plain = name.chars().map(|letter| if letter.is_alphanumeric() || ".-".contains(letter) { letter } else { '_' });
    let end: String = plain.skip(name.chars().count().saturating_sub(LONGEST_NAME)).collect();
    if end.starts_with(char::is_alphanumeric) { end } else { format!("file{end}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_stays_in_its_own_folder_whatever_it_is_called_and_old_ones_go() {
        let folder = tempfile::tempdir().unwrap();
        let long = format!("{}.png", "가".repeat(300));
        for name in ["../../x.png", "..", "", "a b$(c).txt", &long].into_iter().cycle().take(KEPT_FOR_A_ROOM + 5) {
            let path = keep(folder.path(), name, b"x").unwrap();
            assert_eq!(path.canonicalize().unwrap().ancestors().nth(2).unwrap(), folder.path().canonicalize().unwrap());
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), KEPT_FOR_A_ROOM);
        assert_eq!(plain_name("사진 1;rm.PNG"), "사진_1_rm.PNG");
    }
}
