//! Writes what each member is told.

use super::Team;
use super::members::Seat;
use crate::context::Context;
use crate::language::Sentence;
use crate::routing::Terms;
use crate::secrets::redact;
use crate::task::handoff;
use crate::task::prompts::introduction;
use crate::team::{Entry, EntryKind, Member};

impl Team<'_> {
    /// The prompt, and what an agent that keeps no history needs before it.
    pub(super) fn prompt(&self, cx: &Context, seat: Seat) -> (String, Option<String>) {
        let request = &self.turn.request;
        let recap = handoff::recap(self.history, cx.language, |agent| cx.label(agent))
            .filter(|_| seat.member != Member::Verifier);
        let holder = cx.dispatch.holder(request).filter(|_| seat.member == Member::Developer);
        let mut opening: Vec<_> =
            recap.into_iter().chain(holder.map(|holder| introduction(holder, cx.language))).collect();
        let as_diff = (seat.terms == Terms::Delegate { edits: false }).then(|| cx.text(Sentence::PromptAsDiff, &[]));
        let Some(run) = &self.run else {
            return (joined(opening.into_iter().chain([redact(&request.text)]).chain(as_diff)), None);
        };
        let is_own_agent = self.turn.agent == self.own_agent(cx);
        let shown = |entry: &Entry| match entry.from {
            // The user's words reach their own agent as they always do, and check output was filtered as it came.
            Member::User if is_own_agent => format!("### {entry}"),
            _ if entry.kind == EntryKind::Check => format!("### {entry}"),
            _ => format!("### {}", redact(&entry.to_string())),
        };
        let (earlier, unseen) = run.board.split_at(seat.seen.min(run.board.len()));
        let (role, duty) = match seat.member {
            Member::Verifier => (Sentence::PromptVerifier, Sentence::PromptVerify),
            Member::Architect if run.last(EntryKind::Design).is_none() => {
                (Sentence::PromptArchitect, Sentence::PromptFrame)
            }
            Member::Architect => (Sentence::PromptArchitect, Sentence::PromptAdvise),
            _ => (Sentence::PromptDeveloper, Sentence::PromptDevelop),
        };
        opening.push(cx.text(role, &[]));
        let (parts, recap): (Vec<_>, _) = match seat.member {
            Member::Verifier => (
                opening.into_iter().chain(run.evidence().map(shown)).chain([self.change_to_verify(cx)]).collect(),
                None,
            ),
            _ if earlier.is_empty() => (opening.into_iter().chain(unseen.iter().map(shown)).collect(), None),
            member => (
                unseen.iter().filter(|entry| entry.from != member).map(shown).collect(),
                Some(joined(opening.into_iter().chain(earlier.iter().map(shown)))),
            ),
        };
        (joined(parts.into_iter().chain([cx.text(duty, &[])]).chain(as_diff)), recap)
    }

    fn change_to_verify(&self, cx: &Context) -> String {
        match self.shift.inspected.as_ref().and_then(|inspected| inspected.diff.as_deref()) {
            Some("") => cx.text(Sentence::PromptNothingChanged, &[]),
            Some(diff) => cx.text(Sentence::PromptDiff, &[("diff", diff.trim_end_matches('\n'))]),
            None => cx.text(Sentence::PromptNoDiff, &[("files", &self.turn.files_changed.join(", "))]),
        }
    }
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join("\n\n")
}
