//! Signs that relate what stands beside them: comparisons, ranges and arithmetic.

use super::{Last, Reader};
use crate::tables;
use crate::tokens::Kind;
use crate::tongue::Both;

const CURRENCIES: &str = "$ € £ ¥ ₩ ₹";
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const DAYS: &str = "mon tue wed thu fri sat sun monday tuesday wednesday thursday friday saturday sunday";
/// The most tokens between the angle brackets of a type.
const LONGEST_TYPE: isize = 12;
pub(super) const POWER: &str = "제곱";
const MINUS: Both = Both("minus", "마이너스");
const TIMES: Both = Both("times", "곱하기");

impl Reader<'_> {
    pub(super) fn operator(&mut self) -> Option<usize> {
        let (token, before, next) = (self.token(0), self.token(-1), self.token(1));
        let has_left = before.is_operand() || self.last == Last::Figure || before.is_in(") ] () ² ³");
        let has_right = next.is_operand() || self.is_amount_at(1) || next.text == "(";
        let is_between = has_left && has_right && token.joined == next.joined;
        let joins_figures = is_between && self.last == Last::Figure && self.is_amount_at(1);
        let leads_amount = next.joined && self.is_amount_at(1);
        let is_negative = isize::from(next.is_in("- −"));
        let is_sum = is_between && self.is_term(-1) && self.is_term(1);
        Some(match token.text {
            _ if token.is_in(CURRENCIES)
                && leads_amount
                && matches!(self.token(1 + is_negative).kind, Kind::Number(_)) =>
            {
                self.currency = tables::unit(token.text);
                1
            }
            "<" if self.opens_type() => {
                self.open_angles += 1;
                if self.touching().is_operand() { self.name(Both("of", "")) } else { 1 }
            }
            ">" | ">>" if self.open_angles > 0 && token.joined => {
                self.open_angles = self.open_angles.saturating_sub(token.text.len());
                1
            }
            ">" if is_between && self.is_title(-1) && self.is_title(1) => self.name(Both("then", "다음")),
            "<" | ">" | "<=" | ">=" | "≤" | "≥" if has_right => self.comparison(),
            "+" | "-" if let Some(read) = self.time_zone() => read,
            // `HEAD~2` and `HEAD^2` are git's.
            "~" if self.touching().kind == Kind::Word && self.last == Last::Word && leads_amount => self.plain_name(),
            "^" if before.text == "HEAD" => self.plain_name(),
            "-" | "–" if joins_figures => self.dash_between_figures(),
            "~" | "∼" | "～" | ".." if joins_figures => self.range(),
            "~" | "∼" | "～" if is_between && self.is_korean() => self.range(),
            ":" if joins_figures && token.joined && before.kind != Kind::Dotted => self.name(Both("to", "대")),
            "→" | "⇒" | "⟶" | "➜" | "➔" | "➡" | "->" | "=>" | "-->" if before.kind == Kind::Edge => 1,
            "→" | "⇒" | "⟶" | "➜" | "➔" | "➡" | "->" | "=>" | "-->" if has_left => self.range(),
            "-" | "–" if is_between && self.joins_like_names() => self.range(),
            "-" | "−" if is_between && self.subtracts() => self.name(Both("minus", "빼기")),
            "-" if leads_amount && self.touching().is_in("UTC GMT") => self.name(MINUS),
            "-" if self.touching().text == "(" && next.text == ")" => self.name(MINUS),
            "-" | "–" if leads_amount && !self.touching().is_operand() => self.name(MINUS),
            "~" if self.is_amount_at(1) && before.is_in("about around roughly approximately 약 대략") => 1,
            "~" if self.is_amount_at(1) && next.kind != Kind::Dotted => self.name(Both("about", "약")),
            "+" if self.last == Last::Figure && token.joined && self.ends_before(1) => self.name(Both("plus", "이상")),
            "+" if is_sum => self.name(Both("plus", "더하기")),
            "*" if is_between && (!token.joined || is_sum) => self.name(TIMES),
            "(" if self.opens_factor() => {
                self.name(TIMES);
                self.put("(", Last::Opening);
                1
            }
            "/" if is_sum
                && token.joined
                && next.is_figure()
                && (before.text == ")" || self.is_variable(-1) && self.token(-2).text != "/") =>
            {
                self.name(Both("divided by", "나누기"))
            }
            "·" if is_sum => self.name(TIMES),
            "×" if joins_figures && token.joined => self.name(Both("by", "곱하기")),
            "%" if is_sum => self.name(Both("modulo", "모듈로")),
            "^" | "**" if is_between => self.power(),
            _ if SUPERSCRIPTS.contains(token.text) || token.text == "⁻" => self.superscript(),
            _ => return None,
        })
    }

    /// A figure, which may have a sign and a currency before it.
    fn is_amount_at(&self, offset: isize) -> bool {
        let prefixes = (offset..offset + 2).take_while(|at| {
            (self.token(*at).is_in("- − + ~") || self.token(*at).is_in(CURRENCIES)) && self.token(at + 1).joined
        });
        self.token(offset + prefixes.count() as isize).is_figure()
    }

    pub(super) fn is_variable(&self, offset: isize) -> bool {
        let token = self.token(offset);
        token.kind == Kind::Word && token.text.len() == 1 && (token.text == "N" || token.text > "Z")
            || token.is_in("len length count size")
    }

    fn is_term(&self, offset: isize) -> bool {
        self.token(offset).is_figure() || self.is_variable(offset) || self.token(offset).is_in("( )")
    }

    /// Most hyphens join words, and most dashes part clauses.
    fn subtracts(&self) -> bool {
        let is_identifier = |offset: isize| {
            let (name, beyond) = (self.token(offset).text, self.token(2 * offset));
            let has_hump = name.starts_with(char::is_lowercase) && name.contains(char::is_uppercase);
            has_hump || beyond.text == "_" || self.is_term(offset)
        };
        let is_sum = self.is_term(-1) && self.is_term(1);
        match self.token(0).joined {
            // "x-axis" and "x-size" are words.
            true => is_sum && self.is_variable(-1) && (self.token(-1).text != "x" || self.token(1).is_figure()),
            false => self.token(-2).is_in("= ==") || is_identifier(-1) && is_identifier(1),
        }
    }

    /// "n(n+1)", but not "f(n+1)".
    fn opens_factor(&self) -> bool {
        let before = self.touching();
        let is_factor = before.is_figure() && self.last == Last::Figure || before.is_in(") k m n x");
        is_factor && self.is_term(1) && self.token(2).is_in("+ - −")
    }

    /// "L10-L20", "Q1–Q3", "Mon–Fri" and "A–Z".
    fn joins_like_names(&self) -> bool {
        let (first, second) = (self.token(-2), self.token(1));
        let are_numbered = self.token(-1).joined && self.token(-1).is_figure() && self.joined(2).is_figure();
        let is_date = |side: isize| self.month(side).is_some() || self.token(side).is_in(DAYS);
        let is_letter = |side: isize| self.token(side).kind == Kind::Word && self.token(side).text.len() == 1;
        are_numbered && first.kind == Kind::Word && first.text == second.text
            || is_date(-1) && is_date(1)
            || is_letter(-1) && is_letter(1) && (self.token(0).text == "–" || second.is_in("z"))
    }

    /// A step of "Settings > Privacy".
    fn is_title(&self, offset: isize) -> bool {
        let token = self.token(offset);
        token.kind == Kind::Script
            || token.text.starts_with(char::is_uppercase) && token.text.contains(char::is_lowercase)
    }

    fn opens_type(&self) -> bool {
        let mut inside = (1..=LONGEST_TYPE).map(|offset| self.token(offset));
        let end = inside.find(|it| it.kind == Kind::Edge || it.kind == Kind::Sign && !it.is_in(", :: _ - < & [] () '"));
        // "a<b and c>d" compares.
        let is_prose = self.touching().is_operand() && self.token(2).is_in("and or but then while when if is");
        !is_prose && self.joined(1).kind == Kind::Word && end.is_some_and(|end| end.joined && end.is_in("> >>"))
    }

    fn comparison(&mut self) -> usize {
        let is_limit = self.is_amount_at(1) && !self.is_term(-1);
        let name = match self.token(0).text {
            "<" => Both(if is_limit { "below" } else { "less than" }, "미만"),
            ">" => Both(if is_limit { "above" } else { "greater than" }, "초과"),
            "<=" | "≤" => Both("at most", "이하"),
            _ => Both("at least", "이상"),
        };
        if !self.is_korean() {
            return self.name(name);
        }
        self.pay();
        self.owed = Some(name.1);
        if self.last != Last::Opening {
            self.last = Last::Sign;
        }
        1
    }

    fn dash_between_figures(&mut self) -> usize {
        let (token, before, next) = (self.token(0), self.token(-1), self.token(1));
        let is_in_chain = token.joined
            && (self.token(-1).joined && self.token(-2).text == "-"
                || self.joined(2).text == "-" && self.joined(3).is_figure());
        let is_padded = matches!(next.kind, Kind::Number(number) if number.is_digit_string());
        let falls = before.integer().zip(next.integer()).is_some_and(|(from, to)| from > to);
        match token.text {
            "-" if is_in_chain || is_padded => self.plain_name(),
            "-" if self.token(2).text == "=" || falls && !token.joined => self.name(Both("minus", "빼기")),
            _ => self.range(),
        }
    }

    fn range(&mut self) -> usize {
        if !self.is_korean() {
            self.put("to", Last::Sign);
        } else if self.said.ends_with("에서") {
            self.last = Last::Sign;
        } else {
            self.attach("에서", Last::Sign);
        }
        1
    }

    fn power(&mut self) -> usize {
        let is_whole = self.token(2).kind != Kind::Word || !self.token(2).joined;
        match self.token(1).integer().filter(|_| is_whole) {
            Some(2) => 1 + self.raised(Both("squared", "제곱")),
            Some(3) => 1 + self.raised(Both("cubed", "세제곱")),
            _ if self.is_korean() => {
                self.pay();
                self.attach("의", Last::Sign);
                self.owed = Some(POWER);
                1
            }
            _ => self.name(Both("to the power of", "")),
        }
    }

    fn raised(&mut self, name: Both) -> usize {
        self.put(name.of(self.language), Last::Figure);
        1
    }

    /// `10⁻⁶`
    fn superscript(&mut self) -> usize {
        let signs = isize::from(self.token(0).text == "⁻");
        let digit = |offset| SUPERSCRIPTS.matches(|_| true).position(|digit| digit == self.token(offset).text);
        let digits: Vec<usize> = (signs..signs + 6).map_while(digit).collect();
        let power = self.tongue.cardinal(digits.iter().fold(0, |value, digit| value * 10 + *digit as u64));
        let minus = if signs > 0 { format!("{} ", MINUS.of(self.language)) } else { String::new() };
        match (signs, &digits[..]) {
            (_, []) => return self.name(MINUS),
            (0, [2 | 3]) => return self.plain_name(),
            _ if self.is_korean() => self.attach(&format!("의 {minus}{power} 제곱"), Last::Figure),
            _ => self.put(&format!("to the power of {minus}{power}"), Last::Figure),
        }
        signs as usize + digits.len()
    }
}
