//! Keeps a turn that may write from starting until it has the working tree to itself and a checkpoint of it.
//!
//! This side only keeps track. All that blocks is on the thread of [`super::checkpoint_worker`].

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sayso_checkpoints::{Checkpoints, Evidence};
use sayso_core::agent::{Action, Order, Outcome, Progress, Report, ToolStatus, TurnId};
use sayso_core::changes::{Hold, TreeNews, TreeOrder, Unavailable};
use sayso_core::effect::ConversationId;
use sayso_core::input::Input;
use sayso_core::permission::writes;
use sayso_core::team;

use super::Host;
use super::checkpoint_worker::{Done, Job, Worker, failed};

/// A checkpoint that takes longer than this is mentioned.
const SLOW: Duration = Duration::from_secs(2);
const BETWEEN_WARMINGS: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Tree {
    /// The id and directory of the room that all of this belongs to.
    room: (i64, PathBuf),
    /// Absent outside git.
    worker: Option<Worker>,
    step: Option<OpenStep>,
    /// The task of the paused step, and whether its commands were running when we last looked.
    paused: Option<(TurnId, bool)>,
    steps_opened: u64,
    /// Steps whose second checkpoint has yet to be taken, and undos that have yet to be finished.
    unrecorded: usize,
    /// Orders to agents, from a prompt on, that wait for the step to be ready.
    held: Vec<(ConversationId, Order)>,
    /// A team's baseline and its check must not see another writer's work either.
    held_job: Option<(TurnId, team::Job)>,
    hold: Option<Hold>,
    /// Orders that are about the open step as it will have ended.
    deferred: Vec<TreeOrder>,
    /// A restore waits for the write lock only while this lives.
    restore_wanted: Arc<()>,
    warmed: Option<Instant>,
}

struct OpenStep {
    serial: u64,
    turn: TurnId,
    task: Option<TurnId>,
    request: String,
    is_ready: bool,
    slow_at: Option<Instant>,
    evidence: Evidence,
    /// The step waits for the write lock only while this lives.
    _wanted: Arc<()>,
}

impl Tree {
    pub async fn next(&mut self) -> Option<Done> {
        let slow_at = self.step.as_ref().and_then(|step| step.slow_at);
        let worker = self.worker.as_mut()?;
        tokio::select! {
            biased;
            done = worker.next() => done,
            () = super::sleep_until(slow_at) => Some(Done::Slow),
        }
    }

    /// Changes these files off the room's thread. The step's second checkpoint waits for that, whenever the turn ends.
    pub fn write(&mut self, files: Vec<PathBuf>, work: impl FnOnce() + Send + 'static) {
        if let Some(step) = &mut self.step {
            step.observe_patch(files, &ToolStatus::Started);
        }
        match &self.worker {
            Some(worker) => worker.send(Job::Write(Box::new(work))),
            None => drop(tokio::task::spawn_blocking(work)),
        }
    }

    /// Closes the open step, and waits until that is on record. Call it once the agents have ended.
    pub async fn shut_down(mut self) {
        self.close(None);
        drop(self.restore_wanted);
        if let Some(worker) = self.worker {
            worker.finish().await;
        }
    }

    /// The step is only paused if it is that of `paused_task`.
    fn close(&mut self, paused_task: Option<TurnId>) {
        let Some((step, worker)) = self.step.take().zip(self.worker.as_ref()) else { return };
        match paused_task.filter(|_| step.task == paused_task) {
            Some(task) => {
                self.paused = Some((task, true));
                worker.send(Job::Pause(step.evidence));
            }
            None => worker.send(Job::End(step.evidence)),
        }
    }

    /// Has the paused step take in what its commands have written, if they were running until now.
    fn catch_up(&mut self, paused_task: Option<TurnId>) {
        if let (Some((task, was_running @ true)), Some(worker), None) = (&mut self.paused, &self.worker, &self.step) {
            *was_running = paused_task == Some(*task);
            worker.send(Job::CatchUp);
        }
    }
}

impl OpenStep {
    /// A delegate's patch counts as a tool call with no id.
    fn observe_patch(&mut self, files: Vec<PathBuf>, status: &ToolStatus) {
        self.evidence.observe("", &Action::Edit { changes: Vec::new() }, files, status);
    }
}

impl Host {
    /// Runs before the room gets an input. A stopped turn's last tool calls count too.
    pub(super) fn observe_for_tree(&mut self, input: &Input) {
        match (input, &mut self.tree.step) {
            (Input::SpeechStarted, _) => self.warm_tree(),
            (Input::Agent { report: Report::Turn(_, Progress::Tool { id, action, status }), .. }, Some(step)) => {
                step.evidence.observe(id, action, writes(action, &self.lease.room.directory), status);
            }
            (Input::Team { news: team::News::Applied(result), .. }, Some(step)) => {
                let status =
                    if result.is_ok() { ToolStatus::Done } else { ToolStatus::Failed { output: String::new() } };
                step.observe_patch(Vec::new(), &status);
            }
            (Input::Team { news: team::News::Inspected { check: Some(_), .. }, .. }, Some(step)) => {
                step.evidence.ran_commands = true
            }
            _ => {}
        }
    }

    /// Opens and closes steps as the room's turns come and go. Runs after each input, before its effects.
    pub(super) fn follow_turn(&mut self) {
        let room = &self.lease.room;
        if self.tree.room.0 != room.id || self.tree.room.1 != room.directory {
            self.tree.close(None);
            self.tree = Tree { room: (room.id, room.directory.clone()), ..Tree::default() };
            self.warm_tree();
        }
        let writing = self.room.writing();
        if let Some(step) = &mut self.tree.step {
            match &writing {
                Some((turn, _)) if *turn == step.turn => step.task = self.room.running_task(),
                // A turn that is restarted with a remark is still one piece of work.
                Some((turn, request)) if self.room.is_winding_down() && request.starts_with(&step.request) => {
                    step.turn = *turn
                }
                _ if self.room.is_winding_down() => {}
                _ => {
                    self.tree.close(self.room.paused_task());
                    self.tree.held.retain(|_| writing.is_some());
                    self.tree.held_job.take_if(|_| writing.is_none());
                    self.set_hold(None);
                    std::mem::take(&mut self.tree.deferred).into_iter().for_each(|order| self.tree_order(order));
                }
            }
        }
        if let Some((turn, request)) = writing.filter(|_| self.tree.step.is_none()) {
            self.open_step(turn, request);
        } else if self.tree.paused.is_some_and(|(task, _)| self.room.paused_task() != Some(task)) {
            self.tree.catch_up(None);
        }
    }

    fn open_step(&mut self, turn: TurnId, request: String) {
        let (serial, wanted) = (self.tree.steps_opened + 1, Arc::new(()));
        let task = self.room.running_task();
        let resumes = self.tree.paused.take_if(|paused| Some(paused.0) == task).is_some();
        let job = Job::Begin { serial, request: request.clone(), resumes, wanted: Arc::downgrade(&wanted) };
        // The folder may have become a repository since the last turn, but is not looked for again within one.
        let is_sent = self.checkpoint_worker().map(|worker| worker.send(job)).is_ok();
        self.tree.steps_opened = serial;
        self.tree.step = Some(OpenStep {
            serial,
            turn,
            task,
            request: request.trim_end_matches('…').to_owned(),
            is_ready: !is_sent,
            slow_at: is_sent.then(|| Instant::now() + SLOW),
            evidence: Evidence::default(),
            _wanted: wanted,
        });
        if is_sent {
            self.tree.unrecorded += 1;
            self.tell_room(TreeNews::Recording(true));
        } else {
            self.release();
        }
    }

    /// Takes a checkpoint ahead of time, so that the one which a prompt waits for finds little to do.
    fn warm_tree(&mut self) {
        if self.tree.step.is_none() && self.tree.warmed.is_none_or(|warmed| warmed.elapsed() > BETWEEN_WARMINGS) {
            self.tree.warmed = Some(Instant::now());
            self.checkpoint_worker().into_iter().for_each(|worker| worker.send(Job::Warm));
        }
    }

    fn checkpoint_worker(&mut self) -> Result<&Worker, Unavailable> {
        let worker = match self.tree.worker.take() {
            Some(worker) => worker,
            None if self.tree.step.is_some() => return Err(Unavailable::NoRepository),
            None => {
                let room = (!self.with.is_headless).then_some(self.lease.room.id);
                let checkpoints = Checkpoints::open(self.with.home.data(), &self.lease.room.directory);
                let checkpoints = checkpoints.map_err(failed)?.ok_or(Unavailable::NoRepository)?;
                let has_unfinished_undo = checkpoints.has_unfinished_undo();
                let worker = Worker::start(checkpoints, room, self.lease.room.directory.clone()).map_err(failed)?;
                if has_unfinished_undo {
                    worker.send(Job::Recover);
                    self.tree.unrecorded += 1;
                    self.tell_room(TreeNews::Recording(true));
                }
                worker
            }
        };
        Ok(self.tree.worker.insert(worker))
    }

    pub(super) fn send_to_agent(&mut self, conversation: ConversationId, order: Order) {
        if let (Order::Answer { .. }, Some(step)) = (&order, &mut self.tree.step) {
            step.evidence.resume();
        }
        let is_behind_prompt = self.tree.held.iter().any(|(held, _)| *held == conversation);
        match order {
            // The agent never got the prompt, so it will not report its end.
            Order::Cancel { turn } if is_behind_prompt => {
                self.tree.held.retain(|(held, _)| *held != conversation);
                let report = Report::Turn(turn, Progress::Ended(Outcome::Cancelled));
                self.pending.push_back(Input::Agent { conversation, report });
            }
            Order::Prompt(_) if !self.may_write() => self.tree.held.push((conversation, order)),
            _ if is_behind_prompt => self.tree.held.push((conversation, order)),
            _ => self.agents.send(conversation, order),
        }
    }

    pub(super) fn order_team_job(&mut self, turn: TurnId, job: team::Job) {
        self.tree.held_job = None;
        if self.may_write() || job == team::Job::Stop {
            self.do_team_job(turn, job);
        } else {
            self.tree.held_job = Some((turn, job));
        }
    }

    /// False only while a turn that may write has no step that is ready.
    fn may_write(&self) -> bool {
        let is_ready = |turn| self.tree.step.as_ref().is_some_and(|step| step.turn == turn && step.is_ready);
        self.tree.worker.is_none() || self.room.writing().is_none_or(|(turn, _)| is_ready(turn))
    }

    fn release(&mut self) {
        if self.may_write() {
            self.tree.held.drain(..).for_each(|(conversation, order)| self.agents.send(conversation, order));
            if let Some((turn, job)) = self.tree.held_job.take() {
                self.do_team_job(turn, job);
            }
        }
    }

    pub(super) fn tree_order(&mut self, order: TreeOrder) {
        let evidence = self.tree.step.as_ref().map(|step| step.evidence.clone());
        if matches!(order, TreeOrder::Describe { .. } | TreeOrder::Preview(_)) {
            self.tree.catch_up(self.room.paused_task());
        }
        let job = match order {
            TreeOrder::Abandon => return self.tree.restore_wanted = Arc::default(),
            TreeOrder::Describe { so_far: true } => Job::Describe(evidence),
            order if evidence.is_some() => return self.tree.deferred.push(order),
            TreeOrder::Describe { .. } => Job::Describe(None),
            TreeOrder::Preview(reach) => Job::Preview(reach),
            TreeOrder::Restore { step, files } => {
                Job::Restore { step, files, wanted: Arc::downgrade(&self.tree.restore_wanted) }
            }
        };
        match self.checkpoint_worker() {
            Ok(worker) => worker.send(job),
            Err(why) => self.pending.extend(job.refused(why).map(Input::Tree)),
        }
    }

    pub(super) fn tree_done(&mut self, done: Done) {
        let step = self.tree.step.as_mut();
        match done {
            Done::Waiting(serial) if serial == step.as_ref().map(|step| step.serial) => {
                step.into_iter().for_each(|step| step.slow_at = None);
                self.set_hold(Some(Hold::Writer));
            }
            Done::Slow => {
                step.into_iter().for_each(|step| step.slow_at = None);
                self.set_hold(Some(Hold::Checkpoint));
            }
            Done::Begun(serial) => {
                if let Some(step) = step.filter(|step| step.serial == serial) {
                    (step.is_ready, step.slow_at) = (true, None);
                    self.set_hold(None);
                    self.release();
                }
            }
            Done::Waiting(_) => {}
            Done::Ended => {
                self.tree.unrecorded -= 1;
                self.tell_room(TreeNews::Recording(self.tree.unrecorded > 0));
            }
            Done::News(news) => {
                if matches!(news, TreeNews::Restored(_)) {
                    self.set_hold(None);
                }
                self.tell_room(news);
            }
        }
    }

    fn set_hold(&mut self, hold: Option<Hold>) {
        if std::mem::replace(&mut self.tree.hold, hold) != hold {
            self.tell_room(TreeNews::Held(hold));
        }
    }

    fn tell_room(&mut self, news: TreeNews) {
        self.pending.push_back(Input::Tree(news));
    }
}
