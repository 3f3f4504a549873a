//! Speaks, continues and stops the work that agents leave running when their turns end.

use std::collections::BTreeSet;
use std::time::Duration;

use super::Room;
use crate::agent::{Access, BackgroundCommand, Order, Prompt, TurnId};
use crate::background::Remark;
use crate::effect::Effect;
use crate::event::Event;
use crate::language::Sentence;
use crate::memory::{Exchange, Purpose, Request};
use crate::permission::brief;
use crate::speakable::sentences;
use crate::turn::Turn;

/// Commands named aloud at once.
const COMMANDS_NAMED: usize = 3;
/// How soon a stop must follow the offer, to count as the second.
const SECOND_STOP: Duration = Duration::from_secs(30);

impl Room {
    /// It is stored, shown and pushed at once. Speaking it can wait.
    pub(super) fn remark_came(&mut self, agent: String, task: TurnId, text: String) {
        let event = Event::Answer { agent: agent.clone(), text: text.clone() };
        self.absence.iter_mut().for_each(|absence| absence.note(&event));
        self.out.push(Effect::Emit { turn: None, event });
        self.push_answer(&agent, &text);
        let request = self.request_of(task).text;
        self.history.record(Exchange { agent: agent.clone(), request, answer: text.clone(), files: Vec::new() });
        self.background.add_remark(Remark { agent, task, text });
    }

    /// Lets waiting agents go on, and reads their remarks, as far as the moment allows.
    pub(super) fn attend_to_background(&mut self) {
        if self.ear.speaking || !self.questions.is_empty() {
            return;
        }
        // A remark must not land between two sentences of an answer that is still being written.
        while self.narrator.is_quiet()
            && !self.narrator.in_passage()
            && let Some(Remark { agent, task, text }) = self.background.next_remark()
        {
            if self.is_earlier(task) {
                self.name_task(task);
            }
            self.recall.read(&text);
            self.narrate_for(None, &agent, sentences(&text, self.language));
            self.narrator.end_passage();
            self.speak(false);
        }
        if self.can_begin()
            && self.plan.is_none()
            && let Some((agent, task)) = self.background.take_woken(|_| true)
        {
            self.continue_task(agent, task);
        }
    }

    /// An agent that is in the middle of an earlier task finishes that first, or the two would become one turn.
    /// Returns the request if it need not wait.
    pub(super) fn let_agent_finish(&mut self, request: Request) -> Option<Request> {
        let agent = self.agent_for(&request);
        let Some((agent, task)) = self.background.take_woken(|woken| woken == agent) else { return Some(request) };
        self.backlog.queue.push_front(request);
        self.backlog.held = false;
        self.continue_task(agent, task);
        None
    }

    fn continue_task(&mut self, agent: String, task: TurnId) {
        let Some(conversation) = self.conversations.get(&agent).map(|running| running.id) else { return };
        self.turns += 1;
        let id = TurnId(self.turns);
        let (text, recap, model, effort) = Default::default();
        let prompt = Prompt { turn: id, text, recap, access: Access::Ask, model, effort, continues: Some(task) };
        self.out.push(Effect::Send { conversation, order: Order::Prompt(prompt) });
        let unnamed_task = Some(task).filter(|task| self.is_earlier(*task));
        self.narrator.end_passage();
        self.told.owed_idle = true;
        let request =
            Request { agent: Some(agent.clone()), begun: true, purpose: Purpose::Work, ..self.request_of(task) };
        let turn = self.turn.insert(Turn::new(id, request, agent, conversation, self.language, self.now));
        (turn.task, turn.unnamed_task, turn.is_chat, turn.cue_due) = (task, unnamed_task, false, None);
        turn.granted = self.background.task(task).map(|past| past.granted.clone()).unwrap_or_default();
    }

    fn request_of(&self, task: TurnId) -> Request {
        let unknown = || Request::work(self.text(Sentence::BackgroundTask, &[]));
        self.background.task(task).map_or_else(unknown, |past| past.request.clone())
    }

    fn is_earlier(&self, task: TurnId) -> bool {
        self.running_task().or(self.background.latest_task()) != Some(task)
    }

    pub(super) fn name_task(&mut self, task: TurnId) {
        if let Some(past) = self.background.task(task) {
            self.tell(Sentence::AboutEarlier, &[("request", &past.request.brief())]);
        }
    }

    /// A stop between turns ends what the latest task left running. That of earlier tasks, such as this morning's dev
    /// server, is only named, and ends at a second stop. False if there was nothing to end or to say.
    pub(super) fn stop_background(&mut self, was_speaking: bool) -> bool {
        let is_second = self.told.offered_to_stop.take().is_some_and(|at| self.now < at + SECOND_STOP);
        let latest = self.background.latest_task();
        let is_meant = |task| is_second || Some(task) == latest;
        if self.background.unfinished().any(|(_, task)| is_meant(task)) {
            self.reply(Sentence::Stopped, &[]);
            self.end_background(is_meant);
            return true;
        }
        let Some(running) = self.background_status().filter(|_| !was_speaking) else { return false };
        self.reply_text(format!("{running} {}", self.text(Sentence::StopAgain, &[])));
        self.told.offered_to_stop = Some(self.now);
        true
    }

    /// Ends what these tasks have left running, and says so.
    pub(super) fn end_background(&mut self, is_meant: impl Fn(TurnId) -> bool) {
        let meant: BTreeSet<_> = self.background.unfinished().filter(|(_, task)| is_meant(*task)).collect();
        for (agent, task) in meant {
            let order = Order::EndBackground { task };
            self.out.extend(self.conversations.get(agent).map(|it| Effect::Send { conversation: it.id, order }));
        }
        let ended = self.background.forget(|_, task| is_meant(task));
        self.say_ended(&ended);
    }

    pub(super) fn say_ended(&mut self, ended: &[BackgroundCommand]) {
        if let Some(commands) = self.named(ended.iter()) {
            self.tell(Sentence::BackgroundEnded, &[("commands", &commands)]);
        }
    }

    pub(super) fn background_status(&self) -> Option<String> {
        let commands = self.named(self.background.commands().map(|(_, command)| command))?;
        Some(self.text(Sentence::InBackground, &[("commands", &commands)]))
    }

    fn named<'a>(&self, commands: impl Iterator<Item = &'a BackgroundCommand>) -> Option<String> {
        let name = |it: &BackgroundCommand| match &it.command {
            Some(command) => brief(command, self.language),
            None => self.text(Sentence::ScheduledCheck, &[]),
        };
        let names: Vec<_> = commands.take(COMMANDS_NAMED).map(name).collect();
        (!names.is_empty()).then(|| names.join(", "))
    }
}
