//! Cuts a line into words, figures and signs.

/// Signs of several characters, each before any that it begins with.
const LONG_SIGNS: [&str; 38] = [
    "===", "!==", "...", "..=", "+/-", "[x]", "[X]", "[ ]", "(s)", "-->", "<->", "<=>", ">=", "<=", "==", "!=", "->",
    "=>", "<-", "**", "&&", "||", "::", "..", "+=", "-=", "++", "--", "~=", "<<", ">>", "()", "[]", "??", "*=", "/=",
    ":=", "<>",
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Token<'a> {
    pub kind: Kind<'a>,
    pub text: &'a str,
    /// No space comes before it.
    pub joined: bool,
    /// It stands between backticks.
    pub exact: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Kind<'a> {
    /// In the Latin alphabet.
    Word,
    /// In Hangul, or any other script.
    Script,
    Number(Number<'a>),
    /// `1.2.3`
    Dotted,
    /// `0x1F`, `0o755` and `0b101`
    InBase,
    Date(Date),
    Time(Time),
    Sign,
    /// Beyond either end of the line.
    Edge,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Number<'a> {
    /// With the marks between its thousands.
    pub whole: &'a str,
    pub decimals: &'a str,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Date {
    pub year: Option<u64>,
    pub month: u64,
    pub day: u64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Time {
    pub hour: u64,
    pub minute: u64,
    pub second: u64,
}

impl Token<'_> {
    pub const EDGE: Token<'static> = Token { kind: Kind::Edge, text: "", joined: false, exact: false };

    pub fn is_figure(&self) -> bool {
        !matches!(self.kind, Kind::Word | Kind::Script | Kind::Sign | Kind::Edge)
    }

    pub fn is_operand(&self) -> bool {
        !matches!(self.kind, Kind::Sign | Kind::Edge)
    }

    pub fn integer(&self) -> Option<u64> {
        if let Kind::Number(number) = self.kind { number.integer() } else { None }
    }

    /// `list` is parted by spaces, and case makes no difference.
    pub fn is_in(&self, list: &str) -> bool {
        list.split_whitespace().any(|known| known.eq_ignore_ascii_case(self.text))
    }
}

impl Number<'_> {
    /// `None` if it is too large to have a name.
    pub fn whole_value(&self) -> Option<u64> {
        let digits = self.whole.replace([',', '_'], "");
        (digits.len() <= 15).then(|| digits.parse().unwrap_or(0))
    }

    pub fn integer(&self) -> Option<u64> {
        self.whole_value().filter(|_| self.decimals.is_empty())
    }

    /// `007` and `4155550123` name something, and count nothing.
    pub fn is_digit_string(&self) -> bool {
        let length = self.whole.len();
        self.whole_value().is_none() || length > 1 && self.whole.starts_with('0') || {
            length > 9 && !self.whole.contains([',', '_']) && !self.whole.ends_with("000000")
        }
    }
}

pub(crate) fn tokens(line: &str) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    let (mut rest, mut joined, mut exact) = (line, false, false);
    let mut backticks = line.matches('`').count() / 2 * 2;
    while let Some(first) = rest.chars().next() {
        if first == '`' && backticks > 0 {
            (rest, exact, backticks) = (&rest[1..], !exact, backticks - 1);
            continue;
        }
        if first.is_whitespace() || is_invisible(first) {
            (rest, joined) = (&rest[first.len_utf8()..], joined && !first.is_whitespace());
            continue;
        }
        let opens_decimals = (!joined || tokens.last().is_some_and(|last| last.is_in("$ ( =")))
            && !exact
            && first == '.'
            && digits(&rest[1..]) > 0;
        let (kind, length) = match first {
            '0'..='9' if exact => (Kind::Number(Number { whole: &rest[..digits(rest)], decimals: "" }), digits(rest)),
            _ if first.is_ascii_digit() || opens_decimals => figure(rest),
            _ if is_latin(first) => (Kind::Word, word(rest)),
            _ if is_script(first) => (Kind::Script, run(rest, is_script)),
            _ => {
                let long = LONG_SIGNS.iter().find(|sign| !exact && rest.starts_with(**sign));
                (Kind::Sign, long.map_or(first.len_utf8(), |sign| sign.len()))
            }
        };
        tokens.push(Token { kind, text: &rest[..length], joined, exact });
        (rest, joined) = (&rest[length..], true);
    }
    tokens
}

fn is_invisible(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}' | '\u{20e3}')
}

fn is_latin(letter: char) -> bool {
    letter.is_ascii_alphabetic()
        || matches!(letter, 'µ' | 'μ' | '\u{300}'..='\u{36f}')
        || letter.is_alphabetic() && matches!(letter, '\u{c0}'..='\u{24f}' | '\u{1e00}'..='\u{1eff}')
}

/// A Greek letter is a sign here: agents write mathematics far more often than Greek.
fn is_script(letter: char) -> bool {
    letter.is_alphabetic() && !is_latin(letter) && !crate::has_meaning(letter)
}

fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(belongs).len()
}

fn digits(text: &str) -> usize {
    run(text, |letter| letter.is_ascii_digit())
}

/// An apostrophe belongs to a word if a letter follows it.
fn word(text: &str) -> usize {
    let stem = run(text, is_latin);
    let ending = text[stem..].strip_prefix(['\'', '’']).filter(|ending| ending.starts_with(is_latin));
    ending.map_or(stem, |ending| text.len() - ending.len() + run(ending, is_latin))
}

fn figure(text: &str) -> (Kind<'_>, usize) {
    let in_base = |(prefix, base)| Some(run(text.strip_prefix(prefix)?, |it| it.is_digit(base))).filter(|it| *it > 0);
    if let Some(length) = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find_map(in_base) {
        return (Kind::InBase, length + 2);
    }
    date(text).or_else(|| time(text)).unwrap_or_else(|| number(text))
}

/// The first few runs of digits that `mark` joins, and their length in all.
fn fields(text: &str, mark: char) -> (Vec<&str>, usize) {
    let (mut fields, mut end) = (vec![&text[..digits(text)]], digits(text));
    while let Some(rest) = text[end..].strip_prefix(mark).filter(|rest| fields.len() < 4 && digits(rest) > 0) {
        fields.push(&rest[..digits(rest)]);
        end += 1 + digits(rest);
    }
    (fields, end)
}

fn date(text: &str) -> Option<(Kind<'_>, usize)> {
    let mark = text[digits(text)..].chars().next().filter(|mark| "-/.".contains(*mark))?;
    let (fields, length) = fields(text, mark);
    let [first, second, third] = fields[..] else { return None };
    // `2024.1.5` is a version.
    let is_padded = mark != '.' || first.len() + second.len() + third.len() == 8;
    let (year, month, day) = match [first.parse().ok()?, second.parse().ok()?, third.parse().ok()?] {
        [year @ 1900..2200, month, day] => (year, month, day),
        // With the year last, only a late day tells which is the month.
        [month, day @ 13..32, year @ 1900..2200] | [day @ 13..32, month, year @ 1900..2200] => (year, month, day),
        _ => return None,
    };
    let is_date = is_padded && (1..=12).contains(&month) && (1..=31).contains(&day);
    is_date.then_some((Kind::Date(Date { year: Some(year), month, day }), length))
}

fn time(text: &str) -> Option<(Kind<'_>, usize)> {
    let (fields, length) = fields(text, ':');
    let sixtieths = |field: &str| field.parse().ok().filter(|value| field.len() == 2 && *value < 60);
    let (hour, minute, second) = match fields[..] {
        [hour, minute] => (hour, sixtieths(minute)?, 0),
        [hour, minute, second] => (hour, sixtieths(minute)?, sixtieths(second)?),
        _ => return None,
    };
    let hour = hour.parse().ok().filter(|value| hour.len() <= 2 && *value <= 24)?;
    Some((Kind::Time(Time { hour, minute, second }), length))
}

fn number(text: &str) -> (Kind<'_>, usize) {
    let mut whole = digits(text);
    let may_have_groups = whole <= 3 && !text.starts_with(['0', '.']);
    while may_have_groups && text[whole..].strip_prefix([',', '_']).is_some_and(|rest| digits(rest) == 3) {
        whole += 4;
    }
    let (mut end, mut parts) = (whole, 0);
    while let Some(length) = text[end..].strip_prefix('.').map(digits).filter(|length| *length > 0) {
        (end, parts) = (end + 1 + length, parts + 1);
    }
    let number = Number { whole: &text[..whole], decimals: &text[end.min(whole + 1)..end] };
    (if parts > 1 { Kind::Dotted } else { Kind::Number(number) }, end)
}
