//! Trains the networks on `corpus/`, and writes their tables for `src/lib.rs`.

#[path = "../src/features.rs"]
mod features;
#[path = "../src/intent.rs"]
mod intent;
#[path = "../src/network.rs"]
mod network;
mod training;

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use features::{LEAST_USES, Word, clauses, features};
use intent::Intent;
use network::NETWORKS;
use training::{Example, Network};

/// A rarer feature teaches nothing that carries over.
const LEAST_EXAMPLES: usize = 3;

type Said = (Intent, Vec<Vec<Word>>);
/// For each stem, how many commands hold it, and a bit for each intent that does.
type Stems = BTreeMap<u32, (u16, u64)>;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=corpus");
    let corpus = read_corpus()?;
    let stems = count_stems(&corpus);
    let (features, examples) = examples(&corpus, &stems);
    let networks: [Network; NETWORKS] = std::array::from_fn(|seed| training::train(&examples, features.len(), seed));

    let rows = || (0..features.len()).flat_map(|place| networks.iter().flat_map(move |network| network.rows[place]));
    let step = rows().map(f32::abs).fold(0.0, f32::max) / f32::from(i8::MAX);
    let stems = Vec::from_iter(stems.iter().map(|(stem, (uses, intents))| format!("Stem({stem},{uses},{intents})")));
    let outputs = networks.each_ref().map(|network| network.weights);
    let tables = format!(
        "static STEMS: &[Stem] = &[{}];
         static FEATURES: &[u32] = &{features:?};
         #[allow(clippy::approx_constant)]
         static OUTPUTS: [[[f32; WIDTH]; INTENTS]; NETWORKS] = {outputs:?};
         const STEP: f32 = {step:?};",
        stems.join(",")
    );
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(folder.join("tables.rs"), tables)?;
    let steps = rows().map(|weight| ((weight / step).round() as i8).cast_unsigned());
    Ok(fs::write(folder.join("rows"), Vec::from_iter(steps))?)
}

fn read_corpus() -> Result<Vec<Said>, Box<dyn Error>> {
    let intents = BTreeMap::from_iter(Intent::ALL.iter().map(|intent| (format!("{intent:?}"), *intent)));
    let paths: BTreeSet<_> = fs::read_dir("corpus")?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>()?;
    let mut corpus = Vec::new();
    for path in paths.iter().filter(|path| path.extension().is_some_and(|ending| ending == "tsv")) {
        for line in fs::read_to_string(path)?.lines().filter(|line| !line.starts_with('#')) {
            let said = line.split_once('\t').and_then(|(label, text)| Some((*intents.get(label)?, clauses(text))));
            corpus.push(said.ok_or(format!("{}: {line:?} must be an Intent, a tab and the words", path.display()))?);
        }
    }
    Ok(corpus)
}

fn count_stems(corpus: &[Said]) -> Stems {
    let mut stems = Stems::new();
    for (intent, clauses) in corpus.iter().filter(|(intent, _)| *intent != Intent::Request) {
        for stem in BTreeSet::from_iter(clauses.iter().flatten().map(Word::stem)) {
            let (uses, intents) = stems.entry(stem).or_default();
            *uses += u16::from(!intent.has_free_text());
            *intents |= 1 << *intent as u32;
        }
    }
    stems
}

/// The features that are kept, in order, and the examples by their places in that list.
fn examples(corpus: &[Said], stems: &Stems) -> (Vec<u32>, Vec<Example>) {
    let of_one = |(intent, clauses): &Said| {
        // An example's own use of a word is left out, or no command would ever hold an unknown one.
        let least = LEAST_USES + u16::from(!intent.has_free_text());
        features(clauses, |stem| stems.get(&stem).is_some_and(|(uses, _)| *uses >= least))
    };
    let all: Vec<_> = corpus.iter().map(of_one).collect();
    let mut sorted = all.concat();
    sorted.sort_unstable();
    let kept = Vec::from_iter(sorted.chunk_by(u32::eq).filter(|run| run.len() >= LEAST_EXAMPLES).map(|run| run[0]));
    let examples = corpus.iter().zip(&all).map(|((intent, _), features)| Example {
        intent: *intent,
        features: features.iter().filter_map(|feature| kept.binary_search(feature).ok()).collect(),
    });
    let examples = examples.collect();
    (kept, examples)
}
