# Installing what is missing, configuring and building: what every command of ./run shares.
# shellcheck shell=bash

missing=()

# want PACKAGE PROBE...: the Debian package is missing if the probe fails.
want() { "${@:2}" &>/dev/null || missing+=("$1"); }

install_missing() {
    local packages=("${missing[@]}") sudo=()
    missing=()
    ((${#packages[@]})) || return 0
    if ! command -v apt-get >/dev/null; then
        say "please install what Debian calls: ${packages[*]}"
        return 1
    fi
    ((EUID == 0)) || sudo=(sudo)
    say "installing with ${sudo[*]:+sudo }apt-get: ${packages[*]}"
    # One unreachable source fails the update, though the others may hold the packages.
    "${sudo[@]}" apt-get -qq update || true
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq install --no-install-recommends "${packages[@]}"
}

need_missing() { install_missing || fail "cannot go on without those packages"; }

# A folder's optional-packages.txt has a line "PACKAGE HEADER" for each library it can do without.
optional_lists=(*/optional-packages.txt)
install_optional() {
    local list package header
    for list in "${optional_lists[@]}"; do
        while read -r package header; do
            want "$package" cc -E -include "$header" -x c /dev/null
        done <"$list"
    done
    install_missing || say "going on without those packages"
}

# What `configure` and `build` work on.
preset=default

configure() {
    want gcc cc --version
    want g++ c++ --version
    want make make --version
    want cmake cmake --version
    need_missing
    local version
    version=$(cmake --version | awk 'NR == 1 { print $3 }')
    printf '%s\n' 3.25 "$version" | sort --version-sort --check=quiet ||
        fail "CMake $version is too old, as Ubuntu 22.04's is: Upsweep needs 3.25." \
            "Get a newer one from apt.kitware.com, or with 'snap install cmake --classic'."
    install_optional
    cmake --preset $preset -DUPSWEEP_PYTHON=OFF "$@" >&2
}

build() { cmake --build --preset $preset --parallel "$(nproc)" "$@" >&2; }

subprojects() { for app in */app/; do dirname "$app"; done; }
name_of() { sed -n 's/^upsweep_subproject(\([[:alnum:]_-]*\).*/\1/p' "$1/CMakeLists.txt"; }

# Makes .venv hold the packages of a requirements file. With them all in place it needs no network.
use_python() {
    want python3-venv python3 -c 'import ensurepip'
    need_missing
    if [[ ! -x .venv/bin/pip ]]; then
        say "making .venv, for the Python packages in $1"
        python3 -m venv --system-site-packages .venv
    fi
    .venv/bin/python -m pip install --quiet --disable-pip-version-check --requirement "$1"
}

# Installs what the Python package's build needs; `with_package` then makes `configure` take it in.
with_package=(-DUPSWEEP_PYTHON=ON -DPython_EXECUTABLE="$PWD/.venv/bin/python")
prepare_package() {
    want python3-dev python3 -c 'import sysconfig; open(sysconfig.get_path("include") + "/Python.h")'
    use_python python/requirements.txt
}
