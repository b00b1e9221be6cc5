#!/bin/sh
# Usage: in_klayout.sh SCRIPT
# Runs it in a KLayout that has no display, decimal commas, and this plug-in as its only package.
set -eu
command -v klayout >/dev/null || { echo "there is no KLayout"; exit 77; }
KLAYOUT_HOME=$(mktemp -d)
trap 'rm -rf "$KLAYOUT_HOME"' EXIT
mkdir "$KLAYOUT_HOME/salt"
cp -R "$(dirname "$0")/../../tools/klayout" "$KLAYOUT_HOME/salt/surfsim"
export KLAYOUT_HOME XDG_RUNTIME_DIR="$KLAYOUT_HOME" XDG_CONFIG_HOME="$KLAYOUT_HOME"
unset KLAYOUT_PATH
# A sanitized library needs its runtime loaded first. KLayout and Python free little as they end.
runtime=$(ldd "$SURFSIM_LIBRARY_PATH/libsurfsim.so" | awk '/asan/ { print $3 }')
[ -z "$runtime" ] || export LD_PRELOAD="$runtime libstdc++.so.6" LSAN_OPTIONS=detect_leaks=0
PYTHONDONTWRITEBYTECODE=1 QT_QPA_PLATFORM=offscreen LC_ALL=de_DE.UTF-8 klayout -z -e -r "$1"
