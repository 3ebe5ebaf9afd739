name: CI

on:
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          fetch-depth: 0 # tests/stored_data runs the released commits
      - uses: ./.github/actions/setup
      - run: make test-all

  # The tests run a Python runtime repacked from npm. This runs the one that Cloudflare serves.
  stock-runtime:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    env:
      DATSPACE_API: http://localhost:8787
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - name: Check a network under stock pywrangler dev
        run: |
          # Its one line on stdout comes once the network is up.
          read -r ready < <(datspace dev --runtime stock --json)
          echo "$ready"
          datspace check --pages
          datspace verify
