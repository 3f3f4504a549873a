//! Figures and names in Korean.

pub(crate) mod counters;
mod hangul;
mod loans;
pub(crate) mod particles;

use crate::tokens::{Date, Number, Time};
use crate::tongue::{Amount, Tongue};

const DIGITS: [&str; 10] = ["영", "일", "이", "삼", "사", "오", "육", "칠", "팔", "구"];
const ENGLISH_DIGITS: [&str; 10] = ["제로", "원", "투", "쓰리", "포", "파이브", "식스", "세븐", "에잇", "나인"];
const POWERS: [(u32, &str); 6] = [(12, "조"), (8, "억"), (4, "만"), (3, "천"), (2, "백"), (1, "십")];
const NATIVE_ONES: [&str; 10] = ["", "한", "두", "세", "네", "다섯", "여섯", "일곱", "여덟", "아홉"];
const NATIVE_TENS: [&str; 10] = ["", "열", "스물", "서른", "마흔", "쉰", "예순", "일흔", "여든", "아흔"];
const LETTERS: &str =
    "에이 비 씨 디 이 에프 지 에이치 아이 제이 케이 엘 엠 엔 오 피 큐 알 에스 티 유 브이 더블유 엑스 와이 제트";

pub(crate) struct Korean;

impl Tongue for Korean {
    fn cardinal(&self, value: u64) -> String {
        let mut powers = POWERS.iter().map(|&(power, name)| (10_u64.pow(power), name));
        let Some((size, name)) = powers.find(|(size, _)| value >= *size) else {
            return DIGITS[value as usize].to_owned();
        };
        // 만 and 천, but 일억.
        let count = if value / size == 1 && size <= 10_000 { String::new() } else { self.cardinal(value / size) };
        match value % size {
            0 => count + name,
            rest => [&*count, name, if size >= 10_000 { " " } else { "" }, &self.cardinal(rest)].concat(),
        }
    }

    fn ordinal(&self, value: u64) -> String {
        if value == 1 { "첫 번째".to_owned() } else { format!("{} 번째", self.native(value)) }
    }

    fn digits(&self, digits: &str) -> String {
        self.decimals(digits).replace('영', "공")
    }

    fn label(&self, value: u64) -> String {
        self.cardinal(value)
    }

    fn digit_in_name(&self, digit: u64) -> String {
        ENGLISH_DIGITS[digit as usize].to_owned()
    }

    fn amount(&self, Amount { number, scale, unit, .. }: Amount) -> String {
        let Some(unit) = unit else { return self.scaled(number, scale) };
        match unit.change(number).filter(|_| scale == 0 && unit.one != "pound") {
            Some((whole, 0)) => format!("{} {}", self.cardinal(whole), unit.korean),
            Some((0, cents)) => format!("{} 센트", self.cardinal(cents)),
            Some((whole, cents)) => format!("{} {} {} 센트", self.cardinal(whole), unit.korean, self.cardinal(cents)),
            None if scale == 0 => counters::count(number, unit.korean, counters::is_native(unit.korean)),
            None => format!("{} {}", self.scaled(number, scale), unit.korean),
        }
    }

    fn fraction(&self, part: u64, whole: u64) -> String {
        format!("{}분의 {}", self.cardinal(whole), self.cardinal(part))
    }

    fn out_of(&self, part: String, whole: String) -> String {
        format!("{whole} 중 {part}")
    }

    fn date(&self, Date { year, month, day }: Date) -> String {
        let year = year.map(|year| format!("{} 년 ", self.cardinal(year))).unwrap_or_default();
        format!("{year}{} {} 일", self.month(month), self.cardinal(day))
    }

    fn time(&self, Time { hour, minute, second }: Time, is_after_noon: Option<bool>) -> String {
        let half = is_after_noon.map_or("", |is_after_noon| if is_after_noon { "오후 " } else { "오전 " });
        let parts = [(minute, "분"), (second, "초")].into_iter().filter(|(value, _)| *value > 0);
        let rest: String = parts.map(|(value, unit)| format!(" {} {unit}", self.cardinal(value))).collect();
        [half, &self.hour(hour), &rest].concat()
    }

    fn letters(&self, letters: &str) -> String {
        let places = letters.bytes().filter(u8::is_ascii_alphabetic).map(|it| it.to_ascii_lowercase() - b'a');
        places.filter_map(|place| LETTERS.split(' ').nth(place.into())).collect()
    }

    fn name(&self, part: &str) -> String {
        loans::hangul(part).unwrap_or_else(|| self.letters(part))
    }
}

impl Korean {
    fn number(&self, number: Number) -> String {
        let whole = number.whole_value().filter(|_| !number.is_digit_string());
        let whole = whole.map_or_else(|| self.digits(number.whole), |value| self.cardinal(value));
        if number.decimals.is_empty() { whole } else { format!("{whole} 점 {}", self.decimals(number.decimals)) }
    }

    fn decimals(&self, digits: &str) -> String {
        digits.chars().filter_map(|digit| Some(DIGITS[digit.to_digit(10)? as usize])).collect()
    }

    /// Korean counts in ten thousands, so `1.5M` has to be multiplied out.
    fn scaled(&self, number: Number, scale: usize) -> String {
        let (shifted, decimals) = number.decimals.split_at(number.decimals.len().min(scale));
        let whole = format!("{}{shifted:0<scale$}", number.whole);
        let whole = if scale > 0 { whole.trim_start_matches('0') } else { &whole };
        self.number(Number { whole, decimals })
    }

    /// As it stands before a counter. There are no native numerals from a hundred up.
    fn native(&self, value: u64) -> String {
        match value {
            20 => "스무".to_owned(),
            1..100 => [NATIVE_TENS[value as usize / 10], NATIVE_ONES[value as usize % 10]].concat(),
            _ => self.cardinal(value),
        }
    }

    fn month(&self, month: u64) -> String {
        match month {
            6 => "유월".to_owned(),
            10 => "시월".to_owned(),
            _ => self.cardinal(month) + "월",
        }
    }

    fn hour(&self, hour: u64) -> String {
        (if hour <= 12 { self.native(hour) } else { self.cardinal(hour) }) + " 시"
    }
}
