//! One conversation. A room routes each input to the part that owns it, and each part's output to the floor or the host.

mod commands;
mod owners;
mod presses;
mod progress;
mod reader;
mod tasks;
mod timers;
mod words;

pub use crate::floor::SPEEDS;
pub use crate::setup::{Front, Opening, Project, Setup, Workspace};

use self::owners::Owners;
use crate::agent::TurnId;
use crate::context::Context;
use crate::effect::Effect;
use crate::event::Event;
use crate::floor::Floor;
use crate::input::{DispatchNews, Input, Trouble};
use crate::language::Sentence;
use crate::lookup::Finding;
use crate::memory::{Memory, Request, TaskId};
use crate::output::Direction;
use crate::outside::Inbound;
use crate::pushes::Pusher;
use crate::question::Owner;
use crate::route_commands;
use crate::side::TaskCommand;
use crate::task::Task;
use crate::time::Time;

#[derive(Debug)]
pub struct Room {
    cx: Context,
    floor: Floor,
    owners: Owners,
    pusher: Pusher,
    told: progress::Told,
    opening: Opening,
    /// Talking over an answer also cancels the agent.
    interruption_cancels: bool,
    /// The input in hand is the user's own.
    by_user: bool,
    /// The task that the command in hand is for, in place of the focus.
    addressee: Option<TaskId>,
    /// "Quick question" or "meanwhile" with nothing after it, and when it was said.
    lead_in: Option<(TaskCommand, Time)>,
    /// The last side question that got no answer, and what asks it again.
    unanswered: Option<(TaskId, TaskCommand)>,
    /// The task that the user's last words asked after, and when.
    asked_after: Option<(TaskId, Time)>,
}

impl Room {
    pub fn new(setup: Setup, memory: Memory, now: Time) -> Self {
        let last = memory.main().history.exchanges.last();
        let mut floor = Floor::new(&setup, last, now);
        let latest = memory.main().unfinished.first().map(|request| &request.text).or(last.map(|last| &last.request));
        floor.follow_language(latest.map_or("", String::as_str));
        let (workspace, opening, interruption_cancels) =
            (setup.workspace.clone(), setup.opening, setup.interruption_cancels);
        let mut cx = Context::new(setup, memory.counters, now);
        for (agent, model) in memory.pins {
            cx.dispatch.pin(&agent, Some(model));
        }
        let tasks = memory.tasks.into_iter().map(|(id, memory)| (id, Task::new(&cx, id, workspace.clone(), memory)));
        let (owners, pusher) = (Owners::new(tasks.collect()), Pusher::new(&workspace.directory));
        Self {
            cx,
            floor,
            owners,
            pusher,
            told: progress::Told::default(),
            opening,
            interruption_cancels,
            by_user: false,
            addressee: None,
            lead_in: None,
            unanswered: None,
            asked_after: None,
        }
    }

    pub fn handle(&mut self, input: Input, now: Time) -> Vec<Effect> {
        self.cx.now = now;
        self.floor.set_time(now);
        let turns_before = self.cx.ids.counters().turns;
        let by_user = matches!(input, Input::Words(_) | Input::Command(_));
        self.by_user = by_user;
        if by_user {
            // Time has passed since the last input.
            self.set_task_scene();
        }
        self.route(input);
        self.cx.files.clear();
        if let Some(project) = self.told.leaving.take() {
            self.floor.effect(Effect::SwitchProject(project));
            return self.floor.take_effects();
        }
        self.advance(by_user);
        self.set_task_scene();

        let (mut effects, turns) = (self.floor.take_effects(), self.cx.ids.counters().turns);
        for effect in &mut effects {
            // The words that began a turn belong to it, though they were heard before it had an id.
            if let Effect::Emit { turn, event: Event::Heard { .. }, .. } = effect
                && turns > turns_before
            {
                *turn = Some(TurnId(turns));
            }
        }
        effects
    }

    /// What must be stored before the effects of the last input are carried out.
    pub fn memory(&self) -> Memory {
        let tasks =
            self.owners.tasks.values().filter(|task| !task.is_question()).map(|task| (task.id(), task.memory()));
        Memory { counters: self.cx.ids.counters(), tasks: tasks.collect(), pins: self.cx.dispatch.pins().clone() }
    }

    /// Takes over what holds for the whole run from the room that the user has left.
    pub fn inherit(&mut self, left: Self) {
        self.cx.dispatch.inherit(left.cx.dispatch);
        self.cx.services.verbose = left.cx.services.verbose;
        self.cx.declines_summaries = left.cx.declines_summaries;
        for (id, dropped) in left.owners.tasks {
            self.with_task(id, |task, cx| task.take_over_tree(cx, dropped));
        }
    }

    /// The request that an agent is working on, in brief.
    pub fn running(&self) -> Option<String> {
        self.focus().running().map(Request::brief)
    }

    /// Whether closing the room would cut something short.
    pub fn has_work(&self) -> bool {
        self.owners.tasks.values().any(|task| task.is_busy() || task.has_left_work_running())
    }

    /// The task that gets words which name no other.
    pub fn focused(&self) -> TaskId {
        self.floor.focus()
    }

    pub fn is_trusted(&self) -> bool {
        self.cx.surroundings.trusted
    }

    /// Whether files keep agents from starting, and the question about them is closed.
    pub fn has_refused_trust(&self) -> bool {
        self.focus().has_refused_trust()
    }

    fn route(&mut self, input: Input) {
        match input {
            Input::Start => self.start(),
            Input::Words(utterance) => self.hear(utterance),
            Input::Command(command) => self.command_from_outside(command),
            Input::SpeechStarted => self.floor.set_user_speaking(true),
            Input::SpeechDiscarded => self.floor.set_user_speaking(false),
            Input::Typing => self.floor.note_typing(),
            Input::LikelyLanguage(language) if self.focus().is_blank() => self.floor.expect_language(language),
            Input::LikelyLanguage(_) => {}
            Input::ToggleMute => self.floor.toggle_mute(),
            Input::Talk => self.floor.direct(Owner::Room, Direction::AwaitWords),
            Input::Audio { hears, speaks } => {
                let last = self.owners.tasks[&self.floor.focus()].history().exchanges.last();
                self.floor.change_audio(hears, speaks, last.map(|last| (last, self.cx.label(&last.agent))));
            }
            Input::Returned { missed, hears, speaks } => {
                let last = self.owners.tasks[&self.floor.focus()].history().exchanges.last();
                self.floor.welcome_back(missed, hears, speaks, last.map(|last| (last, self.cx.label(&last.agent))));
            }
            Input::Playback { line, progress, at } => self.floor.played(line, progress, at),
            Input::Say(text) => _ = self.floor.read_out(Owner::Room, &text),
            Input::Slept => self.floor.slept(),
            Input::EndOfInput => self.floor.end_input(),
            Input::Tick => self.tick(),
            Input::Context(chat) => self.with_focus(|task, _| task.set_side_chat(chat)),
            Input::Agent { conversation, report } => {
                self.with_task_that(|task| task.has(conversation), |task, cx| task.report(cx, conversation, report));
            }
            Input::Team { turn, news } => {
                self.with_task_that(|task| task.turn_id() == Some(turn), |task, cx| task.team_news(cx, news));
            }
            Input::Tree { task, news } => _ = self.with_task(task, |task, cx| task.tree_news(cx, news)),
            Input::Worktree { task, news } => self.worktree_news(task, news),
            Input::Found(Finding::Spending(spending)) => {
                self.told.awaits_host = false;
                self.act(|_, cx| crate::lookup::say_spending(cx, spending));
            }
            Input::Found(Finding::Screenshot(request, found)) => {
                self.with_task_that(|task| task.awaits_screenshot(request), |task, cx| task.attach(cx, request, found));
            }
            Input::Dispatch { task, news } => self.dispatch_news(task, news),
            Input::Outside(Inbound::Pushed(result)) => {
                self.pusher.pushed(&mut self.cx, result);
                self.relay(Owner::Room);
            }
            Input::Outside(Inbound::Found { id, hits, failures }) => {
                self.with_task_that(|task| task.awaits_search(id), |task, cx| task.found(cx, hits, &failures));
            }
            Input::Outside(Inbound::Summary { id, sentence }) => {
                self.with_task_that(|task| task.awaits_summary(id), |task, cx| task.summary_came(cx, sentence));
            }
            Input::Surroundings(surroundings) => {
                if surroundings.trusted {
                    self.with_each_task(Task::trusted_elsewhere);
                }
                self.cx.surroundings = surroundings;
            }
            Input::NothingToTrust => self.with_focus(|task, _| task.forget_untrusted()),
            Input::SwitchFailed(reason) => {
                self.told.owes_idle = true;
                self.act(|_, cx| cx.complain(cx.text(Sentence::SwitchFailed, &[]), &[&reason]));
            }
            Input::Voices(news) => self.act(|owners, cx| owners.voices.news(cx, news)),
            Input::Recognizer(news) => self.act(|owners, cx| owners.recognizer.news(cx, news)),
            Input::Visit { id, visitor, visit } => self.visit(id, &visitor, visit),
            Input::VisitorLeft(id) => {
                self.act(|owners, cx| owners.visitors.withdraw(cx, |visit| visit == id));
                self.with_each_task(|task, cx| task.visitor_left(cx, id));
            }
            Input::Trouble(trouble) => {
                match trouble {
                    Trouble::TooLong(_) => self.told.owes_idle = true,
                    Trouble::SpokeTooLong { minutes } => self.floor.note_cut(minutes),
                    _ => {}
                }
                self.act(|_, cx| crate::notices::say_trouble(cx, trouble));
            }
        }
    }

    fn start(&mut self) {
        // The grammar builds its tables on first use, which should not be the user's first request.
        self.cx.command_in("hello");
        self.cx.alarm_in("hello");
        let opening = self.opening;
        self.told.owes_idle |= opening.switched;
        self.act(|_, cx| crate::notices::greet(cx, opening));
        if !self.cx.is_headless() {
            self.reopen_tasks();
            self.with_each_task(Task::start);
        }
    }

    fn dispatch_news(&mut self, task: Option<TaskId>, news: Vec<DispatchNews>) {
        self.told.awaits_host &= task.is_some();
        for news in news {
            match (news, task) {
                (DispatchNews::Roster(roster), _) => self.cx.dispatch.set_roster(roster),
                (DispatchNews::Table(table), _) => self.cx.dispatch.set_table(*table),
                (DispatchNews::Problems(lines), _) => {
                    self.floor.emit(Owner::Room, Event::Note { text: lines.join("\n") })
                }
                (reply, Some(task)) => _ = self.with_task(task, |task, cx| task.dispatch_reply(cx, reply)),
                (DispatchNews::Ranked(ranking), None) => self.act(|_, cx| route_commands::say_who_fits(cx, &ranking)),
                (DispatchNews::Written(result), None) => self.act(|_, cx| route_commands::say_written(cx, &result)),
                (DispatchNews::Reread | DispatchNews::Saved(_), None) => {}
            }
        }
    }
}
