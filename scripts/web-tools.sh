#!/bin/sh
# Installs the page's linter and accessibility checker in the cache folder, and prints where they are.
# Run from the repository's root. Building and running sayso need neither these nor Node.
set -eu
. scripts/common.sh

biome=2.6.11 axe=4.14.1
tools=$cache/biome-$biome-axe-$axe

# The mark is made last, so an install that was interrupted is done again.
if [ ! -e "$tools/installed" ]; then
    have npm || fail "npm is missing. Run ./check, which installs it."
    rm -rf "$tools"
    mkdir -p "$tools"
    step npm install --prefix "$tools" --ignore-scripts --no-audit --no-fund --loglevel error \
        "@biomejs/biome@$biome" "axe-core@$axe" >&2
    : >"$tools/installed"
fi
echo "$tools/node_modules"
