//! Figures that name something: versions, dates, times, ports, years and the digits in an identifier.

use super::{Last, Reader};
use crate::tokens::{Date, Kind, Number, Time};
use crate::tongue::Both;

/// After these, 3.13 is "three point thirteen".
const VERSIONED: &str = "v version versions release 버전 python node js go rust rustc ruby java php perl swift kotlin scala \
    typescript react vue angular django rails flask numpy pandas torch pytorch ubuntu debian alpine macos ios android \
    kubernetes k8s docker postgres postgresql mysql redis nginx git npm pip cargo gcc clang llvm cuda kernel linux msrv";
const NAMED_BY_NUMBER: &str = "port ports http status error code rfc returns returned returning throws gives cve iso";
const STATUS_CODES: [u64; 12] = [201, 204, 301, 302, 401, 403, 404, 409, 422, 429, 502, 503];
const BEFORE_A_YEAR: &str = "in since by until from before after year edition copyright early late mid";

impl Reader<'_> {
    pub(super) fn figure(&mut self) -> usize {
        let token = self.token(0);
        let said = match token.kind {
            Kind::Number(number) => return self.number(number),
            Kind::Time(time) => return self.time(time),
            Kind::Date(date) => self.tongue.date(date),
            Kind::InBase if !token.text.starts_with("0x") => {
                let base =
                    if token.text.starts_with("0b") { Both("binary", "이진수") } else { Both("octal", "팔진수") };
                format!("{} {}", base.of(self.language), self.tongue.digits(&token.text[2..]))
            }
            Kind::InBase => {
                let each = token.text[2..].split_inclusive(|_| true).map(|it| self.tongue.digits(it) + &self.hex(it));
                format!("{} {}", Both("hex", "헥스").of(self.language), each.collect::<Vec<_>>().join(" "))
            }
            _ => self.version(token.text),
        };
        self.put(&said, Last::Figure);
        1
    }

    fn hex(&self, digit: &str) -> String {
        self.tongue.letters(digit.trim_matches(char::is_numeric))
    }

    fn number(&mut self, number: Number) -> usize {
        let token = self.token(0);
        let is_in_name = self.touching().kind == Kind::Word && self.last == Last::Word;
        if token.exact || is_in_name && number.decimals.is_empty() {
            let borrowed = number.integer().filter(|_| is_in_name && !token.exact && token.text.len() == 1);
            let said = borrowed.map_or_else(|| self.label(number.whole), |digit| self.tongue.digit_in_name(digit));
            self.put(&said, Last::Word);
            return 1;
        }
        if let Some(hour @ 1..=12) = number.integer().filter(|_| self.half_of_day(1).is_some()) {
            return self.time(Time { hour, minute: 0, second: 0 });
        }
        let read = self.ordinal(number).or_else(|| self.plural(number)).or_else(|| self.day_of_month(number));
        if let Some(read) = read.or_else(|| self.amount(number)) {
            return read;
        }
        let said = match number.integer() {
            None if !number.whole.is_empty() && !number.decimals.is_empty() && (is_in_name || self.is_version()) => {
                self.version(token.text)
            }
            Some(day @ 1..=31)
                if self.month(if self.token(-1).text == "." { -2 } else { -1 }).is_some() && !self.is_korean() =>
            {
                self.tongue.ordinal(day)
            }
            Some(day @ 1..=31) if self.month(1).is_some() && !self.is_korean() => {
                let article = if self.token(-1).is_in("the") { "" } else { "the " };
                format!("{article}{} of", self.tongue.ordinal(day))
            }
            Some(value) if token.text.len() > 2 && token.text == value.to_string() && self.is_label(value) => {
                self.tongue.label(value)
            }
            _ => self.bare(number),
        };
        self.put(&said, Last::Figure);
        1
    }

    fn label(&self, digits: &str) -> String {
        let value = digits.parse().ok().filter(|_| digits.len() <= 6 && (digits == "0" || !digits.starts_with('0')));
        value.map_or_else(|| self.tongue.digits(digits), |value| self.tongue.label(value))
    }

    fn is_label(&self, value: u64) -> bool {
        let (before, next) = (self.token(-1), self.token(1));
        let is_counting = next.kind == Kind::Word && next.text.len() > 3 && next.text.ends_with('s');
        let is_dated = before.is_in(BEFORE_A_YEAR)
            || self.token(-2).is_in("Q H") && before.is_figure()
            || (-3..0).any(|offset| self.month(offset).is_some());
        let is_part_of_name = self.touching().is_in(": -") && self.token(-1).joined && self.last != Last::Sign;
        let is_port = self.touching().text == ":";
        let is_year = |offset: isize| self.token(offset).integer().is_some_and(|it| (1900..2100).contains(&it));
        let spans_years = is_year(0)
            && !is_counting
            && [-1, 1].into_iter().any(|side| self.token(side).is_in("- –") && is_year(2 * side));
        is_port
            || spans_years
            || self.joined(1).text == "p"
            || is_part_of_name
            || before.is_in("port ports")
            || next.is_in("error errors status response responses")
                && (STATUS_CODES.contains(&value) || !next.text.ends_with('s'))
            || !is_counting && (before.is_in(NAMED_BY_NUMBER) || (1900..2100).contains(&value) && is_dated)
            || before.is_in("a an") && STATUS_CODES.contains(&value)
    }

    /// "Python 3.13", "numpy>=1.26", and the second of "Node 20.11 to 20.12".
    fn is_version(&self) -> bool {
        let is_between = |offset: &isize| {
            let token = self.token(*offset);
            token
                .is_in("< > <= >= ≤ ≥ == ~= ^ ~ @ - – → -> , to from and or is vs versus than through until not on but")
                || token.is_figure()
                || token.text == "." && self.token(offset - 1).is_in("vs")
        };
        let name = (-6..0).rev().find(|offset| !is_between(offset)).map(|offset| self.token(offset));
        let is_pinned = self.touching().is_in("<= >= == ~= @") && self.token(-1).joined || self.touching().text == "^";
        is_pinned || name.is_some_and(|name| name.is_in(VERSIONED))
    }

    fn version(&self, text: &str) -> String {
        let parts: Vec<&str> = text.split('.').collect();
        let is_address = parts.len() == 4;
        let part = |part: &&str| match part.parse() {
            Ok(value) if part.len() <= 3 && !is_address && !part.starts_with('0') => self.tongue.cardinal(value),
            _ if part.len() == 2 && part.starts_with('0') && !self.is_korean() => {
                self.tongue.digits(part).replacen("zero", "oh", 1)
            }
            _ => self.label(part),
        };
        let point = if is_address { Both(" dot ", " 점 ") } else { Both(" point ", " 점 ") };
        parts.iter().map(part).collect::<Vec<_>>().join(point.of(self.language))
    }

    fn time(&mut self, time: Time) -> usize {
        let half = self.half_of_day(1);
        let said = self.tongue.time(time, half.map(|(is_after_noon, _)| is_after_noon));
        self.put(&said, Last::Figure);
        1 + half.map_or(0, |(_, length)| length)
    }

    /// The end of `2026-01-05T14:30:00+09:00`. After a shorter time, a dash begins a range.
    pub(super) fn time_zone(&mut self) -> Option<usize> {
        let (before, is_east) = (self.touching(), self.token(0).text == "+");
        let (Kind::Time(_), Kind::Time(offset)) = (before.kind, self.joined(1).kind) else { return None };
        if !is_east && self.token(-2).text != "T" {
            return None;
        }
        self.name(if is_east {
            Both("UTC plus", "유티씨 플러스")
        } else {
            Both("UTC minus", "유티씨 마이너스")
        });
        self.put(&self.tongue.cardinal(offset.hour), Last::Figure);
        if offset.minute > 0 {
            self.put(&self.tongue.cardinal(offset.minute), Last::Figure);
        }
        Some(2)
    }

    /// "Due 3/15" and "10/15까지". Elsewhere it is a part of a whole.
    fn day_of_month(&mut self, number: Number) -> Option<usize> {
        let is_alone = self.joined(1).text == "/" && self.touching().text != "/" && self.joined(3).text != "/";
        let month = number.integer().filter(|month| is_alone && (1..=12).contains(month))?;
        let day = self.joined(2).integer().filter(|day| (1..=31).contains(day))?;
        let next = self.token(3);
        let is_counted = next.kind == Kind::Word && (next.text.ends_with('s') || next.is_in("of"));
        let is_date = match self.is_korean() {
            true => next.joined && next.is_in("에 에는 까지 까지는 부터 자"),
            false => self.token(-1).is_in("on until since due") && !is_counted,
        };
        let said = is_date.then(|| self.tongue.date(Date { year: None, month, day }))?;
        self.put(&said, Last::Figure);
        Some(3)
    }

    /// Whether it is PM, and how many tokens say so.
    fn half_of_day(&self, offset: isize) -> Option<(bool, usize)> {
        let first = self.token(offset);
        let is_dotted = first.is_in("a p") && self.joined(offset + 1).text == "." && self.joined(offset + 2).is_in("m");
        // The last stop may also end the sentence.
        let has_own_stop = self.joined(offset + 3).text == "." && self.token(offset + 4).kind != Kind::Edge;
        let length = if is_dotted { Some(3 + usize::from(has_own_stop)) } else { first.is_in("am pm").then_some(1) };
        length.map(|length| (first.is_in("p pm"), length))
    }

    fn ordinal(&mut self, number: Number) -> Option<usize> {
        let said = self.tongue.ordinal(number.integer().filter(|_| self.joined(1).is_in("st nd rd th"))?);
        self.put(&said, Last::Figure);
        Some(2)
    }

    /// "The 1990s", "404s" and "100s of files" are no seconds.
    fn plural(&mut self, number: Number) -> Option<usize> {
        let value = number.integer().filter(|_| self.joined(1).text == "s" && !self.is_korean())?;
        if matches!(value, 100 | 1000) && self.token(2).is_in("of") {
            self.put(if value == 100 { "hundreds" } else { "thousands" }, Last::Figure);
            return Some(2);
        }
        let is_decade = value.is_multiple_of(10)
            && ((1910..2000).contains(&value)
                || (1900..2100).contains(&value) && self.token(-1).is_in("the early mid late"));
        let said = (is_decade || STATUS_CODES.contains(&value)).then(|| self.tongue.label(value))?;
        self.put(&said.strip_suffix('y').map_or_else(|| format!("{said}s"), |stem| format!("{stem}ies")), Last::Figure);
        Some(2)
    }
}
