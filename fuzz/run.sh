#!/bin/sh
# Fuzzes the parsers for some seconds: fuzz/run.sh [SECONDS]. It fails if fuzz/artifacts holds a finding, which
# `cargo run -p sayso-fuzz FILE` replays.
set -eu
CDPATH='' cd -P "$(dirname "$0")/.."
. scripts/common.sh
corpus=$cache/fuzz-inputs
tests=crates/core/tests
mkdir -p "$corpus" fuzz/artifacts

# seed LETTER NAME EVERY: each EVERYth line of standard input becomes an example for that parser. `\n` is a new line.
seed() {
    awk -v letter="$1" -v start="$corpus/seed-$1-$2-" -v every="$3" \
        'NR % every == 0 { gsub(/\\n/, "\n"); printf "%s%s", letter, $0 >(start NR); close(start NR) }'
}
last_column() {
    awk -F '\t' '!/^#/ && NF { print $NF }' "$@"
}
# Lines, in groups of so many.
grouped() {
    awk -v size="$1" '{ printf "%s%s", $0, NR % size ? "\\n" : "\n" } END { print "" }'
}
dialogues() {
    grep -hE '^ *"?(>>?|<|wait) ' "$tests"/it/room/*.rs | sed 's/^ *"\{0,1\}//; s/"[,;)]*$//'
}

cut -f 2 "$tests/utterances.tsv" | seed a said 12
cut -f 2 "$tests/utterances.tsv" | seed b said 23
last_column "$tests/own_words.tsv" | seed c said 8
cut -f 1 "$tests/tasks.tsv" | seed d said 4
last_column "$tests/commands.tsv" | seed e command 8
grouped 6 <README.md | seed f readme 1
cut -f 2 "$tests/aloud.tsv" | seed g written 2
tr -d ' \n' <crates/core/src/routing/starter.json | seed h starter 1
head -n 12 crates/core/src/specialist/roster/reviewer.md | grouped 12 | seed i reviewer 1
grep -oh '"[^"]\{16,\}"' "$tests/it/secrets.rs" | tr -d '"' | seed j secret 3
grep -oh '"[^"]\{16,\}"' "$tests/it/patches.rs" "$tests/it/team_replies.rs" | tr -d '"' | seed k reply 2
for commit in $(git log -8 --format=%h); do
    for letter in k o; do
        git show --format= -U1 "$commit" | head -n 12 | cut -c 1-80 | grouped 12 | seed "$letter" "$commit" 1
    done
done
seed l output 1 <<'END'
=== 2 failed, 10 passed in 0.5s ===
error[E0308]: mismatched types\n --> src/main.rs:4:5\nerror: could not compile `shop`
Traceback (most recent call last):\n  File "a.py", line 1\nValueError: no
<system-reminder>note</system-reminder> <ide_selection>x</ide_selection> fix it
END
seed m text 1 <<'END'
!session new shop "/my shop" context --voice “General”
!route set reviewer opus high
Look:\n```rust\nlet 이름 = "👩‍💻";\n```\n> done
END
seed n message 1 <<'END'
{"type":"typed","text":"yes","age_ms":5,"on_screen":{"question":"q1"}}
{"type":"say","text":"**Done.**"}
{"type":"context","chat":"kim: hello"}
{"type":"command","command":"stop"}
{"type":"command","command":{"choose":{"question":"q1","option":"confirm"}}}
{"type":"command","command":{"stop_request":{"request":2}}}
{"type":"command","command":{"withdraw":{"request":1}}}
{"type":"command","command":{"spelling":{"word":"build"}}}
{"type":"command","command":{"switch":{"agent":"codex","request":"go on"}}}
{"type":"command","command":{"pin_model":{"agent":"claude","model":"opus"}}}
{"type":"command","command":{"edit_plan":{"reading":1,"edit":"read_again"}}}
{"type":"command","command":{"task":{"on":{"task":1,"action":{"tell":"hurry"}}}}}
{"type":"command","command":{"task":{"on_each":{"tasks":[0,1],"action":"discard"}}}}
{"type":"command","command":{"task":{"start":{"request":"fix it","agent":"codex"}}}}
{"seq":1,"turn":1,"task":1,"type":"usage","agent":"claude","input_tokens":1,"output_tokens":2}
END
dialogues | grouped 5 | seed p dialogue 6
last_column "$tests/commands.tsv" | grep -E 'test|build|lint' | sed 's/.*/> fix it\\n< fails-at &\\n< runs &\\n< ends/' |
    seed p check 6

# The parsers are safe Rust, so they need no sanitizer, and with it no nightly compiler. Naming the target keeps these
# flags from build scripts.
flags='--cfg fuzzing -C opt-level=2 -C debug-assertions -C overflow-checks -C passes=sancov-module'
for option in level=3 inline-8bit-counters pc-table; do
    flags="$flags -C llvm-args=-sanitizer-coverage-$option"
done
RUSTFLAGS=$flags cargo run --release --target "$(rustc --print host-tuple)" -p sayso-fuzz -- "$corpus" \
    -max_total_time="${1:-300}" -max_len=1024 -timeout=120 -entropic_scale_per_exec_time=1 \
    -artifact_prefix=fuzz/artifacts/ -print_final_stats=1
[ -z "$(ls fuzz/artifacts)" ] || fail "found:" fuzz/artifacts/*
