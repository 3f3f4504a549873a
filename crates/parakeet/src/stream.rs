//! Hears an utterance again and again as it grows, at a cost that does not grow with it.
//!
//! The model was trained on whole recordings, and often writes nothing for a window that is cut out of speech. So
//! frames that have had enough audio after them are frozen instead: each block keeps what later frames need of them,
//! and the search keeps its place. A pass computes only the frames after those.

use crate::block::Cache;
use crate::boost::Names;
use crate::encoder::BLOCKS;
use crate::phrases::Scorer;
use crate::search::Search;
use crate::subsampling::ROWS_PER_FRAME;
use crate::{Model, decoder, mel};

/// So many closing frames are computed again by the next pass: 3.04 s.
const UNSETTLED: usize = 38;
/// Frames that were frozen before the model had found words in them keep it from finding any later. So none is frozen
/// after the last word, nor before there are so many.
const FEWEST_WORDS: usize = 2;
/// An utterance is heard whole up to this and one step more, which is more accurate: 4.3 s.
const FEWEST_FRAMES: usize = 54;
/// But a pass must not grow for ever over a sound that has none: 6.4 s.
const LONGEST_WORDLESS: usize = 80;
const SURELY_GOES_ON: f32 = 0.9;
/// Phrases can be scored in an utterance of up to 5.1 s.
const LONGEST_PHRASE: usize = 64;

/// One utterance.
pub struct Stream {
    spectrogram: Vec<f32>,
    /// None if there is to be only one pass.
    caches: Vec<Cache>,
    frozen: usize,
    /// The encoder's output, while the utterance is short.
    frames: Vec<f32>,
    /// As far as the frozen frames.
    search: Option<Search>,
}

/// What a pass heard in all of the utterance so far.
#[derive(Default)]
pub struct Words {
    pub text: String,
    /// The log probability of the text as the search aligned it. Names that were favoured add nothing to it.
    pub chance: f32,
    /// From 0 to 1: the chance that the sentence goes on, if the text ends as if it did not.
    pub doubt: f32,
    /// The most samples that passed between two tokens.
    pub longest_gap: usize,
    /// The encoder's output, a row of 640 for each 80 ms. `None` if the utterance is too long for a phrase.
    pub frames: Option<Vec<f32>>,
    /// For each token that this pass chose: where it ends in the text, and how unlikely it was, in nats.
    pub surprises: Vec<(usize, f32)>,
    /// Where this pass's search began, and the frames that it read.
    searched: Option<(Search, usize, Vec<f32>)>,
}

impl Stream {
    pub fn growing() -> Self {
        Self { caches: (0..BLOCKS).map(|_| Cache::default()).collect(), ..Self::complete() }
    }

    /// For audio that is all there. It freezes nothing, and so needs far less memory.
    pub fn complete() -> Self {
        Self { spectrogram: Vec::new(), caches: Vec::new(), frozen: 0, frames: Vec::new(), search: None }
    }

    /// `samples` must begin with those of the pass before. `None` if `give_up` said so, and then no harm is done.
    pub fn hear(
        &mut self,
        model: &Model,
        samples: &[f32],
        names: &Names,
        give_up: &(dyn Fn() -> bool + Sync),
    ) -> Option<Words> {
        let (first, end) = (self.frozen, (samples.len() / mel::HOP).div_ceil(ROWS_PER_FRAME));
        if end <= first {
            return Some(Words::default());
        }
        model.pool.install(|| {
            model.spectrogram.extend(&mut self.spectrogram, samples);
            let frames = model.encoder.apply(&self.spectrogram, first, &mut self.caches, give_up)?;
            let search = self.search.get_or_insert_with(|| Search::new(model));
            let best = search.finish(model, &frames, first, names, give_up)?;
            let text = model.tokens.text(&best.tokens);
            // It writes a comma at the end when it cannot tell whether the sentence is over.
            let text = match text.strip_suffix(',') {
                Some(words) if best.doubt < SURELY_GOES_ON => format!("{words}."),
                _ => text,
            };

            let surprises = (search.written()..best.tokens.len())
                .map(|at| (model.tokens.text(&best.tokens[..=at]).len(), best.surprises[at]))
                .collect();
            let searched = Some((search.clone(), first, frames.clone()));

            let has_words = text.split(' ').count() >= FEWEST_WORDS && end >= FEWEST_FRAMES;
            let worded = if has_words { best.written_at } else { 0 };
            let settled = end.saturating_sub(UNSETTLED).min(if end - first > LONGEST_WORDLESS { end } else { worded });
            if settled > first && !self.caches.is_empty() {
                *search =
                    search.through(model, &frames[..(settled - first) * decoder::WIDTH], first, names, give_up)?;
                self.frozen = settled;
            }
            let frames = (end <= LONGEST_PHRASE).then(|| {
                self.frames.splice(first * decoder::WIDTH.., frames);
                self.frames.clone()
            });
            let longest_gap = best.longest_gap * ROWS_PER_FRAME * mel::HOP;
            Some(Words { text, chance: best.chance, doubt: best.doubt, longest_gap, frames, surprises, searched })
        })
    }
}

impl Words {
    /// The text and its log probability, had other names been expected. It costs only the decoder's time.
    pub fn expecting(
        &self,
        model: &Model,
        names: &Names,
        give_up: &(dyn Fn() -> bool + Sync),
    ) -> Option<(String, f32)> {
        let (search, first, frames) = self.searched.as_ref()?;
        let best = model.pool.install(|| search.finish(model, frames, *first, names, give_up))?;
        Some((model.tokens.text(&best.tokens), best.chance))
    }

    /// For each phrase, the log probability that it is all that was said. No name is favoured in this.
    pub fn chances(&self, model: &Model, phrases: &[&str]) -> Option<Vec<f32>> {
        let mut scorer = Scorer::new(model, self.frames.as_ref()?);
        Some(model.pool.install(|| phrases.iter().map(|phrase| scorer.chance(phrase)).collect()))
    }
}
