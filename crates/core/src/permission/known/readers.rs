//! Programs that only read. Flags that run something, follow links down a tree or read a list of paths are left out.

use super::Form;
use super::Kind::Reader;

const GREP: &str = "-[EFGPiyvwxcLloqsbHhnTZzaIrU] -# -m= -A= -B= -C= --color? --colour? --include= --exclude= --exclude-dir= \
    --recursive --line-number --ignore-case --invert-match --word-regexp --line-regexp --count --files-with-matches \
    --files-without-match --only-matching --quiet --silent --no-messages --with-filename --no-filename --extended-regexp \
    --fixed-strings --perl-regexp --max-count= --after-context= --before-context= --context= --null --text --line-buffered \
    --binary-files=";
const RG: &str = "-[FiSsvwxcloqbHInNaUuPp0.] -m= -A= -B= -C= -g= -t= -T= -M= -d= -j= -r= -E= --color= --glob= --iglob= --type= \
    --type-not= --hidden --no-ignore --no-ignore-vcs --line-number --no-line-number --ignore-case --smart-case --case-sensitive \
    --invert-match --word-regexp --count --count-matches --files-with-matches --files-without-match --only-matching --quiet \
    --no-messages --with-filename --no-filename --heading --no-heading --fixed-strings --pcre2 --multiline --multiline-dotall \
    --max-count= --max-depth= --max-columns= --max-columns-preview --max-filesize= --after-context= --before-context= \
    --context= --null --text --json --column --vimgrep --stats --sort= --sortr= --replace= --trim --pretty --no-config";
const PATTERNS: &str = "-e= --regexp= -f=in --file=in";
pub(super) const SED: &str = "-[nErsuz] --quiet --silent --regexp-extended";
pub(super) const FIND: &str = "-name= -iname= -path= -ipath= -wholename= -regex= -iregex= -regextype= -type= -maxdepth= -mindepth= -size= \
    -mtime= -mmin= -ctime= -atime= -newer=in -newermt= -perm= -user= -group= -empty -executable -readable -prune -print \
    -print0 -printf= -ls -quit -not -and -or -a -o -depth -xdev -true -false -P";

#[rustfmt::skip]
pub(super) const FORMS: &[Form] = &[
    Reader.form("echo true false :", "", &["*"], "text…"),
    Reader.form("printf", "", &[], "format text…"),
    Reader.form("basename dirname", "", &[], "text…"),
    Reader.form("seq sleep", "", &["-w -s= -#"], "text…"),
    Reader.form("pwd whoami uname nproc", "", &["-[LPasrmnv]"], ""),
    Reader.form("date", "", &["-[uR] -I? --utc"], ""),
    Reader.form("which type", "", &["-a"], "name…"),
    Reader.form("command", "-v|-V", &[], "name…"),
    Reader.form("tr", "", &["-[cdst]"], "text…"),
    Reader.form("cd", "", &["-[LP]"], "in"),
    Reader.form("test [", "", &["-[edfrwxsLhznao] -eq -ne -lt -le -gt -ge -nt -ot"], "in…"),
    Reader.form("ls", "", &["-[1aAlhRrtSdFipGgnoscuUXvCmx] --color? --all --almost-all --human-readable --recursive --reverse \
        --group-directories-first --full-time --time-style= --sort= --ignore="], "in…"),
    Reader.form("tree", "", &["-[adfiFhpsCnDr] -L= -I= -P= --dirsfirst --gitignore --noreport --prune --du --charset= --filelimit="], "in…"),
    Reader.form("cat tac rev", "", &["-[AbeEnstTv] --number"], "in…"),
    Reader.form("head tail", "", &["-[qv] -# -n= -c= --lines= --bytes="], "in…"),
    Reader.form("nl", "", &["-b= -w= -s= -n= -v="], "in…"),
    Reader.form("wc", "", &["-[lwcmL] --lines --words --bytes --chars"], "in…"),
    Reader.form("cut", "", &["-s -d= -f= -c= -b= --complement --delimiter= --fields="], "in…"),
    Reader.form("paste", "", &["-s -d="], "in…"),
    Reader.form("column", "", &["-t -s="], "in…"),
    Reader.form("sort", "", &["-[bdfghnMrRuVsz] -k= -t= -o=out --output=out --reverse --unique --numeric-sort"], "in…"),
    Reader.form("uniq", "", &["-[cdui] --count"], "in out"),
    Reader.form("comm cmp", "", &["-[123sl]"], "in in"),
    Reader.form("diff", "", &["-[uqwbBiyNpsc] -U= --brief --color? --unified? --side-by-side"], "in in"),
    Reader.form("stat", "", &["-c= --format="], "in…"),
    Reader.form("file", "", &["-[bi] --mime --mime-type"], "in…"),
    Reader.form("du", "", &["-[shackmx] -d= --max-depth= --exclude="], "in…"),
    Reader.form("readlink realpath", "", &["-[fem]"], "in…"),
    Reader.form("md5sum sha1sum sha256sum sha512sum cksum", "", &["-b"], "in…"),
    Reader.form("shasum", "", &["-a="], "in…"),
    Reader.form("od", "", &["-[bcx] -A= -t= -N= -j="], "in…"),
    Reader.form("hexdump strings", "", &["-[Ca] -n="], "in…"),
    Reader.form("xxd", "", &["-[pu] -l= -s= -c= -g="], "in out"),
    Reader.form("grep egrep fgrep", "", &[GREP], "text in…"),
    Reader.form("grep egrep fgrep", "", &[GREP, PATTERNS], "in…"),
    Reader.form("rg", "", &[RG], "text in…"),
    Reader.form("rg", "", &[RG, PATTERNS, "--files --type-list"], "in…"),
    Reader.form("find", "", &[FIND], "in…"),
    Reader.form("fd", "", &["-[HIigFpau0] -e= -t= -d= -E= --hidden --no-ignore --glob --extension= --type= --max-depth= --exclude="], "text in…"),
    Reader.form("sed gsed", "", &[SED], "sed in…"),
    Reader.form("sed gsed", "", &[SED, "-e=sed --expression=sed"], "in…"),
    Reader.form("awk gawk", "", &["-F= -v="], "awk in…"),
    Reader.form("jq", "", &["-[rcsSenjaMCR] --raw-output --compact-output --slurp --sort-keys --tab --indent="], "jq in…"),
];
