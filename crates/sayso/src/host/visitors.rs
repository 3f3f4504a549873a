//! Takes the calls that other processes make on the room's socket.

use std::collections::HashMap;

use sayso_core::input::Input;
use sayso_core::visit::{Answer, VisitId};
use tokio::sync::oneshot;

use super::Host;
use crate::protocol::socket::Call;

/// Those who wait for the room's answer.
pub type Visitors = HashMap<VisitId, oneshot::Sender<Answer>>;

impl Host {
    pub(super) fn called(&mut self, call: Call) {
        match call {
            Call::Request(request, reply) => drop(reply.send(self.call(request))),
            Call::Visit(id, visitor, visit, reply) => {
                self.visitors.insert(id, reply);
                self.step(Input::Visit { id, visitor, visit });
            }
            Call::VisitorLeft(id) => {
                self.visitors.remove(&id);
                self.step(Input::VisitorLeft(id));
            }
        }
    }

    pub(super) fn answer_visit(&mut self, id: VisitId, answer: Answer) {
        if let Some(visitor) = self.visitors.remove(&id) {
            let _ = visitor.send(answer);
        }
    }
}
