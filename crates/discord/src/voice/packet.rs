//! Finds the Opus frame in a packet.
//!
//! Songbird can decode too, but it hands DAVE's trailer to the decoder, which ruins CELT frames without an error.

use songbird::constants::SILENT_FRAME;
use songbird::events::context_data::RtpData;
use songbird::packet::Packet as _;

/// The transport cipher's tag and counter.
const TRANSPORT_TAIL: usize = 20;
/// DAVE's tag, nonce, size and marker, at their shortest.
const DAVE_TRAILER: usize = 12;

pub(super) struct Packet {
    pub ssrc: u32,
    pub sequence: u16,
    pub frame: Frame,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Frame {
    /// Opus that DAVE has shown to be its sender's.
    Voice(Vec<u8>),
    /// The sender has stopped talking. This alone is sent without DAVE.
    Silence,
    /// Only padding, which takes no time.
    Empty,
    /// It failed to decrypt, or was not encrypted from end to end. Songbird passes both on without saying so.
    Unreadable,
}

impl Packet {
    pub fn read(data: &RtpData) -> Self {
        let rtp = data.rtp();
        let frame = Frame::read(rtp.payload(), rtp.get_padding() != 0, data.payload_offset, data.payload_end_pad);
        Self { ssrc: rtp.get_ssrc(), sequence: rtp.get_sequence().into(), frame: frame.unwrap_or(Frame::Unreadable) }
    }
}

impl Frame {
    /// Songbird has removed `tail` bytes in all. What neither the transport nor the padding explains was DAVE's.
    fn read(payload: &[u8], is_padded: bool, offset: usize, tail: usize) -> Option<Self> {
        let padding = if is_padded { *payload.get(payload.len().checked_sub(TRANSPORT_TAIL + 1)?)? } else { 0 };
        let trailer = tail.checked_sub(TRANSPORT_TAIL + usize::from(padding))?;
        match payload.get(offset..payload.len().checked_sub(tail)?)? {
            [] => Some(Self::Empty),
            opus if opus == SILENT_FRAME => Some(Self::Silence),
            opus => (trailer >= DAVE_TRAILER).then(|| Self::Voice(opus.to_vec())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_dave_decrypted_is_voice() {
        let payload =
            |trailer: usize, padding: &[u8]| [&[9; 4], &[1, 2, 3][..], &vec![0; trailer], padding, &[0; 20]].concat();
        let voice = Some(Frame::Voice(vec![1, 2, 3]));
        assert_eq!(Frame::read(&payload(12, &[]), false, 4, 32), voice);
        assert_eq!(Frame::read(&payload(13, &[2, 2]), true, 4, 35), voice);
        assert_eq!(Frame::read(&payload(0, &[]), false, 4, 20), None);
        assert_eq!(Frame::read(&payload(0, &[16; 16]), true, 4, 36), None, "padding is no trailer");
        assert_eq!(Frame::read(&[255; 30], true, 0, 20), None);
        assert_eq!(Frame::read(&[1; 5], true, 9, 20), None);
    }
}
