//! What a team asks the user: leave to run the check command or to apply a diff, and the architect's questions.

use super::{Doing, Team, opening_of};
use crate::agent::Action;
use crate::context::Context;
use crate::event::QuestionKind;
use crate::language::Sentence;
use crate::question::{Question, Urgency};
use crate::task::permissions::is_allowed;
use crate::task::questions::{Permission, Requester, Subject};
use crate::team::reply;
use crate::team::{EntryKind, Job, Member, Setback};

const QUESTION_SENTENCES: usize = 4;

impl Team<'_> {
    /// Asked as soon as the design is there, while the user is still listening.
    pub(super) fn settle_command(&mut self, cx: &mut Context) {
        self.shift.is_command_settled = true;
        if self.shift.command.is_some() {
            return;
        }
        let Some(command) = self.last(EntryKind::Design).and_then(reply::check_command).map(str::to_owned) else {
            return mention_no_command(cx);
        };
        let action = Action::Command { command: command.clone(), directory: None };
        if is_allowed(cx, self.workspace, self.turn, &action) {
            self.shift.command = Some(command);
        } else {
            let [team, remark] = [Sentence::TheTeam, Sentence::TeamCheckFromNowOn].map(|it| cx.text(it, &[]));
            self.ask_leave(cx, &team, action, Some(remark), Doing::ApprovingCommand(command));
        }
    }

    /// A permission like any agent's, so that all which guards an approval guards this one.
    pub(super) fn ask_leave(
        &mut self,
        cx: &mut Context,
        who: &str,
        action: Action,
        remark: Option<String>,
        doing: Doing,
    ) {
        let (permission, question) = Permission::assess(cx, self.workspace, (Requester::Team, who), action, remark);
        self.questions.ask(cx, Subject::Permission(permission), question);
        self.shift.doing = doing;
    }

    pub fn leave_given(&mut self, cx: &mut Context, is_for_good: bool) {
        match std::mem::replace(&mut self.shift.doing, Doing::Nothing) {
            Doing::ApprovingCommand(command) => {
                self.shift.command = Some(command.clone());
                if is_for_good {
                    self.order(cx, Job::KeepCheck(command), Doing::Nothing);
                }
            }
            Doing::ApprovingPatch(offer) => self.apply(cx, offer),
            doing => self.shift.doing = doing,
        }
    }

    pub fn leave_refused(&mut self, cx: &mut Context, instead: Option<String>) {
        match instead {
            Some(instead) if self.run.is_some() => _ = self.add_remark(cx, &instead),
            // With no board, the agent that takes over gets the words.
            Some(instead) => {
                self.turn.request.text = crate::task::requests::with_remark(cx, &self.turn.request.text, &instead)
            }
            None => {}
        }
        match std::mem::replace(&mut self.shift.doing, Doing::Nothing) {
            Doing::ApprovingCommand(_) => mention_no_command(cx),
            Doing::ApprovingPatch(_) => self.delegate_failed(cx, Setback::Forbidden(String::new())),
            doing => self.shift.doing = doing,
        }
    }

    pub(super) fn ask_user(&mut self, cx: &mut Context) {
        let asked = self.last(EntryKind::Question).and_then(reply::question).unwrap_or_default();
        let action =
            cx.text(Sentence::ArchitectAsks, &[("question", &opening_of(&asked, QUESTION_SENTENCES, cx.language))]);
        let question = Question::numbered(QuestionKind::Decision, Urgency::Blocking, action, &[], cx.language);
        self.questions.ask(cx, Subject::Team, question);
        self.shift.doing = Doing::AskingUser;
    }

    /// With no words, the user will not choose, or nobody is there to.
    pub fn user_answered(&mut self, cx: &mut Context, words: Option<String>) {
        let from = if words.is_none() && cx.is_unattended() { Member::Sayso } else { Member::User };
        let answer = words.unwrap_or_else(|| cx.text(Sentence::BoardYouDecide, &[]));
        self.post(cx, from, Member::Everyone, EntryKind::Answer, &answer);
        self.shift.doing = Doing::Nothing;
    }
}

fn mention_no_command(cx: &mut Context) {
    cx.tell(Sentence::TeamHasNoCheck, &[]);
    cx.note(Sentence::HowToSetCheck, &[]);
}
