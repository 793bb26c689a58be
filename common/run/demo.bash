# ./run demo
# shellcheck shell=bash

run_demo() {
    (($# == 0)) || bad_usage "demo takes no arguments"
    local folders folder
    mapfile -t folders < <(subprojects)
    configure
    build --target "${folders[@]}"
    for folder in "${folders[@]}"; do
        printf '\n== %s\n' "$folder"
        "build/bin/upsweep-$(name_of "$folder")" demo
    done
}
