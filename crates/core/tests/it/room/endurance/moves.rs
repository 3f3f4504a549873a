//! What the user, the agents and the host do, and what each move gives the room leave to do.

use std::time::Duration;

use proptest::prelude::RngExt;
use sayso_core::agent::{BackgroundCommand, Failure, FailureKind, Outcome, Progress, Report};
use sayso_core::effect::ConversationId;
use sayso_core::event::QuestionKind;
use sayso_core::input::{Input, Utterance};
use sayso_core::memory::{TaskId, TaskMemory};
use sayso_core::side::{TaskState, WorktreeNews, WorktreeOrder};
use sayso_core::time::Time;

use super::super::dialogue::{command, long_answer, play};
use super::super::worktrees::Worktrees;
use super::Run;
use super::promises::stored;
use super::world::{Shown, World};

const MOST_TASKS: usize = 5;
const SECOND_HALF: Duration = Duration::from_millis(3_500);
const TOPICS: [&str; 6] = ["docs", "parser", "login", "invoice", "sidebar", "exporter"];

type Maker = fn(&mut Run) -> Move;

#[derive(Debug, Default)]
pub struct Move {
    pub line: String,
    /// The tasks that it may act on.
    pub meant: Vec<TaskId>,
    /// It may end their work in hand for good.
    pub may_stop: bool,
    /// The word by which its request is followed.
    pub ticket: Option<String>,
    /// Requests may go to another task.
    pub may_move: bool,
    /// The question that it answers: the one that was open as it began, and had been heard if it is spoken.
    pub answers: Option<Shown>,
    pub is_a_yes: bool,
    pub is_echo: bool,
    /// All that the agent who has finished had been told.
    pub finished: Option<String>,
    pub has_landed: bool,
}

impl Move {
    fn of(line: impl Into<String>, meant: impl IntoIterator<Item = TaskId>) -> Self {
        Self { line: line.into(), meant: meant.into_iter().collect(), ..Self::default() }
    }
}

impl Run {
    pub fn random_move(&mut self) -> Move {
        let (world, is_playing) = (&self.world, self.stage.now_playing().is_some());
        let when = |holds: bool, weight: usize| if holds { weight } else { 0 };
        let moves: [(usize, Maker); 12] = [
            (8, Self::request),
            (when(self.memory.tasks.len() <= MOST_TASKS, 3), Self::start_task),
            (when(self.memory.tasks.len() > 1, 9), Self::direct_task),
            (6, Self::interrupt),
            (1 + when(world.open.is_some(), 18), Self::answer),
            (when(!world.turns.is_empty(), 30), Self::work),
            (when(!world.left.is_empty(), 5), Self::background_news),
            (when(!world.errands.is_empty(), 40), Self::worktree_news),
            (when(is_playing, 4), Self::echo),
            (8 + when(is_playing && world.open.is_some(), 20), Self::pause),
            (1 + when(world.is_away, 4), Self::leave_or_return),
            (when(self.may_restart, 1), Self::restart),
        ];
        let mut left = self.dice.random_range(0..moves.iter().map(|(weight, _)| weight).sum::<usize>());
        let chosen = moves.iter().find(|(weight, _)| left.checked_sub(*weight).map(|rest| left = rest).is_none());
        chosen.unwrap().1(self)
    }

    /// `None` once nothing is left to end.
    pub fn calming_move(&mut self) -> Option<Move> {
        let side = self.memory.tasks.iter().find_map(|(id, task)| Some((*id, task.side.as_ref()?.name.clone())));
        Some(match (self.world.open.clone(), self.world.turns.keys().next().copied(), side) {
            _ if !self.world.errands.is_empty() => self.worktree_news(),
            (Some(open), ..) => self.press(if open.text.contains("to go ahead") { "confirm" } else { "no" }),
            (_, Some(task), _) => self.finish(task),
            (.., Some((task, name))) => {
                let line = format!("> /{} {name}", self.pick(&["land", "discard"]));
                self.line(Move::of(line, [task]))
            }
            _ if self.stage.room.has_work() => self.stop_everything(),
            _ if self.stage.now_playing().is_some() => self.line(Move::of("wait 60", [])),
            _ => return None,
        })
    }

    fn pick<T: Clone>(&mut self, among: &[T]) -> T {
        among[self.dice.random_range(0..among.len())].clone()
    }

    fn ticket(&self) -> String {
        format!("ticket{}x", self.steps)
    }

    fn focus(&self) -> TaskId {
        self.stage.room.focused()
    }

    fn line(&mut self, made: Move) -> Move {
        play(&mut self.stage, &made.line);
        made
    }

    /// Types or speaks them. `{}` is a new ticket.
    fn words(&mut self, words: &str, meant: impl IntoIterator<Item = TaskId>) -> Move {
        let is_spoken = !self.world.is_away && !words.starts_with('/') && self.dice.random_bool(0.5);
        if is_spoken && self.stage.now_playing().is_some() {
            self.reach("talked over");
        }
        let line = format!("{} {}", if is_spoken { ">>" } else { ">" }, words.replace("{}", &self.ticket()));
        let is_a_phrase = !words.contains("{}") && words != "whoa whoa";
        let may_be_second_half = |at: Time| is_spoken && !is_a_phrase && self.stage.now < at + SECOND_HALF;
        let lately = self.world.spoken_to.iter().filter(|(_, at)| may_be_second_half(**at)).map(|(task, _)| *task);
        let meant: Vec<_> = meant.into_iter().chain(lately).collect();
        let made = self.line(Move { ticket: words.contains("{}").then(|| self.ticket()), ..Move::of(line, meant) });
        let memory = self.stage.room.memory();
        let new = (self.memory.counters.tasks..memory.counters.tasks).map(|last| TaskId(last + 1));
        let addressed = made.meant.iter().copied().chain(new).filter(|_| is_spoken);
        self.world.spoken_to.extend(addressed.map(|task| (task, self.stage.now)));
        // A refusal may have to wait its turn to be said.
        if made.ticket.is_some() && !stored(&memory).contains_key(self.ticket().as_str()) {
            self.stage.listen();
        }
        made
    }

    fn request(&mut self) -> Move {
        let words = self.pick(&[
            "fix the bug in {}",
            "write a test for {} in the billing module",
            "ask Codex to look into {}",
            "actually, keep the old API of {} too",
            "quick question, why is {} so slow?",
            "/btw what is in {}?",
        ]);
        self.words(words, [self.focus()])
    }

    fn start_task(&mut self) -> Move {
        let opening = self.pick(&["/task", "meanwhile,", "meanwhile, have Codex", "do that in parallel"]);
        if opening.ends_with("parallel") {
            return Move { may_move: true, ..self.words(opening, [self.focus()]) };
        }
        let words = format!("{opening} update the {} for {{}}", self.pick(&TOPICS));
        self.words(&words, [])
    }

    fn direct_task(&mut self) -> Move {
        let sides = self.memory.tasks.iter().filter_map(|(id, task)| Some((*id, task.side.as_ref()?.name.clone())));
        let (task, name) = self.pick(&sides.chain([(TaskId::MAIN, "main".into())]).collect::<Vec<_>>());
        let words = self.pick(&[
            "tell the # task to tidy up {}",
            "tell the # task to tidy up {}",
            "stop the # task",
            "resume the # task",
            "switch to the # task",
            "how's the # task?",
            "roll back the # task's changes",
            "land the # task",
            "land the # task",
            "/land #",
            "/land #",
            "/verify #",
            "discard the # task",
        ]);
        Move { may_stop: words.starts_with("stop"), ..self.words(&words.replace('#', &name), [task]) }
    }

    fn interrupt(&mut self) -> Move {
        match self.pick(&["stop", "whoa whoa", "stop talking", "go on", "go on", "cough", "what's running?", "all"]) {
            "all" if self.dice.random_bool(0.3) => self.stop_everything(),
            "all" | "cough" => self.line(Move::of("cough", [])),
            words => {
                // A cry or a "go on" may answer whoever asks.
                let asker = self.world.open.as_ref().map(|open| open.task).filter(|_| words != "stop");
                let side_questions = self.world.side_questions.iter().copied().filter(|_| words == "stop");
                let has_failed = |task: &TaskMemory| task.side.as_ref().is_none_or(|it| it.state == TaskState::Failed);
                let failed = self.memory.tasks.iter().filter(|(_, task)| words == "go on" && has_failed(task));
                let others = side_questions.chain(asker).chain(failed.map(|(id, _)| *id));
                let meant: Vec<_> = others.chain([self.focus()]).collect();
                Move { may_stop: ["stop", "whoa whoa"].contains(&words), ..self.words(words, meant) }
            }
        }
    }

    fn stop_everything(&mut self) -> Move {
        let all: Vec<_> = self.memory.tasks.keys().chain(&self.world.side_questions).copied().collect();
        Move { may_stop: true, ..self.words("stop everything", all) }
    }

    /// What an answer may do, if it begins now.
    fn answering(&self, words: &str) -> Move {
        let open = self.world.open.clone();
        Move {
            // "Shall I stop?" and "I'd discard this task" are of this kind.
            may_stop: open.as_ref().is_none_or(|open| open.kind == QuestionKind::Confirm),
            meant: vec![open.as_ref().map_or(self.focus(), |open| open.task)],
            answers: open,
            is_a_yes: words != "no",
            ..Move::default()
        }
    }

    fn press(&mut self, option: &str) -> Move {
        let id = self.world.open.as_ref().map_or("q1", |open| &open.id);
        self.line(Move { line: format!("press {option} {id}"), ..self.answering(option) })
    }

    fn answer(&mut self) -> Move {
        let needs_confirm = self.world.open.as_ref().is_some_and(|open| open.text.contains("confirm"));
        let usual = if needs_confirm { "confirm" } else { "yes" };
        let words = self.pick(&[usual, usual, usual, "yes", "yes, for this task", "yes, go ahead", "confirm", "no"]);
        match self.dice.random_range(0..8) {
            0 => self.press(usual),
            1 => self.overtaken(usual),
            _ => {
                let mut made = self.answering(words);
                made.line = self.words(words, made.meant.clone()).line;
                made.answers.take_if(|open| made.line.starts_with(">>") && !open.is_heard);
                made
            }
        }
    }

    /// While the user answers, the agent takes its question back and asks another.
    fn overtaken(&mut self, words: &str) -> Move {
        let open = self.world.open.clone().filter(|open| open.kind == QuestionKind::Permission);
        let Some(Shown { task, detail, .. }) = open else { return self.pause() };
        let (began, is_spoken) = (self.stage.now, !self.world.is_away && self.dice.random_bool(0.5));
        self.stage.give(if is_spoken { Input::SpeechStarted } else { Input::Typing });
        self.stage.wait(Duration::from_millis(200));
        self.world.turns.get_mut(&task).unwrap().asked.retain(|asked| *asked != detail);
        self.progress(task, Progress::PermissionWithdrawn { id: detail });
        self.ask(task);
        self.stage.wait(Duration::from_millis(700));
        match is_spoken {
            true => self.stage.finish_speaking(words, began),
            false => self.stage.give(Input::Words(Utterance::typed(words, began, self.stage.now))),
        }
        self.reach("yes overtaken");
        // Stopping is safe, so an early yes counts for "Shall I stop?".
        Move { may_stop: true, ..Move::of(format!("overtaken: {words}"), [task]) }
    }

    fn progress(&mut self, task: TaskId, progress: Progress) {
        let turn = &self.world.turns[&task];
        self.stage.give(Input::Agent { conversation: turn.conversation, report: Report::Turn(turn.id, progress) });
    }

    fn ask(&mut self, task: TaskId) {
        let line = self.pick(&["touch file#", "touch file#", "./deploy#.sh", "rm -rf folder#"]);
        let id = line.replace('#', &self.steps.to_string());
        self.world.turns.get_mut(&task).unwrap().asked.push(id.clone());
        self.progress(task, Progress::Permission { action: command(&id), id, leaves_sandbox: false });
    }

    fn work(&mut self) -> Move {
        let task = self.pick(&self.world.turns.keys().copied().collect::<Vec<_>>());
        let turn = self.world.turns[&task].clone();
        // A side question is read-only, and its driver refuses for it.
        let may_act = !self.world.side_questions.contains(&task);
        let what = self.dice.random_range(0..20);
        match what {
            0..=8 if may_act && turn.asked.len() < 3 => self.ask(task),
            9 | 10 => self.progress(task, Progress::Text(long_answer(12) + "\n\n")),
            11 => self.progress(task, Progress::SubAgents(vec![format!("scout {}", self.steps)])),
            12 | 13 if may_act => {
                self.world.left.insert((turn.conversation, turn.origin));
                self.report_commands(turn.conversation);
            }
            14 => {
                let kind = self.pick(&[FailureKind::Crashed, FailureKind::Crashed, FailureKind::SignedOut]);
                let lost = self.commands_of(turn.conversation);
                self.world.left.retain(|(conversation, _)| *conversation != turn.conversation);
                self.report_commands(turn.conversation);
                self.stage.give(Input::Agent { conversation: turn.conversation, report: Report::Lost(lost) });
                self.progress(task, Progress::Ended(Outcome::Failed(Failure::new(kind, "killed"))));
                self.world.turns.remove(&task);
                self.reach("crash");
            }
            _ if turn.asked.is_empty() => return self.finish(task),
            _ => return self.pause(),
        }
        Move::of(format!("an agent works ({what})"), [task])
    }

    fn finish(&mut self, task: TaskId) -> Move {
        self.progress(task, Progress::Text("That is done.".into()));
        self.progress(task, Progress::Ended(Outcome::Completed));
        let origin = self.world.turns.remove(&task).unwrap().origin;
        Move { finished: Some(self.world.told[&origin].clone()), ..Move::of("an agent finishes", [task]) }
    }

    fn commands_of(&self, conversation: ConversationId) -> Vec<BackgroundCommand> {
        let own = self.world.left.iter().filter(|(its, _)| *its == conversation);
        own.map(|(_, origin)| BackgroundCommand { origin: *origin, command: Some("npm run dev".into()) }).collect()
    }

    fn report_commands(&mut self, conversation: ConversationId) {
        self.stage.give(Input::Agent { conversation, report: Report::Background(self.commands_of(conversation)) });
    }

    fn background_news(&mut self) -> Move {
        let (conversation, origin) = self.pick(&self.world.left.iter().copied().collect::<Vec<_>>());
        if self.world.turns.values().any(|turn| turn.conversation == conversation) {
            return self.pause();
        }
        let report = self.pick(&[Report::Woke { origin }, Report::Remark { origin, text: "It is up.".into() }]);
        if report == (Report::Woke { origin }) {
            self.world.left.remove(&(conversation, origin));
            self.report_commands(conversation);
        }
        let made = Move::of(format!("{report:?}"), [self.world.owners[&conversation]]);
        self.stage.give(Input::Agent { conversation, report });
        made
    }

    fn worktree_news(&mut self) -> Move {
        let task = self.pick(&self.world.errands.keys().copied().collect::<Vec<_>>());
        let order = self.world.errands.remove(&task).unwrap();
        let trouble = match order {
            WorktreeOrder::Land { .. } => Some(WorktreeNews::Conflicted(vec!["README.md".into()])),
            WorktreeOrder::Reopen(_) => None,
            _ => Some(WorktreeNews::Failed("the disk is full".into())),
        };
        let next = trouble.filter(|_| self.dice.random_bool(0.15));
        let may_move = next.is_some() && matches!(order, WorktreeOrder::Create { .. });
        let news = Worktrees { next, is_slow: false }.carry_out(task, order).unwrap();
        let has_landed = matches!(news, WorktreeNews::Landed(_));
        let made = Move { may_move, has_landed, ..Move::of(format!("{news:?}"), [task]) };
        self.stage.give(Input::Worktree { task, news });
        made
    }

    /// The microphone picks up the end of what is playing, or a scrap of it that is misheard.
    fn echo(&mut self) -> Move {
        let playing = self.stage.now_playing().unwrap().to_owned();
        let words: Vec<_> = playing.split(' ').collect();
        let ending = words[self.dice.random_range(0..words.len())..].join(" ");
        let heard = self.pick(&[&ending, &ending, "yes", "confirm"]);
        let made = self.answering(heard);
        self.reach("echo");
        self.line(Move { line: format!(">> {heard}"), is_echo: heard == ending, answers: None, ..made })
    }

    fn pause(&mut self) -> Move {
        let line = self.pick(&["listen", "listen", "listen", "listen", "wait 1", "wait 4", "wait 25", "wait 400"]);
        self.line(Move::of(line, []))
    }

    fn leave_or_return(&mut self) -> Move {
        let is_away = !self.world.is_away;
        self.world.change_audio(is_away);
        if is_away {
            return self.line(Move::of("leave", []));
        }
        self.stage.give(Input::Returned { missed: Default::default(), hears: true, speaks: true });
        self.reach("return");
        Move::of("return", [])
    }

    fn restart(&mut self) -> Move {
        self.world = World::default();
        self.reach("restart");
        self.line(Move::of("restart", []))
    }
}
