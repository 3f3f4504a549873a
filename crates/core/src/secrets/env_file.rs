//! The secrets in a `.env` file.

use super::patterns;
use super::values::{changes, is_literal, is_no_plain_word};
use crate::env_file::{Assignment, assignments};
use crate::word_list::listed_in_any_case;

const SECRET: &str = "key apikey secret token password passwd passphrase pass pwd pw auth credentials salt pepper";
/// As the last part of a name, these say that the value is only about a secret.
const OPEN: &str = "id url uri host domain path file dir name user region version algorithm type ttl expiry \
    sha commit hash checksum digest rev revision";
const SHORTEST_NAMELESS: usize = 20;

pub(super) fn secrets(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    // A line that has been commented out often holds a key that still works.
    for Assignment { name, value, .. } in assignments(text) {
        if value.contains("://") {
            found.extend(patterns::find(value).into_iter().map(|secret| &value[secret]));
            continue;
        }
        let parts = || name.rsplit(['_', '.', ':', '-']);
        let is_named = patterns::is_secret_name(name) || parts().any(|part| listed_in_any_case(SECRET, part));
        let is_open = parts().next().is_some_and(|last| listed_in_any_case(OPEN, last));
        let is_key = value.split(['-', '_']).any(|part| part.len() >= SHORTEST_NAMELESS && changes(part) >= 4);
        if !is_open && (is_named || is_key) {
            found.push(value);
        }
    }
    // Anyone may have written the file, and it must not hide a command, a flag or a path from whoever allows it.
    found.retain(|value| !value.contains(char::is_whitespace) && !value.starts_with(['-', '/', '.', '~']));
    // A password such as "postgres" would take that word out of every sentence.
    found.retain(|value| is_no_plain_word(value) || is_literal(value) && value.matches('-').count() >= 3);
    found
}
