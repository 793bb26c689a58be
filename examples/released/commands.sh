#!/usr/bin/env bash
# Version 0.1.0's command lines, some of them on the files that it saved.
# usage: commands.sh FOLDER_OF_PROGRAMS
set -eu
PATH=$(realpath "$1"):$PATH
cd "$(dirname "$0")/saved"
show() { echo "$* :" && "$@" 2>/dev/null | paste -s -d ' ' | tr , ' '; }

echo 1 5 0 1 2 0 3 | show upsweep-scan scan - --exclusive
show upsweep-scan scan sums.npy --op product --backend cpu
show upsweep-scan reduce sums.bin --type i64 --op max
show upsweep-scan compact sorted.txt --mask sums.npy
show upsweep-scan unique sums.npy
show upsweep-scan reduce trajectory.npy
printf 'day;rain\n1;0,5\n2;NA\n3;1,25\n' |
    show upsweep-scan scan - --column 2 --decimal comma --missing skip

show upsweep-sort sort sorted.txt --descending
show upsweep-sort argsort sums.npy --descending
show upsweep-sort top state.npy -k 3 --smallest

show upsweep-segscan scan sorted.txt --keys sums.bin --exclusive
show upsweep-segscan scan sums.npy --heads sums.npy --op min
show upsweep-segscan reduce state.npy --rows 6
echo 0 2 2 7 | show upsweep-segscan reduce sums.npy --offsets -
printf 'city,rain\nOslo,1\nOslo,2\nRome,4\n' |
    show upsweep-segscan reduce - --key-column city --with-keys

flock=(--box 8 --boundary periodic --steps 2 --every 1 --cohesion-weight 0.02 --csv -)
show upsweep-flock run --from state.npy "${flock[@]}" | sed 's/#.*step //'
show upsweep-flock run --boids 4 --seed 7 --method naive "${flock[@]}" | sed 's/#.*step //'
