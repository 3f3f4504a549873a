//! Walks the places and settles who has which name.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use sayso_core::specialist::{Origin, Specialist, built_in};
use walkdir::WalkDir;

use super::formats::{Format, SKILL_FILE};
use super::places::{Place, Places};

pub(super) const MOST_SPECIALISTS: usize = 1000;
const MOST_ENTRIES: usize = 10_000;
const DEEPEST: usize = 6;
const MOST_PROBLEMS: usize = 50;

#[derive(Debug, Clone, Default)]
pub struct Loaded {
    pub specialists: Vec<Specialist>,
    /// For the user: each names a file, what is wrong with it and what to do.
    pub problems: Vec<String>,
    /// Every file and folder that was looked at or for. While none of them changes, nor does the roster.
    pub sources: Vec<PathBuf>,
}

pub(super) fn gather(places: &Places) -> Loaded {
    let sources = places.0.iter().map(|place| place.path.clone()).collect();
    let mut loaded = Loaded { specialists: built_in(), problems: Vec::new(), sources };
    let mut seen = HashSet::new();
    for place in places.0.iter().filter(|place| place.path.symlink_metadata().is_ok()) {
        loaded.walk(place, &mut seen);
    }
    if loaded.problems.len() > MOST_PROBLEMS {
        let more = loaded.problems.drain(MOST_PROBLEMS..).count();
        loaded.problems.push(format!("{more} more specialist files have problems"));
    }
    loaded
}

impl Loaded {
    /// `seen` holds real paths, so that a file that is linked from two tools' folders is read once.
    fn walk(&mut self, place: &Place, seen: &mut HashSet<PathBuf>) {
        // Not sorted by the walk itself, which would list a folder before it is known to be inside the project.
        let mut walk = WalkDir::new(&place.path).follow_links(true).max_depth(DEEPEST).into_iter();
        let mut files = Vec::new();
        for count in 0.. {
            let entry = match walk.next() {
                None => break,
                Some(_) if count == MOST_ENTRIES => {
                    self.complain(
                        &place.path,
                        format!("it holds over {MOST_ENTRIES} files, so the rest were left out"),
                    );
                    break;
                }
                Some(Ok(entry)) => entry,
                Some(Err(error)) => {
                    let cause = error.io_error().map_or("it is a loop of links".into(), ToString::to_string);
                    self.complain(error.path().unwrap_or(&place.path), format!("skipped: {cause}"));
                    continue;
                }
            };
            let (is_folder, is_top) = (entry.path().is_dir(), entry.depth() == 0);
            let is_hidden = !is_top && entry.file_name().as_encoded_bytes().starts_with(b".");
            let skill = Some(entry.path().join(SKILL_FILE)).filter(|file| is_folder && file.exists());
            self.sources.extend(skill.iter().cloned().chain([entry.path().to_owned()]));
            let is_wanted = !is_hidden && self.admits(place, entry.path());
            // The rest of a skill's folder is that skill's own material.
            if is_folder && (!is_wanted || skill.is_some()) {
                walk.skip_current_dir();
            }
            if is_wanted {
                files.extend(skill.filter(|file| self.admits(place, file)).or((!is_folder).then(|| entry.into_path())));
            }
        }
        files.sort();
        for path in files {
            let Some(format) = Format::of(&path, place.holds) else { continue };
            if self.specialists.len() >= MOST_SPECIALISTS {
                return self.complain(
                    &path,
                    format!("there are {MOST_SPECIALISTS} already, so it and the rest were left out"),
                );
            }
            if path.canonicalize().is_ok_and(|real| seen.insert(real)) {
                match format.read(&path, place) {
                    Ok(found) => found.into_iter().for_each(|one| self.add(one, &path, place)),
                    Err(error) => self.complain(&path, format!("skipped: {error:#}")),
                }
            }
        }
    }

    fn admits(&mut self, place: &Place, path: &Path) -> bool {
        let is_inside = |project| path.canonicalize().is_ok_and(|real| real.starts_with(project));
        let admitted = place.project.as_ref().is_none_or(is_inside);
        if !admitted {
            self.complain(
                path,
                "skipped: it leads out of the project. Link it from sayso's specialists folder instead",
            );
        }
        admitted
    }

    fn add(&mut self, found: anyhow::Result<Specialist>, path: &Path, place: &Place) {
        let mut new = match found {
            Ok(new) => Specialist { path: Some(path.to_owned()), ..new },
            Err(error) => return self.complain(path, format!("skipped: {error:#}")),
        };
        let holder = |roster: &[Specialist], new: &Specialist| {
            roster.iter().position(|old| old.kind == new.kind && old.name.eq_ignore_ascii_case(&new.name))
        };
        let is_trusted = |index: usize| self.specialists[index].origin != Origin::Project;
        if new.origin == Origin::Project && holder(&self.specialists, &new).is_some_and(is_trusted) {
            let name = std::mem::take(&mut new.name);
            new.name = format!("project-{name}");
            self.complain(path, format!("the name {name} is taken, so this project's is called {}", new.name));
        }
        match holder(&self.specialists, &new) {
            Some(old) if self.specialists[old].origin == Origin::BuiltIn => self.specialists[old] = new,
            // The same specialist is often kept for several tools, which is no mistake.
            Some(old) if self.specialists[old].path.as_ref().is_some_and(|old| old.starts_with(&place.path)) => {
                self.complain(path, format!("skipped a second {}. Give it another name", new.name));
            }
            Some(_) => {}
            None if self.specialists.len() < MOST_SPECIALISTS => self.specialists.push(new),
            None => self.complain(path, format!("skipped {}: there are {MOST_SPECIALISTS} already", new.name)),
        }
    }

    fn complain(&mut self, path: &Path, problem: impl Display) {
        self.problems.push(format!("{}: {problem}", path.display()).replace(char::is_control, " "));
    }
}
