#!/usr/bin/env bash
# The commands of upsweep-blockscan, as a user runs them. Usage: commands.sh PROGRAM
set -u
program=$(realpath "$1")
# shellcheck source=common/tests/expect.bash
source "$(dirname "$0")/../../common/tests/expect.bash"

expect_error 2 '--iterations must be a whole number from 1' "$program" --iterations 0
expect_error 2 '--iterations must be a whole number from 1' "$program" demo --iterations many
expect_error 2 'the steps are shared_memory,' "$program" bench --step other
expect_output 'A block scan needs a GPU. Without one, ./run test checks ours on the emulator.' \
    "$program" demo --backend cpu
finish
