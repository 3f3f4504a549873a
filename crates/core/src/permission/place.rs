//! Tells from its text whether a path stays inside the project. The file system is never consulted.

use std::path::{Component, Path, PathBuf};

use super::listed;

/// Files that make git, an agent or an editor run something, in lower case.
const PROTECTED: &str = ".git .claude .claude.json .codex .gemini .cursor .cursorrules .opencode opencode.json opencode.jsonc \
    .mcp.json .aider* .openclaw .hermes .agents .husky .githooks .vscode .envrc";
const WILDCARDS: [char; 4] = ['*', '?', '[', ']'];
/// Stand for folders that only the shell knows. Neither is inside a project.
pub(super) const HOME: &str = "/~";
pub(super) const UNKNOWN: &str = "/$";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    Inside,
    /// Inside, and among the settings of git or an agent.
    Protected,
    Outside,
}

/// For a file that is named exactly, such as `[id].json`. `path` is absolute, or relative to the project.
pub(super) fn locate_file(path: &Path, project: &Path) -> Place {
    locate_by(path, project, |name| listed(PROTECTED, name))
}

/// For a shell's word, whose wildcards count as every name that they could match.
pub(super) fn locate(path: &Path, project: &Path) -> Place {
    locate_by(path, project, may_be_protected)
}

fn locate_by(path: &Path, project: &Path, is_protected: fn(&str) -> bool) -> Place {
    match normalized(&project.join(path)).strip_prefix(project) {
        Ok(inside) if inside.starts_with("~") || inside.starts_with("$") => Place::Outside,
        Ok(inside) if inside.iter().any(|name| is_protected(&folded(&name.to_string_lossy()))) => Place::Protected,
        Ok(_) => Place::Inside,
        Err(_) => Place::Outside,
    }
}

/// Where a shell that is in `directory` takes `word` to point.
pub(super) fn resolve(word: &str, directory: &Path) -> PathBuf {
    let (first, rest) = word.split_once('/').unwrap_or((word, ""));
    // `..` cannot climb out of a folder whose place is unknown.
    let under = |root: &str, rest: &Path| {
        Path::new(root).join(rest.iter().filter(|it| *it != ".." && *it != "/").collect::<PathBuf>())
    };
    match first {
        "~" | "$HOME" => under(HOME, Path::new(rest)),
        _ if first.starts_with(['~', '$']) => under(UNKNOWN, Path::new(word)),
        _ if !word.starts_with('/') && (directory.starts_with(HOME) || directory.starts_with(UNKNOWN)) => {
            under(&directory.to_string_lossy(), Path::new(word))
        }
        _ => normalized(&directory.join(word)),
    }
}

/// Not a file that anyone keeps, so writing to it changes nothing.
pub(super) fn is_stream(word: &str) -> bool {
    listed("/dev/null /dev/stdin /dev/stdout /dev/stderr /dev/tty /dev/zero /dev/random /dev/urandom", word)
}

pub(super) fn is_dotted_wildcard(name: &str) -> bool {
    name.starts_with('.') && name.contains(WILDCARDS)
}

pub(super) fn is_temporary(path: &Path) -> bool {
    ["/tmp", "/var/tmp", "/private/tmp", "/var/folders"].iter().any(|folder| path.starts_with(folder))
}

/// Relative to the project where it is inside it.
pub(super) fn shown(path: &Path, project: &Path) -> String {
    let path = normalized(&project.join(path));
    let text = path.strip_prefix(project).unwrap_or(&path).display().to_string();
    match text.strip_prefix(UNKNOWN) {
        Some(rest) => rest.trim_start_matches('/').to_owned(),
        None if path.starts_with(HOME) => text[1..].to_owned(),
        None if text.is_empty() => ".".to_owned(),
        None => text,
    }
}

fn normalized(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(normal.pop()),
            part => normal.push(part),
        }
    }
    normal
}

/// Some file systems ignore case, invisible characters, and trailing dots and spaces.
fn folded(name: &str) -> String {
    let visible = |letter: &char| !matches!(letter, '\u{200b}'..='\u{206f}' | '\u{feff}');
    name.trim_end_matches(['.', ' ']).to_uppercase().to_lowercase().chars().filter(visible).collect()
}

fn may_be_protected(name: &str) -> bool {
    match name.split_once(WILDCARDS).zip(name.rsplit_once(WILDCARDS)) {
        Some(((start, _), (_, end))) => {
            start.starts_with('.')
                || PROTECTED
                    .split_whitespace()
                    .any(|it| !it.starts_with('.') && it.starts_with(start) && it.ends_with(end))
        }
        None => listed(PROTECTED, name),
    }
}
