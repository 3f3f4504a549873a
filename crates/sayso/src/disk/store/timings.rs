//! How long the stages of recent spoken turns took.

use anyhow::Result;

use super::Store;

const KEPT: u32 = 200;

/// In milliseconds. All but `recognition` follow one another, from the last word to the first audio.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Timing {
    /// From the last word until the text was final.
    pub end_of_turn: u32,
    /// The last pass of recognition, which runs during `end_of_turn`.
    pub recognition: u32,
    /// Until the request had been stored and sent.
    pub dispatch: u32,
    /// Until the agent had written a sentence.
    pub agent: u32,
    /// Until that sentence began to play.
    pub voice: u32,
}

impl Store {
    pub fn add_timing(&self, timing: Timing) -> Result<()> {
        let Timing { end_of_turn, recognition, dispatch, agent, voice } = timing;
        self.run(
            "INSERT INTO timings VALUES (NULL, ?, ?, ?, ?, ?)",
            [end_of_turn, recognition, dispatch, agent, voice],
        )?;
        self.run("DELETE FROM timings WHERE id <= last_insert_rowid() - ?", [KEPT]).map(drop)
    }

    pub fn timings(&self) -> Result<Vec<Timing>> {
        self.all("SELECT end_of_turn_ms, recognition_ms, dispatch_ms, agent_ms, voice_ms FROM timings", [], |row| {
            let (end_of_turn, recognition, dispatch, agent, voice) = row.try_into()?;
            Ok(Timing { end_of_turn, recognition, dispatch, agent, voice })
        })
    }
}
