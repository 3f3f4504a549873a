//! Which of the queued requests some words are about.

use super::Scene;
use super::matcher::{Matcher, holds, is};
use super::utterance::{Utterance, fold};
use crate::command::Command;
use crate::language::is_hangul;
use crate::memory::RequestId;

/// "The second one". `None` if the words name no place, and `Some(None)` if the queue has no such place.
pub(super) fn by_place(text: &str, scene: &Scene) -> Option<Option<RequestId>> {
    let utterance = Utterance::new(text);
    let (matcher, length) = (Matcher::new(&utterance), scene.queue.len());
    let index = match matcher.anywhere("place-from-the-end") {
        Some(found) => found.number().and_then(|place| length.checked_sub(place)),
        None => matcher.whole("holds-a-place")?.number().unwrap_or(length).checked_sub(1),
    };
    Some(index.and_then(|index| scene.queue.get(index)).map(|(id, _)| *id))
}

/// Words that name several requests, or one that is to stay, bring the question which is meant.
pub(super) fn with_care(command: Command, text: &str) -> Command {
    match command {
        Command::Withdraw { .. } | Command::ClearQueue if holds("not-just-one", text) => {
            Command::Withdraw { request: None }
        }
        command => command,
    }
}

/// "Cancel that last one" stops the work only if nothing has been asked for since.
pub(crate) fn names_last_request(text: &str) -> bool {
    holds("last-request", text)
}

/// "Drop the one about the docs", if just one queued request has all those words.
pub(super) fn withdrawal(clause: &str, scene: &Scene) -> Option<Command> {
    let subject =
        (!scene.queue.is_empty()).then(|| Matcher::new(&Utterance::new(clause)).whole("withdrawal")?.text())??;
    let words: Vec<_> = subject.split_whitespace().filter(|word| !is("function-word", word)).map(fold).collect();
    let has_words = |request: &str| words.iter().all(|word| has_word_beginning(request, word));
    match scene.queue.iter().filter(|(_, request)| has_words(request)).collect::<Vec<_>>()[..] {
        [] => None,
        [(id, _)] => Some(Command::Withdraw { request: Some(*id) }),
        _ => Some(Command::Withdraw { request: None }),
    }
}

/// The one queued request whose subject the words mention.
pub(super) fn by_some_words(text: &str, scene: &Scene) -> Option<RequestId> {
    let is_mentioned = |request: &str| {
        let words = request.split_whitespace().take(MOST_WORDS).filter(|word| !is("no-subject", word)).map(fold);
        // Without its ending.
        let mut stems =
            words.filter_map(|word| Some(word.get(..if is_hangul(*word.first()?) { 2 } else { 4 })?.to_vec()));
        stems.any(|stem| has_word_beginning(text, &stem))
    };
    let mut mentioned = scene.queue.iter().filter(|(_, request)| is_mentioned(request));
    mentioned.next().filter(|_| mentioned.next().is_none()).map(|(id, _)| *id)
}

/// A long request has some word of nearly any sentence.
const MOST_WORDS: usize = 12;

/// "UI" is not in "build".
fn has_word_beginning(text: &str, start: &[char]) -> bool {
    let said = Utterance::new(text);
    let letters = said.values(0..said.len());
    let begins_word = |at: usize| said.is_boundary(at) || !letters[at - 1].is_alphanumeric();
    !start.is_empty() && (0..letters.len()).any(|at| begins_word(at) && letters[at..].starts_with(start))
}
