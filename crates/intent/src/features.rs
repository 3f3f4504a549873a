//! What the network sees of an utterance: hashes of its words, their pieces and their neighbours.

use std::hash::Hasher;

use unicode_normalization::UnicodeNormalization;

/// A stem that fewer commands than this hold is likely the name of something in a project.
pub const LEAST_USES: u16 = 3;
const PAUSE: u32 = 1;
const UNKNOWN: u32 = 0;

pub struct Word(Vec<char>);

impl Word {
    /// Enough of its start to leave out English and Korean endings.
    pub fn stem(&self) -> u32 {
        let letters = if self.is_korean() { 2 } else { 5 };
        hash(Kind::Stem, self.0.iter().take(letters).map(|letter| *letter as u32))
    }

    pub fn is_korean(&self) -> bool {
        self.0.iter().any(is_hangul)
    }
}

enum Kind {
    Stem,
    Word,
    Letters,
    Run,
    Gap,
    Unknowns,
    Length,
}

/// The words of each clause.
pub fn clauses(text: &str) -> Vec<Vec<Word>> {
    let text: String = text.to_lowercase().nfc().filter(|letter| !"'’".contains(*letter)).collect();
    let words = |clause: &str| {
        let words = clause.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        Vec::from_iter(words.map(|word| Word(word.chars().collect())))
    };
    text.split([',', '.', '?', '!', ';', ':']).map(words).filter(|clause| !clause.is_empty()).collect()
}

/// Sorted, and each once. Beside its neighbours, any unknown stem looks the same: "stop the ___".
pub fn features(clauses: &[Vec<Word>], is_known: impl Fn(u32) -> bool) -> Vec<u32> {
    let of_letters = |letters: &[char]| hash(Kind::Letters, letters.iter().map(|letter| *letter as u32));
    let (mut found, mut shape) = (Vec::new(), vec![PAUSE]);
    for clause in clauses {
        for word in clause {
            let stem = word.stem();
            shape.push(if is_known(stem) { stem } else { UNKNOWN });
            found.extend([stem, hash(Kind::Word, word.0.iter().map(|letter| *letter as u32))]);
            let spaced = [&[' '], &word.0[..], &[' ']].concat();
            let lengths = if word.is_korean() { 1..=3 } else { 4..=4 };
            found.extend(lengths.flat_map(|length| spaced.windows(length)).map(of_letters));
        }
        shape.push(PAUSE);
    }
    found.extend((2..=3).flat_map(|length| shape.windows(length)).map(|run| hash(Kind::Run, run.iter().copied())));
    found.extend(shape.windows(3).map(|run| hash(Kind::Gap, [run[0], run[2]])));
    // Korean is spaced freely.
    let syllables: Vec<char> = clauses.iter().flatten().flat_map(|word| word.0.clone()).filter(is_hangul).collect();
    found.extend(syllables.windows(2).map(of_letters));
    let unknowns = shape.iter().filter(|stem| **stem == UNKNOWN).count().min(4) as u32;
    found.extend((0..unknowns).map(|count| hash(Kind::Unknowns, [count])));
    found.push(hash(Kind::Length, [shape.len().min(14) as u32 / 2]));
    found.sort_unstable();
    found.dedup();
    found
}

/// The same on the machine that builds and the one that runs.
fn hash(kind: Kind, parts: impl IntoIterator<Item = u32>) -> u32 {
    let mut hasher = fnv::FnvHasher::default();
    [kind as u32].into_iter().chain(parts).for_each(|part| hasher.write(&part.to_le_bytes()));
    (hasher.finish() ^ (hasher.finish() >> 32)) as u32
}

fn is_hangul(letter: &char) -> bool {
    ('가'..='힣').contains(letter)
}
