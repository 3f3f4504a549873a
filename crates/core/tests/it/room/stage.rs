//! A room with a virtual clock, loudspeaker and agents around it, which logs all that it does as lines of text.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use sayso_core::agent::{Abilities, Access, Model, Order, Outcome, Profile, Progress, Prompt, Report, TurnId, Verdict};
use sayso_core::dispatch::Gate;
use sayso_core::effect::{ConversationId, Effect, LineId, SpeechOrder};
use sayso_core::event::{Event, Live, Status};
use sayso_core::input::{Input, Playback, Surroundings, Utterance};
use sayso_core::language::Language;
use sayso_core::memory::Memory;
use sayso_core::room::{Front, Opening, Project, Room, Setup, Workspace};
use sayso_core::speakable::speaking_time;
use sayso_core::time::Time;

use super::host::Host;

pub const VOICE: Front = Front::Attended { hears: true, speaks: true };
pub const TEXT: Front = Front::Attended { hears: false, speaks: false };
const PER_WORD: Duration = Duration::from_millis(300);
const END_OF_TURN: Duration = Duration::from_millis(500);

/// Claude can do everything, Gemini cannot be steered, Hermes has no read-only mode, Aider keeps no history and
/// never asks, and Cursor is not installed.
pub fn setup(front: Front) -> Setup {
    let all = Abilities { steer: true, hears_refusal: true, read_only: true, asks_first: true, remembers: true };
    let plain = Abilities { steer: false, hears_refusal: false, ..all };
    let agent = |label: &str, korean: &str, abilities| Profile {
        name: label.to_lowercase(),
        label: label.into(),
        local_labels: [(Language::Korean, korean.into())].into(),
        aliases: vec![korean.into()],
        installed: label != "Cursor",
        abilities,
        install_command: Some(format!("install-{}", label.to_lowercase())),
        sign_in_command: Some(format!("{} login", label.to_lowercase())),
    };
    let agents = vec![
        agent("Claude", "클로드", all),
        agent("Codex", "코덱스", Abilities { hears_refusal: false, ..all }),
        agent("Gemini", "제미나이", plain),
        agent("Hermes", "헤르메스", Abilities { read_only: false, ..plain }),
        agent("Aider", "에이더", Abilities { asks_first: false, remembers: false, ..plain }),
        agent("Cursor", "커서", plain),
    ];
    Setup {
        project: Project::default(),
        workspace: Workspace { directory: "/home/me/shop".into(), ..Workspace::default() },
        surroundings: Surroundings { agents, projects: vec!["billing".into()], ..Surroundings::default() },
        default_agent: "claude".into(),
        front,
        gate: Gate::Off,
        language: Some(Language::English),
        speed: 1.0,
        pronunciations: Default::default(),
        services: Default::default(),
        wake_words: Vec::new(),
        doze_after: Some(Duration::from_secs(900)),
        interruption_cancels: false,
        chat_timeout: Some(Duration::from_secs(90)),
        task_timeout: Some(Duration::from_secs(600)),
        retire_after: Some(Duration::from_secs(300)),
        first_id: 0,
        opening: Opening::default(),
    }
}

pub struct Stage {
    pub room: Room,
    pub now: Time,
    pub log: Vec<String>,
    /// What the voice was given.
    pub voiced: Vec<String>,
    pub effects: Vec<Effect>,
    /// The lines that were played to their end.
    pub played: Vec<String>,
    /// The turns in which a question was shown.
    pub asked_in: Vec<TurnId>,
    /// The last turn that was prompted, whether or not it is over.
    pub turn: Option<(ConversationId, TurnId)>,
    pub question: Option<String>,
    pub host: Host,
    pub status: Status,
    pub ends_when_cancelled: bool,
    setup: Setup,
    agents: HashMap<ConversationId, String>,
    prompted: HashMap<TurnId, ConversationId>,
    /// Lines with the loudspeaker, and how much of each is left.
    playing: VecDeque<(LineId, Duration)>,
    started: Option<LineId>,
    texts: HashMap<LineId, String>,
    paused: bool,
}

impl Stage {
    pub fn new(setup: Setup, memory: Memory) -> Self {
        Self::hosted(setup, memory, Host::new())
    }

    fn hosted(setup: Setup, memory: Memory, host: Host) -> Self {
        let mut stage = Self {
            room: Room::new(setup.clone(), memory, Time::ZERO),
            now: Time::ZERO,
            log: Vec::new(),
            voiced: Vec::new(),
            effects: Vec::new(),
            played: Vec::new(),
            asked_in: Vec::new(),
            texts: HashMap::new(),
            turn: None,
            question: None,
            host,
            status: Status::default(),
            ends_when_cancelled: true,
            setup,
            agents: HashMap::new(),
            prompted: HashMap::new(),
            playing: VecDeque::new(),
            started: None,
            paused: false,
        };
        stage.give(Input::Start);
        stage.reload_routing();
        stage
    }

    pub fn reload_routing(&mut self) {
        self.give(Input::Dispatch { task: None, news: self.host.news() });
    }

    pub fn restart(&mut self) {
        *self = Self::hosted(self.setup.clone(), self.room.memory(), self.host.clone());
    }

    pub fn type_in(&mut self, text: &str) {
        self.give(Input::Words(Utterance::typed(text, self.now, self.now)));
    }

    pub fn speak(&mut self, text: &str) {
        let began = self.now;
        self.give(Input::SpeechStarted);
        self.wait(PER_WORD * text.split_whitespace().count() as u32);
        self.finish_speaking(text, began);
    }

    pub fn finish_speaking(&mut self, text: &str, began: Time) {
        let ended = self.now;
        self.wait(END_OF_TURN);
        let (text, is_whole) = text.strip_suffix(" ✂").map_or((text, true), |heard| (heard, false));
        self.give(Input::Words(Utterance { spoken: true, is_whole, ..Utterance::typed(text, began, ended) }));
    }

    pub fn agent(&mut self, progress: Progress) {
        if let Some((conversation, turn)) = self.turn {
            self.give(Input::Agent { conversation, report: Report::Turn(turn, progress) });
        }
    }

    /// What agents do from now on is of this turn.
    pub fn turn_to(&mut self, turn: TurnId) {
        self.turn = Some((self.prompted[&turn], turn));
    }

    /// From the agent that was given the task.
    pub fn between_turns(&mut self, origin: TurnId, report: Report) {
        self.give(Input::Agent { conversation: self.prompted[&origin], report });
    }

    pub fn wait(&mut self, duration: Duration) {
        let until = self.now + duration;
        loop {
            let line_ends = self.playing.front().filter(|_| !self.paused).map(|(_, left)| self.now + *left);
            let next =
                [line_ends, self.room.next_deadline(), Some(until)].into_iter().flatten().min().unwrap().max(self.now);
            if let Some((_, left)) = self.playing.front_mut().filter(|_| !self.paused) {
                *left -= next - self.now;
            }
            self.now = next;
            if line_ends == Some(next) {
                let (line, _) = self.playing.pop_front().unwrap();
                self.played.push(self.texts[&line].clone());
                self.give(Input::Playback { line, progress: Playback::Finished, at: next });
            } else if self.room.next_deadline().is_some_and(|deadline| deadline <= next) {
                self.give(Input::Tick);
            } else {
                return;
            }
        }
    }

    pub fn now_playing(&self) -> Option<&str> {
        self.playing.front().map(|(line, _)| self.texts[line].as_str())
    }

    /// Until sayso has finished speaking, and a moment more.
    pub fn listen(&mut self) {
        while let Some((_, left)) = self.playing.front().filter(|_| !self.paused) {
            self.wait(*left);
        }
        self.wait(Duration::from_millis(600));
    }

    pub fn give(&mut self, input: Input) {
        let mut follow_ups = Vec::new();
        for effect in self.room.handle(input, self.now) {
            follow_ups.extend(self.carry_out(effect));
        }
        follow_ups.into_iter().for_each(|input| self.give(input));
        if let Some(&(line, _)) = self.playing.front().filter(|(line, _)| !self.paused && self.started != Some(*line)) {
            self.started = Some(line);
            self.give(Input::Playback { line, progress: Playback::Started, at: self.now });
        }
    }

    fn carry_out(&mut self, effect: Effect) -> Option<Input> {
        match &effect {
            Effect::Emit { event: Event::Say { text, .. }, .. } if self.setup.front == TEXT => {
                self.played.push(text.clone())
            }
            Effect::Emit { event: Event::Question { .. }, turn, .. } => self.asked_in.extend(*turn),
            _ => {}
        }
        self.effects.push(effect.clone());
        let line = match effect {
            Effect::Emit { event, .. } => self.describe(event),
            Effect::Open { conversation, agent, resume, instructions, .. } => {
                self.agents.insert(conversation, agent.clone());
                self.log.push(format!("open {agent} {resume:?}: {instructions}"));
                return Some(Input::Agent { conversation, report: self.session(&agent) });
            }
            Effect::Dispatch { task, order } => {
                return Some(Input::Dispatch { task, news: self.host.carry_out(order, &mut self.log) });
            }
            Effect::Look(lookup) => return Some(Input::Found(self.host.look_up(lookup))),
            Effect::Step { order, .. } => format!("step {order:?}"),
            Effect::Team { turn, job, .. } => {
                return self.host.tree.carry_out(job, &mut self.log).map(|news| Input::Team { turn, news });
            }
            Effect::Tree { task, order } => {
                self.log.push(format!("tree {order:?}"));
                return self.host.checkpoints.answer(order).map(|news| Input::Tree { task, news });
            }
            Effect::Worktree { task, order } => {
                self.log.push(format!("worktree {} {order:?}", task.0));
                return self.host.worktrees.carry_out(task, order).map(|news| Input::Worktree { task, news });
            }
            Effect::Close { conversation } => format!("close {}", self.agents[&conversation]),
            Effect::Send { conversation, order } => return self.order(conversation, order),
            Effect::Speech(SpeechOrder::Speak { line, text, hurried, .. }) => {
                self.log.extend(hurried.then(|| format!("hurried {text}")));
                self.playing.push_back((line, speaking_time(&text)));
                self.voiced.push(text.clone());
                self.texts.insert(line, text);
                return None;
            }
            Effect::Speech(SpeechOrder::Cancel(line)) => {
                self.playing.retain(|(playing, _)| *playing != line);
                return None;
            }
            Effect::Speech(order @ (SpeechOrder::Pause | SpeechOrder::Resume)) => {
                self.paused = order == SpeechOrder::Pause;
                format!("voice {order:?}")
            }
            Effect::Show(Live::Status(status)) => {
                self.status = *status;
                return None;
            }
            Effect::Show(_) => return None,
            other => format!("effect {other:?}"),
        };
        self.log.push(line);
        None
    }

    pub fn session(&self, agent: &str) -> Report {
        let efforts = ["low", "medium", "high", "xhigh", "max"].map(String::from).to_vec();
        let models =
            ["haiku", "sonnet", "opus"].map(|id| Model { id: id.into(), name: id.into(), efforts: efforts.clone() });
        Report::Session {
            session: Some(format!("{agent}-session")),
            model: None,
            own_model: Some("opus".into()),
            models: models.into(),
            commands: vec!["compact".into(), "review".into()],
            abilities: self.setup.surroundings.agents.iter().find(|it| it.name == agent).unwrap().abilities,
        }
    }

    fn order(&mut self, conversation: ConversationId, order: Order) -> Option<Input> {
        let agent = &self.agents[&conversation];
        let mut report = None;
        let line = match order {
            Order::Prompt(Prompt { turn, continues: Some(origin), .. }) => {
                self.turn = Some((conversation, turn));
                format!("continue {agent} {}", origin.0)
            }
            Order::EndBackground { origin } => format!("end-background {agent} {}", origin.0),
            Order::Prompt(prompt) => {
                self.turn = Some((conversation, prompt.turn));
                self.prompted.insert(prompt.turn, conversation);
                let access = if prompt.access.is_read_only() { " (read-only)" } else { "" };
                self.log.extend((prompt.access == Access::Web).then(|| format!("web {agent}")));
                self.log.extend(prompt.is_command.then(|| format!("command {agent}: {}", prompt.text)));
                self.log.extend(prompt.images.iter().map(|path| format!("image {}", path.display())));
                let recap = prompt.recap.map(|recap| format!("recap {agent}: {recap}"));
                let line = format!("prompt {agent}{access}: {}", prompt.text);
                self.log.extend(recap);
                self.log
                    .extend(prompt.model.map(|model| format!("model {model} {}", prompt.effort.unwrap_or_default())));
                line
            }
            Order::Steer { text, .. } => format!("steer {agent}: {text}"),
            Order::Reply { id, answers, .. } => format!("reply {id} {answers:?}"),
            Order::Answer { id, verdict: Verdict::Allow, .. } => format!("allow {id}"),
            Order::Answer { id, verdict: Verdict::Deny { instead }, .. } => {
                format!("deny {id} {}", instead.unwrap_or_default())
            }
            Order::Cancel { turn } => {
                report = self.ends_when_cancelled.then_some(Report::Turn(turn, Progress::Ended(Outcome::Cancelled)));
                format!("cancel {agent}")
            }
        };
        self.log.push(line);
        report.map(|report| Input::Agent { conversation, report })
    }

    fn describe(&mut self, event: Event) -> String {
        match event {
            Event::Question { id, kind, text, options, detail } => {
                self.question = Some(id.clone());
                let options: Vec<_> = options.into_iter().map(|option| option.id).collect();
                format!("question {kind:?} {id}: {text} [{}] {}", options.join(" "), detail.unwrap_or_default())
            }
            Event::Resolved { id, outcome } => format!("resolved {outcome} {id}"),
            Event::Heard { text } => format!("heard {text}"),
            Event::Say { text, .. } => format!("say {text}"),
            Event::Answer { agent, text } => format!("answer {agent}: {text}"),
            Event::Error { message } => format!("error {message}"),
            Event::Note { text } => format!("note {text}"),
            Event::Board(entry) => format!("board {} {} {}: {}", entry.from, entry.to, entry.kind, entry.content),
            Event::Task(task) => format!("task {} {}", task.name, task.state),
            Event::Idle => "idle".into(),
            other => format!("event {other:?}"),
        }
    }
}
