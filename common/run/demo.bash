# ./run demo
# shellcheck shell=bash

# In the order of the course.
demo_programs=(scan blockscan segscan sort flock)

# Reads a build's output. It passes on what ./run itself says, and on a terminal it keeps one line
# up to date with the count that Make or Ninja prints.
show_progress() {
    local line wipe='' count='^\[ *([0-9]+%|[0-9]+/[0-9]+)\]'
    [[ ! -t 2 ]] || wipe=$'\r\e[K'
    while IFS= read -r line; do
        if [[ $line == 'run: '* ]]; then
            printf '%s%s\n' "$wipe" "$line"
        elif [[ $wipe && $line =~ $count ]]; then
            printf '%sbuilding: %s' "$wipe" "${BASH_REMATCH[1]}"
        elif [[ $wipe && $line == '-- '* ]]; then
            printf '%sconfiguring' "$wipe"
        fi
    done >&2
    printf '%s' "$wipe" >&2
}

# build_quietly LOG TARGET: configures and builds, with no optional packages and the output in LOG.
build_quietly() {
    local log=$1 target=$2 optional_lists=()
    mkdir -p "$(dirname "$log")"
    say "building, which takes some minutes the first time; the log is $log"
    { configure && build --target "$target"; } 2>&1 | tee "$log" | show_progress ||
        fail "the build failed: see $log"
}

# Of several programs it shows only each one's last paragraph, so that they all fit on a screen.
show_results() {
    local log=$1 name output
    for name in "${@:2}"; do
        if ! output=$("build/bin/upsweep-$name" demo 2>>"$log"); then
            echo "$output" >>"$log"
            fail "upsweep-$name demo failed: see $log"
        fi
        echo "$output" >>"$log"
        [[ $name != "$2" ]] || grep -m 1 '^backend: ' "$log"
        (($# == 2)) || output=${output##*$'\n\n'}
        printf '\n%s\n' "$output"
    done
}

run_demo() {
    (($# <= 1)) || bad_usage "demo takes only a NAME"
    local log=build/demo.log names=("${demo_programs[@]}") target=programs folder
    if (($# == 1)); then
        names=("$1") target=
        for folder in $(subprojects); do
            [[ $(name_of "$folder") != "$1" ]] || target=$folder
        done
        [[ $target ]] || bad_usage "there is no program $1; NAME is one of: ${demo_programs[*]}"
    fi
    build_quietly $log "$target"
    show_results $log "${names[@]}"
    cat <<END

What to try next:
  learn  read docs/course.md, and write a first kernel: ./run exercise map
  use    read docs/c-api.md, or try your own files: build/bin/upsweep-${names[0]} --help
  check  build everything and run the tests: ./run test
END
}
