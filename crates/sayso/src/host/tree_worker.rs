//! The thread that does a room's git work, one job after another, so that the room never waits for git.

use std::fs::File;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::sync::{Arc, Weak};
use std::time::Duration;

use anyhow::{Context, Result};
use sayso_checkpoints::{Checkpoints, Evidence, Steps};
use sayso_core::changes::{Reach, TreeNews, Unavailable};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

const LOCK_POLL: Duration = Duration::from_millis(25);
/// A wait this short is not worth a word: the other turn has ended and is being recorded.
const POLLS_UNMENTIONED: usize = 8;
/// Chores wait for this much quiet, so that a queued request does not wait for them.
const QUIET: Duration = Duration::from_secs(1);

/// Each job stems from an utterance or a turn, and is done with at most three replies.
pub enum Job {
    Warm,
    Begin {
        serial: u64,
        request: String,
        wanted: Weak<()>,
    },
    Write(Box<dyn FnOnce() + Send>),
    End(Evidence),
    /// With the evidence of the running turn, if that is what is asked about.
    Describe(Option<Evidence>),
    Preview(Reach),
    Restore {
        step: u64,
        files: Vec<String>,
        wanted: Weak<()>,
    },
}

pub enum Done {
    /// Another writer holds up the step of this serial number, or else a restore.
    Waiting(Option<u64>),
    Slow,
    Begun(u64),
    Ended,
    News(TreeNews),
}

pub struct Worker {
    jobs: mpsc::Sender<Job>,
    done: UnboundedReceiver<Done>,
    has_written: Arc<AtomicBool>,
}

impl Job {
    /// What the room is told if the job cannot be done.
    pub fn refused(&self, why: Unavailable) -> Option<TreeNews> {
        match self {
            Self::Describe(_) => Some(TreeNews::Described(Err(why))),
            Self::Preview(_) => Some(TreeNews::Previewed(Err(why))),
            Self::Restore { .. } => Some(TreeNews::Restored(Err(why))),
            Self::Warm | Self::Begin { .. } | Self::Write(_) | Self::End(_) => None,
        }
    }
}

impl Worker {
    pub fn start(checkpoints: Checkpoints, room: Option<i64>) -> Result<Self> {
        let ((jobs, queued), (replies, done)) = (mpsc::channel(), unbounded_channel());
        let worker = Self { jobs, done, has_written: Arc::default() };
        let has_written = worker.has_written.clone();
        let work = move || {
            Desk { steps: Steps { checkpoints: &checkpoints, room }, replies, lock: None, has_written }.work(&queued)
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

struct Desk<'a> {
    steps: Steps<'a>,
    replies: UnboundedSender<Done>,
    /// Held from the beginning of a step to its end.
    lock: Option<File>,
    has_written: Arc<AtomicBool>,
}

impl Desk<'_> {
    fn work(mut self, jobs: &mpsc::Receiver<Job>) {
        while let Ok(job) = jobs.recv() {
            self.carry_out(job);
            while let Ok(job) = jobs.recv_timeout(QUIET) {
                self.carry_out(job);
            }
            if let Err(error) = self.steps.checkpoints.tidy() {
                tracing::warn!("cannot tidy the checkpoints: {error:#}");
            }
        }
    }

    fn carry_out(&mut self, job: Job) {
        let failed = |error: anyhow::Error| Unavailable::Failed(format!("{error:#}"));
        let done = match job {
            // If it fails, so does the turn's own checkpoint, which says why.
            Job::Warm => return drop(self.steps.recover().and_then(|()| self.steps.checkpoints.take())),
            Job::Begin { serial, request, wanted } => {
                let begun = self.wait_for_lock(Some(serial), &wanted).and_then(|lock| {
                    self.lock = lock;
                    self.lock.as_ref().map_or(Ok(()), |_| self.steps.begin(&request))
                });
                self.warn(begun);
                self.has_written.store(true, Ordering::SeqCst);
                Done::Begun(serial)
            }
            Job::Write(work) => return work(),
            Job::End(evidence) => {
                if let Some(_lock) = self.lock.take() {
                    self.warn(self.steps.end(&evidence));
                }
                Done::Ended
            }
            Job::Describe(so_far) => {
                Done::News(TreeNews::Described(self.steps.describe(so_far.as_ref()).map_err(failed)))
            }
            Job::Preview(reach) => Done::News(TreeNews::Previewed(self.steps.preview(reach).map_err(failed))),
            Job::Restore { step, files, wanted } => {
                self.has_written.store(true, Ordering::SeqCst);
                let lock = self
                    .wait_for_lock(None, &wanted)
                    .map_err(failed)
                    .and_then(|lock| lock.ok_or(Unavailable::Abandoned));
                Done::News(TreeNews::Restored(lock.and_then(|_lock| self.steps.restore(step, &files).map_err(failed))))
            }
        };
        let _ = self.replies.send(done);
    }

    /// `None` if it is no longer wanted.
    fn wait_for_lock(&self, serial: Option<u64>, wanted: &Weak<()>) -> Result<Option<File>> {
        let mut polls = 0;
        let lock = self.steps.checkpoints.write_lock(|| {
            polls += 1;
            if polls == POLLS_UNMENTIONED {
                let _ = self.replies.send(Done::Waiting(serial));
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
