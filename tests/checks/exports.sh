#!/bin/bash
# Usage: exports.sh LIBSURFSIM LIBSURFSIM_IO
# The libraries export what the headers declare and no more; libsurfsim links only OpenCL, libm
# and libc; neither calls a function that would end the host's process or print on its behalf.
set -euo pipefail
include=$(dirname "$0")/../../include
status=0

refuse() {
    if [[ -n $2 ]]; then
        printf '%s:\n%s\n' "$1" "$2"
        status=1
    fi
}

exported=$(nm -D --defined-only --format=just-symbols "$@" | grep -Ev '^$|:$' | sort)
declared=$(cat "$include"/surfsim/*.h | grep -v '^#' | tr '\n;' ' \n' |
    sed -nE 's/.*SURFSIM_API [^(]*\b(surfsim_\w+)\(.*/\1/p' | sort)
linked=$(readelf --dynamic "$1" | sed -nE 's/.*NEEDED.*\[(.*)\]/\1/p')
called=$(nm -D --undefined-only --format=just-symbols --without-symbol-versions "$@")
banned='_?exit|abort|__assert_fail|(__)?printf(_chk)?|puts|perror|stdout|stderr|setlocale|setenv'

refuse "exported but not declared" "$(comm -23 <(echo "$exported") <(echo "$declared"))"
refuse "declared but not exported" "$(comm -13 <(echo "$exported") <(echo "$declared"))"
refuse "linked by libsurfsim" "$(grep -Ev '^lib(OpenCL|m|c|pthread|[a-z]+san)\.so' <<<"$linked")"
refuse "called by a library" "$(grep -Ex "$banned" <<<"$called")"
exit $status
