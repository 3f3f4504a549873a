//! Smart progress: a small model words a batch of tool events. The plain summary waits in case it does not.

use std::time::Duration;

use super::Room;
use crate::agent::{Action, TurnId};
use crate::effect::{ConversationId, Effect};
use crate::language::Sentence;
use crate::memory::Purpose;
use crate::narrator::Role;
use crate::outside::Outbound;
use crate::permission::summary;
use crate::speakable::sentences;

const BATCH: Duration = Duration::from_secs(4);
const MAX_STEPS: usize = 8;
/// A longer sentence is no summary.
const MAX_CHARS: usize = 200;

#[derive(Debug, Default)]
pub(super) struct Summaries {
    /// "Smart progress off", for this run.
    pub declined: bool,
    steps: Vec<String>,
    count: u64,
    awaited: Option<Awaited>,
    trouble_shown: bool,
}

#[derive(Debug)]
struct Awaited {
    moment: Moment,
    plain: String,
}

/// Progress is news for as long as this stays the same.
#[derive(Debug, PartialEq)]
struct Moment {
    turn: TurnId,
    /// In a team, that of the member who has the floor.
    conversation: ConversationId,
    /// How much of the reply has been handed to the voice.
    read_out: usize,
}

impl Room {
    /// `None` only says how it is.
    pub(super) fn set_smart_progress(&mut self, wanted: Option<bool>) {
        if !self.setup.services.summarises {
            self.reply(Sentence::NoSummaryService, &[]);
            return self.note(Sentence::HowToSetUpSummaries, &[]);
        }
        self.summaries.declined = wanted.map_or(self.summaries.declined, |on| !on);
        self.verbose |= wanted == Some(true);
        let is_on = self.summarises() && self.verbose;
        self.reply(if is_on { Sentence::SmartProgressOn } else { Sentence::SmartProgressOff }, &[]);
    }

    fn summarises(&self) -> bool {
        self.setup.services.summarises && !self.summaries.declined
    }

    /// Adds a tool that is starting to the batch, ahead of the turn's own list.
    pub(super) fn add_step(&mut self, action: &Action) {
        let is_wanted = self.verbose && self.summarises();
        let Some(turn) = self.turn.as_mut().filter(|_| is_wanted) else { return };
        let steps = &mut self.summaries.steps;
        if turn.progress_due.is_none() {
            turn.progress_due = Some(self.now + BATCH);
            steps.clear();
        }
        let step = summary(action, &self.setup.project.directory);
        steps.retain(|earlier| *earlier != step);
        steps.push(step);
        steps.drain(..steps.len().saturating_sub(MAX_STEPS));
    }

    /// The batch is due.
    pub(super) fn say_progress(&mut self, plain: String) {
        let steps = std::mem::take(&mut self.summaries.steps);
        match self.moment().filter(|_| self.summarises() && !steps.is_empty()) {
            Some(moment) => {
                self.summaries.count += 1;
                self.summaries.awaited = Some(Awaited { moment, plain });
                let id = self.setup.first_id + self.summaries.count;
                self.out.push(Effect::Outside(Outbound::Summarise { id, steps, language: self.language }));
            }
            None => self.queue_progress(plain),
        }
    }

    pub(super) fn summary_came(&mut self, id: u64, sentence: Result<String, String>) {
        let is_latest = id == self.setup.first_id + self.summaries.count;
        let Some(Awaited { moment, plain }) = self.summaries.awaited.take_if(|_| is_latest) else { return };
        if let Err(cause) = &sentence
            && !std::mem::replace(&mut self.summaries.trouble_shown, true)
        {
            self.note(Sentence::NoSummary, &[("cause", cause)]);
        }
        if self.moment() == Some(moment) && self.verbose && self.questions.is_empty() {
            let first = sentence.ok().and_then(|text| sentences(&text, self.language).into_iter().next());
            // The user must be able to trust that a question is sayso's own.
            let fit = first.filter(|it| it.chars().count() <= MAX_CHARS && !it.contains(['?', '？']));
            self.queue_progress(fit.unwrap_or(plain));
        }
    }

    /// What a team, a planner or a researcher writes as it works is not spoken, and so outdates nothing.
    fn moment(&self) -> Option<Moment> {
        let turn = self.turn.as_ref()?;
        let is_spoken = turn.request.purpose == Purpose::Work && !self.team.has_turn();
        let read_out = if is_spoken { turn.reply.len() } else { 0 };
        Some(Moment { turn: turn.id, conversation: turn.conversation, read_out })
    }

    fn queue_progress(&mut self, text: String) {
        self.narrator.queue(self.line(text, Role::Progress));
    }
}
