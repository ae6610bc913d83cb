pictures:
  image: node:22-trixie
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
  before_script:
    - apt-get update && apt-get install -y mesa-vulkan-drivers libvulkan1
  script:
    - git checkout --quiet "$CI_MERGE_REQUEST_DIFF_BASE_SHA" && npm ci && npm run baseline
    - git checkout --quiet "$CI_COMMIT_SHA" && npm ci
    - npm run draw
    - npm run pixels
    - npm test
    - npm run times
  artifacts:
    when: always
    expose_as: review
    paths:
      - reports/
    reports:
      junit: reports/pixels.xml
