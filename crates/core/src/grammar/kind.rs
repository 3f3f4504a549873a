//! Whether an utterance that is no command starts a new task.

use super::matcher::Matcher;
use super::utterance::Utterance;
use super::{is_correction, is_small_talk};
use crate::specialist::Task;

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
