//! Agents' questions to the user, whether they come through the agent's own protocol or from a visitor.

use std::collections::VecDeque;

use super::Room;
use super::planning::YOU_DECIDE;
use crate::agent::{Inquiry, Order, TurnId};
use crate::effect::Effect;
use crate::event::Choice;
use crate::grammar::{self, Command, Reply};
use crate::input::Utterance;
use crate::language::Sentence;
use crate::memory::{Request, clip};
use crate::question::{Asker, Inquiries, Question, Subject, Timing};
use crate::speakable::sentences;
use crate::visit::{MAX_OPTION, MAX_OPTIONS, MAX_QUESTION};

/// How many askers may wait at once, and how many questions each may bring.
const MOST_AT_ONCE: usize = 8;
/// Of a question, where it says what it wants to hear.
const LAST_WORDS: usize = 20;
const ANSWERED: &str = "answered";
/// The limits are in characters, and Hangul takes three bytes.
const BYTES_PER_CHARACTER: usize = 3;

impl Room {
    /// `who` is named aloud, so that no agent's question can pass for one of sayso's own.
    pub(super) fn inquire(&mut self, asker: Asker, who: String, inquiries: Vec<Inquiry>) {
        let waiting = self.questions.iter().filter(|question| question.subject.asker().is_some()).count();
        let left: VecDeque<_> = inquiries.into_iter().take(MOST_AT_ONCE).collect();
        let inquiries = Inquiries { asker, who, left, answers: Vec::new() };
        if waiting < MOST_AT_ONCE { self.ask_next(inquiries) } else { self.hand_back(inquiries) }
    }

    fn ask_next(&mut self, inquiries: Inquiries) {
        let Some(Inquiry { question, options, several, detail }) = inquiries.left.front() else {
            return self.hand_back(inquiries);
        };
        let aloud = |text: &str, most| sentences(&clip(text, most * BYTES_PER_CHARACTER), self.language).join(" ");
        let labels = &options[..options.len().min(MAX_OPTIONS)];
        let action =
            self.text(Sentence::AgentAsks, &[("agent", &inquiries.who), ("question", &aloud(question, MAX_QUESTION))]);
        let labelled = |label: &String| clip(label, MAX_OPTION * BYTES_PER_CHARACTER);
        let (mut tail, mut choices) = self.numbered_options(&labels.iter().map(labelled).collect::<Vec<_>>());
        tail.extend(several.then(|| self.text(Sentence::NameSeveral, &[])));
        choices.retain(|choice| choice.id != YOU_DECIDE || !labels.is_empty());
        // What is not read aloud, such as code, must still be seen.
        let written = (!action.ends_with(question.trim())).then_some(question);
        let shown: Vec<_> = written.into_iter().chain(detail).map(String::as_str).collect();
        let shown = (!shown.is_empty()).then(|| clip(&shown.join("\n"), MAX_QUESTION * MOST_AT_ONCE));
        self.ask_showing(Subject::Inquiry(inquiries), action, tail, choices, shown);
    }

    /// Whether the words end here. Any words that are no command are the answer.
    pub(super) fn answer_inquiry(&mut self, open: &Question, utterance: &Utterance, command: Option<&Command>) -> bool {
        let text = utterance.text.trim();
        let offered: Vec<_> = open.options.iter().filter(|option| option.id != YOU_DECIDE).collect();
        let reply = grammar::reply(text, &offered.iter().map(|option| option.label.as_str()).collect::<Vec<_>>());
        let is_command = match command {
            // Only an option that is nothing but such a word: "stop" must not pick "Stop the server".
            Some(Command::Stop) => {
                !matches!(reply, Reply::Option(at) if self.command_in(&offered[at].label) == Some(Command::Stop))
            }
            Some(command @ (Command::GoOn | Command::Wait)) if self.invites(open, command) => false,
            // "Ask Codex to review it" can be just what the agent wanted to know.
            Some(command) => !matches!(reply, Reply::Option(_)) && !super::hearing::carries_request(command),
            None => false,
        };
        match open.timing(utterance) {
            _ if is_command => return false,
            Timing::Before if !matches!(reply, Reply::Yes | Reply::No) => return false,
            Timing::Prompt
                if utterance.spoken
                    && self.narrator.could_be_echo(utterance.began, utterance.ended)
                    && !matches!(reply, Reply::Option(_)) =>
            {
                self.narrator.drop_question(open.id, self.now, &mut self.out);
                self.reply(Sentence::TalkedOverYou, &[]);
            }
            Timing::Prompt => match reply {
                Reply::Option(index) => self.apply(open.id, &offered[index].id),
                _ => {
                    if let Some(Subject::Inquiry(inquiries)) =
                        self.resolve(|question| question.id == open.id, ANSWERED).map(|question| question.subject)
                    {
                        self.record_answer(inquiries, text.to_owned());
                    }
                }
            },
            _ => {
                self.reply(
                    if self.narrator.is_asking(open.id) { Sentence::HearItFirst } else { Sentence::AskingAgain },
                    &[],
                );
                self.read_question();
            }
        }
        true
    }

    /// Whether the question has been heard out, and itself has such words: "Shall I go on, or wait?"
    fn invites(&self, open: &Question, command: &Command) -> bool {
        let Subject::Inquiry(Inquiries { left, .. }) = &open.subject else { return false };
        let words: Vec<_> = left
            .front()
            .into_iter()
            .flat_map(|asked| asked.question.split_whitespace().rev())
            .take(LAST_WORDS)
            .collect();
        let mut phrases = words
            .iter()
            .map(|word| (*word).to_owned())
            .chain(words.windows(2).map(|it| format!("{} {}", it[1], it[0])));
        !self.narrator.is_asking(open.id)
            && phrases.any(|phrase| self.command_in(&phrase.replace(['?', ','], "")).as_ref() == Some(command))
    }

    /// An option that was not offered, such as the "no" of the stop key, leaves the rest unanswered.
    pub(super) fn apply_inquiry(&mut self, inquiries: Inquiries, offered: &[Choice], option: &str) {
        match offered.iter().find(|choice| choice.id == option) {
            Some(choice) => self.record_answer(inquiries, choice.label.clone()),
            None => self.hand_back(inquiries),
        }
    }

    fn record_answer(&mut self, mut inquiries: Inquiries, answer: String) {
        inquiries.answers.extend(inquiries.left.pop_front().map(|asked| (asked.question, answer)));
        self.ask_next(inquiries);
    }

    /// Gives the asker what has been answered, which may be nothing.
    pub(super) fn hand_back(&mut self, Inquiries { asker, answers, .. }: Inquiries) {
        match asker {
            Asker::Visitor { visit, .. } => {
                let answer = answers.into_iter().next().map(|(_, answer)| answer);
                let answer = answer.ok_or_else(|| "The user gave no answer. Do not take that for a yes.".to_owned());
                self.out.push(Effect::AnswerVisit { visit, answer });
            }
            Asker::Waiting { turn, .. } if self.turn_id() != Some(turn) => {}
            Asker::Waiting { turn, conversation, key } => {
                let order = Order::Reply { turn, id: key, answers: answers.into_iter().map(|(_, it)| it).collect() };
                self.out.push(Effect::Send { conversation, order });
            }
            Asker::Working { .. } if answers.is_empty() => {}
            Asker::Working { turn, agent } => {
                let pair = |(question, answer): &(String, String)| {
                    self.text(Sentence::AsideAnswer, &[("question", question), ("answer", answer)])
                };
                self.pass_on_answers(turn, agent, answers.iter().map(pair).collect::<Vec<_>>().join("\n"));
            }
        }
    }

    fn pass_on_answers(&mut self, turn: TurnId, agent: String, text: String) {
        if self.turn_id() == Some(turn) {
            return self.steer(&text);
        }
        let assignment = self.gate.assigned.get(&agent).cloned().unwrap_or_default();
        let agent = self.plan.is_none().then_some(agent);
        self.submit(Request { agent, assignment, begun: true, ..Request::work(text) });
    }

    /// Closes the questions of turns that are over. One that its agent did not wait for outlives a turn that went well.
    pub(super) fn withdraw_stranded_inquiries(&mut self) {
        let (running, completed) = (self.turn_id(), self.recall.last_completed);
        let working = self.turn.as_ref().map(|turn| turn.conversation);
        self.withdraw_questions(|subject| match subject.asker() {
            // A team's one turn passes from conversation to conversation.
            Some(Asker::Waiting { turn, conversation, .. }) => running != Some(*turn) || working != Some(*conversation),
            Some(Asker::Visitor { turn: Some(turn), .. }) => running != Some(*turn),
            Some(Asker::Working { turn, .. }) => ![running, completed].contains(&Some(*turn)),
            Some(Asker::Visitor { turn: None, .. }) | None => false,
        });
    }

    /// Whether the running turn can do nothing until the user answers.
    pub(super) fn turn_awaits_answer(&self) -> bool {
        let mut askers = self.questions.iter().filter_map(|question| question.subject.asker());
        askers.any(|asker| matches!(asker, Asker::Waiting { .. } | Asker::Visitor { turn: Some(_), .. }))
    }
}
