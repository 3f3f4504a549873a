//! Deletes the trees of tasks that have been put away, while the room goes on.

use std::path::Path;
use std::time::Duration;

use tokio::sync::watch;

/// Enough for most trees. What is left of a larger one goes when a room next opens.
const WAIT_AT_END: Duration = Duration::from_secs(1);

/// Each thread that is deleting holds a receiver.
#[derive(Default)]
pub struct Trash(watch::Sender<()>);

impl Trash {
    pub fn empty(&self, data: &Path) {
        if !sayso_workspace::has_trash(data) {
            return;
        }
        let (data, working) = (data.to_owned(), self.0.subscribe());
        // Not one of tokio's threads, which the end of its runtime would wait for.
        let _ = std::thread::Builder::new().name("trash".into()).spawn(move || {
            if let Err(error) = sayso_workspace::empty_trash(&data) {
                tracing::warn!("cannot delete a task's old tree: {error}");
            }
            drop(working);
        });
    }

    pub async fn shut_down(&self) {
        let _ = tokio::time::timeout(WAIT_AT_END, self.0.closed()).await;
    }
}
