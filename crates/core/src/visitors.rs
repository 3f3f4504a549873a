//! The questions of programs that work for no task of this room.

use crate::inquiry::{MOST_AT_ONCE, answer_visitor};
use std::collections::BTreeMap;

use crate::agent::Inquiry;
use crate::context::Context;
use crate::inquiry::Inquiries;
use crate::language::Sentence;
use crate::question::{ANSWERED, Asker, Attempt, DECLINED, Given, Question, QuestionId, WITHDRAWN, Words};
use crate::visit::{VisitId, Visitor};

#[derive(Debug, Default)]
pub(crate) struct Visitors(BTreeMap<QuestionId, (VisitId, Inquiries)>);

impl Visitors {
    pub fn ask(&mut self, cx: &mut Context, visit: VisitId, visitor: &Visitor, inquiry: Inquiry) {
        let inquiries = Inquiries::new(name_aloud(cx, visitor), vec![inquiry]);
        match inquiries.next_question(cx.language).filter(|_| self.0.len() < MOST_AT_ONCE) {
            Some(question) => drop(self.0.insert(cx.ask(question), (visit, inquiries))),
            None => answer_visitor(cx, visit, Vec::new()),
        }
    }

    pub fn withdraw(&mut self, cx: &mut Context, is_meant: impl Fn(VisitId) -> bool) {
        for (question, (visit, _)) in self.0.extract_if(.., |_, (visit, _)| is_meant(*visit)) {
            cx.close(question, WITHDRAWN);
            answer_visitor(cx, visit, Vec::new());
        }
    }
}

impl Asker for Visitors {
    fn read_answer(&self, cx: &Context, open: &Question, words: Words) -> Option<Attempt> {
        self.0.get(&open.id)?.1.read_answer(cx, open, words)
    }

    fn answered(&mut self, cx: &mut Context, open: &Question, answer: Given) {
        let Some((visit, mut inquiries)) = self.0.remove(&open.id) else { return };
        cx.close(open.id, if let Given::Option(option) = &answer { option } else { ANSWERED });
        inquiries.record(open, answer);
        answer_visitor(cx, visit, inquiries.into_answers());
    }

    fn declined(&mut self, cx: &mut Context, open: &Question) {
        let Some((visit, _)) = self.0.remove(&open.id) else { return };
        cx.close(open.id, DECLINED);
        cx.note(Sentence::AskedUnattended, &[("question", &open.action)]);
        answer_visitor(cx, visit, Vec::new());
    }
}

/// A visitor chooses its own name, so only a known agent's is spoken.
pub(crate) fn name_aloud(cx: &Context, visitor: &Visitor) -> String {
    let client = visitor.client.to_lowercase();
    let known = cx.real_agents().find(|agent| client.split(['-', '_', ' ']).any(|word| word == agent.name));
    known.map_or_else(|| cx.text(Sentence::AnAgent, &[]), |agent| cx.label(&agent.name))
}
