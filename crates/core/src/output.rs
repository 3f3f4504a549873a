//! What the parts of a room hand to it. The room passes each on, in order, to the floor or to the host.

use crate::agent::TurnId;
use crate::changes::{StepOrder, TreeOrder};
use crate::command::Command;
use crate::effect::{ConversationId, DispatchOrder, Effect, Resume};
use crate::event::Event;
use crate::lookup::Lookup;
use crate::memory::RequestId;
use crate::question::{Question, QuestionId};
use crate::side::WorktreeOrder;
use crate::team::Job;

#[derive(Debug)]
pub(crate) enum Output {
    Say(String, Manner),
    /// Sentences of an answer, which are read a breath at a time.
    Narrate {
        /// Its name and label. It is named aloud if another spoke last.
        agent: Option<(String, String)>,
        sentences: Vec<String>,
        /// They belong to no turn, though one may be running.
        is_aside: bool,
    },
    /// This agent is being read out in our own words, and need not be named next.
    Speaker(String),
    /// One sentence that names its task, for a quiet moment.
    Announce(String),
    /// The whole answer to a side question, for the next silence.
    AnswerAside(Vec<String>),
    Ask(Question),
    Close(QuestionId, String),
    Direct(Direction),
    /// The user has made this request, to which their next words may still belong.
    Requested(RequestId),
    /// What follows is filed under this turn.
    Turn(Option<TurnId>),
    Emit(Event),
    /// An agent's answer that belongs to no turn.
    Remark {
        agent: String,
        text: String,
    },
    Dispatch(DispatchOrder),
    /// As if the user had said it.
    Obey(Command),
    /// The user's words have turned out not to be for this task.
    ForFocus(String),
    Look(Lookup),
    Open {
        conversation: ConversationId,
        agent: String,
        resume: Resume,
        instructions: String,
    },
    Team(TurnId, Job),
    Worktree(WorktreeOrder),
    Step(StepOrder),
    Tree(TreeOrder),
    Do(Effect),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Manner {
    /// At once, ahead of whatever is being read.
    Reply,
    /// A reply with something in it that the user may want repeated.
    Inform,
    /// A reply that says itself which task it is about.
    Named,
    /// In its turn.
    Notice,
    /// Into a silence. An answer or a question cuts it off.
    Filler,
    Progress,
    Plan,
    Error,
}

/// What to do with the speech that is under way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    /// Fall silent, keeping the rest for "go on".
    Hush,
    /// The same, and stop reading the question, which stays open.
    StopTalking,
    /// Keep nothing for "go on".
    ForgetRest,
    EndPassage,
    /// The answer is whole. If it closes with a question, that is read however long the rest is.
    EndAnswer,
    /// Drop whatever of the current passage has not been heard.
    TakeBackPassage,
    /// Offer the rest of an answer that this one cut across.
    OfferEarlier,
    ReadQuestion,
    /// Show and read the open question, if the user has seen it before.
    AskAgain,
    /// The next words need no wake word.
    AwaitWords,
}
