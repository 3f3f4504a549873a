//! Makes a task's tree from the user's, as that is now.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Context;
use sayso_checkpoints::{Checkpoints, Fork, shown};

use crate::included::Included;
use crate::index::Index;
use crate::large::{self, Large};
use crate::record::{Folder, Record};
use crate::repository::Repository;
use crate::{Error, Result, Tree, Trees, ports, remove_folder, submodules};

const MAX_ID_CHARACTERS: usize = 40;

impl Trees {
    pub fn create(&self, name: &str) -> Result<Tree> {
        let (repository, commit) = self.starting_point()?;
        self.clear_unfinished();
        let all = Folder::lock_all(&self.data)?;
        let folder = Folder::create(&self.data, numbered(&slug(name)))?;
        let _lock = folder.lock()?;
        let mut record = Record { name: name.to_owned(), project: self.layout().top.clone(), ..Record::default() };
        let made = self.reserve(all, &folder, &mut record, &repository, commit);
        match made.and_then(|()| self.make(&folder, &mut record, &repository, |_| Ok(()))) {
            Ok(()) => Ok(self.tree(folder, &record)),
            Err(error) => {
                let _ = folder.take_down(&record).and_then(|_| Ok(remove_folder(folder.path())?));
                Err(error)
            }
        }
    }

    pub(crate) fn starting_point(&self) -> Result<(Repository, String)> {
        let repository = Repository::at(&self.layout().top)?.ok_or(Error::NoRepository)?;
        if !repository.can_merge()? {
            return Err(Error::OldGit);
        }
        let commit = repository.head()?.ok_or(Error::NoCommit)?;
        Ok((repository, commit))
    }

    /// Gives it ports and a branch, and then lets go of the lock on all tasks.
    pub(crate) fn reserve(
        &self,
        _all: File,
        folder: &Folder,
        record: &mut Record,
        repository: &Repository,
        commit: String,
    ) -> Result<()> {
        let has_ports = |(other, record): &&(Folder, Record)| record.is_in_use || other.try_lock().is_none();
        let others = Folder::all(&self.data).filter(|other| other.id() != folder.id());
        let others: Vec<_> = others.filter_map(|other| other.read().ok().map(|record| (other, record))).collect();
        record.port = ports::free(&others.iter().filter(has_ports).map(|(_, other)| other.port).collect::<Vec<_>>())?;
        // A task that has been put away keeps the name, or it would take the new branch for its own.
        let siblings = others.iter().filter(|(_, other)| other.project == record.project);
        let taken: Vec<_> = siblings.map(|(_, other)| other.branch.as_str()).collect();
        record.branch = repository.free_branch(numbered(&slug(&record.name)), &taken)?;
        (record.commits, record.tip, record.proposed) = (vec![(PathBuf::new(), commit.clone())], commit, None);
        // On record before it exists, so that whatever is left of a start that is cut short can be found.
        folder.write(record)?;
        Ok(repository.set_branch(&record.branch, None, &record.tip).context("cannot create the task's branch")?)
    }

    /// `then` may add to the tree before it counts as made.
    pub(crate) fn make(
        &self,
        folder: &Folder,
        record: &mut Record,
        repository: &Repository,
        then: impl FnOnce(&Checkpoints) -> Result<()>,
    ) -> Result<()> {
        let (main, top) = (&self.layout().top, folder.top(record));
        let included = Included::read(main)?;
        // Half of a landing is no state to begin from.
        self.main.recover()?;
        let mut fork = self.main.fork(&top)?;
        let inventory = self.main.inventory();

        let submodules: Vec<_> =
            submodules::of(repository)?.into_iter().filter(|it| top.join(&it.path).is_dir()).collect();
        record.commits.extend(submodules.iter().map(|it| (it.path.clone(), it.commit.clone())));
        let mut adopt = |within: &Path, repository: &Repository, git_folder: PathBuf| {
            let is_own = |path: &&PathBuf| record.repository_of(path).is_some_and(|(top, _)| top == within);
            adopt(&mut fork, [&top, within, &git_folder], repository, inventory.large.keys().filter(is_own))
        };
        adopt(Path::new(""), repository, repository.add_worktree(folder.id(), &top, &record.branch)?)?;
        for it in &submodules {
            adopt(&it.path, &it.repository, it.set_up(&folder.file(submodules::FOLDER), &top.join(&it.path))?)?;
        }
        if let Some(included) = included {
            included.copy([main, &top], inventory.ignored.keys(), &self.data.canonicalize()?)?;
        }

        let own = fork.finish(&self.data)?;
        record.large = Large::note(own.inventory(), inventory);
        let made = top.join(".git").metadata()?.modified()?;
        then(&own)?;
        // After a restore, the files that the task wrote before are as old as they were.
        (record.is_in_use, record.is_landed, record.made) = (true, false, record.made.or(Some(made)));
        folder.write(record)
    }

    /// What is left of trees that were being made when their process died. No agent has been in them.
    fn clear_unfinished(&self) {
        let unfinished = |folder: &Folder| folder.read().ok().filter(|record| folder.state(record).is_none());
        for folder in Folder::all(&self.data).filter(|folder| unfinished(folder).is_some()) {
            if let Some(_lock) = folder.try_lock()
                && let Some(record) = unfinished(&folder).filter(|record| record.made.is_none())
            {
                let _ = folder.take_down(&record).and_then(|_| Ok(remove_folder(folder.path())?));
            }
        }
    }
}

/// Gives the copy of the repository that lies `within` the tree its large files, and its index.
fn adopt<'a>(
    fork: &mut Fork,
    [top, within, git_folder]: [&Path; 3],
    repository: &Repository,
    large: impl Iterator<Item = &'a PathBuf>,
) -> anyhow::Result<()> {
    let index = Index::read(&repository.layout)?;
    for path in large {
        let copied = large::copy(repository, index.as_ref(), &top.join(within), path.strip_prefix(within)?);
        let copied = copied.with_context(|| format!("cannot copy {}", shown(path)))?;
        fork.copied.extend(copied.map(|copied| (path.into(), copied)));
    }
    let copied = |path: &Path| fork.copied.get(within.join(path).as_os_str()).copied();
    index.map_or(Ok(()), |index| index.write(git_folder, copied))
}

/// Fit for a folder, a branch and a shell.
fn slug(name: &str) -> String {
    let name: String = name.to_lowercase().chars().take(MAX_ID_CHARACTERS).collect();
    let words: Vec<_> = name.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "task".to_owned() } else { words.join("-") }
}

pub fn numbered(name: &str) -> impl Iterator<Item = String> + use<> {
    let name = name.to_owned();
    (1..u32::MAX).map(move |number| if number == 1 { name.clone() } else { format!("{name}-{number}") })
}
