//! Specialists as files, and matching tasks to them by words.

use proptest::prelude::*;
use sayso_core::language::Language;
use sayso_core::specialist::{
    Fields, Fit, Index, Kind, Lesson, Likeness, Origin, Ranking, Specialist, Task, Unusable, built_in, file_text,
    parse_draft, spoken_name, suggested_phase,
};

fn read(text: &str) -> Specialist {
    Fields::of_markdown(text).into_specialist("from-file", Kind::Specialist, Origin::User).unwrap()
}

fn own(name: &str, description: &str) -> Specialist {
    read(&format!("---\nname: {name}\ndescription: {description}\n---\n{description}"))
}

fn index_with(others: &[Specialist]) -> Index {
    Index::new(&[&built_in(), others].concat())
}

fn rank(index: &Index, task: &str) -> Ranking {
    index.rank(&Task::read(task), &Likeness::default())
}

fn best(index: &Index, task: &str) -> String {
    rank(index, task).candidates.remove(0).name
}

#[test]
fn a_head_is_read_however_it_is_broken() {
    let heads = [
        "name: a\ndescription: 'Use for: x and y'\nmodel: opus",
        "name: a\ndescription: Use for: x and y\nmodel: opus # the best",
        "Name: \"a\"\ndescription: >-\n  Use for: x\n  and y\ntools: [Read, Write\nmodel: opus",
        "tools:\n  name: wrong\nhooks: [[name, wrong]]\nname: a\ndescription: |\n  Use for: x\n  and y\nmodel: opus",
        "name:\u{a0}a\ndescription:\u{a0}\"Use for: x and y\"\nmodel: opus",
        "name:a\ndescription:\tUse\nfor: x\nand y\nmodel:opus",
    ];
    for head in heads {
        for line_end in ["\n", "\r\n", "\r"] {
            let found = read(&format!("\u{feff}\n--- \n{head}\n---\n\nOne.\n---\nTwo.\n").replace('\n', line_end));
            let found = (&*found.name, &*found.description, found.model.as_deref(), &*found.prompt);
            assert_eq!(found, ("a", "Use for: x and y", Some("opus"), "One.\n---\nTwo."), "{head}");
        }
    }
}

#[test]
fn names_are_made_safe_and_an_empty_file_is_refused() {
    assert_eq!(read("Only a prompt.").name, "from-file");
    assert_eq!(read("---\nname: UI Designer\n---\nx").name, "ui-designer");
    assert_eq!(read("---\nname: \"../../a\\e[2J\"\n---\nx").name, "a-2j");
    assert_eq!(read("---\nname: re\u{301}dacteur\n---\nx").name, "rédacteur");
    assert_eq!(read("---\nname: unclosed\n\nThe prompt.").prompt, "The prompt.");
    let empty = Fields::of_markdown("---\nname: a\n---\n");
    assert_eq!(empty.into_specialist("", Kind::Skill, Origin::User), Err(Unusable::Empty));
}

#[test]
fn a_draft_is_found_in_a_reply_and_survives_saving() {
    let file =
        "---\nname: Tax Advisor\ndescription: For: \"taxes\" #1\nmodel: opus\n---\nYou advise.\n```\nx\n```\nEnd.";
    for reply in [file.to_owned(), format!("Here:\n\n```markdown\n{file}\n```\n\nShall I save it?")] {
        let draft = parse_draft(&reply).unwrap();
        assert_eq!(
            (&*draft.name, &*draft.prompt, &draft.model),
            ("tax-advisor", "You advise.\n```\nx\n```\nEnd.", &None)
        );
        assert_eq!(read(&file_text(&draft)), draft);
    }
    assert_eq!(parse_draft("I could not find anything about that trade."), None);
}

#[test]
fn a_specialist_has_a_spoken_name_and_a_likely_phase() {
    assert_eq!(spoken_name(&built_in()[2], Language::Korean), "리뷰어");
    assert_eq!(spoken_name(&own("rust-engineer", "x"), Language::English), "rust engineer");
    let phases = ["security-auditor", "api-architect", "latest-news"].map(|name| suggested_phase(&own(name, "x")));
    assert_eq!(phases, ["judge", "plan", "implement"]);
}

#[test]
fn tasks_are_matched_in_three_languages_whatever_the_accents() {
    let index = index_with(&[]);
    for (name, tasks) in [
        ("reviewer", ["review my last commit", "마지막 커밋 리뷰해줘", "relis mon commit"]),
        ("tester", ["write tests for the parser", "파서 테스트 작성해줘", "Écris des tests pour le parseur"]),
        ("devops", ["deploy to staging", "스테이징에 배포해줘", "déploie la branche"]),
        ("devops", ["DEPLOY!", "배포", "de\u{301}ploie la branche"]),
        ("explorer", ["where is the config read", "설정은 어디서 읽어", "ou est la config"]),
    ] {
        for task in tasks {
            let ranking = rank(&index, task);
            assert_eq!((&*ranking.candidates[0].name, ranking.fit), (name, Fit::Clear), "{task}");
        }
    }
}

#[test]
fn only_a_task_about_something_else_fits_nobody() {
    let fit = |index, task| rank(index, task).fit;
    let index = index_with(&[]);
    assert_eq!(fit(&index, "book a flight to Oslo"), Fit::None);
    assert_ne!(fit(&index, "add a flight search page"), Fit::None);
    assert_eq!(fit(&index, "frobnicate the zorbs"), Fit::Narrow);
    assert_eq!(best(&index, "frobnicate the zorbs"), "developer");
    let index = index_with(&[own("travel-agent", "Plans trips, and books a flight or a hotel.")]);
    assert_eq!(best(&index, "book a flight to Oslo"), "travel-agent");
    assert_ne!(fit(&index, "book a flight to Oslo"), Fit::None);
}

#[test]
fn a_specialist_beats_a_built_in_only_in_its_own_field() {
    let skill = Specialist { kind: Kind::Skill, ..own("parser-tests", "Write tests for the parser.") };
    let index = index_with(&[
        own("rust-engineer", "Writes Rust: ownership, lifetimes and async."),
        own("penetration-tester", "Attacks a system to find holes."),
        own("paiements", "Pour les paiements et les remboursements de la boutique."),
        skill,
    ]);
    assert_eq!(best(&index, "fix the lifetime error in the Rust parser"), "rust-engineer");
    assert_eq!(best(&index, "write tests for the parser"), "tester");
    assert_eq!(best(&index, "refund that payment"), "paiements");
}

#[test]
fn a_correction_moves_like_tasks_and_no_others() {
    let mut index = index_with(&[]);
    let lesson = |specialist: &str| Lesson { task: "review the checkout flow".into(), specialist: specialist.into() };
    index.teach(&lesson("tester"));
    assert_eq!(rank(&index, "Review the checkout flow.").fit, Fit::Clear);
    assert_eq!(best(&index, "please review the new checkout flow again"), "tester");
    assert_eq!(best(&index, "review my last commit"), "reviewer");
    index.teach(&lesson("nobody"));
    index.teach(&lesson("architect"));
    assert_eq!(best(&index, "review the checkout flow"), "architect");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..crate::table::seeded() })]

    #[test]
    fn any_text_is_survived(text in "(---\n|name: |le |테스트|```|[:\n*&\\[ ]|\\PC){0,60}") {
        parse_draft(&text);
        let others: Vec<_> = Fields::of_markdown(&text).into_specialist("a", Kind::Specialist, Origin::User).into_iter().collect();
        let ranking = rank(&index_with(&others), &text);
        prop_assert!(ranking.candidates.iter().all(|candidate| candidate.score.is_finite()));
    }
}
