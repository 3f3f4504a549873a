//! What a language must supply for replies to be spoken in it.

use crate::language::Language;

/// What is shown and not read out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Omitted {
    Code,
    Diff,
    Table,
    Log,
    Image,
    Link,
    Hash,
    Formula,
}

pub(crate) struct Wording {
    pub language: sayso_words::Language,
    /// A whole sentence.
    pub mention: fn(Omitted) -> &'static str,
    /// Noun phrases that take the place of something inside a sentence.
    pub code: &'static str,
    pub link: &'static str,
    pub hash: &'static str,
    pub formula: &'static str,
    /// Before text that has a line through it.
    pub crossed_out: &'static str,
    /// One word, said in place of a secret.
    pub secret: &'static str,
    /// Words that already say what a hash is, so that it can be left out after them.
    pub hash_nouns: &'static [&'static str],
    /// Left out before a stand-in, which has its own.
    pub articles: &'static [&'static str],
    pub conjunctions: &'static [&'static str],
    /// Words whose full stop never ends a sentence, and those whose stop does only before a capital.
    pub abbreviations: &'static [&'static str],
    pub closing_abbreviations: &'static [&'static str],
    /// `{file}`, `{line}`
    pub file_line: &'static str,
    /// `{letter}`
    pub capital: &'static str,
    pub space: &'static str,
    pub next_line: &'static str,
    /// `{start}`
    pub cut_short: &'static str,
}

impl Wording {
    pub fn of(language: Language) -> &'static Self {
        language.pack().speech
    }

    /// A reply may be in any language, whatever the room's.
    pub fn any(list: impl Fn(&Self) -> &'static [&'static str], word: &str) -> bool {
        Language::ALL.into_iter().flat_map(|language| list(Self::of(language))).any(|it| it.eq_ignore_ascii_case(word))
    }

    pub fn symbol(&self, symbol: char) -> Option<&'static str> {
        sayso_words::symbol_name(symbol, self.language)
    }
}
