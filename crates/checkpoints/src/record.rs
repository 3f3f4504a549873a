//! Stores what has changed between two surveys, through `git fast-import`.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::git::output;
use crate::survey::{Entry, Kind, MAX_FILE_BYTES, Survey, find};
use crate::{Checkpoint, Checkpoints, path_of};

const MAX_NEW_BYTES: u64 = 2 << 30;
const SMALL_IMPORT: usize = 20;
const HEADER: &[u8] = b"commit refs/latest\ncommitter sayso <> 0 +0000\ndata 0\n";

/// A checkpoint's top folders. Each mirrors the working tree's paths.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Files,
    /// Permissions other than the two that git knows, in octal.
    Modes,
    /// What is there but not kept, with its stamp. Without these, a file that stops being ignored would look new.
    Skipped,
    /// Folders with nothing in them.
    Empty,
}

impl Part {
    const ALL: [Self; 4] = [Self::Files, Self::Modes, Self::Skipped, Self::Empty];

    pub fn name(self) -> &'static str {
        ["files", "modes", "skipped", "empty"][self as usize]
    }

    /// Takes apart a path in a checkpoint.
    pub fn split(path: &[u8]) -> Option<(Self, &Path)> {
        Self::ALL.into_iter().find_map(|part| Some((part, path_of(path).strip_prefix(part.name()).ok()?)))
    }
}

#[derive(Default)]
struct Delta<'a> {
    gone: Vec<PathBuf>,
    new: Vec<(PathBuf, &'a Entry)>,
    filled: Vec<&'a Path>,
    emptied: Vec<&'a Path>,
}

impl Checkpoints {
    pub(crate) fn record(&self, survey: &Survey, last: Option<&(Survey, Checkpoint)>) -> Result<Checkpoint> {
        let nothing = Survey::default();
        let delta = Delta::between(last.map_or(&nothing, |(last, _)| last), survey);
        if let Some((_, checkpoint)) = last.filter(|_| delta.is_empty()) {
            return Ok(checkpoint.clone());
        }
        let kept = delta.new.iter().filter(|(_, entry)| entry.kind == Kind::File && !entry.is_ignored);
        let bytes: u64 = kept.map(|(_, entry)| entry.size).sum();
        ensure!(
            bytes <= MAX_NEW_BYTES,
            "the tree has over {} GiB of new files. Have git ignore some",
            MAX_NEW_BYTES >> 30
        );

        // git unpacks a small import at once, so a prompt need not wait for its pack to reach the disk.
        let durability = if delta.new.len() < SMALL_IMPORT { "core.fsync=none" } else { "core.fsync=pack" };
        let mut command =
            self.git.command(&["-c", durability, "fast-import", "--quiet", "--force", "--done", "--depth=0"]);
        let printed = output(&mut command, |input| {
            input.write_all(HEADER)?;
            match last {
                Some((_, Checkpoint(tree))) => writeln!(input, "M 040000 {tree} \"\"")?,
                None => input.write_all(b"M 100644 inline format\ndata 1\n1\n")?,
            }
            for path in &delta.gone {
                Part::ALL.into_iter().try_for_each(|part| writeln!(input, "D {}", quoted(part, path)))?;
            }
            delta.filled.iter().try_for_each(|path| writeln!(input, "D {}", quoted(Part::Empty, path)))?;
            delta.emptied.iter().try_for_each(|path| put(input, Part::Empty, path, 0o100644, b""))?;
            delta.new.iter().try_for_each(|(path, entry)| self.put_entry(input, path, entry))?;
            input.write_all(b"ls \"\"\n\ndone\n")
        })?;
        let tree = str::from_utf8(&printed).ok().and_then(|line| line.split_whitespace().nth(2));
        Ok(Checkpoint(tree.context("git named no checkpoint")?.to_owned()))
    }

    fn put_entry(&self, input: &mut dyn Write, path: &Path, entry: &Entry) -> io::Result<()> {
        let file = self.layout.top.join(path);
        let content = match entry.kind {
            Kind::File if !entry.is_ignored => read(&file),
            Kind::Link if !entry.is_ignored => fs::read_link(file).map(|target| target.into_os_string().into_vec()),
            _ => Err(ErrorKind::Unsupported.into()),
        };
        match content {
            Ok(target) if entry.kind == Kind::Link => put(input, Part::Files, path, 0o120000, &target),
            Ok(content) => {
                let usual = if entry.mode & 0o100 == 0 { 0o644 } else { 0o755 };
                if entry.mode != usual {
                    put(input, Part::Modes, path, 0o100644, format!("{:o}", entry.mode).as_bytes())?;
                }
                put(input, Part::Files, path, 0o100000 | usual, &content)
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            Err(_) => put(input, Part::Skipped, path, 0o100644, entry.stamp.to_string().as_bytes()),
        }
    }
}

impl<'a> Delta<'a> {
    fn between(old: &Survey, new: &'a Survey) -> Self {
        let mut delta = Self::default();
        for (name, entries) in &new.folders {
            let (folder, earlier) = (Path::new(name), old.folders.get(name));
            match (earlier.is_some_and(Vec::is_empty), entries.is_empty()) {
                _ if name.is_empty() => {}
                (true, false) => delta.filled.push(folder),
                (false, true) => delta.emptied.push(folder),
                _ => {}
            }
            let earlier = earlier.map_or(&[][..], Vec::as_slice);
            if earlier == entries && entries.iter().all(|entry| entry.is_settled) {
                continue;
            }
            let stays = |entry: &Entry, among: &[Entry]| entry.is_settled && find(among, &entry.name) == Some(entry);
            delta
                .gone
                .extend(earlier.iter().filter(|entry| !stays(entry, entries)).map(|entry| folder.join(&entry.name)));
            let new = entries.iter().filter(|entry| !stays(entry, earlier) && !entry.is_entered());
            delta.new.extend(new.map(|entry| (folder.join(&entry.name), entry)));
        }
        delta
    }

    fn is_empty(&self) -> bool {
        self.gone.is_empty() && self.new.is_empty() && self.filled.is_empty() && self.emptied.is_empty()
    }
}

/// The file may have become a link or a pipe since it was surveyed, or have grown.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::options().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path)?;
    let mut content = Vec::new();
    let length = file.take(MAX_FILE_BYTES + 1).read_to_end(&mut content)?;
    if length as u64 > MAX_FILE_BYTES { Err(ErrorKind::FileTooLarge.into()) } else { Ok(content) }
}

fn put(input: &mut dyn Write, part: Part, path: &Path, mode: u32, content: &[u8]) -> io::Result<()> {
    writeln!(input, "M {mode:o} inline {}\ndata {}", quoted(part, path), content.len())?;
    input.write_all(content)?;
    input.write_all(b"\n")
}

fn quoted(part: Part, path: &Path) -> String {
    let mut quoted = format!("\"{}/", part.name());
    for &byte in path.as_os_str().as_bytes() {
        match byte {
            b'"' | b'\\' | ..b' ' | 0x7f.. => quoted.push_str(&format!("\\{byte:03o}")),
            _ => quoted.push(char::from(byte)),
        }
    }
    quoted + "\""
}
