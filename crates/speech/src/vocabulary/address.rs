//! Agents' names. Several sound like ordinary words ("cloud", "cursor"), so they are restored only where someone is
//! being asked, told or switched to.

use std::ops::Range;

use super::context::Sentence;
use super::distance::{self, Costs};
use super::english::{self, Class};
use super::names;
use super::words::{self, Gap, Reading};

const MAX_WORDS: usize = 4;
/// The share of a name's sound that may be wrong.
const TOLERANCE: f32 = 0.3;

pub struct Addressee {
    pub name: String,
    reading: Reading,
}

impl Addressee {
    pub fn new(name: &str) -> Option<Self> {
        names::is_sayable(name).then(|| Self { name: name.to_owned(), reading: Reading::of(&words::split(name)) })
    }
}

/// The addressee whose name begins at word `start`, and the words that it covers.
pub fn find<'a>(sentence: &Sentence, start: usize, addressees: &'a [Addressee]) -> Option<(Range<usize>, &'a str)> {
    let mut best: Option<(f32, Range<usize>, &str)> = None;
    for end in start + 1..=sentence.words.len().min(start + MAX_WORDS) {
        let words = &sentence.words[start..end];
        // Commands know the Korean spellings themselves.
        if words.iter().any(|word| word.is_hangul()) || words[1..].iter().any(|word| word.gap == Gap::Wall) {
            break;
        }
        let only_grammar = words.iter().all(|word| english::is_grammar(&word.text));
        if only_grammar || !sentence.can_end(end) || !is_addressed(sentence, start..end) {
            continue;
        }
        let heard = Reading::of(words);
        for Addressee { name, reading } in addressees {
            let length = distance::length(&reading.sounds);
            let cost = Costs::for_script(false).between(&reading.sounds, &heard.sounds);
            let cost = if heard.letters == reading.letters { 0.0 } else { cost };
            let score = length * TOLERANCE - cost;
            if score > best.as_ref().map_or(0.0, |(best, ..)| *best) {
                best = Some((score, start..end, name));
            }
        }
    }
    best.map(|(_, span, name)| (span, name))
}

fn is_addressed(sentence: &Sentence, span: Range<usize>) -> bool {
    let (before, next) = (sentence.before(span.start), sentence.next(span.end));
    let earlier = || sentence.words[..span.start].iter().rev().skip(1).take(4).map(|word| word.text.as_str());
    let hands_over =
        || earlier().any(|word| ["switch", "switched", "hand", "give", "pass", "back", "over", "talk"].contains(&word));
    let phrase_ends = next.is_empty() || english::is_grammar(next);
    let verb_follows = matches!(english::class(next), Some(Class::Verb | Class::Auxiliary))
        || ["finish", "look", "plan", "work", "say"].contains(&next);
    match before {
        "ask" | "asked" | "tell" | "hey" => phrase_ends,
        "let" | "let's" | "have" => verb_follows,
        "does" | "did" | "would" => ["think", "say", "suggest", "find"].contains(&next),
        "get" | "want" | "use" => next == "to" || before == "use" && matches!(next, "" | "for" | "instead"),
        "to" => phrase_ends && hands_over(),
        // "Switch to" is often heard as "switched".
        "switch" | "switched" => phrase_ends && sentence.words[span.start].text != "to",
        "" => sentence.words.get(span.end).is_some_and(|word| word.gap == Gap::Comma),
        _ => false,
    }
}
