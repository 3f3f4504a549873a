//! Reads `config.toml`, and changes one value in it without disturbing the rest.

use std::path::Path;

use anyhow::{Context, Result};
use sayso_core::effect::Preference;
use sayso_core::grammar::Sensitivity;
use toml_edit::{DocumentMut, Item, Value};

use crate::home::Home;
use crate::whole_file;

const MAX_BYTES: usize = 1 << 20;

/// A missing file reads as an empty one.
pub fn read(path: &Path) -> Result<String> {
    Ok(whole_file::read(path, MAX_BYTES)?.unwrap_or_default())
}

pub fn save(home: &Home, preference: Preference) -> Result<()> {
    let (table, key, value): (_, _, Value) = match preference {
        Preference::Language(language) => (None, "language", language.map_or("auto", |it| it.code()).into()),
        Preference::Speed(speed) => (Some("speech"), "speed", ((f64::from(speed) * 100.0).round() / 100.0).into()),
        Preference::Sensitivity(Sensitivity::Normal) => (Some("speech"), "sensitivity", "normal".into()),
        Preference::Sensitivity(Sensitivity::Conservative) => (Some("speech"), "sensitivity", "conservative".into()),
    };
    let _lock = home.lock("settings")?;
    let path = home.settings();
    let saved = || {
        let mut document: DocumentMut = read(&path)?.parse()?;
        let table = match table {
            Some(name) => document.entry(name).or_insert_with(toml_edit::table).as_table_like_mut(),
            None => document.as_item_mut().as_table_like_mut(),
        };
        let slot = table.context("`speech` is not a table")?.entry(key).or_insert(Item::None);
        let decor = slot.as_value().map(|old| old.decor().clone()).unwrap_or_default();
        let mut value = value;
        *value.decor_mut() = decor;
        *slot = Item::Value(value);
        whole_file::replace(&path, &document.to_string())
    };
    saved().with_context(|| format!("cannot save {key} in {}, so it holds for this run only", path.display()))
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
