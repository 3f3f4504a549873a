//! Finds the program behind assignments and launchers such as `env`, `timeout`, `npx` and `python -m`.

use std::path::Path;

use super::listed;
use super::place::{Place, Workspace};
use super::programs::{NODE_TOOLS, PYTHON_TOOLS, RUBY_TOOLS, program_name};
use super::shell::Word;

/// Variables that change how much a tool prints or where it finds the project's code, and not what runs.
const PLAIN_VARIABLES: &str = "CI NO_COLOR FORCE_COLOR TERM TZ LANG LC_ALL DEBUG RUST_LOG RUST_BACKTRACE RUST_TEST_THREADS \
    CARGO_TERM_COLOR PYTHONPATH PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONHASHSEED CGO_ENABLED";
const TEST_SETTINGS: &str = "NODE_ENV=test RAILS_ENV=test MIX_ENV=test APP_ENV=test";
const ANY: &str = "*";

/// A program that runs the rest of its arguments.
struct Launcher {
    names: &'static str,
    /// The word that makes it launch something, if it does other things too.
    subcommand: &'static str,
    /// Flags whose value is the next word.
    valued: &'static str,
    /// Those of them that name the folder to run in.
    moving: &'static str,
    /// How many operands come before the command.
    operands: usize,
    /// The programs whose rules hold behind it, if it has no flags but `plain` ones.
    vouches_for: &'static str,
    plain: &'static str,
}

const fn launcher(names: &'static str, subcommand: &'static str, valued: &'static str) -> Launcher {
    Launcher { names, subcommand, valued, moving: "", operands: 0, vouches_for: "", plain: "" }
}

const UV: &str = "-p -w --python --with --extra --group --package --project --directory --env-file --from";

#[rustfmt::skip]
const LAUNCHERS: &[Launcher] = &[
    launcher("sudo doas pkexec run0", "", "-u -g -C -D -h -p -R -T -U -r -t --user --group --chdir --host --prompt"),
    Launcher { moving: "-C --chdir", vouches_for: ANY, ..launcher("env", "", "-u -C -P -a --unset --chdir --argv0") },
    launcher("xargs", "", "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars"),
    Launcher { operands: 1, vouches_for: ANY, plain: "-k -s", ..launcher("timeout gtimeout", "", "-k -s --kill-after --signal") },
    Launcher { operands: 1, ..launcher("taskset chrt", "", "") },
    Launcher { vouches_for: ANY, plain: "-n", ..launcher("nice", "", "-n --adjustment") },
    launcher("ionice watch", "", "-n -c --class --interval"),
    launcher("stdbuf time", "", "-i -o -e -f --output --format"),
    launcher("exec", "", "-a"),
    launcher("nohup setsid command builtin busybox caffeinate unbuffer noglob nocorrect cross-env xvfb-run", "", ""),
    Launcher { vouches_for: NODE_TOOLS, plain: "-y --yes --no-install --", ..launcher("npx bunx pnpx", "", "-p --package") },
    Launcher { vouches_for: NODE_TOOLS, plain: "--", ..launcher("npm pnpm yarn bun", "exec dlx x", "-p -w --package --filter") },
    Launcher { vouches_for: PYTHON_TOOLS, plain: "-u -B", ..launcher("python* py", "-m", "-W -X") },
    Launcher { moving: "--directory", vouches_for: PYTHON_TOOLS, plain: "-q -m --frozen --locked --no-sync --all-extras --extra --group --dev --",
        ..launcher("uv poetry pipenv pdm hatch rye pipx", "run", UV) },
    Launcher { vouches_for: PYTHON_TOOLS, ..launcher("uvx", "", UV) },
    launcher("conda mamba micromamba", "run", "-n -p --name --prefix"),
    Launcher { vouches_for: RUBY_TOOLS, ..launcher("bundle", "exec", "") },
];

#[derive(Debug, Clone, Default)]
pub(super) struct Launch {
    /// The program's index among the words, which is their length if there is none.
    pub program: usize,
    /// All that comes before the program is known to leave it as it is.
    pub is_plain: bool,
    pub folder: Option<Word>,
}

impl Launch {
    pub fn of(words: &[Word], folder: &Path, workspace: Workspace) -> Self {
        let mut launch = Self { program: 0, is_plain: true, folder: None };
        let mut vouches_for = ANY;
        loop {
            // These take a whole script as one word, which may itself begin with an assignment.
            let takes_script = words[..launch.program].iter().any(|word| listed("-S --split-string watch", &word.text));
            let is_assignment =
                |word: &&Word| word.assignment().is_some() && !(takes_script && word.text.contains(' '));
            while let Some(word) = words.get(launch.program).filter(is_assignment) {
                launch.is_plain &= listed(TEST_SETTINGS, &word.text)
                    || word
                        .assignment()
                        .is_some_and(|(name, value)| listed(PLAIN_VARIABLES, name) && !value.text.contains(':'));
                launch.program += 1;
            }
            let Some((program, arguments)) = words[launch.program..].split_first() else { return launch };
            let name = program_name(&program.text);
            launch.is_plain &= listed(vouches_for, &name) && is_the_usual(program, &name, folder, workspace);
            let Some((skipped, launcher)) = launch.skip(&name, arguments) else { return launch };
            launch.program += 1 + skipped;
            vouches_for = launcher;
        }
    }

    /// How many of a launcher's arguments are its own, and the programs that it vouches for.
    fn skip(&mut self, name: &str, arguments: &[Word]) -> Option<(usize, &'static str)> {
        let first = arguments.first()?.text.as_str();
        if listed("pnpm yarn", name) && listed(NODE_TOOLS, first) {
            return Some((0, NODE_TOOLS));
        }
        let launcher = LAUNCHERS.iter().find(|launcher| listed(launcher.names, name))?;
        let (mut at, mut is_plain, mut folder) = (0, true, None);
        let mut awaits_subcommand = !launcher.subcommand.is_empty();
        loop {
            let word = arguments.get(at)?.text.as_str();
            if awaits_subcommand && listed(launcher.subcommand, word) {
                awaits_subcommand = false;
            } else if word.starts_with('-') && !word.contains(' ') {
                if name == "command" && listed("-v -V", word) {
                    return None;
                }
                let (flag, joined) = word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
                let ends_cluster =
                    word.len() == 3 && word.get(2..).is_some_and(|it| listed(launcher.valued, &format!("-{it}")));
                at += usize::from(listed(launcher.valued, word) || ends_cluster);
                is_plain &= listed(launcher.plain, flag);
                if listed(launcher.moving, flag) {
                    folder = arguments.get(at).map(|word| word.with_text(joined.unwrap_or(&word.text)));
                }
            } else {
                break;
            }
            at += 1;
        }
        at += launcher.operands;
        if awaits_subcommand || at >= arguments.len() {
            return None;
        }
        self.is_plain &= is_plain;
        self.folder = folder.or(self.folder.take());
        Some((at, launcher.vouches_for))
    }
}

/// Whether `word` is the program that its name suggests: the one on PATH, or the project's own copy of a tool.
fn is_the_usual(word: &Word, name: &str, folder: &Path, workspace: Workspace) -> bool {
    let Some((parent, file)) = word.text.rsplit_once('/') else { return word.text == name };
    let (tools, bin) = parent.rsplit_once('/').unwrap_or((parent, ""));
    let is_virtualenv = || {
        let settings = workspace.find(&Word::plain(&format!("{tools}/pyvenv.cfg")), folder);
        listed(".venv venv", tools.trim_start_matches("./")) || workspace.disk.entry(&settings.path).is_some()
    };
    let is_home_to_it = match bin {
        ".bin" => tools.ends_with("node_modules") && listed(NODE_TOOLS, name),
        "bin" if listed(PYTHON_TOOLS, name) => is_virtualenv(),
        "bin" => tools.ends_with("vendor") && listed("phpunit pest phpstan", name),
        _ => parent == "." && listed("gradlew mvnw", name) || parent == "bin" && listed(RUBY_TOOLS, name),
    };
    file == name && is_home_to_it && workspace.find_link(word, folder).place == Place::Inside
}
