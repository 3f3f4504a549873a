name: check

on:
  push:
    branches: [main]
  pull_request:
  # Against the agents' latest releases, to learn of a change before users do.
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      # A cached build may be restored on a runner with another processor.
      GGML_NATIVE: "OFF"
      GGML_AVX: "ON"
      GGML_AVX2: "ON"
      GGML_FMA: "ON"
      GGML_F16C: "ON"
      GGML_BMI2: "ON"
      SAYSO_TEST_LATEST: ${{ (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch') && 'yes' || '' }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - uses: Swatinem/rust-cache@v2
      - name: Keep the speech models and linters
        uses: actions/cache@v4
        with:
          path: |
            ~/.cache/sayso*
            ~/Library/Caches/sayso*
          key: ${{ runner.os }}-${{ hashFiles('scripts/*') }}
      - if: runner.os == 'macOS'
        run: ./check
      - if: runner.os == 'Linux'
        uses: actions/setup-node@v4
        with:
          node-version: ">=24.16 <25"
      - if: runner.os == 'Linux'
        uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - if: runner.os == 'Linux'
        name: Check, with the real agent CLIs on the mock model
        env:
          SAYSO_TEST_AGENTS: ${{ runner.temp }}/agents
        run: |
          # Codex's sandbox and the tests' network namespace need user namespaces, which Ubuntu restricts.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          if [ "$SAYSO_TEST_LATEST" ]; then ./check --openclaw; else ./check --ci; fi

  licences:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: EmbarkStudios/cargo-deny-action@v2
        with:
          command: check licenses sources
