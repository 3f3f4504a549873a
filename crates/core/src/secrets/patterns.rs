//! Secrets that a name, a header, a URL or their own shape gives away.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use regex_lite::Regex;

use super::place;
use super::values::{is_commit, is_flag_value, is_literal, is_lone_value, is_not_prose, is_random};
use super::words::is_term;
use crate::pattern::pattern;

/// The last word of a name that holds a secret, as in `GITHUB_TOKEN`, `apiKey` or `db.password`.
const NAME: &str = "(?i:token|secret|passw(?:or)?d|passphrase|credentials?|(?:api|access|secret|private|signing|\
    encryption|license|master|auth|account|client|session)[-_ ]?key|secret_key_base|[_.](?:pass|pwd)|sshpass\
    |비밀번호|암호|토큰|API 키)|[A-Z]_(?:KEY|AUTH)";
/// Every [`NAME`], and every flag for a password, holds one of these. "The tests pass" holds none.
const NAMED: &[&str] = &[
    "token",
    "secret",
    "passw",
    "passp",
    "_pass",
    ".pass",
    "-pass",
    "epass",
    "hpass",
    "pwd",
    "key",
    "credential",
    "_auth",
    "비밀번호",
    "암호",
    "토큰",
    "키",
];
const VALUE: &str = r#""(?:[^"\\\n]|\\.)+"|'[^'\n]+'|\\"[^"\n]+\\"|["'][^\s"',;)][^\n"']*|[^\s"'`&;,]+"#;
const KEY_SHAPES: &str = "sk-[A-Za-z0-9_-]*[A-Za-z0-9]{16}[A-Za-z0-9_-]*|sk-(?:ant|proj|or)-[A-Za-z0-9_-]{12,}\
    |[sr]k_(?:live|test)_[A-Za-z0-9]{10,}|gh[pousr]_[A-Za-z0-9]{20,}|github_pat_[A-Za-z0-9_]{20,}\
    |glpat-[A-Za-z0-9_-]{16,}|x(?:ox[abeprs]|app)-[A-Za-z0-9-]{10,}|(?:AKIA|ASIA)[A-Z0-9]{16}\
    |AIza[A-Za-z0-9_-]{30,}|ya29\\.[A-Za-z0-9_-]{20,}|(?:hf|npm|gsk|whsec|tk|dop_v1)_[A-Za-z0-9]{24,}\
    |tvly-[A-Za-z0-9_-]{20,}|(?:pypi|xai)-[A-Za-z0-9_-]{40,}|SG\\.[A-Za-z0-9_-]{16,}\\.[A-Za-z0-9_-]{16,}\
    |(?:shp(?:at|ss|ca)|sbp|lin_api|ntn|dckr_pat|hvs|GOCSPX|rubygems|sntry[su])[_.-][A-Za-z0-9_-]{24,}\
    |AGE-SECRET-KEY-1[A-Z0-9]{20,}|(?:dapi|SK)[a-f0-9]{32}|key-[a-z0-9]{32}|[0-9]{8,10}:AA[A-Za-z0-9_-]{30,}\
    |eyJ[A-Za-z0-9_-]{6,}\\.[A-Za-z0-9_-]{2,}\\.[A-Za-z0-9_-]*\
    |[MNO][A-Za-z0-9_-]{22,27}\\.[A-Za-z0-9_-]{6}\\.[A-Za-z0-9_-]{27,}";

const SHORTEST_KEY: usize = 18;

/// The pattern's only group is a value, which goes if `is_secret` agrees.
struct Filter {
    /// Patterns are slow, so each is tried only on lines that hold one of these, in any letter case.
    hints: &'static [&'static str],
    source: String,
    pattern: OnceLock<Regex>,
    is_secret: fn(&str) -> bool,
}

/// The more exact come first.
static FILTERS: LazyLock<Vec<Filter>> = LazyLock::new(|| {
    type Row = (&'static [&'static str], String, fn(&str) -> bool);
    let rows: Vec<Row> = vec![
        (&["://"], r#"://[^\s/:@]*:([^\s/"'`]*/[^\s"'`,@]*)@[A-Za-z0-9\[]"#.into(), is_password_with_slash),
        (&["://"], r"://[^\s/:@]*:([^\s/]+)@".into(), is_literal),
        (&["://"], r"://([A-Za-z0-9_-]{20,})@".into(), |_| true),
        (&["@tcp", "@unix"], r#"\w:([^\s"'`]+)@(?:tcp6?|unix)\("#.into(), is_literal),
        (&["@"], r#"(?:^|[\s"'`=(])[\w.-]+:([^\s"'`/]+)@[a-z][\w.-]*(?::\d{2,5}\b|/)"#.into(), is_literal),
        (
            &["hooks", "/bot"],
            r"(?:/api/webhooks/\d+/|hooks\.slack\.com/services/|/bot\d+:)([A-Za-z0-9_/-]{16,})".into(),
            |_| true,
        ),
        (&["key=", "sig", "auth="], r#"(?i)[?&](?:key|sig|[a-z-]*signature|auth)=([^\s"'`&)]+)"#.into(), is_literal),
        (
            &["authorization"],
            r#"(?i)authorization["']?[:=] *["']?(?:bearer|basic|bot|token|digest) +([^\s"'`]+)"#.into(),
            is_literal,
        ),
        (
            &["authorization", "bearer"],
            r#"(?i)(?:authorization["']?[:=] *["']?|\bbearer +)([A-Za-z0-9._~+/=-]+)"#.into(),
            is_not_prose,
        ),
        (&["cookie:"], r#"(?i)\bcookie: *([^\s="']+=[^\n"']+)"#.into(), |_| true),
        (&["password", "identified"], r"(?:PASSWORD|(?i:with password|identified by)) +('[^'\n]+')".into(), is_literal),
        (&["pass:"], r#"\bpass:([^\s"'`]+)"#.into(), is_literal),
        (&["</"], r"(?i)<(?:password|passphrase|secret|token|api[-_]?key)>([^<\s]+)</".into(), is_literal),
        (NAMED, format!(r"(?:{NAME})=({VALUE})"), is_literal),
        (&["key=", "pass=", "pwd="], format!(r"\b(?i:key|pass|pwd)=({VALUE})"), |value| {
            is_literal(value) && value != "lambda" && !value.ends_with(')') && !value.starts_with('/')
        }),
        (NAMED, format!(r"(?:TOKEN|SECRET|PASSWORD|_KEY)_[A-Z0-9_]+=({VALUE})"), is_password_like),
        (
            NAMED,
            format!(
                r"(?:--[a-z-]*(?:{NAME}|[-e]pass|secret-(?:string|value))|\B-(?:password|token|storepass|keypass)|--p(?:ass|wd)) +({VALUE})"
            ),
            is_flag_value,
        ),
        (NAMED, format!(r"(?:{NAME})(?::| =) +([A-Za-z][\w-]*)\s*$"), is_lone_value),
        (&["passw"], r"(?i)passw(?:or)?d: +([a-z][\w-]*)[.,;)](?:\s|$)".into(), is_lone_value),
        (NAMED, format!(r#"(?:{NAME})(?:\\?["']|\*\*|`)? *(?::=|=>|[:=])(?:\*\*)?[ \t]*`?({VALUE})"#), is_not_prose),
        (
            NAMED,
            format!(
                r"(?:{NAME})`?(?: (?:for|of)(?: \S+){{1,3}})?(?: is| was|[는은])(?: now| set to)?:? +[`*]*({VALUE})"
            ),
            is_random,
        ),
        (NAMED, format!(r"(?:{NAME})`?(?: to|[를을])? +[`*]*({VALUE})"), is_password_like),
        (
            &["passw", "비밀번호"],
            r#"(?i:password (?:is|to)|비밀번호는) [`"]([^\s`"./~][^\s`"]*)[`"]"#.into(),
            is_lone_value,
        ),
    ];
    let filter = |(hints, source, is_secret)| Filter { hints, source, pattern: OnceLock::new(), is_secret };
    rows.into_iter().map(filter).collect()
});

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let mut found = private_keys(text);
    let mut label = "";
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let start = place(text, line).start;
        found.extend(in_line(line).into_iter().map(|secret| start + secret.start..start + secret.end));
        if !line.trim_start().starts_with("```") {
            found.extend(value_below(label, line).map(|value| place(text, value)));
            label = line;
        }
    }
    found
}

pub fn is_secret_name(name: &str) -> bool {
    static ENDING: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("(?:{NAME}|requirepass|masterauth)$")));
    ENDING.is_match(name)
}

fn in_line(line: &str) -> Vec<Range<usize>> {
    static SHAPES: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"\b(?:{KEY_SHAPES})")));
    let is_plain_word = |word: &[u8]| {
        word.len() < SHORTEST_KEY
            && word.iter().all(|it| it.is_ascii_alphabetic() || matches!(it, b'.' | b',' | 0x80..))
    };
    if line.as_bytes().split(|byte| *byte == b' ').all(is_plain_word) {
        return Vec::new();
    }
    let words = line.split(|letter: char| !letter.is_ascii_graphic()).filter(|word| word.len() >= SHORTEST_KEY);
    let keys = words.flat_map(|word| SHAPES.find_iter(word));
    let mut found: Vec<_> = keys.map(|key| place(line, key.as_str())).collect();
    let lower = line.to_ascii_lowercase();
    let has_any = |hints: &[&str]| hints.iter().any(|hint| lower.contains(hint));
    let is_named = has_any(NAMED);
    for filter in FILTERS.iter().filter(|filter| if filter.hints == NAMED { is_named } else { has_any(filter.hints) }) {
        let values = filter.pattern.get_or_init(|| pattern(&filter.source)).captures_iter(line);
        let values = values.filter_map(|all| all.get(1)).filter(|value| (filter.is_secret)(value.as_str()));
        // A looser pattern would take the host after a URL's password along.
        let is_new = |value: &Range<usize>| found.binary_search_by_key(&value.start, |it| it.start).is_err();
        let new: Vec<_> = values.map(|value| value.range()).filter(is_new).collect();
        found.extend(new);
        found.sort_by_key(|secret| secret.start);
    }
    found
}

/// Text is often cut short, so a block may have no end.
fn private_keys(text: &str) -> Vec<Range<usize>> {
    static BLOCK: LazyLock<Regex> = LazyLock::new(|| {
        let private = "[A-Z ]*PRIVATE KEY[A-Z ]*-----";
        let unended = r"(?:(?:\s|\\n)+[A-Za-z0-9+/=]{16,})*(?:\s+[A-Za-z0-9+/]+=+)?";
        pattern(&format!(r"-----BEGIN {private}(?:(?s:.*?)-----END {private}|{unended})"))
    });
    if text.contains("PRIVATE KEY") { BLOCK.find_iter(text).map(|block| block.range()).collect() } else { Vec::new() }
}

/// A word on a line of its own, below "The password is:".
fn value_below<'a>(label: &str, line: &'a str) -> Option<&'a str> {
    let name = label.trim_end_matches(['*', ' ', '\r']).strip_suffix(':')?.trim_end_matches(" is");
    let value = line.trim().trim_start_matches(['-', '>', ' ']).trim_matches(['`', '*']);
    let is_value = !value.contains(char::is_whitespace) && !value.ends_with(':') && is_random(value);
    (is_value && is_secret_name(name.trim_end_matches(['*', '`']))).then_some(value)
}

/// Tells `u:a/b@host` from `host:3000/@kim` and `host:$PORT/@kim`.
fn is_password_with_slash(value: &str) -> bool {
    let port = value.split('/').next().unwrap_or_default();
    is_literal(value) && is_literal(port) && !port.starts_with('{') && port.parse::<u16>().is_err() && port != "port"
}

/// For a value that only stands near a telling name, and so must not look like a path, a version or an identifier.
fn is_password_like(value: &str) -> bool {
    let word = value.trim_end_matches('.');
    let is_cited = word.strip_prefix('(').is_some_and(|it| is_commit(it.trim_end_matches(')')));
    is_random(value) && !is_cited && !word.contains(['/', '.', '_']) && !is_term(word)
}
