//! Creates a specialist: three questions, the agent's research, and a draft that the user approves.

use super::Task;
use super::admitting::Waiting;
use super::questions::{Subject, Topic};
use super::stage::Stage;
use crate::context::Context;
use crate::effect::DispatchOrder;
use crate::event::Event;
use crate::language::Sentence;
use crate::memory::{Purpose, Request};
use crate::output::{Manner, Output};
use crate::routing::{Route, RowKey};
use crate::speakable::sentences;
use crate::specialist::{Specialist, spoken_name};
use crate::specialist::{file_text, parse_draft};

const QUESTIONS: [Sentence; 3] = [Sentence::InterviewJob, Sentence::InterviewScope, Sentence::InterviewRedLines];

#[derive(Debug, Default)]
pub(super) struct Interview {
    answers: Vec<String>,
    /// What the agent is asked once the search is over.
    prompt: Option<String>,
    draft: Option<Specialist>,
    is_saving: bool,
}

impl Interview {
    pub fn awaits_search(&self) -> bool {
        self.prompt.is_some()
    }
}

impl Task {
    pub fn create_specialist(&mut self, cx: &mut Context) {
        if self.can_begin(cx) { self.start_interview(cx) } else { cx.reply(Sentence::NotNow, &[]) }
    }

    pub(super) fn start_interview(&mut self, cx: &mut Context) {
        self.stage.begin_interview();
        self.ask_about_admission(cx, Topic::Interview, cx.text(QUESTIONS[0], &[]), Vec::new(), None);
    }

    pub(super) fn interview_answered(&mut self, cx: &mut Context, answer: String) {
        let Stage::Interviewing { interview, pending, .. } = &mut self.stage else { return };
        interview.answers.push(answer);
        let [job, scope, red_lines] = interview.answers.as_slice() else {
            let next = QUESTIONS[interview.answers.len() % QUESTIONS.len()];
            return self.ask_about_admission(cx, Topic::Interview, cx.text(next, &[]), Vec::new(), None);
        };
        let task = pending.as_ref().map_or("-", |pending| pending.request().gist());
        let query = cx.text(Sentence::TradeQuery, &[("job", job)]);
        interview.prompt = Some(
            cx.text(Sentence::PromptDraft, &[("job", job), ("scope", scope), ("red_lines", red_lines), ("task", task)]),
        );
        cx.say(cx.about(Sentence::Researching, &self.current_agent(cx)), Manner::Notice);
        if !self.search.begin(cx, &query) {
            self.start_draft(cx);
        }
    }

    pub(super) fn start_draft(&mut self, cx: &mut Context) {
        if let Some(text) = self.stage.interview_mut().and_then(|interview| interview.prompt.take()) {
            let request = Request { purpose: Purpose::Draft, ..Request::work(cx.ids.request(), text) };
            self.launch(cx, request, &Route::default(), None);
        }
    }

    pub(super) fn draft_came(&mut self, cx: &mut Context, reply: &str) {
        let Some((draft, interview)) = parse_draft(reply).zip(self.stage.interview_mut()) else {
            return cx.complain(cx.text(Sentence::NoDraft, &[]), &[]);
        };
        self.search.show_results(cx);
        let (name, description) =
            (spoken_name(&draft, cx.language), sentences(&draft.description, cx.language).join(" "));
        let action = cx.text(Sentence::SaveDraft, &[("name", &name), ("description", &description)]);
        let file = file_text(interview.draft.insert(draft));
        self.ask_about_admission(cx, Topic::Draft, action, cx.yes_or_no(), Some(file));
    }

    pub(super) fn save_draft(&mut self, cx: &mut Context) {
        let Stage::Interviewing { interview, pending, .. } = &mut self.stage else { return };
        let Some(draft) = interview.draft.clone() else { return };
        interview.is_saving = true;
        if let Some(pending) = pending {
            pending.waiting = Waiting::Host;
        }
        cx.output(Output::Dispatch(DispatchOrder::Save(draft)));
    }

    pub(super) fn specialist_saved(&mut self, cx: &mut Context, result: Result<String, String>) {
        match (result, self.stage.interview_mut().and_then(|interview| interview.draft.take())) {
            (Ok(path), Some(draft)) => {
                self.stage.end_interview();
                cx.reply(Sentence::SpecialistSaved, &[("name", &spoken_name(&draft, cx.language))]);
                cx.emit(Event::Note { text: path });
                if let Some(pending) = self.stage.pending_mut() {
                    pending.request_mut().assignment.role = Some(RowKey::specialist(&draft.name));
                    (pending.waiting, pending.admission.is_settled) = (Waiting::Nothing, true);
                }
            }
            (result, _) => {
                cx.complain(cx.text(Sentence::SpecialistNotSaved, &[]), &[&result.err().unwrap_or_default()]);
                self.drop_interview(cx);
            }
        }
    }

    /// No specialist came of it. A request that waited for one is offered again.
    pub(super) fn drop_interview(&mut self, cx: &mut Context) {
        self.stage.end_interview();
        if self.stage.pending().is_some() { self.ask_no_fit(cx) } else { cx.reply(Sentence::AllRight, &[]) }
    }

    /// However the research ended, an interview with no turn, question or write in progress is over.
    pub(super) fn end_stranded_interview(&mut self, cx: &mut Context) {
        if let Stage::Interviewing { interview, research: None, .. } = &self.stage
            && !(interview.is_saving || interview.awaits_search() || self.questions.any(Subject::is_about_admission))
        {
            self.drop_interview(cx);
        }
    }
}
