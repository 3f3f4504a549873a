#!/bin/sh
# Installs the agent CLIs that the tests run, at the versions they were last checked against. Nothing outside DIR
# changes, apart from the package managers' caches. Only these packages are pinned; their dependencies may move.
# With SAYSO_TEST_LATEST set, it installs the latest releases instead.
set -eu
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/common.sh"

usage="usage: scripts/install-agents.sh DIR [--openclaw]"

claude=2.1.358
codex=0.177.3
gemini=0.72.0
opencode=1.19.5
openclaw=2026.9.6
aider=0.86.2
hermes=0.19.0

main() {
    latest=${SAYSO_TEST_LATEST:+yes}
    if [ "$latest" ]; then
        claude=latest codex=latest gemini=latest opencode=latest openclaw=latest aider='' hermes=''
    fi
    packages="@anthropic-ai/claude-code@$claude @openai/codex@$codex @google/gemini-cli@$gemini opencode-ai@$opencode"
    case $#:${2-} in
    1:) ;;
    2:--openclaw) packages="$packages openclaw@$openclaw" ;;
    *) fail "$usage" ;;
    esac
    case $1 in -*) fail "$usage" ;; esac
    mkdir -p "$1"
    dir=$(cd "$1" && pwd)
    PATH=$dir/node/bin:$PATH

    install_runtimes
    install_npm_packages
    # OpenCode downloads ripgrep if there is none on PATH, which the tests do not let it. Codex brings one.
    find "$dir/npm/node_modules/@openai" -type f -name rg -exec ln -sf {} "$dir/node/bin/rg" ';'
    install_python_package aider aider-chat "$aider"
    install_python_package hermes 'hermes-agent[acp]' "$hermes"
    note "the agents are in $dir"
}

# Leaves node, npm and python in DIR/node/bin, which the tests put on the agents' PATH.
install_runtimes() {
    if node_fits "$dir/node/bin/node" && python_fits "$dir/node/bin/python"; then
        return
    fi
    rm -rf "$dir/node"
    if have micromamba; then
        step micromamba create -q -y -p "$dir/node" -c conda-forge nodejs=24.16 python=3.11 uv
        return
    fi
    for python in python3.12 python3.11 python3 ''; do
        if python_fits "$python"; then break; fi
    done
    if [ -z "$python" ] || ! node_fits node || ! have npm; then
        fail "the agents need Node 24.16 or later with npm, and Python 3.11 or 3.12." \
            "Install those, or install micromamba (https://mamba.readthedocs.io) and this script will fetch them."
    fi
    mkdir -p "$dir/node/bin"
    ln -s "$(node -p process.execPath)" "$dir/node/bin/node"
    ln -s "$("$python" -c 'import os, sys; print(os.path.realpath(sys.executable))')" "$dir/node/bin/python"
}

node_fits() {
    "$1" -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(a * 100 + b >= 2416 ? 0 : 1)' \
        2>/dev/null
}

# Aider does not install on a newer one, nor Hermes on an older.
python_fits() {
    "$1" -c 'import sys; sys.exit(sys.version_info[:2] not in ((3, 11), (3, 12)))' 2>/dev/null
}

install_npm_packages() {
    missing=$latest
    for package in $packages; do
        grep -qxF "$package" "$dir/npm/installed" 2>/dev/null || missing=yes
    done
    [ "$missing" ] || return 0

    mkdir -p "$dir/npm" "$dir/scratch"
    # shellcheck disable=SC2086 # one word per package
    step npm install --prefix "$dir/npm" --ignore-scripts --no-audit --no-fund --save-exact $packages
    # The install scripts that matter. One starts its agent, so they get no keys, no real home and, if we can, no network.
    offline=''
    if unshare -rn true 2>/dev/null; then offline="unshare -rn"; fi
    for script in @anthropic-ai/claude-code/install.cjs opencode-ai/postinstall.mjs \
        openclaw/scripts/postinstall-bundled-plugins.mjs; do
        [ -f "$dir/npm/node_modules/$script" ] || continue
        $offline env -i HOME="$dir/scratch" TMPDIR="$dir/scratch" PATH="$dir/node/bin:/usr/bin:/bin" \
            "$dir/node/bin/node" "$dir/npm/node_modules/$script"
    done
    # Written last, so that an interrupted install is done again.
    echo "$packages" | tr ' ' '\n' >"$dir/npm/installed"
}

# Arguments: folder, package, version. An empty version is the latest.
install_python_package() {
    venv=$dir/$1 requirement=$2${3:+==$3}
    if [ "$3" ] && [ -x "$venv/bin/python" ] && grep -qxF "$requirement" "$venv/installed" 2>/dev/null; then
        return
    fi
    if have uv; then
        step uv venv -q --allow-existing --python "$dir/node/bin/python" "$venv"
        step uv pip install -q ${latest:+--upgrade} --python "$venv/bin/python" "$requirement"
    else
        step "$dir/node/bin/python" -m venv "$venv"
        step "$venv/bin/python" -m pip install -q ${latest:+--upgrade} --disable-pip-version-check "$requirement"
    fi
    echo "$requirement" >"$venv/installed"
}

main ${1+"$@"}
