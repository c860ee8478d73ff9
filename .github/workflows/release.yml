name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"
  CARGO_INCREMENTAL: "0"

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, os: ubuntu-24.04 }
          - { system: windows, os: windows-2025 }
          - { system: macos, os: macos-15 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/rust
      - run: tools/release/build ${{ matrix.system }}
      - if: matrix.system == 'linux'
        run: tests/archive dist/*.tar.gz
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.system }}
          path: dist/*
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum wandwork-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes wandwork-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
