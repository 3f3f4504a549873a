//! Words for reading a reply aloud.

use crate::speakable::{Omitted, Wording};

pub(crate) const WORDING: Wording = Wording {
    language: sayso_words::Language::Korean,
    mention: |kind| match kind {
        Omitted::Code => "코드는 화면에 있어요.",
        Omitted::Diff => "변경 내용은 화면에 있어요.",
        Omitted::Table => "표는 화면에 있어요.",
        Omitted::Log => "로그는 화면에 있어요.",
        Omitted::Image => "답변에 이미지가 있어요.",
        Omitted::Link => "링크는 화면에 있어요.",
        Omitted::Hash => "해시는 화면에 있어요.",
        Omitted::Formula => "수식은 화면에 있어요.",
    },
    code: "화면의 코드",
    link: "화면의 링크",
    hash: "화면의 해시",
    formula: "화면의 수식",
    crossed_out: "취소됨",
    secret: "비공개",
    hash_nouns: &["커밋", "리비전", "해시"],
    articles: &[],
    conjunctions: &["그리고", "또는", "및", "하지만", "그래서"],
    abbreviations: &[],
    closing_abbreviations: &[],
    file_line: "{file} {line}번째 줄",
    capital: "대문자 {letter}",
    space: "공백",
    next_line: "다음 줄",
    cut_short: "{start}, 나머지는 화면에 있어요",
};
