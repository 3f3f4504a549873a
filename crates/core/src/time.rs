//! Time is an argument: the core never reads a clock.

/// Time since some fixed moment, on a clock that stands still while the machine sleeps.
pub type Time = std::time::Duration;
