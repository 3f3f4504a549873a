//! Programs that write the files that they are given.

use super::Form;
use super::Kind::{Local, Other, Reader};
use super::readers::SED;
use crate::permission::programs::PACKERS;

const CP: &str =
    "-[rRapvfinuTP] --recursive --archive --preserve? --verbose --force --no-clobber --no-target-directory";
const MV: &str = "-[vfinuT] --verbose --force --no-clobber --no-target-directory";
const INTO: &str = "-t=into --target-directory=into";
const TAR: &str = "-[zjJvpaok] --gzip --zstd --exclude= --strip-components=";
const CURL: &str = "-[sSLfkiIvGN#O] -X= -H= -d= -F= -u= -m= -w= -A= -b= -e= -x= -T=in -o=out -c=out -D=out --request= --header= --data= \
    --data-raw= --data-binary= --data-urlencode= --json= --form= --user= --max-time= --connect-timeout= --retry= --write-out= \
    --silent --show-error --location --fail --insecure --include --head --compressed --upload-file=in --output=out --output-dir=out";

#[rustfmt::skip]
pub(super) const FORMS: &[Form] = &[
    Local.form("touch", "", &["-[acm]"], "made…"),
    Local.form("mkdir", "", &["-[pv] --parents"], "made…"),
    Local.form("cp", "", &[CP], "copied… onto"),
    Local.form("cp", "", &[CP, INTO], "copied…"),
    Local.form("mv", "", &[MV], "moved… onto"),
    Local.form("mv", "", &[MV, INTO], "moved…"),
    // With no file to change these only read, and otherwise need the rule for edits too.
    Reader.form("tee", "", &[], "out…"),
    Reader.form("tee", "", &["-a --append"], "made…"),
    Reader.form("sed gsed", "", &[SED, "-i? --in-place?"], "sed out…"),
    Reader.form("sed gsed", "", &[SED, "-i? --in-place? -e=sed --expression=sed"], "out…"),
    Other.form("sed gsed", "", &[SED, "-f=in"], "in…"),
    Other.form("sed gsed", "", &[SED, "-i? --in-place? -f=in"], "out…"),

    Other.form("rm rmdir unlink shred", "", &["-[rRfvdiIpu] --recursive --force"], "removed…"),
    Other.form("truncate", "", &["-s= --size="], "removed…"),
    Other.form("chmod chown chgrp", "", &["-[Rvxwr]"], "text made…"),
    Other.form("ln", "", &["-[sfnvrTh] --symbolic --force"], "linked"),
    Other.form("ln", "", &["-[sfnvrTh] --symbolic --force"], "linked… onto"),
    Other.form("install", "", &["-[Dpvsc] -m= -o= -g="], "copied… onto"),
    Other.form("install", "", &["-[Dpvsc] -m= -o= -g=", INTO], "copied…"),
    Other.form("install", "-d", &["-m="], "made…"),
    Other.form("rsync", "", &["-[avzhPrlptgoucqin] -e= --exclude= --include= --exclude-from=in --filter= --progress"], "copied… onto"),
    Other.form("scp", "", &["-[rpqCv] -P= -i=in -o= -J= -F=in"], "copied… onto"),
    Other.form("sponge dos2unix unix2dos", "", &[], "out…"),
    Other.form("sd", "", &["-[Fs] -f="], "text text out…"),
    Other.form("patch", "", &["-[RNsfbu] -p= -i=in -d=out -o=out"], "out in"),
    Other.form("patch", "--dry-run", &["-[RNsfbu] -p= -i=in -d=in"], "in…"),
    Other.form("yq", "", &["-[rP] -o="], "text in…"),
    Other.form("yq", "", &["-[rPi] -o= --inplace"], "text out…"),
    Other.form("yq", "e|eval", &["-[rP] -o="], "text in…"),
    Other.form("yq", "e|eval", &["-[rPi] -o= --inplace"], "text out…"),
    Other.form("perl ruby", "", &["-[pnlaw] -# -e= -E="], "in…"),
    Other.form("perl ruby", "", &["-[pnlaw] -# -e= -E= -i?"], "out…"),
    Other.form("find", "", &[super::readers::FIND, "-fprint=out -fprint0=out -fprintf=out -fls=out"], "in…"),
    Other.form("tar", "", &[TAR, "-t --list -f=in --file=in"], "text…"),
    Other.form("tar", "", &[TAR, "-x --extract -f=in --file=in -C=out --directory=out"], "text…"),
    Other.form("tar", "", &[TAR, "-c --create -f=out --file=out -C=in --directory=in"], "in…"),
    Other.form("unzip", "", &["-[qlnpt] -d=made"], "in text…"),
    Other.form("unzip", "", &["-[qo] -d=out"], "in text…"),
    Other.form("zip", "", &["-[rqj] -# -x="], "built in…"),
    Other.form(PACKERS, "", &["-[dvf] -# --force"], "formatted…"),
    Other.form(PACKERS, "", &["-[dvckltf] -# --force --keep --stdout"], "in…"),
    Other.form("ssh-keygen", "", &["-[lyq] -t= -b= -C= -F= -R="], ""),
    Other.form("ssh-keygen", "-l|-y|-lf|-yf", &["-f=in"], "in"),
    Other.form("ssh-keygen", "", &["-[qp] -t= -b= -C= -N= -f=out"], ""),
    Other.form("curl", "", &[CURL], "text…"),
    Other.form("wget", "", &["-[qcSN] -O=out -o=out -P=made --output-document=out --header= --method= --post-data= --spider"], "text…"),
    Other.form("pg_dump", "", &["-[scCavO] -h= -p= -U= -d= -t= -n= -F= -f=out --file=out --clean --if-exists"], "text"),
];
