//! The names that a doubtful part of a sentence sounds like, wherever the recogniser put its spaces.

use std::ops::Range;

use super::address;
use super::context::Sentence;
use super::distance::{self, Costs};
use super::english;
use super::index::Search;
use super::restore::Names;
use super::words::{self, Gap, Reading, Word};

const MOST_NAMES: usize = 5;
/// A name is looked for only this far before a doubt.
const MOST_WORDS: usize = 6;
const PER_WRONG_SOUND: f32 = 2.3;
/// For beginning or ending within a word: one that English has, and one that it has not.
const CUT: f32 = 1.0;
const CUT_IF_ODD: f32 = 0.4;
/// In nats. Words that the recogniser was surer of than this are taken as said.
const LEAST_SURPRISE: f32 = 0.5;
/// The same for ordinary words with an article, which are seldom a name.
const LEAST_SURPRISE_IN_PROSE: f32 = 2.0;
/// How much of a name must be right, for the likeliest name and for those that go along with it.
const LEAST_FIT: f32 = 2.7;
const LEAST_FIT_OF_OTHERS: f32 = 1.0;
/// Ways to say a name, in a project of the size that the fits were set on.
const USUAL_SIZE: f32 = 4000.0;
/// How much worse than the likeliest name's their fit may be.
const BEHIND: f32 = 3.0;
/// Agents are few and often addressed, so less of their names will do.
const ADDRESSEE_FIT: f32 = 1.5;
/// The same for a strange word just where someone is expected.
const EXPECTED_FIT: f32 = 3.2;

/// What is worth listening for again.
#[derive(Debug, PartialEq)]
pub(crate) struct Suspects {
    /// Where in the text they may have been said.
    pub bytes: Range<usize>,
    /// As a recogniser would write them, likeliest first.
    pub names: Vec<String>,
}

struct Near<'a> {
    name: &'a str,
    reading: &'a Reading,
    is_addressee: bool,
    span: Range<usize>,
    fit: f32,
}

pub fn find(heard: &str, surprise: &dyn Fn(Range<usize>) -> f32, known: &Names) -> Option<Suspects> {
    let sentence = &Sentence::new(heard, known.common_words);
    // Whisper hesitates over any first word, since it could begin in many ways.
    let is_sure = |word: &Word| word.is_hangul() || word.gap == Gap::Stop && english::is_listed(&word.text);
    let doubt = |word: &Word| if is_sure(word) { 0.0 } else { surprise(word.at.clone()) };
    let surprises: Vec<f32> = sentence.words.iter().map(doubt).collect();
    if surprises.iter().sum::<f32>() < LEAST_SURPRISE {
        return None;
    }
    let mut found = search(sentence, &surprises, known);
    // The words of a name that was heard right are in doubt only for a better fit.
    let is_whole = |near: &&Near| Reading::of(&sentence.words[near.span.clone()]).letters == near.reading.letters;
    let whole = Vec::from_iter(found.iter().filter(is_whole).map(|near| (near.span.clone(), near.fit)));
    found.retain(|near| {
        let is_open = |at: &usize| !whole.iter().any(|(span, fit)| span.contains(at) && *fit >= near.fit);
        let least = if sentence.is_prose(&near.span) { LEAST_SURPRISE_IN_PROSE } else { LEAST_SURPRISE };
        near.span.clone().filter(is_open).map(|at| surprises[at]).sum::<f32>() >= least
    });
    found.sort_by(|a, b| b.fit.total_cmp(&a.fit).then_with(|| a.name.cmp(b.name)));

    // The more names there are, the better the best of them fits by chance.
    let size: usize = known.indexes.iter().map(|index| index.size()).sum();
    let least = LEAST_FIT + (size as f32 / USUAL_SIZE).max(1.0).ln();
    // One place at a time: what is heard again there stays short.
    let best = found.first().filter(|best| best.fit >= least)?;
    let mut chosen: Vec<&Near> = Vec::new();
    for near in found.iter().filter(|near| overlap(&near.span, &best.span)) {
        if chosen.len() < MOST_NAMES && near.fit >= best.fit - BEHIND && chosen.iter().all(|one| one.name != near.name)
        {
            chosen.push(near);
        }
    }
    let span = chosen.iter().map(|near| near.span.start).min()?..chosen.iter().map(|near| near.span.end).max()?;
    let mut names = Vec::new();
    for near in chosen {
        let spoken = if near.is_addressee { near.name.to_owned() } else { words::spoken(near.name, near.reading) };
        if !names.contains(&spoken) {
            names.push(spoken);
        }
    }
    Some(Suspects { bytes: sentence.bytes(&span), names })
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

fn search<'a>(sentence: &Sentence, surprises: &[f32], &Names { indexes, addressees, .. }: &Names<'a>) -> Vec<Near<'a>> {
    let (mut sounds, mut owners) = (Vec::new(), Vec::new());
    for (at, word) in sentence.words.iter().enumerate() {
        sounds.extend(&word.sounds);
        owners.resize(sounds.len(), at);
    }
    let cut = |at: usize| match owners.get(at).filter(|owner| at > 0 && owners[at - 1] == **owner) {
        Some(&owner) if sentence.odd[owner] => CUT_IF_ODD,
        Some(_) => CUT,
        None => 0.0,
    };
    let mut found = Vec::new();
    let may_start = |start: &usize| {
        (cut(*start) == 0.0 || distance::is_sturdy(sounds[*start]))
            && surprises[owners[*start]..].iter().take(MOST_WORDS).sum::<f32>() >= LEAST_SURPRISE
    };
    for start in (0..sounds.len()).filter(may_start) {
        let names = indexes.iter().flat_map(|index| index.starting(&sounds[start..], Search::WIDE));
        let names = names.filter(|(name, _)| !name.is_plain_symbol()).map(|(name, said)| (&*name.text, said, false));
        let is_expected = address::is_expected(sentence, owners[start]) && sentence.is_strange(owners[start]);
        let head_start = if is_expected && cut(start) == 0.0 { EXPECTED_FIT } else { ADDRESSEE_FIT };
        let may_address = address::may_follow(sentence, owners[start]);
        let addressed = addressees.iter().filter(|_| may_address).map(|one| (&*one.name, &one.reading, true));
        let is_garbled = start == 0 && (0..sentence.words.len().min(2)).any(|at| sentence.is_strange(at));
        let openings = addressees.iter().filter(|_| is_garbled).flat_map(|one| &one.openings);
        let openings = openings.map(|(text, reading)| (&**text, reading, true));
        for (name, reading, is_addressee) in names.chain(addressed).chain(openings) {
            let heard = &sounds[start..sounds.len().min(start + reading.sounds.len() * 3 / 2 + 2)];
            let worth = distance::length(&reading.sounds) + if is_addressee { head_start } else { 0.0 };
            let costs = Costs::for_script(false).of_prefixes(&reading.sounds, heard);
            let fits = (start..).zip(costs).skip(1).map(|(end, cost)| (end, worth - PER_WRONG_SOUND * cost - cut(end)));
            if let Some((end, fit)) = fits.max_by(|a, b| a.1.total_cmp(&b.1))
                && fit - cut(start) >= LEAST_FIT_OF_OTHERS
            {
                let span = owners[start]..owners[end - 1] + 1;
                found.push(Near { name, reading, is_addressee, span, fit: fit - cut(start) });
            }
        }
    }
    found
}
