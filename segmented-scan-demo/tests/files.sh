#!/usr/bin/env bash
# The file commands of upsweep-segscan, as a user runs them. Usage: files.sh PROGRAM
# shellcheck disable=SC2317  # the assertions call the functions below
set -u
program=$(realpath "$1")
# shellcheck source=common/tests/expect.bash
source "$(dirname "$0")/../../common/tests/expect.bash"

run() { "$program" "$@" --backend "$backend"; }
keyed() (set -o pipefail && run reduce "$@" --with-keys | tr '\t' =)

echo '1 2 3 4 5' >items.txt
echo '7 7 -1 7 7' >keys.txt
echo '0 2 2 5' >offsets.txt
printf '\x00\x00\xff\x00\x01' >heads.bin
printf 'city,day,rain\nOslo,1,4\nOslo,2,1\n"New York, NY",1,2\nOslo,3,5\n' >rain.csv
printf '\xef\xbb\xbfRain;;\r\n\r\nCity;Day;Rain\r\nOslo ;1;4\r\n"Oslo";2;1,5\r\n\r\nRome;1;2\r\n' >saved.csv
printf 'city,rain\na,1\na,NA\na,2\nb,\na,4\n,8\na,16\nTotal,31\n' >gaps.csv

check_results() {
    expect_output '1 3 3 4 9' run scan items.txt --keys keys.txt
    expect_output '0 1 0 3 0' run scan - --heads heads.bin --exclusive <items.txt
    expect_output '5 3 0 11 6 0' run scan - --rows 3 --exclusive --reverse <<<'1 2 3 4 5 6'
    expect_output '1 3 3 7 12' run scan items.txt --offsets offsets.txt
    expect_output '3 3 0.5 2' run scan - --rows 2 --op max <<<'3 1 0.5 2'
    expect_output '3 3 9' run reduce items.txt --keys keys.txt
    expect_output '2 12 5' run reduce items.txt --heads heads.bin --op product
    expect_output '3 0 12' run reduce items.txt --offsets offsets.txt
    expect_output '510 2' run reduce - --rows 2 --type u8 <<<'255 255 1 1'
    expect_output '7=3 -1=3 7=9' keyed items.txt --keys keys.txt
    expect_output 'Oslo=5 New York, NY=2 Oslo=5' keyed rain.csv --key-column city --column rain
}

check_segment_files() {
    expect_output '3 0 12' run reduce items.txt --offsets - <<<'0.0 2e0 2.0 5.0'
    expect_output '1 5 9' run reduce items.txt --heads - <<<'0 256 -0.0 0.5 0'
    expect_output '' run scan offsets.txt --rows 1 --op max --type u8 -o narrow.npy
    expect_output '3 0 12' run reduce items.txt --offsets narrow.npy
    expect_output '' run scan keys.txt --rows 1 -o keys.bin
    expect_output '3 3 9' run reduce items.txt --keys keys.bin
}

check_key_columns() {
    expect_output '4 5 2 5' run scan rain.csv --key-column CITY --column 3
    expect_output '1=4 2=1 1=2 3=5' keyed rain.csv --key-column 2 --column rain
    expect_output 'Oslo=5.5 Rome=2' keyed saved.csv --key-column city --column rain
    expect_output 'a=3 ab=4 a=8' keyed - --key-column 1 <<<$'a 1\na 2\nab 4\na 8'
    expect_output '007=3 7=4' keyed - --key-column zip <<<$'n\tzip\n1\t007\n2\t007\n4\t7'
    expect_output 'two lines=1' keyed - --key-column k <<<$'k,v\n"two\nlines",1'

    # The b that has no number still parts the runs of a; the row without a key does not.
    expect_output 'a=3 a=20' keyed gaps.csv --key-column city --missing skip
    expect_message 'skipped 4 of 8 cells' run scan gaps.csv --key-column city --missing skip

    cp rain.csv same.csv
    expect_output '' run reduce same.csv --key-column day --column rain --with-keys -o same.csv
    expect_output '4 1 2 5' run scan same.csv --key-column 1
}

check_bad_input() {
    echo 42 >old.txt
    expect_error 2 'has 4 keys, and the input has 5' run scan items.txt --keys offsets.txt -o old.txt
    expect_error 2 'has 4 items, and the input has 5' run scan items.txt --heads offsets.txt -o old.txt
    expect_error 2 'number 2 is 1.5' run scan items.txt --keys - -o old.txt <<<'1 1.5 2 2 2'
    expect_error 2 'number 1 is 2' run scan items.txt --offsets - -o old.txt <<<'2 2 5'
    expect_error 2 'number 3 is 2' run reduce items.txt --offsets - -o old.txt <<<'0 3 2 5'
    expect_error 2 'number 2 is -1' run reduce items.txt --offsets - -o old.txt <<<'0 -1 5'
    expect_error 2 'number 2 is 4' run scan items.txt --offsets - -o old.txt <<<'0 4'
    expect_error 2 'number 1 is 0' run reduce items.txt --offsets - -o old.txt <<<'0'
    expect_error 2 'not whole rows of 2' run reduce items.txt --rows 2 -o old.txt
    expect_error 2 "line 3: 'NA'" run reduce gaps.csv --key-column 1 --with-keys -o old.txt
    expect_output '42' cat old.txt

    expect_error 2 'line 3: the key is empty' run scan - --key-column k <<<$'k,v\na,1\n,2'
    expect_error 2 "has no column 'town'" run scan rain.csv --key-column town --column rain
    expect_error 2 'choose one with --column' run scan rain.csv --key-column city
    expect_error 2 'has no key column' run scan narrow.npy --key-column 1
    expect_error 2 'absent.txt: cannot read' run scan items.txt --keys absent.txt
    expect_error 2 'give one of' run scan items.txt
    expect_error 2 'give one of' run scan items.txt --rows 5 --keys keys.txt
    expect_error 2 '--rows' run scan items.txt --rows 0
    expect_error 2 'needs --key-column' run scan gaps.csv --column rain --rows 2 --missing skip
    expect_error 2 'needs --keys' run reduce items.txt --rows 5 --with-keys
    expect_error 2 'writes text' run reduce items.txt --keys keys.txt --with-keys -o totals.npy
    expect_error 1 'cannot write' run reduce items.txt --keys keys.txt --with-keys -o absent/new.txt
}

backend=cpu
check_results
check_segment_files
check_key_columns
check_bad_input

backend=cuda
if "$program" reduce items.txt --rows 5 2>&1 | grep -q '^backend: CPU'; then
    echo 'There is no GPU: only the CPU backend was tested'
else
    check_results
fi
finish
