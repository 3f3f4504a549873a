//! Times a task's start against `git worktree add`, in turns in one repository.
//!
//!     cargo run --release -p sayso-workspace --example start -- [FILES [ROUNDS]]
//!
//! The repository is made in `TMPDIR`, and has a few uncommitted edits. Each row is a median. "First checkpoint" is the
//! one that the task's first prompt waits for, and "first status" is the agent's first `git status`.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use sayso_checkpoints::Checkpoints;
use sayso_workspace::{Landing, Merged, Trees, empty_trash};

const FILES_PER_FOLDER: usize = 20;
const FOLDERS_PER_PACKAGE: usize = 50;
/// Past the time in which a checkpoint reads a changed file again.
const SETTLE: Duration = Duration::from_millis(3500);
const ROWS: [&str; 8] = [
    "git worktree add",
    "task's tree",
    "  with first checkpoint",
    "first status, git's",
    "first status, task's",
    "merge and land",
    "put away",
    "deleted, afterwards",
];

fn main() -> Result<()> {
    let number = |at: usize, usual: usize| std::env::args().nth(at).map_or(Ok(usual), |it| it.parse());
    let (files, rounds) = (number(1, 2000)?, number(2, 7)?.max(1));
    let folder = tempfile::tempdir()?;
    let root = folder.path().canonicalize()?;
    let (top, data) = (root.join("shop"), root.join("data"));
    fill(&top, files)?;
    sh(&top, "git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm a && git gc -q")?;
    std::thread::sleep(SETTLE);
    sh(&top, "git status")?;
    // A room takes this one as it opens.
    let main = Arc::new(Checkpoints::open(&data, &top)?.context("no repository")?);
    main.take().and_then(|_| main.tidy())?;
    let trees = Trees::new(&data, main, std::env::vars_os().collect());

    let mut times = ROWS.map(|_| Vec::new());
    for round in 0..rounds {
        sh(&top, &format!("echo {round} >> package-0/folder-0/file-0.rs; echo {round} > notes-{round}"))?;
        let plain = root.join(format!("plain-{round}"));
        let add = || timed(|| sh(&top, &format!("git worktree add -q -b plain-{round} ../plain-{round}")));
        let before = (round % 2 == 0).then(add).transpose()?;
        let (tree, created) = timed(|| Ok(trees.create("task")?))?;
        let checkpoint = || Checkpoints::open(&data, tree.directory())?.context("no repository")?.take();
        let first = timed(checkpoint)?.1;
        let added = before.map_or_else(add, Ok)?.1;
        let [plain_status, status] = [&plain, tree.directory()].map(|top| timed(|| sh(top, "git status")));

        sh(tree.directory(), &format!("echo {round} >> package-0/folder-0/file-1.rs"))?;
        sh(&top, &format!("echo {round} >> package-0/folder-0/file-2.rs"))?;
        let (_, landed) = timed(|| {
            let Merged::Ready(ready) = tree.merge(|| true)? else { anyhow::bail!("a conflict") };
            Ok(tree.land(&ready, Landing { room: None, directory: &top, request: "land" }, || true)?)
        })?;
        // Files that were deleted just before slow down the making of new ones, so only the last is put away.
        let put_away = (round + 1 == rounds).then(|| timed(|| Ok(tree.put_away()?))).transpose()?.map(|it| it.1);
        let deleted = put_away.map(|_| timed(|| Ok(empty_trash(&data)?))).transpose()?.map(|it| it.1);
        let row = [added, created, created + first, plain_status?.1, status?.1, landed];
        let row = row.into_iter().chain(put_away).chain(deleted);
        for (times, time) in times.iter_mut().zip(row) {
            times.push(time);
        }
    }
    let medians = times.map(|mut times| {
        times.sort();
        times[times.len() / 2].as_secs_f64()
    });
    println!("{files} files, {rounds} rounds");
    for (name, median) in ROWS.iter().zip(medians) {
        println!("{name:24} {:7.0} ms  {:5.2} ×", median * 1000.0, median / medians[0]);
    }
    Ok(())
}

/// Each has about 2 kB of its own.
fn fill(top: &Path, files: usize) -> Result<()> {
    for file in 0..files {
        let number = file / FILES_PER_FOLDER;
        let folder = top.join(format!("package-{}/folder-{number}", number / FOLDERS_PER_PACKAGE));
        fs::create_dir_all(&folder)?;
        let line =
            |line: usize| format!("pub fn step_{line}() -> usize {{ {} }}\n", (file * 7919 + line) * 104_729 % 999_983);
        fs::write(folder.join(format!("file-{file}.rs")), (0..50).map(line).collect::<String>())?;
    }
    Ok(())
}

/// What earlier work has left unwritten is not charged to this.
fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, Duration)> {
    Command::new("sync").status()?;
    let began = Instant::now();
    work().map(|result| (result, began.elapsed()))
}

fn sh(directory: &Path, script: &str) -> Result<()> {
    let mut command = Command::new("sh");
    command.envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_NOSYSTEM", "1")]);
    command.envs([("GIT_CONFIG_COUNT", "1"), ("GIT_CONFIG_KEY_0", "gc.auto"), ("GIT_CONFIG_VALUE_0", "0")]);
    let output = command.args(["-ec", script]).current_dir(directory).output()?;
    ensure!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}
