//! The project's own words: offered to the recogniser beforehand, and restored in what it heard.

mod address;
mod branches;
mod common_words;
mod context;
mod distance;
mod english;
mod files;
mod hangul;
mod index;
mod indexer;
mod mend;
mod names;
mod near;
mod restore;
mod score;
mod sound;
mod symbols;
mod words;

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use crate::Models;
use common_words::CommonWords;
use index::Index;
pub(crate) use mend::Mend;
use names::{Kind, Name};
pub(crate) use near::Suspects;
use restore::Names;

const MAX_OWN: usize = 1_000;
const MAX_RECENT: usize = 64;
/// How many hints each source may give. Every one costs time in each recognition.
const HINTED_NAMES: usize = 10;
const HINTED_OWN: usize = 8;
const HINTED_RECENT: usize = 3;
const HINTED_PROJECT: usize = 4;
/// How many of the project's names a decoder favours. Each is one more that ordinary words could be pulled towards.
const EXPECTED_PROJECT: usize = 2_000;

/// The names that the user is likely to say. Indexing stops when the last clone is dropped.
#[derive(Clone)]
pub struct Vocabulary {
    shared: Arc<Shared>,
    refresh: SyncSender<()>,
}

struct Shared {
    /// Agents, specialists and projects: restored only where one is addressed.
    addressees: Vec<address::Addressee>,
    common_words: OnceLock<CommonWords>,
    known: Mutex<Known>,
    indexed: Condvar,
    on_ready: Box<dyn Fn() + Send + Sync>,
}

#[derive(Default)]
struct Known {
    /// Newest first, as is `recent`.
    own: Vec<String>,
    recent: Vec<String>,
    /// Everyday words, which are favoured and never restored.
    favoured: Vec<String>,
    /// `own` and `recent`, which change too often to share the project's index.
    personal: Arc<Index>,
    project: Arc<Index>,
    prominent: Vec<String>,
    is_indexed: bool,
}

impl Vocabulary {
    /// Returns at once and indexes `project` on a low-priority thread. `on_ready` is called, from any thread, after
    /// each new index and whenever [`Self::hints`] has changed.
    ///
    /// `names` are agents, specialists and projects, most important first. `own` is the user's list and remembered
    /// spellings, newest last.
    pub fn start(
        project: &Path,
        models: &Models,
        names: Vec<String>,
        own: Vec<String>,
        on_ready: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let mut known = Known::default();
        for word in &own[own.len().saturating_sub(MAX_OWN)..] {
            remember(&mut known.own, word, MAX_OWN);
        }
        known.index_personal();
        let shared = Arc::new(Shared {
            addressees: names.iter().filter_map(|name| address::Addressee::new(name)).collect(),
            common_words: OnceLock::new(),
            known: Mutex::new(known),
            indexed: Condvar::new(),
            on_ready: Box::new(on_ready),
        });
        let (refresh, requests) = mpsc::sync_channel(1);
        indexer::spawn(project.to_owned(), models.clone(), Arc::downgrade(&shared), requests);
        Self { shared, refresh }
    }

    /// Blocks until the project has been indexed once, or for as long as `patience`.
    pub fn wait_for_index(&self, patience: Duration) {
        drop(self.shared.indexed.wait_timeout_while(self.shared.known(), patience, |known| !known.is_indexed));
    }

    /// Words to bias recognition with, most important first.
    pub fn hints(&self) -> Vec<String> {
        let known = self.shared.known();
        let names = self.shared.addressees.iter().map(|addressee| &addressee.name).take(HINTED_NAMES);
        let mut hints: Vec<String> = Vec::new();
        for word in names
            .chain(&known.favoured)
            .chain(known.own.iter().take(HINTED_OWN))
            .chain(known.recent.iter().take(HINTED_RECENT))
            .chain(known.prominent.iter().take(HINTED_PROJECT))
        {
            if !hints.iter().any(|hint| hint.eq_ignore_ascii_case(word)) {
                hints.push(word.clone());
            }
        }
        hints
    }

    /// The letters of the names that a decoder should favour, as they may be said. Far more than fit in the hints.
    pub(crate) fn expected(&self) -> Vec<String> {
        let known = self.shared.known();
        let project = known.project.spellings().filter(|(name, _)| !name.is_plain_symbol()).take(EXPECTED_PROJECT);
        let mut expected = Vec::from_iter(self.shared.addressees.iter().map(|addressee| addressee.name.clone()));
        expected.extend(known.favoured.iter().cloned());
        for (_, letters) in known.personal.spellings().chain(project) {
            expected.push(letters.to_owned());
            if letters.contains(['.', '/']) {
                expected.push(letters.replace('.', "dot").replace('/', "slash"));
            }
        }
        expected
    }

    /// `heard` with known names in their own spelling. Everything else stays as it is.
    pub fn restore(&self, heard: &str) -> String {
        self.with_names(|names| restore::restore(heard, names))
    }

    /// The names to listen for again. `surprise` tells how unsure the recogniser was of some bytes of `heard`, in nats.
    pub(crate) fn suspects(&self, heard: &str, surprise: &dyn Fn(Range<usize>) -> f32) -> Option<Suspects> {
        self.with_names(|names| near::find(heard, surprise, names))
    }

    /// What to take from a `second` hearing of the same audio.
    pub(crate) fn mend(&self, first: &str, second: &str) -> Option<Mend> {
        self.with_names(|names| Mend::between(first, second, names))
    }

    /// Adds a spelling that the user gave. It outranks the project's.
    pub fn learn(&self, word: &str) {
        self.change(|known| remember(&mut known.own, word, MAX_OWN));
    }

    /// Words that the user is likely to say for now, in place of any earlier ones.
    pub fn favour(&self, words: Vec<String>) {
        self.change(|known| known.favoured = words);
    }

    /// Takes note of the names in an agent's answer, which the user may well say next.
    pub fn notice(&self, agent_text: &str) {
        let mentioned = symbols::mentioned(agent_text, MAX_RECENT);
        // An answer leads with what matters most, so its first name ends up newest.
        self.change(|known| mentioned.iter().rev().for_each(|name| remember(&mut known.recent, name, MAX_RECENT)));
    }

    /// Looks for changed files in the background.
    pub fn refresh(&self) {
        // A full channel means that a refresh is already due.
        let _ = self.refresh.try_send(());
    }

    fn with_names<T>(&self, look: impl FnOnce(&Names) -> T) -> T {
        let (personal, project) = {
            let known = self.shared.known();
            (known.personal.clone(), known.project.clone())
        };
        let unloaded = CommonWords::default();
        let common_words = self.shared.common_words.get().unwrap_or(&unloaded);
        look(&Names { indexes: &[&personal, &project], addressees: &self.shared.addressees, common_words })
    }

    fn change(&self, change: impl FnOnce(&mut Known)) {
        let before = self.hints();
        {
            let mut known = self.shared.known();
            change(&mut known);
            known.index_personal();
        }
        if self.hints() != before {
            (self.shared.on_ready)();
        }
    }
}

impl fmt::Debug for Vocabulary {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Vocabulary").finish_non_exhaustive()
    }
}

impl Shared {
    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Known {
    fn index_personal(&mut self) {
        let own = self.own.iter().map(|word| Name::new(word, Kind::Own));
        let recent = self.recent.iter().map(|word| Name::new(word, Kind::Recent));
        self.personal = Arc::new(Index::new(own.chain(recent).collect()));
    }
}

/// Puts `word` first, in place of any other casing of it.
fn remember(words: &mut Vec<String>, word: &str, most: usize) {
    let word = word.trim();
    if names::is_sayable(word) {
        words.retain(|other| !other.eq_ignore_ascii_case(word));
        words.insert(0, word.to_owned());
        words.truncate(most);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILES: [(&str, &str); 5] = [
        ("a.rs", "fn read_pem_certs<'a>(é: \"a\\\"\") { HTTPServer::rate_limit(MAX_TRIES) } // 한"),
        ("Cargo.toml", "[package]\nname = \"job-pool\"\n[dependencies]\nserde_json.workspace = true"),
        ("pyproject.toml", "[project]\ndependencies = [\n\"httpx[cli]>=0.27\",\n]"),
        ("package.json", r#"{"dependencies": {"@scope/use-effect": "1", "İß-가²": "1"}}"#),
        ("go.mod", "require github.com/spf13/cobra/v2 v2.0.1"),
    ];
    const SAID: [&str; 4] = [
        "Ask codecs to make read pem certs report the HTTP server's rate-limit.",
        "Open underscore job pool dot RS, src slash cobra twenty one, and C++.",
        "코덱스, use effect를 serde Jason으로 İß 가² 고쳐줘.",
        "Set MAX_TRIES in @scope/use-effect to H T T P X.",
    ];

    #[test]
    fn mangled_files_and_words_bring_only_sayable_names_into_a_request() {
        let models = Models::new(std::env::var_os("SAYSO_MODELS").map(Into::into), |_| {}).unwrap();
        let (common_words, addressees) = (CommonWords::load(&models), [address::Addressee::new("Codex").unwrap()]);
        let mut restored_cases = 0;
        for mut dice in crate::mangle::cases(150) {
            let mut tally = names::Tally::default();
            for (path, text) in FILES {
                symbols::collect(Path::new(path), &dice.text(text), &mut tally);
            }
            for name in symbols::mentioned(&dice.text("I put `_job_pool.rs` in src/cobra21."), MAX_RECENT) {
                tally.add(name, Kind::Recent);
            }
            tally.add(dice.text("C++ İß-가²").trim(), Kind::Own);
            let index = Index::new(tally.into_names());
            let names = Names { indexes: &[&index], addressees: &addressees, common_words: &common_words };
            let said = dice.pick(&SAID);
            let (first, second) = (dice.text(said), dice.text(said));

            let restored = restore::restore(&first, &names);
            restored_cases += usize::from(restored != first);
            let is_safe = |letter: char| letter.is_alphanumeric() || "_-./@+#:' ".contains(letter);
            assert!(restored.chars().all(|letter| is_safe(letter) || first.contains(letter)), "{restored}");
            assert!(near::find(&first, &|_| 3.0, &names).is_none_or(|suspects| first.get(suspects.bytes).is_some()));
            if let Some(mend) = Mend::between(&first, &second, &names) {
                assert!(first.contains(&mend.heard), "{mend:?}");
                assert!(mend.apply(&first).chars().all(|it| is_safe(it) || first.contains(it) || second.contains(it)));
            }
        }
        assert!(restored_cases > 0);
    }
}
