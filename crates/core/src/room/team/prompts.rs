//! Writes what each member is told.

use super::Room;
use super::seats::Seat;
use crate::handoff;
use crate::language::Sentence;
use crate::routing::Terms;
use crate::secrets::redact;
use crate::team::{Entry, EntryKind, Member};

impl Room {
    /// The prompt, and what an agent that keeps no history needs before it.
    pub(super) fn briefing(&self, seat: &Seat) -> (String, Option<String>) {
        let Some(request) = self.turn.as_ref().map(|turn| &turn.request) else { return Default::default() };
        let is_own_agent = seat.agent == self.agent_for(request);
        let holder = request.assignment.holder(&self.gate.roster).filter(|_| seat.member == Member::Developer);
        let mut opening: Vec<_> = holder.map(|holder| self.introduction(holder)).into_iter().collect();
        if seat.member != Member::Verifier {
            opening.splice(..0, handoff::recap(&self.history, self.language, |agent| self.label(agent)));
        }
        let as_diff = (seat.terms == Terms::Delegate { edits: false }).then(|| self.text(Sentence::PromptAsDiff, &[]));
        let Some(run) = self.team.run.as_ref().filter(|_| self.team.is_at_work()) else {
            return (joined(opening.into_iter().chain([redact(&request.text)]).chain(as_diff)), None);
        };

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
        opening.push(self.text(role, &[]));
        let mut parts = Vec::new();
        let recap = match seat.member {
            Member::Verifier => {
                parts.extend(opening.into_iter().chain(run.evidence().map(shown)).chain([self.change_to_verify()]));
                None
            }
            _ if earlier.is_empty() => {
                parts.extend(opening.into_iter().chain(unseen.iter().map(shown)));
                None
            }
            member => {
                parts.extend(unseen.iter().filter(|entry| entry.from != member).map(shown));
                Some(joined(opening.into_iter().chain(earlier.iter().map(shown))))
            }
        };
        (joined(parts.into_iter().chain([self.text(duty, &[])]).chain(as_diff)), recap)
    }

    fn change_to_verify(&self) -> String {
        let inspected = self.team.shift.as_ref().and_then(|shift| shift.inspected.as_ref());
        match inspected.and_then(|inspected| inspected.diff.as_deref()) {
            Some("") => self.text(Sentence::PromptNothingChanged, &[]),
            Some(diff) => self.text(Sentence::PromptDiff, &[("diff", diff.trim_end_matches('\n'))]),
            None => {
                let files = self.turn.iter().flat_map(|turn| &turn.files_changed).map(String::as_str);
                self.text(Sentence::PromptNoDiff, &[("files", &files.collect::<Vec<_>>().join(", "))])
            }
        }
    }
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join("\n\n")
}
