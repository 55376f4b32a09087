# A tag such as v0.2.0 builds each platform's installer and attaches them all to a draft release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A binary needs a C library at least as new as its builder's, so it is built in Debian 12.
          - { runner: ubuntu-24.04, container: "rust:1-bookworm", installer: deb/*.deb }
          - { runner: macos-latest, installer: dmg/*.dmg }
          - { runner: macos-15-intel, installer: dmg/*.dmg }
          - { runner: windows-latest, installer: nsis/*.exe }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-node@v5
        with: { node-version: 20, package-manager-cache: false }
      - if: ${{ !matrix.container }}
        run: rustup toolchain install stable --profile minimal --no-self-update
      - run: npm run package
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: target/release/bundle/${{ matrix.installer }}
          if-no-files-found: error

  draft:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with: { merge-multiple: true }
      - run: sha256sum -- told* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes -- told* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
