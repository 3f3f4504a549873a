//! Secrets that only their place in a command gives away. The command may stand in the middle of prose.

use std::ops::Range;

use super::patterns::is_secret_name;
use super::place;
use super::values::{is_flag_value, is_hash, is_literal, is_unlike_a_word};

/// A quote that is still open after this many bytes was only an apostrophe.
const LONGEST_QUOTE: usize = 8192;
/// How a command that stores a secret is given it.
const VALUE_FLAGS: [&str; 9] =
    ["--body", "-b", "--value", "--from-literal", "--data", "--string", "--text", "--payload", "--plaintext"];

/// The flags after which this word of a command takes a password.
fn password_flags(word: &str) -> &'static [&'static str] {
    match word {
        "redis-cli" | "valkey-cli" | "redis-benchmark" => &["-a", "AUTH", "auth"],
        "login" | "twine" | "mongo" | "mongosh" | "mongodump" | "mongorestore" | "mongoimport" | "mongoexport"
        | "cqlsh" | "cypher-shell" | "rabbitmqadmin" | "unlock-keychain" | "create-keychain" => &["-p"],
        "sqlcmd" | "bcp" | "zip" | "unzip" | "mosquitto_pub" | "mosquitto_sub" | "ipmitool" => &["-P"],
        "ldapsearch"
        | "ldapadd"
        | "ldapmodify"
        | "ldapdelete"
        | "ldapwhoami"
        | "add-generic-password"
        | "add-internet-password" => &["-w"],
        "ssh-keygen" => &["-N", "-P"],
        "openssl" => &["-k", "-K", "-hmac"],
        "nuget" => &["-k"],
        "doctl" => &["-t"],
        _ => &[],
    }
}

/// Those after which it takes `user:password`.
fn login_flags(word: &str) -> &'static [&'static str] {
    match word {
        "curl" | "etcdctl" | "skopeo" | "lftp" => &["-u", "-U", "--user", "--proxy-user", "--creds"],
        "http" | "https" | "xh" => &["-a", "--auth"],
        "smbclient" | "rpcclient" => &["-U"],
        _ => &[],
    }
}

/// To these a password comes only as `-pSECRET`.
fn joins_password(word: &str) -> bool {
    word.starts_with("mysql") || word.starts_with("mariadb") || matches!(word, "7z" | "7za" | "rar" | "unrar")
}

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    search(text, true, &mut found);
    found.into_iter().filter(|value| is_literal(value)).map(|value| place(text, value)).collect()
}

fn search<'a>(text: &'a str, looks_in_quotes: bool, found: &mut Vec<&'a str>) {
    let (mut rest, mut piped) = (text, Vec::new());
    while !rest.is_empty() {
        let words = next_command(&mut rest);
        after_flags(&words, found);
        after_names(&words, found);
        for_account(&words, found);
        let stored = stored(&words);
        found.extend(stored.into_iter().flat_map(values_stored));
        if stored.is_some() || reads_secret(&words) {
            found.append(&mut piped);
            found.extend(given_as_input(&words, rest));
        }
        let echoed = words.iter().skip_while(|word| !matches!(**word, "echo" | "printf")).skip(1);
        piped = echoed.filter(|word| rest.starts_with('|') && !word.starts_with('-')).copied().collect();
        // As in `sh -c '…'` and `ssh host "…"`.
        for script in words.iter().filter(|word| looks_in_quotes && word.contains(' ')) {
            search(unquoted(script), false, found);
        }
        rest = rest.get(1..).unwrap_or_default();
    }
}

/// The words up to an operator, a backtick or the end of the line, with their quotes.
fn next_command<'a>(rest: &mut &'a str) -> Vec<&'a str> {
    let (text, mut words) = (*rest, Vec::new());
    let (bytes, mut start, mut at) = (text.as_bytes(), 0, 0);
    while at < bytes.len() && !matches!(bytes[at], b'\n' | b';' | b'|' | b'&' | b'`') {
        let gap = if bytes[at..].starts_with(b"\\\n") { 2 } else { usize::from(bytes[at].is_ascii_whitespace()) };
        let opens_quote = matches!(bytes[at], b'"' | b'\'')
            && (at == start || bytes[start] == b'-' || matches!(bytes[at - 1], b'=' | b'<'));
        if gap > 0 {
            words.push(&text[start..at]);
            start = at + gap;
            at = start;
        } else if opens_quote {
            at += 1 + bytes[at + 1..].iter().take(LONGEST_QUOTE).position(|it| *it == bytes[at]).map_or(0, |it| it + 1);
        } else {
            at += 1;
        }
    }
    words.push(&text[start..at]);
    words.retain(|word| !word.is_empty());
    *rest = &text[at..];
    words
}

fn after_flags<'a>(words: &[&'a str], found: &mut Vec<&'a str>) {
    let (mut passwords, mut logins, mut is_joined) = (&[][..], &[][..], false);
    for (at, word) in words.iter().enumerate() {
        found.extend(value_of(passwords, &words[at..]).filter(|value| is_flag_value(value)));
        let login = value_of(logins, &words[at..]).and_then(|login| unquoted(login).split_once([':', '%']));
        found.extend(login.map(|(_, password)| password));
        found.extend(word.strip_prefix("-p").filter(|_| is_joined));

        let program = word.rsplit(['/', '(']).next().unwrap_or(word);
        if program == "sshpass" {
            // Any later `-p` is the port of `ssh`.
            found.extend(value_of(&["-p"], &words[at + 1..]));
        } else if !password_flags(program).is_empty() {
            passwords = password_flags(program);
        }
        logins = Some(login_flags(program)).filter(|flags| !flags.is_empty()).unwrap_or(logins);
        is_joined |= joins_password(program);
    }
}

/// The value of the flag that `words` begin with, if it is one of these: `-a X`, `-aX` or `--auth=X`.
fn value_of<'a>(flags: &[&str], words: &[&'a str]) -> Option<&'a str> {
    flags.iter().find_map(|flag| match words.first()?.strip_prefix(flag)? {
        "" => words.get(1).copied(),
        joined if flag.len() == 2 => Some(joined.strip_prefix('=').unwrap_or(joined)),
        joined => joined.strip_prefix('='),
    })
}

/// `config set db.password X`, `env:set API_KEY X`, `vault login X`, `htpasswd -b FILE USER X`.
fn after_names<'a>(words: &[&'a str], found: &mut Vec<&'a str>) {
    for (at, word) in words.iter().enumerate() {
        let mut operands = words[at + 1..].iter().take(6).copied().filter(|word| !word.starts_with('-'));
        let before = at.checked_sub(1).map_or("", |before| words[before]);
        let value = match *word {
            "set" | "SET" | "config" | "env:set" | "config:set" | "setx" | "setenv" | "ENV" => {
                let is_setting = |name: &str| is_identifier(name) || before.to_lowercase().starts_with("config");
                operands.next().filter(|name| is_setting(name) && is_secret_name(unquoted(name))).and(operands.next())
            }
            "password" if words.iter().take(4).any(|it| matches!(*it, "mysqladmin" | "nmcli")) => operands.next(),
            "sqlplus" | "sqlcl" | "expdp" | "impdp" => {
                operands.next().and_then(|login| login.split_once('/')?.1.split('@').next())
            }
            "login" if matches!(before, "vault" | "cargo") => {
                operands.next().filter(|it| !it.chars().all(char::is_alphabetic))
            }
            "htpasswd" | "mosquitto_passwd"
                if words.get(at + 1).is_some_and(|it| it.starts_with('-') && it.contains('b')) =>
            {
                operands.take(3).last()
            }
            _ => None,
        };
        found.extend(value.filter(|value| is_flag_value(value)));
    }
}

/// The password among the operands of a command that makes an account or logs in to one.
fn for_account<'a>(words: &[&'a str], found: &mut Vec<&'a str>) {
    let is_account = |word: &str| matches!(word, "user" | "users" | "account" | "alias" | "host" | "login" | "admin");
    let is_verb = |word: &str| matches!(word, "add" | "create" | "set" | "new" | "update" | "register");
    let has = |program: &str| words.iter().any(|word| word.rsplit('/').next() == Some(program));
    let is_sign = |at: &usize| {
        let (before, word) = (at.checked_sub(1).map_or("", |before| words[before]), words[*at]);
        let (first, second) = word.split_once(['_', '-', ':']).unwrap_or((before, word));
        is_account(first) && is_verb(second)
            || is_verb(first) && is_account(second)
            || matches!(word, "adduser" | "useradd" | "createuser" | "authenticate_user" | "change_password")
            || matches!((before, word), ("user-secrets", "set") | ("net", "user"))
    };
    let Some(at) = (0..words.len()).find(is_sign) else { return };
    let (mut operands, mut rest) = (Vec::new(), words[at + 1..].iter().copied());
    while let Some(word) = rest.next() {
        match word {
            "--project" | "--id" | "--api" | "--path" | "--node" => drop(rest.next()),
            _ if word.starts_with('-') => {}
            _ => operands.push(word),
        }
    }
    // Where the place is known, a plain word goes too.
    let places = match () {
        () if has("rabbitmqctl") || has("user-secrets") => 1..2,
        () if has("mc") || has("mcli") => 2..4,
        () => 0..0,
    };
    let is_odd = |word: &str| is_unlike_a_word(word) && !word.contains(['/', '.', '=']) && !is_hash(word);
    let secrets = operands.iter().enumerate().filter(|(at, word)| places.contains(at) || is_odd(unquoted(word)));
    found.extend(secrets.map(|(_, word)| *word).filter(|word| is_flag_value(word)));
}

/// What follows the verb in a command that stores a secret, whichever program it is for.
fn stored<'a, 'w>(words: &'w [&'a str]) -> Option<&'w [&'a str]> {
    let is_store = |word: &str| {
        matches!(word, "secret" | "secrets" | "user-secrets" | "secretsmanager" | "kv" | "vault" | "ssm" | "env")
    };
    let is_verb = |word: &str| {
        matches!(word, "set" | "put" | "create" | "add" | "update" | "write" | "patch" | "put-parameter" | "versions")
    };
    let is_pair = |pair: &[&str]| match pair {
        ["env", verb] => *verb == "add",
        [first, second] => is_store(first) && is_verb(second) || *first == "create" && *second == "secret",
        _ => false,
    };
    let is_marked = || words.iter().position(|word| *word == "set").filter(|_| words.contains(&"--secret"));
    let verb = words.windows(2).position(is_pair).map(|at| at + 1).or_else(is_marked)?;
    Some(&words[verb + 1..])
}

fn values_stored<'a>(arguments: &[&'a str]) -> Vec<&'a str> {
    let assigned = |word: &'a str| unquoted(word).split_once('=').map(|(_, value)| value);
    let mut values = Vec::new();
    for (at, word) in arguments.iter().enumerate() {
        match value_of(&VALUE_FLAGS, &arguments[at..]) {
            Some(pair) if word.starts_with("--from-literal") => values.extend(assigned(pair)),
            Some(value) => values.push(value),
            None if !word.starts_with('-') && !values.contains(word) => values.extend(assigned(word)),
            None => {}
        }
    }
    let mut operands = arguments.iter().filter(|word| **word != "--secret");
    if let (Some(name), Some(value), true) = (operands.next(), operands.next(), values.is_empty())
        && (is_identifier(name) || is_unlike_a_word(unquoted(value)))
        && !name.starts_with('-')
        && !value.starts_with(['<', '>', '@', '.', '/'])
        && is_flag_value(value)
    {
        values.push(value);
    }
    values
}

fn reads_secret(words: &[&str]) -> bool {
    let is_sign = |word: &&str| {
        matches!(*word, "chpasswd" | "passwd" | "--with-token" | "--with-api-key" | "--passphrase-fd")
            || word.starts_with("--") && word.ends_with("-stdin")
    };
    words.iter().any(is_sign) || words.windows(2).any(|pair| pair == ["sudo", "-S"])
}

/// A here-string, or the here-document that `rest` holds.
fn given_as_input<'a>(words: &[&'a str], rest: &'a str) -> Option<&'a str> {
    let at = words.iter().position(|word| word.starts_with("<<"))?;
    let joined = Some(words[at].trim_start_matches(['<', '-'])).filter(|joined| !joined.is_empty());
    let operand = joined.or(words.get(at + 1).copied())?;
    if words[at].starts_with("<<<") {
        return Some(operand);
    }
    let (_, body) = rest.split_once('\n')?;
    let end = body.lines().find(|line| line.trim() == unquoted(operand)).map_or(body.len(), |it| place(body, it).start);
    Some(body[..end].trim_end())
}

/// Not a plain word, as the next one in a sentence would be.
fn is_identifier(word: &str) -> bool {
    word.trim_end_matches(['.', ':']).chars().skip(1).any(|letter| letter.is_uppercase() || "_.:/".contains(letter))
}

fn unquoted(word: &str) -> &str {
    word.trim_matches(['"', '\''])
}
