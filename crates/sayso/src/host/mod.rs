//! Runs a room: feeds it what happens, stores what it remembers, and carries out what it asks for.

mod agents;
pub mod audio;
mod dispatch;
mod effects;
mod journal;
mod opening;
mod stopwatch;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::mpsc::SyncSender;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use sayso_agents::Roster;
use sayso_core::agent::{Progress, Report};
use sayso_core::effect::LineId;
use sayso_core::event::{Live, Microphone, Status};
use sayso_core::input::{Input, Playback, Trouble, Utterance};
use sayso_core::memory::Memory;
use sayso_core::room::{Front, Room};
use sayso_core::time::Time;
use sayso_speech::Hearing;
use sayso_speech::audio::Notice;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::mpsc;

pub use dispatch::Dispatcher;
pub use journal::Journal;
pub use opening::default_agent;

use crate::cli::Key;
use crate::control::{self, Call, Lease, Running};
use crate::front::{Control, MAX_UTTERANCE, Update};
use crate::home::Home;
use crate::settings::Settings;
use crate::store::Store;
use audio::{Audio, Sound};

/// The wall clock running this far ahead of ours means that the machine slept.
const SLEPT: Duration = Duration::from_secs(5);

/// What a process needs to host a room.
pub struct Resources {
    pub home: Home,
    pub settings: Settings,
    pub roster: Roster,
    pub store: Store,
    pub journal: Journal,
    pub audio: Option<Audio>,
    pub wanted_audio: bool,
    pub front: Front,
    pub screen: SyncSender<Update>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// Input ended and the work was finished, or the user quit.
    Done,
    Signal(i32),
}

pub struct Host {
    with: Resources,
    epoch: Instant,
    epoch_on_the_wall: SystemTime,
    lease: Lease,
    room: Room,
    rooms_opened: u64,
    stored: Memory,
    agents: agents::Agents,
    dispatcher: Dispatcher,
    calls: (mpsc::Sender<Call>, mpsc::Receiver<Call>),
    stopwatch: stopwatch::Stopwatch,
    /// Inputs that arose while effects were carried out.
    pending: VecDeque<Input>,
    status: Status,
    talking: bool,
    last_complaint: Option<String>,
    ending: Option<Ending>,
}

impl Host {
    pub fn open(mut with: Resources, directory: PathBuf) -> Result<Self> {
        let (epoch, calls) = (Instant::now(), mpsc::channel(8));
        let mut dispatcher = Dispatcher::open(&with.home, &with.settings, &with.store, &directory)?;
        let opened = opening::open(&mut with, opening::Place::Directory(directory), &calls.0, 0, Time::ZERO)?;
        Ok(Self {
            with,
            epoch,
            epoch_on_the_wall: SystemTime::now(),
            lease: opened.lease,
            room: opened.room,
            rooms_opened: 1,
            stored: opened.memory,
            agents: agents::Agents::new(),
            calls,
            stopwatch: stopwatch::Stopwatch::default(),
            pending: [Input::Start, Input::Dispatch(dispatcher.news(true))].into(),
            dispatcher,
            status: Status::default(),
            talking: false,
            last_complaint: None,
            ending: None,
        })
    }

    pub async fn run(mut self, mut controls: mpsc::Receiver<Control>) -> Result<Ending> {
        let kinds = [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()];
        let (mut interrupt, mut terminate, mut hangup) = (signal(kinds[0])?, signal(kinds[1])?, signal(kinds[2])?);
        let ending = loop {
            self.catch_up();
            if let Some(ending) = self.ending {
                break ending;
            }
            let deadline = self.room.next_deadline().map(|deadline| self.epoch + deadline);
            // The user comes first, so that "stop" overtakes an agent that floods.
            tokio::select! {
                biased;
                _ = interrupt.recv() => self.ending = Some(Ending::Signal(kinds[0].as_raw_value())),
                _ = terminate.recv() => self.ending = Some(Ending::Signal(kinds[1].as_raw_value())),
                _ = hangup.recv() => self.ending = Some(Ending::Signal(kinds[2].as_raw_value())),
                Some(sound) = Audio::next(&mut self.with.audio) => self.sound(sound),
                Some(control) = controls.recv() => self.control(control),
                Some((request, reply)) = self.calls.1.recv() => drop(reply.send(self.call(request))),
                () = sleep_until(deadline) => self.step(Input::Tick),
                Some((conversation, report)) = self.agents.next() => self.step(Input::Agent { conversation, report }),
            }
        };
        drop(self.with.audio.take());
        self.agents.shut_down().await;
        if self.with.front == Front::Headless {
            self.with.store.delete_room(self.lease.room.id)?;
            self.lease.discard(&self.with.home);
        }
        Ok(ending)
    }

    fn catch_up(&mut self) {
        while let Some(input) = self.pending.pop_front() {
            self.step(input);
        }
    }

    fn step(&mut self, input: Input) {
        // Text streams in word by word, and changes nothing that is stored.
        let is_text = matches!(input, Input::Agent { report: Report::Turn(_, Progress::Text(_)), .. });
        let effects = self.room.handle(input, self.epoch.elapsed());
        if !is_text {
            self.store_memory();
        }
        for effect in effects {
            self.stopwatch.observe(&effect);
            self.carry_out(effect);
        }
    }

    fn store_memory(&mut self) {
        let memory = self.room.memory();
        if memory != self.stored {
            match self.with.store.save_memory(self.lease.room.id, &memory, &self.stored) {
                Ok(()) => self.stored = memory,
                failed => self.check_store(failed),
            }
        }
    }

    fn check_store(&mut self, result: Result<()>) {
        self.check(result.map_err(|error| error.context("cannot store this conversation. Check the free disk space")));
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

    fn words(&mut self, text: String, spoken: bool, began: Instant, ended: Instant) {
        if text.len() > MAX_UTTERANCE {
            return self.step(Input::Trouble(Trouble::TooLong(MAX_UTTERANCE)));
        }
        let on_the_wall = self.epoch_on_the_wall.elapsed().unwrap_or_default();
        let slept = on_the_wall.saturating_sub(self.epoch.elapsed());
        if slept > SLEPT {
            self.epoch_on_the_wall += slept;
            self.step(Input::Slept);
        }
        self.refresh();
        self.step(Input::Words(Utterance { text, spoken, began: self.time_of(began), ended: self.time_of(ended) }));
    }

    /// Other processes install agents, add projects and revoke rules while we run.
    fn refresh(&mut self) {
        match opening::surroundings(&self.with, &self.lease.room.directory) {
            Ok(surroundings) => self.step(Input::Surroundings(surroundings)),
            Err(error) => self.check_store(Err(error)),
        }
    }

    fn control(&mut self, control: Control) {
        match control {
            Control::Typed { text, began } => self.words(text, false, began, Instant::now()),
            Control::TooLong => self.step(Input::Trouble(Trouble::TooLong(MAX_UTTERANCE))),
            Control::Choose { question, option } => self.step(Input::Choose { question, option }),
            Control::Stop => self.step(Input::Stop),
            Control::ToggleMute => self.step(Input::ToggleMute),
            Control::Talk(held) => {
                self.talking = held;
                self.with.audio.iter().for_each(|audio| audio.hold(held));
                self.step(Input::Talk);
            }
            // With a microphone the conversation goes on, even if nobody can type.
            Control::EndOfInput if self.status.microphone != Microphone::Absent => {}
            Control::EndOfInput => self.step(Input::EndOfInput),
            Control::Quit => self.ending = Some(Ending::Done),
        }
    }

    fn call(&mut self, request: control::Request) -> Running {
        if let control::Request::Press { key, on } = request {
            match key {
                Key::Mute if on == Some(self.status.microphone == Microphone::Muted) => {}
                Key::Mute => self.control(Control::ToggleMute),
                Key::Talk => self.control(Control::Talk(on.unwrap_or(!self.talking))),
                Key::Stop => self.control(Control::Stop),
            }
        }
        if let control::Request::Reload = request {
            self.dispatcher.routing.reload();
            let news = self.dispatcher.news(false);
            self.step(Input::Dispatch(news));
        }
        Running { pid: std::process::id(), status: self.status.clone(), request: self.room.running() }
    }

    fn sound(&mut self, sound: Sound) {
        use sayso_speech::Playback::{Failed, Finished, Started};
        match sound {
            Sound::Heard(hearing) => self.heard(hearing),
            Sound::Played(Started { line, at }) => {
                if let Some(timing) = self.stopwatch.playing(LineId(line), at) {
                    self.check_store(self.with.store.add_timing(timing));
                }
                self.played(line, Playback::Started, at);
            }
            Sound::Played(Finished { line, at }) => self.played(line, Playback::Finished, at),
            Sound::Played(Failed { line, message }) => self.played(line, Playback::Failed(message), Instant::now()),
            Sound::Notice(Notice::InputEnded) => self.with.audio.iter().for_each(Audio::end_of_input),
            Sound::Notice(Notice::OutputClosed) => self.ending = Some(Ending::Done),
            Sound::Notice(Notice::SilentMicrophone) => self.step(Input::Trouble(Trouble::SilentMicrophone)),
            Sound::Notice(Notice::Lost { device }) => self.step(Input::Trouble(Trouble::DeviceLost(device))),
            Sound::Notice(Notice::Restored { device }) => self.step(Input::Trouble(Trouble::DeviceRestored(device))),
            Sound::HintsChanged => self.with.audio.iter().for_each(Audio::update_hints),
        }
    }

    fn played(&mut self, line: u64, progress: Playback, at: Instant) {
        self.step(Input::Playback { line: LineId(line), progress, at: self.time_of(at) });
    }

    fn heard(&mut self, hearing: Hearing) {
        match hearing {
            Hearing::Level(level) => drop(self.with.screen.try_send(Update::Live(Live::Level(level)))),
            Hearing::Started { .. } => self.step(Input::SpeechStarted),
            Hearing::Partial(text) => self.show(Update::Live(Live::Partial(text))),
            Hearing::Final { text, began, ended, recognition, .. } => {
                self.stopwatch.heard(ended, recognition);
                self.show(Update::Live(Live::Partial(String::new())));
                // A project may well have a function called `stop_talking`.
                let audio = self.with.audio.as_ref().filter(|_| !self.room.is_set_phrase(&text));
                let text = audio.map_or(text.clone(), |audio| audio.restore(&text));
                self.words(text, true, began, ended);
                self.catch_up();
                self.stopwatch.handled();
            }
            Hearing::Discarded => {
                self.show(Update::Live(Live::Partial(String::new())));
                self.step(Input::SpeechDiscarded);
            }
            Hearing::Trouble(message) => self.step(Input::Trouble(Trouble::Other(message))),
            Hearing::Ended => self.step(Input::EndOfInput),
        }
    }

    fn show(&mut self, update: Update) {
        if self.with.screen.send(update).is_err() {
            self.ending.get_or_insert(Ending::Done);
        }
    }
}

async fn sleep_until(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline.into()).await,
        None => std::future::pending().await,
    }
}
