name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    # Debian has the browsers as plain packages, and bubblewrap needs the namespaces that Ubuntu's AppArmor denies.
    container:
      image: node:22-bookworm
      options: --privileged --init
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: git config --system safe.directory '*'
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  # Most tests are written with a POSIX shell and Linux's tools. These install and use the product as a user does.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: deno task build
      - run: deno task test:package
      - run: deno run -A tools/demo.ts
