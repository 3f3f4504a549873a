//! What a user can have a room do.
//!
//! Speech and typing are parsed into these. Keys, buttons, pickers and tools send them as they are, in
//! [`Input::Command`](crate::input::Input::Command). A command that may have waited on its way names what it acts on,
//! and gets [`Effect::Refuse`](crate::effect::Effect::Refuse) if that is gone.

use serde::{Deserialize, Serialize};

use crate::agent::Profile;
use crate::changes::{Reach, Span};
use crate::grammar::{DictationCommand, Dispatch, PlanCommand, ReviewCommand, RouteCommand, Sensitivity, VoiceCommand};
use crate::language::Language;
use crate::memory::{Purpose, RequestId, TaskId};
use crate::outside::Notify;
use crate::screen::Press;
use crate::side::TaskCommand;
use crate::specialist::Specialist;
use crate::team::Run;

/// Each `agent` is a [`Profile::name`]. Each `request` is in the user's own spelling, and never empty.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// Cancels whatever is in hand at this moment.
    Stop,
    StopTalking,
    GoOn,
    Repeat,
    Slower,
    Faster,
    NormalSpeed,
    /// Pauses the voice while the work goes on.
    Wait,
    Status,
    /// Drops the sentence that is being read.
    Skip,
    SkipToEnd,
    /// Whether anything is said aloud, for this run.
    Aloud(bool),
    WhatDidIMiss,
    WhoIsThis,
    Spending,
    ContextUsed,
    Dictation(DictationCommand),
    /// Begins to walk through changes.
    WalkChanges(Span),
    Review(ReviewCommand),
    /// One of the agent's own, by its name and what follows that.
    AgentCommand {
        line: String,
    },
    DoThatNow,
    ShowQueue,
    ClearQueue,
    /// Takes a request out of the queue. `None` if the user's words fit none of them, or several.
    Withdraw {
        request: Option<RequestId>,
    },
    WhatDidYouHear,
    /// The last words were taken for a command, and were meant for the agent.
    NotACommand,
    ScratchThat,
    WhatChanged,
    /// Puts files back.
    Undo(Reach),
    ReadError,
    ReadCommand,
    SpellIt,
    Verbose(bool),
    /// In these two, `None` asks how it is.
    Notify(Option<Notify>),
    SmartProgress(Option<bool>),
    /// `None` detects the language.
    SetLanguage(Option<Language>),
    Voice(VoiceCommand),
    Pronounce(crate::voices::Pronunciation),
    SetSensitivity(Sensitivity),
    NewConversation,
    StopListening,
    StartListening,
    Help,
    ListRules,
    RevokeRules,
    /// The right spelling of a word that was just misheard.
    Spelling {
        word: String,
    },
    /// For one turn.
    Ask {
        agent: String,
        request: String,
    },
    AskBare {
        agent: String,
    },
    /// Until [`Command::BackToDefault`].
    Switch {
        agent: String,
        request: Option<String>,
    },
    /// With no request, the work or the plan in hand.
    Team {
        request: Option<String>,
    },
    TellTeam {
        remark: String,
    },
    ResumeTeam,
    ShowBoard,
    /// Like a switch, and the agent takes up the work in hand.
    HandOver {
        agent: String,
    },
    Research {
        agent: Option<String>,
        topic: String,
    },
    BackToDefault,
    /// Picks up a conversation that was begun in the agent's own terminal.
    ContinueNative {
        agent: Option<String>,
    },
    /// The matching project, or else the words as they were said.
    SwitchProject {
        name: String,
    },
    Plan {
        request: Option<String>,
    },
    /// [`Command::Stop`], unless another request has been begun since this
    /// [`Status::request_id`](crate::event::Status::request_id).
    StopRequest {
        request: Option<RequestId>,
    },
    /// Picks an option of the open question, both by the ids in its event.
    Choose {
        question: String,
        option: String,
    },
    /// The steps go by their numbers in that [`Plan::reading`](crate::plan::Plan::reading). It never approves a plan.
    EditPlan {
        reading: u64,
        edit: PlanCommand,
    },
    /// The agent stays on this model. `None` gives the choice back to the routing table.
    PinModel {
        agent: String,
        model: Option<String>,
    },
    Route(RouteCommand),
    /// Gives the task in hand to another specialist.
    Reassign {
        specialist: String,
    },
    WhichSpecialist {
        task: String,
    },
    CreateSpecialist,
    Task(TaskCommand),
    Press {
        task: TaskId,
        press: Press,
    },
}

/// Why a command was refused: what it named is no longer there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stale {
    Request,
    Question,
    Plan,
    Task,
    Queued,
    Changes,
    Steps,
}

impl std::fmt::Display for Stale {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Request => "Not stopped, since newer work has begun. Press it again to stop that.",
            Self::Question => "That question is no longer open.",
            Self::Task => "That task has been landed or discarded.",
            Self::Plan => "Not changed, since the plan has been closed or read out anew, or is being revised.",
            Self::Queued => "That request is no longer in the queue.",
            Self::Changes => "Not undone, since newer work has begun. Look at the changes again.",
            Self::Steps => "Not approved, since the plan is not as it was shown. Look at it again.",
        })
    }
}

/// A request and how it is to be handled, as in "ask Codex to have the team plan it first".
#[derive(Debug)]
pub(crate) struct Submission {
    /// `None` is the work in hand.
    pub text: Option<String>,
    pub agent: Option<String>,
    pub purpose: Purpose,
    /// The plan goes to the team once it is approved.
    pub is_for_team: bool,
}

impl Command {
    pub(crate) fn carries_request(&self) -> bool {
        matches!(
            self,
            Self::Ask { .. }
                | Self::AgentCommand { .. }
                | Self::Research { .. }
                | Self::Switch { request: Some(_), .. }
                | Self::Plan { request: Some(_) }
                | Self::Team { request: Some(_) }
        )
    }

    /// What parsing would have ruled out, worded for whoever sent it ready made.
    pub(crate) fn flaw(&self, agents: &[Profile], roster: &[Specialist]) -> Option<String> {
        let (agent, text) = match self {
            Self::Reassign { specialist } if !roster.iter().any(|known| known.name == *specialist) => {
                return Some(format!("There is no specialist called {specialist:?}."));
            }
            Self::Ask { agent, request } => (Some(agent), Some(request)),
            Self::Switch { agent, request: text } | Self::PinModel { agent, model: text } => {
                (Some(agent), text.as_ref())
            }
            Self::Task(TaskCommand::Start { request, agent }) => (agent.as_ref(), request.as_ref()),
            Self::Task(command) => (None, command.text()),
            Self::AskBare { agent } | Self::HandOver { agent } => (Some(agent), None),
            Self::ContinueNative { agent } => (agent.as_ref(), None),
            Self::Research { agent, topic } => (agent.as_ref(), Some(topic)),
            Self::Plan { request } | Self::Team { request } => (None, request.as_ref()),
            Self::TellTeam { remark: text }
            | Self::AgentCommand { line: text }
            | Self::Spelling { word: text }
            | Self::Press { press: Press::Request { text, .. }, .. }
            | Self::WhichSpecialist { task: text }
            | Self::EditPlan { edit: PlanCommand::Add { text, .. } | PlanCommand::Change { text, .. }, .. } => {
                (None, Some(text))
            }
            _ => (None, None),
        };
        match agent.filter(|agent| !agents.iter().any(|known| known.name == **agent)) {
            Some(agent) => Some(format!("There is no agent called {agent:?}.")),
            None => text.filter(|text| text.trim().is_empty()).map(|_| "Not done, since its text is empty.".to_owned()),
        }
    }

    /// The work that it asks for. A request may itself be a command, which `read` finds.
    pub(crate) fn submission(&self, read: &impl Fn(&str) -> Option<Self>) -> Option<Submission> {
        let new = |text: Option<&String>, agent: Option<&String>, purpose| {
            Some(Submission { text: text.cloned(), agent: agent.cloned(), purpose, is_for_team: false })
        };
        match self {
            Self::AgentCommand { line } => new(Some(&format!("/{line}")), None, Purpose::Work),
            Self::Research { agent, topic } => new(Some(topic), agent.as_ref(), Purpose::Research),
            Self::Ask { agent, request } | Self::Switch { agent, request: Some(request) } => match read(request) {
                Some(inner @ (Self::Plan { .. } | Self::Team { request: Some(_) })) => {
                    let inner = inner.submission(read)?;
                    Some(Submission { agent: inner.agent.or_else(|| Some(agent.clone())), ..inner })
                }
                Some(Self::Research { topic, .. }) => new(Some(&topic), Some(agent), Purpose::Research),
                _ => new(Some(request), Some(agent), Purpose::Work),
            },
            Self::Plan { request } => match request.as_deref().and_then(read) {
                Some(Self::Ask { agent, request }) => new(Some(&request), Some(&agent), Purpose::Plan),
                _ => new(request.as_ref(), None, Purpose::Plan),
            },
            Self::Team { request } => match request.as_deref().and_then(read) {
                Some(plan @ Self::Plan { .. }) => Some(Submission { is_for_team: true, ..plan.submission(read)? }),
                Some(Self::Ask { agent, request }) => new(Some(&request), Some(&agent), Purpose::Team),
                _ => new(request.as_ref(), None, Purpose::Team),
            },
            _ => None,
        }
    }

    /// With no board, "tell the team…" and "show the board" are about the user's own team and board.
    pub(crate) fn is_meant(&self, words: &str, run: Option<&Run>) -> bool {
        words.trim_start().starts_with('/')
            || match self {
                Self::TellTeam { .. } | Self::ResumeTeam => run.is_some_and(Run::is_open),
                Self::ShowBoard => run.is_some(),
                _ => true,
            }
    }

    /// `None` if the words carry a request, whose assignment is read when it is submitted.
    pub(crate) fn of_dispatch(dispatch: Dispatch) -> Option<Self> {
        match dispatch {
            Dispatch::Reassign { specialist } => Some(Self::Reassign { specialist }),
            Dispatch::Which { task } => Some(Self::WhichSpecialist { task }),
            Dispatch::Route(command) => Some(Self::Route(command)),
            Dispatch::CreateSpecialist => Some(Self::CreateSpecialist),
            Dispatch::Assign { .. } | Dispatch::Skill { .. } | Dispatch::OnModel { .. } | Dispatch::InPhase { .. } => {
                None
            }
        }
    }
}
