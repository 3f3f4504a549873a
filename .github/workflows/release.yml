name: release

# A tag such as v0.2.0 makes a draft release. Started by hand, it only builds and tries the packages.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        # The oldest of each system, since a package needs a system as new as the one that built it.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-14]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: scripts/package.sh dist
      - run: scripts/try-package.sh dist/*.tar.gz
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: ls dist/sayso-"${GITHUB_REF_NAME#v}"-*.tar.gz
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/*
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum sayso* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "CHANGELOG.md tells what is new." sayso* SHA256SUMS
