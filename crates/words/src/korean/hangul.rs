//! Hangul's syllables, and the letters that they are made of.

const INITIALS: &str = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ";
const VOWELS: &str = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ";
const FINALS: &str = " ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ";

#[derive(Debug, Clone, Copy)]
pub(super) struct Syllable {
    pub initial: char,
    pub vowel: char,
    pub last: Option<char>,
}

impl Syllable {
    pub fn composed(self) -> Option<char> {
        let place = |set: &str, letter| set.chars().position(|known| known == letter);
        let (initial, vowel) = (place(INITIALS, self.initial)?, place(VOWELS, self.vowel)?);
        char::from_u32('가' as u32 + ((initial * 21 + vowel) * 28 + place(FINALS, self.last.unwrap_or(' '))?) as u32)
    }
}

pub(super) fn is_vowel(letter: char) -> bool {
    VOWELS.contains(letter)
}

/// `None` if it is no syllable, and `Some(None)` if it ends in a vowel.
pub(super) fn last_consonant(syllable: char) -> Option<Option<char>> {
    let place = crate::is_hangul(syllable).then(|| (syllable as usize - '가' as usize) % 28)?;
    Some(FINALS.chars().nth(place).filter(|_| place > 0))
}
