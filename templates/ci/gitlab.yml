# The top of pipeline.sh says what each job does, and what its runner needs. For drift, add a nightly pipeline schedule.
variables:
  GIT_DEPTH: "0"

review:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  resource_group: infragen-review-$CI_MERGE_REQUEST_IID
  script:
    - bash ./ci/pipeline.sh gitlab review

apply:
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && ($CI_PIPELINE_SOURCE == "push" || $CI_PIPELINE_SOURCE == "web")
  environment: netbox
  resource_group: infragen-apply
  script:
    - bash ./ci/pipeline.sh gitlab apply

drift:
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  script:
    - bash ./ci/pipeline.sh gitlab drift
