//! Secrets that stand anywhere in a sentence or a table that names one.
//!
//! The more plainly a word is given as the value, the less it has to look like a secret. No pattern is used, so that
//! a spoken sentence never waits for one to be compiled.

use std::ops::Range;

use super::place;
use super::values::{changes, is_commit, is_hash, is_literal, is_unlike_a_word};
use super::words::{self, Word, is_prose, is_term};
use crate::word_list::listed_in_any_case;

const PASSWORDS: &str = "password passwd passphrase passcode 비밀번호 비번 패스워드 암호";
const SECRETS: &str = "secret credential 시크릿 증명 인증정보 비밀값";
const KEYS: &str = "key token login 키 토큰";
/// Every name holds one of these.
const HINTS: &str =
    "pass pwd pin secret credential creds key token login 비밀 비번 패스워드 암호 시크릿 증명 정보 키 토큰";
/// These make a key or a token a secret.
const PURPOSES: &str = "api auth access secret private signing encryption license master bearer refresh session bot \
    admin deploy webhook client jwt 인증 액세스 비밀 접근";
const PARTICLES: [&str; 13] = ["값은", "값을", "으로", "로는", "는", "은", "가", "이", "를", "을", "도", "로", "값"];
const COPULAS: &str = "is are was were be becomes became remains reads equals it's";
const FILLERS: &str = "now still just simply currently actually literally probably";
const CHANGES: &str = "set sets reset change changed changes update updated rotate rotated switched defaults replaced";
const CONJUNCTIONS: &str = "and but so because when if while since once unless until although";
/// After one of these a name stands for the secret itself, as it does not in "password field".
const AFTER_NAME: &str = "for of in on at from to with that which you i we it they has have had will should would \
    must value used stored found here there use";
const DIGESTS: &str = "commit commits sha sha1 sha256 sha-256 md5 hash checksum digest fingerprint revision id \
    migration request 커밋 해시 체크섬";
/// Longer sentences are data, whose names say nothing of what stands far behind them.
const REACH: usize = 40;

/// How surely a name stands for a secret.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Name {
    /// Maps and parsers have keys and tokens too.
    Key,
    Secret,
    /// A person chooses its value, which may be any word.
    Password,
}

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut columns) = (Vec::new(), Vec::new());
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let is_rule = |line: &&str| line.contains('|') && line.contains('-') && !line.contains(char::is_alphanumeric);
        if lines.peek().is_some_and(is_rule) {
            columns = line.split('|').map(heading).collect();
        } else if line.contains('|') {
            for (cell, name) in line.split('|').zip(&columns) {
                if let ([word], Some(name)) = (&words::split(cell)[..], name) {
                    found.extend(is_secret(word, *name, true, true).then_some(word.text));
                }
            }
            in_line(line, !columns.is_empty() || line.trim_start().starts_with('|'), &mut found);
        } else {
            columns.clear();
            in_line(line, false, &mut found);
        }
    }
    found.into_iter().map(|secret| place(text, secret)).collect()
}

fn heading(cell: &str) -> Option<Name> {
    let words = words::split(cell);
    // The column "Key" or "Secret" holds names as a rule.
    name_at(&words, words.len().checked_sub(1)?).map(|name| if name == Name::Password { name } else { Name::Key })
}

fn in_line<'a>(line: &'a str, is_row: bool, found: &mut Vec<&'a str>) {
    let lower = line.to_ascii_lowercase();
    if !HINTS.split(' ').any(|hint| lower.contains(hint)) {
        return;
    }
    let words = words::split(line);
    for quoted in words.iter().filter(|word| word.is_quoted && word.text.contains(' ')) {
        in_line(quoted.text, false, found);
    }
    let is_last = |word: &Word| matches!(word.mark, Some('.' | '?' | '!' | ';')) || word.mark == Some('|') && !is_row;
    for sentence in words.split_inclusive(is_last) {
        for at in 0..sentence.len() {
            if let Some(name) = name_at(sentence, at) {
                let near = &sentence[at.saturating_sub(REACH)..sentence.len().min(at + REACH)];
                after_name(near, at.min(REACH), name, found);
                found.extend(before_name(near, at.min(REACH), name));
            }
        }
    }
}

fn without_particle(word: &str) -> &str {
    PARTICLES.iter().find_map(|particle| word.strip_suffix(particle)).unwrap_or(word)
}

fn name_at(words: &[Word], at: usize) -> Option<Name> {
    let written = without_particle(words[at].text.trim_end_matches(':').trim_end_matches("'s"));
    let lower = written.to_ascii_lowercase();
    let word = lower.strip_suffix('s').filter(|_| !lower.ends_with("ss")).unwrap_or(&lower);
    let stem = |list: &str| list.split(' ').find_map(|name| word.strip_suffix(name));
    let before = at.checked_sub(1).map_or("", |before| words[before].text);
    let is_variable = written.contains('_') && !written.contains(char::is_lowercase);
    if word.contains(['/', '=']) || word.starts_with('-') || word.matches(' ').count() > 2 {
        None
    } else if stem(PASSWORDS).or(stem("_pass _pwd")).is_some()
        || written == "PIN"
        || stem("secret").is_some() && (is_variable || listed_in_any_case(PURPOSES, before))
    {
        Some(Name::Password)
    } else if stem(SECRETS).is_some()
        || word == "cred"
        || word == "정보" && listed_in_any_case("인증 로그인 접속 계정", before)
    {
        Some(Name::Secret)
    } else {
        let purpose = stem(KEYS)?.trim_end_matches(['_', '-', ' ']);
        let is_secret = is_variable || listed_in_any_case(PURPOSES, if purpose.is_empty() { before } else { purpose });
        Some(if is_secret { Name::Secret } else { Name::Key })
    }
}

fn after_name<'a>(words: &[Word<'a>], named: usize, name: Name, found: &mut Vec<&'a str>) {
    let (label, Some(next)) = (words[named], words.get(named + 1)) else { return };
    let is_change = |word: &Word| {
        word.is(CHANGES)
            || ["바꾸", "바꿨", "바꿔", "바뀌", "변경", "설정", "교체"].iter().any(|it| word.text.contains(it))
    };
    let has_change = words.iter().any(is_change);
    let has_particle = without_particle(label.text) != label.text || without_particle(next.text).is_empty();
    let is_label = matches!(label.mark, Some(':' | '|' | '—' | '–')) || label.text.ends_with(':');
    // Whether the sentence is still about the secret itself.
    let mut is_subject = label.mark.is_some()
        || is_label
        || has_particle
        || next.is_quoted
        || [COPULAS, AFTER_NAME, FILLERS, CHANGES].iter().any(|list| next.is(list));
    let is_its_digest = words[named.saturating_sub(5)..named].windows(2).any(|it| it[0].is(DIGESTS) && it[1].is("of"));
    let (mut is_announced, mut is_digest, mut was_value) = (is_label, false, false);
    for at in named + 1..words.len() {
        let (before, word, after) = (words[at - 1], words[at], words.get(at + 1));
        let ending = after.map(|it| it.text).filter(|it| word.mark.is_none() && !it.is_ascii()).unwrap_or_default();
        let is_predicate = ["입니", "이에", "예요", "에요", "이고", "이며", "이다", "이야", "였", "이었", "인데"]
            .iter()
            .any(|it| ending.starts_with(it))
            || listed_in_any_case("야 다 고", ending)
            || has_change && listed_in_any_case("로 으로 에서", ending)
            || has_particle && after.is_none() && !before.text.is_ascii();
        let is_beside = at == named + 1
            && !has_particle
            && match label.mark {
                None => word.is_quoted,
                Some(_) => name == Name::Password && changes(word.text) > 0 && !is_commit(word.text),
            };
        let is_given = is_subject && (is_announced || is_predicate || is_beside);
        let ends_clause = word.mark.is_some()
            || is_predicate
            || after.is_none_or(|it| it.is("and but so for now on in if") || has_change && it.is("to"));
        // After a colon there may as well be a type or a remark.
        let may_be_word = ends_clause && before.mark != Some(':');
        let is_cited = before.is("in at since by on see") || ending.starts_with("커밋") || ending == "에서";
        let is_public =
            is_hash(word.text) && (is_its_digest || !is_given && (is_digest || is_cited && is_commit(word.text)));
        let is_value = !is_public && is_secret(&word, name, is_given, may_be_word);
        if is_value {
            found.push(word.text);
        } else if is_given && name == Name::Password {
            found.extend(passphrase(&words[at..]));
        }

        if is_given && name > Name::Key && after.is_some_and(|it| it.text == "/") {
            found.extend(words.get(at + 2).map(|it| it.text).filter(|it| is_literal(it) && !is_prose(it)));
        }

        let leads_on = word.is(FILLERS) || word.is(CHANGES) || word.is(COPULAS);
        if word.is(CONJUNCTIONS) && !was_value || is_announced && !is_value && !leads_on && before.mark != Some('|') {
            is_subject = false;
        }
        is_subject |= has_change && word.is("it") && after.is_some_and(|it| it.is("to from"));
        is_announced = word.is(COPULAS)
            || is_announced && word.is(FILLERS)
            || has_change && word.is("to from")
            || word.is("use try enter type with") && !is_prose(before.text) && after.is_some_and(|it| it.is_quoted)
            || was_value && word.is("and or /") && after.is_some_and(|it| it.is_quoted || at + 2 == words.len())
            || matches!(word.text, "→" | "->")
            || word.mark == Some(':');
        is_digest = is_digest && word.mark != Some(',') || listed_in_any_case(DIGESTS, without_particle(word.text));
        was_value = is_value;
    }
}

/// "Use X as the password."
fn before_name<'a>(words: &[Word<'a>], named: usize, name: Name) -> Option<&'a str> {
    let link = (named.saturating_sub(4).max(1)..named).rfind(|at| words[*at].is("as is 를 을 가 이"))?;
    let ends_clause = words[named].mark.is_some()
        || !words[named].text.is_ascii()
        || words.get(named + 1).is_none_or(|it| it.is(AFTER_NAME) || it.is(CONJUNCTIONS));
    let value = words[link - 1];
    // "`login` is missing a password" and "`login`이 비밀번호를 읽어요" give none.
    let is_given = words[link].is("as") || words[link].is("를 을") && words[named].text.ends_with('로');
    (ends_clause && !is_commit(value.text) && is_secret(&value, name, is_given, false)).then_some(value.text)
}

/// Several words that make no sentence, up to the end of the clause.
fn passphrase<'a>(words: &[Word<'a>]) -> Vec<&'a str> {
    let clause = words.split_inclusive(|word| word.mark.is_some()).next().unwrap_or_default();
    let is_odd = |word: &Word| {
        word.text.bytes().all(|it| it.is_ascii_lowercase()) && (!is_prose(word.text) || word.text == "correct")
    };
    if clause.len() >= 3 && clause.iter().all(is_odd) { clause.iter().map(|it| it.text).collect() } else { Vec::new() }
}

/// `is_given`: the sentence gives this word as the value. `may_be_word`: and it would make sense with a plain one.
fn is_secret(word: &Word, name: Name, is_given: bool, may_be_word: bool) -> bool {
    let text = word.text;
    if text.len() < 4 || !is_literal(text) || is_term(text) || is_reference(text) {
        return false;
    }
    let is_names = || name_at(&[*word], 0).is_some() && !text.contains(|it: char| it.is_ascii_digit());
    if text.contains(' ') || !text.is_ascii() {
        return word.is_quoted && is_given && name > Name::Key && !text.split(' ').all(is_prose) && !is_names();
    }
    let is_mixed = text.len() >= 6 && changes(text) > 0;
    if is_hash(text) {
        return text.len() >= 16 || is_given && name > Name::Key;
    }
    let is_long = text.len() >= 20 && text.bytes().all(|it| it.is_ascii_lowercase());
    if is_unlike_a_word(text)
        || is_long && is_given
        || is_mixed && is_given && (name > Name::Key || !text.contains('_'))
    {
        return true;
    }
    let is_identifier = text.contains('_') || is_names() && !text.contains(':');
    let is_quoted_value = word.is_quoted && name > Name::Key && (is_given && !is_prose(text) || is_mixed);
    let is_plain_value = is_given && may_be_word && name == Name::Password && !is_prose(text);
    let is_login = is_given && name > Name::Key && text.split(':').filter(|part| part.len() > 2).count() == 2;
    !is_identifier && (is_quoted_value || is_plain_value || is_login)
}

/// A path, a link, an address, a version, a date, a flag or code.
fn is_reference(text: &str) -> bool {
    let is_part = |part: &str| changes(part) < 4 || is_hash(part);
    let is_plain = !text.contains(['!', '#', '$', '%', '^', '&', '+']);
    let has_extension = text.rsplit_once('.').is_some_and(|(_, end)| end.len() <= 5);
    let is_dated = text.bytes().all(|it| it.is_ascii_digit() || b"-:TZ".contains(&it)) && text.contains(['-', ':']);
    text.starts_with(['/', '~', '.', '-', '<', '[', '{', '&'])
        || ["://", "::", "(", "<", "[", "{"].iter().any(|sign| text.contains(sign))
        || text.trim_end_matches('=').contains('=')
        || is_dated
        || text
            .split_once([':', '-'])
            .is_some_and(|(kind, _)| listed_in_any_case("sha1 sha256 sha384 sha512 md5", kind))
        || is_plain && text.contains(['/', '.']) && (has_extension || text.split(['/', '.']).all(is_part))
}
