//! The room's side of a conversation: orders in, reports out, and the prompts that wait their turn.

use std::collections::VecDeque;

use sayso_core::agent::{FailureKind, Order, Outcome, Progress, Prompt, Report, TurnId};
use tokio::sync::mpsc;

use crate::failure::failure;

const WAITING_LIMIT: usize = 32;

pub(super) struct Inbox {
    orders: mpsc::UnboundedReceiver<Order>,
    reports: mpsc::Sender<Report>,
    /// A prompt stays here until the moment it is sent, so it can be cancelled or added to while the agent starts.
    pub waiting: VecDeque<Prompt>,
    /// The requests whose background work is to be ended.
    pub to_end: Vec<TurnId>,
}

impl Inbox {
    pub fn new(orders: mpsc::UnboundedReceiver<Order>, reports: mpsc::Sender<Report>) -> Self {
        Self { orders, reports, waiting: VecDeque::new(), to_end: Vec::new() }
    }

    /// Cancel safe.
    pub async fn next(&mut self) -> Order {
        match self.orders.recv().await {
            Some(order) => order,
            None => std::future::pending().await,
        }
    }

    /// Deals with an order that is not for a running turn.
    pub async fn file(&mut self, order: Order) {
        match order {
            Order::Prompt(prompt) if self.waiting.len() < WAITING_LIMIT => self.waiting.push_back(prompt),
            Order::Prompt(prompt) => {
                let full = failure(FailureKind::Other, format!("{WAITING_LIMIT} requests are already waiting"));
                self.progress(prompt.turn, Progress::Ended(Outcome::Failed(full))).await;
            }
            Order::Steer { turn, text } => match self.waiting.iter_mut().find(|prompt| prompt.turn == turn) {
                Some(prompt) => prompt.text = format!("{}\n\n{text}", prompt.text),
                None => self.progress(turn, Progress::SteerMissed(text)).await,
            },
            Order::Cancel { turn } => match self.take(turn) {
                Some(prompt) => {
                    self.to_end.extend(prompt.continues);
                    self.progress(turn, Progress::Ended(Outcome::Cancelled)).await;
                }
                // It has only just ended, and the stop is meant for what it left running too.
                None => self.to_end.push(turn),
            },
            Order::EndBackground { origin } => self.to_end.push(origin),
            Order::Answer { .. } | Order::Reply { .. } => {}
        }
    }

    pub fn take(&mut self, turn: TurnId) -> Option<Prompt> {
        self.waiting.remove(self.waiting.iter().position(|prompt| prompt.turn == turn)?)
    }

    /// Goes on filing orders while `work` is done.
    pub async fn during<T>(&mut self, work: impl Future<Output = T>) -> T {
        let mut work = std::pin::pin!(work);
        loop {
            tokio::select! {
                biased;
                order = self.next() => self.file(order).await,
                done = &mut work => return done,
            }
        }
    }

    pub async fn progress(&self, turn: TurnId, progress: Progress) {
        self.report(Report::Turn(turn, progress)).await;
    }

    /// Waits for room, which holds back an agent that floods.
    pub async fn report(&self, report: Report) {
        let _ = self.reports.send(report).await;
    }
}
