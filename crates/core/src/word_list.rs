//! Lists of words that are written in the source as one string, with spaces between them.

/// Whether `list` holds `word`. A `*` at either end of an entry stands for any beginning or ending.
pub fn listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| match (entry.strip_suffix('*'), entry.strip_prefix('*')) {
        (Some(start), _) => word.starts_with(start),
        (None, Some(end)) => word.ends_with(end),
        (None, None) => word == entry,
    })
}

/// For a list in lower case.
pub(crate) fn listed_in_any_case(list: &str, word: &str) -> bool {
    listed(list, &word.to_ascii_lowercase())
}
