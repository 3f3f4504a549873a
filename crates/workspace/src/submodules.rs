//! Gives a task's tree the submodules that the user has checked out. Nothing is fetched, and no update command runs.
//!
//! Each is a repository of its own, which reads the user's objects. Were it a worktree of the user's,
//! `git submodule update` would point the user's submodule at the task's folder.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use sayso_checkpoints::git::{line, output};
use sayso_checkpoints::{fields, inside, is_inside, path_of};

use crate::included::copy_all;
use crate::record::Record;
use crate::repository::{Repository, write_path};
use crate::{Error, names, remove_folder};

/// In the task's own folder.
pub const FOLDER: &str = "modules";
const SHARED: [&str; 7] = ["config", "refs", "packed-refs", "reftable", "shallow", "info/exclude", "info/attributes"];

pub struct Submodule {
    /// From the project's top.
    pub path: PathBuf,
    pub repository: Repository,
    pub commit: String,
}

/// With those that they hold in turn.
pub fn of(project: &Repository) -> Result<Vec<Submodule>> {
    let mut found = Vec::new();
    for path in named_in(project) {
        let Some(repository) = Repository::at(&project.layout.top.join(&path))? else { continue };
        let Some(commit) = repository.head()? else { continue };
        let inner = of(&repository)?.into_iter().map(|it| Submodule { path: path.join(&it.path), ..it });
        found.extend(inner.chain([Submodule { path: path.clone(), repository, commit }]));
    }
    Ok(found)
}

fn named_in(project: &Repository) -> std::collections::BTreeSet<PathBuf> {
    let layout = &project.layout;
    let file = layout.top.join(".gitmodules");
    let list = || {
        let mut command = project.git.command(&["config", "--no-includes", "-z", "--file"]);
        output(command.arg(&file).args(["--get-regexp", r"^submodule\..*\.path$"]), |_| Ok(())).ok()
    };
    let listed = file.is_file().then(list).flatten().unwrap_or_default();
    let paths = fields(&listed).filter_map(|field| field.splitn(2, |byte| *byte == b'\n').nth(1)).map(path_of);
    let is_sound = |path: &&Path| path.file_name().is_some() && is_inside(&layout.top, &path.join("file"));
    paths.filter(is_sound).map(Path::to_owned).collect()
}

impl Submodule {
    /// Makes the copy of its files at `top` a repository, in a new folder in `modules`. Returns that.
    pub fn set_up(&self, modules: &Path, top: &Path) -> Result<PathBuf> {
        fs::create_dir_all(modules)?;
        let own = tempfile::Builder::new().prefix("module-").tempdir_in(modules)?.keep();
        let common = self.repository.layout.common.canonicalize()?;
        copy_all(&common, &own, &SHARED)?;
        fs::create_dir_all(own.join("objects/info"))?;
        write_path(&own.join("objects/info/alternates"), "", &common.join("objects"))?;
        if common.join("lfs").is_dir() {
            std::os::unix::fs::symlink(common.join("lfs"), own.join("lfs"))?;
        }
        self.repository.detach_settings(&own.join("config"))?;
        self.repository.furnish(&own, top, &self.commit)?;
        Ok(own)
    }
}

/// One that has objects of its own may hold the task's commits, and stays.
pub fn remove_unused(modules: &Path) -> Result<()> {
    let has_objects =
        |own: &Path| inside(&own.join("objects")).any(|it| !it.ends_with("info") && inside(&it).count() > 0);
    inside(modules).filter(|own| !has_objects(own)).try_for_each(|own| remove_folder(&own))
}

/// The submodules that are checked out in a task's tree and not in the user's, as after an agent's
/// `git submodule update --init`. Their files are not the task's work.
#[derive(Default)]
pub struct Unshared {
    /// As the user's commit has them.
    untouched: Vec<PathBuf>,
    /// Added, edited or moved to another commit. There is nowhere to land that.
    changed: Vec<PathBuf>,
}

impl Unshared {
    pub fn find(task: &Path, main: &Path, record: &Record) -> Result<Self> {
        let (Some(project), mut found) = (Repository::at(task)?, Self::default()) else { return Ok(Self::default()) };
        let all = of(&project)?;
        for it in all.iter().filter(|it| !main.join(&it.path).join(".git").exists()) {
            let above = all.iter().filter(|other| other.path != it.path && it.path.starts_with(&other.path));
            let (repository, commit, within) = match above.max_by_key(|other| other.path.as_os_str().len()) {
                Some(parent) => (&parent.repository, &*parent.commit, it.path.strip_prefix(&parent.path)?),
                None => (&project, record.commit(), &*it.path),
            };
            let mut listing = repository.git.command(&["--literal-pathspecs", "ls-tree", commit, "--"]);
            let is_untouched = line(listing.arg(within))?.contains(&it.commit) && it.repository.is_clean()?;
            if is_untouched { &mut found.untouched } else { &mut found.changed }.push(it.path.clone());
        }
        Ok(found)
    }

    pub fn is_work(&self, path: &Path) -> bool {
        let is_in = |submodules: &[PathBuf]| submodules.iter().any(|it| path.starts_with(it));
        !is_in(&self.untouched) || is_in(&self.changed)
    }

    pub fn ensure_unchanged(&self) -> Result<(), Error> {
        if self.changed.is_empty() { Ok(()) } else { Err(Error::MissingSubmodule(names(&self.changed))) }
    }
}
