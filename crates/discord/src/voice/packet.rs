//! What an audio packet turned out to hold.

use davey::OPUS_SILENCE_PACKET;

use super::transport::Sealed;

pub(super) struct Packet {
    pub ssrc: u32,
    pub sequence: u16,
    pub frame: Frame,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Frame {
    /// Opus that DAVE has shown to be its sender's.
    Voice(Vec<u8>),
    /// The sender has stopped talking. A client encrypts this too, but the server makes some without DAVE.
    Silence,
    /// Only padding, which takes no time.
    Empty,
    /// It failed to decrypt, was not encrypted from end to end, or is of a stream that has no name.
    Unreadable,
}

impl Packet {
    pub fn open(sealed: &Sealed, decrypt: impl FnOnce(&[u8]) -> Option<Vec<u8>>) -> Self {
        let frame = match sealed.frame.as_deref() {
            Some([]) => Frame::Empty,
            Some(plain) if plain == OPUS_SILENCE_PACKET => Frame::Silence,
            encrypted => match encrypted.and_then(decrypt) {
                // These bytes set Opus's flag for silence, whatever follows.
                Some(opus) if opus.starts_with(&OPUS_SILENCE_PACKET) => Frame::Silence,
                Some(opus) if opus.is_empty() => Frame::Empty,
                Some(opus) => Frame::Voice(opus),
                None => Frame::Unreadable,
            },
        };
        Self { ssrc: sealed.ssrc, sequence: sealed.sequence, frame }
    }
}
