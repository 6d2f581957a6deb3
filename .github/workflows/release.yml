name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y gnuchess-book polyglot stockfish
      - run: python -m pip install --constraint constraints.txt --editable ".[dev]"
      - run: python -m pytest -n auto --dist loadfile
      - if: runner.os == 'Linux' && matrix.python == '3.11'
        run: ruff check && ruff format --check && mypy && lint-imports

  wheel:
    needs: test
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: python -m pip install build && python -m build
        env:
          PIP_CONSTRAINT: ${{ github.workspace }}/constraints.txt
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: test -f "dist/coachwhip-${GITHUB_REF_NAME#v}.tar.gz"
      - uses: actions/upload-artifact@v7
        with:
          name: wheel
          path: dist/*

  executable:
    needs: test
    strategy:
      matrix:
        include:
          # An executable needs the glibc that it was built with, so Linux is an old one.
          - { os: ubuntu-latest, container: "python:3.11-bookworm" }
          - { os: windows-latest, container: "" }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
      - if: runner.os == 'Windows'
        uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: python -m pip install --constraint constraints.txt --editable ".[dev,exe]"
      - run: python -m shipping.executable
      - run: python -m pytest tests/shipping/test_executable.py tests/uci
        env:
          COACHWHIP_EXECUTABLE: dist/coachwhip/coachwhip${{ runner.os == 'Windows' && '.exe' || '' }}
      - uses: actions/upload-artifact@v7
        with:
          name: executable-${{ runner.os }}
          path: dist/coachwhip-*

  publish:
    if: github.ref_type == 'tag'
    needs: [wheel, executable]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum coachwhip-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes coachwhip-* SHA256SUMS
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
