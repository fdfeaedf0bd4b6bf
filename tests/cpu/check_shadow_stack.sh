#!/usr/bin/env bash
# check_shadow_stack.sh COMPILER ARGUMENT...: a hardened, link-time optimised program must not claim a shadow stack once
# it holds the fiber switch, which the arguments compile.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
hardened=("$1" -O1 -fPIC -flto -fcf-protection=full)

"${hardened[@]}" -xc++ -c - -o "$work/program.o" <<<'int program() { return 0; }'
"${hardened[@]}" "${@:2}" -c -o "$work/switch.o"
notes_of() { "${hardened[@]}" -shared -nostdlib "$@" -o "$work/linked" && readelf --notes "$work/linked"; }

without=$(notes_of "$work/program.o")
with=$(notes_of "$work/program.o" "$work/switch.o")
echo "without the switch: $without" "with it: $with"
[[ $without == *SHSTK* && $with != *SHSTK* ]]
