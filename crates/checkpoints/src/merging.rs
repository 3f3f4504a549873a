//! Merges two sets of edits, as git would two branches. It sees only the files that either changes, and no attributes,
//! so none of a project's merge drivers can run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::contents::{LINK, listed_files};
use crate::edits::{Content, Edit, Edits, Files, put_edits};
use crate::git::{Git, output};
use crate::objects::Objects;
use crate::record::{Part, put_file};
use crate::store::Store;
use crate::{fields, path_of};

/// What the markers of a conflict call the two sides.
const SIDES: [&str; 2] = ["this-task", "main-tree"];

pub struct Merge {
    /// What has become of the files that either side changed. One that is not here is deleted.
    pub files: Files,
    pub conflicts: BTreeSet<PathBuf>,
}

/// Both begin from the same files.
pub fn merge(task: &Edits, main: &Edits) -> Result<Merge> {
    let (_scratch, git) = Git::scratch()?;
    let mut import = git.command(&["-c", "core.fsync=none", "fast-import", "--quiet", "--done", "--depth=0"]);
    output(&mut import, |input| {
        const HEAD: &str = "committer sayso <> 0 +0000\ndata 0";
        writeln!(input, "commit refs/heads/base\nmark :1\n{HEAD}")?;
        for (path, old) in task.iter().chain(main).filter_map(|(path, edit)| Some((path, edit.old.as_ref()?))) {
            put_file(input, Part::Files, path, git_mode(old.mode), &old.bytes)?;
        }
        for (name, edits) in SIDES.into_iter().zip([task, main]) {
            writeln!(input, "commit refs/heads/{name}\n{HEAD}\nfrom :1")?;
            put_edits(input, edits)?;
        }
        writeln!(input, "done")
    })?;
    let (tree, conflicts) = merge_trees(git.command(&[]), SIDES)?;
    let in_files = |path: &PathBuf| path.strip_prefix(Part::Files.name()).ok().map(Path::to_owned);

    let (listing, store) = (git.run(&["ls-tree", "-r", "-z", &tree, "--", Part::Files.name()])?, Store { git });
    let (mut objects, mut files) = (Objects::of(&store), BTreeMap::new());
    for file in listed_files(&listing)? {
        let bytes = objects.read(file.blob)?.context("git has lost a merged file")?;
        let mode = permissions(git_mode(file.mode), [task, main].map(|edits| edits.get(file.path)));
        files.insert(file.path.to_owned(), Content { mode, bytes });
    }
    Ok(Merge { files, conflicts: conflicts.iter().filter_map(in_files).collect() })
}

/// The tree that merges two commits, and its paths that are in conflict. `git` has no arguments yet.
pub fn merge_trees(mut git: Command, commits: [&str; 2]) -> Result<(String, Vec<PathBuf>)> {
    // Among a few of a folder's files, their moves would pass for the folder's.
    git.args([
        "-c",
        "merge.directoryRenames=false",
        "merge-tree",
        "--write-tree",
        "-z",
        "--name-only",
        "--no-messages",
    ]);
    let printed = output(git.args(commits), |_| Ok(()))?;
    let mut fields = fields(&printed);
    let tree = String::from_utf8_lossy(fields.next().context("git merged nothing")?).into_owned();
    Ok((tree, fields.map(|path| path_of(path).to_owned()).collect()))
}

/// Whether it has a conflict that [`merge`] marked.
pub fn has_markers(content: &Content) -> bool {
    let markers = [format!("<<<<<<< {}", SIDES[0]), format!(">>>>>>> {}", SIDES[1])];
    let is_marker = |line: &[u8]| markers.iter().any(|it| line.windows(it.len()).take(2).any(|at| at == it.as_bytes()));
    content.bytes.split(|byte| *byte == b'\n').any(is_marker)
}

pub(crate) fn git_mode(mode: u32) -> u32 {
    match mode {
        LINK => LINK,
        _ if mode & 0o100 == 0 => 0o644,
        _ => 0o755,
    }
}

/// git merges one bit of them. The rest are those that a side has set, or else those that the file had.
fn permissions(merged: u32, edits: [Option<&Edit>; 2]) -> u32 {
    let mode = |content: &Option<Content>| content.as_ref().map(|content| content.mode);
    let edits = || edits.into_iter().flatten();
    let set = edits().filter(|edit| mode(&edit.old) != mode(&edit.new)).rev().filter_map(|edit| mode(&edit.new));
    set.chain(edits().filter_map(|edit| mode(&edit.old))).find(|mode| git_mode(*mode) == merged).unwrap_or(merged)
}
