//! The verdict on who should take a task.

#[derive(Debug, Clone, PartialEq)]
pub struct Ranking {
    /// Best first, and at most five.
    pub candidates: Vec<Candidate>,
    pub fit: Fit,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Candidate {
    pub name: String,
    pub score: f32,
    /// In English, for the screen.
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    /// The first candidate has a wide lead.
    Clear,
    Narrow,
    /// The task is plainly outside every specialist's trade.
    None,
}

/// A correction: the user gave this task to this specialist.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Lesson {
    pub task: String,
    pub specialist: String,
}
