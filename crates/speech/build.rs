//! Adds whisper.cpp's fast matrix code, without which recognition is about a third slower.
//!
//! whisper-rs-sys turns it on only by an environment variable, which `cargo install --git` gives us no way to set. So
//! the one file that calls it is compiled again with it on, and the linker then has no use for the first copy.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use serde_json::Value;

/// Each file, and a neighbour in its language whose flags it takes. Those hold the choice of processor.
const FILES: [(&str, &str, &str); 2] =
    [("ggml_fast_cpu", "ggml-cpu.c", "ggml-cpu.c"), ("ggml_fast_sgemm", "llamafile/sgemm.cpp", "ops.cpp")];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let root = PathBuf::from(env::var("DEP_WHISPER_ROOT")?);
    let commands: Vec<Value> = serde_json::from_slice(&fs::read(root.join("build/compile_commands.json"))?)?;
    let source = root.join("whisper.cpp/ggml/src");
    for (library, file, neighbour) in FILES {
        let mut build = cc::Build::new();
        for flag in flags_of(neighbour, &commands).ok_or(format!("whisper.cpp's build has no {neighbour}"))? {
            build.flag(flag);
        }
        build
            .cpp(file.ends_with(".cpp"))
            .file(source.join("ggml-cpu").join(file))
            .includes([".", "../include", "ggml-cpu"].map(|folder| source.join(folder)))
            .define("GGML_USE_LLAMAFILE", None)
            .warnings(false)
            .link_lib_modifier("+whole-archive")
            .try_compile(library)?;
    }
    Ok(())
}

fn flags_of(file: &str, commands: &[Value]) -> Option<Vec<String>> {
    let ending = format!("/ggml-cpu/{file}");
    let command = commands.iter().find(|it| it["file"].as_str().is_some_and(|path| path.ends_with(&ending)))?;
    let mut words = shlex::split(command["command"].as_str()?)?;
    words.retain(|word| ["-D", "-O", "-f", "-m", "-std="].iter().any(|kind| word.starts_with(kind)));
    Some(words)
}
