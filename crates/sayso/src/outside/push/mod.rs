//! Sends the pushes of all rooms, one at a time and within the service's limits.

mod service;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use sayso_core::outside::Push;
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep, sleep_until};

pub use service::{NTFY_TOPIC, Service};

use crate::disk::credentials::Secret;
use crate::disk::home::Home;
use crate::disk::settings;
use service::Refusal;

const ATTEMPTS: usize = 3;
/// Pushover asks for this between attempts, and ntfy allows one more message in this time once its burst is spent.
const PAUSE: Duration = Duration::from_secs(5);
const BURST: u32 = 60;
/// How long a service is left alone that has refused our keys, or whose quota is spent.
const COOLDOWN: Duration = Duration::from_secs(3600);

#[derive(Clone, Default)]
pub struct Pusher(Arc<Mutex<Quota>>);

#[derive(Default)]
struct Quota {
    /// The title and body of each push that is too recent to be sent again, and until when.
    recent: Vec<(String, String, Instant)>,
    /// When all that has been sent is paid off, at one message for each [`PAUSE`].
    paid_off: Option<Instant>,
    cooldown: Option<Cooldown>,
}

struct Cooldown {
    until: Instant,
    /// With other keys the service is tried again at once.
    keys: Vec<Secret>,
    cause: String,
}

impl Pusher {
    /// Also succeeds when the same push has only just been sent.
    pub async fn send(&self, home: &Home, settings: &settings::Push, push: Push, link: Option<&str>) -> Result<()> {
        let service = Service::find(home, settings)?;
        let mut quota = self.0.lock().await;
        let now = Instant::now();
        quota.recent.retain(|(.., until)| now < *until);
        if quota.recent.iter().any(|(title, body, _)| (title, body) == (&push.title, &push.body)) {
            return Ok(());
        }
        if let Some(cooldown) =
            quota.cooldown.as_ref().filter(|cooldown| now < cooldown.until && cooldown.keys == service.keys())
        {
            bail!("{}", cooldown.cause);
        }
        for attempt in 1.. {
            sleep_until(quota.next_slot(Instant::now())).await;
            match service.post(&push, link).await {
                Ok(()) => break,
                Err(Refusal::ForNow(_)) if attempt < ATTEMPTS => sleep(PAUSE).await,
                Err(Refusal::ForNow(cause) | Refusal::ThisOne(cause)) => bail!(cause),
                Err(Refusal::ForLong(cause)) => {
                    quota.cooldown =
                        Some(Cooldown { until: now + COOLDOWN, keys: service.keys(), cause: cause.clone() });
                    bail!(cause);
                }
            }
        }
        quota.recent.push((push.title, push.body, Instant::now() + settings.debounce.limit().unwrap_or_default()));
        Ok(())
    }
}

impl Quota {
    fn next_slot(&mut self, now: Instant) -> Instant {
        let paid_off = self.paid_off.map_or(now, |paid_off| paid_off.max(now)) + PAUSE;
        self.paid_off = Some(paid_off);
        now + (paid_off - now).saturating_sub(PAUSE * BURST)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn after_a_burst_pushes_are_spaced_out_until_the_allowance_is_back() {
        let (mut quota, now) = (Quota::default(), Instant::now());
        assert!((0..60).all(|_| quota.next_slot(now) == now));
        assert_eq!([quota.next_slot(now), quota.next_slot(now)], [now + PAUSE, now + PAUSE * 2]);
        assert_eq!(quota.next_slot(now + PAUSE * 3), now + PAUSE * 3);
    }
}
