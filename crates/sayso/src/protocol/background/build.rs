//! Tells which of two sayso programs is the newer.

use std::os::unix::fs::MetadataExt;

use serde::{Deserialize, Serialize};

/// Ordered by version, and two builds of one version by the age of their files.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Build {
    version: Vec<u32>,
    modified: i64,
}

impl Build {
    /// Ask early: the file may be replaced while the process runs.
    pub fn own() -> Self {
        let version = env!("CARGO_PKG_VERSION").split(['.', '-']).map_while(|part| part.parse().ok()).collect();
        let modified = std::env::current_exe().and_then(std::fs::metadata).map_or(0, |about| about.mtime());
        Self { version, modified }
    }
}
