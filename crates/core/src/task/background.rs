//! Work that outlives its turn: commands that run on, and what agents say or want to do when those end.
//!
//! All of it goes by its origin, which is the turn that set it off.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use super::Task;
use super::turn::Turn;
use crate::agent::{Access, BackgroundCommand, Order, Prompt, TurnId};
use crate::context::Context;
use crate::effect::ConversationId;
use crate::language::{Language, Sentence};
use crate::memory::{Exchange, Purpose, Request, clip};
use crate::output::{Direction, Manner, Output};
use crate::outside::fit_to_send;
use crate::permission::Rule;
use crate::speakable::sentences;
use crate::time::Time;

/// How many ended requests are remembered, in case an agent comes back to one.
const REQUESTS_KEPT: usize = 32;
/// An agent that says more than this before there is a quiet moment is read out from its latest.
const REMARKS_KEPT: usize = 4;
const NAME_BYTES: usize = 160;
/// Commands named aloud at once.
const COMMANDS_NAMED: usize = 3;
/// How soon a stop must follow the offer, to count as the second.
const SECOND_STOP: Duration = Duration::from_secs(30);

#[derive(Debug, Default)]
pub(super) struct Background {
    /// The latest first.
    past: VecDeque<PastRequest>,
    /// The conversations whose agents wait for a turn, each with the origin of its work.
    woken: VecDeque<(ConversationId, TurnId)>,
    unspoken: VecDeque<Remark>,
    /// When the user was told that another stop ends the commands of earlier requests.
    offered_to_stop: Option<Time>,
}

#[derive(Debug)]
pub(super) struct PastRequest {
    pub origin: TurnId,
    pub request: Request,
    /// What "yes, for this task" allowed.
    pub granted: Vec<Rule>,
}

#[derive(Debug)]
struct Remark {
    agent: String,
    origin: TurnId,
    text: String,
}

impl Background {
    pub fn turn_ended(&mut self, ended: PastRequest) {
        match self.past.iter_mut().find(|known| known.origin == ended.origin) {
            Some(known) => *known = ended,
            None => self.past.push_front(ended),
        }
        self.past.truncate(REQUESTS_KEPT);
    }

    pub fn wake(&mut self, conversation: ConversationId, origin: TurnId) {
        self.forget_woken(|woken, _| woken == conversation);
        self.woken.push_back((conversation, origin));
    }

    pub fn forget_woken(&mut self, is_meant: impl Fn(ConversationId, TurnId) -> bool) {
        self.woken.retain(|(conversation, origin)| !is_meant(*conversation, *origin));
    }

    pub fn forget_offer_to_stop(&mut self) {
        self.offered_to_stop = None;
    }

    pub fn name_request(&self, cx: &mut Context, origin: TurnId) {
        if let Some(past) = self.past(origin) {
            cx.tell(Sentence::AboutEarlier, &[("request", &past.request.brief())]);
        }
    }

    fn past(&self, origin: TurnId) -> Option<&PastRequest> {
        self.past.iter().find(|past| past.origin == origin)
    }

    fn latest_origin(&self) -> Option<TurnId> {
        self.past.front().map(|past| past.origin)
    }

    fn request_of(&self, cx: &mut Context, origin: TurnId) -> Request {
        match self.past(origin) {
            Some(past) => past.request.clone(),
            None => Request::work(cx.ids.request(), cx.text(Sentence::BackgroundTask, &[])),
        }
    }
}

impl Task {
    /// Each conversation that still has something in hand, with the origin of that.
    pub(super) fn left_running(&self) -> impl Iterator<Item = (ConversationId, TurnId)> {
        self.conversations
            .commands()
            .map(|(id, command)| (id, command.origin))
            .chain(self.background.woken.iter().copied())
    }

    pub fn has_left_work_running(&self) -> bool {
        self.left_running().next().is_some()
    }

    /// It is stored, shown and pushed at once. Speaking it can wait.
    pub(super) fn remark_came(&mut self, cx: &mut Context, agent: String, origin: TurnId, text: String) {
        cx.output(Output::Remark { agent: agent.clone(), text: text.clone() });
        let Request { id, text: request, .. } = self.background.request_of(cx, origin);
        self.record(id, Exchange { agent: agent.clone(), request, answer: text.clone(), files: Vec::new() });
        let unspoken = &mut self.background.unspoken;
        unspoken.push_back(Remark { agent, origin, text });
        unspoken.drain(..unspoken.len().saturating_sub(REMARKS_KEPT));
    }

    /// Whether there was one.
    pub fn say_remark(&mut self, cx: &mut Context) -> bool {
        let Some(Remark { agent, origin, text }) = self.background.unspoken.pop_front() else { return false };
        if self.is_earlier(origin) {
            self.background.name_request(cx, origin);
        }
        self.recall.read(&text);
        let sentences = sentences(&text, cx.language);
        cx.output(Output::Narrate { agent: Some((agent.clone(), cx.label(&agent))), sentences, is_aside: true });
        cx.direct(Direction::EndPassage);
        true
    }

    /// Gives a turn to the first agent that waits for one, or to that of this conversation. Returns whether one did.
    pub(super) fn continue_woken(&mut self, cx: &mut Context, only: Option<ConversationId>) -> bool {
        let woken = &mut self.background.woken;
        let place = woken.iter().position(|(conversation, _)| only.is_none_or(|only| only == *conversation));
        let Some((conversation, origin)) = place.and_then(|place| woken.remove(place)) else { return false };
        let Some(agent) = self.conversations.get(conversation).map(|running| running.agent.clone()) else {
            return false;
        };
        let past = self.background.request_of(cx, origin);
        let (id, request) =
            (cx.ids.turn(), Request { agent: Some(agent.clone()), begun: true, purpose: Purpose::Work, ..past });
        let mut turn = Turn::new(cx, id, request, agent, conversation);
        (turn.origin, turn.is_unnamed, turn.is_chat, turn.cue_due) = (origin, self.is_earlier(origin), false, None);
        turn.granted = self.background.past(origin).map(|past| past.granted.clone()).unwrap_or_default();
        self.stage.begin_turn(turn);
        self.announce_turn(cx);
        let (text, recap, model, effort) = Default::default();
        let prompt = Prompt {
            turn: id,
            text,
            recap,
            access: Access::Ask,
            model,
            effort,
            continues: Some(origin),
            ..Prompt::default()
        };
        cx.send(conversation, Order::Prompt(prompt));
        true
    }

    fn is_earlier(&self, origin: TurnId) -> bool {
        self.stage.turn().map(|turn| turn.origin).or(self.background.latest_origin()) != Some(origin)
    }

    /// A stop between turns ends what the latest request left running. That of earlier ones, such as this morning's
    /// dev server, is only named, and ends at a second stop.
    pub fn stop_background(&mut self, cx: &mut Context, was_speaking: bool) {
        let is_second = self.background.offered_to_stop.take().is_some_and(|at| cx.now < at + SECOND_STOP);
        let latest = self.background.latest_origin();
        let is_meant = |origin| is_second || Some(origin) == latest;
        if self.left_running().any(|(_, origin)| is_meant(origin)) {
            cx.reply(Sentence::Stopped, &[]);
            return self.end_background(cx, is_meant);
        }
        match self.background_status(cx) {
            _ if was_speaking => {}
            Some(running) => {
                cx.say(format!("{running} {}", cx.text(Sentence::StopAgain, &[])), Manner::Reply);
                self.background.offered_to_stop = Some(cx.now);
            }
            None => cx.reply(Sentence::NothingRunning, &[]),
        }
    }

    /// Ends what these turns have left running, and says so.
    pub(super) fn end_background(&mut self, cx: &mut Context, is_meant: impl Fn(TurnId) -> bool) {
        for (conversation, origin) in BTreeSet::from_iter(self.left_running().filter(|(_, origin)| is_meant(*origin))) {
            cx.send(conversation, Order::EndBackground { origin });
        }
        self.background.forget_woken(|_, origin| is_meant(origin));
        say_ended(cx, &self.conversations.take_commands(is_meant));
    }

    pub(super) fn background_status(&self, cx: &Context) -> Option<String> {
        let commands = named(self.conversations.commands().map(|(_, command)| command), cx.language)?;
        Some(cx.text(Sentence::InBackground, &[("commands", &commands)]))
    }
}

/// A command, or a name that an agent chose, as one short line that every front end may show.
pub(super) fn fit_to_list(name: &str) -> String {
    clip(&fit_to_send(name).split_whitespace().collect::<Vec<_>>().join(" "), NAME_BYTES)
}

pub(super) fn say_ended(cx: &mut Context, ended: &[BackgroundCommand]) {
    if let Some(commands) = named(ended.iter(), cx.language) {
        cx.tell(Sentence::BackgroundEnded, &[("commands", &commands)]);
    }
}

fn named<'a>(commands: impl Iterator<Item = &'a BackgroundCommand>, language: Language) -> Option<String> {
    let name = |it: &BackgroundCommand| match &it.command {
        Some(command) => crate::permission::brief(command, language),
        None => Sentence::ScheduledCheck.plain(language),
    };
    let names: Vec<_> = commands.take(COMMANDS_NAMED).map(name).collect();
    (!names.is_empty()).then(|| names.join(", "))
}
