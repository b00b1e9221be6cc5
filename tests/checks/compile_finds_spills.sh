#!/bin/bash
# Usage: compile_finds_spills.sh amdgcn|sm_80
# Shows that compile_kernels.sh passes a private array, and fails on each planted fault for the
# right reason.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
target=$1
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

compile() {
    printf '#define %s\n#include "%s"\n' "$1" "$here/greedy_kernel.h" >"$folder/greedy.cl"
    "$here/compile_kernels.sh" "$target" 64 "$folder/greedy.cl"
}

expect() {
    if report=$(compile "$1"); then
        echo "$1 went unnoticed"
        exit 1
    fi
    grep "$2" <<<"$report"
}

compile SOUND | grep -E "greedy .* 4[0-9]{3} bytes private 32768 bytes local"
expect SPILLING_KERNEL "greedy spills"
expect SPILLING_FUNCTION "reverse spills"
expect LARGE_LOCAL "32772 bytes of local memory"
if [[ $target == amdgcn ]]; then
    expect LONG_ARGUMENTS "1048 bytes of arguments"
fi
