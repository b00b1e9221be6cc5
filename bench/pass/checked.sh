#!/bin/bash
# Usage: bench/pass/checked.sh [BUILD] [EDGE]
# One pass in checked mode, and the same pass without it under Oclgrind's race detection.
set -euo pipefail
bench=${1:-build}/bench/bench_pass
edge=${2:-256}
checked=$("$bench" "$edge" checked)
simulated=$(oclgrind --data-races "$bench" "$edge" plain)
echo "$checked $simulated" | LC_ALL=C awk '{
    printf "checked mode %.2f ms, Oclgrind %.0f ms: %.0f times as fast (%.0f in CPU time)\n",
        1000 * $1, 1000 * $3, $3 / $1, $4 / $2 }'
