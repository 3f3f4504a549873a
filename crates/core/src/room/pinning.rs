//! "Use Opus from now on": a model that stands in for the routing table's choice, for one agent and this run.

use super::Room;
use crate::event::ModelMenu;
use crate::language::Sentence;
use crate::memory::Request;

impl Room {
    /// `None` gives the choice back.
    pub(super) fn pin_model(&mut self, name: Option<String>) {
        let agent = self.current_agent();
        let label = self.label(&agent);
        let Some(name) = name else {
            self.gate.pinned.remove(&agent);
            return self.reply(Sentence::ModelUnpinned, &[("agent", &label)]);
        };
        let mut trial = Request::default();
        trial.assignment.model = Some(name.clone());
        match self.route_of(&trial, None).map(|route| route.model.unwrap_or_default()) {
            Ok(model) => {
                self.reply(Sentence::ModelPinned, &[("agent", &label), ("model", &model.name)]);
                self.gate.pinned.insert(agent, model.id);
            }
            Err(refusal) => {
                let said = self.text(Sentence::ModelNotPinned, &[("agent", &label), ("model", &name)]);
                self.complain(said, &[&refusal.to_string()]);
            }
        }
    }

    /// The model that the request itself names, or else the one that `agent` stays on.
    pub(super) fn named_model<'a>(&'a self, request: &'a Request, agent: &str) -> Option<&'a str> {
        request.assignment.model.as_ref().or(self.gate.pinned.get(agent)).map(String::as_str)
    }

    pub(super) fn model_menu(&self) -> ModelMenu {
        let agent = self.current_agent();
        let offered = self.conversations.get(&agent).into_iter().flat_map(|conversation| &conversation.offered);
        ModelMenu {
            offered: offered.filter(|model| !self.gate.table.forbids(model)).cloned().collect(),
            pinned: self.gate.pinned.get(&agent).cloned(),
            agent,
        }
    }
}
