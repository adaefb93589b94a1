name: specbake
description: Bakes an OpenAPI spec into an MCP docs server, and packages it for npm, PyPI and download.

inputs:
  version:
    description: The version of the packages. With none, it is the one in specbake.toml or the spec.
    default: ${{ github.event.release.tag_name }}
  arguments:
    description: More arguments for `specbake package`, separated by spaces.
    default: ""
  working-directory:
    description: The folder that holds specbake.toml.
    default: "."

outputs:
  files:
    description: The files that this run made, one on each line.
    value: ${{ steps.package.outputs.files }}
  publish:
    description: The shell commands that publish them, in order.
    value: ${{ steps.package.outputs.publish }}

runs:
  using: composite
  steps:
    - id: package
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        VERSION: ${{ inputs.version }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action"
