#!/usr/bin/env bash
# The file commands of upsweep-scan, as a user runs them. Usage: files.sh PROGRAM
# shellcheck disable=SC2317  # the assertions call the functions below
set -u
program=$(realpath "$1")
flock_log=$(realpath "$(dirname "$0")/../../examples/released/saved/log.csv")
# shellcheck source=common/tests/expect.bash
source "$(dirname "$0")/../../common/tests/expect.bash"

run() { "$program" "$@" --backend "$backend"; }
with_full_disk() (ulimit -f 1 && "$@")
into_closed_pipe() { "$@" | head -n 1; }
into_full_device() { "$@" >/dev/full; }

echo '1 5 0 1 2 0 3' >list.txt
printf '\xef\xbb\xbfWeather;;\r\n\r\nday;Rain;sky\r\n1;0,5;sun\r\n2;0;"a;b"\r\n3;1,25;fog\r\n' >rain.csv
printf 'day,rain\n1,4\n2,NA\n3,5\n' >gaps.csv
printf '\xff\xff\x02' >bytes.bin
seq 100000 >long.txt

check_results() {
    expect_output '1 6 6 7 9 9 12' run scan list.txt
    expect_output '0 1 6 6 7 9 9' run scan - --exclusive <list.txt
    expect_output '12 11 6 6 5 3 3' run scan list.txt --reverse
    expect_output '1 5 5 5 5 5 5' run scan list.txt --op max
    expect_output '1 5 1 2 3' run compact list.txt
    expect_output '' run compact - <<<'0 0'
    expect_output '1 2 1' run unique - <<<'1 1 2 2 2 1'
    expect_output '5000050000' run reduce long.txt --type i32
    expect_output '-24' run reduce - --op product <<<'2 -3 4'
    expect_output '0.1' run reduce - --op min --type f32 <<<'0.3 0.1'
    expect_output '0.5 0.5 1.75' run scan rain.csv --column rain
    expect_output '255 510 512' run scan bytes.bin --type u8
    expect_output '0' run reduce bytes.bin --type i8

    expect_output '5 0 2' run compact list.txt --mask - <<<'0 256 0.5 -0.0 nan 0 0'
    expect_output '1 3' run compact list.txt --mask - <<<'256 0 0 0 0 0 -1'
    expect_output '0.5 0 1.25' run compact rain.csv --column 2 --mask bytes.bin
    local mask
    for mask in 'True False True' 'keep True False True' '0 True False True' 'x TRUE FALSE TRUE' \
        ',0 0,True 1,False 2,True' ',keep a,True b,False c,True'; do
        expect_output '0.5 1.25' run compact rain.csv --column 2 --mask - <<<"${mask// /$'\n'}"
    done

    expect_output '' run compact - -o none.npy <<<'0'
    expect_output '0' run reduce none.npy
    expect_output '' run scan none.npy
}

check_formats() {
    expect_output '' run compact list.txt --type i16 -o kept.npy
    expect_output '1 6 7 9 12' run scan - <kept.npy
    expect_output '' run scan kept.npy -o sums.bin
    expect_output '1 6 7 9 12' run compact sums.bin --type i64
    expect_output '4 9' run scan gaps.csv --column rain --missing skip
    expect_message 'skipped 1 of 3 cells' run scan gaps.csv --column rain --missing skip
    expect_message 'below the heading on line 3' run scan rain.csv --column 2
    expect_output '3.75' run reduce - --decimal comma <<<$'1,5\n2,25'
    expect_output '7' run reduce - --column 3 --header no <<<$'a,oops,3\nb,2,4'
    expect_output '3' run reduce - --column=-x <<<$'-x,y\n1,5\n2,6'
    expect_output '3' run reduce - --column -inf <<<$'-inf,y\n1,5\n2,6'
    expect_output '3' run reduce - --column -x <<<$'-x,y\n1,5\n2,6'
    expect_output '2' run reduce "$flock_log" --column mean_neighbours --op max

    mkdir -p links && ln -sf ../made.txt links/first && ln -sf first links/second && rm -f made.txt
    expect_output '' run reduce list.txt -o links/second
    expect_output '12' cat made.txt
    expect_output '' test -L links/first -a -L links/second
}

check_bad_input() {
    head -c 70 kept.npy >cut.npy
    : >empty.txt
    echo '1 two 3' >words.txt
    printf '\xff\xfe1\x00\n\x00' >utf16.txt
    echo 42 >old.txt
    expect_error 2 'cut.npy: is cut short' run scan cut.npy -o old.txt
    expect_error 2 'bytes.bin: is cut short' run scan bytes.bin --type i16 -o old.txt
    expect_error 2 'empty.txt: is empty' run scan empty.txt -o old.txt
    expect_error 2 "words.txt: line 1: 'two' is not a number" run scan words.txt -o old.txt
    expect_error 2 'UTF-8' run scan utf16.txt -o old.txt
    expect_error 2 'bytes.bin: has 3 items' run compact list.txt --mask bytes.bin -o old.txt
    expect_output '42' cat old.txt

    expect_error 2 'absent.txt: cannot read' run scan absent.txt
    expect_error 2 'cannot read' run scan .
    expect_error 2 '--type' run scan bytes.bin
    expect_error 2 'holds i16, not f32' run scan kept.npy --type f32
    expect_error 2 'leave out --column' run scan kept.npy --column 1
    expect_error 2 '--column' run scan rain.csv
    expect_error 2 '--missing skip' run scan gaps.csv --column rain
    expect_error 2 '-o needs a value' run scan list.txt -o --exclusive
    expect_error 2 '--column needs a value' run scan rain.csv --column -o out.txt
    expect_output '' test ! -e ./--exclusive
    expect_error 2 'sum|product|min|max' run scan list.txt --op mean
    expect_error 2 'cannot both be standard input' run compact - --mask - <list.txt
}

check_outputs() {
    mkdir out
    cp list.txt out/same.txt
    chmod 640 out/same.txt
    ln -s same.txt out/link.txt
    expect_output '' run compact out/same.txt -o out/link.txt
    expect_output '1 5 1 2 3' cat out/same.txt
    expect_output '640' stat -c %a out/same.txt

    expect_error 1 'cannot write' with_full_disk run scan long.txt -o out/same.txt
    expect_error 1 'cannot write' with_full_disk run scan long.txt -o out/new.npy
    expect_error 1 'absent/new.txt: cannot write' run scan list.txt -o absent/new.txt
    expect_output '1 5 1 2 3' cat out/same.txt
    expect_output 'link.txt same.txt' ls -A out
    expect_output '12' run reduce list.txt -o -
}

check_limits() {
    local -x ASAN_OPTIONS=${ASAN_OPTIONS:-}:allocator_may_return_null=1
    truncate -s 4T holes.bin # which take no room on the disk
    expect_error 1 'holes.bin: needs 4398046511104 bytes' run reduce holes.bin --type u8 -o old.txt
    expect_error 1 'holes.bin: needs 39582418599936 bytes' run scan holes.bin --type u8 -o old.txt
    cp kept.npy holes.npy && truncate -s 4T holes.npy
    expect_error 2 'bytes after its array' run scan - -o old.txt <holes.npy
    expect_output '42' cat old.txt
    expect_output '1' into_closed_pipe run scan long.txt
    expect_error 1 'standard output: cannot write' into_full_device run scan list.txt
}

backend=cpu
check_results
check_formats
check_bad_input
check_outputs
check_limits

backend=cuda
if "$program" reduce list.txt 2>&1 | grep -q '^backend: CPU'; then
    echo 'There is no GPU: only the CPU backend was tested'
else
    check_results
fi
finish
