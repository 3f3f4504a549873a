//! `talk`, `chat` and `ask`: the same room behind three front ends, in a process that ends with its input.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::thread;

use anyhow::{Context, Result, ensure};
use sayso_core::command::Command;
use sayso_core::event::{Event, Source};
use sayso_core::protocol::{Message, OnScreen, Update};
use sayso_core::team::{self, Entry, EntryKind};
use tokio::runtime::Runtime;

use crate::commands::cli::{Conversation, Talk};
use crate::console::{print, warn};
use crate::disk::home::{Home, real_directory};
use crate::disk::settings::{Settings, agent_named};
use crate::front::terminal::{Plain, read_lines, read_to_end};
use crate::front::web::Server;
use crate::host::audio::{Audio, Transport};
use crate::host::{Ending, Journal};
use crate::hub::{Address, Hub, Opener, RoomOptions};
use crate::protocol::inbox::Sender;
use crate::protocol::updates::Updates;

/// With no terminal to attach, `talk` hosts its room itself.
pub fn talk(home: Home, talk: Talk) -> Result<ExitCode> {
    let hub = open_hub(home, &talk.conversation)?;
    let settings = talk.over(hub.settings());
    ensure!(
        !talk.pipe || !(io::stdin().is_terminal() || io::stdout().is_terminal()),
        "--pipe reads and writes raw audio, so redirect standard input and output, or leave it out"
    );

    let wants_page = talk.wants_page();
    ensure!(!(wants_page && talk.pipe), "--pipe cannot serve the page as well. Leave one of them out");
    let page = wants_page.then(|| Server::bind(hub.home(), &settings.web, talk.page.new_token)).transpose()?;

    let transport = if talk.pipe { Transport::Pipe } else { Transport::Devices };
    let mut audio = Audio::new(&settings, hub.engines().clone());
    audio.open_local(&settings, transport)?;
    hub.engines().downloads.hide();
    if let Some(page) = &page {
        page.invitation().print()?;
    }
    // With the page as its voice, the room has no missing device to report.
    let audio = (page.is_none() || audio.hears() || audio.speaks()).then_some(audio);
    converse(&hub, RoomOptions { audio, ..RoomOptions::default() }, page, move |updates, messages| match transport {
        Transport::Pipe => show_plainly(updates, io::stderr()),
        Transport::Devices => {
            // The page can still be used when no more lines will come.
            take_lines(messages, if wants_page { read_lines } else { read_to_end });
            show_plainly(updates, io::stdout())
        }
    })
}

pub fn chat(home: Home, conversation: &Conversation, json: bool) -> Result<ExitCode> {
    converse(&open_hub(home, conversation)?, RoomOptions::default(), None, move |updates, messages| {
        take_lines(messages, read_to_end);
        if json { show_json(updates) } else { show_plainly(updates, io::stdout()) }
    })
}

pub fn ask(home: Home, conversation: &Conversation, text: String, team: bool) -> Result<ExitCode> {
    ensure!(!text.trim().is_empty(), "the request is empty. Try: sayso ask \"why does the build fail?\"");
    ensure!(!team || text.contains(char::is_alphanumeric), "the request has no words for the team to work on");
    if team {
        return headless(home, conversation, Command::Team { request: Some(text.trim().to_owned()) }.into(), None);
    }
    headless(home, conversation, Message::typed(text, 0, OnScreen::NoQuestion), None)
}

pub fn resume_team(home: Home, conversation: &Conversation, run: Option<i64>) -> Result<ExitCode> {
    let run = super::board::resumable(&home, run)?;
    headless(home, conversation, Command::ResumeTeam.into(), Some(run))
}

fn headless(home: Home, conversation: &Conversation, request: Message, team_run: Option<i64>) -> Result<ExitCode> {
    // Whatever else is answered, such as a plan, a team has succeeded only if its work passed.
    let mut lacks_pass = match &request {
        Message::Typed { text, .. } => text.starts_with("/team "),
        other => matches!(other, Message::Command { command: Command::Team { .. } | Command::ResumeTeam }),
    };
    let options = RoomOptions { is_headless: true, team_run, ..RoomOptions::default() };
    converse(&open_hub(home, conversation)?, options, None, move |updates, messages| {
        messages.blocking_queue(request);
        messages.blocking_queue(Message::EndOfInput);
        let mut code = ExitCode::FAILURE;
        for update in updates {
            let event = match update {
                Update::Event(record) => record.event.clone(),
                Update::Gap(message) => Event::Error { message },
                _ => continue,
            };
            match event {
                Event::Answer { text, .. } => {
                    print(text)?;
                    code = ExitCode::SUCCESS;
                }
                Event::Board(Entry { kind: EntryKind::Ending, content, .. }) => {
                    lacks_pass = content != team::Ending::Passed.name();
                }
                Event::Sources { sources } => {
                    sources.iter().try_for_each(|link| print(format!("{} <{}>", link.title, link.url)))?;
                }
                Event::Error { message } => {
                    warn(format!("sayso: {message}"));
                    code = ExitCode::FAILURE;
                }
                Event::Note { text } | Event::Say { text, source: Source::Notice } => warn(text),
                _ => {}
            }
        }
        Ok(if lacks_pass { ExitCode::FAILURE } else { code })
    })
}

fn take_lines(messages: Sender, read: fn(io::StdinLock<'static>, &Sender)) {
    thread::spawn(move || read(io::stdin().lock(), &messages));
}

fn show_json(updates: Updates) -> io::Result<ExitCode> {
    for update in updates {
        match update {
            // One write, so that lines from two processes in one file never mix.
            Update::Event(record) => io::stdout().write_all(format!("{}\n", record.json).as_bytes())?,
            Update::Gap(cause) => warn(format!("sayso: {cause}")),
            _ => {}
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn show_plainly(mut updates: Updates, output: impl Write) -> io::Result<ExitCode> {
    let mut plain = Plain::new(output);
    updates.try_for_each(|update| plain.show(&update)).map(|()| ExitCode::SUCCESS)
}

fn open_hub(home: Home, flags: &Conversation) -> Result<Hub> {
    Hub::new(opener(home, flags, real_directory(None)?)?)
}

/// All that can be checked before models are loaded, so that a mistake is reported at once.
pub(super) fn opener(home: Home, flags: &Conversation, directory: PathBuf) -> Result<Opener> {
    let mut settings = Settings::load(&home)?;
    if let Some(agent) = &flags.agent {
        settings.agent = Some(agent_named(&settings.roster()?, agent).context("--agent")?);
    }
    settings.language = flags.language.unwrap_or(settings.language);
    Ok(Opener::new(home, settings, directory, Journal::new(flags.events.as_deref())?))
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

/// Hosts this directory's room, with `screen` on a thread of its own. Each ends when the other has.
fn converse(
    hub: &Hub,
    options: RoomOptions,
    page: Option<Server>,
    screen: impl FnOnce(Updates, Sender) -> io::Result<ExitCode> + Send + 'static,
) -> Result<ExitCode> {
    let runtime = runtime()?;
    let (room, updates) = runtime.block_on(async {
        hub.end_on_signals()?;
        hub.host(Address::Directory(hub.directory().to_owned()), options).await
    })?;
    if let Some(page) = page {
        let served = page.run(hub.clone(), Some(room.clone()));
        runtime.spawn(async { served.await.map_err(|error| warn(format!("sayso: {error:#}"))) });
    }
    let messages = room.sender();
    let screen = runtime.spawn_blocking(move || screen(updates, messages));
    let (ending, code) = runtime.block_on(async {
        let close_after_screen = async {
            let code = screen.await;
            room.close().await;
            code
        };
        tokio::join!(async { hub.shut_down(room.ended().await).await }, close_after_screen)
    });
    runtime.shutdown_background();
    let code = code.unwrap_or_else(|failure| std::panic::resume_unwind(failure.into_panic()));
    Ok(exit_code(ending, if ending == Ending::Done { code? } else { ExitCode::FAILURE }))
}
