#!/usr/bin/env bash
# conformance.sh FOLDER SHARE LIBRARIES DRIVER OPTION...: builds the conformance suite and the CPU's tests of errors
# through the plug-in, and runs them. It fails if a kernel was left on fibers. A SHARE of 2~4 takes every fourth file,
# from the second on.
set -euo pipefail
tests=$(dirname "$0")/.. folder=$1 share=$2 libraries=$3
shift 3
mkdir -p "$folder"

# One file, so that the headers are compiled once.
printf '#include "%s"\n' "$tests"/conformance/*.cpp "$tests"/cpu/{collectives,faults}.cpp "$tests"/plugin/widened.cpp |
  grep -v unoptimised | sed -n "${share}p" >"$folder/suite.cpp"

status=0
# shellcheck disable=SC2086  # a list
"$@" -w -Rpass-missed=heddle -DHEDDLE_NO_CPU_DISPATCH -DTEST_ITEM_FORM_ONLY -I"$tests" "$folder/suite.cpp" $libraries \
  -o "$folder/suite" 2>"$folder/remarks.txt" || status=$?
if ((status != 0)); then
  grep -v remark: "$folder/remarks.txt" | tail -n 50
  exit $status
fi
! grep 'runs on fibers' "$folder/remarks.txt" | grep -v "faults.cpp.*array's size" || exit 1

# Widened items have no stacks of their own, and lanes that are off cannot say which other collective they wait at.
HEDDLE_DEVICE=cpu "$folder/suite" --gtest_brief=1 --gtest_filter='-*stack*:*reach_different_collectives'
