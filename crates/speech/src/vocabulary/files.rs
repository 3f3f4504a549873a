//! A bounded look at a folder that is not trusted: no link is followed, and only regular files are opened.
//!
//! The `ignore` crate matches the patterns, but its walker is not used: it opens a `.gitignore` even if that is a
//! link or a FIFO, and it goes depth first, so a cap would cut off whole top-level folders.

use std::collections::VecDeque;
use std::fs::{self, OpenOptions};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::symbols;

const MAX_FILE_BYTES: u64 = 256 << 10;
const MAX_ENTRIES_PER_FOLDER: usize = 5_000;
/// Compiling patterns is the costly part of a walk.
const MAX_IGNORE_PATTERNS: usize = 10_000;
/// Other people's code, even where no `.gitignore` says so.
const SKIPPED_FOLDERS: [&str; 5] = ["node_modules", "__pycache__", "site-packages", "venv", "vendor"];

/// What is left to spend on a walk.
struct Budget {
    entries: usize,
    files: usize,
    bytes: u64,
    patterns: usize,
}

const REPOSITORY: Budget = Budget { entries: 50_000, files: 5_000, bytes: 24 << 20, patterns: MAX_IGNORE_PATTERNS };
const OTHER_FOLDER: Budget = Budget { entries: 5_000, files: 1_000, bytes: 6 << 20, patterns: MAX_IGNORE_PATTERNS };

#[derive(Default, Hash)]
pub struct Listing {
    /// Each path from the project's root, shallowest first, and whether it is a folder.
    pub entries: Vec<(String, bool)>,
    pub sources: Vec<Source>,
}

/// A file to read names from. Its size and time tell whether it has changed.
#[derive(Hash)]
pub struct Source {
    pub path: PathBuf,
    bytes: u64,
    modified: Option<SystemTime>,
}

pub fn list(project: &Path) -> Listing {
    let mut listing = Listing::default();
    let Ok(project) = project.canonicalize() else { return listing };
    let repository = sayso_repository::root(&project);
    let mut budget = if repository.is_some() { REPOSITORY } else { OTHER_FOLDER };
    // A home folder is no project, and on macOS looking into its folders raises privacy prompts.
    let descend = std::env::home_dir().and_then(|home| home.canonicalize().ok()).is_none_or(|home| home != project);

    let mut folders = VecDeque::from([(project.clone(), inherited_rules(&project, repository, &mut budget))]);
    while let Some((folder, mut rules)) = folders.pop_front().filter(|_| budget.entries > 0) {
        // Build tools mark their output folders with this file.
        if folder != project && folder.join("CACHEDIR.TAG").symlink_metadata().is_ok() {
            continue;
        }
        rules.extend(read_rules(&folder, ".gitignore", &mut budget));
        let Ok(entries) = fs::read_dir(&folder) else { continue };
        let mut entries: Vec<_> = entries.take(budget.entries.min(MAX_ENTRIES_PER_FOLDER)).flatten().collect();
        budget.entries -= entries.len();
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        for entry in entries {
            let (path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
            let Some(relative) = path.strip_prefix(&project).ok().and_then(Path::to_str) else { continue };
            let name = relative.rsplit('/').next().unwrap_or(relative);
            let hidden = name.starts_with('.') && name != ".github";
            if is_ignored(&rules, &path, kind.is_dir()) || kind.is_dir() && (hidden || SKIPPED_FOLDERS.contains(&name))
            {
                continue;
            }
            listing.entries.push((relative.to_owned(), kind.is_dir()));
            if kind.is_dir() && descend {
                folders.push_back((path, rules.clone()));
            } else if kind.is_file() && !hidden && budget.files > 0 && symbols::is_source(name) {
                let Ok(metadata) = entry.metadata() else { continue };
                let bytes = metadata.len().min(MAX_FILE_BYTES);
                if bytes <= budget.bytes {
                    budget.files -= 1;
                    budget.bytes -= bytes;
                    listing.sources.push(Source { path, bytes: metadata.len(), modified: metadata.modified().ok() });
                }
            }
        }
    }
    listing
}

/// The start of a regular file, as text.
pub fn read(path: &Path) -> Option<String> {
    if !path.symlink_metadata().ok()?.is_file() {
        return None;
    }
    let mut options = OpenOptions::new();
    options.read(true);
    // The file may have been swapped since the check.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NOFOLLOW | libc::O_NONBLOCK);
    let mut bytes = Vec::new();
    options.open(path).ok()?.take(MAX_FILE_BYTES).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// The rules that reach `project` from above it, weakest first.
fn inherited_rules(project: &Path, repository: Option<&Path>, budget: &mut Budget) -> Vec<Rc<Gitignore>> {
    let Some(repository) = repository else { return Vec::new() };
    let mut rules = vec![Rc::new(GitignoreBuilder::new(repository).build_global().0)];
    if is_real_folder(&repository.join(".git/info")) {
        rules.extend(read_rules(repository, ".git/info/exclude", budget));
    }
    let above: Vec<_> = project.ancestors().skip(1).take_while(|folder| folder.starts_with(repository)).collect();
    rules.extend(above.iter().rev().filter_map(|folder| read_rules(folder, ".gitignore", budget)));
    rules
}

/// Whether `path` is a folder that no link leads to.
pub fn is_real_folder(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| real == path && real.is_dir())
}

fn read_rules(folder: &Path, file: &str, budget: &mut Budget) -> Option<Rc<Gitignore>> {
    let text = read(&folder.join(file))?;
    let mut builder = GitignoreBuilder::new(folder);
    for line in text.trim_start_matches('\u{feff}').lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if budget.patterns == 0 {
            // Going on without the rules would index what they hide.
            budget.entries = 0;
            break;
        }
        budget.patterns -= 1;
        // Git also passes over a pattern that it cannot parse.
        let _ = builder.add_line(None, line);
    }
    builder.build().ok().map(Rc::new)
}

fn is_ignored(rules: &[Rc<Gitignore>], path: &Path, is_folder: bool) -> bool {
    let mut verdicts = rules.iter().rev().map(|rules| rules.matched(path, is_folder));
    verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
}
