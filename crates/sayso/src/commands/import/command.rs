//! `sayso import`.

use std::path::Path;

use anyhow::Result;

use crate::console::print;
use crate::disk::home::Home;

/// With no file, the environment is read.
pub fn run(home: &Home, file: Option<&Path>, dry_run: bool) -> Result<()> {
    let plan = file.map_or_else(|| super::from_environment(home), |file| super::from_file(home, file))?;
    let backups = if dry_run { Vec::new() } else { plan.apply()? };
    table("Carried", &plan.carried)?;
    // A variable that several engines shared may have been of use to one of them.
    let is_carried = |name: &String| plan.carried.iter().any(|(carried, _)| carried == name);
    table("Not carried", plan.left_out.iter().filter(|(name, _)| !is_carried(name)))?;
    plan.notes.iter().try_for_each(print)?;
    backups.iter().try_for_each(|backup| print(format!("What was there is in {}", backup.display())))?;
    Ok(print(match dry_run {
        true => "Nothing was changed. Run it without --dry-run to import.".to_owned(),
        false => format!("The settings are in {}. Next: sayso doctor", home.settings().display()),
    })?)
}

/// One row for each name.
fn table<'a>(heading: &str, rows: impl IntoIterator<Item = &'a (String, String)>) -> Result<()> {
    let mut merged: Vec<(&str, Vec<&str>)> = Vec::new();
    for (name, text) in rows {
        match merged.iter_mut().find(|(known, _)| known == name) {
            Some((_, texts)) => texts.extend((!texts.contains(&text.as_str())).then_some(text.as_str())),
            None => merged.push((name.as_str(), vec![text.as_str()])),
        }
    }
    let Some(width) = merged.iter().map(|(name, _)| name.len().min(40)).max() else { return Ok(()) };
    print(format!("{heading}:"))?;
    merged.iter().try_for_each(|(name, texts)| print(format!("  {name:width$}  {}", texts.join(", "))))?;
    Ok(print("")?)
}
