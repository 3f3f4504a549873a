//! Puts files back as a checkpoint has them.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use anyhow::{Context, Result, anyhow};

use crate::git::Git;
use crate::record::Part;
use crate::{Checkpoint, Checkpoints, fields, folders_above, is_inside, path_of};

const LINK: u32 = 0o120000;

/// As much of a checkpoint as a restore needs.
#[derive(Default)]
struct Contents<'a> {
    /// git's mode and the blob.
    files: BTreeMap<&'a Path, (u32, &'a str)>,
    modes: BTreeMap<&'a Path, &'a str>,
    folders: HashSet<&'a Path>,
}

impl Checkpoints {
    /// Takes `paths`, and any empty folders, from how they are in `from` to how they are in `to`. Each file is
    /// replaced in one step. Returns those that could not be, with the reason.
    pub(crate) fn restore(
        &self,
        from: &Checkpoint,
        to: &Checkpoint,
        paths: &BTreeSet<PathBuf>,
    ) -> Result<Vec<(PathBuf, String)>> {
        let listing = self.git.run(&["ls-tree", "-r", "-z", &to.0])?;
        let contents = Contents::read(&listing, paths).context("cannot read the checkpoint")?;
        let empty_folders = |filter| {
            let listed = self.git.run(&[
                "diff-tree",
                "-r",
                "-z",
                "--name-only",
                filter,
                &from.0,
                &to.0,
                "--",
                Part::Empty.name(),
            ])?;
            anyhow::Ok(fields(&listed).filter_map(Part::split).map(|(_, path)| path.to_owned()).collect::<Vec<_>>())
        };
        let (made, lost) = (empty_folders("--diff-filter=D")?, empty_folders("--diff-filter=A")?);
        let (top, mut blobs, mut failed) = (&self.layout.top, Blobs::open(&self.git)?, Vec::new());
        let mut attempt = |path: &Path, action: &mut dyn FnMut(&Path) -> Result<()>| {
            let done =
                if is_inside(top, path) { action(&top.join(path)) } else { Err(anyhow!("a link is in the way")) };
            failed.extend(done.err().map(|error| (path.to_owned(), format!("{error:#}"))));
        };

        // Removals come first, since a file may be where a folder belongs, or differ from another only in case.
        let unwanted: Vec<_> = paths.iter().filter(|path| !contents.files.contains_key(path.as_path())).collect();
        for path in &unwanted {
            attempt(path, &mut |file| match fs::remove_file(file) {
                Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
                removed => Ok(removed?),
            });
        }
        for innermost in
            unwanted.iter().filter_map(|path| folders_above(path).next()).chain(made.iter().map(PathBuf::as_path))
        {
            for folder in std::iter::once(innermost).chain(folders_above(innermost)) {
                if contents.folders.contains(folder)
                    || !is_inside(top, folder)
                    || fs::remove_dir(top.join(folder)).is_err()
                {
                    break;
                }
            }
        }
        for (path, (mode, blob)) in &contents.files {
            attempt(path, &mut |file| {
                let mode = match contents.modes.get(path) {
                    Some(blob) => u32::from_str_radix(str::from_utf8(&blobs.read(blob)?)?, 8)?,
                    None => *mode,
                };
                write(file, mode, &blobs.read(blob)?)
            });
        }
        // One that a file still blocks comes back when that file is restored.
        lost.iter().filter(|folder| is_inside(top, folder)).for_each(|folder| _ = fs::create_dir_all(top.join(folder)));
        Ok(failed)
    }
}

impl<'a> Contents<'a> {
    fn read(listing: &'a [u8], wanted: &BTreeSet<PathBuf>) -> Option<Self> {
        let mut contents = Self::default();
        for field in fields(listing) {
            let (head, path) = field.split_at(field.iter().position(|byte| *byte == b'\t')?);
            let Some((part, path)) = Part::split(&path[1..]) else { continue };
            let (mode, blob) = str::from_utf8(head).ok()?.split_once(" blob ")?;
            match part {
                Part::Files if wanted.contains(path) => {
                    contents.files.insert(path, (u32::from_str_radix(mode, 8).ok()?, blob));
                }
                Part::Modes if wanted.contains(path) => _ = contents.modes.insert(path, blob),
                Part::Empty => _ = contents.folders.insert(path),
                _ => {}
            }
            contents.folders.extend(folders_above(path));
        }
        Some(contents)
    }
}

fn write(file: &Path, mode: u32, content: &[u8]) -> Result<()> {
    let folder = file.parent().context("it has no folder")?;
    fs::create_dir_all(folder)?;
    // This succeeds only if an empty folder has taken the file's place.
    let _ = fs::remove_dir(file);
    let mut drafts = tempfile::Builder::new();
    drafts.prefix(".sayso-");
    if mode == LINK {
        let link = drafts.make_in(folder, |draft| std::os::unix::fs::symlink(path_of(content), draft))?;
        return Ok(link.into_temp_path().persist(file).map_err(|failed| failed.error)?);
    }
    let mut draft = drafts.tempfile_in(folder)?;
    draft.write_all(content)?;
    draft.as_file().set_permissions(Permissions::from_mode(mode & 0o7777))?;
    Ok(draft.into_temp_path().persist(file).map_err(|failed| failed.error)?)
}

/// One git process that hands over blobs as they are asked for.
struct Blobs {
    child: Child,
    requests: Option<ChildStdin>,
    replies: BufReader<ChildStdout>,
}

impl Blobs {
    fn open(git: &Git) -> Result<Self> {
        let mut child =
            git.command(&["cat-file", "--batch"]).stderr(Stdio::null()).spawn().context("cannot run git")?;
        let replies = BufReader::new(child.stdout.take().context("git has no output")?);
        Ok(Self { requests: child.stdin.take(), child, replies })
    }

    fn read(&mut self, blob: &str) -> Result<Vec<u8>> {
        writeln!(self.requests.as_mut().context("git has no input")?, "{blob}")?;
        let mut head = String::new();
        self.replies.read_line(&mut head)?;
        let size = head.split_whitespace().nth(2).and_then(|size| size.parse::<usize>().ok());
        let mut content = vec![0; size.context("the checkpoint has lost this file")? + 1];
        self.replies.read_exact(&mut content)?;
        content.pop();
        Ok(content)
    }
}

impl Drop for Blobs {
    fn drop(&mut self) {
        drop(self.requests.take());
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
