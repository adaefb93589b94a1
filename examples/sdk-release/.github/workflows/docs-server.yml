# Attaches the docs server to each release of the SDK.
# Set the repository variable SPECBAKE_GIT to the URL that you clone specbake from.
name: docs server

on:
  release:
    types: [published]

permissions:
  contents: write

jobs:
  package:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Install specbake and the cross-linker
        env:
          SPECBAKE_GIT: ${{ vars.SPECBAKE_GIT }}
        run: |
          rustup update stable
          rustup target add aarch64-unknown-linux-gnu x86_64-apple-darwin aarch64-apple-darwin x86_64-pc-windows-gnu
          pip install cargo-zigbuild ziglang
          cargo install --locked --git "$SPECBAKE_GIT" specbake
      - name: Package and attach
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}
        run: |
          specbake package --version "$TAG"
          gh release upload "$TAG" dist/*
