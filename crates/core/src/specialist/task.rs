//! A task as the matcher reads it: in English, with the fields and the kinds of work that its words point to.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use super::examples::{ELSEWHERE, wording};
use super::phrases::List;
use super::words::{fold, is_jamo, stem, stems};
use crate::word_list::listed;

/// Who should take a task shows in how it begins, and this bounds the work.
const LONGEST: usize = 600;
const MOST_CHAT_TERMS: usize = 7;

const ENGLISH_FILLERS: &str = "a an the this that these those my our your their its it i we you they he she me us them is \
    are was were be been am do does did have has had can could would will should to of in on at by for from with into as \
    about and or but if so than then there here what which who how why when where whether not no some any all just \
    please need want like get got make let up out s t d m ve ll re don doesn isn really actually also too very one way \
    thing something someone keep keeps help use using new go going now um uh ok okay hey";
const FRENCH_FILLERS: &str = "le la les l un une des du de d et est sont ce cet cette ces c ca mon ma mes ton ta tes notre \
    nos votre vos sa ses je j tu il elle nous vous ils moi que qu qui quoi quel quelle quels quelles dans pour sur avec \
    sans par pas ne n au aux en se ou mais tres trop tout tous faut fais faire peux comment pourquoi quand y";
/// What may come before the verb of an order.
const LEAD_INS: &str = "um uh ok okay so now hey please can could would will you i we d like want need to let s just go \
    ahead and then also quickly first peux tu pourrais pouvez vous il faut faudrait alors bon";

static ENGLISH_TRIGGERS: LazyLock<List> =
    LazyLock::new(|| List::parse(include_str!("../language/en/triggers.txt"), stems));
static JARGON: LazyLock<List> = LazyLock::new(|| List::parse(include_str!("../language/en/jargon.txt"), stems));
static KOREAN: LazyLock<ForeignLanguage> = LazyLock::new(|| {
    ForeignLanguage::new(include_str!("../language/ko/glossary.txt"), include_str!("../language/ko/triggers.txt"))
});
static FRENCH: LazyLock<ForeignLanguage> = LazyLock::new(|| {
    ForeignLanguage::new(include_str!("../language/fr/glossary.txt"), include_str!("../language/fr/triggers.txt"))
});

struct ForeignLanguage {
    glossary: List,
    triggers: List,
}

#[derive(Debug, Clone)]
pub struct Task {
    english: String,
    /// The English words that carry meaning.
    pub(super) words: Vec<String>,
    pub(super) fields: Vec<&'static str>,
    /// By the label of the trigger lines: a built-in specialist, `software`, `elsewhere` or `chat`.
    pub(super) signs: BTreeMap<&'static str, Sign>,
    pub(super) wording: BTreeMap<&'static str, f32>,
    pub(super) is_translated: bool,
    /// What it is compared with other tasks by, words that the glossary lacks included.
    pub(super) terms: BTreeSet<String>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Sign {
    pub strength: f32,
    pub phrases: Vec<&'static str>,
}

impl Task {
    pub fn read(text: &str) -> Self {
        let text: String = text.trim().chars().take(LONGEST).collect();
        let folded = fold(&text);
        let foreign = ForeignLanguage::of(&folded);
        let translated = foreign.map(|foreign| foreign.translate(&folded));
        let english = translated.as_ref().unwrap_or(&folded);
        let stemmed = stems(without_lead_in(english));
        let mut signs = signs(&ENGLISH_TRIGGERS, &stemmed);
        for (label, sign) in foreign.iter().flat_map(|foreign| self::signs(&foreign.triggers, without_lead_in(&folded)))
        {
            let known = signs.entry(label).or_default();
            *known = Sign { strength: sign.strength + known.strength / 2.0, ..sign };
        }
        let words: Vec<_> = english.split_whitespace().filter(|word| !is_filler(word)).map(String::from).collect();
        // The first two syllables, roughly, which leaves out a Korean word's ending.
        let korean =
            folded.split(' ').filter(|word| word.starts_with(is_jamo)).map(|word| word.chars().take(4).collect());
        let fields = JARGON.lines.iter().filter(|line| line.found_in(&stemmed).next().is_some());
        Self {
            wording: wording(&stems(english)),
            is_translated: foreign.is_some(),
            terms: words.iter().map(|word| stem(word).to_owned()).chain(korean).collect(),
            fields: fields.map(|line| line.label).collect(),
            english: translated.unwrap_or(text),
            words,
            signs,
        }
    }

    /// The task and the fields that it belongs to, for a model that knows only English.
    pub fn in_english(&self) -> String {
        format!("{} {}", self.english, self.fields.join(" ")).trim().to_owned()
    }

    /// Short, with a word of small talk and no word of any trade.
    pub(crate) fn is_sociable(&self) -> bool {
        let is_work = self.triggers("software") > 0.0 || !self.fields.is_empty() || self.strongest_trigger() > 2.0;
        self.triggers("chat") > 0.0 && !is_work && self.terms.len() <= MOST_CHAT_TERMS
    }

    /// Of any built-in specialist.
    pub(super) fn strongest_trigger(&self) -> f32 {
        self.wording.keys().filter(|label| **label != ELSEWHERE).map(|name| self.triggers(name)).fold(0.0, f32::max)
    }

    pub(super) fn triggers(&self, label: &str) -> f32 {
        self.signs.get(label).map_or(0.0, |sign| sign.strength)
    }
}

/// The English words for the opening of a folded text, if it is in Korean or French.
pub(super) fn translation(folded: &str) -> Option<String> {
    let opening = &folded[..folded.floor_char_boundary(LONGEST)];
    ForeignLanguage::of(opening).map(|foreign| foreign.translate(opening))
}

impl ForeignLanguage {
    fn new(glossary: &'static str, triggers: &'static str) -> Self {
        Self { glossary: List::parse(glossary, str::to_owned), triggers: List::parse(triggers, str::to_owned) }
    }

    fn translate(&self, folded: &str) -> String {
        let mut words = self.glossary.translate(folded);
        words.retain(|word| !listed(FRENCH_FILLERS, word));
        words.join(" ")
    }

    fn of(folded: &str) -> Option<&'static Self> {
        // "On" and "a" are as common in French.
        let count = |fillers| {
            folded.split(' ').filter(|word| listed(fillers, word) && !listed("on a as me s t d m", word)).count()
        };
        if folded.contains(is_jamo) {
            Some(&KOREAN)
        } else {
            (count(FRENCH_FILLERS) > count(ENGLISH_FILLERS)).then(|| &*FRENCH)
        }
    }
}

/// A specialist's strongest phrase counts in full, and each further one by half.
fn signs(triggers: &List, text: &str) -> BTreeMap<&'static str, Sign> {
    let mut signs = BTreeMap::<_, Sign>::new();
    for line in &triggers.lines {
        let (label, weight) = line.label.split_once(' ').expect("each trigger line has a weight");
        let weight: f32 = weight.parse().expect("each weight is a number");
        for phrase in line.found_in(text) {
            let sign = signs.entry(label).or_default();
            sign.strength += if sign.phrases.is_empty() { weight } else { weight / 2.0 };
            sign.phrases.push(phrase.written);
        }
    }
    signs
}

fn without_lead_in(mut text: &str) -> &str {
    while let Some((_, rest)) = text.split_once(' ').filter(|(word, _)| listed(LEAD_INS, word)) {
        text = rest;
    }
    text
}

fn is_filler(word: &str) -> bool {
    listed(ENGLISH_FILLERS, word)
}
