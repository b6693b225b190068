name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  CARGO_INCREMENTAL: "0"
  # The `rust-version` of Cargo.toml.
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - run: cargo fmt --check
      - run: cargo clippy --workspace --all-targets --locked -- -D warnings
      - run: cargo test --workspace --locked --no-fail-fast
      - name: Test the window
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq libxi6 libxkbcommon0 libgl1 libgl1-mesa-dri xvfb xdotool xclip openbox x11-xkb-utils
          cargo test --workspace --locked --test window -- --ignored
      - uses: actions/setup-python@v6
        if: runner.os == 'Linux'
        with:
          python-version: "3.11"
      - run: .ci/python
        if: runner.os == 'Linux'

  archive:
    strategy:
      fail-fast: false
      matrix:
        # An archive needs a C library no older than the one that it was built with, so this Ubuntu is an old one.
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: scripts/release-archive
      - run: .ci/snapshots target/snapshots target/release/life
      - uses: actions/upload-artifact@v4
        with:
          name: life-${{ runner.os }}
          path: target/dist/
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        with:
          name: snapshots-${{ runner.os }}
          path: target/snapshots/
          if-no-files-found: error

  wheel:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: python -m pip wheel --no-deps --wheel-dir target/dist ./crates/life-python
      - run: python -m pip install target/dist/*.whl pytest==9.2.0 pandas==3.1.2
      - run: python -m pytest crates/life-python/tests/test_{opening,arrays,running,concurrency}.py
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ runner.os }}
          path: target/dist/
          if-no-files-found: error

  same-bytes:
    needs: archive
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: snapshots-*
      - run: diff --recursive --brief snapshots-Linux snapshots-Windows
      - run: diff --recursive --brief snapshots-Linux snapshots-macOS

  site:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: scripts/web
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: target/web/
          if-no-files-found: error
