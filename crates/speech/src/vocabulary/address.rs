//! Agents' names. Several sound like ordinary words ("cloud", "cursor"), so the more plainly a sentence has room for
//! someone, the less like the name its words need to sound.

use std::ops::Range;

use super::context::Sentence;
use super::distance::{self, Costs};
use super::english::{self, Class};
use super::names;
use super::words::{self, Gap, Reading};

const MAX_WORDS: usize = 4;
/// The share of their sound that may be wrong when a verb and a name ran together, as "ask Hermes" does in "Eskirmes".
const RUN_TOGETHER_TOLERANCE: f32 = 0.26;
const OPENERS: [&str; 5] = ["Ask", "Tell", "Let", "Have", "Switch to"];
/// "Claude Code" and "Gemini CLI" are mostly said without these.
const SURNAMES: [&str; 2] = ["code", "cli"];

const TO: [&str; 3] = ["to", "two", "too"];
const GIVING: [&str; 7] = ["hand", "give", "pass", "talk", "speak", "assign", "delegate"];
const TURNING: [&str; 4] = ["switch", "switched", "back", "over"];
/// What someone does, and a cloud or a cursor does not.
const MINDFUL: [&str; 11] =
    ["think", "say", "suggest", "find", "agree", "finish", "look", "plan", "work", "review", "try"];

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

/// What the words around a stretch leave room for.
#[derive(Clone, Copy, PartialEq)]
enum Leeway {
    /// One asks, tells or gives work to someone.
    Person,
    /// One can switch to all sorts of things.
    Thing,
    /// Any proper noun.
    Noun,
}

/// The words from `start` on that name an addressee, and what to write for them. `is_taken` tells whether the project
/// has a name with these letters.
pub fn find(
    sentence: &Sentence,
    start: usize,
    addressees: &[Addressee],
    is_taken: &dyn Fn(&str) -> bool,
) -> Option<(Range<usize>, String)> {
    let is_name = |letters: &str| addressees.iter().any(|addressee| addressee.reading.letters == letters);
    let mut best = None;
    let mut best_score = 0.0;
    for end in start + 1..=sentence.words.len().min(start + MAX_WORDS) {
        let words = &sentence.words[start..end];
        // Commands know the Korean spellings themselves.
        if words.iter().any(|word| word.is_hangul()) || words[1..].iter().any(|word| word.gap == Gap::Wall) {
            break;
        }
        let heard = Reading::of(words);
        if let Some(named) = addressees.iter().find(|addressee| addressee.reading.letters == heard.letters)
            && runs_into_question(sentence, start..end, is_taken)
        {
            return Some((start..end, named.name.clone()));
        }
        if words.iter().all(|word| english::is_grammar(&word.text)) || !sentence.can_end(end) {
            continue;
        }
        // Ordinary words before a name that was heard right are no part of it: "hey OpenClaw".
        let mut after_ordinary = (1..words.len()).take_while(|at| !sentence.odd[start + at - 1]);
        if after_ordinary.any(|at| is_name(&Reading::of(&words[at..]).letters)) {
            break;
        }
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
        // The share of the name's sound that may be wrong.
        let tolerance = match leeway(sentence, before, start..end) {
            Some(Leeway::Person | Leeway::Thing) if is_torn(&heard, addressees) => 0.18,
            Some(Leeway::Person) if strange => 0.42,
            Some(Leeway::Person | Leeway::Thing) => 0.3,
            Some(Leeway::Noun) if is_taken(&heard.letters) => 0.0,
            Some(Leeway::Noun) if (start..end).any(|at| sentence.odd[at]) => 0.18,
            Some(Leeway::Noun) if words.len() > 1 => 0.01,
            _ => 0.0,
        };
        for Addressee { name, reading, .. } in addressees.iter().filter(|_| tolerance > 0.0) {
            consider(reading, tolerance, &|| name.clone());
        }
        // An opener that was heard as itself leaves the name to be judged alone.
        if before.is_empty() && strange && !is_opener(&words[0].text) && !is_name(&words[0].letters) {
            for (text, said) in addressees.iter().flat_map(|addressee| &addressee.openings) {
                let opener = text.split(' ').next().unwrap_or_default().to_lowercase();
                if leeway(sentence, &opener, start..end).is_some_and(|leeway| leeway != Leeway::Noun) {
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
    let is_proper = sentence.is_strange(at) && english::class(sentence.before(at)) != Some(Class::Determiner);
    is_expected(sentence, at) || is_proper || at <= 1 && is_garbled(0)
}

/// Whether the words before word `at` lead up to someone's name.
pub fn is_expected(sentence: &Sentence, at: usize) -> bool {
    let before = sentence.before(at);
    is_opener(before)
        || TO.contains(&before) && (at <= 3 || follows(sentence, at, &GIVING) || follows(sentence, at, &TURNING))
}

/// A name with an inner capital tempts the recogniser to go on in that style: "Ask OpenCodeWhyItFailed".
fn runs_into_question(sentence: &Sentence, span: Range<usize>, is_taken: &dyn Fn(&str) -> bool) -> bool {
    let glued = sentence.words[span.end..].iter().take_while(|word| word.gap == Gap::Glued && word.capitalised).count();
    matches!(sentence.before(span.start), "ask" | "tell")
        && glued > 1
        && !is_taken(&Reading::of(&sentence.words[span.start..span.end + glued]).letters)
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

/// Whether one of `verbs` comes shortly before the "to" in front of word `at`.
fn follows(sentence: &Sentence, at: usize, verbs: &[&str]) -> bool {
    sentence.words[..at].iter().rev().skip(1).take(5).any(|word| verbs.contains(&word.text.as_str()))
}

fn leeway(sentence: &Sentence, before: &str, span: Range<usize>) -> Option<Leeway> {
    let after = span.end + usize::from(SURNAMES.contains(&sentence.next(span.end)));
    let next = sentence.next(after);
    // Whisper likes a comma after a name, even in "let Codex, check it".
    let past_comma = sentence.words.get(after).filter(|word| word.gap == Gap::Comma).map(|word| word.text.as_str());
    let is_strange = span.clone().any(|at| sentence.is_strange(at));
    let phrase_ends = next.is_empty() || english::is_grammar(next);
    let is_verb = |word: &str| {
        matches!(english::class(word), Some(Class::Verb | Class::Auxiliary))
            || MINDFUL.contains(&word)
            || is_strange && !word.is_empty() && !english::is_grammar(word)
    };
    let only_if = |fits: bool, leeway: Leeway| fits.then_some(leeway);
    let addressed = match before {
        "ask" | "asked" | "tell" | "hey" => only_if(phrase_ends, Leeway::Person),
        "let" | "let's" | "have" => only_if(is_verb(past_comma.unwrap_or(next)), Leeway::Person),
        "does" | "did" | "would" | "can" | "could" | "will" => only_if(MINDFUL.contains(&next), Leeway::Person),
        "is" | "has" => only_if(matches!(next, "done" | "finished" | "ready" | "busy" | "working"), Leeway::Noun),
        "get" | "want" | "like" | "need" => only_if(next == "to", Leeway::Thing),
        "use" => only_if(matches!(next, "" | "to" | "for" | "instead"), Leeway::Thing),
        _ if TO.contains(&before) && follows(sentence, span.start, &GIVING) => only_if(phrase_ends, Leeway::Person),
        _ if TO.contains(&before) => only_if(phrase_ends && follows(sentence, span.start, &TURNING), Leeway::Thing),
        // "Switch to" is often heard as "switched".
        "switch" | "switched" => only_if(phrase_ends && sentence.words[span.start].text != "to", Leeway::Thing),
        "" => only_if(past_comma.is_some(), Leeway::Thing),
        _ => None,
    };
    // Not "the open code", "Google Clowd", or the order "open code".
    let stands_alone = english::class(before) != Some(Class::Determiner)
        && (sentence.before(span.start).is_empty() || !sentence.is_proper_noun(span.start - 1))
        && (is_strange || !matches!(before, "" | "and" | "then" | "please"))
        && (phrase_ends || is_strange && !sentence.is_proper_noun(after));
    addressed.or(only_if(stands_alone, Leeway::Noun))
}
