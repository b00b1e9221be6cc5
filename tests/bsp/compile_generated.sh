#!/bin/bash
# Usage: compile_generated.sh TEST_PASS_COMPILER TARGET...
# What the compiler generates builds for GPUs that need not be present.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
"$1" language.pass >"$folder/language.cl"
"$1" faults.pass checked >"$folder/faults.cl"
"$1" searches.pass >"$folder/searches.cl"
for target in "${@:2}"; do
    "$(dirname "$0")/../checks/compile_kernels.sh" "$target" 64 "$folder"/*.cl
done
