//! Asks the user before an agent acts, and keeps what "always" and "for this task" have allowed.

use super::Task;
use super::alarm::Held;
use super::questions::{Permission, Requester, Subject};
use super::recall::Latest;
use super::turn::Turn;
use crate::agent::{Action, Order, Verdict};
use crate::context::Context;
use crate::effect::Effect;
use crate::event::QuestionKind;
use crate::language::{Language, Sentence};
use crate::memory::clip;
use crate::permission::{CallNews, Rule, activity, assess, covers, summary};
use crate::question::{ALWAYS, CONFIRM, FOR_TASK, Given, NO, Question, ROUTINE, Urgency, YES};
use crate::setup::Workspace;

/// An agent that asks for more than this at once is refused the rest.
const MOST_ASKED: usize = 64;
const REFUSED_BYTES: usize = 300;

#[derive(Debug, Clone, Copy)]
pub(super) enum Term {
    ForTask,
    /// For the task too. The question has just said so, and it is not said again.
    AsOffered,
    ForGood,
}

impl Permission {
    /// `remark` is part of what is approved, and so must have been heard. With one, nothing is granted for later.
    pub fn assess(
        cx: &Context,
        workspace: &Workspace,
        (requester, who): (Requester, &str),
        action: Action,
        remark: Option<String>,
    ) -> (Self, Question) {
        let asked = assess(&action, workspace.files(), who, cx.language);
        let rules = if remark.is_some() || requester == Requester::Team { Vec::new() } else { asked.rules };
        let (closing, mut options) = match asked.destructive {
            true => (Sentence::SayConfirm, vec![(CONFIRM, Sentence::OptionConfirm)]),
            false => (Sentence::ShallILetIt, vec![(YES, Sentence::OptionYes)]),
        };
        if !asked.destructive && !rules.is_empty() {
            options.extend([(FOR_TASK, Sentence::OptionForTask), (ALWAYS, Sentence::OptionAlways)]);
        }
        options.push((NO, Sentence::OptionNo));
        let spoken = [asked.spoken].into_iter().chain(remark).collect::<Vec<_>>().join(" ");
        let mut question = Question::new(QuestionKind::Permission, Urgency::Permission, spoken, cx.choices(&options))
            .followed_by([cx.text(closing, &[])])
            .showing(asked.detail);
        // The whole command is code, and spelled out for the ear its secrets would no longer look like any.
        question.pushed_as = Some(cx.text(Sentence::PushPermission, &[("action", &activity(&action, cx.language))]));
        (
            Self {
                requester,
                action,
                is_destructive: asked.destructive,
                leaves_sandbox: false,
                offers_routine: false,
                brief: asked.brief,
                rules,
            },
            question,
        )
    }
}

/// The offer is part of what must have been heard before a yes counts.
fn offering_routine(cx: &Context, question: Question, brief: Option<&str>) -> Question {
    use Sentence::{OptionAlways, OptionNo, OptionOnce, OptionRoutine};
    let action = match brief {
        Some(brief) => cx.text(Sentence::BriefAndRoutine, &[("brief", brief)]),
        None => format!("{} {}", question.action, cx.text(Sentence::OfferRoutine, &[])),
    };
    Question {
        action,
        tail: Vec::new(),
        options: cx.choices(&[(ROUTINE, OptionRoutine), (YES, OptionOnce), (ALWAYS, OptionAlways), (NO, OptionNo)]),
        ..question
    }
}

/// What "always" has granted, and then what "for this task" has.
fn rules_in_force(cx: &Context, turn: Option<&Turn>) -> Vec<Rule> {
    let always = &cx.surroundings.rules;
    let for_task = turn.iter().flat_map(|turn| &turn.granted).filter(|rule| !always.contains(rule));
    always.iter().chain(for_task).cloned().collect()
}

pub(super) fn is_allowed(cx: &Context, workspace: &Workspace, turn: &Turn, action: &Action) -> bool {
    covers(&rules_in_force(cx, Some(turn)), action, workspace.files())
}

pub(super) fn send_verdict(cx: &mut Context, workspace: &Workspace, turn: &Turn, id: String, verdict: Verdict) {
    workspace.files().disk.witness(CallNews::Resumed);
    cx.send(turn.conversation, Order::Answer { turn: turn.id, id, verdict });
}

fn allow_by_rule(cx: &mut Context, workspace: &Workspace, turn: &Turn, id: String, action: &Action) {
    cx.note(Sentence::AllowedByRule, &[("action", &summary(action, &workspace.directory))]);
    send_verdict(cx, workspace, turn, id, Verdict::Allow);
}

fn described(rules: &[Rule], language: Language) -> String {
    rules.iter().map(|rule| rule.describe(language)).collect::<Vec<_>>().join(", ")
}

impl Task {
    pub(super) fn ask_permission(&mut self, cx: &mut Context, key: String, action: Action, leaves_sandbox: bool) {
        let (Some(turn), workspace) = (self.stage.turn_mut(), &self.workspace) else { return };
        let is_in_doubt = self.questions.any(Subject::is_doubt);
        if !is_in_doubt && !leaves_sandbox && is_allowed(cx, workspace, turn, &action) {
            return allow_by_rule(cx, workspace, turn, key, &action);
        }
        if self.questions.subjects().count() + turn.held.len() >= MOST_ASKED {
            let (limit, action) = (MOST_ASKED.to_string(), summary(&action, &workspace.directory));
            cx.note(Sentence::TooManyQuestions, &[("limit", &limit), ("action", &action)]);
            return self.deny(cx, Requester::Agent(key), Some(cx.text(Sentence::AsideAskLater, &[])));
        }
        if is_in_doubt {
            return turn.held.push(Held { key, action, leaves_sandbox });
        }
        let (who, remark) = (cx.label(&turn.agent), leaves_sandbox.then(|| cx.text(Sentence::LeavesSandbox, &[])));
        let (permission, mut question) =
            Permission::assess(cx, workspace, (Requester::Agent(key), &who), action, remark);
        // The running work has the user's attention again.
        self.recall.queued = None;
        // Offered once, at the point where being asked starts to grate.
        let offers_routine = turn.permissions_asked > 0
            && !turn.was_offered_routine
            && !permission.rules.is_empty()
            && covers(&[Rule::Routine], &permission.action, workspace.files());
        turn.permissions_asked += 1;
        if offers_routine {
            turn.was_offered_routine = true;
            question = offering_routine(cx, question, permission.brief.as_deref());
        }
        self.questions.ask(
            cx,
            Subject::Permission(Permission { leaves_sandbox, offers_routine, ..permission }),
            question,
        );
    }

    pub(super) fn permission_answered(
        &mut self,
        cx: &mut Context,
        permission: Permission,
        open: &Question,
        answer: Given,
    ) {
        let Some(turn) = self.stage.turn_mut() else { return };
        let allows =
            matches!(&answer, Given::Option(it) if [YES, CONFIRM, FOR_TASK, ROUTINE, ALWAYS].contains(&it.as_str()));
        if !allows {
            turn.checks.note_refusal(permission.action);
        }
        match (answer, permission.requester) {
            (Given::Option(option), requester) if allows => match requester {
                Requester::Team => {
                    self.with_team(cx, |team, cx| team.leave_given(cx, option != FOR_TASK && option != ROUTINE))
                }
                Requester::Agent(key) => {
                    send_verdict(cx, &self.workspace, turn, key, Verdict::Allow);
                    match option.as_str() {
                        FOR_TASK => self.grant(cx, permission.rules, Term::ForTask),
                        ALWAYS => self.grant(cx, permission.rules, Term::ForGood),
                        ROUTINE if permission.offers_routine => self.grant(cx, vec![Rule::Routine], Term::AsOffered),
                        ROUTINE => self.grant(cx, vec![Rule::Routine], Term::ForTask),
                        _ => {}
                    }
                }
            },
            (Given::NoBut(instead), requester) => {
                if self.conversations.abilities(cx, &turn.agent).hears_refusal {
                    self.deny(cx, requester, Some(instead));
                } else {
                    self.deny(cx, requester, None);
                    let refused = clip(open.detail.as_deref().unwrap_or_default(), REFUSED_BYTES);
                    self.steer(cx, &cx.text(Sentence::AsideRefused, &[("action", &refused), ("instead", &instead)]));
                }
                cx.reply(Sentence::RefusedAndPassedOn, &[]);
            }
            (_, requester) => self.deny(cx, requester, None),
        }
    }

    pub(super) fn deny(&mut self, cx: &mut Context, requester: Requester, instead: Option<String>) {
        match (requester, self.stage.turn()) {
            (Requester::Team, _) => self.with_team(cx, |team, cx| team.leave_refused(cx, instead)),
            (Requester::Agent(key), Some(turn)) => {
                send_verdict(cx, &self.workspace, turn, key, Verdict::Deny { instead })
            }
            (Requester::Agent(_), None) => {}
        }
    }

    /// "Always work like that here". It is asked about, unless the user has already agreed to work like that.
    pub fn keep_routine(&mut self, cx: &mut Context) {
        if self.recall.knows_routine {
            return self.grant(cx, vec![Rule::Routine], Term::ForGood);
        }
        let asked = cx.text(Sentence::KeepRoutine, &[("rules", &Rule::Routine.describe(cx.language))]);
        let question = Question::new(QuestionKind::Confirm, Urgency::Undo, asked, cx.yes_or_no());
        self.questions.ask(cx, Subject::Routine, question.followed_by([cx.text(Sentence::ShallI, &[])]));
    }

    pub(super) fn grant(&mut self, cx: &mut Context, rules: Vec<Rule>, term: Term) {
        let slots = [("rules", &*described(&rules, cx.language))];
        self.recall.knows_routine |= rules.contains(&Rule::Routine);
        match (term, self.stage.turn_mut()) {
            _ if rules.is_empty() => return cx.reply(Sentence::OnlyThisOnce, &[]),
            (Term::ForGood, _) => {
                cx.reply(Sentence::GrantedAlways, &slots);
                let new: Vec<_> = rules.iter().filter(|rule| !cx.surroundings.rules.contains(rule)).cloned().collect();
                cx.surroundings.rules.extend(new.clone());
                cx.effect(Effect::Grant(rules));
                self.recall.latest = Some(Latest::Grant(new));
            }
            (Term::ForTask, Some(turn)) => {
                cx.reply(Sentence::GrantedForTask, &slots);
                turn.granted.extend(rules);
            }
            (Term::AsOffered, Some(turn)) => {
                cx.note(Sentence::HowToKeepRoutine, &slots);
                turn.granted.extend(rules);
            }
            (_, None) => {}
        }
        let Some(turn) = self.stage.turn() else { return };
        // This task's requests that are already waiting are not asked about either.
        let in_force = rules_in_force(cx, Some(turn));
        let is_covered = |subject: &Subject| matches!(subject, Subject::Permission(it) if !it.rules.is_empty() && covers(&in_force, &it.action, self.workspace.files()));
        while let Some(Subject::Permission(Permission { requester: Requester::Agent(key), action, .. })) =
            self.questions.close_first(cx, is_covered, YES)
        {
            allow_by_rule(cx, &self.workspace, turn, key, &action);
        }
    }

    pub fn list_rules(&self, cx: &mut Context) {
        let in_force = rules_in_force(cx, self.stage.turn());
        if in_force.is_empty() {
            return cx.reply(Sentence::NoRules, &[]);
        }
        let (always, for_task) = in_force.split_at(cx.surroundings.rules.len());
        let lists = [(Sentence::Rules, always), (Sentence::RulesForTask, for_task)]
            .into_iter()
            .filter(|(_, rules)| !rules.is_empty());
        let said = lists.map(|(sentence, rules)| cx.text(sentence, &[("rules", &described(rules, cx.language))]));
        cx.inform(said.collect::<Vec<_>>().join(" "));
    }

    pub fn revoke_all(&mut self, cx: &mut Context) {
        match rules_in_force(cx, self.stage.turn()) {
            rules if rules.is_empty() => cx.reply(Sentence::NoRules, &[]),
            rules => self.revoke(cx, rules),
        }
    }

    pub(super) fn revoke(&mut self, cx: &mut Context, rules: Vec<Rule>) {
        cx.surroundings.rules.retain(|rule| !rules.contains(rule));
        if let Some(turn) = self.stage.turn_mut() {
            turn.granted.retain(|rule| !rules.contains(rule));
        }
        self.recall.knows_routine &= !rules.contains(&Rule::Routine);
        cx.reply(Sentence::Revoked, &[]);
        cx.effect(Effect::Revoke(rules));
    }
}
