//! Tells a secret value from the prose, code and placeholders that can stand in its place.

use std::ops::Range;

use super::{MARK, place};
use crate::language::Language;
use crate::speakable::Wording;

/// The ids of API objects and tool calls are shorter than this, and keys seldom are.
const SHORTEST_NAMELESS: usize = 32;
const SHORTEST_RANDOM: usize = 16;

/// Keys with no name and of no known shape.
pub(super) fn find_random(text: &str) -> impl Iterator<Item = Range<usize>> {
    // A link, a checksum and a public key look the same.
    let is_public = |word: &str| {
        word.starts_with("AAAA")
            || ["://", "sha1-", "sha256", "sha384", "sha512", "h1:", ";base64,"].iter().any(|it| word.contains(it))
    };
    let words = text.split(|letter: char| !letter.is_ascii_graphic());
    let runs = words
        .filter(move |word| word.len() >= SHORTEST_NAMELESS && !is_public(word))
        .flat_map(|word| word.split(|letter: char| !letter.is_ascii_alphanumeric() && !"+/_-".contains(letter)));
    let is_key = |run: &&str| {
        let body = run.split_once('_').filter(|(kind, _)| kind.chars().all(|it| it.is_ascii_lowercase()));
        let body = body.map_or(*run, |(_, body)| body);
        body.len() >= SHORTEST_NAMELESS && looks_random(body)
    };
    runs.filter(is_key).map(|run| place(text, run))
}

/// Too short to be sure of, but of no use to a listener either.
pub(crate) fn is_random_word(word: &str) -> bool {
    word.len() >= SHORTEST_RANDOM && word.is_ascii() && !word.contains(['/', '.', ' ']) && looks_random(word)
}

/// Capitals, small letters and digits follow each other as they do in no name or path.
fn looks_random(word: &str) -> bool {
    let kind = |byte: &u8| [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit].map(|is| is(byte));
    let bytes = word.as_bytes();
    let runs = || bytes.chunk_by(|a, b| kind(a) == kind(b));
    let is_syllable = |run: &&[u8]| run.len() >= 3 && run.iter().any(|byte| b"aeiou".contains(byte));
    let in_words: usize = runs().filter(is_syllable).map(<[u8]>::len).sum();
    let is_change = |pair: &&[u8]| pair.iter().all(u8::is_ascii_alphanumeric) && kind(&pair[0]) != kind(&pair[1]);
    let changes = bytes.windows(2).filter(is_change).count();
    let has_some = |is: fn(&u8) -> bool| bytes.iter().filter(|byte| is(byte)).count() * 8 >= bytes.len();
    has_some(u8::is_ascii_uppercase)
        && has_some(u8::is_ascii_lowercase)
        && changes * 3 >= bytes.len()
        && in_words * 5 < bytes.len() * 2
}

/// Not a variable or a placeholder that stands for the secret.
pub(super) fn is_literal(value: &str) -> bool {
    let value = value.trim_matches(['"', '\'', '\\']);
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        name.starts_with(['{', '(']) || name.chars().all(|letter| letter.is_ascii_uppercase() || letter == '_')
    });
    let is_placeholder = value.starts_with('<') && value.ends_with('>') || value.starts_with("{{");
    // It would run, and so must be seen by whoever allows it.
    let is_variable = is_variable || value.contains("$(");
    let is_gone = value.starts_with(MARK) || Language::ALL.iter().any(|&it| value.starts_with(Wording::of(it).secret));
    !(is_variable || is_placeholder || is_gone || matches!(value, "true" | "false") || value.starts_with(['=', ':']))
        && value.chars().any(char::is_alphanumeric)
}

/// Tells `--token abc` from "the --token flag".
pub(super) fn is_flag_value(value: &str) -> bool {
    const PROSE: [&str; 14] =
        ["flag", "option", "argument", "is", "was", "and", "or", "to", "for", "with", "in", "if", "when", "instead"];
    is_literal(value) && !value.starts_with('-') && !PROSE.contains(&value.trim_end_matches('.')) && value.is_ascii()
}

/// Tells the line `password: swordfish` from a field's type.
pub(super) fn is_lone_value(value: &str) -> bool {
    is_literal(value)
        && !["string", "str", "none", "null", "nil", "undefined", "true", "false", "required", "token"]
            .contains(&&*value.to_lowercase())
}

/// Tells `token: abc123` from "the token: it expired" and from `let token = lexer.next();`.
pub(super) fn is_not_prose(value: &str) -> bool {
    let word = value.trim_end_matches(['.', ')', ':', '?', '!']);
    let is_code = word.contains("::") || word.contains(['(', '<', '[']) && word.starts_with(char::is_alphabetic);
    let is_words = word.chars().all(|letter| letter.is_alphabetic() || "._-/".contains(letter));
    let is_long = word.len() >= 20 && word.chars().all(|letter| letter.is_ascii_alphabetic());
    is_literal(value) && (value.starts_with(['"', '\'', '\\']) || is_long || !is_code && !is_words)
}

/// For what its name shows to be a secret, which may well look like code.
pub(super) fn is_no_plain_word(value: &str) -> bool {
    let has_digit = value.contains(|letter: char| letter.is_ascii_digit());
    is_not_prose(value) || is_literal(value) && (has_digit || is_unlike_a_word(value))
}

/// Tells "the password is hunter2" from "the token is 32 bytes".
pub(super) fn is_random(value: &str) -> bool {
    is_not_prose(value)
        && value.len() >= 6
        && value.starts_with(|first: char| !first.is_ascii_digit() || value.len() >= 12)
        && value.contains(|letter: char| letter.is_ascii_digit())
}

/// How often a letter and a digit stand side by side.
pub(super) fn changes(word: &str) -> usize {
    let is_change = |pair: &&[u8]| {
        pair.iter().all(u8::is_ascii_alphanumeric) && pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
    };
    word.as_bytes().windows(2).filter(is_change).count()
}

/// `Tr0ub4dor` or `pa$$word`, and not `backup2024` or `getUserById2FromCache3`.
pub(super) fn is_unlike_a_word(word: &str) -> bool {
    let has_sign = word.trim_start_matches(['#', '@', '$']).contains(['!', '#', '$', '%', '^', '&', '@']);
    let is_scrambled = changes(word) >= 3 && changes(word) * 6 >= word.len();
    let has_letters = word.bytes().filter(u8::is_ascii_alphabetic).count() >= 3;
    // `react@18` and `owner/repo#12`.
    let is_numbered = word.trim_end_matches(|it: char| it.is_ascii_digit()).ends_with(['#', '@'])
        && !word.contains(char::is_uppercase);
    word.len() >= 6 && has_letters && (has_sign && !is_numbered || is_scrambled || is_random_word(word))
}

/// Hexadecimal digits, or a UUID.
pub(super) fn is_hash(text: &str) -> bool {
    text.len() >= 7 && changes(text) > 0 && text.bytes().all(|it| it.is_ascii_hexdigit() || it == b'-')
}

pub(super) fn is_commit(text: &str) -> bool {
    is_hash(text) && matches!(text.len(), 7..=12 | 40)
}
