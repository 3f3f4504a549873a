//! Runs git on a repository of sayso's own, with nobody's settings.

use std::io::{self, BufWriter, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use crate::store::create_private_folder;

pub(crate) const CHECKPOINTS: &str = "refs/checkpoints";
/// The commit that an import must make, which nothing needs afterwards.
pub(crate) const LATEST: &str = "refs/latest";
const SETTINGS: &str = "[core]
compression = 1
quotePath = false
protectNTFS = false
protectHFS = false
logAllRefUpdates = false
[gc]
auto = 0
";

#[derive(Clone)]
pub struct Git {
    program: PathBuf,
    pub folder: PathBuf,
    /// Another repository's objects, as git is told of them.
    borrowed: Option<String>,
}

impl Git {
    pub fn at(folder: PathBuf) -> Result<Self> {
        let is_program =
            |file: &PathBuf| file.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0);
        let path = std::env::var_os("PATH").unwrap_or_default();
        // A relative entry would find a `git` that the project brought along.
        let folders = std::env::split_paths(&path).filter(|folder| folder.is_absolute());
        let program = folders.map(|folder| folder.join("git")).find(is_program);
        let program = program.context("git is not on PATH. Install it, then start sayso again")?;
        Ok(Self { program, folder, borrowed: None })
    }

    /// The same repository, able to read another's objects too. Nothing that it stores may rely on them.
    pub(crate) fn borrowing(&self, other: &Self) -> Self {
        Self { borrowed: Some(quoted(&other.folder.join("objects"))), ..self.clone() }
    }

    /// An empty repository, which goes with its folder.
    pub fn scratch() -> Result<(tempfile::TempDir, Self)> {
        let scratch = tempfile::tempdir()?;
        let git = Self::at(scratch.path().to_owned())?;
        git.create().map(|()| (scratch, git))
    }

    pub fn exists(&self) -> bool {
        self.folder.join("HEAD").exists()
    }

    pub fn create(&self) -> Result<()> {
        if self.exists() { Ok(()) } else { self.reset() }
    }

    /// By hand, since `git init` would copy a template's hooks and might choose another format for references.
    pub fn reset(&self) -> Result<()> {
        for name in ["objects", "info", CHECKPOINTS] {
            create_private_folder(&self.folder.join(name))?;
        }
        for (name, content) in [("config", SETTINGS), ("HEAD", "ref: refs/heads/none\n")] {
            if std::fs::read(self.folder.join(name)).ok().as_deref() != Some(content.as_bytes()) {
                std::fs::write(self.folder.join(name), content)?;
            }
        }
        Ok(())
    }

    /// With no HOME, git finds none of the user's settings either.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        command.args(arguments).current_dir(&self.folder).env_clear().env("GIT_DIR", &self.folder);
        command.envs([("GIT_CONFIG_NOSYSTEM", "1"), ("GIT_ATTR_NOSYSTEM", "1"), ("GIT_FLUSH", "0"), ("LC_ALL", "C")]);
        command.envs(self.borrowed.iter().map(|objects| ("GIT_ALTERNATE_OBJECT_DIRECTORIES", objects)));
        // glibc would hand zlib's memory back to the system after each object, which trebles the time of an import.
        command.env("MALLOC_TRIM_THRESHOLD_", "8388608").env("MALLOC_MMAP_THRESHOLD_", "4194304");
        // Ctrl-C in the terminal must not end the checkpoint that closes the last turn.
        command.env("PATH", "/usr/bin:/bin").process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn command_in(&self, top: &Path, arguments: &[&str]) -> Command {
        let mut command = self.command(arguments);
        command.current_dir(top).env("GIT_WORK_TREE", top);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        output(&mut self.command(arguments), |_| Ok(()))
    }
}

/// What the command prints, given what `feed` writes.
pub fn output(command: &mut Command, feed: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send) -> Result<Vec<u8>> {
    let mut child = command.spawn().context("cannot run git")?;
    let mut input = BufWriter::with_capacity(1 << 16, child.stdin.take().context("git has no input")?);
    let ended = std::thread::scope(|scope| {
        // If git stops reading, its own complaint says why.
        scope.spawn(move || feed(&mut input).and_then(|()| input.flush()));
        child.wait_with_output()
    })?;
    let complaint = String::from_utf8_lossy(&ended.stderr);
    // A silent 1 is git's way to say that it found nothing.
    if !ended.status.success() && (ended.status.code() != Some(1) || !complaint.is_empty()) {
        bail!("git failed ({}): {}", ended.status, complaint.trim());
    }
    Ok(ended.stdout)
}

/// The one line that the command prints, such as an object's id.
pub fn line(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8(output(command, |_| Ok(()))?)?.trim().to_owned())
}

/// A path in the form that git reads wherever a line or a colon would otherwise end it.
pub fn quoted(path: &Path) -> String {
    let mut quoted = String::from('"');
    for &byte in path.as_os_str().as_bytes() {
        match byte {
            b'"' | b'\\' | ..b' ' | 0x7f.. => quoted.push_str(&format!("\\{byte:03o}")),
            _ => quoted.push(char::from(byte)),
        }
    }
    quoted + "\""
}
