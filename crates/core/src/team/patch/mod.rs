//! A unified diff, read as models write it and written out in one strict form.
//!
//! git is given only what is written here, so it cannot touch a file other than those that were judged.

mod name;
mod read;

use std::fmt;
use std::path::Path;

use name::quoted;
pub(super) use read::{is_of_diff, opens_diff};

use super::Setback;
use crate::agent::{ChangeKind, FileChange};

const NO_FILE: &str = "/dev/null";

/// It changes at least one file. No path leaves the project or enters `.git`, and no link is made.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Patch(Vec<File>);

#[derive(Debug, Clone, Default, PartialEq, Eq)]
struct File {
    /// `None` for a new file.
    old: Option<String>,
    /// `None` for one that is deleted.
    new: Option<String>,
    /// `None` leaves the mode as it is.
    is_executable: Option<bool>,
    hunks: Vec<Hunk>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Hunk {
    /// Its first line in the old file and in the new.
    starts: [u32; 2],
    /// Each with its mark and its line break.
    lines: Vec<String>,
}

impl Patch {
    /// The lengths that hunks claim are not believed: their lines are counted.
    pub fn parse(text: &str) -> Result<Self, Setback> {
        let files = read::files(text)?;
        if files.is_empty() { Err(Setback::EmptyDiff) } else { Ok(Self(files)) }
    }

    /// From the project's directory, sorted. A renamed file has two.
    pub fn paths(&self) -> Vec<&str> {
        let mut paths: Vec<_> = self.0.iter().flat_map(File::names).collect();
        paths.sort_unstable();
        paths.dedup();
        paths
    }

    pub fn changes(&self, project: &Path) -> Vec<FileChange> {
        let change = |file: &File| {
            let kind = match (&file.old, &file.new) {
                (None, _) => ChangeKind::Create,
                (_, None) => ChangeKind::Delete,
                (Some(old), Some(new)) if old == new => ChangeKind::Modify,
                (_, Some(new)) => ChangeKind::Move { to: project.join(new) },
            };
            Some(FileChange { path: project.join(file.names().next()?), kind, diff: file.to_string() })
        };
        self.0.iter().filter_map(change).collect()
    }

    /// The same changes, without the empty lines that end a hunk. In one that is miscounted, they may only have set the
    /// next header apart.
    pub fn without_closing_blanks(mut self) -> Self {
        for hunk in self.0.iter_mut().flat_map(|file| &mut file.hunks) {
            while hunk.lines.pop_if(|line| matches!(line.as_str(), " \n" | " \r\n")).is_some() {}
        }
        self
    }

    /// The lines that it adds to the file at this path.
    pub fn added_to(&self, path: &str) -> String {
        let hunks = self.0.iter().filter(|file| file.new.as_deref() == Some(path)).flat_map(|file| &file.hunks);
        hunks.flat_map(|hunk| &hunk.lines).filter_map(|line| line.strip_prefix('+')).collect()
    }
}

impl File {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.old.iter().chain(&self.new).map(String::as_str)
    }

    fn renaming(&self) -> Option<(&str, &str)> {
        self.old.as_deref().zip(self.new.as_deref()).filter(|(old, new)| old != new)
    }

    fn write_git_header(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (first, last) = (self.names().next().unwrap_or_default(), self.names().last().unwrap_or_default());
        writeln!(out, "diff --git {} {}", quoted("a/", first), quoted("b/", last))?;
        let mode = |is_executable| if is_executable { "100755" } else { "100644" };
        match (&self.old, &self.new, self.is_executable) {
            (None, _, is_executable) => writeln!(out, "new file mode {}", mode(is_executable == Some(true)))?,
            (_, None, _) => writeln!(out, "deleted file mode {}", mode(false))?,
            (_, _, Some(is)) => writeln!(out, "old mode {}\nnew mode {}", mode(!is), mode(is))?,
            _ => {}
        }
        let Some((old, new)) = self.renaming() else { return Ok(()) };
        writeln!(out, "rename from {}\nrename to {}", quoted("", old), quoted("", new))
    }
}

impl Hunk {
    /// In the old file and in the new.
    fn lengths(&self) -> [usize; 2] {
        ['-', '+'].map(|mark| self.lines.iter().filter(|line| line.starts_with([mark, ' '])).count())
    }
}

impl fmt::Display for Patch {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|file| file.fmt(out))
    }
}

impl fmt::Display for File {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        // Without its own header, git also takes lines that are added to a file which is not there yet.
        if self.hunks.is_empty() || self.is_executable.is_some() || self.renaming().is_some() {
            self.write_git_header(out)?;
        }
        if self.hunks.is_empty() {
            // Or git would read the next file's names as this one's.
            return writeln!(out);
        }
        let side = |prefix, name: &Option<String>| name.as_ref().map_or(NO_FILE.to_owned(), |it| quoted(prefix, it));
        writeln!(out, "--- {}\n+++ {}", side("a/", &self.old), side("b/", &self.new))?;
        self.hunks.iter().try_for_each(|hunk| {
            let ([old_start, new_start], [old, new]) = (hunk.starts, hunk.lengths());
            write!(out, "@@ -{old_start},{old} +{new_start},{new} @@\n{}", hunk.lines.concat())
        })
    }
}
