//! The labels of the corpus.

macro_rules! intents {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Intent {
            $($(#[$doc])* $name,)*
        }

        impl Intent {
            pub const ALL: &[Self] = &[$(Self::$name,)*];
        }
    };
}

intents! {
    /// Anything that the current agent should get.
    Request,
    /// A request for another agent, which it names.
    ForAgent,
    /// Takes one request out of the queue.
    Withdraw,
    Stop,
    Status,
    StopListening,
    StopTalking,
    Wait,
    Faster,
    Slower,
    Louder,
    Quieter,
    Repeat,
    GoOn,
    Undo,
    WhatChanged,
    WalkChanges,
    ReadError,
    ReadCommand,
    WhatDidYouHear,
    NewConversation,
    Spending,
    ContextUsed,
    WhoIsThis,
    WhatDidIMiss,
    TextOnly,
    Aloud,
    Help,
    ListRules,
    ShowQueue,
    ClearQueue,
}

impl Intent {
    /// Whether its words may be about anything.
    pub const fn has_free_text(self) -> bool {
        matches!(self, Self::Request | Self::ForAgent | Self::Withdraw)
    }
}
