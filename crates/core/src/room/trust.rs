//! Asks whether agents may load the project's own settings.

use std::path::PathBuf;

use super::Room;
use super::asking::YES;
use crate::effect::Effect;
use crate::language::Sentence;
use crate::question::Subject;

impl Room {
    pub fn is_trusted(&self) -> bool {
        self.setup.surroundings.trusted
    }

    /// Whether files keep agents from starting, and the question about them is closed.
    pub fn has_refused_trust(&self) -> bool {
        !self.setup.project.untrusted.is_empty() && self.trust_question().is_none()
    }

    pub(super) fn trust_question(&self) -> Option<u64> {
        self.questions.iter().find(|question| matches!(question.subject, Subject::Trust)).map(|question| question.id)
    }

    pub(super) fn ask_trust(&mut self) {
        if self.trust_question().is_none() {
            let (action, tail) = (self.text(Sentence::ProjectHasHooks, &[]), self.text(Sentence::DoYouTrustIt, &[]));
            let files = self.setup.project.untrusted.join("\n");
            self.ask_showing(Subject::Trust, action, vec![tail], self.yes_or_no(), Some(files));
        }
    }

    /// An agent waits before these files.
    pub(super) fn found_untrusted(&mut self, files: &[PathBuf]) {
        if !self.setup.surroundings.trusted {
            let project = &mut self.setup.project;
            let shown = |file: &PathBuf| file.strip_prefix(&project.directory).unwrap_or(file).display().to_string();
            project.untrusted = files.iter().map(shown).collect();
            self.ask_trust();
        }
    }

    /// The user has trusted the folder from outside the room.
    pub(super) fn trusted_elsewhere(&mut self) {
        if let Some(question) = self.trust_question() {
            self.apply(question, YES);
        }
        self.setup.project.untrusted.clear();
    }

    pub(super) fn trust(&mut self) {
        self.setup.project.untrusted.clear();
        self.setup.surroundings.trusted = true;
        self.out.push(Effect::Trust);
        self.reply(Sentence::Trusted, &[]);
        self.warm_up();
    }

    pub(super) fn refuse_trust(&mut self) {
        self.end_agents();
        self.reply(Sentence::NotTrusted, &[]);
    }

    /// Nobody is there to ask.
    pub(super) fn lack_trust(&mut self) {
        let had_turn = self.turn.is_some();
        self.end_agents();
        if had_turn || !self.backlog.queue.is_empty() {
            let how = self.text(Sentence::HowToTrust, &[("files", &self.setup.project.untrusted.join(", "))]);
            self.complain(self.text(Sentence::NotTrusted, &[]), &[&how]);
        }
    }

    /// Also those that were already running, which may reload the project's settings. Their work is kept.
    fn end_agents(&mut self) {
        let (pending, is_team) = (self.abandon_pending(), self.team.has_turn());
        match (self.cancel_turn(), pending) {
            (_, Some(request)) => self.backlog.queue.push_front(request),
            (Some(turn), None) if is_team || turn.has_begun() => self.backlog.set_aside(turn.remainder(), true),
            (Some(turn), None) => {
                self.history.exchanges.pop();
                self.backlog.queue.push_front(turn.retry());
            }
            (None, None) => {}
        }
        self.backlog.hold();
        for agent in self.conversations.agents() {
            self.close_conversation(&agent);
        }
    }
}
