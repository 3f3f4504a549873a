//! Everything that waits for the user's answer: one queue, one question open at a time.

use std::collections::VecDeque;
use std::time::Duration;

use crate::agent::{Action, Inquiry, TurnId};
use crate::changes::Proposal;
use crate::effect::ConversationId;
use crate::event::{Choice, QuestionKind};
use crate::input::Utterance;
use crate::memory::Request;
use crate::narrator::Mark;
use crate::permission::Rule;
use crate::routing::RowKey;
use crate::time::Time;
use crate::visit::VisitId;
use crate::voices::Candidate;

/// How long after a question a spoken answer still counts.
pub(crate) const ANSWER_WINDOW: Duration = Duration::from_secs(20);
const LAPSE: Duration = Duration::from_secs(6);

#[derive(Debug, Clone)]
pub(crate) enum Subject {
    Permission {
        turn: TurnId,
        key: String,
        action: Action,
        destructive: bool,
        rules: Vec<Rule>,
    },
    /// Shall `agent` take this request, which its own agent cannot?
    Fallback {
        request: Request,
        agent: String,
    },
    Plan,
    /// The plan's decision at this index.
    Decision(usize),
    /// The architect asks what only the user can answer.
    Team,
    Voice(VoiceTopic),
    /// Shall these files be put back?
    Undo(Proposal),
    Inquiry(Inquiries),
    /// May agents load this project's own settings?
    Trust,
    /// Shall the work from before a restart go on?
    Unfinished,
    Dispatch(Topic),
}

#[derive(Debug, Clone)]
pub(crate) enum VoiceTopic {
    /// Does the user accept this voice's terms?
    Use { candidate: Candidate, unasked: bool },
    /// Is the voice that is about to be recorded theirs to use?
    Sample,
}

/// An agent's questions, asked one after another.
#[derive(Debug, Clone)]
pub(crate) struct Inquiries {
    pub asker: Asker,
    pub who: String,
    /// The first is the one being asked.
    pub left: VecDeque<Inquiry>,
    /// Each with its question.
    pub answers: Vec<(String, String)>,
}

#[derive(Debug, Clone)]
pub(crate) enum Asker {
    /// An agent that waits for the answers.
    Waiting { turn: TurnId, conversation: ConversationId, key: String },
    /// An agent that works on meanwhile.
    Working { turn: TurnId, agent: String },
    /// `turn` is set if it is the working agent's own MCP call.
    Visitor { visit: VisitId, turn: Option<TurnId> },
}

/// A question about the request that waits at the gate.
#[derive(Debug, Clone)]
pub(crate) enum Topic {
    /// Keep this phase for this row, or keep the phase itself? If it `lapses`, silence is "later".
    Route {
        row: Option<RowKey>,
        phase: String,
        lapses: bool,
    },
    Scope {
        row: RowKey,
        to: String,
    },
    /// Shall the proposed specialist take it?
    Validate,
    Alternatives,
    NoFit,
    Interview,
    Draft,
}

impl Topic {
    pub fn lapses(&self) -> bool {
        matches!(self, Self::Route { lapses: true, .. } | Self::Scope { .. })
    }
}

impl Subject {
    pub fn kind(&self) -> QuestionKind {
        match self {
            Self::Permission { .. } => QuestionKind::Permission,
            Self::Fallback { .. } => QuestionKind::Fallback,
            Self::Dispatch(Topic::Route { .. }) => QuestionKind::Route,
            Self::Dispatch(Topic::Scope { .. }) => QuestionKind::Scope,
            Self::Dispatch(Topic::Validate | Topic::Alternatives | Topic::NoFit) => QuestionKind::Specialist,
            Self::Dispatch(Topic::Interview) => QuestionKind::Interview,
            Self::Dispatch(Topic::Draft) => QuestionKind::Confirm,
            Self::Voice(_) => QuestionKind::Confirm,
            Self::Undo(_) => QuestionKind::Confirm,
            Self::Plan => QuestionKind::Plan,
            Self::Decision(_) | Self::Team => QuestionKind::Decision,
            Self::Inquiry(it) if it.left.front().is_some_and(|it| it.options.is_empty()) => QuestionKind::Interview,
            Self::Inquiry(_) => QuestionKind::Decision,
            Self::Trust | Self::Unfinished => QuestionKind::Confirm,
        }
    }

    pub fn is_permission(&self) -> bool {
        matches!(self, Self::Permission { .. })
    }

    pub fn is_undo(&self) -> bool {
        matches!(self, Self::Undo(_))
    }

    /// Whether a yes acts on the user's files. Such a question goes first, and cannot be answered ahead.
    fn is_weighty(&self) -> bool {
        self.is_permission() || self.is_undo()
    }

    pub fn asker(&self) -> Option<&Asker> {
        if let Self::Inquiry(inquiries) = self { Some(&inquiries.asker) } else { None }
    }

    pub fn is_about_plan(&self) -> bool {
        matches!(self, Self::Plan | Self::Decision(_))
    }

    /// The silences after which the question is asked again. After the last it waits quietly; it never answers itself.
    fn reminders(&self) -> &'static [u64] {
        match self {
            Self::Undo(_) => &[45],
            Self::Permission { .. } => &[30, 60, 180],
            Self::Fallback { .. } | Self::Decision(_) | Self::Dispatch(_) | Self::Team => &[45],
            Self::Voice(_) => &[],
            Self::Inquiry(_) => &[45, 120],
            Self::Plan | Self::Trust | Self::Unfinished => &[],
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Question {
    pub id: u64,
    pub subject: Subject,
    /// States what is at stake. A spoken answer counts only once this has been heard.
    pub action: String,
    /// What follows it: the options, or "Allow it?".
    pub tail: Vec<String>,
    pub detail: Option<String>,
    pub options: Vec<Choice>,
    pub asking: Asking,
    /// Front ends have seen it, and must hear of its end even if the asking has started over.
    pub was_shown: bool,
}

/// How far the asking has come.
#[derive(Debug, Clone, Default)]
pub(crate) struct Asking {
    pub shown: Option<Time>,
    begun: Option<Time>,
    stated: Option<Time>,
    last_word: Option<Time>,
    reminded: usize,
}

/// Whether an utterance can be the answer to a question.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Timing {
    /// Begun before the user could know of the question.
    Before,
    /// Begun while it was being read.
    Early,
    Prompt,
    Late,
}

impl Question {
    pub fn public_id(&self) -> String {
        format!("q{}", self.id)
    }

    pub fn timing(&self, utterance: &Utterance) -> Timing {
        let by = |moment: Option<Time>| moment.is_some_and(|moment| moment <= utterance.began);
        let asking = &self.asking;
        if !utterance.spoken {
            // Other questions follow from the user's own words, so a script may type their answers ahead.
            let is_unforeseen = self.subject.is_weighty() || self.subject.asker().is_some();
            return if by(asking.shown) || !is_unforeseen { Timing::Prompt } else { Timing::Before };
        }
        match asking.last_word {
            _ if !by(asking.begun) => Timing::Before,
            _ if !by(asking.stated) => Timing::Early,
            Some(last_word) if utterance.began <= last_word + ANSWER_WINDOW => Timing::Prompt,
            _ => Timing::Late,
        }
    }

    pub fn note(&mut self, mark: Mark) {
        let asking = &mut self.asking;
        if !mark.finished {
            asking.begun.get_or_insert(mark.at);
            return;
        }
        let window_had_closed = asking.last_word.is_none_or(|last_word| mark.at > last_word + ANSWER_WINDOW);
        if mark.states_action && (asking.stated.is_none() || window_had_closed) {
            asking.stated = Some(mark.at);
        }
        if mark.states_action || !window_had_closed {
            asking.last_word = Some(mark.at);
        }
    }

    /// No spoken answer counts until the question has been read again.
    pub fn grow_stale(&mut self) {
        self.asking.last_word = None;
    }

    /// It stays on screen, but counts as never spoken.
    pub fn forget_reading(&mut self) {
        self.asking = Asking { shown: self.asking.shown, ..Asking::default() };
    }

    pub fn reminder_due(&self) -> Option<Time> {
        let silence = self.subject.reminders().get(self.asking.reminded)?;
        Some(self.asking.last_word.or(self.asking.shown)? + Duration::from_secs(*silence))
    }

    /// When silence answers "later". That starts the task as it would have started unasked, and approves nothing.
    pub fn lapse_due(&self) -> Option<Time> {
        let silence = match &self.subject {
            Subject::Dispatch(topic) if topic.lapses() => LAPSE,
            Subject::Voice(_) => ANSWER_WINDOW,
            _ => return None,
        };
        Some(self.asking.last_word.or(self.asking.shown)? + silence)
    }

    pub fn count_reminder(&mut self) {
        self.asking.reminded += 1;
    }
}

/// The first question is the open one.
#[derive(Debug, Default)]
pub(crate) struct Questions(VecDeque<Question>);

impl Questions {
    /// A permission or an undo goes ahead of every other kind. Returns the id of an open question that this suspends.
    pub fn add(&mut self, question: Question) -> Option<u64> {
        let place = match question.subject.is_weighty() {
            true => self.0.iter().take_while(|earlier| earlier.subject.is_permission()).count(),
            false => self.0.len(),
        };
        let suspended = self.0.front_mut().filter(|_| place == 0).map(|open| {
            open.asking = Asking::default();
            open.id
        });
        self.0.insert(place, question);
        suspended
    }

    pub fn open(&self) -> Option<&Question> {
        self.0.front()
    }

    pub fn open_mut(&mut self) -> Option<&mut Question> {
        self.0.front_mut()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Question> {
        self.0.iter()
    }

    /// Takes a question out, which can happen only once.
    pub fn take(&mut self, wanted: impl Fn(&Question) -> bool) -> Option<Question> {
        self.0.iter().position(wanted).and_then(|index| self.0.remove(index))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn awaits_permission(&self) -> bool {
        self.open().is_some_and(|open| open.subject.is_permission())
    }
}
