//! Damages real examples, for the tests whose names hold `mangled`. Each crate includes it with `#[path]`.

#![allow(dead_code, reason = "each crate that includes this uses a part of it")]

use serde_json::{Value, json};

/// Marks that parsers look for, letters whose case changes their length, and numbers at the ends of their types.
const PIECES: &str = " ¦\n¦\r¦\t¦\0¦\u{1b}[2J¦\u{2028}¦\u{202e}¦\u{feff}¦\u{301}¦é¦İ¦ß¦가¦漢¦😀¦²¦٣¦♪¦’¦…¦\"¦'¦`¦\\¦.¦. ¦,¦:¦-¦_¦/¦..¦\
    *¦#¦$¦&¦(¦)¦[¦]¦{¦}¦<¦>¦0¦-1¦e999¦NaN¦65536¦18446744073709551616";

/// `SAYSO_TEST_STEPS` asks for another number of cases, and `SAYSO_TEST_SEED` for other ones.
pub fn cases(usual: u64) -> impl Iterator<Item = Mangler> {
    let variable = |name, usual| std::env::var(name).map_or(usual, |value| value.parse().expect(name));
    let seed = variable("SAYSO_TEST_SEED", 1);
    let mangler = move |case| Mangler { state: seed << 32 ^ case, case, made: Vec::new() };
    (0..variable("SAYSO_TEST_STEPS", usual)).map(mangler)
}

/// One case. If that fails, it prints all that it has made.
pub struct Mangler {
    state: u64,
    case: u64,
    made: Vec<Vec<u8>>,
}

impl Mangler {
    /// By SplitMix64, which needs no warming up from neighbouring seeds.
    pub fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % limit as u64) as usize
    }

    pub fn pick<'a, T>(&mut self, among: &'a [T]) -> &'a T {
        &among[self.below(among.len())]
    }

    /// `whole`, as it might be read from a pipe.
    pub fn pieces<'a>(&mut self, mut whole: &'a [u8]) -> Vec<&'a [u8]> {
        let longest = *self.pick(&[1, 7, 300]);
        let piece = || whole.split_off(..whole.len().min(1 + self.below(longest))).filter(|piece| !piece.is_empty());
        std::iter::from_fn(piece).collect()
    }

    pub fn bytes(&mut self, example: &[u8]) -> Vec<u8> {
        let bytes = self.edited(example, |dice| match dice.below(3) {
            0 => vec![dice.below(256) as u8],
            _ => vec![*dice.pick(&[0, 1, 0x7f, 0x80, 0xff]); *dice.pick(&[1, 2, 4, 8])],
        });
        self.made.push(bytes.clone());
        bytes
    }

    pub fn text(&mut self, example: &str) -> String {
        let text = self.letters(example);
        self.made.push(text.clone().into());
        text
    }

    pub fn json(&mut self, example: &Value) -> Value {
        let mut value = example.clone();
        (0..=self.below(3)).for_each(|_| self.change(&mut value));
        self.made.push(value.to_string().into());
        value
    }

    fn letters(&mut self, example: &str) -> String {
        let piece = |dice: &mut Self| dice.pick(&Vec::from_iter(PIECES.split('¦'))).chars().collect();
        self.edited(&Vec::from_iter(example.chars()), piece).into_iter().collect()
    }

    fn edited<T: Clone>(&mut self, example: &[T], odd: impl Fn(&mut Self) -> Vec<T>) -> Vec<T> {
        let mut items = example.to_vec();
        for _ in 0..=self.below(4) {
            let (at, length) = (self.below(items.len() + 1), 1 + self.below(12));
            let stretch = Vec::from_iter(example.iter().skip(self.below(example.len() + 1)).take(length).cloned());
            let piece = odd(self);
            let (removed, added) = match self.below(12) {
                0 => (items.len(), Vec::new()),
                1 | 2 => (length, Vec::new()),
                3 | 4 => (0, stretch),
                5 => (0, vec![piece; 5 * length].concat()),
                6..=8 => (0, piece),
                _ => (piece.len(), piece),
            };
            items.splice(at..items.len().min(at + removed), added);
        }
        items
    }

    /// Changes one part, mostly a leaf, so that the rest still gets past a parser's first checks.
    fn change(&mut self, value: &mut Value) {
        let roll = self.below(12);
        match value {
            Value::Object(fields) if !fields.is_empty() && roll > 0 => {
                // A field that holds more is changed more often.
                let each = fields.iter().flat_map(|(key, field)| std::iter::repeat_n(key, leaves(field)));
                let key = (*self.pick(&Vec::from_iter(each))).clone();
                if roll == 1 { drop(fields.shift_remove(&key)) } else { self.change(&mut fields[&key]) }
            }
            Value::Array(items) if !items.is_empty() && roll > 0 => match (self.below(items.len()), roll) {
                (at, 1) => drop(items.remove(at)),
                (at, 2) => items.push(items[at].clone()),
                (at, _) => self.change(&mut items[at]),
            },
            Value::String(text) if roll > 4 => *text = self.letters(text),
            Value::Number(_) if roll > 4 => {
                let ends = [json!(0), json!(-1), json!(65_536), json!(i64::MAX), json!(u64::MAX), json!(f64::MAX)];
                *value = self.pick(&ends).clone();
            }
            _ => {
                let others = json!([null, true, false, 1, -0.5, f64::MIN, "", value.to_string(), [], [value], {}]);
                *value = self.pick(others.as_array().unwrap()).clone();
            }
        }
    }
}

fn leaves(value: &Value) -> usize {
    match value {
        Value::Object(fields) => 1 + fields.values().map(leaves).sum::<usize>(),
        Value::Array(items) => 1 + items.iter().take(3).map(leaves).sum::<usize>(),
        _ => 1,
    }
}

impl Drop for Mangler {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("case {} was made of:", self.case);
            for made in &self.made {
                match std::str::from_utf8(made) {
                    Ok(text) => eprintln!("{text:?}"),
                    Err(_) => eprintln!("b\"{}\"", made.escape_ascii()),
                }
            }
        }
    }
}
