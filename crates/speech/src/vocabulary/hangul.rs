//! How English that was written down in Hangul sounds, in the alphabet of [`super::sound`].

const FIRST: u32 = '가' as u32;
const INITIALS: [&str; 19] =
    ["g", "k", "n", "d", "t", "r", "m", "b", "p", "s", "s", "", "j", "j", "C", "k", "t", "p", "h"];
/// ㅡ only carries a consonant that Korean cannot leave bare, so it is silent.
const VOWELS: [&str; 21] = [
    "a", "a", "ya", "ya", "@", "e", "y@", "ye", "o", "wa", "wa", "we", "yo", "u", "w@", "we", "wi", "yu", "", "i", "i",
];
const FINALS: [&str; 28] = [
    "", "k", "k", "k", "n", "n", "n", "t", "l", "k", "m", "l", "l", "l", "p", "l", "m", "p", "p", "t", "t", "n", "t",
    "t", "k", "t", "p", "t",
];
/// Sounds that Korean spells with two.
const MERGED: [(&str, &str); 7] =
    [("lr", "l"), ("ei", "A"), ("ai", "I"), ("au", "o"), ("sy", "S"), ("swi", "Si"), ("jy", "j")];
/// Particles and endings that attach to a noun, longest first.
const PARTICLES: &str = "에서부터 이라는 이라고 에서는 에서도 에서만 으로는 입니다 한테 에서 에는 에도 에게 으로 이랑 하고 라는 라고 부터 까지 처럼 보다 \
    대신 이나 인데 이야 해줘 함수 파일 을 를 이 가 은 는 에 의 로 와 과 랑 도 만 훅";

pub fn is_syllable(c: char) -> bool {
    ('가'..='힣').contains(&c)
}

pub fn sounds(word: &str) -> Vec<u8> {
    let mut sounds = String::new();
    for syllable in word.chars().filter(|c| is_syllable(*c)) {
        let code = (syllable as u32 - FIRST) as usize;
        sounds.extend([INITIALS[code / (21 * 28)], VOWELS[code / 28 % 21], FINALS[code % 28]]);
    }
    MERGED.iter().fold(sounds, |sounds, (two, one)| sounds.replace(two, one)).into_bytes()
}

/// The length in bytes of what may be a particle at the end of `word`. It may as well be the name's last syllable.
pub fn particle_length(word: &str) -> usize {
    if word.is_ascii() {
        return 0;
    }
    let particle = PARTICLES.split(' ').find(|particle| word.ends_with(particle));
    particle.filter(|particle| particle.len() < word.len()).map_or(0, str::len)
}
