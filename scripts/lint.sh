#!/bin/sh
# Lints all that is not Rust. Run from the repository's root.
set -eu
. scripts/common.sh

ruff=0.17.8 mypy=2.5.0
venv=$cache/ruff-$ruff-mypy-$mypy

# Also mends a venv whose install was interrupted, or whose Python has since been removed.
if ! { "$venv/bin/ruff" --version && "$venv/bin/mypy" --version; } >/dev/null 2>&1; then
    step python3 -m venv --clear "$venv"
    step "$venv/bin/python" -m pip install --quiet --disable-pip-version-check "ruff==$ruff" "mypy==$mypy"
fi

# Every linter runs, whatever the others find.
status=0

# A shell script ends in .sh, or has no ending and a shell's #! line.
scripts=$(find . \( -name .git -o -name target -o -name node_modules \) -prune -o -type f \( -name '*.sh' -o \
    ! -name '*.*' -exec awk '{ shell = /^#!.*[\/ ](ba|da)?sh( |$)/; exit } END { exit !shell }' {} \; \) -print)
printf '%s\n' "$scripts" | tr '\n' '\0' | step xargs -0 shellcheck --external-sources || status=1

web_tools=$(scripts/web-tools.sh) && step "$web_tools/.bin/biome" ci --error-on-warnings || status=1

PATH=$venv/bin:$PATH
step ruff check || status=1
step ruff format --check || status=1
step mypy || status=1
exit $status
