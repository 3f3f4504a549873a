//! What signs, units and the names of programming are called.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::tokens::Number;
use crate::tongue::Both;

#[derive(Debug)]
pub(crate) struct Unit {
    pub one: &'static str,
    pub several: &'static str,
    pub korean: &'static str,
}

/// What a mark such as ✅ says of the thing beside it.
pub(crate) struct State {
    marks: &'static [&'static str],
    pub before: Both,
    pub after: Both,
    /// How a word begins that says the same.
    pub synonyms: &'static str,
}

const fn state_of(marks: &'static [&'static str], name: Both, synonyms: &'static str) -> State {
    State { marks, before: name, after: name, synonyms }
}

const STATES: [State; 13] = [
    State {
        before: Both("done", "완료"),
        ..state_of(&["✅", "✔", "✓", "☑"], Both("passed", "통과"), "pass done succe complete 통과 완료 성공")
    },
    state_of(&["❌", "✗", "✘", "✖", "✕", "❎"], Both("failed", "실패"), "fail 실패"),
    state_of(&["[x]", "[X]", "☒"], Both("done", "완료"), ""),
    state_of(&["[ ]", "☐", "⬜"], Both("not done", "미완료"), ""),
    state_of(&["⚠", "❗", "🚨"], Both("warning", "주의"), "warning caution 주의 경고"),
    state_of(&["⛔", "🚫", "🛑"], Both("blocked", "차단"), "blocked 차단"),
    state_of(&["⏳", "⌛", "🔄", "🚧"], Both("in progress", "진행 중"), "pending running 진행 대기"),
    state_of(&["⏭"], Both("skipped", "건너뜀"), "skip 건너"),
    state_of(&["❓", "❔"], Both("unknown", "불확실"), "unknown unclear question 불확실 질문"),
    state_of(&["⭕"], Both("yes", "가능"), "yes 가능"),
    state_of(&["🟢", "🟩"], Both("green", "초록"), "green"),
    state_of(&["🟡", "🟠", "🟨", "🟧"], Both("amber", "노랑"), "amber yellow"),
    state_of(&["🔴", "🟥"], Both("red", "빨강"), ""),
];

pub(crate) fn state(mark: &str) -> Option<&'static State> {
    STATES.iter().find(|state| state.marks.contains(&mark))
}

pub(crate) fn sign(written: &str) -> Option<Both> {
    static SIGNS: LazyLock<HashMap<&str, Both>> =
        LazyLock::new(|| table(include_str!("signs.tsv"), |[english, korean]| Both(english, korean)));
    SIGNS.get(written).copied()
}

pub(crate) fn unit(written: &str) -> Option<&'static Unit> {
    static UNITS: LazyLock<HashMap<&str, Unit>> =
        LazyLock::new(|| table(include_str!("units.tsv"), |[one, several, korean]| Unit { one, several, korean }));
    UNITS.get(written)
}

/// Its English is empty if a voice reads it well as it is written.
pub(crate) fn name(written: &str) -> Option<Both> {
    static NAMES: LazyLock<HashMap<&str, Both>> =
        LazyLock::new(|| table(include_str!("names.tsv"), |[english, korean]| Both(english, korean)));
    NAMES.get(written).or_else(|| NAMES.get(&*written.to_ascii_lowercase())).copied()
}

/// Below its heading, each row has the ways to write something, and then `N` columns.
fn table<T, const N: usize>(text: &'static str, row: impl Fn([&'static str; N]) -> T) -> HashMap<&'static str, T> {
    let mut table = HashMap::new();
    for (written, columns) in text.lines().skip(1).filter_map(|line| line.split_once('\t')) {
        let columns: [&str; N] = Vec::from_iter(columns.split('\t')).try_into().expect("every row is whole");
        table.extend(written.split(' ').map(|way| (way, row(columns))));
    }
    table
}

impl Unit {
    /// A price as whole coins and cents, if it is written so.
    pub fn change(&self, number: Number) -> Option<(u64, u64)> {
        let has_cents = matches!(self.one, "dollar" | "euro" | "pound") && number.decimals.len() == 2;
        number.whole_value().zip(number.decimals.parse().ok()).filter(|_| has_cents)
    }
}
