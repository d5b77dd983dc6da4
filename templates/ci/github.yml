# The top of pipeline.sh says what each job does, and what its runner needs.
name: infragen

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]
  push:
    branches: [main, master]
  workflow_dispatch:
  schedule:
    - cron: "17 3 * * *"

permissions:
  contents: read

env:
  INFRAGEN_SETUP: ${{ vars.INFRAGEN_SETUP }}

jobs:
  # It runs a pull request's own code, so it gets no secret, and a runner that cannot reach NetBox.
  review:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    concurrency:
      group: infragen-review-${{ github.event.number }}
      cancel-in-progress: true
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
        with: {fetch-depth: 2, persist-credentials: false}
      - run: bash ./ci/pipeline.sh github review
        env:
          GITHUB_TOKEN: ${{ github.token }}

  apply:
    if: contains(fromJSON('["push", "workflow_dispatch"]'), github.event_name) && github.ref_name == github.event.repository.default_branch
    runs-on: ${{ vars.INFRAGEN_RUNNER || 'self-hosted' }}
    environment: netbox
    concurrency:
      group: infragen-apply
      cancel-in-progress: false
    permissions:
      actions: read
      contents: read
      pull-requests: read
    steps:
      - uses: actions/checkout@v4
        with: {fetch-depth: 0, persist-credentials: false}
      - run: bash ./ci/pipeline.sh github apply
        env:
          GITHUB_TOKEN: ${{ github.token }}
          NETBOX_SERVER_URL: ${{ secrets.NETBOX_SERVER_URL }}
          NETBOX_API_TOKEN: ${{ secrets.NETBOX_API_TOKEN }}
          KEA_API_TOKEN: ${{ secrets.KEA_API_TOKEN }}
          VAULT_ADDR: ${{ secrets.VAULT_ADDR }}
          VAULT_TOKEN: ${{ secrets.VAULT_TOKEN }}
          CONSUL_HTTP_ADDR: ${{ secrets.CONSUL_HTTP_ADDR }}
          CONSUL_HTTP_TOKEN: ${{ secrets.CONSUL_HTTP_TOKEN }}
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
          PG_CONN_STR: ${{ secrets.PG_CONN_STR }}
          TF_HTTP_USERNAME: ${{ secrets.TF_HTTP_USERNAME }}
          TF_HTTP_PASSWORD: ${{ secrets.TF_HTTP_PASSWORD }}
          TF_VAR_kea_endpoint: ${{ secrets.TF_VAR_KEA_ENDPOINT }}

  drift:
    if: github.event_name == 'schedule'
    runs-on: ${{ vars.INFRAGEN_RUNNER || 'self-hosted' }}
    environment: netbox
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - run: bash ./ci/pipeline.sh github drift
        env:
          NETBOX_SERVER_URL: ${{ secrets.NETBOX_SERVER_URL }}
          NETBOX_API_TOKEN: ${{ secrets.NETBOX_API_TOKEN }}
          VAULT_ADDR: ${{ secrets.VAULT_ADDR }}
          VAULT_TOKEN: ${{ secrets.VAULT_TOKEN }}
