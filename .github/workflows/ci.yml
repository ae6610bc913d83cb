name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      matrix:
        node: [20, 22, 24]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - name: Lint, types and tests
        run: bash .ci/run
      - name: Keep the difference pictures
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: differences-${{ matrix.node }}
          path: test-output/
          if-no-files-found: ignore

  # The kernels and the library, on whatever adapter the system has. The command's fault tests need Linux.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-26, windows-2022]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - run: node bin/render.js doctor
      - run: node bin/render.js --scene snowflakes --frames 3 --size 256 --check
      - run: npm test -- tests/{core,gpu,data,scene,render/circles,compute/*}/*.test.ts
      - name: Keep the difference pictures
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: differences-${{ matrix.os }}
          path: test-output/
          if-no-files-found: ignore
