//! Whether a stretch of a sentence is used as a name, whatever name that may be.
//!
//! "Rename the settings file" and "rename settings file" differ only in grammar: a name takes no article, unless a
//! word such as "function" follows it.

use std::ops::Range;

use super::english::{self, Class};
use super::lexicon::Lexicon;
use super::names::Kind;
use super::words::{Gap, Word};

pub struct Sentence<'a> {
    pub text: &'a str,
    pub words: Vec<Word>,
    /// For each word, whether it is one that English does not have.
    pub odd: Vec<bool>,
}

/// The signs that a stretch is a name.
pub struct Signs {
    /// It has a dot, slash, dash or underscore, or was written in camel case.
    pub joined: bool,
    pub odd: bool,
    pub hangul: bool,
    /// The recogniser took it for a proper noun.
    pub capitalised: bool,
    pub kind: Option<Kind>,
    /// It stands where a noun would, without an article.
    pub bare: bool,
    /// It is being given to something, so it may differ on purpose from a name that exists.
    pub coined: bool,
}

impl<'a> Sentence<'a> {
    pub fn new(text: &'a str, lexicon: &Lexicon) -> Self {
        let words = super::words::split(text);
        let is_odd = |word: &Word| {
            !word.is_hangul() && !word.is_joiner() && !word.text.contains('\'') && !lexicon.is_ordinary(&word.text)
        };
        Self { text, odd: words.iter().map(is_odd).collect(), words }
    }

    pub fn bytes(&self, span: &Range<usize>) -> Range<usize> {
        self.words[span.start].at.start..self.words[span.end - 1].at.end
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
            Gap::Glued | Gap::Hyphen | Gap::Underscore => {
                let first = &self.words[at - 1];
                first.gap == Gap::Stop && first.capitalised && english::class(&first.text) == Some(Class::Verb)
            }
            _ => true,
        }
    }

    /// Whether a name may end just before word `at`.
    pub fn can_end(&self, at: usize) -> bool {
        let joined = |next: &&Word| matches!(next.gap, Gap::Glued | Gap::Hyphen | Gap::Underscore);
        !self.words[at - 1].is_joiner()
            && self.words.get(at).filter(joined).is_none_or(|next| {
                next.is_joiner()
                    || next.is_hangul()
                    || next.gap != Gap::Underscore && english::kind_named(&next.text).is_some()
            })
    }

    pub fn signs(&self, span: &Range<usize>) -> Signs {
        let words = &self.words[span.clone()];
        let (before, after) = (self.before(span.start), self.next(span.end));
        let joins =
            |word: &Word| word.is_joiner() || matches!(word.gap, Gap::Glued | Gap::Underscore) && !word.is_hangul();
        // "Test", "call" and the like announce a name only from behind: in front they are verbs.
        let announced =
            english::kind_named(before).filter(|_| english::class(before).is_none() && self.ends_phrase(span.end));
        // A lone "I" may be a spelled letter.
        let has_pronoun =
            words.iter().any(|word| word.text != "i" && english::class(&word.text) == Some(Class::Pronoun));
        let opens_with_article = english::class(&words[0].text) == Some(Class::Determiner);
        Signs {
            joined: words[0].is_joiner() || words[1..].iter().any(joins),
            odd: self.odd[span.clone()].contains(&true),
            hangul: words.iter().any(Word::is_hangul),
            capitalised: words.iter().all(|word| word.capitalised) && words[0].gap != Gap::Stop,
            kind: english::kind_named(after).filter(|_| self.opens_phrase(span.start)).or(announced),
            bare: !opens_with_article && !has_pronoun && self.is_bare(span),
            coined: self.is_coined(span.start),
        }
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
        let (first, last) = (&self.words[span.start].text, &self.words[span.end - 1].text);
        let (before, long) = (self.before(span.start), span.len() > 2);
        let earlier = if before.is_empty() { "" } else { self.before(span.start - 1) };
        let opens_with_verb = english::class(first) == Some(Class::Verb);
        // Plurals and activities need no article either: "add type hints", "with error handling".
        let needs_no_article = last.ends_with('s') && !last.ends_with("ss") || last.ends_with("ing");
        // "Step two" and "version 3" count things.
        let counts = self.words[span.end - 1].letters.starts_with(|c: char| c.is_ascii_digit());
        if !long && !opens_with_verb && (needs_no_article || counts) {
            return false;
        }
        // In Korean, a particle marks the noun.
        if self.words.get(span.end).is_some_and(|next| next.is_hangul() && next.gap == Gap::Glued) {
            return true;
        }
        let is_subject = || {
            let next = self.next(span.end);
            english::class(next) == Some(Class::Auxiliary) || next.ends_with('s') && !english::is_grammar(next)
        };
        let is_predicate = || english::is_grammar(first) && !long && !self.ends_phrase(span.end);
        match english::class(before) {
            // "Switch to plan mode" is a command, and "to read files" an infinitive.
            Some(Class::Preposition) if before == "to" => {
                !["switch", "back"].contains(&earlier) && (long || !opens_with_verb) && self.ends_phrase(span.end)
            }
            Some(Class::Preposition) => self.ends_phrase(span.end) || long || opens_with_verb,
            // After an article the same word is a noun: "the list is empty".
            Some(Class::Verb) if english::class(earlier) == Some(Class::Determiner) => false,
            // "Go back", "set up": the next word belongs to the verb.
            Some(Class::Verb) if english::class(first) == Some(Class::Filler) => false,
            Some(Class::Verb) => !is_predicate() && (long || !english::is_grammar(first) || earlier.is_empty()),
            Some(Class::Auxiliary) => {
                earlier.is_empty() && !before.contains("n't") || english::class(earlier) == Some(Class::Subordinator)
            }
            Some(Class::Subordinator) => !self.next(span.end).is_empty(),
            Some(Class::Determiner) => ["that", "this"].contains(&before) && is_subject() && (long || opens_with_verb),
            _ if before.is_empty() || before == "and" => is_subject() && (long || !opens_with_verb),
            _ => long && !english::is_grammar(first) && !english::is_grammar(before) && self.ends_phrase(span.end),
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
