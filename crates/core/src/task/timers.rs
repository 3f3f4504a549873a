//! Everything that a task does because time has passed.

use super::Task;
use super::admitting::Pending;
use super::stage::Stage;
use crate::context::Context;
use crate::effect::{ConversationId, Cue, Effect, SpeechOrder};
use crate::team::Setback;
use crate::time::Time;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Timer {
    /// The reply has paused on what may be a whole sentence.
    Stall,
    /// A turn has been silent for a moment.
    WorkingCue,
    /// It has been silent for long enough to say who has it.
    NameSpecialist,
    /// Verbose progress has gathered into a batch.
    Progress,
    /// A turn has been silent for long.
    Reassure,
    /// A turn has used up its time.
    Timeout,
    /// A delegate has used up its time.
    SlowDelegate,
    /// A starting agent has not listed its models in time.
    SlowAgent,
    /// An agent that is not the current one has gone unused.
    Retire(ConversationId),
}

impl Task {
    /// `silent_since` is `None` while a remark on progress would interrupt someone.
    pub fn next_timer(&self, cx: &Context, silent_since: Option<Time>) -> Option<(Timer, Time)> {
        let of_turn = self.stage.turn().into_iter().flat_map(|turn| {
            let limit = if turn.is_chat { cx.timeouts.chat } else { cx.timeouts.task };
            let reassurance = silent_since.filter(|_| self.checkpoints.hold().is_none());
            [
                (Timer::Stall, turn.stall_due),
                (Timer::WorkingCue, silent_since.and(turn.cue_due)),
                (Timer::NameSpecialist, silent_since.and_then(|since| turn.naming_due(since))),
                (Timer::Progress, silent_since.and(turn.progress_due)),
                (Timer::Reassure, reassurance.map(|since| turn.reassurance_due(since))),
                (Timer::Timeout, limit.and_then(|limit| turn.timeout_due(limit))),
            ]
        });
        let delegate = if let Stage::Team(turn, shift) = &self.stage { shift.delegate_due(turn) } else { None };
        let others =
            [(Timer::SlowDelegate, delegate), (Timer::SlowAgent, self.stage.pending().and_then(Pending::agent_due))];
        let all = of_turn.chain(others).filter_map(|(timer, due)| Some((timer, due?)));
        all.chain(self.next_to_retire(cx)).min_by_key(|(_, due)| *due)
    }

    fn next_to_retire(&self, cx: &Context) -> Option<(Timer, Time)> {
        // Sixteen side tasks that wait to be landed need no agents.
        let current = self.side().is_none().then(|| self.placement.agent(&cx.default_agent));
        let after = cx.timeouts.idle_agent?;
        let awaited = self.stage.pending().and_then(|pending| pending.request().agent.as_deref());
        let working = self.stage.turn().map(|turn| turn.agent.as_str());
        let (id, since) = self.conversations.most_idle(|id, agent| {
            [current, awaited, working].contains(&Some(agent)) || self.left_running().any(|(busy, _)| busy == id)
        })?;
        Some((Timer::Retire(id), since + after))
    }

    pub fn fire(&mut self, cx: &mut Context, timer: Timer) {
        match (timer, self.stage.turn_mut()) {
            (Timer::Stall, Some(turn)) => turn.stalled(cx),
            (Timer::WorkingCue, Some(turn)) => {
                turn.cue_due = None;
                cx.effect(Effect::Speech(SpeechOrder::Cue(Cue::Working)));
            }
            (Timer::NameSpecialist, Some(turn)) => turn.name_specialist(cx),
            (Timer::Progress, _) => self.say_progress(cx),
            (Timer::Reassure, Some(turn)) => turn.reassure(cx),
            (Timer::Timeout, _) => self.timed_out(cx),
            (Timer::SlowDelegate, _) => self.with_team(cx, |team, cx| team.delegate_failed(cx, Setback::TimedOut)),
            (Timer::SlowAgent, _) => self.advance_admission(cx),
            (Timer::Retire(id), _) => self.close_conversation(cx, id),
            (Timer::Stall | Timer::WorkingCue | Timer::NameSpecialist | Timer::Reassure, None) => {}
        }
    }
}
