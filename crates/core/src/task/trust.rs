//! Asks whether agents may load the workspace's own settings.

use std::path::PathBuf;

use super::Task;
use super::questions::Subject;
use super::stage::Stage;
use crate::context::Context;
use crate::effect::Effect;
use crate::event::QuestionKind;
use crate::language::Sentence;
use crate::question::{Question, Urgency, YES};

impl Task {
    pub fn has_refused_trust(&self) -> bool {
        !self.workspace.untrusted.is_empty() && !self.questions.any(Subject::is_trust)
    }

    /// Returns whether files keep agents from starting.
    pub(super) fn ask_trust_if_needed(&mut self, cx: &mut Context) -> bool {
        if self.has_refused_trust() {
            let action = cx.text(Sentence::ProjectHasHooks, &[]);
            let question = Question::new(QuestionKind::Confirm, Urgency::Standing, action, cx.yes_or_no())
                .followed_by([cx.text(Sentence::DoYouTrustIt, &[])])
                .showing(self.workspace.untrusted.join("\n"));
            self.questions.ask(cx, Subject::Trust, question);
        }
        !self.workspace.untrusted.is_empty()
    }

    /// An agent waits before these files.
    pub(super) fn found_untrusted(&mut self, cx: &mut Context, files: &[PathBuf]) {
        if !cx.surroundings.trusted {
            let shown =
                |file: &PathBuf| file.strip_prefix(&self.workspace.directory).unwrap_or(file).display().to_string();
            self.workspace.untrusted = files.iter().map(shown).collect();
            self.ask_trust_if_needed(cx);
        }
    }

    pub fn forget_untrusted(&mut self) {
        self.workspace.untrusted.clear();
    }

    /// The user has trusted the folder from outside the room.
    pub fn trusted_elsewhere(&mut self, cx: &mut Context) {
        if self.questions.close_first(cx, Subject::is_trust, YES).is_some() {
            self.trust(cx);
        }
        self.forget_untrusted();
    }

    pub(super) fn trust(&mut self, cx: &mut Context) {
        self.forget_untrusted();
        cx.surroundings.trusted = true;
        cx.effect(Effect::Trust);
        cx.reply(Sentence::Trusted, &[]);
        self.warm_up(cx);
    }

    pub(super) fn refuse_trust(&mut self, cx: &mut Context) {
        self.end_agents(cx);
        cx.reply(Sentence::NotTrusted, &[]);
    }

    /// Nobody is there to ask.
    pub(super) fn lack_trust(&mut self, cx: &mut Context) {
        let had_turn = self.stage.turn().is_some();
        self.end_agents(cx);
        if had_turn || !self.backlog.queued().is_empty() {
            let how = cx.text(Sentence::HowToTrust, &[("files", &self.workspace.untrusted.join(", "))]);
            cx.complain(cx.text(Sentence::NotTrusted, &[]), &[&how]);
        }
    }

    /// Also those that were already running, which may reload the project's settings. Their work is kept.
    fn end_agents(&mut self, cx: &mut Context) {
        let (pending, is_of_team) = (self.abandon_admission(cx), matches!(self.stage, Stage::Team(..)));
        match (self.cancel_turn(cx), pending) {
            (_, Some(request)) => self.backlog.put_first(request),
            (Some(turn), None) if is_of_team || turn.has_begun() => self.backlog.pause(cx, turn.remainder(), true),
            (Some(turn), None) => {
                self.unrecord(turn.request.id);
                self.backlog.put_first(turn.retry());
            }
            (None, None) => {}
        }
        self.backlog.hold();
        self.close_conversations(cx);
    }
}
