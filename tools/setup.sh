# shellcheck shell=bash
# What tools/quickstart and tools/check share: the packages, and setting up build/.

# Debian 12's names.
build_packages=(
    gcc libc6-dev meson ninja-build pkgconf python3
    ocl-icd-opencl-dev pocl-opencl-icd libyaml-dev libpng-dev libcminpack-dev
    libtiff-dev libjansson-dev zlib1g-dev libexpat1-dev liblz4-dev liblzma-dev
)
check_packages=(
    libcmocka-dev g++ locales gmsh tetgen python3-meshio gdal-bin oclgrind clang-14 libclc-14
    clang-format-14 clang-tidy-14 shellcheck python3-venv
    libopenmpi-dev openmpi-bin klayout
    cmake groff-base zsh fish
    libclang-rt-14-dev llvm-14 abigail-tools
)

is_debian_12() {
    grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

# Usage: install_packages build|check
install_packages() {
    local package packages=("${build_packages[@]}") missing=() as_root=()
    if [[ $1 == check ]]; then
        packages+=("${check_packages[@]}")
    fi
    if ! is_debian_12; then
        echo "This is not Debian 12, so nothing is installed. You need your system's versions of:"
        printf '    %s\n' "${packages[@]}"
        return
    fi
    for package in "${packages[@]}"; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
            missing+=("$package")
        fi
    done
    if ((${#missing[@]} == 0)); then
        return
    fi
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}"
    # One unreachable source need not stop the others from serving.
    "${as_root[@]}" apt-get -qq update || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq install --no-install-recommends "${missing[@]}"
}

# Usage: build_project [MESON_OPTION]...
build_project() {
    # Configuring again finds the packages that were installed since the last time.
    if [[ -f build/build.ninja ]]; then
        set -- --reconfigure "$@"
    fi
    meson setup "$@" build && meson compile -C build
}
