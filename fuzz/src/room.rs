//! The parsers that only a room calls: those of checks, hunks, plans and messages, each in its situation.

use std::collections::VecDeque;
use std::time::Duration;

use sayso_core::agent::{Action, Inquiry, Order, Outcome, Progress, Report, ToolStatus, TurnId, Verdict};
use sayso_core::changes::{Account, StepKind, Subject, TreeNews, TreeOrder, Unavailable};
use sayso_core::effect::{ConversationId, DispatchOrder, Effect, SpeechOrder};
use sayso_core::event::{ChangedFile, FileStatus};
use sayso_core::input::{DispatchNews, Input, Playback, Surroundings, Utterance};
use sayso_core::memory::Memory;
use sayso_core::protocol::{Message, Record};
use sayso_core::room::{Front, Room, Setup, Workspace};
use sayso_core::side::{Worktree, WorktreeNews, WorktreeOrder};
use sayso_core::specialist::{Fit, Ranking};
use sayso_core::time::Time;
use sayso_core::visit::VisitId;

use crate::parsers::AGENTS;

const MOST_LINES: usize = 12;

/// A room, and just enough of a host to keep it going.
struct Scene {
    room: Room,
    now: Time,
    turn: Option<(ConversationId, TurnId)>,
    patch: String,
    approvals: usize,
}

impl Scene {
    fn new(patch: &str) -> Self {
        let setup = Setup {
            workspace: Workspace { directory: "/shop".into(), ..Workspace::default() },
            surroundings: Surroundings { agents: AGENTS.clone(), ..Surroundings::default() },
            default_agent: "claude".into(),
            front: Front::Attended { hears: true, speaks: true },
            gate: sayso_core::dispatch::Gate::Off,
            speed: 1.0,
            ..Setup::default()
        };
        let room = Room::new(setup, Memory::default(), Time::ZERO);
        let mut scene = Self { room, now: Time::ZERO, turn: None, patch: patch.into(), approvals: 0 };
        scene.give(Input::Start);
        scene
    }

    fn give(&mut self, input: Input) {
        let mut inputs = VecDeque::from([input]);
        while let Some(input) = inputs.pop_front() {
            for effect in self.room.handle(input, self.now) {
                inputs.extend(self.carry_out(effect));
            }
        }
    }

    fn carry_out(&mut self, effect: Effect) -> Option<Input> {
        Some(match effect {
            Effect::Send { conversation, order: Order::Prompt(prompt) } => {
                self.turn = Some((conversation, prompt.turn));
                return None;
            }
            Effect::Send { order: Order::Answer { verdict: Verdict::Allow, .. }, .. } => {
                self.approvals += 1;
                return None;
            }
            Effect::Send { conversation, order: Order::Cancel { turn } } => {
                Input::Agent { conversation, report: Report::Turn(turn, Progress::Ended(Outcome::Cancelled)) }
            }
            Effect::Speech(SpeechOrder::Speak { line, .. }) => {
                Input::Playback { line, progress: Playback::Finished, at: self.now }
            }
            Effect::Dispatch { task, order } => {
                let news = match order {
                    DispatchOrder::Teach(_) => return None,
                    DispatchOrder::Rank(_) => DispatchNews::Ranked(Ranking { candidates: Vec::new(), fit: Fit::None }),
                    DispatchOrder::Reread { .. } | DispatchOrder::Check => DispatchNews::Reread,
                    DispatchOrder::Write(_) => DispatchNews::Written(Ok(())),
                    DispatchOrder::Save(_) => DispatchNews::Saved(Ok("new.md".into())),
                };
                Input::Dispatch { task, news: vec![news] }
            }
            Effect::Tree { task, order: TreeOrder::Describe { .. } | TreeOrder::DescribeSince(_) } => {
                Input::Tree { task, news: TreeNews::Described(Ok(self.account())) }
            }
            Effect::Tree { task, order: TreeOrder::Preview(_) | TreeOrder::PreviewFile(_) } => {
                Input::Tree { task, news: TreeNews::Previewed(Err(Unavailable::NoRepository)) }
            }
            Effect::Worktree { task, order: WorktreeOrder::Create { name } } => {
                let worktree = Worktree { key: name.clone(), directory: "/tree".into(), branch: name };
                Input::Worktree { task, news: WorktreeNews::Opened(Workspace::default(), worktree) }
            }
            _ => return None,
        })
    }

    fn account(&self) -> Account {
        let paths = self.patch.lines().filter_map(|line| Some(line.strip_prefix("diff --git ")?.rsplit_once(" b/")?.1));
        let file = |path: &str| ChangedFile {
            path: path.into(),
            status: FileStatus::Modified,
            from: None,
            added: 1,
            removed: 1,
        };
        let subject = Subject { kind: Some(StepKind::Turn), ..Subject::default() };
        Account { subject, patch: self.patch.clone(), files: paths.map(file).collect() }
    }

    fn words(&mut self, text: &str, spoken: bool) {
        self.now += Duration::from_secs(2);
        self.give(Input::Words(Utterance { spoken, ..Utterance::typed(text, self.now, self.now) }));
    }

    fn agent(&mut self, progress: Progress) {
        if let Some((conversation, turn)) = self.turn {
            self.give(Input::Agent { conversation, report: Report::Turn(turn, progress) });
        }
    }

    /// In the notation of `core/tests/it/room/dialogue.rs`, whose scripts are the examples.
    fn play(&mut self, line: &str) {
        let line = line.replace("\\n", "\n");
        let (who, rest) = line.split_once(' ').unwrap_or((&line, ""));
        let (verb, text) = rest.split_once(' ').unwrap_or((rest, ""));
        let action = Action::Command { command: text.into(), directory: None };
        let tool = |status| Progress::Tool { id: "tool".into(), action: action.clone(), status };
        let steps = match (who, verb) {
            (">" | ">>", _) => return self.words(rest, who == ">>"),
            ("wait", _) => {
                self.now = self.room.next_deadline().unwrap_or(self.now).max(self.now);
                return self.give(Input::Tick);
            }
            (_, "writes") => vec![Progress::Text(text.into())],
            (_, "answers" | "ends") => vec![Progress::Text(text.into()), Progress::Ended(Outcome::Completed)],
            (_, "asks") => vec![Progress::Permission { id: text.into(), action, leaves_sandbox: false }],
            (_, "runs") => vec![tool(ToolStatus::Started), tool(ToolStatus::Done)],
            (_, "fails-at") => vec![tool(ToolStatus::Started), tool(ToolStatus::Failed { output: text.into() })],
            (_, "breaks-off-at") => vec![Progress::Cut { kept: text.parse().unwrap_or_default() }],
            (_, "inquires") => {
                let mut parts = text.split(" | ").map(String::from);
                let question = parts.next().unwrap_or_default();
                let inquiries = vec![Inquiry { question, options: parts.collect(), ..Inquiry::default() }];
                vec![Progress::Inquiry { id: Some("inquiry".into()), inquiries }]
            }
            _ => return,
        };
        steps.into_iter().for_each(|progress| self.agent(progress));
    }
}

pub fn dialogue(text: &str) {
    let mut scene = Scene::new("");
    text.lines().take(MOST_LINES).for_each(|line| scene.play(line.trim_start()));
}

pub fn review(patch: &str) {
    let mut scene = Scene::new(patch);
    for words in ["walk me through the changes", "read the lines", "next", "read the lines", "next file"] {
        scene.words(words, false);
    }
}

/// A front end's message, which arrives while a destructive command waits for its answer.
pub fn message(json: &str) {
    let _ = serde_json::from_str::<Record>(json);
    let Ok(message) = serde_json::from_str::<Message>(json) else { return };
    assert_eq!(serde_json::from_str::<Message>(&serde_json::to_string(&message).unwrap()).unwrap(), message);
    let input = match message {
        Message::Command { command } => Input::Command(command),
        Message::Visit { visitor, visit } => Input::Visit { id: VisitId(1), visitor, visit },
        Message::Say { text } => Input::Say(text),
        Message::Context { chat } => Input::Context(chat),
        _ => return,
    };
    let mut scene = Scene::new("");
    ["> /task update the docs", "> fix the build", "< asks rm -rf src"].into_iter().for_each(|line| scene.play(line));
    let may_approve = matches!(input, Input::Command(sayso_core::command::Command::Choose { .. }));
    scene.give(input);
    assert!(may_approve || scene.approvals == 0, "a message that is no answer approved a command");
}
