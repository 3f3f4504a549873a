//! Looking back: "repeat that", "what did you hear", "scratch that", "read the error".

use std::time::Duration;

use super::Room;
use crate::agent::{Action, TurnId};
use crate::effect::Effect;
use crate::language::{Language, Sentence};
use crate::memory::{History, Request};
use crate::permission::Rule;
use crate::plan::{Plan, without_blocks};
use crate::question::Subject;
use crate::speakable::{LeftOut, left_out, sentences, spelled, verbatim};
use crate::time::Time;

/// How long after queueing a request a correction is taken to be about it.
const STILL_IN_MIND: Duration = Duration::from_secs(20);

#[derive(Debug)]
pub(super) struct Recall {
    pub last_heard: Option<String>,
    /// The last thing said that was more than an acknowledgement.
    pub repeatable: Vec<String>,
    pub left_out: LeftOut,
    pub undo: Option<Undo>,
    /// Counts changes to `undo`.
    pub undos: u64,
    pub last_completed: Option<TurnId>,
    pub question_closed: Option<Time>,
    pub route_asked: Option<Time>,
    /// The request that the user queued last, as it began, and when they last spoke of it.
    pub queued: Option<(String, Time)>,
    /// A request that came with a switch of agent, as it began, and the sticky route before it.
    pub switched_for: Option<(String, Option<String>)>,
    pub permissions_asked: usize,
    pub voice_failure: Option<String>,
}

/// What "scratch that" would take back.
#[derive(Debug, Clone)]
pub(super) enum Undo {
    Request(Request),
    Remark(String),
    /// A queued request's text, before and after a correction was added.
    Amendment(String, String),
    /// The plan as it was.
    Plan(Plan),
    /// The sticky route as it was.
    Switch(Option<String>),
    Grant(Vec<Rule>),
    /// Files were put back.
    Restore,
}

impl Recall {
    pub fn new(history: &History, language: Language) -> Self {
        let last_answer = history.exchanges.last().map_or("", |last| &last.answer);
        Self {
            last_heard: None,
            repeatable: sentences(&without_blocks(last_answer), language),
            left_out: left_out(last_answer),
            undo: None,
            undos: 0,
            last_completed: None,
            question_closed: None,
            route_asked: None,
            queued: None,
            switched_for: None,
            permissions_asked: 0,
            voice_failure: None,
        }
    }

    pub fn remember(&mut self, undo: Undo) {
        self.undo = Some(undo);
        self.undos += 1;
    }

    pub fn begin_turn(&mut self) {
        self.left_out = left_out("");
        self.question_closed = None;
    }

    pub fn saw(&mut self, action: &Action) {
        let file = match action {
            Action::Command { command, .. } => return self.left_out.command = Some(command.clone()),
            Action::Edit { changes } => changes.first().map(|change| &change.path),
            Action::Read { path } => Some(path),
            _ => None,
        };
        if let Some(name) = file.and_then(|path| path.file_name()) {
            self.left_out.name = Some(name.to_string_lossy().into_owned());
        }
    }

    pub fn read(&mut self, reply: &str) {
        let (found, known) = (left_out(reply), &mut self.left_out);
        known.command = found.command.or(known.command.take());
        known.error = found.error.or(known.error.take());
        known.name = found.name.or(known.name.take());
    }
}

impl Room {
    pub(super) fn repeat(&mut self) {
        if self.questions.open().is_some() {
            return self.read_question();
        }
        if self.recall.repeatable.is_empty() {
            return self.reply(Sentence::NothingToRepeat, &[]);
        }
        self.hush();
        self.narrator.clear_shelf();
        self.narrator.end_passage();
        for sentence in self.recall.repeatable.clone() {
            self.narrator.narrate(sentence, self.turn_id(), self.language);
        }
    }

    pub(super) fn say_what_was_heard(&mut self) {
        match self.recall.last_heard.clone() {
            Some(words) => self.inform(self.text(Sentence::IHeard, &[("words", &crate::memory::clip(&words, 600))])),
            None => self.reply(Sentence::HeardNothing, &[]),
        }
    }

    pub(super) fn read_error(&mut self) {
        let error = self.recall.left_out.error.as_deref().map(|error| verbatim(error, self.language));
        self.read_or(error, Sentence::NoError);
    }

    pub(super) fn read_command(&mut self) {
        let asked = self.questions.open().and_then(|open| match &open.subject {
            Subject::Permission { action: Action::Command { command, .. }, .. } => Some(command),
            _ => None,
        });
        let command = asked.or(self.recall.left_out.command.as_ref()).map(|command| verbatim(command, self.language));
        self.read_or(command, Sentence::NoCommand);
    }

    pub(super) fn spell(&mut self) {
        let name = self.recall.left_out.name.as_deref().map(|name| spelled(name, self.language));
        self.read_or(name, Sentence::NothingToSpell);
    }

    fn read_or(&mut self, text: Option<String>, otherwise: Sentence) {
        match text {
            Some(text) => self.inform(text),
            None => self.reply(otherwise, &[]),
        }
    }

    pub(super) fn scratch_that(&mut self) {
        self.route.next = Default::default();
        if let Some(open) = self.questions.open().filter(|open| open.subject.is_undo()) {
            return self.apply(open.id, super::asking::NO);
        }
        if self.stop_undoing() {
            return;
        }
        match self.recall.undo.take() {
            None => self.reply(Sentence::NothingToScratch, &[]),
            Some(Undo::Request(request)) => {
                self.scratch_request(&request);
                if let Some((_, sticky)) =
                    self.recall.switched_for.take_if(|(text, _)| request.text.starts_with(&*text))
                {
                    self.switch_back(sticky);
                }
            }
            Some(Undo::Remark(words)) => {
                self.pass_on(self.text(Sentence::AsideDisregard, &[("words", &words)]));
                self.reply(Sentence::Scratched, &[]);
            }
            Some(Undo::Amendment(before, after)) => {
                match self.backlog.queue.iter_mut().rfind(|queued| queued.text == after) {
                    Some(queued) => queued.text = before,
                    None => self.pass_on(
                        self.text(Sentence::AsideDisregard, &[("words", after.lines().last().unwrap_or_default())]),
                    ),
                }
                self.reply(Sentence::Scratched, &[]);
            }
            Some(Undo::Plan(plan)) => {
                self.withdraw_questions(Subject::is_about_plan);
                let cancelled = self.text(Sentence::AsidePlanCancelled, &[]);
                self.route.asides.retain(|aside| *aside != cancelled);
                self.plan = Some(plan);
                self.reply(Sentence::PlanRestored, &[]);
            }
            Some(Undo::Switch(sticky)) => self.switch_back(sticky),
            Some(Undo::Grant(rules)) => self.revoke(rules),
            Some(Undo::Restore) => self.undo(crate::changes::Reach::Last),
        }
    }

    fn switch_back(&mut self, sticky: Option<String>) {
        self.stick_to(sticky);
        self.reply(Sentence::Switched, &[("agent", &self.label(&self.current_agent()))]);
    }

    /// The queued request that the user's next words are more likely about than the running one.
    pub(super) fn just_queued(&mut self) -> Option<&mut Request> {
        let (text, at) = self.recall.queued.as_mut().filter(|(_, at)| self.now <= *at + STILL_IN_MIND)?;
        let queued = self.backlog.queue.back_mut().filter(|queued| queued.text.starts_with(&*text))?;
        *at = self.now;
        Some(queued)
    }

    /// Whether there was a request just queued to add the correction to.
    pub(super) fn amend_queued(&mut self, remark: &str) -> bool {
        let language = self.language;
        let Some(queued) = self.just_queued() else { return false };
        let amended = Sentence::AsideAdded.with(language, &[("request", &queued.text), ("remark", remark)]);
        let before = std::mem::replace(&mut queued.text, amended.clone());
        self.recall.remember(Undo::Amendment(before, amended));
        self.reply(Sentence::AddedToQueued, &[]);
        true
    }

    fn scratch_request(&mut self, request: &Request) {
        if let Some(index) = self.backlog.queue.iter().rposition(|queued| queued.text.starts_with(&request.text)) {
            self.backlog.queue.remove(index);
            return self.reply(Sentence::Scratched, &[]);
        }
        let is_it = |other: &Request| other.text.starts_with(&request.text);
        if self.gate.pending.as_ref().is_some_and(|pending| is_it(&pending.request)) {
            self.cancel_turn();
            self.abandon_pending();
            return self.reply(Sentence::Scratched, &[]);
        }
        if self.turn.as_ref().is_some_and(|turn| !is_it(&turn.request)) {
            return self.reply(Sentence::NothingToScratch, &[]);
        }
        let cancelled = self.cancel_turn();
        let offers = self.questions.iter().any(|question| matches!(question.subject, Subject::Fallback { .. }));
        self.withdraw_questions(|subject| matches!(subject, Subject::Fallback { .. }));
        let set_aside = self.backlog.unfinished.take_if(|work| is_it(&work.request)).is_some();
        if request.purpose == crate::memory::Purpose::Plan {
            self.close_plan();
            self.route.next.plan = true;
        }
        self.history.exchanges.pop_if(|last| last.request.starts_with(&request.text));
        self.route.asides.push(self.text(Sentence::AsideDisregard, &[("words", &request.brief())]));
        self.drop_speech();
        self.backlog.hold();
        let in_time = cancelled.is_some() || offers || set_aside || request.purpose != crate::memory::Purpose::Work;
        self.reply(if in_time { Sentence::Scratched } else { Sentence::ScratchedTooLate }, &[]);
        cancelled.iter().for_each(|turn| self.say_where_to_look(turn));
        self.mention_held_queue();
    }

    pub(super) fn revoke(&mut self, rules: Vec<Rule>) {
        self.setup.surroundings.rules.retain(|rule| !rules.contains(rule));
        if let Some(turn) = &mut self.turn {
            turn.granted.retain(|rule| !rules.contains(rule));
        }
        self.reply(Sentence::Revoked, &[]);
        self.out.push(Effect::Revoke(rules));
    }

    /// "No, it's spelled ..."
    pub(super) fn learn_spelling(&mut self, word: String) {
        self.pass_on(self.text(Sentence::AsideSpelling, &[("word", &word)]));
        self.reply(Sentence::Learned, &[("word", &word)]);
        self.out.push(Effect::Learn(word));
    }

    /// Gets a remark about the user's last words to the agent that has them, or will have.
    fn pass_on(&mut self, remark: String) {
        let last = match &self.recall.undo {
            Some(Undo::Request(last)) => {
                self.backlog.queue.iter_mut().rfind(|queued| queued.text.starts_with(&last.text))
            }
            _ => None,
        };
        match last {
            Some(queued) => queued.text = format!("{}\n{remark}", queued.text),
            None if self.turn.is_some() => self.steer(&remark),
            None => self.route.asides.push(remark),
        }
    }
}
