//! Commands in words that no rule foresaw, by their likeness to the examples of `sayso_intent`.
//!
//! A guess counts only if it is sure, fits the situation, and leaves no words over that ask for anything.

use sayso_intent::{Chances, Intent, is_worded_as};

use super::command::{Names, sole_agent_in};
use super::matcher::{holds, is};
use super::utterance::{Utterance, fold};
use super::withdrawing::{by_place, by_some_words};
use super::{Command, Scene, VoiceCommand, is_bare_reply, is_correction, is_reassurance};
use crate::changes::{Reach, Span};
use crate::voices::Loudness;

/// The least chance that the words are no request.
const SURE: f32 = 0.9;
/// For a few words, which have little to go by, and for a command that throws something away.
const VERY_SURE: f32 = 0.98;
const FEW_LETTERS: usize = 20;
/// The words of a queued request make its withdrawal look like a request, and are a sign of their own.
const MAY_WITHDRAW: f32 = 0.5;
/// Worth asking "Stop?".
const MAY_STOP: f32 = 0.3;

pub(super) fn guess(text: &str, clauses: &[&str], names: &Names, scene: &Scene) -> Option<Command> {
    if holds_code(text) || is_bare_reply(text) || is("after-the-work", text) || is("moving-along", text) {
        return None;
    }
    let chances = Chances::new(text);
    let possible = Intent::ALL.iter().filter(|intent| chances.of(**intent) > 0.001);
    let fitting: Vec<_> = possible.filter_map(|&intent| Some((intent, meaning(intent, text, names, scene)?))).collect();
    let (intent, command) = fitting.iter().max_by(|(a, _), (b, _)| chances.of(*a).total_cmp(&chances.of(*b)))?;
    let alike = fitting.iter().filter(|(_, other)| is_alike(command, other));
    let own_chance: f32 = alike.map(|(intent, _)| chances.of(*intent)).sum();
    let any_chance: f32 = fitting.iter().map(|(intent, _)| chances.of(*intent)).sum();

    let is_sure = match command {
        Command::Withdraw { .. } if by_some_words(text, scene).is_some() => own_chance > MAY_WITHDRAW,
        Command::Withdraw { .. } => own_chance > VERY_SURE && is_worded_as(text, Intent::Withdraw),
        Command::Stop | Command::ClearQueue | Command::NewConversation => any_chance > VERY_SURE && own_chance > 0.8,
        _ => any_chance > (if length(text) < FEW_LETTERS { VERY_SURE } else { SURE }) && own_chance > 0.5,
    };
    (is_sure && (intent.has_free_text() || is_all_of_it(text, clauses, *intent))).then(|| command.clone())
}

/// For words during work that are no sure command.
pub(super) fn may_be_a_stop(text: &str, clauses: &[&str]) -> bool {
    let is_a_stop = |clause: &&str| Chances::new(clause).of(Intent::Stop) > MAY_STOP && !is_bare_reply(clause);
    let is_otherwise_meant = || holds_code(text) || is_correction(text) || is_reassurance(text);
    let is_in_a_clause = || clauses.iter().any(|clause| clause.contains(' ') && is_a_stop(clause));
    (is_a_stop(&text) || is_in_a_clause()) && !is_otherwise_meant()
}

/// What the intent comes to in this scene. `None` if the same words would be about the project here.
fn meaning(intent: Intent, text: &str, names: &Names, scene: &Scene) -> Option<Command> {
    let volume = |loudness| Command::Voice(VoiceCommand::Volume(loudness));
    let of_voice = |command| (scene.is_speaking || holds("speech-word", text)).then_some(command);
    let is_queued = !scene.queue.is_empty();
    match intent {
        // At a question, "don't do that" is a no.
        Intent::Stop if scene.is_asking => None,
        // "Kill it" may be about what was just named.
        Intent::Stop if (scene.is_mid_request || !scene.is_working) && is("vague", text) => None,
        Intent::Stop if scene.is_working => Some(Command::Stop),
        Intent::StopListening => Some(Command::StopListening),
        _ if scene.is_mid_request => None,
        Intent::Request => None,
        Intent::ForAgent => Some(Command::Ask { agent: sole_agent_in(text, names.agents)?, request: text.to_owned() }),
        Intent::Withdraw => {
            let request = by_some_words(text, scene).or_else(|| by_place(text, scene)?);
            request.map(|request| Command::Withdraw { request: Some(request) })
        }
        Intent::Stop => scene.is_speaking.then_some(Command::StopTalking),
        Intent::Status => scene.is_working.then_some(Command::Status),
        Intent::StopTalking => of_voice(Command::StopTalking),
        Intent::Wait => scene.is_speaking.then_some(Command::Wait),
        Intent::Faster => of_voice(Command::Faster),
        Intent::Slower => of_voice(Command::Slower),
        Intent::Louder => of_voice(volume(Loudness::Louder)),
        Intent::Quieter => of_voice(volume(Loudness::Quieter)),
        Intent::Repeat => Some(Command::Repeat),
        Intent::GoOn => Some(Command::GoOn),
        Intent::Undo => Some(Command::Undo(Reach::Last)),
        Intent::WhatChanged => Some(Command::WhatChanged),
        Intent::WalkChanges => Some(Command::WalkChanges(Span::LastTurn)),
        Intent::ReadError => Some(Command::ReadError),
        Intent::ReadCommand => Some(Command::ReadCommand),
        Intent::WhatDidYouHear => Some(Command::WhatDidYouHear),
        Intent::NewConversation => Some(Command::NewConversation),
        Intent::Spending => Some(Command::Spending),
        Intent::ContextUsed => Some(Command::ContextUsed),
        Intent::WhoIsThis => Some(Command::WhoIsThis),
        Intent::WhatDidIMiss => Some(Command::WhatDidIMiss),
        Intent::TextOnly => Some(Command::Aloud(false)),
        Intent::Aloud => Some(Command::Aloud(true)),
        Intent::Help => Some(Command::Help),
        Intent::ListRules => Some(Command::ListRules),
        Intent::ShowQueue => is_queued.then_some(Command::ShowQueue),
        Intent::ClearQueue => is_queued.then_some(Command::ClearQueue),
    }
}

/// Whether a user who meant the one is served by the other.
pub(super) fn is_alike(a: &Command, b: &Command) -> bool {
    use Command::{Status, StopTalking, Wait, WalkChanges, WhatChanged, WhatDidIMiss, Withdraw};
    a == b
        || matches!(
            (a, b),
            (StopTalking | Wait, StopTalking | Wait)
                | (WhatChanged | WalkChanges(_), WhatChanged | WalkChanges(_))
                | (Status | WhatDidIMiss, Status | WhatDidIMiss)
                | (Withdraw { .. }, Withdraw { .. })
        )
}

/// Some part is the command in its usual words, and no clause is an order for the agent. A reason may be about anything.
fn is_all_of_it(text: &str, clauses: &[&str], intent: Intent) -> bool {
    let is_it = |part: &str| is_worded_as(part, intent) && Chances::new(part).of(intent) > 0.4;
    let is_order = |part: &str| {
        // What the user wanted instead is all that the agent would have to go by.
        let is_wish = matches!(intent, Intent::Undo | Intent::Stop) && is("wish", part);
        (is_wish || is("agents-order", part) && !is_worded_as(part, intent))
            && Chances::new(part).of(Intent::Request) > SURE
    };
    let mut parts = clauses.iter().flat_map(|clause| clause.split(" and "));
    (is_it(text) || clauses.iter().any(|clause| is_it(clause))) && !parts.any(is_order)
}

/// As in `stop()`, `--help` and `cancel.rs`.
fn holds_code(text: &str) -> bool {
    let letters = fold(text);
    let is_in_a_number = |at: usize| at > 0 && letters[at - 1].is_ascii_digit();
    letters.iter().enumerate().any(|(at, letter)| !letter.is_alphanumeric() && !is_in_a_number(at))
}

/// A Hangul syllable counts as three letters.
fn length(text: &str) -> usize {
    Utterance::new(text).letters.iter().map(|letter| letter.value.len_utf8()).sum()
}
