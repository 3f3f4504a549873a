//! How a run ends, and what is said and kept of it.

use super::{Doing, Finish, Team, opening_of};
use crate::context::Context;
use crate::event::Event;
use crate::language::Sentence;
use crate::output::Output;
use crate::task::questions::Subject;
use crate::team::{Ending, EntryKind, Job, Member};

/// A run's name in the history. No agent's own conversation took part, so each is told of it.
const TEAM: &str = "team";

impl Team<'_> {
    /// Any ending but a cancel, which is the user's own doing and is acknowledged as for any turn.
    pub fn conclude(&mut self, cx: &mut Context, ending: Ending) {
        let round = self.run.as_ref().map_or(1, |run| run.round());
        let (sentence, advice) = match ending {
            Ending::Passed if self.shift.inspected.as_ref().is_some_and(|inspected| inspected.has_check_failed) => {
                return self.conclude(cx, Ending::CheckFailed);
            }
            Ending::Passed => return self.passed(cx, round),
            Ending::CheckFailed => (Sentence::TeamCheckFailed, Some(Sentence::HowToReadBoard)),
            Ending::OutOfRounds => (Sentence::TeamOutOfRounds, Some(Sentence::HowToRaiseRounds)),
            Ending::OutOfTime => (Sentence::TeamOutOfTime, Some(Sentence::HowToRaiseTask)),
            Ending::OutOfCost => (Sentence::TeamOutOfCost, Some(Sentence::HowToRaiseCost)),
            Ending::ArchitectFailed => (Sentence::TeamArchitectFailed, None),
            Ending::DeveloperFailed => (Sentence::TeamDeveloperFailed, None),
            Ending::Unverified | Ending::Cancelled => (Sentence::TeamUnverified, None),
        };
        let rounds = cx.language.count(round - 1, Sentence::OneRound, Sentence::Rounds);
        let said = cx.text(sentence, &[("rounds", &rounds), ("cost", &format!("{:.2}", self.shift.spent))]);
        let advice = [advice, cx.is_headless().then_some(Sentence::HowToResumeTeam)];
        let [advice, resuming] = advice.map(|advice| advice.map(|advice| cx.text(advice, &[])).unwrap_or_default());
        cx.complain(said, &[&advice, &resuming]);
        self.shift.finish = Some(Finish::Run(ending));
    }

    fn passed(&mut self, cx: &mut Context, round: usize) {
        let [report, verdict] = [EntryKind::Result, EntryKind::Pass].map(|kind| self.last(kind).unwrap_or_default());
        let news = cx.text(Sentence::TeamPassed, &[("round", &round.to_string())]);
        let text = [&news, report, verdict].join("\n\n");
        let sentences = [news, opening_of(report, 2, cx.language)].into_iter().filter(|it| !it.is_empty()).collect();
        let developer = self.conversations.of_member(Member::Developer).map(|(_, it)| it.agent.as_str());
        let agent = developer.unwrap_or(self.placement.agent(&cx.default_agent)).to_owned();
        self.recall.read(&text);
        cx.emit(Event::Answer { agent, text });
        cx.output(Output::Narrate { agent: None, sentences, is_aside: false });
        self.shift.finish = Some(Finish::Run(Ending::Passed));
    }

    /// Puts the ending on the board, and leaves the turn as the history is to have it.
    pub(super) fn close(&mut self, cx: &mut Context, ending: Ending) {
        self.questions.withdraw(cx, |subject| matches!(subject, Subject::Team));
        self.post(cx, Member::Sayso, Member::Everyone, EntryKind::Ending, ending.name());
        self.dismiss(cx);
        if let Some(run) = &self.run {
            let latest = [EntryKind::Result, EntryKind::Ending].into_iter().filter_map(|kind| run.last(kind));
            self.turn.reply = latest.map(ToString::to_string).collect::<Vec<_>>().join("\n\n");
            TEAM.clone_into(&mut self.turn.agent);
        }
    }

    pub(super) fn dismiss(&mut self, cx: &mut Context) {
        for member in [Member::Architect, Member::Developer, Member::Verifier] {
            self.unseat(cx, member);
        }
        self.order(cx, Job::Stop, Doing::Nothing);
    }
}
