//! What sayso keeps on disk.

pub mod attachments;
pub mod credentials;
pub(crate) mod home;
pub(crate) mod latency;
pub mod routing;
pub(crate) mod settings;
pub mod specialists;
pub(crate) mod store;
pub(crate) mod whole_file;
