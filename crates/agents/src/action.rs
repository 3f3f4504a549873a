//! Builds actions from a tool's real arguments, for all drivers.

use std::path::{Path, PathBuf};
use std::time::Duration;

use sayso_core::agent::{Action, ChangeKind, FileChange};
use sayso_core::permission;
use serde_json::Value;
use similar::TextDiff;

use crate::disk::RealDisk;
use crate::lookup::program_name;

/// A larger file is not read to build a diff.
const FILE_LIMIT: u64 = 2 << 20;

pub(crate) fn command(line: &str, directory: Option<&str>, project: &Path) -> Action {
    let command = shlex::split(line).and_then(|words| wrapped_script(&words)).unwrap_or_else(|| line.to_owned());
    Action::Command { command, directory: directory.map(|directory| resolved(project, directory)) }
}

/// The script of `bash -lc SCRIPT`, if `words` are exactly that. A shell at an odd path may be anything, so it stays.
fn wrapped_script(words: &[String]) -> Option<String> {
    let [shell, flag, script] = words else { return None };
    let folder = shell.strip_suffix(program_name(shell))?;
    let usual = ["", "/bin/", "/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/"].contains(&folder);
    (usual && is_shell(shell) && ["-c", "-lc"].contains(&flag.as_str())).then(|| script.clone())
}

pub(crate) fn is_shell(program: &str) -> bool {
    ["sh", "bash", "zsh", "dash", "ksh", "fish"].contains(&program_name(program))
}

pub(crate) fn other(name: &str, arguments: &Value) -> Action {
    let arguments = if arguments.is_null() { "{}".to_owned() } else { arguments.to_string() };
    Action::Other { name: name.to_owned(), arguments }
}

/// A change to `path`, where `old` becomes `new`. With no `old`, the whole file does.
pub(crate) fn change(project: &Path, path: &str, old: Option<&str>, new: &str) -> FileChange {
    let mut change = touched(project, path);
    let small = change.path.metadata().is_ok_and(|file| file.is_file() && file.len() <= FILE_LIMIT);
    let on_disk = || small.then(|| std::fs::read_to_string(&change.path).ok()).flatten().unwrap_or_default();
    change.diff = diff(&old.map_or_else(on_disk, str::to_owned), new);
    change
}

/// A change to `path` whose content is not known.
pub(crate) fn touched(project: &Path, path: &str) -> FileChange {
    let path = resolved(project, path);
    let kind = if path.exists() { ChangeKind::Modify } else { ChangeKind::Create };
    FileChange { path, kind, diff: String::new() }
}

pub(crate) fn diff(old: &str, new: &str) -> String {
    // Past the timeout the diff is still right, only longer.
    let diff = TextDiff::configure().timeout(Duration::from_millis(100)).diff_lines(old, new);
    diff.unified_diff().missing_newline_hint(false).to_string()
}

/// The file that a write to `path` would reach. It need not exist, and neither need the target of a link.
pub(crate) fn resolved(project: &Path, path: &str) -> PathBuf {
    let under_home = path.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    permission::resolved(&under_home.unwrap_or_else(|| project.join(path)), &RealDisk::default())
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn only_a_plain_shell_wrapper_is_removed() {
        let cases = [
            ("/bin/bash -lc 'cargo test && ls'", "cargo test && ls"),
            ("bash -c ls; rm x", "bash -c ls; rm x"),
            ("./bash -c ls", "./bash -c ls"),
            ("echo 'unclosed", "echo 'unclosed"),
        ];
        for (line, shown) in cases {
            assert_eq!(command(line, None, Path::new("/")), Action::Command { command: shown.into(), directory: None });
        }
    }

    #[test]
    fn links_are_followed_even_to_files_that_do_not_exist_yet() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let project = root.join("project");
        std::fs::create_dir(&project).unwrap();
        symlink("../outside/new.txt", project.join("dangling")).unwrap();
        symlink("loop", project.join("loop")).unwrap();

        assert_eq!(resolved(&project, "dangling"), root.join("outside/new.txt"));
        assert_eq!(resolved(&project, "missing/../../b.txt"), root.join("b.txt"));
        assert_eq!(resolved(&project, "loop"), project.join("loop"));
    }
}
