//! Decides whose model runs next.
//!
//! Whisper's threads spin while they wait for each other, so two models at full width are slower than the same two in
//! turn. Work stays on its owner's thread; the scheduler is a lock that is granted by priority, then by arrival.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// One per process. Clones share one queue.
#[derive(Debug, Clone, Default)]
pub struct Scheduler(Arc<Shared>);

/// Most pressing first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// Someone is waiting in silence: the first audio of an answer, or the last words of a request.
    Urgent,
    /// Late is noticed within a second or so: audio that is about to be played.
    Soon,
    /// Work done ahead of need: partial text, or a sentence that is not yet playing.
    Ahead,
}

/// Withdraws a job, whether it waits or runs. Clones share one flag.
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

/// The right to run a model, until it is dropped. Hold it for one step of work, never while waiting for anything else.
#[derive(Debug)]
#[must_use = "the processor is only reserved while the slot is held"]
pub struct Slot<'a> {
    shared: &'a Shared,
    priority: Priority,
}

impl Scheduler {
    pub fn new() -> Self {
        Self::default()
    }

    /// Blocks until it is this job's turn. `None` if it was cancelled first.
    pub fn acquire(&self, priority: Priority, cancel: &Cancel) -> Option<Slot<'_>> {
        self.acquire_as(|| priority, cancel)
    }

    /// Like [`acquire`](Self::acquire), for a job that may grow more pressing while it waits.
    pub fn acquire_as(&self, priority: impl Fn() -> Priority, cancel: &Cancel) -> Option<Slot<'_>> {
        let mut queue = self.0.lock();
        queue.arrivals += 1;
        let arrival = queue.arrivals;
        loop {
            if cancel.is_cancelled() {
                self.0.changed.notify_all();
                return None;
            }
            let ticket = (priority(), arrival);
            if !queue.busy && queue.waiting.first().is_none_or(|first| ticket < *first) {
                queue.busy = true;
                return Some(Slot { shared: &self.0, priority: ticket.0 });
            }
            queue.waiting.insert(ticket);
            queue = self.0.changed.wait_timeout(queue, RECHECK).unwrap_or_else(PoisonError::into_inner).0;
            queue.waiting.remove(&ticket);
        }
    }

    /// Runs one step of work in its turn. `None` if it was cancelled first.
    pub fn run<T>(&self, priority: Priority, cancel: &Cancel, step: impl FnOnce() -> T) -> Option<T> {
        let _slot = self.acquire(priority, cancel)?;
        Some(step())
    }
}

impl Slot<'_> {
    /// Whether more pressing work waits. A long job asks between its steps, then drops the slot and acquires another.
    pub fn should_yield(&self) -> bool {
        self.shared.lock().waiting.first().is_some_and(|(priority, _)| *priority < self.priority)
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        self.shared.lock().busy = false;
        self.shared.changed.notify_all();
    }
}

impl Cancel {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// How soon a waiting job notices that it was cancelled or has a new priority. A free slot is noticed at once.
const RECHECK: Duration = Duration::from_millis(5);

#[derive(Debug, Default)]
struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
}

#[derive(Debug, Default)]
struct Queue {
    busy: bool,
    arrivals: u64,
    waiting: BTreeSet<(Priority, u64)>,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    fn until_waiting(scheduler: &Scheduler, count: usize) {
        while scheduler.0.lock().waiting.len() != count {
            thread::sleep(Duration::from_millis(1));
        }
    }

    #[test]
    fn jobs_run_by_priority_then_by_arrival() {
        let (scheduler, order) = (Scheduler::new(), Mutex::new(Vec::new()));
        let jobs = [Priority::Ahead, Priority::Urgent, Priority::Soon, Priority::Urgent, Priority::Ahead];
        thread::scope(|scope| {
            let _running = scheduler.acquire(Priority::Soon, &Cancel::new());
            for (job, priority) in jobs.into_iter().enumerate() {
                let (scheduler, order) = (&scheduler, &order);
                scope.spawn(move || scheduler.run(priority, &Cancel::new(), || order.lock().unwrap().push(job)));
                until_waiting(scheduler, job + 1);
            }
        });
        assert_eq!(*order.lock().unwrap(), [1, 3, 2, 0, 4]);
    }

    #[test]
    fn a_running_job_yields_only_to_more_pressing_work() {
        let scheduler = Scheduler::new();
        thread::scope(|scope| {
            let running = scheduler.acquire(Priority::Soon, &Cancel::new()).unwrap();
            scope.spawn(|| scheduler.run(Priority::Soon, &Cancel::new(), || ()));
            until_waiting(&scheduler, 1);
            assert!(!running.should_yield());
            scope.spawn(|| scheduler.run(Priority::Urgent, &Cancel::new(), || ()));
            until_waiting(&scheduler, 2);
            assert!(running.should_yield());
        });
    }

    #[test]
    fn a_cancelled_job_leaves_the_queue_without_running() {
        let (scheduler, cancel) = (Scheduler::new(), Cancel::new());
        thread::scope(|scope| {
            let running = scheduler.acquire(Priority::Ahead, &Cancel::new()).unwrap();
            let waiting = scope.spawn(|| scheduler.run(Priority::Urgent, &cancel, || ()));
            until_waiting(&scheduler, 1);
            cancel.cancel();
            assert_eq!(waiting.join().unwrap(), None);
            assert!(!running.should_yield());
        });
    }

    #[test]
    fn a_job_that_panics_frees_the_processor() {
        let scheduler = Scheduler::new();
        let job = || scheduler.run(Priority::Urgent, &Cancel::new(), || panic!("the model failed"));
        assert!(thread::scope(|scope| scope.spawn(job).join()).is_err());
        assert_eq!(scheduler.run(Priority::Ahead, &Cancel::new(), || 1), Some(1));
    }
}
