name: conformance

on:
  schedule:
    - cron: "23 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  newest:
    strategy:
      fail-fast: false
      matrix:
        assistant: [claude-code, gemini-cli, codex]
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      ASSISTANT: ${{ matrix.assistant }}
    steps:
      - uses: actions/checkout@34e114876b0b11c390a56381ad16ebd13914f8d5 # v4.3.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@a26af69be951a213d495a4c3e4e4022e16d87065 # v5.6.0
        with:
          python-version: "3.11"
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq bubblewrap ripgrep socat
      # Ubuntu keeps user namespaces from bubblewrap, which cuts the programs off from the network.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: python -m pip install -e ".[test]"
      - name: Every case
        run: python -m tests.conformance --latest --assistant "$ASSISTANT"
      - name: Fresh random rules
        if: ${{ !cancelled() }}
        run: >-
          python -m tests.conformance --latest --assistant "$ASSISTANT"
          --random-paths 1200 --seed "$GITHUB_RUN_ID"
      - name: What differs from the pinned release
        if: ${{ !cancelled() }}
        run: git diff -- tests/conformance/recorded ':!*/chats.json'
