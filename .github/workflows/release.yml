name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # A binary needs the glibc that it was built with, or a later one.
          - { runner: ubuntu-22.04, system: linux-x86_64 }
          - { runner: ubuntu-22.04-arm, system: linux-aarch64 }
          - { runner: macos-15, system: macos-aarch64 }
          - { runner: windows-2025, system: windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Build and check the command
        run: |
          cargo build --locked --release --package lcg-gen
          tests/files_anywhere.sh "$PWD/target/release/lcg-gen"
          mkdir dist
          tar -czf "dist/lcg-gen-$GITHUB_REF_NAME-${{ matrix.system }}.tar.gz" LICENSE-* \
            -C target/release "lcg-gen${{ matrix.suffix }}"
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --locked --release --target-dir target/wheel --out dist
          manylinux: "2_28"
      - name: Check the wheel
        run: |
          pip install dist/*.whl pytest
          pytest crates/parlcg-python/tests/test_frozen.py
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Attach them to a draft of the release
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --repo "$GITHUB_REPOSITORY" ./*
        env:
          GH_TOKEN: ${{ github.token }}
