//! What git would bring into the tree from another commit. It overwrites ignored files without a word.

use std::path::PathBuf;

use anyhow::Result;

use crate::git::output;
use crate::{Checkpoints, fields, path_of};

const MOST_REMOTES: usize = 4;

impl Checkpoints {
    /// The absolute paths that `revision` tracks and HEAD does not. A branch stands for those of its name on the
    /// remotes too, and HEAD for the current branch. Empty if there is no such revision.
    pub fn added_by(&self, revision: &str) -> Vec<PathBuf> {
        self.list_added(revision).unwrap_or_default()
    }

    fn list_added(&self, revision: &str) -> Result<Vec<PathBuf>> {
        let (layout, (_scratch, git)) = (&self.layout, self.layout.history()?);
        let branch = if revision == "HEAD" { self.branch().unwrap_or_default() } else { revision.to_owned() };
        let remote = git.run(&["for-each-ref", "--format=%(refname)", &format!("refs/remotes/*/{branch}")])?;
        let mut added = Vec::new();
        for name in String::from_utf8_lossy(&remote).lines().take(MOST_REMOTES).chain([revision]) {
            let mut command = git.command(&["diff-tree", "-r", "-z", "--name-only", "--diff-filter=A"]);
            let listed = output(command.args(["--end-of-options", "HEAD", name, "--"]), |_| Ok(()));
            added.extend(fields(&listed.unwrap_or_default()).map(|path| layout.top.join(path_of(path))));
        }
        Ok(added)
    }
}
