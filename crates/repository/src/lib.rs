//! Finds the git repository around a folder by reading files. git is not run, as a repository's settings can name
//! programs.

use std::path::{Path, PathBuf};

/// Room for the longest path.
const LARGEST_POINTER: u64 = 8 << 10;

/// The top of the working tree that holds `directory`. A linked worktree and a submodule each have their own.
pub fn root(directory: &Path) -> Option<&Path> {
    directory.ancestors().find(|folder| folder.join(".git").exists())
}

/// The folder with the index and HEAD of the working tree at `root`. In a linked worktree or a submodule, `.git` is a
/// file that names it.
pub fn git_folder(root: &Path) -> Option<PathBuf> {
    let dot_git = root.join(".git");
    let about = dot_git.metadata().ok()?;
    if about.is_dir() {
        return Some(dot_git);
    }
    // Opening a named pipe would wait for ever.
    if !about.is_file() || about.len() > LARGEST_POINTER {
        return None;
    }
    let pointer = std::fs::read(dot_git).ok()?;
    Some(root.join(String::from_utf8_lossy(&pointer).strip_prefix("gitdir:")?.trim()))
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::process::Command;

    use super::*;

    fn git(directory: &Path, arguments: &str) -> PathBuf {
        let output = Command::new("git")
            .args(["-c", "user.name=Ada", "-c", "user.email=ada@example.com", "-c", "protocol.file.allow=always"])
            .args(arguments.split(' '))
            .envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_NOSYSTEM", "1")])
            .current_dir(directory)
            .output()
            .unwrap();
        assert!(output.status.success(), "git {arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().into()
    }

    #[test]
    fn a_clone_a_worktree_and_a_submodule_are_found_where_git_finds_them() {
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        git(&top, "init shop");
        git(&top, "-C shop commit --allow-empty -m Begin");
        git(&top, "clone shop library");
        git(&top, "-C shop worktree add ../task");
        git(&top, "-C shop submodule add ../library library");
        for tree in ["shop", "task", "shop/library"] {
            let inside = top.join(tree).join("src/deep");
            fs::create_dir_all(&inside).unwrap();
            let found = root(&inside).unwrap();
            assert_eq!(found, git(&inside, "rev-parse --show-toplevel"));
            let own = git_folder(found).unwrap().canonicalize().unwrap();
            assert_eq!(own, git(&inside, "rev-parse --absolute-git-dir"));
        }
    }

    #[test]
    fn a_stray_file_or_a_pipe_names_no_git_folder() {
        let folder = tempfile::tempdir().unwrap();
        let dot_git = folder.path().join(".git");
        assert_eq!(git_folder(folder.path()), None);
        fs::write(&dot_git, "notes").unwrap();
        assert_eq!(git_folder(folder.path()), None);
        fs::remove_file(&dot_git).unwrap();
        assert!(Command::new("mkfifo").arg(&dot_git).status().unwrap().success());
        assert_eq!(git_folder(folder.path()), None);
    }
}
