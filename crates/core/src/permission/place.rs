//! Tells where a path really leads, and whether that is inside the project.

use std::path::{Path, PathBuf};

use super::disk::{Disk, Entry, NoFiles, resolved};
use super::listed;
use super::shell::Word;

/// Files that make git, an agent or an editor run something, in lower case.
const PROTECTED: &str = ".git .claude .claude.json .codex .gemini .cursor .cursorrules .opencode opencode.json opencode.jsonc \
    .mcp.json .aider* .openclaw .hermes .agents .husky .githooks .vscode .envrc";
const TEMPORARY: [&str; 6] =
    ["/tmp", "/var/tmp", "/var/folders", "/private/tmp", "/private/var/tmp", "/private/var/folders"];
/// Stands for the home folder where the disk does not know it.
const HOME: &str = "/~";
/// Stands for a folder that only the shell knows.
pub(super) const UNKNOWN: &str = "/$";
/// Stands for the working folder on another machine, or in a container.
pub(super) const ELSEWHERE: &str = "/@";

/// The tree that an agent works in.
#[derive(Debug, Clone, Copy)]
pub struct Workspace<'a> {
    /// Absolute, with links resolved.
    pub root: &'a Path,
    pub disk: &'a dyn Disk,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Inside,
    /// Inside, and among the settings of git or an agent.
    Protected,
    Temporary,
    Outside,
}

/// Where a path really leads.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct ResolvedPath {
    pub path: PathBuf,
    pub place: Place,
}

impl<'a> Workspace<'a> {
    /// For what needs only the words of an action.
    pub(super) fn unseen(root: &'a Path) -> Self {
        Self { root, disk: &NoFiles }
    }

    /// For a tool's path, which is absolute or relative to the project.
    pub(super) fn find_file(&self, path: &Path) -> ResolvedPath {
        self.spot(path, resolved(&self.root.join(path), self.disk))
    }

    /// Where a shell that is in `folder` takes `word` to lead.
    pub(super) fn find(&self, word: &Word, folder: &Path) -> ResolvedPath {
        let written = self.expanded(word);
        self.spot(&written, self.real(&written, folder))
    }

    /// The same, but a link at the end is meant itself.
    pub(super) fn find_link(&self, word: &Word, folder: &Path) -> ResolvedPath {
        let written = self.expanded(word);
        match written.parent().zip(written.file_name()).filter(|_| !word.text.ends_with(['/', '.'])) {
            Some((parent, name)) => self.spot(&written, self.real(parent, folder).join(name)),
            None => self.find(word, folder),
        }
    }

    /// The folders that `cd` may go to. A shell undoes `link/..` by its text, unless it is told not to.
    pub(super) fn entered(&self, word: &Word, folder: &Path) -> Vec<PathBuf> {
        let written = self.expanded(word);
        let (by_text, real) = (Self::unseen(self.root).real(&written, folder), self.real(&written, folder));
        if by_text == real { vec![real] } else { vec![by_text, real] }
    }

    pub(super) fn is_folder(&self, path: &Path) -> bool {
        self.disk.entry(path) == Some(Entry::Folder)
    }

    pub(super) fn home(&self) -> PathBuf {
        self.disk.home().map_or_else(|| HOME.into(), |home| resolved(&home, self.disk))
    }

    /// Relative to the project where it is inside it.
    pub(super) fn shown(&self, path: &Path) -> String {
        let path = resolved(&self.root.join(path), &NoFiles);
        let under = |folder: &Path| Some(path.strip_prefix(folder).ok()?.display().to_string());
        let text = under(self.root).or_else(|| under(UNKNOWN.as_ref())).or_else(|| under(ELSEWHERE.as_ref()));
        match text.or_else(|| under(&self.home()).map(|rest| format!("~/{rest}"))) {
            Some(text) if text.is_empty() => ".".to_owned(),
            Some(text) => text.trim_end_matches('/').to_owned(),
            None => path.display().to_string(),
        }
    }

    fn expanded(&self, word: &Word) -> PathBuf {
        let text = word.text.as_str();
        // A quoted `~` is a folder of that name, from which `..` leads somewhere else.
        let is_home = (text == "~" || text.starts_with("~/")) && !text.contains("..");
        match text {
            _ if word.is_opaque() || text.starts_with('~') && !is_home => {
                Path::new(UNKNOWN).join(downwards(text.as_ref()))
            }
            _ if is_home => self.home().join(text[1..].trim_start_matches('/')),
            _ => text.into(),
        }
    }

    fn real(&self, written: &Path, folder: &Path) -> PathBuf {
        if written.is_relative() && (folder.starts_with(UNKNOWN) || folder.starts_with(ELSEWHERE)) {
            return folder.join(downwards(written));
        }
        resolved(&folder.join(written), self.disk)
    }

    fn spot(&self, written: &Path, path: PathBuf) -> ResolvedPath {
        let is_protected = |path: &Path| path.iter().any(|name| listed(PROTECTED, &folded(&name.to_string_lossy())));
        let place = match path.strip_prefix(self.root) {
            // Settings that are a link to elsewhere in the project are still settings.
            Ok(inside) if is_protected(inside) || written.is_relative() && is_protected(written) => Place::Protected,
            Ok(_) => Place::Inside,
            Err(_) if self.is_scratch(written, &path) => Place::Temporary,
            Err(_) => Place::Outside,
        };
        ResolvedPath { path, place }
    }

    /// A home or a project may itself be in a temporary folder. What is kept beside it is not scratch.
    fn is_scratch(&self, written: &Path, path: &Path) -> bool {
        let Some(temporary) = temporary_folder(path) else { return false };
        let top = |path: &Path| Some(path.strip_prefix(temporary).ok()?.iter().next()?.to_owned());
        let is_neighbour = top(path).is_some() && top(path) == top(self.root);
        let is_named_so = temporary_folder(written).is_some();
        !path.starts_with(self.home())
            && if is_neighbour {
                is_named_so && self.disk.entry(path).is_none()
            } else {
                is_named_so || temporary_folder(self.root).is_none()
            }
    }
}

impl ResolvedPath {
    pub fn is_in_project(&self) -> bool {
        matches!(self.place, Place::Inside | Place::Protected)
    }

    pub fn is_in_git_folder(&self) -> bool {
        self.place == Place::Protected && self.path.iter().any(|name| folded(&name.to_string_lossy()) == ".git")
    }
}

/// Not a file that anyone keeps, so writing to it changes nothing.
pub(super) fn is_stream(word: &str) -> bool {
    listed("/dev/null /dev/stdin /dev/stdout /dev/stderr /dev/tty /dev/zero /dev/random /dev/urandom", word)
}

pub(super) fn temporary_folder(path: &Path) -> Option<&'static Path> {
    TEMPORARY.into_iter().map(Path::new).find(|folder| path.starts_with(folder))
}

/// `..` cannot climb out of a folder whose place is unknown.
fn downwards(path: &Path) -> PathBuf {
    path.iter().filter(|name| *name != ".." && *name != "/").collect()
}

/// Some file systems ignore case, invisible characters, and trailing dots and spaces.
fn folded(name: &str) -> String {
    let visible = |letter: &char| !matches!(letter, '\u{200b}'..='\u{206f}' | '\u{feff}');
    name.trim_end_matches(['.', ' ']).to_uppercase().to_lowercase().chars().filter(visible).collect()
}
