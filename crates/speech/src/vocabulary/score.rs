//! How sure it is that a stretch of speech is a certain name.
//!
//! The more there is of the name, and the plainer the signs that a name was meant, the more of its sound may be wrong.
//! The weights were set on the benchmark's tuning set.

use std::ops::Range;

use super::context::{Sentence, Signs};
use super::names::{Kind, Name};
use super::words::{Gap, Reading, Word};
use super::{distance, english};

const PER_SOUND: f32 = 0.6;
const PER_WRONG_SOUND: f32 = 2.2;
/// What the evidence has to outweigh, when the letters are the name's and when only the sound is near.
const DOUBT_IF_EXACT: f32 = 2.0;
const DOUBT_IF_NEAR: f32 = 4.5;
/// A long name that begins right could otherwise swallow any words after it.
const MOST_COST: f32 = 4.4;
/// A familiar word that is more than one slight confusion away from a name was most likely said as it stands.
const MOST_COST_PER_FAMILIAR_WORD: f32 = 0.44;
/// For text that is a known name already: enough to beat another spelling of it, but not a longer name around it.
const ALREADY_RIGHT: f32 = 1.8;

/// Words that may be a name.
pub struct Stretch {
    pub span: Range<usize>,
    pub heard: Reading,
    pub signs: Signs,
}

/// `cost` is the difference in sound. `None` if it is not sure enough.
pub fn of(sentence: &Sentence, stretch: &Stretch, name: &Name, reading: &Reading, cost: f32) -> Option<f32> {
    let Stretch { span, heard, signs } = stretch;
    let words = &sentence.words[span.clone()];
    let length = distance::length(&reading.sounds);
    if sentence.text[sentence.bytes(span)] == *name.text && words[0].gap != Gap::Underscore {
        let score = PER_SOUND * length + evidence(signs, name) + standing(name) - DOUBT_IF_EXACT + ALREADY_RIGHT;
        return (signs.joined || signs.odd || words.len() > 1 || name.kind == Kind::Own).then_some(score);
    }
    let is_cut_off = words[0].gap == Gap::Underscore && !sentence.follows_opening_verb(span.start);
    if is_cut_off && !name.text.starts_with('_') || !may_be_name(words, stretch, name, reading) {
        return None;
    }
    if signs.hangul {
        // No lexicon tells Korean words from borrowed ones, so only a long and close match will do.
        let close = heard.letters.chars().count() >= 3 && cost <= (length - 2.0) * 0.14;
        return close.then_some(length - 3.0 * cost);
    }
    let is_short_phrase = signs.familiar && words.len() <= 2 && signs.kind.is_none() && name.kind != Kind::Own;
    if cost > if is_short_phrase { MOST_COST_PER_FAMILIAR_WORD * words.len() as f32 } else { MOST_COST } {
        return None;
    }
    let doubt = match heard.letters == reading.letters {
        // The whole of "in mock pool.js" is one name, even where its end is another.
        true => DOUBT_IF_EXACT - points(signs.joined && signs.after_preposition, 1.0),
        false => DOUBT_IF_NEAR + PER_WRONG_SOUND * cost,
    };
    let score = PER_SOUND * length + evidence(signs, name) + standing(name) - awkwardness(words, reading) - doubt;
    (score > 0.0).then_some(score)
}

/// What no likeness of sound can make up for.
fn may_be_name(words: &[Word], Stretch { heard, signs, .. }: &Stretch, name: &Name, reading: &Reading) -> bool {
    let (exact, own) = (heard.letters == reading.letters, name.kind == Kind::Own);
    if !exact && (signs.coined || differ_in_number(&heard.letters, &reading.letters)) {
        return false;
    }
    // A bare ".rs" is not a mishearing of `io.rs`.
    if words[0].is_joiner() && !reading.letters.starts_with(&words[0].letters) {
        return false;
    }
    let announced = signs.kind == Some(name.kind) && (exact || signs.odd);
    if name.is_plain_symbol() && !announced {
        return false;
    }
    if signs.joined || signs.odd || signs.hangul || announced && exact && name.kind == Kind::Dependency {
        return true;
    }

    // "The version of any IO": packages are named with whole phrases.
    let stands_for_a_package = signs.after_preposition || signs.bare || signs.likely_kind == Some(Kind::Dependency);
    if exact && name.kind == Kind::Dependency && words.len() > 1 && stands_for_a_package {
        return true;
    }
    if exact && name.kind == Kind::Type && signs.names_a_failure {
        return true;
    }

    // The words are all ordinary, so only the grammar can tell.
    if words.len() == 1 && (exact || !own) || differ_in_ending(&heard.letters, &reading.letters) && signs.kind.is_none()
    {
        return false;
    }
    // "Upload progress" is not `onUploadProgress`.
    if !exact && reading.letters.ends_with(&heard.letters) && heard.letters.len() + 1 < reading.letters.len() {
        return false;
    }
    // "Command line" is not `cmd1`.
    if digits(&heard.letters).is_empty() && !digits(&reading.letters).is_empty() {
        return false;
    }
    // "Add type hints" is English, but constants and types are often plural too.
    let generic =
        signs.abstract_noun || signs.plural && !matches!(name.kind, Kind::Value | Kind::Type | Kind::Dependency);
    let fits_its_verb = signs.likely_kind == Some(name.kind)
        && name.kind == Kind::Type
        && english::class(&words[0].text) != Some(english::Class::Determiner);
    signs.bare && !generic || signs.kind.is_some() || exact && (own || signs.long || fits_its_verb || signs.reheard)
}

fn evidence(signs: &Signs, name: &Name) -> f32 {
    points(signs.joined, 2.0) + points(signs.odd, 1.5) + points(signs.capitalised, 0.5)
        - points(signs.takes_preposition, 2.5)
        + points(signs.bare || signs.reheard || signs.long, 1.5)
        + points(name.text.starts_with('_'), if signs.underscored { 3.0 } else { -0.3 })
        + points(signs.likely_kind == Some(name.kind), 0.8)
        + signs.kind.map_or(0.0, |kind| if kind == name.kind { 2.5 } else { 1.0 })
}

/// How likely the name is to be said at all.
fn standing(name: &Name) -> f32 {
    let by_kind = match name.kind {
        Kind::Own => 1.5,
        Kind::Recent | Kind::Dependency | Kind::Branch | Kind::File => 1.0,
        Kind::Function | Kind::Type | Kind::Value | Kind::Module => 0.5,
        Kind::Used | Kind::Path => 0.0,
    };
    by_kind + (name.uses.min(50) as f32).ln() * 0.1
}

/// For running across punctuation, and for taking in a small word that the sentence may need.
fn awkwardness(words: &[Word], reading: &Reading) -> f32 {
    let breaks = words[1..].iter().map(|word| points(word.gap == Gap::Comma, 0.5) + points(word.gap == Gap::Stop, 1.5));
    let (first, last) = (&words[0], &words[words.len() - 1]);
    breaks.sum::<f32>()
        + points(english::is_grammar(&first.text) && !reading.letters.starts_with(&first.letters), 1.5)
        + points(english::is_grammar(&last.text) && !reading.letters.ends_with(&last.letters), 1.5)
}

fn points(earned: bool, points: f32) -> f32 {
    if earned { points } else { 0.0 }
}

/// `utf16` is not a mishearing of `utf8`.
fn differ_in_number(heard: &str, name: &str) -> bool {
    let (heard, name) = (digits(heard), digits(name));
    !heard.is_empty() && !name.is_empty() && heard != name
}

fn digits(text: &str) -> String {
    text.chars().filter(char::is_ascii_digit).collect()
}

/// "Return values" is English about `return_value`, not a mishearing of it.
fn differ_in_ending(heard: &str, name: &str) -> bool {
    heard.strip_prefix(name).is_some_and(|ending| ["s", "es", "ing"].contains(&ending))
}
