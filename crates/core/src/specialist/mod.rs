//! Specialists and skills: roles and procedures that an agent takes on, and which of them suits a task.

mod examples;
mod file;
mod front_matter;
mod index;
mod phrases;
mod ranking;
mod search;
mod task;
mod words;

use std::path::PathBuf;

pub use examples::examples;
pub use file::{Fields, Unusable, file_text, parse_draft};
pub use index::{Index, Likeness, summary};
pub use ranking::{Candidate, Fit, Lesson, Ranking};
pub use task::Task;

pub use crate::grammar::{UtteranceKind, kind_of};
use crate::language::Language;

/// The built-in specialist who takes whatever no other clearly should.
pub const GENERALIST: &str = "developer";

#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Specialist {
    /// Letters, digits and `-_.:/` only. No two of one kind in a roster share a name.
    pub name: String,
    pub kind: Kind,
    pub origin: Origin,
    pub description: String,
    pub prompt: String,
    /// What the file itself asks for. It never decides a route, and is never read from a project's file.
    pub model: Option<String>,
    pub effort: Option<String>,
    pub path: Option<PathBuf>,
}

impl Specialist {
    pub(crate) fn forbids_changes(&self) -> bool {
        [&self.description, &self.prompt].into_iter().any(|text| crate::grammar::forbids_changes(text))
    }

    /// Whether the words order a change that it has been told not to make.
    pub(crate) fn forbids(&self, words: &str) -> bool {
        crate::grammar::asks_for_change(words) && self.forbids_changes()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub enum Kind {
    Specialist,
    Skill,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Origin {
    BuiltIn,
    User,
    /// From the project's tree, which is not trusted.
    Project,
}

const BUILT_IN: [&str; 8] = [
    include_str!("roster/developer.md"),
    include_str!("roster/architect.md"),
    include_str!("roster/reviewer.md"),
    include_str!("roster/tester.md"),
    include_str!("roster/debugger.md"),
    include_str!("roster/writer.md"),
    include_str!("roster/devops.md"),
    include_str!("roster/explorer.md"),
];

pub fn built_in() -> Vec<Specialist> {
    let read = |text| Fields::of_markdown(text).into_specialist("", Kind::Specialist, Origin::BuiltIn);
    BUILT_IN.into_iter().map(|text| read(text).expect("the built-in files are whole")).collect()
}

/// The name as it is said: "reviewer", "리뷰어", "rust engineer".
pub fn spoken_name(specialist: &Specialist, language: Language) -> String {
    // The names themselves are English.
    let local =
        language.pack().names.iter().find(|(name, _)| language != Language::English && *name == specialist.name);
    local.map_or_else(|| specialist.name.replace(['-', '_', ':', '/'], " "), |(_, spellings)| spellings[0].to_owned())
}

/// The beginnings of words in a name that show its kind of work. The first row that fits is taken.
const PHASE_SIGNS: [(&str, &[&str]); 7] = [
    ("judge", &["review", "audit", "critic", "complian", "penetration"]),
    ("verify", &["test", "qa", "verif", "validat"]),
    ("reflect", &["debug", "detective", "incident", "troubleshoot", "analy"]),
    ("plan", &["architect", "plan", "strateg"]),
    ("write", &["writ", "copywrit", "document", "docs", "readme", "editor", "content", "translat"]),
    ("explore", &["explor", "search", "research", "scout"]),
    ("orchestrate", &["orchestrat", "coordinat", "organiz", "organis"]),
];

/// The built-in phase to offer for a specialist or skill that has no row.
pub fn suggested_phase(specialist: &Specialist) -> &'static str {
    let name = specialist.name.to_lowercase();
    let shows = |sign: &&str| name.split(|letter: char| !letter.is_alphanumeric()).any(|word| word.starts_with(sign));
    PHASE_SIGNS.iter().find(|(_, signs)| signs.iter().any(shows)).map_or("implement", |(phase, _)| phase)
}
