#!/usr/bin/env bash
# upsweep-flock render, as a user runs it. picture_cases.c tests the pixels. Usage: render.sh PROGRAM
# shellcheck disable=SC2317  # the assertions call the functions below
set -u
program=$(realpath "$1")
# shellcheck source=common/tests/expect.bash
source "$(dirname "$0")/../../common/tests/expect.bash"
unset DISPLAY WAYLAND_DISPLAY

render() { "$program" render --backend cpu --box 40 --resolution 200x120 "$@"; }
differ() { [[ -s $1 && -s $2 ]] && ! cmp -s "$1" "$2"; }
png_size() { od -An -j 16 -N 8 -t u4 --endian=big "$1" | xargs; }

capture render --boids 300 --steps 7 --every 3
if [[ $status == 1 && $message == *libstb-dev* ]]; then
    echo "skipped: $message" && exit 77
fi
expect_output 'frame-00000.png frame-00001.png frame-00002.png' ls -A frames
expect_output '200 120' png_size frames/frame-00002.png
expect_output '' differ frames/frame-00001.png frames/frame-00002.png

"$program" run --backend cpu --box 40 --boids 300 --steps 6 -o state.npy &>/dev/null
expect_message 'wrote 1 frame in same' render --from state.npy --steps 0 -o same
expect_output '' cmp same/frame-00000.png frames/frame-00002.png
expect_output '' render --from state.npy --steps 0 --zoom 2 -o near
expect_output '' differ same/frame-00000.png near/frame-00000.png

expect_output '' render --from state.npy --time-step 0 --steps 1 --every 1 --turn 10 --boundary periodic -o turned
expect_output '' cmp same/frame-00000.png turned/frame-00000.png
expect_output '' render --boids 0 --steps 1 --every 1 --turn 10 -o turned
expect_output '' differ turned/frame-00000.png turned/frame-00001.png

"$program" run --backend cpu --box 40 --boids 300 --steps 6 --every 3 --trajectory path.npy &>/dev/null
expect_message 'wrote 3 frames in replayed' render --replay path.npy -o replayed
expect_output '' cmp replayed/frame-00002.png frames/frame-00002.png
expect_error 2 'STATES x N x 6' render --replay state.npy

expect_error 2 'must look like 1280x800' render --resolution 200
expect_error 2 'the height must be' render --resolution 200x99999
expect_error 2 '--zoom must be from' render --zoom 0
expect_error 1 'cannot make the folder' render -o absent/frames
expect_error 1 'state.npy/frame-00000.png: cannot write' render -o state.npy
finish
