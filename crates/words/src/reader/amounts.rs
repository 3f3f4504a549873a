//! Numbers that measure or count: with a unit, a currency or a Korean counter, and as a part of a whole.

use super::operators::POWER;
use super::{Last, Reader};
use crate::korean::{counters, particles};
use crate::tables::{self, Unit};
use crate::tokens::{Kind, Number};
use crate::tongue::{Amount, Both};

const SCALES: [(&str, usize); 4] = [("k K thousand", 3), ("M m million", 6), ("B bn billion", 9), ("trillion", 12)];
/// Apart from a number, these are more likely a word or a variable.
const ONLY_JOINED: &str = "us m d w y x g X";
/// After a unit, these make an adjective of it: "the 5 s timeout".
const MEASURED: &str =
    "timeout limit delay cap budget interval window threshold file buffer cache wait pause plan tier";
/// What is counted in millions and billions, where `m` and `B` are otherwise minutes and bytes.
const MANY: &str = "parameters parameter params model models tokens rows records users requests events lines downloads";
const RANGE_SIGNS: &str = "- – ~ ∼ ～";

impl<'a> Reader<'a> {
    /// `None` if nothing says what the number counts.
    pub(super) fn amount(&mut self, number: Number) -> Option<usize> {
        if let Some(read) = self.part_of_whole(number).or_else(|| self.exponent(number)) {
            return Some(read);
        }
        // In "$5-10" it is said after both.
        let is_range = self.joined(1).is_in(RANGE_SIGNS) && self.joined(2).is_figure();
        let currency = if is_range { None } else { self.currency.take() };
        let scale = self.scale(currency.is_some());
        let after = 1 + isize::from(scale > 0);
        let (unit, length) = currency.map(|it| (it, 0)).or_else(|| self.unit(after)).unzip();
        if unit.is_none() && scale == 0 {
            return self.counted(number);
        }
        let is_adjective = self.token(-1 - isize::from(currency.is_some())).is_in("a an")
            || self.token(after + length.unwrap_or(0) as isize).is_in(MEASURED);
        let said = self.tongue.amount(Amount { number, scale, unit, is_adjective });
        self.put(&said, Last::Figure);
        Some(after as usize + length.unwrap_or(0))
    }

    pub(super) fn bare(&self, number: Number) -> String {
        self.tongue.amount(Amount { number, scale: 0, unit: None, is_adjective: false })
    }

    fn scale(&self, is_money: bool) -> usize {
        let next = self.token(1);
        let is_clear = match next.text {
            "m" | "B" => next.joined && (is_money || self.token(2).is_in(MANY)),
            _ => next.joined || next.text.len() > 1,
        };
        let mut scales = SCALES.iter().filter(|(names, _)| is_clear && names.split(' ').any(|name| name == next.text));
        scales.next().filter(|_| !self.joined(2).is_figure()).map_or(0, |(_, power)| *power)
    }

    /// The unit at the offset, and how many tokens it takes.
    fn unit(&self, offset: isize) -> Option<(&'static Unit, usize)> {
        let (first, next) = (self.token(offset), self.token(offset + 1));
        let is_of_processor = (-4..4).any(|near| self.token(near).is_in("cpu cpus"));
        if first.text == "m" && first.joined && is_of_processor && self.token(0).text.len() > 2 {
            return tables::unit("mCPU").map(|unit| (unit, 1));
        }
        let pair = Some(self.joined(offset + 1)).filter(|second| first.kind == Kind::Sign && second.kind == Kind::Word);
        if let Some(unit) = pair.and_then(|second| tables::unit(&[first.text, second.text].concat())) {
            return Some((unit, 2));
        }
        let is_operator = first.is_in("x × %") && next.is_figure() && first.joined == next.joined;
        let is_next_amount = first.kind == Kind::Sign && next.joined && next.is_figure();
        let is_doubtful = match first.joined {
            true => first.text == "B",
            false => ONLY_JOINED.split(' ').any(|it| it == first.text) || first.kind == Kind::Sign && next.is_operand(),
        };
        tables::unit(first.text).filter(|_| !is_operator && !is_next_amount && !is_doubtful).map(|unit| (unit, 1))
    }

    /// `1e-6`
    fn exponent(&mut self, number: Number) -> Option<usize> {
        let signs = isize::from(self.joined(2).is_in("- +"));
        let power =
            self.joined(2 + signs).integer().filter(|_| self.joined(1).is_in("e") && self.ends_before(3 + signs))?;
        let minus = if self.joined(2).text == "-" { Both("minus ", "마이너스 ").of(self.language) } else { "" };
        let [times, after] =
            [Both("times ten to the power of", "곱하기 십의"), Both("", " 제곱")].map(|it| it.of(self.language));
        let said = format!("{} {times} {minus}{}{after}", self.bare(number), self.tongue.cardinal(power));
        self.put(&said, Last::Figure);
        Some(3 + signs as usize)
    }

    /// "40/42 tests" and "1/3 of them".
    fn part_of_whole(&mut self, number: Number) -> Option<usize> {
        let Kind::Number(total) = self.token(2).kind else { return None };
        let (part, whole) = number.integer().zip(total.integer())?;
        let is_in_chain = self.touching().text == "/" || self.joined(3).text == "/";
        if self.token(1).text != "/"
            || self.currency.is_some()
            || is_in_chain
            || part > whole
            || total.is_digit_string()
            || whole == 0
            || self.token(3).text == "="
        {
            return None;
        }
        // "1 1/2 hours"
        let is_mixed = !self.is_korean() && self.last == Last::Figure && self.token(-1).integer().is_some();
        let is_share = is_mixed
            || self.is_korean() && (self.token(3).kind != Kind::Script || particles::begins(self.joined(3).text))
            || self.token(3).is_in("of the a an as full second mile 수준 정도 수준으로 크기로")
            || self.token(-1).is_in("about roughly by nearly 약");
        let is_half = (part, whole) == (1, 2) && self.token(3).kind != Kind::Word && !self.token(-1).is_in("step part");
        let (said, read) = match self.counter(3).filter(|(counter, _)| !counters::is_multiple(counter)) {
            Some((counter, is_native)) => {
                let [part, whole] = [number, total].map(|it| counters::count(it, counter, is_native));
                (self.tongue.out_of(part, whole), 3 + self.take_counter(3, counter))
            }
            None if (is_share || is_half) && (1..whole).contains(&part) && whole <= 10 => {
                (format!("{}{}", if is_mixed { "and " } else { "" }, self.tongue.fraction(part, whole)), 3)
            }
            None => (self.tongue.out_of(self.bare(number), self.bare(total)), 3),
        };
        self.put(&said, Last::Figure);
        Some(read)
    }

    fn counted(&mut self, number: Number) -> Option<usize> {
        let is_range = self.token(1).is_in(RANGE_SIGNS) && self.token(2).is_figure();
        let (said, read) = match self.counter(1) {
            Some((counter, is_native)) => {
                (counters::count(number, counter, is_native), 1 + self.take_counter(1, counter))
            }
            // A native numeral cannot stand without its counter.
            None => match self.counter(3).filter(|(_, is_native)| is_range && *is_native) {
                Some((counter, _)) => (counters::count(number, counter, true), 1),
                None => return None,
            },
        };
        self.put(&said, Last::Figure);
        Some(read)
    }

    /// The Korean counter at the offset, and whether it takes a native numeral there.
    fn counter(&self, offset: isize) -> Option<(&'a str, bool)> {
        // The counter of "2**10개" is the whole power's.
        let may_count = self.is_korean() && self.owed != Some(POWER);
        let token = Some(self.token(offset)).filter(|token| token.kind == Kind::Script && may_count)?;
        let (counter, rest) = counters::split(token.text, !token.joined)?;
        let is_native = match counter {
            // In "0인 경우" and "1일 때" they are the copula.
            "인" | "일" if rest.is_empty() && self.joins_clause(offset + 1) => return None,
            _ if self.touching().text == "제" => false,
            "번" if rest.is_empty() => counters::counts_times(self.token(offset + 1).text, false),
            "번" => counters::counts_times(rest, true),
            // "3대 1" is a ratio.
            "대" => !self.token(offset + 1).is_figure(),
            _ => counters::is_native(counter),
        };
        Some((counter, is_native))
    }

    fn joins_clause(&self, offset: isize) -> bool {
        ["경우", "때", "것", "수"].iter().any(|noun| self.token(offset).text.starts_with(noun))
    }

    /// Leaves what follows the counter in its word to be read. Returns how many tokens are thereby used up.
    fn take_counter(&mut self, offset: usize, counter: &str) -> usize {
        let token = &mut self.tokens[self.at + offset];
        (token.text, token.joined) = (&token.text[counter.len()..], true);
        usize::from(token.text.is_empty())
    }
}
