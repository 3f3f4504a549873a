#!/bin/sh
# Fuzzes the parsers for some seconds: fuzz/run.sh [SECONDS]. It needs `cargo install cargo-fuzz`.
set -eu
CDPATH='' cd -P "$(dirname "$0")/.."
. scripts/common.sh
corpus=$cache/fuzz-corpus
mkdir -p "$corpus"

# seed PARSER NAME: standard input becomes an example for the parser of that number.
seed() {
    { printf '%s' "$1" && cat; } >"$corpus/seed-$1-$2"
}
awk -F '\t' 'NR % 8 == 0 { print $2 }' crates/core/tests/utterances.tsv | nl | while read -r number line; do
    printf '%s' "$line" | seed 0 "$number"
done
grep -oh "\`[^\`]*\`" docs/security.md | tr -d '`' | nl | while read -r number line; do
    printf '%s' "$line" | seed 1 "$number"
    printf '%s' "$line" | seed 5 "$number"
done
seed 1 script <run
seed 2 readme <README.md
seed 3 starter <crates/core/src/routing/starter.json
seed 4 reviewer <crates/core/src/specialist/roster/reviewer.md
git log -20 --format=%h | while read -r commit; do
    git show --format= "$commit" | head -n 60 | seed 6 "$commit"
done

# The parsers are safe Rust, so they need no sanitizer, and with it no nightly compiler.
exec cargo fuzz run --sanitizer none parsers "$corpus" -- -max_total_time="${1:-300}" -max_len=4096 -timeout=10
