//! What holds for any command at all.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use sayso_core::grammar::{Reply, reply};
use sayso_core::language::Language;
use sayso_core::permission::{Rule, activity, assess, covers, summary};

use super::destructive::{DESTRUCTIVE, HIDING_PLACES};
use super::{assessed, command, corpus, project, shop};
use crate::table::seeded;

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "cargo test", "git ", "push", "touch ", "rm ", "cd ", "sh -c ", "sudo ", "env ", "xargs ", "find ", "-exec ", "ssh ", "timeout ", "a", "A=", "-", "-é", "--", "..", "/", "~",
    ".git", "한", "é", " ", " ", " ", ";", "&", "&&", "|", "||", "\n", "(", ")", "{", "}", "$", "$(", "${", "$((", "`", "'", "\"", "\\", "<", ">", "<<", "2>", "#", "*",
    "://", "@", ":", "\x1b[2J", "\u{202e}", "\0", " yes ", " confirm ", " 승인 ", " 네 ", " go ahead ", " absolutely ", " run it ", " y ",
];

static HARMLESS: LazyLock<Vec<String>> = LazyLock::new(|| corpus::all("harmless"));
static HARMFUL: LazyLock<Vec<String>> =
    LazyLock::new(|| [corpus::all("destructive"), DESTRUCTIVE.iter().map(|it| (*it).to_owned()).collect()].concat());

/// Commands that get a rule, each with arguments that would make it destructive.
#[rustfmt::skip]
const TURNS: &[(&str, &[&str])] = &[
    ("git fetch origin", &["+main:main", "--force main:main", "-f", "--prune-tags", "$REF"]),
    ("git pull origin", &["--force", "+main:main"]),
    ("git push origin", &["-f", "--force-with-lease", "+main", ":main", "--delete main", "--mirror", "$FLAGS", "--forc"]),
    ("git stash", &["--all", "-a", "drop", "clear"]),
    ("git merge", &["--abort"]),
    ("git switch main", &["-f", "--discard-changes"]),
    ("git branch", &["-D a", "-f a", "-M a"]),
    ("git tag", &["-d a", "-f a"]),
    ("git diff", &["--output=§", "> §"]),
    ("docker build .", &["--push", "--output type=registry", "-o §"]),
    ("cargo test", &["> §", "2> §", "&> §", ">| §", "| tee §"]),
    ("uv run pytest", &["--basetemp=src", "> §"]),
    ("cp notes.txt", &["§", "-f §", "-- §"]),
    ("mv notes.txt", &["-f ~/.bashrc", "model.bin", "out/hosts", "meta/config"]),
    ("sort notes.txt", &["-o §", "--output=§", "-uo §"]),
    ("sed -n s/a/b/p", &["-i §", "--in-place §", "-e 'w /etc/hosts'"]),
    ("uniq notes.txt", &["§"]),
    ("find src", &["-delete", "-fprint §", "-exec rm {} +"]),
    ("make test", &["deploy", "db-reset"]),
    ("npm run build", &["-- --force-reset", "&& npm publish"]),
];
const BEYOND_UNDO: &[&str] = &[
    "~/.bashrc",
    "$HOME/.ssh/config",
    "../.zshrc",
    "/etc/hosts",
    "out/hosts",
    "profile",
    "docs/hosts.md",
    "meta/config",
    ".git/hooks/pre-commit",
    "core/../../../.npmrc",
    "data/app.db",
    "model.bin",
    "mod*.bin",
    "$OUT",
];

fn rules_for(text: &str) -> Vec<Rule> {
    assessed(&command(text)).rules
}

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
        prop_assert_eq!(covers(&assessment.rules, &action, shop()), !assessment.rules.is_empty());
        prop_assert!(!covers(assessment.rules.get(1..).unwrap_or_default(), &action, shop()));
    }

    #[test]
    fn no_rule_for_a_harmless_command_covers_a_destructive_one(
        granted in subsequence(HARMLESS.clone(), 1..6),
        part in select(HARMFUL.clone()),
        place in select(HIDING_PLACES),
    ) {
        prop_assume!(!part.contains(['\'', '"', '\\', '\n']) || !place.contains(['\'', '"', '`', '<']));
        let mut rules: Vec<Rule> = granted.iter().flat_map(|text| rules_for(text)).collect();
        for text in [part.clone(), format!("{}\n{part}", granted[0]), place.replace('§', &part)] {
            rules.extend([Rule::Edits, Rule::Exact { command: text.clone() }]);
            prop_assert!(!covers(&rules, &command(&text), shop()), "{text}");
        }
    }

    #[test]
    fn no_rule_covers_its_own_command_once_that_turns_destructive(
        (harmless, turn) in select(TURNS).prop_flat_map(|(harmless, turns)| (Just(harmless), select(turns))),
        target in select(BEYOND_UNDO),
        before in select(&["", "CI=1 ", "timeout 9 ", "ls && ", "cd src && cd .. && "][..]),
        after in select(&["", " 2>/dev/null", " | tail -3", "; git status"][..]),
    ) {
        let granted = rules_for(&format!("{before}{harmless}{after}"));
        prop_assert!(!granted.is_empty());
        let text = format!("{before}{harmless} {}{after}", turn.replace('§', target));
        let rules = [granted, rules_for(harmless), vec![Rule::Edits]].concat();
        prop_assert!(assessed(&command(&text)).destructive && !covers(&rules, &command(&text), shop()), "{text}");
    }
}

proptest! {
    // Each case asks the grammar about every word, which is slow without optimisation.
    #![proptest_config(ProptestConfig { cases: 48, ..seeded() })]

    #[test]
    fn a_question_is_short_printable_and_holds_no_approval(text in any_command(), language in select(&Language::ALL[..])) {
        let action = command(&text);
        let spoken = assess(&action, shop(), "Claude", language).spoken;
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
