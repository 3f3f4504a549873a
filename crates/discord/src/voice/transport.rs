//! The way for packets: UDP and RTP, encrypted between the bot and the voice server.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::{Duration, Instant};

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
const FRAMES_IN_SECOND: u32 = 50;
const DISCOVERY_LENGTH: usize = 74;
const DISCOVERY_TRIES: u32 = 5;
const DISCOVERY_WAIT: Duration = Duration::from_secs(1);

pub(super) enum Arrival {
    Audio(Sealed),
    /// The answer to a probe. If the server sees us at another address now, it still sends audio to the old one.
    Address {
        has_changed: bool,
    },
    /// Such as a report or video, which shows only that the way is open.
    Other,
}

/// A host and a port.
type Address = (String, u16);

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
    pub address: Address,
    pub mode: &'static str,
}

impl Route {
    pub async fn discover(Ready { ssrc, ip, port, modes }: Ready) -> io::Result<Self> {
        let any: IpAddr = if ip.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
        let socket = UdpSocket::bind((any, 0)).await?;
        socket.connect((ip, port)).await?;
        for _ in 0..DISCOVERY_TRIES {
            socket.send(&probe(ssrc)).await?;
            if let Ok(answer) = timeout(DISCOVERY_WAIT, discovered(&socket)).await {
                let mode = if modes.iter().any(|mode| mode == AES) { AES } else { CHACHA };
                return Ok(Self { socket, ssrc, address: answer?, mode });
            }
        }
        Err(io::ErrorKind::TimedOut.into())
    }

    /// `None` if the server has not taken the mode that we chose.
    pub fn secure(self, session: &Session) -> Option<Transport> {
        let (Self { socket, ssrc, address, mode }, key) = (self, (&session.secret_key).into());
        let cipher =
            if mode == AES { Cipher::Aes(Aes256Gcm::new(key).into()) } else { Cipher::ChaCha(KeyInit::new(key)) };
        let clock = Clock { began: Instant::now(), frames: 0 };
        (session.mode == mode).then_some(Transport { socket, ssrc, address, cipher, sent: 0, clock })
    }
}

/// Asks the server for the address at which it sees us.
fn probe(ssrc: u32) -> Vec<u8> {
    let mut request = [[0, 1, 0, 70], ssrc.to_be_bytes()].concat();
    request.resize(DISCOVERY_LENGTH, 0);
    request
}

fn address_in(datagram: &[u8]) -> Option<Address> {
    let answer: &[u8; DISCOVERY_LENGTH] = datagram.try_into().ok().filter(|_| datagram.starts_with(&[0, 2]))?;
    let host = answer[8..72].iter().take_while(|byte| **byte != 0).map(|byte| char::from(*byte)).collect();
    Some((host, u16::from_be_bytes([answer[72], answer[73]])))
}

async fn discovered(socket: &UdpSocket) -> io::Result<Address> {
    let mut datagram = [0; 2048];
    loop {
        let length = socket.recv(&mut datagram).await?;
        if let Some(address) = address_in(&datagram[..length]) {
            return Ok(address);
        }
    }
}

pub(super) struct Transport {
    socket: UdpSocket,
    ssrc: u32,
    address: Address,
    cipher: Cipher,
    /// Gives each packet its nonce and its number. It lasts for years.
    sent: u32,
    clock: Clock,
}

impl Transport {
    /// It may be cancelled.
    pub async fn receive(&self) -> Arrival {
        let mut buffer = [0; 2048];
        let datagram = loop {
            // An error is word of some packet that did not arrive, and the next may.
            if let Ok(length) = self.socket.recv(&mut buffer).await {
                break &buffer[..length];
            }
        };
        match address_in(datagram) {
            Some(address) => Arrival::Address { has_changed: address != self.address },
            None => self.cipher.read(datagram).map_or(Arrival::Other, Arrival::Audio),
        }
    }

    pub async fn send(&mut self, frame: &[u8], due: Instant) {
        self.sent = self.sent.wrapping_add(1);
        let (counter, time) = (self.sent.to_be_bytes(), self.clock.stamp(due).to_be_bytes());
        let header = [[0x80, OPUS, counter[2], counter[3]], time, self.ssrc.to_be_bytes()].concat();
        if let Some(packet) = self.cipher.seal(&header, frame, counter) {
            let _ = self.socket.send(&packet).await;
        }
    }

    /// Keeps the server and any router from forgetting a call in which the bot says nothing, and asks for a sign of life.
    pub async fn keep_alive(&self) {
        let _ = self.socket.send(&self.ssrc.to_be_bytes()).await;
        let _ = self.socket.send(&probe(self.ssrc)).await;
    }
}

/// RTP's time runs on through a pause. If it did not, each sentence would seem late by the pause before it, and the
/// listener's client would buffer ever more.
struct Clock {
    began: Instant,
    frames: u32,
}

impl Clock {
    fn stamp(&mut self, due: Instant) -> u32 {
        let passed = (due.saturating_duration_since(self.began) * FRAMES_IN_SECOND).as_secs() as u32;
        self.frames = passed.max(self.frames.wrapping_add(1));
        self.frames.wrapping_mul(SAMPLES_IN_FRAME)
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

    /// `None` for what is not Opus.
    fn read(&self, datagram: &[u8]) -> Option<Sealed> {
        match *datagram {
            [0x80..=0xBF, kind, high, low, _, _, _, _, a, b, c, d, ..] if kind & 0x7F == OPUS => {
                let (ssrc, sequence) = (u32::from_be_bytes([a, b, c, d]), u16::from_be_bytes([high, low]));
                Some(Sealed { ssrc, sequence, frame: self.frame_in(datagram) })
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
        let audio = |key, packet: Vec<u8>| cipher(key).read(&packet);
        let holding = |frame: Option<&[u8]>| Some(Sealed { ssrc: 9, sequence: 258, frame: frame.map(<[u8]>::to_vec) });
        let two_sources_and_a_word = [0, 0, 0, 1, 0, 0, 0, 2, 0xBE, 0xDE, 0, 1];
        let full = packet(0xB2, 0x80 | OPUS, &two_sources_and_a_word, &[8, 8, 8, 8, 7, 7, 0, 2]);
        assert_eq!(audio(1, full), holding(Some(&[7, 7])));
        assert_eq!(audio(1, packet(0xA0, OPUS, &[], &[0, 0, 3])), holding(Some(&[])));
        assert_eq!(audio(1, packet(0xA0, OPUS, &[], &[0, 0, 4])), holding(None), "more padding than packet");
        assert_eq!(audio(2, packet(0x80, OPUS, &[], &[7])), holding(None), "a wrong key is shown, not hidden");
        assert_eq!(audio(1, packet(0x80, 101, &[], &[7])), None, "video");
        assert_eq!(audio(1, packet(0x81, 201, &[], &[7])), None, "a report");
    }

    #[test]
    fn timestamps_count_the_pauses_too_and_never_repeat() {
        let began = Instant::now();
        let mut clock = Clock { began, frames: 0 };
        let stamps = [119, 139, 159, 155, 175, 60_100].map(|at| clock.stamp(began + Duration::from_millis(at)));
        assert_eq!(stamps, [5, 6, 7, 8, 9, 3005].map(|frames| frames * 960));
        let days_on = [0, 20].map(|at| clock.stamp(began + Duration::from_millis(300_000_000 + at)));
        assert_eq!(days_on[1].wrapping_sub(days_on[0]), 960);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_frame_is_never_more_than_was_sent(first in 0x80_u8..=0xBF, more: Vec<u8>, body: Vec<u8>, cut in 0..40_usize) {
            let packet = packet(first, OPUS, &more[..more.len().min(8)], &body);
            if let Some(Sealed { frame: Some(frame), .. }) = cipher(1).read(&packet[..packet.len().saturating_sub(cut / 2)])
            {
                prop_assert!(frame.len() <= body.len() && cut < 2);
            }
        }
    }

    #[test]
    fn a_mangled_packet_gives_no_frame_that_was_not_sealed() {
        let header = [0xB1, OPUS, 1, 2, 0, 0, 0, 0, 0, 0, 0, 9, 0, 0, 0, 1, 0xBE, 0xDE, 0, 1];
        let (body, cipher) = ([8, 8, 8, 8, 7, 6, 5, 4, 3, 0, 2], cipher(1));
        let frame_of = |datagram: &[u8]| cipher.read(datagram).and_then(|sealed| sealed.frame);
        let whole = cipher.seal(&header, &body, [0; 4]).unwrap();
        let answer = [&[0, 2, 0, 70, 0, 0, 0, 9][..], b"203.0.113.7", &[0; 53], &[1, 2]].concat();
        for mut dice in crate::mangle::cases(1500) {
            let datagram = dice.bytes(&whole);
            assert_eq!(frame_of(&datagram), (datagram == whole).then(|| vec![7, 6, 5, 4, 3]));

            // Only what is damaged before it is sealed gets past the cipher.
            let (header, body) =
                (if dice.below(2) == 0 { dice.bytes(&header) } else { header.into() }, dice.bytes(&body));
            let frame = frame_of(&cipher.seal(&header, &body, [0; 4]).unwrap()).unwrap_or_default();
            assert!(frame.is_empty() || body.windows(frame.len()).any(|part| part == frame));

            assert!(address_in(&dice.bytes(&answer)).is_none_or(|(host, _)| !host.contains('\0')));
        }
    }
}
