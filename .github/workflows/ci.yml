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
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - name: Lint, types and tests
        run: bash .ci/run
      - name: Keep the difference pictures
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: differences
          path: test-output/
          if-no-files-found: ignore
