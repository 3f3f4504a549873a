//! The queue of messages to a room, each with the way back for its acknowledgement.

use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Instant;

use sayso_core::memory::TaskId;
use sayso_core::protocol::{Ack, Message, Refusal};
use tokio::sync::mpsc::error::TrySendError;
use tokio::sync::{mpsc, oneshot};

/// More than a page may send in one burst.
const CAPACITY: usize = 256;

pub type Inbox = mpsc::Receiver<Envelope>;

pub fn channel() -> (Sender, Inbox) {
    let (sender, inbox) = mpsc::channel(CAPACITY);
    (Sender { queue: sender, from: None }, inbox)
}

pub struct Envelope {
    pub message: Message,
    pub from: Option<Keyboard>,
    pub ticket: Option<Ticket>,
    pub sent: Instant,
    pub ack: oneshot::Sender<Ack>,
}

/// Goes with a message that is sent again until it is acknowledged, so that it takes effect once and in one room.
#[derive(Debug, Clone)]
pub struct Ticket {
    /// Chosen at random by the sender.
    pub id: String,
    /// The key of the room that was on screen.
    pub room: Option<String>,
    /// The task that had the focus there, for words that go to whichever has it.
    pub focus: Option<TaskId>,
}

/// One person's keyboard, whose messages arrive in the order in which they were sent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keyboard {
    Terminal(u64),
    Tab(u64),
}

#[derive(Clone)]
pub struct Sender {
    queue: mpsc::Sender<Envelope>,
    from: Option<Keyboard>,
}

/// A message's acknowledgement. The message arrives whether or not this is awaited.
pub struct Receipt(oneshot::Receiver<Ack>);

impl Sender {
    pub fn at(self, keyboard: Keyboard) -> Self {
        Self { from: Some(keyboard), ..self }
    }

    /// Never waits: a full queue refuses the message.
    pub fn send(&self, message: Message) -> Receipt {
        self.send_with(message, None)
    }

    pub fn send_with(&self, message: Message, ticket: Option<Ticket>) -> Receipt {
        let (envelope, receipt) = self.wrap(message);
        if let Err(TrySendError::Full(envelope)) = self.queue.try_send(Envelope { ticket, ..envelope }) {
            let _ = envelope.ack.send(Err(Refusal::Busy));
        }
        receipt
    }

    /// Waits for a place in the queue.
    pub async fn queue(&self, message: Message) {
        let _ = self.queue.send(self.wrap(message).0).await;
    }

    /// The same, on a thread of its own. False once the room has closed.
    pub fn blocking_queue(&self, message: Message) -> bool {
        self.queue.blocking_send(self.wrap(message).0).is_ok()
    }

    pub fn is_open(&self) -> bool {
        !self.queue.is_closed()
    }

    fn wrap(&self, message: Message) -> (Envelope, Receipt) {
        let (ack, receipt) = oneshot::channel();
        (Envelope { message, from: self.from, ticket: None, sent: Instant::now(), ack }, Receipt(receipt))
    }
}

impl Future for Receipt {
    type Output = Ack;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Ack> {
        Pin::new(&mut self.0).poll(context).map(|ack| ack.unwrap_or(Err(Refusal::Closed)))
    }
}
