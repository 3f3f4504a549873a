//! Refuses a processor that lacks what this build uses, which would otherwise end in "Illegal instruction".

use sayso_speech::instruction_sets;

/// Such as "AVX, AVX2, FMA", or empty.
pub fn needs() -> String {
    instruction_sets().iter().map(|set| set.name).collect::<Vec<_>>().join(", ")
}

/// Ends the process if it is too old.
pub extern "C" fn check() {
    let missing: Vec<_> = instruction_sets().into_iter().filter(|set| !set.is_present).map(|set| set.name).collect();
    if !missing.is_empty() {
        eprintln!(
            "sayso: this build needs a processor with {}, and this one lacks {}. \
             Build sayso from source on this machine, with cargo install or ./run",
            needs(),
            missing.join(", ")
        );
        std::process::exit(1);
    }
}
