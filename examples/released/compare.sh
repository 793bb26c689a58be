#!/usr/bin/env bash
# Runs a command, and compares its words with those that version 0.1.0 printed. Numbers with a
# fraction may differ by rounding.
# usage: compare.sh PRINTED_FILE COMMAND...
set -o pipefail
"${@:2}" | awk -v file="$1" '
    function size(x) { return x < 0 ? -x : x }
    function same(got, wanted) {
        return got "" == wanted "" || (got wanted ~ /^[-+0-9e]*[.][-+.0-9e]*$/ &&
                                       size(got - wanted) <= 1e-6 + 1e-4 * size(wanted))
    }
    {
        if ((getline line <file) <= 0) line = ""
        agree = split(line, words) == NF
        for (i = 1; i <= NF; i++) agree = agree && same($i, words[i])
        if (!agree) { print "printed: " $0 "\n wanted: " line; failed = 1 }
    }
    END {
        if ((getline line <file) != 0) { print "never printed: " line; failed = 1 }
        exit failed
    }'
