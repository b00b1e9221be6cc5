#!/bin/bash
# Usage: same_bits.sh SURFSIM RECIPE [OPTION]...
# The results are the same bits on any number of threads, and in both forms of the kernels.
set -euo pipefail
surfsim=$1
shift
out=$(mktemp -d)
trap 'rm -r "$out"' EXIT

for run in cpu-1 cpu-2 cpu-5 gpu-1 gpu-3; do
    echo "$run"
    export SURFSIM_KERNELS=${run%-*}
    export {POCL_MAX_PTHREAD_COUNT,POCL_CPU_MAX_CU_COUNT,CL_CONFIG_CPU_TBB_NUM_WORKERS}="${run#*-}"
    "$surfsim" run "$@" --device cpu --out "$out/$run"
    rm "$out/$run/summary.json" # it holds times
    [[ -f $out/$run/picture.png ]]
    diff --recursive --brief "$out/cpu-1" "$out/$run"
done
