//! Asks the gate's questions and reads their answers: who takes a task, on which model, and for which projects that holds.

use super::Room;
use super::asking::{NO, YES};
use super::gate::Waiting;
use crate::dispatch::Gate;
use crate::event::Choice;
use crate::grammar::{self, Command, Dispatch, DispatchReply, PlanCommand, Reply};
use crate::input::Utterance;
use crate::language::Sentence;
use crate::question::{Question, Subject, Timing, Topic};
use crate::routing::{Route, RowKind};
use crate::specialist::{spoken_name, suggested_phase};

pub(super) const LATER: &str = "later";
pub(super) const KEEP: &str = "keep";
pub(super) const EVERYWHERE: &str = "everywhere";
pub(super) const THIS_PROJECT: &str = "project";
pub(super) const ANYWAY: &str = "anyway";
pub(super) const CREATE: &str = "create";
/// An option that names a specialist has this before the name, since a phase may be called the same.
pub(super) const SPECIALIST: &str = "specialist:";
const ALTERNATIVES_SPOKEN: usize = 2;

impl Room {
    pub(super) fn ask_dispatch(&mut self, topic: Topic, action: String, options: Vec<Choice>, detail: Option<String>) {
        self.gate.pending.iter_mut().for_each(|pending| pending.waiting = Waiting::User);
        self.recall.route_asked = Some(self.now);
        self.ask_showing(Subject::Dispatch(topic), action, Vec::new(), options, detail);
    }

    /// "The reviewer, on Opus at high effort. Keep that?"
    pub(super) fn ask_route(&mut self, first_use: bool) {
        let Some(pending) = &self.gate.pending else { return };
        let (request, roster) = (pending.request.clone(), &self.gate.roster);
        let holder = request.assignment.holder(roster);
        let offered_row = holder.filter(|_| first_use).map(|holder| suggested_phase(holder).to_owned());
        let phase = request.assignment.phase_in(&self.gate.table, roster).or(offered_row);
        let who = match (&request.assignment.phase, &request.assignment.role, holder) {
            (Some(phase), ..) => self.text(Sentence::ThePhase, &[("name", phase)]),
            (None, Some(role), Some(holder)) => {
                let sentence = if role.kind == RowKind::Skill { Sentence::TheSkill } else { Sentence::TheSpecialist };
                self.text(sentence, &[("name", &spoken_name(holder, self.language))])
            }
            _ => self.label(&self.agent_for(&request)),
        };
        let runs_on =
            self.route_aloud(&self.agent_for(&request), &self.route_of(&request, phase.as_deref()).unwrap_or_default());
        let slots = [("who", who.as_str()), ("route", &runs_on)];
        let Some(phase) = phase.filter(|_| first_use) else {
            let options = self.choices(&[(YES, Sentence::OptionYes), (NO, Sentence::OptionNo)]);
            return self.ask_dispatch(Topic::Validate, self.text(Sentence::GoAheadWith, &slots), options, None);
        };
        let row = request.assignment.role.filter(|_| request.assignment.phase.is_none());
        let mut options = self.choices(&[(LATER, Sentence::OptionLater), (KEEP, Sentence::OptionKeep)]);
        options.extend(row.iter().flat_map(|_| self.phase_choices(Some(&phase))));
        let lapses = !(self.setup.gate == Gate::Always && pending.proposed);
        let stated = self.stated(&phase);
        if let Some(pending) = &mut self.gate.pending {
            pending.stated = stated;
        }
        self.ask_dispatch(Topic::Route { row, phase, lapses }, self.text(Sentence::KeepThat, &slots), options, None);
    }

    fn route_aloud(&self, agent: &str, route: &Route) -> String {
        let own = self.conversations.get(agent).and_then(|conversation| conversation.own_model_name());
        route.aloud(own, &self.label(agent), self.language)
    }

    fn phase_choices(&self, except: Option<&str>) -> Vec<Choice> {
        let others = self.gate.table.phases().into_iter().filter(|phase| Some(*phase) != except);
        others.map(|phase| Choice { id: phase.to_owned(), label: phase.to_owned() }).collect()
    }

    pub(super) fn specialist_aloud(&self, name: &str) -> String {
        let found = self.gate.roster.iter().find(|one| one.name == name);
        found.map_or_else(|| name.to_owned(), |one| spoken_name(one, self.language))
    }

    /// "No" holds the task until the user has picked something else.
    pub(super) fn ask_alternatives(&mut self) {
        let Some(pending) = &self.gate.pending else { return };
        let named = |name: &String| Choice { id: format!("{SPECIALIST}{name}"), label: self.specialist_aloud(name) };
        let mut options: Vec<_> = pending.runners_up.iter().map(named).collect();
        let spoken: Vec<_> = options.iter().take(ALTERNATIVES_SPOKEN).map(|option| option.label.as_str()).collect();
        let action = match spoken.join(", ") {
            names if names.is_empty() => self.text(Sentence::NameAnother, &[]),
            names => format!(
                "{} {}",
                self.text(Sentence::OthersFit, &[("names", &names)]),
                self.text(Sentence::NameAnother, &[])
            ),
        };
        options.extend(self.phase_choices(None));
        options.extend(self.choices(&[(ANYWAY, Sentence::OptionNoSpecialist), (LATER, Sentence::OptionAsProposed)]));
        self.ask_dispatch(Topic::Alternatives, action, options, None);
    }

    pub(super) fn ask_no_fit(&mut self) {
        let options = self.choices(&[(ANYWAY, Sentence::OptionAnyway), (CREATE, Sentence::OptionCreate)]);
        self.ask_dispatch(Topic::NoFit, self.text(Sentence::NoFit, &[]), options, None);
    }

    /// The option that the words pick, whether or not it was listed.
    pub(super) fn dispatch_option(&self, topic: &Topic, text: &str) -> Option<String> {
        let named = match grammar::dispatch(text, &self.gate.cast) {
            Some(Dispatch::Reassign { specialist }) => Some(DispatchReply::Specialist(specialist)),
            _ => grammar::dispatch_reply(text, &self.gate.cast),
        };
        let plain = grammar::reply(text, &[]);
        let is_yes = matches!(plain, Reply::Yes | Reply::Confirm | Reply::Always) || named == Some(DispatchReply::Keep);
        let openings = [text.split(',').next(), text.split(' ').next()];
        let opens_with_wait = || openings.iter().flatten().any(|it| self.command_in(it) == Some(Command::Wait));
        let option = match (topic, named) {
            (Topic::Interview, _) => return None,
            (Topic::Draft, _) if is_yes => YES,
            (Topic::Draft, _) => return (plain == Reply::No).then(|| NO.to_owned()),
            (Topic::Scope { .. }, Some(DispatchReply::Everywhere)) => EVERYWHERE,
            (Topic::Scope { .. }, Some(DispatchReply::ThisProject)) => THIS_PROJECT,
            (Topic::Scope { .. } | Topic::Route { .. }, Some(DispatchReply::Later)) => LATER,
            (Topic::Scope { .. }, _) => return None,
            (_, Some(DispatchReply::Specialist(name))) => return Some(format!("{SPECIALIST}{name}")),
            (Topic::Route { row: Some(_), .. } | Topic::Alternatives, Some(DispatchReply::Phase(phase))) => {
                return Some(phase);
            }
            (Topic::NoFit | Topic::Alternatives, Some(DispatchReply::Create)) => CREATE,
            (Topic::Alternatives, Some(DispatchReply::Later)) => LATER,
            (Topic::Alternatives, _) if is_yes || self.command_in(text) == Some(Command::GoOn) => LATER,
            (Topic::NoFit | Topic::Alternatives, Some(DispatchReply::Anyway | DispatchReply::Later)) => ANYWAY,
            (Topic::NoFit, _) if is_yes => ANYWAY,
            (Topic::Route { .. }, _) if is_yes => KEEP,
            (Topic::Validate, _) if is_yes => YES,
            (Topic::Route { .. } | Topic::Validate, _)
                if matches!(plain, Reply::No | Reply::NoInstead(_) | Reply::YesBut(_)) || opens_with_wait() =>
            {
                NO
            }
            _ => return None,
        };
        Some(option.to_owned())
    }

    /// The model in a short answer such as "no, use haiku".
    fn model_named(&self, text: &str) -> Option<String> {
        const SHORT: usize = 3;
        let words: Vec<_> = text.split_whitespace().map(|word| word.trim_matches([',', '.', '!'])).collect();
        // "Not opus" and "don't use opus" name a model too.
        let is_choice =
            words.len() <= SHORT && !words.iter().any(|word| word.eq_ignore_ascii_case("not") || word.ends_with("n't"));
        self.gate.cast.model(words.last()?).filter(|_| is_choice)
    }

    /// Whether the words end here.
    pub(super) fn answer_dispatch(
        &mut self,
        open: &Question,
        topic: &Topic,
        utterance: &Utterance,
        command: Option<&Command>,
    ) -> bool {
        use Command::{Plan, ReadCommand, Repeat, ScratchThat, Stop, StopTalking, Wait, WhatDidYouHear};
        let (text, timing) = (utterance.text.trim(), open.timing(utterance));
        if matches!(command, Some(Stop | ScratchThat | Plan { request: None })) {
            return false;
        }
        if grammar::plan_command(text) == Some(PlanCommand::Cancel) {
            self.stop();
            return true;
        }
        let is_about_route = matches!(topic, Topic::Route { .. } | Topic::Validate | Topic::Alternatives);
        if let Some(model) = self.model_named(text).filter(|_| is_about_route) {
            self.gate.pending.iter_mut().for_each(|pending| pending.request.assignment.model = Some(model.clone()));
            self.resolve(|question| question.id == open.id, LATER);
            self.apply_dispatch(Topic::Validate, YES);
            return true;
        }
        let option = self.dispatch_option(topic, text);
        if option.as_deref() == Some(NO)
            && matches!(grammar::reply(text, &[]), Reply::NoInstead(_) | Reply::YesBut(_))
            && is_about_route
        {
            self.steer(text);
        }
        let is_too_soon = matches!(timing, Timing::Before | Timing::Early)
            || (utterance.spoken && self.narrator.could_be_echo(utterance.began, utterance.ended));
        let is_about_asking = matches!(command, Some(Repeat | WhatDidYouHear | ReadCommand | StopTalking | Wait));
        let is_brief = command.is_none() && text.split_whitespace().count() <= 2;
        match (option, topic) {
            (Some(option), _) if [KEEP, YES].contains(&option.as_str()) && (is_too_soon || timing == Timing::Late) => {
                self.reply(Sentence::AskingAgain, &[]);
                self.read_question();
            }
            (Some(option), _) => self.apply(open.id, &option),
            (None, _) if is_about_asking => return false,
            (None, Topic::Interview) if command.is_none() => {
                self.resolve(|question| question.id == open.id, "answered");
                self.interview_answered(text);
            }
            (None, _) if topic.lapses() => {
                self.apply(open.id, LATER);
                self.advance_gate();
                let is_noise = command.is_none() && text.split_whitespace().count() == 1;
                if is_noise {
                    self.reply(Sentence::TakenAsLater, &[]);
                }
                return is_noise;
            }
            (None, _) if is_brief => {
                self.reply(Sentence::NotUnderstood, &[]);
                self.ask_again();
            }
            (None, _) => return false,
        }
        true
    }
}
