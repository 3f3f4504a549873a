//! `talk`, `chat` and `ask`: the same room behind three front ends.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use sayso_core::event::{Event, Source};
use tokio::runtime::Runtime;
use tokio::sync::mpsc::Sender;

use super::{print, warn};
use crate::cli::{Conversation, Talk};
use crate::front::{Control, Update};
use crate::home::Home;
use crate::host::audio::{Audio, Transport};
use crate::host::{Ending, Journal};
use crate::hub::{Address, Desk, Hub};
use crate::settings::{Settings, agent_named};
use crate::terminal::{Plain, read_lines, run_live};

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

    let transport = if talk.pipe { Transport::Pipe } else { Transport::Devices };
    let mut audio = Audio::new(&settings, hub.engines().clone());
    audio.open_local(&settings, transport)?;
    hub.engines().downloads.hide();
    converse(&hub, Desk { audio: Some(audio), ..Desk::default() }, move |updates, controls| match transport {
        Transport::Pipe => show_plainly(updates, io::stderr()),
        Transport::Devices if io::stdin().is_terminal() && io::stdout().is_terminal() => {
            run_live(updates, controls).map(|()| ExitCode::SUCCESS)
        }
        Transport::Devices => {
            take_lines(controls);
            show_plainly(updates, io::stdout())
        }
    })
}

pub fn chat(home: Home, conversation: &Conversation, json: bool) -> Result<ExitCode> {
    converse(&open_hub(home, conversation, json)?, Desk::default(), move |updates, controls| {
        take_lines(controls);
        if json { show_plainly(updates, io::sink()) } else { show_plainly(updates, io::stdout()) }
    })
}

pub fn ask(home: Home, conversation: &Conversation, text: String, team: bool) -> Result<ExitCode> {
    ensure!(!text.trim().is_empty(), "the request is empty. Try: sayso ask \"why does the build fail?\"");
    ensure!(!team || text.contains(char::is_alphanumeric), "the request has no words for the team to work on");
    let text = if team { format!("/team {text}") } else { text };
    let desk = Desk { is_headless: true, ..Desk::default() };
    converse(&open_hub(home, conversation, false)?, desk, move |updates, controls| {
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
        Ok(code)
    })
}

fn take_lines(controls: Sender<Control>) {
    thread::spawn(move || read_lines(io::stdin().lock(), controls));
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
    desk: Desk,
    screen: impl FnOnce(Receiver<Update>, Sender<Control>) -> io::Result<ExitCode> + Send + 'static,
) -> Result<ExitCode> {
    let (updates, shown) = sync_channel(SCREEN_BACKLOG);
    let runtime = runtime()?;
    let room = runtime.block_on(async {
        hub.end_on_signals()?;
        hub.host(Address::Directory(hub.directory().to_owned()), Desk { screen: Some(updates), ..desk }).await
    })?;
    let controls = room.controls();
    let screen = thread::spawn(move || screen(shown, controls));
    let ending = runtime.block_on(async { hub.shut_down(room.ended().await).await });
    runtime.shutdown_background();
    let code = screen.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    Ok(exit_code(ending, if ending == Ending::Done { code? } else { ExitCode::FAILURE }))
}
