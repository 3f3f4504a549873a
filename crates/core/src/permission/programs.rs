//! Families of programs, and how their names and flags are spelled.

use super::listed;

pub(super) const SHELLS: &str = "sh bash zsh dash ksh ash fish csh tcsh";
pub(super) const INTERPRETERS: &str = "python* ipython py node nodejs deno bun tsx ts-node ruby irb perl php lua pwsh powershell osascript r rscript julia iex ghci";
pub(super) const PRIVILEGED: &str = "sudo doas pkexec su run0 runuser";
pub(super) const DOWNLOADERS: &str = "curl wget fetch http https nc ncat";
pub(super) const DATABASE_CLIENTS: &str = "psql pgcli mysql mycli mariadb sqlite3 sqlite litecli duckdb sqlcmd sqlplus \
    clickhouse-client mongo mongosh redis-cli valkey-cli cqlsh snowsql cypher-shell usql";
/// Every operand is a task of its own.
pub(super) const TASK_RUNNERS: &str =
    "make gmake just task rake gradle gradlew mvn mvnw sbt lein invoke npm-run-all run-s run-p";
pub(super) const PACKAGE_MANAGERS: &str = "npm pnpm yarn bun";
pub(super) const PACKERS: &str = "gzip gunzip bzip2 bunzip2 xz unxz";
/// They print the shell code that puts their tools in reach.
pub(super) const VERSION_MANAGERS: &str = "pyenv rbenv nodenv goenv jenv fnm mise conda brew opam ssh-agent";
/// Whatever they are given, they change no file and run nothing.
pub(super) const INERT: &str = "[[ pushd popd export local readonly declare typeset set unset read shift wait exit return break \
    continue jobs hash ulimit umask clear reset help man info tldr whatis whereis apropos less more bat ps pgrep top df free \
    lsof ss netstat id printenv uptime ping dig nslookup host ldd nm objdump readelf otool ffprobe identify pdfinfo zcat \
    zgrep ag ack cloc tokei expr mktemp open xdg-open code say";

pub(super) const PYTHON_TOOLS: &str =
    "python python3 python3.* pytest unittest mypy pyright ruff black isort flake8 pylint pip pip3 tox";
pub(super) const NODE_TOOLS: &str = "vitest jest mocha playwright eslint prettier tsc vue-tsc biome vite next";
pub(super) const RUBY_TOOLS: &str = "rspec rubocop rails rake";

/// Those of git's own options whose value is the next word.
pub(super) const GIT_VALUED: &str = "-C -c --git-dir --work-tree --namespace";
/// The options after which `find` takes a command.
pub(super) const FIND_ACTIONS: &str = "-exec -execdir -ok -okdir";

/// Without its folder or a package's version, and in lower case, since some file systems ignore case.
pub(super) fn program_name(word: &str) -> String {
    let name = word.rsplit('/').next().unwrap_or(word).trim_start_matches('=');
    name.split_once('@').map(|(name, _)| name).filter(|name| !name.is_empty()).unwrap_or(name).to_lowercase()
}

pub(super) fn is_system_program(word: &str) -> bool {
    word.rsplit_once('/')
        .is_some_and(|(folder, _)| listed("/bin /sbin /usr/bin /usr/sbin /usr/local/bin /opt/homebrew/bin", folder))
}

/// Whether `word` gives `flag`: in a cluster, with a value, or shortened as git and GNU tools allow.
pub(super) fn is_flag(word: &str, flag: &str) -> bool {
    let given = word.split('=').next().unwrap_or(word);
    match flag.as_bytes() {
        [b'-', letter] if *letter != b'-' => word
            .strip_prefix('-')
            .is_some_and(|rest| rest.bytes().take_while(u8::is_ascii_alphanumeric).any(|it| it == *letter)),
        [b'-', b'-', _, ..] if given.len() >= 3 && flag.starts_with(given) && !flag.contains('=') => {
            // A whole flag is not short for a longer one.
            !listed("--force --prune", given) || flag.trim_end_matches('*') == given
        }
        _ => listed(flag, word),
    }
}
