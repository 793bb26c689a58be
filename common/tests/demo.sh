#!/usr/bin/env bash
# Tests ./run demo in a copy of the scripts, with stand-ins for CMake, apt-get and the programs.
root=$(realpath "$(dirname "$0")/../..")
# shellcheck source=expect.bash
source "$(dirname "$0")/expect.bash"

mkdir -p common tools build/bin sorter/app mpi
cp "$root/run" . && cp -r "$root/common/run" common
echo 'upsweep_subproject(sort)' >sorter/CMakeLists.txt
echo 'libabsent-dev absent.h' >mpi/optional-packages.txt

stand_in() { printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod +x "$1"; }
for tool in c++ make; do stand_in tools/$tool true; done
for tool in sudo apt-get; do stand_in tools/$tool 'touch installed'; done
stand_in tools/cmake 'echo "cmake version 3.25 $*"; case $* in --build*) ! test -e broken; esac'
for name in scan blockscan segscan sort flock; do
    stand_in build/bin/upsweep-$name "echo 'backend: CPU' >&2; printf 'long\n\n$name.\n'"
done
PATH=$PWD/tools:$PATH

# shellcheck disable=SC2317 # the assertions call it
results() { ./run demo "$@" | sed -n '/^What to try next/q; /./p'; }
expect_output 'backend: CPU scan. blockscan. segscan. sort. flock.' results
expect_output 1 grep -c -- '--parallel [0-9]* --target programs$' build/demo.log
expect_output 1 grep -c . <(./run demo 2>&1 >/dev/null)
expect_output '' test ! -e installed
expect_output 'backend: CPU long sort.' results sort
expect_output 1 grep -c -- '--target sorter$' build/demo.log
expect_error 2 'NAME is one of: scan' ./run demo srot

stand_in build/bin/upsweep-scan 'echo wrong sum; exit 1'
expect_error 1 'upsweep-scan demo failed: see build/demo.log' ./run demo
expect_output 'wrong sum' grep wrong build/demo.log
touch broken
expect_error 1 'the build failed: see build/demo.log' ./run demo
finish
