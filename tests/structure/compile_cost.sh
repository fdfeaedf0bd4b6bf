#!/usr/bin/env bash
# compile_cost.sh COMPILER: what makes a program slow to compile, found with no clock.
set -euo pipefail
cd "$(dirname "$0")/../.."
compile=("$1" -std=c++20 -Iinclude examples/first.cpp)

# Programs rely on these, so none may go. Each further one would slow every program.
expected="array cmath concepts cstddef cstdint cstdio iterator limits memory new span stdexcept string string_view"
expected+=" type_traits utility vector"
found=$("${compile[@]}" -MM | grep -o 'include/heddle/[^ ]*' | xargs sed -n 's/^#include <\([a-z_]*\)>.*/\1/p' |
  LC_ALL=C sort -u | xargs)
[[ $found == "$expected" ]] || { echo "heddle.hpp includes: $found"$'\n'"but should include: $expected"; exit 1; }

# Unoptimised code holds every function that was instantiated.
symbols=$("${compile[@]}" -S -o - | grep -o '^_Z[^:]*')
[[ $symbols == *flat_task* ]] || { echo "the first program has no kernel"; exit 1; }
if grep -E '(unique|shared)_ptr|St5tuple|St6vector.*6re(size|serve)' <<<"$symbols"; then
  echo "the first program instantiates the functions above, which belong in the compiled runtime"
  exit 1
fi
