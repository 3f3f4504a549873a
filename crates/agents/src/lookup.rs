//! Finds the program that a command names.

use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// A bare name is looked for on `path`. Anything else is a path: quoted or not, under `~`, or relative to `project`.
pub(crate) fn find(program: &str, project: &Path, path: Option<OsString>, home: Option<OsString>) -> Option<PathBuf> {
    let program = unquoted(program);
    let found = if let Some(under_home) = program.strip_prefix("~/") {
        Some(Path::new(&home?).join(under_home))
    } else if program.contains('/') {
        Some(project.join(program))
    } else {
        // A relative entry such as `.` would let a cloned repository supply its own "claude".
        let folders = std::env::split_paths(path.as_ref()?).filter(|folder| folder.is_absolute());
        folders.map(|folder| folder.join(program)).find(|file| is_executable(file))
    };
    std::path::absolute(found.filter(|file| is_executable(file))?).ok()
}

/// The last part of a program's path.
pub(crate) fn program_name(program: &str) -> &str {
    let program = unquoted(program);
    program.rsplit_once('/').map_or(program, |(_, name)| name)
}

fn unquoted(word: &str) -> &str {
    ['"', '\''].into_iter().find_map(|quote| word.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(word)
}

fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
}
