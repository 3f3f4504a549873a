//! The one filter for all text that is spoken, leaves the machine or goes to another vendor.
//!
//! It must see text as it was written. Half of a key, or one that has been respelled, no longer looks like a key.

mod commands;
mod env_file;
mod patterns;
mod sentences;
mod values;
mod words;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{PoisonError, RwLock};

pub use patterns::is_secret_name;
pub(crate) use values::is_random_word;

pub(crate) const MARK: &str = "[redacted]";
const SHORTEST_KNOWN: usize = 8;
const SHORTEST_PART: usize = 3;
const NEAR: usize = 400;
/// Each is looked for in every sentence.
const MOST_KNOWN: usize = 512;

/// The latest first.
type Known = RwLock<VecDeque<String>>;

/// Kept apart, so that no project's file crowds out the user's own keys.
static OF_USER: Known = RwLock::new(VecDeque::new());
static OF_PROJECTS: Known = RwLock::new(VecDeque::new());

/// Replaces each secret value in `text` with `[redacted]`, and keeps the name that it was given.
pub fn redact(text: &str) -> String {
    redact_from(text, 0)
}

/// The user's own secrets then go wherever they stand. Each terminal that attaches may bring more.
pub fn withhold(values: impl IntoIterator<Item = String>) {
    remember(&OF_USER, values.into_iter().filter(|value| values::is_no_plain_word(value)));
}

/// The secrets in the text of a `.env` file then go wherever they stand, also after the file has changed.
pub fn withhold_env_file(text: &str) {
    remember(&OF_PROJECTS, env_file::secrets(text).into_iter().map(str::to_owned));
}

fn remember(known: &Known, secrets: impl Iterator<Item = String>) {
    let secrets: Vec<_> = secrets.filter(|secret| secret.len() >= SHORTEST_KNOWN).take(MOST_KNOWN).collect();
    let mut known = known.write().unwrap_or_else(PoisonError::into_inner);
    for secret in secrets {
        known.retain(|other| *other != secret);
        known.push_front(secret);
        known.truncate(MOST_KNOWN);
    }
}

/// The filtered text from `start` on. What comes before may be the name that gives a secret away.
pub(crate) fn redact_from(text: &str, start: usize) -> String {
    let (mut filtered, mut done) = (String::new(), start);
    for secret in find(text).into_iter().filter(|secret| secret.end > start) {
        filtered.extend([&text[done..secret.start.max(done)], MARK]);
        done = secret.end;
    }
    filtered + &text[done..]
}

/// Where the secrets around `at` are.
pub(crate) fn find_near(text: &str, at: usize) -> impl Iterator<Item = Range<usize>> {
    let start = text.floor_char_boundary(at.saturating_sub(NEAR));
    let found = find(&text[start..text.ceil_char_boundary(at + NEAR)]);
    found.into_iter().map(move |secret| start + secret.start..start + secret.end)
}

/// Where the secrets are, in order and apart.
fn find(text: &str) -> Vec<Range<usize>> {
    let mut found = patterns::find(text);
    found.extend(commands::find(text));
    found.extend(values::find_random(text));
    found.extend(sentences::find(text));
    for known in [&OF_USER, &OF_PROJECTS] {
        for secret in known.read().unwrap_or_else(PoisonError::into_inner).iter() {
            found.extend(text.match_indices(secret.as_str()).map(|(at, _)| at..at + secret.len()));
        }
    }
    found.sort_by_key(|secret| secret.start);
    found.dedup_by(|later, earlier| {
        let overlaps = later.start < earlier.end;
        earlier.end = if overlaps { earlier.end.max(later.end) } else { earlier.end };
        overlaps
    });
    found
}

/// The secrets of a text that is to be said one word at a time, when no word alone would show that it is one.
#[derive(Debug, Default)]
pub(crate) struct Secrets(Vec<String>);

impl Secrets {
    pub fn of(text: &str) -> Self {
        let parts = find(text).into_iter().flat_map(|secret| text[secret].split([' ', '\t', '\n', '"', '\'', '\\']));
        Self(parts.filter(|part| !part.is_empty()).map(str::to_owned).collect())
    }

    /// Whether `word` holds one, is part of one, or looks like one.
    pub fn touch(&self, word: &str) -> bool {
        let holds = |whole: &str, part: &str| whole == part || part.len() >= SHORTEST_PART && whole.contains(part);
        is_random_word(word) || self.0.iter().any(|secret| holds(word, secret) || holds(secret, word))
    }
}

/// Where `part`, which is a slice of `text`, lies in it.
fn place(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}
