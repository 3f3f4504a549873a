//! Finds the file in which an agent that is run once per turn keeps its conversation.

use std::fs;
use std::path::{Path, PathBuf};

use crate::catalog::{BUILTINS, HistoryFile};
use crate::conversation::Resume;
use crate::driver::Context;

const ID_LENGTH: usize = 8;

pub(super) fn fresh(file: &HistoryFile, context: &Context) -> String {
    let (before, after) = file.ours;
    let name = format!("{before}{}{after}", &uuid::Uuid::new_v4().simple().to_string()[..ID_LENGTH]);
    stored(&name, context).unwrap_or(name)
}

pub(super) fn earlier(file: &HistoryFile, resume: &Resume, context: &Context) -> Option<String> {
    let directory = &context.options.directory;
    let path = match resume {
        Resume::Fresh => return None,
        Resume::Session(name) if is_ours(file, name) => moved_to_store(name, context).unwrap_or_else(|| name.clone()),
        Resume::Session(path) => path.clone(),
        Resume::Latest => sayso_repository::root(directory).unwrap_or(directory).join(file.native).to_str()?.to_owned(),
    };
    directory.join(&path).is_file().then_some(path)
}

/// Our transcripts that lie in the project, and not in the store.
pub fn stray_transcripts(directory: &Path) -> Vec<PathBuf> {
    let is_transcript =
        |name: &str| BUILTINS.iter().flat_map(|agent| &agent.per_turn.history).any(|file| is_ours(file, name));
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    files.filter(|entry| entry.file_name().to_str().is_some_and(is_transcript)).map(|entry| entry.path()).collect()
}

fn is_ours(file: &HistoryFile, name: &str) -> bool {
    let id = name.strip_prefix(file.ours.0).and_then(|rest| rest.strip_suffix(file.ours.1));
    id.is_some_and(|id| id.len() == ID_LENGTH && id.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// An agent on another machine cannot reach our store.
fn stored(name: &str, context: &Context) -> Option<String> {
    if context.agent.runs_elsewhere() {
        return None;
    }
    context.options.stored_file(name)?.into_os_string().into_string().ok()
}

/// A bare name is a transcript in the project. It is copied, since the store may be on another file system.
fn moved_to_store(name: &str, context: &Context) -> Option<String> {
    let (old, new) = (context.options.directory.join(name), stored(name, context)?);
    if !Path::new(&new).exists() {
        fs::copy(&old, &new).ok()?;
        let _ = fs::remove_file(old);
    }
    Some(new)
}
