//! This machine's devices or pipe. Opening them can take long, so it is done away from the room's thread.

use anyhow::Result;
use sayso_speech::audio::{Devices, Duplex, Pipe};
use sayso_speech::{Error, Speaker};
use tokio::sync::mpsc::UnboundedSender;

use super::ears::{Ears, Microphone};
use super::{Engines, LoadedModels, Seat, SeatId, Sound, forward};
use crate::disk::settings::Settings;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Transport {
    Devices,
    Pipe,
}

/// What connects a source of sound to one room.
#[derive(Clone)]
pub struct Wiring {
    pub(super) engines: Engines,
    pub(super) ears: Ears,
    pub(super) sounds: UnboundedSender<Sound>,
}

/// Open, and ready to be given to the room.
pub struct LocalAudio {
    pub(super) seat: Seat,
    pub(super) warm: LoadedModels,
}

/// Half of a sentence can mean the opposite of the whole, so what is being said as the devices close is dropped.
struct OpenDevices {
    microphone: Microphone,
    _devices: Devices,
}

impl Drop for OpenDevices {
    fn drop(&mut self) {
        self.microphone.abandon();
    }
}

impl Wiring {
    /// Returns with the models warm. `None` on a machine with no audio device.
    pub fn open_local(&self, settings: &Settings, transport: Transport) -> Result<Option<LocalAudio>> {
        let (inputs, outputs) = match transport {
            Transport::Devices => Devices::names(),
            Transport::Pipe => (vec![String::new()], Vec::new()),
        };
        let speech = &settings.speech;
        if inputs.is_empty() && outputs.is_empty() && speech.input.is_none() && speech.output.is_none() {
            return Ok(None);
        }
        let warm = self.engines.warm(settings, !inputs.is_empty())?;
        let speaker = self.connect(&warm);
        self.ears.switch(|ears| ears.seat = ears.seat.or(Some(SeatId::LOCAL)));
        let microphone = self.ears.microphone(SeatId::LOCAL);
        let fed = microphone.clone();
        let feed = move |samples: &[f32]| fed.feed(samples);
        let duplex = Duplex { echo_cancellation: speech.echo_cancellation, half_duplex: speech.half_duplex };
        let notice = forward(&self.sounds, Sound::Notice);
        let is_pipe = transport == Transport::Pipe;
        let (hears, speaks, transport): (_, _, Box<dyn Send>) = match transport {
            Transport::Pipe => {
                microphone.allow_stalls();
                let pipe = Pipe::start(std::io::stdin(), std::io::stdout(), duplex, speaker.clone(), feed, notice);
                (true, true, Box::new(pipe))
            }
            Transport::Devices => {
                let (input, output) = (speech.input.as_deref(), speech.output.as_deref());
                let devices = match Devices::open(input, output, duplex, speaker.clone(), feed, notice) {
                    Err(Error::NoAudioDevice) => return Ok(None),
                    opened => opened?,
                };
                let (hears, speaks) = (devices.has_input() && !inputs.is_empty(), devices.has_output());
                (hears, speaks, Box::new(OpenDevices { microphone, _devices: devices }))
            }
        };
        let seat = Seat { id: SeatId::LOCAL, speaker, hears, speaks, is_pipe, _transport: transport };
        Ok(Some(LocalAudio { seat, warm }))
    }

    /// Gives the ears their model, and starts a voice.
    pub(super) fn connect(&self, warm: &LoadedModels) -> Speaker {
        if let Some(loaded) = warm.recognizer.clone() {
            self.ears.offer_model(loaded, warm.scheduler.clone());
            self.ears.fit_model(&self.engines);
        }
        Speaker::start(warm.voices.clone(), warm.scheduler.clone(), forward(&self.sounds, Sound::Played))
    }
}
