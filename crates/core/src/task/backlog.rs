//! Requests that are not running: the queue, and those that were cut short.

use std::collections::VecDeque;

use crate::context::Context;
use crate::dispatch::Assignment;
use crate::event::{Event, QuestionKind};
use crate::grammar;
use crate::grammar::UtteranceKind;
use crate::language::{Language, Sentence};
use crate::memory::{Purpose, Request, RequestId};
use crate::question::{Question, Urgency};

/// The most requests that can wait, and that can be paused. One more is spoken of.
const MOST_WAITING: usize = 20;
/// Queued requests read aloud. The screen has them all.
const QUEUE_READ: usize = 5;

#[derive(Debug, Default)]
pub(super) struct Backlog {
    queue: VecDeque<Request>,
    /// After a stop or a failure the queue waits for the user.
    is_held: bool,
    /// The user has been told that it waits.
    is_mentioned: bool,
    /// "Go on" takes up the first. Work comes before questions and small talk, and otherwise the latest first.
    paused: VecDeque<Paused>,
}

#[derive(Debug, Clone)]
pub(super) struct Paused {
    pub request: Request,
    /// The user ended it, so a restart does not bring it up again.
    pub is_stopped: bool,
}

/// Whether it is a piece of work, and no question, follow-up or small talk.
fn is_work(request: &Request) -> bool {
    grammar::kind_of(&request.text, false) == UtteranceKind::Task
        && request.slash_command().is_none()
        && !grammar::is_question(&request.text)
        && !request.is_about_plan()
}

impl Backlog {
    pub fn restored(unfinished: Vec<Request>, queue: Vec<Request>) -> Self {
        let paused = unfinished.into_iter().map(|request| Paused { request, is_stopped: false }).collect();
        Self { is_held: !queue.is_empty(), is_mentioned: false, queue: queue.into(), paused }
    }

    /// The unfinished requests, beginning with those `in_hand`, and the queue.
    pub fn as_stored(&self, in_hand: impl Iterator<Item = Request>) -> (Vec<Request>, Vec<Request>) {
        let paused = self.paused.iter().filter(|work| !work.is_stopped).map(|work| work.request.clone());
        let unfinished =
            in_hand.chain(paused).filter(|work| !matches!(work.purpose, Purpose::Discuss | Purpose::Draft));
        // After a restart, talk about a plan is only named, so one purpose serves for all of it.
        let stored = |request: &Request| Request {
            purpose: if request.is_about_plan() { Purpose::Revise } else { request.purpose },
            ..request.clone()
        };
        (unfinished.collect(), self.queue.iter().map(stored).collect())
    }

    pub fn queued(&self) -> &VecDeque<Request> {
        &self.queue
    }

    pub fn queued_mut(&mut self, id: RequestId) -> Option<&mut Request> {
        self.queue.iter_mut().find(|queued| queued.id == id)
    }

    /// The newest in the queue, if it is this one.
    pub fn newest_mut(&mut self, id: RequestId) -> Option<&mut Request> {
        self.queue.back_mut().filter(|queued| queued.id == id)
    }

    pub fn take_queued(&mut self, id: RequestId) -> Option<Request> {
        self.queue.remove(self.queue.iter().position(|queued| queued.id == id)?)
    }

    /// `None` is the end of the queue.
    pub fn move_queued(&mut self, id: RequestId, before: Option<RequestId>) {
        let Some(request) = (before != Some(id)).then(|| self.take_queued(id)).flatten() else { return };
        let place = self.queue.iter().position(|queued| Some(queued.id) == before);
        self.queue.insert(place.unwrap_or(self.queue.len()), request);
    }

    /// Says so, or that the queue is full. Returns whether it was queued.
    pub fn enqueue(&mut self, cx: &mut Context, request: Request) -> bool {
        if self.queue.len() >= MOST_WAITING {
            cx.complain(cx.text(Sentence::QueueFull, &[("limit", &MOST_WAITING.to_string())]), &[&request.text]);
            return false;
        }
        self.queue.push_back(request);
        if !cx.is_headless() {
            cx.reply(if self.is_held { Sentence::QueuedHeld } else { Sentence::Queued }, &[]);
        }
        true
    }

    /// It runs next, and the queue after it.
    pub fn put_first(&mut self, request: Request) {
        // A draft ends with its interview.
        if request.purpose == Purpose::Draft {
            return;
        }
        self.queue.push_front(request);
        self.release();
    }

    /// The next request that may start by itself. While a plan is open, only words about the plan may.
    pub fn next(&mut self, is_plan_open: bool) -> Option<Request> {
        self.is_held &= !self.queue.is_empty();
        let index = match is_plan_open {
            true => self.queue.iter().position(Request::is_about_plan)?,
            false if self.is_held => return None,
            false => 0,
        };
        self.queue.remove(index)
    }

    /// Whether a request would start by itself.
    pub fn is_due(&self) -> bool {
        !self.queue.is_empty() && !self.is_held
    }

    /// All that the user has not stopped.
    pub fn take_all(&mut self) -> Vec<Request> {
        let paused = self.paused.drain(..).filter(|work| !work.is_stopped).map(|work| work.request);
        paused.chain(self.queue.drain(..)).collect()
    }

    pub fn hold(&mut self) {
        (self.is_held, self.is_mentioned) = (!self.queue.is_empty(), false);
    }

    pub fn release(&mut self) {
        self.is_held = false;
    }

    /// What was queued for this agent stays with it, unless the queue is held: then a switch is the remedy.
    pub fn leave_with(&mut self, agent: &str) {
        for queued in self.queue.iter_mut().filter(|_| !self.is_held) {
            queued.agent.get_or_insert_with(|| agent.to_owned());
        }
    }

    pub fn clear_queue(&mut self, cx: &mut Context) {
        cx.reply(if self.queue.is_empty() { Sentence::QueueEmpty } else { Sentence::QueueCleared }, &[]);
        self.queue.clear();
        self.release();
    }

    /// Keeps it for "go on", and holds the queue.
    pub fn pause(&mut self, cx: &mut Context, request: Request, is_stopped: bool) {
        self.hold();
        // A draft belongs to an interview, which ends with it.
        if request.purpose == Purpose::Draft {
            return;
        }
        self.paused.retain(|work| work.request.id != request.id);
        let is_aside = request.purpose == Purpose::Work && !is_work(&request);
        let place = self.paused.iter().take_while(|work| is_aside && is_work(&work.request)).count();
        self.paused.insert(place, Paused { request, is_stopped });
        if self.paused.len() > MOST_WAITING
            && let Some(oldest) = self.paused.pop_back()
        {
            cx.note(Sentence::LeavingUnfinished, &[("request", &oldest.request.text)]);
        }
    }

    pub fn paused_count(&self) -> usize {
        self.paused.len()
    }

    pub fn has_work_to_take_up(&self) -> bool {
        !self.paused.is_empty() || (self.is_held && !self.queue.is_empty())
    }

    /// The first that `is_meant` picks.
    pub fn take_paused(&mut self, is_meant: impl Fn(&Request) -> bool) -> Option<Paused> {
        self.paused.remove(self.paused.iter().position(|work| is_meant(&work.request))?)
    }

    /// What "go on" takes up.
    pub fn take_next_paused(&mut self) -> Option<Request> {
        self.paused.pop_front().map(|work| work.request)
    }

    /// Words that follow up on work which was cut short take that work along, so a request to plan stays one.
    pub fn take_followed_up(&mut self, request: &Request, answers_planner: bool) -> Option<Paused> {
        let follows_up = request.purpose == Purpose::Work
            && request.assignment == Assignment::default()
            && (answers_planner || grammar::kind_of(&request.text, true) == UtteranceKind::FollowUp);
        let belongs = self.paused.front()?.request.purpose == Purpose::Plan
            || !(answers_planner || grammar::is_question(&request.text));
        if follows_up && belongs { self.paused.pop_front() } else { None }
    }

    /// New work displaces what was cut short. A question or small talk leaves it for "go on".
    pub fn make_way_for(&mut self, cx: &mut Context, new: &Request) {
        if self.paused.is_empty() || !is_work(new) {
            return;
        }
        for Paused { request, is_stopped } in self.paused.drain(..) {
            if request.purpose == Purpose::Plan && new.purpose == Purpose::Work {
                cx.reply(Sentence::NoLongerPlanning, &[]);
            } else if !is_stopped {
                cx.note(Sentence::LeavingUnfinished, &[("request", &request.text)]);
            }
        }
    }

    /// All that is paused goes to the front of the queue, in order.
    pub fn queue_paused(&mut self) {
        while let Some(work) = self.paused.pop_back() {
            self.queue.push_front(work.request);
        }
    }

    /// The user does not want it now, so no restart brings it up again.
    pub fn stop_paused(&mut self) {
        for work in &mut self.paused {
            work.is_stopped = true;
        }
    }

    pub fn forget_paused(&mut self) {
        self.paused.clear();
    }

    pub fn drop_plan_talk(&mut self, cx: &mut Context) {
        let remarks: VecDeque<_>;
        (remarks, self.queue) = self.queue.drain(..).partition(Request::is_about_plan);
        self.paused.retain(|work| !work.request.is_about_plan());
        for remark in remarks {
            cx.note(Sentence::LeavingUnfinished, &[("request", &remark.text)]);
        }
    }
}

/// What is said of it.
impl Backlog {
    /// "Three requests wait." `None` if none does.
    pub fn count_aloud(&self, language: Language) -> Option<String> {
        (!self.queue.is_empty()).then(|| language.count(self.queue.len(), Sentence::OneWaits, Sentence::ManyWait))
    }

    pub fn mention_if_held(&mut self, cx: &mut Context) {
        if let Some(waiting) = self.count_aloud(cx.language).filter(|_| self.is_held && !self.is_mentioned) {
            self.is_mentioned = true;
            cx.tell(Sentence::QueueHeld, &[("waiting", &waiting)]);
        }
    }

    pub fn say_queue(&self, cx: &mut Context) {
        let Some(count) = self.count_aloud(cx.language) else { return cx.reply(Sentence::QueueEmpty, &[]) };
        let mut parts = vec![count];
        parts.extend(self.queue.iter().take(QUEUE_READ).map(|request| format!("{}.", request.brief())));
        if self.queue.len() > QUEUE_READ {
            let rows: Vec<_> = (1..).zip(&self.queue).map(|(number, it)| format!("{number}. {}", it.brief())).collect();
            parts.push(cx.text(Sentence::RestOnScreen, &[]));
            cx.emit(Event::Note { text: rows.join("\n") });
        }
        cx.inform(parts.join(" "));
    }

    /// Asks whether what was left from last time shall go on. `None` if nothing was.
    pub fn offer(&self, cx: &Context) -> Option<Question> {
        let all: Vec<_> = self.paused.iter().map(|work| &work.request).chain(&self.queue).collect();
        let mut action = cx.text(Sentence::LeftUnfinished, &[("request", &all.first()?.brief())]);
        if all.len() > 1 {
            action =
                format!("{action} {}", cx.language.count(all.len() - 1, Sentence::OneMoreWaits, Sentence::MoreWait));
        }
        let detail = all.iter().map(|request| request.text.as_str()).collect::<Vec<_>>().join("\n");
        let question = Question::new(QuestionKind::Confirm, Urgency::Standing, action, cx.yes_or_no());
        Some(question.followed_by([cx.text(Sentence::TakeItUp, &[])]).showing(detail))
    }
}
