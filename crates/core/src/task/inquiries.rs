//! Puts the working agent's own questions to the user, and takes the answers back to it.

use super::Task;
use super::questions::{Inquirer, Subject};
use crate::agent::{Inquiry, Order};
use crate::context::Context;
use crate::inquiry::Inquiries;
use crate::inquiry::{MOST_AT_ONCE, answer_visitor};
use crate::language::Sentence;
use crate::memory::Request;
use crate::visit::VisitId;

impl Task {
    pub(super) fn inquire(&mut self, cx: &mut Context, inquirer: Inquirer, inquiries: Vec<Inquiry>) {
        let waiting = self.questions.subjects().filter(|subject| matches!(subject, Subject::Inquiry(..))).count();
        let inquiries = Inquiries::new(cx.label(&self.working_agent(cx)), inquiries);
        if waiting < MOST_AT_ONCE {
            self.ask_next_inquiry(cx, inquirer, inquiries)
        } else {
            self.hand_back(cx, inquirer, Vec::new())
        }
    }

    pub fn ask_for_visitor(&mut self, cx: &mut Context, visit: VisitId, inquiry: Inquiry) {
        if let Some(turn) = self.turn_id() {
            self.inquire(cx, Inquirer::Visitor { turn, visit }, vec![inquiry]);
        }
    }

    pub fn visitor_left(&mut self, cx: &mut Context, id: VisitId) {
        self.questions
            .withdraw(cx, |it| matches!(it, Subject::Inquiry(Inquirer::Visitor { visit, .. }, _) if *visit == id));
    }

    pub(super) fn ask_next_inquiry(&mut self, cx: &mut Context, inquirer: Inquirer, inquiries: Inquiries) {
        match inquiries.next_question(cx.language) {
            Some(question) => self.questions.ask(cx, Subject::Inquiry(inquirer, inquiries), question),
            None => self.hand_back(cx, inquirer, inquiries.into_answers()),
        }
    }

    /// Gives the inquirer what has been answered, which may be nothing.
    pub(super) fn hand_back(&mut self, cx: &mut Context, inquirer: Inquirer, answers: Vec<(String, String)>) {
        match inquirer {
            Inquirer::Visitor { visit, .. } => answer_visitor(cx, visit, answers),
            Inquirer::Waiting { turn, conversation, key } => {
                let answers = answers.into_iter().map(|(_, answer)| answer).collect();
                cx.send(conversation, Order::Reply { turn, id: key, answers });
            }
            Inquirer::Working { .. } if answers.is_empty() => {}
            Inquirer::Working { turn, agent } => {
                let pairs = answers.iter().map(|(question, answer)| {
                    cx.text(Sentence::AsideAnswer, &[("question", question), ("answer", answer)])
                });
                let text = pairs.collect::<Vec<_>>().join("\n");
                if self.turn_id() == Some(turn) {
                    return self.steer(cx, &text);
                }
                let assignment = self.placement.assigned.get(&agent).cloned().unwrap_or_default();
                let agent = self.plan.is_none().then_some(agent);
                let request = Request { agent, assignment, begun: true, ..Request::work(cx.ids.request(), text) };
                self.submit(cx, request);
            }
        }
    }

    /// Closes the questions of turns that are over. One that its agent did not wait for outlives a turn that went well.
    pub(super) fn withdraw_stranded_inquiries(&mut self, cx: &mut Context) {
        let (running, completed) = (self.turn_id(), self.recall.last_completed);
        let working = self.stage.turn().map(|turn| turn.conversation);
        self.questions.withdraw(cx, |subject| match subject {
            // A team's one turn passes from conversation to conversation.
            Subject::Inquiry(Inquirer::Waiting { turn, conversation, .. }, _) => {
                running != Some(*turn) || working != Some(*conversation)
            }
            Subject::Inquiry(Inquirer::Visitor { turn, .. }, _) => running != Some(*turn),
            Subject::Inquiry(Inquirer::Working { turn, .. }, _) => ![running, completed].contains(&Some(*turn)),
            _ => false,
        });
    }
}
