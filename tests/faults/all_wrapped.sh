#!/bin/bash
# Fails if the libraries call an OpenCL function or an allocator that the harness does not wrap.
# Usage: all_wrapped.sh WRAPPED_NAMES ARCHIVE...
set -euo pipefail

allocators='.*alloc(array)?|.*memalign|.*dup|v?asprintf|getline|getdelim|f(d|re|mem)?open(64)?'
allocators+='|open_memstream|tmpfile(64)?|(new|dup)locale|iconv_open|pthread_create|gzd?open(64)?'
called=$(nm --undefined-only "${@:2}" | awk 'NF == 2 {print $2}' |
    grep -Ex "cl[A-Z].*|$allocators" | grep -Ev '^(ss_|ssio_|bsp_|surfsim_|__)' | sort -u)
missing=$(comm -23 <(echo "$called") <(tr ' ' '\n' <<<"$1" | sort -u))
if [[ -n $missing ]]; then
    printf 'Add a wrapper in tests/faults for:\n%s\n' "$missing"
    exit 1
fi
