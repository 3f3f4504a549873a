//! Carries [`sayso_core::protocol`] between a room and its front ends.
//!
//! Messages go in through an [`inbox`], from this process or over the room's [`socket`]. The room writes to its
//! [`feed`], and each front end reads that at its own pace as [`updates`]. A terminal does both through the
//! [`background`] process.

pub mod agent_tools;
pub mod background;
pub mod feed;
pub mod inbox;
pub mod socket;
pub mod updates;
