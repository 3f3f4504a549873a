//! One running turn: passes orders down and progress up, guards read-only turns, and stops the work when asked.

use std::time::Duration;

use sayso_core::agent::{Access, Action, Failure, FailureKind, Order, Outcome, Progress, Prompt, Verdict};
use tokio::time::{Instant, sleep_until};

use super::Open;
use super::inbox::Inbox;
use crate::driver::{Context, Driver, News, Outbox, Request};
use crate::guard::{self, Ruling};
use crate::process::Processes;

/// How long an agent has to end its own commands, before we do. They end either way.
pub(super) const HEAD_START: Duration = Duration::from_millis(150);
/// An agent that has not confirmed a cancel by then is wedged.
const CANCEL_TIMEOUT: Duration = Duration::from_secs(5);
/// An agent that means to wait longer than this for a limit to end is stopped, and the user hears how long it lasts.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// Against a flood. The room has a lower limit of its own, and tells the user when it refuses.
const QUESTION_LIMIT: usize = 1024;

pub(super) struct Turn<'a, D> {
    driver: &'a mut D,
    inbox: &'a mut Inbox,
    processes: &'a Processes,
    options: &'a Open,
    prompt: &'a Prompt,
    out: Outbox,
    questions: Vec<(String, Action)>,
    /// The ids of its questions to the user that it waits on.
    inquiries: Vec<String>,
    /// What the last retry was about, if nothing has come since.
    retrying: Option<FailureKind>,
    /// How the turn will end, once we have decided to stop it.
    stopping: Option<Outcome>,
    agent_lost: bool,
}

/// How a turn went. All of it has been reported but [`Progress::Ended`].
pub(super) struct Ending {
    pub outcome: Outcome,
    pub had_activity: bool,
    pub used_tools: bool,
    /// The agent has crashed or is wedged.
    pub agent_lost: bool,
}

impl<'a, D: Driver> Turn<'a, D> {
    pub fn new(driver: &'a mut D, inbox: &'a mut Inbox, context: &'a Context, prompt: &'a Prompt) -> Self {
        Self {
            driver,
            inbox,
            processes: &context.processes,
            options: &context.options,
            prompt,
            out: Outbox::default(),
            questions: Vec::new(),
            inquiries: Vec::new(),
            retrying: None,
            stopping: None,
            agent_lost: false,
        }
    }

    pub async fn run(mut self, text: String) -> Ending {
        let origin = self.prompt.origin();
        self.processes.begin_turn(origin);
        if let Err(failure) = self.driver.begin(self.prompt, text).await {
            self.out.end(Outcome::Failed(failure));
        } else if !self.driver.is_in_turn() {
            self.out.end(Outcome::Completed);
        }
        while self.out.outcome().is_none() && self.stopping.is_none() {
            self.step(None).await;
        }
        if self.out.outcome().is_none() {
            self.stop().await;
        } else if self.out.has_sub_agents() {
            // The turn has failed, and nobody would answer for what they did next.
            self.driver.interrupt(&mut self.out);
        }
        if self.stopping.is_some() || self.agent_lost {
            self.driver.end_background(origin);
            self.inbox.during(self.processes.end_commands(origin, Duration::ZERO)).await;
        }
        self.processes.end_turn();

        let outcome = self.stopping.clone().or(self.out.outcome().cloned()).unwrap_or(Outcome::Cancelled);
        self.withdraw_questions().await;
        self.out.close(&outcome);
        self.pass_on().await;
        let (had_activity, used_tools) = (self.out.has_activity(), self.out.used_tools());
        Ending { outcome, had_activity, used_tools, agent_lost: self.agent_lost }
    }

    /// Handles one order or one word from the agent. False if `deadline` came first.
    async fn step(&mut self, deadline: Option<Instant>) -> bool {
        tokio::select! {
            biased;
            order = self.inbox.next() => self.obey(order).await,
            () = sleep_until(deadline.unwrap_or_else(Instant::now)), if deadline.is_some() => return false,
            read = self.driver.read(&mut self.out) => if let Err(failure) = read {
                self.agent_lost = true;
                self.out.end(Outcome::Failed(failure));
            },
        }
        self.pass_on().await;
        if let Some(overflow) = self.out.overflow() {
            self.stopping.get_or_insert(Outcome::Failed(overflow));
        }
        true
    }

    async fn stop(&mut self) {
        self.driver.end_background(self.prompt.origin());
        self.driver.interrupt(&mut self.out);
        self.withdraw_questions().await;
        if !self.ends_within(HEAD_START).await {
            // It may be waiting for a command that ignores it.
            self.inbox.during(self.processes.end_commands(self.prompt.origin(), Duration::ZERO)).await;
            self.ends_within(CANCEL_TIMEOUT).await;
        }
        // An error in place of "cancelled" is how Hermes shows that it will take no more prompts.
        self.agent_lost |= matches!(self.out.outcome(), None | Some(Outcome::Failed(_)));
    }

    async fn ends_within(&mut self, time: Duration) -> bool {
        let deadline = Instant::now() + time;
        while self.out.outcome().is_none() && self.step(Some(deadline)).await {}
        self.out.outcome().is_some()
    }

    async fn obey(&mut self, order: Order) {
        let running = self.stopping.is_none().then_some(self.prompt.turn);
        match order {
            Order::Cancel { turn } if Some(turn) == running => self.stopping = Some(Outcome::Cancelled),
            Order::Steer { turn, text } if Some(turn) == running => {
                self.driver.steer(text, &mut self.out);
            }
            Order::Answer { turn, id, verdict } if Some(turn) == running => {
                if let Some(action) = self.take_question(&id) {
                    self.answer(&id, &action, &verdict);
                }
            }
            Order::Reply { turn, id, answers } if Some(turn) == running => {
                if self.take_inquiry(&id) {
                    self.driver.reply(&id, answers);
                }
            }
            other => self.inbox.file(other).await,
        }
    }

    fn answer(&mut self, id: &str, action: &Action, verdict: &Verdict) {
        self.driver.answer(id, verdict);
        if *verdict != Verdict::Allow {
            self.out.refused(action);
        }
    }

    async fn pass_on(&mut self) {
        while let Some(news) = self.out.pop() {
            let progress = match news {
                // An answer to either could be taken for one to the other, so both are refused.
                News::Request(Request { id, action, .. }) if self.is_open(&id) => {
                    self.answer(&id, &action, &Verdict::Deny { instead: None });
                    Some(self.withdraw(id))
                }
                News::Progress(Progress::Inquiry { id: Some(id), .. }) if self.is_open(&id) => {
                    self.driver.reply(&id, Vec::new());
                    Some(self.withdraw(id))
                }
                News::Progress(progress) => self.is_for_the_room(&progress).then_some(progress),
                News::Request(request) => self.question_about(request),
                News::Report(report) => {
                    self.inbox.report(report).await;
                    None
                }
            };
            if let Some(progress) = progress {
                self.inbox.progress(self.prompt.turn, progress).await;
            }
        }
    }

    /// Answers a request that does not need the user.
    fn question_about(&mut self, request: Request) -> Option<Progress> {
        let searches_web =
            matches!(request.action, Action::Search { .. }) && self.driver.asks_to_search_web(&request.id);
        let ruling = match guard::rule(&request, self.prompt.access, self.options) {
            _ if self.stopping.is_some() || self.out.has_request(&request.id) => Ruling::Refuse,
            _ if searches_web && self.prompt.access == Access::Web => Ruling::Allow,
            Ruling::Ask if self.questions.len() == QUESTION_LIMIT => Ruling::Refuse,
            ruling => ruling,
        };
        let Request { id, action, leaves_sandbox, .. } = request;
        match ruling {
            Ruling::Allow => self.answer(&id, &action, &Verdict::Allow),
            Ruling::Refuse => self.answer(&id, &action, &Verdict::Deny { instead: None }),
            Ruling::Ask => {
                self.questions.push((id.clone(), action.clone()));
                return Some(Progress::Permission { id, action, leaves_sandbox });
            }
        }
        None
    }

    /// Deals with whatever is not.
    fn is_for_the_room(&mut self, progress: &Progress) -> bool {
        match progress {
            Progress::Inquiry { id, .. } => {
                self.inquiries.extend(id.clone());
                self.stopping.is_none()
            }
            Progress::PermissionWithdrawn { id } => self.take_question(id).is_some() || self.take_inquiry(id),
            // No number of retries will sign the user in, or pay their bill.
            Progress::Retrying(failure @ Failure { kind: FailureKind::SignedOut | FailureKind::OutOfCredit, .. }) => {
                self.stopping.get_or_insert(Outcome::Failed(failure.clone()));
                false
            }
            Progress::Retrying(failure) if failure.ends_in.is_some_and(|wait| wait > LONGEST_WAIT) => {
                self.stopping.get_or_insert(Outcome::Failed(failure.clone()));
                false
            }
            Progress::Retrying(failure) => {
                self.stopping.is_none() && self.retrying.replace(failure.kind) != Some(failure.kind)
            }
            Progress::Text(_) | Progress::Cut { .. } => {
                self.retrying = None;
                self.stopping.is_none()
            }
            _ => true,
        }
    }

    fn is_open(&self, id: &str) -> bool {
        self.questions.iter().map(|question| &question.0).chain(&self.inquiries).any(|open| open == id)
    }

    fn withdraw(&mut self, id: String) -> Progress {
        if let Some(action) = self.take_question(&id) {
            self.answer(&id, &action, &Verdict::Deny { instead: None });
        }
        self.take_inquiry(&id);
        Progress::PermissionWithdrawn { id }
    }

    fn take_question(&mut self, id: &str) -> Option<Action> {
        let index = self.questions.iter().position(|question| question.0 == id)?;
        Some(self.questions.remove(index).1)
    }

    fn take_inquiry(&mut self, id: &str) -> bool {
        self.inquiries.extract_if(.., |waiting| waiting == id).count() > 0
    }

    async fn withdraw_questions(&mut self) {
        let permissions = std::mem::take(&mut self.questions).into_iter().map(|(id, _)| id);
        for id in permissions.chain(std::mem::take(&mut self.inquiries)) {
            self.inbox.progress(self.prompt.turn, Progress::PermissionWithdrawn { id }).await;
        }
    }
}
