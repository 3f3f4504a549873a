//! Judges what is sent to a database. Strings and comments in it are data.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::Danger;
use crate::pattern::pattern;
use crate::permission::call::Call;
use crate::permission::listed;
use crate::permission::programs::DATABASE_CLIENTS;
use crate::permission::shell::{OUTPUT, Sight, Word};

/// Any other command of Redis replaces or removes something.
const HARMLESS_IN_REDIS: &str = "get* mget keys scan hscan sscan zscan ping info dbsize ttl pttl type exists strlen hget* hmget hkeys \
    hvals hlen hexists lrange llen lindex smembers scard sismember zrange* zrevrange* zcard zscore zrank xrange xrevrange xlen xinfo \
    xread xpending monitor slowlog memory object echo time select subscribe psubscribe pubsub publish incr* lpush rpush sadd xadd \
    setnx save bgsave lastsave json.get";

pub(super) fn of_client(call: &Call) -> Option<Danger> {
    if call.has_word("--version --help -V") && call.arguments.len() == 1 {
        return None;
    }
    if call.is("redis-cli valkey-cli") {
        return of_redis(call);
    }
    let (flags, file_flags) = match call.name.as_str() {
        "psql" | "pgcli" => ("-c --command", "-f --file"),
        "sqlcmd" => ("-Q -q", "-i"),
        "mysql" | "mariadb" | "mycli" => ("-e --execute", "--file"),
        _ => ("-c -e -q -cmd --eval --execute --query", "-f -init --file"),
    };
    let mut statements = call.values(flags);
    let mut files = call.values(file_flags);
    let operands = call.operands("-separator -cmd -init -c --eval -u -p --host --port");
    if call.is("sqlite* duckdb litecli") {
        statements.extend(operands.iter().skip(1).map(|word| (*word).clone()));
    } else {
        files.extend(operands.iter().filter(|word| word.text.ends_with(".js")).map(|word| (*word).clone()));
    }
    statements.extend(call.feed.clone());
    let included =
        |word: &Word| PATTERNS.include.captures_iter(&word.text).map(|it| Word::plain(&it[2])).collect::<Vec<_>>();
    files.extend(statements.iter().flat_map(included));
    let unread = || Word { sight: Sight::AnyWord, ..Word::plain(OUTPUT) };
    statements.extend(files.iter().map(|file| call.text_of(file).map_or_else(unread, |text| Word::plain(&text))));

    if statements.iter().any(|word| destroys(&word.text)) {
        Some(Danger::Database)
    } else if statements.iter().any(|word| word.is_blank() || PATTERNS.escape.is_match(&word.text)) {
        Some(Danger::Unknown)
    } else {
        (statements.is_empty() && !call.has_word("-l --list -lqt")).then_some(Danger::Prompt)
    }
}

/// Where a client is told to save a copy or its results.
pub(in crate::permission) fn files_written_by_statements(call: &Call) -> Vec<Word> {
    let statements = call.arguments.iter().chain(&call.feed).filter(|_| call.is(DATABASE_CLIENTS));
    statements.flat_map(|word| PATTERNS.saving.captures_iter(&word.text).map(|found| Word::plain(&found[1]))).collect()
}

fn of_redis(call: &Call) -> Option<Danger> {
    let operands = call.operands("-h -p -a -n -u -s -r -i --user --pass --pattern");
    let given = operands.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
    let commands = match &call.feed {
        _ if !given.is_empty() => &given,
        Some(feed) => &feed.text,
        None => return (!call.has_word("--scan --stat --bigkeys --latency*")).then_some(Danger::Prompt),
    };
    let is_harmless = |line: &str| match line.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        ["getdel" | "getset", ..] => false,
        [] | ["config" | "client" | "cluster" | "acl", "get" | "list" | "info" | "nodes", ..] => true,
        [command, ..] => listed(HARMLESS_IN_REDIS, command),
    };
    (!commands.lines().all(is_harmless)).then_some(Danger::Database)
}

/// For text that is known to go to a database.
pub(super) fn destroys(text: &str) -> bool {
    // Dialects differ on backslashes in strings, and on what is a comment. A reading of either kind counts.
    let hides = |data: &Regex| PATTERNS.statement.is_match(&data.replace_all(text, " "));
    PATTERNS.data.iter().any(hides)
}

/// For text that may be prose, where only a whole statement counts.
pub(super) fn is_destroying_statement(text: &str) -> bool {
    PATTERNS.whole_statement.is_match(text) && destroys(text)
}

struct Patterns {
    data: [Regex; 2],
    statement: Regex,
    whole_statement: Regex,
    include: Regex,
    saving: Regex,
    escape: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| Patterns {
    data: [
        pattern(r#"'[^']*'|"[^"]*"|--[^\n]*|/\*[^!](?s:.*?)\*/"#),
        pattern(r#"'(\\.|[^'\\])*'|"(\\.|[^"\\])*"|(-- |#)[^\n]*|/\*!\d*|/\*(?s:.*?)\*/"#),
    ],
    statement: pattern(concat!(
        r"(?i)(^|[;()]|\n\s*\n|^\s*[\\.].*\n|\b(begin|analyze|do|then|detach|go)\s|\$\w*\$)\s*(drop|truncate|delete|update|merge|replace|revoke)(\s+[^\s(]|\s*$|\s*;)",
        r"|\balter\b[^;]*\b(drop\s+(column|partition|[^\sdnc]|c[^o])|delete\s+where|truncate\s+partition)|\bor\s+replace\s+(table|into)|\binsert\s+overwrite",
        r"|\balter\b[^;]*\btype\b[^;]*\busing\b",
        r"|\bduplicate\s+key\s+update|\bpg_terminate_backend|(^|\n)\s*\.restore\b",
        r"|\.(drop\w*|delete\w*|remove|update\w*|replaceOne|findOneAnd\w+|bulkWrite)\(",
    )),
    whole_statement: pattern(
        r"(?i)(^|;)\s*(drop\s+(table|database|schema|index|view|user|role|keyspace)\s|truncate\s+(table\s|[\w.]+\s*(;|$|cascade))|delete\s+from\s|update\s+\S+\s+set\s|alter\s+table\s|(create|insert)\s+or\s+replace\s+(table|into)\s)",
    ),
    include: pattern(r"(?im)^\s*(\\ir?|\.read|source)\s+([^\s;]+)"),
    saving: pattern(
        r#"(?im)(?:^\s*(?:\.(?:backup|save|clone|output|once)|\\[ogw])|\bcopy\b.*\bto|\binto\s+(?:out|dump)file)\s+['"]?([^\s'";]+)"#,
    ),
    escape: pattern(r"(?im)^\s*(\\!|\.shell|\.system|system\s)|\\gexec"),
});
