//! One pass of Whisper, with a decode loop of our own.
//!
//! whisper.cpp's loop encodes twice to detect the language, reports no usable no-speech probability, and can be
//! neither told how the audio begins nor stopped between tokens.

use std::ffi::c_void;

use whisper_rs::{
    FullParams, SamplingStrategy, WhisperError, WhisperState, WhisperSysContext, WhisperSysState,
    WhisperTokenId as Token,
};

use super::whisper::Whisper;
use super::{Heard, Pass, text};
use crate::detector::millis;
use crate::{Language, lexicon};

pub(super) struct Decoding<'a> {
    pub whisper: &'a Whisper,
    pub state: &'a mut State,
    pub threads: usize,
    pub pass: &'a Pass<'a>,
    /// Asked between the steps. The encoder is one step.
    pub give_up: &'a dyn Fn() -> bool,
}

pub(super) struct State {
    pub raw: WhisperState,
    /// The tokens in the decoder's cache.
    pub fed: Vec<Token>,
}

pub(super) enum Halt {
    GaveUp,
    Failed(WhisperError),
}

impl From<WhisperError> for Halt {
    fn from(error: WhisperError) -> Self {
        Self::Failed(error)
    }
}

impl Decoding<'_> {
    /// The encoder's cost follows its context, but Whisper was trained on 30 s and tends to loop on less. So a cheap
    /// context is tried first, and a longer one only if the result is suspect.
    pub fn hear(&mut self) -> Result<Heard, Halt> {
        let context = |padding: usize, least| (self.length() + padding).next_multiple_of(32).clamp(least, FULL_CONTEXT);
        let (short, safe) = (context(48, 256), context(128, 512));
        let (first, second) = match (self.pass.live, self.whisper.is_ample) {
            (true, false) => (short, safe),
            (true, true) => (safe, safe),
            (false, _) => (safe, FULL_CONTEXT),
        };
        match self.attempt(first, self.pass.live && first < second)? {
            (_, true) if first < second => Ok(self.attempt(second, false)?.0),
            (heard, _) => Ok(heard),
        }
    }

    /// What was heard, and whether it is suspect. It is `wary` of repeats when they are cheap to check.
    fn attempt(&mut self, context: usize, wary: bool) -> Result<(Heard, bool), Halt> {
        self.encode(context)?;
        let (language, no_speech) = match self.pass.language {
            Some(language) if self.pass.continues => (language, 0.0),
            _ => self.identify()?,
        };
        if no_speech > text::NO_SPEECH {
            // A short context can take noisy speech for noise. That risk is only worth running for a cough.
            let suspect = self.pass.live && self.pass.samples.len() > LONGEST_COUGH;
            return Ok((Heard { text: String::new(), language, doubt: 0.0, mend: None, is_whole: true }, suspect));
        }
        let hints = self.pass.hints;
        let mut decoded = self.decode(language, &self.prompt(language), wary)?;
        let suggested = text::recites(&decoded.text, hints)
            || text::repeats_style(&decoded.text, language)
            || no_speech > text::DOUBTFUL && text::only_hints(&decoded.text, hints);
        if suggested {
            decoded = self.decode(language, &[], wary)?;
        }
        let (text, is_whole) = text::spoken_words(&decoded.text, no_speech);
        let is_sound = !suggested && !decoded.looped && !text.is_empty();
        let mend = if is_sound { self.look_again(language, &decoded)? } else { None };
        let is_whole = is_whole && !decoded.looped;
        let text = if self.pass.live { text::without_echo(&text).to_owned() } else { text };
        Ok((Heard { text, language, doubt: decoded.doubt, mend, is_whole }, decoded.looped))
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
        samples.resize(samples.len().max(millis(250)), 0.0);
        self.state.raw.full(options, &samples)?;
        self.carry_on()?;
        Ok(self.state.raw.encode(0, self.threads)?)
    }

    /// The language, and the chance that there is no speech. Asked before any prompt, which would sway both.
    fn identify(&mut self) -> Result<(Language, f32), Halt> {
        let whisper = self.whisper;
        self.state.fed.clear();
        self.feed(&[whisper.model.token_sot()])?;
        let logits = self.state.raw.get_logits()?;
        let score = |language: &Language| logits[whisper.language_token(*language) as usize];
        let known = Language::ALL.into_iter().filter(|&language| whisper.knows(language));
        let likeliest = known.max_by(|a, b| score(a).total_cmp(&score(b))).unwrap_or(Language::English);
        // Only a special token can follow the start, so the words need not be summed.
        let special = &logits[whisper.model.token_eot() as usize..];
        let no_speech = 1.0 / odds(special, logits[whisper.model.token_nosp() as usize]);
        Ok((self.pass.language.unwrap_or(likeliest), no_speech))
    }

    pub fn prompt(&self, language: Language) -> Vec<Token> {
        let model = &self.whisper.model;
        let mut words = self.whisper.hint_tokens(self.pass.hints);
        words.extend(self.whisper.tokens(lexicon::of(language).style));
        if self.pass.live {
            // Whisper writes timestamps more readily after text that had them.
            words.insert(0, model.token_beg());
            words.push(model.token_beg() + (millis(6000) / POSITION) as Token);
        }
        [vec![model.token_prev()], words].concat()
    }

    /// The tokens to feed before the first word is chosen.
    pub fn opening(&mut self, language: Language, prompt: &[Token]) -> Vec<Token> {
        let model = &self.whisper.model;
        // A cached prompt has attended to an earlier window of the utterance. That serves as well, and costs nothing.
        let cached = self.state.fed.iter().zip(prompt).take_while(|(fed, wanted)| fed == wanted).count();
        self.state.fed.truncate(cached);
        let mut tokens = [&prompt[cached..], &[model.token_sot()]].concat();
        if model.is_multilingual() {
            tokens.extend([self.whisper.language_token(language), model.token_transcribe()]);
        }
        // With timestamps Whisper says when it has reached the end of the audio, which stops most loops.
        tokens.push(if self.pass.live { model.token_beg() } else { model.token_not() });
        tokens
    }

    fn decode(&mut self, language: Language, prompt: &[Token], wary: bool) -> Result<Decoded, Halt> {
        let whisper = self.whisper;
        let (earlier, mut tokens) = (whisper.tokens(self.pass.earlier), whisper.tokens(self.pass.known));
        let mut next = [&self.opening(language, prompt), &earlier[..], &tokens].concat();
        let most = tokens.len() + 16 + self.pass.samples.len() * TOKENS_A_SECOND / millis(1000);
        let (mut clock, mut doubt, mut surprises) = (0, 0.0, vec![0.0; tokens.len()]);
        let looped = loop {
            if tokens.len() >= most || self.state.fed.len() + next.len() > whisper.model.n_text_ctx() as usize {
                break true;
            }
            self.feed(&next)?;
            let logits = self.state.raw.get_logits()?;
            match self.choose(logits, clock, self.pass.live && !tokens.is_empty()) {
                Choice::End => break false,
                Choice::Time(time) => (clock, next) = (time, vec![whisper.model.token_beg() + time as Token; 2]),
                Choice::Word(word) => {
                    doubt = if whisper.stops.contains(&word) { self.chance_of_going_on(logits, word) } else { 0.0 };
                    tokens.push(word);
                    surprises.push(if self.pass.vocabulary.is_some() { surprise(logits, word as usize) } else { 0.0 });
                    next = vec![word];
                    let all = [&earlier[..], &tokens].concat();
                    let pace = tokens.len() * millis(1000) / self.pass.samples.len().max(1);
                    if let Some(repeats) = repeated_end(&all, wary, pace) {
                        tokens.truncate(tokens.len().saturating_sub(repeats));
                        break true;
                    }
                }
            }
        };
        Ok(Decoded { text: whisper.words(&tokens), tokens, surprises, looped, doubt })
    }

    /// Greedy. Each timestamp alone is unlikely, so they are weighed against the best word together.
    fn choose(&self, logits: &[f32], clock: usize, timed: bool) -> Choice {
        let model = &self.whisper.model;
        let word = best(&logits[..=model.token_eot() as usize]);
        let from = |time: usize| logits.get(model.token_beg() as usize + time..).unwrap_or_default();
        if timed {
            if odds(from(clock + 1), logits[word]) > 1.0 {
                let time = clock + 1 + best(from(clock + 1));
                return if time + NO_ROOM_FOR_A_WORD >= self.length() { Choice::End } else { Choice::Time(time) };
            }
            // At the very end of the audio another word is more likely made up than missed. This comes second:
            // between two sentences every word is unlikely, and the second sentence would be lost.
            let begins_word = || model.token_to_bytes(word as Token).is_ok_and(|bytes| bytes.starts_with(b" "));
            if odds(from(self.length().saturating_sub(14)), logits[word]) > 0.2 && begins_word() {
                return Choice::End;
            }
        }
        if word == model.token_eot() as usize { Choice::End } else { Choice::Word(word as Token) }
    }

    /// The chance of a comma or a word in place of `stop` or any other end of a sentence.
    fn chance_of_going_on(&self, logits: &[f32], stop: Token) -> f32 {
        let stops: Vec<f32> = self.whisper.stops.iter().map(|&stop| logits[stop as usize]).collect();
        let (words, chosen) = (&logits[..self.whisper.model.token_eot() as usize], logits[stop as usize]);
        1.0 - odds(&stops, chosen) / odds(words, chosen)
    }

    /// whisper-rs shows only the first row of a batch's logits, so the last token goes in alone.
    pub fn feed(&mut self, tokens: &[Token]) -> Result<(), Halt> {
        let (batch, last) = tokens.split_at(tokens.len() - 1);
        for part in [batch, last].into_iter().filter(|part| !part.is_empty()) {
            self.carry_on()?;
            self.state.raw.decode(part, self.state.fed.len(), self.threads)?;
            self.state.fed.extend(part);
        }
        Ok(())
    }

    fn carry_on(&self) -> Result<(), Halt> {
        if (self.give_up)() { Err(Halt::GaveUp) } else { Ok(()) }
    }

    /// In positions.
    fn length(&self) -> usize {
        self.pass.samples.len() / POSITION
    }
}

/// One position of the encoder's context, and one step of a timestamp.
pub(super) const POSITION: usize = millis(20);
const FULL_CONTEXT: usize = 1500;
/// A window ends with a gap, so this close to its end no further word can begin.
const NO_ROOM_FOR_A_WORD: usize = millis(400) / POSITION;
/// With the silence that a window has on both sides.
const LONGEST_COUGH: usize = millis(1250);
/// More than fast Korean needs.
const TOKENS_A_SECOND: usize = 14;
/// Tokens a second that a person can reach by saying a word and its comma over and over, and by repeating a phrase.
const FASTEST_CHANT: usize = 10;
const FASTEST_PHRASE: usize = 4;

pub(super) struct Decoded {
    pub text: String,
    pub tokens: Vec<Token>,
    /// For each token.
    pub surprises: Vec<f32>,
    looped: bool,
    doubt: f32,
}

enum Choice {
    Word(Token),
    /// A phrase ends at this position, and another may follow.
    Time(usize),
    End,
}

/// How many closing tokens only repeat earlier ones, if that looks like a loop and not like "no, no, no". People repeat
/// themselves too, but only as often as they have time for. `pace` is the tokens so far for each second of audio.
fn repeated_end(tokens: &[Token], wary: bool, pace: usize) -> Option<usize> {
    let (period, fastest) = (1..tokens.len()).find_map(|period| {
        let (repeats, fastest) = match period {
            ..4 => (9, FASTEST_CHANT),
            // A short context runs back to the start of the audio, and may stop before it has come round again.
            _ if wary => (5, 0),
            _ => (2 * period, FASTEST_PHRASE),
        };
        let stretch = &tokens[tokens.len().checked_sub(period + repeats)?..];
        (stretch[period..] == stretch[..repeats]).then_some((period, fastest))
    })?;
    let pairs = tokens.iter().rev().zip(tokens.iter().rev().skip(period));
    (wary || pace >= fastest).then(|| pairs.take_while(|(later, earlier)| later == earlier).count())
}

pub(super) fn best(logits: &[f32]) -> usize {
    logits.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1)).map_or(0, |(index, _)| index)
}

/// How many times likelier all of `these` are together than the token whose logit is `that`.
pub(super) fn odds(these: &[f32], that: f32) -> f32 {
    these.iter().map(|logit| (logit - that).exp()).sum()
}

/// Minus the logarithm of a token's probability.
pub(super) fn surprise(logits: &[f32], token: usize) -> f32 {
    // Nearly all tokens are too unlikely to count, and an exponential for each would be felt.
    let (chosen, mut sum) = (logits[token], 0.0_f32);
    for &logit in logits {
        if logit > chosen - 12.0 {
            sum += (logit - chosen).exp();
        }
    }
    sum.ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_is_cut_back_to_its_first_round() {
        assert_eq!(repeated_end(&[7; 10], false, 12), Some(9));
        assert_eq!(repeated_end(&[7; 30], false, 12), Some(29));
        assert_eq!(repeated_end(&[&[9][..], &[1, 2, 3, 4].repeat(3)].concat(), false, 12), Some(8));
    }

    #[test]
    fn repetition_that_the_audio_has_time_for_is_no_loop() {
        assert_eq!(repeated_end(&[1, 2].repeat(9), false, 7), None);
        assert_eq!(repeated_end(&[1, 2, 3, 4].repeat(3), false, 3), None);
    }

    #[test]
    fn saying_something_twice_is_checked_but_never_cut() {
        let twice = [1, 2, 3, 4, 5].repeat(2);
        assert_eq!(repeated_end(&twice, true, 12), Some(5));
        assert_eq!(repeated_end(&twice, false, 12), None);
        assert_eq!(repeated_end(&[1, 2].repeat(4), true, 12), None);
    }
}
