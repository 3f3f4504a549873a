//! "Research X": a search, a read-only turn over what it found, three spoken points and the sources.

use super::Task;
use super::admitting::Waiting;
use crate::agent::Access;
use crate::context::Context;
use crate::effect::Effect;
use crate::event::Event;
use crate::language::{Language, Sentence};
use crate::output::Manner;
use crate::outside::{Hit, Outbound, fit_to_send};
use crate::research;
use crate::speakable::sentences;

#[derive(Debug, Default)]
pub(super) struct Search {
    /// The latest, so that the results of one that was stopped are recognised.
    id: Option<u64>,
    /// What it found. With nothing, the agent searches by itself.
    hits: Vec<Hit>,
}

impl Search {
    /// Returns whether there is a service, whose results must then be waited for.
    pub fn begin(&mut self, cx: &mut Context, query: &str) -> bool {
        *self = Self { id: cx.services.searches.then(|| cx.ids.search()), hits: Vec::new() };
        if let Some(id) = self.id {
            cx.effect(Effect::Outside(Outbound::Search { id, query: fit_to_send(query) }));
        }
        self.id.is_some()
    }

    /// An agent that has been handed results needs no search of its own.
    pub fn access(&self) -> Access {
        if self.hits.is_empty() { Access::Web } else { Access::ReadOnly }
    }

    /// The results, and after them the task, so that the last word is ours.
    pub fn with_results(&self, task: String, language: Language) -> String {
        if self.hits.is_empty() {
            return task;
        }
        format!("{}\n\n{task}", Sentence::PromptResults.with(language, &[("results", &research::as_data(&self.hits))]))
    }

    pub fn prompt(&self, topic: &str, language: Language) -> String {
        let how = if self.hits.is_empty() { Sentence::PromptOwnSearch } else { Sentence::PromptUseResults };
        self.with_results(
            Sentence::PromptResearch.with(language, &[("topic", topic), ("how", &how.plain(language))]),
            language,
        )
    }

    pub fn say_findings(&self, cx: &mut Context, agent: &str, reply: &str) {
        let sources = research::links(&research::usable([self.hits.clone(), research::cited(reply)].concat()));
        if reply.is_empty() {
            cx.say(cx.about(Sentence::EmptyAnswer, agent), Manner::Notice);
        } else if sources.is_empty() {
            cx.say(cx.about(Sentence::NoSources, agent), Manner::Notice);
        }
        let points = research::points(research::without_sources(reply));
        cx.narrate(agent, points.into_iter().flat_map(|point| sentences(point, cx.language)).collect());
        if !sources.is_empty() {
            cx.emit(Event::Sources { sources });
        }
    }

    pub fn show_results(&self, cx: &mut Context) {
        if !self.hits.is_empty() {
            cx.emit(Event::Sources { sources: research::links(&self.hits) });
        }
    }
}

impl Task {
    pub fn awaits_search(&self, id: u64) -> bool {
        let is_waiting = self.stage.pending().is_some_and(|pending| pending.waiting == Waiting::Search);
        self.search.id == Some(id) && (is_waiting || self.stage.interview().is_some_and(|it| it.awaits_search()))
    }

    pub fn found(&mut self, cx: &mut Context, hits: Vec<Hit>, failures: &[String]) {
        for cause in failures {
            cx.note(Sentence::SearchTrouble, &[("cause", cause)]);
        }
        self.search.hits = research::usable(hits);
        let waiting = self.stage.pending_mut().filter(|pending| pending.waiting == Waiting::Search);
        let agent = waiting.and_then(|pending| {
            pending.waiting = Waiting::Nothing;
            pending.request().agent.clone()
        });
        if self.search.hits.is_empty() {
            let sentence = if failures.is_empty() { Sentence::SearchEmpty } else { Sentence::SearchFailed };
            cx.say(cx.about(sentence, &agent.unwrap_or_else(|| self.current_agent(cx))), Manner::Notice);
        }
        self.start_draft(cx);
    }
}
