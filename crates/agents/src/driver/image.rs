//! An attached image, for the protocols that carry its bytes.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// Agents scale an image down, but none takes a message of any size.
const MOST_BYTES: u64 = 20 << 20;

pub(super) struct Image {
    pub media_type: &'static str,
    pub base64: String,
}

impl Image {
    /// `None` if it is gone, too large or no image. The prompt names its path all the same.
    pub fn read(path: &Path) -> Option<Self> {
        path.metadata().ok().filter(|file| file.is_file() && file.len() <= MOST_BYTES)?;
        let bytes = std::fs::read(path).ok()?;
        let media_type = match bytes[..] {
            [0x89, b'P', b'N', b'G', ..] => "image/png",
            [0xff, 0xd8, ..] => "image/jpeg",
            _ => return None,
        };
        Some(Self { media_type, base64: STANDARD.encode(bytes) })
    }
}
