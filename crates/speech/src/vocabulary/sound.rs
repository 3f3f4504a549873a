//! A rough guess at how English letters sound. It need not be right, only the same for a name and for its mishearing.
//!
//! A sound is one byte. Consonants are their usual letters, and `S` is sh, `C` ch, `T` th, `R` an r that many accents
//! drop. Vowels are `a e i o u` as in "pat, pet, pit, pot, put", `A` as in "day", `I` as in "my", and `@` as in "her".

use super::english;

const LETTER_NAMES: [&str; 26] = [
    "A", "bi", "si", "di", "i", "ef", "ji", "AC", "I", "jA", "kA", "el", "em", "en", "o", "pi", "kyu", "aR", "es",
    "ti", "yu", "vi", "dablyu", "eks", "wI", "zi",
];
/// Spelled out although they could be pronounced.
const INITIALISMS: &str = "abi aes api ast cli cpu dfa eof gpu nfa sdk uri url usb utc utf uuid uid";
const IRREGULAR: &str = "a=@ the=T@ to=tu do=du one=wan two=tu of=ov is=iz as=az are=aR you=yu get=get give=giv \
    have=hav json=jAs@n py=pI io=Io eye=I key=ki why=wI who=hu were=w@R where=weR there=TeR char=CaR cache=kaS \
    hermes=h@Rmiz gemini=jeminI";

/// Letters, what must follow them (`$` is the end, `V` a vowel, `E` e, i or y) and their sounds. The first fit wins.
const RULES: &[(&str, &str, &str)] = &[
    ("ssion", "", "S@n"),
    ("tion", "", "S@n"),
    ("sion", "", "S@n"),
    ("ture", "", "C@R"),
    ("ough", "", "o"),
    ("eigh", "", "A"),
    ("augh", "", "o"),
    ("igh", "", "I"),
    ("ign", "$", "In"),
    ("ind", "$", "Ind"),
    ("tch", "", "C"),
    ("sch", "", "sk"),
    ("chr", "", "kr"),
    ("dge", "", "j"),
    ("que", "$", "k"),
    ("queue", "", "ku"),
    ("all", "$", "ol"),
    ("ch", "", "C"),
    ("sh", "", "S"),
    ("th", "", "T"),
    ("ph", "", "f"),
    ("wh", "", "w"),
    ("wr", "", "r"),
    ("ck", "", "k"),
    ("gg", "", "g"),
    ("get", "", "get"),
    ("qu", "", "kw"),
    ("dj", "", "j"),
    ("ng", "$", "n"),
    ("mb", "$", "m"),
    ("le", "$", "l"),
    ("sc", "E", "s"),
    ("c", "E", "s"),
    ("g", "E", "j"),
    ("c", "", "k"),
    ("q", "", "k"),
    ("x", "", "ks"),
    ("er", "V", "er"),
    ("ir", "V", "ir"),
    ("ur", "V", "ur"),
    ("er", "", "@R"),
    ("ir", "", "@R"),
    ("ur", "", "@R"),
    ("r", "V", "r"),
    ("r", "", "R"),
    ("ee", "", "i"),
    ("ea", "", "i"),
    ("ie", "$", "I"),
    ("ie", "", "i"),
    ("ey", "", "i"),
    ("ei", "", "A"),
    ("ai", "", "A"),
    ("ay", "", "A"),
    ("oo", "", "u"),
    ("ew", "", "u"),
    ("ue", "", "u"),
    ("ui", "", "i"),
    ("oa", "", "o"),
    ("au", "", "o"),
    ("aw", "", "o"),
    ("ow", "", "o"),
    ("ou", "", "o"),
    ("a", "$", "@"),
    ("y", "V", "y"),
    ("y", "", "i"),
];

/// `word` is in lower case. Other scripts have no sounds.
pub fn of_english(word: &str) -> Vec<u8> {
    if !word.is_ascii() {
        return word.chars().filter(char::is_ascii_lowercase).map(|c| c as u8).collect();
    }
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        return number_words(word).into_iter().flat_map(of_english).collect();
    }
    if let Some(sounds) = IRREGULAR.split(' ').find_map(|entry| entry.strip_prefix(word)?.strip_prefix('=')) {
        return sounds.into();
    }
    let short = word.len() <= 2 && !english::is_grammar(word) && word != "go";
    if short || word.len() == 1 || !word.bytes().any(is_vowel) || INITIALISMS.split(' ').any(|known| known == word) {
        let letters = word.bytes().filter(u8::is_ascii_lowercase);
        return letters.flat_map(|letter| LETTER_NAMES[usize::from(letter - b'a')].bytes()).collect();
    }
    by_rule(word.strip_prefix('k').filter(|rest| rest.starts_with('n')).unwrap_or(word))
}

fn by_rule(word: &str) -> Vec<u8> {
    let letters = word.as_bytes();
    // The e of "name", "names" and "named" is silent, and lengthens the vowel before it.
    let stem = ["e", "es", "ed"].iter().find_map(|ending| word.strip_suffix(ending).map(|stem| (stem, *ending)));
    let silent_e = stem
        .filter(|(stem, _)| stem.bytes().any(is_vowel) && !stem.bytes().last().is_some_and(is_vowel))
        .filter(|(stem, ending)| match *ending {
            "es" => !stem.ends_with(['s', 'x', 'z', 'c', 'g', 'h']),
            "ed" => !stem.ends_with(['t', 'd']),
            _ => true,
        })
        .map(|(stem, _)| stem.len());

    let (mut sounds, mut at) = (Vec::new(), 0);
    while let Some(&letter) = letters.get(at) {
        let rule = RULES.iter().find(|(pattern, next, _)| {
            pattern.as_bytes()[0] == letter && word[at..].starts_with(pattern) && {
                let after = letters.get(at + pattern.len()).copied();
                match *next {
                    "$" => after.is_none(),
                    "V" => after.is_some_and(is_vowel) && silent_e != Some(at + pattern.len()),
                    "E" => after.is_some_and(|letter| b"eiy".contains(&letter)),
                    _ => true,
                }
            }
        });
        // So do the endings of "timer" and "naming".
        let lengthened =
            silent_e == Some(at + 2) || at <= 2 && matches!(word.get(at + 2..), Some("er" | "ers" | "ing"));
        let long = lengthened && !is_vowel(letters[at + 1]) && is_vowel(letter) && letters[at + 1] != b'r';
        let (length, sound): (usize, &[u8]) = match (rule, letter) {
            _ if silent_e == Some(at) => (1, b""),
            (_, b'a') if long => (1, b"A"),
            (_, b'i' | b'y') if long => (1, b"I"),
            (_, b'e') if long => (1, b"i"),
            (_, b'u') if at == 0 && letters.get(2).copied().is_some_and(is_vowel) => (1, b"yu"),
            (Some((pattern, _, sound)), _) => (pattern.len(), sound.as_bytes()),
            (None, b'u') if !long && !letters.get(at + 2).copied().is_some_and(is_vowel) => (1, b"a"),
            _ => (1, &letters[at..=at]),
        };
        sounds.extend_from_slice(sound);
        at += length;
    }
    sounds.dedup_by(|second, first| first == second || (*first, *second) == (b'R', b'r'));
    sounds
}

fn is_vowel(letter: u8) -> bool {
    b"aeiouy".contains(&letter)
}

/// "256" is "two fifty six": pairs of digits, from the right.
fn number_words(digits: &str) -> Vec<&'static str> {
    let digits: Vec<usize> = digits.bytes().filter(u8::is_ascii_digit).map(|digit| usize::from(digit - b'0')).collect();
    let pairs = digits.rchunks(2).rev().flat_map(|pair| match *pair {
        [1, unit] => vec![english::UNITS[10 + unit]],
        [tens @ 2..=9, 0] => vec![english::TENS[tens - 2]],
        [tens @ 2..=9, unit] => vec![english::TENS[tens - 2], english::UNITS[unit]],
        _ => pair.iter().map(|digit| english::UNITS[*digit]).collect(),
    });
    pairs.collect()
}
