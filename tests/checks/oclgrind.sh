#!/bin/sh
# Usage: oclgrind.sh PROGRAM [ARGUMENT]...
# Runs a program on Oclgrind's simulated device. Oclgrind reports faults only in its log.
set -eu
command -v oclgrind >/dev/null || { echo "oclgrind is not installed"; exit 77; }
log=$(mktemp)
trap 'rm -f "$log"' EXIT
# Unoptimised: Oclgrind lacks the funnel shifts and odd-width integers that the optimiser makes,
# and the alias scopes that inlining makes.
oclgrind --build-options "-cl-opt-disable -DNO_FORCED_INLINING" \
    --check-api --data-races --uniform-writes --max-errors 10 --log "$log" "$@"
if [ -s "$log" ]; then
    cat "$log"
    exit 1
fi
