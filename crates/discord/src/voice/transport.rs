//! The way for packets: UDP and RTP, encrypted between the bot and the voice server.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use aes_gcm::Aes256Gcm;
use aes_gcm::aead::{Aead, KeyInit, Nonce, Payload};
use chacha20poly1305::XChaCha20Poly1305;
use tokio::net::UdpSocket;
use tokio::time::timeout;

use super::signalling::{Ready, Session};

const AES: &str = "aead_aes256_gcm_rtpsize";
/// Every server has this one.
const CHACHA: &str = "aead_xchacha20_poly1305_rtpsize";
const OPUS: u8 = 120;
const SAMPLES_IN_FRAME: u32 = 960;
const DISCOVERY_LENGTH: usize = 74;
const DISCOVERY_TRIES: u32 = 5;
const DISCOVERY_WAIT: Duration = Duration::from_secs(1);

pub(super) enum Arrival {
    Audio(Sealed),
    /// An RTCP packet, which shows that the way is open.
    Report,
}

/// A packet whose frame is still encrypted from end to end.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Sealed {
    pub ssrc: u32,
    pub sequence: u16,
    /// `None` if the transport's key does not fit.
    pub frame: Option<Vec<u8>>,
}

/// A socket that the server has answered, before it has given a key.
pub(super) struct Route {
    socket: UdpSocket,
    ssrc: u32,
    /// Ours, as the server sees it.
    pub address: String,
    pub port: u16,
    pub mode: &'static str,
}

impl Route {
    pub async fn discover(Ready { ssrc, ip, port, modes }: Ready) -> io::Result<Self> {
        let any: IpAddr = if ip.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
        let socket = UdpSocket::bind((any, 0)).await?;
        socket.connect((ip, port)).await?;
        let mut request = [[0, 1, 0, 70], ssrc.to_be_bytes()].concat();
        request.resize(DISCOVERY_LENGTH, 0);
        for _ in 0..DISCOVERY_TRIES {
            socket.send(&request).await?;
            if let Ok(answer) = timeout(DISCOVERY_WAIT, discovered(&socket)).await {
                let (address, port) = answer?;
                let mode = if modes.iter().any(|mode| mode == AES) { AES } else { CHACHA };
                return Ok(Self { socket, ssrc, address, port, mode });
            }
        }
        Err(io::ErrorKind::TimedOut.into())
    }

    /// `None` if the server has not taken the mode that we chose.
    pub fn secure(self, session: &Session) -> Option<Transport> {
        let (Self { socket, ssrc, mode, .. }, key) = (self, (&session.secret_key).into());
        let cipher =
            if mode == AES { Cipher::Aes(Aes256Gcm::new(key).into()) } else { Cipher::ChaCha(KeyInit::new(key)) };
        (session.mode == mode).then_some(Transport { socket, ssrc, cipher, sent: 0 })
    }
}

async fn discovered(socket: &UdpSocket) -> io::Result<(String, u16)> {
    let mut answer = [0; DISCOVERY_LENGTH];
    while socket.recv(&mut answer).await? != DISCOVERY_LENGTH || answer[..2] != [0, 2] {}
    let address = answer[8..72].iter().take_while(|byte| **byte != 0).map(|byte| char::from(*byte)).collect();
    Ok((address, u16::from_be_bytes([answer[72], answer[73]])))
}

pub(super) struct Transport {
    socket: UdpSocket,
    pub ssrc: u32,
    cipher: Cipher,
    /// Gives each packet its nonce, its number and its time. It lasts for years.
    sent: u32,
}

impl Transport {
    /// It may be cancelled.
    pub async fn receive(&self) -> Arrival {
        let mut datagram = [0; 2048];
        loop {
            // An error is word of some packet that did not arrive, and the next may.
            let length = self.socket.recv(&mut datagram).await.unwrap_or(0);
            if let Some(arrival) = self.cipher.read(&datagram[..length]) {
                return arrival;
            }
        }
    }

    pub async fn send(&mut self, frame: &[u8]) {
        self.sent = self.sent.wrapping_add(1);
        let (counter, time) = (self.sent.to_be_bytes(), self.sent.wrapping_mul(SAMPLES_IN_FRAME).to_be_bytes());
        let header = [[0x80, OPUS, counter[2], counter[3]], time, self.ssrc.to_be_bytes()].concat();
        if let Some(packet) = self.cipher.seal(&header, frame, counter) {
            let _ = self.socket.send(&packet).await;
        }
    }

    /// Keeps a router from forgetting a call in which the bot says nothing.
    pub async fn keep_alive(&self) {
        let _ = self.socket.send(&self.ssrc.to_be_bytes()).await;
    }
}

enum Cipher {
    Aes(Box<Aes256Gcm>),
    ChaCha(XChaCha20Poly1305),
}

impl Cipher {
    fn seal(&self, header: &[u8], body: &[u8], counter: [u8; 4]) -> Option<Vec<u8>> {
        let payload = Payload { msg: body, aad: header };
        let sealed = match self {
            Self::Aes(cipher) => cipher.encrypt(&nonce::<Aes256Gcm>(counter), payload),
            Self::ChaCha(cipher) => cipher.encrypt(&nonce::<XChaCha20Poly1305>(counter), payload),
        };
        Some([header, &sealed.ok()?, &counter].concat())
    }

    /// `None` for what is neither Opus nor a report, such as video.
    fn read(&self, datagram: &[u8]) -> Option<Arrival> {
        match *datagram {
            [0x80..=0xBF, 200..=207, _, _, _, _, _, _, ..] => Some(Arrival::Report),
            [0x80..=0xBF, kind, high, low, _, _, _, _, a, b, c, d, ..] if kind & 0x7F == OPUS => {
                let (ssrc, sequence) = (u32::from_be_bytes([a, b, c, d]), u16::from_be_bytes([high, low]));
                Some(Arrival::Audio(Sealed { ssrc, sequence, frame: self.frame_in(datagram) }))
            }
            _ => None,
        }
    }

    /// Of a header's extension only the first word is in the clear, which gives its length.
    fn frame_in(&self, packet: &[u8]) -> Option<Vec<u8>> {
        let (is_padded, is_extended, sources) = (packet[0] & 0x20 != 0, packet[0] & 0x10 != 0, packet[0] & 0x0F);
        let (packet, counter) = packet.split_last_chunk()?;
        let (header, sealed) = packet.split_at_checked(12 + 4 * (usize::from(sources) + usize::from(is_extended)))?;
        let payload = Payload { msg: sealed, aad: header };
        let body = match self {
            Self::Aes(cipher) => cipher.decrypt(&nonce::<Aes256Gcm>(*counter), payload).ok()?,
            Self::ChaCha(cipher) => cipher.decrypt(&nonce::<XChaCha20Poly1305>(*counter), payload).ok()?,
        };
        let extension = if is_extended { 4 * usize::from(u16::from_be_bytes(*header.last_chunk()?)) } else { 0 };
        let padding = if is_padded { usize::from(*body.last()?) } else { 0 };
        Some(body.get(extension..body.len().checked_sub(padding)?)?.to_vec())
    }
}

fn nonce<C: Aead>(counter: [u8; 4]) -> Nonce<C> {
    let mut nonce = Nonce::<C>::default();
    nonce[..4].copy_from_slice(&counter);
    nonce
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn cipher(key: u8) -> Cipher {
        Cipher::ChaCha(KeyInit::new(&[key; 32].into()))
    }

    /// With `more` at the end of the header.
    fn packet(first: u8, kind: u8, more: &[u8], body: &[u8]) -> Vec<u8> {
        let header = [&[first, kind, 1, 2, 0, 0, 0, 0, 0, 0, 0, 9], more].concat();
        cipher(1).seal(&header, body, [0, 0, 0, 5]).unwrap()
    }

    #[test]
    fn the_frame_is_found_between_any_header_and_padding() {
        let audio = |key, packet: Vec<u8>| match cipher(key).read(&packet)? {
            Arrival::Audio(sealed) => Some(sealed),
            Arrival::Report => None,
        };
        let holding = |frame: Option<&[u8]>| Some(Sealed { ssrc: 9, sequence: 258, frame: frame.map(<[u8]>::to_vec) });
        let two_sources_and_a_word = [0, 0, 0, 1, 0, 0, 0, 2, 0xBE, 0xDE, 0, 1];
        let full = packet(0xB2, 0x80 | OPUS, &two_sources_and_a_word, &[8, 8, 8, 8, 7, 7, 0, 2]);
        assert_eq!(audio(1, full), holding(Some(&[7, 7])));
        assert_eq!(audio(1, packet(0xA0, OPUS, &[], &[0, 0, 3])), holding(Some(&[])));
        assert_eq!(audio(1, packet(0xA0, OPUS, &[], &[0, 0, 4])), holding(None), "more padding than packet");
        assert_eq!(audio(2, packet(0x80, OPUS, &[], &[7])), holding(None), "a wrong key is shown, not hidden");
        assert_eq!(audio(1, packet(0x80, 101, &[], &[7])), None, "video");
    }

    proptest! {
        #[test]
        fn a_frame_is_never_more_than_was_sent(first in 0x80_u8..=0xBF, more: Vec<u8>, body: Vec<u8>, cut in 0..40_usize) {
            let packet = packet(first, OPUS, &more[..more.len().min(8)], &body);
            if let Some(Arrival::Audio(Sealed { frame: Some(frame), .. })) =
                cipher(1).read(&packet[..packet.len().saturating_sub(cut / 2)])
            {
                prop_assert!(frame.len() <= body.len() && cut < 2);
            }
        }
    }
}
