//! Tells research on the web from looking into the project, which is ordinary work.

use super::Command;
use super::matcher::is;
use super::phrasebook::Meaning::{self, Built};

pub(crate) const RESEARCH: Meaning<Command> = Built(|found| {
    let topic = found.text()?;
    let is_work = is("more-than-research", &topic) || is("about-the-project", &topic) || names_a_file(&topic);
    (found.has("web") || !is_work).then(|| Command::Research { agent: found.name(), topic })
});

fn names_a_file(topic: &str) -> bool {
    // "Node.js/Next.js" is a pair of names.
    let is_dotted = |name: &str| name.trim_matches('.').contains('.');
    let is_path = |word: &str| {
        word.rsplit_once('/')
            .is_some_and(|(folder, name)| name.trim_end_matches('.').contains('.') && !is_dotted(folder))
    };
    topic.split_whitespace().any(|word| {
        !word.contains("://")
            && word.contains(char::is_alphabetic)
            && is_path(word)
            && !word.ends_with(char::is_numeric)
    })
}
