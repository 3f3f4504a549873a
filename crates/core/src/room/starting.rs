//! What a room says and does as it opens.

use super::{Front, Opening, Room};
use crate::backlog::is_about_plan;
use crate::event::Event;
use crate::language::Sentence;

impl Room {
    pub(super) fn start(&mut self) {
        // The grammar builds its tables on first use, which should not be the user's first request.
        self.command_in("hello");
        self.greet();
        if self.setup.front == Front::Headless {
            return;
        }
        if self.setup.project.untrusted.is_empty() {
            self.warm_up();
        } else {
            self.ask_trust();
        }
        if self.plan.is_some() {
            self.tell(Sentence::PlanStillOpen, &[]);
            self.read_plan();
            if let Some(change) = self.backlog.unfinished.take_if(|work| is_about_plan(&work.request)) {
                self.tell(Sentence::ChangeNotApplied, &[("request", &change.request.brief())]);
            }
            self.drop_plan_talk();
        } else {
            self.drop_plan_talk();
            self.offer_unfinished();
        }
    }

    fn greet(&mut self) {
        let Opening { switched, is_second, no_agent, wanted_audio } = self.setup.opening;
        if switched {
            let name = self.setup.project.name.clone().unwrap_or_default();
            self.told.owed_idle = true;
            self.tell(Sentence::NowInProject, &[("project", &name)]);
        } else {
            self.emit(Event::Ready);
            match self.setup.front {
                _ if !wanted_audio => {}
                Front::Attended { hears: false, speaks: false } => self.note(Sentence::NoAudio, &[]),
                Front::Attended { hears: false, .. } => self.tell(Sentence::NoMicrophone, &[]),
                Front::Attended { speaks: false, .. } => self.note(Sentence::NoSpeaker, &[]),
                Front::Attended { .. } | Front::Headless => {}
            }
            if no_agent {
                self.explain_no_agent();
            }
        }
        if is_second {
            self.note(Sentence::SecondRoom, &[]);
        }
    }
}
