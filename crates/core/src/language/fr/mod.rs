//! French, which sayso does not speak. It only tells a task from other talk, and matches it to a specialist.

pub(crate) mod phrases;
