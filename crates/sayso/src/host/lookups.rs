//! Finds what a room asks for: the day's spending, and the user's newest screenshot.

use std::path::{Path, PathBuf};

use sayso_core::lookup::{Finding, Lookup, Screenshot, is_image};
use unicode_normalization::UnicodeNormalization;

use crate::disk::store::Store;

/// Under the home folder. Every image in one that is named for screenshots counts.
const FOLDERS: [&str; 7] =
    ["Desktop", "Pictures", "Pictures/Screenshots", "Screenshots", "바탕화면", "사진", "사진/스크린샷"];
const NAMES: [&str; 6] = ["screenshot", "screen shot", "cleanshot", "스크린샷", "화면 캡처", "화면캡처"];

pub(super) fn look_up(lookup: Lookup, store: &Store) -> Finding {
    match lookup {
        Lookup::Spending => Finding::Spending(store.spent_since(midnight()).map_err(|error| format!("{error:#}"))),
        Lookup::Screenshot(request) => {
            Finding::Screenshot(request, dirs::home_dir().and_then(|home| newest_screenshot(&home)))
        }
    }
}

/// When the user's day began, in seconds since 1970.
pub(super) fn midnight() -> u64 {
    let now = jiff::ZonedDateTime::now();
    now.start_of_day().unwrap_or(now).timestamp().as_second().try_into().unwrap_or(0)
}

fn newest_screenshot(home: &Path) -> Option<Screenshot> {
    let entries = FOLDERS.iter().filter_map(|folder| std::fs::read_dir(home.join(folder)).ok()).flatten().flatten();
    let dated = entries.filter(|entry| is_screenshot(&entry.path())).filter_map(|entry| {
        // A link could lead to any file.
        let taken = entry.metadata().ok().filter(|file| file.is_file())?.modified().ok()?;
        Some((taken, entry.path()))
    });
    let (taken, path): (_, PathBuf) = dated.max()?;
    Some(Screenshot { path, age: taken.elapsed().unwrap_or_default() })
}

fn is_screenshot(path: &Path) -> bool {
    // macOS takes Korean names apart into their letters.
    let is_named = |part: &std::ffi::OsStr| {
        let name = part.to_string_lossy().nfc().collect::<String>().to_lowercase();
        NAMES.iter().any(|start| name.starts_with(start))
    };
    is_image(path) && path.iter().rev().take(2).any(is_named)
}
