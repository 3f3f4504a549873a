//! Runs a room: feeds it what happens, stores what it remembers, and carries out what it asks for.

mod address;
mod agents;
pub mod audio;
mod checkpoint_worker;
mod checkpoints;
mod dispatch;
mod effects;
mod journal;
mod opening;
mod outside;
mod sounds;
mod stopwatch;
mod storing;
mod switching;
mod team;
mod undoable;
mod visitors;
mod voices;

use std::collections::VecDeque;
use std::sync::mpsc::SyncSender;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use sayso_agents::Roster;
use sayso_core::agent::{Progress, Report};
use sayso_core::event::{Microphone, Status};
use sayso_core::input::{Input, Trouble, Utterance};
use sayso_core::memory::Memory;
use sayso_core::room::Room;
use sayso_core::time::Time;
use tokio::sync::{mpsc, oneshot, watch};

pub use address::Address;
pub use dispatch::Dispatcher;
pub use journal::Journal;
pub use opening::default_agent;

use crate::disk::home::Home;
use crate::disk::settings::Settings;
use crate::disk::store::Store;
use crate::protocol::feed::{Feed, Window};
use crate::protocol::socket::{self, Call, Key, Lease, Running};
use crate::protocol::{Control, MAX_UTTERANCE, Update};
use audio::{Audio, AudioLink, Warm};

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
    pub screen: Option<SyncSender<Update>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// Input ended and the work was finished, or the user quit.
    Done,
    Signal(i32),
    /// The room's thread panicked.
    Crashed,
}

/// What the hub asks of a host, beside the user's controls.
pub enum HubRequest {
    Lend(Box<Warm>, oneshot::Sender<AudioLink>),
    Reset(oneshot::Sender<()>),
}

pub struct Host {
    with: Resources,
    epoch: Instant,
    epoch_on_the_wall: SystemTime,
    address: Address,
    lease: Lease,
    window: Window,
    room: Room,
    rooms_opened: u64,
    stored: Memory,
    unstored: storing::Unstored,
    agents: agents::Agents,
    outside: outside::Requests,
    tree: checkpoints::Tree,
    dispatcher: Dispatcher,
    team_job: team::Running,
    calls: (mpsc::Sender<Call>, mpsc::Receiver<Call>),
    visitors: visitors::Visitors,
    stopwatch: stopwatch::Stopwatch,
    recorder: voices::Recorder,
    /// Inputs that arose while effects were carried out.
    pending: VecDeque<Input>,
    status: Status,
    talking: bool,
    last_complaint: Option<String>,
    ending: Option<Ending>,
}

impl Host {
    pub fn open(mut with: Resources, address: Address) -> Result<Self> {
        let (epoch, calls) = (Instant::now(), mpsc::channel(8));
        let lease = opening::lease(&mut with, &address, &calls.0)?;
        with.team_run.iter().try_for_each(|run| with.store.move_team_run(*run, lease.room.id))?;
        let mut dispatcher = Dispatcher::open(&with.home, &with.settings, &with.store, &lease.room.directory)?;
        let arrival = opening::Arrival { address: &address, switched_to: None, serial: 0, now: Time::ZERO };
        let opened = opening::open(&mut with, &lease.room, arrival)?;
        Ok(Self {
            with,
            epoch,
            epoch_on_the_wall: SystemTime::now(),
            address,
            window: Window::new(lease.room.clone(), opened.last_seq),
            lease,
            room: opened.room,
            rooms_opened: 1,
            stored: opened.memory,
            unstored: storing::Unstored::default(),
            agents: agents::Agents::new(),
            team_job: team::Running::default(),
            outside: outside::Requests::default(),
            tree: checkpoints::Tree::default(),
            calls,
            visitors: visitors::Visitors::new(),
            stopwatch: stopwatch::Stopwatch::default(),
            recorder: voices::Recorder::default(),
            pending: [Input::Start, Input::Dispatch(dispatcher.news(true))].into(),
            dispatcher,
            status: Status::default(),
            talking: false,
            last_complaint: None,
            ending: None,
        })
    }

    pub fn window(&self) -> Window {
        self.window.clone()
    }

    pub async fn run(
        mut self,
        mut controls: mpsc::Receiver<Control>,
        mut errands: mpsc::Receiver<HubRequest>,
        mut process_ending: watch::Receiver<Option<Ending>>,
    ) -> Ending {
        process_ending.mark_changed();
        let ending = loop {
            self.catch_up();
            if let Some(ending) = self.ending {
                break ending;
            }
            let deadline = self.room.next_deadline().map(|deadline| self.epoch + deadline);
            // The user comes first, so that "stop" overtakes an agent that floods.
            tokio::select! {
                biased;
                Ok(()) = process_ending.changed() => self.ending = *process_ending.borrow(),
                Some(sound) = self.with.audio.next() => self.sound(sound),
                Some(errand) = errands.recv() => self.errand(errand),
                Some(control) = controls.recv() => self.control(control),
                Some(input) = self.team_job.finished() => self.step(input),
                Some(news) = self.outside.next() => self.step(Input::Outside(news)),
                Some(done) = self.tree.next() => self.tree_done(done),
                Some(call) = self.calls.1.recv() => self.called(call),
                () = sleep_until(deadline) => self.step(Input::Tick),
                Some((conversation, report)) = self.agents.next() => self.step(Input::Agent { conversation, report }),
            }
        };
        drop((controls, errands));
        self.store_memory();
        self.store_waiting_events();
        self.team_job = team::Running::default();
        self.with.audio.close();
        if ending == Ending::Done {
            self.finish_pushes().await;
        }
        self.window.publish(Feed::Closed);
        self.agents.shut_down().await;
        self.tree.shut_down().await;
        if self.with.is_headless && self.with.store.delete_room(self.lease.room.id).is_ok() {
            let _ = std::fs::remove_dir_all(self.with.home.conversations(self.lease.room.id));
            self.lease.discard(&self.with.home);
        }
        ending
    }

    fn errand(&mut self, errand: HubRequest) {
        match errand {
            HubRequest::Lend(warm, reply) => {
                let line = self.with.audio.lend(*warm);
                self.with.audio.ready();
                self.audio_changed();
                drop(reply.send(line));
            }
            HubRequest::Reset(reply) => {
                self.reset();
                let _ = reply.send(());
            }
        }
    }

    fn catch_up(&mut self) {
        while let Some(input) = self.pending.pop_front() {
            self.step(input);
        }
    }

    fn step(&mut self, input: Input) {
        // Text streams in word by word, and changes nothing that is stored.
        let is_text = matches!(input, Input::Agent { report: Report::Turn(_, Progress::Text(_)), .. });
        self.observe_for_tree(&input);
        let effects = self.room.handle(input, self.epoch.elapsed());
        if !is_text {
            self.store_memory();
            self.window.change(|view| view.request = self.room.running());
        }
        self.agents.set_trusted(self.room.is_trusted());
        self.follow_turn();
        for effect in effects {
            self.stopwatch.observe(&effect);
            self.carry_out(effect);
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
        crate::disk::credentials::withhold_of_project(&self.lease.room.directory);
        self.step(Input::Words(utterance));
    }

    /// Other processes install agents, add projects and revoke rules while we run.
    fn refresh(&mut self) {
        match opening::surroundings(&self.with, &self.lease.room.directory) {
            Ok(surroundings) => self.step(Input::Surroundings(surroundings)),
            Err(error) => self.check_store(Err(error)),
        }
        if self.room.has_refused_trust() && sayso_agents::project_hooks(&self.lease.room.directory).is_empty() {
            self.step(Input::NothingToTrust);
        }
    }

    fn control(&mut self, control: Control) {
        match control {
            Control::Typed { text, began } => {
                self.words(Utterance::typed(text, self.time_of(began), self.epoch.elapsed()))
            }
            Control::TooLong => self.step(Input::Trouble(Trouble::TooLong(MAX_UTTERANCE))),
            Control::Unheard => self.step(Input::Trouble(Trouble::Unheard)),
            Control::Choose { question, option } => self.step(Input::Choose { question, option }),
            Control::Context(chat) => self.step(Input::Context(chat)),
            Control::Say(text) => self.step(Input::Say(text)),
            Control::Stop => self.step(Input::Stop),
            Control::ToggleMute => self.step(Input::ToggleMute),
            Control::Mute(on) if on == (self.status.microphone == Microphone::Muted) => {}
            Control::Mute(_) => self.step(Input::ToggleMute),
            Control::Talk(held) => {
                self.talking = held;
                self.with.audio.hold(held);
                self.step(Input::Talk);
            }
            // With a microphone the conversation goes on, even if nobody can type.
            Control::EndOfInput if self.with.audio.has_local_microphone() => {}
            Control::EndOfInput => self.step(Input::EndOfInput),
            Control::Quit => self.ending = Some(Ending::Done),
        }
    }

    fn call(&mut self, request: socket::Request) -> Running {
        if let socket::Request::Press { key, on } = request {
            match key {
                Key::Mute => self.control(on.map_or(Control::ToggleMute, Control::Mute)),
                Key::Talk => self.control(Control::Talk(on.unwrap_or(!self.talking))),
                Key::Stop => self.control(Control::Stop),
            }
        }
        if let socket::Request::Reload = request {
            self.dispatcher.routing.reload();
            let news = self.dispatcher.news(false);
            self.step(Input::Dispatch(news));
        }
        Running { pid: std::process::id(), status: self.status.clone(), request: self.room.running() }
    }
}

async fn sleep_until(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline.into()).await,
        None => std::future::pending().await,
    }
}
