name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  all:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          # The last is the default, and .ci/versions uses both.
          python-version: |
            3.14
            3.11
          cache: pip
          cache-dependency-path: constraints.txt
      - run: .ci/run
