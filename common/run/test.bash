# ./run test and ./run sanitize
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
