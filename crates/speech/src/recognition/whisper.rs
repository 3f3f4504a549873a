//! Whisper in this process, with a decode loop of our own.
//!
//! whisper.cpp's loop encodes twice to detect the language, reports no usable no-speech probability, and can be
//! neither told how the audio begins nor stopped between tokens.

use std::ffi::c_void;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use whisper_rs::{
    FullParams, SamplingStrategy, WhisperContext, WhisperContextParameters, WhisperError, WhisperState,
    WhisperSysContext, WhisperSysState, WhisperTokenId as Token,
};

use super::{Heard, Pass, machine, text};
use crate::{Error, Language, RATE};

pub(super) struct Whisper {
    model: WhisperContext,
    state: Mutex<WhisperState>,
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
        let state = Mutex::new(model.create_state().map_err(unusable)?);
        Ok(Self { model, state, threads, last_hints: Mutex::default() })
    }

    pub fn knows(&self, language: Language) -> bool {
        language == Language::English || self.model.is_multilingual()
    }

    /// `None` if `give_up` said so, which is asked between the steps.
    pub fn hear(&self, pass: &Pass, give_up: &dyn Fn() -> bool) -> Result<Option<Heard>, Error> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let threads = self.threads.unwrap_or_else(machine::threads_now);
        match (Run { whisper: self, state: &mut state, threads, pass, give_up }).hear() {
            Ok(heard) => Ok(Some(heard)),
            Err(Halt::GaveUp) => Ok(None),
            Err(Halt::Failed(error)) => {
                Err(Error::Recognition(format!("Whisper failed ({error}). Free some memory, or use a smaller model")))
            }
        }
    }

    fn tokens(&self, words: &str) -> Vec<Token> {
        if words.is_empty() {
            return Vec::new();
        }
        // whisper-rs misreads the result if the tokens outnumber the room given, and no token is under a byte.
        self.model.tokenize(&format!(" {words}"), words.len() + 1).unwrap_or_default()
    }

    fn hint_tokens(&self, hints: &[String]) -> Vec<Token> {
        let mut last = self.last_hints.lock().unwrap_or_else(PoisonError::into_inner);
        if last.0 != hints {
            let list = text::hint_list(hints, |list| self.tokens(list).len() <= HINT_TOKENS);
            *last = (hints.to_vec(), self.tokens(&list));
        }
        last.1.clone()
    }

    /// Bytes are joined first, since a Korean syllable can span tokens.
    fn words(&self, tokens: &[Token]) -> String {
        let bytes = tokens.iter().flat_map(|&token| self.model.token_to_bytes(token).unwrap_or_default());
        String::from_utf8_lossy(&bytes.copied().collect::<Vec<u8>>()).into_owned()
    }

    fn language_token(&self, language: Language) -> Token {
        self.model.token_lang(whisper_rs::get_lang_id(language.code()).expect("Whisper has a code for each language"))
    }
}

/// Every token of a prompt adds to the wait after the last word.
const HINT_TOKENS: usize = 48;
/// One position of the encoder, and one step of a timestamp, is 20 ms.
const POSITION: usize = RATE as usize / 50;
const FULL_CONTEXT: usize = 1500;

enum Halt {
    GaveUp,
    Failed(WhisperError),
}

impl From<WhisperError> for Halt {
    fn from(error: WhisperError) -> Self {
        Self::Failed(error)
    }
}

struct Run<'a> {
    whisper: &'a Whisper,
    state: &'a mut WhisperState,
    threads: usize,
    pass: &'a Pass<'a>,
    give_up: &'a dyn Fn() -> bool,
}

struct Decoded {
    tokens: Vec<Token>,
    looped: bool,
    doubt: f32,
}

impl Run<'_> {
    fn hear(&mut self) -> Result<Heard, Halt> {
        let mut context = first_context(self.pass.samples.len() / POSITION, self.pass.hurried);
        loop {
            self.encode(context)?;
            let (language, no_speech) = self.identify()?;
            if no_speech > text::NO_SPEECH {
                return Ok(Heard { text: String::new(), language, doubt: 0.0 });
            }
            let mut decoded = self.decode(language, &self.prompt())?;
            if self.owes_to_prompt(&self.whisper.words(&decoded.tokens), no_speech) {
                decoded = self.decode(language, &[])?;
            }
            if !decoded.looped || context == FULL_CONTEXT {
                let text = text::spoken_words(&self.whisper.words(&decoded.tokens), no_speech);
                return Ok(Heard { text, language, doubt: decoded.doubt });
            }
            context = if context < 512 { 640 } else { FULL_CONTEXT };
        }
    }

    fn owes_to_prompt(&self, words: &str, no_speech: f32) -> bool {
        let hints = self.pass.hints;
        text::recites(words, hints)
            || (no_speech > text::DOUBTFUL && !hints.is_empty() && text::only_hints(words, hints))
    }

    fn encode(&mut self, context: usize) -> Result<(), Halt> {
        unsafe extern "C" fn decline(_: *mut WhisperSysContext, _: *mut WhisperSysState, _: *mut c_void) -> bool {
            false
        }
        // The context's length has no setter. `full` stores it and computes the spectrogram, and is then turned back.
        let mut options = FullParams::new(SamplingStrategy::Greedy { best_of: 1 });
        options.set_n_threads(1);
        options.set_audio_ctx(context as i32);
        options.set_print_progress(false);
        // SAFETY: the callback touches none of its arguments.
        unsafe { options.set_start_encoder_callback(Some(decline)) };
        // `full` returns before it stores anything if it is given under 100 ms.
        let mut samples = self.pass.samples.to_vec();
        samples.resize(samples.len().max(RATE as usize / 4), 0.0);
        self.state.full(options, &samples)?;
        self.carry_on()?;
        Ok(self.state.encode(0, self.threads)?)
    }

    /// The language, and the chance that there is no speech. Asked before any prompt, which would sway both.
    fn identify(&mut self) -> Result<(Language, f32), Halt> {
        let whisper = self.whisper;
        self.feed(&[whisper.model.token_sot()], 0)?;
        let logits = self.state.get_logits()?;
        let score = |language: &Language| logits[whisper.language_token(*language) as usize];
        let known = Language::ALL.into_iter().filter(|&language| whisper.knows(language));
        let likeliest = known.max_by(|a, b| score(a).total_cmp(&score(b))).unwrap_or(Language::English);
        // Only a language or "no speech" can follow the start, so the rest of the vocabulary need not be summed.
        let special = &logits[whisper.model.token_eot() as usize..];
        let no_speech = share(logits[whisper.model.token_nosp() as usize], special);
        Ok((self.pass.language.unwrap_or(likeliest), no_speech))
    }

    fn prompt(&self) -> Vec<Token> {
        let earlier = self.whisper.tokens(self.pass.earlier);
        let mut prompt = self.whisper.hint_tokens(self.pass.hints);
        prompt.extend(&earlier[earlier.len().saturating_sub(16)..]);
        prompt
    }

    fn decode(&mut self, language: Language, prompt: &[Token]) -> Result<Decoded, Halt> {
        let model = &self.whisper.model;
        let (end, first_time) = (model.token_eot(), model.token_beg());
        let timed = self.pass.hurried;
        let mut tokens = self.whisper.tokens(self.pass.known);
        let mut next = if prompt.is_empty() { Vec::new() } else { [&[model.token_prev()], prompt].concat() };
        next.push(model.token_sot());
        if model.is_multilingual() {
            next.extend([self.whisper.language_token(language), model.token_transcribe()]);
        }
        next.push(if timed { first_time } else { model.token_not() });
        next.extend(&tokens);

        let length = self.pass.samples.len() / POSITION;
        let room = (model.n_text_ctx() as usize).saturating_sub(next.len());
        let (mut position, mut clock, mut doubt) = (0, 0, 0.0);
        for _ in 0..room.min(16 + length * 14 / 50) {
            self.feed(&next, position)?;
            position += next.len();
            let logits = self.state.get_logits()?;
            let word = best(&logits[..=end as usize]);
            let times = &logits[first_time as usize + clock + 1..];
            // Each timestamp alone is unlikely, so together they are weighed against the best word.
            if timed && !times.is_empty() && !tokens.is_empty() && share(logits[word], times) < 1.0 {
                clock += 1 + best(times);
                if clock + 35 >= length {
                    return Ok(Decoded { tokens, looped: false, doubt });
                }
                next = vec![first_time + clock as Token; 2];
                continue;
            }
            if word == end as usize {
                return Ok(Decoded { tokens, looped: false, doubt });
            }
            doubt = 1.0 - share(logits[word], &logits[..=end as usize]);
            tokens.push(word as Token);
            next = vec![word as Token];
            if let Some(repeats) = repeated_end(&tokens) {
                tokens.truncate(tokens.len() - repeats);
                break;
            }
        }
        Ok(Decoded { tokens, looped: true, doubt })
    }

    /// whisper-rs shows only the first row of a batch's logits, so the last token goes in alone.
    fn feed(&mut self, tokens: &[Token], position: usize) -> Result<(), Halt> {
        let (batch, last) = tokens.split_at(tokens.len() - 1);
        if !batch.is_empty() {
            self.carry_on()?;
            self.state.decode(batch, position, self.threads)?;
        }
        self.carry_on()?;
        Ok(self.state.decode(last, position + batch.len(), self.threads)?)
    }

    fn carry_on(&self) -> Result<(), Halt> {
        if (self.give_up)() { Err(Halt::GaveUp) } else { Ok(()) }
    }
}

/// The encoder's cost follows its context, but Whisper was trained on 30 s and loops without silence after the words.
fn first_context(length: usize, hurried: bool) -> usize {
    let (padding, least) = if hurried { (48, 256) } else { (128, 512) };
    (length + padding).next_multiple_of(32).clamp(least, FULL_CONTEXT)
}

/// How many closing tokens only repeat the ones before, if that looks like a loop and not like "no, no, no".
fn repeated_end(tokens: &[Token]) -> Option<usize> {
    (1..=tokens.len() / 2).find_map(|period| {
        let repeats = period * if period >= 4 { 1 } else { 8 / period };
        let stretch = &tokens[tokens.len().checked_sub(period + repeats)?..];
        (stretch[period..] == stretch[..repeats]).then_some(repeats)
    })
}

fn best(logits: &[f32]) -> usize {
    let (mut best, mut index) = (0, 1);
    while index < logits.len() {
        if logits[index] > logits[best] {
            best = index;
        }
        index += 1;
    }
    best
}

/// The probability of one token as a multiple of that of all the `others` together.
fn share(logit: f32, others: &[f32]) -> f32 {
    1.0 / others.iter().map(|other| (other - logit).exp()).sum::<f32>()
}
