//! Tells, while a turn runs, which files hold only what the agent's own calls wrote.

use std::collections::{HashMap, VecDeque};
use std::fs::Metadata;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::evidence::{LATE, PROMPTLY};
use crate::survey::changed;

const MOST_CALLS: usize = 2_000;

#[derive(Debug, Default)]
pub struct Authorship {
    running: HashMap<String, (Vec<PathBuf>, SystemTime)>,
    ended: VecDeque<Call>,
    /// When a file last took in something that no call wrote. An edit on top of that does not make it the agent's.
    foreign: HashMap<PathBuf, SystemTime>,
}

#[derive(Debug)]
struct Call {
    paths: Vec<PathBuf>,
    span: RangeInclusive<SystemTime>,
    /// It was a command, and over so soon that a change meanwhile is taken for its own, as a formatter's is.
    is_brief_command: bool,
}

impl Authorship {
    /// `paths` are the absolute paths that the call sets out to change.
    pub fn start(&mut self, id: &str, mut paths: Vec<PathBuf>) {
        let (earlier, from) = self.running.remove(id).unwrap_or_else(|| (Vec::new(), SystemTime::now() - LATE));
        paths.extend(earlier);
        self.look(&paths, from);
        if self.running.len() >= MOST_CALLS {
            self.running.clear();
        }
        self.running.insert(id.to_owned(), (paths, from));
    }

    /// The user has answered a permission. What changed while a call waited for that is not its work.
    pub fn resume(&mut self) {
        for (id, (paths, _)) in std::mem::take(&mut self.running) {
            self.look(&paths, SystemTime::now());
            self.running.insert(id, (paths, SystemTime::now() - LATE));
        }
    }

    pub fn end(&mut self, id: &str, mut paths: Vec<PathBuf>, is_command: bool) {
        let now = SystemTime::now();
        let (earlier, from) = self.running.remove(id).unwrap_or_else(|| (Vec::new(), now - PROMPTLY));
        paths.extend(earlier);
        for path in &paths {
            // A file that was moved here brings content that is older than the call.
            let is_moved = |file: Metadata| changed(&file) >= from && file.modified().is_ok_and(|it| it < from);
            if path.symlink_metadata().is_ok_and(is_moved) {
                self.foreign.insert(path.clone(), now);
            }
        }
        if self.ended.len() == MOST_CALLS {
            self.ended.pop_front();
        }
        let is_brief_command = is_command && now <= from + PROMPTLY;
        self.ended.push_back(Call { paths, span: from..=now, is_brief_command });
    }

    /// Whether the calls account for all that has happened to the file since then.
    pub(crate) fn wrote(&self, path: &Path, file: &Metadata, since: SystemTime) -> bool {
        self.foreign.get(path).is_none_or(|time| *time <= since) && self.explains(path, changed(file))
    }

    fn look(&mut self, paths: &[PathBuf], before: SystemTime) {
        for path in paths {
            let time = path.symlink_metadata().ok().map(|file| changed(&file));
            if let Some(time) = time.filter(|time| *time < before && !self.explains(path, *time)) {
                self.foreign.insert(path.clone(), time);
            }
        }
    }

    fn explains(&self, path: &Path, time: SystemTime) -> bool {
        let names_it = |call: &Call| call.paths.iter().any(|named| path.starts_with(named));
        let mut since_first = self.ended.iter().skip_while(|call| !names_it(call));
        since_first.any(|call| call.span.contains(&time) && (call.is_brief_command || names_it(call)))
    }
}
