#!/usr/bin/env bash
# Reads the machine code of the kernels that start early, to see that the compiler has moved no load
# above the wait for earlier kernels, and has made none that it would be free to move.
# Usage: early_start.sh LIBRARY
set -uo pipefail
PATH+=:/usr/local/cuda/bin
if ! hash cuobjdump nvdisasm 2>/dev/null; then
    echo "skipped: this needs the CUDA Toolkit's cuobjdump and nvdisasm"
    exit 77
fi
if ! cuobjdump --list-elf "$1" 2>/dev/null | grep -E 'sm_(9|1[0-9])[0-9]' >/dev/null; then
    echo "skipped: the library has no machine code for a card that starts kernels early"
    exit 77
fi

cuobjdump --dump-sass "$1" | awk '
    function close_kernel() {
        kernels += waits
        if (waits && fault) { print "FAILED: " kernel fault; failures++ }
    }
    /Function :/ { close_kernel(); kernel = $3; waits = 0; fault = "" }
    / ACQBULK/ { waits = 1 }
    / (LDG|LD|ATOMG|STG|ST)[. ]/ && (!waits || /CONSTANT/) { fault = $0 }
    END {
        close_kernel()
        print kernels + 0 " kernels start early, " failures + 0 " faults"
        exit !kernels || failures
    }'
