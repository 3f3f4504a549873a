//! What other steps supply to a step: its input, and arguments by `xargs`, `find -exec` or a substitution.

use std::path::Path;

use super::listed;
use super::place::{Place, Workspace};
use super::programs::FIND_ACTIONS;
use super::shell::{Connector, Flow, OUTPUT, Sight, Word};
use super::steps::Step;
use super::touches::Effect;

const FOUND: &str = "{}";

/// A list of files is stood in for by what the search could find. Anything else that is supplied is unknown.
pub(super) fn arguments(step: &Step, sources: &[Step], workspace: Workspace) -> Vec<Word> {
    let mut words = step.arguments().to_vec();
    if step.name() == "find" {
        words.truncate(words.iter().position(|word| listed(FIND_ACTIONS, &word.text)).unwrap_or(words.len()));
        let later = step.arguments().iter().skip(words.len());
        words.extend(later.filter(|word| listed("-delete -fprint* -fls", &word.text)).cloned());
    }
    let is_xargs = step.is_wrapped_in("xargs");
    let mark = is_xargs.then(|| replaced_by_xargs(&step.words[..step.program])).flatten();
    if is_xargs && mark.is_none() {
        words.push(Word::plain(FOUND));
    }
    let mark = mark.unwrap_or(FOUND);
    let is_supplied = is_xargs || step.is_nested && sources.first().is_some_and(|it| it.name() == "find");
    let searched = searched(sources, workspace);
    let supplied = |word: Word| match &searched {
        Some(folders) if word.text == OUTPUT && word.is_opaque() => folders.clone(),
        _ if !is_supplied || !word.text.contains(mark) => vec![word],
        Some(folders) => folders.iter().map(|it| it.with_text(&word.text.replace(mark, &it.text))).collect(),
        None => vec![Word { sight: Sight::AnyWord, ..word.with_text(&word.text.replace(mark, FOUND)) }],
    };
    words.into_iter().flat_map(supplied).collect()
}

fn replaced_by_xargs(words: &[Word]) -> Option<&str> {
    let at = words.iter().position(|word| word.text.starts_with("-I") || word.text == "-i")?;
    match words[at].text.as_str() {
        "-I" => Some(&words.get(at + 1)?.text),
        "-i" => Some(FOUND),
        joined => Some(&joined[2..]),
    }
}

/// Paths or patterns for the files that `sources` list, if that is all they do.
fn searched(sources: &[Step], workspace: Workspace) -> Option<Vec<Word>> {
    let (lister, filters) = sources.split_first()?;
    let has = |flags: &str| lister.arguments().iter().any(|word| listed(flags, &word.text));
    let name = lister.name();
    let lists_files = match name.as_str() {
        "find" => lister.is_reader() && !has("-printf"),
        "fd" => lister.is_reader(),
        "grep" | "rg" => lister.is_reader() && has("-l -rl* -lr* -ril -rIl --files --files-with-matches"),
        "git" => lister.is_reader() && has("ls-files --name-only -l"),
        _ => false,
    };
    let only_filters = filters
        .iter()
        .all(|it| it.is_reader() && it.touches.is_empty() && listed("grep sort head tail uniq", &it.name()));
    if !lists_files || !only_filters {
        return None;
    }
    let mut folders: Vec<&Path> =
        lister.touches.iter().filter(|it| it.effect == Effect::Reads).map(|it| &*it.spot.path).collect();
    if folders.is_empty() {
        folders.extend(lister.folders.iter().map(|it| it.as_path()));
    }
    let value = |pair: &[Word]| (pair[0].text == "-name").then(|| pair[1].text.clone());
    let included = lister.arguments().iter().filter_map(|word| Some(word.text.strip_prefix("--include=")?.to_owned()));
    let names: Vec<String> = lister.arguments().windows(2).filter_map(value).chain(included).collect();
    let skips_ignored =
        !listed("find grep", &name) && !has("-u* --no-ignore* -I") || has("-prune -path --exclude-dir*");
    let stand_ins = |folder: &Path| {
        let inside = |name: &str| Word::plain(&folder.join(name).display().to_string());
        match workspace.find_file(folder) {
            spot if spot.place != Place::Inside || !workspace.is_folder(folder) => {
                vec![Word::plain(&folder.to_string_lossy())]
            }
            // Undo keeps what git does not ignore, so a name that is not taken does as well as any.
            _ if skips_ignored && workspace.disk.has_undo() && folder == workspace.root => vec![inside(FOUND)],
            _ if names.is_empty() || has("-not !") => vec![inside("")],
            _ => names.iter().map(|name| Word { is_pattern: true, ..inside(&format!("**/{name}")) }).collect(),
        }
    };
    Some(folders.into_iter().flat_map(stand_ins).collect())
}

/// What the step is given to read, if anything.
pub(super) fn feed(step: &Step, piped: &[Step], folder: &Path, workspace: Workspace) -> Option<Word> {
    let text = match (&step.input, step.redirects.iter().rfind(|it| it.flow == Flow::Read), piped) {
        (Some(input), ..) => return Some(input.clone()),
        (_, Some(file), _) if file.target.text == "/dev/null" => Some(String::new()),
        (_, Some(file), _) => workspace.disk.text(&workspace.find(&file.target, folder).path),
        _ if step.connector != Connector::Pipe => return None,
        (.., [source]) => printed(source, folder, workspace),
        _ => None,
    };
    Some(text.map_or_else(|| Word { sight: Sight::AnyWord, ..Word::plain(OUTPUT) }, |text| Word::plain(&text)))
}

/// What `echo`, `printf` or `cat` prints.
pub(super) fn printed(step: &Step, folder: &Path, workspace: Workspace) -> Option<String> {
    let operands = || step.arguments().iter().filter(|word| !listed("-e -n", &word.text));
    let texts: Option<Vec<String>> = match step.name().as_str() {
        "echo" | "printf" => {
            operands().map(|word| (!word.is_blank()).then(|| word.text.replace("\\n", "\n"))).collect()
        }
        "cat" | "tee" if step.input.is_some() => step.input.iter().map(|word| Some(word.text.clone())).collect(),
        "cat" if operands().next().is_some() => {
            operands().map(|word| workspace.disk.text(&workspace.find(word, folder).path)).collect()
        }
        _ => None,
    };
    texts.map(|texts| texts.join(" "))
}
