//! Decides which stretches of what was heard are known names, and rewrites them.

use std::borrow::Cow;
use std::ops::Range;

use super::address::{self, Addressee};
use super::common_words::CommonWords;
use super::context::Sentence;
use super::distance::{self, Costs};
use super::index::{Index, Search};
use super::names::Name;
use super::score::{self, Stretch};
use super::words::{Gap, Reading};

const MAX_WORDS: usize = 14;
/// However plain the signs, no more than this share of a name's sound may be wrong.
const MOST_WRONG: f32 = 0.4;
/// Ten minutes of speech. Whatever follows is left as it is.
const MAX_BYTES: usize = 10_000;

/// Above any short name of the project's that sounds the same.
const ADDRESSEE_SCORE: f32 = 16.0;

/// All that can be restored, and what counts as ordinary.
pub struct Names<'a> {
    pub indexes: &'a [&'a Index],
    pub addressees: &'a [Addressee],
    pub common_words: &'a CommonWords,
}

struct Match<'a> {
    span: Range<usize>,
    name: Cow<'a, str>,
    score: f32,
}

pub fn restore(heard: &str, names: &Names) -> String {
    let (heard, rest) = heard.split_at(heard.floor_char_boundary(MAX_BYTES));
    let sentence = Sentence::new(heard, names.common_words);
    rewrite(&sentence, &choose(&sentence, names)) + rest
}

/// Restores one name among the bytes that a second hearing has `changed`. Gives its bytes, and the new text.
pub fn reheard(text: &str, changed: Range<usize>, names: &Names) -> Option<(Range<usize>, String)> {
    let sentence = Sentence { reheard: changed, ..Sentence::new(text, names.common_words) };
    let found = choose(&sentence, names).into_iter().find(|found| sentence.is_reheard(&found.span))?;
    let is_announced = found.name.starts_with('_') && sentence.before(found.span.start) == "underscore";
    let said = found.span.start - usize::from(is_announced)..found.span.end;
    Some((sentence.bytes(&said), rewrite(&sentence, &[found])))
}

/// The best matches that do not overlap, in order.
fn choose<'a>(sentence: &Sentence, &Names { indexes, addressees, .. }: &Names<'a>) -> Vec<Match<'a>> {
    let is_taken = |letters: &str| indexes.iter().any(|index| index.spelled(letters).next().is_some());
    let mut matches = Vec::new();
    for start in (0..sentence.words.len()).filter(|start| sentence.can_start(*start)) {
        matches.extend(address::find(sentence, start, addressees, &is_taken).map(|(span, name)| Match {
            span,
            name: name.into(),
            score: ADDRESSEE_SCORE,
        }));
        let stretches = stretches(sentence, start);
        for index in indexes {
            find(sentence, &stretches, index, &mut matches);
        }
    }
    matches.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| a.name.cmp(&b.name)));
    let mut chosen: Vec<Match> = Vec::new();
    for found in matches {
        if chosen.iter().all(|other| other.span.end <= found.span.start || found.span.end <= other.span.start) {
            chosen.push(found);
        }
    }
    chosen.sort_by_key(|found| found.span.start);
    chosen
}

/// Every stretch that begins at word `start`, shortest first.
fn stretches(sentence: &Sentence, start: usize) -> Vec<Stretch> {
    let reach = sentence.words[start + 1..].iter().take(MAX_WORDS - 1).take_while(|word| word.gap != Gap::Wall).count();
    (start + 1..=start + 1 + reach)
        .filter(|end| sentence.can_end(*end) || sentence.is_hyphenated_on(&(start..*end)))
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
        if let Some(score) = score::of(sentence, stretch, name, reading, cost) {
            matches.push(Match { span: stretch.span.clone(), name: Cow::Borrowed(&name.text), score });
        }
    };
    for stretch in stretches {
        index.spelled(&stretch.heard.letters).for_each(|(name, reading)| consider(stretch, name, reading, 0.0));
    }
    let costs = Costs::for_script(sentence.words[longest.span.start].is_hangul());
    for (name, reading) in index.starting(&longest.heard.sounds, Search::NARROW) {
        let reach = longest.heard.sounds.len().min(reading.sounds.len() * 3 / 2 + 2);
        let prefixes = costs.of_prefixes(&reading.sounds, &longest.heard.sounds[..reach]);
        // A word at either end belongs to the name only if the name fits better with it than without.
        let mut least = distance::length(&reading.sounds) * MOST_WRONG;
        for stretch in stretches {
            let Some(&cost) = prefixes.get(stretch.heard.sounds.len()) else { break };
            let without_first = &stretch.heard.sounds[sentence.words[stretch.span.start].sounds.len()..];
            if cost < least
                && stretch.heard.letters != reading.letters
                && cost < costs.between(&reading.sounds, without_first)
            {
                consider(stretch, name, reading, cost);
            }
            least = least.min(cost);
        }
    }
}

fn rewrite(sentence: &Sentence, matches: &[Match]) -> String {
    let (mut text, mut done) = (String::new(), 0);
    for Match { span, name, .. } in matches {
        let bytes = sentence.bytes(span);
        let is_run_on = sentence.text[bytes.end..].starts_with(|c: char| c.is_ascii_uppercase());
        if sentence.text[bytes.clone()] == **name && !is_run_on {
            continue;
        }
        let between = sentence.text[done..bytes.start].trim_end_matches('_');
        let between = between.strip_suffix("underscore ").filter(|_| name.starts_with('_')).unwrap_or(between);
        let between =
            between.strip_suffix('-').filter(|_| sentence.words[span.start].gap == Gap::Hyphen).unwrap_or(between);
        // The words leave out marks around a name, such as the `@` of a package or the `++` of a language.
        let lead = &name[..name.find(|c: char| c.is_alphanumeric() || c == '.').unwrap_or(0)];
        let tail = &name[name.trim_end_matches(|c: char| !c.is_alphanumeric()).len()..];
        text.push_str(between.strip_suffix(lead).unwrap_or(between));
        if text.ends_with(|c: char| c.is_ascii_alphanumeric()) {
            text.push(' ');
        }
        text.push_str(name);
        done = bytes.end + if sentence.text[bytes.end..].starts_with(tail) { tail.len() } else { 0 };
        // The recogniser may have joined the next word on.
        let rest = &sentence.text[done..];
        let unjoined = rest.strip_prefix('-').unwrap_or(rest);
        if unjoined.starts_with(|c: char| c.is_ascii_alphanumeric()) {
            done += rest.len() - unjoined.len();
            text.push(' ');
        }
    }
    text + &sentence.text[done..]
}
