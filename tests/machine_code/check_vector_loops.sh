#!/usr/bin/env bash
# check_vector_loops.sh OBJECT: the AVX2 and AVX-512 entries of the kernels in vector_loops.cpp must be vector code.
set -euo pipefail
command -v objdump >/dev/null || { echo "no objdump"; exit 77; }

code=$(objdump --disassemble --demangle --no-show-raw-insn "$1" | sed 's/^ .*:\t\([^<]*\).*/ \1/')
status=0

# count KERNEL PATTERN: the matching instructions of its entry for $isa
count() {
  awk -v kernel="$1" -v entry="isa)$isa>::call<" '/^[0-9a-f]+ </ { inside = index($0, kernel) && index($0, entry) } inside' <<<"$code" |
    grep -cE "$2" || true
}
expect() { (($(count "$1" "$2") > 0)) || { echo "$1 lacks $2 in its entry for instruction set $isa"; status=1; }; }
refuse() { (($(count "$1" "$2") == 0)) || { echo "$1 has $2 in its entry for instruction set $isa"; status=1; }; }

for isa in 1 2; do
  wide=$([ $isa = 1 ] && echo ymm || echo zmm)
  for kernel in triad_flat triad_item triad_group dot_group matmul_group stencil_group; do
    expect $kernel "vfmadd...ps.*$wide"
  done
  for kernel in tree_sum_group tree_sum_of_any_size; do expect $kernel "vaddps.*$wide"; done
  expect square_through_private_memory "v(add|sub)ps.*$wide"
  expect square_through_private_memory "vmulps.*$wide"
  for kernel in pairs_in_short_rows pairs_in_long_rows; do expect $kernel "vpminud.*$wide"; done
  expect mad_of_quads "vfmadd...ps.*$(grep -aq 'clang version' "$1" || echo "$wide")"
  expect ballot_group "vpmovmskb|kmov|vmovmskps"
  expect reduce_group "vaddps"
  expect scan_group "vaddps"
  if [[ $code == *double_halves* ]]; then
    expect double_halves "vcvtph2ps"
    refuse double_halves "^ call"
  fi
  expect index_by_data "ret"
  refuse index_by_data "scatter"
done

isa=1  # AVX2's masked stores are slow, so groups that pass the guard need a plain one
for kernel in triad_item triad_group; do expect $kernel 'vmov[au]ps +%ymm[0-9]+,.*\(%r(.[xi]|[0-9]+|bp,)'; done
exit $status
