#!/usr/bin/env bash
# Installs a finished build, and makes the manual's example from outside the checkout by each route.
# usage: installed.sh BUILD_FOLDER LIBDIR MPICC MPIEXEC
build=$1 libdir=$2 mpicc=$3 mpiexec=$4
root=$(realpath "$(dirname "$0")/../..")
# shellcheck source=../../common/tests/expect.bash
source "$root/common/tests/expect.bash"
cp -r "$root/examples/mpi" mine
lib=$PWD/prefix/$libdir
expect_message '' cmake --install "$build" --prefix "$PWD/prefix"

# The ranks' lines come in any order.
# shellcheck disable=SC2317 # expect_output calls it
on_three_ranks() (
    set -o pipefail
    bash "$root/mpi/tests/launch.sh" "$mpiexec" 3 "$1" | sort
)
sorted='rank 0: 0 1 rank 1: 2 10 rank 2: 11 20'

expect_message '' cmake -S mine -B found -DCMAKE_PREFIX_PATH="$PWD/prefix"
expect_message '' cmake --build found
expect_output "$sorted" on_three_ranks found/with_shared
expect_output "$sorted" on_three_ranks found/with_static

# A project that enables only C++.
mkdir cxx && cp mine/spread_sort.c cxx/spread_sort.cpp
sed 's/LANGUAGES C/&XX/; s/spread_sort[.]c/&pp/' mine/CMakeLists.txt >cxx/CMakeLists.txt
expect_message '' cmake -S cxx -B found_cxx -DCMAKE_PREFIX_PATH="$PWD/prefix"
expect_message '' cmake --build found_cxx
expect_output "$sorted" on_three_ranks found_cxx/with_static

read -ra flags < <(PKG_CONFIG_PATH=$lib/pkgconfig pkg-config --cflags --libs upsweep_mpi)
expect_output '' "$mpicc" -std=c11 -pedantic -Wall -Werror mine/spread_sort.c "${flags[@]}" \
    -Wl,-rpath,"$lib" -o by_hand
expect_output "$sorted" on_three_ranks ./by_hand

# libupsweep itself needs no MPI, and an installation without the component says so.
expect_error 1 '' grep 'NEEDED.*mpi' <(objdump -p "$lib/libupsweep.so")
rm "$lib/cmake/Upsweep/upsweep_mpi.cmake"
expect_error 1 'No component mpi' bash -c 'cmake found >/dev/null'
finish
