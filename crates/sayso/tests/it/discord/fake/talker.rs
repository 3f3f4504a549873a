//! A person's Discord client, and the network between it and the bot.

use davey::OPUS_SILENCE_PACKET;
use opus2::{Application, Bitrate, Channels, Encoder};

use super::Shared;

/// 20 ms at 16 kHz.
pub const FRAME: usize = 320;
/// A client encrypts its silence like any frame. The DAVE library lets the usual three bytes by, so this has a fourth.
const SILENCE: [u8; 4] = [0xF8, 0xFF, 0xFE, 0];

pub struct Talker {
    world: Shared,
    user: u64,
    encoder: Encoder,
    last_sample: f32,
    sequence: u16,
    delayed: Option<Vec<u8>>,
    /// What the network has yet to deliver.
    on_the_way: Vec<Vec<u8>>,
    /// Nothing is delivered until [`Self::deliver`].
    pub is_held_up: bool,
    /// Adds RTP padding, and packets of nothing else.
    pub pads: bool,
    /// Loses one packet in 23, delays one in 7 and doubles one in 11.
    pub is_lossy: bool,
    /// The bot's key does not fit, as after a change of keys that it missed.
    pub has_wrong_key: bool,
    /// Leaves DAVE out, as only the server itself could.
    pub is_forged: bool,
}

impl Talker {
    pub(super) fn new(world: Shared, user: u64, bitrate: i32) -> Self {
        let application = if bitrate >= 64_000 { Application::LowDelay } else { Application::Voip };
        let mut encoder = Encoder::new(48_000, Channels::Stereo, application).unwrap();
        encoder.set_bitrate(Bitrate::Bits(bitrate)).unwrap();
        let (pads, is_lossy, has_wrong_key, is_forged, delayed, on_the_way, is_held_up) = Default::default();
        // The numbers soon wrap around.
        Self {
            world,
            user,
            encoder,
            last_sample: 0.0,
            sequence: 65_500,
            delayed,
            on_the_way,
            is_held_up,
            pads,
            is_lossy,
            has_wrong_key,
            is_forged,
        }
    }

    /// Says it all at once, so that no stall on this machine becomes a pause in it. Returns the Opus frames.
    pub fn say(&mut self, samples: &[f32]) -> Vec<Vec<u8>> {
        let was_held_up = std::mem::replace(&mut self.is_held_up, true);
        let frames = samples.chunks(FRAME).map(|frame| self.send_frame(frame)).collect();
        (0..5).for_each(|_| self.send_silence());
        if !was_held_up {
            self.deliver();
        }
        frames
    }

    pub fn deliver(&mut self) {
        self.is_held_up = false;
        let mut world = self.world.lock();
        self.on_the_way.drain(..).for_each(|packet| world.transmit(self.user, &packet));
    }

    pub fn send_frame(&mut self, frame: &[f32]) -> Vec<u8> {
        let mut stereo = Vec::with_capacity(FRAME * 6);
        for sample in frame.iter().copied().chain(std::iter::repeat(0.0)).take(FRAME) {
            let last = std::mem::replace(&mut self.last_sample, sample);
            stereo.extend([1.0, 1.0, 2.0, 2.0, 3.0, 3.0].map(|third| last + (sample - last) * third / 3.0));
        }
        let opus = self.encoder.encode_vec_float(&stereo, 1000).unwrap();
        self.send(Some(&opus));
        if self.pads && self.sequence.is_multiple_of(20) {
            self.send(None);
        }
        opus
    }

    /// A client sends five of these, and then nothing until its user speaks again.
    pub fn send_silence(&mut self) {
        self.send(Some(&SILENCE));
    }

    /// The server then makes silence of its own, without DAVE.
    pub fn mute(&mut self) {
        (0..5).for_each(|_| self.send(Some(&OPUS_SILENCE_PACKET)));
    }

    fn send(&mut self, opus: Option<&[u8]>) {
        self.sequence = self.sequence.wrapping_add(1);
        let mut world = self.world.lock();
        let Some(call) = world.call_with(self.user) else { return };
        let ssrc = call.stream_of(self.user);
        let mut frame = opus.map(|opus| call.protect(self.user, opus)).unwrap_or_default();
        if self.is_forged {
            frame = opus.unwrap_or_default().to_vec();
        } else if self.has_wrong_key {
            frame[0] ^= 1;
        }
        let padding: &[u8] = if self.pads { &[0, 0, 0, 0, 0, 0, 7] } else { &[] };
        // Version 2, with an extension of one word, whose preamble alone is in the clear.
        let start = [0x90 | u8::from(self.pads) << 5, 120];
        let (sequence, time) = (self.sequence.to_be_bytes(), (u32::from(self.sequence) * 960).to_be_bytes());
        let header = [&start[..], &sequence, &time, &ssrc.to_be_bytes(), &[0xBE, 0xDE, 0, 1]].concat();
        let packet = call.seal(&header, &[&[0x10, 0x40, 0, 0], &frame[..], padding].concat());

        let strikes = |period| self.is_lossy && self.sequence.is_multiple_of(period);
        let copies = if strikes(23) { 0 } else { 1 + usize::from(strikes(11)) };
        if strikes(7) {
            self.delayed = Some(packet);
            return;
        }
        self.on_the_way.extend(std::iter::repeat_n(packet, copies).chain(self.delayed.take()));
        drop(world);
        if !self.is_held_up {
            self.deliver();
        }
    }
}
