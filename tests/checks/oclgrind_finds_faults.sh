#!/bin/sh
# Usage: oclgrind_finds_faults.sh FAULTY_KERNEL
# Shows that oclgrind.sh fails on each planted fault, and for the right reason.
set -eu
command -v oclgrind >/dev/null || { echo "oclgrind is not installed"; exit 77; }
run="$(dirname "$0")/oclgrind.sh"
program=$1

expect() {
    if report=$("$run" "$program" "$1"); then
        echo "the $1 went unnoticed"
        exit 1
    fi
    echo "$report" | grep "$2"
}

"$run" "$program" sound
expect race "data race"
expect overrun "Invalid write"
