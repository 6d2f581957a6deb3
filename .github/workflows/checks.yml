name: Checks

on:
  push:
    branches: ["**"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-latest
    # The peers that tests compare against are Debian 12's.
    container:
      image: python:3.11-bookworm
      options: --init
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
      # The reference data is other people's: docs/developing.md says how to provide it.
      - if: ${{ !vars.TEST_DATA_REPOSITORY }}
        run: |
          echo "::error::Set the variable TEST_DATA_REPOSITORY, as docs/developing.md describes"
          exit 1
      - uses: actions/checkout@v7
        with:
          repository: ${{ vars.TEST_DATA_REPOSITORY }}
          path: build/data
      - run: COACHWHIP_REQUIRE="peers data" COACHWHIP_TEST_DATA="$PWD/build/data" .ci/run
