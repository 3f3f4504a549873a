//! Everything that a room does because time has passed.

use super::{Front, Room};
use crate::attention::Alertness;
use crate::effect::{Cue, Effect, VoiceOrder};
use crate::language::Sentence;
use crate::narrator::Role;
use crate::time::Time;

#[derive(Debug, Clone, PartialEq, Eq)]
enum Timer {
    /// The reply has paused on what may be a whole sentence.
    Stall,
    /// A turn has been silent for a moment.
    WorkingCue,
    /// Verbose progress has gathered into a batch.
    Progress,
    /// A turn has been silent for long.
    Reassure,
    /// A turn has used up its time.
    Timeout,
    /// A delegate has used up its time.
    SlowDelegate,
    /// A question has gone unanswered.
    Reminder,
    /// A question has waited long enough to be pushed.
    Push,
    /// Nobody objected to a route.
    Lapse(u64),
    /// The voice sample has not come.
    NoSample,
    /// A starting agent has not listed its models in time.
    SlowAgent,
    /// An agent that is not the current one has gone unused.
    Retire(String),
    /// Nobody has said anything for a long time.
    Doze,
}

impl Room {
    /// When the host must next send [`Input::Tick`](crate::input::Input::Tick).
    pub fn next_deadline(&self) -> Option<Time> {
        self.timers().into_iter().map(|(_, due)| due).min()
    }

    pub(super) fn tick(&mut self) {
        if let Some((timer, _)) =
            self.timers().into_iter().filter(|(_, due)| *due <= self.now).min_by_key(|(_, due)| *due)
        {
            self.fire(timer);
        }
    }

    fn timers(&self) -> Vec<(Timer, Time)> {
        let user_silent = !self.ear.speaking;
        let has_floor = user_silent && self.narrator.is_quiet() && self.questions.is_empty();
        let may_remark = has_floor && self.setup.front != Front::Headless;
        let mut timers = Vec::new();
        let current = self.current_agent();
        let mut in_use = vec![current.as_str()];
        in_use.extend(self.gate.pending.iter().filter_map(|pending| pending.request.agent.as_deref()));
        in_use.extend(self.background.unfinished().map(|(agent, _)| agent));
        match &self.turn {
            Some(turn) => {
                in_use.push(&turn.agent);
                let limit = if turn.is_chat { self.setup.chat_timeout } else { self.setup.task_timeout };
                timers.extend([
                    (Timer::Stall, turn.stall_due),
                    (Timer::WorkingCue, turn.cue_due.filter(|_| may_remark)),
                    (Timer::Progress, turn.progress_due.filter(|_| may_remark)),
                    (Timer::Reassure, (may_remark && self.tree.held.is_none()).then(|| turn.reassurance_due())),
                    (Timer::Timeout, limit.and_then(|limit| turn.timeout_due(limit))),
                ]);
            }
            None => timers.push((Timer::Doze, self.attention.doze_due().filter(|_| !self.ear.muted && user_silent))),
        }
        if let Some(open) = self.questions.open().filter(|open| user_silent && !self.narrator.is_asking(open.id)) {
            timers.extend([(Timer::Reminder, open.reminder_due()), (Timer::Lapse(open.id), open.lapse_due())]);
        }
        timers.push((Timer::SlowDelegate, self.delegate_deadline()));
        timers.push((Timer::Push, self.question_push_due()));
        timers.push((Timer::NoSample, self.voicing.sample_due().filter(|_| user_silent)));
        timers.push((Timer::SlowAgent, self.gate.agent_deadline()));
        if let Some((agent, due)) =
            self.setup.retire_after.and_then(|after| self.conversations.next_to_retire(&in_use, after))
        {
            timers.push((Timer::Retire(agent.to_owned()), Some(due)));
        }
        timers.into_iter().filter_map(|(timer, due)| Some((timer, due?))).collect()
    }

    fn fire(&mut self, timer: Timer) {
        match (timer, &mut self.turn) {
            (Timer::Stall, Some(turn)) => {
                turn.stall_due = None;
                let (agent, sentences) = (turn.agent.clone(), turn.speakable.stalled());
                self.narrate(&agent, sentences);
            }
            (Timer::WorkingCue, Some(turn)) => {
                turn.cue_due = None;
                self.out.push(Effect::Voice(VoiceOrder::Cue(Cue::Working)));
            }
            (Timer::Progress, Some(turn)) => {
                let progress = turn.take_progress();
                self.say_progress(progress);
            }
            (Timer::Reassure, Some(turn)) => {
                turn.lengthen_reassurance();
                self.narrator.queue(self.line(self.text(Sentence::StillWorking, &[]), Role::Progress));
            }
            (Timer::Timeout, _) => self.timed_out(),
            (Timer::SlowDelegate, _) => self.delegate_failed(crate::team::Setback::TimedOut),
            (Timer::Reminder, _) => {
                self.questions.open_mut().into_iter().for_each(|open| open.count_reminder());
                self.reply(Sentence::Reminder, &[]);
                self.read_question();
            }
            (Timer::Lapse(question), _) => self.apply(question, super::choosing::LATER),
            (Timer::Push, _) => self.push_question(),
            (Timer::NoSample, _) => {
                self.stop_recording();
                self.tell(Sentence::SampleNeverCame, &[]);
            }
            (Timer::SlowAgent, _) => self.advance_gate(),
            (Timer::Retire(agent), _) => self.close_conversation(&agent),
            (Timer::Doze, _) => {
                self.attention.alertness = Alertness::Dozing;
                let name = self.attention.name().to_owned();
                self.tell(Sentence::Dozing, &[("name", &name)]);
            }
            (Timer::Stall | Timer::WorkingCue | Timer::Progress | Timer::Reassure, None) => {}
        }
    }
}
