//! A Whisper model in this process, and its vocabulary.

use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use whisper_rs::{WhisperContext, WhisperContextParameters, WhisperTokenId as Token};

use super::decoding::{Decoding, Halt, State};
use super::{Engine, GiveUp, Heard, Pace, Pass, machine, text};
use crate::detector::millis;
use crate::{Error, Language};

pub(super) struct Whisper {
    pub model: WhisperContext,
    /// The tokens that end a sentence.
    pub stops: Vec<Token>,
    /// The machine runs this model with time to spare, which is spent on a longer context.
    pub is_ample: bool,
    state: Mutex<State>,
    threads: Option<usize>,
    /// Cutting hints to their budget takes several tokenisations, and they seldom change.
    last_hints: Mutex<(Vec<String>, Vec<Token>)>,
}

impl Whisper {
    pub fn load(path: &Path, threads: Option<usize>) -> Result<Self, Error> {
        whisper_rs::install_logging_hooks();
        let unusable = |_| {
            Error::Model(format!("the speech model {} is damaged or too large. Delete or replace it", path.display()))
        };
        let options = WhisperContextParameters { use_gpu: machine::HAS_GPU, ..Default::default() };
        let model = WhisperContext::new_with_params(path, options).map_err(unusable)?;
        let state = Mutex::new(State { raw: model.create_state().map_err(unusable)?, fed: Vec::new() });
        let stops = [".", "?", "!"].iter().flat_map(|stop| model.tokenize(stop, 1).unwrap_or_default()).collect();
        let is_ample = machine::HAS_GPU || machine::is_quick(threads) && model.model_n_audio_state() <= BASE_WIDTH;
        Ok(Self { model, stops, is_ample, state, threads, last_hints: Mutex::default() })
    }

    pub fn knows(&self, language: Language) -> bool {
        language == Language::English || self.model.is_multilingual()
    }

    pub fn tokens(&self, words: &str) -> Vec<Token> {
        if words.is_empty() {
            return Vec::new();
        }
        // whisper-rs misreads the result if the tokens outnumber the room given, and no token is under a byte.
        self.model.tokenize(&format!(" {words}"), words.len() + 1).unwrap_or_default()
    }

    pub fn hint_tokens(&self, hints: &[String]) -> Vec<Token> {
        let mut last = self.last_hints.lock().unwrap_or_else(PoisonError::into_inner);
        if last.0 != hints {
            let list = text::hint_list(hints, |list| self.tokens(list).len() <= HINT_TOKENS);
            *last = (hints.to_vec(), self.tokens(&list));
        }
        last.1.clone()
    }

    /// Bytes are joined first, since a Korean syllable can span tokens.
    pub fn words(&self, tokens: &[Token]) -> String {
        let bytes = tokens.iter().flat_map(|&token| self.model.token_to_bytes(token).unwrap_or_default());
        String::from_utf8_lossy(&bytes.copied().collect::<Vec<u8>>()).into_owned()
    }

    /// Where each token lies in [`Self::words`].
    pub fn places(&self, tokens: &[Token]) -> Vec<Range<usize>> {
        let place = |end: &mut usize, token: &Token| {
            let start = *end;
            *end += self.model.token_to_bytes(*token).map_or(0, <[u8]>::len);
            Some(start..*end)
        };
        tokens.iter().scan(0, place).collect()
    }

    pub fn language_token(&self, language: Language) -> Token {
        self.model.token_lang(whisper_rs::get_lang_id(language.code()).expect("Whisper has a code for each language"))
    }
}

impl Engine for Whisper {
    fn hear(&self, pass: &Pass, give_up: GiveUp) -> Result<Option<Heard>, Error> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let is_heavy = self.model.model_n_audio_state() > BASE_WIDTH;
        let threads = self.threads.unwrap_or_else(|| machine::threads_now(is_heavy));
        match (Decoding { whisper: self, state: &mut state, threads, pass, give_up }).hear() {
            Ok(heard) => Ok(Some(text::unless_stray(heard, pass))),
            Err(Halt::GaveUp) => Ok(None),
            Err(Halt::Failed(error)) => {
                Err(Error::Recognition(format!("Whisper failed ({error}). Free some memory, or use a smaller model")))
            }
        }
    }

    fn pace(&self) -> Pace {
        // As much as fits the encoder's least context.
        let window = millis(if self.is_ample { 7500 } else { 4100 });
        Pace { gap: millis(128), step: millis(1400), window, remembers: false }
    }
}

/// The width of `base`.
const BASE_WIDTH: i32 = 512;
/// Every token of a prompt adds to an utterance's first pass, which for a short answer is also its last.
const HINT_TOKENS: usize = 48;
