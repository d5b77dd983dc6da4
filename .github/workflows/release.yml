name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        # The binary needs the glibc that it was built on, so Linux builds in an older system than its runner's.
        include:
          - {os: ubuntu-24.04, container: "ubuntu:22.04"}
          - {os: ubuntu-24.04-arm, container: "ubuntu:22.04"}
          - {os: macos-15, container: ""}
          - {os: macos-15-intel, container: ""}
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    steps:
      - if: runner.os == 'Linux'
        run: apt-get update && apt-get install --yes --no-install-recommends build-essential ca-certificates curl git python3-venv unzip
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - run: |
          python3 -m venv "$RUNNER_TEMP/maturin"
          "$RUNNER_TEMP/maturin/bin/pip" install maturin
          echo "$RUNNER_TEMP/maturin/bin" >> "$GITHUB_PATH"
      - run: make dist
      - run: .ci/dist-check "$RUNNER_TEMP"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/*

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum -- *.tar.gz *.whl > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes -- *.tar.gz *.whl SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
