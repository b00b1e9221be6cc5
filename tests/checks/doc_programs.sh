#!/bin/bash
# Every whole C program in the README and the docs compiles.
set -euo pipefail
shopt -s nullglob
cd "$(dirname "$0")/../.."
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

awk -v folder="$folder" '
    /^```/ { out = $0 == "```c" ? folder "/" ++blocks ".c" : "" }
    /^```c$/ { printf "#line %d \"%s\"\n", FNR + 1, FILENAME > out; next }
    out { print > out }' ./*.md docs/*.md
grep -l '^int main' "$folder"/*.c |
    xargs -t -n 1 "${CC:-cc}" -std=c11 -I include -Wall -Wextra -Werror -fsyntax-only
