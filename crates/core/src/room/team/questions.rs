//! What a team asks the user: leave to run the check command or to apply a diff, and the architect's questions.

use super::{Doing, Room};
use crate::agent::Action;
use crate::effect::Effect;
use crate::grammar::{self, Command, Reply};
use crate::input::Utterance;
use crate::language::Sentence;
use crate::permission::assess;
use crate::question::{Question, Subject, Timing};
use crate::room::asking::{CONFIRM, FOR_TASK, NO, YES};
use crate::room::planning::YOU_DECIDE;
use crate::team::{EntryKind, Job, Member, Setback, reply};

const ANSWERED: &str = "answered";
const QUESTION_SENTENCES: usize = 4;

impl Room {
    /// Asked as soon as the design is there, while the user is still listening.
    pub(super) fn settle_command(&mut self) {
        let design = self.team.run.as_ref().and_then(|run| run.last(EntryKind::Design));
        let proposed = design.and_then(|design| reply::check_command(&design.content)).map(str::to_owned);
        let action = proposed.clone().map(|command| Action::Command { command, directory: None });
        let is_allowed = action.as_ref().is_some_and(|action| self.is_allowed(action));
        let Some(shift) = &mut self.team.shift else { return };
        shift.command_is_settled = true;
        match proposed.zip(action) {
            _ if shift.command.is_some() => {}
            Some((command, _)) if is_allowed => shift.command = Some(command),
            Some((command, action)) => {
                let [team, remark] = [Sentence::TheTeam, Sentence::TeamCheckFromNowOn].map(|it| self.text(it, &[]));
                self.ask_leave(&team, action, Some(remark), Doing::ApprovingCommand(command));
            }
            None => self.mention_no_command(),
        }
    }

    fn mention_no_command(&mut self) {
        self.tell(Sentence::TeamHasNoCheck, &[]);
        self.note(Sentence::HowToSetCheck, &[]);
    }

    /// A permission like any agent's, so that all which guards an approval guards this one.
    pub(super) fn ask_leave(&mut self, who: &str, action: Action, remark: Option<String>, doing: Doing) {
        let Some(turn) = &self.turn else { return };
        let asked = assess(&action, self.setup.project.workspace(), who, self.language);
        let (closing, approval) = match asked.destructive {
            true => (Sentence::SayConfirm, (CONFIRM, Sentence::OptionConfirm)),
            false => (Sentence::ShallILetIt, (YES, Sentence::OptionYes)),
        };
        // The remark is part of what is approved, so it must have been heard.
        let spoken = [asked.spoken].into_iter().chain(remark).collect::<Vec<_>>().join(" ");
        let (key, destructive) = (String::new(), asked.destructive);
        let subject = Subject::Permission { turn: turn.id, key, action, destructive, rules: Vec::new() };
        let options = self.choices(&[approval, (NO, Sentence::OptionNo)]);
        self.ask_showing(subject, spoken, vec![self.text(closing, &[])], options, Some(asked.detail));
        self.team.set(doing);
    }

    /// Whether the open permission is the team's own. No member is working while it is.
    pub(in crate::room) fn team_asks_leave(&self) -> bool {
        let doing = self.team.shift.as_ref().map(|shift| &shift.doing);
        matches!(doing, Some(Doing::ApprovingCommand(_) | Doing::ApprovingPatch(_)))
    }

    pub(in crate::room) fn team_was_answered(&mut self, option: &str) {
        let Some(shift) = &mut self.team.shift else { return };
        match std::mem::replace(&mut shift.doing, Doing::Nothing) {
            Doing::ApprovingCommand(_) if option == NO => self.mention_no_command(),
            Doing::ApprovingCommand(command) => {
                shift.command = Some(command.clone());
                let turn = self.turn_id().filter(|_| option != FOR_TASK);
                self.out.extend(turn.map(|turn| Effect::Team { turn, job: Job::KeepCheck(command) }));
            }
            Doing::ApprovingPatch(_) if option == NO => self.delegate_failed(Setback::Forbidden(String::new())),
            Doing::ApprovingPatch(offer) => self.apply_offer(offer),
            doing => shift.doing = doing,
        }
    }

    pub(super) fn ask_for_team(&mut self) {
        let asked = self.team.run.as_ref().and_then(|run| run.last(EntryKind::Question));
        let asked = asked.and_then(|asked| reply::question(&asked.content)).unwrap_or_default();
        let action = self.text(Sentence::ArchitectAsks, &[("question", &self.opening_of(&asked, QUESTION_SENTENCES))]);
        self.ask(Subject::Team, action, Vec::new(), self.choices(&[(YOU_DECIDE, Sentence::OptionYouDecide)]));
        self.team.set(Doing::AskingUser);
    }

    /// Whether the words end here. Any words answer the architect, and they approve nothing.
    pub(in crate::room) fn answer_team(
        &mut self,
        open: &Question,
        utterance: &Utterance,
        command: Option<&Command>,
    ) -> bool {
        let text = match command {
            Some(Command::TellTeam { remark }) => remark,
            Some(_) => return false,
            None => utterance.text.trim(),
        };
        if open.timing(utterance) == Timing::Before {
            return false;
        }
        if utterance.spoken && self.narrator.could_be_echo(utterance.began, utterance.ended) {
            self.narrator.drop_question(open.id, self.now, &mut self.out);
            self.reply(Sentence::TalkedOverYou, &[]);
        } else if grammar::reply(text, &[]) == Reply::YouDecide {
            self.apply(open.id, YOU_DECIDE);
        } else {
            self.resolve(|question| question.id == open.id, ANSWERED);
            self.post(Member::User, Member::Everyone, EntryKind::Answer, text);
            self.team.set(Doing::Nothing);
        }
        true
    }

    /// The user will not choose, or nobody is there to.
    pub(in crate::room) fn leave_it_to_team(&mut self) {
        let from = if self.is_unattended() { Member::Sayso } else { Member::User };
        self.post(from, Member::Everyone, EntryKind::Answer, &self.text(Sentence::BoardYouDecide, &[]));
        self.team.set(Doing::Nothing);
    }
}
