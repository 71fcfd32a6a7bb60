name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile default --no-self-update
      - run: .ci/run

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu gives the binary that runs on the most systems.
          - { system: linux, os: ubuntu-22.04, test: scripts/test-install target/release/vertexlab }
          - { system: windows, os: ubuntu-24.04, test: scripts/test-install-windows }
          - { system: macos, os: macos-latest, test: scripts/test-install-macos }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: scripts/package-${{ matrix.system }}
      - run: ${{ matrix.test }}
      # An artifact loses its run bits, so programs travel only inside packages.
      - uses: actions/upload-artifact@v4
        with:
          name: vertexlab-${{ matrix.system }}
          path: target/packages/*
          if-no-files-found: error

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, package]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Check that the tag is the version in Cargo.toml
        run: test -e "vertexlab-${GITHUB_REF_NAME#v}-macos-universal.dmg"
      - run: sha256sum vertexlab* >SHA256SUMS
      - run: |
          pages=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/$GITHUB_REF_NAME
          gh release create "$GITHUB_REF_NAME" vertexlab* SHA256SUMS --verify-tag --title "Vertexlab ${GITHUB_REF_NAME#v}" \
            --notes "[How to install it]($pages/docs/install.md), and [what has changed]($pages/CHANGELOG.md)."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
