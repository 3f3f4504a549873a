//! Keeps an agent running for a conversation: starts it, gives it prompts one at a time, and brings it back.

use std::time::Duration;

use sayso_core::agent::{Access, Failure, FailureKind, Outcome, Progress, Prompt, Report, TurnId};
use tokio::time::timeout;

use super::Resume;
use super::background::Background;
use super::briefing::Briefing;
use super::inbox::Inbox;
use super::trust::TrustCheck;
use super::turn::{HEAD_START, Turn};
use crate::driver::{Choices, Context, Driver, Facts, News, Outbox};
use crate::failure::failure;

/// For a start, and for a change of mode or model. The slowest agent needs about 20 seconds on an idle machine.
const START_TIMEOUT: Duration = Duration::from_secs(120);
/// How long an agent has to save its state and exit, once its input is closed.
const LEAVE_TIMEOUT: Duration = Duration::from_millis(300);

pub(super) struct Host<D> {
    context: Context,
    inbox: Inbox,
    driver: Option<D>,
    /// What the next start asks for. A session gets here with its first prompt: agents cannot resume an empty one.
    resume: Resume,
    briefing: Briefing,
    background: Background,
    announced: Option<Report>,
    trust: TrustCheck,
}

impl<D: Driver> Host<D> {
    pub fn new(context: Context, inbox: Inbox) -> Self {
        let resume = context.options.resume.clone();
        let (briefing, background, trust) = Default::default();
        Self { context, inbox, driver: None, resume, briefing, background, announced: None, trust }
    }

    pub async fn run(&mut self) {
        self.warm_up().await;
        loop {
            while let Some(origin) = self.inbox.to_end.pop() {
                if let Some(driver) = &mut self.driver {
                    driver.end_background(origin);
                }
                self.inbox.during(self.context.processes.end_commands(origin, HEAD_START)).await;
                self.scan().await;
            }
            match self.inbox.waiting.front().cloned() {
                Some(prompt) if prompt.continues.is_some() => self.go_on(prompt.turn).await,
                Some(prompt) => self.serve(prompt).await,
                None => self.idle().await,
            }
        }
    }

    /// Closes the agent's input, and gives it a moment to go by itself.
    pub async fn leave(&mut self) {
        self.driver = None;
        let _ = timeout(LEAVE_TIMEOUT, self.context.processes.agent_gone()).await;
    }

    async fn warm_up(&mut self) {
        let ready = match self.start().await {
            // A waiting prompt brings its own choices.
            Ok(()) if !self.inbox.waiting.is_empty() => Ok(()),
            Ok(()) => self.prepare(&self.choices(None)).await,
            Err(failure) => Err(failure),
        };
        if let Err(failure) = ready {
            match self.inbox.waiting.pop_front_if(|_| self.driver.is_none()) {
                Some(prompt) => self.inbox.progress(prompt.turn, Progress::Ended(Outcome::Failed(failure))).await,
                None => self.inbox.report(Report::Unavailable(failure)).await,
            }
        }
    }

    async fn idle(&mut self) {
        let mut out = Outbox::default();
        let read = async {
            match &mut self.driver {
                Some(driver) => driver.read(&mut out).await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            biased;
            order = self.inbox.next() => self.inbox.file(order).await,
            read = read => if let Err(failure) = read {
                // The user is waiting to hear how its commands went.
                if !self.background.reported().is_empty() {
                    self.inbox.report(Report::Unavailable(failure)).await;
                }
                // Not started again until it is needed, in case it dies each time.
                self.retire().await;
            },
            () = self.background.one_ended() => self.scan().await,
        }
        while let Some(news) = out.pop() {
            if let News::Report(report) = news {
                self.inbox.report(report).await;
            }
        }
        if let Some(Outcome::Failed(failure)) = out.outcome() {
            self.inbox.report(Report::Unavailable(failure.clone())).await;
        }
        // An ACP agent lists its commands some time after it has started.
        if self.driver.is_some() && self.announced.is_some() {
            self.announce().await;
        }
        if !self.background.is_listed(&self.driver.as_ref().map(D::background).unwrap_or_default()) {
            self.scan().await;
        }
    }

    async fn scan(&mut self) {
        let listed = self.driver.as_ref().map(D::background).unwrap_or_default();
        if let Some(report) = self.background.scan(listed, &self.context).await {
            self.inbox.report(report).await;
        }
        for process in self.background.take_ended() {
            if let Some(driver) = &mut self.driver {
                driver.process_ended(process.origin, &process.command);
            }
        }
    }

    /// Gives the agent the turn that it woke up for, on the model that it has.
    async fn go_on(&mut self, turn: TurnId) {
        self.trust.pass(&self.context.options, &mut self.inbox, false).await;
        let Some(prompt) = self.inbox.take(turn) else { return };
        let Some(driver) = &mut self.driver else {
            return self.inbox.progress(turn, Progress::Ended(Outcome::Completed)).await;
        };
        // Words that were added while it waited.
        let added = prompt.text.trim().to_owned();
        let ending = Turn::new(driver, &mut self.inbox, &self.context, &prompt).run(added).await;
        self.scan().await;
        self.inbox.progress(turn, Progress::Ended(ending.outcome)).await;
        if ending.agent_lost {
            self.retire().await;
        }
    }

    async fn serve(&mut self, prompt: Prompt) {
        // Some agents start anew for each prompt, and others reload the project's settings as they run.
        if self.driver.is_some() {
            self.trust.pass(&self.context.options, &mut self.inbox, false).await;
        }
        let ready = self.prepare(&self.choices(Some(&prompt))).await;
        // Meanwhile it may have been cancelled, or added to.
        let Some(prompt) = self.inbox.take(prompt.turn) else { return };
        match ready {
            Ok(()) => self.take_turn(prompt).await,
            Err(failure) => self.inbox.progress(prompt.turn, Progress::Ended(Outcome::Failed(failure))).await,
        }
    }

    async fn take_turn(&mut self, prompt: Prompt) {
        let facts = self.facts();
        if std::mem::take(&mut self.briefing.history_lost) {
            self.inbox.progress(prompt.turn, Progress::HistoryLost).await;
        }
        let text = self.briefing.compose(&self.context.options.instructions, &prompt, &facts);
        let resume_before = self.resume.clone();
        self.adopt_session();
        self.announce().await;

        let driver = self.driver.as_mut().expect("a turn is taken only once the agent is prepared");
        let ending = Turn::new(driver, &mut self.inbox, &self.context, &prompt).run(text).await;
        self.briefing.ended(&prompt, &ending.outcome, ending.had_activity, &facts);
        self.adopt_session();
        let signed_out = matches!(ending.outcome, Outcome::Failed(Failure { kind: FailureKind::SignedOut, .. }));
        if signed_out && !ending.had_activity {
            self.resume = resume_before;
        }
        self.announce().await;
        if ending.used_tools && !ending.agent_lost {
            self.scan().await;
        }
        self.inbox.progress(prompt.turn, Progress::Ended(ending.outcome)).await;

        // Agents read their credentials as they start, so only a new process will see that the user has signed in.
        if ending.agent_lost || signed_out {
            self.retire().await;
        }
        if ending.agent_lost && !signed_out {
            self.scan().await;
            self.warm_up().await;
        }
    }

    fn choices(&self, prompt: Option<&Prompt>) -> Choices {
        let settings = &self.context.agent.settings;
        Choices {
            access: prompt.map_or(Access::Ask, |prompt| prompt.access),
            model: prompt.and_then(|prompt| prompt.model.clone()).or_else(|| settings.model.clone()),
            effort: prompt.and_then(|prompt| prompt.effort.clone()).or_else(|| settings.effort.clone()),
        }
    }

    /// Leaves the agent running and set up as `choices` say.
    async fn prepare(&mut self, choices: &Choices) -> Result<(), Failure> {
        self.start().await?;
        if choices.access.is_read_only() && !self.facts().abilities.read_only {
            self.announce().await;
            return Err(failure(FailureKind::NoReadOnly, "this agent has no mode in which it cannot write"));
        }
        let driver = self.driver.as_mut().expect("it has just been started");
        let configured = self.inbox.during(in_time(driver.configure(choices))).await;
        match &configured {
            Ok(()) | Err(Failure { kind: FailureKind::Other, .. }) => self.announce().await,
            Err(_) => self.retire().await,
        }
        configured
    }

    async fn start(&mut self) -> Result<(), Failure> {
        if self.driver.is_some() {
            return Ok(());
        }
        let mut started = self.launch(self.resume.clone()).await;
        // Exiting is how some agents refuse a session.
        if self.resume != Resume::Fresh && started.as_ref().is_err_and(|it| it.kind == FailureKind::Crashed) {
            started = self.launch(Resume::Fresh).await;
        }
        self.driver = Some(started?);
        let facts = self.facts();
        self.briefing.started(&self.resume, &facts);
        if facts.resumed {
            self.adopt_session();
        } else if self.resume == Resume::Latest {
            self.resume = Resume::Fresh;
            let none = failure(FailureKind::Other, "no conversation from its own terminal was found in this folder");
            self.inbox.report(Report::Unavailable(none)).await;
        }
        Ok(())
    }

    async fn launch(&mut self, resume: Resume) -> Result<D, Failure> {
        self.trust.pass(&self.context.options, &mut self.inbox, true).await;
        let started = self.inbox.during(in_time(D::start(&self.context, &resume))).await;
        if started.is_err() {
            self.retire().await;
        }
        started
    }

    async fn retire(&mut self) {
        self.driver = None;
        self.inbox.during(self.context.processes.end_agent()).await;
        let mut lost = self.background.reported().to_vec();
        if !lost.is_empty() {
            self.scan().await;
            lost.retain(|command| self.background.reported().iter().all(|left| left.origin != command.origin));
            self.inbox.report(Report::Lost(lost)).await;
        }
    }

    fn facts(&self) -> Facts {
        self.driver.as_ref().map(D::facts).unwrap_or_default()
    }

    fn adopt_session(&mut self) {
        if let Some(session) = self.facts().session {
            self.resume = Resume::Session(session);
        }
    }

    /// Tells the room whatever has changed.
    async fn announce(&mut self) {
        let Facts { model, own_model, models, commands, abilities, .. } = self.facts();
        let own_model = self.context.agent.settings.model.clone().or(own_model);
        let session = if let Resume::Session(session) = &self.resume { Some(session.clone()) } else { None };
        let report = Report::Session { session, model, own_model, models, commands, abilities };
        if self.announced.as_ref() != Some(&report) {
            self.announced = Some(report.clone());
            self.inbox.report(report).await;
        }
    }
}

async fn in_time<T>(work: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    timeout(START_TIMEOUT, work).await.unwrap_or_else(|_| {
        Err(failure(FailureKind::TimedOut, format!("the agent was not ready after {} s", START_TIMEOUT.as_secs())))
    })
}
