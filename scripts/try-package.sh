#!/bin/sh
# Unpacks a package far from the checkout, and has it speak a sentence and hear it back: scripts/try-package.sh TARBALL
set -eu
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/common.sh"

place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
tar -xzf "${1:?usage: scripts/try-package.sh TARBALL}" --strip-components=1 -C "$place"
cd "$place"
export SAYSO_HOME="$place/home"

step bin/sayso --version
step bin/sayso say --output said.wav "Please open the window and close the door."
heard=$(step bin/sayso transcribe said.wav)
case $heard in
*window*door*) note "the package speaks and hears: $heard" ;;
*) fail "the package misheard its own voice: $heard" ;;
esac
