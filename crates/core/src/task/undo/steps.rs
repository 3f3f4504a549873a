//! Tells the host where each undo step begins and ends, and keeps track of what it is doing about them.
//!
//! The turns that follow one another for one request are one step: a restart with a remark, a move to the next model.

use super::hold_sentence;
use crate::agent::TurnId;
use crate::changes::{Hold, StepId, StepOrder, TreeNews, TreeOrder};
use crate::context::Context;
use crate::event::Event;
use crate::language::Sentence;
use crate::memory::RequestId;
use crate::output::Output;
use crate::task::turn::Turn;

#[derive(Debug, Default)]
pub(in crate::task) struct Checkpoints {
    /// Oldest first. There is more than one only while a cancelled turn may still be writing.
    open: Vec<Step>,
    paused: Option<PausedStep>,
    hold: Option<Hold>,
    descriptions_owed: usize,
    is_recording: bool,
    has_warned: bool,
}

#[derive(Debug)]
struct Step {
    id: StepId,
    request: RequestId,
    /// Of its latest turn.
    origin: TurnId,
}

#[derive(Debug)]
struct PausedStep {
    origin: TurnId,
    is_still_running: bool,
}

/// What may write although no turn is running for it.
pub(super) struct Leftovers {
    pub is_winding_down: bool,
    /// The latest turn that has left work running.
    pub origin: Option<TurnId>,
}

impl Checkpoints {
    pub fn hold(&self) -> Option<Hold> {
        self.hold
    }

    pub fn is_busy(&self) -> bool {
        self.is_recording || self.descriptions_owed > 0
    }

    /// `writing` is the running turn, if it may write.
    pub(super) fn follow(&mut self, cx: &mut Context, writing: Option<&Turn>, leftovers: Leftovers) {
        let current = self.open.pop_if(|step| writing.is_some_and(|turn| turn.request.id == step.request));
        if !leftovers.is_winding_down {
            for Step { id, origin, .. } in self.open.drain(..) {
                let pauses = leftovers.origin == Some(origin);
                self.paused = pauses.then_some(PausedStep { origin, is_still_running: true }).or(self.paused.take());
                cx.output(Output::Step(StepOrder::End { step: id, pauses }));
            }
        }
        if let Some(turn) = writing {
            let id = current.map_or_else(|| self.begin(cx, turn), |step| step.id);
            self.open.push(Step { id, request: turn.request.id, origin: turn.origin });
        } else if let Some(paused) = self.running_paused_step().filter(|paused| leftovers.origin != Some(paused.origin))
        {
            paused.is_still_running = false;
            cx.output(Output::Step(StepOrder::CatchUp));
        }
    }

    fn begin(&mut self, cx: &mut Context, turn: &Turn) -> StepId {
        let (step, resumes) = (StepId(turn.id), self.paused.take_if(|paused| paused.origin == turn.origin).is_some());
        cx.output(Output::Step(StepOrder::Begin { step, request: turn.request.brief(), resumes }));
        step
    }

    /// While a step is open, what changes belongs to that one.
    fn running_paused_step(&mut self) -> Option<&mut PausedStep> {
        self.paused.as_mut().filter(|paused| paused.is_still_running && self.open.is_empty())
    }

    pub(super) fn catch_up(&mut self, cx: &mut Context) {
        if self.running_paused_step().is_some() {
            cx.output(Output::Step(StepOrder::CatchUp));
        }
    }

    pub(super) fn order(&mut self, cx: &mut Context, order: TreeOrder) {
        if !matches!(order, TreeOrder::Restore { .. } | TreeOrder::Abandon) {
            self.catch_up(cx);
        }
        self.descriptions_owed +=
            usize::from(matches!(order, TreeOrder::Describe { .. } | TreeOrder::DescribeSince(_)));
        cx.output(Output::Tree(order));
    }

    pub(super) fn note(&mut self, cx: &mut Context, news: &TreeNews) {
        match news {
            TreeNews::Held(hold) => {
                self.hold = *hold;
                if let Some(hold) = hold {
                    cx.tell(hold_sentence(*hold), &[]);
                }
            }
            TreeNews::Recording(is_recording) => self.is_recording = *is_recording,
            TreeNews::Unprotected(reason) if !std::mem::replace(&mut self.has_warned, true) => {
                cx.tell(Sentence::NoCheckpoint, &[]);
                cx.emit(Event::Note { text: reason.clone() });
            }
            TreeNews::Described(_) => self.descriptions_owed = self.descriptions_owed.saturating_sub(1),
            _ => {}
        }
    }
}
