//! Runs a listener's models on a thread of their own, so that it goes on noticing speech meanwhile.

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
    /// `None` asks only whether the sound has ended a turn.
    pub words: Option<Wanted>,
}

pub(super) struct Wanted {
    pub window: Window,
    pub language: Option<Language>,
    pub hints: Vec<String>,
    pub vocabulary: Option<Vocabulary>,
    pub may_answer: bool,
    pub memory: Option<Memory>,
    pub asked: Instant,
}

pub(super) enum Outcome {
    Heard(Heard, Duration),
    Failed(Error),
    Judged(Option<f32>),
}

impl Passes {
    pub fn new(scheduler: Scheduler) -> Self {
        // Starting a job cancels the one before, so all but the last in this queue are skipped.
        let (jobs, queue) = crossbeam_channel::unbounded::<(Job, Cancel, Sender<Outcome>)>();
        let awaited = Arc::new(AtomicBool::new(false));
        let urgent = awaited.clone();
        thread::spawn(move || {
            let priority = || if urgent.load(Ordering::Relaxed) { Priority::Urgent } else { Priority::Ahead };
            for (job, cancel, reply) in queue.iter().filter(|(_, cancel, _)| !cancel.is_cancelled()) {
                if let Some(outcome) = job.run(&scheduler, &priority, &cancel) {
                    // Nobody listens if the pass was abandoned at the last moment.
                    let _ = reply.send(outcome);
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
    /// `None` if it was cancelled.
    fn run(&self, scheduler: &Scheduler, priority: &(dyn Fn() -> Priority + Sync), cancel: &Cancel) -> Option<Outcome> {
        let Some(wanted) = &self.words else {
            let judge = || self.recognizer.intonation()?.finished(&self.samples);
            return scheduler.run(Priority::Soon, cancel, judge).map(Outcome::Judged);
        };
        let pass = Pass {
            samples: &self.samples,
            language: wanted.language.or(wanted.window.language),
            hints: &wanted.hints,
            vocabulary: wanted.vocabulary.as_ref(),
            revisited: wanted.window.revisited,
            earlier: &wanted.window.earlier,
            known: &wanted.window.known,
            continues: wanted.window.continues,
            clarity: wanted.window.clarity,
            live: true,
            may_answer: wanted.may_answer,
            memory: wanted.memory.as_ref(),
        };
        let heard = self.recognizer.hear(&pass, scheduler, priority, cancel).transpose()?;
        Some(heard.map_or_else(Outcome::Failed, |heard| Outcome::Heard(heard, wanted.asked.elapsed())))
    }
}

impl Drop for Passes {
    fn drop(&mut self) {
        self.stop();
    }
}
