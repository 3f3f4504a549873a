//! Finds the user's own conversations among Claude Code's transcripts.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use uuid::Uuid;

use crate::driver::tail_of;
use crate::roster::Agent;

/// The ids of our sessions start with this, which is how they are told from the user's.
const OUR_PREFIX: &str = "5a7500";
/// Claude shortens a longer folder name and adds a hash.
const FOLDER_NAME_LIMIT: usize = 200;
/// How much of a transcript's end is looked at.
const TAIL: u64 = 1 << 20;

pub(super) fn new_session_id() -> String {
    format!("{OUR_PREFIX}{}", &Uuid::new_v4().to_string()[OUR_PREFIX.len()..])
}

/// The newest session in `project` that the user began, or took up, outside sayso.
pub(super) async fn latest(agent: &Agent, project: &Path) -> Option<String> {
    let in_home = || Some(PathBuf::from(agent.variable("HOME")?).join(".claude"));
    let projects = agent.variable("CLAUDE_CONFIG_DIR").map(PathBuf::from).or_else(in_home)?.join("projects");
    let project = project.to_str()?.to_owned();
    tokio::task::spawn_blocking(move || search(&projects, &project)).await.ok()?
}

fn search(projects: &Path, project: &str) -> Option<String> {
    let safe = |unit: u16| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from);
    let name: String = project.encode_utf16().map(safe).take(FOLDER_NAME_LIMIT).collect();
    let is_ours = |folder: &PathBuf| {
        let found = folder.file_name().unwrap_or_default().to_string_lossy();
        found == name || (name.len() == FOLDER_NAME_LIMIT && found.starts_with(&name))
    };
    let mut transcripts: Vec<PathBuf> = entries(projects).filter(is_ours).flat_map(|folder| entries(&folder)).collect();
    transcripts.sort_by_cached_key(|file| std::cmp::Reverse(file.metadata().and_then(|it| it.modified()).ok()));
    transcripts.iter().find_map(|file| {
        let id = file.file_name()?.to_str()?.strip_suffix(".jsonl")?;
        let end = tail_of(file, TAIL).filter(|_| Uuid::try_parse(id).is_ok())?;
        // Different paths can share a folder name, and a session that never had a message has no directory.
        let is_here = end.contains(format!("\"cwd\":{}", Value::from(project)).trim_end_matches('"'));
        let is_users = !id.starts_with(OUR_PREFIX) || end.contains(r#""entrypoint":"cli""#);
        (is_here && is_users).then(|| id.to_owned())
    })
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
