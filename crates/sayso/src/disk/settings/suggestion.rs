//! Puts the parser's complaints in the user's terms: a "did you mean" for a name, and plain words for a Rust type.

use toml_edit::de::Error;

use super::Settings;

/// Below this, two names have little more than some letters in common.
const ALIKE: f64 = 0.8;

pub fn explain(error: &Error) -> String {
    let (message, whole) = (error.message(), error.to_string());
    let plain = in_plain_words(message).map(|plain| whole.replace(message, &plain));
    format!("{}{}", plain.unwrap_or(whole), did_you_mean(message).unwrap_or_default())
}

fn in_plain_words(message: &str) -> Option<String> {
    let (found, expected) = message.rsplit_once(", expected ")?;
    let expected = match expected {
        "f32" | "f64" => "a number, with no quotes",
        "u32" | "u64" | "usize" => "a whole number, 0 or more, with no quotes",
        "a boolean" => "true or false, with no quotes",
        "a sequence" => "a list in square brackets",
        "a string" => "text in quotes",
        "a map" => "a table",
        _ if expected.starts_with("struct ") => "a table",
        _ => return None,
    };
    Some(format!("{found}, expected {expected}"))
}

/// `message` is serde's: "unknown field `x`, expected one of `a`, `b`".
fn did_you_mean(message: &str) -> Option<String> {
    let rest = message.strip_prefix("unknown field").or_else(|| message.strip_prefix("unknown variant"))?;
    let mut names = quoted_names(rest);
    let unknown = names.next()?.to_lowercase().replace('-', "_");
    // A right name under the wrong heading is the likelier mistake, if there is such a name.
    let tables = std::iter::once(String::new()).chain(names_in(""));
    let home = tables.filter(|_| message.starts_with("unknown field")).find(|table| names_in(table).contains(&unknown));
    let misplaced = home.map(|table| match table.as_str() {
        "" => format!("Did you mean `{unknown}`, above the first [heading]?"),
        table => format!("Did you mean `{unknown}`, under [{table}]?"),
    });
    let likeness = |name: &str| strsim::jaro_winkler(name, &unknown);
    let nearest = names.filter(|name| likeness(name) >= ALIKE).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    misplaced.or(nearest.map(|name| format!("Did you mean `{name}`?")))
}

/// The names that the parser itself lists when it meets an unknown one in `table`, which is empty for the top level.
pub(super) fn names_in(table: &str) -> Vec<String> {
    let heading = if table.is_empty() { String::new() } else { format!("[{table}]") };
    let error = toml_edit::de::from_str::<Settings>(&format!("{heading}\nunheard_of = 1")).err();
    let listed = error.as_ref().and_then(|error| error.message().strip_prefix("unknown field `unheard_of`"));
    quoted_names(listed.unwrap_or_default()).map(str::to_owned).collect()
}

pub(super) fn quoted_names(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misspelt_or_misplaced_setting_gets_a_suggestion() {
        let explained = |text| explain(&toml_edit::de::from_str::<Settings>(text).unwrap_err());
        for (text, suggestion) in [
            ("langauge = 'en'", "Did you mean `language`?"),
            ("[speach]", "Did you mean `speech`?"),
            ("[speech]\nwake_word = []", "Did you mean `wake_words`?"),
            ("[dispatch]\ngate = 'allways'", "Did you mean `always`?"),
            ("cues = false", "Did you mean `cues`, under [speech]?"),
            ("[speech]\nagent = 'codex'", "Did you mean `agent`, above the first [heading]?"),
        ] {
            assert!(explained(text).ends_with(suggestion), "{}", explained(text));
        }
        assert!(!explained("zebra = 1").contains("Did you mean"));
    }

    #[test]
    fn a_value_of_the_wrong_kind_is_explained_without_rust_s_types() {
        for (text, expected) in [
            ("[speech]\nspeed = '1.2'", "expected a number"),
            ("[speech]\nthreads = -1", "expected a whole number, 0 or more"),
            ("[speech]\ncues = 'no'", "expected true or false"),
            ("speech = 1", "expected a table"),
        ] {
            let explained = explain(&toml_edit::de::from_str::<Settings>(text).unwrap_err());
            assert!(explained.contains(expected), "{explained}");
        }
    }
}
