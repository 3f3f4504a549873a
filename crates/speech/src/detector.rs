//! Tells a voice from silence and noise, frame by frame.

use std::collections::VecDeque;
use std::ops::Range;

use rustvani_vad::SileroVad;

use crate::RATE;
use crate::audio::to_pcm;

/// 32 ms.
pub(crate) const FRAME: usize = rustvani_vad::SAMPLES_PER_WINDOW;

/// How readily a sound is taken for the user's voice.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Sensitivity {
    #[default]
    Normal,
    /// For a noisy room: faint voices and brief sounds are ignored.
    Conservative,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sound {
    /// Silence, or noise.
    Other,
    /// Could be speech. Enough to go on with an utterance, but not to start one.
    Faint,
    Voice,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Verdict {
    pub sound: Sound,
    /// There is hardly a doubt that it is a voice. Most of a word is, and little of a bark or a sneeze.
    pub is_clear: bool,
    /// Root mean square.
    pub level: f32,
}

/// Silero judges whether there is a voice. Loudness judges when it stops, which Silero is slow to admit.
pub(crate) struct Detector {
    pub sensitivity: Sensitivity,
    silero: SileroVad,
    recent_levels: VecDeque<f32>,
    voice_level: f32,
    frames_without_voice: usize,
    frames_of_voice: usize,
    inaudible_frames: usize,
    /// The last of the frames that Silero was spared.
    unheard: VecDeque<[f32; FRAME]>,
}

impl Detector {
    pub fn new(sensitivity: Sensitivity) -> Self {
        let silero = SileroVad::new().expect("its weights are compiled in");
        // Until the room has been heard it counts as silent, so that a word at the very start is not taken for noise.
        let recent_levels = VecDeque::from([0.0; FLOOR_FRAMES]);
        Self {
            sensitivity,
            silero,
            recent_levels,
            voice_level: 0.0,
            frames_without_voice: 0,
            frames_of_voice: 0,
            inaudible_frames: 0,
            unheard: VecDeque::new(),
        }
    }

    pub fn judge(&mut self, frame: &[f32; FRAME]) -> Verdict {
        let level = level(frame);
        self.recent_levels.pop_front();
        self.recent_levels.push_back(level);
        let floor = self.recent_levels.iter().copied().fold(f32::MAX, f32::min);
        let audible = level > (floor * ABOVE_FLOOR).max(self.voice_level * BELOW_VOICE).max(SILENT);
        self.inaudible_frames = if audible { 0 } else { self.inaudible_frames.saturating_add(1) };
        let chance = self.chance_unless_quiet(frame);

        let (sure, quietest, frames_needed) = match self.sensitivity {
            Sensitivity::Normal => (0.5, 0.0005, 1),
            Sensitivity::Conservative => (0.8, 0.006, 3),
        };
        let voiced = audible && chance >= sure && level > quietest;
        self.frames_of_voice = if voiced { self.frames_of_voice + 1 } else { 0 };
        self.voice_level = (self.voice_level * VOICE_DECAY).max(if voiced { level } else { 0.0 });
        let sound = if self.frames_of_voice >= frames_needed {
            Sound::Voice
        } else if audible && chance >= FAINT {
            Sound::Faint
        } else {
            Sound::Other
        };
        Verdict { sound, is_clear: chance > CLEAR, level }
    }

    /// Silero is most of the cost of listening to a quiet room, where nothing that it said would count.
    fn chance_unless_quiet(&mut self, frame: &[f32; FRAME]) -> f32 {
        if self.inaudible_frames > FORGET_FRAMES {
            if self.unheard.len() == WAKING_FRAMES {
                self.unheard.pop_front();
            }
            self.unheard.push_back(*frame);
            return 0.0;
        }
        if !self.unheard.is_empty() {
            self.forget();
        }
        while let Some(earlier) = self.unheard.pop_front() {
            self.chance_of_voice(&earlier);
        }
        self.chance_of_voice(frame)
    }

    fn forget(&mut self) {
        self.silero.reset_state();
        self.frames_without_voice = 0;
    }

    fn chance_of_voice(&mut self, frame: &[f32; FRAME]) -> f32 {
        let mut bytes = [[0; 2]; FRAME];
        for (pair, sample) in bytes.iter_mut().zip(frame) {
            *pair = to_pcm(*sample).to_le_bytes();
        }
        let chance = self.silero.infer(bytes.as_flattened()).expect("the frame has the length that Silero asks for");
        self.frames_without_voice = if chance < FAINT { self.frames_without_voice + 1 } else { 0 };
        if self.frames_without_voice >= FORGET_FRAMES {
            self.forget();
        }
        chance
    }
}

/// The parts of a recording that hold speech, none longer than `longest`, cut at the longest pauses.
pub(crate) fn stretches_of_speech(samples: &[f32], longest: usize) -> Vec<Range<usize>> {
    let mut detector = Detector::new(Sensitivity::Normal);
    let verdicts: Vec<Verdict> = samples.chunks(FRAME).map(|chunk| detector.judge(&padded(chunk))).collect();
    let is_voice = |frame: &usize| verdicts[*frame].sound == Sound::Voice;
    let (mut stretches, mut done) = (Vec::new(), 0);
    while let Some(first) = (done..verdicts.len()).find(is_voice) {
        let start = first.saturating_sub(MARGIN_FRAMES).max(done);
        let limit = start + longest / FRAME;
        done = if limit >= verdicts.len() { verdicts.len() } else { best_cut(&verdicts, start.midpoint(limit)..limit) };
        let last = (first..done).rfind(|&frame| verdicts[frame].sound > Sound::Other).unwrap_or(first);
        stretches.push(start * FRAME..(done.min(last + MARGIN_FRAMES) * FRAME).min(samples.len()));
    }
    stretches
}

/// That long, in samples.
pub(crate) const fn millis(milliseconds: usize) -> usize {
    milliseconds * RATE as usize / 1000
}

/// One bad sample would poison Silero's state and Whisper's spectrogram.
pub(crate) fn sane(sample: f32) -> f32 {
    if sample.is_finite() { sample.clamp(-1.0, 1.0) } else { 0.0 }
}

/// Up to a frame of samples, filled up with silence.
pub(crate) fn padded(samples: &[f32]) -> [f32; FRAME] {
    std::array::from_fn(|index| samples.get(index).copied().map_or(0.0, sane))
}

/// The noise floor is the quietest frame of the last 3 s: speech always dips within that time, and a fan does not.
const FLOOR_FRAMES: usize = 94;
const ABOVE_FLOOR: f32 = 1.5;
/// 36 dB under the voice is its echo in the room, or breath.
const BELOW_VOICE: f32 = 0.016;
/// The voice's level is remembered with a half-life of about a second.
const VOICE_DECAY: f32 = 0.978;
const SILENT: f32 = 0.0001;
const FAINT: f32 = 0.3;
const CLEAR: f32 = 0.9;
/// Silero's memory of a long silence makes it slow to notice the next word.
const FORGET_FRAMES: usize = 94;
/// Silero is unsteady until it has heard this much of the room.
const WAKING_FRAMES: usize = 8;
/// Half a second either side of speech keeps soft first and last sounds.
const MARGIN_FRAMES: usize = 16;

/// Measured around the mean, since some microphones add a constant.
fn level(frame: &[f32; FRAME]) -> f32 {
    let (mut sum, mut squares) = (0.0, 0.0);
    for sample in frame {
        sum += sample;
        squares += sample * sample;
    }
    (squares / FRAME as f32 - (sum / FRAME as f32).powi(2)).max(0.0).sqrt()
}

/// The middle of the longest pause, or the quietest frame if there is none.
fn best_cut(verdicts: &[Verdict], within: Range<usize>) -> usize {
    let frames = Vec::from_iter(within.clone());
    let runs = frames.chunk_by(|&a, &b| verdicts[a].sound == verdicts[b].sound);
    let pause = runs.filter(|run| verdicts[run[0]].sound == Sound::Other).max_by_key(|run| run.len());
    let quietest = || within.clone().min_by(|&a, &b| verdicts[a].level.total_cmp(&verdicts[b].level));
    pause.map(|run| run[run.len() / 2]).or_else(quietest).unwrap_or(within.end)
}
