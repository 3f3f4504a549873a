//! What the members of a team say to each other. The names are public: see docs/team.md.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub from: Member,
    pub to: Member,
    pub kind: EntryKind,
    pub content: String,
}

/// Declares an enum whose variants have public names, for events, the store and the screen alike.
macro_rules! named {
    ($(#[$about:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$about])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
        pub enum $name { $($(#[$doc])* #[serde(rename = $word)] $variant,)* }

        impl $name {
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
            }

            pub fn named(name: &str) -> Option<Self> {
                match name { $($word => Some(Self::$variant),)* _ => None }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.pad(self.name())
            }
        }
    };
}

named! {
    Member {
        User = "user",
        Architect = "architect",
        Developer = "developer",
        Verifier = "verifier",
        Sayso = "sayso",
        Everyone = "*",
    }
}

named! {
    EntryKind {
        Task = "task",
        Design = "design",
        Question = "question",
        Answer = "answer",
        /// The developer's report of an attempt.
        Result = "result",
        /// What the project's check command printed.
        Check = "check",
        Pass = "pass",
        Fail = "fail",
        /// Words that the user added on the way.
        Remark = "remark",
        /// The delegate failed, and the default agent takes its place.
        Fallback = "fallback",
        /// Something that is no verdict and moves nothing, such as an outage.
        Note = "note",
        /// Its content is the name of an [`Ending`].
        Ending = "ending",
    }
}

named! {
    Ending {
        Passed = "passed",
        /// The verifier said PASS although the project's check did not succeed.
        CheckFailed = "check_failed",
        OutOfRounds = "out_of_rounds",
        OutOfTime = "out_of_time",
        OutOfCost = "out_of_cost",
        ArchitectFailed = "architect_failed",
        DeveloperFailed = "developer_failed",
        /// No verdict could be had, so the work has neither passed nor failed.
        Unverified = "unverified",
        Cancelled = "cancelled",
    }
}

impl Ending {
    /// How a run ends when this member cannot do its part.
    pub fn without(member: Member) -> Self {
        match member {
            Member::Architect => Self::ArchitectFailed,
            Member::Verifier => Self::Unverified,
            _ => Self::DeveloperFailed,
        }
    }
}

impl std::fmt::Display for Entry {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} → {} ({})\n{}", self.from, self.to, self.kind, self.content.trim_end())
    }
}
