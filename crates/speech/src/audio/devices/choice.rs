//! Which device the user means.

use std::fmt::Display;

use cpal::traits::{DeviceTrait, HostTrait};
use cpal::{Device, Host, SupportedStreamConfig};

use crate::Error;

/// ALSA lists these on every machine, though they lead to no microphone or speaker. They can still be named.
const ALSA_PLUGINS: [&str; 9] =
    ["null", "lavrate", "samplerate", "speexrate", "speex", "upmix", "vdownmix", "jack", "oss"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Input,
    Output,
}

#[derive(Clone)]
pub(super) struct Choice {
    pub direction: Direction,
    /// None for the system's default.
    pub name: Option<String>,
}

/// PulseAudio or PipeWire where one runs, else the platform's own.
pub(super) fn default_host() -> Host {
    #[cfg(target_os = "linux")]
    silence_alsa();
    cpal::default_host()
}

impl Direction {
    pub fn names(self, host: &Host) -> Vec<String> {
        let mut names = Vec::new();
        let is_plugin = |device: &&Device| device.id().is_ok_and(|id| ALSA_PLUGINS.contains(&id.id()));
        for name in self.devices(host).iter().filter(|device| !is_plugin(device)).map(name_of) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    fn devices(self, host: &Host) -> Vec<Device> {
        let devices = match self {
            Self::Input => host.input_devices(),
            Self::Output => host.output_devices(),
        };
        devices.into_iter().flatten().collect()
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Input => "microphone",
            Self::Output => "speaker",
        }
    }
}

impl Choice {
    pub fn new(direction: Direction, name: Option<&str>) -> Self {
        let name = name.map(str::trim).filter(|name| !name.is_empty() && !name.eq_ignore_ascii_case("default"));
        Self { direction, name: name.map(str::to_owned) }
    }

    /// The device, with its own rate, channels and sample format.
    pub fn find(&self, host: &Host) -> Result<(Device, SupportedStreamConfig), Error> {
        let device = match (&self.name, self.direction) {
            (Some(name), _) => self.named(host, name)?,
            (None, Direction::Input) => host.default_input_device().ok_or(Error::NoAudioDevice)?,
            (None, Direction::Output) => host.default_output_device().ok_or(Error::NoAudioDevice)?,
        };
        let config = match self.direction {
            Direction::Input => device.default_input_config(),
            Direction::Output => device.default_output_config(),
        };
        match config {
            Ok(config) => Ok((device, config)),
            Err(error) if self.name.is_some() || is_in_the_way(&error) => Err(self.cannot_open(&error)),
            // ALSA offers a default even on a machine with no sound card.
            Err(_) => Err(Error::NoAudioDevice),
        }
    }

    pub fn cannot_open(&self, problem: &dyn Display) -> Error {
        let noun = self.direction.noun();
        let which = self.name.as_ref().map_or_else(|| format!("default {noun}"), |name| format!("{noun} {name:?}"));
        Error::Device(format!(
            "cannot open the {which}: {problem}. Check that it is connected, free and allowed, or choose another"
        ))
    }

    fn named(&self, host: &Host, wanted: &str) -> Result<Device, Error> {
        let lowercase = wanted.to_lowercase();
        let ranked = self.direction.devices(host).into_iter().filter_map(|device| {
            let id = device.id().map(|id| id.id().to_owned()).unwrap_or_default();
            Some((rank(&lowercase, &name_of(&device), &id)?, device))
        });
        ranked.min_by_key(|(rank, _)| *rank).map(|(_, device)| device).ok_or_else(|| {
            let (noun, names) = (self.direction.noun(), self.direction.names(host));
            Error::Device(match names.as_slice() {
                [] => format!("there is no {noun} named {wanted:?}, nor any other. Connect one"),
                names => format!("there is no {noun} named {wanted:?}. Choose from {names:?}"),
            })
        })
    }
}

pub(super) fn name_of(device: &Device) -> String {
    device.description().map_or_else(|_| "audio device".to_owned(), |description| description.name().to_owned())
}

/// Lower is better. A headset's name is also in its monitor, which hears what is played and not the user.
fn rank(wanted: &str, name: &str, id: &str) -> Option<(bool, bool)> {
    let labels = [name.to_lowercase(), id.to_lowercase()];
    let exact = labels.iter().any(|label| label == wanted);
    labels.iter().any(|label| label.contains(wanted)).then_some((!exact, id.ends_with(".monitor")))
}

fn is_in_the_way(error: &cpal::Error) -> bool {
    matches!(error.kind(), cpal::ErrorKind::DeviceBusy | cpal::ErrorKind::PermissionDenied)
}

/// ALSA prints a line to the terminal for everything that it tries and fails to open.
#[cfg(target_os = "linux")]
fn silence_alsa() {
    use std::ffi::{c_char, c_int};

    type Fixed = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char);
    type Variadic = unsafe extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, ...);
    extern "C" fn ignore(_: *const c_char, _: c_int, _: *const c_char, _: c_int, _: *const c_char) {}

    static ONCE: std::sync::Once = std::sync::Once::new();
    // SAFETY: stable Rust cannot define a variadic function. This one reads no argument, and in Linux's C calling
    // conventions the caller removes them.
    ONCE.call_once(|| unsafe {
        alsa_sys::snd_lib_error_set_handler(Some(std::mem::transmute::<Fixed, Variadic>(ignore)));
    });
}

#[cfg(test)]
mod tests {
    use super::rank;

    #[test]
    fn an_exact_name_beats_a_part_and_a_microphone_beats_a_monitor() {
        let exact = rank("jabra", "Jabra", "usb.0").unwrap();
        let part = rank("jabra", "Jabra Evolve Mono", "usb.1").unwrap();
        let monitor = rank("jabra", "Monitor of Jabra Evolve", "usb.2.monitor").unwrap();
        assert!(exact < part && part < monitor);
        assert_eq!(rank("jabra", "Built-in", "pci.0"), None);
    }
}
