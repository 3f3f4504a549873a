//! Applies a patch that an agent wrote.

use std::collections::BTreeSet;
use std::fmt;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::git::{Git, output};
use super::{fields, is_inside, path_of};

/// Outranks the project's `.gitattributes`, so that files are patched as the bytes that they are.
const AS_THEY_ARE: &str = "* -text -eol -filter -ident -working-tree-encoding\n";
const WITH_CRLF: &str = "* text eol=crlf -filter -ident -working-tree-encoding\n";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PatchError {
    Empty,
    Forbidden(PathBuf),
    DoesNotApply(String),
}

/// All or nothing. Paths are from `directory`, and none may leave it, enter `.git` or be reached through a link.
/// Returns those that changed.
pub fn apply_patch(directory: &Path, patch: &str) -> Result<Vec<PathBuf>, PatchError> {
    let marks = ["@@ ", "diff --git "];
    if !patch.lines().any(|line| marks.iter().any(|mark| line.starts_with(mark))) {
        return Err(PatchError::Empty);
    }
    let names = header_names(patch);
    if let Some(absolute) = names.iter().find(|name| name.starts_with('/')) {
        return Err(PatchError::Forbidden(absolute.into()));
    }
    let is_prefixed = names.iter().all(|name| name.starts_with("a/") || name.starts_with("b/"));
    let scratch = tempfile::tempdir().map_err(anyhow::Error::from)?;
    let git = Git::at(scratch.path().to_owned())?;
    git.create()?;
    let patch = if patch.ends_with('\n') { patch.to_owned() } else { format!("{patch}\n") };
    let applier = Applier { git, directory, patch, strip: if is_prefixed { "-p1" } else { "-p0" } };
    // Models miscount lines, and git would take the end of a hunk that is longer than it says for a comment.
    applier.apply("--recount").or_else(|error| match error {
        PatchError::DoesNotApply(_) if !overruns_a_hunk(&applier.patch) => applier.apply("--no-recount"),
        refused => Err(refused),
    })
}

/// Whether a line is added or removed beyond the end that its hunk's header gives.
fn overruns_a_hunk(patch: &str) -> bool {
    let length = |range: &str| range.split_once(',').map_or(1, |(_, length)| length.parse().unwrap_or(0));
    let lines: Vec<_> = patch.lines().collect();
    let mut left: Option<(i64, i64)> = None;
    for (index, line) in lines.iter().enumerate() {
        let opens_file = matches!(&lines[index..], [old, new, hunk, ..]
            if old.starts_with("--- ") && new.starts_with("+++ ") && hunk.starts_with("@@"));
        if let Some(header) = line.strip_prefix("@@ ") {
            let mut lengths = header.split(' ').map(length);
            left = lengths.next().zip(lengths.next());
        } else if opens_file || line.starts_with("diff --git ") {
            left = None;
        } else if let Some((old, new)) = &mut left {
            match line.chars().next() {
                Some('-') if *old <= 0 => return true,
                Some('+') if *new <= 0 => return true,
                Some('-') => *old -= 1,
                Some('+') => *new -= 1,
                Some('\\') => {}
                _ => (*old, *new) = (*old - 1, *new - 1),
            }
        }
    }
    false
}

/// The names in each pair of `---` and `+++` lines.
fn header_names(patch: &str) -> Vec<&str> {
    let lines: Vec<_> = patch.lines().collect();
    let headers = lines.windows(3).filter(|lines| lines[2].starts_with("@@"));
    let names = headers.filter_map(|lines| Some([lines[0].strip_prefix("--- ")?, lines[1].strip_prefix("+++ ")?]));
    names.flatten().map(|name| name.trim_start_matches('"')).filter(|name| !name.starts_with("/dev/null")).collect()
}

struct Applier<'a> {
    git: Git,
    directory: &'a Path,
    patch: String,
    strip: &'static str,
}

/// A file's content and permissions, if it exists.
type Original = Option<(Vec<u8>, Permissions)>;

impl Applier<'_> {
    fn apply(&self, counting: &str) -> Result<Vec<PathBuf>, PatchError> {
        // git lists only the new name of a renamed file, so the old one comes from the reversed patch.
        let listed =
            [self.run(&[counting, "--numstat", "-z"])?, self.run(&[counting, "--numstat", "-z", "-R"])?].concat();
        let names = fields(&listed).filter_map(|field| field.splitn(3, |byte| *byte == b'\t').nth(2));
        let paths: BTreeSet<_> = names.map(path_of).collect();
        let is_forbidden = |path: &&&Path| !is_inside(self.directory, path) || self.directory.join(path).is_symlink();
        if let Some(path) = paths.iter().find(is_forbidden) {
            return Err(PatchError::Forbidden(path.into()));
        }
        let read = |file: &Path| {
            let permissions = file.metadata().ok().filter(fs::Metadata::is_file)?.permissions();
            Some((fs::read(file).ok()?, permissions))
        };
        let files = paths.iter().map(|path| self.directory.join(path));
        let originals: Vec<(Original, PathBuf)> = files.map(|file| (read(&file), file)).collect();

        let mut contents = originals.iter().filter_map(|(original, _)| original.as_ref()).peekable();
        let needs_crlf =
            contents.peek().is_some() && contents.all(|(content, _)| is_crlf(content)) && !self.patch.contains('\r');
        let attributes = if needs_crlf { WITH_CRLF } else { AS_THEY_ARE };
        fs::write(self.git.folder.join("info/attributes"), attributes).map_err(anyhow::Error::from)?;
        self.run(&[counting, "--check"])?;
        let absent: Vec<_> = originals.iter().map(|(_, file)| file).filter(|file| !file.exists()).collect();
        let applied = self.run(&[counting]);
        // git checks everything before it writes, but a write can still fail half way.
        if applied.is_err() {
            absent.into_iter().for_each(|file| _ = fs::remove_file(file));
        }
        for (original, file) in &originals {
            let Some((content, permissions)) = original else { continue };
            if applied.is_err() && fs::read(file).ok().as_ref() != Some(content) {
                let _ = file.parent().map(fs::create_dir_all);
                let _ = fs::write(file, content);
            }
            // git makes a private file readable to all.
            let is_alike = |now: fs::Metadata| (now.permissions().mode() ^ permissions.mode()) & 0o100 == 0;
            if applied.is_err() || file.metadata().is_ok_and(|now| now.is_file() && is_alike(now)) {
                let _ = fs::set_permissions(file, permissions.clone());
            }
        }
        applied?;
        Ok(paths.into_iter().map(Path::to_owned).collect())
    }

    fn run(&self, options: &[&str]) -> anyhow::Result<Vec<u8>> {
        let guards = ["-c", "core.protectNTFS=true", "-c", "core.protectHFS=true"];
        let mut command = self.git.command_in(self.directory, &guards);
        command.args(["apply", "--whitespace=nowarn", self.strip]).args(options);
        output(&mut command, |input| input.write_all(self.patch.as_bytes()))
    }
}

/// Whether there are lines, and all end in CRLF.
fn is_crlf(content: &[u8]) -> bool {
    let mut lines = content.split_inclusive(|byte| *byte == b'\n').filter(|line| line.ends_with(b"\n")).peekable();
    lines.peek().is_some() && lines.all(|line| line.ends_with(b"\r\n"))
}

impl From<anyhow::Error> for PatchError {
    fn from(error: anyhow::Error) -> Self {
        Self::DoesNotApply(format!("{error:#}"))
    }
}

impl fmt::Display for PatchError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => write!(formatter, "the patch changes nothing"),
            Self::Forbidden(path) => write!(formatter, "the patch may not change {}", path.display()),
            Self::DoesNotApply(why) => write!(formatter, "the patch does not apply: {why}"),
        }
    }
}

impl std::error::Error for PatchError {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hunk_longer_than_it_says_is_applied_whole_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let patch = "--- /dev/null\n+++ b/run.sh\n@@ -0,0 +1,2 @@\n+1\n+2\n+3\n\n\
                     --- /dev/null\n+++ b/other\n@@ -0,0 +1 @@\n+x\n";
        let applied = apply_patch(folder.path(), patch);
        let written = fs::read_to_string(folder.path().join("run.sh")).ok();
        assert_eq!(written.as_deref(), applied.is_ok().then_some("1\n2\n3\n"));
    }
}
