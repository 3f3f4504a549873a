//! "I'll dictate" … "send it": a long request, gathered over any pauses.

use super::Task;
use crate::command::Command;
use crate::context::Context;
use crate::effect::{Cue, Effect, SpeechOrder};
use crate::grammar::DictationCommand;
use crate::language::Sentence;
use crate::memory::{Request, brief};
use crate::output::{Direction, Output};
use crate::protocol::MAX_UTTERANCE;
use crate::speakable::{last_sentence_start, sentences};

impl Task {
    pub fn is_dictating(&self) -> bool {
        self.dictated.is_some()
    }

    /// Adds the words, and begins a dictation if there is none.
    pub fn dictate(&mut self, cx: &mut Context, words: &str, sends: bool) {
        if self.dictated.is_none() && !sends {
            cx.reply(Sentence::Dictating, &[]);
        }
        let text = &mut self.dictated.get_or_insert_with(|| Request::work(cx.ids.request(), "")).text;
        if text.len() + words.len() > MAX_UTTERANCE {
            return cx.complain(cx.text(Sentence::DictationFull, &[]), &[words]);
        }
        // A typed line has no full stop, and is a sentence all the same.
        let is_closed = text.is_empty() || text.ends_with(['.', '?', '!']);
        *text = if is_closed { super::corrections::join(text, words) } else { format!("{text}\n{words}") }
            .trim()
            .to_owned();
        if sends {
            return self.dictation_command(cx, DictationCommand::Send);
        }
        if !words.is_empty() && cx.floor.front.speaks() {
            cx.effect(Effect::Speech(SpeechOrder::Cue(Cue::Heard)));
        }
        cx.direct(Direction::AwaitWords);
    }

    pub fn dictation_command(&mut self, cx: &mut Context, command: DictationCommand) {
        match (command, self.dictated.as_mut().map(|request| &mut request.text).filter(|text| !text.is_empty())) {
            (DictationCommand::Begin, _) => self.dictate(cx, "", false),
            (DictationCommand::Discard, _) => {
                // A misheard word must not cost all of it.
                if let Some(request) = self.dictated.take().filter(|request| !request.text.is_empty()) {
                    cx.note(Sentence::LeavingUnfinished, &[("request", &request.text)]);
                }
                cx.reply(Sentence::DictationDropped, &[]);
            }
            (_, None) => cx.reply(Sentence::NothingDictated, &[]),
            (DictationCommand::ReadBack, Some(text)) => {
                let sentences = sentences(text, cx.language);
                cx.drop_speech();
                cx.direct(Direction::EndPassage);
                cx.output(Output::Narrate { agent: None, sentences, is_aside: true });
                cx.direct(Direction::EndPassage);
            }
            (DictationCommand::DeleteSentence, Some(text)) => {
                let deleted = text.split_off(last_sentence_start(text));
                text.truncate(text.trim_end().len());
                cx.reply(Sentence::DeletedFromDictation, &[("words", &brief(&deleted))]);
            }
            (DictationCommand::Send, Some(_)) => {
                let Some(request) = self.dictated.take() else { return };
                match cx.command_in(&request.text).filter(Command::carries_request) {
                    Some(command) => self.submit_command(cx, &command),
                    None => self.submit(cx, request),
                }
            }
        }
    }
}
