//! Brings an agent up to date on a conversation that it missed.

use crate::language::{Language, Sentence};
use crate::memory::{Exchange, History, clip};
use crate::secrets::redact;

const UTTERANCES: usize = 4;
/// Each part has its own share, so a huge answer cannot crowd out a decision. Together they stay under 6 KB.
const UTTERANCE_BYTES: usize = 300;
const DECISIONS_BYTES: usize = 900;
const FILES_BYTES: usize = 600;
const WORK_BYTES: usize = 200;
const ANSWER_BYTES: usize = 2_500;

/// What `agent` has missed since its last turn, if anything. `label` gives an agent's name in sentences.
pub(crate) fn missed(
    history: &History,
    agent: &str,
    language: Language,
    label: impl Fn(&str) -> String,
) -> Option<String> {
    let seen = history.exchanges.iter().rposition(|exchange| exchange.agent == agent).map_or(0, |last| last + 1);
    let missed = &history.exchanges[seen..];
    let from = label(&missed.last()?.agent);
    let heading = Sentence::HandoffHeading.with(language, &[("from", &from), ("to", &label(agent))]);
    Some(compose(heading, history, missed, language, label))
}

/// The conversation so far, for an agent that has none of it.
pub(crate) fn recap(history: &History, language: Language, label: impl Fn(&str) -> String) -> Option<String> {
    (!history.exchanges.is_empty())
        .then(|| compose(Sentence::RecapHeading.plain(language), history, &history.exchanges, language, label))
}

fn compose(
    heading: String,
    history: &History,
    missed: &[Exchange],
    language: Language,
    label: impl Fn(&str) -> String,
) -> String {
    // Secrets go before the text is cut, or half a key would no longer look like one.
    let share = |text: &str, bytes| clip(&redact(text), bytes);
    let mut parts = vec![heading];
    if !history.decisions.is_empty() {
        let rows: Vec<_> =
            history.decisions.iter().map(|made| format!("- {} {}", made.question, made.answer)).collect();
        parts.push(Sentence::HandoffDecisions.plain(language));
        parts.push(share(&rows.join("\n"), DECISIONS_BYTES));
    }
    parts.push(Sentence::HandoffUtterances.plain(language));
    let recent = &history.exchanges[history.exchanges.len().saturating_sub(UTTERANCES)..];
    parts.extend(recent.iter().map(|exchange| format!("- {}", share(&exchange.request, UTTERANCE_BYTES))));

    let mut files: Vec<_> = missed.iter().flat_map(|exchange| &exchange.files).map(String::as_str).collect();
    files.sort_unstable();
    files.dedup();
    if !files.is_empty() {
        parts.push(Sentence::HandoffFiles.with(language, &[("files", &share(&files.join(", "), FILES_BYTES))]));
    }
    if let Some(work) = missed.iter().rfind(|exchange| !exchange.files.is_empty()).filter(|work| !recent.contains(work))
    {
        let (request, answer) = (share(&work.request, WORK_BYTES), share(&work.answer, WORK_BYTES));
        parts.push(Sentence::HandoffWork.with(language, &[("request", &request), ("answer", &answer)]));
    }
    if let Some(last) = missed.iter().rfind(|exchange| !exchange.answer.trim().is_empty()) {
        parts.push(Sentence::HandoffAnswer.with(language, &[("agent", &label(&last.agent))]));
        parts.push(share(&last.answer, ANSWER_BYTES));
    }
    parts.push(Sentence::HandoffEnd.plain(language));
    parts.join("\n")
}
