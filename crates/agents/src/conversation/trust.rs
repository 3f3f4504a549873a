//! Holds an agent back from a project's own settings until the user trusts them.

use sayso_core::agent::Report;

use super::Open;
use super::inbox::Inbox;
use crate::project_hooks::TreeScan;

#[derive(Default)]
pub(super) struct TrustCheck(TreeScan);

impl TrustCheck {
    /// Returns once the agent may load the project as it now is. If trust is refused, the conversation is closed.
    pub async fn pass(&mut self, options: &Open, inbox: &mut Inbox, is_start: bool) {
        let Some(mut trusted) = options.trusted.clone().filter(|trusted| !*trusted.borrow()) else { return };
        let (mut scan, directory) = (std::mem::take(&mut self.0), options.directory.clone());
        let surveyed = tokio::task::spawn_blocking(move || (scan.hooks(&directory, is_start), scan));
        let files;
        (files, self.0) =
            inbox.during(surveyed).await.unwrap_or_else(|_| (vec![options.directory.clone()], TreeScan::default()));
        if files.is_empty() {
            return;
        }
        inbox.report(Report::Untrusted(files)).await;
        if !inbox.during(async { trusted.wait_for(|trusted| *trusted).await.is_ok() }).await {
            std::future::pending().await
        }
    }
}
