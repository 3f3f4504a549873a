//! Runs a room: feeds it what happens, stores what it remembers, and carries out what it asks for.

mod address;
mod agents;
pub mod audio;
mod checkpoint_worker;
mod checkpoints;
mod dispatch;
mod drafts;
mod effects;
mod errands;
mod journal;
mod landing;
mod lookups;
mod messages;
mod opening;
mod outside;
mod recognizer;
mod sounds;
mod stopwatch;
mod storing;
mod switching;
mod tasks;
mod team;
mod team_job;
mod trash;
mod undoable;
mod visitors;
mod voices;
mod worktrees;

use std::collections::VecDeque;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use sayso_agents::Roster;
use sayso_core::agent::{Progress, Report};
use sayso_core::effect::Effect;
use sayso_core::input::{Input, Trouble, Utterance};
use sayso_core::memory::{Memory, RequestId};
use sayso_core::protocol::{MAX_UTTERANCE, Refusal};
use sayso_core::room::Room;
use sayso_core::time::Time;
use tokio::sync::{mpsc, watch};

pub use address::Address;
pub use dispatch::Dispatcher;
pub use journal::Journal;
pub use opening::default_agent;
pub use sounds::AudioRequest;

use crate::disk::home::Home;
use crate::disk::settings::Settings;
use crate::disk::store::Store;
use crate::protocol::feed::{Feed, Publisher};
use crate::protocol::inbox::{self, Inbox, Keyboard};
use crate::protocol::socket::Lease;
use audio::Audio;

/// The wall clock running this far ahead of ours means that the machine slept.
const SLEPT: Duration = Duration::from_secs(5);

/// What a process needs to host a room.
pub struct Resources {
    pub home: Home,
    pub settings: Settings,
    pub roster: Roster,
    pub store: Store,
    pub journal: Journal,
    pub pusher: crate::outside::push::Pusher,
    pub audio: Audio,
    pub wanted_audio: bool,
    /// One request, and nobody to ask.
    pub is_headless: bool,
    pub team_run: Option<i64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// Input ended and the work was finished, or the user quit.
    Done,
    Signal(i32),
    /// The room's thread panicked.
    Crashed,
}

pub struct Host {
    with: Resources,
    epoch: Instant,
    epoch_on_the_wall: SystemTime,
    address: Address,
    lease: Lease,
    publisher: Publisher,
    room: Room,
    rooms_opened: u64,
    stored: Memory,
    unstored: storing::Unstored,
    drafts: drafts::Drafts,
    agents: agents::Agents,
    outside: outside::Requests,
    tasks: tasks::Tasks,
    errands: errands::Errands,
    trash: trash::Trash,
    dispatcher: Dispatcher,
    /// Other processes have a queue of their own, so that they cannot crowd the user out.
    from_socket: (inbox::Sender, Inbox),
    visitors: visitors::Visitors,
    stopwatch: stopwatch::Stopwatch,
    recorder: voices::Recorder,
    /// Inputs that arose while effects were carried out.
    pending: VecDeque<Input>,
    /// Why the room refused the message that it is being given.
    refused: Option<Refusal>,
    /// The id of that message, if it may come again.
    ticket: Option<String>,
    /// The latest request that a keyboard has set going.
    begun_at: Option<(Keyboard, RequestId)>,
    talking: bool,
    last_complaint: Option<String>,
    ending: Option<Ending>,
}

impl Host {
    pub fn open(mut with: Resources, address: Address) -> Result<Self> {
        let (epoch, from_socket) = (Instant::now(), inbox::channel());
        let lease = opening::lease(&mut with, &address, &from_socket.0)?;
        if let Some(run) = with.team_run {
            with.store.move_team_run(run, lease.room.id)?;
        }
        let mut dispatcher = Dispatcher::open(&with.home, &with.settings, &with.store, &lease.room.directory)?;
        let arrival = opening::Arrival { address: &address, switched_to: None, serial: 0, now: Time::ZERO };
        let opened = opening::open(&mut with, &lease.room, arrival)?;
        Ok(Self {
            errands: errands::Errands::new(),
            trash: trash::Trash::default(),
            tasks: tasks::Tasks::new(opening::checkpoint_place(&with, &lease.room)),
            with,
            epoch,
            epoch_on_the_wall: SystemTime::now(),
            address,
            publisher: Publisher::new(lease.room.clone(), opened.last_seq),
            lease,
            room: opened.room,
            rooms_opened: 1,
            stored: opened.memory,
            unstored: storing::Unstored::default(),
            drafts: drafts::Drafts::default(),
            agents: agents::Agents::new(),
            outside: outside::Requests::default(),
            from_socket,
            visitors: visitors::Visitors::default(),
            stopwatch: stopwatch::Stopwatch::default(),
            recorder: voices::Recorder::default(),
            pending: [Input::Start, Input::Dispatch { task: None, news: dispatcher.news(true) }].into(),
            dispatcher,
            refused: None,
            ticket: None,
            begun_at: None,
            talking: false,
            last_complaint: None,
            ending: None,
        })
    }

    pub fn feed(&self) -> &Feed {
        self.publisher.feed()
    }

    pub async fn run(
        mut self,
        mut inbox: Inbox,
        mut audio_requests: mpsc::Receiver<AudioRequest>,
        mut process_ending: watch::Receiver<Option<Ending>>,
    ) -> Ending {
        process_ending.mark_changed();
        self.recover_drafts();
        self.trash.empty(self.with.home.data());
        let ending = loop {
            self.step_pending();
            if let Some(ending) = self.ending {
                break ending;
            }
            let deadline = self.room.next_deadline().map(|deadline| self.epoch + deadline);
            // The user comes first, so that "stop" overtakes an agent that floods.
            tokio::select! {
                biased;
                Ok(()) = process_ending.changed() => self.ending = *process_ending.borrow(),
                Some(sound) = self.with.audio.next() => self.sound(sound),
                Some(request) = audio_requests.recv() => self.hand_over_audio(request),
                Some(envelope) = inbox.recv() => self.receive(envelope),
                input = self.tasks.next() => self.pending.extend(input),
                Some(news) = self.outside.next() => self.step(Input::Outside(news)),
                Some((task, outcome)) = self.errands.next() => self.errand_done(task, outcome),
                id = self.visitors.left() => self.step(Input::VisitorLeft(id)),
                Some(envelope) = self.from_socket.1.recv() => self.receive(envelope),
                () = sleep_until(deadline) => self.step(Input::Tick),
                () = sleep_until(self.drafts.due()) => self.store_drafts(),
                Some((conversation, report)) = self.agents.next() => self.step(Input::Agent { conversation, report }),
            }
        };
        drop((inbox, audio_requests));
        self.store_memory();
        self.store_drafts();
        self.store_waiting_events();
        self.tasks.stop_team_jobs();
        self.errands.start_over();
        self.with.audio.close();
        if ending == Ending::Done {
            self.finish_pushes().await;
        }
        drop(self.publisher);
        self.agents.shut_down().await;
        self.tasks.shut_down().await;
        self.errands.finish_writing().await;
        self.trash.shut_down().await;
        if self.with.is_headless && self.with.store.delete_room(self.lease.room.id).is_ok() {
            let _ = std::fs::remove_dir_all(self.with.home.conversations(self.lease.room.id));
            self.lease.discard(&self.with.home);
        }
        ending
    }

    fn step_pending(&mut self) {
        self.pass_on_released();
        while let Some(input) = self.pending.pop_front() {
            self.step(input);
        }
    }

    fn step(&mut self, input: Input) {
        // Text streams in word by word, and changes nothing that is stored.
        let is_text = matches!(input, Input::Agent { report: Report::Turn(_, Progress::Text(_)), .. });
        self.tasks.observe(&input, self.room.focused());
        let ticket = self.ticket.take_if(|_| matches!(input, Input::Words(_) | Input::Command(_)));
        let effects = self.room.handle(input, self.epoch.elapsed());
        if let Some(id) = ticket.filter(|_| !effects.iter().any(|effect| matches!(effect, Effect::Refuse(_)))) {
            self.give_receipt(id);
        }
        if !is_text {
            self.store_memory();
        }
        self.follow_drafts(&effects);
        self.publisher.set_has_work(self.room.has_work());
        self.agents.set_trusted(self.room.is_trusted());
        for effect in effects {
            self.stopwatch.observe(&effect);
            self.carry_out(effect);
            self.pass_on_released();
        }
    }

    /// Tells the user of a failure, once however often it repeats, and goes on.
    fn check(&mut self, result: Result<()>) {
        let Err(error) = result else { return };
        let message = format!("{error:#}");
        if self.last_complaint.replace(message.clone()).as_ref() != Some(&message) {
            self.pending.push_back(Input::Trouble(Trouble::Other(message)));
        }
    }

    fn time_of(&self, moment: Instant) -> Time {
        moment.saturating_duration_since(self.epoch)
    }

    fn words(&mut self, utterance: Utterance) {
        if utterance.text.len() > MAX_UTTERANCE {
            return self.step(Input::Trouble(Trouble::TooLong(MAX_UTTERANCE)));
        }
        let on_the_wall = self.epoch_on_the_wall.elapsed().unwrap_or_default();
        let slept = on_the_wall.saturating_sub(self.epoch.elapsed());
        if slept > SLEPT {
            self.epoch_on_the_wall += slept;
            self.step(Input::Slept);
        }
        self.refresh();
        self.step(Input::Words(utterance));
    }

    /// Other processes install agents, add projects and revoke rules while we run.
    fn refresh(&mut self) {
        crate::disk::credentials::withhold_of_project(&self.lease.room.directory);
        match opening::surroundings(&self.with, &self.lease.room.directory) {
            Ok(surroundings) => self.step(Input::Surroundings(surroundings)),
            Err(error) => self.check_store(Err(error)),
        }
        if self.room.has_refused_trust() && sayso_agents::project_hooks(&self.lease.room.directory).is_empty() {
            self.step(Input::NothingToTrust);
        }
    }
}

async fn sleep_until(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline.into()).await,
        None => std::future::pending().await,
    }
}
