//! Names in source files, manifests and agents' answers.
//!
//! One lexical pass serves every language: a compound identifier is worth knowing wherever it stands, and the keyword
//! before it tells its kind.

use std::path::Path;

use super::names::{self, Kind, Tally};

const SOURCE_EXTENSIONS: &str = "rs py pyi js jsx mjs cjs ts tsx vue svelte go java kt kts scala swift c h cc cpp cxx \
    hpp m mm cs rb php lua dart ex exs erl hs ml clj zig nim jl r sh bash sql proto graphql";
/// Longer lines are minified code or data.
const MAX_LINE: usize = 400;
const MAX_ANSWER: usize = 64 << 10;

type Manifest = fn(&str) -> Vec<String>;
const MANIFESTS: [(&str, Manifest); 7] = [
    ("Cargo.toml", toml_dependencies),
    ("pyproject.toml", toml_dependencies),
    ("package.json", json_dependencies),
    ("composer.json", json_dependencies),
    ("requirements.txt", |text| text.lines().filter_map(leading_name).collect()),
    ("Gemfile", |text| text.lines().filter_map(|line| leading_name(line.trim().strip_prefix("gem ")?)).collect()),
    ("go.mod", go_dependencies),
];

pub fn is_source(file_name: &str) -> bool {
    let is_known = |extension| SOURCE_EXTENSIONS.split(' ').any(|known| known == extension);
    MANIFESTS.iter().any(|(name, _)| *name == file_name)
        || file_name.rsplit_once('.').is_some_and(|(stem, extension)| is_known(extension) && !stem.ends_with(".min"))
}

pub fn collect(path: &Path, text: &str, tally: &mut Tally) {
    if let Some((_, dependencies)) = MANIFESTS.iter().find(|(name, _)| path.ends_with(name)) {
        for name in dependencies(text) {
            tally.add(&name, Kind::Dependency);
            if let Some((_, unscoped)) = name.rsplit_once('/') {
                tally.add(unscoped, Kind::Dependency);
            }
        }
        return;
    }
    // In Rust a single quote mostly starts a lifetime.
    let quotes: &[u8] = if path.extension().is_some_and(|extension| extension == "rs") { b"\"" } else { b"\"'`" };
    for line in text.lines().filter(|line| line.len() <= MAX_LINE) {
        collect_line(line.trim_start(), quotes, tally);
    }
}

/// Strings and comments are passed over: they hold prose and, at worst, secrets. So are Rust's attributes, whose words
/// are everyday phrases such as `dead_code`.
fn collect_line(line: &str, quotes: &[u8], tally: &mut Tally) {
    let bytes = line.as_bytes();
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let (mut at, mut declared) = (0, None);
    while let Some(byte) = bytes.get(at) {
        let rest = &bytes[at..];
        if [&b"//"[..], b"/*", b"# ", b"#[", b"#!["].iter().any(|opener| rest.starts_with(opener))
            || line.starts_with("* ")
        {
            return;
        } else if quotes.contains(byte) {
            let closes = |pair: &[u8]| pair[1] == *byte && pair[0] != b'\\';
            at += rest.windows(2).position(closes).map_or(rest.len(), |length| length + 2);
        } else if is_part(byte) {
            let word = &line[at..at + rest.iter().take_while(|byte| is_part(byte)).count()];
            at += word.len();
            let called = bytes.get(at) == Some(&b'(');
            match (declared_by(word), declared.take()) {
                (Some(kind), _) => declared = Some(kind),
                _ if byte.is_ascii_digit() => {}
                (_, Some(kind)) if kind != Kind::Value || is_compound(word) => tally.add(word, kind),
                _ if is_compound(word) && called && !byte.is_ascii_uppercase() => tally.add(word, Kind::Function),
                _ if is_compound(word) => tally.add(word, Kind::Used),
                _ => {}
            }
        } else {
            declared = declared.filter(|_| b" *!".contains(byte));
            at += 1;
        }
    }
}

fn declared_by(keyword: &str) -> Option<Kind> {
    Some(match keyword {
        "fn" | "def" | "defp" | "func" | "fun" | "function" | "macro_rules" => Kind::Function,
        "class" | "struct" | "enum" | "trait" | "interface" | "type" | "protocol" | "record" => Kind::Type,
        "const" | "static" | "define" => Kind::Value,
        "mod" | "module" | "namespace" | "package" | "import" | "use" => Kind::Module,
        _ => return None,
    })
}

/// `snake_case`, `camelCase`, `HTTPServer` or `utf8`.
fn is_compound(word: &str) -> bool {
    let word = word.trim_matches('_').as_bytes();
    let has = |test: fn(&u8) -> bool| word.iter().skip(1).any(test);
    word.len() > 3
        && (has(|byte| *byte == b'_' || byte.is_ascii_digit())
            || has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase))
}

/// The first `most` names in prose: what is in backticks, or can only be code.
pub fn mentioned(text: &str, most: usize) -> Vec<&str> {
    let mut found = Vec::new();
    for (index, stretch) in text[..text.floor_char_boundary(MAX_ANSWER)].split('`').enumerate() {
        let alone_in_backticks = index % 2 == 1 && !stretch.contains(char::is_whitespace);
        let words = stretch.split_whitespace().filter(|word| !word.contains("://"));
        // What follows `=` is a value.
        let words = words.filter_map(|word| word.split('=').next());
        for word in words.flat_map(|word| word.split(|c: char| !c.is_ascii_alphanumeric() && !"_-./".contains(c))) {
            let name = word.rsplit('/').next().unwrap_or(word).trim_end_matches('.').trim_matches('-');
            let is_code = alone_in_backticks || is_compound(name) || is_source(name);
            if is_code && names::is_sayable(name) && !names::looks_random(name) && !found.contains(&name) {
                found.push(name);
                if found.len() == most {
                    return found;
                }
            }
        }
    }
    found
}

/// Keys of dependency tables and entries of dependency arrays, as Cargo and the Python tools write them.
fn toml_dependencies(text: &str) -> Vec<String> {
    let (mut found, mut table, mut in_array) = (Vec::new(), "", false);
    for line in text.lines().map(str::trim) {
        if let Some(header) = line.strip_prefix('[').filter(|_| !in_array) {
            table = header.trim_end_matches(']');
            found.extend(table.split_once("dependencies.").and_then(|(_, name)| leading_name(name)));
            continue;
        }
        let (key, value) = line.split_once('=').filter(|_| !in_array).unwrap_or(("", line));
        let lists = key.trim() == "dependencies"
            || ["optional-dependencies", "dependency-groups"].iter().any(|name| table.ends_with(name));
        if in_array || lists && value.trim_start().starts_with('[') {
            found.extend(value.split('"').skip(1).step_by(2).filter_map(leading_name));
            in_array = !value.split('"').step_by(2).any(|outside| outside.contains(']'));
        } else if table.ends_with("dependencies") {
            found.extend(key.split('.').next().and_then(leading_name));
        } else if key.trim() == "name" && ["package", "project"].contains(&table) {
            found.extend(leading_name(value));
        }
    }
    found
}

fn json_dependencies(text: &str) -> Vec<String> {
    let Ok(manifest) = serde_json::from_str::<serde_json::Value>(text) else { return Vec::new() };
    let tables = ["dependencies", "devDependencies", "peerDependencies", "require", "require-dev"];
    let names = tables.iter().filter_map(|table| manifest[table].as_object()).flat_map(|table| table.keys().cloned());
    names.chain(manifest["name"].as_str().map(str::to_owned)).collect()
}

fn go_dependencies(text: &str) -> Vec<String> {
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    let modules = text.lines().filter_map(|line| line.split_whitespace().find(|word| word.contains('/')));
    modules.filter_map(|module| leading_name(module.rsplit('/').find(|part| !is_version(part))?)).collect()
}

/// The package that a requirement such as `"httpx[cli]>=0.27"` names.
fn leading_name(text: &str) -> Option<String> {
    let text = text.trim_start_matches([' ', '"', '\'']);
    let name = text.split(|c: char| !c.is_ascii_alphanumeric() && !"_-.".contains(c)).next()?;
    name.starts_with(|c: char| c.is_ascii_alphabetic()).then(|| name.to_owned())
}
