# ./run exercise
# shellcheck shell=bash

exercise_usage() {
    cat <<'END'
usage: ./run exercise                  list the exercises in order, with those passed
       ./run exercise NAME             make work/NAME.cu; once that exists, grade it
       ./run exercise NAME --hint      print a hint
       ./run exercise NAME --solution  print the ladder's answer
       ./run exercise --grade          grade every exercise, and print the results as CSV

       --work FOLDER   the learner's files are in FOLDER, and not in work
       --ladder        grade the ladder's own code, to see its counts and its time
END
}

bad_exercise() { say "$@" && exercise_usage >&2 && exit 2; }

# Builds the graders, unless UPSWEEP_BUILD names a folder that has them.
prepare_graders() {
    local folder=${UPSWEEP_BUILD:-build} targets=(grader_emulated)
    # shellcheck disable=SC2034 # `configure` reads it: the grader needs no optional package
    local optional_lists=()
    local settings=$folder/common/exercises/settings.bash log=build/exercise.log
    if [[ -z ${UPSWEEP_BUILD:-} && ! -f $settings ]]; then
        say "configuring, which is done only once; the log is $log"
        mkdir -p build
        configure 2>&1 | tee $log | sed -n '/^run: /p' >&2 || fail "cannot configure: see $log"
    fi
    [[ -f $settings ]] || fail "$folder has no grader: the exercises need GCC 11 or later as c++"
    load_settings "$folder"
    on_gpu=false
    if [[ -n $nvcc ]] && nvidia-smi -L &>/dev/null; then
        on_gpu=true targets+=(grader)
    fi
    # shellcheck disable=SC2154 # load_settings sets it
    [[ -f ${emulator_libraries[0]} ]] ||
        say "building the grader, which is done only once; the log is $log"
    [[ -n ${UPSWEEP_BUILD:-} ]] || build --target "${targets[@]}" 2>$log ||
        fail "cannot build the grader: see $log"
    temporary=$(mktemp -d)
    trap 'rm -rf "$temporary"' EXIT
}

file_to_grade() { if $ladder; then step_of "$1"; else echo "$work/$1.cu"; fi; }

# Prints the items and the microseconds. Only one program is timed at once.
run_on_gpu() {
    local status=0
    flock "$temporary/lock" timeout 60 "$1/gpu" | tail -n 1 || status=$?
    ((status != 124)) || echo "endless: it ran on the GPU for a minute" >&2
    return $status
}

# grade NAME: prints the report, and sets `times` to the items, the learner's time and the ladder's.
# A pass is kept as a copy of the file, so that it lapses when the file changes.
grade() {
    local file own=$temporary/$1 ladders status=0
    file=$(file_to_grade "$1") times=()
    $ladder || rm -f -- "$work/.passed/$1.cu"
    grade_on_emulator "$1" "$file" "$own" || return
    if $on_gpu; then
        $ladder || build_for_gpu "$1" "$(step_of "$1")" "$own-ladder" &
        build_for_gpu "$1" "$file" "$own" || status=1
        wait $! && ((status == 0)) && run_on_gpu "$own" >"$own/time" || return
        read -r -a times <"$own/time"
        ladders=${times[1]}
        $ladder || ladders=$(run_on_gpu "$own-ladder") || return
        times+=("${ladders#* }")
    fi
    $ladder || { mkdir -p -- "$work/.passed" && cp -- "$file" "$work/.passed/"; } || true
}

state_of() {
    if cmp -s -- "$work/$1.cu" "$work/.passed/$1.cu"; then
        echo passed
    elif [[ -e $work/$1.cu ]]; then
        echo started
    else
        echo -
    fi
}

say_what_is_next() {
    local name
    for name in "${course[@]}"; do
        [[ $(state_of "$name") == passed ]] || { echo "Next: ./run exercise $name" && return; }
    done
    echo "You have passed every exercise."
}

list_exercises() {
    local name number=0
    for name in "${course[@]}"; do
        printf '%2d  %-16s %-8s %s\n' $((++number)) "$name" "$(state_of "$name")" \
            "$(title_of "$name")"
    done
    echo
    say_what_is_next
}

start_exercise() {
    local file=$work/$1.cu starter
    starter=$(starter_of "$1")
    mkdir -p -- "$work"
    (set -o noclobber && echo "$starter" >"$file") || fail "cannot make $file"
    sed -n '/^\/\/ Hint: /q; s|^// \?||p' "$(checks_of "$1")"
    echo "Write your code at each TODO in $file, and run this command again to grade it."
    echo "The lesson is $(lesson_of "$1")."
}

grade_one() {
    local times
    prepare_graders
    if ! grade "$1"; then
        printf '\nFAILED: %s. For a hint: ./run exercise %s --hint\n' "$1" "$1"
        exit 1
    fi
    if $on_gpu; then
        printf "\nOn the GPU, %s items take %s us. The ladder's code takes %s us.\n" "${times[@]}"
    fi
    printf '\nPASSED: %s, on the emulator%s.\n' "$1" "${times[*]:+ and the GPU}"
    $ladder || say_what_is_next
}

print_csv_row() {
    local result=not_started reason='' times=() errors=$temporary/$1.errors
    local kinds='wrong answer|bank conflicts|a call failed'
    kinds+='|out of bounds|unwritten|race|divergence|endless|crash'
    if [[ -e $(file_to_grade "$1") ]]; then
        if grade "$1" >/dev/null 2>"$errors"; then
            result=passed
        else
            result=failed times=()
            reason=$(grep -Em1 "error:|undefined reference|(^|[0-9]: )($kinds): " "$errors" || :)
            reason=\"${reason//\"/\"\"}\"
        fi
    fi
    echo "$1,$(project_of "$1"),$result,${times[0]:-},${times[1]:-},${times[2]:-},$reason"
}

grade_all() {
    local name running=0 cores
    cores=$(nproc)
    prepare_graders
    for name in "${course[@]}"; do
        ((running++ < cores)) || wait -n
        print_csv_row "$name" >"$temporary/$name.csv" &
    done
    wait
    echo exercise,project,result,gpu_items,gpu_us,ladder_us,reason
    for name in "${course[@]}"; do cat "$temporary/$name.csv"; done
}

run_exercise() {
    local name='' action='' work=work ladder=false caller=$OLDPWD course
    source common/exercises/grading.bash
    mapfile -t course <common/exercises/course.txt
    while (($#)); do
        case $1 in
        --help | -h) exercise_usage && return ;;
        --hint | --solution | --grade)
            [[ -z $action ]] || bad_exercise "give only one of $action and $1"
            action=$1
            ;;
        --ladder) ladder=true ;;
        --work)
            [[ -n ${2:-} ]] || bad_exercise "--work needs a folder"
            work=$(cd "$caller" && realpath -m -- "$2")
            work=${work/#"$PWD/"/}
            [[ $work != -* ]] || work=./$work
            shift
            ;;
        *)
            [[ $1 != -* && -z $name ]] || bad_exercise "exercise does not take $1"
            [[ $1 != *' '* && " ${course[*]} " == *" $1 "* ]] ||
                bad_exercise "there is no exercise $1; NAME is one of: ${course[*]}"
            name=$1
            ;;
        esac
        shift
    done

    case $action,${name:+named} in
    ,) if $ladder; then bad_exercise "--ladder needs a NAME, or --grade"; else list_exercises; fi ;;
    ,named)
        if [[ -e $(file_to_grade "$name") ]]; then
            grade_one "$name"
        else
            start_exercise "$name"
        fi
        ;;
    --hint,named) hint_of "$name" ;;
    --solution,named) solution_of "$name" ;;
    --grade,)
        $ladder || [[ -d $work ]] || fail "there is no folder $work to grade"
        grade_all
        ;;
    --grade,named) bad_exercise "--grade takes no NAME" ;;
    *) bad_exercise "$action needs a NAME" ;;
    esac
}
