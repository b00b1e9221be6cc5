#!/bin/bash
# Usage: same_digest.sh PROGRAM
# The program prints the same on any number of PoCL threads, and in both forms of the kernels.
set -euo pipefail
first=
for run in cpu-1 cpu-2 cpu-5 gpu-3; do
    export SURFSIM_KERNELS=${run%-*} POCL_MAX_PTHREAD_COUNT=${run#*-} POCL_CPU_MAX_CU_COUNT=${run#*-}
    digest=$("$1")
    echo "$run: $digest"
    [[ -n $digest && $digest == "${first:=$digest}" ]]
done
