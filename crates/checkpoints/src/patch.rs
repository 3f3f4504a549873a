//! Applies a patch that an agent wrote.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use sayso_core::team::{Patch, Setback};

use crate::git::{Git, output};
use crate::ignoring::Ignoring;
use crate::survey::{GitStatus, Kind};
use crate::{Checkpoints, is_inside};

/// Outranks the project's `.gitattributes`, so that files are patched as the bytes that they are.
const AS_THEY_ARE: &str = "* -text -eol -filter -ident -working-tree-encoding\n";
const WITH_CRLF: &str = "* text eol=crlf -filter -ident -working-tree-encoding\n";

/// A file's content and permissions, if it exists.
type Original = Option<(Vec<u8>, Permissions)>;

/// All or nothing. Paths are from `directory`, and none may be a link or be reached through one.
pub fn apply_patch(directory: &Path, patch: &Patch) -> Result<(), Setback> {
    let is_forbidden = |path: &&str| !is_inside(directory, Path::new(path)) || directory.join(path).is_symlink();
    match patch.paths().into_iter().find(is_forbidden) {
        Some(path) => Err(Setback::Forbidden(path.to_owned())),
        None => apply(directory, patch)
            .or_else(|error| apply(directory, &patch.clone().without_closing_blanks()).map_err(|_| error))
            .map_err(|error| Setback::DoesNotApply(format!("{error:#}"))),
    }
}

impl Checkpoints {
    /// Those of the patch's paths that no diff would show and undo might not restore: the ones that are too large, or
    /// that git ignores before it or after it.
    pub fn unkept(&self, directory: &Path, patch: &Patch) -> Result<Vec<String>> {
        let (names, top) = (patch.paths(), &self.layout.top);
        let within = directory.canonicalize()?.strip_prefix(top)?.to_owned();
        let paths: Vec<_> = names.iter().map(|name| within.join(name)).collect();
        let (survey, _) = self.take_surveyed()?;
        let before = self.known().ignoring.judge(&self.store.git, top, &paths)?;

        let (scratch, git) = Git::scratch()?;
        let rules = scratch.path().join("rules");
        fs::create_dir_all(rules.join(&within))?;
        for name in names.iter().filter(|name| Path::new(name).ends_with(".gitignore")) {
            let file = rules.join(&within).join(name);
            fs::create_dir_all(file.parent().unwrap_or(&rules))?;
            fs::write(file, patch.added_to(name))?;
        }
        let after = Ignoring::default().judge(&git, &rules, &paths)?;

        let is_kept = |at: usize| {
            let entry = survey.entry(&paths[at]);
            let is_held = entry.map_or_else(|| !top.join(&paths[at]).exists(), |entry| entry.kind == Kind::File);
            is_held && [before[at], after[at]] == [GitStatus::Plain; 2]
        };
        Ok((0..names.len()).filter(|at| !is_kept(*at)).map(|at| names[at].to_owned()).collect())
    }
}

fn apply(directory: &Path, patch: &Patch) -> Result<()> {
    let ((_scratch, git), text) = (Git::scratch()?, patch.to_string());
    let run = |options: &[&str]| {
        let mut command = git.command_in(directory, &["-c", "core.protectNTFS=true", "-c", "core.protectHFS=true"]);
        command.args(["apply", "--whitespace=nowarn", "-p1"]).args(options);
        output(&mut command, |input| input.write_all(text.as_bytes())).map(drop)
    };
    let read = |file: &Path| {
        let permissions = file.metadata().ok().filter(fs::Metadata::is_file)?.permissions();
        Some((fs::read(file).ok()?, permissions))
    };
    let files = patch.paths().into_iter().map(|path| directory.join(path));
    let originals: Vec<(Original, PathBuf)> = files.map(|file| (read(&file), file)).collect();

    let mut contents = originals.iter().filter_map(|(original, _)| original.as_ref()).peekable();
    let needs_crlf = contents.peek().is_some() && contents.all(|(content, _)| is_crlf(content)) && !text.contains('\r');
    fs::write(git.folder.join("info/attributes"), if needs_crlf { WITH_CRLF } else { AS_THEY_ARE })?;
    run(&["--check"])?;
    let absent: Vec<_> = originals.iter().map(|(_, file)| file).filter(|file| !file.exists()).collect();
    let applied = run(&[]);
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
    applied
}

/// Whether there are lines, and all end in CRLF.
fn is_crlf(content: &[u8]) -> bool {
    let mut lines = content.split_inclusive(|byte| *byte == b'\n').filter(|line| line.ends_with(b"\n")).peekable();
    lines.peek().is_some() && lines.all(|line| line.ends_with(b"\r\n"))
}
