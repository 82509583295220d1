name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  DENO_VERSION: 2.9.6

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  compile:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, name: maestro-linux-x64 }
          - { runner: ubuntu-24.04-arm, name: maestro-linux-arm64 }
          - { runner: macos-15-intel, name: maestro-macos-x64 }
          - { runner: macos-15, name: maestro-macos-arm64 }
          - { runner: windows-2025, name: maestro-windows-x64.exe }
          - { runner: windows-11-arm, name: maestro-windows-arm64.exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      NAME: ${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - run: deno task compile --out "release/$NAME"
      - name: Use it on its own platform, from below a project's root
        run: |
          maestro="$PWD/release/$NAME"
          test "$("$maestro" --version)" = "maestro ${GITHUB_REF_NAME#v}"
          cd "$RUNNER_TEMP" && git init -q project && cd project
          "$maestro" install claude-code codex cursor
          mkdir below && cd below
          echo 'nodes: [{ id: git, type: script, run: [git, --version] }]' > flow.yaml
          "$maestro" run flow.yaml --slug smoke
          test -d ../.maestro/runs/smoke/ledger
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: release/

  github:
    needs: [test, compile]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum maestro-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" maestro-* SHA256SUMS --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  npm:
    needs: [test, compile]
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: deno task pack --out release
      # No token: the package's settings on npm must name this workflow as its trusted publisher.
      - run: npm publish ./release/*.tgz --access public --provenance
