# ./run lint
# shellcheck shell=bash

check_format() {
    git ls-files -z -co --exclude-standard '*.[ch]' '*.cpp' '*.cu' '*.cuh' |
        xargs -0 clang-format --dry-run --Werror
}

check_shell() {
    git ls-files -z -co --exclude-standard run .ci/run '*.sh' '*.bash' ':!common/run' |
        xargs -0 shellcheck --external-sources --check-sourced --source-path=SCRIPTDIR
}

check_python() {
    .venv/bin/python -m ruff check && .venv/bin/python -m ruff format --check &&
        .venv/bin/python -m mypy
}

check_report() { .venv/bin/python -m pytest --quiet -p no:cacheprovider common/report; }

# Each file is linted once, as the emulator's build compiles it, where a kernel is plain C++. A .cu
# takes the place of the file that includes it there, since the analyser skips included files.
# peers/*.cu are left out: they need the real CUDA headers, which Debian 12's clang cannot parse.
# GCC's --param means nothing to clang.
# CMake does not name a standard that is the compiler's default, and clang's default may be older.
check_tidy() {
    mkdir -p build/lint
    jq 'def kernel: sub("/build/(?<folder>[^/]+)/emulated/(?<file>[^ ]+[.]cu)[.]cpp$";
                        "/\(.folder)/\(.file)");
        map(select(.file | endswith(".cu") | not))
        | sort_by(.command | contains("UPSW_EMULATED=1") | not) | unique_by(.file)
        | map(.command |= sub("[+][+] "; "++ -std=gnu++17 "))
        | map(.command |= gsub(" --param=[^ ]+"; ""))
        | map(.file |= kernel | .command |= (kernel | sub(" -c (?=.*[.]cu$)"; " -x c++ -c ")))' \
        build/compile_commands.json >build/lint/compile_commands.json
    jq -r '.[].file' build/lint/compile_commands.json |
        xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy --quiet -p build/lint
}

run_lint() {
    (($# == 0)) || bad_usage "lint takes no arguments"
    local tool check failed=()
    for tool in git jq shellcheck clang-format clang-tidy; do want $tool $tool --version; done
    want libomp-dev clang-tidy /dev/null -- -x c -include omp.h
    prepare_package
    use_python common/report/requirements-lint.txt
    configure "${with_package[@]}"
    for check in format shell python report tidy; do
        say "checking: $check"
        "check_$check" || failed+=("$check")
    done
    ((${#failed[@]} == 0)) || fail "lint failed: ${failed[*]}"
}
