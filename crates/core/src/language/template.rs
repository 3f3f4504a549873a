//! Fills `{name}` slots in a sentence.

use super::is_hangul;

/// Korean particles as templates write them, then their forms after a consonant and after a vowel.
const PARTICLES: [(&str, &str, &str); 5] = [
    ("이(가)", "이", "가"),
    ("을(를)", "을", "를"),
    ("은(는)", "은", "는"),
    ("과(와)", "과", "와"),
    ("(으)로", "으로", "로"),
];

/// The name of each slot, and what fills it.
pub(crate) type Slots<'a> = &'a [(&'a str, &'a str)];

/// Values are inserted as they are, so braces in a value are never taken for a slot.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut filled = String::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('{') {
        filled.push_str(before);
        let slot = after
            .split_once('}')
            .and_then(|(name, after)| values.iter().find(|(key, _)| *key == name).map(|(_, value)| (*value, after)));
        let Some((value, after)) = slot else {
            filled.push('{');
            rest = after;
            continue;
        };
        filled.push_str(value);
        rest = after;
        if let Some((written, closed, open)) = PARTICLES.into_iter().find(|(written, ..)| rest.starts_with(written)) {
            let takes_closed_form = match final_sound(value) {
                FinalSound::Vowel => false,
                FinalSound::Rieul => closed != "으로",
                FinalSound::Consonant => true,
            };
            filled.push_str(if takes_closed_form { closed } else { open });
            rest = &rest[written.len()..];
        }
    }
    filled + rest
}

enum FinalSound {
    Vowel,
    Rieul,
    Consonant,
}

/// How a Korean speaker ends the word. Most English consonants gain a vowel in Korean.
fn final_sound(word: &str) -> FinalSound {
    match word.chars().rev().find(|letter| letter.is_alphanumeric()).map(|letter| letter.to_ascii_lowercase()) {
        Some(letter) if is_hangul(letter) => match (letter as u32 - '가' as u32) % 28 {
            0 => FinalSound::Vowel,
            8 => FinalSound::Rieul,
            _ => FinalSound::Consonant,
        },
        Some('l' | '1' | '7' | '8') => FinalSound::Rieul,
        Some('m' | 'n' | '0' | '3' | '6') => FinalSound::Consonant,
        _ => FinalSound::Vowel,
    }
}

#[cfg(test)]
mod tests {
    use super::fill;

    #[test]
    fn a_value_is_never_read_as_a_template() {
        assert_eq!(fill("Run {a} in {b}. {c}", &[("a", "echo {b}"), ("b", "src")]), "Run echo {b} in src. {c}");
    }

    #[test]
    fn particles_follow_the_last_sound() {
        let sentence = |word| fill("{x}이(가), {x}(으)로", &[("x", word)]);
        assert_eq!(sentence("코덱스"), "코덱스가, 코덱스로");
        assert_eq!(sentence("계획"), "계획이, 계획으로");
        assert_eq!(sentence("파일"), "파일이, 파일로");
        assert_eq!(sentence("npm"), "npm이, npm으로");
    }
}
