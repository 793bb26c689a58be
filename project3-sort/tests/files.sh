#!/usr/bin/env bash
# The file commands and the table of upsweep-sort, as a user runs them. Usage: files.sh PROGRAM
# shellcheck disable=SC2317  # the assertions call the functions below
set -u -o pipefail
program=$(realpath "$1")
# shellcheck source=common/tests/expect.bash
source "$(dirname "$0")/../../common/tests/expect.bash"

run() { "$program" "$@" --backend "$backend"; }
in_100_mib() (ulimit -d $((100 << 10)) && OMP_NUM_THREADS=1 "$@")
table_lines() { run "$@" | awk '$1 ~ /^[0-9]+$/ { print $1, $2, NF - 2 }'; }

echo '3 -1 2 3 0' >list.txt
printf 'day;rain\n1;1,25\n2;NA\n3;0,5\n' >rain.csv
printf '\xff\x01\x80' >bytes.bin
seq 100000 -1 1 >falling.txt
seq 100000 >rising.txt

check_results() {
    expect_output '-1 0 2 3 3' run sort list.txt
    expect_output '3 3 2 0 -1' run sort - --descending <list.txt
    expect_output '0 0.5 0.77 0.85 nan' run sort - <<<'0.77 0 NaN 0.5 0.85'
    expect_output '1 4 2 0 3' run argsort list.txt
    expect_output '0 3 2 4 1' run argsort list.txt --descending
    expect_output '5 0 1 6 3 2 4' run argsort - <<<'0 -0.0 -nan 1 nan -inf 0'
    expect_output '3 3 2' run top list.txt -k 3
    expect_output '-1 0' run top list.txt -k 2 --smallest
    expect_output '' run top list.txt -k 0
    expect_output '100000 99999' run top falling.txt -k 2 --type f32
    expect_output '0.5 1.25' run sort rain.csv --column rain --missing skip
    expect_output '1 128 255' run sort bytes.bin --type u8
    expect_output '-128 -1 1' run sort bytes.bin --type i8

    cp falling.txt same.txt
    expect_output '' run sort same.txt -o same.txt
    expect_output '' cmp same.txt rising.txt
    expect_output '' run argsort list.txt -o order.bin
    expect_output '0 1 2 3 4' run sort order.bin --type i64
    expect_output '' run top list.txt -k 0 -o none.npy
    expect_output '' run sort none.npy
    expect_output '' run argsort none.npy
}

check_bad_input() {
    echo 42 >old.txt
    expect_error 2 "'NA' is not a number" run sort rain.csv --column rain -o old.txt
    expect_error 2 'has only 5 items' run top list.txt -k 6 -o old.txt
    expect_output '42' cat old.txt
    expect_error 2 'say with -k' run top list.txt
    expect_error 2 '-k must be a whole number' run top list.txt -k -1
    expect_error 2 'absent.txt: cannot read' run argsort absent.txt

    expect_error 2 'usage: upsweep-sort CPU_THREADS BLOCK_SIZE LOG2_SIZE' run 8 8
    expect_error 2 'CPU_THREADS must be a whole number' run many 8 10
    expect_error 2 'BLOCK_SIZE must be a whole number from 0 to 1024' run 8 1025 10
    expect_error 2 'LOG2_SIZE must be a whole number' run d d 64
    expect_error 1 'not enough memory' run d d 40
}

check_summaries() {
    printf '%s\n' 4 1 3 2 >four.txt
    expect_output '2.5 1 4 3.25' run quantile four.txt -q '0.5,0, 1,0.75'
    expect_output '2.5' run quantile four.txt
    expect_output 'nan' run quantile - <<<'1 nan 2'
    expect_output 'inf' run quantile - <<<'1 inf inf inf'
    expect_error 2 'numbers from 0 to 1' run quantile four.txt -q 50
    expect_error 2 'numbers from 0 to 1' run quantile four.txt -q 0.5,
    expect_error 2 'decimal point' run quantile four.txt -q 0,1

    printf '%s\r\n' 'city,rain,day' 'Oslo,4,1' '"Lima, PE",1,1' 'Oslo,3,2' 'Bern,NA,2' '"Lima, PE",2,3' >rain.csv
    local by_city=(run group rain.csv --key-column city --column rain)
    expect_output $'Oslo\t7 Lima, PE\t3' "${by_city[@]}" --op sum --missing skip
    expect_output $'Oslo\t3 Lima, PE\t1' "${by_city[@]}" --op min --missing skip
    expect_error 2 "line 5: 'NA' is not a number" "${by_city[@]}"
    expect_error 2 'writes text' "${by_city[@]}" -o totals.npy
    expect_error 2 'say with --key-column' run group rain.csv --column rain
}

# A sort of the file fits. Each array of an argsort does too, but not all of them together.
check_limits() {
    if ! in_100_mib run sort list.txt &>/dev/null; then
        echo 'The program cannot start in 100 MiB, as under a sanitizer: its limits were not tested'
        return
    fi
    truncate -s 32M zeros.bin
    expect_output '' in_100_mib run sort zeros.bin --type i64 -o sorted.bin
    expect_error 1 'zeros.bin: needs 167772160 bytes' in_100_mib run argsort zeros.bin --type i64
}

backend=cpu
check_results
check_summaries
check_bad_input
check_limits
capture table_lines d 1 10
expect_output '' grep -qxE '1024 i32 [12] 1024 i64 [12] 1024 f32 [12] 1024 f64 [12]' <<<"$output"

backend=cuda
if "$program" sort list.txt 2>&1 | grep '^backend: CPU' >/dev/null; then
    echo 'There is no GPU: only the CPU backend was tested'
else
    check_results
    check_summaries
    expect_output '4096 i32 4 4096 i64 4 4096 f32 4 4096 f64 4' table_lines 2 d 12
fi
finish
