//! Figures and names in English.

use crate::tokens::{Date, Number, Time};
use crate::tongue::{Amount, Tongue, has_vowel};

#[rustfmt::skip]
const SMALL: [&str; 20] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const POWERS: [(usize, &str); 5] = [(12, "trillion"), (9, "billion"), (6, "million"), (3, "thousand"), (2, "hundred")];
#[rustfmt::skip]
const ORDINAL_ENDINGS: [(&str, &str); 8] = [
    ("one", "first"), ("two", "second"), ("three", "third"), ("five", "fifth"), ("eight", "eighth"), ("nine", "ninth"),
    ("twelve", "twelfth"), ("y", "ieth"),
];
#[rustfmt::skip]
pub(crate) const MONTHS: [&str; 12] = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
    "December",
];

pub(crate) struct English;

impl Tongue for English {
    fn cardinal(&self, value: u64) -> String {
        let powers = POWERS.iter().map(|&(power, name)| (10_u64.pow(power as u32), name));
        let (head, joiner, rest) = match powers.into_iter().find(|(size, _)| value >= *size) {
            Some((size, name)) => (format!("{} {name}", self.cardinal(value / size)), " ", value % size),
            None if value < 20 => return SMALL[value as usize].to_owned(),
            None => (TENS[value as usize / 10 - 2].to_owned(), "-", value % 10),
        };
        if rest == 0 { head } else { [&head, joiner, &self.cardinal(rest)].concat() }
    }

    fn ordinal(&self, value: u64) -> String {
        let cardinal = self.cardinal(value);
        let irregular = ORDINAL_ENDINGS.iter().find_map(|(from, to)| Some([cardinal.strip_suffix(from)?, to].concat()));
        irregular.unwrap_or(cardinal + "th")
    }

    fn digits(&self, digits: &str) -> String {
        digits.chars().filter_map(|digit| Some(SMALL[digit.to_digit(10)? as usize])).collect::<Vec<_>>().join(" ")
    }

    fn label(&self, value: u64) -> String {
        match value {
            10_000.. if !value.is_multiple_of(1000) => self.digits(&value.to_string()),
            100..10_000 if value < 1000 || value % 1000 >= 10 => self.in_pairs(value / 100, value % 100),
            _ => self.cardinal(value),
        }
    }

    fn amount(&self, Amount { number, scale, unit, is_adjective }: Amount) -> String {
        let mut said = self.number(number);
        said.extend(POWERS.iter().filter(|(power, _)| *power == scale).flat_map(|(_, name)| [" ", name]));
        let Some(unit) = unit else { return said };
        let name = |is_one: bool| if is_one || is_adjective { unit.one } else { unit.several };
        match unit.change(number).filter(|_| scale == 0) {
            Some((whole, 0)) => format!("{} {}", self.cardinal(whole), name(whole == 1)),
            Some((whole, cents)) => {
                let [one, several] = if unit.one == "pound" { ["penny", "pence"] } else { ["cent", "cents"] };
                let cents = format!("{} {}", self.cardinal(cents), if cents == 1 { one } else { several });
                if whole == 0 { cents } else { format!("{} {} and {cents}", self.cardinal(whole), name(whole == 1)) }
            }
            None => format!("{said} {}", name(number.integer() == Some(1) && scale == 0)),
        }
    }

    fn fraction(&self, part: u64, whole: u64) -> String {
        let name = match whole {
            2 => "half".to_owned(),
            4 => "quarter".to_owned(),
            _ => self.ordinal(whole),
        };
        format!("{} {}{}", self.cardinal(part), name.trim_start_matches("one "), if part == 1 { "" } else { "s" })
    }

    fn out_of(&self, part: String, whole: String) -> String {
        format!("{part} out of {whole}")
    }

    fn date(&self, Date { year, month, day }: Date) -> String {
        let year = year.map(|year| format!(", {}", self.label(year))).unwrap_or_default();
        format!("{} {}{year}", MONTHS[month as usize - 1], self.ordinal(day))
    }

    fn time(&self, Time { hour, minute, second }: Time, is_after_noon: Option<bool>) -> String {
        let mut said = match (hour, minute, is_after_noon) {
            (_, 0, Some(_)) => self.cardinal(hour),
            (0 | 24, 0, None) => "midnight".to_owned(),
            (1..=12, 0, None) => format!("{} o'clock", self.cardinal(hour)),
            _ => self.in_pairs(hour, minute),
        };
        if second > 0 {
            said += &format!(" and {} second{}", self.cardinal(second), if second == 1 { "" } else { "s" });
        }
        said + is_after_noon.map_or("", |is_after_noon| if is_after_noon { " PM" } else { " AM" })
    }

    fn letters(&self, letters: &str) -> String {
        letters.to_ascii_uppercase()
    }

    fn name(&self, part: &str) -> String {
        let is_plural = part.strip_suffix('s').is_some_and(|it| it.len() > 1 && !it.contains(char::is_lowercase));
        if part.len() == 1 || has_vowel(part) || is_plural { part.to_owned() } else { self.letters(part) }
    }
}

impl English {
    fn number(&self, number: Number) -> String {
        let whole = number.whole_value().filter(|_| !number.is_digit_string());
        let whole = whole.map_or_else(|| self.digits(number.whole), |value| self.cardinal(value));
        if number.decimals.is_empty() { whole } else { format!("{whole} point {}", self.digits(number.decimals)) }
    }

    /// "Four oh four", "eighty eighty".
    fn in_pairs(&self, high: u64, low: u64) -> String {
        match low {
            0 => format!("{} hundred", self.cardinal(high)),
            1..10 => format!("{} oh {}", self.cardinal(high), self.cardinal(low)),
            _ => format!("{} {}", self.cardinal(high), self.cardinal(low)),
        }
    }
}
