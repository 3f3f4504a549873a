//! The little English that it takes to tell where a name stands in a sentence.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::names::Kind;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Determiner,
    Preposition,
    /// Forms of "be" and "do", and the modals: in a question, the subject follows.
    Auxiliary,
    /// Words that start a clause, whose subject follows.
    Subordinator,
    Pronoun,
    /// Conjunctions and common adverbs.
    Filler,
    /// Verbs that programmers ask for things with, and start the names of functions with.
    Verb,
    /// Everyday words of the trade, too rare elsewhere for the lexicon to have them.
    Jargon,
}

const CLASSES: [(Class, &str); 8] = [
    (
        Class::Determiner,
        "a an the this that these those my your our their its her some any each every no another all both",
    ),
    (
        Class::Preposition,
        "in into inside on onto of for from to with without at by about around after before under over between \
         through against than like via as near above below within behind across per beside towards",
    ),
    (
        Class::Auxiliary,
        "is are was were be been does do did has have had can could should would will must may might isn't aren't \
         doesn't don't didn't can't won't shouldn't wasn't what's where's",
    ),
    (Class::Subordinator, "when whenever where why how what whether if because since while until unless once so"),
    (Class::Pronoun, "i me you we us it they them he she him"),
    (
        Class::Filler,
        "and or but then not please also just now again too here there up down \
         out off back still ever never always really only first instead maybe perhaps \
         hi yes ok okay which who it's let's i'm that's",
    ),
    (
        Class::Verb,
        "add apply build bump call calls calling change check clean clear close compare convert copy create debug decode \
         define delete deprecate describe disable document double drop edit emit enable encode ensure explain export expose \
         extend extract fetch find fix format generate get give go handle implement import init inline insert inspect install \
         keep list load log make match merge mock move open optimize parse patch pin print profile pull push put read rebase \
         refactor register remove rename render replace reset resolve return returns revert review rewrite run save see \
         send set show simplify skip sort split start stop summarize take test think trace try turn update upgrade use uses \
         using validate wrap write",
    ),
    (
        Class::Jargon,
        "async backend frontend boolean callback changelog cli api codebase config deadlock debugger dedupe diff docs docstring \
         enum filename lint linter localhost lookup metadata middleware mutex namespace param parser plugin readme regex \
         repo runtime schema stderr stdin stdout struct symlink timeout timestamp todo tuple typo unicode username webhook \
         whitespace workflow workspace json yaml html http url sql git id ui",
    ),
];

/// Words that say what the name beside them is, as in "the parse header function". Whisper has no "struct".
const KINDS: [(Kind, &str); 7] = [
    (Kind::Function, "function method helper macro hook callback decorator call test command script"),
    (Kind::Type, "class struct type trait enum interface component exception variant struck"),
    (Kind::Value, "constant variable field flag option parameter argument property attribute setting"),
    (Kind::Module, "module folder directory"),
    (Kind::File, "file"),
    (Kind::Branch, "branch"),
    (Kind::Dependency, "crate package library dependency"),
];

/// Verbs that tell what their object is, and what their subject.
const OBJECTS: [(Kind, &str); 3] = [
    (Kind::Function, "call calls calling inline override invoke"),
    (Kind::Type, "implement implements subclass extend extends raise raises throw throws catch derive construct"),
    (Kind::Dependency, "upgrade bump pin install uninstall"),
];
const SUBJECTS: [(Kind, &str); 1] = [(Kind::Function, "do return returns accept accepts take takes panic panics")];

const MASS_NOUNS: &str = "access audio code config content context coverage data default disk html info information \
    input json memory metadata mode output performance progress space sql state support text time traffic video \
    whitespace work yaml";

/// What people say for a short form.
const ABBREVIATIONS: &str = "addr=address arg=argument args=arguments attr=attribute attrs=attributes btn=button \
    buf=buffer cb=callback cfg=config char=character cmd=command cmp=compare cnt=count conn=connection ctx=context \
    db=database dir=directory doc=document dst=destination env=environment environ=environment err=error fmt=format fn=function \
    func=function idx=index img=image impl=implementation len=length lib=library md=markdown mgr=manager msg=message \
    num=number obj=object pkg=package pos=position prev=previous ptr=pointer py=python repo=repository req=request \
    res=response src=source std=standard str=string svc=service tmp=temp txt=text util=utility utils=utilities \
    val=value var=variable yml=yaml";

pub const UNITS: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
pub const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];

fn by_word<T: Copy>(lists: &[(T, &'static str)]) -> HashMap<&'static str, T> {
    lists.iter().flat_map(|(value, words)| words.split(' ').map(|word| (word, *value))).collect()
}

pub fn class(word: &str) -> Option<Class> {
    static WORDS: LazyLock<HashMap<&str, Class>> = LazyLock::new(|| by_word(&CLASSES));
    WORDS.get(word).copied()
}

pub fn kind_named(word: &str) -> Option<Kind> {
    static WORDS: LazyLock<HashMap<&str, Kind>> = LazyLock::new(|| by_word(&KINDS));
    WORDS.get(word).copied()
}

pub fn kind_of_object(verb: &str) -> Option<Kind> {
    static WORDS: LazyLock<HashMap<&str, Kind>> = LazyLock::new(|| by_word(&OBJECTS));
    WORDS.get(verb).copied()
}

pub fn kind_of_subject(verb: &str) -> Option<Kind> {
    static WORDS: LazyLock<HashMap<&str, Kind>> = LazyLock::new(|| by_word(&SUBJECTS));
    WORDS.get(verb).copied()
}

pub fn expansion(word: &str) -> Option<&'static str> {
    static WORDS: LazyLock<HashMap<&str, &str>> =
        LazyLock::new(|| ABBREVIATIONS.split(' ').filter_map(|pair| pair.split_once('=')).collect());
    WORDS.get(word).copied()
}

pub fn is_listed(word: &str) -> bool {
    class(word).is_some() || kind_named(word).is_some()
}

/// A word that holds a sentence together, as opposed to one that means something.
pub fn is_grammar(word: &str) -> bool {
    class(word).is_some_and(|class| !matches!(class, Class::Verb | Class::Jargon))
}

/// Whether `word` may be a noun that needs an article.
pub fn is_countable(word: &str) -> bool {
    let is_plural = word.ends_with('s') && !word.ends_with("ss");
    let is_plain = !is_plural && !word.ends_with("ing") && !word.ends_with("ed") && !word.ends_with("ly");
    is_plain && !is_grammar(word) && number(word).is_none() && !MASS_NOUNS.split(' ').any(|noun| noun == word)
}

pub fn number(word: &str) -> Option<usize> {
    let position = |words: &[&str]| words.iter().position(|number| *number == word);
    position(&UNITS).or_else(|| position(&TENS).map(|tens| tens * 10 + 20))
}
