//! One request while an agent works on it: what it has said and done, and its timers.

use std::path::Path;
use std::time::Duration;

use crate::agent::{Action, ChangeKind, Model, TurnId, Usage};
use crate::effect::ConversationId;
use crate::language::Language;
use crate::memory::Request;
use crate::permission::Rule;
use crate::speakable::Speakable;
use crate::time::Time;

const MAX_FILES: usize = 200;
/// A pause in the stream after which a sentence that looks complete is spoken.
const STALL: Duration = Duration::from_millis(350);
const WORKING_CUE: Duration = Duration::from_millis(2_500);
const FIRST_REASSURANCE: Duration = Duration::from_secs(12);
const LONGEST_REASSURANCE: Duration = Duration::from_secs(300);
const PROGRESS_BATCH: Duration = Duration::from_secs(2);
const PROGRESS_SPOKEN: usize = 3;

#[derive(Debug)]
pub(crate) struct Turn {
    pub id: TurnId,
    /// The first turn of its task: this one, unless the agent took the task up again by itself.
    pub task: TurnId,
    /// The turn that began its undo step: this one, unless it has moved to another model.
    pub step: TurnId,
    /// An earlier task that it goes on with, which is to be named before anything is said of it.
    pub unnamed_task: Option<TurnId>,
    pub request: Request,
    pub agent: String,
    pub conversation: ConversationId,
    pub started: Time,
    pub reply: String,
    pub speakable: Speakable,
    /// Whether any of the reply was fit to be spoken.
    pub narrated: bool,
    /// Steering that came too late to reach the model.
    pub missed_remarks: Vec<String>,
    pub usage: Option<Usage>,
    /// What "yes, for this task" has allowed.
    pub granted: Vec<Rule>,
    pub retry_announced: bool,
    /// The model that its route chose.
    pub model: Option<Model>,
    pub stepped_down: bool,
    /// Small talk, until the agent reaches for a tool.
    pub is_chat: bool,
    pub commands_run: usize,
    pub files_changed: Vec<String>,
    pub latest_action: Option<Action>,
    pub sub_agents: Vec<String>,
    pub stall_due: Option<Time>,
    pub cue_due: Option<Time>,
    progress: Vec<String>,
    pub progress_due: Option<Time>,
    /// When sayso last spoke.
    pub quiet_since: Time,
    reassurance_gap: Duration,
    waited: Duration,
    waiting_since: Option<Time>,
}

impl Turn {
    pub fn new(
        id: TurnId,
        request: Request,
        agent: String,
        conversation: ConversationId,
        language: Language,
        now: Time,
    ) -> Self {
        Self {
            id,
            task: id,
            unnamed_task: None,
            step: id,
            is_chat: crate::grammar::is_small_talk(&request.text),
            request,
            agent,
            conversation,
            started: now,
            reply: String::new(),
            speakable: Speakable::new(language),
            narrated: false,
            missed_remarks: Vec::new(),
            usage: None,
            granted: Vec::new(),
            retry_announced: false,
            model: None,
            stepped_down: false,
            commands_run: 0,
            files_changed: Vec::new(),
            latest_action: None,
            sub_agents: Vec::new(),
            stall_due: None,
            cue_due: Some(now + WORKING_CUE),
            progress: Vec::new(),
            progress_due: None,
            quiet_since: now,
            reassurance_gap: FIRST_REASSURANCE,
            waited: Duration::ZERO,
            waiting_since: None,
        }
    }

    /// The request, as it is to be taken up again if the turn ends here.
    pub fn remainder(&self) -> Request {
        Request { begun: true, ..self.request.clone() }
    }

    /// The request, as it is to be tried again after a failure, which may have come before any work.
    pub fn retry(&self) -> Request {
        Request { begun: self.request.begun || self.has_begun(), ..self.request.clone() }
    }

    /// Nobody asked for it, so the user may not be waiting.
    pub fn is_unprompted(&self) -> bool {
        self.task != self.id
    }

    pub fn add_text(&mut self, delta: &str, now: Time) {
        self.reply.push_str(delta);
        (self.stall_due, self.cue_due) = (Some(now + STALL), None);
    }

    pub fn tool_started(&mut self, action: &Action) {
        self.is_chat = false;
        self.latest_action = Some(action.clone());
    }

    pub fn tool_ended(&mut self, action: &Action, succeeded: bool, project: &Path) {
        match action {
            Action::Command { .. } => self.commands_run += 1,
            Action::Edit { changes } if succeeded => {
                for change in changes {
                    let path = if let ChangeKind::Move { to } = &change.kind { to } else { &change.path };
                    let name = path.strip_prefix(project).unwrap_or(path).display().to_string();
                    if self.files_changed.len() < MAX_FILES && !self.files_changed.contains(&name) {
                        self.files_changed.push(name);
                    }
                }
            }
            _ => {}
        }
    }

    pub fn has_begun(&self) -> bool {
        !self.reply.is_empty() || self.latest_action.is_some()
    }

    pub fn add_progress(&mut self, sentence: String, now: Time) {
        self.progress.retain(|earlier| *earlier != sentence);
        if self.progress.len() == PROGRESS_SPOKEN {
            self.progress.remove(0);
        }
        self.progress.push(sentence);
        self.progress_due.get_or_insert(now + PROGRESS_BATCH);
    }

    pub fn take_progress(&mut self) -> String {
        self.progress_due = None;
        std::mem::take(&mut self.progress).join(" ")
    }

    pub fn reassurance_due(&self) -> Time {
        self.quiet_since + self.reassurance_gap
    }

    pub fn lengthen_reassurance(&mut self) {
        self.reassurance_gap = (self.reassurance_gap * 2).min(LONGEST_REASSURANCE);
    }

    /// Time spent waiting for the user does not count towards the limit.
    pub fn set_waiting(&mut self, waiting: bool, now: Time) {
        if waiting {
            self.waiting_since.get_or_insert(now);
        } else if let Some(since) = self.waiting_since.take() {
            self.waited += now.saturating_sub(since);
        }
    }

    /// How long it has run, less the time spent waiting for the user.
    pub fn worked(&self, now: Time) -> Duration {
        self.waiting_since.unwrap_or(now).saturating_sub(self.started + self.waited)
    }

    pub fn timeout_due(&self, limit: Duration) -> Option<Time> {
        self.waiting_since.is_none().then(|| self.started + self.waited + limit)
    }
}
