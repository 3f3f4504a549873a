//! Whether a stretch of a sentence is used as a name, whatever name that may be.
//!
//! "Rename the settings file" and "rename settings file" differ only in grammar: a name takes no article, unless a
//! word such as "function" follows it.

use std::ops::Range;

use super::common_words::CommonWords;
use super::english::{self, Class};
use super::names::Kind;
use super::words::{Gap, Word};

pub struct Sentence<'a> {
    pub text: &'a str,
    pub words: Vec<Word>,
    /// For each word, whether it is one that English does not have.
    pub odd: Vec<bool>,
    /// For each word, whether it is ordinary or a well-known proper noun.
    pub familiar: Vec<bool>,
    /// The bytes that came out differently once the recogniser expected certain names.
    pub reheard: Range<usize>,
}

/// The signs that a stretch is a name.
pub struct Signs {
    /// It has a dot, slash, dash or underscore, or was written in camel case.
    pub joined: bool,
    pub odd: bool,
    /// Each word is one that people say, and stands by itself, so it may well have been heard right.
    pub familiar: bool,
    pub hangul: bool,
    /// The recogniser took it for a proper noun.
    pub capitalised: bool,
    /// It was misheard at first, as names are and everyday phrases seldom, and it has no article.
    pub reheard: bool,
    /// An underscore was said before it.
    pub underscored: bool,
    pub kind: Option<Kind>,
    /// What the verb suggests: types are thrown, and functions called.
    pub likely_kind: Option<Kind>,
    /// It stands where a noun would, without an article.
    pub bare: bool,
    /// English would use no article here either: "with error handling", "after step two", "in dark mode".
    pub abstract_noun: bool,
    pub plural: bool,
    /// So many words of substance seldom match a name by chance.
    pub long: bool,
    /// Such a type takes an article: "I get a max retry error".
    pub names_a_failure: bool,
    /// It is being given to something, so it may differ on purpose from a name that exists.
    pub coined: bool,
    pub after_preposition: bool,
    /// Its first word is a preposition that the noun before it needs: "move that helper into ...".
    pub takes_preposition: bool,
}

impl<'a> Sentence<'a> {
    pub fn new(text: &'a str, common_words: &CommonWords) -> Self {
        let words = super::words::split(text);
        let is_odd = |word: &Word| {
            !word.is_hangul() && !word.is_joiner() && !word.text.contains('\'') && !common_words.is_ordinary(&word.text)
        };
        let odd: Vec<bool> = words.iter().map(is_odd).collect();
        let familiar =
            words.iter().zip(&odd).map(|(word, odd)| !odd || common_words.is_proper_noun(&word.text)).collect();
        Self { text, odd, familiar, words, reheard: 0..0 }
    }

    pub fn bytes(&self, span: &Range<usize>) -> Range<usize> {
        self.words[span.start].at.start..self.words[span.end - 1].at.end
    }

    pub fn is_reheard(&self, span: &Range<usize>) -> bool {
        let bytes = self.bytes(span);
        bytes.start < self.reheard.end && self.reheard.start < bytes.end
    }

    /// Whether these are ordinary words with an article before or among them.
    pub fn is_prose(&self, span: &Range<usize>) -> bool {
        let with_article = &self.words[span.start.saturating_sub(1)..span.end];
        with_article.iter().any(|word| ["the", "a", "an"].contains(&word.text.as_str()))
            && !span.clone().any(|at| self.odd[at] || self.words[at].is_joiner())
    }

    pub fn is_strange(&self, at: usize) -> bool {
        self.odd[at] || self.is_proper_noun(at)
    }

    pub fn is_proper_noun(&self, at: usize) -> bool {
        self.words[at].capitalised && self.words[at].gap != Gap::Stop
    }

    /// The word before word `at`, or nothing at the start of a sentence.
    pub fn before(&self, at: usize) -> &str {
        match self.words.get(at) {
            Some(word) if word.gap != Gap::Stop => &self.words[at - 1].text,
            _ => "",
        }
    }

    /// Word `at`, or nothing if punctuation or the end comes first.
    pub fn next(&self, at: usize) -> &str {
        let word = self.words.get(at).filter(|word| !matches!(word.gap, Gap::Stop | Gap::Comma | Gap::Wall));
        word.map_or("", |word| &word.text)
    }

    /// Whether a name may begin at word `at`. The recogniser sometimes glues the verb on: "OpenVoiceTurnRunner.rs".
    pub fn can_start(&self, at: usize) -> bool {
        let word = &self.words[at];
        let written = self.text[..word.at.start].rsplit(char::is_whitespace).next().unwrap_or_default();
        if word.letters.is_empty() || written.contains(['@', '=', '$', '\'']) || written.contains(":/") {
            return false;
        }
        match word.gap {
            Gap::Glued if word.is_hangul() || word.is_joiner() => false,
            Gap::Glued if self.words[at - 1].is_joiner() || self.words[at - 1].is_hangul() => true,
            // "from_utils.py" may be "from _utils.py".
            Gap::Underscore if self.words[at - 1].gap == Gap::Space => english::is_grammar(&self.words[at - 1].text),
            Gap::Glued | Gap::Hyphen | Gap::Underscore => self.follows_opening_verb(at),
            _ => true,
        }
    }

    pub fn follows_opening_verb(&self, at: usize) -> bool {
        let first = &self.words[at - 1];
        first.gap == Gap::Stop && first.capitalised && english::class(&first.text) == Some(Class::Verb)
    }

    /// Whether a name may end just before word `at`.
    pub fn can_end(&self, at: usize) -> bool {
        let joined = |next: &&Word| matches!(next.gap, Gap::Glued | Gap::Hyphen | Gap::Underscore);
        !self.words[at - 1].is_joiner()
            && self.words.get(at).filter(joined).is_none_or(|next| {
                next.is_joiner()
                    || next.is_hangul()
                    || next.gap == Gap::Hyphen && next.capitalised && !self.odd[at] && !english::is_grammar(&next.text)
                    || next.gap != Gap::Underscore && english::kind_named(&next.text).is_some()
            })
    }

    /// The recogniser hyphenates freely: "multipart stream-seekable".
    pub fn is_hyphenated_on(&self, span: &Range<usize>) -> bool {
        self.words
            .get(span.end)
            .is_some_and(|next| next.gap == Gap::Hyphen && next.text.starts_with(char::is_alphabetic))
            && span.len() > 1
            && self.words[span.end - 1].gap == Gap::Space
    }

    pub fn signs(&self, span: &Range<usize>) -> Signs {
        let words = &self.words[span.clone()];
        let (before, after) = (self.before(span.start), self.next(span.end));
        let joins =
            |word: &Word| word.is_joiner() || matches!(word.gap, Gap::Glued | Gap::Underscore) && !word.is_hangul();
        // "Test", "call" and the like announce a name only from behind: in front they are verbs.
        let announced = english::kind_named(before).filter(|_| {
            english::class(before).is_none() && !english::is_grammar(&words[0].text) && self.ends_phrase(span.end)
        });
        // A lone "I" may be a spelled letter.
        let has_pronoun =
            words.iter().any(|word| word.text != "i" && english::class(&word.text) == Some(Class::Pronoun));
        let opens_with_article = english::class(&words[0].text) == Some(Class::Determiner);
        let last = &words[words.len() - 1];
        let short_noun = words.len() <= 2 && english::class(&words[0].text) != Some(Class::Verb);
        let joined = words[0].is_joiner() || words[1..].iter().any(joins);
        let has_grammar = words.iter().any(|word| english::is_grammar(&word.text));
        Signs {
            joined,
            familiar: !joined && !self.familiar[span.clone()].contains(&false),
            odd: self.odd[span.clone()].contains(&true),
            hangul: words.iter().any(Word::is_hangul),
            capitalised: span.clone().all(|at| self.is_proper_noun(at)),
            reheard: self.is_reheard(span)
                && !before.is_empty()
                && !opens_with_article
                // After a noun, "is finished" or "timed out" is what the sentence says of it.
                && english::class(before).map_or(!has_grammar, |class| class != Class::Determiner),
            underscored: before == "underscore" || self.text[..words[0].at.start].ends_with('_'),
            likely_kind: english::kind_of_object(before).or(english::kind_of_subject(after)),
            kind: english::kind_named(after).filter(|_| self.opens_phrase(span.start)).or(announced),
            bare: !opens_with_article && !has_pronoun && self.is_bare(span),
            abstract_noun: short_noun
                && (last.text.ends_with("ing")
                    || last.text == "mode"
                    || last.letters.starts_with(|c: char| c.is_ascii_digit())),
            // "Does" takes no plural.
            plural: short_noun && before != "does" && last.text.ends_with('s') && !last.text.ends_with("ss"),
            long: (words.len() > 3 || words.len() == 3 && !before.is_empty() && self.lacks_article(span))
                && !has_grammar,
            names_a_failure: words.len() > 2 && ["error", "warning", "exception"].contains(&last.text.as_str()),
            coined: self.is_coined(span.start),
            after_preposition: english::class(before) == Some(Class::Preposition) && self.ends_phrase(span.end),
            takes_preposition: english::class(&words[0].text) == Some(Class::Preposition)
                && !before.is_empty()
                && english::class(before).is_none_or(|class| class == Class::Jargon)
                && !matches!(self.before(span.start - 1), "" | "please" | "to"),
        }
    }

    /// Whether English would want an article here: one says "delete the cookie", but "read files" and "save memory".
    fn lacks_article(&self, span: &Range<usize>) -> bool {
        let before = self.before(span.start);
        english::is_countable(&self.words[span.end - 1].text)
            && (english::is_grammar(before) || english::class(before) == Some(Class::Verb))
            && !matches!(english::class(before), Some(Class::Determiner | Class::Filler) if before != "and")
            && self.ends_phrase(span.end)
    }

    fn opens_phrase(&self, at: usize) -> bool {
        matches!(english::class(self.before(at)), Some(Class::Determiner | Class::Preposition | Class::Verb))
            && english::class(&self.words[at].text) != Some(Class::Determiner)
    }

    /// Whether a noun phrase can end before word `at`, so that what came before is not just describing it.
    fn ends_phrase(&self, at: usize) -> bool {
        let next = self.next(at);
        next.is_empty()
            || english::class(next).is_some_and(|class| class != Class::Jargon)
            || next.ends_with('s')
            || next.ends_with("ed")
    }

    fn is_bare(&self, span: &Range<usize>) -> bool {
        // In Korean, a particle marks the noun.
        if self.words.get(span.end).is_some_and(|next| next.is_hangul() && next.gap == Gap::Glued) {
            return true;
        }
        let (first, next, long) = (self.words[span.start].text.as_str(), self.next(span.end), span.len() > 2);
        let before = self.before(span.start);
        let earlier = if before.is_empty() { "" } else { self.before(span.start - 1) };
        let opens_with_verb = english::class(first) == Some(Class::Verb);
        let is_subject =
            english::class(next) == Some(Class::Auxiliary) || next.ends_with('s') && !english::is_grammar(next);
        // "Delete cookie forgets the flag" is no order, though "delete cookie headers" is.
        let has_object =
            english::class(self.next(span.end + 1)) == Some(Class::Determiner) && self.next(span.end + 1) != "that";
        match english::class(before) {
            // "Switch to plan mode" is a command, and "to read files" an infinitive.
            Some(Class::Preposition) if before == "to" => {
                let is_infinitive = opens_with_verb && !long && !self.lacks_article(span);
                !["switch", "back"].contains(&earlier) && !is_infinitive && self.ends_phrase(span.end)
            }
            Some(Class::Preposition) => self.ends_phrase(span.end) || long || opens_with_verb,
            // After an article the same word is a noun: "the list is empty".
            Some(Class::Verb) if english::class(earlier) == Some(Class::Determiner) && earlier != "that" => false,
            // "Go back", "set up": the next word belongs to the verb.
            Some(Class::Verb) if english::class(first) == Some(Class::Filler) => false,
            Some(Class::Verb) => {
                long || !english::is_grammar(first) || earlier.is_empty() && self.ends_phrase(span.end)
            }
            Some(Class::Auxiliary) if ["does", "did"].contains(&before) => !next.is_empty(),
            // "How often is create snapshot called?"
            Some(Class::Auxiliary) if opens_with_verb && next.ends_with("ed") => true,
            Some(Class::Auxiliary) => {
                earlier.is_empty() && !before.contains("n't") || english::class(earlier) == Some(Class::Subordinator)
            }
            Some(Class::Subordinator) => !next.is_empty(),
            Some(Class::Determiner) => ["that", "this"].contains(&before) && is_subject && (long || opens_with_verb),
            _ if before.is_empty() || before == "and" => is_subject && (long || !opens_with_verb || has_object),
            _ if english::is_grammar(before) || english::is_grammar(first) => false,
            // A word that opens a request, or follows its subject, is a verb even if it is not a listed one.
            _ => {
                let after_verb = matches!(earlier, "" | "to" | "don't")
                    || matches!(english::class(earlier), Some(Class::Pronoun | Class::Filler))
                    || before.ends_with("ing")
                        && english::class(earlier).is_some_and(|class| class != Class::Determiner);
                (after_verb || long) && self.ends_phrase(span.end)
            }
        }
    }

    fn is_coined(&self, at: usize) -> bool {
        let earlier = || self.words[..at].iter().rev().map(|word| word.text.as_str());
        matches!(self.before(at), "called" | "named" | "create")
            || earlier().take(2).any(|word| word == "new")
            || earlier().take(2).eq(["it", "call"])
            || earlier().take(2).eq(["it", "name"])
            || self.before(at) == "to" && earlier().take(12).any(|word| word == "rename")
    }
}
