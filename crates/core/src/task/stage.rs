//! What a task is doing. It is at one stage at a time.

use super::admitting::Pending;
use super::interview::Interview;
use super::landing::Errand;
use super::team::Shift;
use super::turn::Turn;
use super::undo::Undoing;
use crate::memory::Purpose;

#[derive(Debug, Default)]
pub(super) enum Stage {
    #[default]
    Idle,
    /// A request waits for its specialist, its route or the user's word.
    Admitting(Pending),
    /// A specialist is being created, perhaps for a request that waits meanwhile.
    Interviewing {
        interview: Box<Interview>,
        pending: Option<Pending>,
        research: Option<Box<Turn>>,
    },
    Running(Box<Turn>),
    /// A team's whole run is one turn, so whatever stops, times or resumes a turn does so for a team.
    Team(Box<Turn>, Box<Shift>),
    Undoing(Undoing),
    Worktree(Errand),
}

impl Stage {
    pub fn is_idle(&self) -> bool {
        matches!(self, Self::Idle)
    }

    /// On a request, that is. An undo is none.
    pub fn is_at_work(&self) -> bool {
        !matches!(self, Self::Idle | Self::Undoing(_))
    }

    pub fn is_before_turn(&self) -> bool {
        matches!(self, Self::Admitting(_) | Self::Interviewing { .. })
    }

    pub fn turn(&self) -> Option<&Turn> {
        match self {
            Self::Running(turn) | Self::Team(turn, _) | Self::Interviewing { research: Some(turn), .. } => Some(turn),
            _ => None,
        }
    }

    pub fn turn_mut(&mut self) -> Option<&mut Turn> {
        match self {
            Self::Running(turn) | Self::Team(turn, _) | Self::Interviewing { research: Some(turn), .. } => Some(turn),
            _ => None,
        }
    }

    pub fn pending(&self) -> Option<&Pending> {
        match self {
            Self::Admitting(pending) | Self::Interviewing { pending: Some(pending), .. } => Some(pending),
            _ => None,
        }
    }

    pub fn pending_mut(&mut self) -> Option<&mut Pending> {
        match self {
            Self::Admitting(pending) | Self::Interviewing { pending: Some(pending), .. } => Some(pending),
            _ => None,
        }
    }

    pub fn interview(&self) -> Option<&Interview> {
        if let Self::Interviewing { interview, .. } = self { Some(interview) } else { None }
    }

    pub fn interview_mut(&mut self) -> Option<&mut Interview> {
        if let Self::Interviewing { interview, .. } = self { Some(interview) } else { None }
    }

    /// A whole team has the turn, and not a delegate alone.
    pub fn has_whole_team(&self) -> bool {
        matches!(self, Self::Team(turn, _) if turn.request.purpose == Purpose::Team)
    }

    pub fn begin_admitting(&mut self, new: Pending) {
        match self {
            Self::Interviewing { pending, .. } => *pending = Some(new),
            _ => *self = Self::Admitting(new),
        }
    }

    pub fn take_pending(&mut self) -> Option<Pending> {
        match std::mem::take(self) {
            Self::Admitting(pending) => Some(pending),
            Self::Interviewing { interview, pending, research } => {
                *self = Self::Interviewing { interview, pending: None, research };
                pending
            }
            other => {
                *self = other;
                None
            }
        }
    }

    pub fn begin_turn(&mut self, turn: Turn) {
        match self {
            Self::Interviewing { research, .. } => *research = Some(Box::new(turn)),
            _ => *self = Self::Running(Box::new(turn)),
        }
    }

    pub fn take_turn(&mut self) -> Option<Turn> {
        match std::mem::take(self) {
            Self::Running(turn) | Self::Team(turn, _) => Some(*turn),
            Self::Interviewing { interview, pending, research } => {
                *self = Self::Interviewing { interview, pending, research: None };
                research.map(|turn| *turn)
            }
            other => {
                *self = other;
                None
            }
        }
    }

    pub fn begin_interview(&mut self) {
        *self = Self::Interviewing { interview: Box::default(), pending: self.take_pending(), research: None };
    }

    /// What waited for the interview, or ran for it, goes on alone.
    pub fn end_interview(&mut self) {
        *self = match std::mem::take(self) {
            Self::Interviewing { pending: Some(pending), .. } => Self::Admitting(pending),
            Self::Interviewing { research, .. } => research.map_or(Self::Idle, Self::Running),
            other => other,
        };
    }

    /// The turn goes on as any other.
    pub fn end_shift(&mut self) {
        *self = match std::mem::take(self) {
            Self::Team(turn, _) => Self::Running(turn),
            other => other,
        };
    }
}
