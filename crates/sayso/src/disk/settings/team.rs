//! `[team]`: how far a team may go.

use anyhow::{Result, ensure};
use sayso_core::team::Limits;
use serde::Deserialize;

use super::Seconds;

const MOST_ROUNDS: usize = 20;

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Team {
    rounds: usize,
    max_cost: f64,
    pub check_timeout: Seconds,
    delegate_timeout: Seconds,
}

impl Default for Team {
    fn default() -> Self {
        let Limits { rounds, cost, delegate_time } = Limits::default();
        let delegate_timeout = Seconds::new(delegate_time.unwrap_or_default().as_secs());
        Self { rounds, max_cost: cost.unwrap_or_default(), check_timeout: Seconds::new(600), delegate_timeout }
    }
}

impl Team {
    pub(super) fn check(&self) -> Result<()> {
        ensure!((1..=MOST_ROUNDS).contains(&self.rounds), "team.rounds must be from 1 to {MOST_ROUNDS}");
        ensure!(self.max_cost >= 0.0, "team.max_cost must be a number of dollars, or 0 for no limit");
        Ok(())
    }

    pub fn limits(&self) -> Limits {
        let cost = (self.max_cost > 0.0).then_some(self.max_cost);
        Limits { rounds: self.rounds, cost, delegate_time: self.delegate_timeout.limit() }
    }
}
