name: test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    # The real-stack suite wants root on Debian 12, and makes network namespaces.
    container:
      image: rust:1-bookworm
      options: --privileged
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with: {init-shell: none}
      - run: |
          git config --global --add safe.directory '*'
          rustup component add clippy rustfmt
          apt-get update && apt-get install --yes --no-install-recommends python3-dev python3-venv
      - run: .ci/run
