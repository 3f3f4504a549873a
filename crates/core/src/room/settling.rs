//! What follows from the new state, whichever input led to it.

use super::{Front, Room};
use crate::attention::Alertness;
use crate::effect::Effect;
use crate::event::{Activity, Event, Live, Microphone, Status};
use crate::language::Sentence;

impl Room {
    pub(super) fn settle(&mut self) {
        self.end_stranded_interview();
        self.withdraw_stranded_inquiries();
        // Declining a question can let a request through, and that request can raise the next.
        loop {
            self.advance_team();
            self.advance_gate();
            self.attend_to_background();
            self.start_next();
            if !self.is_unattended() || self.questions.is_empty() {
                break;
            }
            self.decline_questions();
        }
        if self.input_ended && self.turn.is_none() && !self.gate.is_busy() {
            self.end_background(|_| true);
        }
        self.ask_about_plan();
        // The sentence that led up to a permission goes to the voice before the permission holds the rest back.
        let asked = self.questions.open().is_some_and(|open| open.asking.shown.is_some());
        self.speak(asked && self.questions.awaits_permission());
        self.present_question();
        self.speak(self.questions.awaits_permission());
        let user_has_floor = self.ear.speaking && self.attention.alertness != Alertness::Asleep;
        self.narrator.set_paused(user_has_floor, &mut self.out);

        let awaits_answer = self.turn_awaits_answer() || self.trust_question().is_some();
        if let Some(turn) = &mut self.turn {
            let is_waiting = self.questions.awaits_permission() || self.team.awaits_user() || self.tree.held.is_some();
            turn.set_waiting(is_waiting || awaits_answer, self.now);
        }
        let expecting_answer = !self.questions.is_empty();
        if std::mem::replace(&mut self.told.expecting_answer, expecting_answer) != expecting_answer {
            self.out.push(Effect::ExpectAnswer(expecting_answer));
        }
        let status = self.status();
        if self.told.status.as_ref() != Some(&status) {
            self.told.status = Some(status.clone());
            self.out.push(Effect::Show(Live::Status(status)));
        }
        let is_working = self.turn.is_some() || self.gate.is_busy() || self.told.awaits_host || self.voicing.is_busy();
        let is_working = is_working || self.tree.is_busy();
        if !is_working && self.winding_down.is_empty() && self.questions.is_empty() && self.narrator.is_quiet() {
            let is_leaving_work = self.input_ended && !self.told.exit && !self.backlog.queue.is_empty();
            if is_leaving_work && self.setup.front != Front::Headless {
                let waiting = self.count(self.backlog.queue.len(), Sentence::OneWaits, Sentence::ManyWait);
                self.note(Sentence::KeptForNextTime, &[("waiting", &waiting)]);
            }
            if std::mem::take(&mut self.told.owed_idle) {
                self.emit(Event::Idle);
            }
            self.offer_voice();
            if self.input_ended && !std::mem::replace(&mut self.told.exit, true) {
                self.out.push(Effect::Exit);
            }
        }
    }

    fn status(&self) -> Status {
        let agent = self.turn.as_ref().map_or_else(|| self.current_agent(), |turn| turn.agent.clone());
        let activity = match () {
            () if self.ear.speaking => Activity::Hearing,
            () if self.narrator.is_speaking() => Activity::Speaking,
            () if !self.questions.is_empty() => Activity::Asking,
            () if self.turn.is_some() || self.gate.is_busy() => Activity::Thinking,
            () => Activity::Listening,
        };
        let microphone = match self.setup.front {
            Front::Attended { hears: false, .. } | Front::Headless => Microphone::Absent,
            _ if self.ear.muted => Microphone::Muted,
            _ if self.attention.alertness != Alertness::Awake => Microphone::Dozing,
            _ => Microphone::Open,
        };
        Status {
            activity,
            microphone,
            model: self.conversations.get(&agent).and_then(|conversation| conversation.model.clone()),
            agent: self.label(&agent),
            menu: self.model_menu(),
            project: self.setup.project.name.clone(),
            queued: self.backlog.queue.len(),
            sub_agents: self.turn.as_ref().map(|turn| turn.sub_agents.clone()).unwrap_or_default(),
            background: self.background.commands().filter_map(|(_, it)| it.command.clone()).collect(),
            verbose: self.verbose,
        }
    }
}
