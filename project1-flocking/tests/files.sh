#!/usr/bin/env bash
# upsweep-flock run and its files, as a user runs them. Usage: files.sh PROGRAM
# shellcheck disable=SC2317  # the assertions call the functions below
set -u
program=$(realpath "$1")
# shellcheck source=common/tests/expect.bash
source "$(dirname "$0")/../../common/tests/expect.bash"

run() { "$program" run "$@" --backend "$backend"; }
quietly() { "$@" >/dev/null 2>&1; }
with_full_disk() (ulimit -f 1 && "$@")
differ() { [[ -s $1 && -s $2 ]] && ! cmp -s "$1" "$2"; }
rows() { run "$@" --csv - | grep -v '^#'; }
shape() { head -c 128 "$1" | grep -ao '([0-9,]*)'; }
# bytes FILE FROM_END COUNT
bytes() { tail -c "$2" "$1" | head -c "$3" | cksum; }

# npy DESCR SHAPE WORD...: a .npy file of 32-bit words, given in hexadecimal.
npy() {
    printf '\x93NUMPY\x01\x00\x76\x00%-117s\n' \
        "{'descr': '$1', 'fortran_order': False, 'shape': ($2), }"
    local word
    for word in "${@:3}"; do
        printf -v word %08x "0x$word"
        printf %b "\\x${word:6:2}\\x${word:4:2}\\x${word:2:2}\\x${word:0:2}"
    done
}

npy '<f4' 2,6 c0000000 0 0 0 0 0 40000000 0 0 0 0 0 >pair.npy # at x = -2 and 2
crowd=(--box 30 --boundary periodic)

check_statistics() {
    expect_output '2 boids after 1 steps: mean speed 0.0400, polarisation 0.0000, mean neighbours 1.00' \
        run --from pair.npy --steps 1
    expect_output 'step,mean_speed,polarisation,mean_neighbours 0,0,0,1 1,2,0,1' \
        rows --from pair.npy --steps 1 --cohesion-weight 0.5 --max-speed 9
    expect_output '0 boids after 200 steps: mean speed 0.0000, polarisation 0.0000, mean neighbours 0.00' \
        run --boids 0
}

check_resuming() {
    local method
    for method in "$@"; do
        quietly run --boids 300 --seed 5 --steps 7 -o whole.npy "${crowd[@]}" --method "$method"
        quietly run --boids 300 --seed 5 --steps 3 -o part.npy "${crowd[@]}" --method "$method"
        expect_output '' differ whole.npy part.npy
        quietly run --from part.npy --steps 4 -o part.npy "${crowd[@]}" --method "$method"
        expect_output '' cmp whole.npy part.npy
        rm whole.npy part.npy
    done
}

check_records() {
    local state=$((300 * 6 * 4)) steps
    quietly run --boids 300 "${crowd[@]}" --steps 7 --every 3 -o last.npy --trajectory path.npy --csv log.csv
    for steps in 0 3 6 7; do quietly run --boids 300 "${crowd[@]}" --steps $steps -o "after$steps.npy"; done
    expect_output '' cmp last.npy after7.npy
    expect_output '(300,6,)' shape last.npy
    expect_output '(3,300,6,)' shape path.npy
    for steps in 0 3 6; do
        expect_output "$(bytes "after$steps.npy" $state $state)" \
            bytes path.npy $(((3 - steps / 3) * state)) $state
    done
    expect_output 'step 0 3 6 7' sed -n '/^#/!s/,.*//p' log.csv
}

# Each option changes the flock, and the recorded settings are enough to repeat the run.
check_settings() {
    local change settings
    quietly run --boids 300 --box 30 --steps 20 -o usual.npy
    for change in seed=1 box=31 boundary=periodic cohesion-radius=4 cohesion-weight=-0.02 \
        separation-radius=2 separation-weight=0.3 alignment-radius=6.1 alignment-weight=0.2 \
        max-speed=0.1 time-step=0.123456789 model=birds model=vicsek dimensions=2 steering=match \
        field-of-view=90 min-speed=0.5 noise=1 predator=1,2,3 flocks=2; do
        quietly run --boids 300 --box 30 --steps 20 "--$change" -o changed.npy --csv log.csv
        expect_output '' differ usual.npy changed.npy
        mapfile -t settings < <(sed -n '/version\|backend/!s/^# \(.*\): /--\1=/p' log.csv)
        quietly run "${settings[@]}" -o again.npy
        expect_output '' cmp changed.npy again.npy
        rm changed.npy again.npy
    done
}

check_checkpoints() {
    local flocks=(--model vicsek --boids 50 --flocks 2 --noise "1,4" --seed 3)
    quietly run "${flocks[@]}" --steps 7 -o whole.npy
    quietly run "${flocks[@]}" --steps 3 --checkpoint saved
    quietly run --resume saved --steps 2 --checkpoint saved
    quietly run --resume saved --steps 2 -o part.npy
    expect_output '' cmp whole.npy part.npy
    quietly run --resume saved --steps 2 --noise 0 -o part.npy
    expect_output '' differ whole.npy part.npy
    rows --resume saved --steps 1 --every 1 --angular-momentum >rows.csv
    expect_output 'step,angular_momentum,flock' sed -n '1s/,mean_speed.*neighbours//p' rows.csv
    expect_output '5,0 5,1 6,0 6,1' sed -n '1!s/,.*,/,/p' rows.csv
    head -c 200 saved >short
    expect_error 2 'short: ' run --resume short
    expect_error 2 'checkpoint' run --resume pair.npy
    expect_error 2 'would replace' run --resume saved --csv saved
    expect_error 2 '--noise' run --flocks 3 --noise 1,2
}

check_bad_input() {
    npy '<f4' 2,6 0 0 0 0 0 0 49742400 0 0 0 0 0 >far.npy
    npy '<f4' 1,6 7fc00000 0 0 0 0 0 >nan.npy
    npy '<f4' 2,3 0 0 0 0 0 0 >narrow.npy
    npy '<f8' 1,6 0 0 0 0 0 0 0 0 0 0 0 0 >double.npy
    head -c 140 pair.npy >cut.npy
    mkdir out && cp pair.npy out/old.npy
    expect_error 2 'far.npy: boid 1 is at (1e+06, 0, 0)' run --from far.npy -o out/old.npy
    expect_error 2 'nan.npy: boid 0 ' run --from nan.npy -o out/old.npy
    expect_error 2 'N x 6' run --from narrow.npy
    expect_error 2 'holds f64' run --from double.npy
    expect_error 2 'cut.npy: is cut short' run --from cut.npy
    expect_error 2 'absent.npy: cannot read' run --from absent.npy
    expect_error 2 'leave out --boids' run --from pair.npy --boids 3
    expect_error 2 '--boids must be' run --boids -1
    expect_error 2 '--every must be' run --every 0
    expect_error 2 "--box must be a number, not '1,5'" run --box 1,5
    expect_error 2 "box's side is 0" run --box 0
    expect_error 2 'cohesion radius is -1' run --cohesion-radius -1
    expect_error 2 'power of two' run --block-size 100
    expect_error 2 '--cells needs' run --cells 8
    expect_error 2 'needs a GPU' run --method coherent
    expect_error 2 'must end in .npy' run -o state.txt
    expect_error 2 'are one file' run -o out/new.npy --trajectory ./out/../out/new.npy
    ln -s out/old.npy link.npy
    expect_error 2 '--csv would replace' run --from out/old.npy --csv out/old.npy
    expect_error 2 '--trajectory would replace' run --from link.npy --trajectory ./out/old.npy
    expect_error 2 '--csv would replace' run --from - --csv link.npy <out/old.npy

    # A run that would never end is stopped by its output.
    expect_error 1 'absent/new.npy: cannot write' run --steps 1000000000000 -o absent/new.npy
    expect_error 1 'cannot write' with_full_disk run --steps 1000000000000 --trajectory out/old.npy
    expect_output '' cmp pair.npy out/old.npy
    expect_output 'old.npy' ls -A out
}

backend=cpu
check_statistics
check_resuming tuned naive
check_records
check_settings
check_checkpoints
check_bad_input

backend=cuda
if "$program" run --boids 0 2>&1 | grep -q '^backend: CPU'; then
    echo 'There is no GPU: only the CPU backend was tested'
else
    check_statistics
    check_resuming tuned coherent
    check_checkpoints
fi
finish
