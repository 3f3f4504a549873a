//! Works out what a turn did, and how much of it may be somebody else's.

use std::collections::{BTreeSet, HashSet};
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::compare::{Change, Changes, Object};
use crate::contents::read_on_disk;
use crate::evidence::{Judged, Verdict};
use crate::objects::Objects;
use crate::steps::Step;
use crate::store::DAMAGED;
use crate::watch::Watch;
use crate::{Checkpoint, Checkpoints, Evidence, folders_above, shown};

const MAX_UNKEPT: usize = 200;

impl Checkpoints {
    /// Closes the open step, if there is one. The caller holds the write lock.
    pub(crate) fn close(&self, evidence: &Evidence) -> Result<()> {
        let Some(mut step) = self.store.open_step()? else { return Ok(()) };
        self.complete(&mut step, evidence)?;
        self.known().turn = None;
        let paused = self.paused_step();
        self.store.edit_steps(|steps| {
            // Of the turns that changed nothing, only a room's last is worth a word. A team may yet resume from its own.
            let is_worth_keeping =
                |it: &Step| it.room != step.room || it.has_changes() || it.baseline.is_some() || Some(it.id) == paused;
            steps.retain(|earlier| earlier.id != step.id && is_worth_keeping(earlier));
            steps.push(step);
        })
    }

    /// Fills in an open step, as if its turn ended now.
    pub(crate) fn complete(&self, step: &mut Step, evidence: &Evidence) -> Result<()> {
        let (now, mut after) = self.take_surveyed()?;
        let watch = self.known().turn.clone().filter(|watch| watch.checkpoint == step.before);
        let evidence = &watch.as_ref().map_or_else(|| evidence.clone(), |watch| watch.earlier.then(evidence));
        (step.branch, step.moved_head) = (self.branch(), step.head != self.layout.head());
        (step.after, step.ran_commands) = (Some(after.clone()), evidence.ran_commands);
        let Ok(mut changes) = self.changes(&step.before, &after) else {
            self.store.set_mark(DAMAGED, true);
            step.is_lost = true;
            return Ok(());
        };
        let rescued = self.rescue(&mut after, &changes)?;
        if step.after.replace(after.clone()).as_ref() != Some(&after) {
            changes = self.changes(&step.before, &after)?;
        }
        let is_known = |path: &PathBuf| changes.is_certain(path) || rescued.contains(path);
        step.files = changes.files.keys().filter(|path| is_known(path)).map(|path| shown(path)).collect();

        let top = &self.layout.top;
        // The checkpoints do not look inside an ignored folder, or outside the tree.
        let is_unseen =
            |path: &Path| folders_above(path).any(|it| now.entry(it).is_some_and(|it| it.is_skipped_folder()));
        let unseen = evidence.paths().filter_map(|path| match path.strip_prefix(top) {
            Ok(inside) => is_unseen(inside).then_some(inside),
            Err(_) => Some(path),
        });
        let unkept: Vec<_> = changes.unkept(&now).chain(unseen).filter(|path| !rescued.contains(*path)).collect();
        step.unkept = unkept.iter().take(MAX_UNKEPT).map(|path| shown(path)).collect();

        self.trace_moves(step, &changes, watch.as_ref().map(|watch| &*watch.survey));
        let has_lost_something = unkept.iter().any(|path| top.join(path).symlink_metadata().is_err());
        self.weigh(step, &changes, evidence, watch.as_ref(), has_lost_something)
    }

    /// A file that the first checkpoint keeps may have grown too large for the second, or have had its folder ignored.
    /// Undo could not replace it without losing what it has become, so that is added. Returns those that are now known.
    fn rescue(&self, after: &mut Checkpoint, changes: &Changes) -> Result<BTreeSet<PathBuf>> {
        let is_hidden = |path: &Path, it: &Change| it.old.is_some() && it.new.is_none() && !changes.is_certain(path);
        let hidden = changes.files.iter().filter(|(path, change)| is_hidden(path, change)).map(|(path, _)| path);
        // Nothing could be put back where a folder that we know nothing of has taken its place.
        let is_folder = |path: &Path| self.layout.top.join(path).symlink_metadata().is_ok_and(|it| it.is_dir());
        let hidden: Vec<_> = hidden.filter(|path| !is_folder(path)).collect();
        let mut rescued = BTreeSet::new();
        if !hidden.is_empty() {
            let files = hidden.into_iter().filter_map(|path| {
                let found = read_on_disk(&self.layout.top, path).ok()?;
                rescued.insert(path.clone());
                found.map(|(mode, content)| (path.as_path(), mode, content))
            });
            *after = self.record_with(after, files)?;
        }
        Ok(rescued)
    }

    /// Finds the files that undo must ask about separately.
    fn weigh(
        &self,
        step: &mut Step,
        changes: &Changes,
        evidence: &Evidence,
        watch: Option<&Watch>,
        has_lost_something: bool,
    ) -> Result<()> {
        let top = &self.layout.top;
        let stamp_then =
            |path: &Path| watch?.survey.entry(path).filter(|entry| !entry.is_folder()).map(|entry| entry.stamp);
        let untouched: HashSet<_> = changes.files.keys().filter_map(|path| stamp_then(path)).collect();
        let (evidence, mut objects) = (evidence.ended(), Objects::of(&self.store));
        for (path, change) in changes.files.iter().filter(|(path, _)| step.files.contains(&shown(path))) {
            let (file, name) = (top.join(path), shown(path));
            let mut versions = || {
                let mut read = |it: &Option<_>| match it {
                    Some(Object { id, .. }) => objects.read(id).ok()?,
                    None => Some(Vec::new()),
                };
                Some([read(&change.old)?, read(&change.new)?])
            };
            let glimpsed = watch.and_then(|watch| watch.glimpsed.get(path)).map_or(&[][..], Vec::as_slice);
            let judged = Judged { file: &file, then: stamp_then(path), glimpsed, untouched: &untouched };
            match evidence.judge(judged, &mut versions) {
                Verdict::Explained => {}
                Verdict::Mixed => _ = step.mixed.insert(name.clone()),
                Verdict::Unexplained => _ = step.unexplained.insert(name.clone()),
            }
            // As after `gzip dump.sql`, or a move from another disk, which keeps only the time of the last write.
            let is_from_elsewhere = |file: Metadata| {
                let is_older = file.modified().ok().zip(step.began).is_some_and(|(written, began)| written < began);
                let is_moved = is_older && !step.unexplained.contains(&name) && change.has_new_content();
                file.nlink() == 1 && (is_moved || (has_lost_something && change.old.is_none()))
            };
            let is_traced = change.new.is_none() || step.sources.contains_key(&name) || evidence.is_only_edited(&file);
            if !is_traced && file.symlink_metadata().is_ok_and(is_from_elsewhere) {
                step.derived.insert(name);
            }
        }
        // A move takes the doubt along, or the first yes would delete what the second question is about.
        loop {
            let is_doubted = |name| [&step.unexplained, &step.mixed, &step.derived].iter().any(|it| it.contains(name));
            let moved = step.sources.iter().filter(|(name, source)| is_doubted(*source) && !is_doubted(*name));
            let moved: Vec<_> = moved.map(|(name, _)| name.clone()).collect();
            if moved.is_empty() {
                return Ok(());
            }
            step.mixed.extend(moved);
        }
    }
}
