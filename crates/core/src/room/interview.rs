//! Creates a specialist: three questions, the agent's research, and a draft that the user approves.

use super::Room;
use super::asking::{NO, YES};
use super::gate::{Waiting, gist};
use crate::effect::{DispatchOrder, Effect};
use crate::language::Sentence;
use crate::memory::{Purpose, Request};
use crate::question::{Subject, Topic};
use crate::routing::{Route, RowKey};
use crate::specialist::{Specialist, file_text, parse_draft, spoken_name};

const QUESTIONS: [Sentence; 3] = [Sentence::InterviewJob, Sentence::InterviewScope, Sentence::InterviewRedLines];

#[derive(Debug, Default)]
pub(super) struct Interview {
    answers: Vec<String>,
    /// What the agent is asked once the search is over.
    task: Option<String>,
    draft: Option<Specialist>,
    saving: bool,
}

impl Room {
    pub(super) fn start_interview(&mut self) {
        self.gate.interview = Some(Interview::default());
        self.ask_dispatch(Topic::Interview, self.text(QUESTIONS[0], &[]), Vec::new(), None);
    }

    pub(super) fn interview_answered(&mut self, answer: &str) {
        let Some(interview) = &mut self.gate.interview else { return };
        interview.answers.push(answer.to_owned());
        let [job, scope, red_lines] = interview.answers.as_slice() else {
            let next = QUESTIONS[interview.answers.len() % QUESTIONS.len()];
            return self.ask_dispatch(Topic::Interview, self.text(next, &[]), Vec::new(), None);
        };
        let task = self.gate.pending.as_ref().map_or("-", |pending| gist(&pending.request));
        let slots = [("job", job.as_str()), ("scope", scope), ("red_lines", red_lines), ("task", task)];
        let text = Sentence::PromptDraft.with(self.language, &slots);
        let query = Sentence::TradeQuery.with(self.language, &[("job", job)]);
        interview.task = Some(text);
        self.tell(Sentence::Researching, &[("agent", &self.label(&self.current_agent()))]);
        if !self.search_for(&query) {
            self.start_draft();
        }
    }

    pub(super) fn interview_awaits_search(&self) -> bool {
        self.gate.interview.as_ref().is_some_and(|interview| interview.task.is_some())
    }

    pub(super) fn start_draft(&mut self) {
        if let Some(text) = self.gate.interview.as_mut().and_then(|interview| interview.task.take()) {
            self.launch(Request { purpose: Purpose::Draft, ..Request::work(text) }, &Route::default(), None);
        }
    }

    pub(super) fn draft_came(&mut self, reply: &str) {
        let Some(draft) = parse_draft(reply) else { return self.complain(self.text(Sentence::NoDraft, &[]), &[]) };
        self.show_search_results();
        let description = crate::speakable::sentences(&draft.description, self.language).join(" ");
        let action = self
            .text(Sentence::SaveDraft, &[("name", &spoken_name(&draft, self.language)), ("description", &description)]);
        let options = self.choices(&[(YES, Sentence::OptionYes), (NO, Sentence::OptionNo)]);
        self.ask_dispatch(Topic::Draft, action, options, Some(file_text(&draft)));
        self.gate.interview.iter_mut().for_each(|interview| interview.draft = Some(draft.clone()));
    }

    pub(super) fn save_draft(&mut self) {
        let Some(interview) = &mut self.gate.interview else { return };
        interview.saving = true;
        self.gate.pending.iter_mut().for_each(|pending| pending.waiting = Waiting::Host);
        self.out.extend(interview.draft.clone().map(|draft| Effect::Dispatch(DispatchOrder::Save(draft))));
    }

    pub(super) fn specialist_saved(&mut self, result: Result<String, String>) {
        let draft = self.gate.interview.as_ref().and_then(|interview| interview.draft.clone());
        match (result, draft) {
            (Ok(path), Some(draft)) => {
                self.gate.interview = None;
                self.reply(Sentence::SpecialistSaved, &[("name", &spoken_name(&draft, self.language))]);
                self.emit(crate::event::Event::Note { text: path });
                if let Some(pending) = &mut self.gate.pending {
                    pending.request.assignment.role = Some(RowKey::specialist(&draft.name));
                    (pending.waiting, pending.settled) = (Waiting::Nothing, true);
                }
            }
            (result, _) => {
                self.complain(self.text(Sentence::SpecialistNotSaved, &[]), &[&result.err().unwrap_or_default()]);
                self.drop_interview();
            }
        }
    }

    /// No specialist came of it. A task that waited for one is offered again.
    pub(super) fn drop_interview(&mut self) {
        self.gate.interview = None;
        if self.gate.pending.is_some() {
            self.ask_no_fit();
        } else {
            self.reply(Sentence::AllRight, &[]);
        }
    }

    /// However the research ended, an interview with no turn, question or write in progress is over.
    pub(super) fn end_stranded_interview(&mut self) {
        let is_asking = self.questions.iter().any(|question| matches!(question.subject, Subject::Dispatch(_)));
        if self.gate.interview.as_ref().is_some_and(|it| !it.saving && it.task.is_none())
            && self.turn.is_none()
            && !is_asking
        {
            self.drop_interview();
        }
    }
}
