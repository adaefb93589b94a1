# Builds specbake's own packages and attaches them to a release, where the Action finds them. It publishes to no registry.
name: release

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
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/release >"$RUNNER_TEMP/files"
      - env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}
        run: xargs gh release upload "$TAG" <"$RUNNER_TEMP/files"
