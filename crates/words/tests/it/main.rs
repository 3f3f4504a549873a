//! What holds for any line. `core/tests/aloud.tsv` has whole sentences.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sayso_words::Language::{English, Korean};
use sayso_words::{Language, Pronunciations, say, symbol_name};

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    " ", " ", " ", "0", "1", "12", "007", "2026", "99999999999999999999", ".", ",", ":", "/", "-", "–", "~", "$", "%", "<", ">", "=",
    "*", "^", "+", "#", "@", "&", "|", "_", "(", ")", "[", "]", "`", "'", "\\", "x", "e", "s", "k", "v", "ms", "am", "th", "0x", "Jan",
    "useEffect", "é", "개", "번", "만", "월", "를", "字", "✅", "→", "²", "⁻", "°", "🎉", "٣",
];

fn usual(written: &str, language: Language) -> String {
    say(written, language, &Pronunciations::default())
}

#[test]
fn a_symbol_between_words_or_numbers_is_heard() {
    for language in [English, Korean] {
        for symbol in "+-*/=<>^%&|~@#$\\±×÷≤≥≠≈→←∈⊗€".chars() {
            for (left, right) in [("3", "4"), ("3 ", " 4"), ("3 ", "4"), ("n ", " m")] {
                let [with, without] = [format!("{left}{symbol}{right}"), format!("{left} {right}")];
                let letters = |line: &str| usual(line, language).replace(|it: char| !it.is_alphabetic(), "");
                assert_ne!(letters(&with), letters(&without), "{with:?} in {language:?}");
            }
        }
    }
}

#[test]
fn between_backticks_every_symbol_has_its_name() {
    for language in [English, Korean] {
        for symbol in ('!'..='~').filter(|it| it.is_ascii_punctuation() && !"`_".contains(*it)) {
            let said = usual(&format!("`1{symbol}2`"), language);
            assert!(said.contains(symbol_name(symbol, language).unwrap()), "{symbol}: {said}");
        }
    }
    assert_eq!(usual("rm -rf `~/logs/1-5`.", English), "RM dash R F your home folder slash logs slash one dash five.");
}

#[test]
fn the_users_way_comes_first() {
    let own =
        [("Qt", "cute"), ("cube control", "kube CTL"), ("next.js", "next"), ("Acme DB", "애크미"), ("tf", "T F 2")];
    let own: Pronunciations = own.into_iter().collect();
    let rows = [
        ("qt, QtWidgets and qt_app, not quit.", English, "cute, cute Widgets and cute app, not quit."),
        ("Run kubectl on Next.js with tf.", English, "Run cube CTL on next with T F two."),
        ("AcmeDB는 Qt로 써요.", Korean, "애크미는 큐트로 써요."),
        ("Use acme-db.", English, "Use acme-DB."),
    ];
    for (written, language, wanted) in rows {
        assert_eq!(say(written, language, &own), wanted);
    }
}

#[test]
fn large_numbers_are_named_in_each_languages_own_groups() {
    assert_eq!(usual("1,234,000,567", English), "one billion two hundred thirty-four million five hundred sixty-seven");
    assert_eq!(usual("1,234,000,567", Korean), "십이억 삼천사백만 오백육십칠");
    assert_eq!(usual("110,011, 0.25M", Korean), "십일만 십일, 이십오만");
    assert_eq!(usual("4155550123", English), "four one five five five five zero one two three");
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_figure_or_symbol_is_left(fragments in prop::collection::vec(prop::sample::select(FRAGMENTS), 0..12)) {
        for language in [English, Korean] {
            let said = usual(&fragments.concat(), language);
            let is_plain = |letter: char| letter.is_alphabetic() || " .,:-()'".contains(letter);
            prop_assert!(said.chars().all(is_plain), "{said:?}");
            prop_assert!(language == English || !said.contains(|it: char| it.is_ascii_alphabetic()), "{said:?}");
        }
    }

    #[test]
    fn any_text_can_be_read(text in any::<String>()) {
        for language in [English, Korean] {
            prop_assert!(!usual(&text, language).contains(|it: char| it.is_control() || it.is_ascii_digit()));
        }
    }
}
