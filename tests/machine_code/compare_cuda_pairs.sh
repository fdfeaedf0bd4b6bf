#!/usr/bin/env bash
# compare_cuda_pairs.sh OBJECT: each heddle_NAME kernel must have all the instructions that do the work of its raw_NAME,
# and none that it lacks.
set -euo pipefail
command -v cuobjdump >/dev/null && command -v nvdisasm >/dev/null || { echo "no cuobjdump and nvdisasm"; exit 77; }

code=$(cuobjdump -sass "$1")
opcodes() {
  awk -v name="$1" '/Function :/ { inside = $3 == name } inside && /^ +\/\*[0-9a-f]+\*\// { print ($2 ~ /^@/ ? $3 : $2) }' <<<"$code" |
    tr -d ';' | grep -v NOP | sort
}

work='^(LDG|STG|ATOM|RED|SHFL|VOTE|MATCH|POPC|FLO|BREV)'
status=0
names=$(sed -n 's/.*Function : raw_//p' <<<"$code")
[ -n "$names" ]
for name in $names; do
  ours=$(opcodes "heddle_$name")
  extra=$(comm -13 <(opcodes "raw_$name") - <<<"$ours")
  missing=$(comm -23 <(opcodes "raw_$name") - <<<"$ours" | grep -E "$work" || true)
  [ -z "$missing" ] || { echo "$name lacks instructions that raw CUDA has:" $missing; status=1; }
  [ -z "$extra" ] || { echo "$name has instructions that raw CUDA lacks:" $extra; status=1; }
done
exit $status
