//! The one filter for all text that leaves the machine or goes to another vendor.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use crate::pattern::pattern;

pub(crate) const MARK: &str = "[redacted]";

/// Replaces each secret value in `text` with `[redacted]`, and keeps the name that it was given.
pub fn redact(text: &str) -> String {
    FILTERS.iter().fold(text.to_owned(), |text, filter| filter.apply(text))
}

/// The last word of a name that holds a secret, as in `GITHUB_TOKEN`, `apiKey` or `db.password`.
const SECRET_NAME: &str = "(?i:token|secret|passw(?:or)?d|passphrase|credentials?|(?:api|access|secret|private|signing|\
    encryption|license|master|auth|account|client|session)[-_ ]?key|secret_key_base|[_.](?:pass|pwd)|비밀번호|암호|토큰)\
    |[A-Z]_KEY";
const VALUE: &str = r#""(?:[^"\\\n]|\\.)+"|'[^'\n]+'|\\"[^"\n]+\\"|["'][^\s"',;)][^\n"']*|[^\s"'`&;,]+"#;
const KEY_SHAPES: &str = "sk-[A-Za-z0-9_-]*[A-Za-z0-9]{16}[A-Za-z0-9_-]*|sk-(?:ant|proj|or)-[A-Za-z0-9_-]{12,}\
    |[sr]k_(?:live|test)_[A-Za-z0-9]{10,}|gh[pousr]_[A-Za-z0-9]{20,}|github_pat_[A-Za-z0-9_]{20,}\
    |glpat-[A-Za-z0-9_-]{16,}|x(?:ox[abeprs]|app)-[A-Za-z0-9-]{10,}|(?:AKIA|ASIA)[A-Z0-9]{16}\
    |AIza[A-Za-z0-9_-]{30,}|ya29\\.[A-Za-z0-9_-]{20,}|(?:hf|npm|gsk|whsec|tk|dop_v1)_[A-Za-z0-9]{24,}\
    |tvly-[A-Za-z0-9_-]{20,}|(?:pypi|xai)-[A-Za-z0-9_-]{40,}|SG\\.[A-Za-z0-9_-]{16,}\\.[A-Za-z0-9_-]{16,}\
    |eyJ[A-Za-z0-9_-]{6,}\\.[A-Za-z0-9_-]{2,}\\.[A-Za-z0-9_-]*\
    |[MNO][A-Za-z0-9_-]{22,27}\\.[A-Za-z0-9_-]{6}\\.[A-Za-z0-9_-]{27,}";

static FILTERS: LazyLock<Vec<Filter>> = LazyLock::new(|| {
    let any: fn(&str) -> bool = |_| true;
    let private = "[A-Z ]*PRIVATE KEY[A-Z ]*-----";
    [
        // Text is often cut short, so a block may have no end.
        (format!(r"(-----BEGIN {private}(?s:.*?)-----END {private})"), any),
        (format!(r"(-----BEGIN {private}(?:(?:\s|\\n)+[A-Za-z0-9+/=]{{16,}})*)"), any),
        (format!(r"\b({KEY_SHAPES})"), any),
        (r"://[^\s/:@]*:([^\s/]+)@".into(), is_literal),
        (r"://([A-Za-z0-9_-]{20,})@".into(), any),
        (r"(?:/api/webhooks/\d+/|hooks\.slack\.com/services/|/bot\d+:)([A-Za-z0-9_/-]{16,})".into(), any),
        (r#"(?i)[?&](?:key|sig|[a-z-]*signature|auth)=([^\s"'`&)]+)"#.into(), is_literal),
        (r#"(?i)authorization["']?[:=] *["']?(?:bearer|basic|bot|token|digest) +([^\s"'`]+)"#.into(), is_literal),
        (r#"(?i)(?:authorization["']?[:=] *["']?|\bbearer +)([A-Za-z0-9._~+/=-]+)"#.into(), is_not_prose),
        (r#"(?i)\bcookie: *([^\s="']+=[^\n"']+)"#.into(), any),
        (r#"\bcurl\b[^\n|;]*? (?:-u|--user)[ =]?["']?[^\s:]+:([^\s"']+)"#.into(), is_literal),
        (format!(r"(?:\b(?:mysql\w*|mariadb)\b[^\n|;]*? -p|\b(?:sshpass|login\b[^\n|;]*?) -p +)({VALUE})"), is_literal),
        (format!(r"(?:{SECRET_NAME})=({VALUE})"), is_literal),
        (format!(r"\b(?i:key|pass)=({VALUE})"), |value| {
            is_literal(value) && value != "lambda" && !value.ends_with(')')
        }),
        (format!(r"--[a-z-]*(?:{SECRET_NAME}) +({VALUE})"), is_flag_value),
        (format!(r"(?m)(?:{SECRET_NAME})(?::| =) +([A-Za-z][\w-]*)[ \t\r]*$"), is_lone_value),
        (r"(?i)passw(?:or)?d: +([a-z][\w-]*)[.,;)](?:\s|$)".into(), is_lone_value),
        (format!(r#"(?:{SECRET_NAME})(?:\\?["']|\*\*|`)? *(?::=|=>|[:=])(?:\*\*)?[ \t]*`?({VALUE})"#), is_not_prose),
        (format!(r"(?:{SECRET_NAME})(?: is|[는은]) +`?({VALUE})"), is_random),
    ]
    .into_iter()
    .map(|(source, is_secret)| Filter { pattern: pattern(&source), is_secret })
    .collect()
});

/// The pattern's only group is a value, which goes if `is_secret` agrees.
struct Filter {
    pattern: Regex,
    is_secret: fn(&str) -> bool,
}

impl Filter {
    fn apply(&self, text: String) -> String {
        let replace = |found: &Captures| {
            let (whole, value) = (found.get(0), found.get(1));
            let Some((whole, value)) = whole.zip(value).filter(|(_, value)| (self.is_secret)(value.as_str())) else {
                return found[0].to_owned();
            };
            [&text[whole.start()..value.start()], MARK, &text[value.end()..whole.end()]].concat()
        };
        self.pattern.replace_all(&text, replace).into_owned()
    }
}

/// Not a variable or a placeholder that stands for the secret.
fn is_literal(value: &str) -> bool {
    let value = value.trim_matches(['"', '\'', '\\']);
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        name.starts_with(['{', '(']) || name.chars().all(|letter| letter.is_ascii_uppercase() || letter == '_')
    });
    let is_placeholder = value.starts_with('<') && value.ends_with('>') || value.starts_with("{{");
    !(is_variable || is_placeholder || value.starts_with(MARK) || value.starts_with(['=', ':']))
        && value.chars().any(char::is_alphanumeric)
}

/// Tells `--token abc` from "the --token flag".
fn is_flag_value(value: &str) -> bool {
    const PROSE: [&str; 14] =
        ["flag", "option", "argument", "is", "was", "and", "or", "to", "for", "with", "in", "if", "when", "instead"];
    is_literal(value) && !value.starts_with('-') && !PROSE.contains(&value.trim_end_matches('.')) && value.is_ascii()
}

/// Tells the line `password: swordfish` from a field's type.
fn is_lone_value(value: &str) -> bool {
    !["string", "str", "none", "null", "nil", "true", "false", "required", "token"].contains(&&*value.to_lowercase())
}

/// Tells `token: abc123` from "the token: it expired" and from `let token = lexer.next();`.
fn is_not_prose(value: &str) -> bool {
    let word = value.trim_end_matches(['.', ')', ':', '?', '!']);
    let is_code = word.contains("::") || word.contains(['(', '<', '[']) && word.starts_with(char::is_alphabetic);
    let is_words = word.chars().all(|letter| letter.is_alphabetic() || "._-/".contains(letter));
    let is_long = word.len() >= 20 && word.chars().all(|letter| letter.is_ascii_alphabetic());
    is_literal(value) && (value.starts_with(['"', '\'', '\\']) || is_long || !is_code && !is_words)
}

/// Tells "the password is hunter2" from "the token is 32 bytes".
fn is_random(value: &str) -> bool {
    is_not_prose(value)
        && value.len() >= 6
        && value.starts_with(|first: char| !first.is_ascii_digit() || value.len() >= 12)
        && value.contains(|letter: char| letter.is_ascii_digit())
}
