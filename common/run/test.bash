# ./run test, ./run sanitize and ./run cuda12
# shellcheck shell=bash

install_test_tools() {
    # The viewer's test opens a window on a virtual display, presses its keys and reads its pictures.
    want xvfb command -v xvfb-run
    want xauth command -v xauth
    want xdotool command -v xdotool
    want netpbm command -v pngtopnm
    want git git --version
    want pkg-config pkg-config --version
    install_missing || say "going on without those packages"
}

run_test() {
    local argument require_gpu=OFF labels=(--label-exclude large) options=() log=build/ctest.log
    for argument; do
        case $argument in
        --require-gpu) require_gpu=ON ;;
        --large) labels=() ;;
        -D?*) options+=("$argument") ;;
        *) bad_usage "test does not take $argument" ;;
        esac
    done
    install_test_tools
    local untested=''
    if [[ " ${options[*]} " != *' -DUPSWEEP_PYTHON=OFF '* ]] && (prepare_package); then
        options=("${with_package[@]}" "${options[@]}")
    else
        untested="the Python package was NOT built or tested."
    fi
    configure -DUPSWEEP_REQUIRE_GPU=$require_gpu "${options[@]}"
    build
    ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error \
        --output-log $log "${labels[@]}"
    # CTest counts a skipped test as passed.
    if grep -q '\.gpu (Skipped)' $log; then
        say "the GPU tests were SKIPPED: nothing ran on a GPU. --require-gpu makes that a failure."
    fi
    [[ -z $untested ]] || say "$untested"
}

run_sanitize() {
    (($# == 0)) || bad_usage "sanitize takes no arguments"
    preset=sanitize
    install_test_tools
    configure
    build
    ctest --preset $preset --parallel "$(nproc)"
}

# Sets `toolkit` to a CUDA 12.0 of this checkout's own, unless UPSWEEP_CUDA12 names a folder with one.
fetch_cuda12() {
    toolkit=${UPSWEEP_CUDA12:-$PWD/build-cuda12/toolkit}
    [[ ! -x $toolkit/bin/nvcc ]] || return 0
    [[ -z ${UPSWEEP_CUDA12:-} ]] || fail "UPSWEEP_CUDA12 is $toolkit, which has no bin/nvcc"
    command -v micromamba >/dev/null ||
        fail "install micromamba to fetch CUDA 12.0, or set UPSWEEP_CUDA12 to a folder that holds it"
    say "fetching CUDA 12.0 from conda-forge, into $toolkit"
    micromamba create --yes --quiet --prefix "$toolkit" --override-channels --channel conda-forge \
        cuda-version=12.0 cuda-nvcc cuda-cudart-dev cuda-cudart-static cuda-cccl >&2
}

run_cuda12() {
    local argument toolkit tests=OFF options=()
    for argument; do
        case $argument in
        --test) tests=ON ;;
        -D?*) options+=("$argument") ;;
        *) bad_usage "cuda12 does not take $argument" ;;
        esac
    done
    fetch_cuda12
    preset=cuda12
    [[ $tests == OFF ]] || install_test_tools
    configure -DCMAKE_CUDA_COMPILER="$toolkit/bin/nvcc" -DUPSWEEP_REQUIRE_GPU=$tests "${options[@]}"
    if [[ $tests == ON ]]; then
        build
        ctest --preset $preset --parallel "$(nproc)"
    else
        build --target upsweep peers
    fi
}
