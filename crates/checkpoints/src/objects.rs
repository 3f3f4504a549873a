//! Reads the store's objects, and believes none that does not match its id.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use anyhow::{Context, Result, ensure};
use sha1::{Digest, Sha1};

use crate::store::{Store, hex};

pub type Id = [u8; 20];

/// The id that git gives to this content.
pub fn blob_id(content: &[u8]) -> String {
    hex(&id_of("blob", content))
}

pub fn id_of(kind: &str, content: &[u8]) -> Id {
    Sha1::new_with_prefix(format!("{kind} {}\0", content.len())).chain_update(content).finalize().into()
}

/// One git process that hands over objects as they are asked for.
pub struct Objects<'a> {
    store: &'a Store,
    batch: Option<Batch>,
}

struct Batch {
    child: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl<'a> Objects<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self { store, batch: None }
    }

    /// `None` if it is missing or damaged. The next checkpoint then repairs the store.
    pub fn read(&mut self, id: &str) -> Result<Option<Vec<u8>>> {
        let mut batch = self.batch.take().map_or_else(|| Batch::start(self.store), Ok)?;
        let content = batch.read(id).ok();
        match content {
            Some(_) => self.batch = Some(batch),
            // git may have died of it, or be half way through its answer.
            None => self.store.break_seal(),
        }
        Ok(content)
    }
}

impl Batch {
    fn start(store: &Store) -> Result<Self> {
        let mut command = store.git.command(&["cat-file", "--batch"]);
        let mut child = command.stderr(Stdio::null()).spawn().context("cannot run git")?;
        let (requests, replies) = child.stdin.take().zip(child.stdout.take()).context("git has no pipes")?;
        Ok(Self { child, requests, replies: BufReader::new(replies) })
    }

    fn read(&mut self, id: &str) -> Result<Vec<u8>> {
        self.requests.write_all(format!("{id}\n").as_bytes())?;
        let mut head = String::new();
        self.replies.read_line(&mut head)?;
        let (kind, size) = head.trim_end().strip_prefix(id).and_then(|it| it.trim().split_once(' ')).context("gone")?;
        let mut content = Vec::new();
        (&mut self.replies).take(size.parse::<u64>()?.saturating_add(1)).read_to_end(&mut content)?;
        content.pop();
        ensure!(hex(&id_of(kind, &content)) == id, "damaged");
        Ok(content)
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
