# Wraps specbake itself for npm and PyPI, and attaches the packages to a release. It publishes to no registry.
name: release

on:
  release:
    types: [published]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - {os: ubuntu-latest, target: x86_64-unknown-linux-gnu}
          - {os: ubuntu-latest, target: aarch64-unknown-linux-gnu}
          - {os: macos-latest, target: x86_64-apple-darwin}
          - {os: macos-latest, target: aarch64-apple-darwin}
          - {os: windows-latest, target: x86_64-pc-windows-msvc}
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - shell: bash
        run: |
          rustup update stable
          rustup target add "$TARGET"
          if [[ $TARGET == *linux* ]]; then
            pip install cargo-zigbuild ziglang
            cargo zigbuild --release --locked --target "$TARGET.2.17"
          else
            cargo build --release --locked --target "$TARGET"
          fi
          mkdir built
          cp "target/$TARGET/release/specbake" "built/$TARGET"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: built

  package:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: built
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}
        run: |
          prebuilt=()
          for file in built/*; do
            prebuilt+=(--prebuilt "${file#built/}=$file")
          done
          install built/x86_64-unknown-linux-gnu specbake
          ./specbake package --itself --format npm,wheel,archive --repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "${prebuilt[@]}"
          gh release upload --repo "$GITHUB_REPOSITORY" "$TAG" dist/*
