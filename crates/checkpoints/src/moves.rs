//! Traces where a step's files came from, so that undo never deletes the last copy of one.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use sayso_core::changes::StepKind;

use crate::compare::Changes;
use crate::objects::blob_id;
use crate::steps::Step;
use crate::survey::Survey;
use crate::{Checkpoints, shown};

/// How far a file system that counts in whole seconds may round a time down.
const COARSEST_TICK: Duration = Duration::from_secs(2);

impl Checkpoints {
    /// The step with its moves. Those of an undo, and of a turn that an earlier version recorded, are traced only now.
    pub(crate) fn traced(&self, step: &Step, changes: &Changes) -> Step {
        let mut step = step.clone();
        if step.began.is_none() {
            self.trace_moves(&mut step, changes, None);
        }
        step
    }

    /// Sets the step's `sources` and `moved_in`. Without `then`, the tree as it began, only contents can be matched.
    pub(crate) fn trace_moves(&self, step: &mut Step, changes: &Changes, then: Option<&Survey>) {
        let files = || changes.files.iter().filter(|(path, _)| step.files.contains(&shown(path)));
        let (mut by_content, mut by_inode) = (HashMap::new(), HashMap::new());
        for (path, change) in files() {
            let Some(old) = change.old.as_ref().filter(|_| change.has_new_content()) else { continue };
            by_content.entry(old.id.as_str()).or_insert(path);
            by_inode.extend(then.and_then(|then| then.entry(path)).map(|entry| (entry.inode, path)));
        }
        let began = step.began.unwrap_or(UNIX_EPOCH + Duration::from_secs(step.time));
        let (mut sources, mut moved_in, empty) = (Vec::new(), Vec::new(), blob_id(b""));
        for (path, change) in files() {
            let Some(new) = change.new.as_ref().filter(|new| new.id != empty) else { continue };
            // Inodes are used again, so only that of an older file says anything.
            let file = self.layout.top.join(path).symlink_metadata().ok();
            let older = file.filter(|file| is_before(file.created().or_else(|_| file.modified()).ok(), began));
            let source = older.as_ref().and_then(|file| by_inode.get(&file.ino())).or_else(|| by_content.get(&*new.id));
            let inode_then = then.and_then(|then| then.entry(path)).map(|entry| entry.inode);
            let is_newcomer =
                |file: &std::fs::Metadata| change.old.is_none() || inode_then.is_some_and(|it| it != file.ino());
            match source {
                Some(source) if *source == path => {}
                Some(source) => sources.push((shown(path), shown(source))),
                // A second name for a file takes nothing away from the first.
                None if step.kind == StepKind::Turn && older.is_some_and(|it| it.nlink() == 1 && is_newcomer(&it)) => {
                    moved_in.push(shown(path));
                }
                None => {}
            }
        }
        // Without inodes, a kept file that has gone without trace is the likelier origin, unless others have gone too.
        let mut gone = files().filter(|(_, change)| change.old.is_some() && change.new.is_none());
        let has_unkept_origin = !step.unkept.is_empty() || !changes.skipped.is_empty();
        if then.is_none()
            && !has_unkept_origin
            && !gone.clone().any(|(_, change)| change.was_ignored)
            && gone.any(|(path, _)| sources.iter().all(|(_, source)| *source != shown(path)))
        {
            moved_in.clear();
        }
        (step.sources, step.moved_in) = (sources.into_iter().collect(), moved_in.into_iter().collect());
    }
}

pub(crate) fn is_before(time: Option<SystemTime>, began: SystemTime) -> bool {
    let is_coarse = |time: SystemTime| time.duration_since(UNIX_EPOCH).is_ok_and(|it| it.subsec_nanos() == 0);
    time.is_some_and(|time| if is_coarse(time) { time + COARSEST_TICK <= began } else { time < began })
}
