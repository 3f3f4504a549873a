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
/// The same for a strange word where only a someone fits. One can switch to all sorts of things, but not ask them.
const PERSON_TOLERANCE: f32 = 0.42;
/// The same for a verb and a name that ran together, as "ask Hermes" does in "Eskirmes".
const RUN_TOGETHER_TOLERANCE: f32 = 0.24;
const OPENERS: [&str; 5] = ["Ask", "Tell", "Let", "Have", "Switch to"];
/// "Claude Code" and "Gemini CLI" are mostly said without these.
const SURNAMES: [&str; 2] = ["code", "cli"];

pub struct Addressee {
    pub name: String,
    pub reading: Reading,
    /// The name after each opener, in their order: "Ask Hermes".
    pub openings: [(String, Reading); OPENERS.len()],
}

impl Addressee {
    pub fn new(name: &str) -> Option<Self> {
        let short = name.rsplit_once(' ').filter(|(_, last)| SURNAMES.contains(&last.to_lowercase().as_str()));
        let name = short.map_or(name, |(first, _)| first);
        let read = |text: &str| Reading::of(&words::split(text));
        let openings = OPENERS.map(|opener| format!("{opener} {name}")).map(|text| (text.clone(), read(&text)));
        names::is_sayable(name).then(|| Self { name: name.to_owned(), reading: read(name), openings })
    }
}

/// The words from `start` on that name an addressee, and what to write for them.
pub fn find(sentence: &Sentence, start: usize, addressees: &[Addressee]) -> Option<(Range<usize>, String)> {
    let mut best = None;
    let mut best_score = 0.0;
    for end in start + 1..=sentence.words.len().min(start + MAX_WORDS) {
        let words = &sentence.words[start..end];
        // Commands know the Korean spellings themselves.
        if words.iter().any(|word| word.is_hangul()) || words[1..].iter().any(|word| word.gap == Gap::Wall) {
            break;
        }
        if words.iter().all(|word| english::is_grammar(&word.text)) || !sentence.can_end(end) {
            continue;
        }
        let heard = Reading::of(words);
        let strange = (start..end).any(|at| sentence.is_strange(at));
        let mut consider = |said: &Reading, tolerance: f32, text: &dyn Fn() -> String| {
            let by_sound = Costs::for_script(false).between(&said.sounds, &heard.sounds);
            let margin =
                distance::length(&said.sounds) * tolerance - if heard.letters == said.letters { 0.0 } else { by_sound };
            if margin > 0.0 {
                // The letters decide between names that sound as close: "OpenCaw" is OpenClaw, not OpenCode.
                let score = margin + strsim::normalized_levenshtein(&heard.letters, &said.letters) as f32;
                if score > best_score {
                    (best_score, best) = (score, Some((start..end, text())));
                }
            }
        };

        let before = sentence.before(start);
        if is_addressed(sentence, before, start..end) {
            let person = strange && !matches!(before, "to" | "switch" | "switched" | "use" | "get" | "want" | "");
            let tolerance = if person && !is_torn(&heard, addressees) { PERSON_TOLERANCE } else { TOLERANCE };
            for Addressee { name, reading, .. } in addressees {
                consider(reading, tolerance, &|| name.clone());
            }
        }
        // An opener that was heard as itself leaves the name to be judged alone.
        let is_named = addressees.iter().any(|addressee| addressee.reading.letters == words[0].letters);
        if before.is_empty() && strange && !is_opener(&words[0].text) && !is_named {
            for (text, said) in addressees.iter().flat_map(|addressee| &addressee.openings) {
                if is_addressed(sentence, &text.split(' ').next().unwrap_or_default().to_lowercase(), start..end) {
                    consider(said, RUN_TOGETHER_TOLERANCE, &|| text.clone());
                }
            }
        }
    }
    best
}

/// Whether someone may be named in word `at`, if the words up to there were not all heard right.
pub fn may_follow(sentence: &Sentence, at: usize) -> bool {
    let is_garbled = |at: usize| sentence.odd[at] || !english::is_listed(&sentence.words[at].text);
    let before = sentence.before(at);
    is_opener(before) || before == "to" && at <= 4 || at <= 1 && is_garbled(0)
}

/// Whether two names are about as near as each other. A wrong agent is worse than none, so the match must be close.
fn is_torn(heard: &Reading, addressees: &[Addressee]) -> bool {
    let cost = |addressee: &Addressee| Costs::for_script(false).between(&addressee.reading.sounds, &heard.sounds);
    let mut costs: Vec<f32> = addressees.iter().map(cost).collect();
    costs.sort_by(f32::total_cmp);
    matches!(costs[..], [nearest, next, ..] if next - nearest < 0.35)
}

fn is_opener(word: &str) -> bool {
    matches!(word, "ask" | "asked" | "tell" | "let" | "let's" | "have" | "switch" | "switched")
}

fn is_addressed(sentence: &Sentence, before: &str, span: Range<usize>) -> bool {
    let after = span.end + usize::from(SURNAMES.contains(&sentence.next(span.end)));
    let next = sentence.next(after);
    let earlier = || sentence.words[..span.start].iter().rev().skip(1).take(4).map(|word| word.text.as_str());
    let hands_over =
        || earlier().any(|word| ["switch", "switched", "hand", "give", "pass", "back", "over", "talk"].contains(&word));
    let phrase_ends = next.is_empty() || english::is_grammar(next);
    let verb_follows = matches!(english::class(next), Some(Class::Verb | Class::Auxiliary))
        || ["finish", "look", "plan", "work", "say"].contains(&next)
        || !next.is_empty() && span.len() == 1 && sentence.is_reheard(&span) && sentence.is_proper_noun(span.start);
    match before {
        "ask" | "asked" | "tell" | "hey" => phrase_ends,
        "let" | "let's" | "have" => verb_follows,
        "does" | "did" | "would" => ["think", "say", "suggest", "find"].contains(&next),
        "get" | "want" => next == "to",
        "use" => matches!(next, "" | "to" | "for" | "instead"),
        "to" => phrase_ends && hands_over(),
        // "Switch to" is often heard as "switched".
        "switch" | "switched" => phrase_ends && sentence.words[span.start].text != "to",
        "" => sentence.words.get(after).is_some_and(|word| word.gap == Gap::Comma),
        _ => false,
    }
}
