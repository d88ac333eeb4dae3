# Builds every package, and tries each on its own system. It publishes nothing: the files are the run's artifacts.
name: Release
on:
  workflow_dispatch:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  linux-and-windows:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # The checkout belongs to another account than the container's.
      - run: |
          git config --global --add safe.directory "$PWD"
          native/package/build
      - uses: actions/upload-artifact@v4
        with:
          name: packages-linux-and-windows
          path: build-release/packages

  mac:
    needs: linux-and-windows
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: packages-linux-and-windows
          path: build-linux
      - run: brew install re2c
      # The page is the same everywhere, so the Mac needs no Emscripten.
      - run: |
          tar -xf build-linux/*-linux-x86_64.tar.gz --strip-components 1 -C build-linux
          SOURCE_DATE_EPOCH=$(git log -1 --format=%ct)
          export SOURCE_DATE_EPOCH
          cmake -B build -DHWR_REQUIRE_ALL=ON -DHWR_SHARE_FROM="$PWD/build-linux/share"
          cmake --build build --parallel
          cpack --config build/CPackConfig.cmake -B build/packages
          python3 native/package/make_wheel.py build/packages/*.tar.gz
      - uses: actions/upload-artifact@v4
        with:
          name: packages-mac
          path: build/packages/hwreport-*

  try:
    needs: [linux-and-windows, mac]
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          pattern: packages-*
          merge-multiple: true
          path: packages
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Without PyTorch
        run: python tests/packages/smoke.py packages
      - run: python -m pip install torch --index-url https://download.pytorch.org/whl/cpu
      - name: With it
        run: python tests/packages/smoke.py packages
