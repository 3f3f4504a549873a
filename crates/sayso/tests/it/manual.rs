//! Keeps the manual true to the command line, and its links whole.

use std::fs;
use std::path::{Path, PathBuf};

use clap::{Arg, Command, CommandFactory};
use pulldown_cmark::{Event, Options, Parser, Tag};
use sayso::commands::cli::Cli;

use crate::desk::assert_has;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn pages() -> Vec<(PathBuf, String)> {
    let files = ["", "docs", "bench"].iter().flat_map(|folder| fs::read_dir(Path::new(ROOT).join(folder)).unwrap());
    let pages = files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

#[test]
fn every_command_and_flag_is_in_the_reference() {
    fn check(command: &Command, manual: &str) {
        command.get_arguments().filter_map(Arg::get_long).for_each(|flag| assert_has(manual, &format!("--{flag}")));
        for subcommand in command.get_subcommands() {
            assert_has(manual, &format!("{} {}", command.get_name(), subcommand.get_name()));
            check(subcommand, manual);
        }
    }
    check(&Cli::command(), include_str!("../../../../docs/commands.md"));
}

#[test]
fn every_command_and_flag_that_a_page_quotes_exists() {
    let mut cli = Cli::command();
    cli.build();
    let mut quoted = 0;
    for (path, text) in pages() {
        for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
            let Event::Code(code) = event else { continue };
            let Some(line) = code.strip_prefix("sayso ") else { continue };
            let (mut command, mut takes_value) = (&cli, false);
            for word in line.split(' ').map(|word| word.trim_matches(['[', ']'])).take_while(|word| *word != "--") {
                if let Some(flag) = word.strip_prefix("--") {
                    let found = command.get_arguments().find(|it| it.get_long() == Some(flag));
                    takes_value =
                        found.unwrap_or_else(|| panic!("{}: no `{code}`", path.display())).get_action().takes_values();
                } else if !std::mem::take(&mut takes_value)
                    && command.has_subcommands()
                    && word.chars().all(|letter| letter.is_ascii_lowercase() || letter == '-')
                {
                    command =
                        command.find_subcommand(word).unwrap_or_else(|| panic!("{}: no `{code}`", path.display()));
                }
            }
            quoted += 1;
        }
    }
    assert!(quoted > 0);
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let heading = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        heading.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    for (path, text) in pages() {
        for event in Parser::new(&text) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event else { continue };
            if dest_url.contains("://") {
                continue;
            }
            let (file, wanted) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { path.clone() } else { path.parent().unwrap().join(file) };
            let has_heading = |text: String| text.lines().any(|line| line.starts_with('#') && anchor(line) == wanted);
            let is_there =
                if wanted.is_empty() { target.exists() } else { fs::read_to_string(target).is_ok_and(has_heading) };
            assert!(is_there, "{}: {dest_url}", path.display());
        }
    }
}
