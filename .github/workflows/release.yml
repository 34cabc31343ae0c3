# Builds a wheel and a binary for each system, and keeps them as the workflow's artifacts. It publishes nothing.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux-x86_64, runner: ubuntu-24.04 }
          - { name: linux-aarch64, runner: ubuntu-24.04-arm }
          - { name: macos-x86_64, runner: macos-15-intel }
          - { name: macos-aarch64, runner: macos-15 }
          - { name: windows-x86_64, runner: windows-2025 }
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - name: Install Rust
        run: rustup toolchain install 1.95.0 --profile minimal && rustup default 1.95.0
      - name: Build the wheel for Linux
        if: runner.os == 'Linux'
        run: .ci/manylinux-wheel
      - name: Build the wheel
        if: runner.os != 'Linux'
        run: python -m pip wheel --no-deps --wheel-dir target/wheels .
      - name: Try the wheel
        run: |
          python -m pip install target/wheels/*.whl
          ludometer --version
          python -c 'import ludometer; ludometer.assert_growth("examples/sorts/sort.py:merge_sort", time="O(n log n)")'
      - name: Pack the wheel's binary by itself
        env:
          NAME: ${{ matrix.name }}
        run: |
          mkdir dist
          cp target/wheels/*.whl dist
          python -m zipfile --extract dist/*.whl target/unpacked
          cp LICENSE target/unpacked/*.data/scripts
          chmod +x target/unpacked/*.data/scripts/ludometer*
          tar --create --gzip --file "dist/ludometer-$NAME.tar.gz" --directory target/unpacked/*.data/scripts .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist
          if-no-files-found: error
