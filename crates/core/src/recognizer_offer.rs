//! Offers the better recogniser, which is a large download, and reports how that goes.

use crate::context::Context;
use crate::effect::Effect;
use crate::event::QuestionKind;
use crate::grammar;
use crate::grammar::Reply;
use crate::language::Sentence;
use crate::question::{
    ANSWER_WINDOW, Asker, Attempt, DECLINED, Given, NO, Question, QuestionId, Urgency, WITHDRAWN, Words, YES,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RecognizerNews {
    /// It would suit this machine, and the user has never been asked.
    Available,
    /// The same, where a program holds the audio and would not expect a question.
    AvailableToMention,
    Downloaded {
        percent: u64,
    },
    Fetched,
    NotFetched(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RecognizerJob {
    /// The question has been put, and is not to be put again.
    NoteAsked,
    Fetch,
}

#[derive(Debug, Default)]
pub(crate) struct RecognizerOffer {
    is_due: bool,
    asked: Option<QuestionId>,
}

impl RecognizerOffer {
    pub fn is_asking(&self) -> bool {
        self.asked.is_some()
    }

    pub fn news(&mut self, cx: &mut Context, news: RecognizerNews) {
        match news {
            RecognizerNews::Available => self.is_due = true,
            RecognizerNews::AvailableToMention => cx.note(Sentence::RecognizerCosts, &[]),
            RecognizerNews::Downloaded { percent } => {
                cx.note(Sentence::RecognizerProgress, &[("percent", &percent.to_string())])
            }
            RecognizerNews::Fetched => cx.note(Sentence::RecognizerFetched, &[]),
            RecognizerNews::NotFetched(cause) => cx.complain(cx.text(Sentence::RecognizerNotFetched, &[]), &[&cause]),
        }
    }

    /// For a moment at which the user's next "yes" is owed to nobody else.
    pub fn offer(&mut self, cx: &mut Context) {
        if cx.floor.front.hears() && std::mem::take(&mut self.is_due) {
            let action = cx.text(Sentence::BetterRecognizer, &[]);
            let question = Question::new(QuestionKind::Confirm, Urgency::Lapses(ANSWER_WINDOW), action, cx.yes_or_no())
                .followed_by([cx.text(Sentence::FetchRecognizer, &[])])
                .showing(cx.text(Sentence::RecognizerCosts, &[]));
            self.asked = Some(cx.ask(question));
            cx.effect(Effect::Recognizer(RecognizerJob::NoteAsked));
        }
    }

    pub fn withdraw(&mut self, cx: &mut Context) {
        self.close(cx, WITHDRAWN);
    }

    fn close(&mut self, cx: &mut Context, outcome: &str) {
        if let Some(question) = self.asked.take() {
            cx.close(question, outcome);
        }
    }
}

impl Asker for RecognizerOffer {
    fn read_answer(&self, _: &Context, _: &Question, words: Words) -> Option<Attempt> {
        // The user did not bring it up, so a few other words are a request and not a misheard answer.
        let reply = grammar::reply(words.text, &[]);
        Attempt::yes_or_no(reply.clone(), words).filter(|_| words.command.is_none() && reply != Reply::Unrelated)
    }

    fn answered(&mut self, cx: &mut Context, _: &Question, answer: Given) {
        let Given::Option(option) = answer else { return };
        self.close(cx, &option);
        match option.as_str() {
            YES => {
                cx.reply(Sentence::FetchingRecognizer, &[]);
                cx.effect(Effect::Recognizer(RecognizerJob::Fetch));
            }
            NO => cx.reply(Sentence::KeepingRecognizer, &[]),
            _ => {}
        }
    }

    fn passed_over(&mut self, cx: &mut Context, _: &Question, words: Words) -> bool {
        if words.moves_on() {
            self.withdraw(cx);
        }
        false
    }

    fn declined(&mut self, cx: &mut Context, _: &Question) {
        self.close(cx, DECLINED);
    }
}
