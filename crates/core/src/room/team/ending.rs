//! How a run ends, and what is said and kept of it.

use super::{Doing, Room};
use crate::event::Event;
use crate::language::Sentence;
use crate::memory::clip;
use crate::question::Subject;
use crate::speakable::sentences;
use crate::team::{Ending, EntryKind, Job, Member};
use crate::turn::Turn;

/// A run's name in the history. No agent's own conversation took part, so each is told of it.
const TEAM: &str = "team";
const SPOKEN_BYTES: usize = 240;

impl Room {
    /// Any ending but a cancel, which is the user's own doing and is acknowledged as for any turn.
    pub(in crate::room) fn conclude(&mut self, ending: Ending) {
        let (Some(shift), Some(run)) = (&self.team.shift, &self.team.run) else { return };
        let rounds = self.count(run.round() - 1, Sentence::OneRound, Sentence::Rounds);
        let (sentence, advice) = match ending {
            Ending::Passed if shift.inspected.as_ref().is_some_and(|inspected| inspected.check_failed) => {
                return self.conclude(Ending::CheckFailed);
            }
            Ending::Passed => return self.passed(),
            Ending::CheckFailed => (Sentence::TeamCheckFailed, Some(Sentence::HowToReadBoard)),
            Ending::OutOfRounds => (Sentence::TeamOutOfRounds, Some(Sentence::HowToRaiseRounds)),
            Ending::OutOfTime => (Sentence::TeamOutOfTime, Some(Sentence::HowToRaiseTask)),
            Ending::OutOfCost => (Sentence::TeamOutOfCost, Some(Sentence::HowToRaiseCost)),
            Ending::ArchitectFailed => (Sentence::TeamArchitectFailed, None),
            Ending::DeveloperFailed => (Sentence::TeamDeveloperFailed, None),
            Ending::Unverified | Ending::Cancelled => (Sentence::TeamUnverified, None),
        };
        let said = self.text(sentence, &[("rounds", &rounds), ("cost", &format!("{:.2}", shift.spent))]);
        self.complain(said, &[&advice.map(|advice| self.text(advice, &[])).unwrap_or_default()]);
        if let Some(turn) = self.disband(ending) {
            self.backlog.set_aside(turn.remainder(), false);
            self.mention_held_queue();
        }
    }

    fn passed(&mut self) {
        let Some(run) = &self.team.run else { return };
        let [report, verdict] =
            [EntryKind::Result, EntryKind::Pass].map(|kind| run.last(kind).map_or("", |entry| &entry.content));
        let mut said = vec![self.text(Sentence::TeamPassed, &[("round", &run.round().to_string())])];
        let text = [&said.join(" "), report, verdict].join("\n\n");
        said.extend(Some(self.opening_of(report, 2)).filter(|opening| !opening.is_empty()));
        let developer = self.seat(Member::Developer).map(|seat| seat.agent.clone());
        self.recall.read(&text);
        self.emit(Event::Answer { agent: developer.unwrap_or_else(|| self.current_agent()), text });
        for line in &said {
            self.narrator.narrate(line.clone(), self.turn_id(), self.language);
        }
        self.recall.repeatable = said;
        self.disband(Ending::Passed);
        self.mention_held_queue();
    }

    /// Ends the turn of a team or an errand, and all that runs for it.
    pub(in crate::room) fn disband(&mut self, ending: Ending) -> Option<Turn> {
        let is_team = self.team.is_at_work();
        self.withdraw_questions(|subject| matches!(subject, Subject::Team));
        self.post(Member::Sayso, Member::Everyone, EntryKind::Ending, ending.name());
        self.dismiss();
        let own = self.agent_for(&self.turn.as_ref()?.request);
        if let (Some(run), Some(turn)) = (self.team.run.as_ref().filter(|_| is_team), &mut self.turn) {
            let latest = [EntryKind::Result, EntryKind::Ending].into_iter().filter_map(|kind| run.last(kind));
            turn.reply = latest.map(ToString::to_string).collect::<Vec<_>>().join("\n\n");
            TEAM.clone_into(&mut turn.agent);
        }
        let mut turn = self.close_turn(true)?;
        (turn.agent, turn.reply) = (own, String::new());
        Some(turn)
    }

    pub(super) fn dismiss(&mut self) {
        [Member::Architect, Member::Developer, Member::Verifier].into_iter().for_each(|member| self.unseat(member));
        self.order_job(Job::Stop, Doing::Nothing);
        self.team.shift = None;
    }

    /// The first sentences of an agent's Markdown, for the ear.
    pub(super) fn opening_of(&self, markdown: &str, count: usize) -> String {
        let first = sentences(markdown, self.language).into_iter().take(count);
        first.map(|sentence| clip(&sentence, SPOKEN_BYTES)).collect::<Vec<_>>().join(" ")
    }
}
