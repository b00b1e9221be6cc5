#!/bin/bash
# Usage: compile_kernels.sh amdgcn|nvptx64|sm_80|spir64 LANES [GENERATED.cl]...
# Compiles every OpenCL program, or those given, for a device that need not be present. For amdgcn,
# and for sm_80, which is nvptx64 taken on through ptxas, it lists what each kernel uses and fails
# if that is too much; see kernel_resources.awk.
set -euo pipefail
shopt -s globstar failglob
cd "$(dirname "$0")/../.."
clang=${CLANG:-clang-14}
libclc=${LIBCLC:-/usr/lib/clc}
if ! command -v "$clang" >/dev/null || [[ ! -d $libclc ]]; then
    echo "$clang or $libclc is missing; CLANG and LIBCLC name others"
    exit 77
fi

flags=(-x cl -cl-std=CL1.2 -Xclang -finclude-default-header -O3 -Wall -Werror -I cl "-DLANES=$2")
link=(-S -Wno-linker-warnings -Xclang -mlink-builtin-bitcode -Xclang)
case $1 in
amdgcn)
    flags+=(-target amdgcn-amd-amdhsa -mcpu=gfx1030 -nogpulib)
    flags+=("${link[@]}" "$libclc/amdgcn--amdhsa.bc")
    ;;
nvptx64 | sm_80)
    flags+=(-target nvptx64-nvidia-nvcl -march=sm_80)
    flags+=("${link[@]}" "$libclc/nvptx64--nvidiacl.bc")
    ;;
spir64)
    # Many GPUs have no double precision; without the extension even a bare 0.1 is refused.
    flags+=(-target spir64 -Xclang -cl-ext=-cl_khr_fp64 -c -emit-llvm)
    ;;
*)
    echo "unknown target $1"
    exit 2
    ;;
esac

programs=(cl/**/*.cl)
if (($# > 2)); then
    programs=("${@:3}")
    # Generated source holds the text of its headers, and whatever a pass leaves unused.
    flags+=(-Wno-unused)
fi

inspect() {
    case $1 in
    amdgcn) awk -f tests/checks/kernel_resources.awk ;;
    sm_80)
        "${PTXAS:-ptxas}" -arch=sm_80 -v - -o /dev/null 2>&1 |
            awk -f tests/checks/kernel_resources.awk
        ;;
    *) cat >/dev/null ;;
    esac
}

status=0
for program in "${programs[@]}"; do
    while read -ra options; do
        echo "$program" "${options[@]}"
        "$clang" "${flags[@]}" "${options[@]}" "$program" -o - | inspect "$1" || status=1
    done < <(echo && sed -n 's|^/\* Also built with \(.*\) \*/$|\1|p' "$program")
done
exit $status
