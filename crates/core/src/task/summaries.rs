//! Smart progress: a small model words a batch of tool events. The plain summary waits in case it does not.

use std::time::Duration;

use super::Task;
use super::stage::Stage;
use super::turn::Turn;
use crate::agent::TurnId;
use crate::context::Context;
use crate::effect::{ConversationId, Effect};
use crate::language::Sentence;
use crate::memory::Purpose;
use crate::output::Manner;
use crate::outside::Outbound;
use crate::speakable::sentences;

const BATCH: Duration = Duration::from_secs(4);
const MAX_STEPS: usize = 8;
/// A longer sentence is no summary.
const MAX_CHARS: usize = 200;

#[derive(Debug, Default)]
pub(super) struct Summaries {
    steps: Vec<String>,
    awaited: Option<Awaited>,
    is_trouble_shown: bool,
}

#[derive(Debug)]
struct Awaited {
    id: u64,
    moment: Moment,
    plain: String,
}

/// Progress is news for as long as this stays the same.
#[derive(Debug, PartialEq)]
struct Moment {
    turn: TurnId,
    /// In a team, that of the member who is working.
    conversation: ConversationId,
    /// How much of the reply has been handed to the voice.
    read_out: usize,
}

impl Moment {
    /// What a team, a planner or a researcher writes as it works is not spoken, and so outdates nothing.
    fn of(stage: &Stage) -> Option<Self> {
        let turn = stage.turn()?;
        let is_spoken = turn.request.purpose == Purpose::Work && !matches!(stage, Stage::Team(..));
        Some(Self {
            turn: turn.id,
            conversation: turn.conversation,
            read_out: if is_spoken { turn.reply.len() } else { 0 },
        })
    }
}

/// `None` only says how it is.
pub(crate) fn set_smart_progress(cx: &mut Context, wanted: Option<bool>) {
    if !cx.services.summarises {
        cx.reply(Sentence::NoSummaryService, &[]);
        return cx.note(Sentence::HowToSetUpSummaries, &[]);
    }
    cx.declines_summaries = wanted.map_or(cx.declines_summaries, |on| !on);
    cx.services.verbose |= wanted == Some(true);
    cx.reply(if is_on(cx) { Sentence::SmartProgressOn } else { Sentence::SmartProgressOff }, &[]);
}

fn is_on(cx: &Context) -> bool {
    cx.services.verbose && cx.services.summarises && !cx.declines_summaries
}

impl Summaries {
    /// Adds a tool that is starting to the batch, ahead of the turn's own list.
    pub fn add_step(&mut self, cx: &Context, turn: &mut Turn, step: &str) {
        if !is_on(cx) {
            return;
        }
        if turn.progress_due.is_none() {
            turn.progress_due = Some(cx.now + BATCH);
            self.steps.clear();
        }
        self.steps.retain(|earlier| earlier != step);
        self.steps.push(step.to_owned());
        self.steps.drain(..self.steps.len().saturating_sub(MAX_STEPS));
    }
}

impl Task {
    pub fn forget_progress(&mut self) {
        if let Some(turn) = self.stage.turn_mut() {
            turn.take_progress();
        }
    }

    /// The batch is due.
    pub(super) fn say_progress(&mut self, cx: &mut Context) {
        let Some(plain) = self.stage.turn_mut().map(Turn::take_progress) else { return };
        let steps = std::mem::take(&mut self.summaries.steps);
        match Moment::of(&self.stage).filter(|_| is_on(cx) && !steps.is_empty()) {
            Some(moment) => {
                let id = cx.ids.summary();
                self.summaries.awaited = Some(Awaited { id, moment, plain });
                cx.effect(Effect::Outside(Outbound::Summarise { id, steps, language: cx.language }));
            }
            None => cx.say(plain, Manner::Progress),
        }
    }

    pub fn awaits_summary(&self, id: u64) -> bool {
        self.summaries.awaited.as_ref().is_some_and(|awaited| awaited.id == id)
    }

    pub fn summary_came(&mut self, cx: &mut Context, sentence: Result<String, String>) {
        let Some(Awaited { moment, plain, .. }) = self.summaries.awaited.take() else { return };
        if let Err(cause) = &sentence
            && !std::mem::replace(&mut self.summaries.is_trouble_shown, true)
        {
            cx.note(Sentence::NoSummary, &[("cause", cause)]);
        }
        if Moment::of(&self.stage) == Some(moment) && cx.services.verbose && self.questions.is_none_open(cx) {
            let first = sentence.ok().and_then(|text| sentences(&text, cx.language).into_iter().next());
            // The user must be able to trust that a question is sayso's own.
            let fit = first.filter(|it| it.chars().count() <= MAX_CHARS && !it.contains(['?', '？']));
            cx.say(fit.unwrap_or(plain), Manner::Progress);
        }
    }
}
