//! git. A name has no `+` or `:`, so no form here can force an update or reach another host.

use super::Kind::{Local, Other, Reader, Worker};
use super::{Form, Kind};

const DIFF: &str = "-[pusbwzRW] -U? -M? -C? -S= -G= --stat? --numstat --shortstat --summary --name-only --name-status --cached \
    --staged --patch --no-patch --raw --check --color? --no-color --word-diff? --color-words? --unified? --diff-filter= \
    --ignore-all-space --ignore-space-change --ignore-blank-lines --find-renames? --no-renames --no-ext-diff --no-textconv \
    --exit-code --quiet --relative? --minimal --patience --histogram --merge-base --function-context --compact-summary \
    --dirstat? --submodule? --binary --no-prefix";
const LOG: &str = "-[iEg] -# -n= -L= --oneline --graph --all --decorate? --no-decorate --pretty? --format? --abbrev-commit --abbrev? \
    --date= --author= --committer= --grep= --since= --until= --after= --before= --max-count= --skip= --reverse --merges \
    --no-merges --first-parent --follow --branches? --tags? --remotes? --left-right --cherry-pick --topo-order --date-order \
    --count --not --all-match --invert-grep --regexp-ignore-case --full-history --source --parents --simplify-by-decoration";
const REFS: &str =
    "--sort= --format= --contains= --no-contains= --merged= --no-merged= --points-at= --color? --no-color";

const fn git(kind: Kind, subcommand: &'static str, flags: &'static [&'static str], operands: &'static str) -> Form {
    kind.form("git", subcommand, flags, operands).after("--no-pager -P --no-optional-locks -C=in")
}

#[rustfmt::skip]
pub(super) const FORMS: &[Form] = &[
    git(Reader, "status", &["-[sbzv] -u? --short --branch --porcelain? --long --ignored? --untracked-files? --show-stash"], "in…"),
    git(Reader, "diff", &[DIFF], "in…"),
    git(Reader, "log|show|rev-list", &[DIFF, LOG], "in…"),
    git(Reader, "reflog", &["-# -n= --date= --oneline"], ""),
    git(Reader, "shortlog", &["-[sne] --all --no-merges --since= --summary --numbered"], "in…"),
    git(Reader, "blame", &["-[wsleM] -L= --porcelain --line-porcelain --date="], "in…"),
    git(Reader, "grep", &["-[EFPiwvnlLchHIoqp] -A= -B= -C= -e= --cached --untracked --line-number --ignore-case --count --name-only"], "text in…"),
    git(Reader, "ls-files", &["-[cdmoisuzt] --cached --deleted --modified --others --ignored --stage --exclude-standard --error-unmatch"], "in…"),
    git(Reader, "ls-tree|cat-file", &["-[rdtlpse] --name-only"], "in…"),
    git(Reader, "check-ignore", &["-[vq]"], "in…"),
    git(Reader, "rev-parse", &["-q --short? --abbrev-ref? --verify --quiet --show-toplevel --show-prefix --git-dir --git-common-dir \
        --is-inside-work-tree --symbolic-full-name"], "in…"),
    git(Reader, "describe", &["--tags --always --long --all --abbrev? --match= --exact-match"], "name…"),
    git(Reader, "merge-base|cherry", &["-[av] --is-ancestor --fork-point"], "name…"),
    git(Reader, "for-each-ref|show-ref", &[REFS, "--count= --heads --tags"], "text…"),
    git(Reader, "branch", &[REFS, "-[arv] --all --remotes --verbose --show-current"], ""),
    git(Reader, "branch --list", &[REFS, "-[arv]"], "text…"),
    git(Reader, "tag", &[REFS, "-n?"], ""),
    git(Reader, "tag -l|--list", &[REFS, "-n?"], "text…"),
    git(Reader, "remote", &["-v --verbose"], ""),
    git(Reader, "remote get-url", &[], "name"),
    git(Reader, "stash list|show", &[DIFF, "--date= --oneline"], "name"),
    git(Reader, "worktree list", &["--porcelain"], ""),

    git(Local, "add", &["-[AuvNn] --all --update --intent-to-add --dry-run"], "in…"),
    git(Local, "commit", &["-[aqsv] -m= -F=in --message= --file=in --all --quiet --signoff --allow-empty --fixup=name"], "in…"),
    git(Worker, "fetch", &["-[qvpt] --all --prune --tags --no-tags --quiet --depth= --unshallow --dry-run"], "name…"),
    git(Worker, "pull", &["-[qvr] --rebase --no-rebase --ff-only --no-edit --autostash --quiet --prune --tags"], "name…"),
    git(Worker, "push", &["-[uqvn] --set-upstream --follow-tags --tags --quiet --dry-run"], "name…"),
    git(Local, "merge", &["-q -m= --ff --no-ff --ff-only --squash --no-edit --no-commit --continue"], "name…"),
    git(Local, "cherry-pick|revert", &["-[xn] -m= --no-edit --no-commit --continue"], "name…"),
    git(Local, "switch", &["-q -c=name --create=name --track --detach"], "name"),
    git(Local, "checkout -b", &["-q --track"], "name name"),
    git(Local, "branch", &["--track"], "name name"),
    git(Local, "tag", &["-a -m= --annotate --message="], "name name"),
    git(Local, "stash", &["-[uqk] -m= --include-untracked --keep-index"], ""),
    git(Local, "stash push|save", &["-[uqk] -m= --message= --include-untracked --keep-index --staged"], "in…"),
    git(Local, "stash pop|apply", &["-q --index"], "name"),
    git(Local, "mv", &["-v"], "moved… onto"),
    git(Worker, "ls-remote", &["--heads --tags"], "name…"),
    git(Worker, "remote show|prune|update", &[], "name"),
    git(Other, "rm", &["-[rfq] --cached"], "removed…"),
    git(Other, "restore", &["-[SW] -s= --source= --staged --worktree"], "made…"),
];
