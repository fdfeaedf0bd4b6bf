#!/bin/sh
# demo.sh BUILD: builds a CUDA program and a racy one with that build's heddle-c++, and shows the result and the report.
set -eu
build=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."

if ! grep -qs '^cuda_library=' "$build/driver/driver.conf"; then
  echo "heddle: the demo of CUDA programs is left out: it needs Python 3.10, clang 19 to 22, and LLVM's development files"
  exit 0
fi

# build_and_run PROGRAM OPTION...
build_and_run() {
  program=$1
  shift
  printf '\n$ heddle-c++ %s examples/cuda/%s.cu && ./a.out\n' "$*" "$program"
  "$build/bin/heddle-c++" "$@" "examples/cuda/$program.cu" -o "$build/demo-$program" || exit
  "$build/demo-$program"
}

build_and_run sum -O2
status=0
build_and_run racy --check || status=$?
if [ "$status" != 66 ]; then
  echo "heddle: the racy program ended with status $status, not with the checker's 66" >&2
  exit 1
fi
printf '\nThe checker found the planted bug. Try your own program with %s\n' "$build/bin/heddle-c++"
