//! Judges any program or script by the verbs in its name, its subcommands and its flags.
//!
//! Commands are named for what they do. Once a harmless verb has been read, the operands after it are only names.

use super::{Danger, database};
use crate::permission::call::Call;
use crate::permission::listed;
use crate::permission::programs::{INERT, INTERPRETERS, PACKAGE_MANAGERS, SHELLS, TASK_RUNNERS};
use crate::permission::shell::Word;
use crate::speakable::words::has_extension;

pub(super) const DESTROYING: &str = "delete del remove rm rmi rb rmdir rimraf unlink destroy drop truncate purge wipe erase terminate \
    prune reset flush nuke shred obliterate teardown rollback downgrade overwrite uninstall revoke deregister decommission";
/// These mean harm on a command line, and little in the name of a tool: `key_down`, `clear_console`.
const UNDOING: &str = "clean cleanup clear down fresh redo undo revert replace restore recreate reinit reseed unset deinit expire \
    evict drain discard abandon forget trash empty scrub kill disable force";
pub(super) const PUBLISHING: &str = "publish unpublish deploy undeploy release upload promote yank deprecate";
const STOPPING: &str = "shutdown reboot poweroff halt";
const READING: &str = "list ls get show view describe inspect logs log status search query find diff history info help check \
    validate verify lint test plan preview explain count whoami version top cat head read print output outdated audit current which can";
const MAKING: &str = "add install create new generate gen g make init revision build compile comment edit clone download checkout \
    login start dev serve watch up format fmt require";
const FORCING: &str = "force hard accept-data-loss auto-approve no-preserve-root clobber mirror no-backup full-refresh";
/// Flags whose value is a search term, a name or a message.
const DATA_FLAGS: &str = "-m -k -l -t -q --label* --search --grep --filter* --query --name --title --body --message --description \
    --comment --subject --text --tag* --pattern --match --include --exclude --prompt --jq --format --branch --head --base \
    --reason --notes --selector --tests --skip";
const DATA_WORDS: &str = "db pg database databases schema fixtures migrate migration migrations table tables sql ecto flyway alembic prisma \
    liquibase goose dbmate diesel sqlx knex sequelize typeorm drizzle mysqladmin dropdb";
const INFRASTRUCTURE: &str = "terraform tofu terragrunt pulumi cdk serverless sls sam vagrant kubectl oc helm kind minikube eksctl aws \
    gcloud gsutil az doctl fly flyctl heroku vercel netlify firebase wrangler rclone gh glab docker podman docker-compose";
/// What these change is live, and no earlier value is kept.
const CLOUDS: &str = "aws gcloud az doctl heroku fly flyctl kubectl oc vault wrangler firebase etcdctl consul";
const OVERWRITING: &str = "update put set modify patch renew rotate regenerate detach disassociate";
/// To these, `clean` removes only what they built.
const BUILDERS: &str = "cmake cargo go dotnet swift mix bazel ninja flutter xcodebuild stack cabal dune meson turbo nx";

pub(super) fn danger(call: &Call) -> Option<Danger> {
    if call.is(INERT) || is_rehearsal(call) {
        return None;
    }
    // A script of a package may hand its operands to anything.
    let is_script = call.is(PACKAGE_MANAGERS)
        && !call.unexplained().is_empty()
        && call.usage.as_ref().is_some_and(|it| it.has_wildcard);
    let words = if is_script { &call.arguments } else { call.unexplained() };
    let mut reading = Reading { call, said: parts(&call.name), is_settled: false };
    reading.is_settled = !is_script
        && call.usage.as_ref().is_some_and(|it| it.subcommand.iter().any(|word| is_harmless(word)) && !it.has_wildcard);
    reading.said.extend(call.usage.iter().flat_map(|usage| &usage.subcommand).flat_map(|word| parts(word)));
    let by_name = call.usage.is_none().then(|| reading.of_file(&call.program.text)).flatten();
    let found = by_name.or_else(|| (0..words.len()).find_map(|at| reading.word(words, at)))?;
    let is_about_data =
        words.iter().flat_map(|word| parts(&word.text)).chain(reading.said).any(|it| listed(DATA_WORDS, &it));
    Some(match found {
        Danger::Suspect if call.is(INFRASTRUCTURE) => Danger::Infrastructure,
        Danger::Suspect if is_about_data => Danger::Database,
        found => found,
    })
}

/// A package manager takes these flags for itself, and runs the script all the same.
fn is_rehearsal(call: &Call) -> bool {
    call.has_word("--dry-run --dryrun --dry-run=client --dry-run=server --dry-run=true --pretend --what-if")
        && (!call.is(PACKAGE_MANAGERS) || call.has_word("publish unpublish --"))
        || call.is("make") && call.has_word("-n")
}

struct Reading<'a> {
    call: &'a Call<'a>,
    /// The parts of the name and subcommands so far.
    said: Vec<String>,
    /// A harmless verb has been read.
    is_settled: bool,
}

impl Reading<'_> {
    fn word(&mut self, words: &[Word], at: usize) -> Option<Danger> {
        let (call, text) = (self.call, words[at].text.as_str());
        let before = at.checked_sub(1).map_or("", |at| &words[at].text);
        let may_be_value = before.starts_with('-') && before != "--" && !before.contains('=');
        if let Some(flag) = text.strip_prefix('-') {
            return self.flag(flag.trim_start_matches('-'));
        }
        if self.said.iter().any(|it| listed("query sql execute", it)) && database::is_destroying_statement(text) {
            return Some(Danger::Database);
        }
        if self.is_settled || takes_data(before) || text.contains([' ', '\n', '=', '$']) || text.contains("://") {
            return None;
        }
        if text.contains('/') || has_extension(text) && !call.is("mix") {
            let runs_files =
                call.is(INTERPRETERS) || call.is(SHELLS) || call.is("source . ansible-playbook") || before == "run";
            let is_first = !words[..at].iter().any(|word| word.text.contains('/') || has_extension(&word.text));
            return (runs_files && is_first).then(|| self.of_file(text)).flatten();
        }
        let own = parts(text);
        // In `gh release list`, `release` is a noun.
        let is_noun = listed("release deploy", text)
            && words[at + 1..].iter().take(2).any(|next| starts_reading(&next.text) || next.text == "download")
            && !call.is(TASK_RUNNERS);
        // And in `--config Release` it is a value.
        let found = if is_noun || may_be_value && own == ["release"] { None } else { self.of_parts(&own) };
        // These name a service first, and some services are called `logs` or `search`.
        let may_be_service = call.is("aws az gcloud") && !listed("list* get* describe* show* create* ls", text);
        self.is_settled |= !may_be_value && !call.is(TASK_RUNNERS) && is_harmless(text) && !may_be_service;
        self.said.extend(own);
        found
    }

    fn flag(&self, flag: &str) -> Option<Danger> {
        let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
        let own = parts(name);
        let is_excused = own.first().is_some_and(|first| listed("no skip without keep", first))
            && !listed(FORCING, name)
            || own.iter().any(|part| listed("cache orphans on label assignee reviewer", part))
            || listed("rm del rb", name)
            || listed("false no 0", value);
        // Forcing an installation or a build only does it again.
        let redoes = self.said.iter().any(|part| listed("install i add build test cache lint", part))
            || self.call.usage.as_ref().is_some_and(|usage| !usage.has_wildcard);
        let destroys = own.iter().any(|part| listed(DESTROYING, part) || listed("replace fresh unset", part))
            && !self.said.iter().any(|part| part == "plan");
        // A program that must be told not to ask has something to ask about.
        let is_routine = |word: &Word| is_harmless(&word.text) || listed("update upgrade", &word.text);
        let skips_question = listed("y yes confirm assume-yes accept-*", name)
            && self.call.usage.is_none()
            && !is_harmless(&self.call.name)
            && self.said.len() > parts(&self.call.name).len()
            && (name.starts_with("accept") || !self.call.arguments.iter().any(is_routine));
        // Throughout git, these letters delete and force.
        let is_forced_git =
            self.call.is("git") && self.call.usage.is_none() && listed("d D f", name) && !self.call.has_word("config");
        (!is_excused && (destroys || skips_question || is_forced_git || listed(FORCING, name) && !redoes))
            .then_some(Danger::Suspect)
    }

    /// A program or a script: `dropdb`, `scripts/reset_db.sh`.
    fn of_file(&self, path: &str) -> Option<Danger> {
        let name = path.rsplit('/').next().unwrap_or(path);
        let own = parts(name);
        let is_glued = |it: &String| {
            ["remove", "delete", "destroy"].iter().any(|verb| it.ends_with(verb))
                || listed("userdel groupdel deluser", it)
        };
        if own.iter().any(|part| listed("test tests spec", part)) && !own.iter().any(|part| listed(DATA_WORDS, part)) {
            return None;
        }
        self.of_parts(&own).or_else(|| own.iter().any(is_glued).then_some(Danger::Suspect))
    }

    fn of_parts(&self, own: &[String]) -> Option<Danger> {
        let call = self.call;
        let has = |words: &str| own.iter().chain(&self.said).any(|part| listed(words, part));
        let is_about_data = has(DATA_WORDS);
        if own.first().is_some_and(|first| listed(READING, first) || listed("build make generate", first))
            && !own.iter().any(|part| listed(DATA_WORDS, part) || listed("and deploy publish replace", part))
            || own.first().is_some_and(|first| listed("list get describe show", first))
        {
            return None;
        }
        own.iter().find_map(|part| {
            let verb = ["all", "db", "user"]
                .iter()
                .find_map(|it| part.strip_suffix(it).filter(|verb| listed(DESTROYING, verb)));
            match verb.unwrap_or(part) {
                "clean" | "clear" | "purge" if has("cache caches") && !is_about_data && !call.is(INFRASTRUCTURE) => {
                    None
                }
                "clear" if has("config route view optimize") && !is_about_data => None,
                "clean"
                    if !is_about_data && [BUILDERS, TASK_RUNNERS, PACKAGE_MANAGERS].iter().any(|it| call.is(it)) =>
                {
                    None
                }
                "down" if has("compose") || call.is(TASK_RUNNERS) && !is_about_data => None,
                "release" if own.len() > 1 && own[0] != "release" && !has("semantic") => None,
                "publish" if call.is("dotnet") => None,
                "refresh" | "zero" | "apply" | "load" | "import" | "copy" if is_about_data => Some(Danger::Suspect),
                // The old key goes, and with it all that it has encrypted.
                "generate" | "regenerate" | "rotate" if listed("key keys secret secrets", &own[0]) => {
                    Some(Danger::Suspect)
                }
                "deletion" | "removal" | "destruction" | "termination" if !has("cancel protection") => {
                    Some(Danger::Suspect)
                }
                "loaddata" => Some(Danger::Database),
                verb if call.is(CLOUDS) && listed(OVERWRITING, verb) => {
                    let is_own_setting = self.said.iter().any(|it| listed("config configure account components", it))
                        && !has("keys")
                        || has("kubeconfig");
                    (!is_own_setting).then_some(Danger::Suspect)
                }
                verb if listed(DESTROYING, verb) || listed(UNDOING, verb) => Some(Danger::Suspect),
                verb if listed(PUBLISHING, verb) => Some(Danger::Publishes),
                verb => listed(STOPPING, verb).then_some(Danger::Stops),
            }
        })
    }
}

/// `db:migrate:undo` and `deleteRepository`, as words in lower case.
pub(in crate::permission) fn parts(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

pub(super) fn starts_reading(word: &str) -> bool {
    parts(word).first().is_some_and(|first| listed(READING, first))
}

/// `list`, `describe-instances` or `migration:create`.
fn is_harmless(word: &str) -> bool {
    let own = parts(word);
    let is_verb = |part: &String| listed(READING, part) || listed(MAKING, part);
    !word.contains(['/', '.', ' '])
        && (own.first().is_some_and(is_verb) || word.contains(':') && own.last().is_some_and(is_verb))
}

pub(in crate::permission) fn has_harmless_verb(words: &[Word]) -> bool {
    let is_subcommand = |at: &usize| *at == 0 || !words[at - 1].text.starts_with('-');
    (0..words.len()).filter(is_subcommand).any(|at| !words[at].text.starts_with('-') && is_harmless(&words[at].text))
}

/// By its name, as `csvstat` and `pdfinfo` do, or by a subcommand that does not fetch or make something.
pub(in crate::permission) fn speaks_of_reading(call: &Call) -> bool {
    let is_reading = |verb: &str| verb.len() > 2 && call.name.ends_with(verb);
    let subcommands = call.operands("").into_iter().filter(|word| !word.text.contains(['/', '.']));
    READING.split_whitespace().chain(["stat", "stats", "look", "grep", "sum", "dump", "server"]).any(is_reading)
        || subcommands.map(|word| &word.text).any(|word| {
            is_harmless(word) && !listed("download clone checkout init create new generate gen format fmt", word)
        })
}

pub(in crate::permission) fn has_any_verb(words: &[Word]) -> bool {
    has_harmless_verb(words) || words.iter().any(|word| listed(DESTROYING, &word.text))
}

/// Whether a word after the first is a harmful verb, or has one in it.
pub(in crate::permission) fn names_harm(command: &str) -> bool {
    let is_plain = command.chars().all(|it| it.is_alphanumeric() || " -_:./&=".contains(it));
    is_plain
        && parts(command)
            .iter()
            .skip(1)
            .any(|part| [DESTROYING, UNDOING, PUBLISHING].iter().any(|verbs| listed(verbs, part)))
}

pub(in crate::permission) fn takes_data(flag: &str) -> bool {
    listed(DATA_FLAGS, flag) && !flag.contains('=')
}
