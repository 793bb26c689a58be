#!/usr/bin/env bash
# upsweep-flock view in a real window, on a virtual display. Usage: view.sh PROGRAM
# shellcheck disable=SC2317  # the assertions call the functions below
set -u
program=$(realpath "$1")
emulated=$(dirname "$program")/../tests/upsweep-flock-emulated

skip() { echo "skipped: $1" && exit 77; }
if [[ ${2:-} != on-xvfb ]]; then
    refusal=$(env -u DISPLAY -u WAYLAND_DISPLAY "$program" view --backend cpu --steps 0 2>&1)
    [[ $refusal != *libglfw3-dev* ]] || skip "$refusal"
    for tool in xvfb-run xdotool pngtopnm; do
        command -v $tool >/dev/null || skip "there is no $tool; install xvfb, xdotool and netpbm"
    done
    exec env -u WAYLAND_DISPLAY xvfb-run --auto-servernum \
        --server-args='-screen 0 800x600x24 -noreset' bash "$0" "$program" on-xvfb
fi
# shellcheck source=common/tests/expect.bash
source "$(dirname "$0")/../../common/tests/expect.bash"

flock=(--from state.npy --box 40 --resolution 640x300)
view() { "$program" view --backend cpu "${flock[@]}" "$@"; }
without_display() { DISPLAY='' XDG_RUNTIME_DIR=$PWD "$@"; }

# The pixels' bytes, without the text on the left.
pixels() { pngtopnm "$1" | pnmcut -left 170 -width 300 | tail -c 270000 | od -An -v -t u1 -w1; }

# Prints "alike" or "unlike": the differences, against how far both are from the background.
compare() {
    [[ -s $1 && -s $2 ]] && paste <(pixels "$1") <(pixels "$2") |
        awk '{ apart += $1 > $2 ? $1 - $2 : $2 - $1; lit += ($1 + $2) / 2 - 14 }
             END { print (apart < 0.4 * lit ? "alike" : apart > 0.6 * lit ? "unlike" : "unsure") }'
}

eventually() {
    for _ in {1..600}; do
        "$@" &>/dev/null && return
        sleep 0.1
    done
    return 1
}
title_says() { xdotool search --name "^Upsweep flock: .*$1"; }

# press ACTION...: does that to the window, and has it save its next picture as `picture`.
press() {
    xdotool "$@"
    xdotool key s
    picture=flock-$((++pictures)).png
    expect_output '' eventually test -s "$picture"
}

"$program" run --backend cpu --boids 200 --box 40 --steps 50 -o state.npy &>/dev/null
"$program" render --backend cpu "${flock[@]}" --steps 20 --every 20 &>/dev/null

check_pictures() {
    expect_message 'renderer: ' view --steps 0 -o first.png
    expect_output '' view --steps 20 --vsync off -o later.png
    expect_output alike compare first.png frames/frame-00000.png
    expect_output alike compare later.png frames/frame-00001.png
    expect_output unlike compare first.png later.png

    # Mesa draws on this display, so no CUDA device can share its buffers.
    local each
    for each in "$emulated" "$program"; do
        "$each" run --backend cuda --boids 0 &>/dev/null || continue
        expect_message 'copying through the host' \
            "$each" view --backend cuda "${flock[@]}" --method coherent --steps 0 -o copied.png
        expect_output alike compare copied.png first.png
    done
}

check_controls() {
    local pictures=0 picture before
    timeout 300 "$program" view --backend cpu "${flock[@]}" --paused -o last.png 2>/dev/null &
    expect_output '' eventually title_says '200 boids, library_cpu, step 0 .paused.*frames a second'
    xdotool mousemove 300 150 windowfocus --sync "$(title_says '')"

    press key n n m
    expect_output '' eventually title_says 'naive_cpu, step 2 .paused., [0-9.]* ms a step'
    for action in 'click --repeat 3 --delay 10 4' 'key minus minus' 'key Left Up' \
        'mousedown 1 mousemove 400 200 mouseup 1'; do
        before=$picture
        # shellcheck disable=SC2086  # an action is several words
        press $action
        expect_output unlike compare "$before" "$picture"
    done
    before=$picture
    press mousemove 300 150
    expect_output alike compare "$before" "$picture"

    xdotool key space
    expect_output '' eventually title_says 'step [0-9][0-9][0-9]*,'
    xdotool key Escape
    expect_output '' wait $!
    expect_output '' test -s last.png
}

# after_steering ACTION...: a checksum of the picture, five steps after that was done to the window.
after_steering() {
    timeout 300 "$program" view --backend cpu "${flock[@]}" --paused -o steered.png &>/dev/null &
    eventually title_says 'step 0 .paused'
    xdotool mousemove 320 150 windowfocus --sync "$(title_says '')" "$@" key n n n n n
    eventually title_says 'step 5 .paused'
    xdotool mouseup 3 key Escape
    wait $!
    pixels steered.png | cksum
}

check_steering() {
    local plain
    plain=$(after_steering)
    expect_output "$plain" after_steering
    expect_output '' test "$(after_steering key 4 4 4 4 4 4)" != "$plain"
    expect_output '' test "$(after_steering mousedown 3)" != "$plain"
}

check_measuring() {
    expect_output '' view --measure rates.csv --steps 3
    expect_output 'case,step view,naive_cpu run,naive_cpu view,library_cpu run,library_cpu' \
        sed -n '/^#/!s/^\([^,]*,[^,]*\).*/\1/p' rates.csv
    expect_output 4 grep -c ',200,,".\+",through the host,[0-9]' rates.csv
}

check_pictures
check_controls
check_steering
check_measuring
expect_error 1 'cannot open a window' without_display view --steps 0
expect_error 1 'absent/last.png: cannot write' view --steps 0 -o absent/last.png
expect_error 2 '--vsync must be one of' view --vsync maybe
finish
