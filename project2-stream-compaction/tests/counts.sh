#!/usr/bin/env bash
# The emulator's counts put the scan's steps in the order that Nsight Compute measured on an H100.
# Usage: counts.sh PROGRAM
set -uo pipefail
twin=$(realpath "$(dirname "$1")/../tests")/upsweep-scan-emulated
profile=$(realpath "$(dirname "$0")/../results/h100-profile.csv")
# shellcheck source=../../common/tests/expect.bash
source "$(dirname "$0")/../../common/tests/expect.bash"
if grep -qs __asan_init "$twin" || ! grep -qs __tsan_read4 "$twin" || ! grep -qs B6shared "$twin"; then
    echo "skipped: this build's emulator does not check the steps"
    exit 77
fi

# Each file gets a line for each step: its name, its sectors and its bank conflicts.
for step in naive work_efficient active_threads shared_memory conflict_free single_pass; do
    UPSWEEP_COUNTS=1 "$twin" test --backend cuda --once --size 16384 --step $step |
        awk -v step=$step '/^kernel and line/ { table = 1; next }
            table && /^[a-z]/ && $1 !~ /^compact/ { sectors += $3; conflicts += $6 }
            END { print step, sectors, conflicts }' >>emulated
    awk -F, -v step=$step 'NR == 1, /^label/ { for (i = 1; i <= NF; i++) at[$i] = i }
        $2 == "scan i32" && $3 == step && $4 == "all" {
            print step, $at["l1_sectors"], $at["bank_conflicts"] }' "$profile" >>measured
done

# Gives each step's rank by a column. Counts that differ by under 2% of the largest are a tie: the
# card also counts a few conflicts that come from its own queues.
ranks() {
    awk -v column="$2" '{ count[NR] = $column; if ($column > most) most = $column }
        END { for (i = 1; i <= NR; i++) {
                  rank = 1
                  for (j = 1; j <= NR; j++) rank += count[j] - count[i] > most / 50
                  print rank } }' "$1" | paste -s -d ' '
}

paste emulated measured
expect_output '1 2 2 4 4 6' ranks measured 2
expect_output "$(ranks measured 2)" ranks emulated 2
expect_output "$(ranks measured 3)" ranks emulated 3
finish
