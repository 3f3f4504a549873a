//! Words that are commands only during a review, a dictation or an answer.

use serde::{Deserialize, Serialize};

use super::matcher::Matcher;
use super::utterance::Utterance;

/// No command is longer, so that only the ends of a dictated passage need a look.
const LONGEST_COMMAND: usize = 120;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReviewCommand {
    Next,
    Back,
    NextFile,
    PreviousFile,
    ReadLines,
    UndoFile,
    End,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DictationCommand {
    Begin,
    Send,
    ReadBack,
    DeleteSentence,
    Discard,
}

/// The meaning whose tag the rule notes.
fn tagged<T: Copy>(rule: &str, text: &str, meanings: &[(&str, T)]) -> Option<T> {
    let utterance = Utterance::new(text);
    let found = Matcher::new(&utterance).whole(rule)?;
    meanings.iter().find(|(tag, _)| found.has(tag)).map(|(_, meaning)| *meaning)
}

pub fn review_command(text: &str) -> Option<ReviewCommand> {
    use ReviewCommand::*;
    let meanings = [
        ("next", Next),
        ("back", Back),
        ("next-file", NextFile),
        ("previous-file", PreviousFile),
        ("lines", ReadLines),
        ("undo", UndoFile),
        ("end", End),
    ];
    tagged("in-review", text, &meanings)
}

pub fn dictation_command(text: &str) -> Option<DictationCommand> {
    use DictationCommand::*;
    let meanings =
        [("begin", Begin), ("send", Send), ("read", ReadBack), ("delete", DeleteSentence), ("discard", Discard)];
    (text.len() <= LONGEST_COMMAND).then(|| tagged("in-dictation", text, &meanings))?
}

/// Parts the dictated words from a sentence before them that begins the dictation, and one after them that sends it.
pub fn split_dictation(text: &str) -> (bool, &str, bool) {
    let is_end = |letter| ".!?:".contains(letter);
    let opening =
        text.split_once(is_end).filter(|(first, _)| dictation_command(first) == Some(DictationCommand::Begin));
    let rest = opening.map_or(text, |(_, rest)| rest).trim();
    let last = rest.trim_end_matches(['.', '!']).rfind(['.', '!', '?']).map(|at| rest.split_at(at + 1));
    let closing = last
        .filter(|(_, last)| last.starts_with(' ') && dictation_command(last.trim()) == Some(DictationCommand::Send));
    (opening.is_some(), closing.map_or(rest, |(words, _)| words), closing.is_some())
}

/// "Skip", over an answer.
pub fn is_skip(text: &str) -> bool {
    super::matcher::is("skip-ahead", text)
}

/// Whether a request asks the agent to look at the user's latest screenshot.
pub fn names_screenshot(text: &str) -> bool {
    let utterance = Utterance::new(text);
    let matcher = Matcher::new(&utterance);
    matcher.anywhere("last-screenshot").is_some() && matcher.anywhere("screenshot-as-a-file").is_none()
}
