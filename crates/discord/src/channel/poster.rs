//! Writes a room's events into its channel, in order.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use sayso_core::event::{Activity, Choice, Event, Live, Source, Status};
use sayso_core::language::Language;
use sayso_core::memory::RequestId;
use sayso_core::protocol::{Record, Reply, Update};

use super::progress::Progress;
use super::shown::{self, Shown};
use super::tasks::TaskList;
use super::timeline::Written;
use super::{Asked, Shared};
use crate::markup::{plain, quote};
use crate::rest::{Error, Post, Rest};
use crate::wording::Text;
use crate::{Feed, Host, Id, Room, lock};

/// Discord shows "typing" for ten seconds.
const TYPING: Duration = Duration::from_secs(8);
/// A quick answer needs none.
const FIRST_TYPING: Duration = Duration::from_secs(1);

pub(super) struct Poster {
    channel: Id,
    rest: Rest,
    host: Arc<dyn Host>,
    room: Arc<dyn Room>,
    shared: Arc<Mutex<Shared>>,
    progress: Option<Progress>,
    tasks: TaskList,
    /// The latest turn, and when it was first seen.
    turn: (Option<u64>, Instant),
    /// What the room says in this turn is about its progress, unless the user has just spoken.
    working: Option<u64>,
    /// The latest request, as of the events that have been posted.
    request: Option<RequestId>,
    owes_reply: bool,
    typing_due: Option<Instant>,
    last_failure: Option<String>,
}

impl Poster {
    pub fn new(channel: Id, rest: Rest, host: Arc<dyn Host>, room: Arc<dyn Room>, shared: Arc<Mutex<Shared>>) -> Self {
        let (progress, working, request, owes_reply, typing_due, last_failure) = Default::default();
        let turn = (None, Instant::now());
        Self {
            channel,
            rest,
            host,
            room,
            shared,
            progress,
            tasks: TaskList::default(),
            turn,
            working,
            request,
            owes_reply,
            typing_due,
            last_failure,
        }
    }

    pub async fn run(mut self, mut feed: Box<dyn Feed>) {
        loop {
            let progress_due = self.progress.as_ref().and_then(Progress::due);
            tokio::select! {
                () = until(progress_due) => self.show_progress(false).await,
                () = until(self.typing_due) => self.show_typing(),
                update = feed.next() => match update {
                    Some(Update::Event(record)) => self.event(Arc::unwrap_or_clone(record)).await,
                    Some(Update::Moved) => self.start_over().await,
                    Some(Update::Gap(cause)) => self.host.report(&cause),
                    Some(Update::Live(Live::Status(status))) => self.status(*status).await,
                    Some(Update::Live(_) | Update::CaughtUp) => {}
                    None => return self.start_over().await,
                },
            }
        }
    }

    async fn status(&mut self, status: Status) {
        self.request = status.request_id;
        let language = self.language();
        let Some(text) = self.tasks.update(status, language) else { return };
        match self.tasks.message {
            Some(message) => {
                let edited = self.rest.edit(self.channel, message, &text).await;
                self.check(edited);
            }
            None => self.tasks.message = self.post(&Post::silent(text)).await.map(|(message, _)| message),
        }
    }

    async fn event(&mut self, Record { seq, turn, task, event, .. }: Record) {
        // The progress message is the focus's alone.
        let is_afar = task != self.tasks.focus;
        match &event {
            Event::Tool { .. } | Event::Route { .. } | Event::Board(_) if is_afar => return,
            Event::Answer { agent, text } if is_afar => {
                let text = format!("{}\n{text}", self.tasks.heading(task, self.language()));
                if let Some(Shown::Message(post)) =
                    shown::show(&Event::Answer { agent: agent.clone(), text }, self.language())
                {
                    self.post(&post).await;
                }
                return;
            }
            _ => {}
        }
        let turn = turn.filter(|_| !is_afar);
        let turn = turn.map(|turn| turn.0);
        let is_during_work = turn.is_some() && turn == self.working;
        if turn > self.turn.0 {
            (self.turn, self.working) = ((turn, Instant::now()), turn);
        }
        let is_answer = matches!(event, Event::Answer { .. });
        let shown = match event {
            Event::Heard { text } => self.heard(seq, &text, is_during_work).await,
            Event::Say { text, source } => {
                self.owes_reply |= source == Source::Notice && self.cause_of(seq).await.is_some_and(|it| it.is_command);
                self.said(&text, source, turn)
            }
            Event::Question { id, kind, text, options, detail } => {
                let post = shown::question(kind, &text, detail.as_deref(), &options);
                return self.ask(id, options, &post).await;
            }
            Event::Resolved { id, outcome } => return self.resolve(&id, &outcome).await,
            Event::Idle => {
                self.typing_due = None;
                return self.end_progress().await;
            }
            Event::Answer { .. } => {
                self.end_progress().await;
                self.working = None;
                shown::show(&event, self.language())
            }
            _ => shown::show(&event, self.language()),
        };
        match shown {
            Some(Shown::Message(post)) => {
                if let Some((message, _)) = self.post(&post).await.filter(|_| is_answer) {
                    lock(&self.shared).timeline.mark(message, self.request);
                }
            }
            Some(Shown::Step(key, line)) => self.step(turn, key, line).await,
            None => {}
        }
    }

    async fn heard(&mut self, seq: i64, text: &str, is_during_work: bool) -> Option<Shown> {
        (self.owes_reply, self.typing_due) = (is_during_work, Some(Instant::now() + FIRST_TYPING));
        self.cause_of(seq).await.is_none().then(|| Shown::Message(Post::silent(quote(&format!("🎙 {text}")))))
    }

    /// What was written in this channel to bring that event about.
    fn cause_of(&self, seq: i64) -> impl Future<Output = Option<Written>> + use<> {
        let lately = lock(&self.shared).timeline.written();
        async move {
            for written in lately {
                if matches!(written.receipt.clone().await, Ok(Reply::Done(caused)) if caused.contains(&seq)) {
                    return Some(written);
                }
            }
            None
        }
    }

    /// All but a notice have fuller events of their own.
    fn said(&mut self, text: &str, source: Source, turn: Option<u64>) -> Option<Shown> {
        if let Some(language) = Language::of(text).filter(|_| source != Source::Answer) {
            lock(&self.shared).language = language;
        }
        (source == Source::Notice).then(|| match std::mem::take(&mut self.owes_reply) {
            false if turn.is_some() && turn == self.working => shown::step(text),
            _ => Shown::Message(Post::silent(plain(text))),
        })
    }

    async fn ask(&mut self, question: String, options: Vec<Choice>, post: &Post) {
        // A reminder, while the buttons are still the latest.
        if lock(&self.shared).asked.last().is_some_and(|last| last.question == question && last.options == options) {
            return;
        }
        self.resolve(&question, "").await;
        let asking = lock(&self.shared).asking.clone();
        let _asking = asking.lock().await;
        if let Some((message, text)) = self.post(post).await {
            lock(&self.shared).asked.push(Asked { question, options, message, text });
        }
    }

    async fn resolve(&mut self, question: &str, outcome: &str) {
        let asked = lock(&self.shared).asked.extract_if(.., |asked| asked.question == question).next();
        let Some(asked) = asked else { return };
        let verdict = match asked.options.iter().find(|option| option.id == outcome) {
            Some(option) => Text::Chosen.with(self.language(), &[("option", &plain(&option.label))]),
            None => Text::Closed.with(self.language(), &[]),
        };
        let edited = self.rest.edit(self.channel, asked.message, &format!("{}\n{verdict}", asked.text)).await;
        self.check(edited);
    }

    async fn start_over(&mut self) {
        self.end_progress().await;
        let open: Vec<_> = lock(&self.shared).asked.iter().map(|asked| asked.question.clone()).collect();
        for question in open {
            self.resolve(&question, "").await;
        }
    }

    async fn step(&mut self, turn: Option<u64>, key: Option<String>, line: String) {
        if self.progress.as_ref().is_some_and(|progress| progress.turn != turn) {
            self.end_progress().await;
        }
        let begin = || Progress::new(turn, self.room.status().agent, self.turn.1);
        let progress = self.progress.get_or_insert_with(begin);
        progress.step(key, line);
        // It must be in its place before anything that follows it is.
        if progress.is_new() {
            self.show_progress(false).await;
        }
    }

    async fn show_progress(&mut self, is_over: bool) {
        let Some(mut progress) = self.progress.take() else { return };
        let text = progress.show(is_over, self.language());
        match progress.message {
            Some(message) => {
                let edited = self.rest.edit(self.channel, message, &text).await;
                self.check(edited);
            }
            None => progress.message = self.post(&Post::silent(text)).await.map(|(message, _)| message),
        }
        self.progress = Some(progress).filter(|_| !is_over);
    }

    async fn end_progress(&mut self) {
        self.show_progress(true).await;
    }

    fn show_typing(&mut self) {
        self.typing_due = Some(Instant::now() + TYPING);
        if self.room.status().activity == Activity::Thinking && self.last_failure.is_none() {
            let (rest, channel) = (self.rest.clone(), self.channel);
            tokio::spawn(async move { rest.show_typing(channel).await });
        }
    }

    async fn post(&mut self, post: &Post) -> Option<(Id, String)> {
        let posted = self.rest.post(self.channel, post).await;
        self.check(posted).flatten()
    }

    /// A failure is reported once, however often it repeats.
    fn check<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        let failure = result.as_ref().err().map(ToString::to_string);
        if let Some(failure) = failure.as_ref().filter(|failure| self.last_failure.as_ref() != Some(failure)) {
            let channel = self.channel;
            self.host
                .report(&format!("cannot write in channel {channel}: {failure}. Check the bot's permissions there"));
        }
        self.last_failure = failure;
        result.ok()
    }

    fn language(&self) -> Language {
        lock(&self.shared).language
    }
}

async fn until(due: Option<Instant>) {
    match due {
        Some(due) => tokio::time::sleep_until(due.into()).await,
        None => std::future::pending().await,
    }
}
