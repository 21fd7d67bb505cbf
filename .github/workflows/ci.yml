name: CI

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  checks:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: conformance/suite/go.mod
          cache-dependency-path: conformance/*/go.sum
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup update stable
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run
      - run: cargo package --workspace --locked

  archive:
    strategy:
      fail-fast: false
      matrix:
        # The older Ubuntu, so that the binary runs on an older glibc.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - uses: Swatinem/rust-cache@v2
        with:
          key: ${{ matrix.os }}
      - name: Build the archive, and try it
        run: |
          archive=$(packaging/archive)
          rm -rf target/unpacked && mkdir target/unpacked
          tar -xzf "$archive" -C target/unpacked --strip-components 1
          target/unpacked/bin/typekube -C examples/garden swagger-docs --check
          target/unpacked/stand-ins/controller-gen --version
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/dist/*.tar.gz
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [checks, archive]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft a release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes -- *.tar.gz SHA256SUMS
