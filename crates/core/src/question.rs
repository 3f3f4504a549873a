//! A question as the floor and its asker both know it. The floor puts it and judges whether an answer counts; only
//! the asker knows what it is about.

use std::time::Duration;

use crate::command::Command;
use crate::context::Context;
use crate::event::{Choice, QuestionKind};
use crate::grammar;
use crate::grammar::{Grant, Query, Reply};
use crate::language::{Language, Sentence};
use crate::memory::TaskId;
use crate::visit::VisitId;

pub(crate) const YES: &str = "yes";
pub(crate) const NO: &str = "no";
pub(crate) const FOR_TASK: &str = "task";
pub(crate) const ROUTINE: &str = "routine";
pub(crate) const ALWAYS: &str = "always";
pub(crate) const CONFIRM: &str = "confirm";
pub(crate) const LATER: &str = "later";
pub(crate) const YOU_DECIDE: &str = "any";
pub(crate) const ANSWERED: &str = "answered";
pub(crate) const WITHDRAWN: &str = "withdrawn";
pub(crate) const DECLINED: &str = "declined";

/// How long after a question a spoken answer still counts.
pub(crate) const ANSWER_WINDOW: Duration = Duration::from_secs(20);
/// Unrelated words as few as this are more likely a misheard answer than a request.
const MISHEARD_ANSWER_WORDS: usize = 2;

/// Whose question or spoken line it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Owner {
    Room,
    Task(TaskId),
    Visitor(VisitId),
}

impl Owner {
    pub fn task(self) -> Option<TaskId> {
        if let Self::Task(task) = self { Some(task) } else { None }
    }

    pub fn side_task(self) -> Option<TaskId> {
        self.task()?.if_side()
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct QuestionId(pub u64);

impl std::fmt::Display for QuestionId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "q{}", self.0)
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Question {
    /// Given when it is asked.
    pub id: QuestionId,
    pub kind: QuestionKind,
    pub urgency: Urgency,
    /// States what is at stake. A spoken answer counts only once this has been heard.
    pub action: String,
    /// What follows it: the options, or "Allow it?".
    pub tail: Vec<String>,
    pub detail: Option<String>,
    pub options: Vec<Choice>,
    /// What a push says in place of `action`.
    pub pushed_as: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Urgency {
    /// It decides whether an agent acts. It goes ahead of all other speech and questions.
    Permission,
    /// A yes changes the user's files. Only permissions go ahead of it.
    Undo,
    /// An agent's own question, which the user could not foresee.
    Inquiry,
    /// Work waits for it.
    Blocking,
    /// It waits quietly.
    Standing,
    /// After this much silence it is answered "later", which approves nothing.
    Lapses(Duration),
}

impl Question {
    pub fn new(kind: QuestionKind, urgency: Urgency, action: String, options: Vec<Choice>) -> Self {
        let (id, tail, detail, pushed_as) = Default::default();
        Self { id, kind, urgency, action, tail, detail, options, pushed_as }
    }

    pub fn followed_by(self, tail: impl IntoIterator<Item = String>) -> Self {
        Self { tail: tail.into_iter().collect(), ..self }
    }

    pub fn showing(self, detail: impl Into<Option<String>>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    /// Reads the options out, and offers them by number beside "you decide".
    pub fn numbered(
        kind: QuestionKind,
        urgency: Urgency,
        action: String,
        labels: &[String],
        language: Language,
    ) -> Self {
        let numbered = || (1_usize..).zip(labels);
        // A line for each option, so that naming one while the next is read is not taken for an echo.
        let tail = numbered().map(|(number, option)| {
            let sentence = if number == labels.len() && number > 1 { Sentence::LastOption } else { Sentence::AnOption };
            sentence.with(language, &[("option", &crate::speakable::phrase(option, language))])
        });
        let options = numbered().map(|(id, label)| Choice { id: id.to_string(), label: label.clone() });
        let open = Choice { id: YOU_DECIDE.to_owned(), label: Sentence::OptionYouDecide.plain(language) };
        Self::new(kind, urgency, action, options.chain([open]).collect()).followed_by(tail)
    }

    /// Of the options that are more than "you decide".
    pub fn labels(&self) -> Vec<&str> {
        self.options.iter().filter(|option| option.id != YOU_DECIDE).map(|option| option.label.as_str()).collect()
    }

    pub fn label_of(&self, option: &str) -> Option<&str> {
        self.options.iter().find(|offered| offered.id == option).map(|offered| offered.label.as_str())
    }
}

/// The part of a room that has asked a question.
pub(crate) trait Asker {
    /// What the words would mean as an answer. It knows nothing of when they were said.
    fn read_answer(&self, cx: &Context, open: &Question, words: Words) -> Option<Attempt>;

    /// Closes the question, and acts on an answer that counts.
    fn answered(&mut self, cx: &mut Context, open: &Question, answer: Given);

    /// Acts on words about the question that do not close it.
    fn aside(&mut self, _cx: &mut Context, _open: &Question, _aside: Aside) {}

    /// The answer was heard whole but did not count, and the question is being asked again.
    fn answered_too_soon(&mut self, _answer: &Given) {}

    /// The words were no answer. Returns whether they end here all the same.
    fn passed_over(&mut self, _cx: &mut Context, _open: &Question, _words: Words) -> bool {
        false
    }

    /// Nobody is there to answer. Nothing is approved, and what can wait is kept for next time.
    fn declined(&mut self, cx: &mut Context, open: &Question);
}

/// What the user said while a question was open.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Words<'a> {
    pub text: &'a str,
    /// What the words are if they are no answer.
    pub command: Option<&'a Command>,
    /// None of the question is left to be read.
    pub is_heard_out: bool,
}

impl Words<'_> {
    pub fn is_refusal(&self) -> bool {
        self.command == Some(&Command::Stop)
            || matches!(grammar::reply(self.text, &[]), Reply::No | Reply::NoInstead(_))
    }

    /// Whether the user has gone on to other things, so that an offer of sayso's own should get out of the way.
    pub fn moves_on(&self) -> bool {
        !matches!(self.command, Some(Command::Repeat | Command::Stop | Command::GoOn))
    }

    pub fn is_brief(&self) -> bool {
        self.text.split_whitespace().count() <= MISHEARD_ANSWER_WORDS && !grammar::is_question(self.text)
    }
}

/// Words as an answer, before the floor has judged whether it counts.
#[derive(Debug)]
pub(crate) struct Attempt {
    pub answer: Answer,
    pub stake: Stake,
    /// Begun before the question, the words are a request or a command in their own right.
    pub stands_alone: bool,
}

/// What is lost if words are wrongly taken for the answer, from most to least.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stake {
    /// It lets something happen.
    Consent,
    /// It names one of the options, each of which is read as a line of its own.
    Choice,
    /// Free words that approve nothing.
    Advice,
    /// Refusing is safe however early or late it comes, as long as it can be about this question.
    Refusal,
    /// The words are an order that means the same whenever it is given.
    Order,
    /// It only holds the work back.
    Nothing,
}

#[derive(Debug)]
pub(crate) enum Answer {
    Given(Given),
    /// "No", and then these words as a command or a request.
    NoAnd(String),
    /// The question stays open while this is carried out.
    Command(Command),
    Request(String),
    Aside(Aside),
    /// Say only this: the question is fresh in mind.
    Unsure(Sentence),
    /// Say this, and ask again.
    Unclear(Sentence),
    /// The words have nothing to do with the question, but are too few to be anything else.
    Misheard,
}

/// Words about a permission that leave it open.
#[derive(Debug)]
pub(crate) enum Aside {
    Query(Query),
    /// The permission closes only if this covers it.
    Grant(Grant),
}

/// An answer that closes its question.
#[derive(Debug)]
pub(crate) enum Given {
    /// An option's id, whether or not it was listed.
    Option(String),
    Words(String),
    /// No, with words for the agent.
    NoBut(String),
    /// Yes, on this model.
    OnModel(String),
    /// Yes to a plan, for the team to carry out.
    ForTeam,
}

impl Attempt {
    pub fn new(stake: Stake, answer: Answer) -> Self {
        Self { answer, stake, stands_alone: false }
    }

    pub fn option(stake: Stake, option: &str) -> Self {
        Self::new(stake, Answer::Given(Given::Option(option.to_owned())))
    }

    pub fn words(stake: Stake, text: &str) -> Self {
        Self::new(stake, Answer::Given(Given::Words(text.to_owned())))
    }

    pub fn standing_alone(self) -> Self {
        Self { stands_alone: true, ..self }
    }

    pub fn misheard() -> Self {
        Self::new(Stake::Refusal, Answer::Misheard).standing_alone()
    }

    pub fn not_understood(stake: Stake) -> Self {
        Self::new(stake, Answer::Unclear(Sentence::NotUnderstood))
    }

    /// Reads the reply to a question that wants a plain yes or no.
    pub fn yes_or_no(reply: Reply, words: Words) -> Option<Self> {
        Some(match reply {
            Reply::Yes | Reply::Confirm | Reply::YesForTask | Reply::Always => Self::option(Stake::Consent, YES),
            Reply::No => Self::option(Stake::Refusal, NO),
            Reply::NoInstead(instead) => Self::new(Stake::Refusal, Answer::NoAnd(instead)).standing_alone(),
            Reply::YesBut(_) => {
                Self::new(Stake::Refusal, Answer::Unclear(Sentence::PlainAnswerPlease)).standing_alone()
            }
            Reply::Unclear | Reply::Grant(_) | Reply::Option(_) | Reply::YouDecide => {
                Self::not_understood(Stake::Consent)
            }
            Reply::Unrelated => return words.is_brief().then(Self::misheard),
        })
    }
}
