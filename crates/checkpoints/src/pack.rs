//! Writes a whole checkpoint as one pack, on all cores. `git fast-import` uses one, and is several times slower on it.
//!
//! git's `gitformat-pack` manual gives the format. No object is a delta, and none that the store has already is left out.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use sha1::{Digest, Sha1};
use zlib_rs::{Deflate, DeflateFlush, Status};

use crate::Checkpoint;
use crate::objects::{Id, id_of};
use crate::record::{Part, Sink};
use crate::store::{Store, hex};

/// Fixed names, so that the next attempt replaces what a killed one left. `git prune` clears them too.
const DRAFTS: [&str; 2] = ["tmp_pack", "tmp_idx"];
/// The number of objects follows.
const PACK_HEAD: &[u8] = b"PACK\0\0\0\x02";
const INDEX_HEAD: &[u8] = b"\xfftOc\0\0\0\x02";
/// An offset from here on goes in the index's table of long ones.
const LONG_OFFSET: u32 = 1 << 31;
const BUFFER: usize = 1 << 18;
const FOLDER_MODE: u32 = 0o40000;

thread_local! {
    /// Setting one up takes longer than compressing a usual file.
    static DEFLATE: RefCell<Deflate> = RefCell::new(Deflate::new(1, true, 15));
}

#[derive(Clone, Copy)]
enum Kind {
    Tree = 2,
    Blob = 3,
}

pub struct Pack {
    folder: PathBuf,
    claimed: Mutex<HashSet<Id>>,
    written: Mutex<Written>,
}

struct Written {
    file: BufWriter<File>,
    length: u64,
    objects: Vec<Placed>,
}

struct Placed {
    id: Id,
    checksum: u32,
    offset: u64,
}

/// Files whose content is in the pack, and which are in no tree yet.
pub struct Leaves<'a> {
    pack: &'a Pack,
    leaves: Vec<Leaf>,
}

struct Leaf {
    path: Vec<u8>,
    mode: u32,
    id: Id,
}

impl Leaves<'_> {
    pub fn add(&mut self, path: Vec<u8>, mode: u32, content: &[u8]) -> io::Result<()> {
        self.pack.add(Kind::Blob, content).map(|id| self.leaves.push(Leaf { path, mode, id }))
    }
}

impl Sink for Leaves<'_> {
    fn put(&mut self, part: Part, path: &Path, mode: u32, content: &[u8]) -> io::Result<()> {
        self.add([part.name().as_bytes(), b"/", path.as_os_str().as_bytes()].concat(), mode, content)
    }
}

impl Pack {
    /// The caller holds the lock on the objects.
    pub fn begin(store: &Store) -> io::Result<Self> {
        let folder = store.file("objects/pack");
        fs::create_dir_all(&folder)?;
        let file = File::options().read(true).write(true).create(true).truncate(true).open(folder.join(DRAFTS[0]))?;
        let (mut file, head) = (BufWriter::with_capacity(BUFFER, file), [PACK_HEAD, &[0; 4]].concat());
        file.write_all(&head)?;
        let written = Mutex::new(Written { file, length: head.len() as u64, objects: Vec::new() });
        Ok(Self { folder, claimed: Mutex::default(), written })
    }

    pub fn leaves(&self) -> Leaves<'_> {
        Leaves { pack: self, leaves: Vec::new() }
    }

    /// Adds the trees that hold these files, and puts the pack in the store once it is on the disk.
    pub fn finish(&self, all: Vec<Leaves>) -> io::Result<Checkpoint> {
        let mut leaves: Vec<_> = all.into_iter().flat_map(|it| it.leaves).collect();
        // git orders a folder as if its name ended in a slash, which is how whole paths sort.
        leaves.sort_by(|one, other| one.path.cmp(&other.path));
        let top = self.add_tree(&leaves, 0)?;

        let Written { file, objects, .. } = &mut *locked(&self.written);
        file.flush()?;
        let mut file = file.get_ref();
        let count = u32::try_from(objects.len()).map_err(io::Error::other)?;
        file.write_all_at(&count.to_be_bytes(), PACK_HEAD.len() as u64)?;
        file.rewind()?;
        let mut digest = Sha1::new();
        io::copy(&mut BufReader::with_capacity(BUFFER, file), &mut digest)?;
        let checksum: Id = digest.finalize().into();
        file.write_all(&checksum)?;

        let mut index_file = File::create(self.folder.join(DRAFTS[1]))?;
        index_file.write_all(&index(objects, &checksum))?;
        file.sync_data()?;
        index_file.sync_data()?;
        for (draft, extension) in DRAFTS.into_iter().zip(["pack", "idx"]) {
            fs::rename(self.folder.join(draft), self.folder.join(format!("pack-{}.{extension}", hex(&checksum))))?;
        }
        Ok(Checkpoint(hex(&top)))
    }

    /// For the folder that is named by the first `skipped` bytes of each path.
    fn add_tree(&self, leaves: &[Leaf], skipped: usize) -> io::Result<Id> {
        let (mut tree, mut rest) = (Vec::new(), leaves);
        while let Some(first) = rest.first() {
            let name = &first.path[skipped..];
            let (mode, name, id, count) = match name.iter().position(|byte| *byte == b'/') {
                None => (first.mode, name, first.id, 1),
                Some(length) => {
                    let folder = &first.path[..=skipped + length];
                    let count = rest.partition_point(|leaf| leaf.path.starts_with(folder));
                    (FOLDER_MODE, &name[..length], self.add_tree(&rest[..count], folder.len())?, count)
                }
            };
            write!(tree, "{mode:o} ")?;
            tree.extend([name, b"\0", &id].concat());
            rest = &rest[count..];
        }
        self.add(Kind::Tree, &tree)
    }

    fn add(&self, kind: Kind, content: &[u8]) -> io::Result<Id> {
        let id = id_of(if let Kind::Tree = kind { "tree" } else { "blob" }, content);
        if locked(&self.claimed).insert(id) {
            let packed = packed(kind, content)?;
            let checksum = zlib_rs::crc32::crc32(0, &packed);
            let Written { file, length, objects } = &mut *locked(&self.written);
            file.write_all(&packed)?;
            objects.push(Placed { id, checksum, offset: *length });
            *length += packed.len() as u64;
        }
        Ok(id)
    }
}

impl Drop for Pack {
    /// A draft that filled the disk must not keep it full.
    fn drop(&mut self) {
        for draft in DRAFTS {
            let _ = fs::remove_file(self.folder.join(draft));
        }
    }
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Its kind and size, in as many bytes as that takes, and then its content, compressed.
fn packed(kind: Kind, content: &[u8]) -> io::Result<Vec<u8>> {
    const MAX_HEAD: usize = 10;
    let mut packed = vec![0; MAX_HEAD + zlib_rs::compress_bound(content.len())];
    packed[0] = (kind as u8) << 4 | (content.len() & 0xf) as u8;
    let (mut head, mut size) = (1, content.len() >> 4);
    while size > 0 {
        packed[head - 1] |= 0x80;
        packed[head] = (size & 0x7f) as u8;
        (head, size) = (head + 1, size >> 7);
    }
    DEFLATE.with_borrow_mut(|deflate| {
        deflate.reset();
        match deflate.compress(content, &mut packed[head..], DeflateFlush::Finish) {
            Ok(Status::StreamEnd) => packed.truncate(head + deflate.total_out() as usize),
            failed => return Err(io::Error::other(format!("cannot compress a file: {failed:?}"))),
        }
        Ok(packed)
    })
}

/// Version 2, for the pack with this checksum.
fn index(objects: &mut [Placed], pack: &Id) -> Vec<u8> {
    objects.sort_unstable_by_key(|object| object.id);
    let (mut index, mut long) = (INDEX_HEAD.to_vec(), Vec::new());
    for first in 0..=u8::MAX {
        index.extend((objects.partition_point(|object| object.id[0] <= first) as u32).to_be_bytes());
    }
    index.extend(objects.iter().flat_map(|object| object.id));
    index.extend(objects.iter().flat_map(|object| object.checksum.to_be_bytes()));
    for object in objects.iter() {
        let short = u32::try_from(object.offset).ok().filter(|offset| *offset < LONG_OFFSET);
        index.extend(short.unwrap_or(LONG_OFFSET | long.len() as u32).to_be_bytes());
        long.extend(short.is_none().then_some(object.offset));
    }
    index.extend(long.into_iter().flat_map(u64::to_be_bytes));
    index.extend(pack);
    index.extend(Sha1::digest(&index));
    index
}

#[cfg(test)]
mod tests {
    use super::{Placed, hex, index};
    use crate::git::{Git, output};

    #[test]
    fn git_reads_the_offsets_of_a_pack_over_two_gibibytes() {
        let offsets = [1 << 31, 12, 5 << 30, (1 << 31) - 1];
        let mut objects: Vec<_> =
            (0..).zip(offsets).map(|(number, offset)| Placed { id: [number; 20], checksum: 7, offset }).collect();
        let expected: String = objects.iter().map(|it| format!("{} {} (00000007)\n", it.offset, hex(&it.id))).collect();
        let (index, (_scratch, git)) = (index(&mut objects, &[0; 20]), Git::scratch().unwrap());
        let shown = output(&mut git.command(&["show-index"]), |input| input.write_all(&index)).unwrap();
        assert_eq!(String::from_utf8(shown).unwrap(), expected);
    }
}
