//! Decides which stretches of what was heard are known names, and rewrites them.
//!
//! Each pairing of a stretch with a name gets a score: the more there is of the name and the plainer the signs that a
//! name was meant, the more of its sound may be wrong.

use std::ops::Range;

use super::address::{self, Addressee};
use super::context::{Sentence, Signs};
use super::distance::{self, Costs};
use super::english;
use super::index::Index;
use super::lexicon::Lexicon;
use super::names::{self, Kind, Name};
use super::words::{self, Gap, Reading, Word};

const MAX_WORDS: usize = 14;
/// Ten minutes of speech. Whatever follows is left as it is.
const MAX_BYTES: usize = 10_000;
/// The share of a word's sound that may be wrong when the user has just said that it was misheard.
const RESPELL_TOLERANCE: f32 = 0.45;

struct Match<'a> {
    span: Range<usize>,
    name: &'a str,
    score: f32,
}

pub fn restore(heard: &str, indexes: &[&Index], addressees: &[Addressee], lexicon: &Lexicon) -> String {
    let (heard, rest) = heard.split_at(heard.floor_char_boundary(MAX_BYTES));
    let sentence = Sentence::new(heard, lexicon);
    let mut matches = Vec::new();
    for start in (0..sentence.words.len()).filter(|start| sentence.can_start(*start)) {
        matches.extend(address::find(&sentence, start, addressees).map(|(span, name)| Match {
            span,
            name,
            score: 8.0,
        }));
        let stretches = stretches(&sentence, start);
        for index in indexes {
            find(&sentence, &stretches, index, &mut matches);
        }
    }
    matches.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| a.name.cmp(b.name)));
    let mut chosen: Vec<Match> = Vec::new();
    for found in matches {
        if chosen.iter().all(|other| other.span.end <= found.span.start || found.span.end <= other.span.start) {
            chosen.push(found);
        }
    }
    chosen.sort_by_key(|found| found.span.start);
    rewrite(&sentence, &chosen) + rest
}

pub fn respell(heard: &str, word: &str) -> Option<String> {
    let word = Some(word.trim()).filter(|word| names::is_sayable(word) && heard.len() <= MAX_BYTES)?;
    let sentence = Sentence::new(heard, &Lexicon::default());
    let mut matches = Vec::new();
    for reading in words::readings(word) {
        let starts = (0..sentence.words.len()).filter(|start| sentence.can_start(*start));
        for Stretch { span, heard, signs } in starts.flat_map(|start| stretches(&sentence, start)) {
            let by_sound = Costs::for_script(signs.hangul).between(&reading.sounds, &heard.sounds);
            let by_letter = 1.0 - strsim::normalized_levenshtein(&reading.letters, &heard.letters) as f32;
            let wrong = by_letter.min(by_sound / distance::length(&reading.sounds));
            if !sentence.words[span.clone()].iter().all(|word| english::is_grammar(&word.text)) {
                matches.push(Match { span, name: word, score: RESPELL_TOLERANCE - wrong });
            }
        }
    }
    let best = matches.into_iter().filter(|found| found.score >= 0.0).max_by(|a, b| a.score.total_cmp(&b.score))?;
    Some(rewrite(&sentence, &[best]))
}

/// Words that may be a name.
struct Stretch {
    span: Range<usize>,
    heard: Reading,
    signs: Signs,
}

/// Every stretch that begins at word `start`, shortest first.
fn stretches(sentence: &Sentence, start: usize) -> Vec<Stretch> {
    let reach = sentence.words[start + 1..].iter().take(MAX_WORDS - 1).take_while(|word| word.gap != Gap::Wall).count();
    (start + 1..=start + 1 + reach)
        .filter(|end| sentence.can_end(*end))
        .map(|end| Stretch {
            span: start..end,
            heard: Reading::of(&sentence.words[start..end]),
            signs: sentence.signs(&(start..end)),
        })
        .collect()
}

fn find<'a>(sentence: &Sentence, stretches: &[Stretch], index: &'a Index, matches: &mut Vec<Match<'a>>) {
    let Some(longest) = stretches.last() else { return };
    let mut consider = |stretch: &Stretch, name: &'a Name, reading: &Reading, cost: f32| {
        if let Some(score) = score(sentence, stretch, name, reading, cost) {
            matches.push(Match { span: stretch.span.clone(), name: &name.text, score });
        }
    };
    for stretch in stretches {
        index.spelled(&stretch.heard.letters).for_each(|(name, reading)| consider(stretch, name, reading, 0.0));
    }
    let costs = Costs::for_script(sentence.words[longest.span.start].is_hangul());
    for (name, reading) in index.starting(&longest.heard.sounds) {
        let reach = longest.heard.sounds.len().min(reading.sounds.len() * 3 / 2 + 2);
        let prefixes = costs.of_prefixes(&reading.sounds, &longest.heard.sounds[..reach]);
        let most = distance::length(&reading.sounds) * 0.4;
        for stretch in stretches.iter().filter(|stretch| stretch.heard.letters != reading.letters) {
            if let Some(cost) = prefixes.get(stretch.heard.sounds.len()).filter(|cost| **cost <= most) {
                consider(stretch, name, reading, *cost);
            }
        }
    }
}

/// How sure it is that `stretch` is `name`, given the `cost` of the difference in sound. `None` if not sure enough.
fn score(sentence: &Sentence, stretch: &Stretch, name: &Name, reading: &Reading, cost: f32) -> Option<f32> {
    let Stretch { span, heard, signs } = stretch;
    let words = &sentence.words[span.clone()];
    let exact = heard.letters == reading.letters;
    let length = distance::length(&reading.sounds);
    let own = name.kind == Kind::Own;
    let plain_name = name.text.chars().all(char::is_alphabetic) && !name.text.chars().skip(1).any(char::is_uppercase);
    let unusual = signs.joined || signs.odd;

    if sentence.text[sentence.bytes(span)] == *name.text {
        // Already right, so nothing that merely sounds like it may take its place.
        return (unusual || own).then_some(length + 6.0);
    }
    if !(unusual || signs.hangul || signs.bare || signs.kind.is_some() || exact && own && words.len() > 1) {
        return None;
    }
    if !exact && (signs.coined || differ_in_number(&heard.letters, &reading.letters)) {
        return None;
    }
    // A one-word symbol reads the same in prose, and is as likely to be a word of the language.
    if plain_name
        && !matches!(name.kind, Kind::Own | Kind::Dependency | Kind::Branch)
        && !(signs.kind == Some(name.kind) && (exact || signs.odd))
    {
        return None;
    }
    if words.len() == 1 && !unusual && !signs.hangul && (exact || !own) {
        return None;
    }
    if signs.hangul {
        let syllables = heard.letters.chars().count();
        return (syllables >= 3 && cost <= (length - 2.0) * 0.14).then_some(length - 3.0 * cost);
    }

    let flag = |set: bool, points: f32| if set { points } else { 0.0 };
    let evidence = flag(signs.joined, 2.0)
        + flag(signs.odd, 1.5)
        + flag(signs.capitalised, 0.5)
        + flag(signs.bare, 1.5)
        + signs.kind.map_or(0.0, |kind| if kind == name.kind { 2.5 } else { 1.5 });
    let standing = match name.kind {
        Kind::Own => 1.5,
        Kind::Recent | Kind::Dependency | Kind::Branch | Kind::File => 1.0,
        Kind::Function | Kind::Type | Kind::Value | Kind::Module => 0.5,
        Kind::Used | Kind::Path => 0.0,
    } + (name.uses.min(50) as f32).ln() * 0.1;
    let breaks: f32 =
        words[1..].iter().map(|word| flag(word.gap == Gap::Comma, 0.5) + flag(word.gap == Gap::Stop, 1.5)).sum();
    let swallows = |word: &Word, kept: bool| flag(english::is_grammar(&word.text) && !kept, 1.5);
    let (first, last) = (&words[0], &words[words.len() - 1]);
    let edges = swallows(first, reading.letters.starts_with(&first.letters))
        + swallows(last, reading.letters.ends_with(&last.letters));
    let score = 0.6 * length + evidence + standing - breaks - edges - if exact { 2.0 } else { 4.5 + 2.2 * cost };
    (score > 0.0).then_some(score)
}

/// `utf16` is not a mishearing of `utf8`.
fn differ_in_number(heard: &str, name: &str) -> bool {
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    let (heard, name) = (digits(heard), digits(name));
    !heard.is_empty() && !name.is_empty() && heard != name
}

fn rewrite(sentence: &Sentence, matches: &[Match]) -> String {
    let (mut text, mut done) = (String::new(), 0);
    for Match { span, name, .. } in matches {
        let bytes = sentence.bytes(span);
        let between = sentence.text[done..bytes.start].trim_end_matches('_');
        // The words leave out marks around a name, such as the `@` of a package or the `++` of a language.
        let lead = &name[..name.find(|c: char| c.is_alphanumeric() || c == '.').unwrap_or(0)];
        let tail = &name[name.trim_end_matches(|c: char| !c.is_alphanumeric()).len()..];
        text.push_str(between.strip_suffix(lead).unwrap_or(between));
        if text.ends_with(|c: char| c.is_ascii_alphanumeric()) {
            text.push(' ');
        }
        text.push_str(name);
        done = bytes.end + if sentence.text[bytes.end..].starts_with(tail) { tail.len() } else { 0 };
        if sentence.text[done..].starts_with(|c: char| c.is_ascii_alphanumeric()) {
            text.push(' ');
        }
    }
    text + &sentence.text[done..]
}
