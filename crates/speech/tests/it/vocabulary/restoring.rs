use super::Project;

fn with_functions(names: &str) -> Project {
    let source: String = names.split_whitespace().map(|name| format!("fn {name}() {{}}\n")).collect();
    Project::with(&[("lib.rs", &source)], &[])
}

#[test]
fn a_file_name_is_restored_however_it_was_written_down() {
    Project::with(
        &[("src/voice_turn_runner.rs", ""), ("src/main.rs", ""), ("__init__.py", ""), (".gitignore", "")],
        &[],
    )
    .check(
        "open voice turn runner dot R S => open voice_turn_runner.rs
         Open Voice Turn Runner.RS => Open voice_turn_runner.rs
         OpenVoiceTurnRunner.rs => Open voice_turn_runner.rs
         Open Voice, Turn, Run, Err.rss => Open voice_turn_runner.rs
         Open Voice, turn and run her.rns => Open voice_turn_runner.rs
         Is voice underscore turn underscore runner dot rs too long? => Is voice_turn_runner.rs too long?
         Look at source slash main dot R S, please. => Look at src/main.rs, please.
         Open main dot.rs now. => Open main.rs now.
         Look at init dot pie. => Look at __init__.py.
         Add it to dot git ignore. => Add it to .gitignore.
         Compare src/voice_turn_runner.rs with __init__.py and .gitignore.",
    );
}

#[test]
fn symbols_are_restored_by_letters_sounds_digits_and_short_forms() {
    with_functions("parse_utf8 decode_base64 load_cfg getUserById sha256_digest HttpClient flush_queue").check(
        "Why does parse U T F eight panic? => Why does parse_utf8 panic?
         Add a test for decode base sixty four. => Add a test for decode_base64.
         Explain the load config function. => Explain the load_cfg function.
         Who calls get user by ID? => Who calls getUserById?
         Who calls get user buy I D? => Who calls getUserById?
         Inline SHA-256 digest. => Inline sha256_digest.
         Add a timeout to HTTP client. => Add a timeout to HttpClient.
         There is a race in flush cue. => There is a race in flush_queue.",
    );
}

#[test]
fn a_plural_that_was_written_as_a_possessive_is_restored_and_a_possessive_stays() {
    with_functions("load_root_certs parse_header").check(
        "Make load root cert's report errors. => Make load_root_certs report errors.
         Check parse_header's result.",
    );
}

#[test]
fn hyphenated_names_get_the_projects_spelling() {
    Project::with(&[("ac-django/manage.py", ""), ("scripts/claim-next", "")], &[])
        .check("run claim next in AC Django => run claim-next in ac-django");
}

#[test]
fn the_word_beside_a_name_chooses_between_spellings() {
    Project::with(&[("lib.rs", "struct RetryPolicy;\nfn retry_policy() {}")], &[]).check(
        "Document the retry policy struct. => Document the RetryPolicy struct.
         Document the retry policy function. => Document the retry_policy function.
         The retry policy is too eager.",
    );
}

#[test]
fn the_verb_chooses_between_a_type_and_a_function() {
    Project::with(&[("lib.rs", "trait IntoProxy {}\nfn into_proxy() {}")], &[]).check(
        "Which types implement into proxy? => Which types implement IntoProxy?
         What does into proxy return? => What does into_proxy return?",
    );
}

#[test]
fn a_leading_underscore_is_taken_where_it_was_said() {
    Project::with(&[("utils.py", ""), ("_utils.py", "")], &[]).check(
        "What lives in underscore utils dot pie? => What lives in _utils.py?
         Remove it from_utils.py => Remove it from _utils.py
         What lives in utils dot pie? => What lives in utils.py?",
    );
}

#[test]
fn a_name_is_freed_from_a_word_hyphenated_on() {
    with_functions("MultipartStream").check("Make multipart stream-seekable. => Make MultipartStream seekable.");
}

#[test]
fn ordinary_words_stay_even_where_a_symbol_has_the_same_ones() {
    Project::with(&[], &["Shinobi"]).check("the son of the root node");
    with_functions(
        "run_tests is_empty settings_file error_handling type_hints read_files to_string for_each set_up Parser",
    )
    .check(
        "run the tests
         Run tests and tell me what fails.
         the list is empty
         Check whether the list is empty.
         rename the settings file
         Add error handling to the parser.
         Add type hints.
         It should be able to read files.
         Convert it to string first.
         Add a test for each case.
         Can you set up the database?",
    );
}

#[test]
fn familiar_words_are_not_bent_into_a_name_that_only_resembles_them() {
    let manifest = "[dependencies]\ntokio = '1'\nwindows-sys = '1'";
    Project::with(&[("Cargo.toml", manifest), ("lib.rs", "fn rlim_max() {}\nfn child_descriptor() {}")], &[]).check(
        "It only happens on Linux.
         Renaming a folder on Windows seems to lose it.
         Are we leaking file descriptors when it stops?
         Upgrade Tokyo. => Upgrade tokio.",
    );
}

#[test]
fn grammar_that_fits_no_phrase_marks_a_name() {
    let source = "struct MaxRetryError;\nstruct ParseError;\nfn walked_ancestors() {}";
    let manifest = "[dependencies]\nthiserror = '2'";
    Project::with(&[("lib.rs", source), ("Cargo.toml", manifest), ("pool.js", ""), ("mock-pool.js", "")], &[]).check(
        "I keep getting a max retry error. => I keep getting a MaxRetryError.
         Does walked ancestors include the root? => Does walked_ancestors include the root?
         Upgrade this error to the latest version. => Upgrade thiserror to the latest version.
         Look at the cleanup in mock pool.js. => Look at the cleanup in mock-pool.js.
         Show a parse error instead.
         Fix this error and push.
         Why do we fail with this error message?",
    );
}

#[test]
fn a_name_does_not_swallow_its_neighbours() {
    with_functions("dir_entry return_value futures_util cmd1").check(
        "Submit the given directory entry as a file.
         Pass it the list of return values.
         Improve the command line interface.
         Make futures, Uto-Optional. => Make futures_util Optional.",
    );
}

#[test]
fn a_name_written_right_stays_unless_it_is_part_of_a_longer_one() {
    Project::with(&[("a.js", "class Axios {}\nclass AxiosError {}\nfunction axios_error() {}")], &[])
        .check("Wrap it in Axios error class. => Wrap it in AxiosError class.\nDocument the axios_error class.");
}

#[test]
fn spoken_commands_are_never_rewritten() {
    let commands = "stop talking, go on, switch to Codex, clear the queue, plan it first, new conversation, back to default, \
        yes for this task, switch to plan mode, skip step two, read the error, what did you hear, do that now, stop listening, \
        go back to default, start a new conversation, read it again, repeat that, scratch that, read the command, spell it";
    let mut names = String::new();
    for command in commands.split(", ") {
        let words: Vec<_> = command.split(' ').map(str::to_lowercase).collect();
        names.extend((2..=words.len()).flat_map(|length| words.windows(length)).map(|run| run.join("_") + " "));
    }
    let project = with_functions(&names);
    for command in commands.split(", ") {
        let sentence = format!("{}{}.", command[..1].to_uppercase(), &command[1..]);
        project.check(&format!("{command}\n{sentence}\nPlease {command}.\nOkay, {command} please"));
    }
}

#[test]
fn a_new_name_is_not_pulled_towards_an_old_one() {
    with_functions("parse_header parse_utf8 user_name").check(
        "Rename parse header to parse headers. => Rename parse_header to parse headers.
         Add a function called parse heather.
         Why does parse UTF-16 fail?
         Look at getUserName and https://example.com/parse-header.",
    );
}

#[test]
fn agents_are_restored_only_where_one_is_addressed() {
    Project::with(&[], &[]).check(
        "Ask Cloud what it thinks. => Ask Claude what it thinks.
         Switch to Ada. => Switch to Aider.
         Let cloud finish this. => Let Claude finish this.
         Ask her means to review it. => Ask Hermes to review it.
         Ask open code to review it. => Ask OpenCode to review it.
         Switch to Open Claw. => Switch to OpenClaw.
         Tell OpenCaw to clean up. => Tell OpenClaw to clean up.
         Ask Cored to review it. => Ask Claude to review it.
         Ask cloud code to review it. => Ask Claude code to review it.
         Eskirmes to review it. => Ask Hermes to review it.
         Tal-Ader to fix the build. => Tell Aider to fix the build.
         Ask Cater what it would change.
         Codex what it thinks.
         Switch to Docker.
         Switch to cursor based pagination.
         Switch to cloud storage.
         Deploy it to the cloud.
         Move the cursor to the end.
         Ask her to review it.
         Switch to Korean.
         코덱스한테 물어봐",
    );
}

#[test]
fn an_agent_is_found_wherever_a_sentence_has_room_for_someone() {
    with_functions("CodexEventStream").check(
        "Give this to Cored. => Give this to Claude.
         Delegate the migration to Hermies. => Delegate the migration to Hermes.
         Let Codecs, check it. => Let Codex, check it.
         Could open code review it? => Could OpenCode review it?
         Is open claw done? => Is OpenClaw done?
         Ask OpenCodeWhyItFailed. => Ask OpenCode WhyItFailed.
         Tell CodexEventStream to close.
         Maybe OpenClaw should handle it.
         Hey OpenClaw, can you draft the changelog?
         Hi OpenCode, run the tests.
         Thanks OpenClaw, that helps.
         Go ask Codex whether it breaks.
         What's Claude's opinion on it?
         Open code in the editor.
         Give it to the cloud team.
         Can cloud storage hold it?",
    );
}

#[test]
fn a_missing_article_marks_a_name() {
    with_functions("delete_cookie save_memory").check(
        "Add a test to delete cookie. => Add a test to delete_cookie.
         Delete cookie forgets the flag. => delete_cookie forgets the flag.
         Delete cookie headers.
         Drop the cache to save memory.",
    );
}

#[test]
fn the_words_of_an_attribute_are_no_names() {
    Project::with(&[("lib.rs", "#[allow(dead_code)]\nfn unused() {}")], &[]).check("Remove dead code.");
}

#[test]
fn names_heard_in_hangul_are_restored_and_particles_kept() {
    let source = "import { useEffect, useState } from 'react'\nfunction fetchUser() {}\nclass DataLoader {}\nconst memoryLeak = 1";
    Project::with(&[("app.js", source), ("package.json", r#"{"dependencies": {"redis": "5"}}"#)], &[]).check(
        "유즈 이펙트 고쳐줘 => useEffect 고쳐줘
         유즈이펙트를 유즈 스테이트로 바꿔줘 => useEffect를 useState로 바꿔줘
         페치 유저에서 데이터 로더가 느려 => fetchUser에서 DataLoader가 느려
         레디스 연결을 확인해 줘 => redis 연결을 확인해 줘
         use effect를 고쳐줘 => useEffect를 고쳐줘
         useEffect 훅에서 memory leak 고쳐줘
         테스트를 돌리고 결과를 알려줘
         그만 말해",
    );
}

#[test]
fn a_learned_spelling_is_hinted_and_restored() {
    let project = Project::with(&[], &["Shinobi"]);
    project.check("Add Sirdy to the project.");
    project.vocabulary.learn("serde");
    project.wait();
    project.check(
        "Add Sirdy to the project. => Add serde to the project.\nAsk the shinobi team. => Ask the Shinobi team.",
    );
    assert_eq!(project.vocabulary.hints()[7..], ["Hermes", "serde", "Shinobi"]);
}

#[test]
fn names_in_a_recent_answer_are_known_but_keys_are_not() {
    let project = Project::with(&[], &[]);
    project
        .vocabulary
        .notice("I added `drain_backlog` to src/job_pool.rs. Set TOKEN=hunter_two or sk-a8Fk29dLq0Zx7Pw3.");
    project.check("Call drain backlog from job pool dot RS. => Call drain_backlog from job_pool.rs.");
    assert_eq!(project.vocabulary.hints()[8..], ["drain_backlog", "job_pool.rs"]);
}

#[test]
fn any_text_is_taken() {
    let project =
        Project::with(&[("a_b.rs", "fn is_empty() {}")], &["C++", "@scope/pkg", "", "\u{1b}[2J", "İstanbul", "x²"]);
    let pieces: Vec<_> = " | |.|/|_|-|'|,|a|B|s|dot|dash|is|empty|ask|İ|ß|é|²|٣|7|twenty|one|가|를|漢|\0|C++|@scope"
        .split('|')
        .collect();
    let texts = proptest::collection::vec(proptest::sample::select(pieces), 0..12);
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    let config = proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() };
    proptest::proptest!(config, |(pieces in texts)| {
        let text = pieces.concat();
        assert!(!project.vocabulary.restore(&text).contains('\u{1b}'));
        project.vocabulary.notice(&text);
    });
    let long = "그리고 ".repeat(5_000);
    assert_eq!(project.vocabulary.restore(&long), long);
}
