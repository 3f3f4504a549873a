//! What each spoken command does.

use super::Room;
use crate::attention::Alertness;
use crate::effect::{Effect, Preference};
use crate::event::Event;
use crate::grammar::{Command, Sensitivity};
use crate::language::{Language, Sentence};
use crate::memory::Request;
use crate::permission::activity;

/// The slowest and the fastest voice, as multiples of its own pace.
pub const SPEEDS: std::ops::RangeInclusive<f32> = 0.5..=2.0;
const SPEED_STEP: f32 = 0.15;
/// Queued requests read aloud. The screen has them all.
const QUEUE_READ: usize = 5;

const SUB_AGENTS_NAMED: usize = 4;

impl Room {
    pub(super) fn command(&mut self, command: Command) {
        match command {
            Command::NewConversation | Command::ContinueNative { .. } | Command::SwitchProject { .. }
                if let Some(turn) = &self.turn =>
            {
                self.reply(Sentence::StopItFirst, &[("agent", &self.label(&turn.agent))]);
            }
            Command::NewConversation | Command::ContinueNative { .. } | Command::SwitchProject { .. }
                if self.gate.is_busy() =>
            {
                self.reply(Sentence::NotNow, &[]);
            }
            Command::Stop => self.stop(),
            Command::StopTalking | Command::Wait => self.stop_talking(),
            Command::GoOn => self.go_on(),
            Command::Repeat => self.repeat(),
            Command::Slower => self.set_speed(self.setup.speed - SPEED_STEP, Sentence::Slower),
            Command::Faster => self.set_speed(self.setup.speed + SPEED_STEP, Sentence::Faster),
            Command::NormalSpeed => self.set_speed(1.0, Sentence::NormalSpeed),
            Command::Status => self.say_status(),
            Command::DoThatNow => self.do_that_now(),
            Command::ShowQueue => self.say_queue(),
            Command::ClearQueue => self.clear_queue(),
            Command::WhatDidYouHear => self.say_what_was_heard(),
            Command::ScratchThat => self.scratch_that(),
            Command::WhatChanged => self.what_changed(),
            Command::Undo(reach) => self.undo(reach),
            Command::ReadError => self.read_error(),
            Command::ReadCommand => self.read_command(),
            Command::SpellIt => self.spell(),
            Command::Verbose(verbose) => {
                self.verbose = verbose;
                self.turn.iter_mut().for_each(|turn| drop(turn.take_progress()));
                self.reply(if verbose { Sentence::VerboseOn } else { Sentence::VerboseOff }, &[]);
            }
            Command::Notify(notify) => self.set_notify(notify),
            Command::SmartProgress(on) => self.set_smart_progress(on),
            Command::SetLanguage(language) => self.set_language(language),
            Command::Voice(command) => self.voice_command(command),
            Command::SetSensitivity(sensitivity) => {
                self.out.push(Effect::Prefer(Preference::Sensitivity(sensitivity)));
                let is_normal = sensitivity == Sensitivity::Normal;
                self.reply(if is_normal { Sentence::SensitivityNormal } else { Sentence::SensitivityLow }, &[]);
            }
            Command::NewConversation => self.new_conversation(),
            Command::StopListening => {
                self.attention.alertness = Alertness::Asleep;
                self.reply(Sentence::NotListening, &[]);
            }
            Command::StartListening => {
                self.set_muted(false);
                self.reply(Sentence::Listening, &[]);
            }
            Command::Help => {
                self.inform(self.text(Sentence::Help, &[]));
                self.note(Sentence::HelpOnScreen, &[]);
            }
            Command::ListRules | Command::RevokeRules if self.rules_in_force().is_empty() => {
                self.reply(Sentence::NoRules, &[]);
            }
            Command::ListRules => {
                let in_force = self.rules_in_force();
                let (always, for_task) = in_force.split_at(self.setup.surroundings.rules.len());
                let lists = [(Sentence::Rules, always), (Sentence::RulesForTask, for_task)].into_iter();
                let said = lists.filter(|(_, rules)| !rules.is_empty());
                let said = said.map(|(sentence, rules)| self.text(sentence, &[("rules", &self.describe_rules(rules))]));
                self.inform(said.collect::<Vec<_>>().join(" "));
            }
            Command::RevokeRules => self.revoke(self.rules_in_force()),
            Command::Spelling { word } => self.learn_spelling(word),
            Command::Ask { agent, request } => self.ask_agent(agent, request),
            Command::AskBare { agent } => self.ask_agent_next(agent),
            Command::Switch { agent, request } => self.switch(agent, request),
            Command::HandOver { agent } => self.hand_over(agent),
            Command::Team { request } => self.put_team_on(request),
            Command::TellTeam { remark } => self.tell_team(&remark),
            Command::ResumeTeam => self.resume_team(),
            Command::ShowBoard => self.show_board(),
            Command::Research { agent, topic } => self.research(agent, topic),
            Command::BackToDefault => self.back_to_default(),
            Command::ContinueNative { agent } => self.continue_native(agent),
            Command::SwitchProject { name } => self.switch_project(name),
            Command::Plan { request } => self.plan_first(request),
        }
    }

    /// The question stays open and on screen; it is only no longer read.
    fn stop_talking(&mut self) {
        self.hush();
        if let Some(open) = self.questions.open() {
            self.narrator.drop_question(open.id, self.now, &mut self.out);
        }
    }

    /// Takes up whatever was last put down: the answer, the question, or the work.
    fn go_on(&mut self) {
        let has_work = self.backlog.unfinished.is_some() || (self.backlog.held && !self.backlog.queue.is_empty());
        // After a plan that was not approved, "go on" must not set the agent to work on it.
        let agent_can_go_on =
            self.history.exchanges.last().is_some_and(|last| crate::plan::parse(&last.answer).is_none());
        if self.narrator.go_on(self.language) || !self.questions.is_empty() {
            self.read_question();
        } else if has_work {
            self.take_up_work();
        } else if self.turn.is_some() {
            self.say_status();
        } else if self.narrator.is_quiet() && !agent_can_go_on {
            self.reply(Sentence::NothingToGoOn, &[]);
        } else if self.narrator.is_quiet() {
            self.submit(Request::work(self.text(Sentence::PromptContinue, &[])));
        }
    }

    pub(super) fn speak_on(&mut self) {
        self.narrator.go_on(self.language);
    }

    fn set_speed(&mut self, speed: f32, acknowledgement: Sentence) {
        let speed = ((speed * 100.0).round() / 100.0).clamp(*SPEEDS.start(), *SPEEDS.end());
        let at_limit = speed == self.setup.speed && acknowledgement != Sentence::NormalSpeed;
        self.setup.speed = speed;
        self.out.push(Effect::Prefer(Preference::Speed(speed)));
        self.reply(if at_limit { Sentence::SpeedLimit } else { acknowledgement }, &[]);
    }

    pub(super) fn set_language(&mut self, language: Option<Language>) {
        self.setup.language = language;
        self.language = language.unwrap_or(self.language);
        self.out.push(Effect::Prefer(Preference::Language(language)));
        self.route.asides.push(self.text(Sentence::AsideLanguage, &[]));
        self.reply(if language.is_some() { Sentence::LanguageSet } else { Sentence::LanguageDetected }, &[]);
    }

    /// Answered from what the agent has reported, so the agent is not disturbed.
    fn say_status(&mut self) {
        let mut parts = Vec::from_iter(self.team_status());
        match &self.turn {
            Some(turn) => {
                let time = self.span(self.now.saturating_sub(turn.started));
                parts.push(self.text(Sentence::StatusWorking, &[("agent", &self.label(&turn.agent)), ("time", &time)]));
                let done = [
                    (turn.commands_run, Sentence::RanOneCommand, Sentence::RanCommands),
                    (turn.files_changed.len(), Sentence::ChangedOneFile, Sentence::ChangedFiles),
                ];
                parts.extend(
                    done.into_iter().filter(|(count, ..)| *count > 0).map(|(n, one, many)| self.count(n, one, many)),
                );
                if !turn.sub_agents.is_empty() {
                    let (count, names) = (turn.sub_agents.len(), &turn.sub_agents);
                    let names: Vec<_> = names.iter().take(SUB_AGENTS_NAMED).cloned().collect();
                    let sentence = if count == 1 { Sentence::OneSubAgent } else { Sentence::SubAgents };
                    parts.push(self.text(sentence, &[("count", &count.to_string()), ("names", &names.join(", "))]));
                }
                parts.push(match &turn.latest_action {
                    _ if self.questions.awaits_permission() || self.team.awaits_user() => {
                        self.text(Sentence::StatusWaiting, &[])
                    }
                    _ if let Some(hold) = self.tree.held => self.text(super::changes::hold_sentence(hold), &[]),
                    Some(action) => self.text(Sentence::StatusLatest, &[("action", &activity(action, self.language))]),
                    None if turn.reply.is_empty() => self.text(Sentence::StatusThinking, &[]),
                    None => self.text(Sentence::StatusWriting, &[]),
                });
            }
            None if self.background_status().is_some() => {}
            None => parts.push(self.text(Sentence::NothingRunning, &[])),
        }
        parts.extend(self.background_status());
        if !self.backlog.queue.is_empty() {
            parts.push(self.count(self.backlog.queue.len(), Sentence::OneWaits, Sentence::ManyWait));
        }
        self.inform(parts.join(" "));
        self.read_question();
    }

    fn say_queue(&mut self) {
        let queue = &self.backlog.queue;
        if queue.is_empty() {
            return self.reply(Sentence::QueueEmpty, &[]);
        }
        let mut parts = vec![self.count(queue.len(), Sentence::OneWaits, Sentence::ManyWait)];
        parts.extend(queue.iter().take(QUEUE_READ).map(|request| format!("{}.", request.brief())));
        if queue.len() > QUEUE_READ {
            let rows: Vec<_> =
                (1..).zip(queue).map(|(number, request)| format!("{number}. {}", request.brief())).collect();
            parts.push(self.text(Sentence::RestOnScreen, &[]));
            self.emit(Event::Note { text: rows.join("\n") });
        }
        self.inform(parts.join(" "));
    }

    fn clear_queue(&mut self) {
        let was_empty = self.backlog.queue.is_empty();
        self.backlog.queue.clear();
        self.backlog.held = false;
        self.reply(if was_empty { Sentence::QueueEmpty } else { Sentence::QueueCleared }, &[]);
    }
}
