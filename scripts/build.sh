#!/bin/sh
# Installs what is missing, builds sayso in release, and prints the program's path. Run from the repository's root.
set -eu
. scripts/common.sh
scripts/setup.sh build >&2
# Cargo is asked where the program is, since the user's settings can move it.
messages=$(cargo build --release --locked --package sayso --bin sayso --message-format json-render-diagnostics)
printf '%s\n' "$messages" | sed -En '/"executable":"/{s/.*"executable":"(([^"\\]|\\.)*)".*/\1/;s/\\(.)/\1/g;p;}'
