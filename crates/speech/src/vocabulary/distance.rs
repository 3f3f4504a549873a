//! How far apart two runs of sounds are. A cost of 1 is one clearly wrong consonant.

use std::sync::LazyLock;

const VOWELS: &[u8] = b"aeiouAI@";
const FAINT: &[u8] = b"Rhwy";

/// Groups of sounds that are mistaken for each other, and what that costs.
type Confusions = &'static [(f32, &'static str)];
const RECOGNISER: Confusions = &[
    (0.1, "rR"),
    (0.2, "sz @a @e @o @u @i"),
    (0.3, "ei eA ae ao ou iI aA aI iA iy uw"),
    (0.4, "pb td kg fv mn SC Cj gj sS fT"),
    (0.5, "aeiouAI@"),
    (0.6, "ptk bdg bv Ttds fs fp lr lw rw vw nl zj tC dj vT zv dn R@ hf"),
];
/// Korean has no f, v, z or th, and one sound for l and r.
const HANGUL: Confusions = &[(0.05, "pf bv jz lr sT rR"), (0.15, "sz js dT aA ae oa @a @o @e @i @u ie iI eA gj ua")];

pub struct Costs {
    change: Vec<[f32; 128]>,
    skip: [f32; 128],
}

impl Costs {
    pub fn for_script(hangul: bool) -> &'static Self {
        static LATIN: LazyLock<Costs> = LazyLock::new(|| Costs::new(&[RECOGNISER], &[(b'R', 0.3)]));
        // Hangul drops an r after a vowel, and ends "fetch" or "merge" with an i.
        static KOREAN: LazyLock<Costs> =
            LazyLock::new(|| Costs::new(&[RECOGNISER, HANGUL], &[(b'R', 0.05), (b'i', 0.25)]));
        if hangul { &KOREAN } else { &LATIN }
    }

    fn new(confusions: &[Confusions], slight: &[(u8, f32)]) -> Self {
        let mut change = vec![[1.1_f32; 128]; 128];
        for (cost, groups) in confusions.iter().copied().flatten() {
            for group in groups.split(' ') {
                for (a, b) in group.bytes().flat_map(|a| group.bytes().map(move |b| (usize::from(a), usize::from(b)))) {
                    change[a][b] = change[a][b].min(*cost);
                }
            }
        }
        (0..128).for_each(|sound| change[sound][sound] = 0.0);
        let mut skip = std::array::from_fn(|sound| weight(sound as u8).min(0.9));
        slight.iter().for_each(|(sound, cost)| skip[usize::from(*sound)] = *cost);
        Self { change, skip }
    }

    /// The cost of hearing `name` as each beginning of `heard`, from the empty one to the whole.
    pub fn of_prefixes(&self, name: &[u8], heard: &[u8]) -> Vec<f32> {
        // A sound that ends one word and starts the next is said once.
        let skip = |sounds: &[u8], at: usize| {
            if at > 0 && sounds[at - 1] == sounds[at] { 0.1 } else { self.skip[usize::from(sounds[at])] }
        };
        let extra: Vec<f32> = (0..heard.len()).map(|at| skip(heard, at)).collect();
        let mut row = vec![0.0; heard.len() + 1];
        for at in 0..heard.len() {
            row[at + 1] = row[at] + extra[at];
        }
        for (index, sound) in name.iter().enumerate() {
            let (missing, change) = (skip(name, index), &self.change[usize::from(*sound)]);
            let mut diagonal = row[0];
            row[0] += missing;
            for at in 0..heard.len() {
                let changed = diagonal + change[usize::from(heard[at])];
                diagonal = row[at + 1];
                row[at + 1] = changed.min(diagonal + missing).min(row[at] + extra[at]);
            }
        }
        row
    }

    pub fn between(&self, name: &[u8], heard: &[u8]) -> f32 {
        self.of_prefixes(name, heard)[heard.len()]
    }
}

/// How much there is to recognise in `sounds`, on the scale of the costs.
pub fn length(sounds: &[u8]) -> f32 {
    sounds.iter().copied().map(weight).sum()
}

fn weight(sound: u8) -> f32 {
    match sound {
        _ if VOWELS.contains(&sound) => 0.6,
        _ if FAINT.contains(&sound) => 0.5,
        _ => 1.0,
    }
}

pub fn is_sturdy(sound: u8) -> bool {
    skeleton(&[sound]).next().is_some()
}

/// The sturdy consonants of `sounds`, by family: what survives most mishearings.
pub fn skeleton(sounds: &[u8]) -> impl Iterator<Item = u8> {
    let mut last = None;
    sounds.iter().filter_map(move |sound| {
        let family = match sound {
            b'p' | b'b' | b'f' | b'v' => Some(1),
            b't' | b'd' | b'T' => Some(2),
            b'k' | b'g' => Some(3),
            b's' | b'z' | b'S' | b'C' | b'j' => Some(4),
            b'm' | b'n' => Some(5),
            b'l' | b'r' => Some(6),
            _ => None,
        };
        family.filter(|_| last.replace(family) != Some(family))
    })
}
