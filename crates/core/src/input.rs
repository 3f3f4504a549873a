//! What can happen to a room.

use std::path::PathBuf;

use crate::agent::{Profile, Report};
use crate::changes::TreeNews;
use crate::command::Command;
use crate::effect::{ConversationId, LineId};
pub use crate::floor::Absence;
use crate::language::Language;
use crate::lookup::Finding;
use crate::memory::TaskId;
use crate::outside::Inbound;
use crate::permission::Rule;
use crate::recognizer_offer::RecognizerNews;
use crate::routing::Table;
use crate::side::WorktreeNews;
use crate::specialist::{Ranking, Specialist};
use crate::time::Time;
use crate::visit::{Visit, VisitId, Visitor};
use crate::voices::{self, VoiceName};

#[derive(Debug, Clone, PartialEq)]
pub enum Input {
    /// The front end is taking input.
    Start,
    Words(Utterance),
    /// Someone began to speak. Spoken [`Input::Words`] or [`Input::SpeechDiscarded`] follows.
    SpeechStarted,
    /// It was noise.
    SpeechDiscarded,
    /// A key was pressed in a line that is not yet sent.
    Typing,
    /// From a key, button, picker or tool.
    Command(Command),
    /// That of the user's browser.
    LikelyLanguage(Language),
    ToggleMute,
    /// The audio has changed hands. Whatever the old voice still held is gone.
    Audio {
        hears: bool,
        speaks: bool,
    },
    /// The same, as the user comes back to a terminal. What they `missed` may be older than this process.
    Returned {
        missed: Absence,
        hears: bool,
        speaks: bool,
    },
    /// Recent chat beside the conversation, for the agent's next prompt. It replaces any earlier one.
    Context(String),
    /// Markdown to be spoken in its turn.
    Say(String),
    /// Push-to-talk went down, which addresses sayso as its name would.
    Talk,
    Playback {
        line: LineId,
        progress: Playback,
        at: Time,
    },
    Agent {
        conversation: ConversationId,
        report: Report,
    },
    Voices(voices::News),
    Recognizer(RecognizerNews),
    Surroundings(Surroundings),
    /// The files that the user refused to trust are gone.
    NothingToTrust,
    /// [`Effect::SwitchProject`](crate::effect::Effect::SwitchProject) could not be done, for this reason.
    SwitchFailed(String),
    Dispatch {
        task: Option<TaskId>,
        news: Vec<DispatchNews>,
    },
    Team {
        turn: crate::agent::TurnId,
        news: crate::team::News,
    },
    Outside(Inbound),
    Found(Finding),
    Tree {
        task: TaskId,
        news: TreeNews,
    },
    Worktree {
        task: TaskId,
        news: WorktreeNews,
    },
    /// It gets one [`Effect::AnswerVisit`](crate::effect::Effect::AnswerVisit), unless the visitor leaves first.
    Visit {
        id: VisitId,
        visitor: Visitor,
        visit: Visit,
    },
    VisitorLeft(VisitId),
    Trouble(Trouble),
    /// The machine slept, so whatever was said before is long ago.
    Slept,
    /// [`Room::next_deadline`](crate::room::Room::next_deadline) has come.
    Tick,
    EndOfInput,
}

/// What others can change while the room is open.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Surroundings {
    pub agents: Vec<Profile>,
    /// The names of all projects.
    pub projects: Vec<String>,
    pub voices: Vec<VoiceName>,
    /// What "always" has allowed in this project.
    pub rules: Vec<Rule>,
    /// The user has trusted the project's own agent settings.
    pub trusted: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Utterance {
    pub text: String,
    pub spoken: bool,
    /// False if some of what was said may be missing from the text.
    pub is_whole: bool,
    /// The first word or keystroke.
    pub began: Time,
    pub ended: Time,
    /// Sent with the words, which name them too. If those are a request, its agent sees the pictures inline.
    pub files: Vec<PathBuf>,
}

impl Utterance {
    pub fn typed(text: impl Into<String>, began: Time, ended: Time) -> Self {
        Self { text: text.into(), spoken: false, is_whole: true, began, ended, files: Vec::new() }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Playback {
    Started,
    Finished,
    Failed(String),
}

/// Something that went wrong outside the conversation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Trouble {
    SilentMicrophone,
    DeviceLost(String),
    DeviceRestored(String),
    /// The user spoke while the front end could not reach the room.
    Unheard,
    /// An utterance was longer than this many bytes.
    TooLong(usize),
    /// The last utterance was ended after this long, though the user may not have finished.
    SpokeTooLong {
        minutes: usize,
    },
    /// Already worded for the user, in English.
    Other(String),
}

#[derive(Debug, Clone, PartialEq)]
pub enum DispatchNews {
    Roster(Vec<Specialist>),
    Table(Box<Table>),
    /// For the screen.
    Problems(Vec<String>),
    Ranked(Ranking),
    Reread,
    Written(Result<(), String>),
    /// The new specialist's file, or why there is none.
    Saved(Result<String, String>),
}
