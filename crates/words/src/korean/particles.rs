//! A particle's form depends on the sound before it, which the writer of "$20이에요" could only guess.

use super::hangul::last_consonant;

/// The form after a consonant, the form after a vowel, and what may follow either.
const PAIRS: [(&str, &str, &str); 18] = [
    ("은", "는", ""),
    ("이", "가", ""),
    ("을", "를", ""),
    ("과", "와", "는 의 도"),
    ("으로", "로", "는 도 만 서 써 의 요 부터"),
    ("이에요", "예요", ""),
    ("이라", "라", "고 는 서 면 도"),
    ("이었", "였", "어요 습니다 고 는데 지만 던 다"),
    ("이어", "여", "서 야 도"),
    ("이나", "나", ""),
    ("이랑", "랑", ""),
    ("이야", "야", ""),
    ("이면", "면", "서 요"),
    ("이고", "고", "요"),
    ("이며", "며", ""),
    ("이지", "지", "만 요"),
    ("이니", "니", "까 까요"),
    ("이든", "든", "지"),
];
const UNCHANGING: &str =
    "에 의 도 만 씩 째 쯤 뿐 당 마다 부터 까지 보다 처럼 짜리 입니 인데 인가 인지 동안 정도 이상 이하";

/// Whether the letters begin with a particle or a like ending.
pub(crate) fn begins(letters: &str) -> bool {
    forms(letters).is_some() || UNCHANGING.split(' ').any(|ending| letters.starts_with(ending))
}

/// `letters` as they are after `word`.
pub(crate) fn after(word: &str, letters: &str) -> String {
    let last = word.trim_end_matches([')', '"', '\'', '”', '’']).chars().next_back().and_then(last_consonant);
    match forms(letters).zip(last) {
        Some((("으로", _, rest), Some('ㄹ'))) => ["로", rest].concat(),
        Some(((form, _, rest), Some(_)) | ((_, form, rest), None)) => [form, rest].concat(),
        None => letters.to_owned(),
    }
}

fn forms(letters: &str) -> Option<(&'static str, &'static str, &str)> {
    PAIRS.iter().find_map(|&(closed, open, endings)| {
        let rest = letters.strip_prefix(closed).or_else(|| letters.strip_prefix(open))?;
        (rest.is_empty() || endings.split(' ').any(|ending| ending == rest)).then_some((closed, open, rest))
    })
}
