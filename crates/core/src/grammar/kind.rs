//! Whether an utterance that is no command starts a new task.

use super::matcher::{Matcher, holds, is};
use super::utterance::Utterance;
use super::{is_correction, is_question, is_small_talk};
use crate::language::is_hangul;
use crate::specialist::Task;

const MOST_CLAUSES: usize = 24;
const MOST_WORDS: usize = 40;
/// A role states its limits at the start.
const ROLE_BYTES: usize = 1500;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UtteranceKind {
    Chat,
    /// Leans on the task in hand: "and the other file too", "why?", "try again", "commit that".
    FollowUp,
    Task,
}

pub fn kind_of(utterance: &str, has_task_in_hand: bool) -> UtteranceKind {
    let letters = Utterance::new(utterance);
    let matcher = Matcher::new(&letters);
    let is = |rule| matcher.whole(rule).is_some();
    if has_task_in_hand && is("bare-answer") {
        UtteranceKind::FollowUp
    } else if !utterance.contains(char::is_alphanumeric) || is_small_talk(utterance) || is("chat") || is("bare-answer")
    {
        UtteranceKind::Chat
    } else if has_task_in_hand && !is("new-subject") && (is("follow-up") || is_correction(utterance)) {
        UtteranceKind::FollowUp
    } else if !is("holds-an-order") && Task::read(utterance).is_sociable() {
        UtteranceKind::Chat
    } else {
        UtteranceKind::Task
    }
}

/// Whether the words order a change to the project, in any of their clauses.
pub fn asks_for_change(utterance: &str) -> bool {
    let letters = Utterance::new(utterance);
    let orders = |clause| is("changing-order", letters.as_written(clause));
    letters.clauses().take(MOST_CLAUSES).any(orders)
}

/// The same, or a follow-up such as "yes" or "do it", which takes up a change that the agent has offered.
pub fn agrees_to_change(utterance: &str) -> bool {
    // No list has every verb that changes something, but those that only look are few.
    let is_other_order = || {
        is("order-about-it", utterance)
            && !holds("only-looking", utterance)
            && kind_of(utterance, true) == UtteranceKind::FollowUp
    };
    asks_for_change(utterance) || is("taking-up", utterance) || (!is_question(utterance) && is_other_order())
}

/// Whether a role's text tells the agent to change nothing, with no exception.
pub fn forbids_changes(role: &str) -> bool {
    let forbids = |sentence: &str| {
        let letters = Utterance::new(sentence);
        let matcher = Matcher::new(&letters);
        matcher.anywhere("ban-on-changes").is_some() && matcher.anywhere("exception").is_none()
    };
    role[..role.floor_char_boundary(ROLE_BYTES)].split(['.', '\n']).any(forbids)
}

/// Whether the words are a question about something that the answer spoke of.
pub fn asks_about(utterance: &str, answer: &str) -> bool {
    if !is_question(utterance) || is("new-subject", utterance) || asks_for_change(utterance) {
        return false;
    }
    let answer = answer.to_lowercase();
    let is_named = |word: &str| {
        // Endings differ: "pass" and "passing", 테스트가 and 테스트는.
        let (least, most) =
            if word.starts_with(is_hangul) { (3, word.chars().count().saturating_sub(1)) } else { (4, 5) };
        let stem: String = word.to_lowercase().chars().take(most).collect();
        word.chars().count() >= least && answer.contains(&stem) && !is("common-word", word)
    };
    utterance.split(|letter: char| !letter.is_alphanumeric()).take(MOST_WORDS).any(is_named)
}
