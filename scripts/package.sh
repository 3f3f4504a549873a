#!/bin/sh
# Builds a tarball, and a .deb where dpkg is installed: scripts/package.sh [FOLDER]
set -eu

main() {
    mkdir -p "${1:-dist}"
    out=$(CDPATH='' cd -P "${1:-dist}" && pwd)
    CDPATH='' cd -P "$(dirname "$0")/.."
    . scripts/common.sh
    ! have dpkg-deb || have dpkg-shlibdeps || fail "the .deb needs dpkg-shlibdeps. Install dpkg-dev and try again."
    stage=$(mktemp -d)
    trap 'rm -rf "$stage"' EXIT
    umask 022

    choose_instructions
    lay_out "$stage/usr"
    version=$("$stage/usr/bin/sayso" --version | cut -d ' ' -f 2)
    name=sayso-$version-$(uname -s | tr '[:upper:]' '[:lower:]')-$processor
    cp -R "$stage/usr" "$stage/$name"
    tar -C "$stage" -czf "$out/$name.tar.gz" "$name"
    echo "$out/$name.tar.gz"
    if have dpkg-deb; then
        build_deb
    fi
}

# Left alone, whisper.cpp uses whatever the building machine has. Cargo does not notice these variables change, so
# packages have a build folder of their own.
choose_instructions() {
    export GGML_NATIVE=OFF CARGO_TARGET_DIR="$cache/package-target"
    processor=$(uname -m) needs=''
    if [ "$processor" = x86_64 ]; then
        export GGML_AVX=ON GGML_AVX2=ON GGML_FMA=ON GGML_F16C=ON GGML_BMI2=ON
        processor=x86_64-avx2 needs=' It needs a processor with AVX2, FMA, F16C and BMI2.'
    fi
}

lay_out() {
    for folder in bin share/doc/sayso share/bash-completion/completions share/zsh/vendor-completions \
        share/fish/vendor_completions.d; do
        mkdir -p "$1/$folder"
    done
    sayso=$1/bin/sayso
    cp "$(scripts/build.sh)" "$sayso"
    "$sayso" man --output "$1/share/man/man1"
    gzip -9n "$1"/share/man/man1/*.1
    "$sayso" completions bash >"$1/share/bash-completion/completions/sayso"
    "$sayso" completions zsh >"$1/share/zsh/vendor-completions/_sayso"
    "$sayso" completions fish >"$1/share/fish/vendor_completions.d/sayso.fish"
    cp -R README.md CHANGELOG.md ARCHITECTURE.md docs "$1/share/doc/sayso"
    cp LICENSE "$1/share/doc/sayso/copyright"
    python3 scripts/licences.py | gzip -9n >"$1/share/doc/sayso/licences.txt.gz"
}

build_deb() {
    mkdir -p "$stage/deb/DEBIAN" "$stage/debian"
    mv "$stage/usr" "$stage/deb"
    # It refuses to run outside a source package.
    : >"$stage/debian/control"
    libraries=$(cd "$stage" && dpkg-shlibdeps -O deb/usr/bin/sayso 2>/dev/null)
    architecture=$(dpkg --print-architecture)
    cat >"$stage/deb/DEBIAN/control" <<CONTROL
Package: sayso
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-The sayso project}${DEBEMAIL:+ <$DEBEMAIL>}
Installed-Size: $(du -sk "$stage/deb/usr" | cut -f 1)
Depends: ${libraries#shlibs:Depends=}, ca-certificates, espeak-ng
Recommends: git
Section: devel
Priority: optional
Description: work with coding agents by talking
 sayso listens, hands each request to a coding agent, and speaks the result.
$needs
CONTROL
    deb=$out/sayso_${version}_$architecture.deb
    dpkg-deb --root-owner-group --build "$stage/deb" "$deb" >&2
    echo "$deb"
}

main ${1+"$@"}
