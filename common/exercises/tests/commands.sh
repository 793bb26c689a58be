#!/usr/bin/env bash
# A learner's way through ./run exercise.
# shellcheck disable=SC2317 # the expectations call the functions
set -uo pipefail
root=$(realpath "$(dirname "$0")/../../..")
# shellcheck source=../../tests/expect.bash
source "$root/common/tests/expect.bash"
work='my "own" work'
exercise() { "$root/run" exercise --work "$work" "$@"; }
state() { exercise | awk -v name="$1" '$2 == name { print $3 }'; }
grade_text() { exercise "$@" 2>&1 | grep -Fo -m1 -- "$wanted"; true; }
expect_report() { wanted=$1 && expect_output "$1" grade_text "${@:2}"; }
write() { exercise "$1" --solution | sed "$2" >"$work/$1.cu"; }

expect_error 2 'there is no exercise ../map; NAME is one of: map shift' exercise ../map
expect_error 2 '--hint needs a NAME' exercise --hint
expect_error 2 'give only one of' exercise map --hint --solution
expect_error 2 '--work needs a folder' exercise map --work
expect_error 1 'there is no folder' exercise --grade
expect_report 'Hint: The blocks before this one' map --hint
expect_report 'This part belongs to a later exercise, naive_scan' shift --solution
expect_output - state map

expect_report 'Write your code at each TODO' map
expect_output started state map
expect_output 1 grep -c 'This part belongs to a later exercise, scatter' "$work/map.cu"
echo '// a note' >>"$work/map.cu"
expect_report 'flags[0] was never written, but should be 1' map
expect_output '// a note' tail -n 1 "$work/map.cu"

write map 's/flags\[i\] = in\[i\] != 0/& || i >= 42/; s/i < count/i < count \&\& i != 41/'
expect_report 'The smallest input found to fail has 42 items' map
write map 's/i < count/i < cuont/'
expect_report 'work/map.cu:12:13: error' map
write map ''
expect_report 'Next: ./run exercise shift' map
expect_output passed state map
echo '// another' >>"$work/map.cu"
expect_output started state map

# The textbook's padding is enough, and a loop on the host that never ends is stopped.
write bank_conflicts 's| + i / (banks \* banks)||'
expect_report PASSED bank_conflicts
rm "$work/bank_conflicts.cu"
write naive_scan '0,/distance \*= 2/s//distance *= 1/'
exercise --grade >grades.csv
expect_output 'result passed not_started failed' cut -d, -f3 <(head -n 4 grades.csv)
expect_output 1 grep -c '^naive_scan,.*"endless: the host code' grades.csv
finish
