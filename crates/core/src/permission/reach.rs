//! Finds the paths that a step names outside the project, or among the settings of git or an agent.

use std::path::{Path, PathBuf};

use super::danger::is_flag;
use super::listed;
use super::place::{self, Place};
use super::programs::{READERS, TAKE_A_PATTERN};
use super::shell::Flow;
use super::steps::{Step, is_system_program};

pub(super) struct Reach {
    pub path: PathBuf,
    pub place: Place,
}

impl Step {
    /// Any word may be a path, unless it is known to be text.
    pub fn reaches(&self, project: &Path) -> Vec<Reach> {
        let only_reads = listed(READERS, &self.name()) && self.program == 0;
        let is_text = self.text_words();
        let words = self.words.iter().enumerate().filter(|(at, _)| !is_text(*at));
        let arguments = words.flat_map(|(_, word)| paths_in(&word.text)).chain(self.destination());
        let targets = self.redirects.iter().map(|it| (it.target.text.as_str(), it.flow == Flow::Read));
        let mut reaches = Vec::new();
        for (word, only_reads) in arguments.map(|word| (word, only_reads)).chain(targets) {
            for path in self.paths(word) {
                match place::locate(&path, project) {
                    Place::Inside => {}
                    // A wildcard may do more, since `.*` matches `..` in some shells.
                    Place::Protected if only_reads && !word.split('/').any(place::is_dotted_wildcard) => {}
                    place => reaches.push(Reach { path, place }),
                }
            }
        }
        reaches
    }

    /// The files that `word` may name. Nothing can be said of a variable, and a stream is no file.
    pub fn paths(&self, word: &str) -> impl Iterator<Item = PathBuf> {
        let is_known = !place::is_stream(word) && (!word.starts_with('$') || word.starts_with("$HOME"));
        self.folders.iter().filter(move |_| is_known).map(move |folder| place::resolve(word, folder))
    }

    /// Whether the word at an index is a system program, a script, a pattern, a message or something to print.
    fn text_words(&self) -> impl Fn(usize) -> bool {
        let name = self.name();
        let has_pattern_flag = |word: &str| {
            ["-e", "-f", "--file*", "--regexp", "--expression", "--from-file"].iter().any(|flag| is_flag(word, flag))
        };
        let takes_pattern =
            listed(TAKE_A_PATTERN, &name) && !self.arguments().iter().any(|word| has_pattern_flag(&word.text));
        let pattern = self.arguments().iter().position(|word| takes_pattern && !word.text.starts_with('-'));
        move |at| {
            let word = &self.words[at].text;
            let Some(argument) = at.checked_sub(self.program + 1) else { return is_system_program(word) };
            let is_message =
                name == "git" && listed("-m -am --message", &self.words[at - 1].text) && word.contains(' ');
            pattern == Some(argument) || is_message || self.has_script || listed("echo printf", &name)
        }
    }
}

/// The word, and for an option the value that may be joined to it: `--out=x`, `-ox`, `of=x`, `@x`.
fn paths_in(word: &str) -> Vec<&str> {
    let mut paths = vec![word.trim_start_matches('@').trim_start_matches("file://")];
    paths.extend(
        word.split_once('=').filter(|(name, _)| !name.contains("://")).map(|(_, value)| value.trim_start_matches('@')),
    );
    if let Some(cluster) = word.strip_prefix('-').filter(|rest| !rest.starts_with('-')) {
        let letters = cluster.chars().take_while(char::is_ascii_alphanumeric).take(64).count();
        paths.extend((1..=letters).map(|at| &cluster[at..]));
    }
    paths
}
