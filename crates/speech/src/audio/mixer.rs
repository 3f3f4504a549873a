//! Mixes channels down to one.

/// How much of the past counts at each frame, which gives a memory of about half a second.
const KEPT: f32 = 0.9999;
/// Below this the averages would become denormal numbers, which are slow.
const SILENT: f32 = 1e-20;

/// Some microphones and cables invert one channel of two, whose plain mean is then silence.
#[derive(Default)]
pub(super) struct Mixer {
    /// Running sums of left times right, and of their mean square.
    agreement: f32,
    power: f32,
}

impl Mixer {
    /// One sample from a frame. Whatever came in, it is finite and in range.
    pub fn mix(&mut self, frame: impl ExactSizeIterator<Item = f32>) -> f32 {
        let channels = frame.len();
        let mut samples = frame.map(crate::detector::sane);
        if channels != 2 {
            return samples.sum::<f32>() / channels.max(1) as f32;
        }
        let [left, right] = std::array::from_fn(|_| samples.next().unwrap_or_default());
        self.agreement = self.agreement * KEPT + left * right;
        self.power = self.power * KEPT + (left * left + right * right) / 2.0;
        if self.power < SILENT {
            *self = Self::default();
        }
        if self.agreement < -self.power / 2.0 { (left - right) / 2.0 } else { (left + right) / 2.0 }
    }
}
