#!/bin/sh
# Installs what the build lacks, and says so: a C++20 compiler with OpenMP, CMake 3.25, Python, clang with LLVM's
# development files and, with --tests, GoogleTest, or with --benchmarks, Google Benchmark.
# A GPU's toolkit is used if it is there, and never installed. The Makefile runs this with build/tools on the PATH.
set -eu
cd "$(dirname "$0")/.."

say() { echo "heddle: $*" >&2; }
die() { say "$*"; exit 1; }
has() { command -v "$1" >/dev/null 2>&1; }
compiles() { printf '#include <%s>\n' "$@" | ${CXX:-c++} -std=c++20 -fopenmp -fsyntax-only -x c++ - 2>/dev/null; }
has_compiler() { compiles concepts omp.h; }
has_cmake() { cmake --version 2>/dev/null | awk -F '[ .]' 'NR == 1 { ok = $3 * 100 + $4 >= 325 } END { exit !ok }'; }
has_llvm() {
  for clang in clang++ clang++-19 clang++-20 clang++-21 clang++-22; do
    "$clang" --version 2>/dev/null | grep -Eq 'clang version (19|2[0-2])\.' || continue
    [ ! -e "$("$clang" -print-resource-dir)/../../../include/llvm/Passes/PassBuilder.h" ] || return 0
  done
  return 1
}

# install WHAT DEBIAN_PACKAGES FEDORA_PACKAGES
# shellcheck disable=SC2086  # those are lists
install() {
  sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  if [ -n "$sudo" ] && ! has sudo; then
    say "$1 is missing, and installing it takes root"
  elif has apt-get; then
    say "$1 is missing: running ${sudo:+sudo }apt-get install $2"
    $sudo apt-get update -qq || true
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $2 || true
  elif has dnf; then
    say "$1 is missing: running ${sudo:+sudo }dnf install $3"
    $sudo dnf install -y $3 || true
  else
    say "$1 is missing, and there is neither apt-get nor dnf"
  fi
  hash -r
}

has "${CXX:-c++}" || [ -n "${CXX:-}" ] || install "a C++ compiler" g++ gcc-c++
has_compiler || die "${CXX:-c++} does not compile C++20 with OpenMP: set CXX to g++ 12 or later, or to clang with libomp"

has cmake || install CMake cmake cmake
if ! has_cmake; then
  python3 -m pip --version >/dev/null 2>&1 || install pip python3-pip python3-pip
  say "CMake 3.25 or later is missing: fetching it with pip into build/tools"
  python3 -m pip install --quiet --upgrade --target build/tools 'cmake>=3.25' || true
  hash -r
  has_cmake || die "install CMake 3.25 or later, and try again"
fi

has python3 || install Python python3 python3
has_llvm || install "clang with LLVM's headers" "clang-19 llvm-19-dev libomp-19-dev" "clang llvm-devel libomp-devel"
has_llvm && has python3 ||
  say "without Python 3, clang 19 to 22 and LLVM's headers, the compiler plug-in and the CUDA front are left out"

# If this fails too, CMake fetches GoogleTest's source.
if [ "${1:-}" = --tests ] && ! compiles gtest/gtest_prod.h; then install GoogleTest libgtest-dev gtest-devel; fi

if [ "${1:-}" = --benchmarks ] && ! compiles benchmark/benchmark.h; then
  install "Google Benchmark" libbenchmark-dev google-benchmark-devel
fi
