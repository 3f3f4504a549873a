//! The one job that is running for a task's team.

use std::pin::Pin;

use sayso_core::agent::TurnId;
use sayso_core::input::Input;
use sayso_core::team::News;

/// Dropping it ends the job.
#[derive(Default)]
pub struct TeamJob(Option<Pin<Box<dyn Future<Output = Input> + Send>>>);

impl TeamJob {
    /// Cancel safe.
    pub async fn finished(&mut self) -> Option<Input> {
        let input = self.0.as_mut()?.await;
        self.0 = None;
        Some(input)
    }

    pub fn start(&mut self, turn: TurnId, job: impl Future<Output = News> + Send + 'static) {
        self.0 = Some(Box::pin(async move { Input::Team { turn, news: job.await } }));
    }
}
