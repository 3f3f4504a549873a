//! BYAN's `agent-manifest.csv`: one specialist a row.

use anyhow::{Context, Result};
use sayso_core::specialist::Fields;

/// Spreadsheets save with any of these.
const DELIMITERS: [u8; 4] = *b",;\t|";
/// The columns that make up the prompt. `path` is not followed: that file only works inside BYAN's own menus.
const PROMPT: [(&str, &str); 5] = [
    ("title", "You are"),
    ("role", "Role"),
    ("identity", "Background"),
    ("communicationstyle", "Manner"),
    ("principles", "Principles"),
];

pub(super) fn rows(text: &str) -> Result<Vec<Fields>> {
    let rows = DELIMITERS.into_iter().find_map(|delimiter| rows_parted_by(text, delimiter));
    rows.context("it is not an agent manifest, which has a header with the columns name, and title or role")
}

fn rows_parted_by(text: &str, delimiter: u8) -> Option<Vec<Fields>> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    let mut records = reader.from_reader(text.as_bytes()).into_records().flatten();
    let key = |cell: &str| cell.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
    let header = records.by_ref().map(|record| record.iter().map(key).collect::<Vec<_>>()).find(|keys| {
        let has = |wanted: &str| keys.iter().any(|key| key == wanted);
        has("name") && (has("title") || has("role"))
    })?;
    let fields = |record: csv::StringRecord| {
        let cell = |wanted: &str| {
            let cell = header.iter().position(|key| key == wanted).and_then(|column| record.get(column));
            Some(html_escape::decode_html_entities(cell?).replace("\r\n", "\n")).filter(|cell| !cell.is_empty())
        };
        let prompt = PROMPT.iter().filter_map(|(column, label)| Some(format!("{label}: {}", cell(column)?)));
        Fields {
            name: cell("name").unwrap_or_default(),
            description: ["title", "role"].into_iter().filter_map(cell).collect::<Vec<_>>().join(". "),
            prompt: prompt.collect::<Vec<_>>().join("\n\n"),
            ..Fields::default()
        }
    };
    let is_row = |record: &csv::StringRecord| {
        !record.as_slice().is_empty() && !record.iter().map(key).eq(header.iter().cloned())
    };
    Some(records.filter(is_row).map(fields).collect())
}
