//! What holds for any command at all.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::select;
use sayso_core::grammar::{Reply, reply};
use sayso_core::language::Language;
use sayso_core::permission::{Rule, activity, assess, covers, summary};

use super::destructive::{DESTRUCTIVE, HIDING_PLACES};
use super::{assessed, command, project};
use crate::table::seeded;

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "cargo test", "git ", "push", "touch ", "rm ", "cd ", "sh -c ", "sudo ", "env ", "xargs ", "find ", "-exec ", "ssh ", "timeout ", "a", "A=", "-", "-é", "--", "..", "/", "~",
    ".git", "한", "é", " ", " ", " ", ";", "&", "&&", "|", "||", "\n", "(", ")", "{", "}", "$", "$(", "${", "$((", "`", "'", "\"", "\\", "<", ">", "<<", "2>", "#", "*",
    "://", "@", ":", "\x1b[2J", "\u{202e}", "\0", " yes ", " confirm ", " 승인 ", " 네 ", " go ahead ", " absolutely ", " run it ", " y ",
];

static GRANTED: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let rules =
        assessed(&command("cargo test; ls; echo > a; cat; git push; find .; git stash; git branch; git tag; tee a"))
            .rules;
    assert_eq!(rules.len(), 11);
    rules
});

fn any_command() -> impl Strategy<Value = String> {
    prop::collection::vec(select(FRAGMENTS), 0..25).prop_map(|fragments| fragments.concat())
}

fn approves(words: &str) -> bool {
    matches!(reply(words, &[]), Reply::Yes | Reply::YesForTask | Reply::Always | Reply::Confirm)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_rules_on_offer_cover_the_command_and_each_is_needed(text in any_command()) {
        let (action, assessment) = (command(&text), assessed(&command(&text)));
        prop_assert!(!assessment.destructive || assessment.rules.is_empty());
        prop_assert_eq!(covers(&assessment.rules, &action, project()), !assessment.rules.is_empty());
        prop_assert!(!covers(assessment.rules.get(1..).unwrap_or_default(), &action, project()));
    }

    #[test]
    fn nothing_destructive_is_ever_covered(
        part in select(DESTRUCTIVE),
        place in select(HIDING_PLACES),
        before in select(&["", "cargo test && ", "cd a; "][..]),
    ) {
        prop_assume!(!part.contains(['\'', '"', '\\', '\n']) || !place.contains(['\'', '"', '`', '<']));
        let text = format!("{before}{}", place.replace('§', part));
        let mut rules = GRANTED.clone();
        rules.extend([Rule::Exact { command: text.clone() }, Rule::Exact { command: part.to_owned() }]);
        prop_assert!(!covers(&rules, &command(&text), project()), "{text}");
    }
}

proptest! {
    // Each case asks the grammar about every word, which is slow without optimisation.
    #![proptest_config(ProptestConfig { cases: 48, ..seeded() })]

    #[test]
    fn a_question_is_short_printable_and_holds_no_approval(text in any_command(), language in select(&Language::ALL[..])) {
        let action = command(&text);
        let spoken = assess(&action, project(), "Claude", language).spoken;
        prop_assert!(spoken.ends_with('.') && spoken.chars().count() < 900, "{spoken}");
        for line in [&spoken, &activity(&action, language), &summary(&action, project())] {
            prop_assert!(!line.contains(|letter: char| letter.is_control() || letter == '\u{202e}'), "{line:?}");
        }
        let words: Vec<&str> = spoken.split(' ').collect();
        let runs = words.windows(1).chain(words.windows(2)).map(|words| words.join(" "));
        for heard in runs.filter(|words| !words.split([' ', ',', '.']).any(|word| word == "y")) {
            prop_assert!(!approves(&heard), "{heard:?} in {spoken}");
        }
    }
}
