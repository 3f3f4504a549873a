//! `talk`, `chat` and `ask`: the same room behind three front ends.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use sayso_core::event::{Event, Source};
use sayso_core::room::Front;
use tokio::sync::mpsc::{self, Sender};

use super::{print, warn};
use crate::cli::{Conversation, Talk};
use crate::downloads::Downloads;
use crate::front::{Control, Update};
use crate::home::{Home, real_directory};
use crate::host::audio::{Audio, Transport};
use crate::host::{Ending, Host, Journal, Resources};
use crate::settings::{Settings, agent_named};
use crate::store::Store;
use crate::terminal::{Plain, read_lines, run_live};

const TYPING_ONLY: Front = Front::Attended { hears: false, speaks: false };
/// How far a slow screen may fall behind before the room waits for it.
const SCREEN_BACKLOG: usize = 8192;

pub fn talk(home: Home, talk: Talk) -> Result<ExitCode> {
    let mut start = Start::new(home, &talk.conversation, false)?;
    let speech = &mut start.settings.speech;
    speech.input = talk.input.or(speech.input.take());
    speech.output = talk.output.or(speech.output.take());
    ensure!(
        !talk.pipe || !(io::stdin().is_terminal() || io::stdout().is_terminal()),
        "--pipe reads and writes raw audio, so redirect standard input and output, or leave it out"
    );

    let downloads = Downloads::default();
    let transport = if talk.pipe { Transport::Pipe } else { Transport::Devices };
    let audio = Audio::open(&start.settings, downloads.models()?, transport)?;
    downloads.hide();
    let front = audio.as_ref().map_or(TYPING_ONLY, Audio::front);
    start.wanted_audio = true;
    start.run(front, audio, move |updates, controls| match transport {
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
    Start::new(home, conversation, json)?.run(TYPING_ONLY, None, move |updates, controls| {
        take_lines(controls);
        if json { show_plainly(updates, io::sink()) } else { show_plainly(updates, io::stdout()) }
    })
}

pub fn ask(home: Home, conversation: &Conversation, text: String) -> Result<ExitCode> {
    ensure!(!text.trim().is_empty(), "the request is empty. Try: sayso ask \"why does the build fail?\"");
    Start::new(home, conversation, false)?.run(Front::Headless, None, move |updates, controls| {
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
struct Start {
    home: Home,
    directory: PathBuf,
    settings: Settings,
    store: Store,
    journal: Journal,
    wanted_audio: bool,
}

impl Start {
    fn new(home: Home, flags: &Conversation, json: bool) -> Result<Self> {
        let mut settings = Settings::load(&home)?;
        if let Some(agent) = &flags.agent {
            settings.agent = Some(agent_named(&settings.roster()?, agent).context("--agent")?);
        }
        settings.language = flags.language.unwrap_or(settings.language);
        let journal = Journal::new(flags.events.as_deref(), json)?;
        Ok(Self {
            directory: real_directory(None)?,
            settings,
            store: Store::open(&home)?,
            journal,
            home,
            wanted_audio: false,
        })
    }

    /// Hosts the room, with `screen` on a thread of its own until the room has closed.
    fn run(
        self,
        front: Front,
        audio: Option<Audio>,
        screen: impl FnOnce(Receiver<Update>, Sender<Control>) -> io::Result<ExitCode> + Send + 'static,
    ) -> Result<ExitCode> {
        let Self { home, directory, settings, store, journal, wanted_audio } = self;
        let roster = settings.roster()?;
        let (updates, shown) = sync_channel(SCREEN_BACKLOG);
        let (controls, controlled) = mpsc::channel(16);
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let host = runtime.block_on(async {
            Host::open(
                Resources { home, settings, roster, store, journal, audio, wanted_audio, front, screen: updates },
                directory,
            )
        })?;
        let screen = thread::spawn(move || screen(shown, controls));
        let ending = runtime.block_on(host.run(controlled));
        runtime.shutdown_background();
        let code = screen.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        match ending? {
            Ending::Done => Ok(code?),
            Ending::Signal(signal) => Ok(ExitCode::from(128 + signal as u8)),
        }
    }
}
