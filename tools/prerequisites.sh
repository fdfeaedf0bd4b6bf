#!/bin/sh
# Installs what the build lacks, and says so: g++ 12 or another C++20 compiler with OpenMP, CMake 3.25, Python 3.10, clang
# with LLVM's development files and, with --tests, GoogleTest and pkg-config, or with --benchmarks, Google Benchmark.
# It removes nothing. A GPU's toolkit is used if it is there, and never installed.
# The Makefile runs this with the folders of build/tools on the PATH.
set -eu
cd "$(dirname "$0")/.."

say() { echo "heddle: $*" >&2; }
die() { say "$*"; exit 1; }
has() { command -v "$1" >/dev/null 2>&1; }
compiles() { ${CXX:-c++} -std=c++20 -fopenmp -fsyntax-only -x c++ - 2>/dev/null; }
has_header() { echo "#include <$1>" | compiles; }
has_compiler() {
  compiles <<END
#include <concepts>
#include <omp.h>
#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE < 12
#error
#endif
END
}
has_cmake() { cmake --version 2>/dev/null | awk -F '[ .]' 'NR == 1 { ok = $3 * 100 + $4 >= 325 } END { exit !ok }'; }

# These two look where cmake/find_tools.cmake does.
has_python() {
  for python in python3 python3.13 python3.12 python3.11 python3.10; do
    ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null || return 0
  done
  return 1
}
has_llvm() {
  for clang in clang++ clang++-19 clang++-20 clang++-21 clang++-22; do
    "$clang" --version 2>/dev/null | grep -Eq 'clang version (19|2[0-2])\.' || continue
    [ ! -e "$("$clang" -print-resource-dir)/../../../include/llvm/Passes/PassBuilder.h" ] || return 0
  done
  return 1
}

sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
updated=

# install WHAT DEBIAN_PACKAGES FEDORA_PACKAGES tries its best. The caller looks again.
# shellcheck disable=SC2086  # those are lists
install() {
  if has apt-get; then
    command="apt-get install -y -qq --no-install-recommends --no-remove $2"
  elif has dnf; then
    command="dnf install -y $3"
  else
    say "$1 is missing, and there is neither apt-get nor dnf"
    return 0
  fi
  if [ -n "$sudo" ] && ! has sudo; then
    say "$1 is missing, and installing it takes root: $command"
    return 0
  fi
  say "$1 is missing: running ${sudo:+sudo }$command"
  [ -n "$updated" ] || ! has apt-get || $sudo apt-get update -qq || true
  updated=yes
  $sudo env DEBIAN_FRONTEND=noninteractive $command || true
  hash -r
}

# Ubuntu 22.04 and Red Hat's 8 and 9 keep a newer g++ beside their own. It takes the usual names, which nvcc calls too.
use_newer_gxx() {
  for gxx in /usr/bin/g++-1[2-9] /opt/rh/gcc-toolset-1[2-9]/root/usr/bin/g++; do
    [ -x "$gxx" ] || continue
    say "c++ is too old: using $gxx"
    mkdir -p build/tools/gcc
    ln -sf "$gxx" build/tools/gcc/c++
    ln -sf "$gxx" build/tools/gcc/g++
    ln -sf "${gxx%g++*}gcc${gxx##*g++}" build/tools/gcc/gcc
    hash -r
    return 0
  done
  return 1
}

if [ -z "${CXX:-}" ]; then
  has c++ || install "a C++ compiler" g++ gcc-c++
  if has c++ && ! has_compiler && ! use_newer_gxx; then
    install "g++ 12" g++-12 gcc-toolset-13-gcc-c++
    use_newer_gxx || true
  fi
fi
has_compiler || die "nothing can be built without g++ 12 or later, or clang with libomp: install one, or name it in CXX"

has cmake || install CMake cmake cmake
if ! has_cmake; then
  python3 -m pip --version >/dev/null 2>&1 || install pip python3-pip python3-pip
  say "CMake 3.25 or later is missing: fetching it with pip into build/tools"
  python3 -m pip install --quiet --upgrade --target build/tools 'cmake>=3.25' || true
  hash -r
  has_cmake || die "install CMake 3.25 or later, and try again"
fi

has_python || install "Python 3.10" python3 python3.12
if ! has_llvm; then
  install "clang with LLVM's headers" "clang-19 llvm-19-dev" "clang llvm-devel"
  # Apart, as apt refuses it where another version is installed. Only Thrust and a program's own OpenMP need it.
  ! has_llvm || install "clang's OpenMP" libomp-19-dev libomp-devel
fi
has_llvm && has_python || say "going on without it: CMake will say what is left out"

if [ "${1:-}" = --tests ]; then
  has_header gtest/gtest_prod.h || install GoogleTest libgtest-dev gtest-devel  # or else CMake fetches its source
  has pkg-config || install pkg-config pkgconf pkgconf-pkg-config
elif [ "${1:-}" = --benchmarks ]; then
  has_header benchmark/benchmark.h || install "Google Benchmark" libbenchmark-dev google-benchmark-devel
fi
