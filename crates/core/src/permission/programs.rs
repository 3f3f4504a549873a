//! What is known about programs. One that is in no table here is allowed only by its exact command.

/// They change no file, so naming `.git` to them is harmless.
pub(super) const READERS: &str = "basename cat cmp cut date df diff dirname du echo egrep false fd file grep head jq ls nl \
    printf ps pwd readlink realpath rg seq sleep stat tail test tr true uname wc which whoami [ find";

/// Besides the readers, these get a rule that covers any arguments inside the project.
pub(super) const PLAIN: &str = "black cd cp ctest eslint flake8 gofmt isort jest mkdir mv mypy phpunit prettier pylint pyright \
    pytest rspec rubocop rustfmt shellcheck sort tee touch tree tsc uniq vitest";

/// Programs, and the subcommands that get a rule. `*` is any word. Others run what their arguments say, or change settings.
pub(super) const SUBCOMMANDS: &[(&str, &str)] = &[
    ("cargo", "add bench build check clippy doc fetch fmt metadata nextest remove run test tree update"),
    (
        "git",
        "add blame branch cherry-pick commit describe diff fetch grep log ls-files merge mv pull push rev-parse revert shortlog show stash status switch tag",
    ),
    ("npm pnpm yarn bun", "add audit build ci i install lint list ls outdated test typecheck view"),
    ("go", "build doc fmt get list mod test vet"),
    ("pip pip3 uv poetry bundle composer", "add check freeze install list lock show sync"),
    ("deno", "check fmt lint test"),
    ("dotnet swift zig mix", "build compile format restore test"),
    ("ruff biome", "check format lint"),
    ("docker podman", "build images inspect logs ps"),
    ("kubectl", "describe get logs"),
    ("terraform tofu", "fmt init plan validate"),
    ("make just gradle mvn", "*"),
];

/// Flags that make a program run another, or reach beyond the project.
pub(super) const WIDENING_FLAGS: &[(&str, &str)] = &[
    ("cargo", "--config -Z"),
    (
        "git",
        "--exec --upload-pack --receive-pack --open-files-in-pager -O --ext-diff --output --repo --strategy --template",
    ),
    ("npm pnpm yarn bun", "-g --global --location --script-shell --node-options --registry --preload"),
    ("go", "-exec* -toolexec* -vettool* -ldflags* --exec --toolexec --vettool --ldflags"),
    ("pip pip3 uv", "--user --system --break-system-packages --index-url --extra-index-url -i"),
    (
        "make just gradle mvn",
        "--eval -E -f --file --makefile --justfile --command -c --shell --set -I --init-script -D",
    ),
    ("find", "-exec -execdir -ok -okdir -fprint* -fls"),
    ("fd", "-x -X --exec --exec-batch"),
    ("rg", "--pre --hostname-bin"),
    ("sort", "--compress-program"),
    ("printf test [", "-v"),
    ("date", "-s --set"),
    ("cp", "-s -l --symbolic-link --link"),
    ("ctest", "--build-and-test --test-command -S"),
];

pub(super) const SHELLS: &str = "sh bash zsh dash ksh ash fish csh tcsh";
pub(super) const INTERPRETERS: &str = "python* node nodejs deno bun ruby perl php lua pwsh powershell osascript";
pub(super) const PRIVILEGED: &str = "sudo doas pkexec su run0 runuser";
pub(super) const DOWNLOADERS: &str = "curl wget fetch http https nc ncat";
pub(super) const DATABASE_CLIENTS: &str = "psql pgcli mysql mariadb mysqladmin sqlite* duckdb sqlcmd clickhouse* cockroach mongo \
    mongosh redis-cli valkey-cli cqlsh snowsql bq turso wrangler supabase";
/// Their arguments may hold a command, at a position that their own options decide.
pub(super) const CARRIERS: &str = "ssh docker docker-compose podman kubectl npx bunx uvx pipx uv poetry pipenv bundle npm pnpm \
    yarn conda mamba micromamba nix nix-shell direnv mise dotenv parallel fd entr flock chroot nsenter unshare strace \
    script tmux screen at trap alias vagrant adb python*";
/// Their first operand is a pattern or a program, which often begins with a slash.
pub(super) const TAKE_A_PATTERN: &str = "grep egrep rg sed awk jq";

/// The options after which `find` takes a command.
pub(super) const FIND_ACTIONS: &str = "-exec -execdir -ok -okdir";

/// A program that runs the rest of its arguments.
pub(super) struct Wrapper {
    pub names: &'static str,
    /// Flags whose value is the next word.
    pub valued: &'static str,
    /// How many operands come before the command.
    pub operands: usize,
}

pub(super) const WRAPPERS: &[Wrapper] = &[
    Wrapper {
        names: "sudo doas pkexec run0",
        valued: "-u -g -C -D -h -p -R -T -U -r -t --user --group --chdir --host --prompt",
        operands: 0,
    },
    Wrapper { names: "env", valued: "-u -C -P -a --unset --chdir --argv0", operands: 0 },
    Wrapper {
        names: "xargs",
        valued: "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars",
        operands: 0,
    },
    Wrapper { names: "timeout gtimeout", valued: "-k -s --kill-after --signal", operands: 1 },
    Wrapper { names: "taskset chrt", valued: "", operands: 1 },
    Wrapper { names: "nice ionice watch", valued: "-n -c --adjustment --class --interval", operands: 0 },
    Wrapper { names: "stdbuf time", valued: "-i -o -e -f --output --format", operands: 0 },
    Wrapper { names: "exec", valued: "-a", operands: 0 },
    Wrapper {
        names: "nohup setsid command builtin busybox caffeinate unbuffer noglob nocorrect",
        valued: "",
        operands: 0,
    },
];
