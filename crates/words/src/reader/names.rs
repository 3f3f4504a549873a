//! Words in the Latin alphabet: the user's own ways, the names of programming, and identifiers.

use super::{Last, Reader};
use crate::english::MONTHS;
use crate::tokens::Kind;
use crate::tongue::Both;
use crate::{Pronunciations, tables};

/// The most tokens in a name that a table or the user knows.
const LONGEST_NAME: isize = 7;

impl Reader<'_> {
    /// The longest run of tokens from here that the user or the table has a way to say.
    pub(super) fn known_name(&mut self) -> Option<usize> {
        let (mut written, mut is_one_word, mut found) = (String::new(), true, None);
        for length in 1..=LONGEST_NAME {
            let token = self.token(length - 1);
            is_one_word &= length == 1 || token.joined && !token.exact;
            if token.kind == Kind::Edge
                || !is_one_word && self.own.is_empty()
                || written.is_empty() && token.text == "-"
            {
                break;
            }
            written += token.text;
            // "w/" and "a/b" may only begin a path.
            let is_whole = !written.contains('/') || !self.token(0).joined && self.ends_before(length);
            let own = self.own_way(&written).filter(|_| token.text != "-");
            let usual = || self.usual_way(&written).filter(|_| is_one_word && is_whole && !self.is_amount(length));
            found = own.or_else(usual).map(|said| (length, said)).or(found);
        }
        let (length, said) = found?;
        self.put(&said, Last::Word);
        Some(length as usize)
    }

    /// "3d" is days if its letter is small, and the end of "64x64" is no processor.
    fn is_amount(&self, length: isize) -> bool {
        length == 2 && self.token(0).is_figure() && tables::unit(self.token(1).text).is_some()
            || self.touching().is_figure() && self.token(1).is_figure()
    }

    /// The user may write figures in it, or English in a Korean line.
    fn own_way(&self, written: &str) -> Option<String> {
        let spoken = self.own.get(written, self.language)?;
        Some(super::read(spoken, self.language, &Pronunciations::default()))
    }

    fn usual_way(&self, written: &str) -> Option<String> {
        let usual = Some(tables::name(written)?.of(self.language)).filter(|it| !it.is_empty()).unwrap_or(written);
        // Aloud, the user can only name the word as it sounds.
        Some(self.own_way(usual).unwrap_or_else(|| usual.to_owned()))
    }

    pub(super) fn word(&mut self) -> usize {
        let (text, next) = (self.token(0).text, self.token(1));
        match text {
            "O" if self.joined(1).text == "(" => self.name(Both("O of", "빅오")),
            "v" | "V" if self.joined(1).is_figure() && !self.touching().is_operand() => {
                self.name(Both("version", "버전"))
            }
            "p" | "pp" if self.joined(1).text == "." && !self.token(2).joined && self.token(2).is_figure() => {
                1 + self.name(Both(if text == "p" { "page" } else { "pages" }, "페이지"))
            }
            "No" if self.joined(1).text == "." && self.token(2).is_figure() => 1 + self.name(Both("number", "넘버")),
            "x" | "X" if self.last == Last::Figure && next.is_figure() => self.name(Both("by", "곱하기")),
            "T" if self.last == Last::Figure && matches!(next.kind, Kind::Time(_)) => self.name(Both("at", "")),
            "Z" if matches!(self.touching().kind, Kind::Time(_)) => self.name(Both("UTC", "유티씨")),
            _ => {
                let month = self.month(0).filter(|_| {
                    !self.is_korean()
                        && (next.is_figure()
                            || next.text == "." && self.token(2).is_figure()
                            || self.token(-1).is_figure()
                            || [-1, 1]
                                .iter()
                                .any(|side| self.token(*side).is_in("- –") && self.month(2 * side).is_some()))
                });
                let said = month.map_or_else(|| self.identifier(text), str::to_owned);
                self.put(&said, Last::Word);
                1
            }
        }
    }

    /// The full name of the month that the token names.
    pub(super) fn month(&self, offset: isize) -> Option<&'static str> {
        let text = self.token(offset).text;
        MONTHS
            .into_iter()
            .find(|month| *month == text || month[..3] == *text || text == "Sept" && *month == "September")
    }

    fn identifier(&self, word: &str) -> String {
        let (stem, ending) = word.split_at(word.find(['\'', '’']).unwrap_or(word.len()));
        let known = |part: &str| self.own_way(part).or_else(|| self.usual_way(part));
        let plural = |part: &str| {
            let one =
                part.strip_suffix('s').filter(|one| one.len() > 1 && (one.len() > 2 || !has_small_letter(one)))?;
            known(one).map(|said| if self.is_korean() { said } else { said + "s" })
        };
        let part = |part: &str| known(part).or_else(|| plural(part)).unwrap_or_else(|| self.tongue.name(part));
        let said = known(stem).unwrap_or_else(|| parts(stem).into_iter().map(part).collect::<Vec<_>>().join(" "));
        if self.is_korean() { said } else { said + ending }
    }
}

fn has_small_letter(word: &str) -> bool {
    word.contains(char::is_lowercase)
}

/// `parseHTTPHeaders` has three, and `URLs` one.
fn parts(word: &str) -> Vec<&str> {
    let letters: Vec<(usize, char)> = word.char_indices().collect();
    let is_small = |at: usize| letters.get(at).is_some_and(|(_, letter)| letter.is_lowercase());
    let is_plural = |at: usize| letters[at].1 == 's' && !is_small(at + 1);
    let begins_part = |at: &usize| !is_small(*at) && (is_small(at - 1) || is_small(at + 1) && !is_plural(at + 1));
    let cuts =
        (1..letters.len()).filter(|at| letters[*at].1.is_uppercase()).filter(begins_part).map(|at| letters[at].0);
    let ends: Vec<usize> = std::iter::once(0).chain(cuts).chain([word.len()]).collect();
    ends.windows(2).map(|pair| &word[pair[0]..pair[1]]).collect()
}
