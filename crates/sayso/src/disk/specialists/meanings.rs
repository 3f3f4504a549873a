//! The vectors that a task is compared with.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, ensure};
use rten::ThreadPool;
use sayso_core::specialist::{Likeness, examples};
use sayso_speech::Models;

use super::embedder::{Embedder, Vector, dot, one_thread, unit};
use super::vectors::VectorCache;

const TASK_PIECES: usize = 40;
const SPECIALIST_PIECES: usize = 126;

pub(super) struct Meanings {
    embedder: Embedder,
    specialists: Vec<(String, Vector)>,
    /// What all tasks have in common, which tells none from another.
    centre: Vector,
    /// From the centre to each label's examples.
    directions: Vec<(&'static str, Vector)>,
}

impl Meanings {
    /// `summaries` are by name. Gives up, keeping what it has done, once it is no longer wanted.
    pub fn load(models: &Models, summaries: &[(String, String)], is_wanted: impl Fn() -> bool) -> Result<Self> {
        let (embedder, thread) = (Embedder::load(models)?, one_thread());
        let mut cache = VectorCache::open(models);
        let mut embed = |text: &str| {
            cache.get_or_make(text, || {
                ensure!(is_wanted(), "the roster was replaced");
                embedder.embed(text, SPECIALIST_PIECES, &thread)
            })
        };
        let mut by_label = BTreeMap::<_, Vec<_>>::new();
        for (label, task) in examples() {
            by_label.entry(label).or_default().push(embed(task)?);
        }
        let specialists =
            summaries.iter().map(|(name, text)| Ok((name.clone(), embed(text)?))).collect::<Result<_>>()?;
        // The first run plans the graph, which a turn should not wait for.
        embedder.embed("warm", TASK_PIECES, &thread)?;

        let means: Vec<_> = by_label.values().map(|vectors| mean(vectors)).collect();
        let centre = mean(&means);
        let directions = by_label.into_keys().zip(means.iter().map(|mean| unit(minus(mean, &centre)))).collect();
        Ok(Self { embedder, specialists, centre, directions })
    }

    pub fn likeness(&self, task: &str, thread: &Arc<ThreadPool>) -> Result<Likeness<'_>> {
        let task = self.embedder.embed(task, TASK_PIECES, thread)?;
        let offset = minus(&task, &self.centre);
        Ok(Likeness {
            specialists: self.specialists.iter().map(|(name, vector)| (name.as_str(), dot(&task, vector))).collect(),
            examples: self.directions.iter().map(|(label, direction)| (*label, dot(&offset, direction))).collect(),
        })
    }
}

fn mean(vectors: &[Vector]) -> Vector {
    std::array::from_fn(|index| vectors.iter().map(|vector| vector[index]).sum::<f32>() / vectors.len() as f32)
}

fn minus(one: &Vector, other: &Vector) -> Vector {
    std::array::from_fn(|index| one[index] - other[index])
}
