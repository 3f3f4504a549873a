//! The background thread that keeps the project's index up to date.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use super::common_words::CommonWords;
use super::files::{self, Listing};
use super::index::Index;
use super::names::{Kind, Name, Tally};
use super::{HINTED_PROJECT, Shared, branches, symbols};
use crate::Models;

/// After a pass the thread rests this many times as long as the pass took, so refreshing never hogs a core.
const REST_FACTOR: u32 = 20;
const MAX_REST: Duration = Duration::from_secs(30);

pub fn spawn(project: PathBuf, models: Models, shared: Weak<Shared>, requests: Receiver<()>) {
    let thread = thread::Builder::new().name("vocabulary".into()).spawn(move || {
        crate::lower_priority();
        let common_words = CommonWords::load(&models);
        if let Some(shared) = shared.upgrade() {
            shared.common_words.get_or_init(|| common_words);
        }
        keep_indexed(&project, &shared, &requests);
    });
    if let Err(error) = thread {
        tracing::warn!(%error, "the project's names will not be indexed");
    }
}

fn keep_indexed(project: &Path, shared: &Weak<Shared>, requests: &Receiver<()>) {
    let mut indexed = None;
    loop {
        let began = Instant::now();
        let listing = files::list(project);
        let branches = branches::of(project);
        let mut hasher = DefaultHasher::new();
        (&listing, &branches).hash(&mut hasher);
        if indexed.replace(hasher.finish()) != Some(hasher.finish()) {
            let names = gather(&listing, &branches);
            let Some(shared) = shared.upgrade() else { return };
            let prominent =
                shared.common_words.get().map(|common_words| prominent(&names, common_words)).unwrap_or_default();
            let index = Arc::new(Index::new(names));
            // The old index is freed after the lock, which a turn may be waiting for.
            let _old = {
                let mut known = shared.known();
                (known.prominent, known.is_indexed) = (prominent, true);
                std::mem::replace(&mut known.project, index)
            };
            shared.indexed.notify_all();
            (shared.on_ready)();
        }
        drop(listing);
        thread::sleep((began.elapsed() * REST_FACTOR).min(MAX_REST));
        if requests.recv().is_err() {
            return;
        }
    }
}

fn gather(listing: &Listing, branches: &[String]) -> Vec<Name> {
    let mut tally = Tally::default();
    for branch in branches {
        tally.add(branch, Kind::Branch);
        if let Some((_, topic)) = branch.rsplit_once('/') {
            tally.add(topic, Kind::Branch);
        }
    }
    for (path, is_folder) in &listing.entries {
        let name = path.rsplit('/').next().unwrap_or(path);
        tally.add(name, if *is_folder { Kind::Module } else { Kind::File });
        if let Some((stem, _)) = name.split_once('.') {
            tally.add(stem, Kind::Module);
        }
        // People say a name with a folder or two before it, seldom more.
        let starts = path.rmatch_indices('/').map(|(slash, _)| slash + 1).chain([0]);
        starts.skip(1).take(2).for_each(|start| tally.add(&path[start..], Kind::Path));
    }
    for source in &listing.sources {
        if let Some(text) = files::read(&source.path) {
            symbols::collect(&source.path, &text, &mut tally);
        }
    }
    tally.into_names()
}

/// The most used dependencies that the recogniser has no word for.
fn prominent(names: &[Name], common_words: &CommonWords) -> Vec<String> {
    names
        .iter()
        .filter(|name| name.kind == Kind::Dependency && name.text.bytes().all(|byte| byte.is_ascii_alphabetic()))
        .filter(|name| !common_words.is_ordinary(&name.text.to_lowercase()))
        .take(HINTED_PROJECT)
        .map(|name| name.text.to_string())
        .collect()
}
