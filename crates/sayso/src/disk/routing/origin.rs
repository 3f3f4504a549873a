//! Finds a directory's origin remote by reading files. git is not run, as a repository's settings can name programs.

use std::path::Path;

use sayso_checkpoints::Layout;

pub fn repo_key(directory: &Path) -> Option<String> {
    let config = Layout::around(directory)?.shared("config")?;
    sayso_core::routing::repo_key(&origin_url(&config)?)
}

/// The first one, which is the one that git fetches from.
fn origin_url(config: &str) -> Option<String> {
    let mut in_origin = false;
    config.lines().find_map(|line| {
        let mut line = line.trim();
        if let Some((header, rest)) = line.strip_prefix('[').and_then(|line| line.split_once(']')) {
            let (section, name) = header.split_once([' ', '\t', '.']).unwrap_or((header, ""));
            in_origin = section.eq_ignore_ascii_case("remote") && name.trim().trim_matches('"') == "origin";
            line = rest;
        }
        let (key, value) = line.split_once('=')?;
        (in_origin && key.trim().eq_ignore_ascii_case("url")).then(|| unquoted(value))
    })
}

/// A value without its quotes and the comment after it.
fn unquoted(value: &str) -> String {
    let (mut text, mut quoted) = (String::new(), false);
    let mut characters = value.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => quoted = !quoted,
            '#' | ';' if !quoted => break,
            '\\' => text.extend(characters.next()),
            _ => text.push(character),
        }
    }
    text
}
