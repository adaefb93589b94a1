# Publishes the docs server with each release of the SDK.
# Replace OWNER with the account that hosts specbake. On npm and PyPI, name this workflow as a trusted publisher.
name: docs server

on:
  release:
    types: [published]

permissions:
  contents: write
  id-token: write

jobs:
  publish:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          # With every tag at hand, a backport does not become npm's `latest`.
          fetch-depth: 0
      - id: specbake
        uses: OWNER/specbake@v0.2.0
      - uses: astral-sh/setup-uv@v6
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Ask the packaged server one question
        env:
          FILES: ${{ steps.specbake.outputs.files }}
        run: |
          wheel=$(grep 'manylinux.*x86_64.whl$' <<<"$FILES")
          uvx --from "./$wheel" acme-parcels-docs api POST /parcels
      - name: Publish to npm and PyPI, and attach the downloads
        env:
          GH_TOKEN: ${{ github.token }}
          PUBLISH: ${{ steps.specbake.outputs.publish }}
        # The MCP registry needs a login of its own.
        run: bash -ec "$(grep -v '^mcp-publisher' <<<"$PUBLISH")"
