//! Signs that are punctuation in one place and a word in another, and marks of state.

use super::{Last, Reader};
use crate::tables::{self, State};
use crate::tokens::Kind;
use crate::tongue::Both;

const MOST_FLAG_LETTERS: usize = 3;
/// What something can be counted per.
#[rustfmt::skip]
const PERIODS: [(&str, Both); 12] = [
    ("s sec second 초", Both("per second", "매 초")), ("min minute 분", Both("per minute", "매 분")),
    ("h hr hour 시간", Both("per hour", "매 시간")), ("d day 일", Both("per day", "매일")), ("week 주", Both("per week", "매주")),
    ("mo month 월", Both("per month", "매월")), ("yr year 년", Both("per year", "매년")), ("op", Both("per operation", "연산당")),
    ("k", Both("per thousand", "천 개당")), ("m mtok", Both("per million", "백만 개당")),
    ("req request", Both("per request", "요청당")), ("user seat", Both("per user", "사용자당")),
];

impl Reader<'_> {
    pub(super) fn sign(&mut self) -> usize {
        let token = self.token(0);
        if token.text == "~" && self.joined(1).text == "/" && !self.touching().is_operand() {
            return self.name(Both("your home folder", "홈 폴더"));
        }
        if token.exact && (token.text != "_" || !self.touching().is_operand() || !self.joined(1).is_operand()) {
            return self.flag().unwrap_or_else(|| self.plain_name());
        }
        match tables::state(token.text).filter(|_| !self.touching().is_operand() || !token.text.starts_with('[')) {
            Some(state) => self.state(state),
            None => self.operator().or_else(|| self.flag()).unwrap_or_else(|| self.mark()),
        }
    }

    fn mark(&mut self) -> usize {
        let (token, before, next) = (self.token(0), self.touching(), self.joined(1));
        let is_inside = before.is_operand() && next.is_operand();
        let is_in_name = is_inside && next.kind != Kind::Script;
        let stands_alone = !token.joined && self.last != Last::Opening;
        match token.text {
            "." if before.is_figure() && (next.is_in("x *") || next.is_figure() && !token.exact) => {
                self.name(Both("point", "점"))
            }
            "." if next.kind == Kind::Word || next.is_figure() || next.is_in("/ *") || stands_alone => {
                self.plain_name()
            }
            "." if self.is_abbreviation_stop() => 1,
            ":" if is_in_name && next.is_figure() && self.is_host() => self.name(Both("port", "포트")),
            ":" if !token.joined && next.integer().is_some() => self.name(Both("port", "포트")),
            ":" if is_in_name && before.kind != Kind::Script => self.plain_name(),
            "!" if !before.is_operand() && next.kind == Kind::Word => self.name(Both("not", "낫")),
            "?" if is_in_name || stands_alone || next.text == "." && self.joined(2).kind == Kind::Word => {
                self.plain_name()
            }
            "??" if token.joined => self.punctuate("?"),
            "." | "," | ";" | ":" | "!" | "?" | "..." | "…" | "。" | "，" | "、" | "！" | "？" | "：" | ")" | "”"
            | "’" => self.punctuate(token.text),
            "\"" | "'"
                if token.joined
                    && self.last != Last::Opening
                    && (before.is_operand() || !next.is_operand() || next.kind == Kind::Script) =>
            {
                self.punctuate(token.text)
            }
            "(" | "\"" | "'" | "“" | "‘" => {
                self.put(token.text, Last::Opening);
                1
            }
            "-" | "‑" if before.kind == Kind::Word && next.kind == Kind::Word && !self.is_korean() => {
                self.attach("-", Last::Opening);
                1
            }
            "-" | "‑" | "–" if before.is_operand() => 1,
            "--" if before.kind == Kind::Word && self.ends_before(1) && self.is_variable(-1) => {
                self.name(Both("minus minus", "마이너스 마이너스"))
            }
            "-" if before.text == "%" => 1,
            "-" | "--" if next.is_operand() && !before.is_operand() => self.plain_name(),
            "-" | "--" | "–" | "—" | "·" | "•" => self.pause(),
            "(s)" => self.punctuate(if self.is_korean() { "" } else { "s" }),
            "[" if is_in_name || before.is_operand() && next.text == "-" => self.name(Both("index", "인덱스")),
            "[x]" | "[X]" => self.name(Both("index x", "인덱스 엑스")),
            "[]" if before.is_operand() => self.name(Both("array", "배열")),
            "[]" => self.name(Both("empty brackets", "빈 대괄호")),
            "_" if !token.joined && self.ends_before(1) => self.plain_name(),
            "_" | "::" | "()" | "[" | "]" | "{" | "}" | "`" => 1,
            "/" => self.slash(),
            "&" if token.joined == next.joined || next.kind == Kind::Edge => self.name(Both("and", "앤드")),
            "@" => self.name(Both("at", "앳")),
            "#" if next.is_figure() && !self.joined(2).is_in("a b c d e f") && self.joined(2).kind != Kind::Word => {
                self.numbered()
            }
            _ => self.plain_name(),
        }
    }

    /// A sign of mathematics or money that has no name here is at least heard. Any other picture only decorates.
    pub(super) fn plain_name(&mut self) -> usize {
        let text = self.token(0).text;
        let has_meaning = text.starts_with(|sign| matches!(sign, '\u{2070}'..='\u{20cf}' | '\u{2200}'..='\u{22ff}'));
        match tables::sign(text).or_else(|| tables::state(text).map(|state| state.after)) {
            Some(name) => self.name(name),
            None if has_meaning || text.starts_with(char::is_numeric) => self.name(Both("symbol", "기호")),
            None => 1,
        }
    }

    fn punctuate(&mut self, mark: &str) -> usize {
        if !self.said.is_empty() {
            self.attach(mark, Last::Punctuation);
        }
        1
    }

    pub(super) fn pause(&mut self) -> usize {
        if matches!(self.last, Last::Opening | Last::Punctuation) && !self.said.ends_with([')', '"', '”']) {
            return 1;
        }
        self.punctuate(",")
    }

    /// A voice would end the sentence there.
    fn is_abbreviation_stop(&self) -> bool {
        let goes_on = self.token(1).text.starts_with(|first: char| first.is_lowercase() || first.is_ascii_digit());
        goes_on && (self.touching().is_in("etc min max sec ms inc ltd al fig ver") || self.month(-1).is_some())
    }

    fn is_host(&self) -> bool {
        let before = self.token(-1);
        before.kind == Kind::Dotted || before.is_in("localhost host com org net io dev local internal")
    }

    /// "-rf" is two letters, which a voice would try to say as a word.
    fn flag(&mut self) -> Option<usize> {
        let letters = self.joined(1);
        let is_short = letters.kind == Kind::Word && letters.text.len() <= MOST_FLAG_LETTERS && letters.text.is_ascii();
        if self.token(0).text != "-" || !is_short || self.touching().is_operand() || self.touching().is_in("- %") {
            return None;
        }
        self.plain_name();
        for letter in letters.text.matches(char::is_alphabetic) {
            // `git branch -D` does more than `-d`.
            if letter.contains(char::is_uppercase) {
                self.name(Both("capital", "대문자"));
            }
            self.put(&self.tongue.letters(letter), Last::Word);
        }
        Some(2)
    }

    fn slash(&mut self) -> usize {
        let (token, next) = (self.token(0), self.token(1));
        let follows_rate = self.token(-2).text == "/" && self.last == Last::Sign;
        let follows_amount =
            follows_rate || self.last == Last::Figure || self.token(-2).is_figure() && !self.token(-1).joined;
        let is_rate = (follows_amount || next.is_in("s sec") && token.joined)
            && (self.ends_before(2) || self.joined(2).text == "/" && self.token(-2).is_in("$ € £"));
        match PERIODS.iter().find(|(written, _)| is_rate && next.is_in(written)) {
            Some((_, name)) => 1 + self.name(*name),
            None if let Some(unit) = tables::unit(next.text).filter(|_| is_rate) => {
                self.put(
                    &if self.is_korean() { format!("매 {}", unit.korean) } else { format!("per {}", unit.one) },
                    Last::Sign,
                );
                2
            }
            None if self.token(-2).is_in("$ € £") && next.is_operand() => self.name(Both("per", "퍼")),
            None if self.last == Last::Figure && self.token(2).text == "=" => self.name(Both("divided by", "나누기")),
            None if token.joined || next.joined => self.plain_name(),
            None if self.last == Last::Figure || self.is_variable(-1) => self.name(Both("divided by", "나누기")),
            None => self.name(Both("or", "또는")),
        }
    }

    fn numbered(&mut self) -> usize {
        match self.is_korean() {
            true if self.joined(2).text.starts_with('번') => {}
            true => {
                self.pay();
                (self.owed, self.last) = (Some("번"), if self.last == Last::Opening { self.last } else { Last::Sign });
            }
            false if self.token(-1).is_in("issue PR request number ticket bug") => {}
            false => self.put("number", Last::Sign),
        }
        1
    }

    fn state(&mut self, state: &State) -> usize {
        let says_it = |offset: isize| {
            let word = self.token(offset).text.to_lowercase();
            state.synonyms.split_whitespace().any(|synonym| word.starts_with(synonym))
        };
        let (before, next) = (self.token(-1), self.token(1));
        let leads = next.is_operand() && (self.marks_lead || before.kind == Kind::Edge || before.is_in(", ; : . ! ("));
        let is_said = says_it(1)
            || leads && next.is_figure() && says_it(2)
            || !leads && (says_it(-1) || before.is_in(". !") && says_it(-2));
        self.marks_lead = leads;
        if leads {
            self.pause();
        }
        match leads {
            _ if is_said => {}
            true => self.put(&format!("{}:", state.before.of(self.language)), Last::Punctuation),
            false => self.put(state.after.of(self.language), Last::Word),
        }
        1
    }
}
