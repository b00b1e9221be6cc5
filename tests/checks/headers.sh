#!/bin/sh
# Each public header compiles alone and twice over, as C and as C++, without OpenCL's headers.
set -eu
cd "$(dirname "$0")/../../include"
command -v "${CXX:-c++}" >/dev/null || { echo "there is no C++ compiler"; exit 77; }

for header in surfsim/*.h; do
    echo "$header"
    for compiler in "${CC:-cc} -x c -std=c11" "${CXX:-c++} -x c++ -std=c++11"; do
        printf '#include <%s>\n' "$header" "$header" |
            $compiler -I . -Wall -Wextra -pedantic -Werror -fsyntax-only -
    done
    if ${CC:-cc} -I . -M "$header" | grep CL/; then
        exit 1
    fi
done
