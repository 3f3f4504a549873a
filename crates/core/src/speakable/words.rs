//! Shortens one word to what can be followed by ear, or finds that it should not be spoken.

use super::formula::UNREAD_FORMULA;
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
    if token.starts_with("!=") || token == "??" {
        return ("", token, "");
    }
    let rest = token.trim_start_matches(['(', '[', '"', '\'', '“', '‘']);
    let is_closing = |letter| boundary::is_stop(letter) || ",;:)]\"'”’，".contains(letter);
    let mut core = rest.trim_end_matches(is_closing);
    let stem = core.trim_end_matches(is_hangul).trim_end_matches(is_closing);
    if stem.ends_with(|last: char| {
        last.is_ascii_alphanumeric() || last == '(' || last == '\u{fffc}' || last == UNREAD_FORMULA
    }) {
        core = stem;
    }
    // The brackets of a call belong to it.
    if core.contains('(') && rest[core.len()..].starts_with(')') {
        core = &rest[..core.len() + 1];
    }
    (&token[..token.len() - rest.len()], core, &rest[core.len()..])
}

pub(super) fn say(word: &str, wording: &Wording) -> Word {
    if is_url(word) {
        return Word::Omitted(Omitted::Link);
    }
    let (place, line) = split_line_number(word);
    let name = if is_path(place) && !place.contains('*') { file_name(place) } else { place };
    if is_hash(name) {
        return Word::Omitted(Omitted::Hash);
    }
    // It cannot be followed by ear, and may be a key of no known kind.
    if is_random_word(name) {
        return Word::Omitted(Omitted::Code);
    }
    let is_long = |part: &str| part.len() > LONGEST_WORD;
    if name.is_ascii() && (name.len() > 2 * LONGEST_WORD || name.split(['_', ':', '-', '/']).any(is_long)) {
        return Word::Omitted(Omitted::Code);
    }
    let is_rule = name != "==="
        && name.len() > 2
        && name.bytes().all(|byte| byte == name.as_bytes()[0] && byte.is_ascii_punctuation());
    Word::Said(match line {
        Some(line) => fill(wording.file_line, &[("file", name), ("line", line)]),
        None if is_rule || name == "$$" => String::new(),
        None => name.to_owned(),
    })
}

/// Inline code as plain text, unless it is too long or too full of symbols to follow by ear.
pub(super) fn short_code(code: &str, language: Language) -> Option<String> {
    let code: String = code.trim().chars().filter_map(readable).collect();
    if !code.contains(' ') && (is_url(&code) || is_hash(&code)) {
        return Some(code);
    }
    if code.len() <= MOST_CODE_SYMBOLS && !code.contains(char::is_alphanumeric) {
        return Some(exactly(&code, language));
    }
    // In code, two names with a slash between them are a path too.
    let shorten = |word| {
        if str::contains(word, '/') && is_name(word) && !is_url(word) && !word.contains('*') {
            file_name(word)
        } else {
            word
        }
    };
    let words: Vec<&str> = code.split_whitespace().map(shorten).collect();
    let short = words.join(" ");
    if is_condition(&words) && short.len() <= LONGEST_CODE {
        return Some(short);
    }
    let symbols =
        short.replace("()", "").chars().filter(|letter| "(){}[]<>|&;$\\=\"'*^%!?+`".contains(*letter)).count();
    let is_short = words.len() <= MOST_CODE_WORDS && short.chars().count() <= LONGEST_CODE;
    let has_operator = words.iter().any(|word| matches!(*word, "|" | "&&" | "||" | ";"));
    // `$1` is no price here.
    let is_parameter =
        |word: &str| word.strip_prefix('$').is_some_and(|rest| rest.starts_with(char::is_numeric) && rest.len() == 1);
    let kept = |word: &&str| if is_parameter(word) { exactly(word, language) } else { (*word).to_owned() };
    (is_short && symbols <= MOST_CODE_SYMBOLS && !has_operator && short.contains(char::is_alphanumeric))
        .then(|| words.iter().map(kept).collect::<Vec<_>>().join(" "))
}

/// `x > 0 && !done`: names and numbers, with an operator between each two. A shell's commands have arguments there.
fn is_condition(words: &[&str]) -> bool {
    let is_operator = |word: &&str| "== === != !== < <= > >= && ||".split(' ').any(|operator| operator == *word);
    let is_operand =
        |word: &&str| word.trim_start_matches(['!', '-']).chars().all(|it| it.is_alphanumeric() || "_.".contains(it));
    words.len() > 2 && words.iter().step_by(2).all(is_operand) && words[1..].iter().step_by(2).all(is_operator)
}

/// Written so that each of its symbols is said by name.
pub(crate) fn exactly(code: &str, language: Language) -> String {
    if code.contains('`') || code.is_empty() { verbatim(code, language) } else { format!("`{code}`") }
}

/// A picture or an arrow that says something, as ❌ does.
pub(super) fn is_mark(letter: char) -> bool {
    !letter.is_ascii() && sayso_words::has_meaning(letter)
}

pub(super) fn readable(letter: char) -> Option<char> {
    if is_mark(letter) { Some(letter) } else { audible(letter) }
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

pub(crate) fn is_url(word: &str) -> bool {
    let host = word.split_once('/').map(|(host, _)| host).unwrap_or_default();
    word.contains("://") || word.starts_with("www.") || word.starts_with("git@") || is_domain(host)
}

fn is_domain(name: &str) -> bool {
    [".com", ".org", ".io", ".dev", ".net", ".ai"].iter().any(|domain| name.ends_with(domain))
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

/// "and/or", "1/2", "TCP/IP", "3.10/3.11/3.12" and "read/write/execute" are not paths.
pub(super) fn is_path(word: &str) -> bool {
    let Some((first, rest)) = word.split_once(['/', '\\']) else { return false };
    let is_rooted = matches!(first, "." | ".." | "~") || first.ends_with(':') || first.is_empty() && rest.contains('/');
    let is_folder =
        SOURCE_FOLDERS.contains(&first) || first.starts_with('.') && !rest.starts_with('.') || word.ends_with('/');
    let is_file = has_extension(file_name(word)) && !has_extension(first);
    let may_begin_list = first.contains('.') || first.starts_with(|letter: char| letter.is_ascii_digit());
    let is_deep = word.matches('/').count() > 1 && word.contains(['_', '.']) && !may_begin_list;
    is_rooted || is_folder || is_file || is_deep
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

/// `main.rs:42:7`, `main.rs:40-52` and `main.rs#L42`.
pub(super) fn split_line_number(word: &str) -> (&str, Option<&str>) {
    let found = word.rsplit_once("#L").or_else(|| word.split_once(':')).and_then(|(file, place)| {
        let line = place.split(|letter: char| !letter.is_ascii_digit() && letter != '-').next()?.trim_end_matches('-');
        (has_extension(file) && !is_domain(file) && line.starts_with(char::is_numeric)).then_some((file, Some(line)))
    });
    found.unwrap_or((word, None))
}
