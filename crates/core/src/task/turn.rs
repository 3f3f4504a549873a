//! One request while an agent works on it: what it has said and done, and when something is due to be said of it.

use std::path::Path;
use std::time::Duration;

use super::alarm::Held;
use super::checks::Checks;
use crate::agent::{Action, ChangeKind, ECHO, Failure, FailureKind, Model, TurnId, Usage};
use crate::context::Context;
use crate::effect::{ConversationId, Effect};
use crate::event::Live;
use crate::grammar;
use crate::language::Sentence;
use crate::memory::{Purpose, Request};
use crate::output::{Direction, Manner};
use crate::permission::{Rule, activity};
use crate::speakable::Speakable;
use crate::time::Time;

const MAX_FILES: usize = 200;
/// Files named aloud when a turn is cut short.
const FILES_NAMED: usize = 3;
/// A pause in the stream after which a sentence that looks complete is spoken.
const STALL: Duration = Duration::from_millis(350);
const WORKING_CUE: Duration = Duration::from_millis(2_500);
const SPECIALIST_NAMED: Duration = Duration::from_secs(4);
const FIRST_REASSURANCE: Duration = Duration::from_secs(12);
const LONGEST_REASSURANCE: Duration = Duration::from_secs(300);
const PROGRESS_BATCH: Duration = Duration::from_secs(2);
const PROGRESS_SPOKEN: usize = 3;

#[derive(Debug)]
pub(super) struct Turn {
    pub id: TurnId,
    /// The turn that it goes on from: itself, unless the agent took up earlier work unprompted.
    pub origin: TurnId,
    /// That work is to be named before anything is said of it.
    pub is_unnamed: bool,
    /// The specialist that the gate chose, to be named if the turn begins with a silence.
    pub unnamed_specialist: Option<String>,
    pub request: Request,
    pub agent: String,
    pub conversation: ConversationId,
    pub started: Time,
    pub reply: String,
    /// How much of the reply came before the last use of a tool.
    before_last_tool: usize,
    /// Whether any of the reply was fit to be spoken.
    pub is_narrated: bool,
    /// Steering that came too late to reach the model.
    pub missed_remarks: Vec<String>,
    pub usage: Option<Usage>,
    /// What "yes, for this task" has allowed.
    pub granted: Vec<Rule>,
    pub permissions_asked: usize,
    pub was_offered_routine: bool,
    pub held: Vec<Held>,
    pub is_retry_announced: bool,
    /// The model that its route chose.
    pub model: Option<Model>,
    pub stepped_down: bool,
    /// Small talk, until the agent reaches for a tool.
    pub is_chat: bool,
    pub commands_run: usize,
    pub checks: Checks,
    /// Its request is one of the agent's own commands.
    pub is_agent_command: bool,
    pub files_changed: Vec<String>,
    pub latest_action: Option<Action>,
    pub sub_agents: Vec<String>,
    pub stall_due: Option<Time>,
    pub cue_due: Option<Time>,
    pub progress_due: Option<Time>,
    /// Silence before this does not call for reassurance.
    pub working_since: Time,
    speakable: Speakable,
    progress: Vec<String>,
    reassurance_gap: Duration,
    waited: Duration,
    waiting_since: Option<Time>,
}

impl Turn {
    pub fn new(cx: &Context, id: TurnId, request: Request, agent: String, conversation: ConversationId) -> Self {
        Self {
            id,
            origin: id,
            is_unnamed: false,
            unnamed_specialist: None,
            is_chat: grammar::is_small_talk(&request.text),
            request,
            agent,
            conversation,
            started: cx.now,
            reply: String::new(),
            before_last_tool: 0,
            is_narrated: false,
            missed_remarks: Vec::new(),
            usage: None,
            granted: Vec::new(),
            permissions_asked: 0,
            was_offered_routine: false,
            held: Vec::new(),
            is_retry_announced: false,
            model: None,
            stepped_down: false,
            commands_run: 0,
            checks: Checks::default(),
            is_agent_command: false,
            files_changed: Vec::new(),
            latest_action: None,
            sub_agents: Vec::new(),
            stall_due: None,
            cue_due: Some(cx.now + WORKING_CUE),
            progress_due: None,
            working_since: cx.now,
            speakable: Speakable::new(cx.language),
            progress: Vec::new(),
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

    /// The reply without what the agent said as it worked.
    pub fn last_message(&self) -> &str {
        self.reply.get(self.before_last_tool..).unwrap_or(&self.reply).trim()
    }

    pub fn has_begun(&self) -> bool {
        !self.reply.is_empty() || self.latest_action.is_some()
    }

    /// Nobody asked for it, so the user may not be waiting.
    pub fn is_unprompted(&self) -> bool {
        self.origin != self.id
    }

    pub fn may_write(&self) -> bool {
        matches!(self.request.purpose, Purpose::Work | Purpose::Team) && self.agent != ECHO
    }

    pub fn add_text(&mut self, cx: &mut Context, delta: String) {
        self.reply.push_str(&delta);
        (self.stall_due, self.cue_due) = (Some(cx.now + STALL), None);
        // A plan is read only once it is whole, so that no marker is ever spoken.
        if self.request.purpose == Purpose::Work {
            let sentences = self.speakable.push(&delta);
            cx.effect(Effect::Show(Live::Reply { agent: self.agent.clone(), delta }));
            self.narrate(cx, sentences);
        }
    }

    /// What a team writes is not spoken, so none of it is taken back.
    pub fn cut_reply(&mut self, cx: &mut Context, kept: usize, is_of_team: bool) {
        self.reply.truncate(self.reply.floor_char_boundary(kept));
        if self.request.purpose == Purpose::Work && !is_of_team {
            (self.speakable, self.stall_due) = (Speakable::new(cx.language), None);
            cx.effect(Effect::Show(Live::Reply { agent: self.agent.clone(), delta: "…\n\n".to_owned() }));
            cx.direct(Direction::TakeBackPassage);
            cx.say(cx.about(Sentence::AnswerCut, &self.agent), Manner::Notice);
        }
    }

    pub fn stalled(&mut self, cx: &mut Context) {
        self.stall_due = None;
        let sentences = self.speakable.stalled();
        self.narrate(cx, sentences);
    }

    pub fn end_passage(&mut self, cx: &mut Context) {
        self.stall_due = None;
        let sentences = self.speakable.finish();
        self.narrate(cx, sentences);
        cx.direct(Direction::EndPassage);
    }

    pub fn narrate(&mut self, cx: &mut Context, sentences: Vec<String>) {
        self.is_narrated |= !sentences.is_empty();
        cx.narrate(&self.agent, sentences);
    }

    pub fn tool_started(&mut self, cx: &Context, action: &Action) {
        (self.is_chat, self.latest_action) = (false, Some(action.clone()));
        self.before_last_tool = self.reply.len();
        if cx.services.verbose {
            let sentence = activity(action, cx.language);
            self.progress.retain(|earlier| *earlier != sentence);
            if self.progress.len() == PROGRESS_SPOKEN {
                self.progress.remove(0);
            }
            self.progress.push(sentence);
            self.progress_due.get_or_insert(cx.now + PROGRESS_BATCH);
        }
    }

    pub fn tool_ended(&mut self, action: &Action, succeeded: bool, directory: &Path) {
        match action {
            Action::Command { .. } => self.commands_run += 1,
            Action::Edit { changes } if succeeded => {
                for change in changes {
                    let path = if let ChangeKind::Move { to } = &change.kind { to } else { &change.path };
                    let name = path.strip_prefix(directory).unwrap_or(path).display().to_string();
                    if self.files_changed.len() < MAX_FILES && !self.files_changed.contains(&name) {
                        self.files_changed.push(name);
                    }
                }
            }
            _ => {}
        }
    }

    /// Once a turn.
    pub fn mention_retry(&mut self, cx: &mut Context, failure: &Failure) {
        if !std::mem::replace(&mut self.is_retry_announced, true) {
            let sentence =
                if failure.kind == FailureKind::RateLimited { Sentence::RetryingLimited } else { Sentence::Retrying };
            cx.complain(cx.about(sentence, &self.agent), &[&failure.detail]);
        }
    }

    /// Half-made changes are pointed to, never read out.
    pub fn say_where_to_look(&self, cx: &mut Context) {
        let names = self.files_changed.iter().take(FILES_NAMED).map(|path| path.rsplit('/').next().unwrap_or(path));
        let files = names.collect::<Vec<_>>().join(", ");
        let is_code = |line: &str| ["```", "diff ", "@@", "--- "].iter().any(|mark| line.starts_with(mark));
        if !files.is_empty() {
            let has_more = self.files_changed.len() > FILES_NAMED;
            cx.tell(
                if has_more { Sentence::InterruptedMany } else { Sentence::InterruptedFiles },
                &[("files", &files)],
            );
        } else if self.reply.lines().any(is_code) {
            cx.tell(Sentence::InterruptedOutput, &[]);
        }
    }

    pub fn take_progress(&mut self) -> String {
        self.progress_due = None;
        std::mem::take(&mut self.progress).join(" ")
    }

    pub fn naming_due(&self, silent_since: Time) -> Option<Time> {
        let is_news = self.unnamed_specialist.is_some() && self.reply.is_empty() && self.permissions_asked == 0;
        is_news.then(|| silent_since.max(self.started) + SPECIALIST_NAMED)
    }

    pub fn name_specialist(&mut self, cx: &mut Context) {
        if let Some(who) = self.unnamed_specialist.take() {
            cx.say(cx.text(Sentence::GoesTo, &[("who", &who)]), Manner::Filler);
        }
    }

    pub fn reassurance_due(&self, silent_since: Time) -> Time {
        silent_since.max(self.working_since) + self.reassurance_gap
    }

    pub fn reassure(&mut self, cx: &mut Context) {
        self.reassurance_gap = (self.reassurance_gap * 2).min(LONGEST_REASSURANCE);
        cx.say(cx.text(Sentence::StillWorking, &[]), Manner::Progress);
    }

    /// Time spent waiting for the user does not count towards the limit.
    pub fn set_waiting(&mut self, is_waiting: bool, now: Time) {
        if is_waiting {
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
