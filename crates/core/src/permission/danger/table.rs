//! What only a particular program's subcommands and flags show. Rows add warnings, and never decide what a rule covers.

use super::Danger::{self, *};
use crate::permission::call::Call;
use crate::permission::listed;
use crate::permission::programs::{GIT_VALUED, is_flag};
use crate::speakable::words::has_extension;

/// Programs, the subcommand, and flags of which one must be given. Either of the last two may be empty.
///
/// In a subcommand, `a|b` is either word, a closing `*` is any ending, and `…` skips any words. Flags after a
/// `!` make the command harmless.
const ROWS: &[(Danger, &str, &str, &str)] = &[
    (Deletes, "rm rmdir unlink shred srm trash trash-put rimraf del-cli truncate", "", ""),
    (Deletes, "find", "", "-delete"),
    (Deletes, "rsync", "", "--del --delete* --remove-source-files"),
    (Deletes, "tar", "", "--remove-files --delete"),
    (Deletes, "zip", "", "-m -d"),
    (Deletes, "mv cp", "… /dev/null", ""),
    (Deletes, "git", "rm", "!--cached"),
    (Deletes, "crontab", "", "!-l"),
    (Deletes, "pytest", "", "--basetemp"),
    (Deletes, "npm pnpm yarn bun", "uninstall|remove|rm", "-g --global"),
    (Deletes, "journalctl", "", "--vacuum*"),
    (Deletes, "history", "", "-c"),
    (RewritesRemote, "git", "push", "-f --force* --mirror"),
    (RewritesRemote, "git", "push … +*", ""),
    (DeletesRemote, "git", "push", "-d --delete --prune"),
    (DeletesRemote, "git", "push … :*", ""),
    (DeletesRemote, "gh glab", "pr|mr close|merge", "-d"),
    (DiscardsWork, "git", "reset", "--hard --merge"),
    (DiscardsWork, "git", "clean", "!--dry-run -n"),
    (DiscardsWork, "git", "checkout", "-- -f -p --force --patch --ours --theirs --pathspec-from-file"),
    (DiscardsWork, "git", "restore", "!--staged -S"),
    (DiscardsWork, "git", "restore", "-W --worktree"),
    (DiscardsWork, "git", "switch", "-f --force --discard-changes"),
    (DiscardsWork, "git", "stash drop|clear", ""),
    (DiscardsWork, "git", "stash", "-a --all"),
    (DiscardsWork, "git", "merge|rebase|cherry-pick|revert|am", "--abort --skip"),
    (DiscardsWork, "git", "worktree remove", ""),
    (DiscardsWork, "git", "submodule|checkout-index|mv", "-f --force"),
    (DiscardsWork, "git", "read-tree", "--reset"),
    (DiscardsWork, "dvc", "checkout|pull", ""),
    (RewritesHistory, "git", "fetch|pull", "-f --force -P --prune-tags --update-head-ok --refmap"),
    (RewritesHistory, "git", "fetch|pull … +*", ""),
    (RewritesHistory, "git", "branch", "-D -M -C -f --force"),
    (RewritesHistory, "git", "checkout|switch|worktree", "-B -C --force-create"),
    (RewritesHistory, "git", "tag", "-d -f --delete --force"),
    (RewritesHistory, "git", "filter-branch|filter-repo|prune|update-ref", ""),
    (RewritesHistory, "git", "reflog expire|delete", ""),
    (RewritesHistory, "git", "gc", "--prune"),
    (RewritesHistory, "bfg", "", ""),
    (Disk, "mkfs* mke2fs mkswap newfs* fdisk sfdisk gdisk sgdisk parted wipefs blkdiscard lvreduce", "", "!-l --list"),
    (Disk, "dd", "… of=*", ""),
    (Disk, "diskutil", "erase*|partition*|zero*|secure*|reformat", ""),
    (Disk, "cryptsetup", "luksFormat", ""),
    (Permissions, "chmod chown chgrp chattr setfacl", "", "-R --recursive"),
    (Database, "pg_restore", "", "!-l --list"),
    (Database, "mongorestore", "", ""),
    (Database, "rails rake", "… VERSION=0", ""),
    (Database, "dotnet", "ef database update 0", ""),
    (Database, "rails rake typeorm", "… db:schema:load|db:structure:load|db:seed:replant|db:setup|schema:sync", ""),
    (Infrastructure, "terraform tofu terragrunt pulumi kubectl oc", "apply|up|taint|patch|scale", "!--dry-run*"),
    (Infrastructure, "terraform tofu", "state push", ""),
    (Infrastructure, "helm", "upgrade", "!--dry-run*"),
    (Infrastructure, "gh", "secret|variable set", ""),
    (Infrastructure, "docker podman docker-compose", "… down", "-v --volumes --rmi"),
    (Infrastructure, "docker podman docker-compose", "… up", "-V --renew-anon-volumes"),
    (Infrastructure, "iptables ip6tables", "", "-F -X -D"),
    (Publishes, "gem docker podman helm nuget oras", "push", ""),
    (Publishes, "docker podman dotnet", "image|compose|manifest|nuget push", ""),
    (Publishes, "docker", "build|buildx", "--push"),
    (Publishes, "docker", "build|buildx … type=registry*|type=image*|--output=type=registry*|--output=type=image*", ""),
    (Publishes, "gh glab", "release create", ""),
    (Publishes, "gh glab", "repo edit|update", "--visibility"),
    (Publishes, "vercel", "", "--prod"),
    (Stops, "shutdown reboot halt poweroff killall pkill", "", ""),
    (Stops, "fuser", "", "-k"),
    (Stops, "systemctl service launchctl aws gcloud az", "… stop*|disable|mask|unload", ""),
];

/// Their rows and forms are complete, and their other words are names: `git checkout -b remove-cache`.
const COMPLETE_GIT: &str = "add am apply bisect branch checkout cherry-pick clean clone commit fetch init merge mv pull push rebase \
    reset restore revert rm stash switch tag worktree";

pub(super) fn dangers(call: &Call) -> Vec<Danger> {
    let arguments = own_arguments(call);
    let has_flags = |flags: &str| match flags.strip_prefix('!') {
        Some(harmless) => !arguments.iter().take_while(|word| **word != "--").any(|word| {
            let is_given = |flag: &str| listed(flag, word) || flag.len() == 2 && word.len() <= 4 && is_flag(word, flag);
            harmless.split(' ').any(is_given) && !word.ends_with("=none") && !word.ends_with("=false")
        }),
        None => flags.is_empty() || flags.split(' ').any(|flag| arguments.iter().any(|word| is_flag(word, flag))),
    };
    let rows = ROWS.iter().filter(|(_, programs, subcommand, flags)| {
        call.is(programs) && has_subcommand(&arguments, subcommand) && has_flags(flags)
    });
    // After `-o` or `--`, the flag would be a value.
    let rehearses_push = matches!(arguments[..], ["push", ..] if call.is("git"))
        && call.has_word("-n --dry-run")
        && !call.has_word("-o -- --no-d* --pu* --rep* --rec* --e*");
    let rows = rows.filter(|_| !(rehearses_push || call.is("rsync") && call.has("-n --dry-run")));
    let mut dangers: Vec<Danger> = rows.map(|(danger, ..)| *danger).collect();
    dangers.extend((call.is("git") && checks_out_paths(call, &arguments)).then_some(DiscardsWork));
    dangers.extend((call.is("kill") && kills_many(&arguments)).then_some(Stops));
    dangers
}

pub(super) fn is_complete_for(call: &Call) -> bool {
    match call.name.as_str() {
        "git" => own_arguments(call).first().is_some_and(|subcommand| listed(COMPLETE_GIT, subcommand)),
        _ => call.is("kill rsync pg_restore mysqldump"),
    }
}

/// Whether one more argument could make it destructive.
pub(super) fn has_row_for(call: &Call) -> bool {
    let arguments = own_arguments(call);
    let has_start = |subcommand: &str| has_subcommand(&arguments, subcommand.split(" …").next().unwrap_or(""));
    ROWS.iter().any(|(_, programs, subcommand, _)| call.is(programs) && has_start(subcommand) && !call.is("pytest"))
}

pub(super) fn has_program(name: &str) -> bool {
    name == "kill" || ROWS.iter().any(|(_, programs, ..)| listed(programs, name))
}

/// For git, those from the subcommand on, so that `git -C a switch b` is not taken for `git switch -C`.
fn own_arguments<'a>(call: &'a Call) -> Vec<&'a str> {
    let mut arguments = call.texts();
    while call.is("git") && arguments.first().is_some_and(|word| word.starts_with('-')) {
        arguments.drain(..(1 + usize::from(listed(GIT_VALUED, arguments[0]))).min(arguments.len()));
    }
    arguments
}

/// A word that follows a flag may be that flag's value, so it may be passed over.
fn has_subcommand(arguments: &[&str], subcommand: &str) -> bool {
    let mut starts = vec![0];
    let mut skips_any = false;
    for wanted in subcommand.split_whitespace() {
        if wanted == "…" {
            skips_any = true;
            continue;
        }
        let wanted = wanted.replace('|', " ");
        let (mut matched, mut is_reachable) = (Vec::new(), false);
        for (at, word) in arguments.iter().enumerate() {
            is_reachable |= starts.binary_search(&at).is_ok();
            if is_reachable && listed(&wanted, word) {
                matched.push(at + 1);
            }
            let may_be_value = at > 0 && arguments[at - 1].starts_with('-') && !arguments[at - 1].contains('=');
            is_reachable &= skips_any || may_be_value || word.starts_with(['-', '+']);
        }
        (starts, skips_any) = (matched, false);
    }
    !starts.is_empty()
}

/// `git checkout` discards changes when it is given a path and not a branch.
fn checks_out_paths(call: &Call, arguments: &[&str]) -> bool {
    let ["checkout", rest @ ..] = arguments else { return false };
    let operands: Vec<&str> = rest.iter().copied().filter(|word| !word.starts_with('-')).collect();
    let folder = call.values("-C").last().map_or(call.folder.to_owned(), |word| call.find(word).path);
    let is_path = |word: &&str| {
        word.starts_with(['.', '/', ':'])
            || word.ends_with('/')
            || word.contains(['*', '?', '['])
            || has_extension(word) && !word.ends_with(".x")
            || call.workspace.disk.entry(&folder.join(word)).is_some()
    };
    !rest.iter().any(|word| listed("-b -B --orphan", word)) && (operands.len() > 1 || operands.iter().any(is_path))
}

/// Process 1, or a group of processes, which 0 and negative numbers are.
fn kills_many(arguments: &[&str]) -> bool {
    let targets = match arguments {
        ["-l" | "-0", ..] => &[],
        ["-s" | "-n", _, rest @ ..] => rest,
        [signal, rest @ ..] if signal.starts_with('-') && !rest.is_empty() => rest,
        all => all,
    };
    targets.iter().any(|target| listed("0 1", target) || target.starts_with('-') && *target != "--")
}
