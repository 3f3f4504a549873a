//! Choosing who does a task and on which model, and the answers to questions about that.

use serde::{Deserialize, Serialize};

use super::lexicon::Lexicon;
use super::matcher::{Capture, Found, Matcher};
use super::phrasebook::Meaning::{self, Built};
use super::phrasebook::PHRASEBOOK;
use super::slash;
use super::utterance::Utterance;
use crate::language::Language;
use crate::specialist::{Kind, Specialist};

/// Models that people call by one word, whatever version an agent offers.
pub const MODEL_FAMILIES: [&str; 4] = ["opus", "sonnet", "haiku", "fable"];
const SAME_WORDS: [&[&str]; 8] = [
    &["cpp", "c++", "c plus plus", "cplusplus"],
    &["csharp", "c#", "c sharp"],
    &["fsharp", "f#", "f sharp"],
    &["dotnet", ".net", "dot net"],
    &["golang", "go"],
    &["fpa", "fp a", "fp&a", "fp and a", "fpna"],
    &["ab", "a/b", "a b"],
    &["cicd", "ci/cd", "ci cd"],
];
/// Unlike "the API" or "the UI", these can only be people.
const JOBS_BY_LETTERS: [&str; 4] = ["sre", "dba", "qa", "tpm"];
const EFFORTS: [&str; 6] = ["minimal", "low", "medium", "high", "xhigh", "max"];

/// The dispatch command that the whole utterance is. `None` is an ordinary request.
pub fn dispatch(utterance: &str, cast: &Cast) -> Option<Dispatch> {
    slash::read(utterance, cast)
        .or_else(|| Matcher::new(&Utterance::new(utterance)).with_cast(&cast.lexicons).look_up(&PHRASEBOOK.dispatch))
}

/// The option that a short answer names, for a question about a route, its scope or a specialist.
pub fn dispatch_reply(utterance: &str, cast: &Cast) -> Option<DispatchReply> {
    let utterance = Utterance::new(utterance);
    let reply = Matcher::new(&utterance).with_cast(&cast.lexicons).look_up(&PHRASEBOOK.dispatch_replies);
    reply.filter(|_| !utterance.has_question_mark())
}

/// The model in an answer such as "no, use Haiku for this".
pub fn model_chosen(utterance: &str, cast: &Cast) -> Option<String> {
    let utterance = Utterance::new(utterance);
    let found = Matcher::new(&utterance).with_cast(&cast.lexicons).whole("model-chosen")?;
    found.cast(Role::Model).filter(|_| !utterance.has_question_mark())
}

/// What a dispatch command may name. It takes a while to build from a large roster, so it is kept.
#[derive(Debug, Default)]
pub struct Cast {
    lexicons: Vec<(Role, Lexicon<String>)>,
}

/// Specialists, skills and phases are named as in the [`Cast`]. Each request is in the user's own spelling.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Dispatch {
    Assign {
        specialist: String,
        request: String,
    },
    Skill {
        name: String,
        request: Option<String>,
    },
    /// Gives the task in hand to another.
    Reassign {
        specialist: String,
    },
    Which {
        task: String,
    },
    /// `model` is one of the [`Cast`]'s, or a family such as `opus`.
    OnModel {
        model: String,
        effort: Option<String>,
        request: String,
    },
    InPhase {
        phase: String,
        request: String,
    },
    Route(RouteCommand),
    CreateSpecialist,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RouteCommand {
    Show,
    Pending,
    Enabled(bool),
    Ask(bool),
    /// The current agent stays on this model. `None` gives the choice back to the table.
    Model(Option<String>),
    Reload,
    /// When typed, the name and phase are unchecked. A name after a slash is a skill's, whether or not it is known.
    Set {
        name: String,
        phase: String,
        project: bool,
    },
    /// A name, `all` or `projects`.
    Forget(String),
    Check,
    /// A `/route` line that is none of the others.
    Usage,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DispatchReply {
    Keep,
    Later,
    Everywhere,
    ThisProject,
    Anyway,
    Create,
    OtherPhase,
    OtherSpecialist,
    Phase(String),
    Specialist(String),
}

/// The part that a name plays in a phrase.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Role {
    Specialist,
    Skill,
    Phase,
    Model,
}

impl Cast {
    /// `models` are the ids and names of those on offer, and of the forbidden ones. The families can always be named,
    /// since an agent that is still starting has listed nothing yet.
    pub fn new<'a>(specialists: &[Specialist], phases: &[&str], models: impl IntoIterator<Item = &'a str>) -> Self {
        let of_kind = |kind| specialists.iter().filter(move |listed| listed.kind == kind).map(|it| it.name.as_str());
        let lexicons = vec![
            (Role::Specialist, lexicon(of_kind(Kind::Specialist))),
            (Role::Skill, lexicon(of_kind(Kind::Skill))),
            (Role::Phase, lexicon(phases.iter().copied())),
            (Role::Model, lexicon(models.into_iter().chain(MODEL_FAMILIES))),
        ];
        Self { lexicons }
    }

    /// The model that is called exactly this, in any case.
    pub fn model(&self, word: &str) -> Option<String> {
        self.named(Role::Model, word)
    }

    pub(super) fn named(&self, role: Role, word: &str) -> Option<String> {
        let (_, names) = self.lexicons.iter().find(|(listed, _)| *listed == role)?;
        names.keys().iter().find(|name| name.eq_ignore_ascii_case(word)).cloned()
    }
}

/// A name as written comes before another's alias. Nobody says the underscore of `code_reviewer`.
fn lexicon<'a>(names: impl Iterator<Item = &'a str>) -> Lexicon<String> {
    let aliases = |name: &'a str| {
        let rows = Language::ALL.into_iter().flat_map(|language| language.pack().names);
        rows.filter(move |(known, _)| name.eq_ignore_ascii_case(known)).flat_map(|(_, aliases)| aliases.iter().copied())
    };
    let mut names: Vec<_> = names.collect();
    names.sort_by_key(|name| aliases(name).next().is_some());
    let mut lexicon = Lexicon::default();
    for name in names {
        let mut spellings = Vec::from_iter([name].into_iter().chain(aliases(name)).map(String::from));
        spellings.extend(ways_to_say(name));
        lexicon.add(name.to_owned(), spellings.iter().map(String::as_str));
        lexicon.allow_leaving_out(['_', ':', '/']);
    }
    lexicon
}

/// A file's name has no room for "C++" or "FP&A", and people call some jobs by their letters alone.
fn ways_to_say(name: &str) -> Vec<String> {
    let name = name.to_lowercase().replace(['-', '_'], " ");
    let words: Vec<_> = name.split_whitespace().collect();
    let spaced = format!(" {} ", words.join(" "));
    let mut ways = Vec::new();
    for same in SAME_WORDS {
        if let Some(written) = same.iter().map(|word| format!(" {word} ")).find(|word| spaced.contains(word)) {
            ways.extend(same.iter().map(|said| spaced.replace(&written, &format!(" {said} "))));
        }
    }
    ways.extend(["and", ""].into_iter().filter(|_| name.contains('&')).map(|and| name.replace('&', and)));
    ways.extend(spaced.contains(" and ").then(|| spaced.replace(" and ", "&")));
    let initials: String = words.iter().filter_map(|word| word.chars().next()).collect();
    let short = [initials.as_str()].into_iter().chain(words.first().copied().filter(|_| words.len() == 2));
    ways.extend(short.filter(|letters| JOBS_BY_LETTERS.contains(letters)).map(String::from));
    ways
}

impl Found<'_> {
    /// The last that was said: "not the reviewer, the tester".
    fn cast(&self, role: Role) -> Option<String> {
        self.captures.iter().rev().find_map(|capture| match capture {
            Capture::Cast(found, name) if *found == role => Some((*name).to_owned()),
            _ => None,
        })
    }

    /// The question mark of "can you have the reviewer check it?" is not part of the order.
    pub(super) fn request(&self) -> Option<String> {
        self.text().map(|text| if self.has("order") { text.trim_end_matches('?').to_owned() } else { text })
    }
}

pub(crate) const ASSIGN: Meaning<Dispatch> =
    Built(|found| Some(Dispatch::Assign { specialist: found.cast(Role::Specialist)?, request: found.request()? }));
pub(crate) const REASSIGN: Meaning<Dispatch> =
    Built(|found| Some(Dispatch::Reassign { specialist: found.cast(Role::Specialist)? }));
pub(crate) const SKILL: Meaning<Dispatch> =
    Built(|found| Some(Dispatch::Skill { name: found.cast(Role::Skill)?, request: found.request() }));
pub(crate) const WHICH: Meaning<Dispatch> = Built(|found| Some(Dispatch::Which { task: found.request()? }));
pub(crate) const IN_PHASE: Meaning<Dispatch> =
    Built(|found| Some(Dispatch::InPhase { phase: found.cast(Role::Phase)?, request: found.request()? }));
pub(crate) const ON_MODEL: Meaning<Dispatch> = Built(|found| {
    let effort = EFFORTS.into_iter().find(|effort| found.has(effort)).map(String::from);
    Some(Dispatch::OnModel { model: found.cast(Role::Model)?, effort, request: found.request()? })
});
pub(crate) const PIN_MODEL: Meaning<Dispatch> =
    Built(|found| Some(Dispatch::Route(RouteCommand::Model(Some(found.cast(Role::Model)?)))));
pub(crate) const SET_ROW: Meaning<Dispatch> = Built(|found| {
    let name = found.cast(Role::Specialist).or_else(|| found.cast(Role::Skill))?;
    Some(Dispatch::Route(RouteCommand::Set { name, phase: found.cast(Role::Phase)?, project: found.has("project") }))
});
pub(crate) const FORGET: Meaning<Dispatch> = Built(|found| {
    let name = found.cast(Role::Specialist).or_else(|| found.cast(Role::Skill))?;
    Some(Dispatch::Route(RouteCommand::Forget(name)))
});
pub(crate) const PICK: Meaning<DispatchReply> = Built(|found| {
    let phase = found.cast(Role::Phase).map(DispatchReply::Phase);
    phase.or_else(|| found.cast(Role::Specialist).map(DispatchReply::Specialist))
});
