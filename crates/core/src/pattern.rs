//! Regular expressions that are written in the source.

use regex_lite::Regex;

pub(crate) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("patterns are constants, and the tests use each of them")
}
