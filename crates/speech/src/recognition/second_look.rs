//! Hears a doubtful stretch again, now expecting the project's names that it sounds like.
//!
//! The encoder's output and the first prompt are kept, so this costs the names and a few steps of the decoder.

use whisper_rs::WhisperTokenId as Token;

use super::decoding::{Decoded, Decoding, Halt, POSITION, best, odds, surprise};
use crate::Language;
use crate::detector::millis;
use crate::vocabulary::Mend;

/// Added to the logit of a token that begins an expected name, and of one that goes on with it.
const BEGINS: f32 = 2.5;
const GOES_ON: f32 = 5.5;
/// In nats: how much less likely than the first words the new ones may be.
const LEEWAY: f32 = 3.0;
const MOST_STEPS: usize = 16;
/// In bytes: how much shorter than its mishearing a name can be.
const MOST_LOST: usize = 10;

impl Decoding<'_> {
    pub(super) fn look_again(&mut self, language: Language, first: &Decoded) -> Result<Option<Mend>, Halt> {
        let (whisper, Some(vocabulary)) = (self.whisper, self.pass.vocabulary) else { return Ok(None) };
        let places = whisper.places(&first.tokens);
        let surprises = Vec::from_iter(places.iter().map(|place| place.end).zip(first.surprises.iter().copied()));
        let Some(suspects) = self.pass.suspects(&first.text, &surprises) else { return Ok(None) };

        // The word before may have taken the name's first sound.
        let spaces = first.text.rmatch_indices(' ').map(|(at, _)| at);
        let start = spaces.filter(|at| *at < suspects.bytes.start).nth(1).unwrap_or(0);
        let from = places.partition_point(|place| place.start < start);
        let to = places.partition_point(|place| place.start < suspects.bytes.end);
        let names: Vec<Vec<Token>> = suspects.names.iter().map(|name| whisper.tokens(name)).collect();
        let prompt = self.expecting(language, &suspects.names);

        let mut tokens = first.tokens[..from].to_vec();
        let mut next = [&self.opening(language, &prompt), &whisper.tokens(self.pass.earlier)[..], &tokens].concat();
        if self.state.fed.len() + next.len() + MOST_STEPS > whisper.model.n_text_ctx() as usize {
            return Ok(None);
        }
        let mut spent = 0.0;
        let rejoined = loop {
            self.feed(&next)?;
            let logits = self.state.raw.get_logits()?;
            // Helped from the first step on, a name would push the word before it out.
            let helped = if tokens.len() == from && suspects.bytes.start > start + 1 { &[][..] } else { &names };
            let token = favour(&logits[..=whisper.model.token_eot() as usize], helped, &tokens[from..]);
            if self.is_over(logits, token) {
                break first.tokens.len();
            }
            spent += surprise(logits, token as usize);
            tokens.push(token);
            next = vec![token];
            if let Some(at) = rejoins(&tokens[from..], &first.tokens, to, &names) {
                break at;
            }
            if tokens.len() - from >= MOST_STEPS || spent > first.surprises[from..].iter().sum::<f32>() + LEEWAY {
                return Ok(None);
            }
        };
        if spent > first.surprises[from..rejoined].iter().sum::<f32>() + LEEWAY {
            return Ok(None);
        }
        tokens.extend(&first.tokens[rejoined..]);
        let second = whisper.words(&tokens);
        // Stopping short is cheap, and loses words.
        let is_whole = second.len() + MOST_LOST >= first.text.len();
        Ok(vocabulary.mend(first.text.trim(), second.trim()).filter(|_| is_whole))
    }

    /// The usual prompt, and after it the names as one more phrase.
    fn expecting(&self, language: Language, names: &[String]) -> Vec<Token> {
        let time = |milliseconds| self.whisper.model.token_beg() + (millis(milliseconds) / POSITION) as Token;
        let list = self.whisper.tokens(&format!("{}.", names.join(", ")));
        [self.prompt(language), vec![time(6000)], list, vec![time(10_000)]].concat()
    }

    fn is_over(&self, logits: &[f32], token: Token) -> bool {
        let model = &self.whisper.model;
        let times = &logits[model.token_beg() as usize..];
        token == model.token_eot() || odds(times, logits[token as usize]) > 1.0
    }
}

/// The likeliest token, once those of the names have been helped.
fn favour(logits: &[f32], names: &[Vec<Token>], written: &[Token]) -> Token {
    let helped = names.iter().flat_map(|name| {
        let next = name.iter().enumerate().filter(|(done, _)| written.ends_with(&name[..*done]));
        next.map(|(done, &token)| (token, logits[token as usize] + if done == 0 { BEGINS } else { GOES_ON }))
    });
    let plain = best(logits);
    helped.fold((plain as Token, logits[plain]), |best, other| if other.1 > best.1 { other } else { best }).0
}

/// Where `first` goes on, if `written` has come back to it with two tokens, the last of them at or after `to`.
fn rejoins(written: &[Token], first: &[Token], to: usize, names: &[Vec<Token>]) -> Option<usize> {
    let last = written.last_chunk::<2>()?;
    let within_a_name = names.iter().any(|name| (2..name.len()).any(|done| written.ends_with(&name[..done])));
    (to + 1..=first.len()).find(|&at| first[..at].ends_with(last) && !within_a_name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_helped_more_once_it_has_begun_but_never_against_clear_evidence() {
        let names = [vec![1, 2]];
        assert_eq!(favour(&[0.0, -1.0, -3.0], &names, &[]), 1);
        assert_eq!(favour(&[0.0, -3.0, -3.0], &names, &[0]), 0);
        assert_eq!(favour(&[0.0, -3.0, -3.0], &names, &[0, 1]), 2);
        assert_eq!(favour(&[0.0, -9.0, -9.0], &names, &[0, 1]), 0);
    }

    #[test]
    fn a_second_hearing_ends_where_it_meets_the_first_after_the_doubt() {
        let first = [1, 2, 3, 4, 5, 6];
        assert_eq!(rejoins(&[1, 2], &first, 3, &[]), None);
        assert_eq!(rejoins(&[9, 4, 5], &first, 3, &[]), Some(5));
        assert_eq!(rejoins(&[9, 4, 5], &first, 3, &[vec![4, 5, 7]]), None);
    }
}
