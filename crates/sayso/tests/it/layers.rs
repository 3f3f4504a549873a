//! Holds the direction of imports.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The top-level modules of `crates/sayso`, from the top down. Each may import only from those after it.
const LAYERS: [&str; 9] = ["commands", "front", "hub", "host", "protocol", "outside", "disk", "console", "processor"];

/// Modules of `crates/core`, and what each may not import.
const CORE_BANS: [(&str, &[&str]); 2] = [("floor", &["task", "room"]), ("task", &["floor", "room"])];

#[test]
fn the_programs_imports_run_one_way() {
    assert_eq!(layer_faults(&Source::of_crate("sayso"), &LAYERS), [""; 0]);
}

#[test]
fn floor_and_task_know_neither_each_other_nor_the_room() {
    assert_eq!(ban_faults(&Source::of_crate("core"), &CORE_BANS), [""; 0]);
}

#[test]
fn each_kind_of_fault_is_found() {
    let source = Source::of([
        ("high/mod.rs", "use crate::low::Thing; // crate::stray::Unused"),
        ("high/a.rs", "use super::{b::B, Shared}; mod tests { use super::c; }"),
        ("high/b/mod.rs", "fn b() { println!(\"{}\", crate::high::c::C); }"),
        ("high/c.rs", "mod tests { use super::super::a::*; }"),
        ("high/d.rs", "use super::a::A;"),
        ("low.rs", "use crate::{high::{self}, low::Thing};"),
        ("stray.rs", ""),
    ]);
    let faults = layer_faults(&source, &["high", "low"]);
    assert_eq!(faults, ["stray is in no layer", "low.rs imports high", "in high, these form a cycle: a, b, c"]);
    assert_eq!(ban_faults(&source, &[("high", &["low"]), ("low", &["stray"])]), ["high/mod.rs imports low"]);
}

fn layer_faults(source: &Source, layers: &[&str]) -> Vec<String> {
    let rank = |module: &String| layers.iter().position(|layer| layer == module);
    let strays = source.top_level.iter().filter(|module| rank(module).is_none());
    let mut faults: Vec<_> = strays.map(|module| format!("{module} is in no layer")).collect();
    for Import { file, from, to } in &source.imports {
        if rank(&to[0]) < rank(&from[0]) {
            faults.push(format!("{file} imports {}", to[0]));
        }
    }
    for layer in layers {
        let mut graph: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for Import { from, to, .. } in &source.imports {
            if let ([top, from, ..], [same, to, ..]) = (&from[..], &to[..])
                && top == layer
                && same == layer
                && from != to
            {
                graph.entry(from).or_default().insert(to);
            }
        }
        let in_cycle: Vec<_> = graph.keys().copied().filter(|module| leads_back(&graph, module)).collect();
        if !in_cycle.is_empty() {
            faults.push(format!("in {layer}, these form a cycle: {}", in_cycle.join(", ")));
        }
    }
    faults
}

fn leads_back(graph: &BTreeMap<&str, BTreeSet<&str>>, start: &str) -> bool {
    let (mut reached, mut waiting) = (BTreeSet::new(), vec![start]);
    while let Some(module) = waiting.pop() {
        waiting.extend(graph.get(module).into_iter().flatten().filter(|next| reached.insert(**next)));
    }
    reached.contains(start)
}

fn ban_faults(source: &Source, bans: &[(&str, &[&str])]) -> Vec<String> {
    let is_banned = |Import { from, to, .. }: &&Import| {
        bans.iter().any(|(module, banned)| *module == from[0] && banned.contains(&to[0].as_str()))
    };
    source.imports.iter().filter(is_banned).map(|it| format!("{} imports {}", it.file, it.to[0])).collect()
}

#[derive(Default)]
struct Source {
    top_level: BTreeSet<String>,
    imports: Vec<Import>,
}

/// Both paths start at the crate's root.
struct Import {
    file: String,
    from: Vec<String>,
    to: Vec<String>,
}

impl Source {
    fn of_crate(name: &str) -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(name).join("src");
        let paths = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().map(|it| it.unwrap().into_path());
        let files: Vec<_> = paths
            .filter(|path| path.extension().is_some_and(|it| it == "rs"))
            .map(|path| {
                (path.strip_prefix(&root).unwrap().display().to_string(), std::fs::read_to_string(path).unwrap())
            })
            .filter(|(file, _)| !["lib.rs", "main.rs"].contains(&file.as_str()))
            .collect();
        Self::of(files.iter().map(|(file, text)| (file.as_str(), text.as_str())))
    }

    fn of<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut source = Self::default();
        for (file, text) in files {
            let module: Vec<_> =
                file.trim_end_matches(".rs").split('/').filter(|part| *part != "mod").map(str::to_owned).collect();
            source.top_level.insert(module[0].clone());
            source.scan(file, &module, text.parse().expect(file));
        }
        source
    }

    /// Reads tokens and not a syntax tree, so that paths inside macros count too.
    fn scan(&mut self, file: &str, module: &[String], tokens: TokenStream) {
        let tokens = Vec::from_iter(tokens);
        for at in 0..tokens.len() {
            match (&tokens[..at], &tokens[at]) {
                ([.., TokenTree::Ident(keyword), name], TokenTree::Group(body)) if keyword == "mod" => {
                    self.scan(file, &[module, &[name.to_string()]].concat(), body.stream());
                }
                (_, TokenTree::Group(group)) => self.scan(file, module, group.stream()),
                ([.., TokenTree::Ident(_), first, second], _) if is(first, ':') && is(second, ':') => {}
                (_, TokenTree::Ident(root)) if root == "crate" || root == "super" => {
                    let paths = paths(module.to_vec(), &tokens[at..]).into_iter().filter(|to| !to.is_empty());
                    self.imports.extend(paths.map(|to| Import { file: file.to_owned(), from: module.to_vec(), to }));
                }
                _ => {}
            }
        }
    }
}

/// The paths that `tokens` begin with, read from `base`: one, or several where braces follow.
fn paths(mut base: Vec<String>, tokens: &[TokenTree]) -> Vec<Vec<String>> {
    match tokens.first() {
        Some(TokenTree::Ident(name)) if name == "crate" => base.clear(),
        Some(TokenTree::Ident(name)) if name == "super" => drop(base.pop()),
        Some(TokenTree::Ident(name)) if name != "self" => base.push(name.to_string()),
        Some(TokenTree::Group(list)) if list.delimiter() == Delimiter::Brace => {
            let list = Vec::from_iter(list.stream());
            return list.split(|token| is(token, ',')).flat_map(|item| paths(base.clone(), item)).collect();
        }
        _ => {}
    }
    match tokens {
        [_, first, second, rest @ ..] if is(first, ':') && is(second, ':') => paths(base, rest),
        _ => vec![base],
    }
}

fn is(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}
