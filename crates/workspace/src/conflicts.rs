//! Conflicts live in the task's tree, so that they outlast a restart and whoever edits that tree can settle them.
//! A conflict in a text has markers. Any other is listed in a note, and is settled when that is deleted.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use sayso_checkpoints::git::{line, output};
use sayso_checkpoints::{Content, Edits, Layout, fields, has_markers, path_of, shown};

use crate::record::Record;
use crate::user_git::UserGit;
use crate::{Tree, names};

pub const NOTE: &str = "SAYSO-CONFLICTS.txt";
const PATHS_PER_COMMAND: usize = 200;

#[derive(Clone, Copy)]
pub enum Cause {
    BothChanged,
    UserRemoved,
    TaskRemoved,
    TakenBack,
}

pub fn note(main: &Path, causes: &BTreeMap<PathBuf, Cause>) -> Content {
    let mut text = format!(
        "These files conflict with the main tree, which is in {}.\nMake each as it should be, here. Then delete this \
         note: the task cannot land while it is here.\n",
        main.display()
    );
    for (path, cause) in causes {
        let cause = match cause {
            Cause::BothChanged => "Both trees have changed or moved it, in ways that cannot be merged line by line.",
            Cause::UserRemoved => "This task changed it, and it has been deleted or moved in the main tree.",
            Cause::TaskRemoved => "This task deleted or moved it, and it has been changed in the main tree.",
            Cause::TakenBack => {
                "This task took back the user's uncommitted work on it, as git stash, checkout, reset and clean do. \
                 That work has been put back. Remove it again only if the task was meant to."
            }
        };
        let _ = write!(text, "\n- {}\n  {cause}\n", shown(path).replace('\n', " "));
    }
    Content { mode: 0o644, bytes: text.into_bytes() }
}

/// The files whose conflicts have yet to be settled, given the task's edits.
pub fn unsettled(top: &Path, edits: &Edits) -> Vec<String> {
    let is_marked = |content: &Option<Content>| content.as_ref().is_some_and(has_markers);
    let marked = edits.iter().filter(|(_, edit)| is_marked(&edit.new) && !is_marked(&edit.old));
    let mut files: BTreeSet<_> = names(marked.map(|(path, _)| path)).into_iter().collect();
    if let Ok(Some(note)) = Content::read(top, Path::new(NOTE)) {
        let text = String::from_utf8_lossy(&note.bytes);
        files.extend(text.lines().filter_map(|line| line.strip_prefix("- ")).map(str::to_owned));
        if files.is_empty() {
            files.insert(NOTE.to_owned());
        }
    }
    files.into_iter().collect()
}

impl Tree {
    /// The edits that only take back the user's uncommitted work: those that leave a file as it was committed, or
    /// delete one that never was. To git, that work is the task's own, so an agent that tidies up removes it.
    pub(crate) fn taken_back(&self, record: &Record, edits: &Edits) -> Result<Vec<PathBuf>> {
        let added = edits.values().filter(|edit| edit.old.is_none()).filter_map(|edit| edit.new.as_ref());
        let added: HashSet<_> = added.map(|new| &new.bytes).collect();
        let mut found = Vec::new();
        for (within, commit) in &record.commits {
            let is_meant = |path: &PathBuf| {
                !record.warned.contains(&shown(path)) && record.repository_of(path).is_some_and(|it| it.0 == *within)
            };
            let own: Vec<_> = edits.iter().filter(|(path, _)| is_meant(path)).collect();
            let (main, top) = (self.trees.layout().top.join(within), self.directory.join(within));
            let Some(layout) = Layout::around(&main).filter(|it| it.top == main && !own.is_empty()) else { continue };
            let git = UserGit::of(&layout, &self.trees.environment)?;
            for chunk in own.chunks(PATHS_PER_COMMAND) {
                let inner = |path: &Path| path.strip_prefix(within).unwrap_or(path).to_owned();
                // The user may have rewritten that commit away.
                let Ok(committed) = blobs(&git, commit, chunk.iter().map(|(path, _)| inner(path))) else { continue };
                let mut compared = Vec::new();
                for (path, edit) in chunk {
                    match (&edit.old, &edit.new, committed.get(&inner(path))) {
                        (Some(old), None, None) if !added.contains(&old.bytes) => found.push((*path).clone()),
                        (old, Some(new), Some(blob))
                            if !new.is_link() && old.as_ref().is_none_or(|it| it.bytes != new.bytes) =>
                        {
                            compared.push((*path, blob));
                        }
                        _ => {}
                    }
                }
                let hash = |files: &[(&PathBuf, &String)]| {
                    line(git.command_in(&top, &["hash-object", "--"]).args(files.iter().map(|(path, _)| inner(path))))
                };
                // One file that needs a filter which is not run must not hide the others.
                let one_by_one = |_| compared.chunks(1).map(|file| hash(file).unwrap_or_default() + "\n").collect();
                let hashes: String = hash(&compared).unwrap_or_else(one_by_one);
                let same = compared.iter().zip(hashes.lines()).filter(|((_, blob), hash)| blob == hash);
                found.extend(same.map(|((path, _), _)| (*path).clone()));
            }
        }
        Ok(found)
    }
}

fn blobs(git: &UserGit, commit: &str, paths: impl Iterator<Item = PathBuf>) -> Result<BTreeMap<PathBuf, String>> {
    let mut command = git.repository.git.command(&["--literal-pathspecs", "ls-tree", "-r", "-z", commit, "--"]);
    let listed = output(command.args(paths), |_| Ok(()))?;
    let read = |field: &[u8]| {
        let (head, path) = field.split_at(field.iter().position(|byte| *byte == b'\t')?);
        Some((path_of(&path[1..]).to_owned(), str::from_utf8(head).ok()?.rsplit(' ').next()?.to_owned()))
    };
    Ok(fields(&listed).filter_map(read).collect())
}
