#!/bin/sh
# Names and installs the missing system packages, and no others. Run from the repository's root.
#
#   scripts/setup.sh build    what ./run needs
#   scripts/setup.sh check    that, and what ./check needs
#
# SAYSO_SKIP_SETUP=1 skips this, for a system whose packages lie where it does not look.
set -eu
. scripts/common.sh

# Commas separate the packages of one need. A dash: that manager has none.
packages='
need        apt                   dnf                      pacman                brew
c++         g++                   gcc-c++                  gcc                   gcc
make        make                  make                     make                  make
cmake       cmake                 cmake                    cmake                 cmake
pkg-config  pkg-config            pkgconf-pkg-config       pkgconf               pkgconf
libclang    libclang-dev          clang-devel              clang                 llvm
alsa        libasound2-dev        alsa-lib-devel           alsa-lib              alsa-lib
espeak-ng   espeak-ng             espeak-ng                espeak-ng             espeak-ng
python3     python3,python3-venv  python3                  python                python3
shellcheck  shellcheck            ShellCheck               shellcheck            shellcheck
sox         sox,libsox-fmt-mp3    sox                      sox,libmad,libid3tag  sox
tmux        tmux                  tmux                     tmux                  tmux
git         git                   git                      git                   git
git-lfs     git-lfs               git-lfs                  git-lfs               git-lfs
git-crypt   git-crypt             git-crypt                git-crypt             git-crypt
npm         nodejs,npm            nodejs,npm               nodejs,npm            node
chromium    chromium              chromium                 chromium              chromium
firefox     firefox-esr           firefox                  firefox               firefox
ip          iproute2              iproute                  iproute2              iproute2
qemu        qemu-user             qemu-user                qemu-user             -
ps          procps                procps-ng                procps-ng             -
pulseaudio  pulseaudio            pulseaudio               pulseaudio            pulseaudio
pactl       pulseaudio-utils      pulseaudio-utils         libpulse              pulseaudio
alsa-pulse  libasound2-plugins    alsa-plugins-pulseaudio  alsa-plugins          -
'

main() {
    purpose=${1:?usage: scripts/setup.sh build|check}
    [ -z "${SAYSO_SKIP_SETUP:-}" ] || return 0
    system=$(uname -s)
    # cpal, which reaches the audio devices, needs it.
    if [ "$system" = Darwin ]; then
        case $(sw_vers -productVersion) in
        1[0-3].* | 14.[01] | 14.[01].*) fail "sayso needs macOS 14.2 or later. Update macOS and try again." ;;
        esac
    fi
    have cargo || fail "Rust is not installed. Get it from https://rustup.rs and try again."
    if [ "$system" = Darwin ] && ! xcode-select -p >/dev/null 2>&1; then
        fail "Apple's compilers are missing. Run xcode-select --install and try again."
    fi

    needs=$(list_needs)
    missing=$(list_missing)
    if [ "$missing" ]; then
        install_missing
        missing=$(list_missing)
        [ -z "$missing" ] || note "still not found:$missing. Going on, in case it lies somewhere unusual."
    fi
    if [ "$purpose" = check ]; then
        add_component fmt rustfmt
        add_component clippy clippy
    fi
}

list_needs() {
    echo c++ make cmake pkg-config libclang espeak-ng
    [ "$system" != Linux ] || echo alsa
    [ "$purpose" = check ] || return 0
    echo python3 shellcheck sox tmux git git-lfs git-crypt
    echo npm chromium firefox
    [ "$system" = Linux ] || return 0
    echo ip ps pactl
    [ "$(uname -m)" != x86_64 ] || echo qemu
    # Installing PulseAudio would remove PipeWire, or take the desktop's sound over from it.
    if ! have pulseaudio && { have pipewire || have pipewire-pulse; }; then
        note "leaving PipeWire in place and PulseAudio out: the tests of audio devices cannot run here."
    else
        echo pulseaudio alsa-pulse
    fi
}

list_missing() {
    for need in $needs; do
        is_present "$need" >/dev/null 2>&1 || printf ' %s' "$need"
    done
}

is_present() {
    case $1 in
    c++) have "${CXX:-c++}" || have c++ ;;
    libclang)
        # Apple's compilers bring their own.
        [ "$system" = Darwin ] || [ "${LIBCLANG_PATH:-}" ] ||
            any_exists /usr/lib/llvm*/lib/libclang.so /usr/lib*/libclang.so "$(llvm-config --libdir)/libclang.so"
        ;;
    alsa) pkg-config --exists alsa || any_exists /usr/include/alsa/asoundlib.h ;;
    alsa-pulse) any_exists /usr/lib*/alsa-lib/*pcm_pulse.so /usr/lib/*/alsa-lib/*pcm_pulse.so ;;
    chromium) have "${SAYSO_TEST_BROWSER:-chromium}" || have chromium-browser || have google-chrome ;;
    firefox) have "${SAYSO_TEST_FIREFOX:-firefox-esr}" || have firefox ;;
    python3) python3 -c 'import ensurepip, sys, venv; sys.exit(sys.version_info < (3, 10))' ;;
    qemu) have qemu-x86_64 ;;
    sox) sox --help | grep 'AUDIO FILE FORMATS' | grep -w flac | grep -w mp3 | grep -w ogg ;;
    *) have "$1" ;;
    esac
}

any_exists() {
    for path; do
        [ ! -e "$path" ] || return 0
    done
    return 1
}

install_missing() {
    if [ "$system" = Darwin ] && have brew; then
        column=5 install='brew install'
    elif have apt-get; then
        column=2 install='apt-get install -y --no-install-recommends --no-remove'
    elif have dnf; then
        column=3 install='dnf install -y'
    elif have pacman; then
        column=4 install='pacman -S --needed --noconfirm'
    elif have brew; then
        column=5 install='brew install'
    else
        fail "missing:$missing. There is no apt, dnf, pacman or brew here, so install them yourself and try again." \
            "If they are installed already, set SAYSO_SKIP_SETUP=1."
    fi
    names=$(echo "$packages" | awk -v missing="$missing " -v column="$column" '
        NF && index(missing, " " $1 " ") && $column != "-" { gsub(",", " ", $column); printf " %s", $column }')
    [ "$names" ] || return 0

    # Homebrew refuses to run as root.
    as_root=''
    if [ "$install" != 'brew install' ] && [ "$(id -u)" != 0 ]; then
        have sudo || fail "missing:$missing, and there is no sudo. As root, run: $install$names"
        as_root=sudo
    fi
    note "installing missing packages:$names"
    if [ "${install%% *}" = apt-get ]; then
        # One broken source fails the whole update, though ours may have been read.
        $as_root apt-get update -qq || note "apt-get update failed. Trying with the package lists as they are."
    fi
    # shellcheck disable=SC2086 # Each is a list of words.
    $as_root env DEBIAN_FRONTEND=noninteractive $install $names ||
        fail "could not install them. Run this yourself, then try again: ${as_root:+sudo }$install$names"
}

add_component() {
    cargo "$1" --version >/dev/null 2>&1 && return
    have rustup || fail "$2 is missing. Install it the way you installed Rust, and try again."
    step rustup component add "$2"
}

main ${1+"$@"}
