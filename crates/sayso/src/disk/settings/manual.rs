//! Keeps docs/settings.md true to the parser.

use std::collections::BTreeSet;
use std::path::Path;

use super::Settings;
use super::suggestion::{names_in, quoted_names};

const MANUAL: &str = include_str!("../../../../../docs/settings.md");

/// The text under the table's heading. A table with no heading of its own is described in its parent's.
fn section(table: &str) -> &'static str {
    let heading = if table.is_empty() { "## Top level\n".to_owned() } else { format!("## `[{table}]`\n") };
    match MANUAL.split_once(&heading) {
        Some((_, rest)) => rest.split("\n#").next().unwrap(),
        None => section(table.rsplit_once('.').unwrap_or_else(|| panic!("[{table}] has no heading")).0),
    }
}

/// Every table that takes fixed names, with those names. `NAME` stands for one of the user's own.
fn tables(table: String) -> Vec<(String, Vec<String>)> {
    let names = names_in(&table);
    let within = |name: &String| {
        let inner = format!("{table}.{name}").trim_start_matches('.').to_owned();
        let named = format!("{inner}.NAME");
        [inner, named].into_iter().find(|it| !names_in(it).is_empty())
    };
    let inner: Vec<_> = names.iter().filter_map(within).flat_map(tables).collect();
    [vec![(table, names)], inner].concat()
}

#[test]
fn every_setting_is_described_under_its_own_heading() {
    let tables = tables(String::new());
    assert!(tables.iter().any(|(table, _)| table == "discord.bots.NAME"));
    for (table, names) in &tables {
        let quoted: BTreeSet<_> = quoted_names(section(table)).flat_map(|name| name.split('.')).collect();
        for name in names {
            let path = format!("{table}.{name}").trim_start_matches('.').to_owned();
            let is_table = tables.iter().any(|(table, _)| table.trim_end_matches(".NAME") == path);
            assert!(is_table || quoted.contains(name.as_str()), "{path} is not in docs/settings.md");
        }
    }
}

#[test]
fn every_setting_that_is_described_exists() {
    let tables = tables(String::new());
    for (table, _) in &tables {
        let is_here = |(other, _): &&(String, _)| other.starts_with(table) || section(other) == section(table);
        let known: Vec<_> = tables.iter().filter(is_here).flat_map(|(_, names)| names).collect();
        let first_cells = section(table).lines().filter_map(|row| row.strip_prefix('|')?.split('|').next());
        for name in first_cells.flat_map(quoted_names).flat_map(|name| name.split('.')) {
            assert!(known.iter().any(|known| *known == name), "[{table}] has no {name}");
        }
    }
}

#[test]
fn the_example_loads() {
    let example = MANUAL.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    Settings::parse(example, Path::new("/settings")).unwrap();
}
