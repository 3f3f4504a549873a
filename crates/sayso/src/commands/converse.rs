//! `talk`, `chat` and `ask`: the same room behind three front ends.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use sayso_core::event::{Event, Source};
use sayso_core::team::{self, Entry, EntryKind};
use tokio::runtime::Runtime;
use tokio::sync::mpsc::Sender;

use crate::commands::cli::{Conversation, Talk, Web};
use crate::console::{print, warn};
use crate::disk::home::Home;
use crate::disk::settings::{Settings, agent_named};
use crate::front::terminal::{Plain, read_lines, run_live};
use crate::front::web::Server;
use crate::host::audio::{Audio, Transport};
use crate::host::{Ending, Journal};
use crate::hub::{Address, Hub, LocalFront};
use crate::protocol::{Control, Update};

/// How far a slow screen may fall behind before the room waits for it.
const SCREEN_BACKLOG: usize = 8192;

pub fn talk(home: Home, talk: Talk) -> Result<ExitCode> {
    let hub = open_hub(home, &talk.conversation, false)?;
    let mut settings = hub.settings().clone();
    let speech = &mut settings.speech;
    speech.input = talk.input.or(speech.input.take());
    speech.output = talk.output.or(speech.output.take());
    ensure!(
        !talk.pipe || !(io::stdin().is_terminal() || io::stdout().is_terminal()),
        "--pipe reads and writes raw audio, so redirect standard input and output, or leave it out"
    );

    let wants_page = talk.web || talk.page != Web::default();
    ensure!(!(wants_page && talk.pipe), "--pipe cannot serve the page as well. Leave one of them out");
    let bind = || Server::bind(hub.home(), &talk.page.over(&hub.settings().web), talk.page.new_token);
    let mut page = wants_page.then(bind).transpose()?;

    let transport = if talk.pipe { Transport::Pipe } else { Transport::Devices };
    let mut audio = Audio::new(&settings, hub.engines().clone());
    audio.open_local(&settings, transport)?;
    hub.engines().downloads.hide();
    let is_at_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
    if page.is_none() && is_at_terminal && !audio.hears() {
        page = bind().inspect_err(|error| warn(format!("sayso: {error:#}"))).ok();
        page.iter().try_for_each(|_| print("No microphone was found here. You can type, or talk through the page."))?;
    }
    page.iter().try_for_each(|page| print(page.invitation()))?;
    // With the page as its voice, the room has no missing device to report.
    let audio = (page.is_none() || audio.hears() || audio.speaks()).then_some(audio);
    converse(&hub, LocalFront { audio, ..LocalFront::default() }, page, move |updates, controls| match transport {
        Transport::Pipe => show_plainly(updates, io::stderr()),
        Transport::Devices if is_at_terminal => run_live(updates, controls).map(|()| ExitCode::SUCCESS),
        Transport::Devices => {
            take_lines(if wants_page { without_end(controls) } else { controls });
            show_plainly(updates, io::stdout())
        }
    })
}

pub fn chat(home: Home, conversation: &Conversation, json: bool) -> Result<ExitCode> {
    converse(&open_hub(home, conversation, json)?, LocalFront::default(), None, move |updates, controls| {
        take_lines(controls);
        if json { show_plainly(updates, io::sink()) } else { show_plainly(updates, io::stdout()) }
    })
}

pub fn ask(home: Home, conversation: &Conversation, text: String, team: bool) -> Result<ExitCode> {
    ensure!(!text.trim().is_empty(), "the request is empty. Try: sayso ask \"why does the build fail?\"");
    ensure!(!team || text.contains(char::is_alphanumeric), "the request has no words for the team to work on");
    headless(home, conversation, if team { format!("/team {text}") } else { text }, None)
}

pub fn resume_team(home: Home, conversation: &Conversation, run: Option<i64>) -> Result<ExitCode> {
    let run = super::board::resumable(&home, run)?;
    headless(home, conversation, "resume the team".to_owned(), Some(run))
}

fn headless(home: Home, conversation: &Conversation, text: String, team_run: Option<i64>) -> Result<ExitCode> {
    // Whatever else is answered, such as a plan, a team has succeeded only if its work passed.
    let mut lacks_pass = team_run.is_some() || text.starts_with("/team ");
    let local = LocalFront { is_headless: true, team_run, ..LocalFront::default() };
    converse(&open_hub(home, conversation, false)?, local, None, move |updates, controls| {
        for control in [Control::Typed { text, began: Instant::now() }, Control::EndOfInput] {
            let _ = controls.blocking_send(control);
        }
        let mut code = ExitCode::FAILURE;
        for update in updates {
            match update {
                Update::Event(Event::Answer { text, .. }) => {
                    print(text)?;
                    code = ExitCode::SUCCESS;
                }
                Update::Event(Event::Board(Entry { kind: EntryKind::Ending, content, .. })) => {
                    lacks_pass = content != team::Ending::Passed.name();
                }
                Update::Event(Event::Sources { sources }) => {
                    sources.iter().try_for_each(|link| print(format!("{} <{}>", link.title, link.url)))?;
                }
                Update::Event(Event::Error { message }) => {
                    warn(format!("sayso: {message}"));
                    code = ExitCode::FAILURE;
                }
                Update::Event(Event::Note { text } | Event::Say { text, source: Source::Notice }) => warn(text),
                _ => {}
            }
        }
        Ok(if lacks_pass { ExitCode::FAILURE } else { code })
    })
}

fn take_lines(controls: Sender<Control>) {
    thread::spawn(move || read_lines(io::stdin().lock(), controls));
}

/// The page can still be used when no more lines will come.
fn without_end(controls: Sender<Control>) -> Sender<Control> {
    let (lines, mut read) = tokio::sync::mpsc::channel(1);
    thread::spawn(move || {
        let mut typed = std::iter::from_fn(|| read.blocking_recv()).filter(|control| *control != Control::EndOfInput);
        typed.try_for_each(|control| controls.blocking_send(control).map_err(drop))
    });
    lines
}

fn show_plainly(updates: Receiver<Update>, output: impl Write) -> io::Result<ExitCode> {
    let mut plain = Plain::new(output);
    updates.iter().try_for_each(|update| plain.show(&update)).map(|()| ExitCode::SUCCESS)
}

/// All that can be checked before models are loaded, so that a mistake is reported at once.
pub(super) fn open_hub(home: Home, flags: &Conversation, json: bool) -> Result<Hub> {
    let mut settings = Settings::load(&home)?;
    if let Some(agent) = &flags.agent {
        settings.agent = Some(agent_named(&settings.roster()?, agent).context("--agent")?);
    }
    settings.language = flags.language.unwrap_or(settings.language);
    Hub::new(home, settings, Journal::new(flags.events.as_deref(), json)?)
}

pub(super) fn runtime() -> io::Result<Runtime> {
    tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()
}

pub(super) fn exit_code(ending: Ending, if_done: ExitCode) -> ExitCode {
    match ending {
        Ending::Done => if_done,
        Ending::Signal(signal) => ExitCode::from(128 + signal as u8),
        Ending::Crashed => ExitCode::FAILURE,
    }
}

/// Hosts this directory's room, with `screen` on a thread of its own until the room has closed.
fn converse(
    hub: &Hub,
    local: LocalFront,
    page: Option<Server>,
    screen: impl FnOnce(Receiver<Update>, Sender<Control>) -> io::Result<ExitCode> + Send + 'static,
) -> Result<ExitCode> {
    let (updates, shown) = sync_channel(SCREEN_BACKLOG);
    let runtime = runtime()?;
    let room = runtime.block_on(async {
        hub.end_on_signals()?;
        hub.host(Address::Directory(hub.directory().to_owned()), LocalFront { screen: Some(updates), ..local }).await
    })?;
    if let Some(page) = page {
        let served = page.run(hub.clone(), Some(room.clone()));
        runtime.spawn(async { served.await.map_err(|error| warn(format!("sayso: {error:#}"))) });
    }
    let controls = room.controls();
    let screen = thread::spawn(move || screen(shown, controls));
    let ending = runtime.block_on(async { hub.shut_down(room.ended().await).await });
    runtime.shutdown_background();
    let code = screen.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    Ok(exit_code(ending, if ending == Ending::Done { code? } else { ExitCode::FAILURE }))
}
