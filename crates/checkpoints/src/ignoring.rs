//! Which paths git would ignore. git itself reads the patterns, since no copy of its rules would agree with it.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::hash::{Hash, Hasher};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::git::{Git, output};
use crate::survey::{GitStatus, stamp};
use crate::{Layout, fields, folders_above, inside, layout, map_in_parallel, path_of};

const SETTING: [&str; 3] = ["--path", "-z", "core.excludesFile"];
/// Otherwise git would fill in the folders that a sparse index leaves out, from objects that it does not have.
const SPARSE: &str = "[core]\nsparseCheckout = true\nsparseCheckoutCone = true\n[index]\nsparse = true\n";

/// git tries each pattern on each path, on one core.
const PATHS_PER_PROCESS: usize = 10_000;

#[derive(Clone, Default)]
pub struct Ignoring {
    /// The user's list, and the repository's settings as they were when it was looked for.
    users_file: Option<(PathBuf, String)>,
    /// The patterns from outside the tree: the user's, then the repository's.
    patterns: Option<String>,
    index_stamp: Option<u64>,
    /// Files that are tracked although a pattern matches them, and the folders that lead to them.
    forced: BTreeSet<PathBuf>,
}

impl Ignoring {
    pub fn refresh(&mut self, git: &Git, layout: &Layout) -> Result<()> {
        let settings = layout.shared("config").unwrap_or_default();
        self.users_file.take_if(|(_, then)| *then != settings);
        let (users_file, _) = self.users_file.get_or_insert_with(|| {
            (own_file(git, layout, &settings).or_else(|| users_file(git)).unwrap_or_default(), settings)
        });
        let patterns =
            [layout::read(users_file), layout.shared("info/exclude")].map(Option::unwrap_or_default).join("\n");
        let exclude = git.folder.join("info/exclude");
        if fs::read(&exclude).ok().as_deref() != Some(patterns.as_bytes()) {
            fs::write(exclude, &patterns)?;
        }
        let index_stamp = index_stamp(layout);
        if self.patterns.as_ref() != Some(&patterns) || self.index_stamp != index_stamp {
            (self.patterns, self.index_stamp) = (Some(patterns), index_stamp);
            self.find_forced(layout);
        }
        Ok(())
    }

    /// For a copy of the tree and its index, which saves reading that again.
    pub fn for_copy(self, layout: &Layout) -> Self {
        Self { index_stamp: index_stamp(layout), ..self }
    }

    /// For when a `.gitignore` has changed, too.
    pub fn find_forced(&mut self, layout: &Layout) {
        let patterns = self.patterns.as_deref().unwrap_or_default();
        self.forced = self.index_stamp.and_then(|_| forced(layout, patterns).ok()).unwrap_or_default();
    }

    /// Adds all that decides what is ignored, apart from the `.gitignore` files.
    pub fn describe(&self, hasher: &mut impl Hasher) {
        (&self.patterns, &self.forced).hash(hasher);
    }

    /// What git makes of each path, in order.
    pub fn judge(&self, git: &Git, top: &Path, paths: &[PathBuf]) -> Result<Vec<GitStatus>> {
        let batches: Vec<_> = paths.chunks(PATHS_PER_PROCESS).collect();
        let judged = map_in_parallel(&batches, 1, |paths| self.ask(git, top, paths));
        Ok(judged.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    fn ask(&self, git: &Git, top: &Path, paths: &[PathBuf]) -> Result<Vec<GitStatus>> {
        let folders: HashSet<_> = paths.iter().filter_map(|path| folders_above(path).next()).collect();
        let mut command = git.command_in(top, &["check-ignore", "--no-index", "--stdin", "-z"]);
        // The dot keeps a name that begins with a colon from being read as an option.
        let ignored = output(&mut command, |input| {
            let mut asked = paths.iter().map(PathBuf::as_path).chain(folders);
            asked.try_for_each(|path| input.write_all(&[b"./", path.as_os_str().as_bytes(), b"\0"].concat()))
        })?;
        let ignored: HashSet<_> = fields(&ignored).map(|it| path_of(it.strip_prefix(b"./").unwrap_or(it))).collect();
        let git_status = |path: &PathBuf| match () {
            () if !ignored.contains(path.as_path()) || self.forced.contains(path) => GitStatus::Plain,
            () if path.parent().is_some_and(|folder| ignored.contains(folder)) => GitStatus::InIgnoredFolder,
            () => GitStatus::Ignored,
        };
        Ok(paths.iter().map(git_status).collect())
    }
}

fn index_stamp(layout: &Layout) -> Option<u64> {
    layout.index().metadata().ok().filter(|index| index.is_file()).map(|index| stamp(&index))
}

/// The list that the repository's settings name. git only reads them as a text.
fn own_file(git: &Git, layout: &Layout, settings: &str) -> Option<PathBuf> {
    settings.to_ascii_lowercase().contains("excludesfile").then_some(())?;
    let mut command = git.command(&["config", "--no-includes", "--file", "-"]);
    command.args(SETTING).envs(std::env::var_os("HOME").map(|home| ("HOME", home)));
    let named = output(&mut command, |input| input.write_all(settings.as_bytes())).ok()?;
    fields(&named).next().map(|path| layout.top.join(path_of(path)))
}

fn users_file(git: &Git) -> Option<PathBuf> {
    let mut command = git.command(&["config", "--global", "--includes"]);
    let places = ["HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"];
    command.args(SETTING).envs(places.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
    let named = output(&mut command, |_| Ok(())).unwrap_or_default();
    let usual = || {
        let config = std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
        Some(config.or_else(|| Some(std::env::home_dir()?.join(".config")))?.join("git/ignore"))
    };
    fields(&named).next().map(|path| path_of(path).to_owned()).or_else(usual)
}

/// The user's index is only read, from an empty repository that is set up to understand its form.
fn forced(layout: &Layout, patterns: &str) -> Result<BTreeSet<PathBuf>> {
    let cone = layout.sparse_patterns();
    let (_scratch, git) = layout.stand_in(if cone.is_some() { SPARSE } else { "" })?;
    fs::write(git.folder.join("info/exclude"), patterns)?;
    let mut arguments = vec!["ls-files", "--cached", "--ignored", "--exclude-standard", "-z"];
    if let Some(cone) = cone {
        fs::write(git.folder.join("info/sparse-checkout"), cone)?;
        arguments.push("--sparse");
    }
    // Copied, since git touches the shared half of a split index as it reads it.
    for file in inside(layout.index().parent().unwrap_or(&layout.top)).filter(|file| file.is_file()) {
        if let Some(name) = file.file_name().filter(|name| name.as_bytes().starts_with(b"sharedindex.")) {
            fs::copy(&file, git.folder.join(name))?;
        }
    }
    let listed = output(git.command_in(&layout.top, &arguments).env("GIT_INDEX_FILE", layout.index()), |_| Ok(()))?;
    Ok(fields(&listed).map(path_of).flat_map(|path| folders_above(path).chain([path])).map(Path::to_owned).collect())
}
