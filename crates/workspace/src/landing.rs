//! Brings a task's work into the user's tree. The merge happens in the task's tree, where it can be checked, and where a
//! conflict harms nothing. The user's tree then gets only the result.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use sayso_checkpoints::{Applied, Checkpoint, Checkpoints, Content, Edit, Edits, Steps, has_markers, merge};

use crate::conflicts::{self, Cause, NOTE};
use crate::large::{self, Large};
use crate::record::Record;
use crate::repository::Repository;
use crate::{Error, Result, Tree, names, submodules};

#[derive(Debug)]
pub enum Merged {
    Ready(Ready),
    Conflicts(Vec<String>),
}

/// The task's work, on top of the user's tree as that was at one moment.
#[derive(Debug)]
pub struct Ready {
    edits: Edits,
    main: Checkpoint,
    task: Checkpoint,
}

/// Whose undo step a landing is, and what that is called.
#[derive(Clone, Copy)]
pub struct Landing<'a> {
    pub room: Option<i64>,
    pub directory: &'a Path,
    pub request: &'a str,
}

#[derive(Debug, PartialEq)]
pub struct Landed {
    pub files: Vec<String>,
    /// What has changed in the task's tree since the merge, and so was not landed.
    pub remaining: Vec<String>,
}

impl Ready {
    pub fn files(&self) -> Vec<String> {
        names(self.edits.keys())
    }
}

impl Tree {
    /// Brings in all that the user has changed since the task began, or was last merged. `keep_waiting` is asked
    /// while something else writes to the task's tree.
    pub fn merge(&self, keep_waiting: impl FnMut() -> bool) -> Result<Merged> {
        let _lock = self.folder.lock()?;
        let ((mut record, own), main) = (self.open()?, &*self.trees.main);
        let _writing = own.write_lock(keep_waiting)?.ok_or(Error::Abandoned)?;
        own.settle()?;
        main.recover()?;
        let mut by_task = self.edits(&record, &own, &own.take()?)?;
        let unsettled = conflicts::unsettled(&self.directory, &by_task);
        if !unsettled.is_empty() {
            return Ok(Merged::Conflicts(unsettled));
        }
        let (main_now, commits) = (main.take()?, self.commits_now()?);
        let by_user = own.work_across(&own.base()?, main, &main_now)?.edits;
        self.update_large(&mut record, &own, &by_task)?;

        let taken_back = self.taken_back(&record, &by_task)?;
        // What the user has taken back too is no loss to them.
        let is_loss = |path: &PathBuf| by_user.get(path).is_none_or(|edit| edit.new != by_task[path].new);
        let taken_back: Vec<_> = taken_back.into_iter().filter(is_loss).collect();
        let set_aside: Edits = taken_back.iter().filter_map(|path| by_task.remove_entry(path)).collect();
        let to_tree = merged(&self.trees.layout().top, &by_task, &by_user, &set_aside)?;
        if !(to_tree.is_empty() && by_user.is_empty())
            && let Applied::None(files) = own.apply_with_base(&to_tree, &by_user)?
        {
            return Err(Error::InTheWay(files));
        }
        record.warned.extend(names(&taken_back));
        (record.commits, record.is_landed) = (commits, false);
        self.folder.write(&record)?;
        self.follow_user(&mut record, &own)?;

        let task = own.take()?;
        let edits = self.edits(&record, &own, &task)?;
        let unsettled = conflicts::unsettled(&self.directory, &edits);
        Ok(if unsettled.is_empty() {
            Merged::Ready(Ready { edits, main: main_now, task })
        } else {
            Merged::Conflicts(unsettled)
        })
    }

    /// Writes the files into the user's tree, all or none, as one undo step. `keep_waiting` is asked while something
    /// else writes there.
    pub fn land(&self, ready: &Ready, landing: Landing, keep_waiting: impl FnMut() -> bool) -> Result<Landed> {
        let _lock = self.folder.lock()?;
        let ((mut record, own), main) = (self.open()?, &*self.trees.main);
        let remaining = names(own.work(&ready.task, &own.take()?)?.edits.keys());
        let _writing = main.write_lock(keep_waiting)?.ok_or(Error::Abandoned)?;
        main.settle()?;
        let has_moved = || Ok::<_, Error>(!main.work(&ready.main, &main.take()?)?.edits.is_empty());
        if has_moved()? || !record.large.changed_by_user(&own, main).is_empty() {
            return Err(Error::Moved);
        }
        let steps = Steps { checkpoints: main, room: landing.room, directory: landing.directory };
        if !ready.edits.is_empty()
            && let Applied::None(files) = steps.apply(landing.request, &ready.edits)?
        {
            return Err(if has_moved()? { Error::Moved } else { Error::InTheWay(files) });
        }
        // The base stays where it is, so that the work is still the task's if the landing is undone.
        record.is_landed = true;
        // It has landed, whether or not that can be noted.
        let _ = self.folder.write(&record);
        Ok(Landed { files: ready.files(), remaining })
    }

    fn commits_now(&self) -> Result<Vec<(PathBuf, String)>> {
        let (repository, commit) = self.trees.starting_point()?;
        let inner = submodules::of(&repository)?.into_iter().map(|it| (it.path, it.commit));
        Ok([(PathBuf::new(), commit)].into_iter().chain(inner).collect())
    }

    fn update_large(&self, record: &mut Record, own: &Checkpoints, by_task: &Edits) -> Result<()> {
        let main = &*self.trees.main;
        let (mut refused, by_user) = (record.large.changed_by_task(own, main), record.large.changed_by_user(own, main));
        let in_main = main.inventory();
        let is_large = |path: &&PathBuf| in_main.large.contains_key(*path) || by_user.contains(*path);
        refused.extend(by_task.keys().filter(is_large).cloned());
        if !refused.is_empty() {
            return Err(Error::TooLarge(names(&refused)));
        }
        for path in &by_user {
            large::update(own, main, path, in_main.large.contains_key(path), &self.folder.file("draft"))?;
        }
        if !by_user.is_empty() {
            own.take()?;
        }
        record.large = Large::note(own.inventory(), in_main);
        self.folder.write(record)
    }

    /// Moves a branch that has no commits of its own up to the user's, so that git does not show the user's new commits
    /// as the task's changes.
    fn follow_user(&self, record: &mut Record, own: &Checkpoints) -> Result<()> {
        let (repository, commit) = (Repository::of(own.layout())?, record.commit().to_owned());
        let is_on_branch = || repository.branch().as_ref() == Some(&record.branch);
        if commit != record.tip
            && is_on_branch()
            && repository.set_branch(&record.branch, Some(&record.tip), &commit).is_ok()
        {
            // Landing does not depend on the index, which an agent's git may have left locked.
            let _ = repository.reset_index(own.layout(), &commit);
            record.tip = commit;
            self.folder.write(record)?;
        }
        Ok(())
    }
}

/// The edits that make the task's tree the merge of both. Those of its own that are `set_aside` are reverted.
fn merged(main: &Path, by_task: &Edits, by_user: &Edits, set_aside: &Edits) -> Result<Edits> {
    if by_user.is_empty() && set_aside.is_empty() {
        return Ok(Edits::new());
    }
    let mut merge = merge(by_task, by_user)?;
    for (path, edit) in set_aside.iter().filter(|(path, _)| !by_user.contains_key(*path)) {
        merge.files.extend(edit.old.clone().map(|old| (path.clone(), old)));
    }
    let is_removed = |edits: &Edits, path: &Path| edits.get(path).is_some_and(|edit| edit.new.is_none());
    let cause = |path: &Path| match (is_removed(by_task, path), is_removed(by_user, path)) {
        (true, false) => Cause::TaskRemoved,
        (false, true) => Cause::UserRemoved,
        _ => Cause::BothChanged,
    };
    let unmarked = merge.conflicts.iter().filter(|path| !merge.files.get(*path).is_some_and(has_markers));
    let mut causes: BTreeMap<_, _> = unmarked.map(|path| (path.clone(), cause(path))).collect();
    causes.extend(set_aside.keys().map(|path| (path.clone(), Cause::TakenBack)));
    if !causes.is_empty() {
        merge.files.insert(NOTE.into(), conflicts::note(main, &causes));
    }

    let now = |path: &PathBuf| -> Option<Content> {
        match by_task.get(path).or_else(|| set_aside.get(path)) {
            Some(edit) => edit.new.clone(),
            None => by_user.get(path)?.old.clone(),
        }
    };
    let paths = [by_task, by_user, set_aside].into_iter().flat_map(Edits::keys).chain(merge.files.keys());
    let paths: BTreeSet<_> = paths.cloned().collect();
    let edits = paths.into_iter().map(|path| (Edit { old: now(&path), new: merge.files.remove(&path) }, path));
    Ok(edits.filter(|(edit, _)| edit.old != edit.new).map(|(edit, path)| (path, edit)).collect())
}
