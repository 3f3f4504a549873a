//! Makes one word pronounceable, or finds that it should not be spoken.

use super::{Omitted, Wording, boundary, verbatim};
use crate::language::{Language, fill, is_hangul};
use crate::secrets::is_random_word;

const LONGEST_WORD: usize = 48;
const LONGEST_CODE: usize = 48;
const MOST_CODE_WORDS: usize = 6;
const MOST_CODE_SYMBOLS: usize = 3;
const SOURCE_FOLDERS: [&str; 14] = [
    "src",
    "lib",
    "bin",
    "crates",
    "tests",
    "docs",
    "packages",
    "app",
    "target",
    "dist",
    "node_modules",
    "scripts",
    "pkg",
    "cmd",
];

pub(super) enum Word {
    /// Empty if there is nothing in it to say.
    Said(String),
    Omitted(Omitted),
}

/// A token's opening marks, the word itself, and its closing marks with any Korean particle.
pub(super) fn split(token: &str) -> (&str, &str, &str) {
    if matches!(token, "*" | "!=") {
        return ("", token, "");
    }
    let rest = token.trim_start_matches(['(', '[', '"', '\'', '“', '‘', '*']);
    let is_closing = |letter| boundary::is_stop(letter) || ",;:)]\"'”’*，".contains(letter);
    let mut core = rest.trim_end_matches(is_closing);
    let stem = core.trim_end_matches(is_hangul).trim_end_matches(is_closing);
    if stem.ends_with(|last: char| last.is_ascii_alphanumeric() || last == '(' || last == '\u{fffc}') {
        core = stem;
    }
    // The brackets of a call belong to it.
    if core.contains('(') && rest[core.len()..].starts_with(')') {
        core = &rest[..core.len() + 1];
    }
    (&token[..token.len() - rest.len()], core, &rest[core.len()..])
}

pub(super) fn say(word: &str, wording: &Wording) -> Word {
    if let Some((_, name)) = wording.operators.iter().find(|(sign, _)| *sign == word) {
        return Word::Said((*name).to_owned());
    }
    if is_url(word) {
        return Word::Omitted(Omitted::Link);
    }
    if let Some(number) = word.strip_prefix('~').filter(|rest| rest.starts_with(char::is_numeric)) {
        return Word::Said(fill(wording.about, &[("number", &pronounceable(number))]));
    }
    let (place, line) = split_line_number(word);
    let name = if is_path(place) { file_name(place) } else { place };
    if is_hash(name) {
        return Word::Omitted(Omitted::Hash);
    }
    // It cannot be followed by ear, and may be a key of no known kind.
    if is_random_word(name) {
        return Word::Omitted(Omitted::Code);
    }
    let said = pronounceable(name);
    if said.is_ascii()
        && (said.len() > 2 * LONGEST_WORD || said.split([' ', '-', '/']).any(|it| it.len() > LONGEST_WORD))
    {
        return Word::Omitted(Omitted::Code);
    }
    Word::Said(match line {
        Some(line) => fill(wording.file_line, &[("file", &said), ("line", line)]),
        None => said,
    })
}

/// Inline code as plain words, unless it is too long or too full of symbols to follow by ear.
pub(super) fn short_code(code: &str, language: Language) -> Option<String> {
    let code: String = code.trim().chars().filter_map(audible).collect();
    if !code.contains(' ') && (is_url(&code) || is_hash(&code)) {
        return Some(code);
    }
    if code.len() <= MOST_CODE_SYMBOLS && !code.contains(char::is_alphanumeric) {
        return Some(verbatim(&code, language));
    }
    // In code, two names with a slash between them are a path too.
    let shorten =
        |word| if str::contains(word, '/') && is_name(word) && !is_url(word) { file_name(word) } else { word };
    let words: Vec<&str> = code.split_whitespace().map(shorten).collect();
    let short = words.join(" ");
    let symbols =
        short.replace("()", "").chars().filter(|letter| "(){}[]<>|&;$\\=\"'*^%!?+`".contains(*letter)).count();
    let is_short = words.len() <= MOST_CODE_WORDS && short.chars().count() <= LONGEST_CODE;
    let has_operator = words.iter().any(|word| matches!(*word, "|" | "&&" | "||" | ";"));
    let spell_flag = |word: &&str| match word.strip_prefix('-') {
        Some("-") => String::new(),
        Some(letters) if letters.len() <= 3 && letters.starts_with(char::is_alphabetic) => verbatim(word, language),
        _ => word.replace(['[', ']'], " "),
    };
    (is_short && symbols <= MOST_CODE_SYMBOLS && !has_operator && short.contains(char::is_alphanumeric))
        .then(|| words.iter().map(spell_flag).collect::<Vec<_>>().join(" ").trim().to_owned())
}

/// Leaves out emoji, drawing characters and invisible ones.
pub(crate) fn audible(letter: char) -> Option<char> {
    match letter {
        '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{20e3}' | '\u{ad}' => None,
        '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{fffd}' | '\u{e0000}'..='\u{e01ef}' => None,
        '→' | '⇒' => Some('→'),
        '•' | '©' | '®' | '™' | 'ℹ' | '\u{2190}'..='\u{21ff}' | '\u{2300}'..='\u{2bff}' => Some(' '),
        '\u{e000}'..='\u{f8ff}' | '\u{1f000}'..='\u{1faff}' => Some(' '),
        _ if letter.is_control() => Some(' '),
        _ => Some(letter),
    }
}

/// The marks around a word without those that a voice would name.
pub(super) fn punctuation(marks: &str) -> String {
    marks.replace(['*', '[', ']'], "")
}

fn pronounceable(word: &str) -> String {
    let word = word.replace("()", "").replace("**", "").replace("::", " ");
    let is_negative = word.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_numeric));
    let word = if is_negative { &word } else { word.trim_start_matches(['-', '#']) };
    let is_range = |at: usize| word[..at].ends_with(char::is_numeric) && word[at + 1..].starts_with(char::is_numeric);
    let spaced: String = word
        .char_indices()
        .map(|(at, letter)| match letter {
            '~' if is_range(at) => letter,
            '_' | '*' | '`' | '~' | '|' | '\\' | '^' | '→' | '<' | '>' | '{' | '}' | '[' | ']' | '(' | ')' => ' ',
            _ => letter,
        })
        .collect();
    let is_said = |part: &&str| part.contains(char::is_alphanumeric) || matches!(*part, "&" | "+" | "%" | "—" | "–");
    spaced.split_whitespace().filter(is_said).collect::<Vec<_>>().join(" ").replace(" .", ".")
}

pub(crate) fn is_url(word: &str) -> bool {
    let host = word.split_once('/').map(|(host, _)| host).unwrap_or_default();
    word.contains("://")
        || word.starts_with("www.")
        || word.starts_with("git@")
        || [".com", ".org", ".io", ".dev", ".net", ".ai"].iter().any(|domain| host.ends_with(domain))
}

/// A commit, a checksum, an address or a UUID, and not a word such as "defaced" or a plain number.
pub(crate) fn is_hash(word: &str) -> bool {
    let word =
        word.rsplit([':', '.']).next().filter(|_| word.contains("..") || word.starts_with("sha")).unwrap_or(word);
    let digits = word.strip_prefix("0x").unwrap_or(word);
    digits.split('-').next().is_some_and(|first| first.len() >= 7)
        && digits.chars().all(|letter| letter.is_ascii_hexdigit() || letter == '-')
        && digits.contains(|letter: char| letter.is_ascii_digit())
        && word.contains(|letter: char| letter.is_ascii_alphabetic())
        && word != "ed25519"
}

/// "and/or", "1/2", "TCP/IP" and "read/write/execute" are not paths.
pub(super) fn is_path(word: &str) -> bool {
    let Some((first, rest)) = word.split_once(['/', '\\']) else { return false };
    let is_rooted = matches!(first, "." | ".." | "~") || first.ends_with(':') || first.is_empty() && rest.contains('/');
    let is_folder = SOURCE_FOLDERS.contains(&first) || first.starts_with('.') || word.ends_with('/');
    let is_file = has_extension(file_name(word)) && !has_extension(first);
    is_rooted || is_folder || is_file || word.matches('/').count() > 1 && word.contains(['_', '.'])
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).find(|part| part.contains(char::is_alphanumeric)).unwrap_or(path)
}

pub(crate) fn has_extension(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.starts_with(|first: char| first.is_ascii_alphabetic())
            && extension.len() <= 10
            && extension.chars().all(|letter| letter.is_ascii_alphanumeric())
    })
}

/// A file, an identifier or a branch, as opposed to an expression.
pub(super) fn is_name(word: &str) -> bool {
    word.contains(char::is_alphabetic) && word.chars().all(|it| it.is_alphanumeric() || "_-./:#~@*".contains(it))
}

/// `main.rs:42:7` and `main.rs#L42`.
pub(super) fn split_line_number(word: &str) -> (&str, Option<&str>) {
    let found = word.rsplit_once("#L").or_else(|| word.split_once(':')).and_then(|(file, place)| {
        let line = place.split(|letter: char| !letter.is_ascii_digit()).next().filter(|line| !line.is_empty())?;
        has_extension(file).then_some((file, Some(line)))
    });
    found.unwrap_or((word, None))
}
