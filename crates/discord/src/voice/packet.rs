//! What an audio packet turned out to hold.

use davey::OPUS_SILENCE_PACKET;

use super::keys::Keys;
use super::transport::Sealed;
use crate::Id;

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
    /// Only the key of the one whom the server has named is tried. Any member of a call can work out any other's, so a
    /// key that fits does not say who spoke.
    pub fn open(Sealed { ssrc, sequence, frame }: Sealed, sender: Option<Id>, keys: &mut Keys) -> Self {
        let frame = match frame.as_deref() {
            Some([]) => Frame::Empty,
            Some(plain) if plain == OPUS_SILENCE_PACKET => Frame::Silence,
            sealed => match sealed.zip(sender).and_then(|(sealed, sender)| keys.decrypt(sender, sealed)) {
                // These bytes set Opus's flag for silence, whatever follows.
                Some(opus) if opus.starts_with(&OPUS_SILENCE_PACKET) => Frame::Silence,
                Some(opus) if opus.is_empty() => Frame::Empty,
                Some(opus) => Frame::Voice(opus),
                None => Frame::Unreadable,
            },
        };
        Self { ssrc, sequence, frame }
    }
}
