//! Other programs that wait for the room's answer.

use std::collections::HashMap;
use std::future::poll_fn;
use std::task::Poll;

use sayso_core::protocol::{Ack, Refusal, Reply};
use sayso_core::visit::{Answer, VisitId};
use tokio::sync::oneshot;

#[derive(Default)]
pub struct Visitors {
    waiting: HashMap<VisitId, oneshot::Sender<Ack>>,
    admitted: u64,
}

impl Visitors {
    pub fn admit(&mut self, ack: oneshot::Sender<Ack>) -> VisitId {
        self.admitted += 1;
        self.waiting.insert(VisitId(self.admitted), ack);
        VisitId(self.admitted)
    }

    pub fn answer(&mut self, id: VisitId, answer: Answer) {
        if let Some(ack) = self.waiting.remove(&id) {
            let _ = ack.send(answer.map(Reply::Answer).map_err(Refusal::Because));
        }
    }

    /// Resolves when one has stopped waiting.
    pub async fn left(&mut self) -> VisitId {
        poll_fn(|context| {
            let mut gone = self.waiting.extract_if(|_, ack| ack.poll_closed(context).is_ready());
            gone.next().map_or(Poll::Pending, |(id, _)| Poll::Ready(id))
        })
        .await
    }

    /// Each learns that the conversation has ended.
    pub fn send_away(&mut self) {
        self.waiting.clear();
    }
}
