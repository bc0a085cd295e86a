# Builds a binary for each system when a version tag is pushed, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, flags: -C target-feature=+crt-static }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      TABIYA_RELEASE: ${{ github.ref_name }}
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable --no-self-update && rustup default stable && rustup component add llvm-tools
      - name: The runner is of the system that the archive names
        run: test "$(rustc --print host-tuple)" = "$TARGET"
      - name: Build for any CPU, guided by a profile
        run: mkdir -p build/bin && make -C engine pgo EXE=../build/bin/tabiya RUSTFLAGS="${{ matrix.flags }}"
      - name: The tag is the version
        if: github.ref_type == 'tag'
        run: build/bin/tabiya --version | grep -x "tabiya ${GITHUB_REF_NAME#v}"
      - run: build/bin/tabiya bench | tail -n 1 | cut -d ' ' -f 1 > "$TARGET.nodes"
      - run: cp -r README.md LICENSE-* docs build/bin && mv build/bin tabiya && tar czf "tabiya-$TARGET.tar.gz" tabiya
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: |
            *.tar.gz
            *.nodes

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Every system searches the same tree
        run: test "$(sort -u ./*.nodes | wc -l)" = 1
      - if: github.ref_type == 'tag'
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
