//! How another process reaches a room: a socket that only the user can open, where a `Message` on one line of JSON is
//! answered with its `Ack` on another.

mod client;
mod lease;
mod locked;
mod rooms;
mod server;

use std::time::Duration;

pub use self::client::{is_held, send, status, visit};
pub use self::lease::{Lease, socket_of};
pub use self::locked::LockedSocket;
pub use self::rooms::{find_running, reload_running};

const PATIENCE: Duration = Duration::from_secs(3);
