#!/bin/bash
# Usage: same_digest.sh PROGRAM
# The program prints the same on any number of threads, and in both forms of the kernels.
set -euo pipefail
first=
for run in cpu-1 cpu-2 cpu-5 gpu-3; do
    export SURFSIM_KERNELS=${run%-*}
    export {POCL_MAX_PTHREAD_COUNT,POCL_CPU_MAX_CU_COUNT,CL_CONFIG_CPU_TBB_NUM_WORKERS}="${run#*-}"
    digest=$("$1")
    echo "$run: $digest"
    [[ -n $digest && $digest == "${first:=$digest}" ]]
done
