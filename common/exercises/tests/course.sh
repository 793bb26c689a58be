#!/usr/bin/env bash
# Every starter compiles and fails, and every solution passes.
set -uo pipefail
root=$(realpath "$(dirname "$0")/../../..")
# shellcheck source=../../tests/expect.bash
source "$root/common/tests/expect.bash"
mapfile -t course <"$root/common/exercises/course.txt"

# The course lists every exercise, and every mark in a step belongs to one.
sorted=$(printf '%s\n' "${course[@]}" | sort | paste -s -d ' ')
expect_output "$sorted" sort <(basename -s .cu "$root"/*/exercises/*.cu)
expect_output "$sorted" sort -u <(sed -n 's|^ *// begin exercise ||p' "$root"/*/steps/*)

# The course's page has them in the same order, and a lesson sets each one.
expect_output "${course[*]}" grep -Po '`\K\w+' <(grep -E '^\| [0-9]+ \|' "$root/docs/course.md")

mkdir solutions
for name in "${course[@]}"; do
    expect_output 1 grep -c '^The lesson is .*\.md, under ".\+"' \
        <("$root/run" exercise "$name" --work starters)
    "$root/run" exercise "$name" --solution >"solutions/$name.cu"
done
"$root/run" exercise --grade --work starters >starters.csv
"$root/run" exercise --grade --work solutions >solutions.csv
for name in "${course[@]}"; do
    expect_output 1 grep -Ec "^$name,[^,]*,failed,,,,\"(wrong answer|bank conflicts): " starters.csv
    expect_output 1 grep -c "^$name,[^,]*,passed," solutions.csv
done
finish
