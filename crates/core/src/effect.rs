//! What a room asks its host to do.

use crate::agent::{Order, TurnId};
use crate::changes::{StepOrder, TreeOrder};
use crate::event::{Event, Live};
use crate::grammar::Sensitivity;
use crate::language::Language;
use crate::lookup::Lookup;
use crate::memory::TaskId;
use crate::outside::{Notify, Outbound};
use crate::permission::Rule;
use crate::protocol::Refusal;
use crate::recognizer_offer::RecognizerJob;
use crate::routing::Edit;
use crate::side::WorktreeOrder;
use crate::specialist::{Lesson, Specialist};
use crate::visit::{Answer, VisitId};
use crate::voices::VoiceJob;

/// Effects are carried out in order, after the room's [`Memory`](crate::memory::Memory) has been stored.
#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    Emit {
        /// The side task or side question that it belongs to.
        task: Option<TaskId>,
        turn: Option<TurnId>,
        event: Event,
    },
    Show(Live),
    Open {
        task: TaskId,
        conversation: ConversationId,
        agent: String,
        resume: Resume,
        instructions: String,
    },
    Send {
        conversation: ConversationId,
        order: Order,
    },
    Close {
        conversation: ConversationId,
    },
    Speech(SpeechOrder),
    Voices(VoiceJob),
    Recognizer(RecognizerJob),
    /// The reply goes back with the same `task`, which is `None` for an order that no task waits for.
    Dispatch {
        task: Option<TaskId>,
        order: DispatchOrder,
    },
    Team {
        task: TaskId,
        turn: TurnId,
        job: crate::team::Job,
    },
    Outside(Outbound),
    Look(Lookup),
    Step {
        task: TaskId,
        order: StepOrder,
    },
    Tree {
        task: TaskId,
        order: TreeOrder,
    },
    Worktree {
        task: TaskId,
        order: WorktreeOrder,
    },
    /// The [`Input::Command`](crate::input::Input::Command) was not carried out.
    Refuse(Refusal),
    AnswerVisit {
        visit: VisitId,
        answer: Answer,
    },
    /// Whether the next words are likely to answer a question.
    ExpectAnswer(bool),
    Mute(bool),
    /// Apply it now and save it.
    Prefer(Preference),
    /// Keep these "always" rules for the project.
    Grant(Vec<Rule>),
    Revoke(Vec<Rule>),
    /// The user trusts the project's own agent settings.
    Trust,
    /// Remember this spelling.
    Learn(String),
    /// Leave this room for that project's.
    SwitchProject(String),
    /// Input has ended and so has the work.
    Exit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConversationId(pub u64);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct LineId(pub u64);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Resume {
    Fresh,
    Session(String),
    /// The newest conversation that the user had in the agent's own terminal.
    Latest,
}

#[derive(Debug, Clone, PartialEq)]
pub enum SpeechOrder {
    /// A `hurried` line is a remark on progress, for the fast voice.
    Speak {
        line: LineId,
        text: String,
        language: Language,
        hurried: bool,
    },
    Cancel(LineId),
    Pause,
    Resume,
    Cue(Cue),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cue {
    Heard,
    Working,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Preference {
    /// `None` follows whichever language the user speaks.
    Language(Option<Language>),
    Speed(f32),
    Notify(Notify),
    Sensitivity(Sensitivity),
}

/// The host answers each but `Teach` with [`DispatchNews`](crate::input::DispatchNews), before any other input.
#[derive(Debug, Clone, PartialEq)]
pub enum DispatchOrder {
    /// Find the specialists that fit these words.
    Rank(String),
    Teach(Lesson),
    /// Read the routing table again, and perhaps the specialists.
    Reread {
        roster: bool,
    },
    Write(Vec<Edit>),
    Save(Specialist),
    /// Compare the specialists' files with their rows.
    Check,
}
