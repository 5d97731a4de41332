name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  packs:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - name: Check that the tag is the version in Cargo.toml
        run: grep --line-regexp --fixed-strings "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: cargo test --locked
      - run: packaging/build-packs.sh packs
      - uses: actions/upload-artifact@v7
        with:
          name: packs
          path: packs

  build:
    needs: packs
    strategy:
      fail-fast: false
      matrix:
        # One for each of the optionalDependencies in packaging/npm/package.json.
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: packs
          path: packs
      - run: pipx install "$(grep '^maturin==' .ci/python-versions.txt)"
      - run: packaging/build.sh dist
        env:
          AZX_BUILT_IN_PACKS: packs
      - run: packaging/check.sh dist
      - name: Keep one copy of npm's launcher
        if: matrix.os != 'ubuntu-24.04'
        run: rm dist/azx-explorer-[0-9]*.tgz
      - uses: actions/upload-artifact@v7
        with:
          name: dist-${{ matrix.os }}
          path: dist

  # The files go to the release's page, and to no package index.
  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: dist-*
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum azx* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes azx* SHA256SUMS
