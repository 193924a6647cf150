name: Release

# A run started by hand builds and packs everything, and publishes nothing.
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: release-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  build:
    name: Build ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
    env:
      TARGET: ${{ matrix.target }}
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0 # for `linespots scan`, which has no credentials to fetch with
          persist-credentials: false
      - name: Install the C compiler for static builds
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes musl-tools
      - name: Build the binary and its wheel
        env:
          CC_aarch64_unknown_linux_musl: musl-gcc
        run: |
          rustup target add "$TARGET"
          args=(build --release --target "$TARGET" --out build)
          # A static binary runs with either C library.
          [[ $RUNNER_OS != Linux ]] || args+=(--compatibility manylinux2014 musllinux_1_1)
          pipx run maturin==1.17.3 "${args[@]}"
          program=linespots
          [[ $RUNNER_OS != Windows ]] || program=linespots.exe
          unzip -j build/*.whl "*/scripts/$program" -d build
      - name: Run it
        run: |
          build/linespots --version
          [[ $GITHUB_REF_TYPE != tag || $(build/linespots --version) == "linespots ${GITHUB_REF_NAME#v}" ]] || exit 1
          build/linespots scan
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ matrix.target }}
          path: build
          if-no-files-found: error

  publish:
    name: Publish
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write # to create the release
      id-token: write # to sign the attestations
      attestations: write # to store them
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          path: builds
      - run: .ci/package.sh builds dist "$(git rev-parse HEAD)"
      # A private repository has attestations only on Enterprise Cloud.
      - if: github.event_name == 'push' && github.event.repository.visibility == 'public'
        uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
        with:
          subject-checksums: dist/SHA256SUMS
      - if: github.event_name == 'push'
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
