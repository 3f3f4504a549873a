//! Judges code and statements that are written out in a command, as for `python -c`.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Danger, database, verbs};
use crate::pattern::pattern;
use crate::permission::call::Call;
use crate::permission::disk::Entry;
use crate::permission::programs::INTERPRETERS;
use crate::permission::shell::Word;
use crate::permission::usage::Role;

pub(super) fn is_given(call: &Call) -> bool {
    !written(call).is_empty()
}

pub(super) fn dangers(call: &Call) -> Vec<Danger> {
    let mut dangers = Vec::new();
    for code in written(call) {
        let bare = PATTERNS.literal.replace_all(&code.text, "''");
        let queries = PATTERNS.querying.is_match(&bare)
            && literals(&code.text).iter().any(|it| database::is_destroying_statement(it));
        dangers.extend(PATTERNS.deleting.is_match(&bare).then_some(Danger::Deletes));
        dangers.extend((queries || PATTERNS.deleting_records.is_match(&bare)).then_some(Danger::Database));
        dangers.extend(code.is_blank().then_some(Danger::Unknown));
    }
    if sed_scripts(call).any(|script| PATTERNS.sed_running.is_match(script)) {
        dangers.push(Danger::Unknown);
    }
    // Any program may be a client of a database: `wrangler d1 execute --command …`, `bq query …`.
    let words = call.unexplained();
    let is_statement = |at: usize| {
        let is_data =
            at > 0 && verbs::takes_data(&words[at - 1].text) && !matches!(&*words[at - 1].text, "-q" | "--query");
        let text = words[at].text.as_str();
        let text = text.split_once('=').filter(|_| text.starts_with("--")).map_or(text, |(_, value)| value);
        !is_data && database::is_destroying_statement(text)
    };
    let is_fed_one =
        call.feed.as_ref().is_some_and(|feed| call.usage.is_none() && database::is_destroying_statement(&feed.text));
    if !call.is("git gh") && !is_given(call) && ((0..words.len()).any(is_statement) || is_fed_one) {
        dangers.push(Danger::Database);
    }
    dangers
}

/// The strings of code that starts programs, each alone and all as one command.
pub(in crate::permission) fn commands_in_code(call: &Call) -> Vec<String> {
    let calls = |code: &Word| {
        let arguments = PATTERNS.starting.captures_iter(&code.text).map(|found| literals(&found[2]));
        let commands = arguments.map(|strings| strings.join(" ")).filter(|command| !command.is_empty());
        commands.collect::<Vec<_>>()
    };
    written(call).iter().flat_map(calls).collect()
}

/// The files that are named by code that writes files.
pub(in crate::permission) fn files_written_by_code(call: &Call) -> Vec<Word> {
    let exists = |word: &Word| call.workspace.disk.entry(&call.find(word).path) == Some(Entry::File);
    let writers = written(call).into_iter().filter(|code| PATTERNS.writing.is_match(&code.text));
    let named = writers.flat_map(|code| {
        let under_home = PATTERNS.home.is_match(&code.text);
        let paths = literals(&code.text).into_iter().filter(|text| !text.contains(char::is_whitespace));
        paths.flat_map(move |path| under_home.then(|| format!("~/{path}")).into_iter().chain([path]))
    });
    let named = named.map(|path| Word::plain(&path)).filter(|word| word.text.starts_with("~/.") || exists(word));
    let by_sed =
        sed_scripts(call).flat_map(|script| PATTERNS.sed_writing.captures_iter(script).map(|it| Word::plain(&it[1])));
    named.chain(by_sed).collect()
}

fn written(call: &Call) -> Vec<Word> {
    let operands = call.operands("");
    let follows = |verbs: &[&str]| {
        operands.iter().skip_while(|word| !verbs.contains(&&*word.text)).nth(1).map(|it| (*it).clone())
    };
    if let Some(usage) = call.usage.as_ref().filter(|_| call.is("awk gawk")) {
        return usage.with(Role::Awk).cloned().collect();
    }
    if call.is("rails deno mix") && call.usage.is_none() {
        return follows(&["runner", "eval"]).into_iter().collect();
    }
    if !call.is(INTERPRETERS) && !call.is("manage.py django-admin") {
        return Vec::new();
    }
    let flags = match call.name.as_str() {
        "php" => "-r --execute",
        "perl" | "ruby" => "-e -E",
        "node" | "nodejs" | "bun" | "tsx" | "ts-node" => "-e -p --eval --print",
        name if name.starts_with("python") => "-c --command",
        _ => "-c -e --command -Command",
    };
    // After a script's name, the flags are the script's own.
    let has_script = call.arguments.first().is_some_and(|word| !word.text.starts_with('-'));
    let has_console = call.has_word("shell shell_plus tinker");
    if has_script && !has_console {
        return Vec::new();
    }
    let given = call.values(flags);
    let feed = call.feed.iter().filter(|feed| given.is_empty() && !feed.is_blank()).cloned().collect::<Vec<_>>();
    [given, feed].concat()
}

/// Those that do more than print and substitute.
fn sed_scripts<'a>(call: &'a Call) -> impl Iterator<Item = &'a str> {
    let scripts = call.usage.iter().flat_map(|usage| usage.with(Role::Sed));
    scripts.map(|word| word.text.as_str()).filter(|script| !Role::Sed.accepts(script))
}

fn literals(code: &str) -> Vec<String> {
    let unquoted = |text: &str| text.trim_matches(text.chars().next().unwrap_or('"')).to_owned();
    PATTERNS.literal.find_iter(code).map(|found| unquoted(found.as_str())).collect()
}

struct Patterns {
    literal: Regex,
    deleting: Regex,
    deleting_records: Regex,
    querying: Regex,
    starting: Regex,
    writing: Regex,
    home: Regex,
    sed_running: Regex,
    sed_writing: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| Patterns {
    literal: pattern(r#"(?s:""".*?"""|'''.*?''')|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'|`[^`]*`"#),
    deleting: pattern(
        r"\b(rmtree|rm_rf?|rm_f|rmSync|rmdir(Sync)?|unlink(Sync)?|removeSync|os\.remove\w*|(File|Deno)\.(delete|remove)\w*|Remove-Item)\b|\.rm\b|\btruncate(Sync)?\(|import\s+remove",
    ),
    deleting_records: pattern(
        r"\.(delete(_all|_many|_one|Many|_object\w*|_bucket|_table)|destroy(_all)?|drop(_all|_database|_collection|Database)|update_all|flush(all|db))\b|(\.|->|::)(delete|drop|truncate)\(\)",
    ),
    querying: pattern(r"(?i)\b(exec\w*|query\w*|run|raw|sql|prepare|statement)\b"),
    starting: pattern(
        r"\b(system|popen|subprocess\.\w+|exec(?:File)?Sync|spawn(?:Sync)?|shell_exec|child_process\W+exec)\b(?:\s*\()?([^)\n]*)",
    ),
    writing: pattern(
        r#"open\(.*['"](w|wb|w\+|r\+|>)['"]|write_(text|bytes)|writeFile|createWriteStream|file_put_contents|File\.write|\b(shutil\.(copy|move)|os\.(rename|replace)|copyFile|renameSync|to_(csv|json))|print[^;}]*[^>]>\s*""#,
    ),
    home: pattern(r"\bhome(dir)?\(\)|\bHOME\b|Dir\.home"),
    sed_running: pattern(r"(^|[;\n{\d$/])\s*[gpI]*e(\s|;|$)"),
    sed_writing: pattern(r"(?:^|[;\n{\d$/])\s*[gpI]*[wW] +([^\n]+)"),
});
