#!/usr/bin/env bash
# Makes each mistake of mistakes.txt in a solution, and checks the kind and the lines of its report.
# With VERBOSE set, it prints every report.
set -uo pipefail
cd "$(dirname "$0")/../../.." || exit 1
source common/exercises/grading.bash
load_settings "$UPSWEEP_BUILD"
scratch=$(mktemp -d) || exit 1
trap 'rm -rf "$scratch"' EXIT
made=0 missed=0 title=''

finish_mistake() {
    [[ -n $title ]] || return 0
    local file=$scratch/mistake.cu report named text ok=true
    echo "$before$rest" >"$file"
    report=$(grade_on_emulator "${title%%:*}" "$file" "$scratch/build" 2>&1) && ok=false
    grep -Eq "^$file:[0-9]+: $kind: block [0-9]+, thread [0-9]+ " <<<"$report" || ok=false
    named=$(grep -E -m ${#lines[@]} '^ *[0-9]+ \| ' <<<"$report")
    for text in "${lines[@]}"; do [[ $named == *"$text"* ]] || ok=false; done
    made=$((made + 1))
    $ok || missed=$((missed + 1))
    if ! $ok || [[ -n ${VERBOSE:-} ]]; then
        printf '%s%s\n%s\n\n' "$($ok || echo 'MISSED: ')" "$title" "$report"
    fi
}

while IFS= read -r line; do
    text=${line:2} && text=${text//'\n'/$'\n'}
    case $line in
    =*)
        finish_mistake
        title=$text lines=()
        solution=$(<"$(step_of "${title%%:*}")")
        before=${solution%%"// begin exercise ${title%%:*}"*}
        rest=${solution#"$before"}
        ;;
    -*) old=$text ;;
    +*)
        [[ $rest == *"$old"* ]] || { echo "$title: the solution has no '$old'" && exit 1; }
        rest=${rest%%"$old"*}$text${rest#*"$old"}
        ;;
    '!'*)
        ((${#lines[@]})) || kind=${text%%:*}
        lines+=("${text#*: }")
        ;;
    esac
done <common/exercises/tests/mistakes.txt
finish_mistake
echo "$((made - missed)) of $made mistakes were named at the right line"
((made >= 30 && missed == 0))
