//! Names that are known only at run time, such as agents and projects, found by spelling or by sound.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;

use super::sound;
use super::utterance::{Utterance, fold};
use crate::language::is_hangul;

/// How far a word may sound from a name, for each sound in the name, where a wrong consonant is 100.
const TOLERANCE: usize = 13;
/// However long the name, no whole vowel or consonant may be missing: OpenCL is not OpenClaw.
const FARTHEST: usize = 75;
/// A word this close to two names is neither.
const MARGIN: usize = 30;
const LONGEST_NAME: usize = 24;
const MOST_WORDS: usize = 3;

/// `K` is `&str` for one utterance, or `String` for names that outlast it.
#[derive(Debug, Default)]
pub(super) struct Lexicon<K> {
    keys: Vec<K>,
    spellings: Vec<Spelling>,
    /// Many phrases look for a name at the same position.
    sound_matches: RefCell<BTreeMap<usize, Vec<Mention>>>,
}

#[derive(Debug)]
struct Spelling {
    index: usize,
    written: String,
    letters: Vec<char>,
    /// Hangul for a name that has Latin letters too. It is too rough a guide to a word heard in Latin letters.
    is_transcription: bool,
    sounds: OnceCell<Vec<u8>>,
}

/// Where a name ends in the utterance, and which it is.
type Mention = (usize, usize);

impl<'a> Lexicon<&'a str> {
    /// Names that go by nothing but themselves.
    pub fn of(names: &'a [impl AsRef<str>]) -> Self {
        let mut lexicon = Self::default();
        names.iter().for_each(|name| lexicon.add(name.as_ref(), [name.as_ref()]));
        lexicon
    }
}

impl<K: AsRef<str>> Lexicon<K> {
    pub fn add<'a>(&mut self, key: K, spellings: impl IntoIterator<Item = &'a str>) {
        let index = self.keys.len();
        self.keys.push(key);
        let mut has_latin = false;
        for written in spellings {
            let letters = fold(written);
            let in_hangul = written.contains(is_hangul);
            has_latin |= !in_hangul;
            if !letters.is_empty() {
                let (written, is_transcription) = (written.to_owned(), in_hangul && has_latin);
                self.spellings.push(Spelling { index, written, letters, is_transcription, sounds: OnceCell::new() });
            }
        }
    }

    /// Lets the name that was added last be said without these marks.
    pub fn allow_leaving_out(&mut self, marks: [char; 3]) {
        let index = self.keys.len() - 1;
        let written = self.keys[index].as_ref().to_owned();
        let letters: Vec<_> = fold(&written).into_iter().filter(|letter| !marks.contains(letter)).collect();
        if written.contains(marks) && !letters.is_empty() {
            self.spellings.push(Spelling { index, written, letters, is_transcription: false, sounds: OnceCell::new() });
        }
    }

    pub fn keys(&self) -> &[K] {
        &self.keys
    }

    pub fn begin_utterance(&self) {
        self.sound_matches.borrow_mut().clear();
    }

    /// The names that start at `at`: spelled ones first, the longest leading, then those that sound nearest.
    pub fn find(&self, utterance: &Utterance, at: usize, by_sound: bool) -> Vec<Mention> {
        let spelled = |spelling: &Spelling| {
            let end = at + spelling.letters.len();
            let said = utterance.letters.get(at..end)?.iter().map(|letter| &letter.value);
            (said.eq(&spelling.letters) && utterance.is_boundary(end)).then_some((end, spelling.index))
        };
        let mut mentions: Vec<_> = self.spellings.iter().filter_map(spelled).collect();
        mentions.sort_by_key(|(end, _)| std::cmp::Reverse(*end));
        if by_sound && !self.spellings.is_empty() {
            let mut known = self.sound_matches.borrow_mut();
            mentions.extend(known.entry(at).or_insert_with(|| self.sounding_like(utterance, at)).iter());
        }
        mentions
    }

    fn sounding_like(&self, utterance: &Utterance, at: usize) -> Vec<Mention> {
        let ends = (at + 1..=utterance.len()).take(LONGEST_NAME).filter(|&end| utterance.is_boundary(end));
        let is_short = |end: &usize| utterance.words(at..*end).count() <= MOST_WORDS;
        let nearest = |end| self.nearest(utterance, at..end).map(|(distance, index)| (distance, (end, index)));
        let mut mentions: Vec<_> = ends.take_while(is_short).filter_map(nearest).collect();
        mentions.sort_unstable();
        mentions.into_iter().map(|(_, mention)| mention).collect()
    }

    fn nearest(&self, utterance: &Utterance, span: Range<usize>) -> Option<(usize, usize)> {
        let in_hangul = utterance.letters[span.clone()].iter().any(|letter| is_hangul(letter.value));
        let heard = &sound::of(utterance, span);
        let distances: Vec<_> = (self.spellings.iter())
            .filter(|spelling| in_hangul || !spelling.is_transcription)
            .filter(|spelling| !spelling.sounds().is_empty() && spelling.sounds().len().abs_diff(heard.len()) <= 2)
            .map(|spelling| (sound::distance(heard, spelling.sounds()), spelling))
            .collect();
        let close = distances
            .iter()
            .filter(|(distance, spelling)| *distance <= FARTHEST.min(TOLERANCE * spelling.sounds().len()));
        let (best, spelling) = close.min_by_key(|(distance, _)| *distance)?;
        let is_clear =
            distances.iter().all(|(distance, other)| other.index == spelling.index || *distance > best + MARGIN);
        is_clear.then_some((*best, spelling.index))
    }
}

impl Spelling {
    fn sounds(&self) -> &[u8] {
        self.sounds.get_or_init(|| {
            let name = Utterance::new(&self.written);
            sound::of(&name, 0..name.len())
        })
    }
}
