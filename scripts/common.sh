# shellcheck shell=sh
# Sourced by the other scripts. They are all POSIX sh, so the old bash of macOS runs them too.

case $(uname -s) in
Darwin) cache=${XDG_CACHE_HOME:-$HOME/Library/Caches} ;;
*) cache=${XDG_CACHE_HOME:-$HOME/.cache} ;;
esac
# Apart from the models, so that either can be deleted alone.
cache=$cache/sayso-dev

note() {
    printf 'sayso: %s\n' "$*" >&2
}

fail() {
    note "$@"
    exit 1
}

step() {
    printf '==> %s\n' "$*" >&2
    "$@"
}

have() {
    command -v "$1" >/dev/null 2>&1
}

# Rust may have been installed since this shell was opened.
have cargo || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
