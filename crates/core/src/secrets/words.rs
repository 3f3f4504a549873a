//! Cuts a line into words and quotations, and knows the words that are no secrets.

use crate::word_list::listed_in_any_case;

/// A quote that is still open after this many bytes was only an apostrophe.
const LONGEST_QUOTE: usize = 400;
const QUOTES: [(&str, &str); 7] =
    [("`", "`"), ("\"", "\""), ("'", "'"), ("**", "**"), ("“", "”"), ("‘", "’"), ("「", "」")];

/// What a sentence or a table says of a password without giving it. Regular endings are left to [`is_prose`].
const PROSE: &str = "a an the this that these those it its my your our their his her mine yours ours theirs one two \
    four six eight ten twelve sixteen some any each all both none no not never nothing something what whatever which \
    when why how who here there in on at of for from to with without by as under over inside outside \
    within behind between out up down off and or but so if because than then too very also now still just already \
    always often again yet else enough more less most much is are was were be been has have can will yes ok okay \
    fine good bad better best worse right wrong correct incorrect valid invalid empty blank weak weaker strong \
    stronger short shorter long longer old older new newer safe safer unsafe secure insecure secret private public \
    plain plaintext cleartext clear simple complex easy hard common unique random fresh stale same different \
    identical similar set unset reset sent kept lost gone known unknown shown hidden given taken chosen written \
    forgotten stolen broken read built made held left found put cut split done due ready live dead fake real \
    present absent current important sufficient optional mandatory necessary unnecessary temporary permanent \
    obsolete default null nil true false string str text varchar char bytes int integer number numeric alphanumeric \
    boolean bool hash lowercase uppercase ascii unicode local global internal external \
    static dynamic automatic manual next last first key part intact open free visible whitespace problem issue cause culprit \
    login field input stdin prompt characters digits letters words match work disk memory n/a todo tbd";
/// Names of algorithms, formats and products, without their digits.
const TERMS: &str = "sha md aes rsa ed ecdsa secp nistp prime curve hs rs es ps hmac pbkdf argon bcrypt scrypt blake \
    chacha xchacha poly pkcs base utf latin oauth auth fido webauthn http tls tlsv ssl ipv iso rfc cve int uint float \
    uuid uuidv python node java postgres mysql sqlite log win arm amd boto scram crc varchar";

#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    /// Without quotes, brackets and punctuation.
    pub text: &'a str,
    pub is_quoted: bool,
    /// The punctuation after it, or `|` at the end of a table's cell.
    pub mark: Option<char>,
}

impl Word<'_> {
    pub fn is(&self, list: &str) -> bool {
        listed_in_any_case(list, self.text)
    }
}

pub(super) fn is_prose(word: &str) -> bool {
    let is_inflected = |word: &str| {
        ["ed", "ing", "ly", "able", "ible", "less", "ive", "ous", "ial", "ical", "where"]
            .iter()
            .any(|it| word.ends_with(it))
    };
    word.rsplit('-').next().is_some_and(|last| is_inflected(last) || listed_in_any_case(PROSE, last) || last == "only")
}

/// `sha256`, `AES-256-GCM` or `32-byte`.
pub(super) fn is_term(word: &str) -> bool {
    let stem = word.split(|letter: char| !letter.is_ascii_alphabetic()).next().unwrap_or_default();
    let unit = word.trim_start_matches(|it: char| it.is_ascii_digit() || it == '-').trim_end_matches('s');
    listed_in_any_case(TERMS, stem) && word.len() <= stem.len() + 10 && !word.contains(['!', '@', '#', '$'])
        || listed_in_any_case("bit byte char character digit second minute min hour day m kb mb", unit)
}

/// Korean particles, which are written on to a word, come apart from it.
pub(super) fn split(line: &str) -> Vec<Word<'_>> {
    let (mut words, mut rest) = (Vec::<Word>::new(), line.trim_start());
    while let Some(first) = rest.chars().next() {
        if let Some((text, after)) = quotation(rest) {
            words.push(Word { text: text.trim_matches(['`', '*']), is_quoted: true, mark: None });
            rest = after.trim_start();
            continue;
        }
        let is_end = |letter: char| {
            letter.is_whitespace()
                || matches!(letter, '`' | '"' | '|')
                || letter.is_ascii() != first.is_ascii()
                || !letter.is_ascii() && !letter.is_alphabetic()
        };
        let opens_quote = first == '(' && quotation(&rest[1..]).is_some();
        let end = if opens_quote || is_end(first) { first.len_utf8() } else { rest.find(is_end).unwrap_or(rest.len()) };
        let whole = rest[..end].trim_start_matches('(');
        let text = whole.trim_end_matches(['.', ',', ';', ':', '?', '!', ')', '|', '"', '`', '\\', '=', '—', '–']);
        let mark = whole[text.len()..].chars().rfind(|it| !matches!(it, '"' | '`' | '\\'));
        match words.last_mut() {
            Some(last) if text.is_empty() => last.mark = mark.or(last.mark),
            Some(last) if text == "&&" => last.mark = Some('.'),
            _ if text.is_empty() => {}
            _ => words.push(Word { text, is_quoted: false, mark }),
        }
        rest = rest[end..].trim_start();
    }
    words
}

/// What the quotes at the start of `text` hold, and what follows them.
fn quotation(text: &str) -> Option<(&str, &str)> {
    let (rest, close) = QUOTES.iter().find_map(|(open, close)| Some((text.strip_prefix(open)?, close)))?;
    let end = rest[..rest.floor_char_boundary(LONGEST_QUOTE)].find(close)?;
    (end > 0 && !rest.starts_with(' ')).then(|| (&rest[..end], &rest[end + close.len()..]))
}
