//! Carries out a room's requests to outside services, none of which the room waits for.

use std::time::Duration;

use sayso_core::input::Input;
use sayso_core::outside::{Inbound, Occasion, Outbound, Pushes, Services};
use tokio::task::JoinSet;

use super::{Host, Resources};
use crate::outside::{progress, research};

/// A service that hangs must not make pushes pile up.
const MAX_WAITING_PUSHES: usize = 16;
/// How long a closing room waits for its last pushes.
const LAST_PUSH: Duration = Duration::from_secs(8);

#[derive(Default)]
pub struct Requests {
    pushes: JoinSet<Inbound>,
    others: JoinSet<Inbound>,
}

impl Requests {
    pub async fn next(&mut self) -> Option<Inbound> {
        tokio::select! {
            Some(Ok(news)) = self.pushes.join_next() => Some(news),
            Some(Ok(news)) = self.others.join_next() => Some(news),
            else => None,
        }
    }
}

pub fn services(with: &Resources) -> Services {
    let (push, progress) = (&with.settings.push, &with.settings.progress);
    let is_heard = !with.is_headless;
    Services {
        pushes: push.service.map(|_| Pushes {
            notify: push.notify,
            task_after: push.task_after.limit().unwrap_or_default(),
            question_after: push.question_after.limit(),
            details: push.details,
        }),
        searches: research::is_set_up(&with.home, &with.settings.research),
        summarises: progress.url.is_some(),
        verbose: is_heard && progress.verbose.unwrap_or(progress.url.is_some()),
    }
}

impl Host {
    pub(super) fn reach_out(&mut self, request: Outbound) {
        let (home, settings) = (self.with.home.clone(), &self.with.settings);
        let explain = |error: anyhow::Error| format!("{error:#}");
        match request {
            Outbound::Push(push) if push.only_if_unattended && self.publisher.feed().view().attended => {}
            Outbound::Push(_) if self.outside.pushes.len() >= MAX_WAITING_PUSHES => {
                let cause = format!("{MAX_WAITING_PUSHES} are already waiting for the service");
                self.pending.push_back(Input::Outside(Inbound::Pushed(Err(cause))));
            }
            Outbound::Push(push) => {
                let (pusher, settings) = (self.with.pusher.clone(), settings.push.clone());
                let link = self.publisher.feed().view().link(push.occasion == Occasion::Question);
                self.outside.pushes.spawn(async move {
                    Inbound::Pushed(pusher.send(&home, &settings, push, link.as_deref()).await.map_err(explain))
                });
            }
            Outbound::Search { id, query } => {
                let settings = settings.research.clone();
                self.outside.others.spawn(async move {
                    let (hits, failures) = research::search(&home, &settings, &query).await;
                    Inbound::Found { id, hits, failures }
                });
            }
            Outbound::Summarise { id, steps, language } => {
                let settings = settings.progress.clone();
                self.outside.others.spawn(async move {
                    let sentence = progress::summarise(&home, &settings, &steps, language).await.map_err(explain);
                    Inbound::Summary { id, sentence }
                });
            }
        }
    }

    /// `ask` and `chat` end with their last turn, which is the very one that a push tells of.
    pub(super) async fn finish_pushes(&mut self) {
        let deadline = tokio::time::Instant::now() + LAST_PUSH;
        while let Some(news) = match tokio::time::timeout_at(deadline, self.outside.pushes.join_next()).await {
            Ok(joined) => joined.and_then(Result::ok),
            Err(_) => {
                self.outside.pushes = JoinSet::new();
                Some(Inbound::Pushed(Err("the service had not taken it when sayso ended".into())))
            }
        } {
            self.step(Input::Outside(news));
        }
    }
}
