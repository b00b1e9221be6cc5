#!/bin/bash
# Usage: [PEERS=PREFIX] [BUILD=FOLDER] bench/kd_tree.sh [points|waves|rods]...
# Times the kd-tree beside nanoflann and Embree, as installed under PREFIX (default /usr).
set -euo pipefail
cd "$(dirname "$0")/.."
prefix=${PEERS:-/usr}
out=$(mktemp -d)
trap 'rm -r "$out"' EXIT

flags=(-std=c++17 -O3 -march=native -DNDEBUG -fopenmp -shared -fPIC -I "$prefix/include")
embree=embree3
[[ -d $prefix/include/embree4 ]] && embree=embree4
${CXX:-c++} "${flags[@]}" bench/tree/nanoflann.cpp -o "$out/nanoflann.so"
${CXX:-c++} "${flags[@]}" bench/tree/embree.cpp -o "$out/embree.so" \
    -L "$prefix/lib" "-Wl,-rpath,$prefix/lib" "-l$embree"

# A prefix such as conda's has a newer C++ library than the one that the OpenCL driver would load.
[[ -f $prefix/lib/libstdc++.so.6 ]] && export LD_PRELOAD=$prefix/lib/libstdc++.so.6

(($#)) || set -- points waves rods
for scene; do
    # Idle OpenMP threads would otherwise spin while ours work.
    OMP_WAIT_POLICY=passive "${BUILD:-build}/bench/bench_tree" "$scene" "$out/nanoflann.so" "$out/embree.so"
done
