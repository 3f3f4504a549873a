//! Requests that are not running: the queue, and the one that was cut short.

use std::collections::VecDeque;

use crate::memory::{Purpose, Request};

/// The most requests that can wait. One more is refused aloud.
pub const MAX_QUEUED: usize = 20;

#[derive(Debug, Default)]
pub(crate) struct Backlog {
    pub queue: VecDeque<Request>,
    /// After a stop or a failure the queue waits for the user.
    pub held: bool,
    /// The user has been told that it waits.
    pub mentioned: bool,
    /// What "go on" takes up.
    pub unfinished: Option<Unfinished>,
}

#[derive(Debug)]
pub(crate) struct Unfinished {
    pub request: Request,
    /// The user ended it, so a restart does not bring it up again.
    pub stopped: bool,
}

impl Backlog {
    pub fn hold(&mut self) {
        (self.held, self.mentioned) = (!self.queue.is_empty(), false);
    }

    pub fn set_aside(&mut self, request: Request, stopped: bool) {
        // Research belongs to an interview, which ends with it.
        if request.purpose != Purpose::Draft {
            self.unfinished = Some(Unfinished { request, stopped });
        }
        self.hold();
    }

    pub fn take_unfinished(&mut self) -> Option<Request> {
        self.unfinished.take().map(|unfinished| unfinished.request)
    }

    /// The next request that may start by itself. While a plan is open, only words about the plan may.
    pub fn next(&mut self, plan_open: bool) -> Option<Request> {
        self.held &= !self.queue.is_empty();
        let index = match plan_open {
            true => self.queue.iter().position(is_about_plan)?,
            false if self.held => return None,
            false => 0,
        };
        self.queue.remove(index)
    }

    /// Returns the remarks that were still waiting their turn.
    pub fn forget_plan_talk(&mut self) -> VecDeque<Request> {
        let remarks;
        (remarks, self.queue) = self.queue.drain(..).partition(is_about_plan);
        self.unfinished.take_if(|unfinished| is_about_plan(&unfinished.request));
        remarks
    }
}

/// After a restart, talk about a plan is only named, so one purpose serves for all of it.
pub(crate) fn as_stored(request: &Request) -> Request {
    Request { purpose: if is_about_plan(request) { Purpose::Revise } else { request.purpose }, ..request.clone() }
}

pub(crate) fn is_about_plan(request: &Request) -> bool {
    matches!(request.purpose, Purpose::Discuss | Purpose::Revise)
}
