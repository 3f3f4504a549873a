//! How an answer ends: its closing question, skipping, and a check that failed.

use super::dialogue::{long_answer, spoken, typed};

const CLOSING: &str = "The refund path has a bug. Shall I fix it?";

#[test]
fn a_long_answers_closing_question_is_heard_and_gets_the_yes() {
    let answered = format!("> look\n< answers {} {CLOSING}\nlisten\n", long_answer(90));
    spoken(&format!(
        "{answered}= say Module 1 \n= say I'm skipping\n= say The refund path\n= say Shall I fix it?\n! say There's more\n! say Module 9 
         >> yes\n= prompt claude: …yes"
    ));
    spoken(&format!("{answered}>> go on\nlisten\n= say Module 9 "));
    spoken(&format!(
        "> look\n< writes {} And\nlisten\n= say There's more\n< answers  so on. {CLOSING}\nlisten\n= say Shall I fix it?",
        long_answer(90)
    ));
    spoken(&format!("> look\n< writes {} \n> quiet\n< answers {CLOSING}\nlisten\n! say Shall I fix", long_answer(90)));
}

#[test]
fn a_breath_does_not_end_on_a_heading() {
    let lengths = (0..8).map(|words| format!("{} Also {}this.", long_answer(16), "that and ".repeat(words)));
    for before in lengths {
        let stage = spoken(&format!("> look\n< answers {before}\\n\\n## Refunds\\n\\n{}\nlisten", long_answer(40)));
        let said: Vec<_> = stage.log.iter().filter(|line| line.starts_with("say")).collect();
        assert!(
            said[said.len() - 1].contains("There's more") && !said[said.len() - 2].contains("Refunds"),
            "{said:#?}"
        );
    }
}

#[test]
fn skip_drops_a_sentence_and_skip_to_the_end_all_but_the_last() {
    let reading = format!("> look\n< answers {} That is all. The rest is fine.\nwait 1\n", long_answer(60));
    for words in ["skip", "skip that part", "넘어가"] {
        spoken(&format!("{reading}>> {words}\n= say Module 2 \n! prompt"));
    }
    for words in ["skip to the end", "결론만 말해 줘"] {
        spoken(&format!(
            "{reading}>> {words}\nlisten\n= say That is all.\n= say The rest is fine.\n! say Module\n! say There's more"
        ));
    }
    spoken(&format!(
        "> look\n< writes {} \nwait 1\n>> skip to the end\nlisten\n! say\n< answers {CLOSING}\nlisten\n= say The refund\n= say Shall I\n! say Module",
        long_answer(60)
    ));
    spoken(&format!("{reading}>> skip the flaky test\n= prompt"));
    typed("> skip to the end\n= say There's nothing to skip.");
}

#[test]
fn a_runner_is_the_same_whatever_starts_it() {
    for (first, again) in [("python -m pytest", "pytest"), ("npx jest", "jest"), ("uv run ctest", "ctest")] {
        typed(&format!("> fix it\n< fails-at {first}\n< answers Done.\n= say The last test run failed."));
        typed(&format!("> fix it\n< fails-at {first}\n< runs {again}\n< answers Done.\n! say The last\n! say Some"));
    }
}

#[test]
fn a_failed_check_is_said_whatever_the_agent_claims() {
    for (work, said) in [
        ("< fails-at pytest -q", "The last test run failed."),
        ("< fails-at cd app && npm test\n< runs ruff check .\n< edits a.py", "The last test run failed."),
        ("< sees-failures-in cargo test 2>&1 | tail", "The last test run failed."),
        ("< fails-at cargo build", "The last build failed."),
        ("< runs pytest\n< fails-at cargo clippy", "The last check failed."),
    ] {
        spoken(&format!("> fix it\n{work}\n< answers All tests pass.\nlisten\n= say All tests pass.\n= say {said}"));
    }
    for work in [
        "< fails-at pytest\n< runs pytest",
        "< fails-at cargo build\n< runs cargo test",
        "< fails-at grep -r test src",
        "< fails-at test -f a.txt",
        "< fails-at pytest && git push",
        "< starts pytest\n< asks pytest\n> no\n< gives-up pytest",
    ] {
        typed(&format!("> fix it\n{work}\n< answers Done.\n! say The last"));
    }
}

#[test]
fn a_runners_summary_tells_of_failure() {
    use sayso_core::permission::reports_failure;
    for failed in [
        "=== 1 failed, 3 passed in 0.1s ===",
        "test result: FAILED. 2 passed; 1 failed",
        "  2 failing",
        "FAILED (errors=1)",
        "error: could not compile `cart` (lib) due to 2 previous errors",
    ] {
        assert!(reports_failure(failed), "{failed}");
    }
    for passed in ["test result: ok. 3 passed; 0 failed", "4 passed, 1 xfailed", "test login_failed ... ok"] {
        assert!(!reports_failure(passed), "{passed}");
    }
}

#[test]
fn a_failure_is_not_forgotten_for_a_run_that_leaves_it_out() {
    let failed =
        |work: &str| format!("> fix it\n< sees-failures-in {}\n< answers Done.", work.replace(" / ", "\n< runs "));
    for work in [
        "pytest / pytest --version",
        "pytest / pytest --collect-only",
        "cargo test / cargo test --no-run",
        "cargo test && cargo clippy / cargo clippy",
        "python manage.py test",
        "./gradlew test",
    ] {
        typed(&format!("{}\n= say The last test run failed.", failed(work)));
    }
    for work in [
        "pytest / pytest tests/test_a.py::one",
        "pytest / npm test",
        "cd api && pytest / cd web && pytest",
        "cargo test -p core / cargo test -p core cart",
    ] {
        typed(&format!("{}\n= say Some tests failed", failed(work)));
    }
    for work in [
        "pytest -x / python -m pytest tests/",
        "pytest tests/test_a.py::one / pytest tests/test_a.py tests/test_b.py",
        "cargo test cart / cargo test && cargo clippy",
    ] {
        typed(&format!("{}\n! say The last\n! say Some tests", failed(work)));
    }
    typed("> fix it\n< fails-at make\n< answers Done.\n= say The last build failed.");
    typed("> fix it\n< fails-at pytest\n< runs python -m unittest\n< answers Done.\n! say The last\n! say Some tests");
}

#[test]
fn a_closing_question_is_heard_with_its_options() {
    let ending = "Which do you want?\\n\\n1. Round each line.\\n2. Round the total.\\n3. Keep it.\\n\\nThe second is safest. Let me know.";
    spoken(&format!(
        "> look\n< answers {} {ending}\nlisten\n= say Which do you want?\n= say …Round the total.\n! say There's more",
        long_answer(90)
    ));
}
