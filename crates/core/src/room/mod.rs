//! One conversation. This file holds its state and routes its inputs; each sibling handles one kind.

mod answers;
mod asking;
mod background;
mod changes;
mod choosing;
mod chosen;
mod commands;
mod explain;
mod gate;
mod hearing;
mod inquiries;
mod interview;
mod passing;
mod pinning;
mod planning;
mod presence;
mod prompts;
mod pushes;
mod recall;
mod reports;
mod research;
mod route_commands;
mod routing;
mod settling;
mod setup;
mod starting;
mod stopping;
mod summaries;
mod team;
mod timers;
mod trust;
mod undoing;
mod visits;
mod voice;
mod voices;
mod work;

pub use commands::SPEEDS;
pub use explain::{Explanation, Scout};
pub use setup::{Front, Opening, Project, Setup};

use crate::agent::{Abilities, Profile, TurnId};
use crate::attention::Attention;
use crate::background::Background;
use crate::backlog::{Backlog, Unfinished};
use crate::conversations::Conversations;
use crate::effect::{ConversationId, Effect};
use crate::event::{Event, Status};
use crate::input::Input;
use crate::language::{Language, Sentence};
use crate::memory::{History, Memory, Purpose};
use crate::narrator::Narrator;
use crate::outside::Inbound;
use crate::plan::Plan;
use crate::question::{Questions, Subject};
use crate::time::Time;
use crate::turn::Turn;

#[derive(Debug)]
pub struct Room {
    setup: Setup,
    language: Language,
    now: Time,
    out: Vec<Effect>,

    ear: hearing::Ear,
    attention: Attention,
    absence: Option<presence::Absence>,
    side_chat: Option<String>,
    narrator: Narrator,
    voicing: voices::Voicing,
    questions: Questions,
    route: routing::Route,
    gate: gate::Gatekeeper,
    declared: visits::Declared,
    conversations: Conversations,
    turn: Option<Turn>,
    /// Cancelled turns whose agents have not yet reported their end.
    winding_down: Vec<(TurnId, ConversationId)>,
    background: Background,
    backlog: Backlog,
    tree: changes::Tree,
    plan: Option<Plan>,
    team: team::Team,
    history: History,
    lookout: pushes::Lookout,
    search: research::Search,
    summaries: summaries::Summaries,
    recall: recall::Recall,

    turns: u64,
    questions_asked: u64,
    verbose: bool,
    input_ended: bool,
    told: Told,
}

/// What the host has been told, so that it hears only of changes.
#[derive(Debug, Default)]
struct Told {
    status: Option<Status>,
    expecting_answer: bool,
    owed_idle: bool,
    /// A command's result has yet to come from the host.
    awaits_host: bool,
    /// The project whose room is about to take this one's place.
    leaving: Option<String>,
    /// When the user was told that another stop ends the commands of earlier tasks.
    offered_to_stop: Option<Time>,
    exit: bool,
}

impl Room {
    pub fn new(setup: Setup, memory: Memory, now: Time) -> Self {
        let speaks = matches!(setup.front, Front::Attended { speaks: true, .. });
        let hears = matches!(setup.front, Front::Attended { hears: true, .. });
        let language = setup.language.unwrap_or_default();
        let mut backlog = Backlog {
            queue: memory.queue.into(),
            unfinished: memory.unfinished.map(|request| Unfinished { request, stopped: false }),
            ..Backlog::default()
        };
        backlog.hold();
        Self {
            language,
            now,
            out: Vec::new(),
            ear: hearing::Ear::default(),
            absence: None,
            side_chat: None,
            attention: Attention::new(&setup.wake_words, setup.doze_after.filter(|_| hears), now),
            narrator: Narrator::new(speaks, setup.first_id),
            voicing: voices::Voicing::default(),
            questions: Questions::default(),
            route: routing::Route::new(memory.sticky, &setup, &memory.history),
            conversations: Conversations::new(memory.sessions, setup.first_id),
            gate: gate::Gatekeeper::default(),
            declared: visits::Declared::default(),
            turn: None,
            winding_down: Vec::new(),
            background: Background::default(),
            backlog,
            tree: changes::Tree::default(),
            plan: memory.plan,
            team: team::Team::new(memory.team),
            recall: recall::Recall::new(&memory.history, language),
            history: memory.history,
            lookout: pushes::Lookout::default(),
            search: research::Search::default(),
            summaries: summaries::Summaries::default(),
            turns: memory.turns,
            questions_asked: memory.questions,
            verbose: setup.services.verbose,
            input_ended: false,
            told: Told::default(),
            setup,
        }
    }

    pub fn handle(&mut self, input: Input, now: Time) -> Vec<Effect> {
        self.now = now;
        let turns_before = self.turns;
        let by_user = matches!(input, Input::Words(_) | Input::Choose { .. } | Input::Stop);
        match input {
            Input::Start => self.start(),
            Input::Words(utterance) => self.hear(utterance),
            Input::SpeechStarted => self.ear.speaking = true,
            Input::SpeechDiscarded => self.ear.speaking = false,
            Input::Choose { question, option } => self.choose(&question, &option),
            Input::Stop => {
                self.told.owed_idle = true;
                self.stop();
            }
            Input::ToggleMute => self.set_muted(!self.ear.muted),
            Input::Audio { hears, speaks } => self.change_audio(hears, speaks),
            Input::Say(text) => self.read_out(&text),
            Input::Context(chat) => self.side_chat = Some(chat).filter(|chat| !chat.trim().is_empty()),
            Input::Talk => self.attention.await_words(now),
            Input::Playback { line, progress, at } => self.played(line, progress, at),
            Input::Agent { conversation, report } => self.report(conversation, report),
            Input::Voices(news) => self.voice_news(news),
            Input::Surroundings(surroundings) => {
                if surroundings.trusted {
                    self.trusted_elsewhere();
                }
                self.setup.surroundings = surroundings;
            }
            Input::NothingToTrust => self.setup.project.untrusted.clear(),
            Input::SwitchFailed(reason) => {
                self.told.owed_idle = true;
                self.complain(self.text(Sentence::SwitchFailed, &[]), &[&reason]);
            }
            Input::Dispatch(news) => {
                self.told.awaits_host = false;
                news.into_iter().for_each(|news| self.dispatch_news(news));
            }
            Input::Team { turn, news } => self.team_news(turn, news),
            Input::Outside(Inbound::Pushed(result)) => self.pushed(result),
            Input::Outside(Inbound::Found { id, hits, failures }) => self.found(id, hits, &failures),
            Input::Outside(Inbound::Summary { id, sentence }) => self.summary_came(id, sentence),
            Input::Tree(news) => self.tree_news(news),
            Input::Visit { id, visitor, visit } => self.visit(id, &visitor, visit),
            Input::VisitorLeft(id) => self.visitor_left(id),
            Input::Trouble(trouble) => self.trouble(trouble),
            Input::Slept => self.questions.open_mut().into_iter().for_each(|open| open.grow_stale()),
            Input::Tick => self.tick(),
            Input::EndOfInput => (self.input_ended, self.ear.speaking) = (true, false),
        }
        if let Some(project) = self.told.leaving.take() {
            self.out.push(Effect::SwitchProject(project));
            return std::mem::take(&mut self.out);
        }
        self.settle();
        self.look_out(by_user);
        if self.turns > turns_before {
            // The words that began a turn belong to it, though they were heard before it had an id.
            for effect in &mut self.out {
                if let Effect::Emit { turn, event: Event::Heard { .. } } = effect {
                    *turn = Some(TurnId(self.turns));
                }
            }
        }
        std::mem::take(&mut self.out)
    }

    /// What must be stored before the effects of the last input are carried out.
    pub fn memory(&self) -> Memory {
        let at_the_gate = self.gate.pending.as_ref().map(|pending| pending.request.clone());
        let running = at_the_gate.or_else(|| self.turn.as_ref().map(Turn::remainder));
        let awaiting_fallback = self.questions.iter().filter_map(|question| match &question.subject {
            Subject::Fallback { request, .. } => Some(request.clone()),
            _ => None,
        });
        let set_aside = self.backlog.unfinished.iter().filter(|work| !work.stopped).map(|work| work.request.clone());
        Memory {
            turns: self.turns,
            questions: self.questions_asked,
            sticky: self.route.sticky.clone(),
            unfinished: running
                .into_iter()
                .chain(awaiting_fallback)
                .chain(set_aside)
                .find(|work| !matches!(work.purpose, Purpose::Discuss | Purpose::Draft)),
            queue: self.backlog.queue.iter().map(crate::backlog::as_stored).collect(),
            plan: self.plan.clone(),
            team: self.team.run.clone(),
            history: self.history.clone(),
            sessions: self.conversations.sessions().clone(),
        }
    }

    /// Takes over what holds for the whole run from the room that the user has left.
    pub fn inherit(&mut self, left: Self) {
        self.gate = left.gate.for_another_room();
        self.verbose = left.verbose;
        self.summaries.declined = left.summaries.declined;
    }

    /// The request that an agent is working on.
    pub fn running(&self) -> Option<String> {
        self.turn.as_ref().map(|turn| turn.request.brief())
    }

    fn is_unattended(&self) -> bool {
        self.input_ended || self.setup.front == Front::Headless
    }

    fn profile(&self, agent: &str) -> Option<&Profile> {
        self.setup.surroundings.agents.iter().find(|profile| profile.name == agent)
    }

    fn label(&self, agent: &str) -> String {
        self.profile(agent).map_or(agent, |profile| profile.label_in(self.language)).to_owned()
    }

    fn is_installed(&self, agent: &str) -> bool {
        self.profile(agent).is_some_and(|profile| profile.installed)
    }

    fn abilities(&self, agent: &str) -> Abilities {
        let reported = self.conversations.get(agent).and_then(|conversation| conversation.abilities);
        reported.or_else(|| self.profile(agent).map(|profile| profile.abilities)).unwrap_or_default()
    }

    fn turn_id(&self) -> Option<TurnId> {
        self.turn.as_ref().map(|turn| turn.id)
    }

    fn emit(&mut self, event: Event) {
        self.absence.iter_mut().for_each(|absence| absence.note(&event));
        self.out.push(Effect::Emit { turn: self.turn_id(), event });
    }
}
