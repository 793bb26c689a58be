#!/usr/bin/env bash
# Configures where nvidia-smi lists a card that CUDA cannot use.
# usage: hidden_card.sh NVCC
root=$(realpath "$(dirname "$0")/../..")
# shellcheck source=../../common/tests/expect.bash
source "$root/common/tests/expect.bash"
mkdir bin && printf '#!/bin/sh\necho "GPU 0: A card"\n' >bin/nvidia-smi && chmod +x bin/nvidia-smi

expect_message '' env -u CUDAARCHS PATH="$PWD/bin:$PATH" CUDA_VISIBLE_DEVICES= \
    cmake -S "$root" -B build -DCMAKE_CUDA_COMPILER="$1" -DUPSWEEP_PROGRAMS=OFF -DUPSWEEP_MPI=OFF
said=$output
expect_message '' grep 'No GPU that this CUDA Toolkit can use' <<<"$said"
expect_message '' grep sm_90 build/compile_commands.json
finish
