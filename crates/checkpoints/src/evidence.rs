//! What a turn's tool calls account for. Any other change to the tree may be the user's own.
//!
//! A file is looked at as each call that names it starts and ends. A call accounts for one change between two looks.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use sayso_core::agent::{Action, ToolStatus};

use crate::survey::{changed, stamp};

/// A plain command has written its files by then. One that runs on gives the user time to save them too.
pub(crate) const PROMPTLY: Duration = Duration::from_secs(2);
/// How late the news that a call has started may reach us.
pub(crate) const LATE: Duration = Duration::from_millis(250);

#[derive(Debug, Clone, Default)]
pub struct Evidence {
    pub ran_commands: bool,
    running: HashMap<String, Call>,
    /// By absolute path, the files and whole folders that calls set out to change.
    named: BTreeMap<PathBuf, History>,
}

#[derive(Debug, Clone)]
struct Call {
    /// Each with the call's diff of it, which may be empty.
    paths: Vec<(PathBuf, String)>,
    is_command: bool,
    /// `None` if we heard only of its end.
    started: Option<SystemTime>,
}

#[derive(Debug, Clone, Default)]
struct History {
    looks: Vec<Look>,
    writes: Vec<Write>,
}

#[derive(Debug, Clone)]
struct Look {
    /// `None` if no file was there.
    stamp: Option<u64>,
    /// As a call ends, how many can have written since the last one did. Otherwise none.
    writers: usize,
    /// Whether there was a look as that call started.
    has_start: bool,
}

/// A call that has ended.
#[derive(Debug, Clone)]
struct Write {
    diff: String,
    is_command: bool,
    /// The times between which a change is taken to be its own.
    span: [SystemTime; 2],
}

/// A file that has changed during the turn.
pub(crate) struct Judged<'a> {
    pub file: &'a Path,
    /// Its stamp as the turn began.
    pub then: Option<u64>,
    /// The stamps that it was seen to have meanwhile.
    pub glimpsed: &'a [u64],
    /// The stamps of all such files. One that moves with its folder keeps its own.
    pub untouched: &'a HashSet<u64>,
}

pub(crate) enum Verdict {
    Explained,
    Mixed,
    Unexplained,
}

impl Evidence {
    /// Takes in a tool event, with the absolute paths that its action sets out to change. It costs a `stat` for each.
    pub fn observe(&mut self, id: &str, action: &Action, paths: Vec<PathBuf>, status: &ToolStatus) {
        let is_command = matches!(action, Action::Command { .. });
        self.ran_commands |= is_command;
        let with_diff = |path: PathBuf| {
            let changes = if let Action::Edit { changes } = action { &changes[..] } else { &[] };
            let diff = changes.iter().filter(|change| change.path == path).map(|change| change.diff.as_str()).collect();
            (path, diff)
        };
        let mut call = Call { paths: paths.into_iter().map(with_diff).collect(), is_command, started: None };
        if let Some(earlier) = self.running.remove(id) {
            // What was said of it before it ran comes first, since a diff against the disk is empty afterwards.
            call.paths.splice(..0, earlier.paths);
            call.started = earlier.started;
        }
        call.paths.sort_by(|one, other| (&one.0, one.1.is_empty()).cmp(&(&other.0, other.1.is_empty())));
        call.paths.dedup_by(|later, first| later.0 == first.0);
        match status {
            ToolStatus::Started => self.start(id.to_owned(), call),
            ToolStatus::Failed { .. } if !is_command => {}
            _ => self.end(call),
        }
    }

    /// The user has answered a permission. The calls that waited for it start only now.
    pub fn resume(&mut self) {
        for (id, call) in std::mem::take(&mut self.running) {
            self.start(id, call);
        }
    }

    fn start(&mut self, id: String, call: Call) {
        for (path, _) in &call.paths {
            self.named.entry(path.clone()).or_default().looks.push(Look::at(path, 0, false));
        }
        self.running.insert(id, Call { started: Some(SystemTime::now()), ..call });
    }

    fn end(&mut self, call: Call) {
        let now = SystemTime::now();
        let span = call.started.map_or([now - PROMPTLY, now], |started| [started - LATE, now.min(started + PROMPTLY)]);
        for (path, diff) in call.paths {
            let is_named = |other: &&Call| other.paths.iter().any(|(other, _)| *other == path);
            let writers = 1 + self.running.values().filter(is_named).count();
            self.named.entry(path.clone()).or_default();
            for (path, history) in self.named.range_mut(path.clone()..).take_while(|(it, _)| it.starts_with(&path)) {
                let is_late = call.is_command && changed_at(path).is_some_and(|changed| changed > span[1]);
                history.looks.push(Look::at(path, if is_late { 0 } else { writers }, call.started.is_some()));
                history.writes.push(Write { diff: diff.clone(), is_command: call.is_command, span });
            }
        }
    }

    /// As if the calls that are still running ended now, as those of a stopped turn do.
    pub(crate) fn ended(&self) -> Self {
        let mut ended = self.clone();
        while let Some(call) = ended.running.keys().next().cloned().and_then(|id| ended.running.remove(&id)) {
            ended.end(call);
        }
        ended
    }

    /// This, followed by what came later.
    pub(crate) fn then(&self, later: &Self) -> Self {
        let mut both = Self { running: later.running.clone(), ..self.ended() };
        both.ran_commands |= later.ran_commands;
        for (path, History { looks, writes }) in later.named.clone() {
            let history = both.named.entry(path).or_default();
            history.looks.extend(looks);
            history.writes.extend(writes);
        }
        both
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        let written = self.named.iter().filter(|(_, history)| !history.writes.is_empty()).map(|(path, _)| path);
        written.chain(self.running.values().flat_map(|call| &call.paths).map(|(path, _)| path)).map(PathBuf::as_path)
    }

    /// Whether the agent wrote all of it with its own edit tools.
    pub(crate) fn is_only_edited(&self, file: &Path) -> bool {
        self.history(file).is_some_and(|history| history.writes.iter().all(|write| !write.is_command))
    }

    /// `versions` gives the file's content before and after the turn.
    pub(crate) fn judge(&self, judged: Judged, versions: &mut dyn FnMut() -> Option<[Vec<u8>; 2]>) -> Verdict {
        let Judged { file, then, glimpsed, untouched } = judged;
        let now = Look::at(file, 0, false).stamp;
        let Some(history) = self.history(file) else {
            let mut writes = file.ancestors().filter_map(|folder| self.history(folder)).flat_map(|it| &it.writes);
            let has_moved = |now| {
                let mut looks = self.named.values().flat_map(|history| &history.looks);
                untouched.contains(&now) || looks.any(|look| look.writers > 0 && look.stamp == Some(now))
            };
            let is_its_work = |Write { span: [from, to], .. }: &Write| {
                now.is_none_or(|now| changed_at(file).is_some_and(|it| (*from..=*to).contains(&it)) || has_moved(now))
            };
            return if writes.any(is_its_work) { Verdict::Explained } else { Verdict::Unexplained };
        };
        if glimpsed.iter().any(|stamp| history.looks.iter().all(|look| look.stamp != Some(*stamp))) {
            return Verdict::Mixed;
        }
        let (mut last, mut unclaimed, mut was_watched) = (then, 0, true);
        for look in &history.looks {
            if std::mem::replace(&mut last, look.stamp) != look.stamp {
                unclaimed += 1;
                was_watched &= look.has_start;
            }
            if look.writers > 0 && std::mem::take(&mut unclaimed) > look.writers {
                return Verdict::Mixed;
            }
        }
        // Where a call may have written before the first look, two changes would seem one. Its diff tells them apart.
        let diffs: Vec<_> = history.writes.iter().map(|write| write.diff.as_str()).collect();
        let can_compare = !was_watched && now.is_some() && diffs.iter().all(|diff| !diff.is_empty());
        let is_beyond_diffs = can_compare && versions().is_some_and(|versions| !is_accounted_for(&versions, &diffs));
        if unclaimed > 0 || last != now || is_beyond_diffs { Verdict::Mixed } else { Verdict::Explained }
    }

    fn history(&self, path: &Path) -> Option<&History> {
        self.named.get(path).filter(|history| !history.writes.is_empty())
    }
}

impl Look {
    fn at(path: &Path, writers: usize, has_start: bool) -> Self {
        let stamp = path.symlink_metadata().ok().filter(|file| !file.is_dir()).map(|file| stamp(&file));
        Self { stamp, writers, has_start }
    }
}

fn changed_at(path: &Path) -> Option<SystemTime> {
    path.symlink_metadata().ok().map(|file| changed(&file))
}

/// Whether the diffs hold every line that has come or gone. An agent's diff may begin and end in the middle of a line.
fn is_accounted_for(versions: &[Vec<u8>; 2], diffs: &[&str]) -> bool {
    let texts = versions.each_ref().map(|content| String::from_utf8_lossy(content));
    let [old, new] = texts.each_ref().map(|text| text.lines().map(str::trim).collect::<HashSet<_>>());
    let marked = |marks: &[char]| -> HashSet<&str> {
        let lines = diffs.iter().flat_map(|diff| diff.lines());
        lines.filter_map(|line| line.strip_prefix(marks)).map(str::trim).filter(|line| !line.is_empty()).collect()
    };
    let (removed, added, quoted) = (marked(&['-']), marked(&['+']), marked(&['-', ' ']));
    let cut_into: Vec<_> = old.difference(&new).filter(|line| !line.is_empty() && !removed.contains(*line)).collect();
    let unannounced: Vec<_> = new.difference(&old).filter(|line| !line.is_empty() && !added.contains(*line)).collect();
    let has_piece = |line: &str, pieces: &HashSet<&str>| pieces.iter().any(|piece| line.contains(piece));
    // A diff that only cuts something out of a line leaves nothing to know the line by.
    let only_cuts = diffs.iter().any(|diff| !diff.lines().any(|line| line.starts_with('+')));
    let unknown = unannounced.iter().filter(|line| !has_piece(line, &added)).count();
    cut_into.iter().all(|line| has_piece(line, &quoted))
        && unannounced.len() <= 2 * cut_into.len()
        && unknown <= if only_cuts { cut_into.len() } else { 0 }
}
