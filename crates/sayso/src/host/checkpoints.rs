//! Keeps a turn that may write from starting until it has the working tree to itself and a checkpoint of it.
//!
//! The room says where each undo step begins and ends. This side only keeps track: all that blocks is on the thread
//! of [`super::checkpoint_worker`].

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sayso_checkpoints::{Checkpoints, Evidence};
use sayso_core::agent::{Action, Order, Progress, Prompt, Report, ToolStatus, TurnId};
use sayso_core::changes::{Hold, StepId, StepOrder, TreeNews, TreeOrder, Unavailable};
use sayso_core::effect::ConversationId;
use sayso_core::input::Input;
use sayso_core::permission::writes;
use sayso_core::team;

use super::checkpoint_worker::{Done, Job, Worker, failed};

/// A checkpoint that takes longer than this is mentioned.
const SLOW: Duration = Duration::from_secs(2);
const BETWEEN_WARMINGS: Duration = Duration::from_secs(3);

/// Whose checkpoints they are.
#[derive(PartialEq)]
pub struct Place {
    pub data: PathBuf,
    /// `None` for a room that ends with its one request.
    pub room: Option<i64>,
    pub directory: PathBuf,
}

pub struct Checkpointer {
    place: Place,
    /// Absent outside git.
    worker: Option<Worker>,
    /// The first is under way. The others wait for its end.
    steps: VecDeque<Step>,
    /// Steps whose second checkpoint has yet to be taken, and undos that have yet to be finished.
    unrecorded: usize,
    /// Orders to agents, from a prompt on, that wait for their step to be ready.
    held: Vec<(ConversationId, Order)>,
    /// A team's baseline and its check must not see another writer's work either.
    held_job: Option<(TurnId, team::Job)>,
    hold: Option<Hold>,
    /// Orders that are about the open step as it will have ended.
    deferred: Vec<TreeOrder>,
    /// A restore waits for the write lock only while this lives.
    restore_wanted: Arc<()>,
    warmed: Option<Instant>,
    released: VecDeque<Released>,
}

/// What the host is to pass on.
pub enum Released {
    Order(ConversationId, Order),
    Job(TurnId, team::Job),
    News(TreeNews),
}

struct Step {
    id: StepId,
    request: String,
    resumes: bool,
    is_ready: bool,
    slow_at: Option<Instant>,
    evidence: Evidence,
    /// The step waits for the write lock only while this lives.
    wanted: Arc<()>,
}

impl Step {
    /// A delegate's patch counts as a tool call with no id.
    fn observe_patch(&mut self, files: Vec<PathBuf>, status: &ToolStatus) {
        self.evidence.observe("", &Action::Edit { changes: Vec::new() }, files, status);
    }
}

impl Checkpointer {
    pub fn new(place: Place) -> Self {
        let mut checkpointer = Self {
            place,
            worker: None,
            steps: VecDeque::new(),
            unrecorded: 0,
            held: Vec::new(),
            held_job: None,
            hold: None,
            deferred: Vec::new(),
            restore_wanted: Arc::default(),
            warmed: None,
            released: VecDeque::new(),
        };
        checkpointer.warm();
        checkpointer
    }

    /// Another room has taken the place of the one whose steps these were.
    pub fn start_over(&mut self, place: Place) {
        (self.held, self.held_job, self.deferred, self.restore_wanted) = Default::default();
        self.end_all();
        if place != self.place {
            *self = Self::new(place);
        }
    }

    /// Ends the open step, and waits until that is on record. Call it once the agents have ended.
    pub async fn shut_down(mut self) {
        self.deferred.clear();
        self.end_all();
        drop(self.restore_wanted);
        if let Some(worker) = self.worker {
            worker.finish().await;
        }
    }

    pub async fn next(&mut self) -> Option<Done> {
        let slow_at = self.steps.front().and_then(|step| step.slow_at);
        let worker = self.worker.as_mut()?;
        tokio::select! {
            biased;
            done = worker.next() => done,
            () = super::sleep_until(slow_at) => Some(Done::Slow),
        }
    }

    pub fn take_released(&mut self) -> Option<Released> {
        self.released.pop_front()
    }

    /// Changes these files off the room's thread. The step's second checkpoint waits for that, whenever the turn ends.
    pub fn write(&mut self, files: Vec<PathBuf>, work: impl FnOnce() + Send + 'static) {
        if let Some(step) = self.steps.front_mut() {
            step.observe_patch(files, &ToolStatus::Started);
        }
        match &self.worker {
            Some(worker) => worker.send(Job::Write(Box::new(work))),
            None => drop(tokio::task::spawn_blocking(work)),
        }
    }

    /// Sees each input before the room does. A stopped turn's last tool calls count too.
    pub fn observe(&mut self, input: &Input) {
        match (input, self.steps.front_mut()) {
            (Input::SpeechStarted, None) => self.warm(),
            (Input::Agent { report: Report::Turn(_, Progress::Tool { id, action, status }), .. }, Some(step)) => {
                step.evidence.observe(id, action, writes(action, &self.place.directory), status);
            }
            (Input::Team { news: team::News::Applied(result), .. }, Some(step)) => {
                let status =
                    if result.is_ok() { ToolStatus::Done } else { ToolStatus::Failed { output: String::new() } };
                step.observe_patch(Vec::new(), &status);
            }
            (Input::Team { news: team::News::Inspected { check: Some(_), .. }, .. }, Some(step)) => {
                step.evidence.ran_commands = true;
            }
            _ => {}
        }
    }

    pub fn mark(&mut self, order: StepOrder) {
        match order {
            StepOrder::Begin { step: id, request, resumes } => {
                let (is_ready, slow_at, evidence, wanted) = Default::default();
                self.steps.push_back(Step { id, request, resumes, is_ready, slow_at, evidence, wanted });
                if self.steps.len() == 1 {
                    self.begin_first();
                }
            }
            StepOrder::End { step, pauses } if self.steps.front().is_some_and(|first| first.id == step) => {
                self.end_first(pauses)
            }
            StepOrder::End { step, .. } => self.steps.retain(|waiting| waiting.id != step),
            StepOrder::CatchUp => {
                if let Some(worker) = &self.worker {
                    worker.send(Job::CatchUp);
                }
            }
        }
        self.release();
    }

    fn begin_first(&mut self) {
        // The folder may have become a repository since the last step, but is not looked for again within one.
        let _ = self.open_worker();
        let Some(step) = self.steps.front_mut() else { return };
        let Some(worker) = &self.worker else { return step.is_ready = true };
        let (request, wanted) = (step.request.clone(), Arc::downgrade(&step.wanted));
        worker.send(Job::Begin { step: step.id, request, resumes: step.resumes, wanted });
        step.slow_at = Some(Instant::now() + SLOW);
        self.note_unrecorded();
    }

    fn end_first(&mut self, pauses: bool) {
        if let Some((Step { evidence, .. }, worker)) = self.steps.pop_front().zip(self.worker.as_ref()) {
            worker.send(if pauses { Job::Pause(evidence) } else { Job::End(evidence) });
        }
        self.set_hold(None);
        for order in std::mem::take(&mut self.deferred) {
            self.carry_out(order);
        }
        if !self.steps.is_empty() {
            self.begin_first();
        }
    }

    fn end_all(&mut self) {
        self.steps.truncate(1);
        self.end_first(false);
    }

    /// Takes a checkpoint ahead of time, so that the one which a prompt waits for finds little to do.
    fn warm(&mut self) {
        if self.warmed.is_none_or(|warmed| warmed.elapsed() > BETWEEN_WARMINGS) {
            self.warmed = Some(Instant::now());
            if let Ok(worker) = self.open_worker() {
                worker.send(Job::Warm);
            }
        }
    }

    /// The very ones that are kept warm.
    pub fn checkpoints(&mut self) -> Result<Arc<Checkpoints>, Unavailable> {
        if self.worker.is_none() && !self.steps.is_empty() {
            return Err(Unavailable::NoRepository);
        }
        Ok(self.open_worker()?.checkpoints.clone())
    }

    fn open_worker(&mut self) -> Result<&Worker, Unavailable> {
        let worker = match self.worker.take() {
            Some(worker) => worker,
            None => {
                let Place { data, room, directory } = &self.place;
                let checkpoints =
                    Checkpoints::open(data, directory).map_err(failed)?.ok_or(Unavailable::NoRepository)?;
                let has_unfinished_undo = checkpoints.has_unfinished_undo();
                let worker = Worker::start(checkpoints, *room, directory.clone()).map_err(failed)?;
                if has_unfinished_undo {
                    worker.send(Job::Recover);
                    self.note_unrecorded();
                }
                worker
            }
        };
        Ok(self.worker.insert(worker))
    }

    pub fn send_to_agent(&mut self, conversation: ConversationId, order: Order) {
        if let (Order::Answer { .. }, Some(step)) = (&order, self.steps.front_mut()) {
            step.evidence.resume();
        }
        let is_behind_prompt = self.held.iter().any(|(held, _)| *held == conversation);
        match order {
            Order::Cancel { turn } if is_behind_prompt => {
                for (_, dropped) in self.held.extract_if(.., |(held, _)| *held == conversation) {
                    // The agent never learns of this turn, but its request has commands that a stop must end.
                    if let Order::Prompt(Prompt { continues: Some(origin), .. }) = dropped {
                        self.released.push_back(Released::Order(conversation, Order::EndBackground { origin }));
                    }
                }
                self.tell_room(TreeNews::NeverSent(turn));
            }
            Order::Prompt(_) if !self.may_write() => self.held.push((conversation, order)),
            _ if is_behind_prompt => self.held.push((conversation, order)),
            _ => self.released.push_back(Released::Order(conversation, order)),
        }
    }

    pub fn order_team_job(&mut self, turn: TurnId, job: team::Job) {
        self.held_job = None;
        if self.may_write() || job == team::Job::Stop {
            self.released.push_back(Released::Job(turn, job));
        } else {
            self.held_job = Some((turn, job));
        }
    }

    /// Outside git there is nothing to wait for.
    fn may_write(&self) -> bool {
        self.worker.is_none() || self.steps.back().is_none_or(|newest| newest.is_ready)
    }

    fn release(&mut self) {
        if self.may_write() {
            self.released.extend(self.held.drain(..).map(|(conversation, order)| Released::Order(conversation, order)));
            self.released.extend(self.held_job.take().map(|(turn, job)| Released::Job(turn, job)));
        }
    }

    pub fn order(&mut self, order: TreeOrder) {
        match order {
            TreeOrder::Describe { so_far: false }
            | TreeOrder::Preview(_)
            | TreeOrder::PreviewFile(_)
            | TreeOrder::Restore { .. }
                if !self.steps.is_empty() =>
            {
                self.deferred.push(order);
            }
            _ => self.carry_out(order),
        }
    }

    fn carry_out(&mut self, order: TreeOrder) {
        let job = match order.clone() {
            TreeOrder::Abandon => return self.restore_wanted = Arc::default(),
            TreeOrder::Describe { so_far } => {
                Job::Describe(self.steps.front().filter(|_| so_far).map(|step| step.evidence.clone()))
            }
            TreeOrder::DescribeSince(span) => Job::DescribeSince(span),
            TreeOrder::Preview(reach) => Job::Preview(reach),
            TreeOrder::PreviewFile(names) => Job::PreviewFile(names),
            TreeOrder::Restore { step, files } => {
                Job::Restore { step, files, wanted: Arc::downgrade(&self.restore_wanted) }
            }
        };
        let is_within_step_outside_git = self.worker.is_none() && !self.steps.is_empty();
        match if is_within_step_outside_git { Err(Unavailable::NoRepository) } else { self.open_worker() } {
            Ok(worker) => worker.send(job),
            Err(why) => self.released.extend(refusal(&order, why).map(Released::News)),
        }
    }

    pub fn done(&mut self, done: Done) {
        match (done, self.steps.front_mut()) {
            (Done::Waiting(None), None) => self.set_hold(Some(Hold::Writer)),
            (Done::Waiting(Some(id)), Some(step)) if step.id == id => {
                step.slow_at = None;
                self.set_hold(Some(Hold::Writer));
            }
            (Done::Slow, Some(step)) => {
                step.slow_at = None;
                self.set_hold(Some(Hold::Checkpoint));
            }
            (Done::Begun(id), Some(step)) if step.id == id => {
                (step.is_ready, step.slow_at) = (true, None);
                self.set_hold(None);
                self.release();
            }
            (Done::Waiting(_) | Done::Slow | Done::Begun(_), _) => {}
            (Done::Ended, _) => {
                self.unrecorded -= 1;
                self.tell_room(TreeNews::Recording(self.unrecorded > 0));
            }
            (Done::News(news), _) => {
                if matches!(news, TreeNews::Restored(_)) {
                    self.set_hold(None);
                }
                self.tell_room(news);
            }
        }
    }

    fn note_unrecorded(&mut self) {
        self.unrecorded += 1;
        self.tell_room(TreeNews::Recording(true));
    }

    fn set_hold(&mut self, hold: Option<Hold>) {
        if std::mem::replace(&mut self.hold, hold) != hold {
            self.tell_room(TreeNews::Held(hold));
        }
    }

    fn tell_room(&mut self, news: TreeNews) {
        self.released.push_back(Released::News(news));
    }
}

/// What the room is told if the order cannot be carried out.
pub fn refusal(order: &TreeOrder, why: Unavailable) -> Option<TreeNews> {
    match order {
        TreeOrder::Describe { .. } | TreeOrder::DescribeSince(_) => Some(TreeNews::Described(Err(why))),
        TreeOrder::Preview(_) | TreeOrder::PreviewFile(_) => Some(TreeNews::Previewed(Err(why))),
        TreeOrder::Restore { .. } => Some(TreeNews::Restored(Err(why))),
        TreeOrder::Abandon => None,
    }
}
