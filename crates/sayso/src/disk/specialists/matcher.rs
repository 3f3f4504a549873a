//! The core's ranking by words, joined by embeddings once they are warm.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use rten::ThreadPool;
use sayso_core::specialist::{Index, Kind, Lesson, Likeness, Origin, Ranking, Specialist, Task, summary};
use sayso_speech::Models;

use super::embedder::one_thread;
use super::meanings::Meanings;

const USUAL_WARMING: Duration = Duration::from_millis(1500);

pub struct Matcher {
    started: Instant,
    index: Index,
    /// Set once, by the thread that warms it.
    meanings: Option<Arc<OnceLock<Result<Meanings>>>>,
    /// Not the warming thread, whose priority is low.
    thread: OnceLock<Arc<ThreadPool>>,
}

impl Matcher {
    /// Returns at once. Until the embedding model is downloaded and warm, or if it cannot be, ranking is lexical.
    pub fn start(models: &Models, specialists: &[Specialist], lessons: Vec<Lesson>) -> Self {
        let is_embedded = |one: &&Specialist| one.kind == Kind::Specialist && one.origin != Origin::BuiltIn;
        let texts: Vec<_> =
            specialists.iter().filter(is_embedded).map(|one| (one.name.clone(), summary(one))).collect();
        let meanings = warm_in_background(models.clone(), texts);
        Self { meanings, ..Self::lexical(specialists, lessons) }
    }

    /// With no model and no thread, for a process that ranks one task and exits.
    pub fn lexical(specialists: &[Specialist], lessons: Vec<Lesson>) -> Self {
        let mut index = Index::new(specialists);
        lessons.iter().for_each(|lesson| index.teach(lesson));
        Self { started: Instant::now(), index, meanings: None, thread: OnceLock::new() }
    }

    /// Also returns when the model has failed to load.
    pub fn wait_until_warm(&self) {
        self.meanings.as_ref().map(|meanings| meanings.wait());
    }

    /// Waits as long as warming takes with its vectors cached, and only if the matcher has just started.
    pub fn wait_briefly(&self) {
        while self.meanings.as_ref().is_some_and(|it| it.get().is_none()) && self.started.elapsed() < USUAL_WARMING {
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// Why ranking stays lexical, if the model could not be had.
    pub fn trouble(&self) -> Option<String> {
        self.meanings.as_ref()?.get()?.as_ref().err().map(|error| format!("{error:#}"))
    }

    pub fn rank(&self, task: &str) -> Ranking {
        let task = Task::read(task);
        self.index.rank(&task, &self.likeness(&task).unwrap_or_default())
    }

    pub fn teach(&mut self, lesson: Lesson) {
        self.index.teach(&lesson);
    }

    fn likeness(&self, task: &Task) -> Option<Likeness<'_>> {
        let meanings = self.meanings.as_ref()?.get()?.as_ref().ok()?;
        let text = Some(task.in_english()).filter(|text| !text.is_empty())?;
        let likeness = meanings.likeness(&text, self.thread.get_or_init(one_thread));
        likeness.inspect_err(|error| tracing::warn!("cannot embed a task: {error:#}")).ok()
    }
}

fn warm_in_background(models: Models, texts: Vec<(String, String)>) -> Option<Arc<OnceLock<Result<Meanings>>>> {
    let meanings = Arc::new(OnceLock::new());
    let shared = meanings.clone();
    let warm = move || {
        sayso_speech::lower_priority();
        // Each language's word lists are parsed at its first use.
        for word in ["the", "le", "그"] {
            Task::read(word);
        }
        // Someone may be waiting for the result, so even a panic must give one.
        let load = AssertUnwindSafe(|| Meanings::load(&models, &texts, || Arc::strong_count(&shared) > 1));
        let loaded = catch_unwind(load).unwrap_or_else(|_| Err(anyhow!("the matcher's model crashed")));
        shared.get_or_init(|| {
            loaded.inspect_err(|error| tracing::warn!("specialists are matched by words alone: {error:#}"))
        });
    };
    thread::Builder::new().name("matcher".into()).spawn(warm).ok().map(|_| meanings)
}
