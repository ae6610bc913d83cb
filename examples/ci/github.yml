name: Pictures
on: pull_request

permissions:
  contents: read

jobs:
  gates:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: sudo apt-get update && sudo apt-get install -y mesa-vulkan-drivers libvulkan1
      - name: Time the base
        run: git checkout --quiet HEAD^ && npm ci && npm run baseline && git checkout --quiet "$GITHUB_SHA"
      - run: npm ci
      - run: npm run draw
      - run: npm run pixels
      - run: npm test
      - run: npm run times
      - if: always()
        run: cat reports/*.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: review
          path: reports/
