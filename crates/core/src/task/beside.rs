//! What sets a side task or a side question apart from the main task, and how a task without the focus reports.

use super::Task;
use super::handoff;
use super::landing::Errand;
use super::stage::Stage;
use super::turn::Turn;
use crate::context::Context;
use crate::language::Sentence;
use crate::memory::{Request, TaskId, TaskMemory, clip};
use crate::output::{Direction, Output};
use crate::secrets::redact;
use crate::side::{SideMemory, TaskAction, TaskCommand, TaskState, WorktreeOrder, called};
use crate::speakable::sentences;

const RESULT_BYTES: usize = 200;
const BACKGROUND_BYTES: usize = 1_500;

#[derive(Debug)]
pub(super) enum Role {
    Main,
    /// Its `state` is the one that was last put on record.
    Side(SideMemory),
    /// It is read-only, is not stored, and ends with its answer.
    Question {
        /// The task whose work it judges, with its name.
        verifies: Option<(TaskId, String)>,
    },
}

impl Role {
    fn is_question(&self) -> bool {
        matches!(self, Self::Question { .. })
    }
}

/// What a task that is over leaves to the others.
#[derive(Debug, Default)]
pub(crate) struct Handover {
    /// For that task's agent, with its next request.
    pub aside: Option<(TaskId, String)>,
    /// For the main task, since they could not be run beside it.
    pub requests: Vec<Request>,
    /// What asks a side question again, if it has failed.
    pub retry: Option<TaskCommand>,
}

impl Task {
    /// A side task that begins with this one's agent. Its requests wait for its worktree.
    pub fn fork(&self, cx: &mut Context, side: SideMemory, knows_conversation: bool) -> Self {
        let mut task = self.sibling(cx, Role::Side(side));
        task.rest = TaskState::Starting;
        task.workspace.untrusted.clear();
        task.briefing.extend(knows_conversation.then(|| self.story(cx)).filter(|story| !story.is_empty()));
        task
    }

    /// A side question that reads this task's tree.
    pub fn fork_question(&self, cx: &mut Context, verifies: bool) -> Self {
        let verifies = self.name().filter(|_| verifies).map(|name| (self.id, name.to_owned()));
        // A verifier judges the work, and not what its author says of it.
        let story = verifies.is_none().then(|| self.story(cx)).filter(|story| !story.is_empty());
        let mut task = self.sibling(cx, Role::Question { verifies });
        task.briefing.extend(story);
        task.briefing.add(cx.text(Sentence::AsideSideQuestion, &[]));
        task
    }

    fn sibling(&self, cx: &mut Context, role: Role) -> Self {
        let memory = TaskMemory { sticky: self.placement.sticky.clone(), ..TaskMemory::default() };
        let id = cx.ids.task();
        let mut task = Self { role, ..Self::new(cx, id, self.workspace.clone(), memory) };
        task.recall.warned.clone_from(&self.recall.warned);
        task
    }

    /// The conversation so far and the work in hand, for an agent that has no part in them.
    fn story(&self, cx: &Context) -> String {
        let share = |text: &str| clip(&redact(text), BACKGROUND_BYTES);
        let under_way = self.stage.turn().map(|Turn { request, reply, .. }| {
            cx.text(Sentence::AsideUnderWay, &[("request", &share(&request.text)), ("reply", &share(reply))])
        });
        let recap = handoff::recap(&self.history, cx.language, |agent| cx.label(agent));
        under_way.into_iter().chain(recap).collect::<Vec<_>>().join("\n\n")
    }

    /// Asks the host for its tree, which for a side question is that of `parent`.
    pub fn open_workspace(&mut self, cx: &mut Context, parent: TaskId) {
        let order = match &self.role {
            Role::Main => return,
            Role::Question { .. } => return cx.output(Output::Worktree(WorktreeOrder::Share { with: parent })),
            Role::Side(SideMemory { worktree: Some(worktree), .. }) => WorktreeOrder::Reopen(worktree.clone()),
            Role::Side(side) => WorktreeOrder::Create { name: side.name.clone() },
        };
        self.begin_errand(cx, Errand::Opening(None), order);
    }

    pub fn id(&self) -> TaskId {
        self.id
    }

    pub fn side(&self) -> Option<&SideMemory> {
        if let Role::Side(side) = &self.role { Some(side) } else { None }
    }

    pub fn name(&self) -> Option<&str> {
        self.side().map(|side| side.name.as_str())
    }

    pub fn is_question(&self) -> bool {
        self.role.is_question()
    }

    /// A sentence whose `task` slot is this task.
    pub(super) fn of_task(&self, cx: &Context, sentence: Sentence, slots: &[(&str, &str)]) -> String {
        cx.text(sentence, &[&[("task", called(self.name(), cx.language).as_str())], slots].concat())
    }

    pub fn state(&self) -> TaskState {
        match &self.stage {
            _ if self.rest.is_gone() => self.rest,
            _ if self.questions.any(|_| true) => TaskState::Waiting,
            Stage::Worktree(errand) => errand.state().unwrap_or(self.rest),
            stage if stage.is_at_work() || (self.backlog.is_due() && !self.is_lost) => TaskState::Working,
            _ => self.rest,
        }
    }

    /// Puts a side task's change of state on record, from when it has a worktree.
    pub fn report_state(&mut self, cx: &mut Context) {
        let state = self.state();
        if let Role::Side(side) = &mut self.role
            && std::mem::replace(&mut side.state, state) != state
            && side.worktree.is_some()
            && !matches!(self.stage, Stage::Worktree(Errand::Opening(_)))
        {
            cx.emit(crate::event::Event::Task(side.summary(self.id)));
        }
    }

    /// Work has ended well. Without the focus, none of its answer has been read out.
    pub(super) fn report_result(&mut self, cx: &mut Context, answer: &str, has_failing_checks: bool) {
        if cx.floor.has_focus {
            return;
        }
        let mut said = sentences(&crate::plan::without_blocks(answer), cx.language);
        if let Role::Question { verifies } = &self.role {
            if said.is_empty() {
                said.push(cx.text(Sentence::AnswerOnScreen, &[]));
            }
            if let Some((task, name)) = verifies {
                let words = clip(answer, BACKGROUND_BYTES);
                self.handover.aside = Some((*task, cx.text(Sentence::AsideVerified, &[("words", &words)])));
                said[0] = cx.text(Sentence::OfTask, &[("task", &called(Some(name), cx.language)), ("words", &said[0])]);
            }
            return cx.output(Output::AnswerAside(said));
        }
        // A yes to a question that is read out here would go to the focus.
        let asks = said.iter().take(1).chain(said.last()).any(|sentence| sentence.ends_with(['?', '？']));
        let result = match said.first() {
            _ if has_failing_checks => self.of_task(cx, Sentence::TaskDoneFailing, &[]),
            _ if asks => self.of_task(cx, Sentence::TaskHasQuestion, &[]),
            Some(first) => self.of_task(cx, Sentence::TaskDone, &[("words", &clip(first, RESULT_BYTES))]),
            None => self.of_task(cx, Sentence::TaskDoneSilently, &[]),
        };
        cx.output(Output::Announce(result));
        if let Some(name) = self.name().filter(|_| self.history.exchanges.is_empty()) {
            cx.note(Sentence::HowToLand, &[("name", name)]);
        }
    }

    /// Words that name this task are about its work in hand, if it has any.
    pub fn tell(&mut self, cx: &mut Context, words: &str) {
        if self.stage.turn().is_some() || self.stage.pending().is_some() {
            return self.correct_work(cx, words);
        }
        self.submit_words(cx, words.to_owned());
        if !cx.floor.has_focus && self.stage.is_at_work() && self.queued().next().is_none() {
            cx.reply(Sentence::PassedOn, &[]);
        }
    }

    pub fn stay_with(&mut self, agent: Option<String>) {
        self.placement.sticky = agent.or(self.placement.sticky.take());
    }

    /// A request in sayso's own words, which goes to the task's agent with no question about its route.
    pub fn begin_unprompted(&mut self, cx: &mut Context, text: String) {
        let request = Request { agent: Some(self.current_agent(cx)), ..Request::work(cx.ids.request(), text) };
        self.own_request = Some(request.id);
        self.begin_first(cx, request);
    }

    /// "How's the docs task?"
    pub fn say_standing(&self, cx: &mut Context) {
        if self.stage.turn().is_some() {
            return self.say_status(cx);
        }
        let state = self.state();
        let last = self.history.exchanges.last().filter(|_| state == TaskState::Done);
        let gist = last.and_then(|last| sentences(&crate::plan::without_blocks(&last.answer), cx.language).pop());
        let parts = [cx.text(Sentence::TaskIs, &[("state", &state.label(cx.language))])].into_iter();
        let gist = gist.filter(|gist| !gist.ends_with(['?', '？'])).map(|gist| clip(&gist, RESULT_BYTES));
        let parts = parts.chain(gist).chain(self.background_status(cx)).chain(self.backlog.count_aloud(cx.language));
        cx.inform(parts.collect::<Vec<_>>().join(" "));
        cx.direct(Direction::ReadQuestion);
    }

    pub fn brief(&mut self, aside: String) {
        self.briefing.add(aside);
    }

    /// What "do that in parallel" is about.
    pub fn newest_queued(&self) -> Option<&Request> {
        self.backlog.queued().back().filter(|request| !request.is_about_plan())
    }

    pub fn give_up_queued(&mut self, request: &Request) {
        self.backlog.take_queued(request.id);
    }

    /// Takes on a request that another task had. It waits its turn, whatever that task's was.
    pub fn adopt(&mut self, cx: &mut Context, request: Request) {
        self.submit(cx, request);
    }

    /// The user has turned to another task, so "scratch that" is no longer about this one.
    pub fn forget_latest(&mut self) {
        (self.recall.latest, self.recall.queued) = (None, None);
    }

    pub fn has_latest(&self) -> bool {
        self.recall.latest.is_some()
    }

    /// Ends its work and all that it has left running. Returns whether there was any.
    pub fn stop_all(&mut self, cx: &mut Context) -> bool {
        let had_background = self.has_left_work_running();
        let had_work = self.halt(cx);
        self.end_background(cx, |_| true);
        self.backlog.hold();
        self.questions.withdraw(cx, |subject| self.role.is_question() || subject.is_about_worktree());
        had_work || had_background
    }

    pub fn is_over(&self) -> bool {
        match self.role {
            Role::Main => false,
            Role::Side(_) => self.rest.is_gone(),
            Role::Question { .. } => !self.state().is_active(),
        }
    }

    /// The last call on a task that is over.
    pub fn end(&mut self, cx: &mut Context) -> Handover {
        self.questions.withdraw(cx, |_| true);
        self.close_conversations(cx);
        cx.dispatch.forget_models(self.id);
        cx.output(Output::Worktree(WorktreeOrder::Release));
        let failed = self.backlog.take_next_paused().filter(|_| self.rest == TaskState::Failed);
        self.handover.retry = failed.and_then(|request| match self.role {
            Role::Question { verifies: Some((task, _)) } => {
                Some(TaskCommand::On { task: Some(task), action: TaskAction::Verify })
            }
            Role::Question { verifies: None } => Some(TaskCommand::Question { text: Some(request.text) }),
            Role::Main | Role::Side(_) => None,
        });
        std::mem::take(&mut self.handover)
    }
}
