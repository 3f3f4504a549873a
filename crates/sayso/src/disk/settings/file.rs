//! Reads `config.toml`, and changes values in it without disturbing the rest.

use std::path::Path;

use anyhow::{Context, Result};
use sayso_core::effect::Preference;
use sayso_core::grammar::Sensitivity;
use sayso_core::speakable::Pronunciations;
use sayso_core::voices::Pronunciation;
use serde::Serialize;
use toml_edit::ser::ValueSerializer;
use toml_edit::{DocumentMut, Item, Value};

use crate::disk::home::Home;
use crate::disk::whole_file;

const MAX_BYTES: usize = 1 << 20;

/// A missing file reads as an empty one.
pub fn read(path: &Path) -> Result<String> {
    Ok(whole_file::read(path, MAX_BYTES)?.unwrap_or_default())
}

pub fn save(home: &Home, preference: Preference) -> Result<()> {
    let (key, value): (_, Value) = match preference {
        Preference::Language(language) => ("language", language.map_or("auto", |it| it.code()).into()),
        Preference::Speed(speed) => ("speech.speed", ((f64::from(speed) * 100.0).round() / 100.0).into()),
        Preference::Notify(notify) => ("push.notify", notify.serialize(ValueSerializer::new())?),
        Preference::Sensitivity(Sensitivity::Normal) => ("speech.sensitivity", "normal".into()),
        Preference::Sensitivity(Sensitivity::Conservative) => ("speech.sensitivity", "conservative".into()),
    };
    set(home, &[(key, value)])
        .with_context(|| format!("cannot save {key} in {}, so it holds for this run only", home.settings().display()))
}

/// Sets each dotted key, such as `speech.input`.
pub fn set(home: &Home, changes: &[(&str, Value)]) -> Result<()> {
    edit(home, |document| changes.iter().try_for_each(|(key, value)| put(document, key, value.clone())))
}

/// It takes the place of any other way of writing the same word.
pub fn save_pronunciation(home: &Home, Pronunciation { written, spoken }: &Pronunciation) -> Result<()> {
    edit(home, |document| {
        let table = document.get_mut("speech").and_then(|speech| speech.as_table_like_mut()?.get_mut("say"));
        if let Some(table) = table.and_then(Item::as_table_like_mut) {
            let mut names: Vec<String> = table.iter().map(|(name, _)| name.to_owned()).collect();
            names.retain(|name| Pronunciations::key(name) == Pronunciations::key(written));
            for name in names {
                table.remove(&name);
            }
        }
        spoken.iter().try_for_each(|spoken| put_at(document, &["speech", "say", written], spoken.into()))
    })
    .with_context(|| format!("cannot save it in {}, so it holds for this run only", home.settings().display()))
}

/// Puts a setting back to its default.
pub fn unset(home: &Home, table: &str, name: &str) -> Result<()> {
    edit(home, |document| {
        document.get_mut(table).and_then(Item::as_table_like_mut).map(|table| table.remove(name));
        Ok(())
    })
}

/// Whether the file names this top-level setting.
pub fn is_set(home: &Home, name: &str) -> Result<bool> {
    Ok(read(&home.settings())?.parse::<DocumentMut>()?.contains_key(name))
}

fn edit(home: &Home, change: impl FnOnce(&mut DocumentMut) -> Result<()>) -> Result<()> {
    let _lock = home.lock("settings")?;
    let path = home.settings();
    let mut document: DocumentMut = read(&path)?.parse()?;
    change(&mut document)?;
    whole_file::replace(&path, &document.to_string())
}

/// The comments around an old value stay.
pub fn put(document: &mut DocumentMut, key: &str, value: Value) -> Result<()> {
    put_at(document, &Vec::from_iter(key.split('.')), value)
}

fn put_at(document: &mut DocumentMut, path: &[&str], mut value: Value) -> Result<()> {
    let mut slot = document.as_item_mut();
    let mut is_inline = false;
    for name in path {
        // Within an inline table, indexing makes what is missing. Elsewhere a table gets a heading.
        if slot.is_none() && !is_inline {
            let mut table = toml_edit::Table::new();
            table.set_implicit(true);
            *slot = Item::Table(table);
        }
        is_inline |= slot.is_inline_table();
        slot = slot.get_mut(name).with_context(|| format!("what should hold {} is not a table", path.join(".")))?;
    }
    *value.decor_mut() = slot.as_value().map(|old| old.decor().clone()).unwrap_or_default();
    *slot = Item::Value(value);
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use sayso_core::language::Language;

    use super::*;

    #[test]
    fn saving_keeps_comments_and_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let (home, real) = (Home::at(folder.path().to_owned()), folder.path().join("dotfile"));
        fs::write(&real, "# mine\nlanguage = \"en\"  # for now\n\n[agents.codex]\nmodel = 'x'\n").unwrap();
        std::os::unix::fs::symlink(&real, home.settings()).unwrap();

        save(&home, Preference::Language(Some(Language::Korean))).unwrap();
        save(&home, Preference::Speed(0.85)).unwrap();

        let expected =
            "# mine\nlanguage = \"ko\"  # for now\n\n[agents.codex]\nmodel = 'x'\n\n[speech]\nspeed = 0.85\n";
        assert_eq!(fs::read_to_string(&real).unwrap(), expected);
        assert!(home.settings().is_symlink());
    }

    #[test]
    fn a_file_that_has_been_broken_meanwhile_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path().to_owned());
        fs::write(home.settings(), "language = ").unwrap();
        assert!(save(&home, Preference::Speed(1.0)).is_err());
        assert_eq!(fs::read_to_string(home.settings()).unwrap(), "language = ");
    }

    #[test]
    fn a_file_saved_by_a_windows_editor_reads_like_a_clean_one() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("config.toml");
        let text = "\u{feff}# 설정\r\n";
        for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
            fs::write(&path, bytes).unwrap();
            assert_eq!(read(&path).unwrap(), "# 설정\r\n");
        }
    }
}
