//! Lays out a home that `bench/old_home.py` saved.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::UNIX_EPOCH;

use ring::digest::{SHA256, digest};
use rusqlite::Connection;
use serde::Deserialize;

use crate::desk::{Desk, PYTHON, SCRIPTED_AGENT};
use crate::undo::make_repository;

/// Texts by name.
type Files = BTreeMap<String, String>;

#[derive(Deserialize)]
struct Project {
    files: Files,
    checkpoint_files: Files,
    checkpoint_objects: Vec<Object>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Object {
    Blob(String),
    Tree(String),
    Commit(String),
}

/// The desk works in the named one of that home's projects.
pub fn lay_out(version: &str, project: &str) -> Desk {
    let mut desk = Desk::bare();
    desk.project = desk.root.join("projects").join(project);
    let saved = |name: &str| {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/homes").join(version);
        fs::read_to_string(folder.join(name))
            .unwrap()
            .replace("@ROOT@", desk.root.to_str().unwrap())
            .replace("@AGENT@", &format!("{:?}, {SCRIPTED_AGENT:?}", *PYTHON))
            .replace("@NOW@", &UNIX_EPOCH.elapsed().unwrap().as_secs().to_string())
    };
    write_all(&desk.home, ["config.toml", "credentials.toml", "routing.json"].map(|it| (it.into(), saved(it))).into());
    // The dump lists tables by name, not in the order of their references.
    let sql = format!("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = OFF; {}", saved("store.sql"));
    Connection::open(desk.home.join("sayso.db")).unwrap().execute_batch(&sql).unwrap();
    for (name, project) in serde_json::from_str::<BTreeMap<String, Project>>(&saved("projects.json")).unwrap() {
        project.lay_out(&desk, &desk.root.join("projects").join(name));
    }
    desk
}

impl Project {
    fn lay_out(self, desk: &Desk, folder: &Path) {
        write_all(folder, self.files);
        make_repository(folder, &desk.root.join("bin"));
        fs::write(folder.join(".git/HEAD"), "ref: refs/heads/main\n").unwrap();

        let hash = digest(&SHA256, folder.as_os_str().as_bytes());
        let name: String = hash.as_ref()[..12].iter().map(|byte| format!("{byte:02x}")).collect();
        let checkpoints = desk.home.join("checkpoints").join(name);
        write_all(&checkpoints, self.checkpoint_files);
        fs::create_dir(checkpoints.join("objects")).unwrap();
        for object in self.checkpoint_objects {
            let (arguments, text) = match object {
                Object::Blob(text) => ("hash-object -w --stdin", text),
                Object::Tree(text) => ("mktree --missing", text),
                Object::Commit(text) => ("hash-object -w --stdin -t commit", text),
            };
            let mut git = Command::new(desk.root.join("bin/git"));
            git.args(arguments.split(' ')).env_clear().env("GIT_DIR", &checkpoints);
            let mut git = git.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
            git.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
            assert!(git.wait().unwrap().success());
        }
    }
}

fn write_all(folder: &Path, files: Files) {
    for (name, text) in files {
        let file = folder.join(&name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, text).unwrap();
        // Whatever the umask: sayso refuses credentials that others can read, and a checkpoint records each mode.
        let mode = if name == "credentials.toml" { 0o600 } else { 0o644 };
        fs::set_permissions(file, Permissions::from_mode(mode)).unwrap();
    }
}
