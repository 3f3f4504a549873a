//! The thread that does a room's git work, one job after another, so that the room never waits for git.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use sayso_checkpoints::{Checkpoints, Evidence, Steps, WriteLock};
use sayso_core::changes::{Reach, Restored, Span, StepId, TreeNews, Unavailable};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

pub const LOCK_POLL: Duration = Duration::from_millis(25);
/// A wait this short is not worth a word: the other turn has ended and is being recorded.
const POLLS_UNMENTIONED: usize = 8;
/// Chores wait for this much quiet, so that a queued request does not wait for them.
const QUIET: Duration = Duration::from_secs(1);
/// During a turn the tree is looked at this often, or less if that would take more than a twentieth of the time.
const BETWEEN_GLANCES: Duration = Duration::from_millis(250);
const REST_PER_GLANCE: u32 = 20;

/// Each job stems from an utterance or a turn, and is done with a few replies.
pub enum Job {
    Warm,
    /// Finishes an undo that was cut short.
    Recover,
    Begin {
        step: StepId,
        request: String,
        /// It goes on with the paused step, if it can.
        resumes: bool,
        wanted: Weak<()>,
    },
    Write(Box<dyn FnOnce() + Send>),
    End(Evidence),
    Pause(Evidence),
    /// Adds to the paused step what its commands have written since.
    CatchUp,
    /// With the evidence of the running turn, if that is what is asked about.
    Describe(Option<Evidence>),
    DescribeSince(Span),
    Preview(Reach),
    PreviewFile(Vec<String>),
    Restore {
        step: u64,
        files: Vec<String>,
        wanted: Weak<()>,
    },
}

#[expect(clippy::large_enum_variant, reason = "a few are sent for each turn")]
pub enum Done {
    /// Another writer holds up this step, or else a restore.
    Waiting(Option<StepId>),
    Slow,
    Begun(StepId),
    Ended,
    News(TreeNews),
}

pub struct Worker {
    pub checkpoints: Arc<Checkpoints>,
    jobs: mpsc::Sender<Job>,
    done: UnboundedReceiver<Done>,
    has_written: Arc<AtomicBool>,
}

impl Worker {
    pub fn start(checkpoints: Checkpoints, room: Option<i64>, directory: PathBuf) -> Result<Self> {
        let ((jobs, queued), (replies, done)) = (mpsc::channel(), unbounded_channel());
        let checkpoints = Arc::new(checkpoints);
        let worker = Self { checkpoints: checkpoints.clone(), jobs, done, has_written: Arc::default() };
        let has_written = worker.has_written.clone();
        let work = move || {
            let steps = Steps { checkpoints: &checkpoints, room, directory: &directory };
            GitThread { steps, replies, lock: None, glance_at: Instant::now(), previewed_on: None, has_written }
                .work(&queued)
        };
        std::thread::Builder::new().name("checkpoints".into()).spawn(work).context("cannot start a thread")?;
        Ok(worker)
    }

    pub fn send(&self, job: Job) {
        let _ = self.jobs.send(job);
    }

    pub async fn next(&mut self) -> Option<Done> {
        self.done.recv().await
    }

    /// Waits for the jobs that are left, unless all that is under way is a first checkpoint that nobody needs.
    pub async fn finish(mut self) {
        drop(self.jobs);
        while self.has_written.load(Ordering::SeqCst) && self.done.recv().await.is_some() {}
    }
}

struct GitThread<'a> {
    steps: Steps<'a>,
    replies: UnboundedSender<Done>,
    /// Held from the beginning of a step to its end.
    lock: Option<WriteLock>,
    glance_at: Instant,
    /// The branch that the last question about an undo was asked on.
    previewed_on: Option<String>,
    has_written: Arc<AtomicBool>,
}

impl GitThread<'_> {
    fn work(mut self, jobs: &mpsc::Receiver<Job>) {
        while let Some(job) = self.next_job(jobs, None) {
            self.carry_out(job);
            while let Some(job) = self.next_job(jobs, Some(Instant::now() + QUIET)) {
                self.carry_out(job);
            }
            if let Err(error) = self.steps.checkpoints.tidy() {
                tracing::warn!("cannot tidy the checkpoints: {error:#}");
            }
        }
    }

    /// Glances at the tree meanwhile, if a turn is running. `None` at the deadline, and once no more jobs can come.
    fn next_job(&mut self, jobs: &mpsc::Receiver<Job>, deadline: Option<Instant>) -> Option<Job> {
        loop {
            let glance_at = self.lock.as_ref().map(|_| self.glance_at);
            let Some(wake_at) = deadline.into_iter().chain(glance_at).min() else { return jobs.recv().ok() };
            match jobs.recv_timeout(wake_at.saturating_duration_since(Instant::now())) {
                Err(mpsc::RecvTimeoutError::Timeout) if Some(wake_at) != deadline => {}
                received => return received.ok(),
            }
            let began = Instant::now();
            // If it fails, so does the turn's second checkpoint, which says why.
            let _ = self.steps.checkpoints.glance();
            self.glance_at = Instant::now() + BETWEEN_GLANCES.max(began.elapsed() * REST_PER_GLANCE);
        }
    }

    fn carry_out(&mut self, job: Job) {
        let done = match job {
            // If it fails, so does the turn's own checkpoint, which says why.
            Job::Warm => {
                let _ = self.steps.recover().and_then(|()| self.steps.checkpoints.take());
                return self.pass_on_news();
            }
            Job::Recover => {
                self.has_written.store(true, Ordering::SeqCst);
                self.warn(self.steps.recover());
                Done::Ended
            }
            Job::Begin { step, request, resumes, wanted } => {
                let begun = self.wait_for_lock(Some(step), &wanted).and_then(|lock| {
                    self.lock = lock;
                    let is_settled = self.lock.is_none() || (resumes && self.steps.resume()?);
                    if is_settled { Ok(()) } else { self.steps.begin(&request) }
                });
                self.warn(begun);
                self.glance_at = Instant::now() + BETWEEN_GLANCES;
                self.has_written.store(true, Ordering::SeqCst);
                Done::Begun(step)
            }
            Job::Write(work) => return work(),
            Job::End(evidence) => {
                if let Some(_lock) = self.lock.take() {
                    self.warn(self.steps.end(&evidence));
                }
                Done::Ended
            }
            Job::Pause(evidence) => {
                if let Some(_lock) = self.lock.take() {
                    self.warn(self.steps.pause(&evidence));
                }
                Done::Ended
            }
            Job::CatchUp => return self.warn(self.catch_up()),
            Job::Describe(so_far) => {
                Done::News(TreeNews::Described(self.steps.describe(so_far.as_ref()).map_err(failed)))
            }
            Job::DescribeSince(span) => {
                let account = match span {
                    Span::LastTurn => self.steps.describe(None),
                    Span::Today => self.steps.describe_since(super::lookups::midnight()),
                    Span::Branch => self.steps.describe_branch(),
                };
                Done::News(TreeNews::Described(account.map_err(failed)))
            }
            Job::PreviewFile(names) => {
                self.previewed_on = self.steps.checkpoints.branch();
                Done::News(TreeNews::Previewed(self.steps.preview_file(&names).map_err(failed)))
            }
            Job::Preview(reach) => {
                self.previewed_on = self.steps.checkpoints.branch();
                Done::News(TreeNews::Previewed(self.steps.preview(reach).map_err(failed)))
            }
            Job::Restore { step, files, wanted } => {
                self.has_written.store(true, Ordering::SeqCst);
                Done::News(TreeNews::Restored(self.restore(step, &files, &wanted)))
            }
        };
        self.pass_on_news();
        let _ = self.replies.send(done);
    }

    /// While another writes to the tree, what changes is theirs.
    fn catch_up(&self) -> Result<()> {
        let Some(_lock) = self.steps.checkpoints.write_lock(|| false)? else { return Ok(()) };
        if self.steps.resume()? { self.steps.pause(&Evidence::default()) } else { Ok(()) }
    }

    fn restore(&self, step: u64, files: &[String], wanted: &Weak<()>) -> Result<Restored, Unavailable> {
        let Some(_lock) = self.wait_for_lock(None, wanted).map_err(failed)? else {
            return Err(if wanted.strong_count() > 0 { Unavailable::WithinTurn } else { Unavailable::Abandoned });
        };
        if self.steps.checkpoints.branch() != self.previewed_on {
            return Err(Unavailable::BranchChanged);
        }
        self.steps.restore(step, files).map_err(failed)
    }

    fn pass_on_news(&self) {
        for news in self.steps.checkpoints.news() {
            let _ = self.replies.send(Done::News(news));
        }
    }

    /// `None` if it is no longer wanted, or if the writer's own agent started this process. That turn cannot end
    /// before ours does, so ours runs as a part of it, and is undone with it.
    fn wait_for_lock(&self, step: Option<StepId>, wanted: &Weak<()>) -> Result<Option<WriteLock>> {
        let mut polls = 0;
        let lock = self.steps.checkpoints.write_lock(|| {
            if polls % POLLS_UNMENTIONED == 0 && self.steps.checkpoints.writer().is_some_and(sayso_agents::is_ancestor)
            {
                return false;
            }
            polls += 1;
            if polls == POLLS_UNMENTIONED {
                let _ = self.replies.send(Done::Waiting(step));
            }
            std::thread::sleep(LOCK_POLL);
            wanted.strong_count() > 0
        })?;
        Ok(lock.filter(|_| wanted.strong_count() > 0))
    }

    fn warn(&self, result: Result<()>) {
        if let Err(error) = result {
            let _ = self.replies.send(Done::News(TreeNews::Unprotected(format!("{error:#}"))));
        }
    }
}

pub fn failed(error: anyhow::Error) -> Unavailable {
    Unavailable::Failed(format!("{error:#}"))
}
