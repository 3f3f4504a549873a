//! Words for reading a reply aloud.

use crate::speakable::{Omitted, Wording};

pub(crate) const WORDING: Wording = Wording {
    language: sayso_words::Language::English,
    mention: |kind| match kind {
        Omitted::Code => "There is a code block on screen.",
        Omitted::Diff => "There is a diff on screen.",
        Omitted::Table => "There is a table on screen.",
        Omitted::Log => "There is log output on screen.",
        Omitted::Image => "The reply has an image.",
        Omitted::Link => "There is a link on screen.",
        Omitted::Hash => "There is a hash on screen.",
        Omitted::Formula => "There is a formula on screen.",
    },
    code: "the code on screen",
    link: "the link on screen",
    hash: "the hash on screen",
    formula: "the formula on screen",
    crossed_out: "crossed out",
    secret: "redacted",
    hash_nouns: &["commit", "commits", "revision", "hash", "sha", "checksum", "id"],
    articles: &["the", "a", "an", "this"],
    conjunctions: &["and", "or", "but", "so", "because", "which", "while"],
    abbreviations: &["e.g", "i.e", "vs", "cf", "mr", "mrs", "dr", "prof", "approx", "fig", "incl", "esp", "resp"],
    closing_abbreviations: &[
        "etc", "no", "inc", "ltd", "al", "min", "max", "sec", "ms", "ver", "jan", "feb", "aug", "sept", "oct", "nov",
        "dec",
    ],
    file_line: "{file} line {line}",
    capital: "capital {letter}",
    space: "space",
    next_line: "next line",
    cut_short: "{start}, and the rest is on screen",
};
