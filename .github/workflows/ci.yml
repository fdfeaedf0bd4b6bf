# Runs .ci/run in a Debian 12 container with no GPU. This file has not been run on GitHub.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      image: mambaorg/micromamba:debian12
      options: --user root --security-opt seccomp=unconfined  # the sanitizers turn address randomisation off
    steps:
      - run: apt-get update -qq && apt-get install -qq --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0  # .ci/released takes programs from earlier commits
      - run: echo "CUDA_PREFIX=$(.ci/conda cuda cuda-nvcc-impl=13.0 cuda-cudart-dev cuda-cudart-static)" >>"$GITHUB_ENV"
      - run: PATH=$PATH:$CUDA_PREFIX/bin .ci/run
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: ci-logs
          path: build/ci-logs
