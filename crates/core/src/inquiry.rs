//! An agent's questions to the user, whether they come through its own protocol or from a visitor.

use std::collections::VecDeque;

use crate::agent::Inquiry;
use crate::command::Command;
use crate::context::Context;
use crate::effect::Effect;
use crate::event::QuestionKind;
use crate::grammar;
use crate::grammar::Reply;
use crate::language::{Language, Sentence};
use crate::memory::clip;
use crate::question::{Attempt, Given, Question, Stake, Urgency, Words};
use crate::speakable::sentences;
use crate::visit::VisitId;
use crate::visit::{MAX_OPTION, MAX_OPTIONS, MAX_QUESTION};

/// How many askers may wait at once, and how many questions each may bring.
pub(crate) const MOST_AT_ONCE: usize = 8;
/// Of a question, where it says what it wants to hear.
const LAST_WORDS: usize = 20;
/// The limits are in characters, and Hangul takes three bytes.
const BYTES_PER_CHARACTER: usize = 3;

/// They are asked one after another.
#[derive(Debug, Clone)]
pub(crate) struct Inquiries {
    /// Named aloud, so that no agent's question can pass for one of sayso's own.
    who: String,
    /// The first is the one being asked.
    left: VecDeque<Inquiry>,
    /// Each with its question.
    answers: Vec<(String, String)>,
}

impl Inquiries {
    pub fn new(who: String, inquiries: Vec<Inquiry>) -> Self {
        Self { who, left: inquiries.into_iter().take(MOST_AT_ONCE).collect(), answers: Vec::new() }
    }

    /// `None` once all are answered.
    pub fn next_question(&self, language: Language) -> Option<Question> {
        let Inquiry { question, options, several, detail } = self.left.front()?;
        let aloud = sentences(&clip(question, MAX_QUESTION * BYTES_PER_CHARACTER), language).join(" ");
        let action = Sentence::AgentAsks.with(language, &[("agent", &self.who), ("question", &aloud)]);
        // What is not read aloud, such as code, must still be seen.
        let written = (!action.ends_with(question.trim())).then_some(question);
        let shown: Vec<_> = written.into_iter().chain(detail).map(String::as_str).collect();
        let shown = (!shown.is_empty()).then(|| clip(&shown.join("\n"), MAX_QUESTION * MOST_AT_ONCE));

        let labels = options.iter().take(MAX_OPTIONS).map(|label| clip(label, MAX_OPTION * BYTES_PER_CHARACTER));
        let mut asked = match &Vec::from_iter(labels)[..] {
            [] => Question::new(QuestionKind::Interview, Urgency::Inquiry, action, Vec::new()),
            labels => Question::numbered(QuestionKind::Decision, Urgency::Inquiry, action, labels, language),
        };
        asked.tail.extend(several.then(|| Sentence::NameSeveral.plain(language)));
        Some(asked.showing(shown))
    }

    /// Any words that are no command are the answer.
    pub fn read_answer(&self, cx: &Context, open: &Question, words: Words) -> Option<Attempt> {
        let labels = open.labels();
        let reply = grammar::reply(words.text, &labels);
        let is_command = match words.command {
            // Only an option that is nothing but such a word: "stop" must not pick "Stop the server".
            Some(Command::Stop) => {
                !matches!(reply, Reply::Option(at) if cx.command_in(labels[at]) == Some(Command::Stop))
            }
            Some(command @ (Command::GoOn | Command::Wait)) if words.is_heard_out && self.invites(cx, command) => false,
            // "Ask Codex to review it" can be just what the agent wanted to know.
            Some(command) => !matches!(reply, Reply::Option(_)) && !command.carries_request(),
            None => false,
        };
        (!is_command).then(|| match reply {
            Reply::Option(index) => Attempt::option(Stake::Choice, &open.options[index].id).standing_alone(),
            Reply::Yes | Reply::No => Attempt::words(Stake::Consent, words.text),
            _ => Attempt::words(Stake::Consent, words.text).standing_alone(),
        })
    }

    /// Whether the question itself has such words: "Shall I go on, or wait?"
    fn invites(&self, cx: &Context, command: &Command) -> bool {
        let Some(asked) = self.left.front() else { return false };
        let words: Vec<_> = asked.question.split_whitespace().rev().take(LAST_WORDS).collect();
        let pairs = words.windows(2).map(|pair| format!("{} {}", pair[1], pair[0]));
        let mut phrases = words.iter().map(|word| (*word).to_owned()).chain(pairs);
        phrases.any(|phrase| cx.command_in(&phrase.replace(['?', ','], "")).as_ref() == Some(command))
    }

    /// An option that was not offered, such as the "no" of the stop key, leaves the rest unanswered.
    pub fn record(&mut self, open: &Question, answer: Given) {
        let answer = match answer {
            Given::Words(words) => Some(words),
            Given::Option(option) => open.label_of(&option).map(str::to_owned),
            _ => None,
        };
        match self.left.pop_front().zip(answer) {
            Some((asked, answer)) => self.answers.push((asked.question, answer)),
            None => self.left.clear(),
        }
    }

    /// Each with its question.
    pub fn into_answers(self) -> Vec<(String, String)> {
        self.answers
    }
}

/// Gives a visitor the answer to its one question, or tells it that none is coming.
pub(crate) fn answer_visitor(cx: &mut Context, visit: VisitId, answers: Vec<(String, String)>) {
    let answer = answers.into_iter().next().map(|(_, answer)| answer);
    let answer = answer.ok_or_else(|| "The user gave no answer. Do not take that for a yes.".to_owned());
    cx.effect(Effect::AnswerVisit { visit, answer });
}
