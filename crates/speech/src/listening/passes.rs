//! Runs a listener's passes on a thread of their own, so that it goes on noticing speech meanwhile.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};

use super::transcript::Window;
use crate::recognition::parakeet::Memory;
use crate::recognition::{Heard, Pass};
use crate::{Cancel, Error, Language, Priority, Recognizer, Scheduler, Vocabulary};

pub(super) struct Passes {
    jobs: Sender<(Job, Cancel, Sender<Outcome>)>,
    running: Option<(Cancel, Receiver<Outcome>)>,
    awaited: Arc<AtomicBool>,
}

pub(super) struct Job {
    pub recognizer: Recognizer,
    pub samples: Vec<f32>,
    pub window: Window,
    pub language: Option<Language>,
    pub hints: Vec<String>,
    pub vocabulary: Option<Vocabulary>,
    pub may_answer: bool,
    pub memory: Option<Memory>,
    pub asked: Instant,
}

pub(super) type Outcome = Result<(Heard, Duration), Error>;

impl Passes {
    pub fn new(scheduler: Scheduler) -> Self {
        // Starting a job cancels the one before, so all but the last in this queue are skipped.
        let (jobs, queue) = crossbeam_channel::unbounded::<(Job, Cancel, Sender<Outcome>)>();
        let awaited = Arc::new(AtomicBool::new(false));
        let urgent = awaited.clone();
        thread::spawn(move || {
            let priority = || if urgent.load(Ordering::Relaxed) { Priority::Urgent } else { Priority::Ahead };
            for (job, cancel, reply) in queue.iter().filter(|(_, cancel, _)| !cancel.is_cancelled()) {
                if let Some(result) = job.recognizer.hear(&job.pass(), &scheduler, &priority, &cancel).transpose() {
                    // Nobody listens if the pass was abandoned at the last moment.
                    let _ = reply.send(result.map(|heard| (heard, job.asked.elapsed())));
                }
            }
        });
        Self { jobs, running: None, awaited }
    }

    pub fn start(&mut self, job: Job) {
        self.stop();
        let (cancel, (reply, outcome)) = (Cancel::new(), crossbeam_channel::bounded(1));
        // If the thread has died, `reply` is dropped here, and that is reported as this pass's outcome.
        let _ = self.jobs.send((job, cancel.clone(), reply));
        self.running = Some((cancel, outcome));
    }

    pub fn stop(&mut self) {
        if let Some((cancel, _)) = self.running.take() {
            cancel.cancel();
        }
    }

    pub fn set_awaited(&self, awaited: bool) {
        self.awaited.store(awaited, Ordering::Relaxed);
    }

    /// Where the running pass's outcome will arrive.
    pub fn outcome(&self) -> Option<Receiver<Outcome>> {
        self.running.as_ref().map(|(_, outcome)| outcome.clone())
    }
}

impl Job {
    fn pass(&self) -> Pass<'_> {
        Pass {
            samples: &self.samples,
            language: self.language.or(self.window.language),
            hints: &self.hints,
            vocabulary: self.vocabulary.as_ref(),
            revisited: self.window.revisited,
            earlier: &self.window.earlier,
            known: &self.window.known,
            continues: self.window.continues,
            live: true,
            may_answer: self.may_answer,
            memory: self.memory.as_ref(),
        }
    }
}

impl Drop for Passes {
    fn drop(&mut self) {
        self.stop();
    }
}
