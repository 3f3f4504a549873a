//! Finds the commands that a program runs in its turn: on another machine, in a container, or from a file of the project's.

use std::path::PathBuf;

use serde_json::Value;

use super::call::Call;
use super::place::Place;
use super::programs::{GIT_VALUED, PACKAGE_MANAGERS, SHELLS, program_name};
use super::shell::Word;
use super::{danger, listed};

/// Their arguments hold a command, at a position that their own options decide.
const CARRIERS: &str = "nix nix-shell direnv mise dotenv parallel fd entr flock chroot nsenter unshare strace script tmux screen \
    at trap alias concurrently nodemon watchexec hyperfine";
/// In any other program, a command may follow one of these.
const INTRODUCERS: &str = "-- exec run ssh shell foreach -c -C -x --command* --cmd --exec* --run";
const SSH_VALUED: &str = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -R -S -W -w";
const CONTAINER_SWITCHES: &str = "-d -i -t -it -ti -itd -dit -P -T -q --rm --detach --interactive --tty --privileged --init \
    --read-only --no-deps --service-ports --build --no-TTY --remove-orphans";
const DEEPEST_TARGET: usize = 3;

pub(super) struct NestedCommand {
    pub script: String,
    pub site: Site,
}

pub(super) enum Site {
    Here,
    Elsewhere,
    /// It is in a file of the project's, and runs in this folder.
    Stored(PathBuf),
}

pub(super) fn by(call: &Call) -> Vec<NestedCommand> {
    if let Some(script) = remote(call) {
        return vec![NestedCommand { script, site: Site::Elsewhere }];
    }
    let here = handed_on(call).into_iter().chain(git_alias(call)).chain(danger::commands_in_code(call));
    here.map(|script| NestedCommand { script, site: Site::Here }).chain(stored(call)).collect()
}

/// What `ssh`, `docker run`, `docker exec` or `kubectl exec` runs.
pub(super) fn remote(call: &Call) -> Option<String> {
    let words = &call.arguments[..];
    let command = if call.is("ssh") {
        // The other machine's shell gets the words without their quotes.
        let rest = after_flags(after_flags(words, |it| listed(SSH_VALUED, it)).get(1..)?, |it| listed(SSH_VALUED, it));
        let text = rest.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
        if text.is_empty() && !call.has_word("-N -fN -Nf -NL -G -O") && !(call.has_word("-T") && call.has_word("git@*"))
        {
            "sh".to_owned()
        } else {
            text
        }
    } else if call.is("docker podman nerdctl docker-compose") {
        let at = words.iter().take(8).position(|word| listed("exec run", &word.text))?;
        if danger::has_any_verb(&words[..at]) {
            return None;
        }
        let is_valued = |flag: &str| !listed(CONTAINER_SWITCHES, flag) && (flag.len() == 2 || flag.starts_with("--"));
        let rest = after_flags(&words[at + 1..], is_valued).get(1..)?;
        let command = joined(&[&call.values("--entrypoint")[..], rest].concat());
        let is_prompt = command.is_empty() && call.has_word("-i -it -ti") && !call.has_word("-d --detach");
        if is_prompt { "sh".to_owned() } else { command }
    } else if call.is("kubectl oc") && call.has_word("exec run debug") {
        joined(&words[words.iter().position(|word| word.text == "--")? + 1..])
    } else {
        return None;
    };
    let feed = call.feed.as_ref().filter(|_| !command.is_empty());
    Some(feed.map_or_else(|| command.clone(), |feed| format!("{} <<< {}", command.trim_end(), feed.quoted())))
}

fn after_flags(mut words: &[Word], is_valued: impl Fn(&str) -> bool) -> &[Word] {
    while let Some(flag) = words.first().map(|word| word.text.as_str()).filter(|it| it.starts_with('-')) {
        let has_value = flag != "--" && !flag.contains('=') && is_valued(flag);
        words = words.get(1 + usize::from(has_value)..).unwrap_or_default();
    }
    words
}

fn joined(words: &[Word]) -> String {
    words.iter().map(Word::quoted).collect::<Vec<_>>().join(" ")
}

/// Commands among the arguments of a program that is not known well enough to say where they stand.
fn handed_on(call: &Call) -> Vec<String> {
    let words = call.unexplained();
    let start = match words.iter().position(|word| listed(INTRODUCERS, &word.text)) {
        _ if call.is(CARRIERS) => Some(0),
        _ if danger::takes_code(call) => None,
        at => at.filter(|at| !danger::has_harmless_verb(&words[..*at])),
    };
    let rest = start.map_or(&[][..], |at| &words[at..]);
    let is_phrase = |at: &usize| {
        rest[*at].text.contains(char::is_whitespace) && (*at == 0 || !danger::takes_data(&rest[at - 1].text))
    };
    let phrases = (0..rest.len()).filter(is_phrase).map(|at| {
        let text = rest[at].text.as_str();
        text.split_once('=').filter(|(name, _)| !name.contains(' ')).map_or(text, |(_, value)| value).to_owned()
    });
    // Free text that a shell would choke on is no command.
    let phrases = phrases.filter(|text| {
        call.is(CARRIERS)
            || danger::is_watched(&program_name(text.split(' ').next().unwrap_or("")))
            || danger::names_harm(text)
    });
    let program =
        rest.iter().position(|word| !word.text.contains(' ') && danger::is_watched(&program_name(&word.text)));
    phrases.chain(program.map(|at| joined(&rest[at..]))).collect()
}

/// What git runs for an alias of the command's own, the repository's or the user's.
fn git_alias(call: &Call) -> Option<String> {
    let name = *call.operands(GIT_VALUED).first().filter(|_| call.is("git") && call.usage.is_none())?;
    let prefix = format!("alias.{}=", name.text);
    let given = call.values("-c").iter().find_map(|setting| Some(setting.text.strip_prefix(&prefix)?.to_owned()));
    let (root, home) = (call.workspace.root, call.workspace.home());
    let files = [root.join(".git/config"), home.join(".gitconfig"), home.join(".config/git/config")];
    let stored = |settings: String| {
        let lines =
            settings.split("[alias]").skip(1).flat_map(|rest| rest.lines().take_while(|line| !line.starts_with('[')));
        let (_, value) = lines.filter_map(|line| line.split_once('=')).find(|(key, _)| key.trim() == name.text)?;
        Some(value.trim().trim_matches('"').replace("\\\"", "\""))
    };
    let alias = given.or_else(|| files.iter().filter_map(|file| call.workspace.disk.text(file)).find_map(stored))?;
    let rest = call.arguments.iter().position(|word| word == name).map_or(&[][..], |at| &call.arguments[at + 1..]);
    Some(format!("{} {}", alias.strip_prefix('!').map_or(format!("git {alias}"), str::to_owned), joined(rest)))
}

/// A script of `package.json`, a target of a Makefile, or a shell script.
fn stored(call: &Call) -> Vec<NestedCommand> {
    let in_folder = |flags: &str| call.values(flags).last().map_or(call.folder.to_owned(), |word| call.find(word).path);
    let read = |file: PathBuf| call.workspace.disk.text(&file);
    let (scripts, folder) = if call.is(PACKAGE_MANAGERS) {
        let start = in_folder("--prefix -C --cwd --dir");
        let mut folders = start.ancestors().take_while(|it| it.starts_with(call.workspace.root));
        let Some((text, folder)) = folders.find_map(|it| Some((read(it.join("package.json"))?, it.to_owned()))) else {
            return Vec::new();
        };
        let package: Value = serde_json::from_str(&text).unwrap_or_default();
        let operands = call.operands("--prefix -C --cwd --dir -w --workspace -F --filter");
        let name = operands.iter().find(|word| !listed("run run-script", &word.text)).map_or("", |word| &word.text);
        let script = |stage| Some(package["scripts"][format!("{stage}{name}")].as_str()?.to_owned());
        (["pre", "", "post"].into_iter().filter_map(script).collect(), folder)
    } else if call.is("make gmake") && !call.has_word("-n --dry-run") {
        let folder = in_folder("-C");
        let named = call.values("-f").last().map(|word| folder.join(&word.text));
        let makefile = read(named.unwrap_or_else(|| folder.join("Makefile"))).unwrap_or_default().replace("\\\n", " ");
        (call.operands("-C -f").iter().flat_map(|target| recipe(&makefile, &target.text, 0)).collect(), folder)
    } else {
        (Vec::from_iter(shell_script(call)), call.folder.to_owned())
    };
    scripts.into_iter().map(|script| NestedCommand { script, site: Site::Stored(folder.clone()) }).collect()
}

/// The lines that make runs for `target`, and for those that it depends on.
fn recipe(makefile: &str, target: &str, depth: usize) -> Vec<String> {
    let mut lines = makefile.lines();
    let needs = lines.find_map(|line| {
        let (targets, needs) = line.split_once(':').filter(|_| !line.starts_with('\t'))?;
        targets.split_whitespace().any(|it| it == target).then_some(needs.split('#').next()?)
    });
    let needs = needs.filter(|_| depth < DEEPEST_TARGET).into_iter().flat_map(str::split_whitespace).take(8);
    let own = lines.map_while(|line| line.strip_prefix('\t')).map(|line| line.trim_start_matches(['@', '-', '+']));
    let own = own.map(|line| line.replace("$(MAKE)", "make").replace("$$", "$"));
    needs.flat_map(|need| recipe(makefile, need, depth + 1)).chain(own).collect()
}

/// A script that is given operands may choose by them, and is judged by those.
fn shell_script(call: &Call) -> Option<String> {
    let text = match call.operands("")[..] {
        _ if call.has_word("-n --help --dry-run") => None,
        [] if call.is(SHELLS) => call.feed.as_ref().map(|feed| feed.text.clone()),
        [file] if call.is(SHELLS) || call.is("source .") => {
            call.text_of(file).filter(|_| call.find(file).place != Place::Outside)
        }
        [] if call.program.text.contains('/') => call.text_of(&call.program).filter(|text| {
            text.lines()
                .next()
                .is_some_and(|first| !first.starts_with("#!") || first.split([' ', '/']).any(|it| listed(SHELLS, it)))
        }),
        _ => None,
    };
    text.filter(|text| !text.is_empty())
}
