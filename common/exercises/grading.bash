# Cutting, compiling and running one exercise. Paths start from the repository's root.
#
# An exercise is PROJECT/exercises/NAME.cu. Its opening comment holds a title, the task and a hint,
# and the first file that it includes from steps/ is the one that the learner's file replaces.
# shellcheck shell=bash

checks_of() { echo ./*/exercises/"$1".cu | cut -c3-; }
project_of() { checks_of "$1" | cut -d/ -f1; }
step_of() { echo "$(project_of "$1")/$(grep -m1 -o 'steps/[^"]*' "$(checks_of "$1")")"; }
title_of() { sed -n '1s|^// ||p' "$(checks_of "$1")"; }
hint_of() { sed -n '/^#/q; /^\/\/ Hint: /,$s|^// \?||p' "$(checks_of "$1")"; }
solution_of() { cut_step "$1" -v solved=1; }

cut_step() {
    awk -f common/exercises/starter.awk -v name="$1" "${@:2}" common/exercises/course.txt \
        "$(step_of "$1")"
}

# The page and the heading under which the exercise is set.
lesson_of() {
    awk -v name="$1" 'sub(/^##+ /, "") { heading = $0 }
        $0 ~ "run exercise " name "[` ]" { print FILENAME ", under \"" heading "\""; exit }' \
        docs/course.md "$(project_of "$1")/README.md"
}

starter_of() {
    echo "// Exercise $1. Grade this file with: ./run exercise $1"
    echo //
    sed -n '/^\/\/ Hint: /q; p' "$(checks_of "$1")"
    printf '// The rest is %s, less the lines for you to write.\n\n' "$(step_of "$1")"
    cut_step "$1"
}

# Reads how to compile from a build folder.
load_settings() {
    cxx='' nvcc='' emulator_flags=() openmp=() emulator_libraries=() gpu_library=''
    # shellcheck source=/dev/null
    source "$1/common/exercises/settings.bash"
}

# stage NAME FILE FOLDER: FOLDER gets a copy of the project's steps, with FILE in its step's place.
stage() {
    local project step quoted=${2//\\/\\\\}
    project=$(project_of "$1") step=$(step_of "$1")
    mkdir -p "$3" && cp -r "$project/steps" "$3" || return
    { echo "#line 1 \"${quoted//\"/\\\"}\"" && cat -- "$2"; } >"$3/${step#*/}"
    flags=(-std=c++17 -DUPSW_WITH_CUDA=1 -I "$3" -I . -I "$project" "$(checks_of "$1")")
    for folder in */include; do flags+=(-I "$folder"); done
}

# Unused variables are not reported, since a starter has them.
warnings=(-Wall -Wno-unused -Wno-unknown-pragmas -Wno-sign-compare -Werror=return-type)

# grade_on_emulator NAME FILE FOLDER: prints the counts, or the fault on standard error. FOLDER is
# for temporary files. -fwhole-program drops the step's functions that no check calls.
grade_on_emulator() {
    local flags folder
    stage "$@" &&
        "$cxx" -x c++ "${flags[@]}" "${emulator_flags[@]}" "${warnings[@]}" -DUPSW_EMULATED=1 \
            -I common/emulator/include -fwhole-program -fmax-errors=3 \
            -fdebug-prefix-map="$3=$(project_of "$1")" -c -o "$3/checks.o" &&
        "$cxx" "$3/checks.o" "${emulator_libraries[@]}" "${openmp[@]}" -pthread -o "$3/emulated" &&
        "$3/emulated" "$2"
}

# build_for_gpu NAME FILE FOLDER: makes the program FOLDER/gpu. A block of 1,024 threads leaves each
# 64 registers.
build_for_gpu() {
    local flags folder
    stage "$@" &&
        "$nvcc" "${flags[@]}" -DUPSW_EMULATED=0 -O3 -arch=native -w -maxrregcount=64 \
            -Xcompiler=-ffunction-sections -Xlinker=--gc-sections "${openmp[@]/#/-Xcompiler=}" \
            "$gpu_library" -o "$3/gpu"
}
