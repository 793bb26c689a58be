#!/usr/bin/env bash
# Makes img/flock.gif and img/flock-viewer.png. It needs ffmpeg and xvfb-run.
# Usage: pictures.sh build/bin/upsweep-flock
set -euo pipefail
program=$1 images=$(dirname "$0")/../img
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

model=(--model birds --box 160)
"$program" run "${model[@]}" --boids 4000 --steps 700 -o "$work/formed.npy"
"$program" render "${model[@]}" --from "$work/formed.npy" --steps 236 --every 4 --turn 0.25 \
    --resolution 640x480 -o "$work"
ffmpeg -loglevel error -y -framerate 20 -i "$work/frame-%05d.png" -vf \
    'split[a][b]; [a]palettegen=max_colors=64[palette]; [b][palette]paletteuse=dither=none' \
    "$images/flock.gif"

"$program" run --model birds --boids 20000 --steps 960 -o "$work/formed.npy"
xvfb-run --auto-servernum --server-args='-screen 0 1280x800x24' \
    "$program" view --model birds --from "$work/formed.npy" --steps 40 -o "$images/flock-viewer.png"
