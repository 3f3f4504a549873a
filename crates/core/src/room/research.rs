//! "Research X": a search, a read-only turn over what it found, three spoken points and the sources.

use super::Room;
use super::gate::Waiting;
use crate::agent::Access;
use crate::effect::Effect;
use crate::event::Event;
use crate::language::Sentence;
use crate::memory::{Purpose, Request};
use crate::outside::{Hit, Outbound, fit_to_send};
use crate::research;
use crate::speakable::sentences;

#[derive(Debug, Default)]
pub(super) struct Search {
    /// Counts searches, so that the results of one that was stopped are recognised.
    count: u64,
    /// What the latest found. With nothing, the agent searches by itself.
    hits: Vec<Hit>,
}

impl Room {
    pub(super) fn research(&mut self, agent: Option<String>, topic: String) {
        self.submit(Request { text: topic, agent, purpose: Purpose::Research, ..Request::default() });
    }

    /// Whether there is a service, whose results must then be waited for.
    pub(super) fn search_for(&mut self, query: &str) -> bool {
        self.search.count += 1;
        self.search.hits.clear();
        if self.setup.services.searches {
            let id = self.setup.first_id + self.search.count;
            self.out.push(Effect::Outside(Outbound::Search { id, query: fit_to_send(query) }));
        }
        self.setup.services.searches
    }

    /// Holds research at the gate until its results are in.
    pub(super) fn search_for_pending(&mut self) {
        let research = self.gate.pending.as_ref().filter(|pending| pending.request.purpose == Purpose::Research);
        let Some(topic) = research.map(|pending| pending.request.text.replace('\n', " ")) else { return };
        let waiting = if self.search_for(&topic) { Waiting::Search } else { Waiting::Nothing };
        self.gate.pending.iter_mut().for_each(|pending| pending.waiting = waiting);
        if self.setup.front != super::Front::Headless {
            self.tell(Sentence::LookingItUp, &[]);
        }
    }

    pub(super) fn found(&mut self, id: u64, hits: Vec<Hit>, failures: &[String]) {
        let waiting = self.gate.pending.as_ref().filter(|pending| pending.waiting == Waiting::Search);
        let agent = waiting.map(|pending| self.agent_for(&pending.request));
        if id != self.setup.first_id + self.search.count || (agent.is_none() && !self.interview_awaits_search()) {
            return;
        }
        failures.iter().for_each(|cause| self.note(Sentence::SearchTrouble, &[("cause", cause)]));
        self.search.hits = research::usable(hits);
        if self.search.hits.is_empty() {
            let agent = self.label(&agent.unwrap_or_else(|| self.current_agent()));
            let sentence = if failures.is_empty() { Sentence::SearchEmpty } else { Sentence::SearchFailed };
            self.tell(sentence, &[("agent", &agent)]);
        }
        self.resume_gate(Waiting::Search);
        self.start_draft();
    }

    /// An agent that has been handed results needs no search of its own.
    pub(super) fn research_access(&self) -> Access {
        if self.search.hits.is_empty() { Access::Web } else { Access::ReadOnly }
    }

    /// The results, and after them the task, so that the last word is ours.
    pub(super) fn with_results(&self, task: String) -> String {
        if self.search.hits.is_empty() {
            return task;
        }
        let results = research::as_data(&self.search.hits);
        format!("{}\n\n{task}", self.text(Sentence::PromptResults, &[("results", &results)]))
    }

    pub(super) fn research_task(&self, topic: &str) -> String {
        let how = if self.search.hits.is_empty() { Sentence::PromptOwnSearch } else { Sentence::PromptUseResults };
        self.with_results(self.text(Sentence::PromptResearch, &[("topic", topic), ("how", &self.text(how, &[]))]))
    }

    /// The running turn, which was research, has ended.
    pub(super) fn research_came(&mut self) {
        let Some(turn) = &self.turn else { return };
        let (agent, reply) = (turn.agent.clone(), turn.reply.trim().to_owned());
        let sources = research::links(&research::usable([self.search.hits.clone(), research::cited(&reply)].concat()));
        let points = research::points(research::without_sources(&reply));
        let spoken: Vec<_> = points.into_iter().flat_map(|point| sentences(point, self.language)).collect();
        let label = self.label(&agent);
        if reply.is_empty() {
            self.tell(Sentence::EmptyAnswer, &[("agent", &label)]);
        } else if sources.is_empty() {
            self.tell(Sentence::NoSources, &[("agent", &label)]);
        }
        self.narrate(&agent, spoken);
        if !sources.is_empty() {
            self.emit(Event::Sources { sources });
        }
        self.mention_held_queue();
    }

    pub(super) fn show_search_results(&mut self) {
        if !self.search.hits.is_empty() {
            self.emit(Event::Sources { sources: research::links(&self.search.hits) });
        }
    }
}
