//! Branch names, read from git's own files: running git would obey the repository's settings.

use std::fs;
use std::path::{Path, PathBuf};

use super::files::{is_real_folder, read};

const MAX_REFS: usize = 2_000;

pub fn of(project: &Path) -> Vec<String> {
    let Some(git) =
        project.canonicalize().ok().and_then(|project| shared_git_folder(sayso_repository::root(&project)?))
    else {
        return Vec::new();
    };
    let packed = read(&git.join("packed-refs")).unwrap_or_default();
    let packed = packed.lines().filter_map(|line| Some(line.split_once(' ')?.1.to_owned())).take(MAX_REFS);
    let mut branches: Vec<String> = loose_refs(&git)
        .into_iter()
        .chain(packed)
        .filter_map(|reference| {
            let remote = || Some(reference.strip_prefix("refs/remotes/")?.split_once('/')?.1);
            reference.strip_prefix("refs/heads/").or_else(remote).filter(|name| *name != "HEAD").map(str::to_owned)
        })
        .collect();
    branches.sort_unstable();
    branches.dedup();
    branches
}

fn shared_git_folder(repository: &Path) -> Option<PathBuf> {
    let dot_git = repository.join(".git");
    if is_real_folder(&dot_git) {
        return Some(dot_git);
    }
    // A worktree's `.git` is a file that points elsewhere. It is believed only if that place points back.
    let worktree = sayso_repository::git_folder(repository)?.canonicalize().ok()?;
    let back = worktree.join(read(&worktree.join("gitdir"))?.trim()).canonicalize().ok()?;
    (back == dot_git).then(|| worktree.ancestors().nth(2).map(Path::to_owned))?
}

fn loose_refs(git: &Path) -> Vec<String> {
    let mut refs = Vec::new();
    let mut folders = vec![git.join("refs/remotes"), git.join("refs/heads")];
    let mut left = MAX_REFS;
    while let Some(folder) = folders.pop() {
        let Some(entries) = is_real_folder(&folder).then(|| fs::read_dir(&folder).ok()).flatten() else { continue };
        for entry in entries.take(left).flatten() {
            left -= 1;
            let path = entry.path();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(path);
            } else {
                refs.extend(path.strip_prefix(git).ok().and_then(Path::to_str).map(str::to_owned));
            }
        }
    }
    refs
}
