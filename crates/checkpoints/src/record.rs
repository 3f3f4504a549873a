//! Stores what has changed between two surveys, through `git fast-import`, or as a [`Pack`] if the store is new.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::contents::LINK;
use crate::git::{LATEST, output};
use crate::pack::Pack;
use crate::store::OBJECTS;
use crate::survey::{Entry, GitStatus, Kind, Survey, find};
use crate::{Checkpoint, Checkpoints, Surveyed, map_in_parallel, path_of};

const MAX_NEW_BYTES: u64 = 2 << 30;
/// A build that leaves its output among the sources must not cost the checkpoint. The smallest files are kept.
pub const MAX_NEW_IGNORED_BYTES: u64 = if cfg!(test) { 3 << 20 } else { 64 << 20 };
/// What a file may grow to during a turn, and still be undone.
pub const MAX_RESCUED_BYTES: u64 = 256 << 20;
const SMALL_IMPORT: usize = 20;
const FILES_PER_BATCH: usize = 16;
const PLAIN: u32 = 0o100644;
pub const USUAL_FOLDER: u32 = 0o755;
/// The content of a checkpoint's file `format`. The first format has no ignored files and no permissions of folders.
pub const FORMAT: &[u8] = b"2";

/// A checkpoint's top folders. Each mirrors the working tree's paths.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Files,
    /// Files that git ignores, which no diff shows.
    Ignored,
    /// Permissions other than the two that git knows, in octal.
    Modes,
    /// What is there but not kept, with its stamp. Without these, a file that stops being ignored would look new.
    Skipped,
    /// Folders with nothing in them.
    Empty,
    /// Permissions of folders, other than the usual, each at its [`mirror`].
    Folders,
}

impl Part {
    const ALL: [Self; 6] = [Self::Files, Self::Ignored, Self::Modes, Self::Skipped, Self::Empty, Self::Folders];

    pub fn name(self) -> &'static str {
        ["files", "ignored", "modes", "skipped", "empty", "folders"][self as usize]
    }

    /// Takes apart a path in a checkpoint.
    pub fn split(path: &[u8]) -> Option<(Self, &Path)> {
        Self::ALL.into_iter().find_map(|part| Some((part, path_of(path).strip_prefix(part.name()).ok()?)))
    }
}

/// Takes the files of a checkpoint.
pub trait Sink {
    fn put(&mut self, part: Part, path: &Path, mode: u32, content: &[u8]) -> io::Result<()>;
}

/// The input of `git fast-import`.
impl Sink for dyn Write + '_ {
    fn put(&mut self, part: Part, path: &Path, mode: u32, content: &[u8]) -> io::Result<()> {
        writeln!(self, "M {mode:o} inline {}\ndata {}", quoted(part, path), content.len())?;
        self.write_all(content)?;
        self.write_all(b"\n")
    }
}

/// Each name gains a `_`, which leaves room in a folder for a file about the folder itself.
fn mirror(folder: &Path) -> PathBuf {
    folder.iter().map(|name| ["_".as_ref(), name].into_iter().collect::<OsString>()).collect()
}

/// The folder that this file of [`Part::Folders`] is about.
pub fn folder_at(file: &Path) -> PathBuf {
    file.iter().filter_map(|name| name.as_bytes().strip_prefix(b"_")).map(path_of).collect()
}

#[derive(Default)]
struct Delta<'a> {
    gone: Vec<(PathBuf, &'a Entry)>,
    new: Vec<(PathBuf, &'a Entry)>,
    /// Folders that have new permissions, or are new and have unusual ones.
    folders: Vec<(PathBuf, u32)>,
    filled: Vec<&'a Path>,
    emptied: Vec<&'a Path>,
}

impl Checkpoints {
    /// The caller holds the lock on the objects, and has checked their seal.
    pub(crate) fn record(&self, survey: &Survey, last: Option<&Surveyed>) -> Result<Checkpoint> {
        let nothing = Survey::default();
        let delta = Delta::between(last.map_or(&nothing, |(last, _)| last), survey);
        if let Some((_, checkpoint)) = last.filter(|_| delta.is_empty()) {
            return Ok(checkpoint.clone());
        }
        let kept = delta.new.iter().filter(|(_, entry)| entry.is_kept());
        let (plain, mut ignored): (Vec<_>, Vec<_>) = kept.partition(|(_, entry)| entry.git_status == GitStatus::Plain);
        ensure!(
            plain.iter().map(|(_, entry)| entry.size).sum::<u64>() <= MAX_NEW_BYTES,
            "the tree has over {} GiB of new files. Have git ignore some",
            MAX_NEW_BYTES >> 30
        );
        ignored.sort_by_key(|(_, entry)| entry.size);
        let mut bytes = 0;
        let too_large = ignored.iter().map(|(_, entry)| entry.size).find(|size| {
            bytes += size;
            bytes > MAX_NEW_IGNORED_BYTES
        });

        // git unpacks a small import at once, so a prompt need not wait for its pack to reach the disk.
        let is_durable = delta.new.len() >= SMALL_IMPORT;
        // Only git knows which objects the store has already.
        let checkpoint = if is_durable && last.is_none() && self.store.newest().is_none() {
            self.pack(&delta, too_large).context("cannot store the first checkpoint. Check the free disk space")?
        } else {
            self.import(last.map(|(_, checkpoint)| checkpoint), is_durable, |input| {
                delta.delete_old(input)?;
                delta.put_folders(input)?;
                delta.new.iter().try_for_each(|(path, entry)| self.put_entry(input, path, entry, too_large))
            })?
        };
        self.store.seal().map(|()| checkpoint)
    }

    fn pack(&self, all: &Delta, too_large: Option<u64>) -> io::Result<Checkpoint> {
        let (pack, batches) = (Pack::begin(&self.store)?, all.new.chunks(FILES_PER_BATCH).collect::<Vec<_>>());
        let files = map_in_parallel(&batches, 1, |batch| {
            let mut leaves = pack.leaves();
            batch.iter().try_for_each(|(path, entry)| self.put_entry(&mut leaves, path, entry, too_large))?;
            Ok(leaves)
        });
        let mut rest = pack.leaves();
        rest.add(b"format".into(), PLAIN, FORMAT)?;
        all.put_folders(&mut rest)?;
        pack.finish(files.into_iter().chain([Ok(rest)]).collect::<io::Result<_>>()?)
    }

    /// A checkpoint with more files in it, each with its mode and content. No diff shows them.
    pub(crate) fn record_with<'a>(
        &self,
        checkpoint: &Checkpoint,
        mut files: impl Iterator<Item = (&'a Path, u32, Vec<u8>)> + Send,
    ) -> Result<Checkpoint> {
        let _objects = self.store.lock(OBJECTS)?;
        let fuller = self.store.resealing(|| {
            self.import(Some(checkpoint), true, |input| {
                files.try_for_each(|(path, mode, content)| put_file(input, Part::Ignored, path, mode, &content))
            })
        })?;
        self.store.keep(&fuller).map(|()| fuller)
    }

    pub(crate) fn import(
        &self,
        base: Option<&Checkpoint>,
        is_durable: bool,
        feed: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send,
    ) -> Result<Checkpoint> {
        let durability = if is_durable { "core.fsync=pack" } else { "core.fsync=none" };
        let mut command =
            self.store.git.command(&["-c", durability, "fast-import", "--quiet", "--force", "--done", "--depth=0"]);
        let printed = output(&mut command, |input| {
            writeln!(input, "commit {LATEST}\ncommitter sayso <> 0 +0000\ndata 0")?;
            match base {
                Some(Checkpoint(tree)) => writeln!(input, "M 040000 {tree} \"\"")?,
                None => input.write_all(&[b"M 100644 inline format\ndata 1\n", FORMAT, b"\n"].concat())?,
            }
            feed(input)?;
            input.write_all(b"ls \"\"\n\ndone\n")
        })?;
        let tree = str::from_utf8(&printed).ok().and_then(|line| line.split_whitespace().nth(2));
        Ok(Checkpoint(tree.context("git named no checkpoint")?.to_owned()))
    }

    /// An ignored file is kept only if it is smaller than `too_large`.
    fn put_entry(
        &self,
        sink: &mut (impl Sink + ?Sized),
        path: &Path,
        entry: &Entry,
        too_large: Option<u64>,
    ) -> io::Result<()> {
        let fits = entry.git_status == GitStatus::Plain || too_large.is_none_or(|size| entry.size < size);
        let is_kept = fits && entry.is_kept();
        let file = self.layout.top.join(path);
        let found = match entry.kind {
            Kind::File if is_kept => read(&file, entry.git_status.max_bytes()).map(|content| (entry.mode, content)),
            Kind::Link if is_kept => fs::read_link(file).map(|target| (LINK, target.into_os_string().into_vec())),
            _ => Err(ErrorKind::Unsupported.into()),
        };
        let part = if entry.git_status == GitStatus::Plain { Part::Files } else { Part::Ignored };
        match found {
            Ok((mode, content)) => put_file(sink, part, path, mode, &content),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            Err(_) => sink.put(Part::Skipped, path, PLAIN, entry.stamp.to_string().as_bytes()),
        }
    }
}

impl<'a> Delta<'a> {
    fn between(old: &'a Survey, new: &'a Survey) -> Self {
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
            // What is in a folder has a listing of its own.
            let stays = |entry: &Entry, among: &[Entry]| {
                let is_same = |other: &Entry| other == entry || (other.is_entered() && entry.is_entered());
                entry.is_settled && find(among, &entry.name).is_some_and(is_same)
            };
            let gone = earlier.iter().filter(|entry| !stays(entry, entries));
            delta.gone.extend(gone.map(|entry| (folder.join(&entry.name), entry)));
            for entry in entries {
                if !entry.is_entered() {
                    delta.new.extend((!stays(entry, earlier)).then(|| (folder.join(&entry.name), entry)));
                } else if entry.mode
                    != find(earlier, &entry.name).filter(|it| it.is_entered()).map_or(USUAL_FOLDER, |it| it.mode)
                {
                    delta.folders.push((folder.join(&entry.name), entry.mode));
                }
            }
        }
        delta
    }

    fn delete_old(&self, input: &mut dyn Write) -> io::Result<()> {
        for (path, entry) in &self.gone {
            for part in Part::ALL.into_iter().filter(|part| *part != Part::Folders) {
                delete(input, part, path)?;
            }
            if entry.is_entered() {
                delete(input, Part::Folders, &mirror(path))?;
            }
        }
        self.filled.iter().try_for_each(|path| delete(input, Part::Empty, path))?;
        let mut usual = self.folders.iter().filter(|(_, mode)| *mode == USUAL_FOLDER);
        usual.try_for_each(|(path, _)| delete(input, Part::Folders, &mirror(path).join("mode")))
    }

    fn put_folders(&self, sink: &mut (impl Sink + ?Sized)) -> io::Result<()> {
        self.emptied.iter().try_for_each(|path| sink.put(Part::Empty, path, PLAIN, b""))?;
        for (path, mode) in self.folders.iter().filter(|(_, mode)| *mode != USUAL_FOLDER) {
            sink.put(Part::Folders, &mirror(path).join("mode"), PLAIN, format!("{mode:o}").as_bytes())?;
        }
        Ok(())
    }

    fn is_empty(&self) -> bool {
        let Self { gone, new, folders, filled, emptied } = self;
        gone.is_empty() && new.is_empty() && folders.is_empty() && filled.is_empty() && emptied.is_empty()
    }
}

/// The file may have become a link or a pipe since it was surveyed, or have grown.
pub fn read(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let file = File::options().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path)?;
    let mut content = Vec::with_capacity(file.metadata()?.len().min(max_bytes) as usize + 1);
    let length = file.take(max_bytes + 1).read_to_end(&mut content)?;
    if length as u64 > max_bytes { Err(ErrorKind::FileTooLarge.into()) } else { Ok(content) }
}

pub fn put_file(sink: &mut (impl Sink + ?Sized), part: Part, path: &Path, mode: u32, content: &[u8]) -> io::Result<()> {
    if mode == LINK {
        return sink.put(part, path, LINK, content);
    }
    let usual = crate::merging::git_mode(mode);
    if mode != usual {
        sink.put(Part::Modes, path, PLAIN, format!("{mode:o}").as_bytes())?;
    }
    sink.put(part, path, 0o100000 | usual, content)
}

pub fn delete(input: &mut dyn Write, part: Part, path: &Path) -> io::Result<()> {
    writeln!(input, "D {}", quoted(part, path))
}

fn quoted(part: Part, path: &Path) -> String {
    crate::git::quoted(&Path::new(part.name()).join(path))
}
